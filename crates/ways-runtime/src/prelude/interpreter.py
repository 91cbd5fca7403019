"""What the interpreter itself calls."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from ways import require


def _drain(generator: Iterator[Any]) -> tuple[Iterator[Any], Iterator[Any]]:
    """Lists a generator for an instruction that needs its items. The instruction then runs again."""
    return generator, iter([item for item in generator])  # noqa: C416 (`list` would come back here)


def _drain_some(generator: Iterator[Any], most: int) -> tuple[Iterator[Any], Iterator[Any]]:
    """The same for `a, b = generator`, which stops at the first item too many."""
    items = []
    for item in generator:
        items.append(item)
        if len(items) == most:
            break
    return generator, iter(items)


def _drain_row(generator: Iterator[Any]) -> list[Any]:
    """The same, where nothing else holds the generator and the list may be folded."""
    folded = []
    for item in generator:
        folded.append(item)
    return folded


def _apply(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
    """Gives a frame to a question about something that is not a plain function."""
    return function(*arguments, **keywords)


def _giving(function: Callable[..., Any], results: list[Any], /, *arguments: Any, **keywords: Any) -> Any:
    """Keeps the ways of a puzzle that have one of these results."""
    result = function(*arguments, **keywords)
    require(result in results)
    return result


def _plus(addend: Any, call: Callable[[], Any]) -> Any:
    """Stands for all the callers that wait only to add something to a result."""
    return addend + call()
