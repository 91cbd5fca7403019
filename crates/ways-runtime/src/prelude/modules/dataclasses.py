"""`dataclasses`. The methods that it gives a class are natives, which go by the lists that it leaves there.
"""

from __future__ import annotations

from collections.abc import Callable
from copy import deepcopy
from typing import Any

from _native import (
    _add_nature,
    _define,
    _describe,
    _filled,
    _has_nature,
    _keep,
    _library_error,
    _member,
    _own_member,
    _refuse,
)

FrozenInstanceError = _library_error("dataclasses", "FrozenInstanceError")
MISSING: Any = object()
# The compiler refuses a field that has one of these types.
InitVar = KW_ONLY = list


class Field:
    def __init__(
        self, default: Any, factory: Any, init: bool, repr: bool, compare: bool, kw_only: Any
    ) -> None:
        self.name, self.default, self.default_factory = "", default, factory
        self.init, self.repr, self.compare, self.kw_only = init, repr, compare, kw_only


def field(
    *,
    default: Any = MISSING,
    default_factory: Any = MISSING,
    init: bool = True,
    repr: bool = True,
    hash: Any = None,
    compare: bool = True,
    metadata: Any = None,
    kw_only: Any = MISSING,
) -> Field:
    if default is not MISSING and default_factory is not MISSING:
        raise ValueError("cannot specify both default and default_factory")
    if hash is not None and hash != compare:
        _refuse("a field whose `hash` is not its `compare`", "write `__hash__` yourself")
    return Field(default, default_factory, init, repr, compare, kw_only)


def dataclass(
    cls: Any = None,
    /,
    *,
    init: bool = True,
    repr: bool = True,
    eq: bool = True,
    order: bool = False,
    unsafe_hash: bool = False,
    frozen: bool = False,
    match_args: bool = True,
    kw_only: bool = False,
    slots: bool = False,
    weakref_slot: bool = False,
) -> Any:
    def decorate(cls: Any) -> Any:
        _check_options(cls, eq, order, frozen)
        all_fields = _gather_fields(cls, kw_only)
        own_equality = _own_member(cls, "__eq__") is not None
        parameters = _list_fields(cls, all_fields, eq or unsafe_hash, repr)
        if init and _own_member(cls, "__init__") is None:
            _give_initialiser(cls, all_fields, frozen and eq)
        if match_args and _own_member(cls, "__match_args__") is None:
            _define(cls, "__match_args__", tuple(parameters))
        _give(cls, repr, "SHOWN_BY_FIELDS", ["__repr__"])
        _give(cls, eq and not own_equality, "EQUAL_BY_FIELDS", ["__eq__"])
        _give(cls, order, "ORDERED_BY_FIELDS", ["__lt__", "__le__", "__gt__", "__ge__"])
        _give(cls, unsafe_hash or eq and frozen, "HASHED_BY_FIELDS", ["__hash__"])
        _give(cls, frozen, "FROZEN", [])
        _give(cls, slots, "CLOSED", [])
        if eq and _own_member(cls, "__hash__") is None:
            _define(cls, "__hash__", None)
        return cls

    return decorate if cls is None else decorate(cls)


def _check_options(cls: Any, eq: bool, order: bool, frozen: bool) -> None:
    if order and not eq:
        raise ValueError("eq must be true if order is true")
    for name in ("__lt__", "__le__", "__gt__", "__ge__"):
        if order and _own_member(cls, name) is not None:
            raise TypeError(f"Cannot overwrite attribute {name} in class {cls.__name__}")
    if is_dataclass(cls) and frozen != _has_nature(cls, "FROZEN"):
        raise TypeError("cannot mix frozen and non-frozen dataclasses by inheritance")


def _give(cls: Any, is_wanted: bool, nature: str, names: list[str]) -> None:
    if is_wanted:
        _add_nature(cls, nature)
        for name in names:
            if _own_member(cls, name) is None:
                _define(cls, name, getattr(object, name))


