//! Iterators that need no Python code, and the options of a pick.

mod options;

pub use options::Options;

use crate::{Heap, Outcome, Value};

/// `iter(value)`: of kind `Iterator`, or the `Generator` itself.
pub fn iter(heap: &mut Heap, value: Value) -> Outcome {
    todo!()
}

/// The next item of a value of kind `Iterator`.
pub fn next(heap: &mut Heap, iterator: Value) -> Outcome<Option<Value>> {
    todo!()
}

/// Appends all the items of any iterable to `out`. A generator gives `Fault::Lazy`, with nothing changed.
pub fn collect_into(heap: &mut Heap, iterable: Value, out: &mut Vec<Value>) -> Outcome<()> {
    todo!()
}

pub fn collect(heap: &mut Heap, iterable: Value) -> Outcome<Vec<Value>> {
    let mut items = Vec::new();
    collect_into(heap, iterable, &mut items)?;
    Ok(items)
}

/// Gives `Fault::Lazy` for the first generator. A native with several iterables calls this before it uses one up.
pub fn check_not_lazy(values: &[Value]) -> Outcome<()> {
    values
        .iter()
        .find(|value| value.is(crate::Kind::Generator))
        .map_or(Ok(()), |&lazy| Err(crate::Fault::Lazy(lazy)))
}

/// For an iterator over a dict or one of its views: the payload index that holds a position among
/// [`Heap::table_slots`], and what that position becomes in a copy of the dict that has no gaps.
pub fn position_without_gaps(heap: &Heap, iterator: Value) -> Option<(usize, Value)> {
    todo!()
}
