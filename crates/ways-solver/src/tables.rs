//! Replaces the propagators on a few picks by one table of the values that satisfy them all.
//!
//! "This line of towers is all different, and three are seen from the left" becomes dozens of weak propagators, and
//! a check by the oracle prunes nothing until the end. A table prunes all that can be pruned. Its rows are
//! found by a search with only those propagators, which takes turns with the search for the answer.

use std::cmp::Reverse;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use ways_math::trial::Threshold;
use ways_network::Oracle;

use crate::model::Posted;
use crate::propagators::{Pair, Propagator, Table};
use crate::race::Turn;
use crate::state::{Mark, State};
use crate::store::{Interrupt, Step, Var};

/// No table is tried for picks with more combinations than this.
const MOST_COMBINATIONS: u64 = 500_000_000;
const MOST_ROWS: usize = 1 << 15;
/// The most nodes that the search for one table may visit.
const MOST_NODES: u64 = 1 << 19;
/// A new start throws the search so far away, so one is seldom given out before all tables are made.
const FIRST_RELEASE: Threshold<u64> = Threshold { usual: 4_000_000, on_trial: 2000 };

/// The search for one table.
struct Listing {
    picks: Vec<Var>,
    /// The propagators that depend on those picks alone.
    propagators: Vec<usize>,
    /// For each decision, its variable, its value and the way back.
    path: Vec<(Var, i64, Mark)>,
    start: Mark,
    cells: Vec<i64>,
    nodes: u64,
}

/// Tables are made in rounds. Those of one round narrow the picks, so that the next ones cost less.
pub struct Tabulation {
    /// The start with the tables of the rounds before.
    root: State,
    /// The same, with every propagator silenced but those of the listing.
    state: State,
    /// The smallest comes last. `None` while the root is being propagated.
    groups: Option<Vec<Vec<Var>>>,
    tried: HashSet<Vec<Var>>,
    listing: Option<Listing>,
    /// Of this round, with the propagators that they replace.
    tables: Vec<Posted>,
    replaced: Vec<usize>,
    /// The ticks in all, and when this round began.
    spent: u64,
    round_began: u64,
    /// Whether the root has tables that nobody has been given, and when it is next given out.
    has_news: bool,
    next_release: u64,
}

/// The sets of picks that are worth a table, the smallest last.
fn groups(root: &State, tried: &HashSet<Vec<Var>>) -> Vec<Vec<Var>> {
    let (model, store) = (&root.model, &root.store);
    let mut weakness = HashMap::<&Vec<Var>, u32>::new();
    for (posted, sources) in model.propagators.iter().zip(model.sources()) {
        // A table cannot replace a definition that other propagators read.
        let is_clue = posted
            .defines
            .is_none_or(|var| store.is_constrained(var) && model.propagators_of(var).len() <= 1);
        if is_clue && sources.is_complete && sources.picks.len() >= 2 {
            let is_weak = posted.propagator.is_weak() || posted.scope.iter().any(|&var| !model.is_pick(var));
            *weakness.entry(&sources.picks).or_default() += 1 + u32::from(is_weak);
        }
    }
    let combinations =
        |picks: &[Var]| picks.iter().fold(1, |all: u64, &var| all.saturating_mul(store.size(var)));
    let is_suitable = |picks: &Vec<Var>| {
        let is_everything = root.open_picks().nth(picks.len()).is_none();
        let is_small =
            combinations(picks) <= MOST_COMBINATIONS && picks.iter().all(|&var| store.keeps_holes(var));
        is_small && !is_everything && !tried.contains(picks)
    };
    let weak = weakness.into_iter().filter(|&(picks, weakness)| weakness >= 2 && is_suitable(picks));
    let mut groups: Vec<Vec<Var>> = weak.map(|(picks, _)| picks.clone()).collect();
    groups.sort_by_cached_key(|picks| Reverse((combinations(picks), picks.clone())));
    groups
}

impl Tabulation {
    /// `None` if no table looks worthwhile.
    pub fn new(root: &State) -> Option<Tabulation> {
        let tried = HashSet::new();
        (!groups(root, &tried).is_empty()).then(|| Tabulation {
            root: root.clone(),
            state: root.clone(),
            groups: None,
            tried,
            listing: None,
            tables: Vec::new(),
            replaced: Vec::new(),
            spent: 0,
            round_began: 0,
            has_news: false,
            next_release: FIRST_RELEASE.get(),
        })
    }

    pub fn is_done(&self) -> bool {
        self.groups.as_ref().is_some_and(Vec::is_empty) && self.listing.is_none() && self.tables.is_empty()
    }

    /// Returns a stronger start, at the end and now and then before it.
    pub fn advance(&mut self, turn: &mut Turn) -> Step<Option<State>> {
        while !self.is_done() {
            let (before, was_between_rounds) = (turn.spent, self.groups.is_none());
            let outcome = self.step(turn);
            self.spent += turn.spent - before;
            outcome?;
            if was_between_rounds && self.has_news && (self.is_done() || self.spent >= self.next_release) {
                (self.has_news, self.next_release) = (false, 8 * self.spent);
                return Ok(Some(self.root.clone()));
            }
        }
        Ok(std::mem::take(&mut self.has_news).then(|| self.root.clone()))
    }

