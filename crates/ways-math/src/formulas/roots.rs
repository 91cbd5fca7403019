//! Where, from 0 to 1, a formula takes a value, and where it is greatest.
//!
//! Descartes' rule of signs bounds the roots in an interval, and intervals are halved until it says none or one
//! (Collins and Akritas, 1976). All of it is exact, so no root is missed and no digit is wrong.

use std::cmp::Ordering;
use std::fmt;

use super::{Formula, Polynomial};
use crate::exact::{bit_length, limit_denominator, round_half_even};
use crate::ops::{Abs, UnsignedAbs};
use crate::{Integer, Natural, Rational};

const DECIMALS: usize = 12;
/// A root is known to at least so many bits.
const BITS: usize = 90;

/// A fraction, or a number that lies between two fractions which are very near each other.
///
/// It is written as `3/5`, or as `about 0.242130983021`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Real {
    low: Rational,
    high: Rational,
}

impl From<Rational> for Real {
    fn from(exact: Rational) -> Real {
        Real { low: exact.clone(), high: exact }
    }
}

fn middle(a: &Rational, b: &Rational) -> Rational {
    (a + b) / Rational::from(2)
}

fn rounded(number: &Rational) -> Integer {
    round_half_even(&(number * Rational::from(Natural::from(10_u8).pow(DECIMALS))))
}

impl Real {
    pub fn as_fraction(&self) -> Option<&Rational> {
        (self.low == self.high).then_some(&self.low)
    }

    /// Itself, or a fraction that is very near.
    pub fn near(&self) -> Rational {
        middle(&self.low, &self.high)
    }

    /// For a polynomial with no repeated root, and no other root in the interval.
    fn is_root_of(&self, polynomial: &Polynomial) -> bool {
        let sign = polynomial.sign_at(&self.low);
        sign.is_eq() || sign != polynomial.sign_at(&self.high)
    }

    /// Narrows an interval that holds one root, until it has left its ends and is short enough.
    fn narrowed(self, polynomial: &Polynomial, bits: usize) -> Real {
        let (mut now, first_sign) = (self.clone(), polynomial.sign_at(&self.low));
        let width = Rational::from_parts(Integer::ONE, Natural::ONE << bits);
        while now.low == self.low
            || now.high == self.high
            || &now.high - &now.low > width
            || rounded(&now.low) != rounded(&now.high)
        {
            let half = now.near();
            // A fraction may lie just where the rounding changes.
            let simple = (&now.high - &now.low < width).then(|| now.fraction_in(polynomial)).flatten();
            match polynomial.sign_at(&half) {
                _ if let Some(root) = simple => return root.into(),
                Ordering::Equal => return half.into(),
                sign if sign == first_sign => now.low = half,
                _ => now.high = half,
            }
        }
        now.fraction_in(polynomial).map_or(now, Real::from)
    }

    /// A root's denominator divides the last coefficient. In a short enough interval, that finds any that is a fraction.
    fn fraction_in(&self, polynomial: &Polynomial) -> Option<Rational> {
        let leading = Rational::from(polynomial.leading());
        let multiple = Rational::from(round_half_even(&(self.near() * &leading))) / leading;
        let simple = limit_denominator(&self.near(), &(Natural::ONE << (BITS / 2 - 1)));
        let is_root =
            |it: &Rational| (&self.low..=&self.high).contains(&it) && polynomial.sign_at(it).is_eq();
        [multiple, simple].into_iter().find(is_root)
    }
}

impl fmt::Display for Real {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(exact) = self.as_fraction() {
            return write!(f, "{exact}");
        }
        let scaled = rounded(&self.near());
        let sign = if scaled < Integer::ZERO { "-" } else { "" };
        let digits = format!("{:0>1$}", scaled.unsigned_abs().to_string(), DECIMALS + 1);
        let (whole, decimals) = digits.split_at(digits.len() - DECIMALS);
        write!(f, "about {sign}{whole}.{decimals}")
    }
}

/// The coefficients of `f(x + 1)`.
fn shifted(mut coefficients: Vec<Integer>) -> Vec<Integer> {
    for first in 0..coefficients.len() {
        for power in (first + 1..coefficients.len()).rev() {
            let (lower, upper) = coefficients.split_at_mut(power);
            lower[power - 1] += &upper[0];
        }
    }
    coefficients
}

/// At least the number of roots strictly between 0 and 1, and just that if it is 0 or 1.
fn sign_changes(coefficients: &[Integer]) -> usize {
    let spread = shifted(coefficients.iter().rev().cloned().collect());
    let signs: Vec<_> = spread.iter().filter(|it| !it.is_zero()).map(Integer::sign).collect();
    signs.windows(2).filter(|pair| pair[0] != pair[1]).count()
}

