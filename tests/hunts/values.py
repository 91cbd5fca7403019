"""Awkward values as source text: negative and huge numbers, empty containers, odd text and formats."""

from collections.abc import Callable
from random import Random

Maker = Callable[[Random], str]

EDGES = [2**31, 2**53 + 1, 2**60, 2**61, 2**62, 2**63, 2**64, 10**30, 10**400]
FLOATS = (
    "0.0 -0.0 0.5 -0.5 1.0 1.5 2.5 -2.5 0.1 2.675 1e16 1e22 1e-7 5e-324 1.7e308 -1e308 123456.789".split()
)
LETTERS = [
    "ab",
    "aAbB ",
    "a, \t\n",
    "01_-",
    "aßǅİıΣσς ",
    "é漢😀\u0301",
    "١²½Ⅷ",
    "\r\n\x0b\x1c\x85\u2028a",
    "'\"\\\0\x7f\xa0",
]
NUMERALS = "0 1 7 12 00 _ - + . e E / x 0x 0b 0o f z inf nan Infinity ١ ２".split() + [" ", "\n", "\xa0"]
DATE_PIECES = "2024 0001 9999 - - 02 12 29 31 00 W W01 W53 1 7 T".split()


def small(random: Random) -> str:
    return f"({random.choice([random.randint(0, 4), random.randint(-4, 12), random.randint(-70, 2100)])})"


def huge(random: Random) -> str:
    return f"({random.choice([1, 1, -1]) * (random.choice(EDGES) + random.randint(-1, 1))})"


def real(random: Random) -> str:
    special = random.choice(["math.inf", "-math.inf", "math.nan"])
    scaled = repr(random.uniform(-10, 10) * 10.0 ** random.choice([0, 0, -1, -5, 2, 15, 40]))
    return f"({random.choice([special, scaled, scaled, random.choice(FLOATS), random.choice(FLOATS)])})"


def fraction(random: Random) -> str:
    numerator = random.choice([small, small, small, huge])(random)
    return f"Fraction({numerator}, {random.choice([1, 2, 3, 8, 10**20])})"


def text(random: Random) -> str:
    letters = random.choice(LETTERS[:1] * 3 + LETTERS)
    return ascii("".join(random.choices(letters, k=random.choice([0, 1, 1, 2, 3, 6, 12]))))


def numeral(random: Random) -> str:
    return ascii("".join(random.choices(NUMERALS, k=random.randint(1, 4))))


def date_text(random: Random) -> str:
    form = random.choice(["2024-02-29", "20240229", "2020-W53-7", "2021W011", "2021-W01"])
    cut = random.randint(0, 12)
    return ascii(form[:cut] + random.choice(DATE_PIECES) + form[cut + random.randint(0, 2) :])


def date(random: Random) -> str:
    year = random.choice([1, 999, 1900, 2000, 2023, 2024, 9999])
    return f"date({year}, {random.choice([1, 2, 3, 12])}, {random.choice([1, 2, 15, 28])})"


def clock(random: Random) -> str:
    parts = [random.choice(it) for it in ([0, 11, 12, 23], [0, 7, 59], [0, 30], [0, 0, 1, 500000])]
    time = f"datetime.time{tuple(parts)}"
    return random.choice([time, *[f"datetime.datetime.combine({date(random)}, {time})"] * 2])


def duration(random: Random) -> str:
    unit = random.choice(["", "weeks=", "hours=24 * ", "hours=", "seconds=1.25 * ", "microseconds="])
    return f"timedelta({unit}{small(random)})"


def plane(random: Random) -> str:
    return f"complex({random.choice([small, real])(random)}, {random.choice([small, small, real])(random)})"


def decimal(random: Random) -> str:
    digits = random.choice([0, 1, 5, 25, 100, 2675, random.randrange(10**6), random.randrange(10**35)])
    return (
        f"Decimal('{random.choice(['', '', '-'])}{digits}e{random.choice([0, 0, -1, -2, -3, 2, -9, -30])}')"
    )


