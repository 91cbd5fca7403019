# `maxsize` is kept to wherever that could show, and only there.
# case plain tally:misses => 1 3 ;; 2 42 ;; 3 30 ;; 4 6
# case plain tally:stale_before_the_pick => 0 1 ;; 10 1
# case plain tally:rebound => 0 1 ;; 10 1
# case plain tally:filled_in_recursion => 0 7 ;; 10 1
# case plain count:filled_in_a_branch => 1
# case plain solve:pure => 118264581564861424
# case plain solve:warmed_and_pure => 36
# case fault solve:stale_from_the_top_level => exit 2 evicting an `lru_cache` result
from functools import cache, lru_cache

from ways import choose, puzzle, require


@puzzle
def misses():
    log = []

    @lru_cache(maxsize=2)
    def noted(n):
        log.append(n)

    for _ in range(4):
        noted(choose(range(3)))
    return len(log)


@puzzle
def stale_before_the_pick():
    offset = [0]
    shifted = lru_cache(1)(lambda n: n + offset[0])
    shifted(0)
    offset[0] = 10
    shifted(choose([0, 1]))
    return shifted(0)


@puzzle
def rebound():
    offset = 0
    shifted = lru_cache(1)(lambda n: n + offset)
    shifted(0)
    shifted(choose([0, 1]))
    offset = 10
    return shifted(0)


def visit(function, depth):
    if depth:
        if choose([True, False]):
            function(0)
        visit(function, depth - 1)


@puzzle
def filled_in_recursion():
    offset = [0]
    shifted = cache(lambda n: n + offset[0])
    visit(shifted, 3)
    offset[0] = 10
    return shifted(0)


@puzzle
def filled_in_a_branch():
    offset = [0]
    shifted = cache(lambda n: n + offset[0])
    early = choose([True, False])
    choose([0])
    seen = shifted(0) if early else 0
    offset[0] = 10
    require(shifted(0) == 0)
    return seen


@puzzle
def pure(size=30):
    """With evictions, this would take for ever."""

    @lru_cache(maxsize=1)
    def routes(x, y):
        return routes(x - 1, y) + routes(x, y - 1) if x and y else 1

    return routes(size, size)


TABLE = [0]


@lru_cache(maxsize=2)
def triangle(n):
    return n + triangle(n - 1) if n else TABLE[0]


triangle(5)


@puzzle
def warmed_and_pure():
    return triangle(8) + triangle(5) - 15


OFFSET = [0]
moved = lru_cache(1)(lambda n: n + OFFSET[0])
moved(0)
OFFSET[0] = 10


@puzzle
def stale_from_the_top_level():
    return moved(1), moved(0)
