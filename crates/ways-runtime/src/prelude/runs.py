"""Rows as runs, each a face and how many items show it: the dealers of pools, and views and readers.

A dealer's weights add up to 1. Each takes as many picks in every run, so that all merge before the clues are
checked. The face `None` reaches a reader as one that has no name.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from math import comb
from typing import Any

from _native import __part__, _block, _dealt, _rivals


def _put_off(stand_in: Any, weights: list[int] | None) -> Any:
    __part__((None,), weights)
    return stand_in


def _deal_faces(runs: Any, pool: Any, faces: Any, shares: Any, left: int, falls: bool) -> None:
    __part__((None,), (sum(shares) if shares else len(faces)) ** left)
    last = 0 if falls else len(faces) - 1
    for place in range(len(faces) - 1, -1, -1) if falls else range(len(faces)):
        share = shares[place] if shares else 1
        count = __part__(range(left if place == last else 0, left + 1), (left, share, 1))
        if count:
            runs.append((faces[place], count))
            left -= count
    __part__((None,))
    _dealt(runs, pool)


def _deal_bins(bins: Any, pool: Any, faces: Any, shares: Any, left: int) -> None:
    __part__((None,), (sum(shares) if shares else len(faces)) ** left)
    last = len(faces) - 1
    for place in range(last + 1):
        share = shares[place] if shares else 1
        count = __part__(range(left if place == last else 0, left + 1), (left, share, 1))
        bins.append(count)
        left -= count
    __part__((None,))
    _dealt(bins, pool)


def _deal_urn(runs: Any, pool: Any, faces: Any, sizes: Any, left: int, falls: bool) -> None:
    later = sum(sizes)
    __part__((None,), comb(later, left))
    for place in range(len(faces) - 1, -1, -1) if falls else range(len(faces)):
        later -= sizes[place]
        count = __part__(range(max(left - later, 0), min(left, sizes[place]) + 1), (sizes[place], 1, 1))
        if count:
            runs.append((faces[place], count))
            left -= count
    __part__((None,))
    _dealt(runs, pool)


def _deal_groups(runs: Any, pool: Any, faces: Any, _: None, left: int) -> None:
    """The next group holds the first item that is left, and may show any face that is unused."""
    __part__((None,), len(faces) ** left)
    for unused in range(len(faces), max(len(faces) - left, 0), -1):
        if left:
            others = __part__(range(0 if unused > 1 else left - 1, left), (left - 1, 1, unused))
            runs.append((None, others + 1))
            left -= others + 1
        else:
            __part__((None,))
    __part__((None,))
    _dealt(runs, pool)


def _deal_blocks(runs: Any, pool: Any, whole: int, wanted: int | None, left: int) -> None:
    """The same for a grouping, whose groups are in just this order."""
    __part__((None,), whole)
    for to_come in range((wanted or left) - 1, -1, -1):
        if left:
            others = __part__(
                range(0 if to_come else left - 1, left - to_come if wanted else left), (left - 1, 1, 1)
            )
            runs.append((None, others + 1))
            left -= others + 1
        else:
            __part__((None,))
    __part__((None,))
    _dealt(runs, pool)


def _shares_among(faces: Iterable[Any], own: Any, shares: Any) -> tuple[int, ...]:
    table = dict(zip(own, shares or [1] * len(own)))
    return tuple([table.get(face, 0) for face in faces])


def _counts_to_try(shares: tuple[int, ...], place: int, left: int) -> range:
    if not shares[place]:
        return range(1)
    return range(0 if any(shares[place + 1 :]) else left, left + 1)


def _deal_duel(
    runs: Any,
    falls: bool,
    pool: Any,
    faces: Any,
    shares: Any,
    left: int,
    rival: Any,
    its: Any,
    odds: Any,
    rest: int,
) -> None:
    both = sorted({*faces, *its}, reverse=falls)
    shares, odds = _shares_among(both, faces, shares), _shares_among(both, its, odds)
    __part__((None,), sum(shares) ** left * sum(odds) ** rest)
    for place in range(len(shares)):
        count = __part__(_counts_to_try(shares, place, left), (left, shares[place], 1))
        runs.append((None, count, 0))
        left -= count
        count = __part__(_counts_to_try(odds, place, rest), (rest, odds[place], 1))
        runs.append((None, count, 1))
        rest -= count
    __part__((None,))
    _dealt(runs, pool, rival, falls)


# Views. A negative count stands for one item of so many, when a reader is tried on other orders.


def _of_runs(
    runs: Iterable[Any], part: int, is_scrambled: bool, falls: bool | None, length: int | None
) -> Any:
    """The parts are those of `Part` in the machine. The last two arguments are only kept here."""
    for face, count in runs:
        copies = count
        if count < 0:
            assert is_scrambled
            count, copies = -count, 1
        if part == 0:
            for _ in range(copies):
                yield face
        elif part <= 2:
            yield face
        elif part == 3:
            yield count
        elif part == 4:
            yield face, count
        else:
            yield face * count if part == 5 else _block(face, count)


def _runs_between(runs: Iterable[Any], skipped: int, left: int) -> Iterator[Any]:
    for face, count in runs if left else ():
        assert count > 0
        if count <= skipped:
            skipped -= count
        elif count - skipped < left:
            left -= count - skipped
            yield face, count - skipped
            skipped = 0
        else:
            yield face, left
            return


def _backwards(items: Iterator[Any]) -> Iterator[Any]:
    kept: deque[Any] = deque()
    for item in items:
        kept.append(item)
    while kept:
        yield kept.pop()


def _side(runs: Iterable[Any], is_second: bool, falls: bool) -> Iterator[Any]:
    """One pool of a duel cannot be read by itself, and no reader may pick."""
    yield __part__(())


def _paired(runs: Iterable[Any], is_swapped: bool, falls: bool, skipped: int, passed: int, left: int) -> Any:
    """For each face the runs give one count of each side. `lead` items of the first wait for a partner."""
    if is_swapped:
        skipped, passed = passed, skipped
    early, lead, new = 1 if falls != is_swapped else -1, 0, 0
    for face, count, is_second in runs if left else ():
        if is_second:
            count, passed = max(count - passed, 0), max(passed - count, 0)
            # Those that waited from an earlier face are paired first.
            waited = min(max(lead - new, 0), count)
            paired, lead, new = min(max(lead, 0), count), lead - count, 0
        else:
            count, skipped = max(count - skipped, 0), max(skipped - count, 0)
            paired = waited = min(max(-lead, 0), count)
            lead, new = lead + count, count
        for place in range(min(paired, left)):
            yield _rivals(face, 0 if place >= waited else early if is_second else -early)
        left -= paired
        if left <= 0:
            return
        new = min(new, max(lead, 0))


# Readers.


def _has_no_repeat(counts: Iterable[int]) -> bool:
    for count in counts:
        if count > 1:
            return False
    return True


def _count_of_face(runs: Iterable[Any], wanted: Any) -> int:
    total = 0
    for face, count in runs:
        if face == wanted:
            total += count
    return total


def _greatest_few(counts: Iterable[int], most: int | None) -> tuple[int, ...]:
    kept: tuple[int, ...] = ()
    for count in counts:
        kept = tuple(sorted([*kept, count], reverse=True)[:most])
    return kept
