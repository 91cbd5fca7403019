"""`functools.cache`. A puzzle's functions are pure, so nothing is ever evicted and `maxsize` is ignored."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any

from _native import __recall__, __remember__


def cache(function: Callable[..., Any]) -> Any:
    return _caching(function, False)


def lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    if callable(maxsize):
        return _caching(maxsize, typed)
    return lambda function: _caching(function, typed)


def _caching(function: Callable[..., Any], typed: bool) -> Any:
    memo: dict[Any, Any] = {}

    def _cached(*arguments: Any, **keywords: Any) -> Any:
        key = (..., arguments, tuple(keywords.items())) if keywords else arguments
        if typed:
            key = (key, *map(type, arguments), *map(type, keywords.values()))
        result = __recall__(function, memo, key)
        if result is ...:
            return __remember__(function, memo, key, function(*arguments, **keywords))
        return result

    return wraps(function)(_cached)
