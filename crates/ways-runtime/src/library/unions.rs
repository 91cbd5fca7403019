//! `int | str`, for `isinstance` and type aliases.

use super::{is_type, type_of};
use crate::objects::Wrapper;
use crate::{Heap, Value};

/// The types in a union. `None` for any other value.
pub(crate) fn union_members(heap: &Heap, value: Value) -> Option<&[Value]> {
    (heap.wrapper(value)? == Wrapper::Union).then(|| heap.payload(value))
}

/// `a | b`, if each is a type, a union or `None`, and they are not both `None`.
pub(crate) fn union_of(heap: &mut Heap, a: Value, b: Value) -> Option<Value> {
    let members = |value: Value| match value {
        Value::NONE => Some(vec![type_of(heap, value)]),
        _ if is_type(value) => Some(vec![value]),
        _ => union_members(heap, value).map(<[Value]>::to_vec),
    };
    let (mut all, mut more) = members(a).zip(members(b)).filter(|_| [a, b] != [Value::NONE; 2])?;
    more.retain(|member| !all.contains(member));
    all.append(&mut more);
    if let [only] = all[..] {
        return Some(only);
    }
    Some(heap.wrap(Wrapper::Union, &all))
}
