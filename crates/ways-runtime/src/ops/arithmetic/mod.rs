//! The arithmetic operators: picks the code for the kinds of the operands.
//!
//! Mixed numbers widen as in Python, from integer to fraction to float. Each kind first tries machine words,
//! and takes its operands off the heap as [`Number`]s only when those are not enough.

pub(crate) mod complex;
mod date;
mod float;
mod fraction;
mod integer;

use crate::classes::operators;
use crate::consult::Whole;
pub use float::Sums;
use ways_math::Rational;

use super::{BinaryOp, UnaryOp, containers};
use crate::objects::Number;
use crate::{ExceptionType, Fault, Heap, Kind, Outcome, Value, reals};

pub(crate) use float::{exact_float, rounded_float};
pub(crate) use integer::power_of;

/// `a op b`, for every type: numbers, sequences, strings (`%` too), sets, dicts, Counters and dates.
pub fn binary(heap: &mut Heap, op: BinaryOp, a: Value, b: Value) -> Outcome {
    try_binary(heap, op, false, a, b)?.ok_or_else(|| mismatch(heap, op, "", a, b))
}

/// `a op= b`: changes `a` and gives it back if it is mutable, and is otherwise [`binary`].
/// `list += generator` and `deque += generator` give `Fault::Defer(&"_extend")`.
pub fn in_place(heap: &mut Heap, op: BinaryOp, a: Value, b: Value) -> Outcome {
    if a.kind().is_mutable()
        && !b.is_stand_in()
        && let Some(changed) = heap.undoably(|heap| containers::in_place(heap, op, a, b))?
    {
        return Ok(changed);
    }
    try_binary(heap, op, true, a, b)?.ok_or_else(|| mismatch(heap, op, "=", a, b))
}

/// `None` if the types have no such operator.
#[inline]
fn try_binary(heap: &mut Heap, op: BinaryOp, in_place: bool, a: Value, b: Value) -> Outcome<Option<Value>> {
    if heap.usage.sums == Sums::Watched
        && op == BinaryOp::Add
        && [a, b].iter().all(|it| it.kind().is_number())
        && (a.is(Kind::Float) || b.is(Kind::Float))
    {
        float::check_not_rounded(heap, a, b)?;
    }
    use Kind::*;
    let quick = match (a.kind(), b.kind()) {
        (Bool, Bool) if matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor) => {
            integer::small(heap, op, a, b).map(|bit| Value::bool(bit == Value::ONE))
        }
        (Int | Bool, Int | Bool) => integer::small(heap, op, a, b),
        (Int | BigInt, Int | BigInt) => integer::wide(heap, op, a, b),
        (Int | Float, Int | Float) => {
            let (x, y) = (heap.expect_float(a)?, heap.expect_float(b)?);
            if op == BinaryOp::Power && float::has_complex_power(x, y) {
                return complex::binary(heap, op, a, b);
            }
            return Ok(float::binary(op, x, y)?.map(|x| heap.float(x)));
        }
        (x, y) if x.is_number() && y.is_number() => fraction::small(heap, op, a, b),
        _ if a.is_stand_in() || b.is_stand_in() => return Err(Fault::StandIn),
        (Real, x) | (x, Real) if x == Real || x.is_number() => return reals::binary(heap, op, a, b),
        (Complex, x) | (x, Complex) if x == Complex || x.is_number() => {
            return complex::binary(heap, op, a, b);
        }
        (Instance | Struct | Record, _) | (_, Instance | Struct | Record) => {
            return with_object(heap, op, in_place, a, b);
        }
        (Real, TimeDelta) | (TimeDelta, Real) => return Err(reals::misuse("a `timedelta` with")),
        (Date | TimeDelta, _) => return date::binary(heap, op, a, b),
        (x, TimeDelta) if x.is_number() => return date::binary(heap, op, a, b),
        _ => return containers::binary(heap, op, a, b),
    };
    if quick.is_some() { Ok(quick) } else { any_numbers(heap, op, a, b) }
}

