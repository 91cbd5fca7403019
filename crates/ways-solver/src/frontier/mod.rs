//! A dynamic program that takes the variables in order and keeps only what crosses the cut behind them.
//!
//! Each propagator becomes an automaton (`diagram`), and a cut is one node of each (`plan`). Ways that leave the same
//! cut are merged (`front`). Nothing is propagated, so an edge costs a few table look-ups: where cuts are narrow
//! this is many times faster than `count`, and where they are wide it is hopeless. It is the frontier method
//! that Knuth's Simpath and the Graphillion library use.

mod diagram;
mod front;
mod plan;

use std::sync::Arc;

use ways_math::exact::{add_to, bit_length};
use ways_math::trial::{self, Threshold};
use ways_math::{Integer, Natural};
use ways_network::Solution;

use self::front::{Front, Link};
use self::plan::{Plan, Planner};
use crate::bundles::Bundles;
use crate::order::Order;
use crate::race::Turn;
use crate::state::State;
use crate::store::{Interrupt, Step, Var, WIDEST_WITH_HOLES};

pub use front::hash;

/// With more cuts than this in sight, it is not tried.
const MOST_STATES: f64 = 1e22;
/// How many cuts are extended between looks at the budget.
const BATCH: Threshold<usize> = Threshold { usual: 256, on_trial: 3 };
const SHARE_IF_NARROW: Threshold<f64> = Threshold { usual: 16.0, on_trial: 0.5 };
const SHARE_IF_SWELLING: f64 = 0.25;
const LARGE_PLAN: usize = 16 << 20;
/// So many cuts are judged by their growth, and so many more are not worth waiting for.
const WIDE: f64 = 5e5;
const TOO_WIDE: f64 = 5e7;

/// What is known of the ways to one cut.
pub trait Weight: Send + Sync + Sized {
    /// What one variable adds.
    type Gain: Default + Send + Sync;

    fn after(&self, gain: &Self::Gain, value: i64) -> Self;

    /// Takes in `other.after(gain, value)`, and returns whether that is now the way to remember.
    fn merge(&mut self, other: &Self, gain: &Self::Gain, value: i64) -> bool;

    fn extra_bytes(&self) -> usize;
}

/// How many there are.
impl Weight for Natural {
    type Gain = ();

    #[inline]
    fn after(&self, (): &(), _: i64) -> Natural {
        self.clone()
    }

    #[inline]
    fn merge(&mut self, other: &Natural, (): &(), _: i64) -> bool {
        add_to(self, other);
        false
    }

    fn extra_bytes(&self) -> usize {
        self.as_ibig().extra_bytes()
    }
}

/// Their greatest score, to which each variable adds a multiple of its value.
impl Weight for Integer {
    type Gain = Integer;

    fn after(&self, gain: &Integer, value: i64) -> Integer {
        self + gain * value
    }

    fn merge(&mut self, other: &Integer, gain: &Integer, value: i64) -> bool {
        let score = other.after(gain, value);
        let is_better = score > *self;
        if is_better {
            *self = score;
        }
        is_better
    }

    fn extra_bytes(&self) -> usize {
        Some(bit_length(self)).filter(|&bits| bits > 128).map_or(0, |bits| 40 + bits / 7)
    }
}

/// What a frontier count is to find out.
pub struct Task<W: Weight> {
    pub start: W,
    /// By variable. It may be empty if there are none.
    pub gains: Vec<Option<W::Gain>>,
    /// Ways that differ in these are never merged.
    pub held: Vec<Var>,
    /// Whether a solution is wanted for each cut at the end.
    pub is_linked: bool,
}

enum Phase {
    Planning(Box<Planner>),
    Advancing(Plan),
}

pub struct Frontier<W: Weight> {
    root: State,
    task: Task<W>,
    phase: Phase,
    before: Front<W>,
    after: Front<W>,
    /// How many stages are done, and how many cuts of the next.
    reached: (usize, usize),
    /// Of the cuts before, if they are not taken in order.
    bundles: Option<Bundles>,
    /// By stage.
    links: Vec<Vec<Link>>,
    /// The number of cuts after each stage.
    widths: Vec<usize>,
    link_bytes: usize,
    states: f64,
    memory: usize,
}

impl<W: Weight + Clone> Frontier<W> {
    /// `None` if it has no chance. The state must be a fresh start.
    pub fn new(root: State, order: Arc<Order>, task: Task<W>, memory: usize) -> Option<Frontier<W>> {
        let matters = |var: Var| task.held.contains(&var) || task.gains.get(var).is_some_and(Option::is_some);
        let held_ways: f64 = task.held.iter().map(|&var| root.store.size(var) as f64).product();
        let states = order.states * held_ways.sqrt();
        if states > MOST_STATES {
            return None;
        }
        let read = order.vars.iter().filter(|&&var| root.model.propagators_of(var).len() > 0 || matters(var));
        let sizes = read.map(|&var| root.store.size(var));
        if sizes.clone().any(|size| size > 8 * WIDEST_WITH_HOLES) || sizes.sum::<u64>() > memory as u64 / 16 {
            return None;
        }
        let phase = Phase::Planning(Box::new(Planner::new(root.clone(), order, matters, &task.held)));
        let (before, after) = (Front::new(1, Vec::new()), Front::new(1, Vec::new()));
        Some(Frontier {
            root,
            task,
            phase,
            before,
            after,
            reached: (0, 0),
            bundles: None,
            links: Vec::new(),
            widths: vec![1; 5],
            link_bytes: 0,
            states,
            memory,
        })
    }

