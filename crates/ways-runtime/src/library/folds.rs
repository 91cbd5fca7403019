//! What boils many items down to one value: `sum`, `min`, `max`, `any`, `all` and `distinct`.
//!
//! No garbage is collected while a native runs. So `max(permutations(range(12)))`, which makes far more than
//! it keeps, is left to the prelude, along with generators and keys that are Python functions.

use super::builtins::defer_generators;
use super::sorting::Key;
use super::{Arguments, Native, frozen, native};
use crate::iterate::ranges::BigSpan;
use crate::iterate::{self, Extent};
use crate::library::Gives::Verdict;
use crate::library::Iterates::{Partly, Wholly};
use crate::ops::{self, BinaryOp, CompareOp};
use crate::{Fault, Heap, Kind, Outcome, Value, reals};

pub(super) const NATIVES: &[Native] = &[
    native("sum", "iterable, /, start?", sum)
        .stepwise(&"_sum")
        .iterates(Wholly)
        .takes_items()
        .defers_generator(),
    native("min", "first, /, *others, key?, default?", |heap, arguments| {
        extreme(heap, arguments, CompareOp::Less, &"_min")
    })
    .stepwise(&"_min")
    .iterates(Wholly)
    .takes_items()
    .defers_generator(),
    native("max", "first, /, *others, key?, default?", |heap, arguments| {
        extreme(heap, arguments, CompareOp::Greater, &"_max")
    })
    .stepwise(&"_max")
    .iterates(Wholly)
    .takes_items()
    .defers_generator(),
    native("_empty_extreme", "name, /", |heap, arguments| {
        Err(empty_extreme(heap.expect_text(&arguments[0])?))
    }),
    native("any", "iterable, /", |heap, arguments| finds(heap, arguments[0], true, &"_any").map(Value::bool))
        .gives(Verdict)
        .iterates(Partly)
        .takes_items()
        .defers_generator(),
    native("all", "iterable, /", |heap, arguments| {
        Ok(Value::bool(!finds(heap, arguments[0], false, &"_all")?))
    })
    .gives(Verdict)
    .iterates(Partly)
    .takes_items()
    .defers_generator(),
    native("ways.distinct", "items, *more", distinct)
        .gives(Verdict)
        .iterates(Wholly)
        .lists_first()
        .takes_items(),
];

/// The most items of a range or an iterator that are gone through without the interpreter.
const MOST_ITEMS: usize = 1 << 16;

/// The most bytes of partial sums that may pile up before a sum starts again in the prelude.
const MOST_GARBAGE: usize = 1 << 24;

/// Defers to the prelude's function `name` unless the iterable is stored whole, or short.
#[inline]
fn defer_unless_short(heap: &Heap, iterable: Value, name: &'static &'static str) -> Outcome<()> {
    let is_unstored = iterable.is(Kind::Iterator) || iterable.is(Kind::Range) || iterable.is(Kind::Array);
    if is_unstored && iterate::extent(heap, iterable) > Extent::AtMost(MOST_ITEMS) {
        return Err(Fault::Defer(name));
    }
    defer_generators(&[iterable], name)
}

#[inline]
fn check_ends(heap: &Heap, iterable: Value) -> Outcome<()> {
    let is_endless = iterable.is(Kind::Iterator) && iterate::extent(heap, iterable) == Extent::Endless;
    if is_endless { Err(iterate::endless()) } else { Ok(()) }
}

