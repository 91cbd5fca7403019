//! Carries values backwards, for players who see all: the mean at a `chance`, the best at a `decide`.
//!
//! Each state has one value for each payoff that an earlier player cares about.

use std::borrow::Cow;
use std::cmp::Ordering;

use hashbrown::HashMap;
use ways_machine::{Checkpoint, Halt};
use ways_math::Natural;
use ways_math::components::Components;

use super::arena::{Arena, Step, Target};
use super::circuit::{Circuit, Unsolved};
use super::fraction::Value;
use super::payoffs::payoff_of;
use super::{Aim, rules};
use crate::worker::Worker;

pub struct Values {
    /// For each state of a player, the position of the option that he takes.
    pub choices: Vec<u32>,
    /// For each state in play, whether best play from it may never end.
    may_not_end: Vec<bool>,
    /// Those of payoff 0, for the states and then for the outcomes.
    results: Vec<Option<Value>>,
    others: HashMap<(usize, Target), Value>,
    bytes: usize,
}

/// For each state, the payoffs that are needed of it. Most games have few different sets of them.
struct Needs {
    sets: Vec<Vec<usize>>,
    numbers: HashMap<Vec<usize>, u32>,
    of_state: Vec<u32>,
    bytes: usize,
}

impl Needs {
    fn find(
        worker: &mut Worker<'_>,
        arena: &Arena,
        components: &Components,
        aim: Aim,
    ) -> Result<Needs, Halt> {
        let is_always_needed = arena.wants.is_empty() || aim == Aim::Mean;
        let first = Vec::from_iter(is_always_needed.then_some(0));
        let (numbers, of_state) = ([(first.clone(), 0)].into(), vec![0; arena.states()]);
        let mut needs = Needs { sets: vec![first], numbers, of_state, bytes: 0 };
        for members in components.iter().rev().filter(|_| !arena.wants.is_empty()) {
            let members = members.iter().map(|&state| state as usize);
            let mut all = 0;
            for state in members.clone() {
                all = needs.with(all, &needs.sets[needs.of_state[state] as usize].clone());
                all = needs.with(all, arena.side(state).map(|side| side.payoff).as_slice());
            }
            let payoffs = needs.sets[all as usize].clone();
            for state in members.clone().chain(members.flat_map(|state| arena.next_states(state))) {
                needs.of_state[state] = needs.with(needs.of_state[state], &payoffs);
            }
            worker.check_room(needs.bytes)?;
        }
        Ok(needs)
    }

    fn with(&mut self, set: u32, more: &[usize]) -> u32 {
        let known = &self.sets[set as usize];
        if more.iter().all(|payoff| known.binary_search(payoff).is_ok()) {
            return set;
        }
        let mut union = [known, more].concat();
        union.sort_unstable();
        union.dedup();
        *self.numbers.entry(union).or_insert_with_key(|union| {
            self.bytes += 2 * size_of_val(&union[..]);
            self.sets.push(union.clone());
            self.sets.len() as u32 - 1
        })
    }
}

impl Values {
    /// `None` if play that never ends makes the running total matter to the players.
    pub fn find(
        worker: &mut Worker<'_>,
        start: &Checkpoint,
        arena: &Arena,
        aim: Aim,
    ) -> Result<Option<Values>, Halt> {
        let (components, states) = (arena.components(), arena.states());
        let needs = Needs::find(worker, arena, &components, aim)?;
        let mut values = Values {
            choices: vec![0; states],
            may_not_end: vec![false; states],
            results: vec![None; states + arena.outcomes.len()],
            others: HashMap::new(),
            bytes: arena.bytes(),
        };
        let mut entries = None;
        for members in components.iter().filter(|members| arena.is_in_play[members[0] as usize]) {
            let first = members[0] as usize;
            let payoffs = &needs.sets[needs.of_state[first] as usize];
            for (_, step) in members.iter().flat_map(|&state| arena.legal_steps(state as usize)) {
                let Some(outcome) = step.to.outcome() else { continue };
                for &payoff in payoffs {
                    if values.get(payoff, step.to).is_none() {
                        let worth = payoff_of(worker, start, arena, (payoff, outcome))?;
                        values.set(payoff, step.to, Value::Finite(worth));
                    }
                }
            }
            if members.len() == 1 && arena.next_states(first).all(|next| next != first) {
                values
                    .settle(arena, first, payoffs)
                    .ok_or_else(|| rules::opposite_infinities(&arena.sides))?;
            } else {
                let is_entry = entries.get_or_insert_with(|| find_entries(arena, &components));
                let mut circuit = Circuit::new(arena, members, payoffs, &values);
                match circuit.solve(worker) {
                    Ok(()) => circuit.hand_in(&mut values, is_entry, aim == Aim::Strategy),
                    Err(Unsolved::NeedsTotal) => return Ok(None),
                    Err(Unsolved::Halt(halt)) => return Err(halt),
                }
            }
            worker.check_room(values.bytes)?;
        }
        Ok(Some(values))
    }

