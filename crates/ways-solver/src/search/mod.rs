//! Depth-first search: decide, propagate, and on a conflict take the opposite of the last decision.
//!
//! A search can pause at any point, hand its oldest untried branch to a copy of itself (`lanes`), and give up
//! its newest decisions to start afresh with what it has learnt about where the conflicts are (`choice`).

mod choice;
mod lanes;

pub use lanes::{Goal, Lanes};

use ways_network::Oracle;

use self::choice::{Chooser, Decision, Test};
use crate::state::{Mark, State};
use crate::store::{Interrupt, Step, Var};

const FIRST_PATIENCE: u64 = 100;

#[derive(Clone)]
struct Frame {
    mark: Mark,
    decision: Decision,
    /// The part of the whole tree that the opposite branch is thought to be. `None` if it was handed over.
    rest: Option<f64>,
}

/// The range that a variable is held to, wherever the search goes.
pub type Bound = (Var, i64, i64);

#[derive(Clone)]
pub struct Search {
    pub state: State,
    chooser: Chooser,
    frames: Vec<Frame>,
    /// Whether the present node is done with.
    is_spent: bool,
    bound: Option<Bound>,
    /// How many conflicts a run may have before a restart, if there are restarts.
    patience: Option<u64>,
    conflicts: u64,
    /// Restarts keep this many frames, as solutions have been found beneath them.
    floor: usize,
    /// Whether a node at which no propagator can fail, and all that is shown is fixed, counts as a leaf.
    pub stops_when_free: bool,
    /// The part of the whole tree that the present node is thought to be.
    part: f64,
    /// The part that has been searched.
    pub progress: f64,
}

impl Search {
    pub fn new(state: State) -> Search {
        Search {
            chooser: Chooser::new(&state),
            state,
            frames: Vec::new(),
            is_spent: false,
            bound: None,
            patience: None,
            conflicts: 0,
            floor: 0,
            stops_when_free: true,
            part: 1.0,
            progress: 0.0,
        }
    }

    pub fn with_restarts(state: State) -> Search {
        Search { patience: Some(FIRST_PATIENCE), ..Search::new(state) }
    }

    /// Goes on to the next leaf, and returns whether there is one.
    pub fn next(&mut self, deadline: u64, oracle: &mut dyn Oracle) -> Step<bool> {
        loop {
            if self.is_spent && !self.backtrack() {
                return Ok(false);
            }
            match self.state.propagate(deadline, oracle) {
                Err(Interrupt::Conflict) => {
                    self.chooser.blame(&self.state);
                    self.conflicts += 1;
                    self.is_spent = true;
                    continue;
                }
                other => other?,
            }
            if self.patience.is_some_and(|patience| self.conflicts > patience) {
                self.patience = Some(self.conflicts + self.conflicts / 2);
                self.chooser.shake();
                self.restart();
                continue;
            }
            let is_leaf = self.stops_when_free && self.state.is_free() && self.state.open_shown().is_none();
            match if is_leaf { None } else { self.chooser.choose(&mut self.state) } {
                Some(decision) => self.decide(decision),
                None => {
                    self.is_spent = true;
                    return Ok(true);
                }
            }
        }
    }

    /// The decision must leave its variable some values, and take some.
    fn decide(&mut self, decision: Decision) {
        let (mark, size) = (self.state.mark(), self.state.store.size(decision.var));
        self.is_spent = decision.apply(&mut self.state.store).is_err();
        let taken = self.part * self.state.store.size(decision.var) as f64 / size as f64;
        self.frames.push(Frame { mark, decision, rest: Some(self.part - taken) });
        self.part = taken;
        self.state.store.ticks += 20;
    }

