//! Clause learning as an entrant in the race. It finds solutions one by one, so it suits a problem that has few.

use ways_math::Natural;
use ways_math::trial::Threshold;
use ways_network::{Problem, Solution};

use super::{Best, Count, Different, Sample, Tally};
use crate::learn::{Demand, Learner};
use crate::race::{Method, Turn};
use crate::store::Step;

/// Its share for each kind of problem, before it has found anything.
const WITH_A_GRAPH: Threshold<f64> = Threshold { usual: 32.0, on_trial: 1.0 };
const TO_SOLVE: Threshold<f64> = Threshold { usual: 6.0, on_trial: 1.0 };
const TO_COUNT: Threshold<f64> = Threshold { usual: 0.15, on_trial: 1.0 };
const WITH_LAZY_NODES: f64 = 0.5;
/// A small share grows by itself again with every so much work, up to a limit.
const LONG_RACE: f64 = 5e7;
const GROWN: f64 = 3.0;

pub struct Learning {
    learner: Learner,
    has_graph: bool,
    /// Each solution so far with its shown values, if the question needs them all.
    listed: Vec<(Solution, Vec<i64>)>,
    found: usize,
    /// How many of the shown values it has fixed for good.
    fixed: usize,
    spent: u64,
}

impl Learning {
    pub fn new(problem: &Problem, memory: usize, has_graph: bool) -> Option<Learning> {
        let learner = Learner::new(problem, memory)?;
        Some(Learning { learner, has_graph, listed: Vec::new(), found: 0, fixed: 0, spent: 0 })
    }

    /// The work that it must have earned before its first turn.
    pub fn entry_fee(&self) -> u64 {
        if self.has_graph { 0 } else { self.learner.ticks_for_sums() }
    }

    fn next(&mut self, demand: Demand, turn: &mut Turn) -> Step<bool> {
        let (before, outcome) = (turn.spent, self.learner.next(demand, turn));
        self.spent += turn.spent - before;
        outcome
    }

    fn shown(&self) -> Vec<i64> {
        self.learner.values_of(&self.learner.shown)
    }

    fn list_all(&mut self, turn: &mut Turn) -> Step<Vec<(Solution, Vec<i64>)>> {
        while self.next(Demand::Nothing, turn)? {
            self.listed.push((self.learner.solution(), self.shown()));
            self.found += 1;
            self.learner.forbid(&self.learner.picks.clone())?;
        }
        Ok(std::mem::take(&mut self.listed))
    }

    /// It deserves less with each solution.
    fn share_from(&self, usual: f64) -> f64 {
        let usual = if self.learner.is_suited() { usual } else { usual.min(WITH_LAZY_NODES) };
        let grown = (usual * (1.0 + self.spent as f64 / LONG_RACE)).min(GROWN);
        let share = if self.has_graph { WITH_A_GRAPH.get() } else { usual.max(grown) };
        share / (1.0 + (self.found as f64 / 4.0).powi(2))
    }
}

impl Method<Different> for Learning {
    fn advance(&mut self, different: &mut Different, turn: &mut Turn) -> Step {
        while self.next(Demand::Nothing, turn)? {
            self.found += 1;
            self.learner.forbid(&self.learner.shown.clone())?;
            different.offer(self.shown(), || self.learner.solution())?;
        }
        Ok(())
    }

    fn share(&self, _: &Different) -> f64 {
        self.share_from(TO_SOLVE.get())
    }
}

impl Method<Best> for Learning {
    fn advance(&mut self, best: &mut Best, turn: &mut Turn) -> Step {
        while !best.is_over() {
            let mut demand = Demand::Nothing;
            if let Some((_, values)) = &best.found {
                while self.fixed < best.settled {
                    self.learner.fix(self.learner.shown[self.fixed], values[self.fixed])?;
                    self.fixed += 1;
                }
                let (id, value) = (self.learner.shown[best.settled], values[best.settled]);
                demand = if best.greatest {
                    Demand::AtLeast(id, value + 1)
                } else {
                    Demand::AtMost(id, value - 1)
                };
            }
            if self.next(demand, turn)? {
                best.found = Some((self.learner.solution(), self.shown()));
            } else if best.found.is_some() {
                best.settled += 1;
            } else {
                break;
            }
        }
        Ok(())
    }

    fn share(&self, _: &Best) -> f64 {
        // Its rival proves a bound on all the cores.
        self.share_from(2.0 * TO_COUNT.get()).min(if self.has_graph { 8.0 } else { 1.0 })
    }
}

impl Method<Count> for Learning {
    fn advance(&mut self, count: &mut Count, turn: &mut Turn) -> Step {
        self.list_all(turn).map(|all| count.0 = all.len().into())
    }

    fn share(&self, _: &Count) -> f64 {
        self.share_from(TO_COUNT.get())
    }
}

impl Method<Tally> for Learning {
    fn advance(&mut self, tally: &mut Tally, turn: &mut Turn) -> Step {
        for (solution, shown) in self.list_all(turn)? {
            tally.rows.entry(shown).or_insert((solution, Natural::ZERO)).1 += Natural::ONE;
        }
        Ok(())
    }

    fn share(&self, _: &Tally) -> f64 {
        self.share_from(TO_COUNT.get())
    }
}

impl Method<Sample> for Learning {
    fn advance(&mut self, sample: &mut Sample, turn: &mut Turn) -> Step {
        self.list_all(turn).map(|all| *sample = Sample::among(all.into_iter().map(|found| found.0).collect()))
    }

    fn share(&self, _: &Sample) -> f64 {
        self.share_from(TO_COUNT.get())
    }
}
