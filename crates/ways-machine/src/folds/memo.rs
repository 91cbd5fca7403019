//! What one thread remembers of the readers: the steps between their states, and their last states.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use indexmap::IndexSet;
use ways_runtime::Value;

use super::plan::Place;
use crate::keys::Slot;

/// So many different items get a column of their own.
const COLUMNS: usize = 12;

/// One step of a reader.
#[derive(Clone, Copy)]
pub(super) struct Transition {
    pub to: u32,
    /// What happens to the total, if the new state has one. `by` is a small number, or names a packed one.
    pub keeps: bool,
    pub by: Result<Value, u32>,
    pub carrier: Slot,
}

impl Transition {
    pub fn without_total(to: u32) -> Transition {
        Transition { to, keeps: false, by: Ok(Value::ZERO), carrier: Slot(0) }
    }
}

#[derive(Clone, Default)]
pub(super) struct Memo {
    /// For each of the first items, and then by state: one more than the next state, if that has no total. States are
    /// numbered as they are met, so a walk goes through a column nearly in order.
    columns: Vec<(u64, Vec<u32>)>,
    /// The other steps, by the state and the item.
    steps: HashMap<(u32, u64), Transition>,
    pub steps_made: usize,
    /// By the state: the one after the row's end.
    pub endings: HashMap<u32, Arc<[u8]>>,
    /// The items that are no single word, and the large amounts.
    pub packed: IndexSet<Box<[u8]>, foldhash::fast::FixedState>,
    /// By the site and the number of its input.
    pub starts: HashMap<(usize, usize), Transition>,
    /// The places that read by position outside any loop that could be a reader.
    pub loopless: HashSet<Place>,
    /// The first states of readers that do not mind the order of a pool's items, each with that pool.
    pub order_blind: HashSet<(u32, Vec<u8>)>,
    /// By the state: whether its reader waits for more, once that has been looked up.
    pub waits: Vec<Option<bool>>,
    /// Whether a run is sure to be dropped, by the readers that have their answers and all else that it holds.
    pub dooms: HashMap<Box<[u8]>, bool>,
    pub buffer: Vec<u8>,
}

impl Memo {
    #[inline]
    pub fn step(&self, from: u32, item: u64) -> Option<Transition> {
        let column = self.columns.iter().find(|(name, _)| *name == item);
        match column.and_then(|(_, column)| column.get(from as usize >> 1)?.checked_sub(1)) {
            Some(to) => Some(Transition::without_total(to)),
            None => self.steps.get(&(from, item)).copied(),
        }
    }

    pub fn add_step(&mut self, from: u32, item: u64, step: Transition) {
        self.steps_made += 1;
        if self.columns.len() < COLUMNS && self.columns.iter().all(|(name, _)| *name != item) {
            self.columns.push((item, Vec::new()));
        }
        match self.columns.iter_mut().find(|(name, _)| *name == item && step.to & 1 == 0) {
            Some((_, column)) => {
                column.resize(column.len().max(from as usize / 2 + 1), 0);
                column[from as usize >> 1] = step.to + 1;
            }
            None => _ = self.steps.insert((from, item), step),
        }
    }

    /// A row that a reader makes starts with the readers of the strand, so even the steps may depend on that.
    pub fn forget_strand(&mut self, is_in_a_reader: bool) {
        self.starts.clear();
        if is_in_a_reader {
            (self.columns, self.steps, self.endings, self.order_blind) = Default::default();
        }
    }

    pub fn number_of(&mut self, packed: &[u8]) -> usize {
        self.packed.get_index_of(packed).unwrap_or_else(|| self.packed.insert_full(packed.into()).0)
    }
}
