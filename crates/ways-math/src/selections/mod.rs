//! Steps through the ways to select from a pool of items, in the order of `itertools` and the vocabulary.
//!
//! A [`Selection`] says what is selected, and its state, a fixed number of small integers, says which
//! selection is the current one. The state of `combinations("abcd", 2)` goes `[0, 1]`, `[0, 2]`, ... `[2, 3]`.
//!
//! Each selection has exactly one state, however it was reached, so that paused runs can be compared.

mod counting;
mod in_full;
mod stepping;
#[cfg(test)]
mod tests;

/// Where a state is kept: in a slice, or in an object whose changes can be undone.
pub trait State {
    fn get(&self, slot: usize) -> usize;
    fn set(&mut self, slot: usize, number: usize);
}

impl State for [usize] {
    #[inline]
    fn get(&self, slot: usize) -> usize {
        self[slot]
    }

    #[inline]
    fn set(&mut self, slot: usize, number: usize) {
        self[slot] = number;
    }
}

/// What is selected, and what the state holds. An index is a position in the pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheme {
    /// An index for each factor; then where each factor starts in the pool; then where each ends.
    Product,
    /// Every index once: those that are picked, and then the others, rising.
    Permutations,
    /// The indices, rising.
    Combinations,
    /// The indices, never falling.
    CombinationsWithReplacement,
    /// Equal items lie side by side in the pool. For each place, the index of the first of its kind.
    Arrangements,
    /// The indices, rising and padded with zeros; then how many there are.
    Subsets,
    /// The parts, falling and padded with zeros; then how many there are. There is no pool.
    Partitions,
    /// The group of each item. Groups are numbered in the order of their first items.
    Groupings,
}

impl Scheme {
    /// Every scheme, in the order of its number.
    pub const ALL: [Scheme; 8] = [
        Scheme::Product,
        Scheme::Permutations,
        Scheme::Combinations,
        Scheme::CombinationsWithReplacement,
        Scheme::Arrangements,
        Scheme::Subsets,
        Scheme::Partitions,
        Scheme::Groupings,
    ];
}

#[derive(Clone, Copy, Debug)]
pub struct Selection {
    pub scheme: Scheme,
    /// The size of the pool, or the number to partition.
    pub size: usize,
    /// How many items, parts or groups each selection has. Only subsets, partitions and groupings may
    /// leave that open.
    pub length: Option<usize>,
}

impl Selection {
    /// How many items, parts or groups a selection has at most.
    #[inline]
    fn longest(self) -> usize {
        self.length.unwrap_or(self.size)
    }

    /// The size of the state.
    pub fn slots(self) -> usize {
        match self.scheme {
            Scheme::Product => self.longest().saturating_mul(3),
            Scheme::Combinations | Scheme::CombinationsWithReplacement => self.longest(),
            Scheme::Permutations | Scheme::Arrangements | Scheme::Groupings => self.size,
            Scheme::Subsets | Scheme::Partitions => self.longest().saturating_add(1),
        }
    }

    /// How many slots, from the first on, spell out the current selection.
    #[inline]
    pub fn width(self, state: &(impl State + ?Sized)) -> usize {
        match self.scheme {
            Scheme::Subsets | Scheme::Partitions => state.get(self.longest()),
            Scheme::Groupings => self.size,
            _ => self.longest(),
        }
    }

    /// Whether there is no selection at all, and so no state. A product's pool must be empty if a factor is.
    pub fn is_empty(self) -> bool {
        let Some(length) = self.length else { return false };
        match self.scheme {
            Scheme::Product | Scheme::CombinationsWithReplacement => self.size == 0 && length > 0,
            Scheme::Partitions | Scheme::Groupings => length > self.size || length == 0 && self.size > 0,
            _ => length > self.size,
        }
    }

    /// The first state of a selection that is not empty.
    ///
    /// `runs` splits the pool into stretches, by their lengths: the factors of a product, which start
    /// again when they run out, or the equal items of an arrangement. Other schemes ignore it.
    pub fn first(self, runs: &[usize]) -> Vec<usize> {
        let mut state = vec![0; self.slots()];
        let length = self.longest();
        let stretches = runs.iter().scan(0, |end, run| {
            *end += run;
            Some(*end - run..*end)
        });
        match self.scheme {
            Scheme::Product => {
                for (place, factor) in stretches.cycle().take(length).enumerate() {
                    state[place] = factor.start;
                    state[length + place] = factor.start;
                    state[2 * length + place] = factor.end;
                }
            }
            Scheme::Permutations | Scheme::Combinations => {
                stepping::count_up(&mut state[..], 0..self.slots(), 0);
            }
            Scheme::CombinationsWithReplacement | Scheme::Subsets => {}
            Scheme::Arrangements => stretches.for_each(|equal| state[equal.clone()].fill(equal.start)),
            Scheme::Partitions => self.fill_parts(&mut state[..], 0, self.size, self.size),
            Scheme::Groupings => self.fill_groups(&mut state[..], 0, 0),
        }
        state
    }
}
