//! What a state carries about all the runs that lead to it: just enough for the question.

use std::cmp::Ordering;

use hashbrown::HashMap;
use ways_math::Rational;
use ways_python::Halt;
use ways_runtime::ops;

use super::Table;
use crate::ending::Change;
use crate::weight::{Amount, Weight};
use crate::worker::Worker;

/// A summary of a set of runs and their running totals. The default is that of no run.
///
/// Adding must not depend on the order, or the answer would depend on the threads.
pub trait Measure: Clone + Default + Send + Sync {
    /// Which end of the results is wanted, if only one is.
    const WANTS: Option<Ordering> = None;

    /// That of one run, whose total is 0.
    fn one() -> Self;

    /// Adds the runs of `from`, each continued by one step. A `factor` of `None` is 1.
    fn add_along(&mut self, from: &Self, factor: Option<&Weight>, change: &Change);

    /// The totals that it knows of, each with its weight if it knows that.
    fn totals(&self) -> Vec<(Amount, Weight)>;

    /// Roughly the memory that it holds besides its own.
    fn bytes(&self) -> usize;

    fn merge(&mut self, other: Self) {
        self.add_along(&other, None, &Change::NONE);
    }
}

/// For `count`: how much the runs weigh.
#[derive(Clone, Default)]
pub struct Ways(pub Weight);

impl Measure for Ways {
    fn one() -> Ways {
        Ways(Weight::ONE)
    }

    #[inline]
    fn add_along(&mut self, from: &Ways, factor: Option<&Weight>, _: &Change) {
        self.0.add_times(&from.0, factor);
    }

    fn totals(&self) -> Vec<(Amount, Weight)> {
        vec![(Amount::ZERO, self.0.clone())]
    }

    fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

/// For `mean`: their weight, and the sum of their totals by weight.
#[derive(Clone, Default)]
pub struct Moment {
    weight: Weight,
    sum: Rational,
}

impl Measure for Moment {
    fn one() -> Moment {
        Moment { weight: Weight::ONE, sum: Rational::ZERO }
    }

    fn add_along(&mut self, from: &Moment, factor: Option<&Weight>, change: &Change) {
        self.weight.add_times(&from.weight, factor);
        let mut sum = if change.keeps { from.sum.clone() } else { Rational::ZERO };
        if change.by != Amount::ZERO {
            sum += change.by.to_rational() * from.weight.to_rational();
        }
        if !sum.is_zero() {
            self.sum += factor.map_or_else(|| sum.clone(), |factor| &sum * factor.to_rational());
        }
    }

    /// Their mean stands for them all.
    fn totals(&self) -> Vec<(Amount, Weight)> {
        let mean = (!self.weight.is_zero()).then(|| &self.sum / self.weight.to_rational());
        mean.map(|mean| (mean.into(), self.weight.clone())).into_iter().collect()
    }

    fn bytes(&self) -> usize {
        2 * self.weight.bytes()
    }
}

/// For `min` and `max`: their least or their greatest total.
#[derive(Clone, Default, PartialEq)]
pub struct Best<const GREATEST: bool>(pub Option<Amount>);

impl<const GREATEST: bool> Measure for Best<GREATEST> {
    const WANTS: Option<Ordering> = Some(if GREATEST { Ordering::Greater } else { Ordering::Less });

    fn one() -> Self {
        Best(Some(Amount::ZERO))
    }

    #[inline]
    fn add_along(&mut self, from: &Self, _: Option<&Weight>, change: &Change) {
        if let Some(total) = from.0.as_ref().map(|total| change.apply(total))
            && self.0.as_ref().is_none_or(|best| Some(total.cmp(best)) == Self::WANTS)
        {
            self.0 = Some(total);
        }
    }

    fn totals(&self) -> Vec<(Amount, Weight)> {
        self.0.iter().map(|best| (best.clone(), Weight::ONE)).collect()
    }

    fn bytes(&self) -> usize {
        0
    }
}

/// For `tally`: the weight of each total.
#[derive(Clone, Default)]
pub enum Spread {
    #[default]
    None,
    One(Amount, Weight),
    Many(Box<HashMap<Amount, Weight>>),
}

impl Spread {
    #[inline]
    fn at(&mut self, total: Amount) -> &mut Weight {
        match self {
            Spread::None => *self = Spread::One(total.clone(), Weight::default()),
            Spread::One(only, weight) if *only != total => {
                *self = Spread::Many(Box::new([(only.clone(), std::mem::take(weight))].into()));
            }
            _ => {}
        }
        match self {
            Spread::One(_, weight) => weight,
            Spread::Many(weights) => weights.entry(total).or_default(),
            Spread::None => unreachable!("it was given a total above"),
        }
    }

    #[inline]
    fn for_each(&self, mut each: impl FnMut(&Amount, &Weight)) {
        match self {
            Spread::None => {}
            Spread::One(total, weight) => each(total, weight),
            Spread::Many(weights) => weights.iter().for_each(|(total, weight)| each(total, weight)),
        }
    }
}

impl Measure for Spread {
    fn one() -> Spread {
        Spread::One(Amount::ZERO, Weight::ONE)
    }

    #[inline]
    fn add_along(&mut self, from: &Spread, factor: Option<&Weight>, change: &Change) {
        from.for_each(|total, weight| self.at(change.apply(total)).add_times(weight, factor));
    }

    fn totals(&self) -> Vec<(Amount, Weight)> {
        let mut totals = Vec::new();
        self.for_each(|total, weight| totals.push((total.clone(), weight.clone())));
        totals
    }

    fn bytes(&self) -> usize {
        match self {
            Spread::None => 0,
            Spread::One(_, weight) => weight.bytes(),
            Spread::Many(weights) => {
                weights.capacity()
                    * (size_of::<(Amount, Weight)>() + weights.values().next().map_or(0, Weight::bytes))
            }
        }
    }
}

/// The measure of the ways with each ending.
#[derive(Clone, Default)]
pub struct Endings<M> {
    pub table: Table<M>,
    /// Whether loops that come back make the ways infinitely many. The table is then empty.
    pub are_endless: bool,
}

impl<M: Measure> Endings<M> {
    /// With `min` or `max`, how many endings are gathered before all but the best are let go.
    const MOST_FOR_BEST: usize = 1 << 12;

    #[inline]
    pub fn add(
        &mut self,
        worker: &mut Worker<'_>,
        ending: &[u8],
        from: &M,
        factor: Option<&Weight>,
        change: &Change,
    ) -> Result<(), Halt> {
        self.table.entry(ending).add_along(from, factor, change);
        match M::WANTS {
            Some(wanted) if self.table.len() > Self::MOST_FOR_BEST => self.keep_best(worker, wanted),
            _ => Ok(()),
        }
    }

    fn keep_best(&mut self, worker: &mut Worker<'_>, wanted: Ordering) -> Result<(), Halt> {
        let table = std::mem::take(&mut self.table);
        let mut values = Vec::new();
        for (place, (ending, measure)) in table.iter().enumerate() {
            for (total, _) in measure.totals() {
                values.push((worker.value_of(ending, &total)?, place));
            }
        }
        let rank = |a, b| ops::rank(&worker.machine.heap, a, b);
        let best = values
            .iter()
            .map(|&(value, _)| value)
            .reduce(|best, value| if rank(value, best) == wanted { value } else { best });
        for &(_, place) in
            values.iter().filter(|&&(value, _)| best.is_some_and(|best| rank(value, best).is_eq()))
        {
            *self.table.entry(table.key(place)) = table.values()[place].clone();
        }
        Ok(())
    }
}
