"""What a `class` statement does with its body, and the calls of a class that take more than one step."""

from __future__ import annotations

from collections import namedtuple
from typing import Any, Generic, NamedTuple, TypedDict

from _native import _add_nature, _has_nature, _is_class, _keep, _made, _member, _refuse, _subclass


def _class(name: str, bases: tuple[Any, ...], members: dict[str, Any], fields: Any, annotated: Any) -> Any:
    if "__eq__" in members and "__hash__" not in members:
        members["__hash__"] = None
    members["__annotated__"] = annotated
    bases = tuple([base for base in bases if base is not object and base is not Generic])
    if bases == (TypedDict,):
        return dict
    if bases == (NamedTuple,):
        return _subclass(name, _record_base(name, members, annotated), members, fields)
    if len(bases) == 2 and bases[0] in (int, str) and _has_nature(bases[1], "ENUM"):
        members["__mixed__"] = bases[0]
        bases = bases[1:]
    if len(bases) > 1:
        _refuse("a class with several bases", "inherit from one, and keep the other in an attribute")
    if bases and not _is_class(bases[0]) and not issubclass(bases[0], BaseException):
        _refuse(f"a subclass of `{bases[0].__name__}`", "keep the value in an attribute")
    return _subclass(name, bases[0] if bases else None, members, fields)


def _record_base(name: str, members: dict[str, Any], fields: tuple[str, ...]) -> Any:
    defaults = []
    for field in fields:
        if field in members:
            defaults.append(members.pop(field))
        elif defaults:
            raise TypeError(f"Non-default namedtuple field {field} cannot follow default field")
    maker: Any = namedtuple
    return maker(name.rpartition(".")[2], fields, defaults=defaults)


def _announced(cls: Any, checks_abstract: bool) -> Any:
    """Tells the base of a class that has just been made."""
    if checks_abstract:
        _add_nature(cls, "CHECKS_ABSTRACT")
    if _is_class(cls):
        super(cls, cls).__init_subclass__()
    return cls


def _construct(cls: Any, /, *arguments: Any, **keywords: Any) -> Any:
    made = cls.__new__(cls, *arguments, **keywords)
    if not isinstance(made, cls):
        return made
    if _member(type(made), "__init__") is not None:
        if (value := made.__init__(*arguments, **keywords)) is not None and value is not made:
            raise TypeError(f"__init__() should return None, not '{type(value).__name__}'")
    elif (arguments or keywords) and not _has_nature(cls, "OWN_NEW") and not isinstance(made, BaseException):
        raise TypeError(f"{cls.__name__}() takes no arguments")
    return made


def _construct_by_value(cls: Any, /, *arguments: Any, **keywords: Any) -> Any:
    made = _filled(cls, arguments, keywords)
    if _member(cls, "__post_init__") is not None:
        made.__post_init__()
    return made


def _filled(cls: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    """An object of a dataclass, with a new value for each field that has a factory and was not given."""
    for position, name, factory in cls.__factories__:
        if (position is None or position >= len(arguments)) and name not in keywords:
            keywords[name] = factory()
    return _made(cls, *arguments, **keywords)


def _member_of(cls: Any, value: Any, /, *arguments: Any, **keywords: Any) -> Any:
    """A call of an `Enum`."""
    if arguments or keywords:
        return cls._with_members(value, *arguments, **keywords)
    for member in cls:
        if member.value == value or member is value:
            return member
    member = cls._missing_(value)
    if member is None:
        raise ValueError(f"{value!r} is not a valid {cls.__qualname__}")
    return member


def _cached_attribute(owner: Any, name: str, function: Any) -> Any:
    value = function(owner)
    _keep(owner, name, value)
    return value


def _positional(subject: Any, cls: Any, count: int) -> Any:
    """The attributes that the pattern `cls(a, b)` stands for, or `None` if one is missing."""
    names = (
        getattr(cls, "__match_args__") if _has_nature(cls, "RECORD") else _member(cls, "__match_args__") or ()
    )
    if count > len(names):
        raise TypeError(f"{cls.__name__}() accepts {len(names)} positional sub-patterns ({count} given)")
    for name in names[:count]:
        if not hasattr(subject, name):
            return None
    return tuple([getattr(subject, name) for name in names[:count]])


def _raise_one(cls: Any) -> None:
    raise cls()
