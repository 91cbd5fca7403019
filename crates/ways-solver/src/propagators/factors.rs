//! `truth == (x * y * ... == target)`, for a target that is not 0.
//!
//! The fixed factors leave a quotient, which the open ones must divide. Where they are small, the exponents
//! of each prime must also add up: for 250 from four digits, three must be 5.

use smallvec::SmallVec;
use ways_network::Oracle;

use super::{Key, Kind, Propagator, Remainder, Status, Term};
use crate::store::{Interrupt, Step, Store, Var};

/// Exponents are tracked when all factors are numbers below 64.
struct Prime {
    prime: i64,
    /// For each exponent, the numbers that hold the prime just that often.
    with_exponent: Vec<u64>,
}

pub struct Factors {
    factors: Vec<Var>,
    target: i64,
    truth: Var,
    /// The target's primes below 64, and its divisors below 64.
    small: Option<(Vec<Prime>, u64)>,
}

fn exponent(mut number: i64, prime: i64) -> usize {
    if prime == 2 {
        return number.trailing_zeros() as usize;
    }
    let mut times = 0;
    while number % prime == 0 {
        (number, times) = (number / prime, times + 1);
    }
    times
}

impl Factors {
    pub fn new(store: &Store, factors: Vec<Var>, target: i64, truth: Var) -> Factors {
        let largest = factors.iter().map(|&var| store.greatest(var)).max().unwrap_or(0);
        let is_small =
            largest < 64 && factors.iter().all(|&var| store.least(var) >= 0 && store.keeps_holes(var));
        let small = is_small.then(|| {
            let divisors = || (1..=largest).filter(|number| target % number == 0);
            let primes =
                divisors().filter(|&number| number > 1 && (2..number).all(|less| number % less != 0));
            let primes = primes.map(|prime| {
                let mut with_exponent = vec![0; largest.ilog(prime) as usize + 1];
                divisors().for_each(|number| with_exponent[exponent(number, prime)] |= 1 << number);
                Prime { prime, with_exponent }
            });
            (primes.collect(), divisors().map(|number| 1 << number).sum())
        });
        Factors { factors, target, truth, small }
    }

    /// What the open factors must multiply to, if anything will do.
    fn quotient(&self, store: &Store) -> Option<i64> {
        let mut fixed = self.factors.iter().filter_map(|&var| store.value(var));
        let product = fixed.try_fold(1_i64, i64::checked_mul)?;
        (product != 0 && self.target % product == 0).then(|| self.target / product)
    }
}

fn share_out(store: &mut Store, open: &[Var], prime: &Prime, needed: usize) -> Step {
    let exponents = |store: &Store, var: Var| {
        let bits = store.window(var, 0);
        let mut each = prime.with_exponent.iter();
        let least = each.clone().position(|mask| mask & bits != 0).unwrap_or(0);
        (least, each.rposition(|mask| mask & bits != 0).unwrap_or(0))
    };
    let ranges: SmallVec<[(usize, usize); 16]> = open.iter().map(|&var| exponents(store, var)).collect();
    let (least, greatest) = ranges.iter().fold((0, 0), |sums, range| (sums.0 + range.0, sums.1 + range.1));
    let (rise, fall) =
        needed.checked_sub(least).zip(greatest.checked_sub(needed)).ok_or(Interrupt::Conflict)?;
    for (&var, (least, greatest)) in open.iter().zip(ranges) {
        if greatest - least > rise.min(fall) {
            let allowed = (greatest.saturating_sub(fall)..=greatest.min(least + rise))
                .fold(0, |bits, times| bits | prime.with_exponent[times]);
            store.remove_window(var, 0, !allowed)?;
        }
    }
    Ok(())
}

/// No factor can be so small that the others cannot make up for it.
fn bound_sizes(store: &mut Store, open: &[Var], quotient: i64) -> Step {
    let largest = |store: &Store, var: Var| store.greatest(var).max(-store.least(var));
    let Some(reach) = open.iter().try_fold(1_i64, |product, &var| product.checked_mul(largest(store, var)))
    else {
        return Ok(());
    };
    if reach < quotient.abs() {
        return Err(Interrupt::Conflict);
    }
    for &var in open {
        let (least, greatest) = store.ends(var);
        if least > 0
            && i128::from(least) * i128::from(reach) < i128::from(quotient.abs()) * i128::from(greatest)
        {
            store.keep_at_least(var, (quotient.abs() - 1) / (reach / greatest) + 1)?;
        }
    }
    Ok(())
}

impl Propagator for Factors {
    fn scope(&self) -> Vec<Var> {
        self.factors.iter().copied().chain([self.truth]).collect()
    }

    fn narrow(&self, store: &mut Store, _: &mut dyn Oracle) -> Step<Status> {
        let Some(quotient) = self.quotient(store) else {
            return store.fix(self.truth, 0).map(|()| Status::Satisfied);
        };
        let open: SmallVec<[Var; 16]> =
            self.factors.iter().copied().filter(|&var| !store.is_fixed(var)).collect();
        match (&open[..], store.value(self.truth)) {
            ([], _) => return store.fix(self.truth, (quotient == 1).into()).map(|()| Status::Satisfied),
            (&[last], Some(1)) => return store.fix(last, quotient).map(|()| Status::Satisfied),
            (&[last], Some(_)) if store.remove(last, quotient)? => return Ok(Status::Satisfied),
            (_, Some(1)) => {}
            _ => return Ok(Status::Settled),
        }
        store.ticks += 20 + 12 * open.len() as u64;
        if let Some((primes, divisors)) = &self.small {
            open.iter().try_for_each(|&var| store.remove_window(var, 0, !divisors))?;
            primes
                .iter()
                .try_for_each(|prime| share_out(store, &open, prime, exponent(quotient, prime.prime)))?;
        } else {
            for &var in &open {
                store.keep_within(var, -quotient.abs(), quotient.abs())?;
                store.retain(var, |_, value| Ok(value != 0 && quotient % value == 0))?;
            }
        }
        bound_sizes(store, &open, quotient).map(|()| Status::Unsettled)
    }

    fn describe(&self, store: &Store) -> Option<(Kind, i64)> {
        (store.value(self.truth) == Some(1)).then(|| (Kind::ProductIs, self.quotient(store).unwrap_or(0)))
    }

    fn roles(&self) -> Vec<Term> {
        self.factors.iter().map(|&var| (1, var)).collect()
    }

    fn remainder(&self) -> Remainder {
        Remainder::Summary
    }

    fn write_remainder(&self, store: &Store, key: &mut Key) {
        key.signed(self.quotient(store).unwrap_or(0));
        key.value_if_fixed(store, self.truth);
    }

    fn remainder_bits(&self, _: &Store) -> f32 {
        (self.target.abs() as f32).log2() / 4.0 + 1.0
    }
}
