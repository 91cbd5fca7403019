//! Ratios of polynomials in one letter, for answers in which a probability is left open.
//!
//! [`polynomial`] has the arithmetic, [`flows`] solves a chain whose odds are formulas, [`roots`] says where one takes a
//! value, and [`text`] writes it.

mod flows;
mod polynomial;
mod roots;
#[cfg(test)]
mod tests;
mod text;

use crate::{Integer, Rational};

pub use flows::visits;
pub use polynomial::Polynomial;
pub use roots::{Domain, Peak, Real};

/// A ratio of two polynomials with integer coefficients, in lowest terms.
///
/// Equal formulas have equal parts. Their order says nothing about their values.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Formula {
    above: Polynomial,
    /// Its last coefficient is positive.
    below: Polynomial,
}

impl Default for Formula {
    fn default() -> Formula {
        Rational::ZERO.into()
    }
}

impl From<Rational> for Formula {
    fn from(number: Rational) -> Formula {
        let (above, below) = number.into_parts();
        Formula { above: Polynomial::new([above]), below: Polynomial::new([below]) }
    }
}

impl Formula {
    pub fn one() -> Formula {
        Rational::ONE.into()
    }

    /// The letter itself.
    pub fn letter() -> Formula {
        Formula { above: Polynomial::new([0, 1]), below: Polynomial::one() }
    }

    /// From the coefficients that [`Formula::numerator`] and [`Formula::denominator`] gave.
    #[doc(hidden)]
    pub fn from_parts(above: Vec<Integer>, below: Vec<Integer>) -> Formula {
        Formula { above: Polynomial::new(above), below: Polynomial::new(below) }
    }

    /// Its coefficients, the constant first. Those of 0 are none.
    pub fn numerator(&self) -> &[Integer] {
        self.above.coefficients()
    }

    pub fn denominator(&self) -> &[Integer] {
        self.below.coefficients()
    }

    /// The higher of its two degrees.
    pub fn degree(&self) -> usize {
        self.above.degree().max(self.below.degree())
    }

    /// Roughly the memory that it holds.
    #[doc(hidden)]
    pub fn bytes(&self) -> usize {
        [&self.above, &self.below].iter().map(|part| (part.degree() + 1) * (24 + part.bits() / 8)).sum()
    }

    pub fn is_zero(&self) -> bool {
        self.above.is_zero()
    }

    /// Its value, if that does not depend on the letter.
    pub fn as_number(&self) -> Option<Rational> {
        (self.degree() == 0).then(|| Rational::from_parts_signed(self.above.leading(), self.below.leading()))
    }

    /// `None` where its denominator is 0.
    pub fn at(&self, point: &Rational) -> Option<Rational> {
        let below = self.below.at(point);
        (!below.is_zero()).then(|| self.above.at(point) / below)
    }

    pub fn plus(&self, other: &Formula) -> Formula {
        if self.is_zero() || other.is_zero() {
            return if self.is_zero() { other } else { self }.clone();
        }
        // Only what the denominators share can cancel afterwards (Henrici, 1956).
        let shared = self.below.common_factor(&other.below);
        let (own, others) = (self.below.over(&shared), other.below.over(&shared));
        let above = self.above.times(&others).plus(&other.above.times(&own));
        if above.is_zero() {
            return Formula::default();
        }
        let common = above.common_factor(&shared);
        Formula { above: above.over(&common), below: own.times(&other.below.over(&common)) }
    }

    pub fn negated(&self) -> Formula {
        Formula { above: self.above.negated(), below: self.below.clone() }
    }

    pub fn minus(&self, other: &Formula) -> Formula {
        self.plus(&other.negated())
    }

    pub fn times(&self, other: &Formula) -> Formula {
        if self.is_zero() || other.is_zero() {
            return Formula::default();
        }
        let (a, b) = (self.above.common_factor(&other.below), other.above.common_factor(&self.below));
        Formula {
            above: self.above.over(&a).times(&other.above.over(&b)),
            below: self.below.over(&b).times(&other.below.over(&a)),
        }
    }

    /// `None` for 0.
    pub fn reciprocal(&self) -> Option<Formula> {
        let sign = Polynomial::new([self.above.leading().signum()]);
        (!self.is_zero()).then(|| Formula { above: self.below.times(&sign), below: self.above.times(&sign) })
    }

    /// `None` if the divisor is 0.
    pub fn over(&self, divisor: &Formula) -> Option<Formula> {
        divisor.reciprocal().map(|reciprocal| self.times(&reciprocal))
    }

    pub fn power(&self, exponent: usize) -> Formula {
        Formula { above: self.above.power(exponent), below: self.below.power(exponent) }
    }
}