/// Shows each item to `visit`, which changes no container, until it gives true. Says whether it did.
#[inline]
fn visit_until(
    heap: &mut Heap,
    iterable: Value,
    mut visit: impl FnMut(&mut Heap, Value) -> Outcome<bool>,
) -> Outcome<bool> {
    if let Some((holder, fields)) = heap.storage(iterable) {
        heap.charge(2 * fields.len());
        for field in fields {
            if visit(heap, heap.field(holder, field))? {
                return Ok(true);
            }
        }
        return Ok(false);
    }
    let iterator = iterate::iter(heap, iterable)?;
    while let Some(item) = iterate::next(heap, iterator)? {
        heap.afford(0)?;
        heap.charge(16);
        if visit(heap, item)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether some item has this truth.
fn finds(heap: &mut Heap, iterable: Value, truth: bool, name: &'static &'static str) -> Outcome<bool> {
    defer_unless_short(heap, iterable, name)?;
    visit_until(heap, iterable, |heap, item| Ok(ops::test(heap, item)? == truth))
}

fn sum(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let (iterable, mut total) = (arguments[0], arguments[1].given().unwrap_or(Value::ZERO));
    if let Some((items, start)) = heap.as_items(iterable).zip(total.as_small())
        && let Some(total) =
            items.iter().try_fold(start, |sum, item| sum.checked_add(item.as_small_or_bool()?))
    {
        heap.charge(items.len());
        return Ok(heap.int(total));
    }
    if let Some(bytes) = heap.as_bytes(iterable).filter(|_| total == Value::ZERO) {
        let (total, length) = (bytes.iter().map(|&byte| i64::from(byte)).sum(), bytes.len());
        heap.charge(length / 8);
        return Ok(Value::small(total));
    } else if total.kind() == Kind::Str {
        return Err(Fault::type_error("sum() can't sum strings").help("write `\"\".join(...)`"));
    }
    if iterable.is(Kind::Range) && total.is_small() {
        let BigSpan { next: first, step, left: length } = BigSpan::of(heap, iterable);
        let numbers = (first * 2 + (&length - 1) * step) * length / 2;
        return Ok(heap.integer(&(numbers + heap.expect_integer(total)?)));
    }
    check_ends(heap, iterable)?;
    defer_unless_short(heap, iterable, &"_sum")?;
    let most_bytes = if iterable.is(Kind::Iterator) { usize::MAX } else { heap.bytes_used() + MOST_GARBAGE };
    visit_until(heap, iterable, |heap, item| {
        total = match (total.as_small(), item.as_small_or_bool()) {
            (Some(a), Some(b)) => heap.int(a + b),
            _ if heap.bytes_used() > most_bytes => return Err(Fault::Defer(&"_sum")),
            _ => ops::binary(heap, BinaryOp::Add, total, item)?,
        };
        Ok(false)
    })?;
    Ok(total)
}

/// `min` or `max`: the first item that no later one `beats`.
#[inline]
fn extreme(
    heap: &mut Heap,
    arguments: Arguments,
    beats: CompareOp,
    deferred: &'static &'static str,
) -> Outcome {
    if let ([a, b], Value::UNBOUND, Value::UNBOUND) =
        (arguments.values, arguments.named(0), arguments.named(1))
        && let (Some(x), Some(y)) = (a.as_small(), b.as_small())
    {
        return Ok(if beats.accepts(y.cmp(&x)) { *b } else { *a });
    } else if arguments[0].is(Kind::Iterator) && heap.may_hold_reals() {
        // After a doubt about reals it would start again, with the iterator partly used up.
        return check_ends(heap, arguments[0]).and(Err(Fault::Defer(deferred)));
    }
    match extreme_in_turn(heap, arguments, beats, deferred) {
        Err(doubt @ Fault::Undecided(_)) if arguments.named(0).some().is_none() => {
            let items = if arguments.values.len() == 1 {
                iterate::collect(heap, arguments[0])?
            } else {
                arguments.values.to_vec()
            };
            reals::extreme(heap, &items, if beats == CompareOp::Less { -1 } else { 1 }).unwrap_or(Err(doubt))
        }
        outcome => outcome,
    }
}

#[inline]
fn extreme_in_turn(
    heap: &mut Heap,
    arguments: Arguments,
    beats: CompareOp,
    deferred: &'static &'static str,
) -> Outcome {
    let name = &deferred[1..];
    let default = arguments.named(1).given();
    let is_iterable = arguments.values.len() == 1;
    if is_iterable {
        check_ends(heap, arguments[0])?;
        defer_unless_short(heap, arguments[0], deferred)?;
    } else if default.is_some() {
        let message = format!("Cannot specify a default for {name}() with multiple positional arguments");
        return Err(Fault::type_error(message));
    }
    let key = Key::of(heap, arguments.named(0)).ok_or(Fault::Defer(deferred))?;
    let mut best: Option<(Value, Value)> = None;
    let mut consider = |heap: &mut Heap, item: Value| {
        let score = key.apply(heap, item)?;
        if best.map_or(Ok(true), |(_, best_score)| ops::compare(heap, beats, score, best_score))? {
            best = Some((item, score));
        }
        Ok(false)
    };
    if is_iterable {
        visit_until(heap, arguments[0], consider)?;
    } else {
        for &item in arguments.values {
            consider(heap, item)?;
        }
    }
    best.map(|(item, _)| item).or(default).ok_or_else(|| empty_extreme(name))
}

#[cold]
fn empty_extreme(name: &str) -> Fault {
    Fault::value_error(format!("{name}() arg is an empty sequence"))
        .help(format!("say what it is without items: `{name}(..., default=0)`"))
}

fn distinct(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let stored =
        if arguments.values.len() > 1 { Some(arguments.values) } else { heap.as_items(arguments[0]) };
    if let Some(verdict) = stored.and_then(distinct_words) {
        return Ok(Value::bool(verdict));
    }
    let mut items = match stored {
        Some(items) => items.to_vec(),
        None if arguments[0].is(Kind::Dict) => {
            return Err(Fault::type_error("the keys of a dict are always distinct")
                .help("to compare its values, add `.values()`"));
        }
        None => iterate::collect(heap, arguments[0])?,
    };
    if let Some(verdict) = distinct_words(&items) {
        return Ok(Value::bool(verdict));
    }
    for item in &mut items {
        *item = frozen(heap, *item)?;
    }
    let set = heap.set_of(Kind::Set, &items)?;
    Ok(Value::bool(heap.table_length(set) == items.len()))
}

/// The answer, if it can be read off the words without hashing.
#[inline]
fn distinct_words(items: &[Value]) -> Option<bool> {
    const MOST_TO_PAIR: usize = 24;
    let bit = |item: &Value| 1_u64.checked_shl(u32::try_from(item.as_small()?).ok()?);
    if let Some(mask) = items.iter().try_fold(0, |mask, item| Some(mask | bit(item)?)) {
        return Some(mask.count_ones() as usize == items.len());
    }
    let are_words =
        items.len() <= MOST_TO_PAIR && items.iter().all(|item| item.is_small() || item.is_short_str());
    are_words.then(|| (1..items.len()).all(|index| !items[..index].contains(&items[index])))
}
