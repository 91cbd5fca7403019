//! Splits what is left of a problem into parts that share no open variable, and writes a key for each.
//!
//! Equal keys must mean equal counts. A key names the part's variables and propagators, and gives the domains that
//! have changed and what each propagator remembers of its fixed variables.

use std::ops::Range;

use ways_math::Natural;
use ways_math::union_find::root;

use super::likeness::Likeness;
use crate::propagators::{Key, Remainder};
use crate::state::State;
use crate::store::Var;

/// Ranges of [`Parts::numbers`], in which the variables and the propagators rise.
#[derive(Clone)]
pub struct Part {
    vars: Range<usize>,
    propagators: Range<usize>,
}

const UNUSED: u32 = u32::MAX;

/// A stack of parts.
#[derive(Default)]
pub struct Parts {
    pub list: Vec<Part>,
    numbers: Vec<u32>,
    /// By variable: a forest whose trees are the parts being found.
    leaders: Vec<u32>,
    /// By leader: its part's place in the list.
    places: Vec<u32>,
    /// The propagators that still matter, falling, each with one of its open variables.
    live: Vec<(u32, u32)>,
    pub likeness: Option<Likeness>,
}

impl Parts {
    pub fn new(state: &State) -> Parts {
        Parts { likeness: Likeness::new(state), ..Parts::default() }
    }

    /// Starts again with one part, which is everything.
    pub fn reset(&mut self, state: &State) {
        let (vars, propagators) = (state.store.var_count(), state.model.propagators.len());
        self.numbers.clear();
        self.numbers.extend(state.store.open().below(vars).map(|var| var as u32));
        let middle = self.numbers.len();
        self.numbers.extend(state.active().below(propagators).map(|propagator| propagator as u32));
        self.list.clear();
        self.list.push(Part { vars: 0..middle, propagators: middle..self.numbers.len() });
        self.leaders.resize(vars, UNUSED);
        self.places.resize(vars, 0);
    }

    pub fn truncate(&mut self, length: usize) {
        self.list.truncate(length);
        self.numbers.truncate(self.list.last().map_or(0, |part| part.propagators.end));
    }

    pub fn vars(&self, part: usize) -> impl Iterator<Item = Var> {
        self.numbers[self.list[part].vars.clone()].iter().map(|&var| var as Var)
    }

    /// Joins the open variables of each propagator, and retires the definitions that nothing needs any more.
    fn join(&mut self, state: &mut State, part: &Part) {
        self.live.clear();
        for position in part.propagators.clone().rev() {
            let index = self.numbers[position] as usize;
            if !state.active().contains(index) {
                continue;
            }
            let (posted, store) = (&state.model.propagators[index], &state.store);
            if posted.defines.is_some_and(|var| self.leaders[var] == UNUSED && !store.is_constrained(var)) {
                state.retire(index);
                continue;
            }
            let mut first = UNUSED;
            for &var in posted.scope.iter().filter(|&&var| !store.is_fixed(var)) {
                let leader = if self.leaders[var] == UNUSED {
                    var as u32
                } else {
                    root(&mut self.leaders, var as u32)
                };
                first = if first == UNUSED { leader } else { first };
                self.leaders[leader as usize] = first;
            }
            state.store.ticks += 4 + posted.scope.len() as u64;
            if first != UNUSED {
                self.live.push((index as u32, first));
            }
        }
    }

    /// Pushes the parts that one has fallen into, and returns the number of ways for its picks that are in none.
    pub fn split(&mut self, state: &mut State, part: usize) -> Natural {
        let (part, first_new) = (self.list[part].clone(), self.list.len());
        self.join(state, &part);
        let mut free = Natural::ONE;
        for position in part.vars.clone() {
            let var = self.numbers[position] as usize;
            if self.leaders[var] == var as u32 {
                self.places[var] = self.list.len() as u32;
                self.list.push(Part { vars: 0..0, propagators: 0..0 });
            } else if self.leaders[var] == UNUSED && state.model.is_pick(var) && !state.store.is_fixed(var) {
                free *= state.store.size(var);
            }
        }
        // First the ends of the ranges count the members, and then they follow the members being filled in.
        for position in part.vars.clone() {
            let var = self.numbers[position];
            if self.leaders[var as usize] != UNUSED {
                let leader = root(&mut self.leaders, var);
                self.places[var as usize] = self.places[leader as usize];
                self.list[self.places[var as usize] as usize].vars.end += 1;
            }
        }
        for &(_, var) in &self.live {
            self.list[self.places[var as usize] as usize].propagators.end += 1;
        }
        let mut start = self.numbers.len();
        for range in self.list[first_new..].iter_mut().flat_map(|new| [&mut new.vars, &mut new.propagators]) {
            start += std::mem::replace(range, start..start).end;
        }
        self.numbers.resize(start, 0);
        for position in part.vars.clone() {
            let var = self.numbers[position];
            if std::mem::replace(&mut self.leaders[var as usize], UNUSED) != UNUSED {
                let range = &mut self.list[self.places[var as usize] as usize].vars;
                self.numbers[range.end] = var;
                range.end += 1;
            }
        }
        for &(propagator, var) in self.live.iter().rev() {
            let range = &mut self.list[self.places[var as usize] as usize].propagators;
            self.numbers[range.end] = propagator;
            range.end += 1;
        }
        state.store.ticks += 20 + 3 * part.vars.len() as u64;
        free
    }

    pub fn write_key(&mut self, state: &mut State, part: usize, key: &mut Key) {
        let Part { vars, propagators } = self.list[part].clone();
        let (vars, propagators, store) = (&self.numbers[vars], &self.numbers[propagators], &state.store);
        if let Some(likeness) = &mut self.likeness {
            return likeness.write_key(state, vars, propagators, key);
        }
        key.rising(vars);
        key.rising(propagators);
        let mut skipped = 0;
        for &var in vars {
            skipped += 1;
            if store.is_touched(var as Var) {
                key.unsigned(std::mem::take(&mut skipped));
                key.domain(store, var as Var);
            }
        }
        key.unsigned(0);
        let mut ticks = 40 + 2 * vars.len() + propagators.len();
        for posted in propagators.iter().map(|&propagator| &state.model.propagators[propagator as usize]) {
            if posted.remainder != Remainder::Nothing && posted.scope.iter().any(|&var| store.is_fixed(var)) {
                posted.write_remainder(store, key);
                ticks += 3 + posted.scope.len();
            }
        }
        state.store.ticks += ticks as u64;
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.numbers[..]) + size_of_val(&self.list[..])
    }
}
