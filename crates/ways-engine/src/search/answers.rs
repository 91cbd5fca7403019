//! Each question, put to the solver.

use std::ops::ControlFlow;

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use ways_math::Natural;
use ways_network::{Id, Network, Node, Relation, Solution};
use ways_runtime::Value;
use ways_solver::Average;
use ways_trace::Chooser;

use super::{Search, Searched};
use crate::answers::Extreme;
use crate::numbers::{Dice, Weight};
use crate::worker::{Packed, Repeats};

/// What is wanted of the results.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    /// Only the number of ways.
    Count,
    /// Each result with its number of ways.
    Tally,
    /// Results that have the same mean and the same weight in all.
    Mean,
    /// Each result at least once.
    Different,
    /// At least this result.
    Best(Extreme),
}

/// A packed result, and for how many ways it stands or, with `chance`, its probability.
pub type Found = (Packed, Weight);

const GO_ON: Searched<ControlFlow<()>> = Ok(ControlFlow::Continue(()));

impl Search<'_, '_> {
    pub(super) fn packed(&mut self, solution: &[i64]) -> Searched<Packed> {
        let result = self.replay(solution)?;
        self.worker.keep_witness(result)?;
        Ok(self.worker.packed(result)?)
    }

    pub fn results(&mut self, wanted: Wanted) -> Searched<Vec<Found>> {
        let reading = &self.trace.result;
        let once = |results: Vec<Packed>| results.into_iter().map(|result| (result, Weight::ONE)).collect();
        if matches!(wanted, Wanted::Tally | Wanted::Mean)
            && let Some(found) =
                self.tally_by_hits()?.map_or_else(|| self.tally_by_complement(), |found| Ok(Some(found)))?
        {
            return Ok(found);
        }
        match (wanted, &reading.order) {
            (Wanted::Count, _) => {
                let ways = self.count()?;
                Ok(Vec::from_iter(
                    (!ways.is_zero()).then_some((self.worker.packed(Value::NONE)?, Weight::Whole(ways))),
                ))
            }
            (Wanted::Tally | Wanted::Mean, _) if self.has_classes() => {
                self.tally_classes()?.map_or_else(|| self.classes(false).map(once), Ok)
            }
            _ if self.has_classes() => self
                .among_results(|plain| plain.results(wanted))?
                .map_or_else(|| self.classes(false).map(once), Ok),
            (Wanted::Tally | Wanted::Mean, _) => self.tally(wanted),
            (Wanted::Best(which), Some(order)) => {
                let best = self.best(self.clues(), order.clone(), which)?;
                best.iter().map(|solution| Ok((self.packed(solution)?, Weight::ONE))).collect()
            }
            (Wanted::Best(_) | Wanted::Different, _) => self.different(usize::MAX).map(once),
        }
    }

    /// Where a result is a sum of terms, its mean may stand for all the results.
    fn tally(&mut self, wanted: Wanted) -> Searched<Vec<Found>> {
        let terms = self.trace.result.terms.as_deref().filter(|_| wanted == Wanted::Mean);
        let ((network, clues), threads) = (self.weighted()?, self.worker.threads);
        let mut solver = self.solver_of(&network, clues, self.trace.result.shown.clone());
        let found = self.in_turns(|_, work| match terms {
            Some(terms) => solver.average(terms, work, threads),
            None => solver.tally(work, threads).map(Average::Tally),
        })?;
        match found {
            Average::Tally(rows) => {
                let row = |(solution, ways): (Solution, Natural)| {
                    let result = self.packed(&solution)?;
                    if wanted == Wanted::Mean {
                        self.expect_number(&solution, &result)?;
                    }
                    Ok((result, self.weight_of(ways)))
                };
                rows.into_iter().map(row).collect()
            }
            Average::Mean(mean, ways) => {
                self.worker.machine.restore(self.start);
                let mean = self.worker.machine.heap.fraction(&mean);
                Ok(vec![(self.worker.packed(mean)?, self.weight_of(ways))])
            }
        }
    }

    pub fn count(&mut self) -> Searched<Natural> {
        if self.has_classes() {
            return Ok(self.count_classes()?.0);
        }
        let ways = match self.count_by_formulas()? {
            Some((ways, _)) => ways,
            None => self.count_by_hits()?.map_or_else(|| self.count_by_solver(), Ok)?,
        };
        Ok(ways * &self.trace.factor)
    }

    /// Leaves out the trace's factor.
    pub(super) fn count_by_solver(&mut self) -> Searched<Natural> {
        let (mut solver, threads) = (self.solver(self.clues(), Vec::new()), self.worker.threads);
        self.in_turns(|_, work| solver.count(work, threads))
    }

