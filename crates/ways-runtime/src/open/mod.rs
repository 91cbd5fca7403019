//! The parameter that `--formula` leaves open, and all that is computed from it.
//!
//! Such a value is a [`Formula`]. It may be added, multiplied, divided and raised to whole powers, and it may weigh a
//! `chance`. It has no order, so it cannot steer a run, and the states of a puzzle are the same for all its values.
//!
//! On the heap it is of kind `Real`, with the detail [`FORMULA`], and holds its two tuples of coefficients.

mod thresholds;

use ways_math::formulas::Formula;

use crate::ops::{self, BinaryOp};
use crate::{ExceptionType, Fault, Heap, Kind, Outcome, Value};

pub(crate) use thresholds::{Threshold, is_open_region};

const FORMULA: u32 = 1;
/// With more, one product takes seconds.
const MOST_DEGREE: usize = 1 << 14;

/// The refusal of whatever else is done to it.
#[cold]
pub fn misuse(what: &str) -> Fault {
    Fault::refuse(ExceptionType::TypeError, format!("{what} the open parameter gives no formula")).help(
        "it may flow by `+ - * /` and whole powers into weights, results and `random.random() < p`; \
         for anything else, give it a value in place of `--formula`",
    )
}

impl Heap {
    #[inline]
    pub fn is_formula(&self, value: Value) -> bool {
        value.is(Kind::Real) && self.detail(value) == FORMULA
    }

    /// A plain number if it is constant.
    pub fn formula(&mut self, formula: &Formula) -> Value {
        match formula.as_number() {
            Some(whole) if whole.is_int() => self.integer(whole.numerator()),
            Some(number) => self.fraction(&number),
            None => {
                let parts = [formula.numerator(), formula.denominator()].map(|coefficients| {
                    let coefficients = Vec::from_iter(coefficients.iter().map(|it| self.integer(it)));
                    self.tuple(&coefficients)
                });
                self.make(Kind::Real, FORMULA, &parts)
            }
        }
    }

    /// From the two tuples that a formula holds.
    pub fn formula_of_parts(&self, parts: &[Value]) -> Formula {
        let read = |part: Value| self.items(part).iter().filter_map(|&it| self.as_integer(it)).collect();
        Formula::from_parts(read(parts[0]), read(parts[1]))
    }

    /// A number is read as a weight is.
    pub fn expect_formula(&self, value: Value) -> Outcome<Formula> {
        match value.kind() {
            _ if self.is_formula(value) => Ok(self.formula_of_parts(self.payload(value))),
            Kind::Real => Err(misuse("mixing a random real number with")),
            Kind::Float => crate::reals::exact(self, value).map(Formula::from),
            _ => ops::exact_number(self, value).map(Formula::from),
        }
    }
}

/// `a op b` for two numbers, of which one or both are formulas.
#[cold]
pub(crate) fn binary(heap: &mut Heap, op: BinaryOp, a: Value, b: Value) -> Outcome {
    let (x, y) = (heap.expect_formula(a)?, heap.expect_formula(b)?);
    let too_high = || {
        Fault::refuse(
            ExceptionType::OverflowError,
            format!("a formula has a degree of {MOST_DEGREE} at most"),
        )
    };
    let result = match op {
        BinaryOp::Add => Some(x.plus(&y)),
        BinaryOp::Subtract => Some(x.minus(&y)),
        BinaryOp::Multiply => Some(x.times(&y)),
        BinaryOp::Divide => x.over(&y),
        BinaryOp::Power => {
            let exponent = y.as_number().filter(|it| it.is_int()).ok_or_else(|| misuse("this power with"))?;
            let exponent = i32::try_from(exponent.numerator()).map_err(|_| too_high())?;
            let size = exponent.unsigned_abs() as usize;
            let power = (x.degree() * size <= MOST_DEGREE).then(|| x.power(size)).ok_or_else(too_high)?;
            if exponent < 0 { power.reciprocal() } else { Some(power) }
        }
        _ => return Err(misuse("this operator with")),
    };
    let result = result.ok_or_else(|| Fault::raise(ExceptionType::ZeroDivisionError, "division by zero"))?;
    heap.charge(result.bytes());
    if result.degree() > MOST_DEGREE { Err(too_high()) } else { Ok(heap.formula(&result)) }
}
