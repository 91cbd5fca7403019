//! The algebra of sets, behind both the operators and the methods. The other operand may be any iterable.
//!
//! Of two equal members (`1` and `1.0`), the one that CPython keeps is kept.

use super::growth::{for_all, for_each, for_entries};
use super::order::is_set_like;
use super::{BinaryOp, contains, length};
use crate::objects::ViewOf;
use crate::{Heap, Kind, Outcome, Value};

#[inline]
pub(crate) fn is_set(value: Value) -> bool {
    value.is(Kind::Set) || value.is(Kind::FrozenSet)
}

/// A set may be looked for among frozensets, though it cannot be hashed.
#[inline]
pub(crate) fn as_member(heap: &mut Heap, item: Value) -> Value {
    if item.is(Kind::Set) { heap.table_copy(item, Kind::FrozenSet) } else { item }
}

/// As [`for_all`], where the order makes no difference, so that a set need not be sorted.
fn in_any_order(
    heap: &mut Heap,
    iterable: Value,
    mut visit: impl FnMut(&mut Heap, Value) -> Outcome<()>,
) -> Outcome<()> {
    if is_set(iterable) || iterable.is(Kind::Dict) {
        for_entries(heap, iterable, |heap, member, _| visit(heap, member))
    } else {
        for_all(heap, iterable, visit)
    }
}

/// A new `Set` or `FrozenSet` of the items.
pub(crate) fn make_set(heap: &mut Heap, kind: Kind, iterable: Value) -> Outcome {
    if is_set(iterable) {
        return Ok(heap.table_copy(iterable, kind));
    }
    let set = heap.table(kind, length_hint(heap, iterable));
    add_all(heap, set, iterable)?;
    Ok(set)
}

/// How much room to make for the items. Many may be equal, so it is never much.
pub(crate) fn length_hint(heap: &Heap, iterable: Value) -> usize {
    match iterable.kind() {
        Kind::Str => heap.text(&iterable).len().min(32),
        _ => heap.as_items(iterable).map_or(8, |items| items.len().min(32)),
    }
}

pub(crate) fn add_all(heap: &mut Heap, set: Value, other: Value) -> Outcome<()> {
    in_any_order(heap, other, |heap, item| heap.table_set(set, item, Value::NONE))
}

pub(crate) fn remove_all(heap: &mut Heap, set: Value, other: Value) -> Outcome<()> {
    in_any_order(heap, other, |heap, item| heap.table_remove(set, item).map(drop))
}

/// Removes the items that the set has, and adds the others.
pub(crate) fn toggle_all(heap: &mut Heap, set: Value, other: Value) -> Outcome<()> {
    let other = if is_set(other) { other } else { make_set(heap, Kind::Set, other)? };
    for_entries(heap, other, |heap, member, _| match heap.table_remove(set, member)? {
        Some(_) => Ok(()),
        None => heap.table_set(set, member, Value::NONE),
    })
}

/// Removes the members that are not among the items.
pub(crate) fn keep_only(heap: &mut Heap, set: Value, other: Value) -> Outcome<()> {
    let common = intersection(heap, set, other)?;
    heap.table_clear(set)?;
    add_all(heap, set, common)
}

/// A new set of the members of `source` that `other` has, or that it lacks.
fn filtered(heap: &mut Heap, kind: Kind, source: Value, other: Value, wanted: bool) -> Outcome {
    let result = heap.table(kind, heap.table_length(source).min(32));
    for_entries(heap, source, |heap, member, _| {
        let is_kept = heap.table_get(other, member)?.is_some() == wanted;
        if is_kept { heap.table_set(result, member, Value::NONE) } else { Ok(()) }
    })?;
    Ok(result)
}

pub(crate) fn intersection(heap: &mut Heap, set: Value, other: Value) -> Outcome {
    if is_set(other) {
        let (small, large) =
            if heap.table_length(other) > heap.table_length(set) { (set, other) } else { (other, set) };
        return filtered(heap, set.kind(), small, large, true);
    }
    let result = heap.table(set.kind(), heap.table_length(set).min(8));
    for_each(heap, other, |heap, item| {
        if heap.table_get(set, item)?.is_none() {
            return Ok(true);
        }
        heap.table_set(result, item, Value::NONE)?;
        Ok(heap.table_length(result) < heap.table_length(set))
    })?;
    Ok(result)
}

/// `set op other` for `|`, `&`, `-` and `^`, as a new set of the same kind.
pub(crate) fn combine(heap: &mut Heap, op: BinaryOp, set: Value, other: Value) -> Outcome {
    let change = match op {
        BinaryOp::And => return intersection(heap, set, other),
        BinaryOp::Subtract if is_set(other) => return filtered(heap, set.kind(), set, other, false),
        BinaryOp::Subtract => remove_all,
        BinaryOp::Or => add_all,
        _ => toggle_all,
    };
    let result = heap.table_copy(set, set.kind());
    change(heap, result, other)?;
    Ok(result)
}

/// As [`combine`], where one operand is a view of keys or items and the other is any iterable.
pub(super) fn combine_with_view(heap: &mut Heap, op: BinaryOp, a: Value, b: Value) -> Outcome {
    crate::iterate::check_not_lazy(&[a, b])?;
    let is_view = |heap: &Heap, value: Value| value.is(Kind::View) && is_set_like(heap, value);
    let is_items = |value: Value| value.is(Kind::View) && heap.view_of(value) == ViewOf::Items;
    // These two ask the view itself, so that a pair needs a hash only if it is in the result.
    let passes: &[(Value, Value, bool)] = match op {
        BinaryOp::Xor if is_items(a) && is_items(b) => &[(a, b, false), (b, a, false)],
        BinaryOp::And if !is_view(heap, a) || is_view(heap, b) && length(heap, b)? > length(heap, a)? => {
            &[(a, b, true)]
        }
        BinaryOp::And => &[(b, a, true)],
        _ => {
            let set = make_set(heap, Kind::Set, a)?;
            return combine(heap, op, set, b);
        }
    };
    let result = heap.table(Kind::Set, 0);
    for &(source, view, wanted) in passes {
        in_any_order(heap, source, |heap, item| {
            if contains(heap, view, item)? == wanted {
                heap.table_set(result, item, Value::NONE)
            } else {
                Ok(())
            }
        })?;
    }
    Ok(result)
}

/// Whether `set` has all of the items (`wanted` is true) or none of them. It stops as soon as it knows.
pub(crate) fn has_each(heap: &mut Heap, set: Value, items: Value, wanted: bool) -> Outcome<bool> {
    if !is_set(items) {
        return for_each(heap, items, |heap, item| Ok(heap.table_get(set, item)?.is_some() == wanted));
    }
    let swap = !wanted && heap.table_length(set) < heap.table_length(items);
    let (set, items) = if swap { (items, set) } else { (set, items) };
    for (member, _) in heap.table_entries(items) {
        if heap.table_get(set, member)?.is_some() != wanted {
            return Ok(false);
        }
    }
    Ok(true)
}
