"""The picks behind the order of random real numbers. `reals/mod.rs` explains them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from _native import _odds_of_cases, _take_case

from ways import chance


def _settle(sign: int, values: tuple[Any, ...]) -> None:
    """The interpreter calls this for an instruction that is in doubt, which then runs again."""
    odds = _odds_of_cases(sign, values)
    _take_case(sign, values, chance(range(len(odds)), odds), odds)


def _sorted_iterator(iterable: Iterable[Any], /, *, key: Any = None, reverse: bool = False) -> list[Any]:
    """A sort that meets a doubt starts again, so it needs its items in a list."""
    return sorted(list(iterable), key=key, reverse=reverse)


def _sorted_reals(iterable: Iterable[Any], /, *, key: Any = None, reverse: bool = False) -> list[Any]:
    return _sorted_pairs([(item if key is None else key(item), item) for item in iterable], reverse)


def _sorted_by_reals(items: list[Any], keys: list[Any], reverse: bool, /) -> list[Any]:
    return _sorted_pairs(list(zip(keys, items)), reverse)


def _sort_reals(self: list[Any], /, *, key: Any = None, reverse: bool = False) -> None:
    items = self[:]
    self.clear()
    self.extend(_sorted_reals(items, key=key, reverse=reverse))


def _sorted_pairs(left: list[tuple[Any, Any]], reverse: bool) -> list[Any]:
    """It keeps no trace of where an item came from, so all orders of like draws end in one state."""
    ordered: list[tuple[Any, Any]] = []
    while left:
        pair = left.pop(-1 if reverse else 0)
        low, high = 0, len(ordered)
        while low < high:
            middle = (low + high) // 2
            if pair[0] < ordered[middle][0]:
                high = middle
            else:
                low = middle + 1
        ordered.insert(low, pair)
    return [pair[1] for pair in (ordered[::-1] if reverse else ordered)]