    #[inline]
    fn place(&self, target: Target) -> usize {
        target.state().unwrap_or_else(|| self.choices.len() + target.outcome().unwrap_or_default())
    }

    #[inline]
    fn get(&self, payoff: usize, target: Target) -> Option<&Value> {
        if payoff == 0 {
            self.results[self.place(target)].as_ref()
        } else {
            self.others.get(&(payoff, target))
        }
    }

    /// What is still to come from there, without the running total so far.
    #[inline]
    pub fn of(&self, payoff: usize, target: Target) -> &Value {
        self.get(payoff, target).expect("values are found from the end backwards")
    }

    #[inline]
    pub fn through(&self, arena: &Arena, payoff: usize, step: Step) -> Cow<'_, Value> {
        self.of(payoff, step.to).after(arena.gain(step), &Natural::ONE)
    }

    pub fn set(&mut self, payoff: usize, target: Target, value: Value) {
        self.bytes += value.bytes();
        if payoff == 0 {
            let place = self.place(target);
            self.results[place] = Some(value);
        } else {
            self.bytes += size_of::<Value>();
            self.others.insert((payoff, target), value);
        }
    }

    #[inline]
    pub fn may_not_end(&self, target: Target) -> bool {
        target.state().map_or(target == Target::ENDLESS, |state| self.may_not_end[state])
    }

    pub fn set_play(&mut self, state: usize, choice: usize, may_not_end: bool) {
        (self.choices[state], self.may_not_end[state]) = (choice as u32, may_not_end);
    }

    /// For a state that is on no loop. `None` if its mean would add up opposite infinities.
    fn settle(&mut self, arena: &Arena, state: usize, payoffs: &[usize]) -> Option<()> {
        let (steps, here) = (arena.steps_of(state), Target::of_state(state));
        let Some(side) = arena.side(state) else {
            for &payoff in payoffs {
                let terms =
                    steps.iter().map(|&step| (&arena.label(step).share, self.through(arena, payoff, step)));
                self.set(payoff, here, Value::mean(terms, &arena.label(steps[0]).whole)?);
            }
            self.set_play(state, 0, steps.iter().any(|step| self.may_not_end(step.to)));
            return Some(());
        };
        let options =
            arena.legal_steps(state).map(|(place, step)| (place, self.through(arena, side.payoff, step)));
        let (choice, _) = options.reduce(|best, next| {
            let ends_sooner = || self.may_not_end(steps[best.0].to) && !self.may_not_end(steps[next.0].to);
            match next.1.compare(&best.1) {
                Ordering::Equal if ends_sooner() => next,
                order if order == side.likes => next,
                _ => best,
            }
        })?;
        for &payoff in payoffs {
            self.set(payoff, here, self.through(arena, payoff, steps[choice]).into_owned());
        }
        self.set_play(state, choice, self.may_not_end(steps[choice].to));
        Some(())
    }
}

/// For each state, whether play can get there from outside its component.
fn find_entries(arena: &Arena, components: &Components) -> Vec<bool> {
    let mut is_entry = vec![false; arena.states()];
    is_entry[0] = true;
    for from in 0..arena.states() {
        arena.next_states(from).for_each(|to| is_entry[to] |= !components.are_together(from, to));
    }
    is_entry
}
