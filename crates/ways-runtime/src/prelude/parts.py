"""A pick among very many options, said as a loop of small picks, so that the walk can merge runs on the way.

Each function has exactly one run for each option. A `__part__` weighs 1, under `chance` too.
Its options never depend on the items themselves. So if no item is read, none is kept, and the whole pick
is only a factor.
"""

from __future__ import annotations

from typing import Any

from _native import __part__, _from_runs, _number_of

from ways import require


def _by_chance(whole: int, in_parts: Any, *arguments: Any) -> Any:
    __part__((None,), whole)
    return in_parts(*arguments)


def _product_in_parts(pool: tuple[Any, ...], length: int, bounds: tuple[int, ...]) -> Any:
    """The factors lie between the bounds, and start again when they run out."""
    folded = []
    for place in range(length):
        factor = place % (len(bounds) - 1)
        folded.append(pool[__part__(range(bounds[factor], bounds[factor + 1]))])
    return tuple(folded)


def _permutation_in_parts(pool: tuple[Any, ...], length: int) -> Any:
    folded, left = [], list(pool)
    for size in range(len(pool), len(pool) - length, -1):
        folded.append(left.pop(__part__(range(size))))
    return tuple(folded)


def _arrangement_in_parts(pool: tuple[Any, ...], bounds: tuple[int, ...]) -> Any:
    """Equal items lie between two bounds."""
    folded, unused = [], list(bounds[:-1])
    for _ in range(len(pool)):
        kind = __part__([kind for kind, first in enumerate(unused) if first < bounds[kind + 1]])
        folded.append(pool[unused[kind]])
        unused[kind] += 1
    return tuple(folded)


def _subset_in_parts(pool: tuple[Any, ...]) -> Any:
    folded = []
    for item in pool:
        if __part__((False, True)):
            folded.append(item)
    return tuple(folded)


def _combination_in_parts(pool: tuple[Any, ...], wanted: int) -> Any:
    folded, place = [], 0
    while wanted:
        if __part__((True, False) if wanted < len(pool) - place else (True,)):
            folded.append(pool[place])
            wanted -= 1
        place += 1
    return tuple(folded)


def _bag_in_parts(pool: tuple[Any, ...], wanted: int) -> Any:
    folded, place = [], 0
    while wanted:
        if __part__((True, False) if place + 1 < len(pool) else (True,)):
            folded.append(pool[place])
            wanted -= 1
        else:
            place += 1
    return tuple(folded)


def _partition_in_parts(left: int, wanted: int | None) -> Any:
    folded, size = [], left
    while left:
        size = min(size, left if wanted is None else left - wanted + 1)
        may_shrink = size > 1 if wanted is None else (size - 1) * wanted >= left
        if __part__((True, False) if may_shrink else (True,)):
            folded.append(size)
            left -= size
            wanted = None if wanted is None else wanted - 1
        else:
            size -= 1
    return tuple(folded)


def _partition_in_runs(left: int, wanted: int | None) -> Any:
    """How many parts there are of each size. Every run takes as many picks, so that all merge in step."""
    folded = []
    for size in range(left, 0, -1):
        least, most = left if size == 1 else 0, left // size
        if wanted is not None and size > 1:
            least, most = max(left - wanted * (size - 1), 0), (left - wanted) // (size - 1)
        count = __part__(range(least, most + 1))
        if count:
            folded.append((size, count))
            left -= count * size
            wanted = None if wanted is None else wanted - count
    return _from_runs(folded, True)


def _bag_in_runs(pool: tuple[Any, ...], wanted: int) -> Any:
    folded = []
    for place in range(len(pool)):
        count = __part__(range(0 if place + 1 < len(pool) else wanted, wanted + 1))
        if count:
            folded.append((pool[place], count))
            wanted -= count
    return _from_runs(folded, False)


def _groups_item_by_item(pool: tuple[Any, ...], wanted: int) -> Any:
    groups: list[Any] = [[] for _ in range(wanted)]
    opened = 0
    for place in range(len(pool)):
        must_open = len(pool) - place == wanted - opened
        group = __part__(range(opened if must_open else 0, min(opened + 1, wanted)))
        groups[group].append(pool[place])
        opened = max(opened, group + 1)
    for group in range(wanted):
        groups[group] = tuple(groups[group])
    return tuple(groups)


def _groups_one_by_one(pool: tuple[Any, ...]) -> Any:
    folded, left, size = [], list(pool), len(pool)
    while size:
        members, rest, others, size = [left.pop(0)], [], size - 1, 0
        for _ in range(others):
            if __part__((True, False)):
                members.append(left.pop(0))
            else:
                rest.append(left.pop(0))
                size += 1
        folded.append(tuple(members))
        left = rest
    return tuple(folded)


def _number_in_parts(below: int, above: int, base: int, width: int) -> Any:
    """Of the numbers of this width, so many lie below the range, and so many above it."""
    folded = []
    for place in range(width - 1, -1, -1):
        first = spare = 0
        if below or above:
            (first, below), (spare, above) = divmod(below, base**place), divmod(above, base**place)
        digit = __part__(range(first, base - spare))
        below, above = below if digit == first else 0, above if digit == base - spare - 1 else 0
        folded.append(digit)
    __part__((None,))  # The runs merge once more before the clues are checked.
    return _number_of(folded, base, width)


def _number_from_end(least: int, most: int, base: int) -> Any:
    folded = []
    while most and __part__((True,) if least else (False, True)):
        digit = __part__(range(base))
        least, most = -((digit - max(least, 1)) // base), (most - digit) // base
        require(least <= most)
        folded.append(digit)
    return _number_of(folded, base, None)


def _stepped_number(first: int, step: int, in_parts: Any, *arguments: Any) -> Any:
    return in_parts(*arguments) * step + first
