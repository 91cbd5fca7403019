//! Collects the garbage above the newest mark, so that a long plain loop runs in bounded memory.
//!
//! This is Cheney's copying collector. Older objects can point at newer ones only through words that were
//! overwritten since the mark, and the trail lists those, so it doubles as the remembered set.

use super::RAW;
use hashbrown::HashSet;

use super::{Header, Heap, RUN};
use crate::Value;

/// In words: small enough that a run's garbage stays in the processor's cache.
pub(super) const LEAST_ALLOWANCE: usize = 1 << 16;

struct Copier<'a> {
    space: &'a mut [Value],
    /// The first address that may move.
    start: usize,
    survivors: Vec<Value>,
}

impl Copier<'_> {
    /// Where the value lives from now on. A moved object leaves that answer in place of its header.
    fn moved(&mut self, value: Value) -> Value {
        if !value.is_in_run_space() || value.address() < self.start {
            return value;
        }
        let address = value.address();
        let first = self.space[address];
        if !first.is_small() {
            return first;
        }
        let moved = Value::object(value.kind(), self.start + self.survivors.len(), false);
        self.survivors.extend_from_slice(&self.space[address..=address + Header(first.bits()).size()]);
        self.space[address] = moved;
        moved
    }

    fn move_descendants(&mut self) {
        let mut next = 0;
        while next < self.survivors.len() {
            let header = Header(self.survivors[next].bits());
            let end = next + 1 + header.size();
            if !header.kind().is_raw() {
                for index in next + 1..end {
                    self.survivors[index] = self.moved(self.survivors[index]);
                }
            }
            next = end;
        }
    }
}

impl Heap {
    #[inline]
    pub fn wants_collection(&self) -> bool {
        self.spaces[RUN].len() + self.trail.len() > self.mark.top + self.mark.trail + self.allowance
    }

    pub fn words_since_mark(&self) -> usize {
        self.spaces[RUN].len() - self.mark.top
    }

    /// Frees what was made since the mark and cannot be reached from `roots`, which it updates.
    pub fn collect(&mut self, roots: &mut [&mut [Value]]) {
        let start = self.mark.top;
        // An undo needs only the first entry for each word, and none for a word that it cuts off.
        let mut seen = HashSet::new();
        let mut recent = self.trail.split_off(self.mark.trail);
        recent.retain(|&(address, _)| address & !RAW < start && seen.insert(address));

        let mut copier = Copier { space: &mut self.spaces[RUN], start, survivors: Vec::new() };
        for root in roots.iter_mut().flat_map(|roots| roots.iter_mut()).chain(&mut self.registry.classes) {
            *root = copier.moved(*root);
        }
        for &(address, _) in recent.iter().filter(|(address, _)| address & RAW == 0) {
            copier.space[address] = copier.moved(copier.space[address]);
        }
        copier.move_descendants();

        let survivors = copier.survivors;
        let work = survivors.len() + recent.len() + roots.iter().map(|roots| roots.len()).sum::<usize>();
        self.allowance = LEAST_ALLOWANCE.max(2 * work);
        self.spaces[RUN].truncate(start);
        self.spaces[RUN].extend_from_slice(&survivors);
        self.trail.append(&mut recent);
    }
}

#[cfg(test)]
mod tests {
    use crate::{Heap, Value};

    #[test]
    fn keeps_what_an_old_object_points_at_and_can_still_undo() {
        let mut heap = Heap::default();
        let old = heap.list(&[Value::ZERO]);
        let mark = heap.mark();
        for round in 0..1000 {
            let text = heap.str(&format!("round number {round}"));
            heap.list_set(old, 0, text).unwrap();
        }
        let before = heap.bytes_used();
        heap.collect(&mut []);
        assert!(heap.bytes_used() < before / 100);
        assert_eq!(heap.text(&heap.items(old)[0]), "round number 999");
        heap.undo(mark);
        assert_eq!(heap.items(old), [Value::ZERO]);
    }
}
