//! Best play among states that all lead to each other, by policy iteration (Howard 1960; for two sides, Hoffman and
//! Karp 1966).
//!
//! Floats suggest a policy. Its values are then found in fractions, and a side changes its policy wherever those show
//! a better option, until none does. A side moves only while all the later ones are content, so each change is a real
//! gain, and the floats affect nothing but the time.
//!
//! Play that never ends needs more than comparing options, since going round once more always looks as good as what
//! follows. [`lingering`] has those rules.

mod attraction;
mod equations;
mod floats;
mod lingering;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::Range;

use hashbrown::{HashMap, HashSet};
use ways_machine::Halt;
use ways_math::{Natural, trial};

use super::arena::{Arena, Label, Side, Target, Turn};
use super::fraction::{Fraction, Value};
use super::rules;
use super::values::Values;
use crate::numbers::{Amount, common_multiple};
use crate::worker::Worker;

pub enum Unsolved {
    /// What endless play is worth depends on the running total.
    NeedsTotal,
    Halt(Halt),
}

impl From<Halt> for Unsolved {
    fn from(halt: Halt) -> Unsolved {
        Unsolved::Halt(halt)
    }
}

/// A legal step. The nodes are the members, and then the exits: whatever lies outside.
struct Link<'a> {
    from: u32,
    to: u32,
    option: u32,
    label: &'a Label,
    gain: &'a Amount,
}

/// The values of all nodes for one payoff. Exits have long denominators, so all values are multiplied by their
/// common one, the unit. Then no sum needs a long greatest common divisor.
struct Sheet {
    payoff: usize,
    unit: Natural,
    values: Vec<Value>,
}

pub struct Circuit<'a> {
    arena: &'a Arena,
    members: &'a [u32],
    bounds: Vec<usize>,
    links: Vec<Link<'a>>,
    /// For each member, the links into it.
    inward: Vec<Vec<u32>>,
    /// For each exit.
    may_not_end: Vec<bool>,
    sheets: Vec<Sheet>,
    /// The sides that move here. One that has to bring play to an end comes first.
    sides: Vec<u32>,
    /// For each member that is a player's, the link that he takes.
    choices: Vec<usize>,
    /// Whether a counter runs. If so, play among the members of finite value must end.
    counts: bool,
}

