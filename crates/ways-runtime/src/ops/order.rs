//! Python's `<` and its like, which may refuse.

use crate::classes::comparing;
use std::cmp::Ordering;

use ways_math::Rational;

use super::counters::{count_of, is_counter};
use super::equality::same_at;
use super::{CompareOp, equal, length, same_item};
use crate::objects::ViewOf;
use crate::{Fault, Heap, Kind, MAX_NESTING, Outcome, Value};

/// Python's six comparisons.
#[inline]
pub fn compare(heap: &Heap, op: CompareOp, a: Value, b: Value) -> Outcome<bool> {
    match (op, a.as_small(), b.as_small()) {
        (_, Some(x), Some(y)) => Ok(op.accepts(x.cmp(&y))),
        (CompareOp::Equal, ..) => equal(heap, a, b),
        _ if heap.compares_as_object(a) || heap.compares_as_object(b) => {
            comparing::compare(heap, op, a, b, 0)
        }
        (CompareOp::NotEqual, ..) => Ok(!equal(heap, a, b)?),
        _ => compare_at(heap, op, a, b, 0),
    }
}

fn compare_at(heap: &Heap, op: CompareOp, a: Value, b: Value, depth: u32) -> Outcome<bool> {
    use Kind::*;
    if depth > MAX_NESTING {
        return Err(Fault::too_deep());
    }
    match (a.kind(), b.kind()) {
        (x, y) if x.is_number() && y.is_number() => {
            Ok(compare_numbers(heap, a, b).is_some_and(|order| op.accepts(order)))
        }
        (Real, x) | (x, Real) if x == Real || x.is_number() => {
            Ok(crate::reals::order(heap, a, b)?.is_some_and(|order| op.accepts(order)))
        }
        (Str, Str) => Ok(op.accepts(compare_texts(heap, a, b))),
        _ if heap.compares_as_object(a) || heap.compares_as_object(b) => {
            comparing::compare(heap, op, a, b, depth + 1)
        }
        (Tuple | Record, Tuple | Record) | (List, List) | (Deque, Deque) => {
            compare_sequences(heap, op, heap.items(a), heap.items(b), depth)
        }
        (Date, Date) | (TimeDelta, TimeDelta) if heap.detail(a) == heap.detail(b) => {
            compare_sequences(heap, op, heap.payload(a), heap.payload(b), depth)
        }
        (Bytes | Array, Bytes | Array) if let Some(order) = super::packed::compare(heap, a, b) => {
            Ok(order.is_some_and(|order| op.accepts(order)))
        }
        (Dict, Dict) if is_counter(heap, a) && is_counter(heap, b) => compare_counters(heap, op, a, b),
        _ if is_set_like(heap, a) && is_set_like(heap, b) => {
            let order = length(heap, a)?.cmp(&length(heap, b)?);
            let (small, large) = if order == Ordering::Greater { (b, a) } else { (a, b) };
            Ok(op.accepts(order) && is_subset(heap, small, large)?)
        }
        _ => Err(unordered(heap, op, a, b)),
    }
}

#[inline]
pub(crate) fn compare_sequences(
    heap: &Heap,
    op: CompareOp,
    xs: &[Value],
    ys: &[Value],
    depth: u32,
) -> Outcome<bool> {
    for (&x, &y) in xs.iter().zip(ys) {
        if !same_at(heap, x, y, depth + 1)? {
            return match op {
                CompareOp::Equal | CompareOp::NotEqual => Ok(op == CompareOp::NotEqual),
                _ => compare_at(heap, op, x, y, depth + 1),
            };
        }
    }
    Ok(op.accepts(xs.len().cmp(&ys.len())))
}

#[cold]
pub(crate) fn unordered(heap: &Heap, op: CompareOp, a: Value, b: Value) -> Fault {
    let (symbol, left, right) = (op.symbol(), heap.type_name(a), heap.type_name(b));
    let fault =
        Fault::type_error(format!("'{symbol}' not supported between instances of '{left}' and '{right}'"));
    if a.is_made() && left == right {
        fault.help("give the class a `__lt__`, or sort with `key=`")
    } else {
        fault
    }
}

