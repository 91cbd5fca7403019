//! What `functools` needs from Rust. The rest of it is in the prelude.
//!
//! There are no classes, so `cmp_to_key` cannot make objects that compare. It gives a method bound to the
//! comparison instead. `sorted`, `list.sort`, `min` and `max` take the comparison out of it, and whoever else
//! calls it is refused.

use super::{Arguments, Native, find, native};
use crate::library::Sight::Shape;
use crate::objects::{FUNCTION_IS_PUZZLE, FUNCTION_NAME};
use crate::{Fault, Heap, Kind, Outcome, Value};

pub(super) const NATIVES: &[Native] = &[
    native("functools.cmp_to_key", "mycmp", cmp_to_key),
    native(COMPARISON_KEY, "self, obj", |_, _| Err(key_was_called())),
    native("_comparison_of", "key, /", comparison_of).sees(&[Shape]),
    native("_named_like", "wrapper, wrapped, /", named_like),
    native("_memo", "maxsize, /", |heap, arguments| {
        let most = arguments[0].some().map(|most| heap.expect_index(most)).transpose()?;
        Ok(heap.memo(most.and_then(|most| Value::try_small(most.max(0)))))
    }),
];

const COMPARISON_KEY: &str = "_comparison_key";

fn cmp_to_key(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let key = find("", COMPARISON_KEY).expect("it is in the table above");
    Ok(heap.make(Kind::Method, 0, &[key, arguments[0]]))
}

#[cold]
fn key_was_called() -> Fault {
    Fault::unsupported("calling what `cmp_to_key` returns")
        .help("pass it straight to `sorted`, `list.sort`, `min` or `max` as `key=`, or write a key function")
}

/// The comparison behind a key that `cmp_to_key` made, or `None`.
fn comparison_of(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let key = arguments[0];
    let compares = key.is(Kind::Method) && Native::of(heap.field(key, 0)).name == COMPARISON_KEY;
    Ok(if compares { heap.field(key, 1) } else { Value::NONE })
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
