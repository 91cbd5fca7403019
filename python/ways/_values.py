"""Values on their way to the engine, as source text, and on their way back."""

from __future__ import annotations

import array
import ast
import builtins
import collections
import copyreg
import datetime
import decimal
import enum
import functools
import importlib
import math
import operator
import re
import types
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from ways import _engine
from ways._arrays import Array
from ways._errors import Stuck, make
from ways._tally import Tally

# The caller's classes, by their full names in the engine. A named tuple without methods goes by its name and
# fields.
Records = dict[str | tuple[str, tuple[str, ...]], type]

_CACHED = type(functools.cache(len))


def expression(value: Any, write: Callable[[Any], str]) -> str:
    """Source that makes the value again. `write` gives the same for each of its parts."""
    kind = type(value)

    def call(function: Any, *arguments: Any) -> str:
        return f"{write(function)}({', '.join(map(write, arguments))})"

    if value is None or kind in (bool, bytes):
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
    if kind is types.MethodType:
        return f"{write(value.__self__)}.{value.__name__}"
    if isinstance(value, enum.Enum):
        return f"{write(kind)}[{value.name!r}]"
    if is_record_type(value):
        return record_type(value, write)
    return call(*_recipe(value))


def record_type(kind: Any, write: Callable[[Any], str]) -> str:
    names, defaults = f"{kind.__name__!r}, {kind._fields!r}", write(tuple(kind._field_defaults.values()))
    return f"{write(collections.namedtuple)}({names}, rename=True, defaults={defaults})"


def _recipe(value: Any) -> tuple[Any, ...]:
    """A function and the arguments from which it makes the value."""
    kind = type(value)
    if kind in (set, frozenset):
        return kind, tuple(value)
    if kind in (range, slice):
        return kind, value.start, value.stop, value.step
    if kind is Fraction:
        return kind, value.numerator, value.denominator
    if kind is complex:
        return kind, value.real, value.imag
    if kind is decimal.Decimal:
        return kind, str(value)
    if kind is bytearray:
        return kind, bytes(value)
    if kind is array.array:
        return kind, value.typecode, value.tolist()
    if kind is re.Pattern:
        return re.compile, value.pattern, value.flags
    if kind is object:
        return (kind,)
    if kind in (collections.Counter, collections.OrderedDict):
        return kind, dict(value)
    if kind is collections.defaultdict:
        return kind, value.default_factory, dict(value)
    if kind is collections.deque:
        return kind, tuple(value), value.maxlen
    if kind is datetime.date:
        return kind, value.year, value.month, value.day
    if kind is datetime.time and value.tzinfo is None:
        return kind, value.hour, value.minute, value.second, value.microsecond
    if kind is datetime.datetime and value.tzinfo is None:
        return kind.combine, value.date(), value.time()
    if kind is datetime.timedelta:
        return kind, value.days, value.seconds, value.microseconds
    if kind in (operator.itemgetter, operator.attrgetter):
        return kind, *value.__reduce__()[1]
    if isinstance(value, tuple) and hasattr(kind, "_field_defaults"):
        return kind._make, tuple(value)
    raise refusal(value)


def _text(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise Stuck("a string with a lone surrogate", "decode it as the text that it is") from None
    return repr(text)


def refusal(value: Any) -> Stuck:
    kind = type(value)
    if isinstance(value, type):
        return Stuck(
            f"the class `{value.__name__}`", "use a class of your own, with one base and no metaclass"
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
            full_name, fields = details
            name = full_name.rpartition(".")[2]
            record: Any = records.get(full_name) or records.get((name, fields)) or _record_type(name, fields)
            return record._make(content)
        case "object" if details[0] in records:
            return _object(records[details[0]], content)
        case "Enum" if details[0] in records:
            return getattr(records[details[0]], details[1])
        case "object" | "Enum":
            name = details[0].rpartition(".")[2]
            raise make(
                "TypeError", False, f"a `{name}` cannot leave the engine: define its class outside the puzzle"
            )
        case "Counter" | "OrderedDict":
            return getattr(collections, kind)(content)
        case "complex":
            return complex(content)
        case "Decimal":
            return decimal.Decimal("-" * details[0] + content.lstrip("-"))
        case "packed":
            return _packed(ast.parse(content, mode="eval").body)
        case "defaultdict":
            factories = {repr(factory): factory for factory in (int, float, str, tuple, list, set, dict)}
            return collections.defaultdict(factories.get(str(details[0])), content)
        case "deque":
            return collections.deque(content, *details)
        case "date":
            return datetime.date.fromordinal(details[0])
        case "datetime" | "time":
            moment = datetime.datetime.min + datetime.timedelta(max(details[0], 1) - 1, 0, details[1])
            return moment if kind == "datetime" else moment.time()
        case "timedelta":
            return datetime.timedelta(details[0], 0, details[1])
        case "range":
            return range(*details)
    raise make(
        "TypeError", False, f"the result `{content}` cannot leave the engine: return a name or a list instead"
    )


def _object(kind: Any, attributes: dict[str, Any]) -> Any:
    if kind is Array:
        return importlib.import_module("numpy").array(attributes["_items"])
    made = (Exception if issubclass(kind, Exception) else object).__new__(kind)
    for name, value in attributes.items():
        object.__setattr__(made, name, value)
    return made


def _packed(text: ast.expr) -> Any:
    """`bytes`, a `bytearray` or an `array`, from its `repr`."""
    if not isinstance(text, ast.Call):
        return ast.literal_eval(text)
    return (bytearray if ast.unparse(text.func) == "bytearray" else array.array)(
        *map(ast.literal_eval, text.args)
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
    if isinstance(value, bytearray):
        return bytes(value)
    if is_record_type(type(value)):
        return type(value)(*map(frozen, value))
    return value
