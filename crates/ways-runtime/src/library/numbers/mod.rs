//! The number types, their methods, and the builtins that take numbers.

pub(super) mod parse;
mod round;

use crate::consult::Whole;
use ways_math::exact::{bit_length, limit_denominator, power_modulo, small_power_modulo};
use ways_math::ops::UnsignedAbs;
use ways_math::{Integer, Natural, Rational};

use super::receiver::check_receiver;
use super::{Arguments, Native, native};
use crate::library::Gives::{Atom, Verdict};
use crate::ops::{self, BinaryOp, UnaryOp};
use crate::{ExceptionType, Fault, Heap, Kind, Outcome, Value};

pub(super) use round::{Towards, whole};

pub(super) const NATIVES: &[Native] = &[
    native("int", "x?, /, base?", int).gives(Atom).a_type(),
    native("bool", "x?, /", boolean).gives(Verdict).a_type(),
    native("float", "x?, /", float).gives(Atom).a_type(),
    native("fractions.Fraction", "numerator?, denominator?", fraction).gives(Atom).a_type(),
    native("abs", "x, /", abs).gives(Atom).foldable(),
    native("round", "number, ndigits?", round::round).gives(Atom),
    native("divmod", "x, y, /", |heap, args| ops::divide_with_remainder(heap, args[0], args[1])),
    native("pow", "base, exp, mod?", pow).gives(Atom),
    native("bin", "number, /", |heap, args| in_base(heap, args[0], |n| format!("{n:#b}"))).gives(Atom),
    native("oct", "number, /", |heap, args| in_base(heap, args[0], |n| format!("{n:#o}"))),
    native("hex", "number, /", |heap, args| in_base(heap, args[0], |n| format!("{n:#x}"))),
    native("_count_digits", "size, /", count_digits).gives(Atom),
    native("int.bit_length", "self, /", int_bit_length),
    native("int.bit_count", "self, /", int_bit_count),
    native("int.as_integer_ratio", "self, /", |heap, args| integer_ratio(heap, args[0], Kind::Int)),
    native("int.conjugate", "self, /", |heap, args| conjugate(heap, args[0], Kind::Int)),
    native("int.is_integer", "self, /", |heap, args| {
        check_receiver(heap, args[0], Kind::Int).map(|()| Value::TRUE)
    }),
    native("Fraction.is_integer", "self, /", |heap, args| Ok(Value::bool(exact(heap, args[0])?.is_int()))),
    native("float.is_integer", "self, /", is_integer),
    native("float.as_integer_ratio", "self, /", |heap, args| integer_ratio(heap, args[0], Kind::Float)),
    native("float.conjugate", "self, /", |heap, args| conjugate(heap, args[0], Kind::Float)),
    native("float.hex", "self, /", |_, _| Err(Fault::unsupported("`float.hex`"))),
    native("type.float.fromhex", "string, /", |_, _| Err(Fault::unsupported("`float.fromhex`"))),
    native("Fraction.limit_denominator", "self, /, max_denominator?", fraction_limit_denominator),
    native("Fraction.as_integer_ratio", "self, /", |heap, args| integer_ratio(heap, args[0], Kind::Fraction)),
    native("Fraction.conjugate", "self, /", |heap, args| conjugate(heap, args[0], Kind::Fraction)),
    native("type.Fraction.from_float", "f", fraction_from_float),
];

/// The text that a number is to be read from, or else the value itself.
fn text_or_itself(heap: &mut Heap, value: Value) -> Value {
    match heap.as_bytes(value).map(|bytes| String::from_utf8_lossy(bytes).into_owned()) {
        Some(text) => heap.str(&text),
        None => heap.unwrapped(value),
    }
}

fn int(heap: &mut Heap, args: Arguments) -> Outcome {
    let value = if args[0].is_object() { text_or_itself(heap, args[0]) } else { args[0] };
    match (value.kind(), args[1].given()) {
        (Kind::Str, None) => parse::integer(heap, value, 10),
        (Kind::Str, Some(base)) => match heap.expect_index(base)? {
            base @ (0 | 2..=36) => parse::integer(heap, value, base as u32),
            _ => Err(Fault::value_error("int() base must be >= 2 and <= 36, or 0")),
        },
        (Kind::Unbound, None) => Ok(Value::ZERO),
        (_, Some(_)) => Err(Fault::type_error("int() can't convert non-string with explicit base")),
        (Kind::Instance | Kind::Struct | Kind::Record, _)
            if let Some(n) =
                heap.call_hook("__int__", &[value], Whole::Call("int")).or_else(|| heap.as_index(value)) =>
        {
            n
        }
        (kind, None) if kind.is_number() || kind == Kind::Real => whole(heap, value, Towards::Zero),
        _ => {
            let fault = not_convertible(heap, "int", value);
            let is_sequence = heap.as_items(value).is_some();
            Err(if is_sequence { fault.help("`number(digits)` from `ways` joins digits") } else { fault })
        }
    }
}

