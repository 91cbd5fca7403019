"""`reduce`, `partial`, `wraps` and `total_ordering`. `cache` is in `caching.py`, and `cmp_to_key` is a
native.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from _native import _define, _member, _named_like


def reduce(function: Callable[[Any, Any], Any], iterable: Iterable[Any], initial: Any = ..., /) -> Any:
    items = iter(iterable)
    if initial is ...:
        for first in items:
            result = first
            break
        else:
            raise TypeError("reduce() of empty iterable with no initial value")
    else:
        result = initial
    for item in items:
        result = function(result, item)
    return result


def partial(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Callable[..., Any]:
    if not callable(function):
        raise TypeError("the first argument must be callable")

    def partly_applied(*more_arguments: Any, **more_keywords: Any) -> Any:
        if keywords or more_keywords:
            return function(*arguments, *more_arguments, **(keywords | more_keywords))
        return function(*arguments, *more_arguments)

    return partly_applied


def wraps(wrapped: Callable[..., Any]) -> Callable[[Any], Any]:
    return lambda wrapper: _named_like(wrapper, wrapped)


def total_ordering(cls: Any) -> Any:
    names = ("__lt__", "__le__", "__gt__", "__ge__")
    own = [index for index in range(4) if _member(cls, names[index]) is not None]
    if not own:
        raise ValueError("must define at least one ordering operation: < > <= >=")
    root = own[0]
    for index in range(4):
        if index not in own:
            # In this order of the names, the upper bit says which way, and the lower whether equals pass.
            _define(cls, names[index], _derived_order(names[root], root ^ index >= 2, root & 1, index & 1))
    return cls


def _derived_order(root: str, is_mirrored: bool, root_passes_equals: int, passes_equals: int) -> Any:
    def compare(self: Any, other: Any) -> Any:
        verdict = _member(type(self), root)(self, other)
        if verdict is NotImplemented:
            return verdict
        verdict = not verdict if is_mirrored else verdict
        if (root_passes_equals != is_mirrored) == passes_equals:
            return verdict
        return verdict or self == other if passes_equals else verdict and self != other

    return compare
