//! A frontier count on the network itself: it makes the picks in order, works out each node as soon as its inputs are
//! known, and merges the ways that agree on all that a later node reads.
//!
//! For the longest streak in 100 tosses, a cut is the present streak and the longest so far. Where `frontier` gives
//! each variable a turn and each propagator an automaton, this gives a turn only to the picks. So it suits a network
//! that works much out, and it takes any node.
//!
//! The nodes become `gates` in a `circuit`, of which only what the question `needs` is kept. Some picks are `idle`.
//! A `plan` says what to do at each of the others, and a `pass` does it. Several `orders` of the picks race, and the
//! one whose cuts are fewest goes next.

mod circuit;
mod equations;
mod gates;
mod ground;
mod idle;
mod measures;
mod needs;
mod orders;
mod pairs;
mod partitions;
mod pass;
mod plan;
mod regions;
mod stepping;

use std::sync::Arc;

use ways_math::trial::{self, Threshold};
use ways_math::{Integer, Natural};
use ways_network::{Id, Node, Oracle, Solution};

use self::idle::{Digits, Idle};
use self::orders::{Route, Tactic};
use self::pass::{Pass, Path};
use self::plan::Plan;
use crate::race::Turn;
use crate::store::{Interrupt, Step};

pub use ground::Ground;
pub use measures::{Measure, Moment, Score};

const MOST_OPTIONS: u64 = 1 << 17;
/// It tries each option of a pick in each cut, where the search would narrow them.
const MANY_OPTIONS: u64 = 1 << 12;
const SHARE_WITH_MANY_OPTIONS: f64 = 0.05;
const MOST_INPUTS: usize = 1 << 22;
const TICKS_TO_PLAN_AN_INPUT: u64 = 60;
/// Another order is planned when the cuts of those so far are more than this, times its handicap.
const NARROW: Threshold<usize> = Threshold { usual: 200, on_trial: 1 };
const WIDE: usize = 1 << 16;
/// On trial, the other methods must get their wins too.
const TOP_SHARE: Threshold<f64> = Threshold { usual: 16.0, on_trial: 0.5 };

/// Which ways a scan can give back at its end.
#[derive(Clone, Copy, Default)]
pub enum Recall {
    #[default]
    Nothing,
    /// One to each ending.
    OneWay,
    AllWays,
}

/// What a scan is to find out.
#[derive(Default)]
pub struct Task {
    pub clues: Vec<Id>,
    /// Ways that differ in these are never merged.
    pub held: Vec<Id>,
    /// What a way gains: each node's value times its factor.
    pub gains: Vec<(Integer, Id)>,
    pub recall: Recall,
}

impl Task {
    pub fn counting(ground: &Ground) -> Task {
        Task { clues: ground.clues.clone(), ..Task::default() }
    }

    /// One solution for each combination of shown values.
    pub fn showing(ground: &Ground) -> Task {
        Task { held: ground.shown.clone(), recall: Recall::OneWay, ..Task::counting(ground) }
    }

    fn wanted(&self) -> impl Iterator<Item = Id> {
        self.held.iter().copied().chain(self.gains.iter().map(|gain| gain.1))
    }
}

struct Entrant<M> {
    pass: Pass<M>,
    handicap: usize,
}

impl<M: Measure> Entrant<M> {
    fn standing(&self) -> usize {
        if self.pass.is_over() { 0 } else { self.pass.width() * self.handicap }
    }
}

pub struct Scan<M> {
    ground: Arc<Ground>,
    task: Task,
    idle: Idle,
    staged: Vec<Id>,
    /// How many of the tactics have been tried, and the routes that they gave.
    tactics: usize,
    routes: Vec<Route>,
    /// The first is the leader.
    entrants: Vec<Entrant<M>>,
    inputs: usize,
    /// Whether the other methods are at a disadvantage.
    pub is_suited: bool,
    /// Whether sums are all there is to it, and an order has been found that suits them.
    has_narrow_equations: bool,
    has_many_options: bool,
}

impl<M: Measure> Scan<M> {
    /// `None` if it has no chance.
    pub fn new(ground: &Arc<Ground>, task: Task) -> Option<Scan<M>> {
        let idle = Idle::find(ground, &task);
        let staged = idle.staged(ground);
        let inputs = idle.cone.iter().map(|&id| 1 + ground.network.node(id).inputs().len()).sum();
        let is_narrow = |pick: &Id| ground.count_left(*pick) <= MOST_OPTIONS;
        let has_no_twin = matches!(task.recall, Recall::AllWays);
        (inputs <= MOST_INPUTS && staged.iter().all(is_narrow)).then(|| Scan {
            is_suited: ground.is_deep || ground.has_graph || has_no_twin || idle.spares_much(staged.len()),
            has_narrow_equations: false,
            has_many_options: staged.iter().any(|&pick| ground.count_left(pick) > MANY_OPTIONS),
            ground: ground.clone(),
            tactics: 0,
            routes: Vec::new(),
            entrants: Vec::new(),
            task,
            idle,
            staged,
            inputs,
        })
    }