#[inline(never)]
fn with_object(heap: &mut Heap, op: BinaryOp, in_place: bool, a: Value, b: Value) -> Outcome<Option<Value>> {
    if op == BinaryOp::Modulo && a.kind() == Kind::Str {
        return containers::binary(heap, op, a, b);
    }
    match (operators::binary(heap, op, in_place, a, b), heap.unwrapped(a), heap.unwrapped(b)) {
        (Some(value), ..) => value.map(Some),
        (None, x, y) if (x, y) != (a, b) => try_binary(heap, op, in_place, x, y),
        _ => containers::binary(heap, op, a, b),
    }
}

fn any_numbers(heap: &mut Heap, op: BinaryOp, a: Value, b: Value) -> Outcome<Option<Value>> {
    let (Some(x), Some(y)) = (heap.as_number(a), heap.as_number(b)) else { return Ok(None) };
    if op == BinaryOp::Power
        && !b.kind().is_integer()
        && x.order(&Number::Float(0.0)).is_some_and(|it| it.is_lt())
        && y.exact().is_some_and(|y| !y.is_int())
        && y.to_float().is_ok_and(|y| y.fract() != 0.0)
    {
        return complex::binary(heap, op, a, b);
    }
    Ok(combine(heap, op, x, y)?.map(|result| heap.number(&result)))
}

/// `a op b` off the heap, so that a native's long loop leaves no garbage. `None` if there is no such operator.
pub(crate) fn combine(heap: &Heap, op: BinaryOp, a: Number, b: Number) -> Outcome<Option<Number>> {
    use BinaryOp::*;
    use Number::{Float, Fraction, Integer};
    match (a, b) {
        (Integer(x), Integer(y)) => integer::binary(heap, op, x, y).map(Some),
        _ if matches!(op, ShiftLeft | ShiftRight | And | Or | Xor) => Ok(None),
        // `2 ** Fraction(3)` is an integer.
        (Integer(x), Fraction(y)) if op == Power && y.is_int() && y >= Rational::ZERO => {
            integer::binary(heap, op, x, y.into_parts().0).map(Some)
        }
        (Integer(x), Fraction(y)) => fraction::binary(heap, op, x.into(), y),
        (Fraction(x), Integer(y)) => fraction::binary(heap, op, x, y.into()),
        (Fraction(x), Fraction(y)) => fraction::binary(heap, op, x, y),
        (a, b) => Ok(float::binary(op, a.to_float()?, b.to_float()?)?.map(Float)),
    }
}

/// `divmod(a, b)`.
pub(crate) fn divide_with_remainder(heap: &mut Heap, a: Value, b: Value) -> Outcome {
    let names = ["__divmod__", "__rdivmod__", ""];
    if let Some(pair) = operators::binary_named(heap, names, false, [a, b], "divmod", Whole::Call("divmod")) {
        return pair;
    }
    let (a, b) = (heap.unwrapped(a), heap.unwrapped(b));
    let is_defined = [a, b].iter().all(|it| it.kind().is_number() || it.is(Kind::Real))
        || a.is(Kind::TimeDelta) && b.is(Kind::TimeDelta);
    if !is_defined {
        return Err(unsupported_operands(heap, "divmod()", a, b));
    }
    let pair = [binary(heap, BinaryOp::FloorDivide, a, b)?, binary(heap, BinaryOp::Modulo, a, b)?];
    Ok(heap.tuple(&pair))
}

