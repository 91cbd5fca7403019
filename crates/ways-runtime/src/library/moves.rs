//! The ready-made moves of `up_to`, and the unchangeable form in which a move gets its value.
//!
//! `turn(("ab", "cd"))` is `("ca", "db")`: a quarter turn clockwise.

use crate::classes::Nature;
use smallvec::SmallVec;

use super::{Native, native};
use crate::library::Gives::Atom;
use crate::library::Sight::{Rows, Shape};
use crate::ops::{self, BinaryOp};
use crate::{Fault, Heap, Kind, MAX_NESTING, Outcome, Value, iterate};

pub(super) const NATIVES: &[Native] = &[
    native("ways.rotate", "items", |heap, arguments| rotate(heap, arguments[0])).sees(&[Shape]),
    native("ways.reverse", "items", |heap, arguments| reverse(heap, arguments[0])).sees(&[Shape]),
    native("ways.turn", "grid", |heap, arguments| turn(heap, arguments[0])).sees(&[Rows]),
    native("ways.mirror", "grid", |heap, arguments| mirror(heap, arguments[0])).sees(&[Rows]),
    native("ways.reorder", "items", |_, _| Err(only_a_move("reorder"))),
    native("ways.relabel", "value", |_, _| Err(only_a_move("relabel"))),
    native("_frozen", "value, /", |heap, arguments| frozen(heap, arguments[0])).gives(Atom),
];

type Row = SmallVec<[Value; 16]>;

#[cold]
fn only_a_move(name: &str) -> Fault {
    Fault::type_error(format!("{name} is only for use as a move of up_to"))
        .help(format!("pass it without calling it: `up_to(value, {name})`"))
}

/// A copy of a tuple or an ASCII string, with its items moved about. `None` for any other value.
#[inline]
fn rearranged(
    heap: &mut Heap,
    sequence: Value,
    move_items: impl FnOnce(&mut [Value]),
    move_bytes: impl FnOnce(&mut [u8]),
) -> Option<Value> {
    if sequence.is(Kind::Tuple) {
        let length = heap.payload(sequence).len();
        let copy = heap.make_from(Kind::Tuple, sequence, 0..length, length);
        move_items(heap.fresh(copy));
        return Some(copy);
    }
    let text = heap.as_text(&sequence).filter(|_| heap.is_ascii(sequence))?;
    let mut bytes = SmallVec::<[u8; 64]>::from_slice(text.as_bytes());
    move_bytes(&mut bytes);
    Some(heap.str(std::str::from_utf8(&bytes).ok()?))
}

fn rotate(heap: &mut Heap, sequence: Value) -> Outcome {
    fn first_to_last<T>(items: &mut [T]) {
        items.rotate_left(items.len().min(1));
    }
    if let Some(rotated) = rearranged(heap, sequence, first_to_last, first_to_last) {
        return Ok(rotated);
    }
    let rest = ops::get_slice(heap, sequence, [Value::ONE, Value::NONE, Value::NONE])?;
    let first = ops::get_slice(heap, sequence, [Value::NONE, Value::ONE, Value::NONE])?;
    ops::binary(heap, BinaryOp::Add, rest, first)
}

fn reverse(heap: &mut Heap, sequence: Value) -> Outcome {
    match rearranged(heap, sequence, <[Value]>::reverse, <[u8]>::reverse) {
        Some(reversed) => Ok(reversed),
        None => ops::get_slice(heap, sequence, [Value::NONE, Value::NONE, Value::small(-1)]),
    }
}

fn mirror(heap: &mut Heap, grid: Value) -> Outcome {
    let mut rows = items_of(heap, grid)?;
    for row in &mut rows {
        heap.afford(0)?;
        *row = reverse(heap, *row)?;
    }
    Ok(heap.tuple(&rows))
}

fn turn(heap: &mut Heap, grid: Value) -> Outcome {
    let upside_down = reverse(heap, grid)?;
    let rows = items_of(heap, upside_down)?;
    let mut cells = Vec::new();
    let mut starts = SmallVec::<[usize; 16]>::new();
    let mut width = if rows.is_empty() { 0 } else { usize::MAX };
    for &row in &rows {
        if row.is(Kind::Generator) {
            return Err(
                Fault::unsupported("a generator as a row of `turn`").help("write `tuple(...)` around it")
            );
        }
        let start = cells.len();
        iterate::collect_into(heap, row, &mut cells)?;
        starts.push(start);
        width = width.min(cells.len() - start);
    }
    let is_text = rows.last().is_some_and(|top| top.kind() == Kind::Str);
    let (mut columns, mut text) = (Row::new(), String::new());
    for index in 0..width {
        let column: Row = starts.iter().map(|start| cells[start + index]).collect();
        columns.push(if is_text {
            text.clear();
            for cell in &column {
                text.push_str(heap.expect_text(cell)?);
            }
            heap.str(&text)
        } else {
            heap.tuple(&column)
        });
    }
    Ok(heap.tuple(&columns))
}

fn items_of(heap: &mut Heap, iterable: Value) -> Outcome<Row> {
    match heap.as_items(iterable) {
        Some(items) => Ok(Row::from_slice(items)),
        None => iterate::collect(heap, iterable).map(Row::from_vec),
    }
}

/// The value with lists and deques as tuples, sets as frozensets, and dicts as frozensets of pairs, at every
/// depth. It is the value itself if that changes nothing.
#[inline]
pub fn frozen(heap: &mut Heap, value: Value) -> Outcome {
    frozen_at(heap, value, Freezing { depth: 0, as_result: false })
}

