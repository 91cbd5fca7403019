//! `collections.deque`. What it has in common with a list is in `lists.rs`.

use smallvec::SmallVec;

use super::receiver::receiver;
use super::{Arguments, Native, lists, native};
use crate::library::Gives::New;
use crate::library::Iterates::Wholly;
use crate::library::Sight::{Nothing, Shape};
use crate::ops::growth::{deferred, extend, for_all, is_overfull};
use crate::{Fault, Heap, Kind, Outcome, Value};

pub(super) const NATIVES: &[Native] = &[
    native("collections.deque", "iterable?, maxlen?", deque)
        .gives(New)
        .sees(&[Shape])
        .iterates(Wholly)
        .a_type(),
    native("deque.append", "self, item, /", lists::append).sees(&[Shape, Nothing]).adds_to_first(),
    native("deque.appendleft", "self, item, /", appendleft).sees(&[Shape, Nothing]).adds_to_first(),
    native("deque.extend", "self, iterable, /", lists::extend)
        .sees(&[Shape])
        .iterates(Wholly)
        .adds_to_first(),
    native("deque.extendleft", "self, iterable, /", extendleft)
        .sees(&[Shape])
        .iterates(Wholly)
        .changes_first(),
    native("deque.pop", "self, /", |heap, arguments| pop(heap, arguments, |length| length - 1))
        .sees(&[Shape])
        .changes_first(),
    native("deque.popleft", "self, /", |heap, arguments| pop(heap, arguments, |_| 0))
        .sees(&[Shape])
        .changes_first(),
    native("deque.rotate", "self, steps?, /", rotate).sees(&[Shape]).changes_first(),
    native("deque.insert", "self, index, item, /", lists::insert).changes_first(),
    native("deque.remove", "self, item, /", lists::remove).changes_first(),
    native("deque.clear", "self, /", lists::clear).changes_first(),
    native("deque.reverse", "self, /", lists::reverse).changes_first(),
    native("deque.copy", "self, /", |heap, arguments| Ok(copy(heap, receiver(heap, arguments, DEQUE)?)))
        .sees(&[Shape]),
    native("deque.index", "self, item, start?, stop?, /", lists::index),
    native("deque.count", "self, item, /", lists::count),
];

const DEQUE: &[Kind] = &[Kind::Deque];

fn deque(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let max_length = match arguments[1].some().map(|most| heap.expect_index(most)).transpose()? {
        None => Value::NONE,
        Some(..0) => return Err(Fault::value_error("maxlen must be non-negative")),
        Some(most) => Value::try_small(most).ok_or(Fault::TooLarge)?,
    };
    let deque = heap.deque(&[], max_length);
    arguments[0].given().map_or(Ok(()), |iterable| extend(heap, deque, iterable))?;
    Ok(deque)
}

pub(super) fn copy(heap: &mut Heap, deque: Value) -> Value {
    let items = SmallVec::<[Value; 32]>::from_slice(heap.items(deque));
    heap.deque(&items, heap.deque_max_length(deque))
}

fn push_front(heap: &mut Heap, deque: Value, item: Value) -> Outcome<()> {
    heap.list_splice(deque, 0..0, &[item])?;
    if is_overfull(heap, deque) {
        lists::take(heap, deque, heap.items(deque).len() - 1)?;
    }
    Ok(())
}

fn appendleft(heap: &mut Heap, arguments: Arguments) -> Outcome {
    push_front(heap, receiver(heap, arguments, DEQUE)?, arguments[1])?;
    Ok(Value::NONE)
}

fn extendleft(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let deque = receiver(heap, arguments, DEQUE)?;
    deferred(for_all(heap, arguments[1], |heap, item| push_front(heap, deque, item)), &"_deque_extendleft")?;
    Ok(Value::NONE)
}

#[inline]
fn pop(heap: &mut Heap, arguments: Arguments, position_in: impl Fn(usize) -> usize) -> Outcome {
    let deque = receiver(heap, arguments, DEQUE)?;
    match heap.items(deque).len() {
        0 => Err(Fault::index_error("pop from an empty deque")),
        length => lists::take(heap, deque, position_in(length)),
    }
}

/// Moves whichever part is the shorter, so that a small turn either way is cheap.
fn rotate(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let deque = receiver(heap, arguments, DEQUE)?;
    let steps = arguments[1].given().map_or(Ok(1.into()), |steps| heap.expect_integer(steps))?;
    let length = heap.items(deque).len();
    if length < 2 {
        return Ok(Value::NONE);
    }
    let steps = steps % length as i64;
    let cut = (-steps).rem_euclid(length as i64) as usize;
    let (moved, target) = if cut <= length / 2 { (0..cut, length - cut) } else { (cut..length, 0) };
    let items = SmallVec::<[Value; 16]>::from_slice(&heap.items(deque)[moved.clone()]);
    heap.list_splice(deque, moved, &[])?;
    heap.list_splice(deque, target..target, &items)?;
    heap.note_change(deque);
    Ok(Value::NONE)
}
