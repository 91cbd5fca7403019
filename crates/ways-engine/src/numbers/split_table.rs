//! A [`Table`] that is split by hash, so that several threads can fill it at once, and that then reads as one.

use std::sync::{Mutex, PoisonError};

use super::Table;

pub struct FillingTable<V> {
    /// Their number is a power of two.
    parts: Box<[Mutex<Table<V>>]>,
}

/// Its places go round the parts, so that entries which arrived together stay near each other.
pub struct SplitTable<V> {
    parts: Box<[Table<V>]>,
    /// How many entries every part has.
    rounds: usize,
    length: usize,
}

impl<V: Default> FillingTable<V> {
    pub fn new(parts: usize) -> FillingTable<V> {
        FillingTable { parts: (0..parts.next_power_of_two()).map(|_| Mutex::default()).collect() }
    }

    /// As [`Table::absorb`]. Gives the number of entries that it has grown by, and their bytes.
    pub fn absorb(&self, other: &mut Table<V>, mut merge: impl FnMut(&mut V, V)) -> (usize, usize) {
        let (mut entries, mut bytes) = (0, 0);
        let mut measured = |part: &mut Table<V>, fill: &mut dyn FnMut(&mut Table<V>)| {
            let before = (part.len(), part.bytes());
            fill(part);
            (entries, bytes) = (entries + part.len() - before.0, bytes + part.bytes() - before.1);
        };
        if let [only] = &*self.parts {
            measured(&mut only.lock().unwrap_or_else(PoisonError::into_inner), &mut |part| {
                part.absorb(other, &mut merge)
            });
            return (entries, bytes);
        }
        let (hashes, mut waiting) =
            (other.hashes(), Vec::from_iter(self.parts.iter().map(|part| (part, Vec::new()))));
        (0..)
            .zip(&hashes)
            .for_each(|(place, &hash)| waiting[hash as usize & (self.parts.len() - 1)].1.push(place));
        while let Some(&(last, _)) = waiting.last() {
            // It waits only if all the parts that are left are taken.
            let free =
                waiting.iter().enumerate().find_map(|(at, (part, _))| Some((at, part.try_lock().ok()?)));
            let (at, mut part) = free
                .unwrap_or_else(|| (waiting.len() - 1, last.lock().unwrap_or_else(PoisonError::into_inner)));
            let (_, places) = waiting.swap_remove(at);
            measured(&mut part, &mut |part| part.take_from(other, &hashes, &places, &mut merge));
        }
        other.clear();
        (entries, bytes)
    }

    /// Leaves it empty.
    pub fn take(&self) -> SplitTable<V> {
        let take = |part: &Mutex<Table<V>>| {
            std::mem::take(&mut *part.lock().unwrap_or_else(PoisonError::into_inner))
        };
        let parts: Box<[_]> = self.parts.iter().map(take).collect();
        let lengths = || parts.iter().map(Table::len);
        SplitTable { rounds: lengths().min().unwrap_or(0), length: lengths().sum(), parts }
    }
}

impl<V> SplitTable<V> {
    pub fn len(&self) -> usize {
        self.length
    }

    pub fn parts(&self) -> &[Table<V>] {
        &self.parts
    }

    pub fn parts_mut(&mut self) -> &mut [Table<V>] {
        &mut self.parts
    }

    /// The part, and the place there.
    #[inline]
    fn locate(&self, place: usize) -> (usize, usize) {
        let Some(mut rest) = place.checked_sub(self.rounds * self.parts.len()) else {
            return (place & (self.parts.len() - 1), place >> self.parts.len().trailing_zeros());
        };
        for (number, part) in self.parts.iter().enumerate() {
            match rest.checked_sub(part.len() - self.rounds) {
                Some(later) => rest = later,
                None => return (number, self.rounds + rest),
            }
        }
        unreachable!("the place is below the length")
    }

    #[inline]
    pub fn key(&self, place: usize) -> &[u8] {
        let (part, place) = self.locate(place);
        self.parts[part].key(place)
    }

    #[inline]
    pub fn value(&self, place: usize) -> &V {
        let (part, place) = self.locate(place);
        &self.parts[part].values()[place]
    }

    pub fn value_mut(&mut self, place: usize) -> &mut V {
        let (part, place) = self.locate(place);
        &mut self.parts[part].values_mut()[place]
    }

    pub fn last_value(&self) -> Option<&V> {
        self.length.checked_sub(1).map(|last| self.value(last))
    }

    pub fn bytes(&self) -> usize {
        self.parts.iter().map(Table::bytes).sum()
    }
}
