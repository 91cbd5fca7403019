"""What the library does with a list or a string, said as one pass over its items.

The walk runs these beside the code that builds the row, and keeps their variables in place of its items.
So each holds as little as it can between two items. Two names have a meaning, here and in `views.py` and
`parts.py`:

- `total` is kept only as far as the puzzle needs it, and all other variables are kept whole;
- `folded` is itself replaced by what is asked of it.

A `part` is a tuple of items, which is not empty.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterable
from typing import Any

from _native import _frozen


def _length(row: Any) -> int:
    total = 0
    for _ in row:
        total += 1
    return total


def _has_items(row: Any) -> bool:
    for _ in row:
        return True
    return False


def _total(row: Any) -> Any:
    total = 0
    for item in row:
        total = total + item
    return total


def _occurrences(row: Any, wanted: Any) -> int:
    total = 0
    for item in row:
        if item == wanted:
            total += 1
    return total


def _counted(row: Any, wanted: Any) -> int:
    """As a `Counter` would say, which refuses what it cannot hash."""
    total, keys = 0, {wanted}
    for item in row:
        if item in keys:
            total += 1
    return total


def _has_item(row: Any, wanted: Any) -> bool:
    for item in row:
        if item == wanted:
            return True
    return False


def _position(row: Any, wanted: Any) -> int:
    total = 0
    for item in row:
        if item == wanted:
            return total
        total += 1
    position: int = type(row)().index(wanted)
    return position


def _greatest(row: Any) -> Any:
    total: Any = None
    is_empty = True
    for item in row:
        if is_empty:
            total, is_empty = item, False
        elif item > total:
            total = item
    return max(()) if is_empty else total


def _least(row: Any) -> Any:
    total: Any = None
    is_empty = True
    for item in row:
        if is_empty:
            total, is_empty = item, False
        elif item < total:
            total = item
    return min(()) if is_empty else total


def _extreme_within(row: Any, is_greatest: bool, low: int, high: int, is_plain: bool) -> int | None:
    """As if no item lay outside the bounds. None unless there are items, and all are integers."""
    extreme = None
    for item in row:
        if type(item) is not int:
            return None
        if extreme is None or (item > extreme if is_greatest else item < extreme):
            extreme = min(max(item, low), high)
        if is_plain and extreme == (high if is_greatest else low):
            break
    return extreme


def _item_at(row: Any, index: int) -> Any:
    for item in row:
        if not index:
            return item
        index -= 1
    return type(row)()[0]


def _item_from_end(row: Any, back: int) -> Any:
    last: deque[Any] = deque((), back)
    for item in row:
        last.append(item)
    return last[0] if len(last) == back else type(row)()[0]


def _as_folded(items: Iterable[Any]) -> list[Any]:
    folded = []
    for item in items:
        folded.append(item)
    return folded


def _as_whole(row: Any) -> Any:
    kept: deque[Any] = deque()
    for item in row:
        kept.append(item)
    return "".join(kept) if type(row) is str else type(row)(kept)


def _as_set(row: Any) -> set[Any]:
    total = set()
    for item in row:
        total.add(item)
    return total


def _as_frozen_set(row: Any) -> frozenset[Any]:
    return frozenset(_as_set(row))


def _as_counter(row: Any) -> Counter[Any]:
    total: Counter[Any] = Counter()
    for item in row:
        total[item] += 1
    return total


def _is_distinct(row: Any) -> bool:
    seen = set()
    for item in row:
        if _frozen(item) in seen:
            return False
        seen.add(_frozen(item))
    return True


def _is_plain(row: Any) -> bool:
    """Whether the items are all integers or all strings, so that equal ones cannot be told apart."""
    kind = None
    for item in row:
        if type(item) not in (int, str) or kind not in (None, type(item)):
            return False
        kind = type(item)
    return True


def _text_kind(row: Any) -> int:
    """2 if each item is one character, 1 if each is a string, and otherwise 0."""
    kind = 2
    for item in row:
        if type(item) is not str:
            return 0
        if len(item) != 1:
            kind = 1
    return kind


def _is_in_order(row: Any, falls: bool) -> bool:
    last = None
    for item in row:
        if last is not None and (item > last if falls else item < last):
            return False
        last = item
    return True


def _can_be_sorted(row: Any) -> bool:
    """Whether any two items have an order. Sets have none, so their sorted order depends on the method."""
    shape = None
    for item in row:
        values = item if type(item) is tuple else (item,)
        own = type(item) is tuple, [type(value) is str for value in values]
        if shape not in (None, own) or not all(isinstance(value, (int, float, str)) for value in values):
            return False
        shape = own
    return True


def _equals(row: Any, other: tuple[Any, ...]) -> bool:
    place = 0
    for item in row:
        if other[place : place + 1] != (item,):
            return False
        place += 1
    return place == len(other)


def _equals_row(row: Any, other: Any) -> bool:
    others = zip(other)
    for item in row:
        if next(others, None) != (item,):
            return False
    return next(others, None) is None


def _starts_with(row: Any, part: tuple[Any, ...]) -> bool:
    matched = 0
    for item in row:
        if item != part[matched]:
            return False
        matched += 1
        if matched == len(part):
            return True
    return False


def _matched(part: tuple[Any, ...], matched: int, item: Any) -> int:
    """How much of the part the row ends with, after one more item."""
    seen = (*part[:matched], item)
    while part[: len(seen)] != seen:
        seen = seen[1:]
    return len(seen)


def _ends_with(row: Any, part: tuple[Any, ...]) -> bool:
    matched = 0
    for item in row:
        matched = _matched(part, matched, item)
    return matched == len(part)


def _has_part(row: Any, part: tuple[Any, ...]) -> bool:
    matched = 0
    for item in row:
        matched = _matched(part, matched, item)
        if matched == len(part):
            return True
    return False


def _count_parts(row: Any, part: tuple[Any, ...]) -> int:
    total = matched = 0
    for item in row:
        matched = _matched(part, matched, item)
        if matched == len(part):
            total, matched = total + 1, 0
    return total


def _find_part(row: Any, part: tuple[Any, ...], must_be_there: bool) -> int:
    total, matched = 1 - len(part), 0
    for item in row:
        matched = _matched(part, matched, item)
        if matched == len(part):
            return total
        total += 1
    return "".index("?") if must_be_there else -1


def _pieces(row: Any, separator: str) -> list[str]:
    folded, total = [], ""
    for item in row:
        if item == separator:
            folded.append(total)
            total = ""
        else:
            total += item
    folded.append(total)
    return folded


# The rest are about the digits of a number. A `width` of None says that the last digit comes first.


def _are_digits(row: Any, base: int, spelled: str | None) -> bool:
    has_any = False
    for item in row:
        if item not in spelled if spelled else type(item) is not int or not 0 <= item < base:
            return False
        has_any = True
    return has_any


def _value(row: Any, base: int, width: int | None) -> int:
    total, place = 0, 0 if width is None else width - 1
    for digit in row:
        total += digit * base**place
        place += 1 if width is None else -1
    return total


def _remainder(row: Any, base: int, modulus: int) -> int:
    rest = 0
    for digit in row:
        rest = (rest * base + digit) % modulus
    return rest


def _remainder_from_end(row: Any, base: int, modulus: int) -> int:
    rest, unit = 0, 1 % modulus
    for digit in row:
        rest, unit = (rest + digit * unit) % modulus, unit * base % modulus
    return rest


def _sign_against(row: Any, base: int, width: int, other: int) -> int:
    for digit in row:
        width -= 1
        first, other = divmod(other, base**width)
        if digit != first:
            return 1 if digit > first else -1
    return 0


def _sign_from_end(row: Any, base: int, other: int) -> int:
    sign = 0
    for digit in row:
        other, last = divmod(other, base)
        if digit != last:
            sign = 1 if digit > last else -1
    return -1 if other else sign


def _sign_against_row(row: Any, other: Any) -> int:
    for digit, its in zip(row, other):
        if digit != its:
            return 1 if digit > its else -1
    return 0
