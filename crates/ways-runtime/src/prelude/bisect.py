"""What the natives of `bisect` hand over when they get a `key`, or a bound that is a big integer."""

from __future__ import annotations

from typing import Any


def _bisect(a: Any, x: Any, lo: int, hi: int | None, key: Any, after_equals: bool) -> int:
    lo += 0  # A bool becomes a number.
    if lo < 0:
        raise ValueError("lo must be non-negative")
    if hi is None or hi == -1:
        hi = len(a)
    while lo < hi:
        middle = (lo + hi) // 2
        found = a[middle] if key is None else key(a[middle])
        if (not x < found) if after_equals else found < x:
            lo = middle + 1
        else:
            hi = middle
    return lo


def _bisect_left(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> int:
    return _bisect(a, x, lo, hi, key, False)


def _bisect_right(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> int:
    return _bisect(a, x, lo, hi, key, True)


def _insort_left(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> None:
    a.insert(_bisect(a, x if key is None else key(x), lo, hi, key, False), x)


def _insort_right(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> None:
    a.insert(_bisect(a, x if key is None else key(x), lo, hi, key, True), x)
