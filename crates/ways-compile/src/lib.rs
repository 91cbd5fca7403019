//! Turns Python source into instructions. Internal to `ways`: nothing here is a stable API.
//!
//! This is the only crate that knows the parser. It also says what each instruction may do, for every analysis.

pub mod bytecode;
mod compile;
mod diagnostic;
pub mod library;

pub use compile::{Importer, NoLiteral, compile, expression_tree, parse_parameter, refusal_of_builtin};
pub use diagnostic::{Diagnostic, Label, Pick, SourceFile, Span, did_you_mean};
