//! A slip that Python lets pass, and that is an error in a function marked `@puzzle`.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlipKind {
    Yield,
    /// A comparison or a `distinct(...)` as a statement.
    BareClue,
    /// `require(x == 1 or 2)`
    OrConstant,
    /// The function returns a value, but its end may be reached. Only a run that does so is at fault.
    End,
    /// The function has no `return` with a result, which only a `count` can do without.
    NoResult,
}

#[derive(Clone, Debug)]
pub struct Slip {
    pub kind: SlipKind,
    pub bytes: Range<usize>,
    /// What to write instead.
    pub help: String,
}
