"""The builtins that call a function or take items from a generator.

A function whose name starts with `_` carries on for a native, which has checked the arguments.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from _native import __endless__, __resumable__, _comparison_of, _empty_extreme, _sorted_by


def map(function: Callable[..., Any], iterable: Iterable[Any], /, *others: Iterable[Any]) -> Iterator[Any]:
    if others:
        return _starmapped(function, zip(iterable, *others))
    return _mapped(function, iter(iterable))


@__resumable__
def _mapped(function: Callable[[Any], Any], source: Iterator[Any]) -> Iterator[Any]:
    for item in source:
        yield function(item)


@__resumable__
def _starmapped(function: Callable[..., Any], rows: Iterator[Any]) -> Iterator[Any]:
    for row in rows:
        yield function(*row)


def filter(function: Callable[[Any], Any] | None, iterable: Iterable[Any], /) -> Iterator[Any]:
    if function is None:
        return _true_items(iter(iterable))
    return _accepted(function, iter(iterable))


@__resumable__
def _true_items(source: Iterator[Any]) -> Iterator[Any]:
    for item in source:
        if item:
            yield item


@__resumable__
def _accepted(function: Callable[[Any], Any], source: Iterator[Any]) -> Iterator[Any]:
    for item in source:
        if function(item):
            yield item


def _iter_until(function: Callable[[], Any], sentinel: Any) -> Iterator[Any]:
    if not callable(function):
        raise TypeError("iter(v, w): v must be callable")
    return _results_until(function, sentinel)


@__endless__
@__resumable__
def _results_until(function: Any, sentinel: Any) -> Iterator[Any]:
    while function is not None:
        try:
            result = function()
        except StopIteration:
            break
        if result in (sentinel,):
            break
        yield result
    function = None


def _next(iterator: Iterator[Any], default: Any = ...) -> Any:
    for item in iterator:
        return item
    if default is ...:
        raise StopIteration
    return default


def _enumerate(iterable: Iterable[Any], start: int = 0) -> Iterator[tuple[int, Any]]:
    return _enumerated_items(iter(iterable), int(start))


@__resumable__
def _enumerated_items(source: Iterator[Any], start: int) -> Iterator[tuple[int, Any]]:
    for item in source:
        yield start, item
        start += 1


def _zip(*iterables: Iterable[Any], strict: bool = False) -> Iterator[tuple[Any, ...]]:
    if len(iterables) == 2 and not strict:
        return _zip_two(iter(iterables[0]), iter(iterables[1]))
    return _zip_many(tuple([iter(iterable) for iterable in iterables]), strict)


@__resumable__
def _zip_two(firsts: Iterator[Any], seconds: Iterator[Any]) -> Iterator[tuple[Any, Any]]:
    for first in firsts:
        for second in seconds:
            yield first, second
            break
        else:
            return


@__resumable__
def _zip_many(sources: tuple[Iterator[Any], ...], strict: bool) -> Iterator[tuple[Any, ...]]:
    while True:
        row: list[Any] = []
        for source in sources:
            for item in source:
                row.append(item)
                break
            else:
                if strict:
                    _check_zip_is_even(sources, len(row))
                return
        yield tuple(row)


def _check_zip_is_even(sources: tuple[Iterator[Any], ...], ended: int) -> None:
    if ended:
        raise _uneven_zip(ended, "shorter")
    for index in range(1, len(sources)):
        for _ in sources[index]:
            raise _uneven_zip(index, "longer")


def _uneven_zip(index: int, how: str) -> ValueError:
    earlier = "argument 1" if index == 1 else f"arguments 1-{index}"
    return ValueError(f"zip() argument {index + 1} is {how} than {earlier}")


def _any(iterable: Iterable[Any]) -> bool:
    for item in iterable:
        if item:
            return True
    return False


def _all(iterable: Iterable[Any]) -> bool:
    for item in iterable:
        if not item:
            return False
    return True


def _sum(iterable: Iterable[Any], /, start: Any = 0) -> Any:
    for item in iterable:
        start = start + item  # `+=` would change a list that the caller gave as the start
    return start


def _compensated_sum(iterable: Iterable[Any], /, start: Any = 0) -> Any:
    """Neumaier's method, while the terms are floats and integers that fit a machine word."""
    total, lost, is_compensating = sum((), start), 0.0, True
    for item in iterable:
        is_compensating = is_compensating and all(map(_is_machine_number, (total, item)))
        if is_compensating and isinstance(total, float) and isinstance(item, float):
            rounded = total + item
            lost += (total - rounded) + item if abs(total) >= abs(item) else (item - rounded) + total
            total = rounded
        elif is_compensating:
            total = total + item
        else:
            total, lost = _with_lost(total, lost) + item, 0.0
    return _with_lost(total, lost)


