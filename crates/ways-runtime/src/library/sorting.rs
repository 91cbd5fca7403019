//! `sorted` and `list.sort`.
//!
//! Python's `<` may fail, and need not be an order: neither of `{1}` and `{2}` is less. Rust's sort may panic
//! on that, so it gets only small integers and short strings. All else goes through a merge sort whose short
//! stretches are sorted by the very comparisons that CPython makes.

use smallvec::SmallVec;

use super::{Arguments, Native, native};
use crate::library::Gives::New;
use crate::library::Iterates::Wholly;
use crate::library::Sight::{Everything, Shape};
use crate::ops::{CompareOp, compare};
use crate::{ExceptionType, Fault, Heap, Kind, Outcome, Value, iterate};

pub(super) const NATIVES: &[Native] = &[
    native("sorted", "iterable, /, *, key?, reverse?", sorted)
        .gives(New)
        .iterates(Wholly)
        .lists_first()
        .takes_items()
        .stepwise(&"_sorted"),
    native("list.sort", "self, /, *, key?, reverse?", sort).changes_first().stepwise(&"_sort"),
    native("_sorted_by", "items, keys, reverse, /", sorted_by)
        .sees(&[Shape, Everything])
        .stepwise(&"_sorted_stepwise"),
];

/// CPython sorts fewer items than this by insertion alone.
const LEAST_TO_MERGE: usize = 64;

type Items = SmallVec<[Value; 16]>;

/// A `key=` that can be applied without the interpreter.
#[derive(Clone, Copy)]
pub(super) enum Key {
    Itself,
    Native { native: &'static Native, receiver: Option<Value> },
}

impl Key {
    /// The usual keys that never run Python code or use up an iterator.
    const PLAIN: [&str; 6] = ["len", "abs", "int", "str", "str.lower", "dict.get"];

    #[inline]
    pub fn of(heap: &Heap, key: Value) -> Option<Key> {
        let (native, receiver) = match key.kind() {
            Kind::Unbound | Kind::None => return Some(Key::Itself),
            Kind::Native => (Native::of(key), None),
            Kind::Method
                if let Some([function, receiver]) = heap.as_bound(key)
                    && function.kind() == Kind::Native =>
            {
                (Native::of(function), Some(receiver))
            }
            _ => return None,
        };
        (!native.facts.changes_first() && Key::PLAIN.contains(&native.name))
            .then_some(Key::Native { native, receiver })
    }