    fn step(&mut self, turn: &mut Turn) -> Step {
        let Some(groups) = &mut self.groups else { return self.begin_round(turn) };
        if let Some(listing) = &mut self.listing {
            let is_complete =
                turn.run(&mut self.state, |state, deadline, oracle| listing.run(state, deadline, oracle))?;
            self.state.undo(listing.start);
            listing.propagators.iter().for_each(|&propagator| self.state.silence(propagator));
            let complete = self.listing.take().filter(|_| is_complete);
            return complete.map_or(Ok(()), |listing| self.add_table(listing, turn));
        }
        let is_round_long =
            !self.tables.is_empty() && self.spent - self.round_began > 8 * self.root.size_in_ticks();
        match groups.pop().filter(|_| !is_round_long) {
            Some(picks) => {
                self.tried.insert(picks.clone());
                self.listing = Some(turn.run(&mut self.state, |state, _, _| Listing::new(state, picks)));
            }
            None => self.end_round(),
        }
        Ok(())
    }

    fn begin_round(&mut self, turn: &mut Turn) -> Step {
        turn.run(&mut self.root, |root, deadline, oracle| root.propagate(deadline, oracle))?;
        turn.spent += self.root.size_in_ticks();
        self.root = self.root.rebuilt(Vec::new());
        self.state = self.root.clone();
        (0..self.root.model.propagators.len()).for_each(|propagator| self.state.silence(propagator));
        (self.groups, self.round_began) = (Some(groups(&self.root, &self.tried)), self.spent);
        Ok(())
    }

    fn end_round(&mut self) {
        for propagator in self.replaced.drain(..) {
            match self.root.model.propagators[propagator].defines {
                Some(var) => self.root.store.set_unconstrained(var),
                None => self.root.silence(propagator),
            }
        }
        self.root = self.root.rebuilt(std::mem::take(&mut self.tables));
        (self.groups, self.has_news) = (None, true);
    }

    fn add_table(&mut self, Listing { picks, propagators, cells, .. }: Listing, turn: &mut Turn) -> Step {
        let store = &mut self.root.store;
        let is_narrow = |var: Var| store.greatest(var) - store.least(var) < 64;
        turn.spent += 5 * cells.len() as u64;
        let propagator: Arc<dyn Propagator> = match picks[..] {
            _ if cells.is_empty() => return Err(Interrupt::Conflict),
            [x, y] if is_narrow(x) && is_narrow(y) => Arc::new(Pair::new(store, [x, y], &cells)),
            _ => match Table::new(store, &picks, &cells) {
                Some(table) => Arc::new(table),
                None => return Ok(()),
            },
        };
        self.tables.push(Posted::new(propagator, None));
        self.replaced.extend(propagators);
        Ok(())
    }
}

impl Listing {
    fn new(state: &mut State, picks: Vec<Var>) -> Listing {
        let model = state.model.clone();
        let (mut propagators, mut reached) = (Vec::new(), picks.clone());
        while let Some(var) = reached.pop() {
            state.store.ticks += 10 * model.propagators_of(var).len() as u64;
            for propagator in model.propagators_of(var) {
                let sources = &model.sources()[propagator];
                let is_inside = sources.is_complete && sources.picks.iter().all(|pick| picks.contains(pick));
                if is_inside && !state.active().contains(propagator) {
                    state.revive(propagator);
                    propagators.push(propagator);
                    reached.extend(model.propagators[propagator].defines);
                }
            }
        }
        Listing { picks, propagators, path: Vec::new(), start: state.mark(), cells: Vec::new(), nodes: 0 }
    }

    /// Returns whether it found all rows, rather than too many.
    fn run(&mut self, state: &mut State, deadline: u64, oracle: &mut dyn Oracle) -> Step<bool> {
        while self.nodes < MOST_NODES && self.cells.len() <= MOST_ROWS * self.picks.len() {
            let mut next = None;
            match state.propagate(deadline, oracle) {
                Ok(()) => match self.picks.iter().find(|&&var| !state.store.is_fixed(var)) {
                    Some(&var) => next = Some((var, state.store.least(var))),
                    None => self.cells.extend(self.picks.iter().map(|&var| state.store.least(var))),
                },
                Err(Interrupt::Conflict) => {}
                Err(halt) => return Err(halt),
            }
            while next.is_none() {
                let Some((var, value, mark)) = self.path.pop() else { return Ok(true) };
                state.undo(mark);
                next = state.store.next(var, value + 1).map(|value| (var, value));
            }
            if let Some((var, value)) = next {
                self.path.push((var, value, state.mark()));
                state.store.fix(var, value)?;
            }
            self.nodes += 1;
        }
        Ok(false)
    }
}
