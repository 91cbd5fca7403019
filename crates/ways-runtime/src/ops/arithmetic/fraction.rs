//! The operators of fractions. A result is in lowest terms, and stays a `Fraction` even when it is whole.

use ways_math::exact::{bit_length, small_gcd};
use ways_math::ops::{Abs, Gcd};
use ways_math::{Integer, Rational};

use super::{float, power_of, rounded_float, zero_division};
use crate::objects::Number;
use crate::ops::BinaryOp;
use crate::{Heap, Kind, Outcome, Value};

/// `+`, `-`, `*` and `/` where one is a fraction and all parts are small. `None` leaves the case to [`binary`].
pub(super) fn small(heap: &mut Heap, op: BinaryOp, a: Value, b: Value) -> Option<Value> {
    let parts = |value: Value| match value.kind() {
        Kind::Fraction => Some((heap.field(value, 0).as_small()?, heap.field(value, 1).as_small()?)),
        _ => Some((value.as_small()?, 1)),
    };
    let ((a_above, a_below), (b_above, b_below)) = (parts(a)?, parts(b)?);
    let times = |x: i64, y: i64| i128::from(x) * i128::from(y);
    let (above, below) = match op {
        BinaryOp::Add => (times(a_above, b_below) + times(b_above, a_below), times(a_below, b_below)),
        BinaryOp::Subtract => (times(a_above, b_below) - times(b_above, a_below), times(a_below, b_below)),
        BinaryOp::Multiply => (times(a_above, b_above), times(a_below, b_below)),
        BinaryOp::Divide if b_above != 0 => (times(a_above, b_below), times(a_below, b_above)),
        _ => return None,
    };
    Some(heap.ratio(above, below))
}

/// `None` for the operators on bits.
pub(super) fn binary(heap: &Heap, op: BinaryOp, x: Rational, y: Rational) -> Outcome<Option<Number>> {
    use BinaryOp::*;
    let bits = |x: &Rational| bit_length(x.numerator()) + bit_length(x.denominator().as_ibig());
    heap.afford_bits(bits(&x) + bits(&y))?;
    Ok(Some(Number::Fraction(match op {
        Add => x + y,
        Subtract => x - y,
        Multiply => x * y,
        Divide if y.is_zero() => return Err(zero_division("division by zero")),
        FloorDivide | Modulo if y.is_zero() => {
            return Err(zero_division("integer division or modulo by zero"));
        }
        Divide => x / y,
        FloorDivide => return Ok(Some(Number::Integer((x / y).floor()))),
        Modulo => &x - Rational::from((&x / &y).floor()) * y,
        Power if y.is_int() => power(heap, &x, y.numerator())?,
        Power => return Ok(Some(Number::Float(float::power(rounded_float(&x)?, rounded_float(&y)?)?))),
        ShiftLeft | ShiftRight | And | Or | Xor => return Ok(None),
    })))
}

fn power(heap: &Heap, base: &Rational, exponent: &Integer) -> Outcome<Rational> {
    let is_inverse = *exponent < Integer::ZERO;
    if is_inverse && base.is_zero() {
        return Err(zero_division("0 cannot be raised to a negative power"));
    }
    let above = power_of(heap, base.numerator(), &exponent.abs())?;
    let below = power_of(heap, base.denominator().as_ibig(), &exponent.abs())?;
    Ok(if is_inverse {
        Rational::from_parts_signed(below, above)
    } else {
        Rational::from_parts_signed(above, below)
    })
}

impl Heap {
    /// The `Fraction` for `above / below`, where `below` is not 0 and neither is `i128::MIN`.
    pub(crate) fn ratio(&mut self, above: i128, below: i128) -> Value {
        let (above, below) = (above * below.signum(), below.abs());
        let parts = if let (Ok(above), Ok(below)) = (i64::try_from(above), i64::try_from(below)) {
            let common = small_gcd(above.unsigned_abs(), below as u64) as i64;
            [self.int(above / common), self.int(below / common)]
        } else {
            let common = above.unsigned_abs().gcd(below as u128) as i128;
            [self.wide_int(above / common), self.wide_int(below / common)]
        };
        self.make(Kind::Fraction, 0, &parts)
    }
}
