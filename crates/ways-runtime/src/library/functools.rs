//! What `functools` needs from Rust. The rest of it is in the prelude.
//!
//! `cmp_to_key` only wraps the comparison. `sorted`, `list.sort`, `min` and `max` take it out again, and whoever else
//! calls it is refused.

use super::{Arguments, Native, native};
use crate::library::Sight::Shape;
use crate::objects::Wrapper;
use crate::objects::{FUNCTION_IS_PUZZLE, FUNCTION_NAME};
use crate::{Fault, Heap, Kind, Outcome, Value};

pub(super) const NATIVES: &[Native] = &[
    native("functools.cmp_to_key", "mycmp", |heap, arguments| {
        Ok(heap.wrap(Wrapper::ComparisonKey, arguments.values))
    }),
    native("_comparison_of", "key, /", comparison_of).sees(&[Shape]),
    native("_named_like", "wrapper, wrapped, /", named_like),
    native("function.cache_clear", "self, /", cache_clear).changes_first(),
    native("_memo", "maxsize, /", |heap, arguments| {
        let most = arguments[0].some().map(|most| heap.expect_index(most)).transpose()?;
        Ok(heap.memo(most.and_then(|most| Value::try_small(most.max(0)))))
    }),
];

/// The comparison behind a key that `cmp_to_key` made, or `None`.
fn comparison_of(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let key = arguments[0];
    Ok(if heap.wrapper(key) == Some(Wrapper::ComparisonKey) { heap.field(key, 0) } else { Value::NONE })
}

/// A copy of the wrapper with the name of the wrapped function, and a puzzle if either is one.
fn named_like(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let (wrapper, wrapped) = (arguments[0], arguments[1]);
    let (name, puzzle_mark) = match wrapped.kind() {
        _ if !wrapper.is(Kind::Function) => return Ok(wrapper),
        Kind::Function => (heap.field(wrapped, FUNCTION_NAME), heap.detail(wrapped) & FUNCTION_IS_PUZZLE),
        Kind::Native => (heap.str(Native::of(wrapped).short_name()), 0),
        _ => return Ok(wrapper),
    };
    let mut payload = heap.payload(wrapper).to_vec();
    payload[FUNCTION_NAME] = name;
    Ok(heap.make(Kind::Function, heap.detail(wrapper) | puzzle_mark, &payload))
}

fn cache_clear(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let cells = heap.children(arguments[0]).iter().filter(|part| part.is(Kind::Cell));
    let memo = cells
        .map(|&cell| heap.field(cell, 0))
        .find(|&content| content.is(Kind::Dict) && heap.is_memo(content));
    let memo =
        memo.ok_or_else(|| Fault::attribute_error("'function' object has no attribute 'cache_clear'"))?;
    heap.table_clear(memo).map(|()| Value::NONE)
}
