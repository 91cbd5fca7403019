//! Arithmetic on reals.

use ways_math::Rational;
use ways_math::volumes::Polynomial;

use super::{Joint, floor, misuse};
use crate::ops::{self, BinaryOp, CompareOp};
use crate::{ExceptionType, Fault, Heap, Outcome, Value};

const MOST_DEGREE: u32 = 256;
const MOST_PRODUCTS: usize = 1 << 20;

/// A number that meets a real is read as a weight is. No `except` may hide that it cannot be.
pub(crate) fn exact(heap: &Heap, number: Value) -> Outcome<Rational> {
    ops::exact_number(heap, number).map_err(|fault| match fault {
        Fault::Raise(exception) => Fault::Refuse(exception),
        other => other,
    })
}

/// `==` for two reals. Unless they are the same polynomial, that has probability 0.
pub(crate) fn is_same(heap: &Heap, a: Value, b: Value) -> Outcome<bool> {
    Joint::of(heap, &[a, b]).map(|joint| joint.forms[0] == joint.forms[1])
}

fn product(a: &Polynomial, b: &Polynomial) -> Outcome<Polynomial> {
    if a.degree() + b.degree() > MOST_DEGREE || a.terms().len() * b.terms().len() > MOST_PRODUCTS {
        return Err(Fault::inexact("so large a product of random real numbers"));
    }
    Ok(a.times(b))
}

/// `a op b` for two numbers, of which one or both are reals. `None` if floats have no such operator.
#[cold]
pub(crate) fn binary(heap: &mut Heap, op: BinaryOp, a: Value, b: Value) -> Outcome<Option<Value>> {
    use BinaryOp::*;
    if heap.is_formula(a) || heap.is_formula(b) {
        return crate::open::binary(heap, op, a, b).map(Some);
    }
    let joint = Joint::of_terms(heap, a, b)?;
    let (x, y) = (joint.forms[0].clone(), &joint.forms[1]);
    let form = match (op, y.as_constant()) {
        (ShiftLeft | ShiftRight | And | Or | Xor, _) => return Ok(None),
        (Add, _) => x.plus(y),
        (Subtract, _) => x.minus(y),
        (Multiply, _) => product(&x, y)?,
        (Power, exponent) => {
            let exponent =
                exponent.filter(Rational::is_int).and_then(|it| u32::try_from(it.numerator()).ok());
            let exponent = exponent.ok_or_else(|| misuse("this power with"))?;
            (0..exponent).try_fold(Polynomial::constant(Rational::ONE), |power, _| product(&power, &x))?
        }
        (_, None) => return Err(misuse("dividing by")),
        (_, Some(divisor)) if divisor.is_zero() => {
            return Err(Fault::raise(ExceptionType::ZeroDivisionError, "float division by zero"));
        }
        (Divide, Some(divisor)) => x.scaled(&(Rational::ONE / divisor)),
        (FloorDivide | Modulo, Some(divisor)) => {
            let quotient = number(heap, &joint, &x.scaled(&(Rational::ONE / &divisor)))?;
            let whole = Rational::from(floor(heap, quotient)?);
            if op == Modulo {
                x.minus(&Polynomial::constant(whole * divisor))
            } else {
                Polynomial::constant(whole)
            }
        }
    };
    number(heap, &joint, &form).map(Some)
}

/// A real, or a plain number if the polynomial is constant. That is a float if one will do.
fn number(heap: &mut Heap, joint: &Joint, form: &Polynomial) -> Outcome {
    let Some(constant) = form.as_constant() else {
        return joint.home(heap).map(|home| heap.make_real(home, form));
    };
    let float = heap.float(constant.to_f64().value());
    Ok(if exact(heap, float).is_ok_and(|read| read == constant) { float } else { heap.fraction(&constant) })
}

pub(crate) fn abs(heap: &mut Heap, real: Value) -> Outcome {
    let is_negative = ops::compare(heap, CompareOp::Less, real, Value::ZERO)?;
    if is_negative { ops::binary(heap, BinaryOp::Subtract, Value::ZERO, real) } else { Ok(real) }
}

/// The multiple of `unit` that is nearest to a real. A tie has probability 0.
pub(crate) fn rounded(heap: &mut Heap, real: Value, unit: &Rational) -> Outcome<Rational> {
    let joint = Joint::of(heap, &[real])?;
    let half = Polynomial::constant(Rational::ONE / Rational::from(2));
    let raised = number(heap, &joint, &joint.forms[0].scaled(&(Rational::ONE / unit)).plus(&half))?;
    Ok(Rational::from(floor(heap, raised)?) * unit)
}
