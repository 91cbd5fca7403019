//! What a position is worth. As with weights, a fraction is not kept in lowest terms, so most sums are of integers.

use std::borrow::Cow;
use std::cmp::Ordering;

use ways_math::ops::{BitTest, Gcd, UnsignedAbs};
use ways_math::{Integer, Natural, Rational};

use crate::numbers::Amount;

#[derive(Clone, Debug)]
pub struct Fraction {
    pub above: Integer,
    pub below: Natural,
}

impl From<Rational> for Fraction {
    fn from(exact: Rational) -> Fraction {
        let (above, below) = exact.into_parts();
        Fraction { above, below }
    }
}

impl From<&Amount> for Fraction {
    fn from(amount: &Amount) -> Fraction {
        match amount {
            Amount::Small(n) => Fraction::whole((*n).into()),
            Amount::Large(exact) => (**exact).clone().into(),
        }
    }
}

impl Fraction {
    pub const ZERO: Fraction = Fraction { above: Integer::ZERO, below: Natural::ONE };

    pub fn whole(above: Integer) -> Fraction {
        Fraction { above, below: Natural::ONE }
    }

    pub fn to_rational(&self) -> Rational {
        Rational::from_parts(self.above.clone(), self.below.clone())
    }

    /// Only its leading digits are looked at.
    pub fn to_float(&self) -> f64 {
        let excess = self.below.bit_len().saturating_sub(512);
        (&self.above >> excess).to_f64().value() / (&self.below >> excess).to_f64().value()
    }

    pub fn times(&self, other: &Fraction) -> Fraction {
        Fraction { above: &self.above * &other.above, below: &self.below * &other.below }
    }

    /// Adds so many times another.
    #[inline]
    pub fn add(&mut self, other: &Fraction, times: &Natural) {
        if other.above.is_zero() {
            return;
        }
        let term =
            if times.is_one() { Cow::Borrowed(&other.above) } else { Cow::Owned(&other.above * times) };
        if self.below == other.below {
            self.above += &*term;
        } else if self.above.is_zero() {
            *self = Fraction { above: term.into_owned(), below: other.below.clone() };
        } else if other.below.is_one() {
            self.above += &*term * &self.below;
        } else {
            let shared = (&self.below).gcd(&other.below);
            let (own, others) = (&other.below / &shared, &self.below / shared);
            self.above = &self.above * &own + &*term * others;
            self.below *= own;
        }
    }

    /// Cancels only when the denominator grows by a word, which is often enough to keep it short.
    #[inline]
    pub fn divide(&mut self, by: &Natural) {
        let words = self.below.as_words().len();
        self.below *= by;
        if self.below.as_words().len() > words {
            self.reduce();
        }
    }

    pub fn reduce(&mut self) {
        let shared = (&self.above).unsigned_abs().gcd(&self.below);
        if !shared.is_one() {
            self.above /= &shared;
            self.below /= shared;
        }
    }

    pub fn compare(&self, other: &Fraction) -> Ordering {
        match self.below == other.below {
            true => self.above.cmp(&other.above),
            false => (&self.above * &other.below).cmp(&(&other.above * &self.below)),
        }
    }
}

/// A mean result.
#[derive(Clone, Debug)]
pub enum Value {
    Finite(Fraction),
    /// Play may never end, while a counter rises (`Greater`) or falls (`Less`).
    Infinite(Ordering),
}

impl Value {
    pub const ZERO: Value = Value::Finite(Fraction::ZERO);

    pub fn finite(&self) -> Option<&Fraction> {
        if let Value::Finite(fraction) = self { Some(fraction) } else { None }
    }

    /// `Equal` if it is finite.
    pub fn infinity(&self) -> Ordering {
        if let Value::Infinite(sign) = self { *sign } else { Ordering::Equal }
    }

    pub fn compare(&self, other: &Value) -> Ordering {
        match (self, other) {
            (Value::Finite(a), Value::Finite(b)) => a.compare(b),
            _ => self.infinity().cmp(&other.infinity()),
        }
    }

    pub fn to_float(&self) -> f64 {
        self.finite().map_or_else(|| f64::INFINITY * f64::from(self.infinity() as i8), Fraction::to_float)
    }

    /// With a gain added, for a value that counts in parts of which `unit` make 1.
    #[inline]
    pub fn after(&self, gain: &Amount, unit: &Natural) -> Cow<'_, Value> {
        match self {
            Value::Finite(fraction) if *gain != Amount::ZERO => {
                let mut sum = fraction.clone();
                sum.add(&gain.into(), unit);
                Cow::Owned(Value::Finite(sum))
            }
            _ => Cow::Borrowed(self),
        }
    }

    /// The mean of values that each have a share of the whole. `None` if it would add up opposite infinities.
    #[inline]
    pub fn mean<'v>(
        terms: impl Iterator<Item = (&'v Natural, Cow<'v, Value>)>,
        whole: &Natural,
    ) -> Option<Value> {
        let (mut sum, mut infinity) = (Fraction::ZERO, None);
        for (share, value) in terms {
            match &*value {
                Value::Finite(fraction) => sum.add(fraction, share),
                Value::Infinite(sign) => (infinity.get_or_insert(*sign) == sign).then_some(())?,
            }
        }
        sum.divide(whole);
        Some(infinity.map_or(Value::Finite(sum), Value::Infinite))
    }

    /// Roughly the memory that it takes.
    pub fn bytes(&self) -> usize {
        let words =
            self.finite().map_or(0, |it| it.above.as_sign_words().1.len() + it.below.as_words().len());
        size_of::<Value>() + if words > 4 { 8 * words + 32 } else { 0 }
    }
}
