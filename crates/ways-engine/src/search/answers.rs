//! Each question, put to the solver.

use std::ops::ControlFlow;

use hashbrown::HashMap;
use ways_math::Natural;
use ways_python::trace::Chooser;
use ways_runtime::{Value, ops};
use ways_solver::{Id, Network, Node, Relation, Solution};

use super::{Search, Searched};
use crate::walk::Dice;
use crate::{Extreme, Shown};

/// What is wanted of the results.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    /// Only the number of ways.
    Count,
    /// Each result with its number of ways.
    Tally,
    /// Each result at least once.
    Different,
    /// At least this result.
    Best(Extreme),
}

/// A packed result, and for how many ways it stands.
pub type Found = (Vec<u8>, Natural);

const GO_ON: Searched<ControlFlow<()>> = Ok(ControlFlow::Continue(()));

impl Search<'_, '_> {
    pub fn has_classes(&self) -> bool {
        self.trace.symmetry.is_some()
    }

    fn packed(&mut self, solution: &[i64]) -> Searched<Vec<u8>> {
        let result = self.replay(solution)?;
        self.worker.keep_witness(result)?;
        Ok(self.worker.packed(result)?)
    }

    pub fn results(&mut self, wanted: Wanted) -> Searched<Vec<Found>> {
        let (reading, threads) = (&self.trace.result, self.worker.threads);
        let once = |results: Vec<Vec<u8>>| results.into_iter().map(|result| (result, Natural::ONE)).collect();
        match (wanted, &reading.order) {
            _ if self.has_classes() => self.classes(wanted == Wanted::Count).map(once),
            (Wanted::Count, _) => {
                let ways = self.count()?;
                Ok(Vec::from_iter((!ways.is_zero()).then_some((self.worker.packed(Value::NONE)?, ways))))
            }
            (Wanted::Tally, _) => {
                let mut solver = self.solver(self.clues(), reading.shown.clone());
                let rows = self.in_turns(|_, work| solver.tally(work, threads))?;
                rows.into_iter().map(|(solution, ways)| Ok((self.packed(&solution)?, ways))).collect()
            }
            (Wanted::Best(which), Some(order)) => {
                let best = self.best(self.clues(), order.clone(), which)?;
                best.iter().map(|solution| Ok((self.packed(solution)?, Natural::ONE))).collect()
            }
            (Wanted::Best(_) | Wanted::Different, _) => self.different(usize::MAX).map(once),
        }
    }

    pub fn count(&mut self) -> Searched<Natural> {
        let (mut solver, threads) = (self.solver(self.clues(), Vec::new()), self.worker.threads);
        Ok(self.in_turns(|_, work| solver.count(work, threads))? * &self.trace.factor)
    }

    fn best(&mut self, clues: Vec<Id>, order: Vec<Id>, which: Extreme) -> Searched<Option<Solution>> {
        let (mut solver, threads) = (self.solver(clues, order), self.worker.threads);
        self.in_turns(|_, work| solver.best(which == Extreme::Greatest, work, threads))
    }

    /// Up to so many different results, packed and in no order.
    pub fn different(&mut self, enough: usize) -> Searched<Vec<Vec<u8>>> {
        self.different_in(&self.trace.network, self.clues(), enough)
    }

    fn different_in(&mut self, network: &Network, clues: Vec<Id>, enough: usize) -> Searched<Vec<Vec<u8>>> {
        let mut found = HashMap::new();
        let solver = self.solver_of(network, clues, self.trace.result.shown.clone());
        self.each_way(solver, |worker, result| {
            let Some(result) = result else { return GO_ON };
            if let hashbrown::hash_map::Entry::Vacant(place) =
                found.entry(worker.canonical(result, Vec::new())?)
            {
                worker.keep_witness(result)?;
                place.insert(worker.packed(result)?);
            }
            Ok(if found.len() == enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(found.into_values().collect())
    }

    /// The packed result of each class under `up_to`, in order.
    pub fn classes(&mut self, only_counts: bool) -> Searched<Vec<Vec<u8>>> {
        self.worker.notes = Default::default();
        self.each_way(self.solver(self.clues(), self.trace.result.shown.clone()), |worker, result| {
            if let Some(result) = result {
                worker.join_class(if only_counts { Value::NONE } else { result })?;
                worker.keep_witness(result)?;
            }
            GO_ON
        })?;
        let results = std::mem::take(&mut self.worker.notes.classes).results().map(<[u8]>::to_vec).collect();
        Ok(if only_counts { results } else { self.in_order(results, false)? })
    }

    pub fn in_order(&mut self, results: Vec<Vec<u8>>, drops_repeats: bool) -> Searched<Vec<Vec<u8>>> {
        self.worker.machine.restore(self.start);
        let values = results.into_iter().map(|packed| Ok((self.worker.machine.unpack(&packed)?, packed)));
        let mut values = values.collect::<Searched<Vec<_>>>()?;
        values.sort_by(|a, b| ops::rank(&self.worker.machine.heap, a.0, b.0).then_with(|| a.1.cmp(&b.1)));
        values.dedup_by(|a, b| drops_repeats && ops::rank(&self.worker.machine.heap, a.0, b.0).is_eq());
        Ok(values.into_iter().map(|(_, packed)| packed).collect())
    }

    /// Hands over the result of every way, and `None` when the next may take a while.
    pub fn list(
        &mut self,
        wants_data: bool,
        mut each: impl FnMut(Option<Shown>) -> Searched<ControlFlow<()>>,
    ) -> Searched<()> {
        if self.has_classes() {
            for result in self.classes(false)? {
                if each(Some(self.worker.show_packed(self.start, &result, wants_data)?))?.is_break() {
                    break;
                }
            }
            return Ok(());
        }
        self.each_way(self.solver(self.clues(), self.trace.unknowns()), |worker, result| {
            each(result.map(|result| worker.show_way(result, wants_data)).transpose()?)
        })
    }

    /// Results among which is the one to show for `--by`: the best item, and then the least result.
    pub fn best_by_item(&mut self, which: Extreme, most_ties: usize) -> Searched<Vec<Vec<u8>>> {
        let (trace, mut clues) = (self.trace, self.clues());
        let keys = match &trace.result.by_item {
            _ if self.has_classes() => return self.classes(false),
            Some(keys) => &keys[usize::from(which == Extreme::Greatest)][..],
            None => return self.different(usize::MAX),
        };
        let order = [keys, trace.result.order.as_deref().unwrap_or_default()].concat();
        let Some(best) = self.best(clues.clone(), order, Extreme::Least)? else { return Ok(Vec::new()) };
        if trace.result.order.is_some() {
            return Ok(vec![self.packed(&best)?]);
        }
        let mut network = trace.network.clone();
        for (&key, value) in keys.iter().zip(Chooser::new(trace).values(&best, keys)) {
            clues.extend(network.add(Node::Compare([(1, key)].into(), Relation::Equal, value)));
        }
        self.different_in(&network, clues, most_ties)
    }

    pub fn sample(&mut self, how_many: usize, mut dice: Dice) -> Searched<Vec<Vec<u8>>> {
        if self.has_classes() {
            let classes = self.classes(false)?;
            let draw = |_| classes[usize::try_from(dice.below(&classes.len().into())).unwrap_or(0)].clone();
            return Ok((0..if classes.is_empty() { 0 } else { how_many }).map(draw).collect());
        }
        let mut solver = self.solver(self.clues(), Vec::new());
        let drawn = self.in_turns(|_, work| solver.sample(how_many, work, &mut |bound| dice.below(bound)))?;
        drawn.iter().map(|solution| self.packed(solution)).collect()
    }
}
