//! `truth == (a or b or ...)`. With every literal negated, that is `and`.

use ways_network::Oracle;

use super::{Propagator, Remainder, Status};
use crate::store::{Step, Store, Var};

/// Holds when its variable, which is 0 or 1, has the given value.
#[derive(Clone, Copy)]
pub struct Literal {
    pub var: Var,
    pub holds_at: bool,
}

impl Literal {
    fn value(self, store: &Store) -> Option<bool> {
        store.value(self.var).map(|value| value == i64::from(self.holds_at))
    }

    fn set(self, store: &mut Store, holds: bool) -> Step {
        store.fix(self.var, (holds == self.holds_at).into())
    }
}

pub struct Clause {
    pub literals: Vec<Literal>,
    pub truth: Literal,
}

impl Propagator for Clause {
    fn scope(&self) -> Vec<Var> {
        self.literals.iter().chain([&self.truth]).map(|literal| literal.var).collect()
    }

    fn narrow(&self, store: &mut Store, _: &mut dyn Oracle) -> Step<Status> {
        let (mut open, mut last_open) = (0, self.truth);
        for &literal in &self.literals {
            match literal.value(store) {
                Some(true) => return self.truth.set(store, true).map(|()| Status::Satisfied),
                Some(false) => {}
                None => (open, last_open) = (open + 1, literal),
            }
        }
        match (open, self.truth.value(store)) {
            (0, _) => self.truth.set(store, false)?,
            (1, Some(true)) => last_open.set(store, true)?,
            (_, Some(false)) => self.literals.iter().try_for_each(|literal| literal.set(store, false))?,
            _ => return Ok(Status::Settled),
        }
        Ok(Status::Satisfied)
    }

    /// While it is active, every fixed literal is false, and a fixed truth is true.
    fn remainder(&self) -> Remainder {
        Remainder::Nothing
    }

    fn tightness(&self, _: &Store) -> f32 {
        -(1.0 - (-(self.literals.len().max(1) as f32)).exp2()).log2()
    }

    fn remainder_bits(&self, _: &Store) -> f32 {
        1.0
    }
}
