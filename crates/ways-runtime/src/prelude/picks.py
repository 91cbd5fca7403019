"""The words that stop a run: picks, clues, symmetry and questions."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from _native import __ask__, __puzzle__, __up_to__, _frozen


def puzzle(function: Callable[..., Any]) -> Any:
    return __puzzle__(function)


# The compiler turns a direct call of these four into an instruction, here as in a puzzle. The functions
# themselves serve indirect uses, such as `map(choose, menus)`.
def choose(options: Iterable[Any]) -> Any:
    return choose(options)


def chance(options: Iterable[Any], weights: Any = None) -> Any:
    return chance(options, weights)


def decide(options: Iterable[Any], want: Any = ..., sees: Any = ...) -> Any:
    return decide(options, want, sees)


def require(*conditions: Any) -> None:
    for condition in conditions:
        require(condition)
    require()


def up_to(value: Any, *moves: Callable[[Any], Any]) -> None:
    __up_to__(_frozen(value), moves)


def count(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
    return __ask__("count", function, arguments, keywords)


def solve(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
    return __ask__("solve", function, arguments, keywords)


def tally(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
    return __ask__("tally", function, arguments, keywords)


def minimum(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
    return _found(__ask__("minimum", function, arguments, keywords))


def maximum(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
    return _found(__ask__("maximum", function, arguments, keywords))


def mean(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
    return _found(__ask__("mean", function, arguments, keywords))


def _found(answers: list[Any]) -> Any:
    if not answers:
        raise ValueError("no way exists")
    return answers[0]
