//! `set`, `frozenset` and their methods. A set inherits those of `frozenset`, which change nothing.

use super::receiver::receiver;
use super::{Arguments, Native, native};
use crate::iterate::check_not_lazy;
use crate::library::Gives::New;
use crate::library::Iterates::{Partly, Wholly};
use crate::ops::BinaryOp;
use crate::ops::growth::deferred;
use crate::ops::sets::{self, as_member, has_each, is_set};
use crate::{ExceptionType, Fault, Heap, Kind, Outcome, Value};

pub(super) const NATIVES: &[Native] = &[
    native("set", "iterable?, /", |heap, arguments| make(heap, Kind::Set, arguments[0]))
        .gives(New)
        .iterates(Wholly)
        .lists_first()
        .takes_items()
        .a_type(),
    native("frozenset", "iterable?, /", |heap, arguments| make(heap, Kind::FrozenSet, arguments[0]))
        .iterates(Wholly)
        .lists_first()
        .takes_items()
        .a_type(),
    native("frozenset.copy", "self, /", |heap, arguments| combine(heap, arguments, BinaryOp::Or)),
    native("frozenset.union", "self, /, *others", |heap, arguments| combine(heap, arguments, BinaryOp::Or))
        .iterates(Wholly),
    native("frozenset.intersection", "self, /, *others", |heap, arguments| {
        deferred(combine(heap, arguments, BinaryOp::And), &"_set_intersection")
    })
    .iterates(Partly),
    native("frozenset.difference", "self, /, *others", |heap, arguments| {
        combine(heap, arguments, BinaryOp::Subtract)
    })
    .iterates(Wholly),
    native("frozenset.symmetric_difference", "self, other, /", |heap, arguments| {
        combine(heap, arguments, BinaryOp::Xor)
    })
    .iterates(Wholly),
    native("frozenset.issubset", "self, other, /", issubset).iterates(Partly),
    native("frozenset.issuperset", "self, other, /", |heap, arguments| {
        let set = receiver(heap, arguments, EITHER)?;
        deferred(has_each(heap, set, arguments[1], true), &"_set_issuperset").map(Value::bool)
    })
    .iterates(Partly),
    native("frozenset.isdisjoint", "self, other, /", |heap, arguments| {
        let set = receiver(heap, arguments, EITHER)?;
        deferred(has_each(heap, set, arguments[1], false), &"_isdisjoint").map(Value::bool)
    })
    .iterates(Partly),
    native("set.add", "self, item, /", add).adds_to_first(),
    native("set.remove", "self, item, /", remove).changes_first(),
    native("set.discard", "self, item, /", |heap, arguments| discard(heap, arguments).map(|_| Value::NONE))
        .changes_first(),
    native("set.pop", "self, /", pop).changes_first(),
    native("set.clear", "self, /", clear).changes_first(),
    native("set.update", "self, /, *others", |heap, arguments| {
        deferred(change(heap, arguments, sets::add_all), &"_set_update")
    })
    .iterates(Wholly)
    .adds_to_first(),
    native("set.difference_update", "self, /, *others", |heap, arguments| {
        deferred(change(heap, arguments, sets::remove_all), &"_set_difference_update")
    })
    .iterates(Wholly)
    .changes_first(),
    native("set.intersection_update", "self, /, *others", |heap, arguments| {
        deferred(change(heap, arguments, sets::keep_only), &"_set_intersection_update")
    })
    .changes_first(),
    native("set.symmetric_difference_update", "self, other, /", |heap, arguments| {
        change(heap, arguments, sets::toggle_all)
    })
    .iterates(Wholly)
    .changes_first(),
];

const SET: &[Kind] = &[Kind::Set];
const EITHER: &[Kind] = &[Kind::Set, Kind::FrozenSet];

fn make(heap: &mut Heap, kind: Kind, iterable: Value) -> Outcome {
    match iterable.kind() {
        Kind::Unbound => Ok(heap.table(kind, 0)),
        Kind::FrozenSet if kind == Kind::FrozenSet => Ok(iterable),
        _ => sets::make_set(heap, kind, iterable),
    }
}

fn combine(heap: &mut Heap, arguments: Arguments, op: BinaryOp) -> Outcome {
    let (set, others) = (receiver(heap, arguments, EITHER)?, &arguments.values[1..]);
    check_not_lazy(others)?;
    let Some((&first, others)) = others.split_first() else { return make(heap, set.kind(), set) };
    let mut result = sets::combine(heap, op, set, first)?;
    for &other in others {
        match op {
            BinaryOp::Or => sets::add_all(heap, result, other)?,
            BinaryOp::Subtract => sets::remove_all(heap, result, other)?,
            _ => result = sets::combine(heap, op, result, other)?,
        }
    }
    Ok(result)
}

fn change(
    heap: &mut Heap,
    arguments: Arguments,
    apply: fn(&mut Heap, Value, Value) -> Outcome<()>,
) -> Outcome {
    let (set, others) = (receiver(heap, arguments, SET)?, &arguments.values[1..]);
    check_not_lazy(others)?;
    others.iter().try_for_each(|&other| apply(heap, set, other))?;
    Ok(Value::NONE)
}

fn issubset(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let (set, other) = (receiver(heap, arguments, EITHER)?, arguments[1]);
    if is_set(other) {
        return has_each(heap, other, set, true).map(Value::bool);
    }
    let common = deferred(sets::intersection(heap, set, other), &"_set_issubset")?;
    Ok(Value::bool(heap.table_length(common) == heap.table_length(set)))
}

fn add(heap: &mut Heap, arguments: Arguments) -> Outcome {
    heap.table_set(receiver(heap, arguments, SET)?, arguments[1], Value::NONE)?;
    Ok(Value::NONE)
}

/// Whether the item was there.
fn discard(heap: &mut Heap, arguments: Arguments) -> Outcome<bool> {
    let member = as_member(heap, arguments[1]);
    Ok(heap.table_remove(receiver(heap, arguments, SET)?, member)?.is_some())
}

fn remove(heap: &mut Heap, arguments: Arguments) -> Outcome {
    if discard(heap, arguments)? { Ok(Value::NONE) } else { Err(Fault::key_error(arguments[1])) }
}

/// Takes the least member, which is the one that a loop would see first.
fn pop(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let set = receiver(heap, arguments, SET)?;
    let least = heap.least_member(set)?;
    let least = least.ok_or_else(|| Fault::raise(ExceptionType::KeyError, "pop from an empty set"))?;
    heap.table_remove(set, least)?;
    Ok(least)
}

fn clear(heap: &mut Heap, arguments: Arguments) -> Outcome {
    heap.table_clear(receiver(heap, arguments, SET)?)?;
    Ok(Value::NONE)
}
