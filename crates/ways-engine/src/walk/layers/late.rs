//! Carries a total beside the states although a clue reads it, if that happens only after the last pick.
//!
//! ```python
//! require(sum(row) % 11 == 4)
//! ```
//!
//! A state for each sum costs far more than a place in a histogram. So the states carry the weight of each sum, as for a
//! `tally`. A run that then reads its total is made again for each.
//!
//! With alike picks it may then pick again, as long as such steps are the exception.

use std::sync::atomic::Ordering::Relaxed;

use ways_machine::Halt;
use ways_machine::folds::FoldLesson;
use ways_machine::keys::Lesson;
use ways_math::trial;
use ways_runtime::Value;

use super::{Expansion, Mode, ThreadState, Walk, Walked, walk_with_measure};
use crate::numbers::{Amount, SplitTable};
use crate::walk::Origin;
use crate::walk::measures::{Endings, Measure, Spread};
use crate::worker::{AttemptError, Change, Explorer, Goal, Task, Visitor, Worker};

/// For the totals of one state.
const MOST_BYTES: usize = 4 << 20;
/// The pilot tries only so many of a state's totals.
const TOTALS_FOR_A_PILOT: usize = 16;
const FEW_SPLITS: u64 = 16;

pub(super) fn walk_with_late_total<M: Measure>(
    worker: &mut Worker<'_>,
    origin: &Origin<'_>,
    goal: Goal,
    mode: Mode,
) -> Result<Option<Walked<M>>, AttemptError> {
    // Weights would be wasted on the best result. A graph has no measures while it is built.
    let walked =
        if M::WANTS.is_none() { walk_with_measure::<Spread>(worker, origin, goal, mode)? } else { None };
    let (spreads, statistics) = walked.ok_or_else(|| Halt::from(FoldLesson::NoLateTotal))?;
    let mut endings = Endings::<M>::default();
    for (ending, spread) in spreads.table.iter() {
        for (by, weight) in spread.totals() {
            endings.table.entry(ending).add_along(&M::one(), Some(&weight), &Change { keeps: false, by });
        }
    }
    Ok(Some((endings, statistics)))
}

/// Takes a run that has read its total to its end.
struct Ending<'e, M> {
    expansion: Expansion<'e, M>,
    picks_again: bool,
}

impl<M: Measure> Visitor for Ending<'_, M> {
    fn way(
        &mut self,
        worker: &mut Worker<'_>,
        explorer: &Explorer,
        result: Value,
    ) -> Result<(), AttemptError> {
        self.expansion.way(worker, explorer, result)
    }

    fn dropped(&mut self, worker: &mut Worker<'_>) -> Result<(), Halt> {
        self.expansion.dropped(worker)
    }

    fn takes(&mut self, worker: &mut Worker<'_>, explorer: &Explorer) -> Result<bool, AttemptError> {
        if self.expansion.walk.origin.codec.policy().has_alike_picks() {
            return self.expansion.takes(worker, explorer);
        }
        self.picks_again = true;
        Ok(true)
    }
}

impl<M: Measure> Walk<'_, M> {
    /// Totals that are nearly all different are better in the states, where threads can share them out.
    pub(super) fn check_late_total(&self, states: &SplitTable<M>, arrivals: u64) -> Result<(), Halt> {
        let is_huge = states.last_value().is_some_and(|measure| measure.bytes() > MOST_BYTES);
        let is_the_rule = self.origin.codec.policy().has_alike_picks()
            && 2 * self.splits.load(Relaxed) > arrivals + FEW_SPLITS;
        if (is_huge || is_the_rule || self.ranges.is_poor())
            && self.origin.codec.policy().late_total().is_some()
        {
            Err(FoldLesson::NoLateTotal.into())
        } else {
            Ok(())
        }
    }

    pub(super) fn is_for_late_total(&self, lesson: &Lesson) -> bool {
        matches!(*lesson, Lesson::Needs { slot, .. } if Some(slot) == self.origin.codec.policy().late_total())
    }

    /// A state may wait for a card that only a forgotten value meets, and then runs on when it is read. Which card it
    /// draws next can depend on whether its total is known, so its options would not be the same for each total.
    fn stops_at_once(&self, worker: &mut Worker<'_>, key: &[u8], again: &mut Vec<u8>) -> Result<bool, Halt> {
        self.origin.resume(worker, key)?;
        again.clear();
        Ok(self.origin.codec.write_state(&mut worker.machine, again).is_ok() && again == key)
    }

    /// Takes the option at which the explorer has stopped once for each total, and then the options after it.
    pub(super) fn split_by_total(
        &self,
        worker: &mut Worker<'_>,
        thread: &mut ThreadState<M>,
        states: &SplitTable<M>,
        depth: usize,
        place: usize,
        lesson: Box<Lesson>,
    ) -> Result<(), AttemptError> {
        let Some((option, end)) = thread.explorer.only_pick().filter(|_| self.goal != Goal::Outcomes) else {
            return Err(Halt::Lesson(lesson).into());
        };
        if self.origin.codec.policy().has_alike_picks()
            && !self.stops_at_once(worker, states.key(place), &mut thread.key)?
        {
            return Err(Halt::Lesson(lesson).into());
        }
        let (rules, mut totals) = (self.origin.rules(), states.value(place).totals());
        totals.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let step = if self.mode == Mode::Pilot { totals.len().div_ceil(TOTALS_FOR_A_PILOT) } else { 1 };
        for (total, weight) in totals.into_iter().step_by(step) {
            let mut from = M::default();
            from.add_along(&M::one(), Some(&weight), &Change::RESET);
            let expansion = Expansion {
                walk: self,
                gathered: &mut thread.gathered,
                key: &mut thread.key,
                from: &from,
                depth,
            };
            let mut visitor = Ending { expansion, picks_again: false };
            worker.machine.clear_to(&self.origin.base);
            let Amount::Small(total) = total else { return Err(Halt::Lesson(lesson).into()) };
            let total = worker.machine.heap.int(total);
            let stop = self
                .origin
                .codec
                .read_state_with(&mut worker.machine, states.key(place), total)?
                .map_or_else(|| worker.advance(), Ok)?;
            thread.explorer.begin(
                worker,
                rules,
                stop,
                &Task::of_options(option..option + 1),
                &mut visitor,
            )?;
            thread.explorer.explore(worker, rules, &mut visitor, u64::MAX)?;
            if visitor.picks_again {
                return Err(Halt::Lesson(lesson).into());
            }
        }
        self.splits.fetch_add(1, Relaxed);
        trial::reach("a late total");
        thread.unfinished.push((place, Task::of_options(option + 1..end)));
        Ok(())
    }
}
