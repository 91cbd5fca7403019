//! The total order in which sets and results are sorted.

use std::cell::RefCell;
use std::cmp::Ordering;

use hashbrown::HashSet;

use super::order::{compare_numbers, compare_texts};
use super::{packed, range_essence};
use crate::classes::comparing::rank_outline;
use crate::classes::{Nature, class};
use crate::objects::{FUNCTION_CODE, Number, ViewOf};
use crate::{Heap, Kind, MAX_NESTING, Value};

/// The order of results: `None`, numbers, strings, sequences, sets, dicts, and then all else.
///
/// It is `Equal` for values that count as one result: `1`, `True` and `1.0`; `[1]` and `(1,)`.
#[inline]
pub fn rank(heap: &Heap, a: Value, b: Value) -> Ordering {
    rank_with(heap, a, b, true)
}

/// The same, without a look into the objects that can change.
#[inline]
pub(crate) fn rank_in_set(heap: &Heap, a: Value, b: Value) -> Ordering {
    rank_with(heap, a, b, false)
}

#[inline(always)]
fn rank_with(heap: &Heap, a: Value, b: Value, as_results: bool) -> Ordering {
    match (a.as_small(), b.as_small()) {
        (Some(x), Some(y)) => x.cmp(&y),
        _ => Ranking { heap, as_results, met: RefCell::new(None) }.order(a, b, 0),
    }
}

struct Ranking<'h> {
    heap: &'h Heap,
    as_results: bool,
    /// The pairs of instances that have been entered. They may lead back to themselves.
    met: RefCell<Option<HashSet<[Value; 2]>>>,
}

impl Ranking<'_> {
    #[inline]
    fn order(&self, a: Value, b: Value, depth: u32) -> Ordering {
        match (a.as_small(), b.as_small()) {
            (Some(x), Some(y)) => x.cmp(&y),
            _ if a == b || depth > MAX_NESTING => Ordering::Equal,
            _ => self.order_by_content(self.heap.unwrapped(a), self.heap.unwrapped(b), depth + 1),
        }
    }

    #[inline]
    fn family(&self, value: Value) -> u8 {
        use Kind::*;
        match value.kind() {
            None => 0,
            Int | Bool | BigInt | Float | Fraction | Complex => 1,
            Struct if self.heap.has_nature(value, Nature::DECIMAL) => 1,
            Str => 2,
            Tuple | Record | List | Deque => 3,
            Set | FrozenSet => 4,
            Dict => 5,
            Instance => 6 + Struct as u8,
            Array if self.heap.as_bytes(value).is_some() => 6 + Bytes as u8,
            other => 6 + other as u8,
        }
    }

    fn in_turn(&self, xs: &[Value], ys: &[Value], depth: u32) -> Ordering {
        let mut orders = xs.iter().zip(ys).map(|(&x, &y)| self.order(x, y, depth));
        orders.find(|order| order.is_ne()).unwrap_or(xs.len().cmp(&ys.len()))
    }

    fn order_by_content(&self, a: Value, b: Value, depth: u32) -> Ordering {
        use Kind::*;
        let (heap, in_turn) = (self.heap, |xs: &[Value], ys: &[Value]| self.in_turn(xs, ys, depth));
        let sorted_pairs = |dict: Value| {
            let mut pairs: Vec<_> = heap.table_entries(dict).map(|(key, value)| [key, value]).collect();
            pairs.sort_by(|x, y| in_turn(x, y));
            pairs.into_flattened()
        };
        let viewed = |view: Value| match (heap.view_of(view), heap.field(view, 0)) {
            (ViewOf::Keys, dict) => heap.sorted_members(dict),
            (ViewOf::Values, dict) => heap.table_entries(dict).map(|(_, value)| value).collect(),
            (ViewOf::Items, dict) => sorted_pairs(dict),
        };
        let family = self.family(a);
        family.cmp(&self.family(b)).then_with(|| match a.kind() {
            _ if family == 1 => self.order_of_numbers(a, b),
            Str => compare_texts(heap, a, b),
            Tuple | Record | List | Deque => in_turn(heap.items(a), heap.items(b)),
            Set | FrozenSet => in_turn(&heap.sorted_members(a), &heap.sorted_members(b)),
            Dict => in_turn(&sorted_pairs(a), &sorted_pairs(b)),
            Instance if !self.met.borrow_mut().get_or_insert_default().insert([a, b]) => Ordering::Equal,
            Instance | Struct => {
                let (order, [xs, ys]) = rank_outline(heap, [a, b], self.as_results);
                order.then_with(|| in_turn(&xs, &ys))
            }
            Bytes | Array => {
                packed::compare(heap, a, b).flatten().unwrap_or_else(|| heap.packed(a).cmp(heap.packed(b)))
            }
            Function => self.order(heap.field(a, FUNCTION_CODE), heap.field(b, FUNCTION_CODE), depth),
            Range => range_essence(heap, a).cmp(&range_essence(heap, b)),
            View => heap.detail(a).cmp(&heap.detail(b)).then_with(|| in_turn(&viewed(a), &viewed(b))),
            Class => in_turn(&heap.payload(a)[..=class::FIELDS], &heap.payload(b)[..=class::FIELDS]),
            Slice | Date | TimeDelta | Method => {
                heap.detail(a).cmp(&heap.detail(b)).then_with(|| in_turn(heap.payload(a), heap.payload(b)))
            }
            _ if a.is_object() => Ordering::Equal,
            _ => a.bits().cmp(&b.bits()),
        })
    }

    /// By the real part and then the imaginary one, with `nan` last.
    fn order_of_numbers(&self, a: Value, b: Value) -> Ordering {
        let heap = self.heap;
        if !a.is(Kind::Complex)
            && !b.is(Kind::Complex)
            && let Some(order) = compare_numbers(heap, a, b)
        {
            return order;
        }
        let floats = |x: f64, y: f64| x.partial_cmp(&y).unwrap_or(x.is_nan().cmp(&y.is_nan()));
        if let Some((z, w)) = heap.as_complex(a).zip(heap.as_complex(b)) {
            return floats(z.re, w.re).then(floats(z.im, w.im));
        }
        let parts = |value: Value| match heap.as_complex(value) {
            Some(z) => (Number::Float(z.re), z.im),
            None => (
                heap.as_decimal(value).or_else(|| heap.as_number(value)).unwrap_or(Number::Float(f64::NAN)),
                0.0,
            ),
        };
        let is_nan = |number: &Number| matches!(number, Number::Float(x) if x.is_nan());
        let ((x, above_x), (y, above_y)) = (parts(a), parts(b));
        x.order(&y).unwrap_or(is_nan(&x).cmp(&is_nan(&y))).then(floats(above_x, above_y))
    }
}
