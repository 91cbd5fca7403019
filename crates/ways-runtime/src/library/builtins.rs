//! The builtins that make and advance iterators. `map` and `filter` are in the prelude.

use super::{Arguments, Native, native};
use crate::consult::Whole;
use crate::iterate::{self, adapters};
use crate::library::Gives::Atom;
use crate::library::Iterates::Partly;
use crate::library::Sight::{Nothing, Shape};
use crate::ops::truthy;
use crate::{ExceptionType, Fault, Heap, Kind, Outcome, Value};

pub(super) const NATIVES: &[Native] = &[
    native("range", "start, stop?, step?, /", range).gives(Atom).foldable().a_type(),
    native("iter", "iterable, sentinel?, /", iter).sees(&[Shape]).goes_through().endless_unless_given(1),
    native("next", "iterator, default?, /", next).sees(&[Shape, Nothing]).iterates(Partly),
    native("reversed", "sequence, /", reversed).sees(&[Shape]).goes_through(),
    native("enumerate", "iterable, start?", enumerate).sees(&[Shape]).goes_through(),
    native("zip", "*iterables, strict?", zip).sees(&[Shape]).goes_through(),
];

/// Hands the call to the prelude's function `name` if any of the iterables is a generator, or an object.
#[inline]
pub(super) fn defer_generators(iterables: &[Value], name: &'static &'static str) -> Outcome<()> {
    if iterables.iter().any(|iterable| iterable.is(Kind::Generator) || iterable.is_made()) {
        Err(Fault::Defer(name))
    } else {
        Ok(())
    }
}

/// An argument that must be an integer, with a bool as 0 or 1.
#[inline]
pub(super) fn plain_integer(heap: &Heap, value: Value) -> Outcome {
    if value.is_small() || value.is(Kind::BigInt) {
        Ok(value)
    } else {
        heap.expect_index(value).map(Value::small)
    }
}

fn range(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let [start, stop, step] = match *arguments.values {
        [stop] => [Value::ZERO, stop, Value::ONE],
        [start, stop] => [start, stop, Value::ONE],
        _ => [arguments[0], arguments[1], arguments[2]],
    };
    let bounds = [plain_integer(heap, start)?, plain_integer(heap, stop)?, plain_integer(heap, step)?];
    if bounds[2] == Value::ZERO {
        return Err(Fault::value_error("range() arg 3 must not be zero"));
    }
    Ok(heap.make(Kind::Range, 0, &bounds))
}

fn iter(heap: &mut Heap, arguments: Arguments) -> Outcome {
    match arguments[1].given() {
        Some(_) => Err(Fault::Defer(&"_iter_until")),
        None if heap.iterates_by_hook(arguments[0]) => heap.lazy_items(arguments[0], Whole::Call("iter")),
        None => iterate::iter(heap, arguments[0]),
    }
}

fn next(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let iterator = arguments[0];
    if heap.hook(iterator, "__next__").is_some() {
        return Err(Fault::Defer(&"_next_of"));
    } else if iterator.is(Kind::Generator) {
        return Err(Fault::Defer(&"_next"));
    } else if !iterator.is(Kind::Iterator) {
        let message = format!("'{}' object is not an iterator", heap.type_name(iterator));
        return Err(Fault::type_error(message).help("for the first item, write `next(iter(...))`"));
    }
    iterate::next(heap, iterator)?.or(arguments[1].given()).ok_or_else(|| {
        Fault::raise(ExceptionType::StopIteration, "")
            .help("no item is left: `next(..., None)` gives a default")
    })
}

fn reversed(heap: &mut Heap, arguments: Arguments) -> Outcome {
    match heap.call_hook("__reversed__", arguments.values, Whole::Call("reversed")) {
        Some(iterator) => iterator,
        None if heap.hook(arguments[0], "__getitem__").is_some() => Err(Fault::Defer(&"_reversed_by_index")),
        None => iterate::reversed(heap, arguments[0]),
    }
}

fn enumerate(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let start = plain_integer(heap, arguments[1].given().unwrap_or(Value::ZERO))?;
    defer_generators(&[arguments[0]], &"_enumerate")?;
    adapters::enumerate(heap, arguments[0], start)
}

fn zip(heap: &mut Heap, arguments: Arguments) -> Outcome {
    defer_generators(arguments.values, &"_zip")?;
    let is_strict = arguments.named(0).given().is_some_and(|strict| truthy(heap, strict));
    adapters::zip(heap, arguments.values, is_strict)
}
