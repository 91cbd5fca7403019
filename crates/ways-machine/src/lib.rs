//! The interpreter. Internal to `ways`: nothing here is a stable API.
//!
//! This crate makes one run at a time and never searches. At a pick or a question the [`Machine`] stops and
//! hands the run back, to be saved, undone or written as a key ([`keys`]).

mod alike;
pub mod folds;
pub mod keys;
mod machine;
pub mod recipes;

pub use alike::Gain;
pub use machine::{
    ANSWERER, Bearing, Checkpoint, Comparisons, Compiling, Halt, Lead, Machine, Mismatch, Offer, Question,
    Run, Scope, Seal, Sight, Stance, StepError, Stop, Survey, TopLevel, Verb, Want, general,
};
