//! Solves and counts networks of integer clues. Internal to `ways`: nothing here is a stable API.
//!
//! This crate knows no Python. What it cannot work out itself it asks an oracle.
//!
//! A network is lowered (`lower`) to a `model`: variables with domains (`store`), and `propagators` that narrow
//! them, which `state` runs until nothing changes. Then methods take turns (`race`) at one of the `questions`:
//!
//! - `search` finds solutions one by one, on all cores;
//! - `count` splits what is left into independent parts, and remembers their counts;
//! - `frontier` is a dynamic program along an `order` with narrow cuts;
//! - `scan` is one too, which reads the network and not the propagators;
//! - `cover` counts packings of pieces, place by place;
//! - `pairwise` counts on bits, if no clue links more than two picks;
//! - `learn` turns the network into clauses, and learns from its conflicts;
//! - `tables` and `balance` answer little themselves, but make the propagators stronger or find them contradictory.

mod balance;
mod bundles;
mod count;
mod cover;
mod frontier;
mod graphs;
mod learn;
mod lower;
mod model;
mod order;
mod pairwise;
mod propagators;
mod questions;
mod race;
mod scan;
mod search;
mod sets;
mod solver;
mod state;
mod store;
mod tables;
mod threads;

pub use race::Learn;
pub use solver::{Average, Solver};

/// What `tests/` tries on its own.
#[doc(hidden)]
pub mod for_tests {
    pub use crate::balance::is_contradictory;
    pub use crate::count::{CountingLanes, Guide};
    pub use crate::graphs::{Fact, Knowledge, Part, Quantity, Reasoner, Shape};
    pub use crate::lower::lower;
    pub use crate::order::Order;
    pub use crate::propagators::distinct;
    pub use crate::propagators::hall::{WIDEST, raised};
    pub use crate::questions::{Best, Count, Different, Learning, Sample, Tally};
    pub use crate::race::{Method, Question, Start, Turn};
    pub use crate::state::State;
    pub use crate::store::{Interrupt, Store};
    pub use crate::tables::Tabulation;
    pub use crate::threads::NoChecks;
}
