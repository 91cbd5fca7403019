"""`decimal`: each operation is done exactly on integers, and rounded once.

A number is a signed coefficient times a power of ten. The natives know that, and compare, hash and sort it as
a number.
The coefficient of an infinity is a float. What would be NaN, or beyond the default exponents, is an
exception.
"""

from __future__ import annotations

from collections import namedtuple
from fractions import Fraction
from math import inf, isqrt
from typing import Any

from _native import _add_nature, _count_digits, _describe, _is_in_a_run, _made, _refuse

ROUND_DOWN, ROUND_UP = "ROUND_DOWN", "ROUND_UP"
ROUND_FLOOR, ROUND_CEILING = "ROUND_FLOOR", "ROUND_CEILING"
ROUND_HALF_DOWN, ROUND_HALF_UP = "ROUND_HALF_DOWN", "ROUND_HALF_UP"
ROUND_HALF_EVEN, ROUND_05UP = "ROUND_HALF_EVEN", "ROUND_05UP"
MAX_PREC = 999_999_999_999_999_999

_LARGEST_EXPONENT = 999_999
# The digits beyond the precision with which `ln`, `exp` and powers are worked out.
_GUARD = 40

DecimalTuple = namedtuple("DecimalTuple", "sign digits exponent")


class DecimalException(ArithmeticError):
    pass


class InvalidOperation(DecimalException):
    pass


class Overflow(DecimalException):
    pass


# In CPython it is a `DecimalException` too.
class DivisionByZero(ZeroDivisionError):
    pass


def _checked_rounding(rounding: Any) -> str:
    halves = ROUND_HALF_DOWN, ROUND_HALF_UP, ROUND_HALF_EVEN
    if rounding not in (ROUND_DOWN, ROUND_UP, ROUND_FLOOR, ROUND_CEILING, ROUND_05UP, *halves):
        raise TypeError(f"{rounding!r} is no way of rounding")
    return rounding


class Context:
    __slots__ = ("_prec", "_rounding")

    def __init__(self, prec: int | None = None, rounding: str | None = None) -> None:
        self._prec, self._rounding = (
            28 if prec is None else prec,
            _checked_rounding(rounding or ROUND_HALF_EVEN),
        )

    @property
    def prec(self) -> int:
        return self._prec

    @prec.setter
    def prec(self, prec: int) -> None:
        if prec | 0 < 1:
            raise ValueError("valid range for prec is [1, MAX_PREC]")
        if prec != self._prec:
            self._check_is_free()
            self._prec = prec

    @property
    def rounding(self) -> str:
        return self._rounding

    @rounding.setter
    def rounding(self, rounding: str) -> None:
        if rounding != self._rounding:
            self._check_is_free()
            self._rounding = _checked_rounding(rounding)

    def _check_is_free(self) -> None:
        if self is _current[0]:
            _check_may_change()

    def copy(self) -> Context:
        return Context(self._prec, self._rounding)

    def create_decimal(self, value: Any = "0") -> Decimal:
        return Decimal(value)._fitted(self)

    def sqrt(self, a: Any) -> Decimal:
        return Decimal(a).sqrt(self)


_current = [Context()]


def _check_may_change() -> None:
    if _is_in_a_run():
        _refuse("changing the context of `decimal` in a run", "set `getcontext().prec` at the top level")


def getcontext() -> Context:
    return _current[0]


def _in_force(context: Any) -> Context:
    if context is not None and not isinstance(context, Context):
        raise TypeError("optional argument must be a context")
    return context or _current[0]


def setcontext(context: Context) -> None:
    _check_may_change()
    _current[0] = context


class localcontext:
    def __init__(self, ctx: Context | None = None, *, prec: int | None = None, rounding: Any = None) -> None:
        model = ctx or getcontext()
        self._inner = Context(prec or model.prec, rounding or model.rounding)

    def __enter__(self) -> Context:
        self._outer = getcontext()
        setcontext(self._inner)
        return self._inner

    def __exit__(self, *raised: Any) -> None:
        setcontext(self._outer)