    /// Returns whether a branch was left.
    fn backtrack(&mut self) -> bool {
        while self.is_spent {
            self.progress += std::mem::take(&mut self.part);
            let Some(frame) = self.frames.pop() else { return false };
            self.floor = self.floor.min(self.frames.len());
            self.state.undo(frame.mark);
            if let Some(rest) = frame.rest {
                self.part = rest;
                self.is_spent = frame.decision.refute(&mut self.state.store).is_err();
                self.apply_bound();
            }
        }
        true
    }

    fn apply_bound(&mut self) {
        if let Some((var, least, greatest)) = self.bound.filter(|_| !self.is_spent) {
            self.is_spent = self.state.store.keep_within(var, least, greatest).is_err();
        }
    }

    /// It must be at least as tight as the one before.
    pub fn set_bound(&mut self, bound: Bound) {
        self.bound = Some(bound);
        self.apply_bound();
    }

    fn undo_to(&mut self, depth: usize) {
        if let Some(frame) = self.frames.get(depth) {
            self.state.undo(frame.mark);
            self.frames.truncate(depth);
            self.is_spent = false;
        }
    }

    fn restart(&mut self) {
        self.conflicts = 0;
        self.undo_to(self.floor);
        self.apply_bound();
    }

    /// From a leaf, starts afresh near it, with a bound that rules it out. The first run also holds the bounded
    /// variable within the hope, so that a wide range is not crossed in tiny steps.
    pub fn improve(&mut self, bound: Bound, hope: Bound, deadline: u64, oracle: &mut dyn Oracle) -> Step {
        self.chooser.remember(&self.state);
        self.patience = Some(FIRST_PATIENCE);
        self.bound = Some(bound);
        self.restart();
        if self.is_spent {
            return Ok(());
        }
        match self.state.propagate(deadline, oracle) {
            Err(Interrupt::Conflict) => self.is_spent = true,
            Err(halt) => return Err(halt),
            Ok(()) => self.confine(hope),
        }
        Ok(())
    }

    /// Decides that the variable lies within the range, of which only one end may cut its domain.
    fn confine(&mut self, (var, least, greatest): Bound) {
        let ends = self.state.store.ends(var);
        if (ends.0..ends.1).contains(&greatest) {
            self.decide(Decision { var, test: Test::AtMost, value: greatest });
        } else if (ends.0 + 1..=ends.1).contains(&least) {
            self.decide(Decision { var, test: Test::AtLeast, value: least });
        }
    }

    /// From a leaf, makes sure that no later leaf shows the same values. The decisions that led here are replaced
    /// by decisions on what is shown, as in Gebser, Kaufmann and Schaub's enumeration of projections (2009).
    pub fn leave_result(&mut self, is_shown: &[bool], oracle: &mut dyn Oracle) -> Step {
        let hidden = self.frames[self.floor..].iter().position(|frame| !is_shown[frame.decision.var]);
        if let Some(depth) = hidden {
            let (values, model) = (self.state.shown_values(), self.state.model.clone());
            self.undo_to(self.floor + depth);
            // Picks come first, as what follows from them then needs no decision.
            let mut targets: Vec<(Var, i64)> = model.outline.shown.iter().copied().zip(values).collect();
            targets.sort_unstable();
            for (var, value) in targets {
                while !self.state.store.is_fixed(var) {
                    self.decide(Decision::towards(&self.state.store, var, value));
                    self.state.propagate(u64::MAX, oracle)?;
                }
            }
        }
        (self.floor, self.conflicts, self.is_spent) = (self.frames.len(), 0, true);
        Ok(())
    }

    /// Hands the oldest untried branch to a new search.
    fn split(&mut self) -> Option<Search> {
        let depth = self.frames.iter().position(|frame| frame.rest.is_some())?;
        let mut other = self.clone();
        other.frames.truncate(depth + 1);
        (other.is_spent, other.part, other.progress) = (true, 0.0, 0.0);
        self.frames[depth].rest = None;
        Some(other)
    }
}

impl AsMut<State> for Search {
    fn as_mut(&mut self) -> &mut State {
        &mut self.state
    }
}
