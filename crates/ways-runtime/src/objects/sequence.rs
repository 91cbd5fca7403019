//! Tuples, lists and deques. The items of each lie side by side, so that all three read as a slice.

use std::ops::Range;

use crate::{Heap, Kind, Outcome, Value};

const LENGTH: usize = 0;
const BUFFER: usize = 1;
const START: usize = 2;
const MAX_LENGTH: usize = 3;
/// Tells an iterator that its deque has changed. It is odd while one may be watching, and a change then adds one.
const VERSION: usize = 4;

/// The version of a deque that has just been made.
pub(crate) const FIRST_VERSION: Value = Value::ONE;

impl Heap {
    #[inline]
    pub fn tuple(&mut self, items: &[Value]) -> Value {
        self.make(Kind::Tuple, 0, items)
    }

    #[inline]
    pub fn list(&mut self, items: &[Value]) -> Value {
        let buffer = self.make(Kind::Buffer, 0, items);
        self.list_over(buffer, items.len())
    }

    /// A list of the first `length` items of a buffer, which it takes over.
    #[inline]
    pub fn list_over(&mut self, buffer: Value, length: usize) -> Value {
        self.make(Kind::List, 0, &[Value::size(length), buffer])
    }

    /// `max_length` is `None` or a small integer, which the caller must keep to.
    pub fn deque(&mut self, items: &[Value], max_length: Value) -> Value {
        let buffer = self.make(Kind::Buffer, 0, items);
        let deque = self.deque_over(buffer);
        self.set_deque_max_length(deque, max_length);
        deque
    }

    /// A deque of all the items of a buffer, which it takes over.
    pub fn deque_over(&mut self, buffer: Value) -> Value {
        self.make(
            Kind::Deque,
            0,
            &[Value::size(self.payload(buffer).len()), buffer, Value::ZERO, Value::NONE, FIRST_VERSION],
        )
    }

    /// Only for a deque that is being made.
    pub fn set_deque_max_length(&mut self, deque: Value, max_length: Value) {
        self.fresh(deque)[MAX_LENGTH] = max_length;
    }

    pub fn deque_max_length(&self, deque: Value) -> Value {
        self.field(deque, MAX_LENGTH)
    }

    pub(crate) fn deque_version(&self, deque: Value) -> Value {
        self.field(deque, VERSION)
    }

    /// A version that the deque keeps until its next change.
    pub(crate) fn watch_deque(&mut self, deque: Value) -> Value {
        if !self.is_fixed(deque) {
            self.set_field(deque, VERSION, Value::size(self.deque_version(deque).as_size() | 1));
        }
        self.deque_version(deque)
    }

    /// Spoils the iterators over a deque that may be changed. Does nothing for a list.
    #[inline]
    pub(crate) fn note_change(&mut self, sequence: Value) {
        if sequence.is(Kind::Deque) && self.deque_version(sequence).as_size() & 1 == 1 {
            self.set_field(sequence, VERSION, Value::size(self.deque_version(sequence).as_size() + 1));
        }
    }

    /// The object that holds the items of a tuple, record, list or deque, and where in its payload they are.
    #[inline]
    pub fn storage(&self, value: Value) -> Option<(Value, Range<usize>)> {
        if value.is(Kind::List) {
            Some((self.field(value, BUFFER), 0..self.field(value, LENGTH).as_size()))
        } else if value.is(Kind::Tuple) {
            Some((value, 0..self.payload(value).len()))
        } else if value.is(Kind::Record) {
            Some((value, 1..self.payload(value).len()))
        } else if value.is(Kind::Deque) {
            let start = self.field(value, START).as_size();
            Some((self.field(value, BUFFER), start..start + self.field(value, LENGTH).as_size()))
        } else {
            None
        }
    }

    /// The items of a tuple, record, list or deque.
    #[inline(always)]
    pub fn as_items(&self, value: Value) -> Option<&[Value]> {
        if value.is(Kind::Tuple) {
            Some(self.payload(value))
        } else if value.is(Kind::List) {
            // A list and its buffer are always in the same space.
            let space = self.space_of(value);
            let fields = &space[value.address() + 1..][..=BUFFER];
            Some(&space[fields[BUFFER].address() + 1..][..fields[LENGTH].as_size()])
        } else if value.is(Kind::Record) || value.is(Kind::Deque) {
            self.rarer_items(value)
        } else {
            None
        }
    }

    #[inline(never)]
    fn rarer_items(&self, value: Value) -> Option<&[Value]> {
        self.storage(value).map(|(holder, range)| &self.payload(holder)[range])
    }

