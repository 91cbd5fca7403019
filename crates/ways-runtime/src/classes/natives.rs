//! `object`, `super`, `property` and their like, and what the prelude makes classes with.

use super::attributes::set_unchecked;
use super::comparing::natural_comparison;
use super::making::{self, Payload, construct, define, set_nature};
use super::{Nature, class, set_attribute};
use crate::library::Gives::{Atom, Verdict};
use crate::library::Sight::{Nothing, Shape};
use crate::library::{Arguments, Native, find, native};
use crate::objects::Wrapper;
use crate::ops::CompareOp::{self, Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
use crate::{ExceptionType, Fault, Heap, Kind, Outcome, Value, ops, show};

pub(crate) const NATIVES: &[Native] = &[
    native("object", "", object).a_type(),
    native("super", "type, object, /", super_of).sees(&[Shape]).a_type(),
    native("property", "fget?, fset?, fdel?, doc?", |heap, args| {
        Ok(heap.wrap(Wrapper::Property, &[0, 1, 2].map(|index| args[index].given().unwrap_or(Value::NONE))))
    })
    .a_type(),
    native("property.getter", "self, function, /", |heap, args| with_accessor(heap, args, 0)),
    native("property.setter", "self, function, /", |heap, args| with_accessor(heap, args, 1)),
    native("property.deleter", "self, function, /", |heap, args| with_accessor(heap, args, 2)),
    native("classmethod", "function, /", |heap, args| wrapped(heap, Wrapper::ClassMethod, args[0])).a_type(),
    native("staticmethod", "function, /", |heap, args| wrapped(heap, Wrapper::StaticMethod, args[0]))
        .a_type(),
    native("functools.cached_property", "func", |heap, args| wrapped(heap, Wrapper::CachedProperty, args[0])),
    native("_abstract", "function, /", |heap, args| Ok(heap.wrap(Wrapper::Abstract, &[args[0]]))),
    native("setattr", "object, name, value, /", |heap, args| change(heap, args, set_attribute))
        .changes_first(),
    native("delattr", "object, name, /", |heap, args| change(heap, args, set_attribute)).changes_first(),
    native("hash", "object, /", |heap, args| Ok(heap.int(ops::python_hash(heap, args[0], true)?)))
        .gives(Atom),
    native("NotImplemented", "*values", |_, _| {
        Err(Fault::type_error("'NotImplementedType' object is not callable"))
    }),
    native("type.object.__new__", "cls, /, *arguments, **keywords", new),
    native("type.object.__init__", "self, /", |_, _| Ok(Value::NONE)).sees(&[Nothing]),
    native("type.object.__init_subclass__", "cls?, /", |_, _| Ok(Value::NONE)),
    native("type.object.__setattr__", "self, name, value, /", |heap, args| change(heap, args, set_anyway))
        .changes_first(),
    native("type.object.__eq__", "self, other, /", |heap, args| compared(heap, Equal, args)),
    native("type.object.__ne__", "self, other, /", |heap, args| compared(heap, NotEqual, args)),
    native("type.object.__lt__", "self, other, /", |heap, args| compared(heap, Less, args)),
    native("type.object.__le__", "self, other, /", |heap, args| compared(heap, LessOrEqual, args)),
    native("type.object.__gt__", "self, other, /", |heap, args| compared(heap, Greater, args)),
    native("type.object.__ge__", "self, other, /", |heap, args| compared(heap, GreaterOrEqual, args)),
    native("type.object.__hash__", "self, /", |heap, args| {
        Ok(heap.int(ops::python_hash(heap, args[0], false)?))
    }),
    native("type.object.__repr__", "self, /", |heap, args| text(heap, args[0], show::write_natural_repr)),
    native("type.object.__str__", "self, /", |heap, args| text(heap, args[0], show::write_natural_str)),
    native("_exception.__init__", "self, /, *arguments", |heap, args| {
        let (name, arguments) = (heap.str("args"), heap.tuple(&args.values[1..]));
        set_anyway(heap, args[0], name, arguments).map(|()| Value::NONE)
    })
    .changes_first(),
    native("_subclass", "name, base, members, fields, /", |heap, args| {
        let (name, fields) = (heap.expect_text(&args[0])?.to_owned(), heap.items(args[3]).to_vec());
        making::subclass(heap, &name, args[1], args[2], &fields)
    }),
    native("_is_class", "value, /", |_, args| Ok(Value::bool(args[0].is(Kind::Class)))).gives(Verdict),
    // The prelude gives these two only the names of special methods.
    native("_member", "cls, name, /", |heap, args| found(heap, args, Heap::member)),
    native("_own_member", "cls, name, /", |heap, args| found(heap, args, Heap::own_member)),
    native("_members", "cls, /", |heap, args| {
        let names: Vec<Value> =
            heap.own_members(expect_class(heap, args[0])?).map(|(name, _)| name).collect();
        Ok(heap.tuple(&names))
    }),
    native("_define", "cls, name, member?, /", |heap, args| {
        define(heap, expect_class(heap, args[0])?, args[1], args[2]).map(|()| Value::NONE)
    })
    .changes_first(),
    native("_has_nature", "cls, name, /", |heap, args| {
        Ok(Value::bool(
            args[0].is(Kind::Class) && heap.nature(args[0]).contains(nature_named(heap, args[1])?),
        ))
    })
    .gives(Verdict),
    native("_add_nature", "cls, name, /", add_nature).changes_first(),
    native("_describe", "cls, defaults, parameters, positional, compared, shown, /", describe)
        .changes_first(),
    native("_made", "cls, /, *arguments, **keywords", |heap, args| {
        made(heap, expect_class(heap, args[0])?, args)
    }),
    // What a frozen object would keep is worked out each time.
    native("_keep", "object, name, value, /", |heap, args| match heap.is_outside(args[0]) {
        true => Ok(Value::NONE),
        false => change(heap, args, set_anyway),
    })
    .changes_first(),
    native("_enumerated", "object, position, /", enumerated),
    native("_enlist", "cls, members, /", |heap, args| {
        heap.set_field(args[0], class::ITEMS, args[1]);
        Ok(Value::NONE)
    })
    .changes_first(),
    native("_caught", "exception, /", |heap, args| Ok(heap.raised_object(args[0]))),
    native("_refuse", "what, help, /", |heap, args| {
        Err(Fault::unsupported(heap.expect_text(&args[0])?).help(heap.expect_text(&args[1])?))
    }),
    native("_fail", "type, message, help, is_refusal, /", |heap, args| {
        let fault = if args[3] == Value::TRUE { Fault::refuse } else { Fault::raise };
        let kind = ExceptionType::of(args[0]).unwrap_or(ExceptionType::RuntimeError);
        Err(heap.as_text(&args[2]).into_iter().fold(fault(kind, heap.expect_text(&args[1])?), Fault::help))
    }),
    native("_library_error", "module, name, /", |heap, args| {
        let is_it = |kind: &&ExceptionType| {
            kind.module() == heap.as_text(&args[0]) && Some(kind.name()) == heap.as_text(&args[1])
        };
        Ok(ExceptionType::ALL.iter().find(is_it).map_or(Value::NONE, |kind| kind.value()))
    }),
];

fn expect_class(heap: &Heap, value: Value) -> Outcome {
    let complaint =
        || format!("this needs a class that the puzzle has defined, not '{}'", heap.type_name(value));
    if value.is(Kind::Class) { Ok(value) } else { Err(Fault::type_error(complaint())) }
}

/// A sentinel. It has a class of its own, which `type` shows as `object`.
fn object(heap: &mut Heap, _: Arguments) -> Outcome {
    let class = making::new_class(heap, "object", &[], Nature::CLOSED);
    Ok(heap.blank(class))
}

fn super_of(heap: &mut Heap, args: Arguments) -> Outcome {
    let (class, own) = (expect_class(heap, args[0])?, heap.class_of(args[1]).unwrap_or(args[1]));
    if !own.is(Kind::Class) || !heap.ancestry(own).any(|base| base == class) {
        return Err(Fault::type_error("super(type, obj): obj must be an instance or subtype of type"));
    }
    Ok(heap.wrap(Wrapper::Super, args.values))
}

/// An abstract method stays one under a further decorator.
fn wrapped(heap: &mut Heap, wrapper: Wrapper, function: Value) -> Outcome {
    if heap.wrapper(function) != Some(Wrapper::Abstract) {
        return Ok(heap.wrap(wrapper, &[function]));
    }
    let inner = heap.wrap(wrapper, &[heap.field(function, 0)]);
    Ok(heap.wrap(Wrapper::Abstract, &[inner]))
}

fn with_accessor(heap: &mut Heap, args: Arguments, position: usize) -> Outcome {
    if heap.wrapper(args[0]) != Some(Wrapper::Property) {
        return Err(Fault::type_error("this method needs a property"));
    }
    let mut accessors = Payload::from_slice(heap.payload(args[0]));
    accessors[position] = args[1];
    Ok(heap.wrap(Wrapper::Property, &accessors))
}

fn change(
    heap: &mut Heap,
    args: Arguments,
    set: fn(&mut Heap, Value, Value, Value) -> Outcome<()>,
) -> Outcome {
    heap.expect_text(&args[1])?;
    set(heap, args[0], heap.unwrapped(args[1]), args[2]).map(|()| Value::NONE)
}

fn set_anyway(heap: &mut Heap, object: Value, name: Value, value: Value) -> Outcome<()> {
    if object.is(Kind::Instance) {
        set_unchecked(heap, object, name, value)
    } else {
        set_attribute(heap, object, name, value)
    }
}

fn made(heap: &mut Heap, class: Value, args: Arguments) -> Outcome {
    let keywords: Vec<_> = args.named(0).given().into_iter().flat_map(|it| heap.table_entries(it)).collect();
    construct(heap, class, &args.values[1..], &keywords)
}

fn new(heap: &mut Heap, args: Arguments) -> Outcome {
    let (class, nature) = (expect_class(heap, args[0])?, heap.nature(args[0]));
    if nature.contains(Nature::RECORD) {
        return made(heap, class, args);
    } else if nature.contains(Nature::ABSTRACT | Nature::CHECKS_ABSTRACT) {
        let members = heap.ancestry(class).flat_map(|class| heap.own_members(class)).map(|(name, _)| name);
        let is_abstract = |name: &Value| {
            heap.member(class, *name).and_then(|it| heap.wrapper(it)) == Some(Wrapper::Abstract)
        };
        let mut names: Vec<String> =
            members.filter(is_abstract).map(|name| heap.text(&name).to_owned()).collect();
        names.sort();
        names.dedup();
        let (owner, plural) =
            (heap.text(&heap.payload(class)[class::NAME]), if names.len() > 1 { "s" } else { "" });
        let names = names.join(", ");
        return Err(Fault::type_error(format!(
            "Can't instantiate abstract class {owner} with abstract method{plural} {names}"
        )));
    }
    let instance = heap.blank(class);
    if nature.contains(Nature::EXCEPTION) {
        heap.fresh(instance)[1] = heap.tuple(&args.values[1..]);
    }
    Ok(instance)
}

fn compared(heap: &mut Heap, op: CompareOp, args: Arguments) -> Outcome {
    let declined = || find("", "NotImplemented").expect("it is in the table above");
    if op == NotEqual && heap.hook(args[0], "__eq__").is_some() {
        return Ok(Value::bool(!ops::compare(heap, Equal, args[0], args[1])?));
    }
    Ok(natural_comparison(heap, op, args[0], args[1], 0)?.map_or_else(declined, Value::bool))
}

fn text(heap: &mut Heap, object: Value, write: fn(&Heap, Value, &mut String) -> Outcome<()>) -> Outcome {
    let mut out = String::new();
    write(heap, object, &mut out)?;
    Ok(heap.str(&out))
}

/// `None` where there is no such member.
fn found(heap: &Heap, args: Arguments, find: fn(&Heap, Value, Value) -> Option<Value>) -> Outcome {
    Ok(args[0].is(Kind::Class).then(|| find(heap, args[0], args[1])).flatten().unwrap_or(Value::NONE))
}

fn nature_named(heap: &Heap, name: Value) -> Outcome<Nature> {
    Nature::from_name(heap.expect_text(&name)?)
        .ok_or_else(|| Fault::raise(ExceptionType::NameError, "no such nature"))
}

fn add_nature(heap: &mut Heap, args: Arguments) -> Outcome {
    let class = expect_class(heap, args[0])?;
    heap.check_writable(class)?;
    set_nature(heap, class, heap.nature(class) | nature_named(heap, args[1])?);
    heap.usage.has_lookalikes |= heap.nature(class).intersects(Nature::PROXY | Nature::DECIMAL);
    Ok(Value::NONE)
}

/// Says which fields are what. Each is given by its name, and `None` leaves a list as it is.
fn describe(heap: &mut Heap, args: Arguments) -> Outcome {
    let class = expect_class(heap, args[0])?;
    heap.check_writable(class)?;
    let position = |heap: &Heap, name: Value| {
        heap.position_of_field(class, name).ok_or_else(|| {
            Fault::unsupported(&format!("a field `{}` that is also a property", heap.text(&name)))
                .help("give them different names")
        })
    };
    for (name, default) in heap.table_entries(args[1]).collect::<Vec<_>>() {
        heap.set_field(heap.field(class, class::DEFAULTS), position(heap, name)? - 1, default);
    }
    for (field, names) in [(class::PARAMETERS, args[2]), (class::COMPARED, args[4]), (class::SHOWN, args[5])]
    {
        let Some(names) = heap.as_items(names) else { continue };
        let positions =
            names.iter().map(|&name| position(heap, name).map(Value::size)).collect::<Outcome<Payload>>()?;
        let positions = heap.tuple(&positions);
        heap.set_field(class, field, positions);
    }
    heap.set_field(class, class::POSITIONAL, args[3]);
    Ok(Value::NONE)
}

/// The member of an `Enum` that has this object's fields.
fn enumerated(heap: &mut Heap, args: Arguments) -> Outcome {
    let mut payload = Payload::from_slice(heap.payload(args[0]));
    if payload.pop() != Some(Value::NONE) {
        return Err(Fault::unsupported("giving a member of an `Enum` an attribute from outside")
            .help("set it in `__init__`"));
    }
    Ok(heap.make(Kind::Struct, args[1].as_size() as u32, &payload))
}
