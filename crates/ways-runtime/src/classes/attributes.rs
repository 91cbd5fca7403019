//! Reading, setting and deleting the attributes of objects and classes.

use super::{Nature, class, is_hook_name, is_special, making};
use crate::consult::{Callee, Query, Whole};
use crate::library::{self, Native};
use crate::objects::Wrapper;
use crate::{ExceptionType, Fault, Heap, Kind, Outcome, Value, ops};

/// What an attribute is, before a method is bound.
#[derive(Clone, Copy)]
pub enum Found {
    Value(Value),
    /// At this position in the object's payload. It may be a stand-in.
    Field(usize),
    /// A function, and what it takes first.
    Method(Value, Value),
}

/// The position of an `Instance`'s dict of the attributes that are no fields.
fn extras_at(heap: &Heap, instance: Value) -> usize {
    heap.payload(instance).len() - 1
}

fn extras(heap: &Heap, object: Value) -> Option<Value> {
    object.is(Kind::Instance).then(|| heap.field(object, extras_at(heap, object)).some())?
}

/// `object.name`, for an object, a class or a `super()`. `None` for any other value, and for what only a tuple has.
pub fn find_attribute(heap: &mut Heap, object: Value, name: Value) -> Outcome<Option<Found>> {
    let Some(class) = heap.class_of(object) else {
        return match heap.wrapper(object) {
            Some(Wrapper::Super) => above(heap, object, name).map(Some),
            _ if object.is(Kind::Class) => Ok(of_class(heap, object, name)),
            _ => Ok(None),
        };
    };
    if let Some(position) = heap.position_of_field(class, name)
        && heap.field(object, position) != Value::UNBOUND
    {
        return Ok(Some(Found::Field(position)));
    } else if let Some(extras) = extras(heap, object)
        && let Some(value) = heap.table_get(extras, name)?
    {
        return Ok(Some(Found::Value(value)));
    }
    match heap.member(class, name) {
        Some(member) => bound(heap, member, object, name).map(Some),
        None if heap.nature(class).contains(Nature::ENUM)
            && let Some(at) = ["_value_", "_name_"].iter().position(|&it| it == heap.text(&name)) =>
        {
            Ok(Some(Found::Field(1 + at)))
        }
        None => Ok(inherited(heap, class, name).map(|method| Found::Method(method, object))),
    }
}

/// The special methods that every class has.
fn inherited(heap: &Heap, class: Value, name: Value) -> Option<Value> {
    let name = Some(heap.text(&name)).filter(|name| is_special(name))?;
    let is_exception = heap.nature(class).contains(Nature::EXCEPTION);
    library::find("_exception", name).filter(|_| is_exception).or_else(|| library::find("type.object", name))
}

fn binds(member: Value) -> bool {
    member.is(Kind::Function) || member.kind() == Kind::Native && is_special(Native::of(member).short_name())
}

fn bound(heap: &mut Heap, member: Value, object: Value, name: Value) -> Outcome<Found> {
    let ask =
        |callee, arguments: &[Value]| heap.consult(Query::new(callee, arguments, Some(Whole::Attribute)));
    Ok(match heap.wrapper(member) {
        _ if binds(member) => Found::Method(member, object),
        Some(Wrapper::Property) => Found::Value(ask(Callee::Method(heap.field(member, 0)), &[object])?),
        Some(Wrapper::CachedProperty) => {
            Found::Value(ask(Callee::Prelude("_cached_attribute"), &[object, name, heap.field(member, 0)])?)
        }
        Some(Wrapper::ClassMethod) => Found::Method(heap.field(member, 0), heap.field(object, 0)),
        Some(Wrapper::StaticMethod) => Found::Value(heap.field(member, 0)),
        Some(Wrapper::Abstract) => return bound(heap, heap.field(member, 0), object, name),
        _ => Found::Value(member),
    })
}

fn unbound(heap: &Heap, member: Value, class: Value) -> Found {
    match heap.wrapper(member) {
        Some(Wrapper::ClassMethod) => Found::Method(heap.field(member, 0), class),
        Some(Wrapper::StaticMethod) => Found::Value(heap.field(member, 0)),
        Some(Wrapper::Abstract) => unbound(heap, heap.field(member, 0), class),
        _ => Found::Value(member),
    }
}

fn of_class(heap: &mut Heap, class: Value, name: Value) -> Option<Found> {
    if let Some(member) = heap.member(class, name) {
        return Some(unbound(heap, member, class));
    }
    Some(Found::Value(match heap.text(&name) {
        "__qualname__" => {
            let name = heap.qualified_name(class).to_owned();
            heap.str(&name)
        }
        "__match_args__" if heap.nature(class).contains(Nature::RECORD) => heap.field(class, class::FIELDS),
        _ => inherited(heap, class, name)?,
    }))
}

/// `super().name`, whose receiver is an object or, in a class method, a class.
fn above(heap: &mut Heap, wrapper: Value, name: Value) -> Outcome<Found> {
    let (class, receiver) = (heap.field(wrapper, 0), heap.field(wrapper, 1));
    let base = Some(heap.field(class, class::BASE)).filter(|base| base.is(Kind::Class));
    let member = base.and_then(|base| heap.member(base, name)).or_else(|| inherited(heap, class, name));
    match member {
        Some(member) if member.is(Kind::Function) && heap.text(&name) == "__init_subclass__" => {
            Ok(Found::Method(member, receiver))
        }
        Some(member) if heap.text(&name) == "__new__" => Ok(unbound(heap, member, class)),
        Some(member) if receiver.is(Kind::Class) => Ok(unbound(heap, member, receiver)),
        Some(member) => bound(heap, member, receiver, name),
        None => {
            Err(Fault::attribute_error(format!("'super' object has no attribute '{}'", heap.text(&name))))
        }
    }
}

