"""The functions of `typing`. Its types only have to exist, and are among the library's constants."""

from __future__ import annotations

from collections import namedtuple
from typing import Any


def cast(typ: Any, val: Any) -> Any:
    return val


def assert_type(val: Any, typ: Any, /) -> Any:
    return val


def assert_never(arg: Any, /) -> None:
    raise AssertionError(f"Expected code to be unreachable, but got: {arg!r}")


def final(f: Any) -> Any:
    return f


def override(method: Any, /) -> Any:
    return method


def overload(func: Any) -> Any:
    return func


def no_type_check(arg: Any) -> Any:
    return arg


def runtime_checkable(cls: Any) -> Any:
    return cls


def NewType(name: str, tp: Any) -> Any:
    return lambda value: value


def TypeVar(name: str, *constraints: Any, **options: Any) -> Any:
    return Any


def ParamSpec(name: str, **options: Any) -> Any:
    return Any


def TypeVarTuple(name: str, **options: Any) -> Any:
    return Any


def _named_tuple(typename: str, fields: Any = (), /, **named: Any) -> Any:
    maker: Any = namedtuple
    return maker(typename, [name for name, _ in fields] + list(named))
