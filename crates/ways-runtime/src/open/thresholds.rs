//! Compares a random real number with a formula, as in `r = random()` and then `r < p`.
//!
//! The real must rest on a single even draw. Its region then becomes the two ends of an interval, which may be formulas,
//! and from there on the real can only be shifted, scaled and compared.

use std::cmp::Ordering;

use ways_math::Rational;
use ways_math::formulas::{Domain, Formula};
use ways_math::volumes::Polynomial;

use super::misuse;
use crate::{Heap, Kind, Outcome, Value};

/// In place of its number of variables, such a region has `None`.
pub(crate) fn is_open_region(heap: &Heap, home: Value) -> bool {
    heap.field(home, 0) == Value::NONE
}

/// The value of a draw at which two sides of a comparison are equal.
pub(crate) struct Threshold {
    home: Value,
    ends: [Formula; 2],
    at: Formula,
    /// How the first side compares with the second where the draw is less.
    below: Ordering,
}

impl Threshold {
    /// `None` unless a formula has a part in comparing the values.
    pub fn of(heap: &Heap, values: &[Value]) -> Outcome<Option<Threshold>> {
        let is_open = |&value: &Value| {
            heap.is_formula(value) || heap.is_real(value) && is_open_region(heap, heap.read_real(value).0)
        };
        let (real, bound, below) = match *values {
            _ if !values.iter().any(is_open) => return Ok(None),
            [a, b] if heap.is_real(a) => (a, b, Ordering::Less),
            [a, b] if heap.is_real(b) => (b, a, Ordering::Greater),
            _ => return Err(misuse("comparing or rounding")),
        };
        let (home, form) = heap.read_real(real);
        let ends = ends_of(heap, home)?.filter(|_| form.degree() == 1 && !heap.is_outside(home));
        let ends = ends.ok_or_else(|| misuse("comparing more than one plain draw with"))?;
        let term = |is_constant: bool| {
            let term = form.terms().find(|(powers, _)| powers.is_empty() == is_constant);
            term.map_or(Rational::ZERO, |(_, coefficient)| coefficient.clone())
        };
        let below = if term(false) < Rational::ZERO { below.reverse() } else { below };
        let at = heap.expect_formula(bound)?.minus(&term(true).into()).over(&term(false).into());
        Ok(at.map(|at| Threshold { home, ends, at, below }))
    }

    /// If it is the same for every value of the parameter.
    pub fn order(&self) -> Option<Ordering> {
        let is_never_negative = |formula: Formula| {
            let mut domain = Domain::default();
            domain.require(&formula);
            formula.is_zero() || domain.is_whole()
        };
        if is_never_negative(self.at.minus(&self.ends[1])) {
            return Some(self.below);
        }
        is_never_negative(self.ends[0].minus(&self.at)).then_some(self.below.reverse())
    }

    /// That the draw is less, and that it is greater.
    pub fn odds(&self, heap: &mut Heap) -> Value {
        let [low, high] = &self.ends;
        let less = self.at.minus(low).over(&high.minus(low)).unwrap_or_default();
        let odds = [heap.formula(&less), heap.formula(&Formula::one().minus(&less))];
        heap.tuple(&odds)
    }

    pub fn narrow(&self, heap: &mut Heap, is_less: bool) -> Outcome<()> {
        heap.check_writable(self.home)?;
        let ends = if is_less { [&self.ends[0], &self.at] } else { [&self.at, &self.ends[1]] };
        let [low, high] = ends.map(|end| heap.formula(end));
        heap.write_fields(self.home, [Value::NONE, low, high]);
        Ok(())
    }
}

/// `None` unless the region is one even draw.
fn ends_of(heap: &Heap, home: Value) -> Outcome<Option<[Formula; 2]>> {
    debug_assert!(home.is(Kind::Real));
    if is_open_region(heap, home) {
        return Ok(Some([
            heap.expect_formula(heap.field(home, 1))?,
            heap.expect_formula(heap.field(home, 2))?,
        ]));
    }
    let region = heap.read_region(home);
    let is_even = region.variables == 1 && region.density.as_constant().is_some();
    Ok(is_even.then(|| region.range(&Polynomial::variable(0), &mut 0).map(Formula::from)))
}
