//! Carries a total beside the states although the steps read it, if they only compare it with other integers.
//!
//! ```python
//! total += label(x, y)
//! require(total <= root * root)
//! ```
//!
//! All the totals up to the bound take this step alike, so it is made once, and shifts that part of a histogram.
//!
//! A step costs far more than one by a recipe. So this is tried only on a walk that has turned out large, and given
//! up if the states have few totals.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use ways_machine::Halt;
use ways_machine::folds::FoldLesson;
use ways_math::trial::{self, Threshold};
use ways_runtime::Value;

use super::{Expansion, ThreadState, Walk};
use crate::numbers::SplitTable;
use crate::walk::measures::{Extent, Measure};
use crate::worker::{AttemptError, Explorer, Task, Visitor, Worker};

/// A walk is large once it has passed so many states, or has an eighth as many in one layer.
const MANY_STATES: Threshold<u64> = Threshold { usual: 1 << 15, on_trial: 16 };
const SAMPLE: usize = 64;
/// How many values a sum must show in the sample, and how many sums get a try.
const FEWEST_VALUES: Threshold<usize> = Threshold { usual: 12, on_trial: 2 };
const MOST_SUMS: usize = 3;
/// The totals that a step has to carry to be worth it. The first layers have few, so one more is due after each so many steps.
const TOTALS_FOR_A_STEP: u64 = 12;
const STEPS_OF_GRACE: Threshold<u64> = Threshold { usual: 100_000, on_trial: 1000 };

/// The steps so far, and the totals that they have carried.
#[derive(Default)]
pub(super) struct Yield {
    steps: AtomicU64,
    totals: AtomicU64,
}

impl Yield {
    pub fn is_poor(&self) -> bool {
        let (steps, grace) = (self.steps.load(Relaxed), STEPS_OF_GRACE.get());
        let due = (1.0 + steps as f64 / grace as f64).min(TOTALS_FOR_A_STEP as f64);
        steps > grace / 8 && (self.totals.load(Relaxed) as f64) < due * steps as f64
    }

    pub fn is_good(&self) -> bool {
        self.totals.load(Relaxed) > TOTALS_FOR_A_STEP * self.steps.load(Relaxed)
    }
}

pub(super) fn is_large(passed: u64, in_layer: usize) -> bool {
    passed.max(8 * in_layer as u64) >= MANY_STATES.get()
}

/// Hands on only the totals that have gone the way of the run.
struct InRange<'e, M> {
    expansion: Expansion<'e, M>,
    greatest: i64,
}

impl<M: Measure> InRange<'_, M> {
    fn cut<T>(
        &mut self,
        worker: &mut Worker<'_>,
        then: impl FnOnce(Expansion<'_, M>, &mut Worker<'_>) -> T,
    ) -> T {
        let Expansion { walk, gathered, key, from, depth } = &mut self.expansion;
        let top = worker.machine.top_of_range();
        worker.machine.end_range();
        let part = (top < self.greatest).then(|| from.within(i64::MIN..=top));
        let outcome = then(
            Expansion { walk, gathered, key, from: part.as_ref().unwrap_or(from), depth: *depth },
            worker,
        );
        self.greatest = top;
        outcome
    }
}

impl<M: Measure> Visitor for InRange<'_, M> {
    fn way(
        &mut self,
        worker: &mut Worker<'_>,
        explorer: &Explorer,
        result: Value,
    ) -> Result<(), AttemptError> {
        self.cut(worker, |mut expansion, worker| expansion.way(worker, explorer, result))
    }

    fn dropped(&mut self, worker: &mut Worker<'_>) -> Result<(), Halt> {
        self.greatest = worker.machine.top_of_range();
        Ok(())
    }

    fn takes(&mut self, worker: &mut Worker<'_>, explorer: &Explorer) -> Result<bool, AttemptError> {
        // Each option has a range of its own, so a run cannot go on to the next pick.
        let is_taken = self.cut(worker, |mut expansion, worker| expansion.takes(worker, explorer))?;
        if is_taken { Ok(true) } else { Err(Halt::from(FoldLesson::NoLateTotal).into()) }
    }
}

impl<M: Measure> Walk<'_, M> {
    /// The lesson that some sums are worth a try. Those that vary most go first.
    pub(super) fn look_for_sums(&self, worker: &mut Worker<'_>, states: &SplitTable<M>) -> Result<(), Halt> {
        let mut values = BTreeMap::<_, BTreeSet<i64>>::new();
        for place in (0..states.len()).step_by(states.len().div_ceil(SAMPLE)) {
            self.origin.read(worker, states.key(place))?;
            for (slot, value) in worker.machine.sums() {
                values.entry(slot).or_default().insert(value);
            }
        }
        let mut sums = Vec::from_iter(values.into_iter().filter(|(_, all)| all.len() >= FEWEST_VALUES.get()));
        sums.sort_by_key(|(_, all)| all.len());
        let slots = Vec::from_iter(sums.drain(sums.len().saturating_sub(MOST_SUMS)..).map(|(slot, _)| slot));
        if slots.is_empty() { Ok(()) } else { Err(FoldLesson::Sums(slots).into()) }
    }

    /// Takes each option of a state once for each range of its totals.
    pub(super) fn expand_in_ranges(
        &self,
        worker: &mut Worker<'_>,
        thread: &mut ThreadState<M>,
        (key, all): (&[u8], &M),
        depth: usize,
    ) -> Result<(), AttemptError> {
        let (rules, mut left) = (self.origin.rules(), vec![(Task::default(), None)]);
        while let Some((task, part)) = left.pop() {
            let from = part.as_ref().unwrap_or(all);
            let Extent { least, greatest, worth } =
                from.extent().ok_or_else(|| Halt::from(FoldLesson::NoLateTotal))?;
            let expansion =
                Expansion { walk: self, gathered: &mut thread.gathered, key: &mut thread.key, from, depth };
            let (mut visitor, mut steps) = (InRange { expansion, greatest }, 0);
            let stop = self.origin.resume(worker, key)?;
            thread.explorer.begin(worker, rules, stop, &task, &mut visitor)?;
            loop {
                visitor.greatest = greatest;
                worker.machine.begin_range(least, greatest);
                let is_done = thread.explorer.explore(worker, rules, &mut visitor, worker.machine.work + 1);
                worker.machine.end_range();
                let (false, Some((option, _))) = (is_done?, thread.explorer.first_choice()) else { break };
                if visitor.greatest < greatest {
                    trial::reach("a total in ranges");
                    left.push((
                        Task::of_options(option..option + 1),
                        Some(from.within(visitor.greatest + 1..=greatest)),
                    ));
                }
                steps += 1;
            }
            self.ranges.steps.fetch_add(steps, Relaxed);
            self.ranges.totals.fetch_add(if part.is_none() { steps * worth as u64 } else { 0 }, Relaxed);
        }
        Ok(())
    }
}