#[inline]
pub(super) fn compare_texts(heap: &Heap, a: Value, b: Value) -> Ordering {
    if a.is_short_str() && b.is_short_str() {
        return a.short_order().cmp(&b.short_order());
    }
    heap.text(&a).cmp(heap.text(&b))
}

fn compare_counters(heap: &Heap, op: CompareOp, a: Value, b: Value) -> Outcome<bool> {
    let is_less = op.accepts(Ordering::Less);
    let each = if is_less { CompareOp::LessOrEqual } else { CompareOp::GreaterOrEqual };
    for (key, _) in heap.table_entries(a).chain(heap.table_entries(b)) {
        if !compare(heap, each, count_of(heap, a, key)?, count_of(heap, b, key)?)? {
            return Ok(false);
        }
    }
    Ok(op.accepts(Ordering::Equal) || !equal(heap, a, b)?)
}

/// Exact, also between an integer and a float. `None` if one is NaN.
pub(crate) fn compare_numbers(heap: &Heap, a: Value, b: Value) -> Option<Ordering> {
    if let (Some(x), Some(y)) = (a.as_small_or_bool(), b.as_small_or_bool()) {
        return Some(x.cmp(&y));
    } else if a.is_made() || b.is_made() {
        let number = |value: Value| heap.as_decimal(value).or_else(|| heap.as_number(value));
        return number(a)?.order(&number(b)?);
    }
    let against_float = |exact: Value, x: f64| match exact.as_small_or_bool() {
        Some(n) if n.unsigned_abs() <= 1 << 53 => (n as f64).partial_cmp(&x),
        _ if !x.is_finite() => 0.0.partial_cmp(&x),
        _ => Some(heap.as_rational(exact)?.cmp(&Rational::try_from(x).ok()?)),
    };
    match (heap.as_float(a), heap.as_float(b)) {
        (Some(x), Some(y)) => x.partial_cmp(&y),
        (None, Some(y)) => against_float(a, y),
        (Some(x), None) => against_float(b, x).map(Ordering::reverse),
        _ if a.kind().is_integer() && b.kind().is_integer() => {
            Some(heap.as_integer(a)?.cmp(&heap.as_integer(b)?))
        }
        _ => Some(heap.as_rational(a)?.cmp(&heap.as_rational(b)?)),
    }
}

/// A set, a frozenset, or a view of a dict's keys or items.
pub(crate) fn is_set_like(heap: &Heap, value: Value) -> bool {
    match value.kind() {
        Kind::Set | Kind::FrozenSet => true,
        Kind::View => heap.view_of(value) != ViewOf::Values,
        _ => false,
    }
}

/// For two values that are [`is_set_like`].
pub(crate) fn is_subset(heap: &Heap, a: Value, b: Value) -> Outcome<bool> {
    let parts = |value: Value| match value.kind() {
        Kind::View => (heap.field(value, 0), heap.view_of(value) == ViewOf::Items),
        _ => (value, false),
    };
    let ((a, a_has_pairs), (b, b_has_pairs)) = (parts(a), parts(b));
    let holds_pair =
        |key, value| heap.table_get(b, key)?.map_or(Ok(false), |found| same_item(heap, found, value));
    let as_pair = |member: Value| match heap.items(member) {
        &[key, value] if matches!(member.kind(), Kind::Tuple | Kind::Record) => Some((key, value)),
        _ => None,
    };
    if a_has_pairs && !b_has_pairs {
        // Looking a pair up would mean making it, so count the pairs that are found from the other side.
        let mut found = 0;
        for (key, value) in heap.table_entries(b).filter_map(|(member, _)| as_pair(member)) {
            found +=
                usize::from(heap.table_get(a, key)?.map_or(Ok(false), |own| same_item(heap, own, value))?);
        }
        return Ok(found == heap.table_length(a));
    }
    for (key, value) in heap.table_entries(a) {
        let held = match (a_has_pairs, b_has_pairs) {
            (true, _) => holds_pair(key, value)?,
            (false, true) => as_pair(key).map_or(Ok(false), |(key, value)| holds_pair(key, value))?,
            (false, false) => heap.table_get(b, key)?.is_some(),
        };
        if !held {
            return Ok(false);
        }
    }
    Ok(true)
}
