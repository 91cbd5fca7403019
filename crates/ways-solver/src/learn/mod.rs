//! Clause learning: each conflict teaches a clause that keeps the search from meeting it again.
//!
//! The network becomes clauses (`encoding`) for a SAT solver, which a `theory` tells about graphs. That is lazy clause
//! generation (Ohrimenko, Stuckey and Codish 2009). It reads only the network, so it owes nothing to the propagators.
//!
//! Each solution is worked out again from its picks. Where a lazy node has another value than the solver thought, a clause
//! says what it is for those values of its inputs, and the solver goes on.

mod clauses;
mod encoding;
mod every_vertex;
mod regions;
mod sums;
mod tables;
mod theory;

use std::sync::atomic::Ordering::Relaxed;

use batsat::{Lit, SolverInterface};
use ways_math::trial;
use ways_network::{Id, Node, Problem, Solution};

use self::clauses::{Meter, truth_of};
use self::encoding::{Encoder, MOST_VALUES};
use self::every_vertex::for_every_vertex;
use crate::race::{LONGEST_TURN, Turn};
use crate::store::{Interrupt, Step};

const TICKS_PER_LITERAL: u64 = 30;
const TICKS_PER_NODE: u64 = 20;
/// With more literals than this for each variable, each step has longer lists of clauses to go through.
const USUAL_DENSITY: u64 = 20;
const MOST_SLOWNESS: u64 = 8;
/// It would take a clause for nearly every value of a larger network's nodes.
const MOST_NODES: usize = 1 << 22;

/// What the next solution must meet, beyond the clues.
#[derive(Clone, Copy)]
pub enum Demand {
    Nothing,
    AtLeast(Id, i64),
    AtMost(Id, i64),
}

pub struct Learner {
    encoder: Encoder,
    pub picks: Vec<Id>,
    pub shown: Vec<Id>,
    clues: Vec<Id>,
    /// The clues that are yet to be encoded, the next last. `None` before the first turn.
    waiting: Option<Vec<Id>>,
    /// By node: its value in the last solution, if anything needs it.
    values: Vec<i64>,
    meter: Meter,
    /// How many literals have been paid for.
    paid: u64,
    /// The ticks that the SAT solver has had.
    searched: u64,
}

impl Learner {
    /// `None` if it has no chance.
    pub fn new(Problem { network, clues, shown, .. }: &Problem, memory: usize) -> Option<Learner> {
        let picks = Vec::from_iter(network.ids().filter(|&id| network.is_pick(id)));
        let is_fit = picks.iter().all(|&pick| network.options(pick) <= Some(MOST_VALUES));
        (is_fit && network.ids().len() <= MOST_NODES).then(|| {
            let meter = Meter::default();
            let encoder = Encoder::new((*network).clone(), meter.clone(), memory);
            let (clues, shown) = (clues.clone(), shown.clone());
            Learner {
                encoder,
                picks,
                shown,
                clues,
                waiting: None,
                values: Vec::new(),
                meter,
                paid: 0,
                searched: 0,
            }
        })
    }

    /// About how much work its sums of wide terms will be. A turn cannot end in the middle of a clue that needs them all.
    pub fn ticks_for_sums(&self) -> u64 {
        let network = &self.encoder.network;
        let literals = network.ids().map(|id| match network.node(id) {
            Node::Linear(terms, _) if terms.len() > 1 => {
                let sizes = terms.iter().map(|term| network.bounds(term.1).size());
                sizes.take(2).map(|size| if size <= MOST_VALUES { size } else { 0 }).product::<u64>()
            }
            _ => 0,
        });
        4 * TICKS_PER_LITERAL * literals.sum::<u64>()
    }

    /// Whether clauses say all that the network does, as far as that has been read.
    pub fn is_suited(&self) -> bool {
        self.encoder.lazy.is_empty()
    }

    pub fn values_of(&self, ids: &[Id]) -> Vec<i64> {
        ids.iter().map(|id| self.values[id.0 as usize]).collect()
    }

    pub fn solution(&self) -> Solution {
        self.values_of(&self.picks)
    }

    /// No later solution has all these nodes as they are in the last.
    pub fn forbid(&mut self, ids: &[Id]) -> Step {
        self.differs_in(ids).map(|clause| self.encoder.clauses.add(&clause))
    }

    pub fn fix(&mut self, id: Id, value: i64) -> Step {
        self.encoder.equals(id, value).map(|lit| self.encoder.clauses.add(&[lit]))
    }

    fn differs_in(&mut self, ids: &[Id]) -> Step<Vec<Lit>> {
        ids.iter().map(|&id| self.encoder.equals(id, self.values[id.0 as usize]).map(|lit| !lit)).collect()
    }

    fn pay(&mut self, turn: &mut Turn) -> Step {
        let size = self.encoder.clauses.size;
        turn.spent += TICKS_PER_LITERAL * (size - std::mem::replace(&mut self.paid, size));
        if turn.spent < turn.ticks { Ok(()) } else { Err(Interrupt::OutOfWork) }
    }