def _number(size: Any, exponent: int, is_negative: bool) -> Decimal:
    return _made(Decimal, -size if is_negative else size, exponent, is_negative)


def _cut(size: int, places: int, is_negative: bool, rounding: str) -> int:
    """The size without its last digits, rounded."""
    if places <= 0:
        return size * 10**-places
    unit = 10 ** min(places, _count_digits(size) + 1)
    kept, rest = divmod(size, unit)
    if not rest or rounding == ROUND_DOWN:
        return kept
    if rounding == ROUND_HALF_EVEN:
        return kept + (2 * rest + kept % 2 > unit)
    if rounding in (ROUND_HALF_UP, ROUND_HALF_DOWN):
        return kept + (2 * rest + (rounding == ROUND_HALF_UP) > unit)
    if rounding in (ROUND_FLOOR, ROUND_CEILING):
        return kept + (is_negative == (rounding == ROUND_FLOOR))
    return kept + (rounding == ROUND_UP or kept % 5 == 0)


def _rounded(size: int, exponent: int, is_negative: bool, context: Context | None = None) -> Decimal:
    context = _current[0] if context is None else _in_force(context)
    digits = _count_digits(size)
    if digits > context._prec:
        places = digits - context._prec
        size, exponent = _cut(size, places, is_negative, context._rounding), exponent + places
        if _count_digits(size) > context._prec:
            size, exponent = size // 10, exponent + 1
        digits = context._prec
    if exponent + digits - 1 > _LARGEST_EXPONENT:
        raise Overflow("above Emax")
    if exponent < -_LARGEST_EXPONENT:
        _refuse("a `Decimal` this small", "scale it up")
    return _number(size, exponent, is_negative)


def _settled(size: int, exponent: int, is_exact: bool, ideal: int) -> tuple[int, int]:
    """An exact result sheds zeros, down to the ideal exponent. Any other gets a last digit, so that it is no
    tie.
    """
    if not is_exact:
        return 10 * size + 1, exponent - 1
    step = ideal - exponent
    while step > 0:
        while exponent + step <= ideal and size % 10**step == 0:
            size, exponent = size // 10**step, exponent + step
        step //= 2
    return size, exponent


def _parsed(text: str) -> Decimal:
    text = text.strip().lower().replace("_", "")
    is_negative, unsigned = text.startswith("-"), text[text[:1] in ("+", "-") :]
    if unsigned in ("inf", "infinity"):
        return _number(inf, 0, is_negative)
    if "nan" in unsigned:
        _refuse("a `Decimal` that is NaN", "use `None`")
    mantissa, has_power, power = unsigned.partition("e")
    whole, _, decimals = mantissa.partition(".")
    if not (whole + decimals).isdecimal() or has_power and not power[power[:1] in ("+", "-") :].isdecimal():
        raise InvalidOperation(f"Invalid literal for Decimal: {text!r}")
    return _checked(int(whole + decimals), int(power or 0) - len(decimals), is_negative)


def _checked(size: int, exponent: int, is_negative: bool) -> Decimal:
    if abs(exponent) > 10 * _LARGEST_EXPONENT:
        _refuse("a `Decimal` with an exponent this large", "scale it")
    return _number(size, exponent, is_negative)


def _operand(value: Any) -> Any:
    if isinstance(value, Decimal):
        return value
    return _number(abs(value), 0, value < 0) if isinstance(value, int) else None


def _infinite(x: Any) -> Decimal:
    """The result of an operation on an infinity, which floats have worked out."""
    if x != x:
        raise InvalidOperation("this has no value")
    if abs(x) != inf:
        _refuse("a finite result from an infinite `Decimal`", "test for it with `is_finite`")
    return _number(inf, 0, x < 0)


