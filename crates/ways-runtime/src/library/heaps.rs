//! `heapq` and `bisect`. A heap is sifted in CPython's order, because a puzzle can look at the list.

use super::lists::{insert_at, swap, take};
use super::{Arguments, Native, native};
use crate::ops::items::read_item;
use crate::ops::{CompareOp, compare, length};
use crate::{ExceptionType, Fault, Heap, Kind, Outcome, Value};

const BISECT: &str = "a, x, lo?, hi?, *, key?";

pub(super) const NATIVES: &[Native] = &[
    native("heapq.heappush", "heap, item, /", heappush).changes_first().stepwise(&"_heappush"),
    native("heapq.heappop", "heap, /", heappop).changes_first().stepwise(&"_heappop"),
    native("heapq.heapreplace", "heap, item, /", heapreplace).changes_first().stepwise(&"_heapreplace"),
    native("heapq.heappushpop", "heap, item, /", heappushpop).changes_first().stepwise(&"_heappushpop"),
    native("heapq.heapify", "heap, /", heapify).changes_first().stepwise(&"_heapify"),
    native("bisect.bisect_left", BISECT, |heap, arguments| bisect(heap, arguments, Side::Left)),
    native("bisect.bisect_right", BISECT, |heap, arguments| bisect(heap, arguments, Side::Right)),
    native("bisect.bisect", BISECT, |heap, arguments| bisect(heap, arguments, Side::Right)),
    native("bisect.insort_left", BISECT, |heap, arguments| insort(heap, arguments, Side::Left))
        .changes_first(),
    native("bisect.insort_right", BISECT, |heap, arguments| insort(heap, arguments, Side::Right))
        .changes_first(),
    native("bisect.insort", BISECT, |heap, arguments| insort(heap, arguments, Side::Right)).changes_first(),
];

fn expect_list(heap: &Heap, value: Value) -> Outcome {
    if value.is(Kind::List) {
        return Ok(value);
    }
    Err(Fault::type_error(format!("a heap must be a list, not {}", heap.type_name(value))))
}

#[inline]
fn is_less(heap: &Heap, list: Value, first: usize, second: usize) -> Outcome<bool> {
    let items = heap.items(list);
    compare(heap, CompareOp::Less, items[first], items[second])
}

/// Moves an item up while it is less than its parent, but not past `top`.
fn rise(heap: &mut Heap, list: Value, top: usize, mut position: usize) -> Outcome<()> {
    while position > top && is_less(heap, list, position, (position - 1) / 2)? {
        swap(heap, list, position, (position - 1) / 2)?;
        position = (position - 1) / 2;
    }
    Ok(())
}

/// Moves an item all the way down along the lesser children, and then back up to its place.
fn sink(heap: &mut Heap, list: Value, top: usize) -> Outcome<()> {
    let (length, mut position) = (heap.items(list).len(), top);
    while position < length / 2 {
        let left = 2 * position + 1;
        let child = left + usize::from(left + 1 < length && !is_less(heap, list, left, left + 1)?);
        swap(heap, list, position, child)?;
        position = child;
    }
    rise(heap, list, top, position)
}

fn least(heap: &Heap, list: Value) -> Outcome {
    heap.items(list)
        .first()
        .copied()
        .ok_or_else(|| Fault::index_error("index out of range").help("the heap is empty"))
}

fn replace_least(heap: &mut Heap, list: Value, item: Value) -> Outcome {
    let least = least(heap, list)?;
    heap.list_set(list, 0, item)?;
    sink(heap, list, 0)?;
    Ok(least)
}

fn heappush(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let list = expect_list(heap, arguments[0])?;
    heap.list_push(list, arguments[1])?;
    rise(heap, list, 0, heap.items(list).len() - 1)?;
    Ok(Value::NONE)
}

fn heappop(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let list = expect_list(heap, arguments[0])?;
    least(heap, list)?;
    let last = take(heap, list, heap.items(list).len() - 1)?;
    if heap.items(list).is_empty() { Ok(last) } else { replace_least(heap, list, last) }
}

fn heapreplace(heap: &mut Heap, arguments: Arguments) -> Outcome {
    replace_least(heap, expect_list(heap, arguments[0])?, arguments[1])
}

fn heappushpop(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let (list, item) = (expect_list(heap, arguments[0])?, arguments[1]);
    match heap.items(list).first() {
        Some(&least) if compare(heap, CompareOp::Less, least, item)? => replace_least(heap, list, item),
        _ => Ok(item),
    }
}

fn heapify(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let list = expect_list(heap, arguments[0])?;
    (0..heap.items(list).len() / 2).rev().try_for_each(|top| sink(heap, list, top))?;
    Ok(Value::NONE)
}

/// On which side of the equal items a new one goes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Left,
    Right,
}

fn needs_prelude(arguments: Arguments) -> bool {
    arguments.named(0).some().is_some()
        || arguments[0].is_made()
        || arguments[0].is(Kind::Array)
        || arguments[2].is(Kind::BigInt)
        || arguments[3].is(Kind::BigInt)
}

fn place(heap: &mut Heap, arguments: Arguments, side: Side) -> Outcome<i64> {
    let (sequence, item) = (arguments[0], arguments[1]);
    let mut low = arguments[2].given().map_or(Ok(0), |low| heap.expect_index(low))?;
    if low < 0 {
        return Err(Fault::value_error("lo must be non-negative"));
    }
    let mut high = match arguments[3].some().map_or(Ok(-1), |high| heap.expect_index(high))? {
        -1 => length(heap, sequence)? as i64,
        high => high,
    };
    while low < high {
        let middle = low + (high - low) / 2;
        let index = heap.int(middle);
        let found = read_item(heap, sequence, index)?;
        let goes_after = match side {
            Side::Left => compare(heap, CompareOp::Less, found, item)?,
            Side::Right => !compare(heap, CompareOp::Less, item, found)?,
        };
        (low, high) = if goes_after { (middle + 1, high) } else { (low, middle) };
    }
    Ok(low)
}

fn bisect(heap: &mut Heap, arguments: Arguments, side: Side) -> Outcome {
    if needs_prelude(arguments) {
        return Err(Fault::Defer(if side == Side::Left { &"_bisect_left" } else { &"_bisect_right" }));
    }
    let place = place(heap, arguments, side)?;
    Ok(heap.int(place))
}

fn insort(heap: &mut Heap, arguments: Arguments, side: Side) -> Outcome {
    if needs_prelude(arguments) {
        return Err(Fault::Defer(if side == Side::Left { &"_insort_left" } else { &"_insort_right" }));
    }
    let (sequence, place) = (arguments[0], place(heap, arguments, side)?);
    if !matches!(sequence.kind(), Kind::List | Kind::Deque) {
        let message = format!("'{}' object has no attribute 'insert'", heap.type_name(sequence));
        return Err(Fault::raise(ExceptionType::AttributeError, message));
    }
    insert_at(heap, sequence, place as usize, arguments[1])
}
