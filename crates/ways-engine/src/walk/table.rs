//! A map from keys to values that keeps the order of arrival, with all the keys in one buffer.
//!
//! Whole keys are compared, never only their hashes, and the hash order never shows.

use std::hash::{BuildHasher, Hasher};

use hashbrown::HashTable;

#[derive(Clone)]
pub struct Table<V> {
    bytes: Vec<u8>,
    /// For each entry, where its key ends, and its hash.
    entries: Vec<(usize, u64)>,
    values: Vec<V>,
    index: HashTable<u32>,
}

impl<V> Default for Table<V> {
    fn default() -> Table<V> {
        Table { bytes: Vec::new(), entries: Vec::new(), values: Vec::new(), index: HashTable::new() }
    }
}

#[inline]
fn key_at<'k>(bytes: &'k [u8], entries: &[(usize, u64)], place: usize) -> &'k [u8] {
    &bytes[place.checked_sub(1).map_or(0, |before| entries[before].0)..entries[place].0]
}

#[inline]
fn hash_of(key: &[u8]) -> u64 {
    let mut hasher = foldhash::quality::FixedState::default().build_hasher();
    hasher.write(key);
    hasher.finish()
}

impl<V> Table<V> {
    #[inline]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn key(&self, place: usize) -> &[u8] {
        key_at(&self.bytes, &self.entries, place)
    }

    pub fn hashes(&self) -> impl Iterator<Item = u64> + '_ {
        self.entries.iter().map(|&(_, hash)| hash)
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
    pub fn bytes(&self) -> usize {
        self.bytes.len() + self.len() * (size_of::<(usize, u64)>() + size_of::<V>() + 2 * size_of::<u32>())
    }

    /// Frees the index of a table that will only be read through.
    pub fn close(&mut self) {
        self.index = HashTable::new();
    }

    pub fn find(&self, key: &[u8]) -> Option<usize> {
        self.find_hashed(key, hash_of(key))
    }

    #[inline]
    fn find_hashed(&self, key: &[u8], hash: u64) -> Option<usize> {
        self.index.find(hash, |&place| self.key(place as usize) == key).map(|&place| place as usize)
    }

    #[inline]
    fn push(&mut self, key: &[u8], hash: u64, value: V) -> usize {
        let place = self.len();
        self.bytes.extend_from_slice(key);
        self.entries.push((self.bytes.len(), hash));
        self.values.push(value);
        let number = u32::try_from(place).expect("memory runs out long before");
        self.index.insert_unique(hash, number, |&place| self.entries[place as usize].1);
        place
    }

    /// The place of a key, and whether it had to be added.
    #[inline]
    pub fn place(&mut self, key: &[u8]) -> (usize, bool)
    where
        V: Default,
    {
        let hash = hash_of(key);
        self.find_hashed(key, hash)
            .map_or_else(|| (self.push(key, hash, V::default()), true), |place| (place, false))
    }

    #[inline]
    pub fn entry(&mut self, key: &[u8]) -> &mut V
    where
        V: Default,
    {
        let (place, _) = self.place(key);
        &mut self.values[place]
    }

    /// Moves the entries of `other` here, and leaves it empty with its room intact.
    pub fn absorb(&mut self, other: &mut Table<V>, mut merge: impl FnMut(&mut V, V)) {
        if self.entries.is_empty() {
            return std::mem::swap(self, other);
        }
        for (place, value) in other.values.drain(..).enumerate() {
            let (key, hash) = (key_at(&other.bytes, &other.entries, place), other.entries[place].1);
            match self.find_hashed(key, hash) {
                Some(own) => merge(&mut self.values[own], value),
                None => _ = self.push(key, hash, value),
            }
        }
        other.bytes.clear();
        other.entries.clear();
        other.index.clear();
    }
}
