"""The part of `itertools` that calls a function or takes items from a generator.

Each public function calls `iter` on its arguments at once, as CPython does, and then returns a
generator. `for item in source: ...; break` takes one item, and its `else` means that there was none.
Those that are not resumable are ended by an exception in CPython too.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from _native import __endless__, __resumable__, _starmapped


def accumulate(iterable: Iterable[Any], func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    return _accumulated(iter(iterable), func, initial, True)


@__resumable__
def _accumulated(source: Iterator[Any], function: Any, total: Any, is_new: bool) -> Iterator[Any]:
    if is_new:
        if total is None:
            for first in source:
                total = first
                break
            else:
                return
        is_new = False
        yield total
    for item in source:
        total = total + item if function is None else function(total, item)
        yield total


def batched(iterable: Iterable[Any], n: int, *, strict: bool = False) -> Iterator[tuple[Any, ...]]:
    if n < 1:
        raise ValueError("n must be at least one")
    return _batches(iter(iterable), n, strict)


def _batches(source: Iterator[Any], size: int, strict: bool) -> Iterator[tuple[Any, ...]]:
    batch = []
    for item in source:
        batch.append(item)
        if len(batch) == size:
            yield tuple(batch)
            batch = []
    if batch and strict:
        raise ValueError("batched(): incomplete batch")
    if batch:
        yield tuple(batch)


def compress(data: Iterable[Any], selectors: Iterable[Any]) -> Iterator[Any]:
    return _selected(zip(data, selectors))


@__resumable__
def _selected(pairs: Iterator[tuple[Any, Any]]) -> Iterator[Any]:
    for item, is_selected in pairs:
        if is_selected:
            yield item


def filterfalse(function: Callable[[Any], Any] | None, iterable: Iterable[Any], /) -> Iterator[Any]:
    return _rejected(function, iter(iterable))


@__resumable__
def _rejected(function: Callable[[Any], Any] | None, source: Iterator[Any]) -> Iterator[Any]:
    for item in source:
        if not (item if function is None else function(item)):
            yield item


def starmap(function: Callable[..., Any], iterable: Iterable[Any], /) -> Iterator[Any]:
    return _starmapped(function, iter(iterable))


def takewhile(predicate: Callable[[Any], Any], iterable: Iterable[Any], /) -> Iterator[Any]:
    return _taken_while(predicate, iter(iterable))


@__resumable__
def _taken_while(predicate: Callable[[Any], Any], source: Iterable[Any]) -> Iterator[Any]:
    for item in source:
        if not predicate(item):
            source = ()
            return
        yield item


def dropwhile(predicate: Callable[[Any], Any], iterable: Iterable[Any], /) -> Iterator[Any]:
    return _dropped_while(predicate, iter(iterable), True)


@__resumable__
def _dropped_while(predicate: Callable[[Any], Any], source: Iterator[Any], drops: bool) -> Iterator[Any]:
    for item in source:
        if not drops or not predicate(item):
            drops = False
            yield item


def groupby(iterable: Iterable[Any], key: Any = None) -> Iterator[tuple[Any, Iterator[Any]]]:
    return _groups(iter(iterable), key, [], None, [])


@__resumable__
def _groups(
    source: Iterator[Any], key: Any, ahead: list[Any], label: Any, is_open: list[bool]
) -> Iterator[tuple[Any, Iterator[Any]]]:
    """All groups read one source, so asking for the next group ends the one before, if there is one."""
    while True:
        if is_open:
            is_open[0] = False
        while _look_ahead(source, key, ahead):
            if not is_open or ahead[0] not in (label,):
                break
            ahead.clear()
        else:
            return
        label, is_open = ahead[0], [True]
        yield label, _group_members(source, key, ahead, label, is_open)


@__resumable__
def _group_members(
    source: Iterator[Any], key: Any, ahead: list[Any], label: Any, is_open: list[bool]
) -> Iterator[Any]:
    while is_open[0] and _look_ahead(source, key, ahead) and ahead[0] in (label,):
        item = ahead[1]
        ahead.clear()
        yield item


def _look_ahead(source: Iterator[Any], key: Any, ahead: list[Any]) -> bool:
    """Makes `ahead` hold the next item's key and that item, and says whether there is one."""
    if ahead:
        return True
    for item in source:
        ahead.extend((item if key is None else key(item), item))
        return True
    return False


def tee(iterable: Iterable[Any], n: int = 2, /) -> tuple[Iterator[Any], ...]:
    if n < 0:
        raise ValueError("n must be >= 0")
    queues: list[deque[Any]] = [deque() for _ in range(n)]
    source = iter(iterable if queues else ())
    return tuple([_tee_branch(source, queue, queues) for queue in queues])


@__resumable__
def _tee_branch(source: Iterator[Any], own: deque[Any], queues: list[deque[Any]]) -> Iterator[Any]:
    while True:
        if not own:
            for item in source:
                for queue in queues:
                    queue.append(item)
                break
            else:
                return
        yield own.popleft()


def zip_longest(*iterables: Iterable[Any], fillvalue: Any = None) -> Iterator[tuple[Any, ...]]:
    return _padded_rows([iter(iterable) for iterable in iterables], fillvalue)


def _padded_rows(sources: list[Iterable[Any]], filler: Any) -> Iterator[tuple[Any, ...]]:
    while True:
        row: list[Any] = []
        ended = 0
        for source in sources:
            for item in source:
                row.append(item)
                break
            else:
                sources[len(row)] = ()
                row.append(filler)
                ended += 1
        if ended == len(sources):
            return
        yield tuple(row)


def _chain(*iterables: Iterable[Any]) -> Iterator[Any]:
    return _chain_from_iterable(iterables)


def _chain_from_iterable(iterables: Iterable[Iterable[Any]]) -> Iterator[Any]:
    return _chained((), iter(iterables))


@__resumable__
def _chained(current: Iterable[Any], later: Iterable[Iterable[Any]]) -> Iterator[Any]:
    """It outlives an exception among the items, but not one on the way to the next iterable."""
    while True:
        for item in current:
            yield item
        rest, current, later = later, (), ()
        for iterable in rest:
            # Nothing interrupts a loop over these, so it need not be taken up again.
            current = iterable if isinstance(iterable, (list, tuple)) else iter(iterable)
            later = rest
            break
        else:
            return


def _cycle(source: Iterator[Any]) -> Iterator[Any]:
    return _cycled(iter(source), [])


@__endless__
@__resumable__
def _cycled(source: Iterable[Any], seen: list[Any]) -> Iterator[Any]:
    for item in source:
        seen.append(item)
        yield item
    source = ()
    while seen:
        yield from seen


def _pairwise(source: Iterator[Any]) -> Iterator[tuple[Any, Any]]:
    source = iter(source)
    for first in source:
        for second in source:
            yield first, second
            first = second


def _islice(iterable: Iterable[Any], *bounds: int | None) -> Iterator[Any]:
    start, stop, step = (None, bounds[0], None) if len(bounds) == 1 else (*bounds, None)[:3]
    return _sliced_items(iter(iterable), start or 0, stop, step or 1)


def _sliced_items(source: Iterator[Any], gap: int, stop: int | None, step: int) -> Iterator[Any]:
    """Counts down, and only towards a stop that exists, so that a run's state holds no needless number."""
    left = None if stop is None else max(gap, stop)
    if left == 0:
        return
    for item in source:
        if gap:
            gap -= 1
        else:
            yield item
            gap = step - 1
        if left is not None:
            left -= 1
            if left == 0:
                return
