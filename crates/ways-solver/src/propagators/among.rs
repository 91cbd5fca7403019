//! `least <= (x in a) + (y in b) + ... <= greatest`, without a variable for each truth.
//!
//! "Exactly one piece covers this cell" has that form. Branching on the cell with the fewest placings left is
//! Knuth's rule for exact cover.

use smallvec::SmallVec;
use ways_network::Oracle;

use super::{Equation, Key, Kind, Propagator, Remainder, Status, Term, ValueSet};
use crate::store::{Interrupt, Step, Store, Var};

pub struct Among {
    sets: Vec<ValueSet>,
    least: i64,
    greatest: i64,
    alternatives_cell: usize,
    /// Whether it asks that variables of 0 or 1 have a certain sum.
    is_plain_sum: bool,
}

impl Among {
    pub fn new(store: &mut Store, sets: Vec<ValueSet>, least: i64, greatest: i64) -> Among {
        let is_plain_sum = least == greatest
            && sets.iter().all(|set| store.ends(set.var) == (0, 1) && set.values(store).eq([1]));
        Among { sets, least, greatest, is_plain_sum, alternatives_cell: store.add_cells(1, u64::MAX) }
    }
}

impl Propagator for Among {
    fn scope(&self) -> Vec<Var> {
        self.sets.iter().map(|set| set.var).collect()
    }

    fn narrow(&self, store: &mut Store, _: &mut dyn Oracle) -> Step<Status> {
        let (mut certain, mut alternatives) = (0, 0);
        let mut undecided = SmallVec::<[&ValueSet; 32]>::new();
        store.ticks += 2 * self.sets.len() as u64;
        for set in &self.sets {
            match set.left(store) {
                0 => {}
                left if left == store.size(set.var) => certain += 1,
                left => {
                    alternatives += left;
                    undecided.push(set);
                }
            }
        }
        let possible = certain + undecided.len() as i64;
        if certain > self.greatest || possible < self.least {
            return Err(Interrupt::Conflict);
        } else if certain >= self.least && possible <= self.greatest {
            return Ok(Status::Satisfied);
        } else if certain == self.greatest {
            return undecided.iter().try_for_each(|set| set.exclude(store)).map(|()| Status::Satisfied);
        } else if possible == self.least {
            return undecided.iter().try_for_each(|set| set.insist(store)).map(|()| Status::Satisfied);
        }
        let lacks_one = self.least == certain + 1 && self.greatest == certain + 1;
        store.set_cell(self.alternatives_cell, if lacks_one { alternatives } else { u64::MAX });
        Ok(Status::Settled)
    }

    fn remainder(&self) -> Remainder {
        Remainder::Summary
    }

    fn write_remainder(&self, store: &Store, key: &mut Key) {
        key.unsigned(self.sets.iter().filter(|set| store.is_fixed(set.var)).map(|set| set.left(store)).sum());
    }

    fn remainder_bits(&self, _: &Store) -> f32 {
        (self.greatest.clamp(1, self.sets.len().max(1) as i64) as f32 + 1.0).log2()
    }

    fn describe(&self, store: &Store) -> Option<(Kind, i64)> {
        let certain =
            self.sets.iter().filter(|set| store.is_fixed(set.var)).map(|set| set.left(store) as i64);
        self.is_plain_sum.then(|| (Kind::SumIs, self.least - certain.sum::<i64>()))
    }

    fn roles(&self) -> Vec<Term> {
        self.sets.iter().map(|set| (1, set.var)).collect()
    }

    fn equation(&self, store: &Store) -> Option<Equation> {
        let mut equation = Equation { terms: Vec::new(), constant: -self.greatest, modulus: 0 };
        for set in &self.sets {
            match (set.left(store), store.ends(set.var)) {
                (0, _) => {}
                (left, _) if left == store.size(set.var) => equation.constant += 1,
                (_, (0, 1)) => {
                    let outside = set.values(store).next().map(|inside| 1 - inside)?;
                    equation.terms.push((1 - 2 * outside, set.var));
                    equation.constant += outside;
                }
                _ => return None,
            }
        }
        (self.least == self.greatest).then_some(equation)
    }

    fn alternatives_cell(&self) -> Option<usize> {
        (self.least == self.greatest).then_some(self.alternatives_cell)
    }

    fn first_alternative(&self, store: &Store) -> Option<(Var, i64)> {
        let mut undecided = self.sets.iter().filter(|set| set.left(store) < store.size(set.var));
        undecided.find_map(|set| Some((set.var, set.values(store).next()?)))
    }
}
