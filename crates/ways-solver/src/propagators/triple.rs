//! `x + y == z + c`: the commonest sum of all, as every difference of two unknowns is one.

use ways_network::Oracle;

use super::{Automaton, Equation, Key, Kind, Linear, Propagator, Remainder, Status, Term};
use crate::store::{Event, Step, Store, Var};

pub struct Triple {
    pub vars: [Var; 3],
    pub constant: i64,
    /// The same propagator, for all that need not be fast.
    pub linear: Linear,
}

/// Leaves only the values for which `x + offset == z`, and returns whether all others are gone.
#[inline]
fn shift(store: &mut Store, x: Var, offset: i64, z: Var) -> Step<bool> {
    let (least, greatest) = store.ends(x);
    if greatest - least >= 64 || store.greatest(z) - store.least(z) >= 64 {
        return Ok(false);
    }
    let (xs, zs) = (store.window(x, least), store.window(z, least + offset));
    if xs != zs {
        store.remove_window(x, least, !zs)?;
        store.remove_window(z, least + offset, !xs)?;
    }
    Ok(store.keeps_holes(x) && store.keeps_holes(z))
}

impl Propagator for Triple {
    fn scope(&self) -> Vec<Var> {
        self.vars.to_vec()
    }

    fn wakes_on(&self) -> Event {
        Event::EndMoved
    }

    fn narrow(&self, store: &mut Store, _: &mut dyn Oracle) -> Step<Status> {
        let ([x, y, z], c) = (self.vars, self.constant);
        let (xs, ys) = (store.ends(x), store.ends(y));
        store.keep_within(z, xs.0 + ys.0 - c, xs.1 + ys.1 - c)?;
        let zs = store.ends(z);
        store.keep_within(x, zs.0 + c - ys.1, zs.1 + c - ys.0)?;
        store.keep_within(y, zs.0 + c - xs.1, zs.1 + c - xs.0)?;
        let is_exact = match (xs.0 == xs.1, ys.0 == ys.1) {
            (true, true) => return Ok(Status::Satisfied),
            (true, false) => {
                store.ends(y) == (zs.0 + c - xs.0, zs.1 + c - xs.0) && shift(store, y, xs.0 - c, z)?
            }
            (false, true) => {
                store.ends(x) == (zs.0 + c - ys.0, zs.1 + c - ys.0) && shift(store, x, ys.0 - c, z)?
            }
            (false, false) => false,
        };
        let ((a, b), (d, e), (f, g)) = (store.ends(x), store.ends(y), store.ends(z));
        let (rise, fall) = (g + c - a - d, b + e - f - c);
        let is_tight = (b - a).max(e - d).max(g - f) <= rise.min(fall);
        Ok(if is_exact || is_tight { Status::Settled } else { Status::Unsettled })
    }

    fn remainder(&self) -> Remainder {
        Remainder::Summary
    }

    fn write_remainder(&self, store: &Store, key: &mut Key) {
        self.linear.write_remainder(store, key);
    }

    fn remainder_bits(&self, store: &Store) -> f32 {
        self.linear.remainder_bits(store)
    }

    fn automaton(&self, store: &Store, vars: &[Var]) -> Option<Box<dyn Automaton>> {
        self.linear.automaton(store, vars)
    }

    fn describe(&self, store: &Store) -> Option<(Kind, i64)> {
        self.linear.describe(store)
    }

    fn roles(&self) -> Vec<Term> {
        self.linear.roles()
    }

    fn equation(&self, store: &Store) -> Option<Equation> {
        self.linear.equation(store)
    }
}
