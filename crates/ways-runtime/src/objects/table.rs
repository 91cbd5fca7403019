//! Dicts and sets: entries in order of arrival, and an open-addressed index once there are more than a few.
//!
//! A set's order of arrival must never show. Whatever can reveal an order goes through
//! [`Heap::sorted_members`].

use crate::ops::{hash, rank_in_set, same_item};
use crate::{Heap, Kind, Outcome, Value};

/// The number of keys.
const LENGTH: usize = 0;
/// The number of entries, deleted ones included.
const USED: usize = 1;
/// How many more entries can be added before a rebuild.
const ROOM: usize = 2;
const ENTRIES: usize = 3;
/// `None`, or a buffer of slots. A free one is 0. Any other has the upper bits of a hash, and below those one more
/// than its entry's position.
const INDEX: usize = 4;
const FACTORY: usize = 5;
/// A set has no factory. Once it has been popped, it notes there how many of its first entries are in order.
const SORTED: usize = FACTORY;

/// An entry is a hash, a key and a value. A deleted one has `None` for its hash. If the first is deleted, its
/// key may say how many are known to be.
const ENTRY: usize = 3;
const MOST_WITHOUT_INDEX: usize = 8;
const FEW_TO_SCAN: usize = 32;
const POSITION: usize = u32::MAX as usize;
/// Keys that are neighbours have slots that are, so a search steps over them.
const STRIDE: usize = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DictFlavour {
    Plain,
    Counter,
    Default,
    Ordered,
}

impl DictFlavour {
    pub const ALL: [DictFlavour; 4] =
        [DictFlavour::Plain, DictFlavour::Counter, DictFlavour::Default, DictFlavour::Ordered];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ViewOf {
    Keys,
    Values,
    Items,
}

impl Heap {
    /// An empty `Dict`, `Set` or `FrozenSet` with room for `capacity` keys.
    pub fn table(&mut self, kind: Kind, capacity: usize) -> Value {
        self.table_with(kind, DictFlavour::Plain, Value::NONE, capacity)
    }

    /// `factory` is a `defaultdict`'s, and otherwise `None`.
    pub fn table_with(&mut self, kind: Kind, flavour: DictFlavour, factory: Value, capacity: usize) -> Value {
        self.charge(8 * capacity);
        let (entries, index) = self.table_buffers(capacity);
        self.make(
            kind,
            flavour as u32,
            &[Value::ZERO, Value::ZERO, Value::size(capacity), entries, index, factory],
        )
    }

    /// A `Set` or `FrozenSet` of these members.
    pub fn set_of(&mut self, kind: Kind, members: &[Value]) -> Outcome {
        let set = self.table(kind, members.len().min(1 << 10));
        members.iter().try_for_each(|&member| self.table_set(set, member, Value::NONE))?;
        Ok(set)
    }

    /// A `FrozenSet` of members that differ, which can only be gone through, since none is hashed.
    pub(crate) fn loose_set(&mut self, members: &[Value]) -> Value {
        let set = self.table(Kind::FrozenSet, members.len());
        for (index, &member) in members.iter().enumerate() {
            self.add_entry(set, [Value::size(index), member, Value::NONE]);
        }
        set
    }

    /// A shallow copy of a dict, or of a set as either kind of set.
    pub(crate) fn table_copy(&mut self, table: Value, kind: Kind) -> Value {
        let copy = self.make(kind, self.detail(table), &[Value::NONE; FACTORY + 1]);
        for field in 0..=FACTORY {
            let mut value = self.field(table, field);
            if value.is(Kind::Buffer) {
                let size = self.payload(value).len();
                value = self.make_from(Kind::Buffer, value, 0..size, size);
            }
            self.set_field(copy, field, value);
        }
        copy
    }

    #[inline]
    pub fn dict_flavour(&self, dict: Value) -> DictFlavour {
        DictFlavour::ALL[self.detail(dict) as usize & 3]
    }

    pub fn dict_factory(&self, dict: Value) -> Value {
        self.field(dict, FACTORY)
    }

    /// Only for a dict that is being made, or that has passed [`Heap::check_writable`].
    pub fn set_dict_factory(&mut self, dict: Value, factory: Value) {
        self.set_field(dict, FACTORY, factory);
    }

