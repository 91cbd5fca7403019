//! What a state carries about all the runs that lead to it: just enough for the question.

mod histogram;
mod spread;
mod ways;

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use ways_machine::Halt;
use ways_runtime::{Heap, Value, ops};

use crate::numbers::{Amount, Table, Weight};
use crate::worker::{Change, Goal, Worker};

pub use spread::{Reach, Spread};
pub use ways::Ways;

/// The least and the greatest of some totals, and about how many states they save.
pub struct Extent {
    pub least: i64,
    pub greatest: i64,
    pub worth: usize,
}

/// A summary of a set of runs and their running totals. The default is that of no run.
///
/// Adding must not depend on the order, or the answer would depend on the threads.
pub trait Measure: Clone + Default + Send + Sync {
    /// Which end of the results is wanted, if only one is.
    const WANTS: Option<Ordering> = None;

    /// Whether its totals are those of real ways.
    const KNOWS_RESULTS: bool = true;

    /// That of one run, whose total is 0.
    fn one() -> Self;

    /// Adds the runs of `from`, each continued by one step. A `factor` of `None` is 1.
    fn add_along(&mut self, from: &Self, factor: Option<&Weight>, change: &Change);

    /// The totals that it knows of, each with its weight if it knows that.
    fn totals(&self) -> Vec<(Amount, Weight)>;

    /// `None` unless it keeps each total apart, and all are small integers.
    fn extent(&self) -> Option<Extent> {
        None
    }

    /// Of one that has an extent: the runs with these totals.
    fn within(&self, _: RangeInclusive<i64>) -> Self {
        Self::default()
    }

    /// Roughly the memory that it holds besides its own.
    fn bytes(&self) -> usize;

    /// The length of its denominator, in words.
    fn grain(&self) -> usize {
        0
    }

    /// Cancels what its numerators and denominators have in common.
    fn reduce(&mut self) {}

    fn merge(&mut self, other: Self) {
        self.add_along(&other, None, &Change::NONE);
    }
}

/// For `mean`: their weight, and the sum of their totals by weight, as what was added and what was taken away.
#[derive(Clone, Default)]
pub struct Moment {
    pub weight: Weight,
    pub gains: Weight,
    pub losses: Weight,
}

impl Measure for Moment {
    const KNOWS_RESULTS: bool = false;

    fn one() -> Moment {
        Moment { weight: Weight::ONE, ..Moment::default() }
    }

    fn add_along(&mut self, from: &Moment, factor: Option<&Weight>, change: &Change) {
        self.weight.add_times(&from.weight, factor);
        for (sum, earlier) in [(&mut self.gains, &from.gains), (&mut self.losses, &from.losses)] {
            if change.keeps && !earlier.is_zero() {
                sum.add_times(earlier, factor);
            }
        }
        if change.by != Amount::ZERO {
            let sum = if change.by > Amount::ZERO { &mut self.gains } else { &mut self.losses };
            let size = change.by.size();
            sum.add_times(
                &from.weight,
                Some(factor.map(|factor| factor.times(&size)).as_ref().unwrap_or(&size)),
            );
        }
    }

    /// Their mean stands for them all.
    fn totals(&self) -> Vec<(Amount, Weight)> {
        let sum = self.gains.to_rational() - self.losses.to_rational();
        let mean = (!self.weight.is_zero()).then(|| sum / self.weight.to_rational());
        mean.map(|mean| (mean.into(), self.weight.clone())).into_iter().collect()
    }

    fn bytes(&self) -> usize {
        self.weight.bytes() + self.gains.bytes() + self.losses.bytes()
    }

    fn grain(&self) -> usize {
        self.weight.grain()
    }

    fn reduce(&mut self) {
        [&mut self.weight, &mut self.gains, &mut self.losses].into_iter().for_each(Weight::reduce);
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

/// Decides when to put weights in lowest terms. With dice that never pays; with an urn it keeps them tiny.
#[derive(Default)]
pub struct Reducer {
    /// The length of denominator up to which it is not worth another try.
    patience: usize,
}

impl Reducer {
    /// Tries one of the measures each time that their denominators have doubled in length.
    /// Tries one measure, and says whether the others should be reduced too.
    pub fn consider<M: Measure>(&mut self, trial: &mut M) -> bool {
        let before = trial.grain();
        if before <= self.patience.max(2) {
            return false;
        }
        trial.reduce();
        self.patience = 2 * trial.grain();
        self.patience <= before
    }
}

/// The measure of the ways with each ending.
#[derive(Clone, Default)]
pub struct Endings<M> {
    pub table: Table<M>,
    /// Whether loops that come back leave the question without a finite answer. The table is then incomplete.
    pub are_endless: bool,
}

impl<M: Measure> Endings<M> {
    /// With `min` or `max`, how many endings are gathered before all but the best are let go.
    const MOST_FOR_BEST: usize = 1 << 12;

    pub fn endless() -> Endings<M> {
        Endings { are_endless: true, ..Endings::default() }
    }

    #[inline]
    pub fn add(
        &mut self,
        worker: &mut Worker<'_>,
        (goal, ending): (Goal, &[u8]),
        from: &M,
        factor: Option<&Weight>,
        change: &Change,
    ) -> Result<(), Halt> {
        let (place, _) = self.table.place(ending);
        self.table.values_mut()[place].add_along(from, factor, change);
        if M::KNOWS_RESULTS && goal == Goal::Results && worker.is_due_to_look() {
            self.report(worker, place);
        }
        match M::WANTS {
            Some(wanted) if self.table.len() > Self::MOST_FOR_BEST => self.keep_best(worker, wanted),
            _ => Ok(()),
        }
    }

    /// Tells whoever watches the question what it has found.
    #[cold]
    fn report(&self, worker: &mut Worker<'_>, newest: usize) {
        let mut best = None;
        for place in if worker.begin_look() { newest..newest + 1 } else { 0..self.table.len() } {
            for (total, _) in self.table.values()[place].totals() {
                let Ok(result) = worker.value_of(self.table.key(place), &total) else { return };
                let beats = |best| Some(ops::rank(&worker.machine.heap, result, best)) == M::WANTS;
                match M::WANTS {
                    _ if !worker.is_looking() => return,
                    Some(_) => best = best.filter(|&best| !beats(best)).or(Some(result)),
                    None => worker.report_result(result),
                }
            }
        }
        best.into_iter().for_each(|best| worker.report_result(best));
    }

    fn keep_best(&mut self, worker: &mut Worker<'_>, wanted: Ordering) -> Result<(), Halt> {
        let table = std::mem::take(&mut self.table);
        let mut values = Vec::new();
        for (ending, measure) in table.iter() {
            // A measure that wants one end knows of at most one total.
            values
                .push(measure.totals().pop().map(|(total, _)| worker.value_of(ending, &total)).transpose()?);
        }
        for ((ending, measure), is_best) in table.iter().zip(are_best(&worker.machine.heap, &values, wanted))
        {
            if is_best {
                *self.table.entry(ending) = measure.clone();
            }
        }
        Ok(())
    }
}

/// For each value, whether it is there and no other is further towards the wanted end.
pub fn are_best(heap: &Heap, values: &[Option<Value>], wanted: Ordering) -> Vec<bool> {
    let rank = |a, b| ops::rank(heap, a, b);
    let best = values
        .iter()
        .flatten()
        .copied()
        .reduce(|best, value| if rank(value, best) == wanted { value } else { best });
    values
        .iter()
        .map(|value| value.zip(best).is_some_and(|(value, best)| rank(value, best).is_eq()))
        .collect()
}