def packed(random: Random) -> str:
    content = bytes(random.choices(random.choice([b"ab", b"aB1 ,\n", b"\0\1\xff'"]), k=random.randint(0, 6)))
    return random.choice(["{}", "bytearray({})"]).format(content)


def array(random: Random) -> str:
    numbers = [random.choice([0, 1, 2, 127]) for _ in range(random.randint(0, 4))]
    return f"array({random.choice('bBhHiIlLqQfd')!r}, {numbers})"


def made(random: Random) -> str:
    """An object of one of the classes in `calls.PREAMBLE`."""
    n = random.randint(0, 3)
    forms = ["Colour({0} % 3 + 1)", "Rank({0} % 2)", "Card({0}, 'a')", "Box([{0}])", "Mod({0})", "Row({0})"]
    return random.choice(forms).format(n)


def pattern(random: Random, depth: int = 2) -> str:
    def piece() -> str:
        inner = pattern(random, depth - 1) if depth else "a"
        groups = ["({})", "({})", "(?:{})", "(?P<n>{})", "(?={})", "(?!{})", "(?>{})", "(?i:{})"]
        plain = [*"aab1 .", *r"\d \w \s \W [ab] [^a] [a-c\d] [] \. é K".split()]
        marks = r"^ $ \b \B \A \Z | | \1 (?<=a) (?<!b) ( { (?P=n) (?(1)a|b)".split()
        atom = random.choice(
            [random.choice(groups).format(inner), random.choice(marks), *random.choices(plain, k=4)]
        )
        return atom + random.choice([*[""] * 8, "*", "+", "?", "*?", "+?", "??", "{2}", "{,2}", "{1,}", "*+"])

    return "".join(piece() for _ in range(random.randint(1, 3)))


def subject(random: Random) -> str:
    return ascii("".join(random.choices("aaabbA1 .\né", k=random.randint(0, 8))))


def formula(random: Random, depth: int = 3) -> str:
    """A text for `eval`."""
    if depth == 0 or random.random() < 0.2:
        return random.choice("0 1 2 7 12 012 1.5 1e2 2j 'a' x y None True () [] 1_0 0x1f".split())
    forms = [f"{{}} {symbol} {{}}" for symbol in "+ + - * * / // % & | < == != and or in , is".split()]
    forms += [
        "({})",
        "({})",
        "-{}",
        "not {}",
        "~{}",
        "{} if {} else {}",
        "[{}, {}]",
        "{}[{}]",
        "{}[{}:]",
        "{} ** 2",
    ]
    forms += ["abs({})", "max({}, {})", "{} < {} <= {}", "{{{}: {}}}", "({}).real", "{} {}", " {}"]
    return random.choice(forms).format(*(formula(random, depth - 1) for _ in "abc"))


def constant(random: Random) -> str:
    return random.choice(["None", "True", "False"])


def function(random: Random) -> str:
    unary = ["abs", "len", "(lambda x: x)", "(lambda x: -x)", "(lambda x: x % 2)", "str.lower"]
    types = [
        "int",
        "float",
        "str",
        "bool",
        "list",
        "tuple",
        "dict",
        "set",
        "Fraction",
        "(int, str)",
        "bytes",
        "Card",
    ]
    return random.choice([*unary, *types, "max", "operator.sub", "(lambda *xs: xs)"])


def numbers(random: Random) -> str:
    maker = random.choice([small, small, real, fraction, number])
    return "[" + ", ".join(maker(random) for _ in range(random.randint(0, 6))) + "]"


def pair(random: Random) -> str:
    return f"({random.choice([small, text])(random)}, {small(random)})"


def mixed(random: Random) -> str:
    return random.choice([small, small, huge, real, fraction, constant, text, pair, sequence])(random)


def number(random: Random) -> str:
    return random.choice([*[small, small, huge, real, fraction] * 2, plane, decimal])(random)


def items(random: Random) -> str:
    maker = random.choice([small, small, small, number, real, text, pair, mixed, made])
    return "[" + ", ".join(maker(random) for _ in range(random.choice([0, 1, 2, 2, 3, 5]))) + "]"


