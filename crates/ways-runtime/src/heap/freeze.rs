//! The three ways in which an object becomes unchangeable: below the floor, locked, or shared.

use hashbrown::{HashMap, HashSet};

use super::{Header, Heap, RUN, SHARED};
use crate::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lock {
    /// A `@cache` function returned it, so changing it is an error.
    Frozen = 0b010,
    /// The walk guesses that no run changes it, and starts again if one does.
    Pinned = 0b100,
}

impl Heap {
    pub fn floor(&self) -> usize {
        self.floor
    }

    /// Freezes everything that exists, and gives the floor to restore afterwards.
    pub fn raise_floor(&mut self) -> usize {
        std::mem::replace(&mut self.floor, self.spaces[RUN].len())
    }

    pub fn restore_floor(&mut self, floor: usize) {
        self.floor = floor;
    }

    /// Whether the object existed before the current question, or is shared.
    #[inline]
    pub fn is_outside(&self, object: Value) -> bool {
        object.is_in_shared_space() || object.address() < self.floor
    }

    /// Whether the object cannot be changed, for any of the three reasons.
    #[inline]
    pub fn is_fixed(&self, object: Value) -> bool {
        self.is_outside(object) || self.header(object).0 & Header::LOCKS != 0
    }

    #[inline]
    pub fn has_lock(&self, object: Value, lock: Lock) -> bool {
        self.header(object).0 & lock as u64 != 0
    }

    /// Locks one object of the run space, until that is undone.
    pub fn lock(&mut self, object: Value, lock: Lock) {
        self.write(object.address(), Value::from_bits(self.header(object).0 | lock as u64));
    }

    /// The values that an object holds, buffers included. Any other value holds none, and nor does a class of the top
    /// level: what its members may do is asked of [`crate::classes`], so that its objects can count as plain data.
    #[inline]
    pub fn children(&self, value: Value) -> &[Value] {
        let has_some = value.is_object() && !value.kind().is_raw() && !self.is_top_level_class(value);
        if has_some { self.payload(value) } else { &[] }
    }

    /// The objects that can be reached from `roots` through objects that `enter` accepts, each once.
    pub fn reachable(&self, roots: &[Value], enter: impl Fn(Value) -> bool) -> Vec<Value> {
        let mut seen = HashSet::new();
        let mut is_new = |value: &Value| value.is_object() && enter(*value) && seen.insert(*value);
        let mut found: Vec<Value> = roots.iter().copied().filter(&mut is_new).collect();
        let mut next = 0;
        while let Some(&object) = found.get(next) {
            found.extend(self.children(object).iter().copied().filter(&mut is_new));
            next += 1;
        }
        found
    }

    /// Copies a value to the shared space. What lies below the address `keep` is pointed at, not copied.
    pub fn share(&mut self, value: Value, keep: usize) -> Value {
        let must_move = |value: Value| value.is_in_run_space() && value.address() >= keep;
        if !must_move(value) {
            return value;
        }
        let objects = self.reachable(&[value], must_move);
        let mut moved = HashMap::with_capacity(objects.len());
        let mut address = self.spaces[SHARED].len();
        for &object in &objects {
            moved.insert(object, Value::object(object.kind(), address, true));
            address += 1 + self.header(object).size();
        }
        for &object in &objects {
            let size = self.header(object).size();
            let [run, shared] = &mut self.spaces;
            let words = &run[object.address()..=object.address() + size];
            if object.kind().is_raw() {
                shared.extend_from_slice(words);
            } else {
                shared.extend(words.iter().map(|word| *moved.get(word).unwrap_or(word)));
            }
        }
        moved[&value]
    }

    /// The shared space, word for word. Threads keep their copies of it in step through the next method.
    pub fn shared_words(&self) -> &[Value] {
        &self.spaces[SHARED]
    }

    /// Replaces the shared space from `start` on.
    pub fn set_shared_words(&mut self, start: usize, words: &[Value]) {
        self.spaces[SHARED].truncate(start);
        self.spaces[SHARED].extend_from_slice(words);
    }
}