class Decimal:
    _coefficient: Any
    _exponent: int
    _is_negative: bool

    def __new__(cls, value: Any = "0", context: Any = None) -> Decimal:
        _in_force(context)
        if isinstance(value, str):
            return _parsed(value)
        if isinstance(value, float):
            if value != value or abs(value) == inf:
                return _parsed(str(value))
            above, below = abs(value).as_integer_ratio()
            places = below.bit_length() - 1
            return _number(above * 5**places, -places, str(value)[0] == "-")
        if isinstance(value, (tuple, list)):
            if len(value) != 3 or value[0] not in (0, 1) or not isinstance(value[1], (tuple, list)):
                raise ValueError("argument must be a sign, a sequence of digits and an exponent")
            return _checked(int("0" + "".join(map(str, value[1]))), value[2], bool(value[0]))
        if (number := _operand(value)) is None:
            raise TypeError(f"conversion from {type(value).__name__} to Decimal is not supported")
        return number

    @classmethod
    def from_float(cls, f: float) -> Decimal:
        return cls(f)

    def is_finite(self) -> bool:
        return isinstance(self._coefficient, int)

    def is_infinite(self) -> bool:
        return not self.is_finite()

    def is_nan(self) -> bool:
        return False

    def is_zero(self) -> bool:
        return not self

    def is_signed(self) -> bool:
        return self._is_negative

    def _size(self) -> int:
        if not self.is_finite():
            _refuse("this operation on an infinite `Decimal`", "test for it with `is_finite`")
        return abs(self._coefficient)

    def adjusted(self) -> int:
        return self._exponent + _count_digits(self._size()) - 1

    def as_tuple(self) -> DecimalTuple:
        return DecimalTuple(int(self._is_negative), tuple(map(int, str(self._size()))), self._exponent)

    def as_integer_ratio(self) -> tuple[int, int]:
        exact: Any = self
        return Fraction(exact).as_integer_ratio()

    def _fitted(self, context: Context | None = None) -> Decimal:
        return (
            _rounded(self._size(), self._exponent, self._is_negative, context) if self.is_finite() else self
        )

    def copy_abs(self) -> Decimal:
        return _number(abs(self._coefficient), self._exponent, False)

    def copy_negate(self) -> Decimal:
        return _number(abs(self._coefficient), self._exponent, not self._is_negative)

    def __pos__(self) -> Decimal:
        return (self if self or getcontext().rounding == ROUND_FLOOR else self.copy_abs())._fitted()

    def __neg__(self) -> Decimal:
        return +self.copy_negate()

    def __abs__(self) -> Decimal:
        return +self.copy_abs()

    def __add__(self, other: Any) -> Any:
        if (other := _operand(other)) is None:
            return NotImplemented
        a, b, exponent = self._coefficient, other._coefficient, min(self._exponent, other._exponent)
        if isinstance(a, float) or isinstance(b, float):
            return _infinite((a if isinstance(a, float) else 0) + (b if isinstance(b, float) else 0))
        total = a * 10 ** (self._exponent - exponent) + b * 10 ** (other._exponent - exponent)
        if total:
            return _rounded(abs(total), exponent, total < 0)
        is_agreed = self._is_negative == other._is_negative
        return _rounded(0, exponent, self._is_negative if is_agreed else getcontext().rounding == ROUND_FLOOR)

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        return NotImplemented if (other := _operand(other)) is None else self + other.copy_negate()

    def __rsub__(self, other: Any) -> Any:
        return self.copy_negate().__add__(other)

    def __mul__(self, other: Any) -> Any:
        if (other := _operand(other)) is None:
            return NotImplemented
        is_negative = self._is_negative != other._is_negative
        if not (self.is_finite() and other.is_finite()):
            return _infinite((-inf if is_negative else inf) * bool(self and other))
        return _rounded(
            abs(self._coefficient * other._coefficient), self._exponent + other._exponent, is_negative
        )

    __rmul__ = __mul__

    def _check_divisor(self, other: Decimal) -> None:
        if not other:
            raise DivisionByZero("division by zero") if self else InvalidOperation("0 / 0")

    def __truediv__(self, other: Any) -> Any:
        if (other := _operand(other)) is None:
            return NotImplemented
        above, below, ideal = self._size(), other._size(), self._exponent - other._exponent
        self._check_divisor(other)
        places = max(0, getcontext().prec + 1 + _count_digits(below) - _count_digits(above))
        size, rest = divmod(above * 10**places, below)
        size, exponent = _settled(size, ideal - places, not rest, ideal)
        return _rounded(size, exponent, self._is_negative != other._is_negative)

    def __rtruediv__(self, other: Any) -> Any:
        return NotImplemented if (other := _operand(other)) is None else other / self

    def __divmod__(self, other: Any) -> Any:
        if (other := _operand(other)) is None:
            return NotImplemented
        self._check_divisor(other)
        exponent = min(self._exponent, other._exponent)
        above, below = [it._size() * 10 ** (it._exponent - exponent) for it in (self, other)]
        whole, rest = divmod(above, below)
        if _count_digits(whole) > getcontext().prec:
            raise InvalidOperation("quotient too large in //, % or divmod")
        return _number(whole, 0, self._is_negative != other._is_negative), _rounded(
            rest, exponent, self._is_negative
        )

    def __rdivmod__(self, other: Any) -> Any:
        return NotImplemented if (other := _operand(other)) is None else divmod(other, self)

    def __floordiv__(self, other: Any) -> Any:
        return NotImplemented if _operand(other) is None else divmod(self, other)[0]

    def __rfloordiv__(self, other: Any) -> Any:
        return NotImplemented if (other := _operand(other)) is None else other // self

    def __mod__(self, other: Any) -> Any:
        if _operand(other) == 0:
            raise InvalidOperation("x % 0")
        return NotImplemented if _operand(other) is None else divmod(self, other)[1]

    def __rmod__(self, other: Any) -> Any:
        return NotImplemented if (other := _operand(other)) is None else other % self

    def __pow__(self, other: Any) -> Any:
        if (other := _operand(other)) is None:
            return NotImplemented
        is_whole = other == int(other)
        if not self and not other or self._coefficient < 0 and not is_whole:
            raise InvalidOperation("this power has no value")
        is_negative = self._is_negative and is_whole and int(other) % 2 == 1
        if not self:
            return _number(0 if other > 0 else inf, 0, is_negative)
        if is_whole:
            size, exponent = _whole_power(self._size(), self._exponent, int(other))
            return _rounded(size, exponent, is_negative)
        extra = max(0, other.adjusted()) + _count_digits(abs(self.adjusted()))
        unit = 10 ** (getcontext().prec + _GUARD + extra)
        above, below = other.as_integer_ratio()
        return _exponential(_logarithm(self, unit) * above // below, unit, getcontext())

    def __rpow__(self, other: Any) -> Any:
        return NotImplemented if (other := _operand(other)) is None else other**self

    def sqrt(self, context: Context | None = None) -> Decimal:
        if self._coefficient < 0:
            raise InvalidOperation("sqrt(-x), x > 0")
        prec = _in_force(context).prec
        places = max(0, prec + 2 - _count_digits(self._size()) // 2)
        square = self._size() * 10 ** (2 * places + self._exponent % 2)
        root, ideal = isqrt(square), self._exponent // 2
        size, exponent = _settled(root, ideal - places, root * root == square, ideal)
        return _rounded(size, exponent, self._is_negative, Context(prec))

    def exp(self, context: Context | None = None) -> Decimal:
        prec = _in_force(context).prec
        unit = 10 ** (prec + _GUARD + max(0, self.adjusted()))
        above, below = self.as_integer_ratio()
        return _exponential(above * unit // below, unit, Context(prec)) if self else Decimal(1)

    def _scaled_logarithm(self, base: Decimal | None, context: Context | None) -> Decimal:
        if self._coefficient <= 0:
            return _infinite(-inf if not self else inf - inf)
        prec = _in_force(context).prec
        places = prec + _GUARD + _count_digits(self._size()) + _count_digits(abs(self.adjusted()))
        value = _logarithm(self, 10**places)
        value = value if base is None else value * 10**places // _logarithm(base, 10**places)
        return _rounded(abs(value), -places, value < 0, Context(prec))

    def ln(self, context: Context | None = None) -> Decimal:
        return Decimal(0) if self == 1 else self._scaled_logarithm(None, context)

    def log10(self, context: Context | None = None) -> Decimal:
        if self._coefficient > 0 and self._size() == 10 ** (_count_digits(self._size()) - 1):
            return Decimal(self.adjusted())._fitted(context)
        return self._scaled_logarithm(Decimal(10), context)

    def _to_exponent(self, exponent: int, rounding: str | None, context: Context | None = None) -> Decimal:
        rounding = _checked_rounding(_in_force(context).rounding if rounding is None else rounding)
        size = _cut(self._size(), exponent - self._exponent, self._is_negative, rounding)
        return _number(size, exponent, self._is_negative)

    def quantize(self, exp: Any, rounding: str | None = None, context: Context | None = None) -> Decimal:
        if _operand(exp) is None:
            raise TypeError(f"conversion from {type(exp).__name__} to Decimal is not supported")
        result = self._to_exponent(_operand(exp)._exponent, rounding, context)
        if _count_digits(result._size()) > _in_force(context).prec:
            raise InvalidOperation("quantize result has too many digits for current context")
        return result

    def to_integral_value(self, rounding: str | None = None, context: Context | None = None) -> Decimal:
        return self._to_exponent(max(0, self._exponent), rounding, context)

    to_integral = to_integral_exact = to_integral_value

    def normalize(self, context: Context | None = None) -> Decimal:
        fitted = self._fitted(context)
        size, exponent = _settled(fitted._size(), fitted._exponent, True, fitted.adjusted())
        return _number(size, exponent if size else 0, self._is_negative)

    def scaleb(self, other: int, context: Context | None = None) -> Decimal:
        if _operand(other) is None:
            raise TypeError(f"conversion from {type(other).__name__} to Decimal is not supported")
        if _operand(other)._exponent or abs(other) > 2 * (_LARGEST_EXPONENT + _in_force(context).prec):
            raise InvalidOperation("scaleb takes a whole number that is not too large")
        return _rounded(self._size(), self._exponent + int(other), self._is_negative, context)

    def _whole(self, rounding: str) -> int:
        if not self.is_finite():
            raise OverflowError("cannot convert Infinity to integer")
        return self._to_exponent(0, rounding)._coefficient

    def __int__(self) -> int:
        return self._whole(ROUND_DOWN)

    __trunc__ = __int__

    def __floor__(self) -> int:
        return self._whole(ROUND_FLOOR)

    def __ceil__(self) -> int:
        return self._whole(ROUND_CEILING)

    def __round__(self, places: int | None = None) -> Any:
        return self._whole(ROUND_HALF_EVEN) if places is None else self.quantize(_number(1, -places, False))

    def __format__(self, spec: str) -> str:
        return _formatted_decimal(self, spec) if spec else str(self)

    def __str__(self) -> str:
        return _formatted_decimal(self, "G") if self.is_finite() else "-" * self._is_negative + "Infinity"

    def __repr__(self) -> str:
        return f"Decimal('{self}')"


_add_nature(Decimal, "DECIMAL")
_add_nature(Decimal, "FROZEN")
_describe(Decimal, {}, None, 3, None, None)


def _whole_power(size: int, exponent: int, power: int) -> tuple[int, int]:
    """By squaring, with only so many digits kept."""
    prec = getcontext().prec
    most, is_exact = prec + _GUARD + _count_digits(abs(power)), True
    product, scale = 1, 0
    for bit in bin(abs(power))[2:]:
        product, scale = product * product * size ** int(bit), 2 * scale + exponent * int(bit)
        places = max(0, _count_digits(product) - most)
        product, rest = divmod(product, 10**places)
        scale, is_exact = scale + places, is_exact and not rest
    if power >= 0:
        return _settled(product, scale, is_exact, scale)
    places = prec + 1 + _count_digits(product)
    inverse, rest = divmod(10**places, product)
    return _settled(inverse, -scale - places, is_exact and not rest, -scale)


def _near_logarithm(x: int, unit: int) -> int:
    """`ln(x / unit) * unit`: square roots bring `x` near 1, where the series of `atanh` is quick."""
    halvings = 0
    while abs(x - unit) > unit >> 16:
        x, halvings = isqrt(x * unit), halvings + 1
    term = abs(x - unit) * unit // (x + unit)
    total, square, odd = 0, term * term // unit, 1
    while term:
        total, term, odd = total + term // odd, term * square // unit, odd + 2
    return (total if x > unit else -total) << halvings + 1


def _logarithm(x: Decimal, unit: int) -> int:
    mantissa = x._size() * unit // 10 ** (_count_digits(x._size()) - 1)
    return _near_logarithm(mantissa, unit) + x.adjusted() * _near_logarithm(10 * unit, unit)


def _exponential(x: int, unit: int, context: Context) -> Decimal:
    """`exp(x / unit)`. Half of the guard digits are dropped, so that a result which is exact comes out so."""
    tens, rest = divmod(x, _near_logarithm(10 * unit, unit))
    total, term, step = unit, unit, 1
    while term:
        term = term * rest // (unit * step << 8)
        total, step = total + term, step + 1
    for _ in range(8):
        total = total * total // unit
    places = _count_digits(unit) - context.prec - _GUARD // 2
    size = _cut(total, places, False, ROUND_HALF_EVEN)
    return _rounded(size, tens + places - _count_digits(unit) + 1, False, context)


def _formatted_decimal(x: Decimal, spec: str) -> str:
    if spec.endswith("n") or "z" in spec[spec[1:2] in tuple("<>^=") :]:
        _refuse("`n` or `z` in the format of a `Decimal`", "leave it out")
    head, code = (spec[:-1], spec[-1]) if spec[-1] in "eEfF%gG" else (spec, "G")
    layout, has_point, precision = (
        head.rpartition(".") if head.rpartition(".")[2].isdigit() and "." in head else (head, "", "")
    )
    places = int(precision) if has_point else None
    x = _number(x._size(), x._exponent + 2 * (code == "%"), x._is_negative)
    if places is not None and code in "fF%":
        x = x._to_exponent(-places, None)
    elif places is not None and x:
        kept = places + 1 if code in "eE" else max(1, places)
        x = x._fitted(Context(kept, getcontext().rounding))
        x = x._to_exponent(x.adjusted() + 1 - kept, None) if code in "eE" else x
    digits, point = str(x._size()), x.adjusted() + 1
    if code in "eE" and not x and places is not None:
        digits, point = "0" * (places + 1), point + places
    is_scientific = code in "eE" or code in "gG" and (x._exponent > 0 or point < -5)
    power, point = (f"{'e' if code in 'eg' else 'E'}{point - 1:+}", 1) if is_scientific else ("", point)
    digits, point = ("0" * (1 - point) + digits, 1) if point < 1 else (digits.ljust(point, "0"), point)
    tail = ("." + digits[point:]).rstrip(".") + power + "%" * (code == "%")
    return _laid_out(layout, x._is_negative, int(digits[:point]), tail)


def _laid_out(layout: str, is_negative: bool, whole: int, tail: str) -> str:
    """The whole part is formatted as an integer, with the width that the tail leaves."""
    fill = layout[:2] if layout[1:2] in tuple("<>^=") else layout[:1] if layout[:1] in tuple("<>^=") else ""
    rest, comma = layout[len(fill) :].removesuffix(","), "," * layout.endswith(",")
    sign, width = (rest[0], rest[1:]) if rest[:1] in tuple("+- ") else ("", rest)
    if not (width or "0").isdigit() or fill and width.startswith("0"):
        raise ValueError("invalid format string")
    # No integer is -0, so a 1 stands in for the 0.
    signed = -(whole or 1) if is_negative else whole or 1
    is_padded_inside = fill.endswith("=") or not fill and width.startswith("0")
    inner = f"{fill or '0='}{sign}{max(1, int(width or 0) - len(tail))}" if is_padded_inside else sign
    text = format(signed, inner + comma)
    return format(
        (text if whole else text[:-1] + "0") + tail, "" if is_padded_inside else (fill or ">") + width
    )
