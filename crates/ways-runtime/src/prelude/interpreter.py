"""What the interpreter itself calls."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any


def _drain(generator: Iterator[Any]) -> tuple[Iterator[Any], Iterator[Any]]:
    """Lists a generator for an instruction that needs its items. The instruction then runs again."""
    return generator, iter([item for item in generator])  # noqa: C416 (`list` would come back here)


def _apply(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
    """Gives a frame to a question about something that is not a plain function."""
    return function(*arguments, **keywords)