    #[inline]
    pub fn apply(self, heap: &mut Heap, item: Value) -> Outcome {
        match self {
            Key::Itself => Ok(item),
            Key::Native { native, receiver: None } => native.call(heap, &[item]),
            Key::Native { native, receiver: Some(receiver) } => native.call(heap, &[receiver, item]),
        }
    }
}

/// Sorts a short ASCII text by counting the letters that come before each, all at once and without a branch.
fn sorted_letters(heap: &mut Heap, text: Value) -> Option<Value> {
    const MOST: usize = 16;
    let bytes = heap.as_text(&text).filter(|it| it.len() <= MOST && heap.is_ascii(text))?.as_bytes();
    // Each letter with its position, so that no two are equal.
    let (length, mut keys) = (bytes.len(), [i16::MAX; MOST]);
    for ((key, &byte), position) in keys.iter_mut().zip(bytes).zip(0..) {
        *key = i16::from(byte) << 4 | position;
    }
    let buffer = heap.make_filled(Kind::Buffer, 0, length, Value::NONE);
    let items = heap.fresh(buffer);
    for &key in &keys[..length] {
        let rank: i16 = keys.iter().map(|&other| i16::from(other < key)).sum();
        items[rank as usize] = Value::char(char::from((key >> 4) as u8 & 0x7f));
    }
    Some(heap.list_over(buffer, length))
}

fn sorted(heap: &mut Heap, arguments: Arguments) -> Outcome {
    if (arguments.named(0), arguments.named(1)) == (Value::UNBOUND, Value::UNBOUND)
        && let Some(list) = sorted_letters(heap, arguments[0])
    {
        return Ok(list);
    }
    if arguments[0].is(Kind::Iterator) && heap.may_hold_reals() {
        return Err(Fault::Defer(&"_sorted_iterator"));
    }
    let items = in_order(heap, arguments, &"_sorted").map_err(deferring_doubt(&"_sorted_reals"))?;
    heap.afford(items.len())?;
    heap.charge(8 * items.len());
    Ok(heap.list(&items))
}

fn sort(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let list = arguments[0];
    if !list.is(Kind::List) {
        return Err(Fault::type_error(format!("sort() needs a list, not '{}'", heap.type_name(list))));
    }
    heap.check_writable(list)?;
    let items = in_order(heap, arguments, &"_sort").map_err(deferring_doubt(&"_sort_reals"))?;
    heap.list_splice(list, 0..items.len(), &items)?;
    Ok(Value::NONE)
}

/// For the prelude, which has worked out a list of keys.
fn sorted_by(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let mut items = Items::from_slice(heap.items(arguments[0]));
    sort_by_keys(heap, &mut items, heap.items(arguments[1]), is_reversed(heap, arguments[2])?)
        .map_err(deferring_doubt(&"_sorted_by_reals"))?;
    Ok(heap.list(&items))
}

/// The prelude sorts reals in a way that lets their runs merge.
fn deferring_doubt(name: &'static &'static str) -> impl Fn(Fault) -> Fault {
    move |fault| if matches!(fault, Fault::Undecided(_)) { Fault::Defer(name) } else { fault }
}

fn is_reversed(heap: &Heap, reverse: Value) -> Outcome<bool> {
    reverse.given().map_or(Ok(false), |reverse| Ok(heap.expect_index(reverse)? != 0))
}

fn in_order(heap: &mut Heap, arguments: Arguments, deferred: &'static &'static str) -> Outcome<Items> {
    let is_reversed = is_reversed(heap, arguments.named(1))?;
    let key = Key::of(heap, arguments.named(0)).ok_or(Fault::Defer(deferred))?;
    let mut items = match heap.as_items(arguments[0]) {
        Some(items) => Items::from_slice(items),
        None => Items::from_vec(iterate::collect(heap, arguments[0])?),
    };
    if matches!(key, Key::Itself)
        && let Some(order) = word_order(&items)
    {
        // Equal words are one value, so stability cannot show.
        match order {
            WordOrder::Numbers => items.sort_unstable_by_key(|&item| WordOrder::Numbers.rank(item)),
            WordOrder::Texts => items.sort_unstable_by_key(|&item| WordOrder::Texts.rank(item)),
        }
        if is_reversed {
            items.reverse();
        }
        return Ok(items);
    }
    let keys = items.iter().map(|&item| key.apply(heap, item)).collect::<Outcome<Items>>()?;
    sort_by_keys(heap, &mut items, &keys, is_reversed)?;
    Ok(items)
}

/// Values that can be ordered by their words alone.
#[derive(Clone, Copy)]
enum WordOrder {
    Numbers,
    Texts,
}

impl WordOrder {
    #[inline]
    fn rank(self, value: Value) -> u64 {
        match self {
            WordOrder::Numbers => value.bits() ^ 1 << 63,
            WordOrder::Texts => value.short_order(),
        }
    }
}

#[inline]
fn word_order(values: &[Value]) -> Option<WordOrder> {
    if values.iter().all(|value| value.is_small()) {
        Some(WordOrder::Numbers)
    } else {
        values.iter().all(|value| value.is_short_str()).then_some(WordOrder::Texts)
    }
}

#[derive(Clone, Copy)]
struct Entry {
    key: Value,
    item: Value,
}

fn sort_by_keys(heap: &Heap, items: &mut [Value], keys: &[Value], is_reversed: bool) -> Outcome<()> {
    let mut entries: SmallVec<[Entry; 16]> =
        keys.iter().zip(&*items).map(|(&key, &item)| Entry { key, item }).collect();
    // Reversing before and after keeps equal items in their order.
    if is_reversed {
        entries.reverse();
    }
    match word_order(keys) {
        Some(order) => entries.sort_by_key(|entry| order.rank(entry.key)),
        None => {
            merge_sort(heap, &mut entries, &mut Vec::new())?;
            if entries.len() >= LEAST_TO_MERGE {
                check_ordered(heap, &entries)?;
            }
        }
    }
    if is_reversed {
        entries.reverse();
    }
    items.iter_mut().zip(entries).for_each(|(item, entry)| *item = entry.item);
    Ok(())
}

#[inline]
fn is_less(heap: &Heap, a: Entry, b: Entry) -> Outcome<bool> {
    compare(heap, CompareOp::Less, a.key, b.key)
}

fn merge_sort(heap: &Heap, entries: &mut [Entry], spare: &mut Vec<Entry>) -> Outcome<()> {
    if entries.len() < LEAST_TO_MERGE {
        return insertion_sort(heap, entries);
    }
    let middle = entries.len() / 2;
    merge_sort(heap, &mut entries[..middle], spare)?;
    merge_sort(heap, &mut entries[middle..], spare)?;
    if !is_less(heap, entries[middle], entries[middle - 1])? {
        return Ok(());
    }
    spare.clear();
    spare.extend_from_slice(&entries[..middle]);
    let (mut right, mut filled) = (middle, 0);
    for &left in spare.iter() {
        while right < entries.len() && is_less(heap, entries[right], left)? {
            entries[filled] = entries[right];
            (right, filled) = (right + 1, filled + 1);
        }
        entries[filled] = left;
        filled += 1;
    }
    Ok(())
}

/// Keeps the opening run, turned round if it strictly falls, and finds each other entry's place by halving.
fn insertion_sort(heap: &Heap, entries: &mut [Entry]) -> Outcome<()> {
    let [first, second, ..] = *entries else { return Ok(()) };
    let falls = is_less(heap, second, first)?;
    let mut run = 2;
    while run < entries.len() && is_less(heap, entries[run], entries[run - 1])? == falls {
        run += 1;
    }
    if falls {
        entries[..run].reverse();
    }
    for index in run..entries.len() {
        let (entry, mut low, mut high) = (entries[index], 0, index);
        while low < high {
            let middle = low.midpoint(high);
            if is_less(heap, entry, entries[middle])? { high = middle } else { low = middle + 1 }
        }
        entries.copy_within(low..index, low + 1);
        entries[low] = entry;
    }
    Ok(())
}

/// Without a true order the result depends on how the merging is done, and CPython's would be another.
fn check_ordered(heap: &Heap, entries: &[Entry]) -> Outcome<()> {
    for pair in entries.windows(2) {
        if !compare(heap, CompareOp::LessOrEqual, pair[0].key, pair[1].key)? {
            let message = "these items cannot be sorted: of two that differ, neither is less than the other";
            return Err(Fault::refuse(ExceptionType::ValueError, message).help(
                "`<` between sets means \"is a subset\", and no NaN is less: for sets, add `key=sorted`",
            ));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The positions of the keys, in sorted order.
    fn order_of(heap: &Heap, keys: &[Value], is_reversed: bool) -> Outcome<Vec<usize>> {
        let mut positions: Vec<_> = (0..keys.len()).map(Value::size).collect();
        sort_by_keys(heap, &mut positions, keys, is_reversed)?;
        Ok(positions.into_iter().map(Value::as_size).collect())
    }

    #[test]
    fn long_sorts_are_stable_in_both_directions() {
        let heap = &mut Heap::default();
        let score = |position: usize| (position * position % 37) as i32;
        let keys: Vec<_> = (0..500).map(|position| heap.float(score(position).into())).collect();
        for sign in [1, -1] {
            let mut expected: Vec<_> = (0..500).collect();
            expected.sort_by_key(|&position| sign * score(position));
            assert_eq!(order_of(heap, &keys, sign < 0).unwrap(), expected);
        }
    }

    #[test]
    fn without_an_order_a_short_sort_follows_cpython_and_a_long_one_is_refused() {
        let heap = &mut Heap::default();
        let keys = [3.0, 2.0, f64::NAN, 1.0, 5.0, f64::NAN, 0.0, 4.0].map(|key| heap.float(key));
        assert_eq!(order_of(heap, &keys, false).unwrap(), [3, 1, 0, 2, 4, 5, 6, 7]);
        assert!(matches!(order_of(heap, &keys.repeat(8), false), Err(Fault::Refuse(_))));
    }
}
