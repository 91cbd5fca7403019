//! The outcomes of the recursive calls that the walk has worked out.

use std::sync::Arc;

use hashbrown::HashMap;
use ways_compile::bytecode::CodeId;

use crate::numbers::{Table, Weight};

pub struct Summary {
    /// The key of the call.
    pub call: Box<[u8]>,
    pub outcomes: Vec<(Box<[u8]>, Weight)>,
}

#[derive(Clone, Default)]
pub struct Summaries {
    /// `None` while the call is being walked.
    pub table: Table<Option<Arc<Summary>>>,
    /// For each function, how many summaries were made, and how often one was used again.
    pub uses: HashMap<CodeId, (usize, usize)>,
    pub bytes: usize,
    pub depth: usize,
    pub key: Vec<u8>,
}