    pub fn view(&mut self, dict: Value, of: ViewOf) -> Value {
        self.make(Kind::View, of as u32, &[dict])
    }

    pub fn view_of(&self, view: Value) -> ViewOf {
        [ViewOf::Keys, ViewOf::Values, ViewOf::Items][self.detail(view) as usize]
    }

    #[inline]
    pub fn table_length(&self, table: Value) -> usize {
        self.field(table, LENGTH).as_size()
    }

    /// Each entry in order of arrival, with `None` where one was deleted. Copies keep these positions.
    #[inline]
    pub fn table_slots(
        &self,
        table: Value,
    ) -> impl DoubleEndedIterator<Item = Option<(Value, Value)>> + ExactSizeIterator + '_ {
        let entries = &self.payload(self.field(table, ENTRIES))[..ENTRY * self.field(table, USED).as_size()];
        entries.chunks_exact(ENTRY).map(|entry| (entry[0] != Value::NONE).then(|| (entry[1], entry[2])))
    }

    /// One of [`Heap::table_slots`]. The position must be in range.
    #[inline]
    pub(crate) fn table_slot(&self, table: Value, position: usize) -> Option<(Value, Value)> {
        let entry = &self.payload(self.field(table, ENTRIES))[ENTRY * position..][..ENTRY];
        (entry[0] != Value::NONE).then(|| (entry[1], entry[2]))
    }

