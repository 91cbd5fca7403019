//! Shares out the places of a layer. Neighbours lead to the same states, so each thread keeps to one stretch.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

/// In how many bites a thread takes its own stretch.
const BITES: usize = 32;

pub struct Stretches {
    left: Mutex<Vec<Range<usize>>>,
    bite: usize,
}

impl Stretches {
    pub fn new(places: Range<usize>, threads: usize) -> Stretches {
        let border = |thread: usize| places.start + places.len() * thread / threads;
        let left = (0..threads).map(|thread| border(thread)..border(thread + 1)).collect();
        Stretches { left: Mutex::new(left), bite: (places.len() / (BITES * threads)).max(1) }
    }

    /// The next few places of a thread. One that has none left takes over the later half of the longest stretch.
    pub fn next(&self, thread: usize) -> Option<Range<usize>> {
        let mut left = self.left.lock().unwrap_or_else(PoisonError::into_inner);
        if left[thread].is_empty() {
            let longest = left.iter_mut().max_by_key(|it| it.len()).filter(|it| it.start < it.end)?;
            let middle = longest.start.midpoint(longest.end);
            left[thread] = middle..std::mem::replace(&mut longest.end, middle);
        }
        let own = &mut left[thread];
        let end = own.end.min(own.start + self.bite);
        Some(std::mem::replace(&mut own.start, end)..end)
    }
}
