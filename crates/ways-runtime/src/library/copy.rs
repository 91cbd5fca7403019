//! `copy.copy` and `copy.deepcopy`. A copy is a new object, so the copy of a frozen one can be changed.

use crate::classes::Nature;
use crate::consult::Whole;
use hashbrown::HashMap;

use super::{Native, deques, lists, native};
use crate::library::Sight::Shape;
use crate::ops::growth::for_entries;
use crate::{Fault, Heap, Kind, MAX_NESTING, Outcome, Value};

pub(super) const NATIVES: &[Native] = &[
    native("copy.copy", "x", |heap, arguments| shallow_copy(heap, arguments[0])).sees(&[Shape]),
    native("copy.deepcopy", "x, memo?, _nil?", |heap, arguments| match arguments[1].some() {
        Some(_) => Err(Fault::unsupported("the `memo` of `deepcopy`").help("leave it out")),
        None => deep_copy(heap, arguments[0], &mut HashMap::new(), 0),
    }),
];

fn shallow_copy(heap: &mut Heap, value: Value) -> Outcome {
    match value.kind() {
        Kind::List => lists::make_list(heap, value),
        Kind::Deque => Ok(deques::copy(heap, value)),
        Kind::Array => Ok(heap.array_copy(value)),
        _ if let Some(copy) = heap.call_hook("__copy__", &[value], Whole::Call("copy.copy")) => copy,
        Kind::Instance => copy_instance(heap, value),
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

fn copy_instance(heap: &mut Heap, instance: Value) -> Outcome {
    let (copy, last) = (heap.blank(heap.field(instance, 0)), heap.payload(instance).len() - 1);
    for position in 1..last {
        // A forgotten value may be in two places.
        let field = heap.field(instance, position);
        heap.fresh(copy)[position] =
            if field.kind() == Kind::Unknown { field } else { heap.known_field(instance, position)? };
    }
    heap.fresh(copy)[last] = shallow_copy(heap, heap.field(instance, last))?;
    Ok(copy)
}

/// `copies` holds the copy of each container that has been met, so that what was one object stays one.
fn deep_copy(heap: &mut Heap, value: Value, copies: &mut HashMap<Value, Value>, depth: u32) -> Outcome {
    use Kind::*;
    if heap.has_nature(value, Nature::ENUM) {
        return Ok(value);
    } else if !matches!(
        value.kind(),
        List | Deque | Dict | Set | Tuple | Record | Array | Instance | Struct | FrozenSet
    ) {
        return shallow_copy(heap, value);
    }
    if let Some(&copy) = copies.get(&value) {
        return Ok(copy);
    }
    if depth > MAX_NESTING {
        return Err(Fault::too_deep());
    }
    if heap.hook(value, "__deepcopy__").is_some() {
        let memo = heap.table(Dict, 0);
        let copy = heap
            .call_hook("__deepcopy__", &[value, memo], Whole::Call("copy.deepcopy"))
            .unwrap_or(Ok(value))?;
        return Ok(*copies.entry(value).or_insert(copy));
    } else if value.is(Instance) {
        let copy = copy_instance(heap, value)?;
        copies.insert(value, copy);
        for position in 1..heap.payload(value).len() {
            heap.fresh(copy)[position] = deep_copy(heap, heap.field(value, position), copies, depth + 1)?;
        }
        return Ok(copy);
    } else if matches!(value.kind(), Tuple | Record | Struct) {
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
    let holds_instance =
        |key: Value| key.is_object() && heap.reachable(&[key], |_| true).iter().any(|it| it.is(Instance));
    // Other keys and members cannot change, so they need no copies.
    if matches!(value.kind(), Dict | Set | FrozenSet)
        && heap.table_entries(value).any(|(key, _)| holds_instance(key))
    {
        return copy_with_keys(heap, value, copies, depth + 1);
    } else if value.is(Dict) {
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

fn copy_with_keys(heap: &mut Heap, table: Value, copies: &mut HashMap<Value, Value>, depth: u32) -> Outcome {
    let factory = if table.is(Kind::Dict) { heap.dict_factory(table) } else { Value::NONE };
    let copy = heap.table_with(table.kind(), heap.dict_flavour(table), factory, heap.table_length(table));
    copies.insert(table, copy);
    for [hash, key, item] in heap.hashed_entries(table).collect::<Vec<_>>() {
        let (key, item) = (deep_copy(heap, key, copies, depth)?, deep_copy(heap, item, copies, depth)?);
        if heap.has_nature(key, Nature::OWN_HASH) {
            heap.add_entry(copy, [hash, key, item]);
        } else {
            heap.table_set(copy, key, item)?;
        }
    }
    Ok(copy)
}