def sequence(random: Random) -> str:
    return random.choice(["{}", "tuple({})"]).format(items(random))


def ring(random: Random) -> str:
    return f"deque({items(random)}, {random.choice([None, None, 0, 3])})"


def span(random: Random) -> str:
    return f"range({random.randint(-4, 6)}, {random.randint(-6, 12)}, {random.choice([1, 1, 2, 3, -1, -2])})"


def members(random: Random) -> str:
    """CPython keeps these in rising order too, so the order of a set makes no difference."""
    return f"{random.choice(['set', 'frozenset'])}({random.sample(range(8), random.randint(0, 4))})"


def mapping(random: Random) -> str:
    key = random.choice([small, text, lambda _: str(random.randrange(3))])
    entries = (f"{key(random)}: {random.choice([small, small, small, mixed])(random)}" for _ in range(3))
    literal = "{" + ", ".join(list(entries)[: random.randint(0, 3)]) + "}"
    return random.choice(["{}", "{}", "OrderedDict({})", "Counter({})", "defaultdict(int, {})"]).format(
        literal
    )


def view(random: Random) -> str:
    return f"{mapping(random)}.{random.choice(['keys', 'values', 'items'])}()"


def iterator(random: Random) -> str:
    return random.choice(["iter({})", "(x for x in {})", "reversed({})"]).format(items(random))


def record(random: Random) -> str:
    return f"Point({small(random)}, {mixed(random)})"


def bounds(random: Random) -> str:
    return ":".join(
        random.choice(["", str(random.randint(-7, 7)), huge(random)][: random.randint(2, 3)]) for _ in "abc"
    )


def spec(random: Random) -> str:
    parts = [["<", ">", "^", "=", "*<", "0>", "0=", "é^"], "+- ", "z", "#", "0", ["1", "7", "12"], ",_"]
    precisions = [".0", ".1", ".3", ".17", ".30", "."]
    chosen = [random.choice(options) for options in [*parts, precisions] if random.random() < 0.25]
    return "".join(chosen) + random.choice(["", "", "", *"bcdeEfFgGnosxX%q"])


def percent_template(random: Random) -> str:
    parts = [["(a)"], "-+ #0", "-+ #0", ["1", "7", "*"], [".", ".0", ".2", ".20", ".*"], "l"]
    chosen = [random.choice(options) for options in parts if random.random() < 0.22]
    return ascii("%" + "".join(chosen) + random.choice([*"sssdddraiuoxXeEfFgGc%y", "", "s %d", "%|%s"]))


def brace_template(random: Random) -> str:
    name = random.choice(["", "", "0", "1", "a", "0[0]", "0[a]", "0.real", "0[-1]", " ", "00", "[1]"])
    rest = random.choice(["", "", "", "!r", "!s", "!a", "!"]) + random.choice(
        ["", ":{}", ":{1}", f":{spec(random)}"]
    )
    return ascii("{" + name + rest + "}" + random.choice(["", "", "", "{}", "{{", "}}", "{", "}", "{0}"]))


def date_template(random: Random) -> str:
    return ascii(
        "".join(
            random.choice(["%", "%", "%-", " "]) + random.choice("aAbBcCdDeFgGhHIjmMpSuUVwWxXyYzZf%")
            for _ in "ab"
        )
    )


#: Each type whose methods are called, with a maker of its values.
RECEIVERS: list[Maker] = [
    small,
    huge,
    real,
    fraction,
    text,
    sequence,
    ring,
    span,
    members,
    mapping,
    view,
    record,
    date,
    clock,
    duration,
    plane,
    decimal,
    packed,
    array,
]
ARGUMENTS: list[Maker] = [
    *RECEIVERS,
    *[small] * 6,
    text,
    text,
    sequence,
    sequence,
    constant,
    function,
    iterator,
    numeral,
    date_text,
    packed,
    made,
    made,
]


def anything(random: Random) -> str:
    return random.choice(ARGUMENTS)(random)
