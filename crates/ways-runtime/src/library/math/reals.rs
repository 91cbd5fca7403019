//! The functions of `math` on floats. Where C gives NaN or infinity for an ordinary argument, Python raises.

use ways_math::exact::bit_length;
use ways_math::{Integer, Natural, Rational};

use crate::library::Arguments;
use crate::{ExceptionType, Fault, Heap, Outcome, Value, ops};

#[cold]
fn domain_error() -> Fault {
    Fault::value_error("math domain error")
}

#[cold]
pub(super) fn range_error() -> Fault {
    Fault::raise(ExceptionType::OverflowError, "math range error")
}

#[inline]
fn checked(heap: &mut Heap, inputs: &[f64], result: f64, when_infinite: fn() -> Fault) -> Outcome {
    if result.is_nan() && !inputs.iter().any(|x| x.is_nan()) {
        Err(domain_error())
    } else if result.is_infinite() && inputs.iter().all(|x| x.is_finite()) {
        Err(when_infinite())
    } else {
        Ok(heap.float(result))
    }
}

/// For a function that is infinite only at a pole.
#[inline]
pub(super) fn bounded(heap: &mut Heap, args: Arguments, function: fn(f64) -> f64) -> Outcome {
    let x = heap.expect_float(args[0])?;
    checked(heap, &[x], function(x), domain_error)
}

/// For a function that can outgrow a float.
pub(super) fn growing(heap: &mut Heap, args: Arguments, function: fn(f64) -> f64) -> Outcome {
    let x = heap.expect_float(args[0])?;
    checked(heap, &[x], function(x), range_error)
}

pub(super) fn of_two(heap: &mut Heap, args: Arguments, function: fn(f64, f64) -> f64) -> Outcome {
    let (x, y) = (heap.expect_float(args[0])?, heap.expect_float(args[1])?);
    checked(heap, &[x, y], function(x, y), range_error)
}

pub(super) fn test(heap: &Heap, args: Arguments, holds: fn(f64) -> bool) -> Outcome {
    Ok(Value::bool(holds(heap.expect_float(args[0])?)))
}

pub(super) fn pow(heap: &mut Heap, args: Arguments) -> Outcome {
    if heap.is_real(args[0]) {
        return ops::binary(heap, ops::BinaryOp::Power, args[0], args[1]);
    }
    let (x, y) = (heap.expect_float(args[0])?, heap.expect_float(args[1])?);
    checked(heap, &[x, y], x.powf(y), if x == 0.0 { domain_error } else { range_error })
}

pub(super) fn log(heap: &mut Heap, args: Arguments) -> Outcome {
    let natural = logarithm(heap, args[0], f64::ln)?;
    let unit = args[1].given().map_or(Ok(1.0), |base| logarithm(heap, base, f64::ln))?;
    if unit == 0.0 {
        return Err(Fault::raise(ExceptionType::ZeroDivisionError, "float division by zero"));
    }
    Ok(heap.float(natural / unit))
}

/// Also of an integer that is too large for a float.
pub(super) fn logarithm(heap: &Heap, value: Value, function: fn(f64) -> f64) -> Outcome<f64> {
    match (heap.expect_float(value), heap.as_integer(value)) {
        (Ok(x), _) if x <= 0.0 => Err(domain_error()),
        (Ok(x), _) => Ok(function(x)),
        (Err(_), Some(n)) if n < Integer::ZERO => Err(domain_error()),
        (Err(_), Some(n)) => {
            let bits = bit_length(&n);
            let (mantissa, carry) =
                libm::frexp(ops::rounded_float(&Rational::from_parts(n, Natural::ONE << bits))?);
            Ok(function(mantissa) + function(2.0) * (bits as f64 + f64::from(carry)))
        }
        (Err(fault), None) => Err(fault),
    }
}

pub(super) fn ulp(x: f64) -> f64 {
    match x.abs() {
        size if !size.is_finite() => size,
        f64::MAX => f64::MAX - f64::MAX.next_down(),
        size => size.next_up() - size,
    }
}

pub(super) fn modf(heap: &mut Heap, args: Arguments) -> Outcome {
    let (fraction, whole) = libm::modf(heap.expect_float(args[0])?);
    let parts = [heap.float(fraction), heap.float(whole)];
    Ok(heap.tuple(&parts))
}

pub(super) fn frexp(heap: &mut Heap, args: Arguments) -> Outcome {
    let (mantissa, exponent) = libm::frexp(heap.expect_float(args[0])?);
    let parts = [heap.float(mantissa), Value::small(exponent.into())];
    Ok(heap.tuple(&parts))
}

pub(super) fn ldexp(heap: &mut Heap, args: Arguments) -> Outcome {
    let x = heap.expect_float(args[0])?;
    let exponent = heap.expect_index(args[1])?.clamp(i16::MIN.into(), i16::MAX.into());
    checked(heap, &[x], libm::ldexp(x, exponent as i32), range_error)
}

pub(super) fn isclose(heap: &mut Heap, args: Arguments) -> Outcome {
    let (a, b) = (heap.expect_float(args[0])?, heap.expect_float(args[1])?);
    let tolerance = |index, default| args.named(index).given().map_or(Ok(default), |x| heap.expect_float(x));
    let (relative, absolute) = (tolerance(0, 1e-9)?, tolerance(1, 0.0)?);
    if relative < 0.0 || absolute < 0.0 {
        return Err(Fault::value_error("tolerances must be non-negative"));
    }
    let allowed = absolute.max(relative * a.abs().max(b.abs()));
    Ok(Value::bool(a == b || a.is_finite() && b.is_finite() && (a - b).abs() <= allowed))
}