/// `object.name = value`, or `del object.name` if the value is `UNBOUND`.
pub fn set_attribute(heap: &mut Heap, object: Value, name: Value, value: Value) -> Outcome<()> {
    if object.is(Kind::Class) {
        return set_member(heap, object, name, value);
    } else if !object.is(Kind::Instance) || heap.has_nature(object, Nature::FROZEN) {
        return Err(unchangeable(heap, object, name, value));
    }
    set_unchecked(heap, object, name, value)
}

/// The same for an `Instance`, whether or not its class is frozen.
pub(super) fn set_unchecked(heap: &mut Heap, instance: Value, name: Value, value: Value) -> Outcome<()> {
    let class = heap.field(instance, 0);
    let absent = |heap: &Heap| {
        let (owner, name) = (heap.type_name(instance), heap.text(&name));
        Fault::attribute_error(format!("'{owner}' object has no attribute '{name}'"))
    };
    if let Some(position) = heap.position_of_field(class, name) {
        heap.check_writable(instance)?;
        if value == Value::UNBOUND && heap.field(instance, position) == Value::UNBOUND {
            return Err(absent(heap));
        }
        heap.set_field(instance, position, value);
        return Ok(());
    } else if let Some(property) =
        heap.member(class, name).filter(|&it| heap.wrapper(it) == Some(Wrapper::Property))
    {
        return set_property(heap, property, instance, name, value);
    } else if heap.nature(class).contains(Nature::CLOSED) {
        return Err(absent(heap));
    } else if value.is_stand_in() {
        return Err(Fault::StandIn);
    }
    heap.check_writable(instance)?;
    let extras = extras(heap, instance).unwrap_or_else(|| heap.table(Kind::Dict, 0));
    heap.set_field(instance, extras_at(heap, instance), extras);
    match value.given() {
        Some(value) => heap.table_set(extras, name, value),
        None => heap.table_remove(extras, name)?.map(drop).ok_or_else(|| absent(heap)),
    }
}

fn set_property(heap: &Heap, property: Value, instance: Value, name: Value, value: Value) -> Outcome<()> {
    let (field, word, count) = if value == Value::UNBOUND { (2, "deleter", 1) } else { (1, "setter", 2) };
    let function = heap.field(property, field).some().ok_or_else(|| {
        let (name, owner) = (heap.text(&name), heap.type_name(instance));
        Fault::attribute_error(format!("property '{name}' of '{owner}' object has no {word}"))
    })?;
    heap.consult(Query::new(Callee::Method(function), &[instance, value][..count], Some(Whole::SetAttribute)))
        .map(drop)
}

#[cold]
fn unchangeable(heap: &Heap, object: Value, name: Value, value: Value) -> Fault {
    let (owner, name) = (heap.type_name(object), heap.text(&name));
    match object.kind() {
        _ if heap.has_nature(object, Nature::FROZEN) => {
            let verb = if value == Value::UNBOUND { "delete" } else { "assign to" };
            Fault::raise(ExceptionType::FrozenInstanceError, format!("cannot {verb} field '{name}'"))
                .help(format!("make a changed copy: `dataclasses.replace(it, {name}=...)`"))
        }
        Kind::Record => Fault::attribute_error("can't set attribute")
            .help(format!("make a changed copy: `it._replace({name}=...)`")),
        Kind::Function | Kind::Module | Kind::Exception | Kind::Struct => {
            Fault::unsupported(&format!("setting an attribute of this {owner}"))
                .help("keep the value in a variable, a dict or an object of your own class")
        }
        _ => Fault::attribute_error(format!("'{owner}' object has no attribute '{name}'")),
    }
}

fn set_member(heap: &mut Heap, class: Value, name: Value, value: Value) -> Outcome<()> {
    let text = heap.text(&name);
    let is_unforeseen = is_hook_name(text) && !heap.usage.has_hooks
        || text == "__hash__" && !heap.usage.hashes_as_python
        || heap.wrapper(value) == Some(Wrapper::Property) && heap.position_of_field(class, name).is_some()
        || is_special(text)
            && heap.top_level_classes().iter().any(|&it| heap.field(it, class::BASE) == class);
    if value.is_stand_in() {
        return Err(Fault::StandIn);
    } else if heap.nature(class).contains(Nature::ENUM) && heap.own_member(class, name).is_some() {
        return Err(Fault::attribute_error(format!("cannot reassign member '{text}'")));
    } else if is_unforeseen {
        return Err(
            Fault::unsupported(&format!("adding `{text}` to a class later")).help("define it in the class")
        );
    } else if !heap.is_top_level_class(class) {
        return Err(Fault::unsupported("changing a class that a run has made")
            .help("keep the value in a variable of the puzzle, or in an object"));
    }
    making::define(heap, class, name, value)
}

/// As [`find_attribute`], with a method bound and a field read.
pub(crate) fn attribute(heap: &mut Heap, object: Value, name: Value) -> Outcome<Option<Value>> {
    let found = find_attribute(heap, object, name)?;
    Ok(match found {
        Some(Found::Value(value)) => Some(value),
        Some(Found::Field(position)) => Some(heap.known_field(object, position)?),
        Some(Found::Method(function, receiver)) => Some(heap.wrap(Wrapper::Bound, &[function, receiver])),
        None if heap.unwrapped(object) != object => {
            let name = heap.text(&name).to_owned();
            ops::get_attribute(heap, heap.unwrapped(object), &name).ok()
        }
        None => None,
    })
}
