"""The words of the puzzle language, as Python sees them.

In a question, the engine puts its own version in the place of each. Here the picks only explain themselves,
and the helpers call the engine.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NoReturn, TypeVar

from ways import _apart, _engine, _source
from ways._errors import make
from ways._options import Options
from ways._questions import Call
from ways._values import frozen

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
S = TypeVar("S", bound=Sequence[Any])
Point = Sequence[float | Fraction]

_NOT_GIVEN: Any = None


def _outside(word: str) -> NoReturn:
    advice = "ask about the function instead of calling it: `solve(f, ...)`, `count(f, ...)`"
    raise make("RuntimeError", False, f"{word} is only for use inside a puzzle\n  = help: {advice}")


def puzzle(function: F = _NOT_GIVEN) -> F:
    """Marks a function that the command line may ask about. From Python, any function will do.

    In a marked function, slips that Python lets pass are errors.
    """
    if not callable(function):
        raise TypeError(
            "@puzzle marks a function: write it alone on the line above a `def`, without brackets"
        )
    _source.mark(function)
    return function


def choose(options: Iterable[T]) -> T:
    """One run for each of the options."""
    _outside("choose")


def require(*conditions: object) -> None:
    """Drops the run unless all the conditions are true."""
    _outside("require")


def chance(options: Iterable[T], weights: Iterable[float | Fraction] | None = None) -> T:
    """A random pick: even, by weight, or from a dict of option to weight."""
    _outside("chance")


def decide(options: Iterable[T], want: Callable[..., Any] = max, sees: object = _NOT_GIVEN) -> T:
    """The option that a perfect player takes. After a `chance`, say what he `sees`: `all`, or some values."""
    _outside("decide")


def up_to(value: object, *moves: Callable[[Any], Any]) -> None:
    """Ways whose values can be turned into each other by the moves count as one."""
    _outside("up_to")


def letters(text: str) -> tuple[int, ...]:
    """Chooses a different digit for each letter, no word starting with 0, and gives the words' numbers."""
    _outside("letters")


