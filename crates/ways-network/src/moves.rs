//! The moves of `up_to`, as the tracer hands them to the theorems.

use crate::Id;

/// What a move does to the entries of the value, which keeps its shape.
#[derive(Clone, Debug)]
pub enum Move {
    /// The entries that it gives for those of the value.
    Image(Vec<Id>),
    /// For each entry, the position that it comes from, whatever the entries are.
    Places(Vec<u32>),
    /// Any order of the items, which have so many entries each.
    Reorder {
        width: usize,
    },
    Relabel,
}
