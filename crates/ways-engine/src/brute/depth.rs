//! A quick look at whether plain runs are about to get lost in a loop.

use ways_machine::Checkpoint;

use crate::worker::{Worker, reaches_depth};

const WORK: u64 = 4_000;
const DEEP: usize = 64;

/// Whether the first runs go deep into a `while` loop or a recursion.
pub fn plunges(worker: &mut Worker<'_>, start: &Checkpoint) -> bool {
    reaches_depth(worker, start, DEEP, WORK)
}
