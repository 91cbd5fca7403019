//! The compiler and the interpreter. Internal to `ways`: nothing here is a stable API.
//!
//! This crate makes one run at a time and never searches. At a pick or a question the [`Machine`] stops and
//! hands the run back, to be saved, undone or written as a key ([`state`]).

mod bytecode;
mod compile;
mod diagnostic;
mod machine;
pub mod state;
pub mod trace;

pub use bytecode::{CodeId, PickKind, Program, Signature};
pub use compile::library::module_names;
pub use compile::{Importer, NoLiteral, compile, parse_parameter};
pub use diagnostic::{Diagnostic, Label, Pick, SourceFile, Span, did_you_mean};
pub use machine::{
    Checkpoint, Comparisons, Halt, Machine, Mismatch, Offer, Question, Scope, Stance, Stop, Survey, TopLevel,
    Verb,
};
