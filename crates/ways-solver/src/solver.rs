//! The questions that can be asked of a network.

use std::any::Any;
use std::ops::ControlFlow;

use hashbrown::HashSet;
use ways_math::{Integer, Natural, Rational};
use ways_network::{Id, Node, Oracle, Problem, Solution, Unfinished};

use crate::lower::lower;
use crate::questions::{Best, Count, Different, Learning, Sample, Tally};
use crate::race::{Learn, Method, Question, Race, Turn};
use crate::store::Interrupt;

const TICKS_PER_UNIT: u64 = 16;

/// What the mean of a sum follows from.
pub enum Average {
    /// The mean itself, and the number of solutions.
    Mean(Rational, Natural),
    /// As [`Solver::tally`] gives it.
    Tally(Vec<(Solution, Natural)>),
}

/// Answers one question about one problem, in turns.
///
/// `work` is a budget for one turn, in units of roughly 50 ns for one thread. What a turn has learnt is kept for
/// the next. The same turns always give the same outcome, with any number of threads.
pub struct Solver<'n> {
    problem: Problem<'n>,
    oracle: Box<dyn Oracle + 'n>,
    /// The `Race` for the question that was asked last.
    race: Option<Box<dyn Any + Send>>,
    /// The ticks that have been granted and not spent. A turn may run into debt.
    credit: i64,
    has_given_up: bool,
    threads: usize,
    learn: Learn,
    /// The samples so far, and the rank of the one that is being found.
    drawn: (Vec<Solution>, Option<Natural>),
}

