//! The check that every method makes first, because `list.append(5, 1)` reaches it with any receiver.

use super::Arguments;
use crate::{Fault, Heap, Kind, Outcome, Value};

/// The first argument, if it is an object of one of these kinds.
#[inline]
pub(super) fn receiver(heap: &Heap, arguments: Arguments, kinds: &[Kind]) -> Outcome {
    let value = arguments[0];
    if kinds.iter().any(|&kind| value.is(kind)) { Ok(value) } else { Err(wrong_receiver(heap, value)) }
}

/// As [`receiver`], for numbers and dates. `Kind::Int` stands for every integer.
pub(super) fn check_receiver(heap: &Heap, value: Value, kind: Kind) -> Outcome<()> {
    let fits = value.kind() == kind || kind == Kind::Int && value.kind().is_integer();
    if fits { Ok(()) } else { Err(wrong_receiver(heap, value)) }
}

#[cold]
fn wrong_receiver(heap: &Heap, value: Value) -> Fault {
    Fault::type_error(format!("this method doesn't apply to a '{}' object", heap.type_name(value)))
}
