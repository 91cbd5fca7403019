"""What the walk runs when picks are taken to be alike."""

from __future__ import annotations

from typing import Any

from _native import __part__


def _turned(card: Any, unranked: Any) -> Any:
    """Takes the option for a card. The walk makes the offer, and does what is left."""
    return __part__(card)


def _index_of(row: Any, wanted: Any) -> int:
    """Looks at no card after the one that it finds."""
    for place, item in enumerate(row):
        if item in (wanted,):
            return place
    raise ValueError


def _repeats(count: int) -> Any:
    """Never called. A thin list has a cell for this variable."""
    return lambda: count


def _with_repeats(length: int, repeats: int) -> int:
    return repeats + length


def _is_among(item: Any, members: list[Any]) -> bool:
    return item in members


def _of_members(function: Any, members: list[Any]) -> Any:
    return function(members)
