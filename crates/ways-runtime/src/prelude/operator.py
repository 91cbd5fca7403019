"""The part of `operator` that may run the puzzle's own code, change an argument, or make a function."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any


def contains(a: Any, b: Any, /) -> bool:
    return b in a


def getitem(a: Any, b: Any, /) -> Any:
    return a[b]


def setitem(a: Any, b: Any, c: Any, /) -> None:
    a[b] = c


def delitem(a: Any, b: Any, /) -> None:
    del a[b]


def countOf(a: Iterable[Any], b: Any, /) -> int:
    total = 0
    for item in a:
        if item is b or item == b:
            total += 1
    return total


def indexOf(a: Iterable[Any], b: Any, /) -> int:
    for position, item in enumerate(a):
        if item is b or item == b:
            return position
    raise ValueError("sequence.index(x): x not in sequence")


def call(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
    return function(*arguments, **keywords)


def itemgetter(item: Any, /, *items: Any) -> Callable[[Any], Any]:
    if not items:
        return lambda container: container[item]
    keys = (item, *items)
    return lambda container: tuple([container[key] for key in keys])


def attrgetter(attribute: str, /, *attributes: str) -> Callable[[Any], Any]:
    paths = tuple([tuple(str.split(name, ".")) for name in (attribute, *attributes)])
    if not attributes:
        return lambda value: _follow_attributes(value, paths[0])
    return lambda value: tuple([_follow_attributes(value, path) for path in paths])


def _follow_attributes(value: Any, path: tuple[str, ...]) -> Any:
    for name in path:
        value = getattr(value, name)
    return value


def methodcaller(
    name: str, /, *arguments: Any, **keywords: Any
) -> Callable[[Any], Any]:
    if not isinstance(name, str):
        raise TypeError("method name must be a string")
    return lambda value: getattr(value, name)(*arguments, **keywords)


def iadd(a: Any, b: Any, /) -> Any:
    a += b
    return a


def isub(a: Any, b: Any, /) -> Any:
    a -= b
    return a


def imul(a: Any, b: Any, /) -> Any:
    a *= b
    return a


def itruediv(a: Any, b: Any, /) -> Any:
    a /= b
    return a


def ifloordiv(a: Any, b: Any, /) -> Any:
    a //= b
    return a


def imod(a: Any, b: Any, /) -> Any:
    a %= b
    return a


def ipow(a: Any, b: Any, /) -> Any:
    a **= b
    return a


def ilshift(a: Any, b: Any, /) -> Any:
    a <<= b
    return a


def irshift(a: Any, b: Any, /) -> Any:
    a >>= b
    return a


def iand(a: Any, b: Any, /) -> Any:
    a &= b
    return a


def ior(a: Any, b: Any, /) -> Any:
    a |= b
    return a


def ixor(a: Any, b: Any, /) -> Any:
    a ^= b
    return a
