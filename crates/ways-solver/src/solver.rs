//! The questions that can be asked of a network.

use std::ops::ControlFlow;

use ways_math::Natural;

use crate::{Id, Network};

/// Evaluates the `Check` nodes. Each thread has one of its own.
pub trait Oracle: Send {
    /// `None` if the check cannot be evaluated on these values, which ends the search.
    fn check(&mut self, number: u32, values: &[i64]) -> Option<bool>;

    fn fork(&self) -> Box<dyn Oracle + '_>;
}

pub struct Problem<'n> {
    pub network: &'n Network,
    /// The truths that must hold. A solution is one value for each pick of the network, used or not.
    pub clues: Vec<Id>,
    /// The nodes that decide a way's result.
    pub shown: Vec<Id>,
    /// In bytes. The cache forgets rather than outgrow it.
    pub memory: usize,
}

/// The value of each pick, in the order of their ids.
pub type Solution = Vec<i64>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unfinished {
    /// Ask the same question again, with more work, to go on.
    OutOfWork,
    /// The oracle failed, or the answer would not fit in memory.
    GaveUp,
}

/// Answers one question about one problem, in turns.
///
/// `work` is a budget for one turn, in units of roughly 50 ns for one thread. What a turn has learnt is kept for
/// the next. With `threads == 1`, the same turns always give the same outcome.
pub struct Solver<'n> {
    problem: Problem<'n>,
    oracle: Box<dyn Oracle + 'n>,
}

impl<'n> Solver<'n> {
    pub fn new(problem: Problem<'n>, oracle: Box<dyn Oracle + 'n>) -> Solver<'n> {
        Solver { problem, oracle }
    }

    pub fn count(&mut self, work: u64, threads: usize) -> Result<Natural, Unfinished> {
        todo!()
    }

    /// For each combination of values that the shown nodes take, one solution and the number of solutions.
    pub fn tally(&mut self, work: u64, threads: usize) -> Result<Vec<(Solution, Natural)>, Unfinished> {
        todo!()
    }

    /// A solution whose shown nodes are least, or greatest, compared in turn.
    pub fn best(
        &mut self,
        greatest: bool,
        work: u64,
        threads: usize,
    ) -> Result<Option<Solution>, Unfinished> {
        todo!()
    }

    /// Hands over one solution for each combination of values of the shown nodes, until `each` breaks, and never
    /// wades through the other solutions of a combination. With no shown node, that is one solution or none.
    /// Across turns, none is handed over twice. If every pick is shown, it lists in constant memory.
    pub fn each_different(
        &mut self,
        work: u64,
        each: &mut dyn FnMut(&[i64]) -> ControlFlow<()>,
    ) -> Result<(), Unfinished> {
        todo!()
    }

    /// Exactly even draws. `below(n)` is an even draw from `0..n`. There are none if there is no solution.
    pub fn sample(
        &mut self,
        how_many: usize,
        work: u64,
        below: &mut dyn FnMut(&Natural) -> Natural,
    ) -> Result<Vec<Solution>, Unfinished> {
        todo!()
    }
}
