//! The operators of floats, and the conversions between floats and exact numbers.

use ways_math::Rational;
use ways_math::exact::limit_denominator;
use ways_math::ops::Abs;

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

pub(super) fn power(base: f64, exponent: f64) -> Outcome<f64> {
    let result = base.powf(exponent);
    if result.is_finite() || !base.is_finite() || !exponent.is_finite() {
        Ok(result)
    } else if base == 0.0 {
        Err(zero_division("0.0 cannot be raised to a negative power"))
    } else if result.is_nan() {
        Err(Fault::unsupported("a complex number")
            .help("a negative number to a fractional power is complex: test the sign first"))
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

/// The fraction with a denominator up to a million that a float is meant to be, if there is one.
pub(super) fn simple_fraction(x: f64) -> Outcome<Option<Rational>> {
    let exact = exact_float(x)?;
    let near = limit_denominator(&exact, &1_000_000u32.into());
    let tolerance = exact_float(1e-15 * x.abs().max(1.0))?;
    let is_meant = (&near - &exact).abs() <= tolerance && near.is_zero() == exact.is_zero();
    Ok(is_meant.then_some(near))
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
        self.as_number(value)
            .ok_or_else(|| Fault::type_error(format!("must be real number, not {}", self.type_name(value))))
    }
}