    fn best(&mut self, clues: Vec<Id>, order: Vec<Id>, which: Extreme) -> Searched<Option<Solution>> {
        let (mut solver, threads) = (self.solver(clues, order), self.worker.threads);
        let mut reported = None;
        self.in_turns(|search, work| {
            let outcome = solver.best(which == Extreme::Greatest, work, threads);
            if let Some(best) = solver.best_so_far().filter(|&best| reported.as_ref() != Some(best)) {
                // Whatever goes wrong here does so again, where it matters.
                if let Ok(Some(result)) = search.try_replay(best) {
                    search.worker.report_result(result);
                }
                reported = Some(best.clone());
            }
            outcome
        })
    }

    /// So many different results, packed and in order, or all of them. Among all, or under `up_to`, some may be equal.
    pub fn different(&mut self, enough: usize) -> Searched<Vec<Packed>> {
        if self.has_classes() {
            return self
                .among_results(|plain| plain.different(enough))?
                .map_or_else(|| self.classes(false), Ok);
        }
        self.different_in(self.space.network, self.clues(), enough)
    }

    fn different_in(&mut self, network: &Network, clues: Vec<Id>, enough: usize) -> Searched<Vec<Packed>> {
        let mut found = HashMap::new();
        let solver = self.solver_of(network, clues, self.trace.result.shown.clone());
        self.each_way(solver, |worker, result| {
            let Some(result) = result else { return GO_ON };
            let name = if enough == usize::MAX {
                worker.packed(result)
            } else {
                worker.canonical(result, Vec::new())
            };
            if let Entry::Vacant(place) = found.entry(name?) {
                worker.report_result(result);
                worker.keep_witness(result)?;
                place.insert(worker.packed(result)?);
            }
            Ok(if found.len() == enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        self.in_order(found.into_values().collect(), Repeats::Keep)
    }

    /// The packed result of each class under `up_to`, in order, found by filing every way.
    pub(super) fn classes(&mut self, only_counts: bool) -> Searched<Vec<Packed>> {
        self.worker.notes = Default::default();
        self.each_way(self.solver(self.clues(), self.space.shown.to_vec()), |worker, result| {
            if let Some(result) = result {
                worker.join_class(if only_counts { Value::NONE } else { result })?;
                worker.keep_witness(result)?;
            }
            GO_ON
        })?;
        let results = std::mem::take(&mut self.worker.notes.classes).results().map(<[u8]>::to_vec).collect();
        Ok(if only_counts { results } else { self.in_order(results, Repeats::Keep)? })
    }

    pub fn in_order(&mut self, results: Vec<Packed>, repeats: Repeats) -> Searched<Vec<Packed>> {
        self.worker.machine.restore(self.start);
        Ok(self.worker.sorted_results(results, repeats)?)
    }

    /// Results among which is the one to show for `--by`: the best item, and then the least result.
    pub fn best_by_item(&mut self, which: Extreme, most_ties: usize) -> Searched<Vec<Packed>> {
        let (trace, mut clues) = (self.trace, self.clues());
        let keys = match &trace.result.by_item {
            _ if self.has_classes() => {
                let best = self.among_results(|plain| plain.best_by_item(which, most_ties))?;
                return best.map_or_else(|| self.classes(false), Ok);
            }
            Some(keys) => &keys[usize::from(which == Extreme::Greatest)][..],
            None => return self.different(usize::MAX),
        };
        let order = [keys, trace.result.order.as_deref().unwrap_or_default()].concat();
        let Some(best) = self.best(clues.clone(), order, Extreme::Least)? else { return Ok(Vec::new()) };
        if trace.result.order.is_some() {
            return Ok(vec![self.packed(&best)?]);
        }
        let mut network = self.space.network.clone();
        for (&key, value) in keys.iter().zip(Chooser::new(trace).values(&best, keys)) {
            clues.extend(network.add(Node::Compare([(1, key)].into(), Relation::Equal, value)));
        }
        self.different_in(&network, clues, most_ties)
    }

    pub fn sample(&mut self, how_many: usize, mut dice: Dice) -> Searched<Vec<Packed>> {
        let drawn = if !self.weights().is_empty() {
            self.sample_by_solver(how_many, &mut dice)?
        } else if !self.has_classes() {
            let drawn = self.sample_by_formulas(how_many, &mut dice)?;
            drawn.map_or_else(|| self.sample_by_solver(how_many, &mut dice), Ok)?
        } else if let Some(drawn) = self.sample_classes(how_many, &mut dice)? {
            drawn
        } else {
            let classes = self.classes(false)?;
            let draw = |_| classes[usize::try_from(dice.below(&classes.len().into())).unwrap_or(0)].clone();
            return Ok((0..if classes.is_empty() { 0 } else { how_many }).map(draw).collect());
        };
        drawn.iter().map(|solution| self.packed(solution)).collect()
    }

    pub(super) fn sample_by_solver(&mut self, how_many: usize, dice: &mut Dice) -> Searched<Vec<Solution>> {
        let (network, clues) = self.weighted()?;
        let mut solver = self.solver_of(&network, clues, Vec::new());
        self.in_turns(|_, work| solver.sample(how_many, work, &mut |bound| dice.below(bound)))
    }
}