    /// As [`Heap::as_items`], where the kind is known. Any other value has none.
    #[inline(always)]
    pub fn items(&self, value: Value) -> &[Value] {
        self.as_items(value).unwrap_or_default()
    }

    /// Overwrites an item of a list or a deque. The index must be in range.
    #[inline]
    pub fn list_set(&mut self, list: Value, index: usize, item: Value) -> Outcome<()> {
        self.check_writable(list)?;
        self.set_field(self.field(list, BUFFER), self.start(list) + index, item);
        Ok(())
    }

    /// Appends to a list or a deque.
    #[inline]
    pub fn list_push(&mut self, list: Value, item: Value) -> Outcome<()> {
        self.check_writable(list)?;
        let length = self.field(list, LENGTH).as_size();
        if self.start(list) + length == self.payload(self.field(list, BUFFER)).len() {
            self.regrow(list, 2 * length + 4)?;
        }
        self.set_field(self.field(list, BUFFER), self.start(list) + length, item);
        self.set_field(list, LENGTH, Value::size(length + 1));
        self.note_change(list);
        Ok(())
    }

    /// Replaces a range of the items of a list or a deque: the one step behind every other change.
    pub fn list_splice(&mut self, list: Value, range: Range<usize>, items: &[Value]) -> Outcome<()> {
        self.check_writable(list)?;
        let length = self.field(list, LENGTH).as_size();
        let new_length = length - range.len() + items.len();
        if list.is(Kind::Deque) {
            if !range.is_empty() || !items.is_empty() {
                self.note_change(list);
            }
            if range.start == 0 {
                return self.replace_front(list, range.end, items);
            }
        }
        if self.start(list) + new_length > self.payload(self.field(list, BUFFER)).len() {
            self.regrow(list, new_length.max(2 * length))?;
        }
        let (buffer, start) = (self.field(list, BUFFER), self.start(list));
        let (from, to) = (start + range.end, start + range.start + items.len());
        let tail = length - range.end;
        if to != from {
            for step in 0..tail {
                let offset = if to < from { step } else { tail - 1 - step };
                self.set_field(buffer, to + offset, self.field(buffer, from + offset));
            }
        }
        for (offset, &item) in items.iter().enumerate() {
            self.set_field(buffer, start + range.start + offset, item);
        }
        // What lies past the end must not keep garbage alive, or seem to be shared with another object.
        for index in new_length..length {
            self.set_field(buffer, start + index, Value::NONE);
        }
        self.set_field(list, LENGTH, Value::size(new_length));
        Ok(())
    }

    #[inline]
    fn start(&self, list: Value) -> usize {
        if list.is(Kind::Deque) { self.field(list, START).as_size() } else { 0 }
    }

    fn regrow(&mut self, list: Value, capacity: usize) -> Outcome<()> {
        self.afford(capacity)?;
        let (start, length) = (self.start(list), self.field(list, LENGTH).as_size());
        let buffer = self.make_from(Kind::Buffer, self.field(list, BUFFER), start..start + length, capacity);
        self.set_field(list, BUFFER, buffer);
        if start > 0 {
            self.set_field(list, START, Value::ZERO);
        }
        Ok(())
    }

    /// Moves a deque's start instead of its other items.
    fn replace_front(&mut self, deque: Value, removed: usize, items: &[Value]) -> Outcome<()> {
        let (mut buffer, start) = (self.field(deque, BUFFER), self.start(deque));
        let kept = self.field(deque, LENGTH).as_size() - removed;
        let mut first_kept = start + removed;
        if first_kept < items.len() {
            let room = items.len() + kept + 2;
            self.afford(2 * room + kept)?;
            let old = self.payload(buffer)[first_kept..first_kept + kept].to_vec();
            buffer = self.make_filled(Kind::Buffer, 0, 2 * room + kept, Value::NONE);
            self.fresh(buffer)[room..room + kept].copy_from_slice(&old);
            self.set_field(deque, BUFFER, buffer);
            first_kept = room;
        } else {
            (start..first_kept).for_each(|index| self.set_field(buffer, index, Value::NONE));
        }
        let start = first_kept - items.len();
        for (offset, &item) in items.iter().enumerate() {
            self.set_field(buffer, start + offset, item);
        }
        self.set_field(deque, START, Value::size(start));
        self.set_field(deque, LENGTH, Value::size(kept + items.len()));
        Ok(())
    }
}