    fn encode(&mut self, turn: &mut Turn) -> Step {
        let encoder = &mut self.encoder;
        if self.waiting.is_none() {
            turn.spent += TICKS_PER_NODE * encoder.network.ids().len() as u64;
            self.waiting =
                Some(for_every_vertex(&mut encoder.network, &self.clues).into_iter().rev().collect());
            for &pick in &self.picks {
                for &value in encoder.values(pick)?.iter().flat_map(|values| values.iter()) {
                    encoder.at_least(pick, value)?;
                }
            }
        }
        while let Some(clue) = self.waiting.as_mut().and_then(Vec::pop) {
            self.encoder.require(clue, true)?;
            self.encoder.clauses.sat.simplify();
            self.pay(turn)?;
        }
        Ok(())
    }

    /// Goes on to a solution, and says whether there is one.
    pub fn next(&mut self, demand: Demand, turn: &mut Turn) -> Step<bool> {
        self.encode(turn)?;
        self.pay(turn)?;
        let assumed = match demand {
            Demand::Nothing => self.encoder.clauses.always,
            Demand::AtLeast(id, least) => self.encoder.at_least(id, least)?,
            Demand::AtMost(id, most) => !self.encoder.at_least(id, most + 1)?,
        };
        loop {
            let Encoder { clauses, graphs, .. } = &mut self.encoder;
            // Each turn starts from the top, so one that is too short would never reach the bottom.
            let shortest = 100 * u64::from(clauses.sat.num_vars()) + (self.searched / 8).min(LONGEST_TURN);
            let density = clauses.size / u64::from(clauses.sat.num_vars());
            let slowness = (density / USUAL_DENSITY).clamp(1, MOST_SLOWNESS);
            let deadline = (turn.ticks.saturating_sub(turn.spent) / slowness).max(shortest);
            clauses.sat.cb_mut().deadline = deadline + self.meter.ticks.load(Relaxed);
            let outcome = truth_of(clauses.sat.solve_limited_th(graphs, &[assumed]));
            let ticks = self.meter.ticks.swap(0, Relaxed) + u64::from(clauses.sat.num_vars());
            (turn.spent, self.searched) = (turn.spent + slowness * ticks, self.searched + ticks);
            if !outcome.ok_or(Interrupt::OutOfWork)? {
                trial::reach("a proof by learning");
                return Ok(false);
            }
            self.work_out(turn)?;
            if !self.correct_lazy_nodes()? {
                let is_solution = self.values_of(&self.clues).iter().all(|&truth| truth == 1);
                trial::check(|| is_solution, "the clauses say less than the clues");
                return if is_solution { Ok(true) } else { Err(Interrupt::OutOfMemory) };
            }
            self.pay(turn)?;
        }
    }

    fn holds(&self, lit: Lit) -> bool {
        truth_of(self.encoder.clauses.sat.value_lit(lit)) == Some(true)
    }

    fn work_out(&mut self, turn: &mut Turn) -> Step {
        let Encoder { network, rungs, lazy, .. } = &self.encoder;
        let (mut is_needed, mut values) = (vec![false; network.ids().len()], vec![0; network.ids().len()]);
        self.clues.iter().chain(&self.shown).chain(lazy).for_each(|id| is_needed[id.0 as usize] = true);
        for id in network.ids().rev() {
            if is_needed[id.0 as usize] {
                let inputs = network.node(id).inputs();
                turn.spent += TICKS_PER_NODE + 4 * inputs.len() as u64;
                inputs.into_iter().for_each(|input| is_needed[input.0 as usize] = true);
            }
        }
        for pick in &self.picks {
            let reached = rungs.get(pick).into_iter().flatten().rfind(|(_, rung)| self.holds(**rung));
            values[pick.0 as usize] = reached.map_or(network.bounds(*pick).least, |(&least, _)| least);
        }
        for id in network.ids().filter(|&id| is_needed[id.0 as usize] && !network.is_pick(id)) {
            let mut verdict = Some(true);
            let check = |number, inputs: &[i64]| {
                verdict = turn.oracle.check(number, inputs);
                turn.spent += 700 + 8 * turn.oracle.last_cost();
                verdict == Some(true)
            };
            values[id.0 as usize] =
                network.evaluate(network.node(id), |input| values[input.0 as usize], check);
            // The other methods may never have to ask about these values.
            verdict.ok_or(Interrupt::OutOfMemory)?;
        }
        self.values = values;
        Ok(())
    }

    /// Says whether the solver had any wrong.
    fn correct_lazy_nodes(&mut self) -> Step<bool> {
        let mut lessons = Vec::new();
        for &id in &self.encoder.lazy {
            let (rungs, value) = (&self.encoder.rungs[&id], self.values[id.0 as usize]);
            let reached = rungs.range(..=value).next_back().map(|(_, &rung)| rung);
            let missed = rungs.range(value + 1..).next().map(|(_, &rung)| !rung);
            lessons.extend(
                reached.into_iter().chain(missed).filter(|&lit| !self.holds(lit)).map(|lit| (id, lit)),
            );
        }
        for &(id, lit) in &lessons {
            trial::reach("a lazy node");
            let mut clause = self.differs_in(&self.encoder.network.node(id).inputs())?;
            clause.push(lit);
            self.encoder.clauses.add(&clause);
        }
        Ok(!lessons.is_empty())
    }
}