    pub fn share(&self) -> f64 {
        match self.states {
            _ if self.is_swelling() => SHARE_IF_SWELLING,
            ..1e11 => SHARE_IF_NARROW.get(),
            ..1e14 => 1.0,
            _ => 0.25,
        }
    }

    /// Whether the automata or the cuts belie the estimate. Otherwise only the memory would stop it, and more would cost time.
    fn is_swelling(&self) -> bool {
        if let Phase::Planning(planner) = &self.phase {
            return planner.bytes() > LARGE_PLAN;
        }
        let [.., earlier, _, _, _, now] = self.widths[..] else { return false };
        let now = now.max(self.after.weights.len()) as f64;
        self.stages().len() > self.reached.0 + 2 && now > WIDE && now * now / earlier.max(1) as f64 > TOO_WIDE
    }

    /// Succeeds once it has passed every variable.
    pub fn advance(&mut self, turn: &mut Turn) -> Step {
        if let Phase::Planning(planner) = &mut self.phase {
            if planner.bytes() > self.memory {
                return Err(Interrupt::OutOfMemory);
            }
            let plan = turn.run(&mut **planner, Planner::run)?;
            self.before = Front::new(plan.words, vec![self.task.start.clone()]);
            self.after = Front::new(plan.words, Vec::new());
            self.phase = Phase::Advancing(plan);
        }
        let (Phase::Advancing(plan), no_gain) = (&self.phase, W::Gain::default()) else { return Ok(()) };
        while let Some(stage) = plan.stages.get(self.reached.0) {
            let bytes = plan.bytes + self.link_bytes + self.before.bytes() + 2 * self.after.bytes();
            if bytes > self.memory || self.after.weights.len() > 1 << 31 {
                return Err(Interrupt::OutOfMemory);
            } else if turn.spent >= turn.ticks {
                return Err(Interrupt::OutOfWork);
            }
            let gain = self.task.gains.get(stage.var).and_then(Option::as_ref).unwrap_or(&no_gain);
            let (before, is_linked) = (&self.before, self.task.is_linked);
            let ticks = |parents: usize, edges: u64, width: usize| {
                let per_edge = 6 + stage.readings.len() / 2 + width.min(1 << 21) / (1 << 17);
                10 + edges * per_edge as u64 + (parents * (2 + stage.readings.len())) as u64
            };
            let is_done = if let Some(bundles) = &mut self.bundles {
                let fronts = bundles.advance(turn, |parents| {
                    let (mut own, places) = (before.with_room(2 * parents.len()), parents.iter());
                    let edges = own.extend(before, places.map(|&it| it as usize), stage, gain, is_linked);
                    (own, ticks(parents.len(), edges, 0))
                });
                fronts.into_iter().for_each(|front| self.after.append(front));
                bundles.is_done()
            } else {
                let batch = BATCH.get().min(1 + (1 << 14) / stage.values.len());
                let parents = self.reached.1..before.weights.len().min(self.reached.1 + batch);
                let edges = self.after.extend(before, parents.clone(), stage, gain, is_linked);
                turn.spent += ticks(parents.len(), edges, self.after.weights.len());
                self.reached.1 = parents.end;
                parents.end == before.weights.len()
            };
            if is_done {
                self.link_bytes += 8 * self.after.links.capacity();
                self.links.push(std::mem::take(&mut self.after.links));
                std::mem::swap(&mut self.before, &mut self.after);
                self.after.clear();
                self.widths.push(self.before.weights.len());
                self.reached = (self.reached.0 + 1, 0);
                let next = plan.stages.get(self.reached.0);
                self.bundles = next.and_then(|next| self.before.bundles(next, self.memory));
            }
        }
        trial::reach("a frontier count");
        Ok(())
    }

    fn stages(&self) -> &[plan::Stage] {
        if let Phase::Advancing(plan) = &self.phase { &plan.stages } else { &[] }
    }

    /// At the end: one for each combination of values of the held variables that has a solution.
    pub fn weights(&self) -> &[W] {
        &self.before.weights
    }

    /// At the end: the number of ways for the picks that had no stage.
    pub fn free_ways(&self) -> Natural {
        let mut is_staged = vec![false; self.root.store.var_count()];
        self.stages().iter().for_each(|stage| is_staged[stage.var] = true);
        let free = self.root.open_picks().filter(|&var| !is_staged[var]);
        free.fold(Natural::ONE, |ways, var| ways * self.root.store.size(var))
    }

    /// At the end: a solution for one of the weights, and the value of each variable in it.
    pub fn solution(&self, mut index: usize) -> (Solution, Vec<i64>) {
        let mut values: Vec<i64> =
            (0..self.root.store.var_count()).map(|var| self.root.store.least(var)).collect();
        for (stage, links) in self.stages().iter().zip(&self.links).rev() {
            let (parent, position) = links[index];
            (values[stage.var], index) = (stage.values[position as usize], parent as usize);
        }
        (self.root.model.outline.solution(|var| values[var]), values)
    }
}
