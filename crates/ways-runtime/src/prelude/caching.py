"""`functools.cache`. Arguments of different types are always kept apart, so `typed` changes nothing."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any

from _native import __recall__, __remember__, _memo


def cache(function: Callable[..., Any]) -> Any:
    return _caching(function, None)


def lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    if callable(maxsize):
        return _caching(maxsize, 128)
    if maxsize is not None and not isinstance(maxsize, int):
        raise TypeError("Expected first argument to be an integer, a callable, or None")
    return lambda function: _caching(function, maxsize)


def _caching(function: Callable[..., Any], maxsize: int | None) -> Any:
    memo = _memo(maxsize)

    def _cached(*arguments: Any, **keywords: Any) -> Any:
        key = (..., arguments, tuple(keywords.items())) if keywords else arguments
        result = __recall__(function, memo, key)
        if result is ...:
            return __remember__(function, memo, key, function(*arguments, **keywords))
        return result

    return wraps(function)(_cached)
