"""`enum`. A member is made as any object is, and then becomes a `Struct` that knows its position."""

from __future__ import annotations

from typing import Any

from _native import _add_nature, _announced, _class, _define, _enlist, _enumerated, _member, _members


class auto:
    pass


class Enum:
    value: Any
    name: str

    def __init_subclass__(cls) -> None:
        _enumerate_members(cls)

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> Any:
        return max(last_values) + 1 if last_values else start

    @classmethod
    def _missing_(cls, value: Any) -> Any:
        return None

    @classmethod
    def _with_members(cls, title: str, names: Any, *, start: int = 1) -> Any:
        if isinstance(names, str):
            names = names.replace(",", " ").split()
        members: dict[str, Any] = {}
        for entry in names.items() if isinstance(names, dict) else names:
            if isinstance(entry, str):
                entry = entry, cls._generate_next_value_(entry, start, len(members), list(members.values()))
            members[entry[0]] = entry[1]
        return _announced(_class(f"__main__.{title}", (cls,), members, ("", 0), ()), False)


def _is_member(name: str, value: Any) -> bool:
    is_special = name.startswith("_") and (name.endswith("_") or "__" in name)
    kind = type(value).__name__
    return not is_special and kind not in ("function", "property", "classmethod", "staticmethod")


def _enumerate_members(cls: Any) -> None:
    if len(cls):
        raise TypeError(f"<enum {cls.__name__!r}> cannot extend an enum that has members")
    mixed = _member(cls, "__mixed__")
    if mixed is not None:
        _add_nature(cls, "PROXY")
    by_name: dict[str, Any] = {}
    members: list[Any] = []
    for name in _members(cls):
        value = _member(cls, name)
        if not _is_member(name, value):
            continue
        if isinstance(value, auto):
            value = cls._generate_next_value_(name, 1, len(members), [member.value for member in members])
        same = [member for member in members if member.value == value]
        members += (
            [] if same else [_new_member(cls, name, value if mixed is None else mixed(value), len(members))]
        )
        by_name[name] = (same or members)[-1]
        _define(cls, name, by_name[name])
    _enlist(cls, tuple(members))
    _define(cls, "__members__", by_name)


def _new_member(cls: Any, name: str, value: Any, position: int) -> Any:
    member: Any = object.__new__(cls)
    member.name, member.value = name, value
    if _member(cls, "__init__") is not None:
        member.__init__(*(value if isinstance(value, tuple) else [value]))
    return _enumerated(member, position + 1)


_add_nature(Enum, "ENUM")
_enlist(Enum, ())


class IntEnum(int, Enum):
    pass


class StrEnum(str, Enum):
    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> Any:
        return name.lower()


_add_nature(IntEnum, "PLAIN_TEXT")
_add_nature(StrEnum, "PLAIN_TEXT")


def unique(enumeration: Any) -> Any:
    aliases = [f"{name} -> {it.name}" for name, it in enumeration.__members__.items() if name != it.name]
    if aliases:
        raise ValueError(f"duplicate values found in {enumeration!r}: {', '.join(aliases)}")
    return enumeration
