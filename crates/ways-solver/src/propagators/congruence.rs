//! `a*x + b*y + ... + c` is a multiple of a modulus. Only the residue of the fixed terms is remembered.

use ways_network::Oracle;

use super::{Automaton, Equation, Key, Propagator, Remainder, Status, Term, factors_in_order, gcd};
use crate::store::{Event, Interrupt, Step, Store, Var};

pub struct Congruence {
    /// No variable comes twice.
    terms: Vec<Term>,
    constant: i64,
    modulus: i64,
}

impl Congruence {
    pub fn new(mut terms: Vec<Term>, constant: i64, modulus: i64) -> Congruence {
        terms.retain(|&(factor, _)| factor % modulus != 0);
        Congruence { terms, constant, modulus: modulus.abs() }
    }

    fn residue(&self, store: &Store) -> i64 {
        let fixed: i64 = self.terms.iter().map(|&(factor, var)| factor * store.value(var).unwrap_or(0)).sum();
        (fixed + self.constant).rem_euclid(self.modulus)
    }
}

/// Keeps the values for which `factor * var + residue` is a multiple of the modulus, and returns whether all
/// others are gone.
pub fn keep_congruent(store: &mut Store, (factor, var): Term, residue: i64, modulus: i64) -> Step<bool> {
    let common = gcd(factor, modulus);
    if residue % common != 0 {
        return Err(Interrupt::Conflict);
    }
    let step = modulus / common;
    if step == 1 {
        return Ok(true);
    }
    store.ticks += 30;
    let root = i128::from(-residue / common) * i128::from(inverse(factor / common, step));
    let root = root.rem_euclid(step.into()) as i64;
    let (least, greatest) = store.ends(var);
    store.keep_within(
        var,
        least + (root - least).rem_euclid(step),
        greatest - (greatest - root).rem_euclid(step),
    )?;
    store.retain(var, |_, value| Ok((value - root) % step == 0))
}

/// By Euclid's extended algorithm. The two must have no common factor.
pub fn inverse(number: i64, modulus: i64) -> i64 {
    let (mut older, mut newer) = ((modulus, 0), (number.rem_euclid(modulus), 1));
    while newer.0 != 0 {
        let times = older.0 / newer.0;
        (older, newer) = (newer, (older.0 - times * newer.0, older.1 - times * newer.1));
    }
    older.1
}

impl Propagator for Congruence {
    fn scope(&self) -> Vec<Var> {
        self.terms.iter().map(|&(_, var)| var).collect()
    }

    fn wakes_on(&self) -> Event {
        Event::EndMoved
    }

    fn narrow(&self, store: &mut Store, _: &mut dyn Oracle) -> Step<Status> {
        let residue = self.residue(store);
        let open = || self.terms.iter().filter(|&&(_, var)| !store.is_fixed(var));
        let common =
            open().fold(self.modulus, |common, term| if common == 1 { 1 } else { gcd(common, term.0) });
        if residue % common != 0 {
            return Err(Interrupt::Conflict);
        }
        let last = match (open().next(), open().nth(1)) {
            (None, _) => return Ok(Status::Satisfied),
            (Some(&last), None) => last,
            _ => return Ok(Status::Settled),
        };
        let is_exact = keep_congruent(store, last, residue, self.modulus)?;
        Ok(if is_exact { Status::Satisfied } else { Status::Unsettled })
    }

    fn remainder(&self) -> Remainder {
        Remainder::Summary
    }

    fn write_remainder(&self, store: &Store, key: &mut Key) {
        key.signed(self.residue(store));
    }

    fn equation(&self, _: &Store) -> Option<Equation> {
        Some(Equation { terms: self.terms.clone(), constant: self.constant, modulus: self.modulus })
    }

    fn automaton(&self, store: &Store, vars: &[Var]) -> Option<Box<dyn Automaton>> {
        let factors = factors_in_order(&self.terms, vars);
        Some(Box::new(Residue { start: self.residue(store), factors, modulus: self.modulus }))
    }

    fn remainder_bits(&self, _: &Store) -> f32 {
        (self.modulus as f32).log2()
    }
}

struct Residue {
    start: i64,
    factors: Vec<i64>,
    modulus: i64,
}

impl Automaton for Residue {
    fn start(&self) -> i64 {
        self.start
    }

    fn read(&self, residue: i64, position: usize, value: i64) -> Option<i64> {
        let residue = (residue + self.factors[position] * value).rem_euclid(self.modulus);
        (residue == 0 || position + 1 < self.factors.len()).then_some(residue)
    }
}
