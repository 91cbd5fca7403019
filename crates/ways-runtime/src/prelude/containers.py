"""What the containers' natives hand over when they meet a generator or a Python function.

A generator is read one item at a time, so that it sees the container change and stops where CPython stops it.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any


def _missing(table: Any, key: Any) -> Any:
    value = table.default_factory()
    table[key] = value
    return value


def _contains(container: Iterable[Any], item: Any) -> bool:
    wanted = (item,)
    for candidate in container:
        if candidate in wanted:
            return True
    return False


def _extend(sequence: Any, iterable: Iterable[Any]) -> Any:
    for item in iterable:
        sequence.append(item)
    return sequence


def _sequence_extend(sequence: Any, iterable: Iterable[Any]) -> None:
    _extend(sequence, iterable)


def _deque_extendleft(queue: Any, iterable: Iterable[Any]) -> None:
    for item in iterable:
        queue.appendleft(item)


def _merge(table: Any, pairs: Iterable[Any]) -> Any:
    for key, value in pairs:
        table[key] = value
    return table


def _dict(pairs: Iterable[Any], /, **keywords: Any) -> Any:
    return _merge(_merge({}, pairs), keywords.items())


def _defaultdict(factory: Any, pairs: Iterable[Any], /, **keywords: Any) -> Any:
    return _merge(_merge(defaultdict(factory), pairs), keywords.items())


def _dict_update(table: Any, pairs: Iterable[Any], /, **keywords: Any) -> None:
    _merge(_merge(table, pairs), keywords.items())


def _counter_update(counter: Counter[Any], items: Iterable[Any], /, **keywords: int) -> None:
    for item in items:
        counter[item] += 1
    counter.update(keywords)


def _counter_subtract(counter: Counter[Any], items: Iterable[Any], /, **keywords: int) -> None:
    for item in items:
        counter[item] -= 1
    counter.subtract(keywords)


def _set_update(members: set[Any], *others: Iterable[Any]) -> None:
    for other in others:
        for item in other:
            members.add(item)


def _set_difference_update(members: set[Any], *others: Iterable[Any]) -> None:
    for other in others:
        for item in other:
            members.discard(item)


def _set_intersection(members: Any, *others: Iterable[Any]) -> Any:
    for other in others:
        common = set()
        for item in other:
            if item in members:
                common.add(item)
                if len(common) == len(members):
                    break
        members = type(members)(common)
    return members


def _set_intersection_update(members: set[Any], *others: Iterable[Any]) -> None:
    common = _set_intersection(members, *others)
    members.clear()
    members.update(common)


def _set_issubset(members: set[Any], other: Iterable[Any]) -> bool:
    return len(_set_intersection(members, other)) == len(members)


def _set_issuperset(members: set[Any], other: Iterable[Any]) -> bool:
    for item in other:
        if item not in members:
            return False
    return True


def _isdisjoint(members: Any, other: Iterable[Any]) -> bool:
    for item in other:
        if item in members:
            return False
    return True