    /// It deserves more the more ways it has merged.
    pub fn share(&self) -> f64 {
        if self.has_many_options {
            return SHARE_WITH_MANY_OPTIONS;
        }
        let Some(Entrant { pass, .. }) = self.entrants.first() else { return TOP_SHARE.get().min(1.0) };
        let earned = match (self.is_suited, pass.width() / WIDE) {
            (_, 0..16) if self.has_narrow_equations => f64::INFINITY,
            (true, 0..4) => 1.0 + pass.merged_bits,
            (true, 4..32) => (0.2 + pass.merged_bits / 8.0).min(4.0),
            (false, 0) => (0.3 + pass.merged_bits / 8.0).min(1.0),
            _ => (0.05 + pass.merged_bits / 100.0).min(0.25),
        };
        earned.min(TOP_SHARE.get())
    }

    /// Whether it is no longer narrow, and has merged nothing.
    pub fn is_flat(&self) -> bool {
        self.entrants.first().is_some_and(|it| it.pass.merged_bits == 0.0 && it.pass.width() > NARROW.get())
    }

    /// Succeeds once one order has passed every pick.
    pub fn advance(&mut self, turn: &mut Turn) -> Step {
        loop {
            self.entrants.sort_by_key(Entrant::standing);
            let standing = self.entrants.first().map_or(usize::MAX, Entrant::standing);
            if standing == 0 {
                trial::reach("a scan");
                self.entrants.truncate(1);
                return Ok(());
            } else if turn.spent >= turn.ticks {
                return Err(Interrupt::OutOfWork);
            } else if let Some(&(tactic, handicap)) = Tactic::ALL.get(self.tactics)
                && standing > NARROW.get() * handicap
            {
                self.enter(tactic, handicap, turn);
            } else if self.entrants.iter().map(|it| it.pass.bytes()).sum::<usize>() > self.ground.memory {
                self.entrants.pop();
            } else {
                self.entrants.first_mut().ok_or(Interrupt::OutOfMemory)?.pass.advance(&self.ground, turn)?;
            }
        }
    }

    fn enter(&mut self, tactic: Tactic, handicap: usize, turn: &mut Turn) {
        let (ground, cost) = (&*self.ground, TICKS_TO_PLAN_AN_INPUT * self.inputs as u64);
        self.tactics += 1;
        turn.spent += cost / 4;
        let route = tactic.route(ground, &self.task, &self.idle, &self.staged);
        let Some(route) = route.filter(|route| !self.routes.contains(route)) else { return };
        let is_sum = |&clue: &Id| matches!(ground.network.node(clue), Node::Compare(..));
        self.has_narrow_equations |= tactic == Tactic::ByEquations && self.task.clues.iter().all(is_sum);
        turn.spent += cost;
        let plan = Plan::new(ground, &self.task, &self.idle, &route);
        self.entrants.extend(plan.map(|plan| Entrant { pass: Pass::new(plan, self.task.recall), handicap }));
        self.routes.push(route);
    }

    /// At the end: one for each combination of held values that has a solution.
    pub fn measures(&self) -> &[M] {
        self.entrants[0].pass.measures()
    }

    /// How many solutions each way stands for that the measures count.
    pub fn factor(&self) -> Natural {
        self.idle.factor(&self.ground)
    }

    pub fn held_values(&self, ending: usize) -> Vec<i64> {
        self.entrants[0].pass.held_values(ending)
    }

    /// At the end, if one way is recalled: a solution behind one of the measures.
    pub fn solution(&mut self, ending: usize, oracle: &mut dyn Oracle) -> Step<Solution> {
        self.solution_along(self.entrants[0].pass.path_to(ending), Digits::default(), oracle)
    }

    fn solution_along(&mut self, path: Path, digits: Digits, oracle: &mut dyn Oracle) -> Step<Solution> {
        let mut solution = self.entrants[0].pass.values_along(&self.ground, &self.idle, path, oracle)?;
        self.idle.complete(&self.ground, &mut solution, digits);
        Ok(solution)
    }
}

impl Scan<Natural> {
    /// At the end: the number of solutions.
    pub fn count(&self) -> Natural {
        self.measures().iter().sum::<Natural>() * self.factor()
    }

    /// At the end, if all ways are recalled: another solution for each rank below the count.
    pub fn solution_of_rank(&mut self, rank: &Natural, oracle: &mut dyn Oracle) -> Step<Solution> {
        let mut digits = Digits(rank.clone());
        let path = self.entrants[0].pass.path_of_rank(digits.take_big(&self.measures()[0]));
        self.solution_along(path, digits, oracle)
    }
}