    /// The keys and values in order of arrival.
    #[inline]
    pub fn table_entries(&self, table: Value) -> impl DoubleEndedIterator<Item = (Value, Value)> + '_ {
        self.table_slots(table).flatten()
    }

    /// The members of a set, in the order in which it iterates and prints.
    pub fn sorted_members(&self, set: Value) -> Vec<Value> {
        let mut members = Vec::with_capacity(self.table_length(set));
        if self.usage.hashes_as_python {
            members.extend(self.sorted_entries(set).iter().map(|entry| entry[1]));
        } else {
            members.extend(self.table_entries(set).map(|(member, _)| member));
            members.sort_by(|&a, &b| rank_in_set(self, a, b));
        }
        members
    }

    /// Each hash, key and value in order of arrival.
    pub fn hashed_entries(&self, table: Value) -> impl Iterator<Item = [Value; ENTRY]> + '_ {
        let entries = &self.payload(self.field(table, ENTRIES))[..ENTRY * self.field(table, USED).as_size()];
        entries.as_chunks().0.iter().copied().filter(|entry| entry[0] != Value::NONE)
    }

    /// The same for a set, in its order. Objects that can change have no other order than that of their hashes.
    pub fn sorted_entries(&self, set: Value) -> Vec<[Value; ENTRY]> {
        let mut entries = Vec::from_iter(self.hashed_entries(set));
        entries.sort_by(|a, b| rank_in_set(self, a[1], b[1]).then(a[0].bits().cmp(&b[0].bits())));
        entries
    }

    /// The position of the oldest entry, of a table that may be changed. No gap is passed over twice.
    pub(crate) fn first_slot(&mut self, table: Value) -> Option<usize> {
        let (entries, used) = (self.field(table, ENTRIES), self.field(table, USED).as_size());
        if used == 0 || self.table_slot(table, 0).is_some() {
            return (used > 0).then_some(0);
        }
        let gaps = self.field(entries, 1).some().map_or(0, Value::as_size);
        let first = (gaps..used).find(|&position| self.table_slot(table, position).is_some())?;
        self.set_field(entries, 1, Value::size(first));
        Some(first)
    }

    /// The member that a loop over a set would see first.
    ///
    /// A large set that is asked again sorts its entries, and after that looks only at the first and the newest.
    pub(crate) fn least_member(&mut self, set: Value) -> Outcome<Option<Value>> {
        let (used, length) = (self.field(set, USED).as_size(), self.table_length(set));
        if length == 0 {
            return Ok(None);
        }
        self.check_writable(set)?;
        if self.usage.hashes_as_python {
            return Ok(self.sorted_members(set).first().copied());
        }
        match self.field(set, SORTED).some().map(Value::as_size) {
            None if length > FEW_TO_SCAN => self.set_field(set, SORTED, Value::ZERO),
            Some(sorted) if used - sorted > FEW_TO_SCAN.max(2 * length.isqrt()) => {
                let members = self.sorted_members(set);
                self.reset(set, 2 * length);
                members.into_iter().try_for_each(|member| self.table_set(set, member, Value::NONE))?;
                self.set_field(set, SORTED, Value::size(length));
            }
            _ => {}
        }
        let Some(first) = self.first_slot(set) else { return Ok(None) };
        let newest = self.field(set, SORTED).some().map_or(0, Value::as_size).max(first + 1);
        let positions = [first].into_iter().chain(newest..self.field(set, USED).as_size());
        let members = positions.filter_map(|position| Some(self.table_slot(set, position)?.0));
        Ok(members.min_by(|&a, &b| rank_in_set(self, a, b)))
    }

    /// The value under a key, or a `TypeError` if the key cannot be hashed.
    #[inline]
    pub fn table_get(&self, table: Value, key: Value) -> Outcome<Option<Value>> {
        let found = self.find(table, key, hash(self, key)?)?;
        Ok(found.map(|position| self.field(self.field(table, ENTRIES), ENTRY * position + 2)))
    }

    /// Adds a key or replaces its value. An equal key that is already there stays.
    pub fn table_set(&mut self, table: Value, key: Value, value: Value) -> Outcome<()> {
        let hash = hash(self, key)?;
        self.check_writable(table)?;
        if let Some(position) = self.find(table, key, hash)? {
            self.set_field(self.field(table, ENTRIES), ENTRY * position + 2, value);
            return Ok(());
        }
        if self.field(table, ROOM) == Value::ZERO {
            self.rebuild(table)?;
        }
        self.add_entry(table, [hash, key, value]);
        Ok(())
    }

    /// Removes a key, and gives its value if it was there.
    pub(crate) fn table_remove(&mut self, table: Value, key: Value) -> Outcome<Option<Value>> {
        let hash = hash(self, key)?;
        self.check_writable(table)?;
        let Some(position) = self.find(table, key, hash)? else { return Ok(None) };
        let entries = self.field(table, ENTRIES);
        let value = self.field(entries, ENTRY * position + 2);
        (0..ENTRY).for_each(|word| self.set_field(entries, ENTRY * position + word, Value::NONE));
        self.set_field(table, LENGTH, Value::size(self.table_length(table) - 1));
        // Trailing gaps are given up, so that emptying a dict from its end takes linear time.
        let used = self.table_slots(table).rposition(|slot| slot.is_some()).map_or(0, |last| last + 1);
        self.set_field(table, USED, Value::size(used));
        if position >= used {
            self.free_newest_slot(table, hash, position);
        }
        if table.is(Kind::Set)
            && self.field(table, SORTED).as_small().is_some_and(|sorted| sorted > used as i64)
        {
            self.set_field(table, SORTED, Value::size(used));
        }
        Ok(Some(value))
    }

    /// No search for a key that is left passes the slot of the newest one. So a set that is used as a stack is never rebuilt.
    fn free_newest_slot(&mut self, table: Value, hash: Value, position: usize) {
        if let Some(index) = self.field(table, INDEX).some() {
            let slots = self.payload(index);
            let chain = (0..).map(|step| (hash.as_size() + step * STRIDE) & (slots.len() - 1));
            let content = Value::size(hash.as_size() & !POSITION | (position + 1));
            let mut alike =
                chain.take_while(|&slot| slots[slot] != Value::ZERO).filter(|&slot| slots[slot] == content);
            // The slot of a key that has gone may look just the same.
            let (Some(own), None) = (alike.next(), alike.next()) else { return };
            self.set_field(index, own, Value::ZERO);
        }
        self.set_field(table, ROOM, Value::size(self.field(table, ROOM).as_size() + 1));
    }

    pub(crate) fn table_clear(&mut self, table: Value) -> Outcome<()> {
        self.check_writable(table)?;
        self.reset(table, 0);
        Ok(())
    }

    #[inline(never)]
    fn is_same_key(&self, known: Value, key: Value) -> Outcome<bool> {
        let is_twin =
            key.is(Kind::Tuple) && known.is(Kind::Tuple) && self.payload(known).iter().eq(self.payload(key));
        Ok(is_twin || same_item(self, known, key)?)
    }

    #[inline(always)]
    fn find(&self, table: Value, key: Value, hash: Value) -> Outcome<Option<usize>> {
        let entries = self.payload(self.field(table, ENTRIES));
        let matches = |position: usize| -> Outcome<bool> {
            let &[own_hash, known, _] = &entries.as_chunks::<ENTRY>().0[position];
            Ok(own_hash == hash && (known == key || self.is_same_key(known, key)?))
        };
        let index = self.field(table, INDEX);
        if index == Value::NONE {
            for position in 0..self.field(table, USED).as_size() {
                if matches(position)? {
                    return Ok(Some(position));
                }
            }
            return Ok(None);
        }
        let slots = self.payload(index);
        let mut slot = hash.as_size();
        loop {
            slot &= slots.len() - 1;
            let content = slots[slot].as_size();
            match (content & POSITION).checked_sub(1) {
                None => return Ok(None),
                Some(position) if content ^ hash.as_size() <= POSITION && matches(position)? => {
                    return Ok(Some(position));
                }
                Some(_) => slot += STRIDE,
            }
        }
    }

    /// The table must have room, and lack the key.
    pub fn add_entry(&mut self, table: Value, entry: [Value; ENTRY]) {
        let (entries, position) = (self.field(table, ENTRIES), self.field(table, USED).as_size());
        for (word, value) in entry.into_iter().enumerate() {
            self.set_field(entries, ENTRY * position + word, value);
        }
        self.set_field(table, LENGTH, Value::size(self.table_length(table) + 1));
        self.set_field(table, USED, Value::size(position + 1));
        self.set_field(table, ROOM, Value::size(self.field(table, ROOM).as_size() - 1));
        let index = self.field(table, INDEX);
        if index != Value::NONE {
            let slots = self.payload(index);
            let mut slot = entry[0].as_size() & (slots.len() - 1);
            while slots[slot] != Value::ZERO {
                slot = (slot + STRIDE) & (slots.len() - 1);
            }
            self.set_field(index, slot, Value::size(entry[0].as_size() & !POSITION | (position + 1)));
        }
    }

    fn rebuild(&mut self, table: Value) -> Outcome<()> {
        let (old, used) = (self.field(table, ENTRIES), self.field(table, USED).as_size());
        let capacity = (2 * self.table_length(table)).max(MOST_WITHOUT_INDEX);
        self.afford((ENTRY + 2) * capacity)?;
        self.reset(table, capacity);
        for position in 0..used {
            let entry = [0, 1, 2].map(|word| self.field(old, ENTRY * position + word));
            if entry[0] != Value::NONE {
                self.add_entry(table, entry);
            }
        }
        Ok(())
    }

    fn reset(&mut self, table: Value, capacity: usize) {
        let (entries, index) = self.table_buffers(capacity);
        for (field, value) in
            [Value::ZERO, Value::ZERO, Value::size(capacity), entries, index].into_iter().enumerate()
        {
            self.set_field(table, field, value);
        }
        if table.is(Kind::Set) {
            self.set_field(table, SORTED, Value::NONE);
        }
    }

    fn table_buffers(&mut self, capacity: usize) -> (Value, Value) {
        let entries = self.make_filled(Kind::Buffer, 0, ENTRY * capacity, Value::NONE);
        if capacity <= MOST_WITHOUT_INDEX {
            return (entries, Value::NONE);
        }
        let slots = (capacity + capacity / 2).next_power_of_two();
        (entries, self.make_filled(Kind::Buffer, 0, slots, Value::ZERO))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_that_is_used_mostly_as_a_stack_keeps_its_members() {
        let (mut heap, mut members, mut state) = (Heap::default(), Vec::<Value>::new(), 1u64);
        let set = heap.table(Kind::Set, 0);
        for _ in 0..100_000 {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            let (key, what) = (Value::size((state >> 40) as usize % 60), state >> 60);
            let removed = if what < 6 { members.last().copied() } else { (what < 8).then_some(key) };
            if let Some(removed) = removed {
                assert_eq!(heap.table_remove(set, removed).unwrap().is_some(), members.contains(&removed));
                members.retain(|&member| member != removed);
            } else if !members.contains(&key) {
                heap.table_set(set, key, Value::NONE).unwrap();
                members.push(key);
            }
            assert!(members.iter().all(|&member| heap.table_get(set, member).unwrap().is_some()));
        }
    }
}
