//! A map from keys to values that keeps the order of arrival, with all the keys in one buffer.
//!
//! Whole keys are compared, never only their hashes, and the hash order never shows.

use std::hash::{BuildHasher, Hasher};

/// How many keys are looked up side by side, so that their trips to memory overlap.
const BATCH: usize = 16;

#[derive(Clone)]
pub struct Table<V> {
    bytes: Vec<u8>,
    /// Where each key starts, and where the last ends.
    bounds: Vec<usize>,
    values: Vec<V>,
    /// Open addressing. A slot holds the upper half of a hash above one more than a place, or else 0.
    slots: Vec<u64>,
}

impl<V> Default for Table<V> {
    fn default() -> Table<V> {
        Table { bytes: Vec::new(), bounds: Vec::new(), values: Vec::new(), slots: Vec::new() }
    }
}

/// A key of 8 to 32 bytes, as most are, in four words that may overlap.
#[inline(always)]
fn as_words(key: &[u8]) -> Option<[u64; 4]> {
    let last = key.len().checked_sub(8).filter(|&last| last <= 24)?;
    let word = |start: usize| key[start..].first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes));
    Some([word(0), word(last.min(8)), word(last.min(16)), word(last)])
}

#[inline(always)]
fn hash_of(key: &[u8]) -> u64 {
    let mut hasher = foldhash::quality::FixedState::default().build_hasher();
    match as_words(key) {
        Some([a, b, c, d]) => {
            hasher.write_u128(u128::from(a) << 64 | u128::from(b));
            hasher.write_u128(u128::from(c) << 64 | u128::from(d));
        }
        None => hasher.write(key),
    }
    hasher.finish()
}

#[inline(always)]
fn are_equal(a: &[u8], b: &[u8]) -> bool {
    match (as_words(a), as_words(b)) {
        (Some(x), Some(y)) => {
            a.len() == b.len() && (x[0] ^ y[0]) | (x[1] ^ y[1]) | (x[2] ^ y[2]) | (x[3] ^ y[3]) == 0
        }
        _ => a == b,
    }
}

impl<V> Table<V> {
    #[inline]
    pub fn len(&self) -> usize {
        self.values.len()
    }

    #[inline]
    pub fn key(&self, place: usize) -> &[u8] {
        &self.bytes[self.bounds[place]..self.bounds[place + 1]]
    }

