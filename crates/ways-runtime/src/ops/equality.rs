//! Truth, `==` and `is`.

use super::{CompareOp, packed};
use crate::classes::{Nature, comparing};
use crate::objects::{DictFlavour, Wrapper};
use std::cmp::Ordering;

use ways_math::Integer;

use super::counters::is_counter;
use super::length;
use super::order::{compare_numbers, is_set_like, is_subset};
use crate::iterate::ranges::BigSpan;
use crate::library::union_members;
use crate::{Fault, Heap, Kind, MAX_NESTING, Outcome, Value};

#[inline]
pub fn truthy(heap: &Heap, value: Value) -> bool {
    match value.kind() {
        Kind::Bool => value == Value::TRUE,
        Kind::Int => value != Value::ZERO,
        Kind::None => false,
        Kind::Str => value != Value::EMPTY_STR,
        Kind::Float => heap.as_float(value) != Some(0.0),
        Kind::Fraction => heap.field(value, 0) != Value::ZERO,
        Kind::TimeDelta => heap.payload(value) != [Value::ZERO; 2],
        Kind::Tuple | Kind::List | Kind::Record | Kind::Deque => !heap.items(value).is_empty(),
        Kind::Dict | Kind::Set | Kind::FrozenSet => heap.table_length(value) > 0,
        Kind::View | Kind::Range | Kind::Bytes | Kind::Array => !matches!(length(heap, value), Ok(0)),
        Kind::Complex => heap.as_complex(value) != Some(0.0.into()),
        Kind::Struct if heap.has_nature(value, Nature::PROXY | Nature::DECIMAL) => {
            truthy(heap, heap.field(value, 1))
        }
        _ => true,
    }
}

/// The truth of a condition. A formula has none, since it is false at its roots.
#[inline]
pub fn test(heap: &Heap, value: Value) -> Outcome<bool> {
    match value.kind() {
        Kind::Real if heap.is_formula(value) => Err(crate::open::misuse("a test of")),
        Kind::Instance | Kind::Struct => heap.truth_of_object(value),
        _ => Ok(truthy(heap, value)),
    }
}

/// Python's `==`.
#[inline]
pub fn equal(heap: &Heap, a: Value, b: Value) -> Outcome<bool> {
    match a.kind() {
        Kind::Float if heap.is_nan(a) => Ok(false),
        // These need not equal themselves.
        Kind::Instance | Kind::Struct | Kind::Record | Kind::Complex => same_content(heap, a, b, 0),
        _ => same_item(heap, a, b),
    }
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
    } else if a.is_small() && b.is_small()
        || a.is_short_str() && !b.is_object()
        || b.is_short_str() && !a.is_object()
    {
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
        (Tuple, Tuple) | (List, List) | (Deque, Deque) => {
            same_items(heap, heap.items(a), heap.items(b), depth)?
        }
        (Str, Str) => a.is_object() && b.is_object() && same_bytes(heap, a, b),
        (BigInt, BigInt) => same_bytes(heap, a, b),
        _ if heap.compares_as_object(a) || heap.compares_as_object(b) => {
            comparing::compare(heap, CompareOp::Equal, a, b, depth + 1)?
        }
        (Tuple | Record, Tuple | Record) => same_items(heap, heap.items(a), heap.items(b), depth)?,
        (Bytes | Array, Bytes | Array) => packed::compare(heap, a, b) == Some(Some(Ordering::Equal)),
        (Complex, Complex) => heap.as_complex(a) == heap.as_complex(b),
        (Complex, x) | (x, Complex) if x.is_number() => {
            let (z, x) = heap.as_complex(a).map_or((heap.as_complex(b), a), |z| (Some(z), b));
            z.zip(heap.as_number(x)).is_some_and(|(z, x)| {
                z.im == 0.0 && x.order(&crate::objects::Number::Float(z.re)) == Some(Ordering::Equal)
            })
        }
        (Float, Float) if heap.is_nan(a) && heap.is_nan(b) => same_nan(heap, a, b)?,
        (Float, Float) => heap.as_float(a) == heap.as_float(b),
        (Fraction, Fraction) | (Slice, Slice) | (Date, Date) | (TimeDelta, TimeDelta) => {
            heap.detail(a) == heap.detail(b) && same_items(heap, heap.payload(a), heap.payload(b), depth)?
        }
        (Method, Method) if let Some((x, y)) = union_members(heap, a).zip(union_members(heap, b)) => {
            x.len() == y.len() && x.iter().all(|member| y.contains(member))
        }
        (Method, Method) => heap.wrapper(a) == Some(Wrapper::Bound) && identical_at(heap, a, b, depth)?,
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
    if [a, b].iter().all(|&dict| heap.dict_flavour(dict) == DictFlavour::Ordered) {
        let flat = |dict| Vec::from_iter(heap.table_entries(dict).flat_map(<[Value; 2]>::from));
        return same_items(heap, &flat(a), &flat(b), depth);
    } else if is_counter(heap, a) && is_counter(heap, b) {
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
        Str | BigInt | Bytes => Ok(same_bytes(heap, a, b)),
        Float | Complex => Ok(heap.payload(a) == heap.payload(b)),
        Real if heap.is_formula(a) && heap.is_formula(b) => all_identical(heap.payload(a), heap.payload(b)),
        Real => crate::reals::is_same(heap, a, b),
        Tuple | Record | Fraction | Range | Slice | Date | TimeDelta | Method | Struct => Ok((a.is(Tuple)
            || heap.detail(a) == heap.detail(b))
            && all_identical(heap.payload(a), heap.payload(b))?),
        FrozenSet => all_identical(&heap.sorted_members(a), &heap.sorted_members(b)),
        _ => Ok(false),
    }
}
