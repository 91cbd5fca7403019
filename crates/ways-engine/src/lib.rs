//! Answers questions about puzzles. Internal to `ways`: nothing here is a stable API.
//!
//! Load a [`Script`], make a [`Call`] of one of its puzzles, and ask. This crate never prints, and never
//! reads a file.
//!
//! There are three methods. [`runs`] makes the runs one by one, in order, and is the judge of the others.
//! [`walk`] merges the runs that have the same future. [`search`] runs the puzzle once on unknowns, and solves
//! what that gives. [`questions`] lets them race.

mod answer;
mod arguments;
mod cancel;
mod classes;
mod ending;
mod findings;
mod packed;
mod progress;
mod questions;
mod runs;
mod script;
mod search;
mod symmetry;
mod walk;
mod weight;
mod worker;

pub use answer::{Count, Datum, Error, Local, Odds, Shown, Solutions};
pub use arguments::{Argument, Call, Parameter, Puzzle};
pub use cancel::Canceller;
pub use classes::Class;
pub use findings::SoFar;
pub use progress::Progress;
pub use questions::{Dropped, Query};
pub use script::clues::{Audit, Blame, Gist, Need};
pub use script::pictures::{Picture, Styling};
pub use script::shards::Shard;
pub use script::{Extreme, Method, Script, Settings};
pub use ways_compile::library::module_names;
pub use ways_compile::{Diagnostic, Importer, Label, Pick, SourceFile, Span, did_you_mean};
pub use ways_machine::Mismatch;
pub use ways_math::{Integer, Natural, Rational};
pub use ways_runtime::{ExceptionType, Printer};
pub use worker::MAX_THREADS;

/// The stack, in bytes, that a thread needs to load a script or ask a question. Little of it is ever touched.
pub const STACK_SIZE: usize = 128 << 20;
