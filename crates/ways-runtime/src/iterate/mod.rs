//! Iterators that need no Python code, and the options of a pick.
//!
//! An iterator is an object whose detail is its `Variety` and whose payload is all of its state, so an undo
//! rewinds it and a paused run carries it along. `iter("abc")` holds `["abc", 0]`. Once it is exhausted, every
//! field is `None`; until then, the first never is.
//!
//! No iterator here wraps a generator. Its constructor defers to a generator in the prelude instead.

pub(crate) mod adapters;
mod containers;
mod drawn;
mod extent;
mod options;
pub(crate) mod ranges;
pub(crate) mod selections;
#[cfg(test)]
mod tests;

pub(crate) use containers::reversed;
pub use containers::{position_without_gaps, version_for_a_copy};
pub use drawn::draw_by_chance;
pub use extent::is_endless;
pub(crate) use extent::{Extent, endless, extent};
pub use options::{Odds, Options, Outline};
pub use selections::Untouched;

use crate::{Fault, Heap, Kind, MAX_NESTING, Outcome, Value};

macro_rules! varieties {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// The sorts of iterator, each with its payload.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Variety { $($(#[$doc])* $name,)* }

        const VARIETIES: &[Variety] = &[$(Variety::$name,)*];
    };
}

varieties! {
    /// The next number, stop, step: as in a range.
    Range,
    /// A tuple, record or list; the next index.
    Sequence,
    /// A tuple, record or list; how many items are left.
    SequenceBackward,
    /// Bytes or an array; the next index.
    Packed,
    /// A string; the offset of the next byte.
    Text,
    /// A string; how many bytes are left.
    TextBackward,
    /// The deque; the next index; its version at the start.
    Deque,
    /// The deque; how many items are left; its version at the start.
    DequeBackward,
    /// A tuple of the sorted members; the next index; the set.
    Set,
    /// The dict; how many keys are left; its size at the start; a `ViewOf`; the last key given; its slot.
    Dict,
    /// As `Dict`.
    DictBackward,
    /// The source; the next number.
    Enumerate,
    /// Whether it is strict; the sources.
    Zip,
    /// The next number; the step.
    Count,
    /// How many are left, or `False` for no end; the item.
    Repeat,
    /// A list of the items seen; the source, or after its end the next index in that list.
    Cycle,
    /// The current source; a tuple of the iterables; the index of the next of them.
    Chain,
    /// The source; how many to drop first; how many more it may take, or `None`; the step.
    Slice,
    /// The source; whether it has started; the last item.
    Pairwise,
    /// An iterator over a Counter's items; how many more times the key comes; the key.
    Elements,
    /// See `selections.rs`.
    Selection,
}

impl Variety {
    #[inline]
    pub fn of(heap: &Heap, iterator: Value) -> Variety {
        VARIETIES[heap.detail(iterator) as usize]
    }

    #[inline]
    fn make(self, heap: &mut Heap, payload: &[Value]) -> Value {
        heap.make(Kind::Iterator, self as u32, payload)
    }
}

/// An iterator with no items.
fn empty(heap: &mut Heap) -> Value {
    Variety::Sequence.make(heap, &[Value::NONE; 2])
}

#[inline]
fn is_exhausted(heap: &Heap, iterator: Value) -> bool {
    heap.field(iterator, 0) == Value::NONE
}

/// Ends an iterator for good, and lets go of all that it held.
#[inline]
fn exhaust(heap: &mut Heap, iterator: Value) {
    (0..heap.payload(iterator).len()).for_each(|field| heap.set_field(iterator, field, Value::NONE));
}

/// For a step after whose exception CPython's iterator has no more items. After any other, it goes on.
#[inline]
fn ended_by_exception<T>(step: Outcome<T>, heap: &mut Heap, iterator: Value) -> Outcome<T> {
    if let Err(Fault::Raise(_)) = step {
        exhaust(heap, iterator);
    }
    step
}

/// The first fields of an object.
#[inline]
fn fields<const N: usize>(heap: &Heap, object: Value) -> [Value; N] {
    let payload = &heap.payload(object)[..N];
    std::array::from_fn(|index| payload[index])
}

/// `iter(value)`: of kind `Iterator`, or the `Generator` itself.
#[inline]
pub fn iter(heap: &mut Heap, value: Value) -> Outcome {
    match value.kind() {
        Kind::Iterator | Kind::Generator => Ok(value),
        Kind::Range => Ok(ranges::forward(heap, value)),
        Kind::Tuple | Kind::List | Kind::Record => Ok(Variety::Sequence.make(heap, &[value, Value::ZERO])),
        _ => containers::forward(heap, value),
    }
}

/// The next item of a value of kind `Iterator`.
#[inline]
pub fn next(heap: &mut Heap, iterator: Value) -> Outcome<Option<Value>> {
    next_at(heap, iterator, 0)
}

