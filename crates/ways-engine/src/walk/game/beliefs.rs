//! Best play for one player who does not see all.
//!
//! His position is a **belief**: the states that he cannot tell apart, each with its odds. In Monty Hall, after he has
//! named door 0 and seen door 2 opened, it is "the car is behind 0 or behind 1, at 1 to 2". All the states of a belief
//! take each option together, and are then split by what he sees next. Equal beliefs have equal futures, and merge.

use std::collections::BinaryHeap;

use hashbrown::HashMap;
use ways_machine::{Checkpoint, Halt};
use ways_math::components::Components;
use ways_math::ops::{Gcd, UnsignedAbs};
use ways_math::{Integer, Natural, trial};

use super::arena::{Arena, Step, Target};
use super::fraction::Fraction;
use super::payoffs::payoff_of;
use super::rules;
use crate::numbers::{Amount, Table, common_multiple};
use crate::worker::Worker;

/// Before any `chance`, a `decide` need not say what is seen. It then has only one state.
const UNSAID: u32 = u32::MAX;

/// What follows an option of a belief, up to the player's next turn. The first is what follows the start.
struct Sequel {
    option: usize,
    /// What is won on the way, by the belief's weights. In the end, with all that is won later.
    gain: Fraction,
    /// By rising sight: the next belief, and what its weights are multiplied by.
    next: Vec<(u32, usize, Fraction)>,
}

#[derive(Default)]
pub struct Beliefs {
    sequels: Vec<Sequel>,
    /// Where the sequels of each belief start, and where those of the last end.
    bounds: Vec<usize>,
    /// For each belief, the sum of its weights, and its best sequel.
    masses: Vec<Natural>,
    best: Vec<usize>,
}

/// Carries weights forward through the states of chance.
struct Spreader<'s> {
    arena: &'s Arena,
    start: &'s Checkpoint,
    /// Each is written as its states in order, with whole weights that have no common factor.
    beliefs: Table<()>,
    /// A state comes after all those that it leads to.
    ranks: Vec<u32>,
    payoffs: Vec<Option<Fraction>>,
    weights: Vec<Fraction>,
    waiting: BinaryHeap<(u32, usize)>,
    reached: Vec<(u32, usize)>,
    gain: Fraction,
    sights: Vec<u32>,
}

impl Beliefs {
    pub fn find(worker: &mut Worker<'_>, start: &Checkpoint, arena: &Arena) -> Result<Beliefs, Halt> {
        trial::reach("beliefs");
        let (mut spreader, mut all) = (Spreader::new(arena, start)?, Beliefs::default());
        spreader.arrive(0, &Fraction::whole(Integer::ONE));
        all.sequels.push(spreader.spread(worker, 0)?);
        all.bounds.push(1);
        let mut bytes = arena.bytes() + 64 * arena.states();
        while all.masses.len() < spreader.beliefs.len() {
            let members = read_belief(spreader.beliefs.key(all.masses.len()));
            for (option, _) in arena.legal_steps(members[0].0) {
                for (state, weight) in &members {
                    spreader.follow(worker, *state, arena.steps_of(*state)[option], weight)?;
                }
                let sequel = spreader.spread(worker, option)?;
                bytes += 2 * size_of::<Sequel>() + size_of_val(&sequel.next[..]);
                all.sequels.push(sequel);
                worker.check_room(bytes + spreader.beliefs.bytes())?;
            }
            all.bounds.push(all.sequels.len());
            all.masses.push(members.iter().map(|(_, weight)| (&weight.above).unsigned_abs()).sum());
        }
        all.find_best(worker, arena).map(|()| all)
    }

    fn find_best(&mut self, worker: &mut Worker<'_>, arena: &Arena) -> Result<(), Halt> {
        let next = |belief: usize| {
            self.sequels[self.sequels_of(belief)].iter().flat_map(|it| &it.next).map(|it| it.1)
        };
        let components = Components::new(self.masses.len(), next);
        self.best = self.bounds[..self.masses.len()].to_vec();
        for belief in components.iter().map(|members| members[0] as usize) {
            worker.machine.check_wanted()?;
            for sequel in self.sequels_of(belief) {
                let mut gain = self.sequels[sequel].gain.clone();
                for (_, next, factor) in &self.sequels[sequel].next {
                    gain.add(&self.sequels[self.best[*next]].gain.times(factor), &Natural::ONE);
                }
                gain.reduce();
                if gain.compare(&self.sequels[self.best[belief]].gain) == arena.sides[0].likes {
                    self.best[belief] = sequel;
                }
                self.sequels[sequel].gain = gain;
            }
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.masses.len()
    }

    fn sequels_of(&self, belief: usize) -> std::ops::Range<usize> {
        self.bounds[belief]..self.bounds[belief + 1]
    }

    /// The player's belief at a state of his, which play has reached in the course of this sequel.
    pub fn at(&self, arena: &Arena, sequel: usize, state: usize) -> usize {
        let (next, sight) = (&self.sequels[sequel].next, sight_of(&arena.sights, state));
        next[next.partition_point(|&(other, ..)| other < sight)].1
    }

    /// The option that he takes, and its sequel.
    pub fn choice(&self, belief: usize) -> (usize, usize) {
        (self.sequels[self.best[belief]].option, self.best[belief])
    }

    /// Each legal option, with the mean of what is still to come.
    pub fn options(&self, belief: usize) -> impl Iterator<Item = (usize, Fraction)> {
        self.sequels[self.sequels_of(belief)].iter().map(move |Sequel { option, gain, .. }| {
            (*option, Fraction { above: gain.above.clone(), below: &gain.below * &self.masses[belief] })
        })
    }
}

fn sight_of(sights: &HashMap<u32, u32>, state: usize) -> u32 {
    sights.get(&(state as u32)).copied().unwrap_or(UNSAID)
}

impl<'s> Spreader<'s> {
    fn new(arena: &'s Arena, start: &'s Checkpoint) -> Result<Self, Halt> {
        let (mut ranks, states) = (vec![0; arena.states()], arena.states());
        for (members, rank) in arena.components().iter().zip(0..) {
            let state = members[0] as usize;
            let stays = |step: &Step| step.to == Target::of_state(state) || step.to == Target::ENDLESS;
            if members.len() > 1 || arena.steps_of(state).iter().any(stays) {
                return Err(rules::hidden_with_loop(&arena.sides));
            }
            ranks[state] = rank;
        }
        Ok(Spreader {
            arena,
            start,
            beliefs: Table::default(),
            ranks,
            payoffs: vec![None; arena.outcomes.len()],
            weights: vec![Fraction::ZERO; states],
            waiting: BinaryHeap::new(),
            reached: Vec::new(),
            gain: Fraction::ZERO,
            sights: (0..states).map(|state| sight_of(&arena.sights, state)).collect(),
        })
    }