fn boolean(heap: &mut Heap, args: Arguments) -> Outcome {
    Ok(Value::bool(args[0].given().map_or(Ok(false), |value| ops::test(heap, value))?))
}

fn float(heap: &mut Heap, args: Arguments) -> Outcome {
    let value = text_or_itself(heap, args[0]);
    let x = match value.kind() {
        Kind::Unbound => 0.0,
        Kind::Real => return Ok(value),
        Kind::Str => parse::float(heap, value)?,
        kind if kind.is_number() || value.is_made() => heap.expect_float(value)?,
        _ => return Err(not_convertible(heap, "float", args[0])),
    };
    Ok(heap.float(x))
}

#[cold]
fn not_convertible(heap: &Heap, target: &str, value: Value) -> Fault {
    let name = heap.type_name(value);
    Fault::type_error(format!("{target}() argument must be a string or a real number, not '{name}'"))
}

fn fraction(heap: &mut Heap, args: Arguments) -> Outcome {
    let (above, below) =
        (heap.unwrapped(args[0].given().unwrap_or(Value::ZERO)), heap.unwrapped(args[1]).some());
    if let (Some(above), Some(below)) = (above.as_small(), below.map_or(Some(1), Value::as_small))
        && below != 0
    {
        return Ok(heap.ratio(above.into(), below.into()));
    }
    let exact = match (below, above.kind()) {
        (None, Kind::Str) => parse::fraction(heap, above)?,
        (None, Kind::Float | Kind::Real) => ops::exact_float(heap.expect_float(above)?)?,
        (None, _) if let Some(number) = heap.as_decimal(above) => {
            number.exact().map_or_else(|| ops::exact_float(number.to_float()?), Ok)?
        }
        (None, _) => heap
            .as_rational(above)
            .ok_or_else(|| Fault::type_error("argument should be a string or a Rational instance"))?,
        (Some(below), _) => match (heap.as_rational(above), heap.as_rational(below)) {
            (Some(above), Some(below)) if below.is_zero() => return Err(over_zero(above.numerator())),
            (Some(above), Some(below)) => above / below,
            _ => {
                return Err(Fault::type_error("both arguments should be Rational instances")
                    .help("give integers or fractions: `Fraction(3, 2)`, not `Fraction(1.5, 1)`"));
            }
        },
    };
    Ok(heap.fraction(&exact))
}

#[cold]
fn over_zero(numerator: &Integer) -> Fault {
    Fault::raise(ExceptionType::ZeroDivisionError, format!("Fraction({numerator}, 0)"))
}

fn fraction_from_float(heap: &mut Heap, args: Arguments) -> Outcome {
    if !args[0].is(Kind::Float) && !heap.unwrapped(args[0]).kind().is_integer() {
        let name = heap.type_name(args[0]);
        return Err(Fault::type_error(format!("Fraction.from_float() only takes floats, not {name}")));
    }
    fraction(heap, args)
}

pub(super) fn abs(heap: &mut Heap, args: Arguments) -> Outcome {
    let value = heap.unwrapped(args[0]);
    if let Some(n) = value.as_small_or_bool() {
        return Ok(heap.int(n.abs()));
    }
    let signed = match value.kind() {
        Kind::Float => return Ok(heap.float(heap.expect_float(value)?.abs())),
        Kind::Real => return crate::reals::abs(heap, value),
        Kind::Complex => return Ok(heap.float(heap.expect_complex(value)?.norm())),
        _ if let Some(size) = heap.call_hook("__abs__", &[value], Whole::Call("abs")) => return size,
        Kind::BigInt => value,
        Kind::Fraction | Kind::TimeDelta => heap.field(value, 0),
        _ => {
            return Err(Fault::type_error(format!(
                "bad operand type for abs(): '{}'",
                heap.type_name(value)
            )));
        }
    };
    if heap.expect_index(signed)? < 0 { ops::unary(heap, UnaryOp::Negate, value) } else { Ok(value) }
}

