//! `copy.copy` and `copy.deepcopy`. A copy is a new object, so the copy of a frozen one can be changed.

use hashbrown::HashMap;

use super::{Native, deques, lists, native};
use crate::library::Sight::Shape;
use crate::ops::growth::for_entries;
use crate::{Fault, Heap, Kind, MAX_NESTING, Outcome, Value};

pub(super) const NATIVES: &[Native] = &[
    native("copy.copy", "x", |heap, arguments| shallow_copy(heap, arguments[0])).sees(&[Shape]),
    native("copy.deepcopy", "x, memo?, _nil?", |heap, arguments| match arguments[1].some() {
        Some(_) => Err(Fault::unsupported("the `memo` of `deepcopy`")),
        None => deep_copy(heap, arguments[0], &mut HashMap::new(), 0),
    }),
];

fn shallow_copy(heap: &mut Heap, value: Value) -> Outcome {
    match value.kind() {
        Kind::List => lists::make_list(heap, value),
        Kind::Deque => Ok(deques::copy(heap, value)),
        Kind::Dict | Kind::Set => Ok(heap.table_copy(value, value.kind())),
        Kind::Iterator => {
            Err(Fault::unsupported("copying an iterator").help("make a list of it, and copy that"))
        }
        Kind::Generator | Kind::View | Kind::Module => {
            Err(Fault::type_error(format!("cannot pickle '{}' object", heap.type_name(value))))
        }
        _ => Ok(value),
    }
}

/// `copies` holds the copy of each container that has been met, so that what was one object stays one.
fn deep_copy(heap: &mut Heap, value: Value, copies: &mut HashMap<Value, Value>, depth: u32) -> Outcome {
    use Kind::*;
    if !matches!(value.kind(), List | Deque | Dict | Set | Tuple | Record) {
        return shallow_copy(heap, value);
    }
    if let Some(&copy) = copies.get(&value) {
        return Ok(copy);
    }
    if depth > MAX_NESTING {
        return Err(Fault::too_deep());
    }
    if matches!(value.kind(), Tuple | Record) {
        let mut payload = heap.payload(value).to_vec();
        for item in &mut payload {
            *item = deep_copy(heap, *item, copies, depth + 1)?;
        }
        let copy = if payload == heap.payload(value) { value } else { heap.make(value.kind(), 0, &payload) };
        // A tuple that holds itself, by way of a list, has been copied meanwhile.
        return Ok(*copies.entry(value).or_insert(copy));
    }
    let copy = shallow_copy(heap, value)?;
    copies.insert(value, copy);
    // Keys and members cannot change, so they need no copies.
    if value.is(Dict) {
        for_entries(heap, value, |heap, key, item| match deep_copy(heap, item, copies, depth + 1)? {
            same if same == item => Ok(()),
            copied => heap.table_set(copy, key, copied),
        })?;
    }
    for index in 0..heap.items(value).len() {
        let item = deep_copy(heap, heap.items(value)[index], copies, depth + 1)?;
        heap.list_set(copy, index, item)?;
    }
    Ok(copy)
}