impl<'n> Solver<'n> {
    pub fn new(problem: Problem<'n>, oracle: Box<dyn Oracle + 'n>) -> Solver<'n> {
        Solver {
            problem,
            oracle,
            race: None,
            credit: 0,
            has_given_up: false,
            threads: 1,
            learn: Learn::Also,
            drawn: (Vec::new(), None),
        }
    }

    /// Sets the threads for the questions that do not take a number of them.
    pub fn with_threads(self, threads: usize) -> Solver<'n> {
        Solver { threads, ..self }
    }

    pub fn with_learning(self, learn: Learn) -> Solver<'n> {
        Solver { learn, ..self }
    }

    fn shows_every_pick(&self) -> bool {
        let (network, shown) = (self.problem.network, HashSet::<&Id>::from_iter(&self.problem.shown));
        let is_open_pick = |&id: &Id| {
            matches!(network.node(id), Node::Pick | Node::PickAmong(_)) && network.fixed(id).is_none()
        };
        network.ids().filter(is_open_pick).all(|id| shown.contains(&id))
    }

    /// Goes on with a question until it is answered or `hear` breaks, which is called before each step.
    fn run<Q: Question + Send + 'static>(
        &mut self,
        question: Q,
        (work, threads): (u64, usize),
        mut hear: impl FnMut(&mut Q) -> ControlFlow<()>,
    ) -> Result<&mut Q, Unfinished>
    where
        Learning: Method<Q>,
    {
        if !self.race.as_ref().is_some_and(|race| race.is::<Race<Q>>()) {
            let Problem { network, clues, shown, memory } = &self.problem;
            let root = match self.learn {
                Learn::Only => lower(network, &[], &[]),
                _ => lower(network, clues, if Q::READS_SHOWN { shown } else { &[] }),
            };
            self.race = Some(Box::new(Race::new(question, root.ok(), *memory, self.learn)));
        }
        let race: &mut Race<Q> =
            self.race.as_mut().and_then(|race| race.downcast_mut()).expect("it was just made");
        self.credit = self.credit.min(0).saturating_add_unsigned(work.saturating_mul(TICKS_PER_UNIT));
        while hear(&mut race.question).is_continue() && !race.is_over() {
            if self.has_given_up {
                return Err(Unfinished::GaveUp);
            } else if self.credit <= 0 {
                return Err(Unfinished::OutOfWork);
            }
            match race.step(&self.problem, threads, &mut *self.oracle) {
                Ok(spent) => self.credit -= spent as i64,
                Err(_) => self.has_given_up = true,
            }
        }
        Ok(&mut race.question)
    }

    fn answer<Q: Question + Send + 'static>(
        &mut self,
        question: Q,
        work: u64,
        threads: usize,
    ) -> Result<&mut Q, Unfinished>
    where
        Learning: Method<Q>,
    {
        self.run(question, (work, threads), |_| ControlFlow::Continue(()))
    }

    pub fn count(&mut self, work: u64, threads: usize) -> Result<Natural, Unfinished> {
        Ok(self.answer(Count::default(), work, threads)?.0.clone())
    }

    /// For each combination of values that the shown nodes take, one solution and the number of solutions.
    pub fn tally(&mut self, work: u64, threads: usize) -> Result<Vec<(Solution, Natural)>, Unfinished> {
        let rows = std::mem::take(&mut self.answer(Tally::default(), work, threads)?.rows);
        self.race = None;
        Ok(rows.into_values().collect())
    }

    /// Averages a sum of nodes, each with its factor. The shown nodes must decide it.
    pub fn average(
        &mut self,
        terms: &[(Integer, Id)],
        work: u64,
        threads: usize,
    ) -> Result<Average, Unfinished> {
        let tally = std::mem::take(self.answer(Tally::for_mean_of(terms), work, threads)?);
        self.race = None;
        Ok(match tally.mean {
            Some((mean, ways)) => Average::Mean(mean, ways),
            None => Average::Tally(tally.rows.into_values().collect()),
        })
    }

    /// A solution whose shown nodes are least, or greatest, compared in turn.
    pub fn best(
        &mut self,
        greatest: bool,
        work: u64,
        threads: usize,
    ) -> Result<Option<Solution>, Unfinished> {
        let found = self.answer(Best::new(greatest), work, threads)?.found.take();
        self.race = None;
        Ok(found.map(|(solution, _)| solution))
    }

    /// While [`Solver::best`] is unfinished: the best solution that it has met.
    pub fn best_so_far(&self) -> Option<&Solution> {
        let race: &Race<Best> = self.race.as_ref()?.downcast_ref()?;
        race.question.found.as_ref().map(|(solution, _)| solution)
    }

    /// Hands over one solution for each combination of values of the shown nodes, until `each` breaks, and never
    /// wades through the other solutions of a combination. With no shown node, that is one solution or none.
    /// Across turns, none is handed over twice. If every pick is shown, it lists in constant memory.
    pub fn each_different(
        &mut self,
        work: u64,
        each: &mut dyn FnMut(&[i64]) -> ControlFlow<()>,
    ) -> Result<(), Unfinished> {
        let hear = |different: &mut Different| {
            different.found.take().map_or(ControlFlow::Continue(()), |found| each(&found))
        };
        let is_new = !self.race.as_ref().is_some_and(|race| race.is::<Race<Different>>());
        let memory = if is_new && !self.shows_every_pick() { self.problem.memory } else { 0 };
        self.run(Different::with_memory(memory), (work, self.threads), hear).map(drop)
    }

    /// Exactly even draws. `below(n)` is an even draw from `0..n`. There are none if there is no solution.
    pub fn sample(
        &mut self,
        how_many: usize,
        work: u64,
        below: &mut dyn FnMut(&Natural) -> Natural,
    ) -> Result<Vec<Solution>, Unfinished> {
        self.answer(Sample::default(), work, self.threads)?;
        let race: &mut Race<Sample> =
            self.race.as_mut().and_then(|race| race.downcast_mut()).expect("it was just run");
        let (sample, (drawn, rank)) = (&mut race.question, &mut self.drawn);
        let mut turn =
            Turn { ticks: self.credit.max(0) as u64, spent: 0, threads: 1, oracle: &mut *self.oracle };
        while drawn.len() < how_many && !sample.total.is_zero() {
            match sample.solution(rank.get_or_insert_with(|| below(&sample.total)), &mut turn) {
                Ok(solution) => drawn.push(solution),
                Err(Interrupt::OutOfWork) => return Err(Unfinished::OutOfWork),
                Err(_) => return Err(Unfinished::GaveUp),
            }
            *rank = None;
        }
        Ok(std::mem::take(drawn))
    }
}
