"""The functions of `heapq` that take a `key` or are lazy."""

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
