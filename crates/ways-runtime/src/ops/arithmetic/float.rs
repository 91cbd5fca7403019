//! The operators of floats, and the conversions between floats and exact numbers.

use ways_math::exact::limit_denominator;
use ways_math::ops::{Abs, UnsignedAbs};
use ways_math::{Integer, Natural, Rational};

use super::zero_division;
use crate::objects::Number;
use crate::ops::BinaryOp;
use crate::{ExceptionType, Fault, Heap, Outcome, Value};

/// `None` for the operators on bits.
#[inline]
pub(super) fn binary(op: BinaryOp, x: f64, y: f64) -> Outcome<Option<f64>> {
    use BinaryOp::*;
    Ok(Some(match op {
        Add => x + y,
        Subtract => x - y,
        Multiply => x * y,
        Divide if y == 0.0 => return Err(zero_division("float division by zero")),
        FloorDivide if y == 0.0 => return Err(zero_division("float floor division by zero")),
        Modulo if y == 0.0 => return Err(zero_division("float modulo")),
        Divide => x / y,
        FloorDivide => floor_divide(x, y).0,
        Modulo => floor_divide(x, y).1,
        Power => power(x, y)?,
        ShiftLeft | ShiftRight | And | Or | Xor => return Ok(None),
    }))
}

/// The quotient comes from the exact remainder, so `1 // 0.1` is 9.0 although `1 / 0.1` is 10.0.
fn floor_divide(x: f64, y: f64) -> (f64, f64) {
    let mut remainder = x % y;
    let mut quotient = (x - remainder) / y;
    if remainder == 0.0 {
        remainder = remainder.copysign(y);
    } else if (remainder < 0.0) != (y < 0.0) {
        remainder += y;
        quotient -= 1.0;
    }
    let floor = quotient.floor();
    let whole = if quotient - floor > 0.5 { floor + 1.0 } else { floor };
    (if quotient == 0.0 { quotient.copysign(x / y) } else { whole }, remainder)
}

pub(super) fn has_complex_power(base: f64, exponent: f64) -> bool {
    base < 0.0 && base.is_finite() && exponent.is_finite() && exponent.fract() != 0.0
}

pub(super) fn power(base: f64, exponent: f64) -> Outcome<f64> {
    let result = base.powf(exponent);
    if result.is_finite() || !base.is_finite() || !exponent.is_finite() {
        Ok(result)
    } else if base == 0.0 {
        Err(zero_division("0.0 cannot be raised to a negative power"))
    } else {
        Err(overflow("the power is too large for a float").help("powers of integers have no limit"))
    }
}

#[cold]
fn overflow(message: &str) -> Fault {
    Fault::raise(ExceptionType::OverflowError, message)
}

/// The float nearest to a fraction.
pub(crate) fn rounded_float(x: &Rational) -> Outcome<f64> {
    Some(x.to_f64().value())
        .filter(|rounded| rounded.is_finite())
        .ok_or_else(|| overflow("integer division result too large for a float"))
}

/// The exact value of a float.
pub(crate) fn exact_float(x: f64) -> Outcome<Rational> {
    Rational::try_from(x).map_err(|_| {
        if x.is_nan() {
            Fault::value_error("cannot convert float NaN to integer")
        } else {
            overflow("cannot convert float infinity to integer")
        }
    })
}

/// The fraction that a float is meant to be: a short decimal, or a simple fraction that has been rounded.
///
/// Any float is near some fraction with many digits, so those must be few enough to be no accident.
pub(super) fn simple_fraction(x: f64) -> Option<Rational> {
    let exact = Rational::try_from(x).ok()?;
    let near = |most_denominator: u32, scale: f64| {
        let near = limit_denominator(&exact, &most_denominator.into());
        let size = near.numerator().unsigned_abs() * near.denominator();
        let is_simple = !near.is_zero() && size <= 1_000_000_000u32.into();
        (is_simple && (&near - &exact).abs() <= Rational::try_from(1e-15 * scale).ok()?).then_some(near)
    };
    short_decimal(x).or_else(|| near(10_000, x.abs().max(1.0))).or_else(|| near(1_000_000, x.abs()))
}

/// The decimal that a finite float prints as, if that has at most 9 significant digits.
fn short_decimal(x: f64) -> Option<Rational> {
    let text = format!("{x:e}");
    let (mantissa, exponent) = text.split_once('e')?;
    let places = mantissa.split_once('.').map_or(0, |(_, places)| places.len() as i32);
    let digits = Integer::from(mantissa.replace('.', "").parse::<i64>().ok().filter(|_| places < 9)?);
    let exponent = exponent.parse::<i32>().ok()? - places;
    let power = Natural::from(10u8).pow(exponent.unsigned_abs() as usize);
    Some(if exponent < 0 { Rational::from_parts(digits, power) } else { (digits * power).into() })
}

impl Number {
    pub(crate) fn to_float(&self) -> Outcome<f64> {
        match self {
            Number::Integer(n) => Some(n.to_f64().value())
                .filter(|rounded| rounded.is_finite())
                .ok_or_else(|| overflow("int too large to convert to float")),
            Number::Fraction(x) => rounded_float(x),
            Number::Float(x) => Ok(*x),
        }
    }
}

impl Heap {
    /// An argument that may be any number, as the nearest float.
    #[inline]
    pub(crate) fn expect_float(&self, value: Value) -> Outcome<f64> {
        match self.as_float(value).or_else(|| value.as_small().map(|n| n as f64)) {
            Some(x) => Ok(x),
            None => self.expect_number(value)?.to_float(),
        }
    }

    pub(crate) fn expect_number(&self, value: Value) -> Outcome<Number> {
        if let Some(number) = self.as_decimal(value) {
            return Ok(Number::Float(
                number.to_float().unwrap_or(f64::INFINITY).copysign(if self.field(value, 3) == Value::TRUE {
                    -1.0
                } else {
                    1.0
                }),
            ));
        }
        let value = self.as_real(value).transpose()?.unwrap_or(value);
        self.as_number(value).ok_or_else(|| match value.is(crate::Kind::Real) {
            true => self.misuse_of(value, "this function of"),
            false => Fault::type_error(format!("must be real number, not {}", self.type_name(value))),
        })
    }
}

/// Since Python 3.12, `sum` makes up for the rounding of floats. The methods know only the older one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sums {
    #[default]
    InTurn,
    /// In turn, until an addition is rounded: so far the two agree. That is refused with [`Sums::ROUNDED`].
    Watched,
    /// By a function of the prelude.
    Compensated,
}

impl Sums {
    pub const ROUNDED: &str =
        "a first rounded addition of floats after some results, on Python 3.12 or later,";
}

#[cold]
pub(super) fn check_not_rounded(heap: &Heap, a: Value, b: Value) -> Outcome<()> {
    let (Ok(x), Ok(y)) = (heap.expect_float(a), heap.expect_float(b)) else { return Ok(()) };
    let total = x + y;
    if total.is_finite() && (total - x != y || total - y != x) {
        return Err(Fault::unsupported(Sums::ROUNDED).help("ask with `solve` or `tally`, or use `Fraction`"));
    }
    Ok(())
}
