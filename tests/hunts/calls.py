"""Makes random uses of the library, each as the body of a function that CPython and `ways` can both run."""

import importlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import Any

import values
from values import anything

#: Both sides start with this. `show` leaves out what differs on purpose: addresses and a set's order.
PREAMBLE = """\
import bisect, calendar, collections, copy, datetime, fractions, functools, heapq, itertools
import math, operator, re, statistics, string
from array import array
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from enum import Enum, IntEnum
from fractions import Fraction
Point = namedtuple("Point", "x y")
Colour = Enum("Colour", "RED GREEN BLUE")
class Rank(IntEnum):
    LOW = 0
    HIGH = 1
@dataclass(frozen=True, order=True)
class Card:
    rank: int
    suit: str
@dataclass
class Box:
    items: list
@functools.total_ordering
class Mod:
    def __init__(self, n): self.n = n % 3
    def __add__(self, other): return Mod(self.n + int(other))
    def __rmul__(self, other): return Mod(self.n * other) if isinstance(other, int) else NotImplemented
    def __eq__(self, other): return self.n == other
    def __lt__(self, other): return self.n < other
    def __hash__(self): return self.n
    def __bool__(self): return self.n > 0
    def __int__(self): return self.n
    def __repr__(self): return f"Mod({self.n})"
class Row:
    def __init__(self, n): self.items = list(range(n))
    def __len__(self): return len(self.items)
    def __getitem__(self, at): return self.items[at]
    def __setitem__(self, at, item): self.items[at] = item
    def __repr__(self): return f"Row({self.items})"
PLAIN = (int, float, complex, Fraction, Decimal, str, bytes, bytearray, array, range, slice, type(None))
PLAIN += (date, datetime.time, timedelta, Enum, Card, Box, Mod, Row, re.Match)

def show(value):
    if isinstance(value, PLAIN):
        return ascii(value)
    if callable(value):
        return "callable"
    if isinstance(value, (set, frozenset)):
        return type(value).__name__ + str(sorted(show(item) for item in value))
    if isinstance(value, dict):
        return type(value).__name__ + show(list(value.items()))
    name = type(value).__name__ if isinstance(value, (list, tuple, deque)) else "iterable"
    return name + "(" + ", ".join([show(item) for item in itertools.islice(value, 30)]) + ")"

def outcome(case):
    try:
        return show(case())
    except Exception as error:
        return "raises " + ("error" if isinstance(error, re.error) else type(error).__name__)
"""
SCOPE: dict[str, Any] = {"__name__": "__main__"}
exec(PREAMBLE, SCOPE)

BUILTINS = """
    abs all any ascii bin bool callable chr dict divmod enumerate filter float format frozenset hex int
    isinstance issubclass iter len list map max min next oct ord pow range repr reversed round set slice
    sorted str sum tuple zip bytes bytearray complex
""".split()
WHOLE_MODULES = ["math", "itertools", "operator", "bisect", "heapq"]
OTHERS = """
    Fraction Fraction.from_float Counter defaultdict deque namedtuple dict.fromkeys str.maketrans
    copy.copy copy.deepcopy functools.reduce string.capwords date timedelta date.fromordinal
    date.fromisoformat date.fromisocalendar calendar.isleap calendar.leapdays calendar.monthrange
    calendar.weekday itertools.chain.from_iterable Decimal array OrderedDict bytes.fromhex int.from_bytes
    datetime.datetime datetime.time datetime.datetime.fromisoformat datetime.time.fromisoformat
""".split()
#: The keywords that `inspect` cannot find.
KEYWORDS = {
    "min": "key default",
    "max": "key default",
    "int": "base",
    "zip": "strict",
    "dict": "a",
    "deque": "iterable maxlen",
    "date": "year month day",
    "timedelta": "days seconds microseconds milliseconds minutes hours weeks",
    "itertools.product": "repeat",
    "itertools.repeat": "times",
    "itertools.zip_longest": "fillvalue",
}
OF_THE_MOMENT = ["today", "now", "utcnow", "buffer_info"]
STATISTICS = (
    "mean fmean median median_low median_high mode multimode variance pvariance stdev pstdev quantiles"
)
BINARY = "+ - * / // % ** << >> & | ^".split()
COMPARISONS = ["<", "<=", "==", "!=", ">", ">=", "in", "not in"]


def public(owner: object) -> list[str]:
    return [
        name for name in dir(owner) if name[0] != "_" or name in ("_replace", "_asdict", "_make", "_fields")
    ]


FUNCTIONS = BUILTINS * 3 + OTHERS * 2
FUNCTIONS += [
    f"{module}.{name}" for module in WHOLE_MODULES for name in public(importlib.import_module(module))
]

#: A form gives its name, and a maker of bodies that differ only in their arguments.
Form = tuple[str, Callable[[], str]]