fn pow(heap: &mut Heap, args: Arguments) -> Outcome {
    let Some(modulus) = args[2].some() else { return ops::binary(heap, BinaryOp::Power, args[0], args[1]) };
    let values = [args[0], args[1], modulus].map(|value| heap.unwrapped(value));
    if let Some(power) = heap.call_hook("__pow__", &values, Whole::Call("pow")) {
        return power;
    }
    if let [Some(base), Some(exponent @ 0..), Some(modulus @ 1..)] = values.map(Value::as_small) {
        let power = small_power_modulo(base.rem_euclid(modulus) as u64, exponent as u64, modulus as u64);
        return Ok(Value::small(power as i64));
    }
    let [Some(base), Some(exponent), Some(modulus)] = values.map(|value| heap.as_integer(value)) else {
        return Err(Fault::type_error("pow() 3rd argument not allowed unless all arguments are integers"));
    };
    if modulus.is_zero() {
        return Err(Fault::value_error("pow() 3rd argument cannot be 0"));
    }
    let power: Integer = power_modulo(&base, &exponent, &(&modulus).unsigned_abs())
        .ok_or_else(|| Fault::value_error("base is not invertible for the given modulus"))?
        .into();
    Ok(heap.integer(&if modulus < Integer::ZERO && !power.is_zero() { power + modulus } else { power }))
}

fn in_base(heap: &mut Heap, value: Value, write: fn(&Integer) -> String) -> Outcome {
    let n = heap.expect_integer(value)?;
    heap.afford(bit_length(&n) / 8)?;
    Ok(heap.str(&write(&n)))
}

fn int_bit_length(heap: &mut Heap, args: Arguments) -> Outcome {
    Ok(Value::size(match args[0].as_small() {
        Some(n) => (u64::BITS - n.unsigned_abs().leading_zeros()) as usize,
        None => bit_length(&heap.expect_integer(args[0])?),
    }))
}

fn int_bit_count(heap: &mut Heap, args: Arguments) -> Outcome {
    Ok(Value::size(match args[0].as_small() {
        Some(n) => n.unsigned_abs().count_ones() as usize,
        None => heap.expect_integer(args[0])?.unsigned_abs().count_ones(),
    }))
}

/// The value of any finite number.
pub(super) fn exact(heap: &Heap, number: Value) -> Outcome<Rational> {
    heap.as_rational(number).map_or_else(|| ops::exact_float(heap.expect_float(number)?), Ok)
}

fn integer_ratio(heap: &mut Heap, receiver: Value, kind: Kind) -> Outcome {
    check_receiver(heap, receiver, kind)?;
    let (numerator, denominator) = exact(heap, receiver)?.into_parts();
    let parts = [heap.integer(&numerator), heap.integer(denominator.as_ibig())];
    Ok(heap.tuple(&parts))
}

fn conjugate(heap: &mut Heap, receiver: Value, kind: Kind) -> Outcome {
    check_receiver(heap, receiver, kind)?;
    ops::unary(heap, UnaryOp::Plus, receiver)
}

fn is_integer(heap: &mut Heap, args: Arguments) -> Outcome {
    check_receiver(heap, args[0], Kind::Float)?;
    Ok(Value::bool(heap.expect_float(args[0])?.fract() == 0.0))
}

fn fraction_limit_denominator(heap: &mut Heap, args: Arguments) -> Outcome {
    check_receiver(heap, args[0], Kind::Fraction)?;
    let limit = args[1].given().unwrap_or(Value::small(1_000_000));
    if matches!(limit.kind(), Kind::Float | Kind::Fraction) || limit.is_made() {
        return Err(
            Fault::unsupported("a `max_denominator` that is no integer").help("write `10**6`, not `1e6`")
        );
    }
    let limit = Natural::try_from(heap.expect_integer(limit)?).unwrap_or_default();
    if limit.is_zero() {
        return Err(Fault::value_error("max_denominator should be at least 1"));
    }
    Ok(heap.fraction(&limit_denominator(&exact(heap, args[0])?, &limit)))
}

/// How many decimal digits an integer has.
fn count_digits(heap: &mut Heap, args: Arguments) -> Outcome {
    let size = heap.expect_integer(args[0])?.unsigned_abs();
    Ok(Value::size(if size.is_zero() { 1 } else { size.ilog(&Natural::from(10_u8)) + 1 }))
}