def _gather_fields(cls: Any, kw_only: bool) -> list[Field]:
    by_name = dict(_member(cls, "__dataclass_fields__") or {})
    for name in cls.__annotated__:
        made = getattr(cls, name, MISSING)
        if not isinstance(made, Field):
            made = field(default=made)
        elif made.default is MISSING:
            _define(cls, name)
        else:
            _define(cls, name, made.default)
        if isinstance(made.default, (list, dict, set, bytearray)):
            raise ValueError(
                f"mutable default {type(made.default)} for field {name} is not allowed: use default_factory"
            )
        made.name, made.kw_only = name, kw_only if made.kw_only is MISSING else made.kw_only
        by_name[name] = made
    _define(cls, "__dataclass_fields__", by_name)
    return list(by_name.values())


def _list_fields(cls: Any, all_fields: list[Field], compares: bool, shows: bool) -> list[str]:
    """Tells the natives which fields are what, and gives the names of the positional parameters."""
    positional: list[str] = []
    has_default = False
    for it in all_fields:
        if it.init and not it.kw_only:
            if has_default and it.default is MISSING and it.default_factory is MISSING:
                raise TypeError(f"non-default argument {it.name!r} follows default argument")
            has_default = it.default is not MISSING or it.default_factory is not MISSING
            positional.append(it.name)
    named = [it.name for it in all_fields if (it.kw_only if it.init else it.default_factory is not MISSING)]
    _describe(
        cls,
        {it.name: it.default for it in all_fields if it.default is not MISSING},
        positional + named,
        len(positional),
        [it.name for it in all_fields if it.compare] if compares else None,
        [it.name for it in all_fields if it.repr] if shows else None,
    )
    made = [it for it in all_fields if it.default_factory is not MISSING]
    places = [positional.index(it.name) if it.name in positional else None for it in made]
    _define(cls, "__factories__", tuple([(at, it.name, it.default_factory) for at, it in zip(places, made)]))
    return positional


def _give_initialiser(cls: Any, all_fields: list[Field], is_by_value: bool) -> None:
    has_more = _member(cls, "__post_init__") is not None
    names = tuple([it.name for it in all_fields if it.init or it.default_factory is not MISSING])

    def __init__(self: Any, /, *arguments: Any, **keywords: Any) -> None:
        filled = _filled(cls, arguments, keywords)
        for name in names:
            _keep(self, name, getattr(filled, name))
        if has_more:
            self.__post_init__()

    _define(cls, "__init__", __init__)
    _define(cls, "__generated__", True)
    _give(cls, not has_more and not cls.__factories__, "PLAINLY_MADE", [])
    _give(cls, is_by_value, "BY_VALUE", [])


def is_dataclass(obj: Any) -> bool:
    return _member(obj if isinstance(obj, type) else type(obj), "__dataclass_fields__") is not None


def fields(class_or_instance: Any) -> tuple[Field, ...]:
    if not is_dataclass(class_or_instance):
        raise TypeError("must be called with a dataclass type or instance")
    return tuple(class_or_instance.__dataclass_fields__.values())


def replace(obj: Any, /, **changes: Any) -> Any:
    for it in fields(obj):
        if it.init and it.name not in changes:
            changes[it.name] = getattr(obj, it.name)
        elif not it.init and it.name in changes:
            raise ValueError(
                f"field {it.name} is declared with init=False, it cannot be specified with replace()"
            )
    return type(obj)(**changes)


def asdict(obj: Any, *, dict_factory: Callable[[Any], Any] = dict) -> Any:
    def convert(value: Any) -> Any:
        return dict_factory([(it.name, _converted(getattr(value, it.name), convert)) for it in fields(value)])

    return convert(obj)


def astuple(obj: Any, *, tuple_factory: Callable[[Any], Any] = tuple) -> Any:
    def convert(value: Any) -> Any:
        return tuple_factory([_converted(getattr(value, it.name), convert) for it in fields(value)])

    return convert(obj)


def _converted(value: Any, convert: Callable[[Any], Any]) -> Any:
    if is_dataclass(value) and not isinstance(value, type):
        return convert(value)
    if isinstance(value, dict):
        return type(value)(
            (_converted(key, convert), _converted(item, convert)) for key, item in value.items()
        )
    if isinstance(value, (list, tuple)):
        items = [_converted(item, convert) for item in value]
        return type(value)(*items) if hasattr(value, "_fields") else type(value)(items)
    return deepcopy(value)