    #[inline]
    fn arrive(&mut self, state: usize, weight: &Fraction) {
        if self.weights[state].above.is_zero() {
            match self.arena.side(state) {
                Some(_) => self.reached.push((self.sights[state], state)),
                None => self.waiting.push((self.ranks[state], state)),
            }
        }
        self.weights[state].add(weight, &Natural::ONE);
    }

    #[inline]
    fn follow(
        &mut self,
        worker: &mut Worker<'_>,
        from: usize,
        step: Step,
        weight: &Fraction,
    ) -> Result<(), Halt> {
        let arena = self.arena;
        match (step.to.state(), step.to.outcome()) {
            (Some(to), _) => {
                self.arrive(to, weight);
                if *arena.gain(step) != Amount::ZERO {
                    self.gain.add(&weight.times(&arena.gain(step).into()), &Natural::ONE);
                }
            }
            (_, Some(outcome)) if arena.is_in_play[from] && step.to != Target::DROPPED => {
                let payoff = match &mut self.payoffs[outcome] {
                    Some(payoff) => payoff,
                    unknown => unknown.insert(payoff_of(
                        worker,
                        self.start,
                        arena,
                        (arena.sides[0].payoff, outcome),
                    )?),
                };
                self.gain.add(&weight.times(payoff), &Natural::ONE);
            }
            _ => {}
        }
        Ok(())
    }

    /// Takes all that has arrived on to the player's next turn.
    fn spread(&mut self, worker: &mut Worker<'_>, option: usize) -> Result<Sequel, Halt> {
        while let Some((_, state)) = self.waiting.pop() {
            let (mut weight, steps) =
                (std::mem::replace(&mut self.weights[state], Fraction::ZERO), self.arena.steps_of(state));
            weight.divide(&self.arena.label(steps[0]).whole);
            for &step in steps {
                let above = &weight.above * &self.arena.label(step).share;
                self.follow(worker, state, step, &Fraction { above, below: weight.below.clone() })?;
            }
        }
        self.reached.sort_unstable();
        let (mut next, mut key) = (Vec::new(), Vec::new());
        for group in self.reached.chunk_by(|a, b| a.0 == b.0) {
            let below = group
                .iter()
                .map(|&(_, state)| &self.weights[state].below)
                .fold(Natural::ONE, common_multiple);
            let whole = |&(_, state): &(u32, usize)| {
                let weight = std::mem::replace(&mut self.weights[state], Fraction::ZERO);
                let above = weight.above.unsigned_abs();
                if weight.below == below { above } else { above * (&below / weight.below) }
            };
            let weights: Vec<Natural> = group.iter().map(whole).collect();
            let shared = weights
                .iter()
                .fold(weights[0].clone(), |it, next| if it.is_one() { it } else { it.gcd(next) });
            key.clear();
            for (&(_, state), weight) in group.iter().zip(weights) {
                write_member(&mut key, state, &if shared.is_one() { weight } else { weight / &shared });
            }
            next.push((group[0].0, self.beliefs.place(&key).0, Fraction { above: shared.into(), below }));
        }
        self.reached.clear();
        Ok(Sequel { option, gain: std::mem::replace(&mut self.gain, Fraction::ZERO), next })
    }
}

/// A state, the number of bytes of its weight, and those. A weight of 1 has none.
fn write_member(key: &mut Vec<u8>, state: usize, weight: &Natural) {
    let bytes = if weight.is_one() { Box::default() } else { weight.to_le_bytes() };
    key.extend((state as u32).to_le_bytes());
    key.extend((bytes.len() as u32).to_le_bytes());
    key.extend(bytes);
}

fn read_belief(mut key: &[u8]) -> Vec<(usize, Fraction)> {
    let mut members = Vec::new();
    while let Some((state, rest)) = key.split_first_chunk()
        && let Some((length, rest)) = rest.split_first_chunk()
    {
        let bytes;
        (bytes, key) = rest.split_at(u32::from_le_bytes(*length) as usize);
        let weight = if bytes.is_empty() { Natural::ONE } else { Natural::from_le_bytes(bytes) };
        members.push((u32::from_le_bytes(*state) as usize, Fraction::whole(weight.into())));
    }
    members
}
