//! The operators of dates and timedeltas, which are both a number of days.

use ways_math::Rational;

use super::{exact_float, zero_division};
use crate::ops::BinaryOp;
use crate::{Heap, Kind, Outcome, Value};

pub(super) fn binary(heap: &mut Heap, op: BinaryOp, a: Value, b: Value) -> Outcome<Option<Value>> {
    use BinaryOp::*;
    use Kind::{BigInt, Bool, Date, Float, Int, TimeDelta};
    let result = match (op, a.kind(), b.kind()) {
        (Add, Date, TimeDelta) | (Add, TimeDelta, Date) => heap.date(heap.days(a) + heap.days(b)),
        (Subtract, Date, TimeDelta) => heap.date(heap.days(a) - heap.days(b)),
        (Add, TimeDelta, TimeDelta) => heap.time_delta(heap.days(a) + heap.days(b)),
        (Subtract, Date, Date) | (Subtract, TimeDelta, TimeDelta) => {
            heap.time_delta(heap.days(a) - heap.days(b))
        }
        (Divide | FloorDivide, TimeDelta, TimeDelta) => {
            super::binary(heap, op, heap.field(a, 0), heap.field(b, 0))
        }
        (Modulo, TimeDelta, TimeDelta) => {
            let days = super::binary(heap, op, heap.field(a, 0), heap.field(b, 0))?;
            Ok(heap.make(TimeDelta, 0, &[days]))
        }
        (Multiply, Int | Bool | BigInt | Float, TimeDelta) => scale(heap, op, b, a),
        (Multiply | Divide, TimeDelta, Int | Bool | BigInt | Float)
        | (FloorDivide, TimeDelta, Int | Bool | BigInt) => scale(heap, op, a, b),
        _ => return Ok(None),
    };
    result.map(Some)
}

/// Multiplies or divides a timedelta by an integer or a float.
fn scale(heap: &mut Heap, op: BinaryOp, delta: Value, number: Value) -> Outcome {
    let days = Rational::from(heap.days(delta));
    let number = match heap.as_rational(number) {
        Some(exact) => exact,
        None => exact_float(heap.expect_float(number)?)?,
    };
    match op {
        BinaryOp::Multiply => heap.nearest_time_delta(&(days * number)),
        _ if number.is_zero() => Err(zero_division("integer division or modulo by zero")),
        BinaryOp::Divide => heap.nearest_time_delta(&(days / number)),
        _ => heap.exact_time_delta(&(days / number)),
    }
}