    /// The hashes of about one key in so many, a power of two. Whether a key is among them depends only on itself.
    pub fn sampled_hashes(&self, one_in: usize) -> impl Iterator<Item = u64> + '_ {
        let sampled =
            self.slots.iter().filter(move |&&slot| slot.wrapping_sub(1) < u64::MAX >> one_in.ilog2());
        sampled.map(|&slot| hash_of(self.key(slot as u32 as usize - 1)))
    }

    #[inline]
    pub fn values(&self) -> &[V] {
        &self.values
    }

    #[inline]
    pub fn values_mut(&mut self) -> &mut [V] {
        &mut self.values
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[u8], &V)> {
        self.values.iter().enumerate().map(|(place, value)| (self.key(place), value))
    }

    /// The memory that it takes, not counting what its values point at.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.bytes.len() + self.len() * (size_of::<V>() + 4 * size_of::<u64>())
    }

    /// Frees the index of a table that will only be read through.
    pub fn close(&mut self) {
        self.slots = Vec::new();
    }

    pub fn find(&self, key: &[u8]) -> Option<usize> {
        (!self.slots.is_empty()).then(|| self.probe(key, hash_of(key)).ok())?
    }

    #[inline(always)]
    fn first_slot(&self, hash: u64) -> usize {
        (hash >> 32) as usize & (self.slots.len() - 1)
    }

    /// The place of a key, or else the free slot for it.
    #[inline(always)]
    fn probe(&self, key: &[u8], hash: u64) -> Result<usize, usize> {
        let mut index = self.first_slot(hash);
        loop {
            let slot = self.slots[index];
            if slot == 0 {
                return Err(index);
            } else if (slot ^ hash) >> 32 == 0 && are_equal(self.key(slot as u32 as usize - 1), key) {
                return Ok(slot as u32 as usize - 1);
            }
            index = (index + 1) & (self.slots.len() - 1);
        }
    }

    /// Makes sure that the slots are at most five eighths full with a few more keys.
    #[inline(always)]
    fn reserve(&mut self, more: usize) {
        if 8 * (self.len() + more) > 5 * self.slots.len() {
            self.grow();
        }
    }

    #[cold]
    fn grow(&mut self) {
        let expected = if self.slots.is_empty() { 8 * self.bounds.capacity() / 5 } else { 0 };
        let size = (2 * self.slots.len()).max(2 * BATCH).max(expected.next_power_of_two());
        assert!(u32::try_from(size - 1).is_ok(), "memory runs out long before");
        for slot in std::mem::replace(&mut self.slots, vec![0; size]).into_iter().filter(|&slot| slot != 0) {
            let mut index = self.first_slot(slot);
            while self.slots[index] != 0 {
                index = (index + 1) & (size - 1);
            }
            self.slots[index] = slot;
        }
        if self.bounds.is_empty() {
            self.bounds.push(0);
        }
    }

    #[inline]
    fn push(&mut self, index: usize, key: &[u8], hash: u64, value: V) -> usize {
        self.bytes.extend_from_slice(key);
        self.bounds.push(self.bytes.len());
        self.values.push(value);
        self.slots[index] = hash >> 32 << 32 | self.len() as u64;
        self.len() - 1
    }

    /// The place of a key, and whether it had to be added.
    #[inline]
    pub fn place(&mut self, key: &[u8]) -> (usize, bool)
    where
        V: Default,
    {
        self.reserve(1);
        let hash = hash_of(key);
        match self.probe(key, hash) {
            Ok(place) => (place, false),
            Err(index) => (self.push(index, key, hash, V::default()), true),
        }
    }

    #[inline]
    pub fn entry(&mut self, key: &[u8]) -> &mut V
    where
        V: Default,
    {
        let (place, _) = self.place(key);
        &mut self.values[place]
    }

    fn make_room_like(&mut self, model: &Table<V>) {
        if model.len() > BATCH {
            (self.bytes, self.values) =
                (Vec::with_capacity(model.bytes.len()), Vec::with_capacity(model.len()));
            self.bounds = Vec::with_capacity(model.len() + 1);
            self.bounds.push(0);
        }
    }

    /// Moves the entries of `other` here, and leaves it empty with its room intact.
    pub fn absorb(&mut self, other: &mut Table<V>, mut merge: impl FnMut(&mut V, V))
    where
        V: Default,
    {
        if self.values.is_empty() {
            // It is likely to be filled as far again.
            *self = std::mem::take(other);
            return other.make_room_like(self);
        }
        let hashes = other.hashes();
        self.take_from(other, &hashes, &Vec::from_iter(0..other.len() as u32), &mut merge);
        other.clear();
    }

    pub(super) fn hashes(&self) -> Vec<u64> {
        (0..self.len()).map(|place| hash_of(self.key(place))).collect()
    }

    /// Moves some entries of `other` here, and leaves default values there.
    pub(super) fn take_from(
        &mut self,
        other: &mut Table<V>,
        hashes: &[u64],
        places: &[u32],
        merge: &mut impl FnMut(&mut V, V),
    ) where
        V: Default,
    {
        for batch in places.chunks(BATCH) {
            self.reserve(BATCH);
            let touch = |any, &place: &u32| any | self.slots[self.first_slot(hashes[place as usize])];
            std::hint::black_box(batch.iter().fold(0, touch));
            for place in batch.iter().map(|&place| place as usize) {
                let value = std::mem::take(&mut other.values[place]);
                match self.probe(other.key(place), hashes[place]) {
                    Ok(own) => merge(&mut self.values[own], value),
                    Err(index) => _ = self.push(index, other.key(place), hashes[place], value),
                }
            }
        }
    }

    /// Keeps its room. The index is left to the thread that fills it again, in whose cache it should be.
    pub(super) fn clear(&mut self) {
        self.values.clear();
        self.bytes.clear();
        self.bounds.truncate(1);
        self.close();
    }
}
