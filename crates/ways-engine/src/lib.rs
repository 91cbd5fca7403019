//! Answers questions about puzzles. Internal to `ways`: nothing here is a stable API.
//!
//! Load a [`Script`], make a [`Call`] of one of its puzzles, and ask. This crate never prints, and never
//! reads a file.

mod answer;
mod script;

pub use answer::{Count, Datum, Error, Odds, Shown, Solutions};
pub use script::{Argument, Call, Extreme, Method, Parameter, Puzzle, Script, Settings};
pub use ways_math::{Integer, Natural, Rational};
pub use ways_python::{Diagnostic, Label, Pick, SourceFile, Span, did_you_mean};
pub use ways_runtime::{ExceptionType, Printer};

/// The stack, in bytes, that a thread needs to load a script or ask a question. Little of it is ever touched.
pub const STACK_SIZE: usize = 256 << 20;