/// `depth` is the number of iterators that wrap this one.
#[inline]
fn next_at(heap: &mut Heap, iterator: Value, depth: u32) -> Outcome<Option<Value>> {
    heap.check_writable(iterator)?;
    if is_exhausted(heap, iterator) {
        return Ok(None);
    }
    let item = match Variety::of(heap, iterator) {
        Variety::Range => ranges::next(heap, iterator),
        Variety::Sequence => containers::next_in_sequence(heap, iterator),
        // These never end for good: a `zip` that is asked again takes from its first sources again.
        variety @ (Variety::Zip | Variety::Enumerate) => return advance(heap, iterator, variety, depth),
        variety => advance(heap, iterator, variety, depth)?,
    };
    if item.is_none() {
        exhaust(heap, iterator);
    }
    Ok(item)
}

/// Kept out of line, so that a `for` loop over a range or a list stays small.
#[inline(never)]
fn advance(heap: &mut Heap, iterator: Value, variety: Variety, depth: u32) -> Outcome<Option<Value>> {
    if depth > MAX_NESTING {
        return Err(Fault::too_deep());
    }
    match variety {
        Variety::Range => Ok(ranges::next(heap, iterator)),
        Variety::Sequence => Ok(containers::next_in_sequence(heap, iterator)),
        Variety::SequenceBackward => Ok(containers::previous_in_sequence(heap, iterator)),
        Variety::Packed => Ok(containers::next_packed(heap, iterator)),
        Variety::Text => Ok(containers::next_character(heap, iterator)),
        Variety::TextBackward => Ok(containers::previous_character(heap, iterator)),
        Variety::Deque => containers::next_in_deque(heap, iterator),
        Variety::DequeBackward => containers::previous_in_deque(heap, iterator),
        Variety::Set => containers::next_in_set(heap, iterator),
        Variety::Dict => containers::next_in_dict(heap, iterator, false),
        Variety::DictBackward => containers::next_in_dict(heap, iterator, true),
        Variety::Enumerate => adapters::next_enumerated(heap, iterator, depth + 1),
        Variety::Zip => adapters::next_zipped(heap, iterator, depth + 1),
        Variety::Count => adapters::next_counted(heap, iterator),
        Variety::Repeat => Ok(adapters::next_repeated(heap, iterator)),
        Variety::Cycle => adapters::next_cycled(heap, iterator, depth + 1),
        Variety::Chain => adapters::next_chained(heap, iterator, depth + 1),
        Variety::Slice => {
            ended_by_exception(adapters::next_sliced(heap, iterator, depth + 1), heap, iterator)
        }
        Variety::Pairwise => {
            ended_by_exception(adapters::next_pair(heap, iterator, depth + 1), heap, iterator)
        }
        Variety::Elements => {
            ended_by_exception(adapters::next_element(heap, iterator, depth + 1), heap, iterator)
        }
        Variety::Selection => Ok(Some(selections::next(heap, iterator))),
    }
}

/// Appends all the items of any iterable to `out`. A generator gives `Fault::Lazy`, with nothing changed.
pub(crate) fn collect_into(heap: &mut Heap, iterable: Value, out: &mut Vec<Value>) -> Outcome<()> {
    if let Some(items) = heap.as_items(iterable) {
        heap.afford(out.len() + items.len())?;
        out.extend_from_slice(items);
        heap.charge(items.len());
        return Ok(());
    }
    check_not_lazy(&[iterable])?;
    let Extent::AtMost(length) = extent(heap, iterable) else { return Err(endless()) };
    heap.afford(out.len().saturating_add(length))?;
    heap.charge(4 * length);
    out.reserve(length);
    match iterable.kind() {
        Kind::Str => out.extend(heap.text(&iterable).chars().map(Value::char)),
        Kind::Set | Kind::FrozenSet => out.append(&mut heap.sorted_members(iterable)),
        Kind::Dict => out.extend(heap.table_entries(iterable).map(|(key, _)| key)),
        Kind::Range if let Some(span) = ranges::Span::of(heap, iterable) => out.extend(span),
        _ => {
            let iterator = iter(heap, iterable)?;
            while let Some(item) = next(heap, iterator)? {
                heap.afford(out.len())?;
                out.push(item);
            }
        }
    }
    Ok(())
}

pub fn collect(heap: &mut Heap, iterable: Value) -> Outcome<Vec<Value>> {
    let mut items = Vec::new();
    collect_into(heap, iterable, &mut items)?;
    Ok(items)
}

/// Gives `Fault::Lazy` for the first generator. A native with several iterables calls this before it uses one up.
pub fn check_not_lazy(values: &[Value]) -> Outcome<()> {
    values.iter().find(|value| value.is(Kind::Generator)).map_or(Ok(()), |&lazy| Err(Fault::Lazy(lazy)))
}
