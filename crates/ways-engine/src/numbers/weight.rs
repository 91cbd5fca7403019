//! The two numbers that the walk carries: how much a set of runs weighs, and what a running total has reached.
//!
//! A probability is not kept in lowest terms. After three dice every weight is so many 216ths, and adding two
//! of them is one addition of integers.

use std::cmp::Ordering;

use ways_math::exact::add_to;
use ways_math::ops::Gcd;
use ways_math::{Integer, Natural, Rational, Word};
use ways_runtime::{Heap, Value};

static ONE: Natural = Natural::ONE;

/// A number of runs or, with `chance`, their probability.
#[derive(Clone, Debug)]
pub enum Weight {
    Whole(Natural),
    Ratio(Box<Ratio>),
}

#[derive(Clone, Debug)]
pub struct Ratio {
    above: Natural,
    below: Natural,
}

impl Default for Weight {
    fn default() -> Weight {
        Weight::Whole(Natural::ZERO)
    }
}

/// The sign is dropped.
impl From<Rational> for Weight {
    fn from(ratio: Rational) -> Weight {
        let (above, below) = ratio.into_parts();
        Weight::ratio(above.into_parts().1, below)
    }
}

impl Weight {
    pub const ONE: Weight = Weight::Whole(Natural::ONE);

    pub fn ratio(above: Natural, below: Natural) -> Weight {
        Weight::Ratio(Box::new(Ratio { above, below }))
    }

    /// A numerator and a denominator, which may have a common factor.
    #[inline]
    pub fn parts(&self) -> (&Natural, &Natural) {
        match self {
            Weight::Whole(count) => (count, &ONE),
            Weight::Ratio(ratio) => (&ratio.above, &ratio.below),
        }
    }

    /// The parts of a factor, for which `None` is 1.
    #[inline]
    pub fn parts_of(factor: Option<&Weight>) -> (&Natural, &Natural) {
        factor.map_or((&ONE, &ONE), Weight::parts)
    }

    pub fn to_rational(&self) -> Rational {
        let (above, below) = self.parts();
        Rational::from_parts(above.clone().into(), below.clone())
    }

    pub fn is_zero(&self) -> bool {
        self.parts().0.is_zero()
    }

    #[inline]
    pub fn add(&mut self, other: &Weight) {
        self.add_times(other, None);
    }

    pub fn times(&self, other: &Weight) -> Weight {
        let mut product = Weight::default();
        product.add_times(self, Some(other));
        product
    }

    /// Adds `other`, multiplied by the factor if there is one.
    #[inline]
    pub fn add_times(&mut self, other: &Weight, factor: Option<&Weight>) {
        match (&mut *self, other, factor) {
            (Weight::Whole(sum), Weight::Whole(count), None) => add_to(sum, count),
            (Weight::Whole(sum), Weight::Whole(count), Some(Weight::Whole(times))) => *sum += count * times,
            _ => self.add_fraction(other.parts(), Weight::parts_of(factor)),
        }
    }

    fn add_fraction(&mut self, (above, below): (&Natural, &Natural), (times, over): (&Natural, &Natural)) {
        let sum = match self {
            Weight::Ratio(sum) => sum,
            Weight::Whole(count) => {
                let below = below * over;
                return *self = Weight::ratio(above * times + &*count * &below, below);
            }
        };
        match common_denominator(&mut sum.below, below, over) {
            None if times.is_one() => sum.above += above,
            None => sum.above += above * times,
            Some((own, other)) => sum.above = &sum.above * own + above * (times * other),
        }
    }

    /// The length of its denominator, in words.
    pub fn grain(&self) -> usize {
        self.parts().1.as_words().len()
    }

    /// Puts it in lowest terms.
    pub fn reduce(&mut self) {
        if let Weight::Ratio(ratio) = self {
            let common = (&ratio.above).gcd(&ratio.below);
            ratio.above /= &common;
            ratio.below /= common;
        }
    }

    /// Roughly the memory that it holds besides its own.
    pub fn bytes(&self) -> usize {
        let bytes =
            |number: &Natural| if number.as_words().len() > 2 { 8 * number.as_words().len() + 16 } else { 0 };
        match self {
            Weight::Whole(count) => bytes(count),
            Weight::Ratio(ratio) => size_of::<Ratio>() + 16 + bytes(&ratio.above) + bytes(&ratio.below),
        }
    }
}

/// The least one. Neither number may be 0.
pub fn common_multiple(multiple: Natural, other: &Natural) -> Natural {
    if other.is_one() || multiple == *other { multiple } else { other / (&multiple).gcd(other) * multiple }
}

/// Makes `own` a multiple of `other * over`. Unless the two were equal, gives what each is multiplied by.
///
/// Denominators that meet differ by small factors, for which Euclid's algorithm ends after a few steps.
#[inline]
pub fn common_denominator(own: &mut Natural, other: &Natural, over: &Natural) -> Option<(Natural, Natural)> {
    if let &[over] = over.as_words()
        && is_product(own.as_words(), other.as_words(), over)
    {
        return None;
    }
    let other = other * over;
    let shared = (&*own).gcd(&other);
    let multipliers = (other / &shared, &*own / shared);
    *own *= &multipliers.0;
    Some(multipliers)
}

#[inline]
fn is_product(product: &[Word], number: &[Word], times: Word) -> bool {
    let Some((low, high)) = product.split_at_checked(number.len()) else { return false };
    let mut carry = 0;
    let is_same = low.iter().zip(number).all(|(&expected, &word)| {
        let low;
        (low, carry) = word.carrying_mul(times, carry);
        low == expected
    });
    is_same && if carry == 0 { high.is_empty() } else { high == [carry] }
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

    pub fn negated(&self) -> Amount {
        match self {
            Amount::Small(n) if let Some(negated) = n.checked_neg() => Amount::Small(negated),
            _ => (-self.to_rational()).into(),
        }
    }

    /// Its distance from 0.
    pub fn size(&self) -> Weight {
        match self {
            Amount::Small(n) => Weight::Whole(n.unsigned_abs().into()),
            Amount::Large(exact) => (**exact).clone().into(),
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
