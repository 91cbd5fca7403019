//! Iterators over sequences, strings, sets and dicts, forward and backward.
//!
//! Each reads its container afresh at every step, so a list may grow while it is walked. A set or a dict that
//! changes size, or a deque that grows, shrinks or turns, is a `RuntimeError`, as in CPython.

use super::{Variety, fields, is_exhausted, ranges};
use crate::objects::{FIRST_VERSION, ViewOf};
use crate::ops::same_item;
use crate::{ExceptionType, Fault, Heap, Kind, Outcome, Value};

/// The field that counts along: an index, an offset, or how many are left.
const PROGRESS: usize = 1;
const VERSION: usize = 2;
const LAST_KEY: usize = 4;
const LAST_SLOT: usize = 5;

/// `iter` for the containers that it does not handle itself.
pub(super) fn forward(heap: &mut Heap, value: Value) -> Outcome {
    Ok(match value.kind() {
        Kind::Str => Variety::Text.make(heap, &[value, Value::ZERO]),
        Kind::Deque => over_deque(heap, value, Variety::Deque, Value::ZERO),
        Kind::Set | Kind::FrozenSet => {
            let members = heap.tuple(&heap.sorted_members(value));
            if value.is(Kind::Set) {
                Variety::Set.make(heap, &[members, Value::ZERO, value])
            } else {
                Variety::Sequence.make(heap, &[members, Value::ZERO])
            }
        }
        Kind::Dict | Kind::View => over_dict(heap, value, Variety::Dict),
        Kind::Bytes | Kind::Array => Variety::Packed.make(heap, &[value, Value::ZERO]),
        _ if heap.iterates_by_hook(value) => super::iter(heap, heap.listed_items(value)?)?,
        _ if let Some(plain) = heap.plain_container(value) => super::iter(heap, plain)?,
        _ => return Err(not_iterable(heap, value)),
    })
}

/// `reversed(value)`.
pub(crate) fn reversed(heap: &mut Heap, value: Value) -> Outcome {
    let length = Value::size(heap.items(value).len());
    Ok(match value.kind() {
        Kind::Range => ranges::backward(heap, value),
        Kind::Tuple | Kind::List | Kind::Record => Variety::SequenceBackward.make(heap, &[value, length]),
        Kind::Deque => over_deque(heap, value, Variety::DequeBackward, length),
        Kind::Str => Variety::TextBackward.make(heap, &[value, Value::size(heap.text(&value).len())]),
        Kind::Dict | Kind::View => over_dict(heap, value, Variety::DictBackward),
        Kind::Bytes | Kind::Array => {
            let items = super::collect(heap, value)?;
            let items = heap.tuple(&items);
            reversed(heap, items)?
        }
        _ if let Some(plain) = heap.plain_container(value) => reversed(heap, plain)?,
        kind => {
            let fault = Fault::type_error(format!("'{}' object is not reversible", heap.type_name(value)));
            let can_be_listed =
                matches!(kind, Kind::Set | Kind::FrozenSet | Kind::Iterator | Kind::Generator);
            return Err(if can_be_listed { fault.help("write `reversed(list(...))`") } else { fault });
        }
    })
}

#[cold]
fn not_iterable(heap: &Heap, value: Value) -> Fault {
    let fault = Fault::type_error(format!("'{}' object is not iterable", heap.type_name(value)));
    match value.kind() {
        Kind::Int | Kind::BigInt => {
            fault.help("write `range(n)` for the numbers below `n`, or `digits(n)` for its digits")
        }
        Kind::Function | Kind::Method => fault.help("to call it, add `()`"),
        _ => fault,
    }
}

fn over_deque(heap: &mut Heap, deque: Value, variety: Variety, progress: Value) -> Value {
    let version = heap.watch_deque(deque);
    variety.make(heap, &[deque, progress, version])
}

fn over_dict(heap: &mut Heap, value: Value, variety: Variety) -> Value {
    let (dict, part) = if value.is(Kind::View) {
        (heap.field(value, 0), heap.view_of(value))
    } else {
        (value, ViewOf::Keys)
    };
    let size = Value::size(heap.table_length(dict));
    variety.make(heap, &[dict, size, size, Value::size(part as usize), Value::NONE, Value::ZERO])
}

#[inline]
pub(super) fn next_in_sequence(heap: &mut Heap, iterator: Value) -> Option<Value> {
    let [sequence, index] = fields(heap, iterator);
    let item = *heap.items(sequence).get(index.as_size())?;
    heap.set_field(iterator, PROGRESS, Value::size(index.as_size() + 1));
    Some(item)
}

pub(super) fn next_packed(heap: &mut Heap, iterator: Value) -> Option<Value> {
    let [packed, index] = fields(heap, iterator);
    (index.as_size() < heap.packed_length(packed)).then_some(())?;
    heap.set_field(iterator, PROGRESS, Value::size(index.as_size() + 1));
    Some(heap.packed_item(packed, index.as_size()))
}

pub(super) fn previous_in_sequence(heap: &mut Heap, iterator: Value) -> Option<Value> {
    let [sequence, left] = fields(heap, iterator);
    let index = left.as_size().checked_sub(1)?;
    heap.set_field(iterator, PROGRESS, Value::size(index));
    heap.items(sequence).get(index).copied()
}

