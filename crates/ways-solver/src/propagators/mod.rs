//! Propagators: clues and definitions, each able to remove values that no solution uses.

mod among;
mod arithmetic;
mod clause;
mod congruence;
mod different;
mod distinct;
mod element;
mod extreme;
mod factors;
pub(crate) mod hall;
mod key;
mod linear;
mod mapping;
mod member;
mod opaque;
mod pair;
mod regions;
mod table;
mod triple;
mod unequal;

pub use among::Among;
pub use arithmetic::{Arithmetic, Operation};
pub use clause::{Clause, Literal};
pub use congruence::{Congruence, inverse};
pub use different::Different;
pub use distinct::{Shifted, distinct};
pub use element::Element;
pub use extreme::Extreme;
pub use factors::Factors;
pub use key::Key;
pub use linear::{Linear, Term, linear};
pub use mapping::Mapping;
pub use member::{Member, ValueSet};
pub use opaque::{Function, Opaque};
pub use pair::Pair;
pub use regions::Regions;
pub use table::Table;
pub use unequal::Unequal;

use ways_network::Oracle;

use crate::store::{Event, Step, Store, Var};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// What it has just removed may let it remove more.
    Unsettled,
    /// It has nothing to add until another propagator changes something.
    Settled,
    /// It holds for all values that are left.
    Satisfied,
}

/// What a propagator's fixed variables leave behind for its open ones, once every propagator has had its say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Remainder {
    /// Nothing that the open domains do not show.
    Nothing,
    /// Their values.
    Values,
    /// What [`Propagator::write_remainder`] writes.
    Summary,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    SumIs,
    SumIsNot,
    SumAtMost,
    SumAbove,
    ProductIs,
    Distinct,
}

pub trait Propagator: Send + Sync {
    /// The variables that it speaks of. Repeats are fine.
    fn scope(&self) -> Vec<Var>;

    /// The least change that is worth running it for.
    fn wakes_on(&self) -> Event {
        Event::Shrank
    }

    fn is_costly(&self) -> bool {
        false
    }

    /// Whether a table of its solutions would prune far more.
    fn is_weak(&self) -> bool {
        false
    }

    /// May remove too little, never too much. With the whole scope fixed, it fails just when it is broken. A
    /// definition fixes its output once its inputs are fixed.
    fn narrow(&self, store: &mut Store, oracle: &mut dyn Oracle) -> Step<Status>;

    fn remainder(&self) -> Remainder {
        Remainder::Values
    }

    /// Counts are cached under this. With the same open domains, equal writings must allow the same values,
    /// and none may be the start of another.
    fn write_remainder(&self, _store: &Store, _key: &mut Key) {}

    /// Roughly the most bits that its remainder can hold. Only the order of branching depends on it.
    fn remainder_bits(&self, _store: &Store) -> f32 {
        f32::INFINITY
    }

    /// Roughly how many bits of freedom it takes from its variables, if that is easy to tell.
    fn tightness(&self, _store: &Store) -> f32 {
        0.0
    }

    /// Its kind, and the number that its fixed variables leave. With its roles, that must say all that it asks of
    /// its open variables. If it can say so at the start, it must for as long as it is active.
    fn describe(&self, _store: &Store) -> Option<(Kind, i64)> {
        None
    }

    /// For a propagator that can be described: each time a variable occurs, with its factor or its offset.
    fn roles(&self) -> Vec<Term> {
        Vec::new()
    }

    /// An equation that follows from it.
    fn equation(&self, _store: &Store) -> Option<Equation> {
        None
    }

    /// A quick way to read its open variables in the given order, if it has one.
    fn automaton(&self, _store: &Store, _vars: &[Var]) -> Option<Box<dyn Automaton>> {
        None
    }

    /// For a propagator that needs one of several values, the cell in which it notes how many there are, or
    /// `u64::MAX` while there are none.
    fn alternatives_cell(&self) -> Option<usize> {
        None
    }

    /// The first of its alternatives: a value for an open variable that keeps holes.
    fn first_alternative(&self, _store: &Store) -> Option<(Var, i64)> {
        None
    }
}

/// The terms and the constant add up to a multiple of the modulus, which may be 0.
pub struct Equation {
    pub terms: Vec<Term>,
    pub constant: i64,
    pub modulus: i64,
}

/// Reads a propagator's variables one by one, with one number for all that it must remember.
pub trait Automaton: Send {
    fn start(&self) -> i64;

    /// `None` if the propagator is sure to be broken. At the last position, it holds otherwise.
    fn read(&self, memory: i64, position: usize, value: i64) -> Option<i64>;
}

/// The factor of each of the variables, which must all be among the terms.
fn factors_in_order(terms: &[Term], vars: &[Var]) -> Vec<i64> {
    let factors: hashbrown::HashMap<Var, i64> = terms.iter().map(|&(factor, var)| (var, factor)).collect();
    vars.iter().map(|var| factors[var]).collect()
}

pub fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}
