"""`reduce`, `partial` and `wraps`. `cache` is in `caching.py`, and `cmp_to_key` is a native."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from _native import _named_like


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
