//! `dict` and its methods, which `Counter` and `defaultdict` inherit.

use super::receiver::receiver;
use super::{Arguments, Native, native};
use crate::library::Gives::New;
use crate::library::Iterates::{Partly, Wholly};
use crate::library::Sight::{Everything, Nothing, Shape};
use crate::objects::{DictFlavour, ViewOf};
use crate::ops::contains;
use crate::ops::growth::{deferred, for_all, for_each, update_dict};
use crate::ops::sets::length_hint;
use crate::{ExceptionType, Fault, Heap, Kind, Outcome, Value};

pub(super) const NATIVES: &[Native] = &[
    native("dict", "pairs?, /, **keywords", dict)
        .gives(New)
        .iterates(Wholly)
        .lists_first()
        .takes_items()
        .reads_pairs()
        .a_type(),
    native("type.dict.fromkeys", "keys, value?, /", |heap, arguments| {
        fromkeys(heap, arguments, DictFlavour::Plain)
    })
    .iterates(Wholly),
    native("dict.get", "self, key, default?, /", get).sees(&[Shape, Everything, Nothing]).iterates(Partly),
    native("dict.keys", "self, /", |heap, arguments| view(heap, arguments, ViewOf::Keys)).sees(&[Shape]),
    native("dict.values", "self, /", |heap, arguments| view(heap, arguments, ViewOf::Values)).sees(&[Shape]),
    native("dict.items", "self, /", |heap, arguments| view(heap, arguments, ViewOf::Items)).sees(&[Shape]),
    native("dict.copy", "self, /", |heap, arguments| plain_copy(heap, receiver(heap, arguments, DICT)?))
        .sees(&[Shape]),
    native("dict.setdefault", "self, key, default?, /", setdefault)
        .sees(&[Shape, Everything, Nothing])
        .changes_first(),
    native("dict.pop", "self, key, default?, /", pop).sees(&[Shape, Everything, Nothing]).changes_first(),
    native("dict.popitem", "self, /", popitem).sees(&[Shape]).changes_first(),
    native("dict.update", "self, pairs?, /, **keywords", update)
        .iterates(Wholly)
        .reads_pairs()
        .adds_to_first(),
    native("dict.clear", "self, /", clear).sees(&[Shape]).changes_first(),
    native("dict_keys.isdisjoint", "self, other, /", isdisjoint).iterates(Partly),
];

pub(super) const DICT: &[Kind] = &[Kind::Dict];

/// Adds the pairs and then the keywords, either of which may have been left out.
pub(super) fn fill(heap: &mut Heap, dict: Value, pairs: Value, keywords: Value) -> Outcome {
    [pairs, keywords]
        .into_iter()
        .filter_map(Value::given)
        .try_for_each(|source| update_dict(heap, dict, source))?;
    Ok(dict)
}

fn plain_copy(heap: &mut Heap, dict: Value) -> Outcome {
    if heap.dict_flavour(dict) == DictFlavour::Plain {
        return Ok(heap.table_copy(dict, Kind::Dict));
    }
    let copy = heap.table(Kind::Dict, heap.table_length(dict));
    fill(heap, copy, dict, Value::UNBOUND)
}

fn dict(heap: &mut Heap, arguments: Arguments) -> Outcome {
    if arguments[0].is(Kind::Dict) {
        let copy = plain_copy(heap, arguments[0])?;
        return fill(heap, copy, Value::UNBOUND, arguments.named(0));
    }
    let dict = heap.table(Kind::Dict, 0);
    deferred(fill(heap, dict, arguments[0], arguments.named(0)), &"_dict")
}

pub(super) fn fromkeys(heap: &mut Heap, arguments: Arguments, flavour: DictFlavour) -> Outcome {
    let dict = heap.table_with(Kind::Dict, flavour, Value::NONE, length_hint(heap, arguments[0]));
    let value = arguments[1].given().unwrap_or(Value::NONE);
    for_all(heap, arguments[0], |heap, key| heap.table_set(dict, key, value))?;
    Ok(dict)
}

fn get(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let found = heap.table_get(receiver(heap, arguments, DICT)?, arguments[1])?;
    Ok(found.or(arguments[2].given()).unwrap_or(Value::NONE))
}

fn view(heap: &mut Heap, arguments: Arguments, of: ViewOf) -> Outcome {
    Ok(heap.view(receiver(heap, arguments, DICT)?, of))
}

fn setdefault(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let dict = receiver(heap, arguments, DICT)?;
    if let Some(found) = heap.table_get(dict, arguments[1])? {
        return Ok(found);
    }
    let default = arguments[2].given().unwrap_or(Value::NONE);
    heap.table_set(dict, arguments[1], default)?;
    Ok(default)
}

fn pop(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let dict = receiver(heap, arguments, DICT)?;
    let removed = match heap.table_remove(dict, arguments[1]) {
        // CPython does not hash the key if there is nothing to find.
        Err(Fault::Raise(_)) if heap.table_entries(dict).next().is_none() => None,
        removed => removed?,
    };
    removed.or(arguments[2].given()).ok_or_else(|| Fault::key_error(arguments[1]))
}

fn popitem(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let dict = receiver(heap, arguments, DICT)?;
    let last = heap.table_entries(dict).next_back();
    let (key, value) =
        last.ok_or_else(|| Fault::raise(ExceptionType::KeyError, "popitem(): dictionary is empty"))?;
    heap.table_remove(dict, key)?;
    Ok(heap.tuple(&[key, value]))
}

fn update(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let dict = receiver(heap, arguments, DICT)?;
    deferred(fill(heap, dict, arguments[1], arguments.named(0)), &"_dict_update")?;
    Ok(Value::NONE)
}

fn clear(heap: &mut Heap, arguments: Arguments) -> Outcome {
    heap.table_clear(receiver(heap, arguments, DICT)?)?;
    Ok(Value::NONE)
}

fn isdisjoint(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let view = receiver(heap, arguments, &[Kind::View])?;
    if heap.view_of(view) == ViewOf::Values {
        return Err(Fault::raise(
            ExceptionType::AttributeError,
            "'dict_values' object has no attribute 'isdisjoint'",
        ));
    }
    let lacks_all = for_each(heap, arguments[1], |heap, item| Ok(!contains(heap, view, item)?));
    deferred(lacks_all, &"_isdisjoint").map(Value::bool)
}
