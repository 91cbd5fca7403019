"""The functions of `heapq` that take a `key` or are lazy, and the others for items with a `__lt__` of their
own.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from heapq import heapify, heappop, heapreplace
from typing import Any


def nsmallest(n: int, iterable: Iterable[Any], key: Any = None) -> list[Any]:
    items = iter(iterable)
    return sorted(items, key=key)[: int(n)] if n == 1 or range(n) else []


def nlargest(n: int, iterable: Iterable[Any], key: Any = None) -> list[Any]:
    items = iter(iterable)
    return sorted(items, key=key, reverse=True)[: int(n)] if n == 1 or range(n) else []


def merge(*iterables: Iterable[Any], key: Any = None, reverse: bool = False) -> Iterator[Any]:
    # A head is a key, a number that breaks ties in favour of the earlier iterable, an item and the rest.
    heads: list[Any] = []
    for iterable in iterables:
        rest = iter(iterable)
        for item in rest:
            order = -len(heads) if reverse else len(heads)
            heads.append((item if key is None else key(item), order, item, rest))
            break
    if not reverse:
        heapify(heads)
    while len(heads) > 1:
        place = heads.index(max(heads)) if reverse else 0
        _, order, item, rest = heads[place]
        yield item
        for item in rest:
            head = (item if key is None else key(item), order, item, rest)
            if reverse:
                heads[place] = head
            else:
                heapreplace(heads, head)
            break
        else:
            if reverse:
                del heads[place]
            else:
                heappop(heads)
    for _, _, item, rest in heads:
        yield item
        yield from rest


def _rise(heap: list[Any], top: int, position: int) -> None:
    item = heap[position]
    while position > top and item < heap[parent := (position - 1) // 2]:
        heap[position] = heap[parent]
        position = parent
    heap[position] = item


def _sink(heap: list[Any], top: int) -> None:
    """As in `library/heaps.rs`."""
    item, position, length = heap[top], top, len(heap)
    while (child := 2 * position + 1) < length:
        if child + 1 < length and not heap[child] < heap[child + 1]:
            child += 1
        heap[position] = heap[child]
        position = child
    heap[position] = item
    _rise(heap, top, position)


def _heappush(heap: list[Any], item: Any) -> None:
    heap.append(item)
    _rise(heap, 0, len(heap) - 1)


def _heapreplace(heap: list[Any], item: Any) -> Any:
    least, heap[0] = heap[0], item
    _sink(heap, 0)
    return least


def _heappop(heap: list[Any]) -> Any:
    last = heap.pop()
    return _heapreplace(heap, last) if heap else last


def _heappushpop(heap: list[Any], item: Any) -> Any:
    return _heapreplace(heap, item) if heap and heap[0] < item else item


def _heapify(heap: list[Any]) -> None:
    for top in range(len(heap) // 2 - 1, -1, -1):
        _sink(heap, top)
