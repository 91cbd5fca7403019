//! Rules: clues and definitions, each able to remove values that no solution uses.

mod among;
mod arithmetic;
mod clause;
mod congruence;
mod different;
mod distinct;
mod element;
mod extreme;
mod factors;
mod key;
mod linear;
mod mapping;
mod member;
mod opaque;
mod pair;
mod table;
mod unequal;

pub use among::Among;
pub use arithmetic::{Arithmetic, Operation};
pub use clause::{Clause, Literal};
pub use congruence::Congruence;
pub use different::Different;
pub use distinct::{Shifted, distinct};
pub use element::Element;
pub use extreme::Extreme;
pub use factors::Factors;
pub use key::Key;
pub use linear::{Linear, Term};
pub use mapping::Mapping;
pub use member::{Member, ValueSet};
pub use opaque::{Function, Opaque};
pub use pair::Pair;
pub use table::Table;
pub use unequal::Unequal;

use crate::Oracle;
use crate::store::{Event, Step, Store, Var};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// What it has just removed may let it remove more.
    Unsettled,
    /// It has nothing to add until another rule changes something.
    Settled,
    /// It holds for all values that are left.
    Satisfied,
}

/// What a rule's fixed variables leave behind for its open ones, once every rule has had its say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Remainder {
    /// Nothing that the open domains do not show.
    Nothing,
    /// Their values.
    Values,
    /// What [`Rule::write_remainder`] writes.
    Summary,
}

pub trait Rule: Send + Sync {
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

    /// For a rule that needs one of several values, the cell in which it notes how many there are, or
    /// `u64::MAX` while there are none.
    fn alternatives_cell(&self) -> Option<usize> {
        None
    }

    /// The first of its alternatives: a value for an open variable that keeps holes.
    fn first_alternative(&self, _store: &Store) -> Option<(Var, i64)> {
        None
    }
}

pub fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}
