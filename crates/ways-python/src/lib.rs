mod diagnostic;
pub use diagnostic::{Diagnostic, Label, Pick, SourceFile, Span, did_you_mean};