impl<'a> Circuit<'a> {
    pub fn new(arena: &'a Arena, members: &'a [u32], payoffs: &[usize], known: &Values) -> Circuit<'a> {
        let states = members.iter().map(|&state| state as usize);
        let mut nodes: HashMap<Target, u32> = states.clone().map(Target::of_state).zip(0..).collect();
        let (mut links, mut bounds, mut exits) = (Vec::new(), vec![0], Vec::new());
        let (mut inward, mut sides) = (vec![Vec::new(); members.len()], Vec::new());
        for (state, from) in states.zip(0..) {
            for (option, step) in arena.legal_steps(state) {
                let to = *nodes.entry(step.to).or_insert_with(|| {
                    exits.push(step.to);
                    (members.len() + exits.len() - 1) as u32
                });
                inward.get_mut(to as usize).into_iter().for_each(|into| into.push(links.len() as u32));
                links.push(Link {
                    from,
                    to,
                    option: option as u32,
                    label: arena.label(step),
                    gain: arena.gain(step),
                });
            }
            bounds.push(links.len());
            if let Turn::Player(side) = arena.turns[state] {
                sides.push(side);
            }
        }
        sides.sort_unstable();
        sides.dedup();
        let sheet = |&payoff: &usize| {
            let exits = exits.iter().map(|&exit| known.of(payoff, exit).clone());
            Sheet {
                payoff,
                unit: Natural::ONE,
                values: members.iter().map(|_| Value::ZERO).chain(exits).collect(),
            }
        };
        Circuit {
            arena,
            members,
            choices: bounds[..members.len()].to_vec(),
            bounds,
            links,
            inward,
            may_not_end: exits.iter().map(|&exit| known.may_not_end(exit)).collect(),
            sheets: payoffs.iter().map(sheet).collect(),
            sides,
            counts: arena.carries[members[0] as usize],
        }
    }

    fn size(&self) -> usize {
        self.members.len()
    }

    #[inline]
    fn links_of(&self, node: usize) -> Range<usize> {
        self.bounds[node]..self.bounds[node + 1]
    }

    /// Those that play takes.
    #[inline]
    fn played_links(&self, node: usize) -> Range<usize> {
        if self.side(node).is_some() {
            self.choices[node]..self.choices[node] + 1
        } else {
            self.links_of(node)
        }
    }

    #[inline]
    fn turn(&self, node: usize) -> Turn {
        self.arena.turns[self.members[node] as usize]
    }

    #[inline]
    fn side(&self, node: usize) -> Option<&'a Side> {
        self.arena.side(self.members[node] as usize)
    }

    fn sheet_of(&self, side: &Side) -> usize {
        self.sheets.partition_point(|sheet| sheet.payoff < side.payoff)
    }

    /// Infinite values are settled before the iteration, and take no part in it.
    #[inline]
    fn is_finite(&self, node: usize) -> bool {
        self.sheets.iter().take(1).all(|sheet| sheet.values[node].finite().is_some())
    }

    /// Whether all sides look at one payoff, so that what one gains the other loses.
    fn is_zero_sum(&self) -> bool {
        let payoff = |side: &u32| self.arena.sides[*side as usize].payoff;
        self.sides.iter().all(|side| payoff(side) == payoff(&self.sides[0]))
    }

    pub fn solve(&mut self, worker: &mut Worker<'_>) -> Result<(), Unsolved> {
        trial::reach("a game with a loop");
        self.suggest(worker)?;
        self.sheets.iter_mut().for_each(Sheet::clear_denominators);
        let is_sure = self.find_infinities()?;
        let (is_zero_sum, mut seen) = (self.is_zero_sum(), HashSet::new());
        loop {
            worker.check_room(seen.len() * size_of_val(&self.choices[..]))?;
            if !is_zero_sum && !seen.insert(self.choices.clone()) {
                return Err(rules::unsteady(&self.arena.sides).into());
            }
            let endless = self.evaluate(worker)?;
            if self.counts && !endless.is_empty() {
                return self.gain_for_ever(&endless);
            } else if (0..self.sides.len()).rev().any(|rank| self.improve(rank) || self.linger(rank)) {
                trial::reach("a policy that fractions improve");
                continue;
            }
            let (is_best, before) = (self.best_links(), self.choices.clone());
            if !is_sure && self.can_stay(|link| is_best[link]) {
                return Err(Unsolved::NeedsTotal);
            }
            self.take_first_of(&is_best);
            // Which of his equal options a player takes may matter to others.
            if self.choices == before || is_zero_sum && self.sheets.len() == 1 {
                return Ok(());
            } else if is_zero_sum {
                return Ok(self.evaluate(worker).map(drop)?);
            }
        }
    }

    #[inline]
    fn through(&self, sheet: usize, link: usize) -> Cow<'_, Value> {
        let (Sheet { unit, values, .. }, link) = (&self.sheets[sheet], &self.links[link]);
        values[link.to as usize].after(link.gain, unit)
    }

    /// Has the side take each option that is better than its present one, and says whether there was any.
    fn improve(&mut self, rank: usize) -> bool {
        let side = &self.arena.sides[self.sides[rank] as usize];
        let (sheet, mut has_changed) = (self.sheet_of(side), false);
        for node in 0..self.size() {
            if self.turn(node) != Turn::Player(self.sides[rank]) || !self.is_finite(node) {
                continue;
            }
            let mut best = (self.choices[node], Cow::Borrowed(&self.sheets[sheet].values[node]));
            for link in self.links_of(node).filter(|&link| link != self.choices[node]) {
                let value = self.through(sheet, link);
                if value.compare(&best.1) == side.likes {
                    best = (link, value);
                }
            }
            let choice = best.0;
            has_changed |= std::mem::replace(&mut self.choices[node], choice) != choice;
        }
        has_changed
    }

    /// For each link, whether it is as good for its player as the one that he takes. All those of chance are.
    fn best_links(&self) -> Vec<bool> {
        let is_best = |(place, link): (usize, &Link<'_>)| {
            let from = link.from as usize;
            self.side(from).filter(|_| self.choices[from] != place).is_none_or(|side| {
                let sheet = self.sheet_of(side);
                self.through(sheet, place).compare(&self.sheets[sheet].values[from]) == Ordering::Equal
            })
        };
        self.links.iter().enumerate().map(is_best).collect()
    }

    /// Only the values of entries are read again, unless all are to be shown.
    pub fn hand_in(self, known: &mut Values, is_entry: &[bool], keeps_all: bool) {
        for (node, may_not_end) in self.find_endless_play().into_iter().enumerate() {
            known.set_play(
                self.members[node] as usize,
                self.links[self.choices[node]].option as usize,
                may_not_end,
            );
        }
        for Sheet { payoff, unit, values } in self.sheets {
            for (state, mut value) in self.members.iter().map(|&state| state as usize).zip(values) {
                if !is_entry[state] && !keeps_all {
                    continue;
                } else if let Value::Finite(fraction) = &mut value {
                    fraction.below *= &unit;
                    if is_entry[state] {
                        fraction.reduce();
                    }
                }
                known.set(payoff, Target::of_state(state), value);
            }
        }
    }
}

impl Sheet {
    fn clear_denominators(&mut self) {
        let mut denominators: Vec<&Natural> =
            self.values.iter().filter_map(Value::finite).map(|it| &it.below).collect();
        // The longest is often a multiple of the others.
        denominators.sort_unstable_by(|a, b| b.cmp(a));
        denominators.dedup();
        self.unit = denominators.into_iter().fold(Natural::ONE, common_multiple);
        for value in &mut self.values {
            if let Value::Finite(fraction) = value
                && !fraction.above.is_zero()
            {
                *fraction = Fraction::whole(&fraction.above * (&self.unit / &fraction.below));
            }
        }
    }
}
