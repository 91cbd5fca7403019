//! The two numbers that the walk carries: how much a set of runs weighs, and what a running total has reached.

use std::cmp::Ordering;

use ways_math::{Integer, Natural, Rational};
use ways_runtime::{Heap, Value};

/// A number of runs or, with `chance`, their probability.
#[derive(Clone, Debug)]
pub enum Weight {
    Whole(Natural),
    Ratio(Box<Rational>),
}

impl Default for Weight {
    fn default() -> Weight {
        Weight::Whole(Natural::ZERO)
    }
}

impl From<Rational> for Weight {
    fn from(ratio: Rational) -> Weight {
        Weight::Ratio(Box::new(ratio))
    }
}

impl Weight {
    pub const ONE: Weight = Weight::Whole(Natural::ONE);

    pub fn to_rational(&self) -> Rational {
        match self {
            Weight::Whole(count) => Rational::from(count.clone()),
            Weight::Ratio(ratio) => (**ratio).clone(),
        }
    }

    pub fn is_zero(&self) -> bool {
        match self {
            Weight::Whole(count) => count.is_zero(),
            Weight::Ratio(ratio) => ratio.is_zero(),
        }
    }

    #[inline]
    pub fn add(&mut self, other: &Weight) {
        match (&mut *self, other) {
            (Weight::Whole(sum), Weight::Whole(count)) => *sum += count,
            (Weight::Ratio(sum), Weight::Ratio(ratio)) => **sum += &**ratio,
            _ => *self = Weight::from(self.to_rational() + other.to_rational()),
        }
    }

    pub fn times(&self, other: &Weight) -> Weight {
        match (self, other) {
            (Weight::Whole(a), Weight::Whole(b)) => Weight::Whole(a * b),
            (Weight::Ratio(a), Weight::Ratio(b)) => Weight::from(&**a * &**b),
            (Weight::Ratio(ratio), Weight::Whole(count)) | (Weight::Whole(count), Weight::Ratio(ratio)) => {
                Weight::from(&**ratio * count)
            }
        }
    }

    /// Adds `other`, multiplied by the factor if there is one.
    #[inline]
    pub fn add_times(&mut self, other: &Weight, factor: Option<&Weight>) {
        match factor {
            None => self.add(other),
            Some(factor) => self.add(&other.times(factor)),
        }
    }

    /// Roughly the memory that it holds besides its own.
    pub fn bytes(&self) -> usize {
        let bytes =
            |number: &Natural| if number.as_words().len() > 2 { 8 * number.as_words().len() + 16 } else { 0 };
        match self {
            Weight::Whole(count) => bytes(count),
            Weight::Ratio(ratio) => size_of::<Rational>() + 2 * bytes(ratio.denominator()),
        }
    }
}

/// An exact number, quick when it is a small integer. Each number has one form.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Amount {
    Small(i64),
    Large(Box<Rational>),
}

impl From<Rational> for Amount {
    fn from(exact: Rational) -> Amount {
        let small = exact.is_int().then(|| i64::try_from(exact.numerator()).ok()).flatten();
        small.map_or_else(|| Amount::Large(Box::new(exact)), Amount::Small)
    }
}

impl Amount {
    pub const ZERO: Amount = Amount::Small(0);

    /// The value must be an integer or a fraction.
    #[inline]
    pub fn of(heap: &Heap, value: Value) -> Amount {
        value.as_small().map_or_else(|| heap.as_rational(value).unwrap_or_default().into(), Amount::Small)
    }

    pub fn to_rational(&self) -> Rational {
        match self {
            Amount::Small(n) => Rational::from(Integer::from(*n)),
            Amount::Large(exact) => (**exact).clone(),
        }
    }

    #[inline]
    pub fn plus(&self, other: &Amount) -> Amount {
        match (self, other) {
            (Amount::Small(a), Amount::Small(b)) if let Some(sum) = a.checked_add(*b) => Amount::Small(sum),
            _ => (self.to_rational() + other.to_rational()).into(),
        }
    }
}

impl Ord for Amount {
    #[inline]
    fn cmp(&self, other: &Amount) -> Ordering {
        match (self, other) {
            (Amount::Small(a), Amount::Small(b)) => a.cmp(b),
            _ => self.to_rational().cmp(&other.to_rational()),
        }
    }
}

impl PartialOrd for Amount {
    fn partial_cmp(&self, other: &Amount) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
