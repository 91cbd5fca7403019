//! `int | str`, for `isinstance` and type aliases. No kind is left for it, so it is a method bound to its members.

use super::{Native, find, is_type, native, type_of};
use crate::{Fault, Heap, Kind, Value};

pub(super) const NATIVES: &[Native] = &[native(UNION, "*values, **keywords", |_, _| {
    Err(Fault::type_error("'types.UnionType' object is not callable"))
})];

const UNION: &str = "_union";

/// The types in a union. `None` for any other value.
pub(crate) fn union_members(heap: &Heap, value: Value) -> Option<&[Value]> {
    let is_union = value.is(Kind::Method) && Native::of(heap.field(value, 0)).name == UNION;
    is_union.then(|| heap.items(heap.field(value, 1)))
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
    let payload = [find("", UNION).expect("it is in the table above"), heap.tuple(&all)];
    Some(heap.make(Kind::Method, 0, &payload))
}