def _is_machine_number(value: Any) -> bool:
    return isinstance(value, float) or isinstance(value, int) and -(1 << 63) <= value < 1 << 63


def _with_lost(total: Any, lost: float) -> Any:
    return total + lost if lost and lost - lost == 0 else total


def _item_in(container: Any, key: Any, /) -> Any:
    return container[key]


def _is_in(container: Any, item: Any, /) -> bool:
    return item in container


def _prod(iterable: Iterable[Any], /, *, start: Any = 1) -> Any:
    for item in iterable:
        start = start * item
    return start


def _min(*values: Any, key: Any = None, default: Any = ...) -> Any:
    items = iter(values[0] if len(values) == 1 else values)
    for first in items:
        return _best_item(first, items, key, False)
    return _empty_extreme("min") if default is ... else default


def _max(*values: Any, key: Any = None, default: Any = ...) -> Any:
    items = iter(values[0] if len(values) == 1 else values)
    for first in items:
        return _best_item(first, items, key, True)
    return _empty_extreme("max") if default is ... else default


def _best_item(best: Any, others: Iterator[Any], key: Any, greatest: bool) -> Any:
    if key is None:
        for item in others:
            if item > best if greatest else item < best:
                best = item
    elif (compare := _comparison_of(key)) is not None:
        for item in others:
            if compare(item, best) > 0 if greatest else compare(item, best) < 0:
                best = item
    else:
        best_score = key(best)
        for item in others:
            score = key(item)
            if score > best_score if greatest else score < best_score:
                best, best_score = item, score
    return best


def _sorted(iterable: Iterable[Any], /, *, key: Any = None, reverse: bool = False) -> list[Any]:
    items = list(iterable)
    compare = _comparison_of(key)
    if compare is None:
        ordered: list[Any] = _sorted_by(
            items, items if key is None else [key(item) for item in items], reverse
        )
        return ordered
    if reverse:
        return _merged_by_comparison(items[::-1], compare)[::-1]
    return _merged_by_comparison(items, compare)


def _sort(self: list[Any], /, *, key: Any = None, reverse: bool = False) -> None:
    """As in CPython, the key function finds the list empty."""
    items = self[:]
    self.clear()
    try:
        items = _sorted(items, key=key, reverse=reverse)
        if self:
            raise ValueError("list modified during sort")
    finally:
        self[:] = items


def _merged_by_comparison(items: list[Any], compare: Callable[[Any, Any], Any]) -> list[Any]:
    """The sort of `library/sorting.rs`, for `cmp_to_key`."""
    if len(items) < 64:
        return _inserted_by_comparison(items, compare)
    lefts = _merged_by_comparison(items[: len(items) // 2], compare)
    rights = _merged_by_comparison(items[len(items) // 2 :], compare)
    merged = []
    taken = 0
    for left in lefts:
        while taken < len(rights) and compare(rights[taken], left) < 0:
            merged.append(rights[taken])
            taken += 1
        merged.append(left)
    return merged + rights[taken:]


def _inserted_by_comparison(items: list[Any], compare: Callable[[Any, Any], Any]) -> list[Any]:
    if len(items) < 2:
        return items
    falls = compare(items[1], items[0]) < 0
    run = 2
    while run < len(items) and (compare(items[run], items[run - 1]) < 0) == falls:
        run += 1
    ordered = items[run - 1 :: -1] if falls else items[:run]
    for item in items[run:]:
        low, high = 0, len(ordered)
        while low < high:
            middle = (low + high) // 2
            if compare(item, ordered[middle]) < 0:
                high = middle
            else:
                low = middle + 1
        ordered.insert(low, item)
    return ordered
