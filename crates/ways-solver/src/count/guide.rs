//! Finds solutions and results with counts as a guide, and so never enters a branch that holds none.

use std::sync::Arc;

use ways_math::Natural;
use ways_math::trial::Threshold;
use ways_network::{Oracle, Solution};

use super::{Branches, Cache, Counter};
use crate::order::Order;
use crate::state::{Mark, State};
use crate::store::{Step, Var};

const WIDEST_SHOWN: Threshold<u64> = Threshold { usual: 1 << 24, on_trial: 1 << 13 };

/// The way down to the solution of some rank.
struct Descent {
    rank: Natural,
    start: Mark,
    /// How many variables of the order are known to be fixed.
    passed: usize,
    /// The branch that is being counted.
    trial: Option<(Branches, Mark)>,
}

/// A combination of shown values, with one of its solutions and their number.
pub struct Outcome {
    pub shown: Vec<i64>,
    pub solution: Solution,
    pub count: Natural,
}

/// Each method must be called again after `OutOfWork`, before any other is.
pub struct Guide {
    pub state: State,
    pub counter: Counter,
    descent: Option<Descent>,
    /// The branches on shown variables that lead to the present result.
    path: Vec<(Branches, Mark)>,
    /// The present result's count, while its solution is being found.
    counted: Option<Natural>,
    is_spent: bool,
}

impl Guide {
    pub fn new(state: State, order: Arc<Order>, memory: usize) -> Guide {
        let counter = Counter::new(&state, order, memory);
        Guide { state, counter, descent: None, path: Vec::new(), counted: None, is_spent: false }
    }

    /// `None` if a shown variable is so wide that most of the work would go into ruling out its values.
    pub fn for_results(state: &State, order: Arc<Order>, memory: usize) -> Option<Guide> {
        let is_narrow = |&var: &Var| state.model.is_pick(var) || state.store.size(var) <= WIDEST_SHOWN.get();
        state.model.outline.shown.iter().all(is_narrow).then(|| Guide::new(state.clone(), order, memory))
    }

    pub fn count(&mut self, deadline: u64, oracle: &mut dyn Oracle) -> Step<Natural> {
        self.counter.count(&mut self.state, &Cache::default(), deadline, oracle)
    }

    /// Each rank below the count gives a different solution.
    pub fn solution(&mut self, rank: &Natural, deadline: u64, oracle: &mut dyn Oracle) -> Step<Solution> {
        let state = &mut self.state;
        let start =
            |state: &mut State| Descent { rank: rank.clone(), start: state.mark(), passed: 0, trial: None };
        let descent = self.descent.get_or_insert_with(|| start(state));
        loop {
            let mut branches = if let Some((branches, mark)) = descent.trial {
                let count = self.counter.count(state, &Cache::default(), deadline, oracle)?;
                descent.trial = None;
                if descent.rank < count {
                    continue;
                }
                descent.rank -= count;
                state.undo(mark);
                branches
            } else {
                let mut rest = self.counter.order.vars[descent.passed..].iter();
                let Some(skipped) =
                    rest.position(|&var| state.model.is_pick(var) && !state.store.is_fixed(var))
                else {
                    break;
                };
                descent.passed += skipped;
                Branches::new(&state.store, self.counter.order.vars[descent.passed])
            };
            let mark = branches.enter(state).expect("the rank is below the count");
            descent.trial = Some((branches, mark));
        }
        let solution = state.solution();
        state.undo(descent.start);
        self.descent = None;
        Ok(solution)
    }

    /// The next combination of shown values that has a solution.
    pub fn next_outcome(&mut self, deadline: u64, oracle: &mut dyn Oracle) -> Step<Option<Outcome>> {
        while self.counted.is_none() {
            if self.is_spent && !self.backtrack() {
                return Ok(None);
            }
            let count = self.count(deadline, oracle)?;
            match self.state.open_shown() {
                _ if count.is_zero() => self.is_spent = true,
                Some(var) => {
                    let mut branches = Branches::new(&self.state.store, var);
                    if !self.state.store.keeps_holes(var) {
                        // Few of the values in a wide range are likely to occur.
                        branches.most_tried = 2;
                    }
                    let mark = branches.enter(&mut self.state).expect("a domain is never empty");
                    self.path.push((branches, mark));
                }
                None => self.counted = Some(count),
            }
        }
        let solution = self.solution(&Natural::ZERO, deadline, oracle)?;
        self.is_spent = true;
        Ok(self.counted.take().map(|count| Outcome { shown: self.state.shown_values(), solution, count }))
    }

    fn backtrack(&mut self) -> bool {
        while let Some((mut branches, mark)) = self.path.pop() {
            self.state.undo(mark);
            if let Some(mark) = branches.enter(&mut self.state) {
                self.path.push((branches, mark));
                self.is_spent = false;
                return true;
            }
        }
        false
    }
}

impl AsMut<State> for Guide {
    fn as_mut(&mut self) -> &mut State {
        &mut self.state
    }
}
