//! Remembers counts under whole keys. When it is full, it forgets the older half, but for the dear ones.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry::Vacant;
use ways_math::Natural;
use ways_math::exact::bit_length;

#[derive(Clone)]
pub struct Known {
    pub count: Natural,
    /// Whether it took long to find.
    pub is_dear: bool,
}

struct Entry {
    hash: u64,
    start: u32,
    length: u32,
    known: Known,
}

impl Entry {
    fn key<'k>(&self, keys: &'k [u8]) -> &'k [u8] {
        &keys[self.start as usize..][..self.length as usize]
    }
}

#[derive(Default)]
struct Generation {
    entries: HashTable<Entry>,
    keys: Vec<u8>,
    bytes: usize,
}

impl Generation {
    fn get(&self, hash: u64, key: &[u8]) -> Option<&Known> {
        let entry = self.entries.find(hash, |entry| entry.hash == hash && entry.key(&self.keys) == key);
        entry.map(|entry| &entry.known)
    }

    fn insert(&mut self, hash: u64, key: &[u8], known: Known) {
        let is_same = |entry: &Entry| entry.hash == hash && entry.key(&self.keys) == key;
        if let Vacant(place) = self.entries.entry(hash, is_same, |entry| entry.hash) {
            self.bytes += key.len() + 3 * size_of::<Entry>() / 2 + bit_length(known.count.as_ibig()) / 8;
            place.insert(Entry { hash, start: self.keys.len() as u32, length: key.len() as u32, known });
            self.keys.extend_from_slice(key);
        }
    }
}

#[derive(Default)]
pub struct Cache {
    young: Generation,
    old: Generation,
    generation_bytes: usize,
}

fn hash(key: &[u8]) -> u64 {
    foldhash::quality::FixedState::default().hash_one(key)
}

impl Cache {
    pub fn new(memory: usize) -> Cache {
        // Two generations, each in containers that may be twice the size of what they hold.
        Cache { generation_bytes: (memory / 4).min(1 << 31), ..Cache::default() }
    }

    /// Looks here and in `shared`. What was about to be forgotten in either is noted here again.
    pub fn get(&mut self, key: &[u8], shared: &Cache) -> Option<Natural> {
        let hash = hash(key);
        if let Some(known) = self.young.get(hash, key).or_else(|| shared.young.get(hash, key)) {
            return Some(known.count.clone());
        }
        let known = self.old.get(hash, key).or_else(|| shared.old.get(hash, key))?.clone();
        self.insert(key, known.clone());
        Some(known.count)
    }

    pub fn insert(&mut self, key: &[u8], known: Known) {
        self.make_room();
        self.young.insert(hash(key), key, known);
    }

    /// Moves the entries of `other` here. Gives their number, and how many of them were here already.
    pub fn absorb(&mut self, other: &mut Cache) -> (usize, usize) {
        let (all, mut repeated) = (other.old.entries.len() + other.young.entries.len(), 0);
        for generation in [&mut other.old, &mut other.young] {
            for entry in generation.entries.drain() {
                self.make_room();
                let before = self.young.entries.len();
                self.young.insert(entry.hash, entry.key(&generation.keys), entry.known);
                repeated += usize::from(self.young.entries.len() == before);
            }
            generation.keys.clear();
            generation.bytes = 0;
        }
        (all, repeated)
    }

    fn make_room(&mut self) {
        if self.young.bytes <= self.generation_bytes {
            return;
        }
        let Generation { entries, keys, .. } =
            std::mem::replace(&mut self.old, std::mem::take(&mut self.young));
        for entry in entries.into_iter().filter(|entry| entry.known.is_dear) {
            if self.young.bytes < self.generation_bytes / 4 {
                self.young.insert(entry.hash, entry.key(&keys), entry.known);
            }
        }
    }
}
