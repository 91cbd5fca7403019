//! The part of the prelude that only folded runs need. Most puzzles never do, so it is compiled at its first use.
//!
//! By then the program is shared and each thread has a heap of its own. So the late part only adds to the ends of the
//! program's lists, and its constants go to a stretch of the shared space that was left empty for them.

use std::ops::{Index, IndexMut};
use std::sync::OnceLock;

use hashbrown::HashMap;
use ways_runtime::{Heap, Value};

use super::Program;

/// How many words at the start of the shared space are left for the late constants.
pub(crate) const ROOM: usize = 2048;

pub struct Late {
    pub(crate) functions: HashMap<String, (&'static str, Value)>,
    /// The start of the shared space.
    pub(crate) constants: Vec<Value>,
}

/// A list to which the late part adds its items.
pub struct Extensible<T> {
    pub(crate) early: Vec<T>,
    late: OnceLock<Vec<T>>,
}

impl<T> Default for Extensible<T> {
    fn default() -> Self {
        Extensible { early: Vec::new(), late: OnceLock::new() }
    }
}

impl<T> Extensible<T> {
    fn late(&self) -> &[T] {
        self.late.get().map_or(&[], Vec::as_slice)
    }

    pub fn len(&self) -> usize {
        self.early.len() + self.late().len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.early.iter().chain(self.late())
    }

    pub fn get(&self, index: usize) -> Option<&T> {
        self.early.get(index).or_else(|| self.late().get(index - self.early.len()))
    }

    #[cold]
    fn late_item(&self, index: usize) -> &T {
        &self.late()[index - self.early.len()]
    }

    pub(crate) fn push(&mut self, item: T) {
        self.early.push(item);
    }

    /// Takes over what a longer list has beyond this one.
    pub(crate) fn extend_from(&self, mut longer: Extensible<T>) {
        self.late.get_or_init(|| longer.early.split_off(self.early.len()));
    }
}

impl<T> FromIterator<T> for Extensible<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Extensible { early: Vec::from_iter(items), late: OnceLock::new() }
    }
}

impl<T> Index<usize> for Extensible<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        self.early.get(index).unwrap_or_else(|| self.late_item(index))
    }
}

impl<T> IndexMut<usize> for Extensible<T> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.early[index]
    }
}

impl Program {
    /// Makes the late functions fit to run on this heap, and says whether they were not yet.
    pub fn load_late(&self, heap: &mut Heap) -> bool {
        let constants = &self.late.get_or_init(|| crate::compile::compile_late(self)).constants;
        let is_new = heap.shared_words()[1] != constants[1];
        if is_new {
            let words = [constants, &heap.shared_words()[constants.len()..]].concat();
            heap.set_shared_words(0, &words);
        }
        is_new
    }

    /// One of the prelude's functions. A late one must have been loaded, and the module of any other imported.
    pub fn prelude_function(&self, name: &str) -> Value {
        let found = self.prelude.get(name).or_else(|| self.late.get()?.functions.get(name));
        found.unwrap_or_else(|| panic!("the prelude's `{name}` has not been compiled")).1
    }
}
