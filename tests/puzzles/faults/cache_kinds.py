# Equal arguments that a function can tell apart are different calls, however deep the difference lies.
# case plain tally:shared => (True, True) 400
# case plain tally:own => (True, True) 400
# case plain tally:by_keyword => 1 3 ;; 1.0 3 ;; True 3
# case plain tally:recursive => 11 1 ;; 11.0 1 ;; 1.01 1 ;; 1.01.0 1
from collections import namedtuple
from fractions import Fraction
from functools import cache, lru_cache

from ways import choose, puzzle

Point = namedtuple("Point", "x y")
Size = namedtuple("Size", "x y")
ALIKE = [1, True, 1.0, Fraction(1), 0, 0.0, -0.0, (1, 2), (1.0, 2), Point(1, 2), Size(1, 2), Point(True, 2)]
ALIKE += [frozenset([1, 2]), frozenset([1.0, 2]), frozenset([2.0, 1]), ((1,),), ((True,),)]
ALIKE += [frozenset([(1,)]), range(0), range(1, 1)]


@cache
def text(value):
    return repr(value)


WARMED = [text(value) for value in ALIKE[::2]]


@puzzle
def shared():
    first, second = choose(ALIKE), choose(ALIKE)
    return text(first) == repr(first), text(second) == repr(second)


@puzzle
def own():
    first = choose(ALIKE)
    shown = lru_cache(lambda value: repr(value))
    is_right = shown(first) == repr(first)
    second = choose(ALIKE)
    return is_right, shown(second) == repr(second)


@puzzle
def by_keyword():
    shown = cache(lambda *, value: str(value))
    shown(value=choose([1, 1.0, True]))
    return shown(value=choose([1, 1.0, True]))


def spelled(length):
    return text(choose([1, 1.0])) + spelled(length - 1) if length else ""


@puzzle
def recursive():
    return spelled(2)
