//! What is asked about a network, and what comes back.

use crate::{Id, Network};

/// Evaluates the `Check` nodes. Each thread has one of its own.
pub trait Oracle: Send {
    /// `None` if the check cannot be evaluated on these values, which ends the search.
    fn check(&mut self, number: u32, values: &[i64]) -> Option<bool>;

    /// What the last check cost, in units of work, if that is known. It must be the same on every thread.
    fn last_cost(&self) -> u64 {
        0
    }

    fn fork(&self) -> Box<dyn Oracle + '_>;
}

pub struct Problem<'n> {
    pub network: &'n Network,
    /// The truths that must hold. A solution is one value for each pick of the network, used or not.
    pub clues: Vec<Id>,
    /// The nodes that decide a way's result.
    pub shown: Vec<Id>,
    /// In bytes. The cache forgets rather than outgrow it.
    pub memory: usize,
}

/// The value of each pick, in the order of their ids.
pub type Solution = Vec<i64>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unfinished {
    /// Ask the same question again, with more work, to go on.
    OutOfWork,
    /// The oracle failed, or the answer would not fit in memory.
    GaveUp,
}

/// Picks that are dealt from a pool, so that none of its items is used twice. Equal items are not told apart.
pub struct Shuffle {
    /// Rising.
    pub picks: Vec<Id>,
    /// Rising. If it has equal items, all are dealt.
    pub pool: Vec<i64>,
}
