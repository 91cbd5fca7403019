//! Remembers counts under whole keys, and forgets the older half when it is full.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use ways_math::Natural;
use ways_math::exact::bit_length;

struct Entry {
    hash: u64,
    start: u32,
    length: u32,
    count: Natural,
}

#[derive(Default)]
struct Generation {
    entries: HashTable<Entry>,
    keys: Vec<u8>,
    bytes: usize,
}

impl Generation {
    fn get(&self, hash: u64, key: &[u8]) -> Option<&Natural> {
        let is_same = |entry: &Entry| {
            entry.hash == hash && self.keys[entry.start as usize..][..entry.length as usize] == *key
        };
        self.entries.find(hash, is_same).map(|entry| &entry.count)
    }
}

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
        Cache {
            young: Generation::default(),
            old: Generation::default(),
            generation_bytes: (memory / 4).min(1 << 31),
        }
    }

    pub fn get(&mut self, key: &[u8]) -> Option<Natural> {
        let hash = hash(key);
        if let Some(count) = self.young.get(hash, key) {
            return Some(count.clone());
        }
        let count = self.old.get(hash, key)?.clone();
        self.insert(key, count.clone());
        Some(count)
    }

    pub fn insert(&mut self, key: &[u8], count: Natural) {
        if self.young.bytes > self.generation_bytes {
            self.old = std::mem::take(&mut self.young);
        }
        let young = &mut self.young;
        young.bytes += key.len() + 3 * size_of::<Entry>() / 2 + bit_length(count.as_ibig()) / 8;
        let entry =
            Entry { hash: hash(key), start: young.keys.len() as u32, length: key.len() as u32, count };
        young.keys.extend_from_slice(key);
        young.entries.insert_unique(entry.hash, entry, |entry| entry.hash);
    }
}
