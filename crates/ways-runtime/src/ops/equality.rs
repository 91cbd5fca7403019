//! Truth, `==`, `is` and hashing.
//!
//! A hash never depends on an address, because objects move, and are made anew from a state's key.

use std::cmp::Ordering;

use ways_math::Integer;

use super::counters::is_counter;
use super::length;
use super::order::{compare_numbers, is_set_like, is_subset};
use crate::iterate::ranges::BigSpan;
use crate::library::union_members;
use crate::objects::FUNCTION_CODE;
use crate::{Fault, Heap, Kind, MAX_NESTING, Outcome, Value};

#[inline]
pub fn truthy(heap: &Heap, value: Value) -> bool {
    match value.kind() {
        Kind::Bool => value == Value::TRUE,
        Kind::Int => value != Value::ZERO,
        Kind::None => false,
        Kind::Str => value != Value::EMPTY_STR,
        Kind::Float => heap.as_float(value) != Some(0.0),
        Kind::Fraction | Kind::TimeDelta => heap.field(value, 0) != Value::ZERO,
        Kind::Tuple | Kind::List | Kind::Record | Kind::Deque => !heap.items(value).is_empty(),
        Kind::Dict | Kind::Set | Kind::FrozenSet => heap.table_length(value) > 0,
        Kind::View | Kind::Range => !matches!(length(heap, value), Ok(0)),
        _ => true,
    }
}

/// The truth of a condition. A formula has none, since it is false at its roots.
#[inline]
pub fn test(heap: &Heap, value: Value) -> Outcome<bool> {
    if heap.is_formula(value) { Err(crate::open::misuse("a test of")) } else { Ok(truthy(heap, value)) }
}

/// Python's `==`.
#[inline]
pub fn equal(heap: &Heap, a: Value, b: Value) -> Outcome<bool> {
    if heap.is_nan(a) { Ok(false) } else { same_item(heap, a, b) }
}

/// Equality as containers see it: `a is b or a == b`.
#[inline]
pub(crate) fn same_item(heap: &Heap, a: Value, b: Value) -> Outcome<bool> {
    same_at(heap, a, b, 0)
}

#[inline]
pub(super) fn same_at(heap: &Heap, a: Value, b: Value, depth: u32) -> Outcome<bool> {
    if a == b {
        Ok(true)
    } else if a.is_small() && b.is_small() || a.is_short_str() || b.is_short_str() {
        Ok(false)
    } else {
        same_content(heap, a, b, depth)
    }
}

fn same_content(heap: &Heap, a: Value, b: Value, depth: u32) -> Outcome<bool> {
    use Kind::*;
    if depth > MAX_NESTING {
        return Err(Fault::too_deep());
    }
    Ok(match (a.kind(), b.kind()) {
        (Tuple | Record, Tuple | Record) | (List, List) | (Deque, Deque) => {
            same_items(heap, heap.items(a), heap.items(b), depth)?
        }
        (Str, Str) | (BigInt, BigInt) => same_bytes(heap, a, b),
        (Float, Float) if heap.is_nan(a) && heap.is_nan(b) => same_nan(heap, a, b)?,
        (Float, Float) => heap.as_float(a) == heap.as_float(b),
        (Fraction, Fraction) | (Slice, Slice) | (Date, Date) | (TimeDelta, TimeDelta) => {
            same_items(heap, heap.payload(a), heap.payload(b), depth)?
        }
        (Method, Method) if let Some((x, y)) = union_members(heap, a).zip(union_members(heap, b)) => {
            x.len() == y.len() && x.iter().all(|member| y.contains(member))
        }
        (Method, Method) => heap.payload(a) == heap.payload(b),
        (Real, Real) => crate::reals::is_same(heap, a, b)?,
        (Real, x) | (x, Real) if x.is_number() && (heap.is_formula(a) || heap.is_formula(b)) => {
            return Err(crate::open::misuse("comparing"));
        }
        (Range, Range) => range_essence(heap, a) == range_essence(heap, b),
        (Dict, Dict) => same_dicts(heap, a, b, depth)?,
        (x, y) if x.is_number() && y.is_number() => compare_numbers(heap, a, b) == Some(Ordering::Equal),
        _ if is_set_like(heap, a) && is_set_like(heap, b) => {
            length(heap, a)? == length(heap, b)? && is_subset(heap, a, b)?
        }
        _ => false,
    })
}

