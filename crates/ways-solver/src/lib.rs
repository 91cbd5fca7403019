//! Solves and counts networks of integer clues. Internal to `ways`: nothing here is a stable API.
//!
//! This crate knows no Python. What it cannot work out itself it asks an [`Oracle`].

mod network;
mod solver;

pub use network::{Bounds, Id, Network, Node, Relation, TooLarge};
pub use solver::{Oracle, Problem, Solution, Solver, Unfinished};