/// 0, the roots between 0 and 1, and 1, in order and apart. The polynomial must have no repeated root. With
/// `finds_all_fractions` no fraction, however long, is left as an interval.
fn marks(polynomial: &Polynomial, finds_all_fractions: bool) -> Vec<Real> {
    let (mut exact, mut intervals) = (vec![Rational::ZERO, Rational::ONE], Vec::new());
    let mut waiting =
        vec![(Real { low: Rational::ZERO, high: Rational::ONE }, polynomial.coefficients().to_vec())];
    while let Some((interval, coefficients)) = waiting.pop() {
        match sign_changes(&coefficients) {
            0 => {}
            1 => intervals.push(interval),
            _ => {
                let (half, powers) = (interval.near(), (0..coefficients.len()).rev());
                let left: Vec<Integer> =
                    coefficients.into_iter().zip(powers).map(|(it, bits)| it << bits).collect();
                let right = shifted(left.clone());
                exact.extend(right[0].is_zero().then(|| half.clone()));
                waiting.push((Real { low: interval.low, high: half.clone() }, left));
                waiting.push((Real { low: half, high: interval.high }, right));
            }
        }
    }
    let without = |rest: Polynomial, root: &Rational| {
        let factor = Polynomial::new([-root.numerator(), root.denominator().clone().into()]);
        rest.divided_by(&factor).unwrap_or(rest)
    };
    let rest = exact.iter().fold(polynomial.split_content().1, without);
    let bits = if finds_all_fractions { BITS.max(bit_length(&rest.leading()) + 1) } else { BITS };
    let narrowed = intervals.into_iter().map(|interval| interval.narrowed(&rest, bits));
    let mut all: Vec<Real> = narrowed.chain(exact.into_iter().map(Real::from)).collect();
    all.sort_by(|a, b| a.low.cmp(&b.low));
    all
}

/// The greatest or the least value of a formula.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Peak {
    /// `None` if there is no bound. It is exact if the first place is, and else good to about 20 digits.
    pub value: Option<Rational>,
    pub places: Vec<Real>,
}

/// The values of the letter, from 0 to 1, for which some formulas are not negative.
#[derive(Clone, Debug, Default)]
pub struct Domain {
    /// Only those that may be negative somewhere.
    conditions: Vec<Polynomial>,
}

impl Domain {
    #[doc(hidden)]
    pub fn require(&mut self, formula: &Formula) {
        let sign = formula.above.times(&formula.below);
        let is_sure = sign_changes(sign.coefficients()) == 0
            && sign.sign_at(&middle(&Rational::ZERO, &Rational::ONE)).is_ge();
        if !is_sure && !self.conditions.contains(&sign) {
            self.conditions.push(sign);
        }
    }

    /// The coefficients of polynomials that must not be negative.
    #[doc(hidden)]
    pub fn conditions(&self) -> impl Iterator<Item = &[Integer]> {
        self.conditions.iter().map(Polynomial::coefficients)
    }

    pub fn contains(&self, point: &Rational) -> bool {
        (&Rational::ZERO..=&Rational::ONE).contains(&point)
            && self.conditions.iter().all(|condition| condition.sign_at(point).is_ge())
    }

    /// The pieces into which its ends and a polynomial's roots cut it: each as its start, a point inside, and its end.
    fn pieces(&self, cuts: &Polynomial, finds_all_fractions: bool) -> Vec<(Real, Rational, Real)> {
        let with = |all: Polynomial, one: &Polynomial| all.times(one).without_repeats();
        let marks = marks(&self.conditions.iter().fold(cuts.without_repeats(), with), finds_all_fractions);
        let pieces = marks
            .windows(2)
            .map(|pair| (pair[0].clone(), middle(&pair[0].high, &pair[1].low), pair[1].clone()));
        pieces.filter(|(_, inside, _)| self.contains(inside)).collect()
    }

    /// Its intervals, in order. A lone point is none.
    pub fn intervals(&self) -> Vec<(Real, Real)> {
        let mut intervals: Vec<(Real, Real)> = Vec::new();
        for (start, _, end) in self.pieces(&Polynomial::one(), false) {
            let start = intervals.pop_if(|last| last.1 == start).map_or(start, |last| last.0);
            intervals.push((start, end));
        }
        intervals
    }

    pub fn is_whole(&self) -> bool {
        self.intervals() == [(Rational::ZERO.into(), Rational::ONE.into())]
    }

    /// Where in it a formula has a value, in order. `None` if it has that value everywhere.
    pub fn solve(&self, formula: &Formula, value: &Rational) -> Option<Vec<Real>> {
        let gap =
            Some(formula.minus(&value.clone().into())).filter(|gap| !gap.is_zero())?.above.without_repeats();
        let mut ends: Vec<Real> =
            self.pieces(&gap, true).into_iter().flat_map(|(start, _, end)| [start, end]).collect();
        ends.dedup();
        ends.retain(|end| end.is_root_of(&gap));
        Some(ends)
    }

    /// `None` if the formula is constant.
    pub fn peak(&self, formula: &Formula, is_greatest: bool) -> Option<Peak> {
        let Formula { above, below } = &if is_greatest { formula.clone() } else { formula.negated() };
        let slope = Some(above.derivative().times(below).minus(&above.times(&below.derivative())));
        let (slope, poles) = (slope.filter(|slope| !slope.is_zero())?, below.without_repeats());
        // It only rises or only falls in each piece, so one end of each is a candidate.
        let pieces = self.pieces(&slope.times(&poles), false).into_iter();
        let mut tops: Vec<Real> = pieces
            .map(|(start, inside, end)| if slope.sign_at(&inside).is_gt() { end } else { start })
            .collect();
        tops.dedup();
        if tops.iter().any(|top| top.is_root_of(&poles)) {
            tops.retain(|top| top.is_root_of(&poles));
            return Some(Peak { value: None, places: tops });
        }
        let values: Vec<Rational> = tops.iter().map(|top| formula.at(&top.near())).collect::<Option<_>>()?;
        let best = if is_greatest { values.iter().max() } else { values.iter().min() }?;
        let slack = best.clone().abs() / Rational::from(1_u64 << 60);
        let is_tie = |(_, value): &(Real, &Rational)| (*value - best).abs() <= slack;
        let ties: Vec<_> = tops.into_iter().zip(&values).filter(is_tie).collect();
        Some(Peak { value: Some(ties[0].1.clone()), places: ties.into_iter().map(|(top, _)| top).collect() })
    }
}
