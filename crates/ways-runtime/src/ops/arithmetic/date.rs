//! The operators of dates and timedeltas.

use crate::objects::{MICROSECONDS_A_DAY, Moment};
use ways_math::Rational;

use super::{exact_float, zero_division};
use crate::ops::BinaryOp;
use crate::{Heap, Kind, Outcome, Value};

pub(super) fn binary(heap: &mut Heap, op: BinaryOp, a: Value, b: Value) -> Outcome<Option<Value>> {
    use BinaryOp::*;
    use Kind::{BigInt, Bool, Date, Float, Int, TimeDelta};
    let result = match (op, a.kind(), b.kind()) {
        _ if [a, b].iter().any(|&it| it.is(Date) && heap.moment(it) == Moment::Time) => {
            return Ok(Option::None);
        }
        (Add, TimeDelta, Date) => return binary(heap, op, b, a),
        (Add | Subtract, Date, TimeDelta) => {
            // A date takes only the whole days.
            let step = match heap.moment(a) {
                Moment::Date => i128::from(heap.days(b)) * MICROSECONDS_A_DAY,
                _ => heap.microseconds(b),
            };
            heap.moment_at(heap.moment(a), heap.microseconds(a) + if op == Add { step } else { -step })
        }
        (Add, TimeDelta, TimeDelta) => heap.time_delta(heap.microseconds(a) + heap.microseconds(b)),
        (Subtract, Date, Date) | (Subtract, TimeDelta, TimeDelta) if heap.detail(a) == heap.detail(b) => {
            heap.time_delta(heap.microseconds(a) - heap.microseconds(b))
        }
        (Divide | FloorDivide | Modulo, TimeDelta, TimeDelta) => {
            let [x, y] = [a, b].map(|it| heap.integer(&heap.microseconds(it).into()));
            let result = super::binary(heap, op, x, y)?;
            if op == Modulo {
                heap.nearest_time_delta(&heap.expect_integer(result)?.into())
            } else {
                Ok(result)
            }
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
    let length = Rational::from(heap.microseconds(delta));
    let number = match heap.as_rational(number) {
        Some(exact) => exact,
        None => exact_float(heap.expect_float(number)?)?,
    };
    match op {
        BinaryOp::Multiply => heap.nearest_time_delta(&(length * number)),
        _ if number.is_zero() => Err(zero_division("integer division or modulo by zero")),
        BinaryOp::Divide => heap.nearest_time_delta(&(length / number)),
        _ => heap.nearest_time_delta(&(length / number).floor().into()),
    }
}