pub fn unary(heap: &mut Heap, op: UnaryOp, a: Value) -> Outcome {
    use UnaryOp::*;
    if let Some(n) = a.as_small_or_bool() {
        return Ok(heap.int(match op {
            Negate => -n,
            Plus => n,
            Invert => !n,
        }));
    }
    match (op, a.kind()) {
        (
            Plus,
            Kind::BigInt | Kind::Float | Kind::Fraction | Kind::TimeDelta | Kind::Real | Kind::Complex,
        ) => Ok(a),
        (Negate, Kind::Complex) if let Some(z) = heap.as_complex(a) => Ok(heap.complex(-z)),
        (Negate, Kind::Real) => binary(heap, BinaryOp::Subtract, Value::ZERO, a),
        (Negate, Kind::BigInt) => Ok(heap.integer(&-heap.expect_integer(a)?)),
        (Invert, Kind::BigInt) => Ok(heap.integer(&!heap.expect_integer(a)?)),
        (Negate, Kind::Float) => Ok(heap.float(-heap.expect_float(a)?)),
        (Negate, Kind::Fraction) => {
            let parts = [unary(heap, Negate, heap.field(a, 0))?, heap.field(a, 1)];
            Ok(heap.make(Kind::Fraction, 0, &parts))
        }
        (Negate, Kind::TimeDelta) => heap.time_delta(-heap.microseconds(a)),
        _ if let Some(value) = operators::unary(heap, op, a) => value,
        _ if heap.unwrapped(a) != a => unary(heap, op, heap.unwrapped(a)),
        _ if a.is_stand_in() => Err(Fault::StandIn),
        _ => containers::unary(heap, op, a)?.ok_or_else(|| {
            let symbol = ["-", "+", "~"][op as usize];
            Fault::type_error(format!("bad operand type for unary {symbol}: '{}'", heap.type_name(a)))
        }),
    }
}

/// A weight, or a result to average. A float stands for the decimal or the simple fraction that it is meant to be.
pub fn exact_number(heap: &Heap, value: Value) -> Outcome<Rational> {
    match heap.as_float(value) {
        Some(x) => float::simple_fraction(x).ok_or_else(|| {
            Fault::value_error(format!("{x:?} is no simple fraction: write it with Fraction"))
                .help("`Fraction(1, 3)` is exact, after `from fractions import Fraction`; an irrational number has to be rounded, as by `round(x, 6)`, or left to `--estimate`")
        }),
        None if heap.is_formula(value) => Err(crate::open::misuse("a question inside a run, or this use, of")),
        None if value.is(Kind::Real) => Err(reals::misuse("a weight that is")),
        None => heap.as_rational(heap.unwrapped(value)).or_else(|| heap.as_decimal(value)?.exact()).ok_or_else(|| {
            let name = heap.type_name(value);
            Fault::type_error(format!("a weight or a result to average must be a number, not '{name}'"))
        }),
    }
}

#[cold]
fn zero_division(message: &str) -> Fault {
    Fault::raise(ExceptionType::ZeroDivisionError, message)
}

#[cold]
fn unsupported_operands(heap: &Heap, symbol: &str, a: Value, b: Value) -> Fault {
    let (left, right) = (heap.type_name(a), heap.type_name(b));
    Fault::type_error(format!("unsupported operand type(s) for {symbol}: '{left}' and '{right}'"))
}

#[cold]
fn mismatch(heap: &Heap, op: BinaryOp, suffix: &str, a: Value, b: Value) -> Fault {
    use BinaryOp::*;
    use Kind::*;
    let fault = match op {
        Multiply if containers::is_sequence(b) => containers::cannot_repeat(heap, a),
        _ => unsupported_operands(heap, &format!("{}{suffix}", op.symbol()), a, b),
    };
    match (op, a.kind(), b.kind()) {
        (_, None, _) | (_, _, None) => fault.help("a function that reaches no `return` gives `None`"),
        (Add | Subtract, Date, Int) => fault.help("write a number of days as `timedelta(days=...)`"),
        (Add, Set | FrozenSet, Set | FrozenSet) => fault.help("the union of two sets is `a | b`"),
        (_, Str, Int) | (_, Int, Str) => fault.help("convert one side, with `int(...)` or `str(...)`"),
        (Xor, Float | Fraction, _) | (Xor, _, Float | Fraction) => fault.help("a power is written `**`"),
        (Multiply | ShiftLeft | ShiftRight | And | Or, x, y) if x == Float || y == Float => {
            fault.help_if_float(a).help_if_float(b)
        }
        _ => fault,
    }
}

impl Heap {
    pub(crate) fn number(&mut self, number: &Number) -> Value {
        match number {
            Number::Integer(n) => self.integer(n),
            Number::Fraction(x) => self.fraction(x),
            Number::Float(x) => self.float(*x),
        }
    }
}
