"""Rows that are made from other rows, said as generators, so that a reader can go through them item by item.

Each yields an item as soon as it is certain, and none can fail.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any


def _each(items: Iterable[Any]) -> Iterator[Any]:
    for item in items:  # noqa: UP028 (a row has nothing to return)
        yield item


def _first(items: Iterator[Any], left: int) -> Iterator[Any]:
    for item in items if left else ():
        yield item
        left -= 1
        if not left:
            return


def _but_first(items: Iterator[Any], left: int) -> Iterator[Any]:
    for item in items:
        if left:
            left -= 1
        else:
            yield item


def _last(items: Iterator[Any], most: int) -> Iterator[Any]:
    kept: deque[Any] = deque((), most)
    for item in items:
        kept.append(item)
    while kept:
        yield kept.popleft()


def _but_last(items: Iterator[Any], most: int) -> Iterator[Any]:
    kept: deque[Any] = deque()
    for item in items:
        kept.append(item)
        if len(kept) > most:
            yield kept.popleft()


def _every(items: Iterator[Any], step: int) -> Iterator[Any]:
    gap = 0
    for item in items:
        if not gap:
            yield item
        gap = (gap or step) - 1


def _between(items: Iterator[Any], before: Iterable[Any], after: Iterable[Any]) -> Iterator[Any]:
    yield from before
    yield from items
    yield from after


def _in_order(items: Iterator[Any], falls: bool, most: int | None) -> Iterator[Any]:
    kept: deque[Any] = deque()
    for item in items:
        kept = deque(sorted([*kept, item], reverse=falls)[:most])
    while kept:
        yield kept.popleft()


def _held(holder: Any, keys: tuple[Any, ...], gives_keys: bool) -> Iterator[Any]:
    for key in keys:
        yield key if gives_keys else holder[key]
        if len(holder) != len(keys):
            raise RuntimeError("dictionary changed size during iteration")


def _joined(texts: Iterator[str], separator: str) -> Iterator[str]:
    gap = ""
    for text in texts:
        yield from gap + text
        gap = separator


def _replaced(characters: Iterator[str], old: str, new: str) -> Iterator[str]:
    for character in characters:
        yield from new if character == old else character


def _stripped(characters: Iterator[str], leading: str, trailing: str) -> Iterator[str]:
    held: deque[str] = deque()
    for character in characters:
        if character not in leading:
            leading = ""
            held.append(character)
            while held and character not in trailing:
                yield held.popleft()


# The rest are about the digits of a number that is not negative.

def _spelled(digits: Iterator[int]) -> Iterator[str]:
    for digit in digits:
        yield "0123456789"[digit]


def _unspelled(characters: Iterator[str]) -> Iterator[int]:
    for character in characters:
        yield int(character)


def _fitted(digits: Iterator[int], width: int, least: int) -> Iterator[int]:
    """With only as many zeros in front as make `least` digits."""
    for _ in range(least - width):
        yield 0
    for digit in digits:
        if digit or width <= least:
            width = least
            yield digit
        else:
            width -= 1


def _carried(
    columns: Iterable[int], base: int, widths: tuple[int, int], factor: int, held: int, tallest: int
) -> Iterator[int]:
    """The digits of `factor` times the columns, plus `held`. Each waits until no later carry can reach it."""
    places, left = widths
    for column in columns:
        places -= 1
        held += factor * column * base**places
        doubt = factor * tallest * (base**places - 1) // (base - 1)
        while left and held // base ** (left - 1) == (held + doubt) // base ** (left - 1):
            left -= 1
            digit, held = divmod(held, base**left)
            yield digit % base


def _carried_from_end(digits: Iterator[int], base: int, factor: int, carry: int) -> Iterator[int]:
    for digit in digits:
        carry, digit = divmod(digit * factor + carry, base)
        yield digit
    while carry:
        carry, digit = divmod(carry, base)
        yield digit


def _divided(digits: Iterator[int], base: int, divisor: int) -> Iterator[int]:
    rest = 0
    for digit in digits:
        digit, rest = divmod(rest * base + digit, divisor)
        yield digit


def _columns(firsts: Iterator[int], seconds: Iterable[int], sign: str) -> Iterator[int]:
    for a, b in zip(firsts, seconds):
        yield a + b if sign == "+" else a & b if sign == "&" else a | b if sign == "|" else a ^ b
