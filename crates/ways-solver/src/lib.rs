//! Solves and counts networks of integer clues. Internal to `ways`: nothing here is a stable API.
//!
//! This crate knows no Python. What it cannot work out itself it asks an [`Oracle`].
//!
//! A [`Network`] is lowered (`lower`) to variables with domains (`store`) and rules that narrow them (`rules`),
//! which `state` runs until nothing changes. On top of that, `search` finds solutions one by one, and `count`
//! adds them up without listing them. [`Solver`] lets those take turns.

mod balance;
mod count;
mod lower;
mod model;
mod network;
mod order;
mod questions;
mod race;
mod rules;
mod search;
mod sets;
mod solver;
mod state;
mod store;
mod sweep;
mod tables;
#[cfg(test)]
mod tests;
mod threads;

pub use network::{Bounds, Id, Network, Node, Relation, TooLarge};
pub use solver::{Oracle, Problem, Solution, Solver, Unfinished};