pub(super) fn next_character(heap: &mut Heap, iterator: Value) -> Option<Value> {
    let [text, offset] = fields(heap, iterator);
    let character = heap.text(&text)[offset.as_size()..].chars().next()?;
    heap.set_field(iterator, PROGRESS, Value::size(offset.as_size() + character.len_utf8()));
    Some(Value::char(character))
}

pub(super) fn previous_character(heap: &mut Heap, iterator: Value) -> Option<Value> {
    let [text, left] = fields(heap, iterator);
    let character = heap.text(&text)[..left.as_size()].chars().next_back()?;
    heap.set_field(iterator, PROGRESS, Value::size(left.as_size() - character.len_utf8()));
    Some(Value::char(character))
}

pub(super) fn next_in_deque(heap: &mut Heap, iterator: Value) -> Outcome<Option<Value>> {
    let [deque, _, version] = fields(heap, iterator);
    if heap.deque_version(deque) != version {
        return Err(changed("deque mutated"));
    }
    Ok(next_in_sequence(heap, iterator))
}

pub(super) fn previous_in_deque(heap: &mut Heap, iterator: Value) -> Outcome<Option<Value>> {
    let [deque, left, version] = fields(heap, iterator);
    if left != Value::ZERO && heap.deque_version(deque) != version {
        heap.set_field(iterator, PROGRESS, Value::ZERO);
        return Err(changed("deque mutated"));
    }
    Ok(previous_in_sequence(heap, iterator))
}

pub(super) fn next_in_set(heap: &mut Heap, iterator: Value) -> Outcome<Option<Value>> {
    let [members, _, set] = fields(heap, iterator);
    if heap.table_length(set) != heap.items(members).len() {
        return Err(changed("Set changed size"));
    }
    Ok(next_in_sequence(heap, iterator))
}

/// Goes on from the last key given, so that what it gives never depends on when the dict closes its gaps.
pub(super) fn next_in_dict(heap: &mut Heap, iterator: Value, is_backward: bool) -> Outcome<Option<Value>> {
    let [dict, left, size, part, last_key, last_slot] = fields(heap, iterator);
    if heap.table_length(dict) != size.as_size() {
        return Err(changed("dictionary changed size"));
    }
    let mut ahead = 0..heap.table_slots(dict).len();
    if left != size {
        let slot = slot_of(heap, dict, last_key, last_slot.as_size())?;
        ahead = if is_backward { 0..slot } else { slot + 1..ahead.end };
    }
    let mut entries = ahead.filter_map(|slot| Some((slot, heap.table_slot(dict, slot)?)));
    let found = if is_backward { entries.next_back() } else { entries.next() };
    if found.is_some() != (left != Value::ZERO) {
        return Err(changed("dictionary keys changed"));
    }
    let Some((slot, (key, value))) = found else { return Ok(None) };
    heap.set_field(iterator, PROGRESS, Value::size(left.as_size() - 1));
    heap.set_field(iterator, LAST_KEY, key);
    heap.set_field(iterator, LAST_SLOT, Value::size(slot));
    Ok(Some(match [ViewOf::Keys, ViewOf::Values, ViewOf::Items][part.as_size()] {
        ViewOf::Keys => key,
        ViewOf::Values => value,
        ViewOf::Items => heap.tuple(&[key, value]),
    }))
}

/// Where a key is now. It is nearly always where it was.
fn slot_of(heap: &Heap, dict: Value, key: Value, old_slot: usize) -> Outcome<usize> {
    let slots = heap.table_slots(dict).len();
    for slot in (old_slot < slots).then_some(old_slot).into_iter().chain(0..slots) {
        if let Some((found, _)) = heap.table_slot(dict, slot)
            && same_item(heap, found, key)?
        {
            return Ok(slot);
        }
    }
    Err(changed("dictionary keys changed"))
}

/// For an iterator over a dict or one of its views: the payload index that holds a position among
/// [`Heap::table_slots`], and what that position becomes in a copy of the dict that has no gaps.
pub fn position_without_gaps(heap: &Heap, iterator: Value) -> Option<(usize, Value)> {
    let is_over_dict = matches!(Variety::of(heap, iterator), Variety::Dict | Variety::DictBackward);
    (is_over_dict && !is_exhausted(heap, iterator)).then(|| {
        let before =
            heap.table_slots(heap.field(iterator, 0)).take(heap.field(iterator, LAST_SLOT).as_size());
        (LAST_SLOT, Value::size(before.flatten().count()))
    })
}

/// For an iterator over a deque: the payload index that holds the deque's version, and what that becomes for a
/// deque that is made anew.
pub fn version_for_a_copy(heap: &Heap, iterator: Value) -> Option<(usize, Value)> {
    let is_over_deque = matches!(Variety::of(heap, iterator), Variety::Deque | Variety::DequeBackward);
    (is_over_deque && !is_exhausted(heap, iterator)).then(|| {
        let [deque, _, version] = fields(heap, iterator);
        (VERSION, if heap.deque_version(deque) == version { FIRST_VERSION } else { Value::ZERO })
    })
}

#[cold]
fn changed(what: &str) -> Fault {
    Fault::raise(ExceptionType::RuntimeError, format!("{what} during iteration"))
        .help("loop over a copy: `for item in list(...)`")
}
