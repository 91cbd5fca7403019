"""Values on their way to the engine, as source text, and on their way back."""

from __future__ import annotations

import builtins
import collections
import copyreg
import datetime
import functools
import importlib
import math
import operator
import types
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from ways import _engine
from ways._errors import Stuck, make
from ways._tally import Tally

Records = dict[tuple[str, tuple[str, ...]], type]

_CACHED = type(functools.cache(len))


def expression(value: Any, write: Callable[[Any], str]) -> str:
    """Source that makes the value again. `write` gives the same for each of its parts."""
    kind = type(value)

    def call(function: Any, *arguments: Any) -> str:
        return f"{write(function)}({', '.join(map(write, arguments))})"

    if value is None or kind is bool:
        return repr(value)
    if kind is int:
        # Python refuses to write long numbers in base ten.
        return repr(value) if value.bit_length() < 1000 else hex(value)
    if kind is float:
        return repr(value) if math.isfinite(value) else call(float, repr(value))
    if kind is str:
        return _text(value)
    if kind is tuple:
        return f"({', '.join(map(write, value))}{',' * (len(value) == 1)})"
    if kind is list:
        return f"[{', '.join(map(write, value))}]"
    if kind in (dict, Tally):
        return "{" + ", ".join(f"{write(key)}: {write(item)}" for key, item in value.items()) + "}"
    if kind is functools.partial:
        return f"{write(kind)}({write(value.func)}, *{write(value.args)}, **{write(value.keywords)})"
    if kind is _CACHED:
        decorator = call(functools.lru_cache, value.cache_parameters()["maxsize"])
        return f"{decorator}({write(value.__wrapped__)})"
    if kind is types.MethodDescriptorType:
        return f"{write(value.__objclass__)}.{value.__name__}"
    if kind is types.BuiltinMethodType and not isinstance(value.__self__, types.ModuleType | None):
        return f"{write(value.__self__)}.{value.__name__}"
    if is_record_type(value):
        names = f"{value.__name__!r}, {value._fields!r}"
        defaults = write(tuple(value._field_defaults.values()))
        return f"{write(collections.namedtuple)}({names}, rename=True, defaults={defaults})"
    return call(*_recipe(value))


def _recipe(value: Any) -> tuple[Any, ...]:
    """A function and the arguments from which it makes the value."""
    kind = type(value)
    if kind in (set, frozenset):
        return kind, tuple(value)
    if kind in (range, slice):
        return kind, value.start, value.stop, value.step
    if kind is Fraction:
        return kind, value.numerator, value.denominator
    if kind is collections.Counter:
        return kind, dict(value)
    if kind is collections.defaultdict:
        return kind, value.default_factory, dict(value)
    if kind is collections.deque:
        return kind, tuple(value), value.maxlen
    if kind is datetime.date:
        return kind, value.year, value.month, value.day
    if kind is datetime.timedelta and not (value.seconds or value.microseconds):
        return kind, value.days
    if kind in (operator.itemgetter, operator.attrgetter):
        return kind, *value.__reduce__()[1]
    if is_record_type(kind):
        return kind, *value
    raise _refusal(value)


def _text(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise Stuck("a string with a lone surrogate", "decode it as the text that it is") from None
    return repr(text)


def _refusal(value: Any) -> Stuck:
    kind = type(value)
    if isinstance(value, type):
        return Stuck(
            f"the class `{value.__name__}`", "use tuples, dicts or named tuples, and plain functions"
        )
    if hasattr(value, "tolist"):
        advice = "turn it into plain Python first, with `.tolist()`"
    elif isinstance(value, Iterator | collections.abc.MappingView):
        advice = "put `list(...)` around it where it is made"
    elif callable(value):
        advice = "write what it does as a plain Python function"
    else:
        advice = "work out what the puzzle needs first, as numbers, strings, tuples, lists, sets and dicts"
    module = "" if kind.__module__ == "builtins" else f"{kind.__module__}."
    return Stuck(f"an object of type `{module}{kind.__qualname__}`", advice)


def is_record_type(kind: Any) -> bool:
    """Whether it is a named tuple's class with no methods of its own."""
    if not (isinstance(kind, type) and kind.__bases__ == (tuple,) and hasattr(kind, "_field_defaults")):
        return False
    methods = [
        it for it in vars(kind).values() if isinstance(it, types.FunctionType) and it is not kind.__new__
    ]
    has_property = any(isinstance(it, property) for it in vars(kind).values())
    return not has_property and all(method.__globals__ is vars(collections) for method in methods)


@functools.cache
def library() -> dict[int, tuple[str, str]]:
    """The module and the name of each function and type that the engine has its own version of, by `id`."""
    modules = [builtins, *(importlib.import_module(name) for name in _engine.MODULES)]
    return {
        id(member): (module.__name__, name)
        for module in reversed(modules)
        for name, member in vars(module).items()
        if callable(member) and not name.startswith("_") and name in getattr(module, "__all__", [name])
        if module is not builtins or getattr(member, "__module__", None) in ("builtins", "io", "_io")
    }


def rebuild(records: Records, kind: str, details: list[Any], content: Any) -> Any:
    """Makes a result that is not a plain container. A named tuple gets its caller's class, if it has one."""
    match kind:
        case "namedtuple":
            name, fields = details
            return (records.get((name, fields)) or _record_type(name, fields))(*content)
        case "Counter":
            return collections.Counter(content)
        case "defaultdict":
            factories = {repr(factory): factory for factory in (int, float, str, tuple, list, set, dict)}
            return collections.defaultdict(factories.get(str(details[0])), content)
        case "deque":
            return collections.deque(content, *details)
        case "date":
            return datetime.date.fromordinal(*details)
        case "timedelta":
            return datetime.timedelta(*details)
        case "range":
            return range(*details)
    raise make(
        "TypeError", False, f"the result `{content}` cannot leave the engine: return a name or a list instead"
    )


@functools.cache
def _record_type(name: str, fields: tuple[str, ...]) -> type:
    kind: type = collections.namedtuple(name, fields, rename=True)  # type: ignore[misc]
    # No module holds the class, and a result may have to come back from another process.
    copyreg.pickle(kind, lambda record: (rebuild, ({}, "namedtuple", [name, fields], tuple(record))))
    return kind


def frozen(value: Any) -> Any:
    """With lists as tuples and sets as frozensets, so that it can be a key."""
    if isinstance(value, dict):
        return frozenset(map(frozen, value.items()))
    if isinstance(value, list | collections.deque) or type(value) is tuple:
        return tuple(map(frozen, value))
    if isinstance(value, set | frozenset):
        return frozenset(map(frozen, value))
    if is_record_type(type(value)):
        return type(value)(*map(frozen, value))
    return value
