//! The measures that keep every total apart, for `tally` and `solve`.

use std::ops::RangeInclusive;

use hashbrown::HashMap;

use super::histogram::Histogram;
use super::{Extent, Measure};
use crate::numbers::{Amount, Weight};
use crate::worker::Change;

/// For `tally`: the weight of each total.
#[derive(Clone, Default)]
pub enum Spread {
    #[default]
    None,
    One(Amount, Weight),
    Scattered(Box<HashMap<Amount, Weight>>),
    /// Integers that lie few steps apart.
    Dense(Box<Histogram>),
}

impl Spread {
    /// Fewer totals than this are not worth a histogram.
    const FEW: usize = 4;

    #[inline]
    pub fn add_one(&mut self, total: Amount, weight: &Weight, factor: Option<&Weight>) {
        match self {
            Spread::None => {
                let mut sum = Weight::default();
                sum.add_times(weight, factor);
                *self = Spread::One(total, sum);
            }
            Spread::One(only, sum) if *only == total => sum.add_times(weight, factor),
            _ => self.add_among_several(total, weight, factor),
        }
    }

    fn add_among_several(&mut self, total: Amount, weight: &Weight, factor: Option<&Weight>) {
        if let (Spread::Dense(histogram), Amount::Small(total)) = (&mut *self, &total)
            && histogram.add_one(*total, weight, factor)
        {
            return;
        }
        let mut weights = match std::mem::take(self) {
            Spread::Scattered(weights) => weights,
            other => Box::new(other.totals().into_iter().collect()),
        };
        let known = weights.len();
        weights.entry(total).or_default().add_times(weight, factor);
        let has_doubled =
            weights.len() > known && weights.len() >= Spread::FEW && weights.len().is_power_of_two();
        *self = match has_doubled.then(|| Histogram::of(&weights)).flatten() {
            Some(histogram) => Spread::Dense(Box::new(histogram)),
            None => Spread::Scattered(weights),
        };
    }

    fn add_histogram(&mut self, from: &Histogram, factor: Option<&Weight>, by: &Amount) {
        if let Amount::Small(by) = *by {
            if let Spread::Dense(own) = self {
                if own.add(from, factor, by) {
                    return;
                }
            } else if self.len() <= from.len()
                && let mut own = Histogram::default()
                && own.add(from, factor, by)
            {
                let earlier = std::mem::replace(self, Spread::Dense(Box::new(own)));
                return self.add_along(&earlier, None, &Change::NONE);
            }
        }
        from.totals().for_each(|(total, weight)| self.add_one(total.plus(by), &weight, factor));
    }

    fn len(&self) -> usize {
        match self {
            Spread::None => 0,
            Spread::One(..) => 1,
            Spread::Scattered(weights) => weights.len(),
            Spread::Dense(histogram) => histogram.len(),
        }
    }

    #[inline(never)]
    fn add_any(&mut self, from: &Spread, factor: Option<&Weight>, change: &Change) {
        match from {
            Spread::None => {}
            Spread::One(total, weight) => self.add_one(change.apply(total), weight, factor),
            Spread::Scattered(weights) => {
                weights.iter().for_each(|(total, weight)| self.add_one(change.apply(total), weight, factor))
            }
            Spread::Dense(histogram) if change.keeps => self.add_histogram(histogram, factor, &change.by),
            Spread::Dense(histogram) => self.add_one(change.by.clone(), &histogram.weight(), factor),
        }
    }
}

impl Measure for Spread {
    fn one() -> Spread {
        Spread::One(Amount::ZERO, Weight::ONE)
    }

    #[inline(always)]
    fn add_along(&mut self, from: &Spread, factor: Option<&Weight>, change: &Change) {
        match from {
            Spread::One(total, weight) => self.add_one(change.apply(total), weight, factor),
            _ => self.add_any(from, factor, change),
        }
    }

    fn totals(&self) -> Vec<(Amount, Weight)> {
        match self {
            Spread::None => Vec::new(),
            Spread::One(total, weight) => vec![(total.clone(), weight.clone())],
            Spread::Scattered(weights) => {
                weights.iter().map(|(total, weight)| (total.clone(), weight.clone())).collect()
            }
            Spread::Dense(histogram) => histogram.totals().collect(),
        }
    }

    fn extent(&self) -> Option<Extent> {
        let small = |total: &Amount| if let Amount::Small(total) = *total { Some(total) } else { None };
        match self {
            Spread::None => None,
            Spread::One(total, _) => {
                small(total).map(|only| Extent { least: only, greatest: only, worth: 1 })
            }
            Spread::Scattered(weights) => Some(Extent {
                least: weights.keys().try_fold(i64::MAX, |least, total| Some(least.min(small(total)?)))?,
                greatest: weights.keys().filter_map(small).max()?,
                // A total in a map costs much of what a state does.
                worth: weights.len().div_ceil(2),
            }),
            Spread::Dense(histogram) => histogram.extent(),
        }
    }

