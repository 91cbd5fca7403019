//! Replaces the rules on a few picks by one table of the values that satisfy them all.
//!
//! "This line of towers is all different, and three are seen from the left" becomes dozens of weak rules, and
//! a check by the oracle prunes nothing until the end. A table prunes all that can be pruned. Its rows are
//! found by a search with only those rules, which takes turns with the search for the answer.

use std::sync::Arc;

use hashbrown::HashMap;

use crate::Oracle;
use crate::model::Posted;
use crate::race::Turn;
use crate::rules::{Pair, Rule, Table};
use crate::state::{Mark, State};
use crate::store::{Halt, Step, Var};

/// No table is tried for picks with more combinations than this.
const MOST_COMBINATIONS: f64 = 5e8;
const MOST_ROWS: usize = 1 << 15;
/// The most nodes that the search for one table may visit.
const MOST_NODES: u64 = 1 << 19;

struct Group {
    picks: Vec<Var>,
    combinations: f64,
}

/// The search for one table.
struct Listing {
    picks: Vec<Var>,
    /// The rules that depend on those picks alone.
    rules: Vec<usize>,
    /// For each decision, its variable, its value and the way back.
    path: Vec<(Var, i64, Mark)>,
    start: Mark,
    cells: Vec<i64>,
    nodes: u64,
}

pub struct Tabulation {
    state: State,
    /// The smallest comes last.
    groups: Vec<Group>,
    listing: Option<Listing>,
    tables: Vec<Posted>,
    is_replaced: Vec<bool>,
    root: State,
    spent: u64,
    /// The tables so far are put to use once the work has grown to this.
    next_release: u64,
    released: usize,
}

impl Tabulation {
    /// `None` if no table looks worthwhile.
    pub fn new(root: &State) -> Option<Tabulation> {
        let model = &root.model;
        let mut weakness = HashMap::<&[Var], u32>::new();
        for (posted, sources) in model.rules.iter().zip(model.sources()) {
            let is_clue = posted.defines.is_none_or(|var| root.store.is_constrained(var));
            if is_clue && sources.is_complete && sources.picks.len() >= 2 {
                let is_weak = posted.rule.is_weak() || posted.scope.iter().any(|&var| !model.is_pick(var));
                *weakness.entry(&sources.picks).or_default() += 1 + u32::from(is_weak);
            }
        }
        let group = |(picks, _): (&[Var], u32)| Group {
            picks: picks.to_vec(),
            combinations: picks.iter().map(|&var| root.store.size(var) as f64).product(),
        };
        let is_suitable = |group: &Group| {
            let is_everything = root.open_picks().nth(group.picks.len()).is_none();
            group.combinations <= MOST_COMBINATIONS
                && !is_everything
                && group.picks.iter().all(|&var| root.store.keeps_holes(var))
        };
        let mut groups: Vec<Group> =
            weakness.into_iter().filter(|entry| entry.1 >= 2).map(group).filter(is_suitable).collect();
        groups.sort_by(|a, b| b.combinations.total_cmp(&a.combinations).then_with(|| b.picks.cmp(&a.picks)));
        let mut state = root.clone();
        (0..model.rules.len()).for_each(|rule| state.silence(rule));
        (!groups.is_empty()).then(|| Tabulation {
            state,
            groups,
            listing: None,
            tables: Vec::new(),
            is_replaced: vec![false; model.rules.len()],
            root: root.clone(),
            spent: 0,
            next_release: 4_000_000,
            released: 0,
        })
    }

    pub fn is_done(&self) -> bool {
        self.groups.is_empty() && self.listing.is_none()
    }

    /// Returns a stronger start, at the end and now and then before it.
    pub fn advance(&mut self, turn: &mut Turn) -> Step<Option<State>> {
        match turn.run(self, Tabulation::list_all) {
            Ok(()) | Err(Halt::OutOfWork) => self.spent += turn.spent,
            Err(halt) => return Err(halt),
        }
        if self.tables.len() == self.released || !self.is_done() && self.spent < self.next_release {
            return Ok(None);
        }
        (self.released, self.next_release) = (self.tables.len(), 16 * self.spent);
        let mut root = self.root.clone();
        for rule in (0..self.is_replaced.len()).filter(|&rule| self.is_replaced[rule]) {
            match root.model.rules[rule].defines {
                Some(var) => root.store.set_unconstrained(var),
                None => root.retire(rule),
            }
        }
        Ok(Some(root.rebuilt(self.tables.clone())))
    }

    fn list_all(&mut self, deadline: u64, oracle: &mut dyn Oracle) -> Step {
        loop {
            if let Some(listing) = &mut self.listing {
                let is_complete = listing.run(&mut self.state, deadline, oracle)?;
                self.state.undo(listing.start);
                listing.rules.iter().for_each(|&rule| self.state.silence(rule));
                if let Some(listing) = self.listing.take().filter(|_| is_complete) {
                    self.add_table(listing)?;
                }
            }
            let Some(group) = self.groups.pop() else { return Ok(()) };
            self.listing = Some(Listing::new(&mut self.state, group.picks));
        }
    }

    fn add_table(&mut self, Listing { picks, rules, cells, .. }: Listing) -> Step {
        let store = &mut self.root.store;
        let is_narrow = |var: Var| store.greatest(var) - store.least(var) < 64;
        let rule: Arc<dyn Rule> = match picks[..] {
            _ if cells.is_empty() => return Err(Halt::Conflict),
            [x, y] if is_narrow(x) && is_narrow(y) => Arc::new(Pair::new(store, [x, y], &cells)),
            _ => match Table::new(store, &picks, &cells) {
                Some(table) => Arc::new(table),
                None => return Ok(()),
            },
        };
        self.state.store.ticks += 5 * cells.len() as u64;
        self.tables.push(Posted::new(rule, None));
        rules.into_iter().for_each(|rule| self.is_replaced[rule] = true);
        Ok(())
    }
}

impl AsMut<State> for Tabulation {
    fn as_mut(&mut self) -> &mut State {
        &mut self.state
    }
}

impl Listing {
    fn new(state: &mut State, picks: Vec<Var>) -> Listing {
        let model = state.model.clone();
        let (mut rules, mut reached) = (Vec::new(), picks.clone());
        while let Some(var) = reached.pop() {
            state.store.ticks += 10 * model.rules_of(var).len() as u64;
            for rule in model.rules_of(var) {
                let sources = &model.sources()[rule];
                let is_inside = sources.is_complete && sources.picks.iter().all(|pick| picks.contains(pick));
                if is_inside && !state.active().contains(rule) {
                    state.revive(rule);
                    rules.push(rule);
                    reached.extend(model.rules[rule].defines);
                }
            }
        }
        Listing { picks, rules, path: Vec::new(), start: state.mark(), cells: Vec::new(), nodes: 0 }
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
                Err(Halt::Conflict) => {}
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
