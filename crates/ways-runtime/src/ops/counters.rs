//! A `Counter` as a multiset. A count may be any value, though it is nearly always a small integer.

use super::growth::for_entries;
use super::{BinaryOp, CompareOp, UnaryOp, binary, compare, rank};
use crate::objects::DictFlavour;
use crate::{Heap, Kind, Outcome, Value};

#[inline]
pub(crate) fn is_counter(heap: &Heap, value: Value) -> bool {
    value.is(Kind::Dict) && heap.dict_flavour(value) == DictFlavour::Counter
}

pub(crate) fn empty_counter(heap: &mut Heap, capacity: usize) -> Value {
    heap.table_with(Kind::Dict, DictFlavour::Counter, Value::NONE, capacity)
}

#[inline]
pub(super) fn count_of(heap: &Heap, counter: Value, key: Value) -> Outcome {
    Ok(heap.table_get(counter, key)?.unwrap_or(Value::ZERO))
}

/// `a op b` for two counts, where `|` is the larger and `&` the smaller.
#[inline]
pub(crate) fn merge_counts(heap: &mut Heap, op: BinaryOp, a: Value, b: Value) -> Outcome {
    match (op, a.as_small(), b.as_small()) {
        (BinaryOp::Add, Some(x), Some(y)) => Ok(heap.int(x + y)),
        (BinaryOp::Subtract, Some(x), Some(y)) => Ok(heap.int(x - y)),
        (BinaryOp::Or, ..) => Ok(if compare(heap, CompareOp::Less, a, b)? { b } else { a }),
        (BinaryOp::And, ..) => Ok(if compare(heap, CompareOp::Less, a, b)? { a } else { b }),
        _ => binary(heap, op, a, b),
    }
}

/// `counter[key] = counter[key] op amount`.
#[inline]
pub(crate) fn adjust(
    heap: &mut Heap,
    op: BinaryOp,
    counter: Value,
    key: Value,
    amount: Value,
) -> Outcome<()> {
    let count = merge_counts(heap, op, count_of(heap, counter, key)?, amount)?;
    heap.table_set(counter, key, count)
}

fn is_positive(heap: &Heap, count: Value) -> Outcome<bool> {
    compare(heap, CompareOp::Greater, count, Value::ZERO)
}

/// `a op b` for `+`, `-`, `|` and `&`. Only positive counts are kept.
pub(super) fn combine(heap: &mut Heap, op: BinaryOp, a: Value, b: Value) -> Outcome {
    let result = empty_counter(heap, heap.table_length(a));
    let keep = |heap: &mut Heap, key, x, y| {
        let count = merge_counts(heap, op, x, y)?;
        if is_positive(heap, count)? { heap.table_set(result, key, count) } else { Ok(()) }
    };
    for_entries(heap, a, |heap, key, count| keep(heap, key, count, count_of(heap, b, key)?))?;
    for_entries(heap, b, |heap, key, count| match heap.table_get(a, key)? {
        Some(_) => Ok(()),
        None => keep(heap, key, Value::ZERO, count),
    })?;
    Ok(result)
}

/// `counter op= other`, where the other is any dict.
pub(super) fn combine_in_place(heap: &mut Heap, op: BinaryOp, counter: Value, other: Value) -> Outcome<()> {
    if op == BinaryOp::And {
        for_entries(heap, counter, |heap, key, count| {
            let least = merge_counts(heap, op, super::items::read_dict(heap, other, key)?, count)?;
            heap.table_set(counter, key, least)
        })?;
    } else {
        for_entries(heap, other, |heap, key, count| adjust(heap, op, counter, key, count))?;
    }
    for_entries(heap, counter, |heap, key, count| {
        if is_positive(heap, count)? { Ok(()) } else { heap.table_remove(counter, key).map(drop) }
    })
}

/// `+counter` or `-counter`.
pub(super) fn with_sign(heap: &mut Heap, op: UnaryOp, counter: Value) -> Outcome {
    let empty = empty_counter(heap, 0);
    combine(heap, if op == UnaryOp::Negate { BinaryOp::Subtract } else { BinaryOp::Add }, empty, counter)
}

/// The entries from the highest count to the lowest, with equal counts in order of arrival.
pub(crate) fn by_falling_count(heap: &Heap, counter: Value) -> Outcome<Vec<(Value, Value)>> {
    let mut entries: Vec<_> = heap.table_entries(counter).collect();
    entries.sort_by(|a, b| rank(heap, b.1, a.1));
    // `rank` agrees with `<` wherever `<` has an answer. This raises the error where it has none.
    for pair in entries.windows(2) {
        compare(heap, CompareOp::Less, pair[0].1, pair[1].1)?;
    }
    Ok(entries)
}