/// The same, and an object that a run has made becomes no more than its fields. It is fit only to be written as a key.
pub fn frozen_result(heap: &mut Heap, value: Value) -> Outcome {
    frozen_at(heap, value, Freezing { depth: 0, as_result: true })
}

#[derive(Clone, Copy)]
struct Freezing {
    depth: u32,
    as_result: bool,
}

#[inline]
fn frozen_at(heap: &mut Heap, value: Value, outer: Freezing) -> Outcome {
    let inner = Freezing { depth: outer.depth + 1, ..outer };
    match value.kind() {
        _ if !value.is_object() => Ok(value),
        _ if outer.depth > MAX_NESTING => Err(Fault::too_deep()),
        Kind::Set | Kind::FrozenSet if outer.as_result && !heap.top_level_classes().is_empty() => {
            let members = heap.sorted_members(value).into_iter().map(|member| frozen_at(heap, member, inner));
            let members = members.collect::<Outcome<Vec<_>>>()?;
            Ok(heap.loose_set(&members))
        }
        // A set's members can be hashed, so they are frozen already.
        Kind::Set => Ok(heap.table_copy(value, Kind::FrozenSet)),
        Kind::Tuple | Kind::Record | Kind::List | Kind::Deque => frozen_sequence(heap, value, inner),
        Kind::Dict => frozen_dict(heap, value, inner),
        Kind::Instance | Kind::Struct => frozen_object(heap, value, inner),
        Kind::Array if let Some(bytes) = heap.as_bytes(value).map(<[u8]>::to_vec) => heap.bytes(&bytes),
        Kind::Array => {
            let items = iterate::collect(heap, value)?;
            Ok(heap.tuple(&items))
        }
        _ => Ok(value),
    }
}

fn frozen_object(heap: &mut Heap, object: Value, inner: Freezing) -> Outcome {
    let nature = heap.nature(heap.field(object, 0));
    let is_by_fields = match nature.contains(Nature::OWN_EQUALITY) {
        true => inner.as_result,
        false => nature.contains(Nature::EQUAL_BY_FIELDS) || inner.as_result && heap.detail(object) == 0,
    };
    if !is_by_fields {
        return Ok(object);
    }
    let mut payload = Row::from_slice(heap.payload(object));
    for (position, field) in payload.iter_mut().enumerate().skip(1) {
        *field = frozen_at(heap, heap.known_field(object, position)?, inner)?;
    }
    if nature.contains(Nature::EQUAL_BY_FIELDS) {
        payload.truncate(1 + heap.field_names(payload[0]).len());
    }
    Ok(if object.is(Kind::Struct) && *payload == *heap.payload(object) {
        object
    } else {
        heap.make(Kind::Struct, 0, &payload)
    })
}

fn frozen_sequence(heap: &mut Heap, sequence: Value, inner: Freezing) -> Outcome {
    let Some((holder, fields)) = heap.storage(sequence) else { return Ok(sequence) };
    // A named tuple keeps its type, which comes before its items.
    let (kind, fields) =
        if sequence.is(Kind::Record) { (Kind::Record, 0..fields.end) } else { (Kind::Tuple, fields) };
    let copy = |heap: &mut Heap| {
        heap.afford(fields.len())?;
        Outcome::Ok(heap.make_from(kind, holder, fields.clone(), fields.len()))
    };
    let mut tuple = if sequence.is(kind) { sequence } else { copy(heap)? };
    for (index, field) in fields.clone().enumerate() {
        let item = heap.field(holder, field);
        let frozen_item = if item.is_object() { frozen_at(heap, item, inner)? } else { item };
        if frozen_item != item {
            if tuple == sequence {
                tuple = copy(heap)?;
            }
            heap.fresh(tuple)[index] = frozen_item;
        }
    }
    Ok(tuple)
}

fn frozen_dict(heap: &mut Heap, dict: Value, inner: Freezing) -> Outcome {
    let mut pairs = Vec::with_capacity(heap.table_length(dict));
    for (key, value) in heap.table_entries(dict).collect::<Vec<_>>() {
        heap.afford(0)?;
        let pair = [
            if inner.as_result { frozen_at(heap, key, inner)? } else { key },
            frozen_at(heap, value, inner)?,
        ];
        pairs.push(heap.tuple(&pair));
    }
    if inner.as_result { Ok(heap.loose_set(&pairs)) } else { heap.set_of(Kind::FrozenSet, &pairs) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turn_is_clockwise() {
        let heap = &mut Heap::default();
        let rows = ["abc", "def"].map(|row| heap.str(row));
        let grid = heap.tuple(&rows);
        let turned = turn(heap, grid).unwrap();
        assert_eq!(
            heap.items(turned).iter().map(|row| heap.text(row)).collect::<Vec<_>>(),
            ["da", "eb", "fc"]
        );
    }

    #[test]
    fn freezing_copies_only_what_must_change() {
        let heap = &mut Heap::default();
        let (tuple, list) = (heap.tuple(&[Value::ONE]), heap.list(&[Value::ONE]));
        let (mixed, expected) = (heap.tuple(&[tuple, list]), heap.tuple(&[tuple, tuple]));
        assert_eq!(frozen(heap, expected).unwrap(), expected);
        let result = frozen(heap, mixed).unwrap();
        assert!(ops::equal(heap, result, expected).unwrap());
        assert_eq!(heap.items(mixed), [tuple, list]);
    }
}