def call(random: Random, name: str, callee: str, function: Any, receiver: str = "") -> Form:
    keywords = KEYWORDS.get(name, "").split()
    with suppress(ValueError, TypeError):
        keywords += [word for word in inspect.signature(function).parameters if word[0] != "_"]
    # These take their arguments by position, as those of `dict` do.
    keywords *= name not in ("OrderedDict.pop", "OrderedDict.setdefault", "OrderedDict.fromkeys")

    def body() -> str:
        names = "abcd"[: random.choice([0, 1, 1, 1, 2, 2, 2, 3, 3, 4])]
        named = random.sample(keywords, min(len(keywords), random.choice([0, 0, 1, 2])))
        arguments = [*names, *(f"{keyword}={anything(random)}" for keyword in named)]
        lines = [f"{name} = {anything(random)}" for name in names] + [f"it = {receiver or None}"]
        # The first argument and the receiver are shown too, because a call may change them.
        watched = "it" if receiver or not names else "a if isinstance(a, (list, dict, set, deque)) else None"
        return "; ".join([*lines, f"return show({callee}({', '.join(arguments)})), {watched}"])

    return name, body if callable(function) else lambda: f"it = {receiver or None}; return {callee}"


def function_call(random: Random) -> Form:
    name = random.choice(FUNCTIONS)
    return call(random, name, name, eval(name, SCOPE))


def method_call(random: Random) -> Form:
    receiver = random.choice(values.RECEIVERS + [values.text] * 6 + [values.mapping, values.members])(random)
    value = eval(receiver, SCOPE)
    name = random.choice([name for name in public(value) if name not in OF_THE_MOMENT])
    return call(random, f"{type(value).__name__}.{name}", f"it.{name}", getattr(value, name), receiver)


def operation(random: Random) -> Form:
    symbol = random.choice(BINARY + COMPARISONS)
    action = f"c = a; c {symbol}= b" if symbol in BINARY and random.random() < 0.3 else f"c = a {symbol} b"
    left = random.choice(values.ARGUMENTS)
    return (
        symbol,
        lambda: f"a = {left(random)}; b = {random.choice([left, anything])(random)}; {action}; return c, a",
    )


def subscript(random: Random) -> Form:
    action = random.choice(["c = a[{}]", "c = a[{}]", "a[{}] = c", "del a[{}]"])
    key = random.choice([values.bounds, values.small, anything])
    return action.format(
        ""
    ), lambda: f"a = {anything(random)}; c = {anything(random)}; {action.format(key(random))}; return c, a"


def filled(random: Random) -> Form:
    def long_range(random: Random) -> str:
        step = random.choice([values.huge(random), 1, -3])
        return f"range({values.huge(random)}, {values.huge(random)}, {step})"

    def scalar(random: Random) -> str:
        return random.choice([values.number] * 4 + [values.text, values.constant, values.mixed])(random)

    def integer(random: Random) -> str:
        return random.choice([values.small, values.huge])(random)

    templates: list[tuple[str, list[values.Maker]]] = [
        *[("format({}, {!a})", [scalar, values.spec])] * 4,
        ("{} % {}", [values.percent_template, scalar]),
        ("{} % ({}, {})", [values.percent_template, values.small, scalar]),
        ("{} % {{'a': {}}}", [values.percent_template, scalar]),
        ("{}.format({}, {}, a={})", [values.brace_template, scalar, values.small, scalar]),
        ("{}.strftime({})", [values.date, values.date_template]),
        ("int({}, {})", [values.numeral, lambda random: str(random.choice([0, 2, 8, 10, 16, 36]))]),
        ("float({})", [values.numeral]),
        ("Fraction({})", [values.numeral]),
        ("(-{0}, +{0}, abs({0}), not {0}, round({0}))", [values.number]),
        ("{}[{}]", [long_range, values.bounds]),
        ("{}[{}]", [long_range, integer]),
        ("({1} in {0}, bool({0}), reversed({0}))", [long_range, integer]),
        ("[(a, b, c) for a, *b, c in [{}]]", [anything]),
    ]
    template, makers = random.choice(templates)
    return template, lambda: "return " + template.format(*(maker(random) for maker in makers))


def on_text(random: Random) -> Form:
    flags = random.choice(["0", "0", "0", "re.I", "re.M", "re.S", "re.A", "re.X"])
    use = random.choice(
        [
            "findall(s)",
            "split(s)",
            "sub('<\\\\g<0>>', s)",
            "search(s).groups()",
            "match(s)",
            "fullmatch(s)",
            "search(s, 1, 5)",
        ]
    )
    forms: list[Form] = [
        (
            "re",
            lambda: (
                f"s = {values.subject(random)}; return re.compile({values.pattern(random)!a}, {flags}).{use}"
            ),
        ),
        ("eval", lambda: f"x = 3; return eval({values.formula(random)!a}, {{'x': x, 'y': [1, 2]}})"),
    ]
    return random.choice(forms)


def statistic(random: Random) -> Form:
    name = "statistics." + random.choice(STATISTICS.split())
    return name, lambda: f"return {name}({values.numbers(random)})"


def form(random: Random) -> Form:
    makers = [function_call, method_call, operation, subscript, filled, on_text, statistic]
    return random.choices(makers, [14, 12, 6, 2, 6, 3, 1])[0](random)