def _directly(helper: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """`NotImplemented` if it takes a question. So does large work for which memory may be refused."""
    answer = _engine.call_helper(helper.__name__, arguments, True)
    if answer is NotImplemented and not _apart.system_limits():
        return _engine.call_helper(helper.__name__, arguments, False)
    return answer


def _call(helper: Callable[..., Any], *arguments: Any) -> Any:
    answer = _directly(helper, arguments)
    if answer is NotImplemented:
        return Call.of(helper, arguments, {}).answer("solve", Options())[0]
    return answer


def _select(helper: Callable[..., Any], *arguments: Any) -> Iterator[Any]:
    answer: Iterator[Any] = _directly(helper, arguments)
    if answer is NotImplemented:
        return Call.of(_one_of, (helper, *arguments), {}).results(Options(method="brute"))
    return answer


def _one_of(helper: Callable[..., Any], *arguments: Any) -> Any:
    return choose(helper(*arguments))


def _listed(items: Any) -> Any:
    """An iterator cannot go to the engine. A set goes as it is for its order, and a dict for its error."""
    is_kept = isinstance(items, str | set | frozenset | Mapping) or not isinstance(items, Iterable)
    return items if is_kept else tuple(items)


def _whole(n: Any) -> Any:
    """Lets in the integers of other libraries."""
    return operator.index(n) if not isinstance(n, int) and hasattr(n, "__index__") else n


def rotate(items: S) -> S:
    """A move: the first item goes to the end."""
    moved: S = _call(rotate, items)
    return moved


def reverse(items: S) -> S:
    """A move: the items from last to first."""
    moved: S = _call(reverse, items)
    return moved


def turn(grid: Sequence[Any]) -> tuple[Any, ...]:
    """A move: a quarter turn of a grid."""
    return tuple(_call(turn, grid))


def mirror(grid: Sequence[Any]) -> tuple[Any, ...]:
    """A move: a left-right flip of a grid."""
    return tuple(_call(mirror, grid))


def reorder(items: Any) -> Any:
    """A move, only for `up_to`: any order of the items."""
    return _call(reorder, items)


def relabel(value: Any) -> Any:
    """A move, only for `up_to`: any one-to-one renaming of the entries."""
    return _call(relabel, value)


def distinct(items: Any, *more: Any) -> bool:
    """Whether no two are equal: `distinct(items)` or `distinct(a, b, ...)`."""
    return bool(_call(distinct, items if more else _listed(items), *more))


def irange(first: int, last: int, step: int = 1) -> range:
    """A `range` that includes `last`."""
    numbers: range = _call(irange, _whole(first), _whole(last), _whole(step))
    return numbers


def digits(n: int, base: int = 10, width: int = 0) -> tuple[int, ...]:
    """The digits, most significant first, padded with zeros to `width`."""
    return tuple(_call(digits, _whole(n), base, width))


def number(digits: Iterable[int], base: int = 10) -> int:
    """The number with these digits, most significant first."""
    total: int = _call(number, _listed(digits), base)
    return total


def is_prime(n: int) -> bool:
    """Whether it is a prime."""
    return bool(_call(is_prime, _whole(n)))


def is_square(n: int) -> bool:
    """Whether it is the square of an integer."""
    return bool(_call(is_square, _whole(n)))


def is_cube(n: int) -> bool:
    """Whether it is the cube of an integer."""
    return bool(_call(is_cube, _whole(n)))


def primes(*bounds: int) -> list[int]:
    """The primes in `range(*bounds)`."""
    return list(_call(primes, *map(_whole, bounds)))


def divisors(n: int) -> list[int]:
    """All its divisors, rising."""
    return list(_call(divisors, _whole(n)))


def factors(n: int) -> list[int]:
    """Its prime factors, rising, each as often as it divides."""
    return list(_call(factors, _whole(n)))


def arrangements(items: Iterable[T]) -> Iterator[tuple[T, ...]]:
    """The different orders of items that may repeat."""
    return _select(arrangements, _listed(items))


def subsets(items: Iterable[T]) -> Iterator[tuple[T, ...]]:
    """All subsets, as tuples."""
    return _select(subsets, _listed(items))


def partitions(n: int, parts: int | None = None) -> Iterator[tuple[int, ...]]:
    """Falling tuples of positive numbers that add up to `n`."""
    return _select(partitions, _whole(n), parts)


def groupings(items: Iterable[T], groups: int | None = None) -> Iterator[tuple[tuple[T, ...], ...]]:
    """The splits of the items into unnamed, non-empty groups."""
    return _select(groupings, _listed(items), groups)


def picture(puzzle: Callable[..., Any]) -> Callable[[F], F]:
    """Marks the function that gives the shapes of one result of the puzzle."""

    def mark(function: F) -> F:
        vars(puzzle)["_ways_picture"] = function
        return function

    return mark


def tile(at: Point, text: object = "", fill: Any = "white") -> Any:
    """A shape: a square with sides of 1."""
    return _call(tile, at, text, fill)


def disc(at: Point, text: object = "", fill: Any = "white", size: float = 0.8) -> Any:
    """A shape: a circle."""
    return _call(disc, at, text, fill, size)


def label(at: Point, text: object, ink: Any = "#22272e", size: float = 0.5) -> Any:
    """A shape: text."""
    return _call(label, at, text, ink, size)


def line(points: Iterable[Point], ink: Any = "#22272e", width: float = 0.08) -> Any:
    """A shape: a line through the points."""
    return _call(line, _listed(points), ink, width)


def polygon(points: Iterable[Point], fill: Any = "white") -> Any:
    """A shape: the area within the points."""
    return _call(polygon, _listed(points), fill)


def unique_by(
    items: Iterable[T], told: Callable[[T], Any], asked: Callable[[T], Any] | None = None
) -> list[T]:
    """The items whose `told(item)` fixes `asked(item)`, by default the item itself."""
    return _told_apart(list(items), told, asked, True)


def ambiguous_by(
    items: Iterable[T], told: Callable[[T], Any], asked: Callable[[T], Any] | None = None
) -> list[T]:
    """The items that `unique_by` leaves out."""
    return _told_apart(list(items), told, asked, False)


# These two call the caller's own functions, which may be any Python, so they cannot go to the engine.
def _told_apart(items: list[T], told: Callable[[T], Any], asked: Any, settled: bool) -> list[T]:
    keys, answers = [frozen(told(item)) for item in items], dict[Any, set[Any]]()
    for key, item in zip(keys, items):
        answers.setdefault(key, set()).add(frozen(asked(item) if asked else item))
    return [item for key, item in zip(keys, items) if (len(answers[key]) == 1) == settled]
