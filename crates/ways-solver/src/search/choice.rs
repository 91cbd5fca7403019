//! Chooses what to decide next: the pick with the fewest values for its share of the conflicts so far.
//!
//! That is the weighted degree of Boussemart, Hemery, Lecoutre and Sais (2004).

use crate::state::State;
use crate::store::{Step, Store, Var};

/// A larger domain is halved, rather than tried value by value.
const MOST_TRIED: u64 = 512;

/// With very many picks, only the first that are open are looked at.
const MOST_COMPARED: usize = 2048;

#[derive(Clone, Copy)]
pub enum Test {
    Is,
    AtMost,
    AtLeast,
}

#[derive(Clone, Copy)]
pub struct Decision {
    pub var: Var,
    pub test: Test,
    pub value: i64,
}

impl Decision {
    /// A decision that keeps the value, and whose opposite the variable can hold.
    pub fn towards(store: &Store, var: Var, value: i64) -> Decision {
        let test = match () {
            () if store.keeps_holes(var) => Test::Is,
            () if value < store.greatest(var) => Test::AtMost,
            () => Test::AtLeast,
        };
        Decision { var, test, value }
    }

    pub fn apply(self, store: &mut Store) -> Step {
        match self.test {
            Test::Is => store.fix(self.var, self.value),
            Test::AtMost => store.keep_at_most(self.var, self.value),
            Test::AtLeast => store.keep_at_least(self.var, self.value),
        }
    }

    pub fn refute(self, store: &mut Store) -> Step {
        match self.test {
            Test::Is => store.remove(self.var, self.value).map(drop),
            Test::AtMost => store.keep_at_least(self.var, self.value + 1),
            Test::AtLeast => store.keep_at_most(self.var, self.value - 1),
        }
    }
}

#[derive(Clone)]
pub struct Chooser {
    /// By pick.
    blame: Vec<f32>,
    /// By pick: its value in the best solution so far, if there is one.
    favourites: Vec<i64>,
    restarts: u64,
    random: u64,
}

impl Chooser {
    pub fn new(state: &State) -> Chooser {
        let degree = |var| state.model.propagators_of(var).len().min(1) as f32;
        let blame = (0..state.model.outline.picks.len()).map(|var| degree(var).max(1e-20)).collect();
        Chooser { blame, favourites: Vec::new(), restarts: 0, random: 0 }
    }

    pub fn blame(&mut self, state: &State) {
        for &pick in &state.model.sources()[state.culprit].picks {
            self.blame[pick] += 1.0;
        }
    }

    /// Lets the next run differ from the last, and old conflicts fade.
    pub fn shake(&mut self) {
        self.restarts += 1;
        self.blame.iter_mut().filter(|blame| **blame > 2.0).for_each(|blame| *blame *= 0.5);
    }

    pub fn remember(&mut self, state: &State) {
        self.favourites = (0..self.blame.len()).map(|var| state.store.least(var)).collect();
    }

    fn random_below(&mut self, limit: u64) -> u64 {
        self.random = self.random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        ((u128::from(self.random) * u128::from(limit)) >> 64) as u64
    }

    /// `None` if every pick is fixed.
    pub fn choose(&mut self, state: &mut State) -> Option<Decision> {
        let (mut chosen, mut best, mut open) = (None, -1.0, 0);
        state.open_picks().take(MOST_COMPARED).for_each(|var| {
            let score = self.blame[var] / state.store.size(var) as f32;
            if score > best {
                (chosen, best) = (Some(var), score);
            }
            open += 1;
        });
        state.store.ticks += open + state.model.coverings.len() as u64;
        let var = chosen?;
        Some(
            scarcer_alternative(state, state.store.size(var))
                .unwrap_or_else(|| self.choose_value(&state.store, var)),
        )
    }

    fn choose_value(&mut self, store: &Store, var: Var) -> Decision {
        let (least, greatest) = store.ends(var);
        let value = match self.favourites.get(var) {
            Some(&value) if self.restarts % 3 != 2 && store.contains(var, value) => value,
            _ if self.restarts.is_multiple_of(2) => least,
            _ => {
                let from = least + self.random_below(greatest.abs_diff(least) + 1) as i64;
                store.next(var, from).unwrap_or(least)
            }
        };
        let middle = least + (greatest - least) / 2;
        match store.size(var) {
            ..=MOST_TRIED => Decision::towards(store, var, value),
            _ if value <= middle => Decision { var, test: Test::AtMost, value: middle },
            _ => Decision { var, test: Test::AtLeast, value: middle + 1 },
        }
    }
}

/// One of the ways to meet the propagator that has the fewest left, if those are fewer than `limit`.
fn scarcer_alternative(state: &State, limit: u64) -> Option<Decision> {
    let active = state.model.coverings.iter().filter(|&&(propagator, _)| state.active().contains(propagator));
    let counted = active.map(|&(propagator, cell)| (state.store.cell(cell), propagator));
    let (_, propagator) = counted.min().filter(|&(count, _)| count < limit)?;
    let (var, value) = state.model.propagators[propagator].propagator.first_alternative(&state.store)?;
    Some(Decision { var, test: Test::Is, value })
}