/// For two objects here. They may be copies of what would be one in CPython, where the answer depends on that.
#[cold]
fn same_nan(heap: &Heap, a: Value, b: Value) -> Outcome<bool> {
    if heap.detail(a) == 1 && heap.detail(b) == 1 {
        return Ok(true);
    }
    Err(Fault::unsupported("comparing two `nan`s inside a container").help(
        "Python tells them apart by their addresses: write `math.nan` for both, or test with `math.isnan`",
    ))
}

fn same_bytes(heap: &Heap, a: Value, b: Value) -> bool {
    heap.detail(a) == heap.detail(b) && heap.payload(a) == heap.payload(b)
}

fn same_items(heap: &Heap, a: &[Value], b: &[Value], depth: u32) -> Outcome<bool> {
    if a.len() != b.len() {
        return Ok(false);
    }
    for (&x, &y) in a.iter().zip(b) {
        if !same_at(heap, x, y, depth + 1)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn same_dicts(heap: &Heap, a: Value, b: Value, depth: u32) -> Outcome<bool> {
    let within = |a: Value, b: Value, missing: Value| -> Outcome<bool> {
        for (key, value) in heap.table_entries(a) {
            if !same_at(heap, value, heap.table_get(b, key)?.unwrap_or(missing), depth + 1)? {
                return Ok(false);
            }
        }
        Ok(true)
    };
    if is_counter(heap, a) && is_counter(heap, b) {
        return Ok(within(a, b, Value::ZERO)? && within(b, a, Value::ZERO)?);
    }
    Ok(heap.table_length(a) == heap.table_length(b) && within(a, b, Value::UNBOUND)?)
}

/// The start, length and step of a range, with 0 for what its items do not reveal.
pub fn range_essence(heap: &Heap, range: Value) -> [Integer; 3] {
    let BigSpan { next: start, step, left: length } = BigSpan::of(heap, range);
    let start = if length.is_zero() { Integer::ZERO } else { start };
    let step = if length > Integer::ONE { step } else { Integer::ZERO };
    [start, length, step]
}

/// Python's `is`, except that immutable values compare by type and content: they have no identity here.
#[inline]
pub fn identical(heap: &Heap, a: Value, b: Value) -> Outcome<bool> {
    identical_at(heap, a, b, 0)
}

fn identical_at(heap: &Heap, a: Value, b: Value, depth: u32) -> Outcome<bool> {
    use Kind::*;
    if a == b || !a.is_object() || !b.is_object() || a.kind() != b.kind() {
        return Ok(a == b);
    }
    if depth > MAX_NESTING {
        return Err(Fault::too_deep());
    }
    let all_identical = |xs: &[Value], ys: &[Value]| {
        xs.iter()
            .zip(ys)
            .try_fold(xs.len() == ys.len(), |all, (&x, &y)| Ok(all && identical_at(heap, x, y, depth + 1)?))
    };
    match a.kind() {
        Str | BigInt => Ok(same_bytes(heap, a, b)),
        Float => Ok(heap.payload(a) == heap.payload(b)),
        Real if heap.is_formula(a) && heap.is_formula(b) => all_identical(heap.payload(a), heap.payload(b)),
        Real => crate::reals::is_same(heap, a, b),
        Tuple | Record | Fraction | Range | Slice | Date | TimeDelta | Method => {
            all_identical(heap.payload(a), heap.payload(b))
        }
        FrozenSet => all_identical(&heap.sorted_members(a), &heap.sorted_members(b)),
        _ => Ok(false),
    }
}

#[inline]
fn mix(state: u64, word: u64) -> u64 {
    let product = u128::from(state ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// Like `mix`, but eight words that differ only in their last bits stay neighbours. A large dict that is read in
/// the order of its keys, such as a grid, then waits for memory only now and then.
#[inline]
fn mix_nearby(state: u64, word: u64) -> u64 {
    let mixed = mix(state, word >> 3);
    mixed & !7 | mixed.wrapping_add(word) & 7
}

#[inline]
fn hash_small(small: Value) -> u64 {
    mix_nearby(0, small.bits() >> 1)
}

/// A small non-negative integer that is the same for equal values.
#[inline]
pub fn hash(heap: &Heap, value: Value) -> Outcome {
    Ok(Value::size(hash_at(heap, value, 0)? as usize & usize::MAX >> 2))
}

#[inline]
fn hash_at(heap: &Heap, value: Value, depth: u32) -> Outcome<u64> {
    if value.is_small() {
        Ok(hash_small(value))
    } else if value.is_short_str() {
        Ok(mix(0, value.bits()))
    } else {
        hash_content(heap, value, depth)
    }
}

fn hash_content(heap: &Heap, value: Value, depth: u32) -> Outcome<u64> {
    use Kind::*;
    if depth > MAX_NESTING {
        return Err(Fault::too_deep());
    }
    let hash_all = |items: &[Value]| {
        items.iter().try_fold(items.len() as u64, |state, &item| {
            Ok(mix_nearby(state, hash_at(heap, item, depth + 1)?))
        })
    };
    Ok(match value.kind() {
        Tuple | Record => hash_all(heap.items(value))?,
        Date | TimeDelta => hash_all(heap.payload(value))?,
        Bool => hash_small(Value::size(usize::from(value == Value::TRUE))),
        Str | BigInt => heap.payload(value).iter().fold(1, |state, word| mix(state, word.bits())),
        Float => hash_float(heap.as_float(value).unwrap_or_default()),
        Fraction if heap.field(value, 1) == Value::ONE => hash_at(heap, heap.field(value, 0), depth)?,
        // Only a power of two below the line can make it equal to a float.
        Fraction => match heap.field(value, 1).as_small() {
            Some(denominator) if denominator.count_ones() > 1 => hash_all(heap.payload(value))?,
            _ => hash_float(heap.as_rational(value).unwrap_or_default().to_f64().value()),
        },
        FrozenSet => heap.table_entries(value).try_fold(0, |sum: u64, (member, _)| {
            Outcome::Ok(sum.wrapping_add(mix(2, hash_at(heap, member, depth + 1)?)))
        })?,
        Range => range_essence(heap, value).iter().fold(3, |state, n| mix(state, hash_integer(n))),
        Function => mix(4, heap.field(value, FUNCTION_CODE).bits()),
        List | Dict | Set | Deque | View | Slice => return Err(unhashable(heap, value)),
        Real => return Err(heap.misuse_of(value, "a set or a dict that is keyed by")),
        kind if value.is_object() => mix(5, kind as u64),
        _ => mix(0, value.bits()),
    })
}

#[cold]
fn unhashable(heap: &Heap, value: Value) -> Fault {
    // CPython hashes it by its address.
    if heap.type_name(value) == "dict_values" {
        return Fault::unsupported("`dict.values()` as a key or a member").help("write `tuple(...)`");
    }
    let fault = Fault::type_error(format!("unhashable type: '{}'", heap.type_name(value)));
    match value.kind() {
        Kind::List | Kind::Deque => {
            fault.help("a key or a member of a set cannot change: write `tuple(...)`")
        }
        Kind::Set => fault.help("a key or a member of a set cannot change: write `frozenset(...)`"),
        _ => fault,
    }
}

fn hash_integer(n: &Integer) -> u64 {
    match i64::try_from(n).ok().and_then(Value::try_small) {
        Some(small) => hash_small(small),
        None => n.as_sign_words().1.iter().fold(1, |state, &word| mix(state, word)),
    }
}

fn hash_float(x: f64) -> u64 {
    match ways_math::Rational::try_from(x) {
        Ok(exact) if exact.is_int() => hash_integer(exact.numerator()),
        _ => mix(6, x.to_bits()),
    }
}
