//! Counts and draws by the theorems, which leave to the solver what they do not cover.

use ways_math::Natural;
use ways_math::trial::{self, Threshold};
use ways_network::{Id, Network, Solution, Unfinished};
use ways_solver::Solver;
use ways_theorems::{Below, Budget, Formulas, is_within_reach};

use super::{MEMORY_SHARE, Search, SearchError, Searched, Space};
use crate::numbers::Dice;

const FIRST_EFFORT: Threshold<u64> = Threshold { usual: 1 << 14, on_trial: 64 };

/// Another way to the same answer, which gets turns while the solver works for a theorem. True once it is done.
pub type Contender<'c, 's, 'p> = &'c mut dyn FnMut(&mut Search<'s, 'p>, u64) -> Searched<bool>;

struct SolverForTheorems<'a, 'c, 's, 'p> {
    search: &'a mut Search<'s, 'p>,
    contender: Contender<'c, 's, 'p>,
    /// Why the whole question is over, if it is.
    failure: Option<SearchError>,
}

impl<'s> SolverForTheorems<'_, '_, 's, '_> {
    fn ask<'n, T>(
        &mut self,
        network: &'n Network,
        clues: &[Id],
        mut step: impl FnMut(&mut Solver<'n>, u64) -> Result<T, Unfinished>,
    ) -> Result<T, Unfinished>
    where
        's: 'n,
    {
        let mut solver = self.search.solver_of(network, clues.to_vec(), Vec::new());
        let answer = self.search.in_turns(|search, work| match step(&mut solver, work) {
            Err(Unfinished::OutOfWork) => match (self.contender)(search, work) {
                Ok(false) => Err(Unfinished::OutOfWork),
                done => Ok(done.map(|_| None)),
            },
            outcome => Ok(Ok(outcome.ok())),
        });
        answer.flatten().map_err(|error| self.failure = Some(error)).ok().flatten().ok_or(Unfinished::GaveUp)
    }
}

impl ways_theorems::Search for SolverForTheorems<'_, '_, '_, '_> {
    fn count(&mut self, network: &Network, clues: &[Id]) -> Result<Natural, Unfinished> {
        let threads = self.search.worker.threads;
        self.ask(network, clues, |solver, work| solver.count(work, threads))
    }

    fn sample(
        &mut self,
        network: &Network,
        clues: &[Id],
        how_many: usize,
        below: &mut Below<'_>,
    ) -> Result<Vec<Solution>, Unfinished> {
        self.ask(network, clues, |solver, work| solver.sample(how_many, work, below))
    }
}

impl<'s, 'p> Search<'s, 'p> {
    /// Gives a theorem a larger and larger budget. `None` if it gives up, or if the contender is done first.
    pub(super) fn by_theorem<T>(
        &mut self,
        contender: Contender<'_, 's, 'p>,
        mut step: impl FnMut(&mut Budget, &mut dyn ways_theorems::Search) -> Result<T, Unfinished>,
    ) -> Searched<Option<T>> {
        let (memory, mut work) = (self.worker.memory / MEMORY_SHARE, FIRST_EFFORT.get());
        let mut assistant = SolverForTheorems { search: self, contender, failure: None };
        loop {
            let mut budget = Budget { work, memory };
            let outcome = step(&mut budget, &mut assistant);
            assistant.failure.take().map_or(Ok(()), Err)?;
            assistant.search.worker.machine.check_wanted()?;
            if !matches!(outcome, Err(Unfinished::OutOfWork)) {
                return Ok(outcome.ok());
            }
            assistant.search.pace.spend(work - budget.work)?;
            work = work.saturating_mul(2);
        }
    }

    /// The formulas for the ways, if they spare the solver anything.
    fn formulas(&mut self) -> Searched<Option<Formulas<'s>>> {
        let Space { network, clues, .. } = &self.space;
        let formulas =
            is_within_reach(network).then(|| Formulas::find(network, clues)).filter(Formulas::help);
        if formulas.is_none() {
            self.pace.spend(2 * network.ids().len() as u64)?;
        }
        Ok(formulas)
    }

    /// The number of solutions, and the formulas that have given it.
    pub(super) fn count_by_formulas(&mut self) -> Searched<Option<(Natural, Formulas<'s>)>> {
        let Some(mut formulas) = self.formulas()? else { return Ok(None) };
        let ways = self.by_theorem(&mut |_, _| Ok(false), |budget, search| formulas.count(budget, search))?;
        if ways.is_some() {
            trial::reach(if formulas.is_complete() { "a formula" } else { "formulas in part" });
        }
        Ok(ways.map(|ways| (ways, formulas)))
    }

    pub(super) fn sample_by_formulas(
        &mut self,
        how_many: usize,
        dice: &mut Dice,
    ) -> Searched<Option<Vec<Solution>>> {
        let Some(mut formulas) = self.formulas()? else { return Ok(None) };
        self.by_theorem(&mut |_, _| Ok(false), |budget, search| {
            formulas.sample(how_many, budget, search, &mut |bound| dice.below(bound))
        })
    }
}
