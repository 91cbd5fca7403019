//! Watches a sample of each layer for states that were in an earlier one. A false alarm only costs memory.

use hashbrown::HashSet;

use crate::numbers::SplitTable;

#[derive(Default)]
pub struct Recurrence {
    seen: HashSet<u64>,
    /// Estimates of how many states were walked, and how many of those had been before.
    walked: usize,
    repeated: usize,
}

impl Recurrence {
    pub fn is_frequent<M>(&mut self, states: &SplitTable<M>) -> bool {
        // All of a small layer is watched, or a short cycle could go round unseen for ever.
        let one_in = if states.len() <= 1024 { 1 } else { 64 };
        for hash in states.parts().iter().flat_map(|part| part.sampled_hashes(one_in)) {
            self.walked += one_in;
            self.repeated += one_in * usize::from(!self.seen.insert(hash));
        }
        self.repeated > 16 && 3 * self.repeated > self.walked
    }

    pub fn bytes(&self) -> usize {
        2 * size_of::<u64>() * self.seen.len()
    }
}
