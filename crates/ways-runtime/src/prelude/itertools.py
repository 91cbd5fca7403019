"""The part of `itertools` that calls a function or takes items from a generator.

Each public function calls `iter` on its arguments at once, as CPython does, and then returns a
generator. `for item in source: ...; break` takes one item, and its `else` means that there was none.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any


def accumulate(iterable: Iterable[Any], func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    return _accumulated(iter(iterable), func, initial)


def _accumulated(source: Iterator[Any], function: Any, total: Any) -> Iterator[Any]:
    if total is None:
        for first in source:
            total = first
            break
        else:
            return
    yield total
    for item in source:
        total = total + item if function is None else function(total, item)
        yield total


def compress(data: Iterable[Any], selectors: Iterable[Any]) -> Iterator[Any]:
    return (item for item, selected in zip(data, selectors) if selected)


def filterfalse(function: Callable[[Any], Any] | None, iterable: Iterable[Any], /) -> Iterator[Any]:
    if function is None:
        return (item for item in iterable if not item)
    return (item for item in iterable if not function(item))


def starmap(function: Callable[..., Any], iterable: Iterable[Any], /) -> Iterator[Any]:
    return (function(*arguments) for arguments in iterable)


def takewhile(predicate: Callable[[Any], Any], iterable: Iterable[Any], /) -> Iterator[Any]:
    return _taken_while(predicate, iter(iterable))


def _taken_while(predicate: Callable[[Any], Any], source: Iterator[Any]) -> Iterator[Any]:
    for item in source:
        if not predicate(item):
            return
        yield item


def dropwhile(predicate: Callable[[Any], Any], iterable: Iterable[Any], /) -> Iterator[Any]:
    return _dropped_while(predicate, iter(iterable))


def _dropped_while(predicate: Callable[[Any], Any], source: Iterator[Any]) -> Iterator[Any]:
    for item in source:
        if not predicate(item):
            yield item
            yield from source
            return


def groupby(iterable: Iterable[Any], key: Any = None) -> Iterator[tuple[Any, Iterator[Any]]]:
    return _groups(iter(iterable), key)


def _groups(source: Iterator[Any], key: Any) -> Iterator[tuple[Any, Iterator[Any]]]:
    """All groups read one source, so asking for the next group ends the one before."""
    ahead: list[Any] = []
    while _look_ahead(source, key, ahead):
        label = ahead[0]
        is_open = [True]
        yield label, _group_members(source, key, ahead, label, is_open)
        is_open[0] = False
        while _look_ahead(source, key, ahead) and (label is ahead[0] or label == ahead[0]):
            ahead.clear()


def _group_members(
    source: Iterator[Any], key: Any, ahead: list[Any], label: Any, is_open: list[bool]
) -> Iterator[Any]:
    while is_open[0] and _look_ahead(source, key, ahead) and (label is ahead[0] or label == ahead[0]):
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
    return _padded_rows(tuple([iter(iterable) for iterable in iterables]), fillvalue)


def _padded_rows(sources: tuple[Iterator[Any], ...], filler: Any) -> Iterator[tuple[Any, ...]]:
    while True:
        row = []
        ended = 0
        for source in sources:
            for item in source:
                row.append(item)
                break
            else:
                row.append(filler)
                ended += 1
        if ended == len(sources):
            return
        yield tuple(row)


def _chain(*iterables: Iterable[Any]) -> Iterator[Any]:
    return _chain_from_iterable(iterables)


def _chain_from_iterable(iterables: Iterable[Iterable[Any]]) -> Iterator[Any]:
    return (item for iterable in iterables for item in iterable)


def _cycle(source: Iterator[Any]) -> Iterator[Any]:
    seen = []
    for item in source:
        seen.append(item)
        yield item
    while seen:
        yield from seen


def _pairwise(source: Iterator[Any]) -> Iterator[tuple[Any, Any]]:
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
