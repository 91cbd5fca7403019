"""Takes a class apart as it is now, so that a `class` statement can be written which makes it again.

Its methods keep their source. All else is taken from the class itself: a dataclass in a notebook has no
source.
"""

from __future__ import annotations

import abc
import dataclasses
import enum
import functools
import sys
import typing
from collections.abc import Callable, Iterator
from types import FunctionType, MemberDescriptorType
from typing import Any

from ways import _values
from ways._tally import Tally

Write = Callable[[Any], str]

_METACLASSES = (type, abc.ABCMeta, enum.EnumType)
_BOOKKEEPING = (
    "_abc_impl",
    "_is_protocol",
    "_fields",
    "_field_defaults",
    "_member_names_",
    "_is_runtime_protocol",
)
_FIELD_OPTIONS = ("default", "default_factory", "init", "repr", "compare", "kw_only")


def is_own(kind: Any) -> bool:
    """Whether it is a class that the caller has written, in Python."""
    if kind is Tally or type(kind) not in _METACLASSES or _values.is_record_type(kind):
        return False
    is_in_python = bool(kind.__flags__ & 1 << 9) and not kind.__flags__ & 1 << 8
    return is_in_python and kind.__module__.partition(".")[0] not in sys.stdlib_module_names


def attributes(instance: Any) -> dict[str, Any]:
    members = (it for kind in type(instance).__mro__[:-1] for it in vars(kind).items())
    slots = [name for name, it in members if isinstance(it, MemberDescriptorType) and hasattr(instance, name)]
    own = {name: getattr(instance, name) for name in slots if not name.startswith("__")}
    return own | getattr(instance, "__dict__", {})


def is_made_by_fields(instance: Any) -> bool:
    """Whether a call of its class with its attributes makes it again, and does nothing else."""
    kind = type(instance)
    if not ("__dataclass_params__" in vars(kind) and kind.__dataclass_params__.frozen):
        return False
    is_plain = _is_generated(kind.__init__) and not hasattr(kind, "__post_init__")
    return is_plain and {it.name for it in dataclasses.fields(kind) if it.init} == set(attributes(instance))


def _is_generated(function: Any) -> bool:
    """By `dataclass` or its like, which will do so again."""
    if not isinstance(function, FunctionType):
        return False
    home = function.__globals__.get("__name__", "")
    is_library = home in sys.stdlib_module_names or home.startswith("namedtuple_")
    return is_library or function.__code__.co_filename == "<string>"


def _functions_in(member: Any, depth: int = 0) -> Iterator[FunctionType]:
    """Those behind a property or a decorator."""
    if isinstance(member, FunctionType):
        yield member
        parts = [cell.cell_contents for cell in member.__closure__ or () if "empty" not in repr(cell)[:40]]
    elif isinstance(member, property):
        parts = [member.fget, member.fset, member.fdel]
    else:
        parts = [member.func] if isinstance(member, functools.cached_property) else []
    for part in [*parts, getattr(member, "__wrapped__", None)] if depth < 6 else []:
        if callable(part) and not isinstance(part, type):
            yield from _functions_in(part, depth + 1)


class Outline:
    def __init__(self, kind: Any) -> None:
        self.kind = kind
        self.methods: list[FunctionType] = []
        # The members that no `def` in the class has made.
        self.others: dict[str, Any] = {}
        self._names: dict[int, str] = {}
        for name, member in vars(kind).items():
            written = [it for it in _functions_in(member) if self._defines(it, name)]
            self.methods += written
            if written:
                self._names[id(member)] = written[0].__code__.co_name
            elif not self._is_implied(name, member):
                self.others[name] = member
        self.methods = sorted(set(self.methods), key=lambda method: method.__code__.co_firstlineno)

    def _defines(self, function: FunctionType, name: str) -> bool:
        owner, _, own = function.__code__.co_qualname.rpartition(".")
        return owner == self.kind.__qualname__ and name in (own, f"_{self.kind.__name__.lstrip('_')}{own}")

    def _is_implied(self, name: str, member: Any) -> bool:
        kind, function = self.kind, getattr(member, "__func__", member)
        if name in ("__slots__", "__match_args__") or name == "__hash__" and member is None:
            return dataclasses.is_dataclass(kind) or "_fields" in vars(kind)
        fields = [*(it.name for it in self._fields()), *vars(kind).get("_fields", ())]
        if name in (*fields, *_BOOKKEEPING, *getattr(kind, "__members__", ())):
            return True
        is_special = name.startswith("_") and name.endswith("_") and not isinstance(function, FunctionType)
        return is_special or _is_generated(function) or isinstance(member, MemberDescriptorType)

    def _fields(self) -> list[dataclasses.Field[Any]]:
        if "__dataclass_fields__" not in vars(self.kind):
            return []
        return [
            it
            for it in dataclasses.fields(self.kind)
            if it.name in vars(self.kind).get("__annotations__", ())
        ]

    def bases(self, write: Write) -> str:
        if "_field_defaults" in vars(self.kind):
            return _values.record_type(self.kind, write)
        bases = [write(base) for base in self.kind.__bases__ if base not in (object, typing.Generic)]
        return ", ".join(bases or [write(abc.ABC)] * (type(self.kind) is abc.ABCMeta))

    def late_members(self) -> dict[str, Any]:
        """They are set afterwards, since they may hold objects of the class."""
        is_late = not issubclass(self.kind, enum.Enum)
        return {
            name: it
            for name, it in self.others.items()
            if is_late and not name.startswith("__") and id(it) not in self._names
        }

    def statements(self, write: Write) -> list[str]:
        """The rest of the body."""
        lines, late = ["pass"], self.late_members()
        for name, member in self.others.items():
            if name not in late:
                lines.append(f"{name} = {self._names.get(id(member)) or write(member)}")
        for name, member in getattr(self.kind, "__members__", {}).items():
            lines.append(f"{name} = {write(member._value_)}")
        for field in self._fields():
            options = {name: getattr(field, name) for name in _FIELD_OPTIONS}
            given = [f"{name}={write(it)}" for name, it in options.items() if it is not dataclasses.MISSING]
            lines.append(f"{field.name}: object = {write(dataclasses.field)}({', '.join(given)})")
        return lines

    def decorators(self, write: Write) -> list[str]:
        """Innermost first."""
        found, members = [], vars(self.kind)
        if options := members.get("__dataclass_params__"):
            names = "init", "repr", "eq", "order", "unsafe_hash", "frozen"
            given = [f"{name}={getattr(options, name)}" for name in names] + [
                f"slots={'__slots__' in members}"
            ]
            found.append(f"{write(dataclasses.dataclass)}({', '.join(given)})")
        if any(
            "_from_" in getattr(getattr(members.get(name), "__code__", None), "co_name", "")
            for name in ("__lt__", "__gt__")
        ):
            found.append(write(functools.total_ordering))
        return found