    fn within(&self, totals: RangeInclusive<i64>) -> Spread {
        if let Spread::Dense(histogram) = self {
            return histogram.within(totals).map_or(Spread::None, |part| Spread::Dense(Box::new(part)));
        }
        let mut part = Spread::None;
        for (total, weight) in self.totals() {
            if matches!(total, Amount::Small(total) if totals.contains(&total)) {
                part.add_one(total, &weight, None);
            }
        }
        part
    }

    fn bytes(&self) -> usize {
        match self {
            Spread::None => 0,
            Spread::One(_, weight) => weight.bytes(),
            Spread::Scattered(weights) => {
                weights.capacity()
                    * (size_of::<(Amount, Weight)>() + weights.values().next().map_or(0, Weight::bytes))
            }
            Spread::Dense(histogram) => histogram.bytes(),
        }
    }

    fn grain(&self) -> usize {
        match self {
            Spread::None => 0,
            Spread::One(_, weight) => weight.grain(),
            Spread::Scattered(weights) => weights.values().map(Weight::grain).max().unwrap_or(0),
            Spread::Dense(histogram) => histogram.grain(),
        }
    }

    fn reduce(&mut self) {
        match self {
            Spread::None => {}
            Spread::One(_, weight) => weight.reduce(),
            Spread::Scattered(weights) => weights.values_mut().for_each(Weight::reduce),
            Spread::Dense(histogram) => histogram.reduce(),
        }
    }
}

/// For `solve`: which totals occur. Its weights mean nothing.
#[derive(Clone, Default)]
pub struct Reach(pub Spread);

impl Measure for Reach {
    fn one() -> Reach {
        Reach(Spread::one())
    }

    #[inline]
    fn add_along(&mut self, from: &Reach, _: Option<&Weight>, change: &Change) {
        self.0.add_along(&from.0, None, change);
    }

    fn totals(&self) -> Vec<(Amount, Weight)> {
        self.0.totals()
    }

    fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use rand_core::{RngCore, SeedableRng};
    use ways_math::{Natural, Rational};

    use super::*;

    /// Sums of spreads, shifted near and far and scaled, so that each form meets each other form.
    #[test]
    fn generated_sums_match_plain_fractions() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(5);
        let mut below = |bound: usize| random.next_u64() as usize % bound;
        let mut histograms = 0;
        for round in 0..300 {
            let unit = [1, 1, 6, 200, 1 << 58][round % 5];
            let mut pool = vec![(Spread::one(), BTreeMap::from([(Amount::ZERO, Rational::ONE)]))];
            for _ in 0..9 {
                let (mut spread, mut plain) = (Spread::None, BTreeMap::new());
                for _ in 0..1 + below(6) {
                    let by = match below(40) {
                        0 => Rational::from_parts(1.into(), 2u8.into()).into(),
                        1 => Amount::Small([i64::MAX - 9, i64::MIN + 9, 100, 5000][below(4)]),
                        2 => Amount::Small(unit / [2, 3][below(2)]),
                        _ => Amount::Small(unit * (below(9) as i64 - 4)),
                    };
                    let size = Natural::from(1 + below(7)).pow([1, 1, 20, 45][below(4)]);
                    let factor = match below(2 + round % 2) {
                        0 => None,
                        1 => Some(Weight::Whole(size)),
                        _ => Some(Weight::ratio((1 + below(5)).into(), size)),
                    };
                    let change = Change { keeps: below(12) > 0, by };
                    let (from, plain_from) = &pool[pool.len() - 1 - below(2).min(pool.len() - 1)];
                    spread.add_along(from, factor.as_ref(), &change);
                    for (total, weight) in plain_from {
                        *plain.entry(change.apply(total)).or_insert(Rational::ZERO) +=
                            weight * factor.as_ref().map_or(Rational::ONE, Weight::to_rational);
                    }
                }
                if below(4) == 0 {
                    spread.reduce();
                }
                let totals = spread.totals().into_iter().map(|(total, weight)| (total, weight.to_rational()));
                assert_eq!(totals.collect::<BTreeMap<_, _>>(), plain, "round {round}");
                histograms += usize::from(matches!(spread, Spread::Dense(_)));
                pool.push((spread, plain));
            }
        }
        assert!(histograms > 600, "only {histograms} histograms were tried");
    }
}
