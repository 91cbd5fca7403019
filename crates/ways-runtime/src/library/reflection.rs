//! Types as values: `type`, `isinstance`, `getattr` and the like.
//!
//! A type is a native that is marked as one, a `Class` or an `ExceptionType`.

use super::{Arguments, Native, OWNERS, find, native, owner_of, union_members};
use crate::classes::Nature;
use crate::library::Gives::{Method, Verdict};
use crate::library::Sight::Shape;
use crate::objects::{DictFlavour, ViewOf};
use crate::objects::{Moment, Wrapper};
use crate::ops::get_attribute;
use crate::{ExceptionType, Fault, Heap, Kind, MAX_NESTING, Outcome, Value};

pub(super) const NATIVES: &[Native] = &[
    native("type", "object, bases?, namespace?, /", type_builtin).sees(&[Shape]).a_type(),
    native("isinstance", "object, types, /", isinstance).gives(Verdict).sees(&[Shape]),
    native("issubclass", "type, types, /", issubclass),
    native("callable", "object, /", |heap, arguments| Ok(Value::bool(is_callable(heap, arguments[0]))))
        .sees(&[Shape]),
    native("getattr", "object, name, default?, /", getattr).gives(Method),
    native("hasattr", "object, name, /", hasattr),
    native("_types.NoneType", "", |_, _| Ok(Value::NONE)).a_type(),
    uncallable("_types.function"),
    uncallable("_types.builtin_function_or_method"),
    uncallable("_types.generator"),
    uncallable("_types.iterator"),
    uncallable("_types.dict_keys"),
    uncallable("_types.dict_values"),
    uncallable("_types.dict_items"),
    uncallable("_types.module"),
    uncallable("_types.UnionType"),
    uncallable("_types.method"),
    uncallable("_types.opaque"),
    uncallable("_types.annotation"),
    uncallable("_abstract.Callable"),
    uncallable("_abstract.Iterable"),
    uncallable("_abstract.Iterator"),
    uncallable("_abstract.Sized"),
    uncallable("_abstract.Container"),
    uncallable("_abstract.Collection"),
    uncallable("_abstract.Sequence"),
    uncallable("_abstract.Mapping"),
    uncallable("_abstract.MutableMapping"),
    uncallable("_abstract.Number"),
    uncallable("_abstract.Real"),
    uncallable("_abstract.Rational"),
    uncallable("_abstract.Integral"),
    native("_types.NamedTuple", "*values, **keywords", |_, _| Err(Fault::Defer(&"_named_tuple"))).a_type(),
    uncallable("_types.Generic"),
    native("_types.TypedDict", "*values, **keywords", |_, _| Ok(find("", "dict").unwrap_or(Value::NONE)))
        .a_type(),
];

/// A type that only `type(x)` can name.
const fn uncallable(name: &'static str) -> Native {
    native(name, "*values, **keywords", |_, _| Err(Fault::type_error("cannot create instances of this type")))
        .a_type()
}

pub(crate) fn is_type(value: Value) -> bool {
    match value.kind() {
        Kind::Native => Native::of(value).is_type,
        kind => matches!(kind, Kind::Class | Kind::ExceptionType),
    }
}

pub fn is_callable(heap: &Heap, value: Value) -> bool {
    is_type(value)
        || matches!(value.kind(), Kind::Function | Kind::Native)
        || matches!(
            heap.wrapper(value),
            Some(Wrapper::Bound | Wrapper::ComparisonKey | Wrapper::StaticMethod)
        )
        || heap.hook(value, "__call__").is_some()
}

/// The full name of the native that is the value's type, or for a record the type that it inherits from.
#[inline]
fn native_type_name(heap: &Heap, value: Value) -> &'static str {
    match value.kind() {
        Kind::Int | Kind::BigInt => "int",
        Kind::Bool => "bool",
        Kind::Float | Kind::Real => "float",
        Kind::Str => "str",
        Kind::Tuple | Kind::Record => "tuple",
        Kind::List => "list",
        Kind::Range => "range",
        Kind::Slice => "slice",
        Kind::Set => "set",
        Kind::FrozenSet => "frozenset",
        Kind::Fraction => "fractions.Fraction",
        Kind::Deque => "collections.deque",
        Kind::Complex => "complex",
        Kind::Bytes => "bytes",
        Kind::Array => {
            if heap.as_bytes(value).is_some() {
                "bytearray"
            } else {
                "array.array"
            }
        }
        Kind::Date => match heap.moment(value) {
            Moment::Date => "datetime.date",
            Moment::DateTime => "datetime.datetime",
            Moment::Time => "datetime.time",
        },
        Kind::TimeDelta => "datetime.timedelta",
        Kind::Dict => match heap.dict_flavour(value) {
            DictFlavour::Plain => "dict",
            DictFlavour::Counter => "collections.Counter",
            DictFlavour::Default => "collections.defaultdict",
            DictFlavour::Ordered => "collections.OrderedDict",
        },
        Kind::View => match heap.view_of(value) {
            ViewOf::Keys => "_types.dict_keys",
            ViewOf::Values => "_types.dict_values",
            ViewOf::Items => "_types.dict_items",
        },
        _ if is_type(value) => "type",
        Kind::None => "_types.NoneType",
        Kind::Function => "_types.function",
        Kind::Method if union_members(heap, value).is_some() => "_types.UnionType",
        Kind::Method
            if let name @ ("property" | "classmethod" | "staticmethod" | "super") = heap.type_name(value) =>
        {
            find("", name).map_or("", |native| Native::of(native).name)
        }
        Kind::Method if heap.type_name(value) == "method" => "_types.method",
        Kind::Native | Kind::Method => "_types.builtin_function_or_method",
        Kind::Generator => "_types.generator",
        Kind::Iterator => "_types.iterator",
        Kind::Module => "_types.module",
        _ => "_types.opaque",
    }
}

/// `type(value)`.
pub(crate) fn type_of(heap: &Heap, value: Value) -> Value {
    match value.kind() {
        Kind::Instance if heap.type_name(value) == "object" => {
            find("", "object").expect("it is in the tables")
        }
        Kind::Record | Kind::Instance | Kind::Struct => heap.field(value, 0),
        Kind::Exception => heap.exception_type(value).value(),
        _ => {
            let name = native_type_name(heap, value);
            let (module, name) = name.split_once('.').unwrap_or(("", name));
            find(module, name).expect("every kind has a type in the tables")
        }
    }
}

fn type_builtin(heap: &mut Heap, arguments: Arguments) -> Outcome {
    match *arguments.values {
        [value] => Ok(type_of(heap, value)),
        [_, _] => Err(Fault::type_error("type() takes 1 or 3 arguments")),
        _ => Err(Fault::unsupported("making a class with `type`").help("write a `class` statement")),
    }
}

/// Whether the native type of this name is `ancestor`, or inherits from it.
#[inline]
fn descends(name: &str, ancestor: Value) -> bool {
    let parent = match name {
        "bool" => "int",
        "collections.Counter" | "collections.defaultdict" | "collections.OrderedDict" => "dict",
        "datetime.datetime" => "datetime.date",
        _ => name,
    };
    ancestor.kind() == Kind::Native && [name, parent, "object"].contains(&Native::of(ancestor).name)
}

fn is_subtype(heap: &Heap, child: Value, ancestor: Value) -> bool {
    match (ExceptionType::of(child), ExceptionType::of(ancestor)) {
        (Some(child), Some(ancestor)) => child.is_a(ancestor),
        (Some(_), None) => descends("", ancestor),
        (_, Some(ancestor)) if child.is(Kind::Class) => {
            heap.exception_base(child).is_some_and(|it| it.is_a(ancestor))
        }
        _ if child.is(Kind::Class) => {
            let first = heap.plain_container(child).and_then(|members| heap.items(members).first().copied());
            let builtin = match first.map(|member| heap.unwrapped(member)) {
                Some(value) if !value.is_made() => native_type_name(heap, value),
                _ if heap.nature(child).contains(Nature::RECORD) => "tuple",
                _ => "",
            };
            heap.ancestry(child).any(|class| class == ancestor) || descends(builtin, ancestor)
        }
        _ => child.kind() == Kind::Native && descends(Native::of(child).name, ancestor),
    }
}

/// Whether a value is of one of the abstract types of `collections.abc` or `numbers`.
fn has_abilities(heap: &Heap, value: Value, name: &str) -> Option<bool> {
    use Kind::*;
    let (kind, has) = (value.kind(), |hook: &str| heap.hook(value, hook).is_some());
    let is_sequence = matches!(kind, Tuple | Record | List | Str | Range | Deque | Bytes | Array);
    let is_collection = is_sequence || matches!(kind, Dict | Set | FrozenSet | View);
    Some(match name {
        "Callable" => is_callable(heap, value),
        "Iterable" => is_collection || matches!(kind, Iterator | Generator) || has("__iter__"),
        "Iterator" => matches!(kind, Iterator | Generator) || has("__iter__") && has("__next__"),
        "Sized" => is_collection || has("__len__"),
        "Container" => is_collection || has("__contains__"),
        "Collection" => is_collection || has("__iter__") && has("__len__") && has("__contains__"),
        "Sequence" => is_sequence,
        "Mapping" | "MutableMapping" => kind == Dict,
        "Number" => heap.is_real_number(value) || kind == Complex,
        "Real" => kind.is_number(),
        "Rational" => kind.is_integer() || kind == Fraction,
        "Integral" => heap.unwrapped(value).kind().is_integer(),
        _ => return Option::None,
    })
}

/// Whether `test` holds for a type, or for any in a tuple of them, which may hold further tuples.
fn any_type(heap: &Heap, types: Value, depth: u32, test: &impl Fn(Value) -> bool) -> Outcome<bool> {
    if is_type(types) {
        let passes = test(types);
        if !passes && types.kind() == Kind::Native && Native::of(types).name == "_types.annotation" {
            return Err(Fault::unsupported("testing for a type of `typing` or `collections.abc`")
                .help("name the types themselves: `isinstance(x, (list, tuple))`"));
        }
        return Ok(passes);
    }
    let members = if types.is(Kind::Tuple) { Some(heap.items(types)) } else { union_members(heap, types) };
    let members =
        members.ok_or_else(|| Fault::type_error("arg 2 must be a type, a tuple of types, or a union"))?;
    if depth > MAX_NESTING {
        return Err(Fault::too_deep());
    }
    members.iter().try_fold(false, |found, &inner| Ok(found || any_type(heap, inner, depth + 1, test)?))
}

fn abstract_name(value: Value) -> Option<&'static str> {
    (value.kind() == Kind::Native).then(|| Native::of(value).name.strip_prefix("_abstract."))?
}

fn isinstance(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let value = arguments[0];
    let test = |ancestor: Value| match value.kind() {
        _ if let Some(name) = abstract_name(ancestor) => has_abilities(heap, value, name) == Some(true),
        Kind::Record | Kind::Exception | Kind::Instance | Kind::Struct => {
            is_subtype(heap, type_of(heap, value), ancestor)
        }
        _ => descends(native_type_name(heap, value), ancestor),
    };
    any_type(heap, arguments[1], 0, &test).map(Value::bool)
}

fn issubclass(heap: &mut Heap, arguments: Arguments) -> Outcome {
    if any_type(heap, arguments[1], 0, &|ancestor| abstract_name(ancestor).is_some()).unwrap_or(false) {
        return Err(
            Fault::unsupported("`issubclass` with an abstract type").help("test a value, with `isinstance`")
        );
    }
    let has_no_ancestors = arguments[1].is(Kind::Tuple) && heap.items(arguments[1]).is_empty();
    if !is_type(arguments[0]) && !has_no_ancestors {
        return Err(
            Fault::type_error("issubclass() arg 1 must be a class").help("for a value, use `isinstance`")
        );
    }
    any_type(heap, arguments[1], 0, &|ancestor| is_subtype(heap, arguments[0], ancestor)).map(Value::bool)
}

/// The attribute that the second argument names. Only an `AttributeError` is the inner error.
fn look_up(heap: &mut Heap, arguments: Arguments) -> Outcome<Outcome> {
    let name = heap.expect_text(&arguments[1])?.to_owned();
    if arguments[0].kind() == Kind::Module {
        return Err(
            Fault::unsupported("looking into a module by name").help(format!("write `module.{name}`"))
        );
    }
    match get_attribute(heap, arguments[0], &name) {
        Err(Fault::Raise(error)) if error.kind == ExceptionType::AttributeError => {
            Ok(Err(Fault::Raise(error)))
        }
        found => found.map(Ok),
    }
}

fn getattr(heap: &mut Heap, arguments: Arguments) -> Outcome {
    look_up(heap, arguments)?.or_else(|absent| arguments[2].given().ok_or(absent))
}

fn hasattr(heap: &mut Heap, arguments: Arguments) -> Outcome {
    Ok(Value::bool(look_up(heap, arguments)?.is_ok()))
}

fn find_method(owner: &str, name: &str) -> Option<Value> {
    let &(owner, parent) = OWNERS.iter().find(|&&(known, _)| known == owner)?;
    [owner, parent].into_iter().filter(|owner| !owner.is_empty()).find_map(|owner| find(owner, name))
}

/// The native behind `value.name(...)`, which takes the value as its first argument.
pub(crate) fn method_of(heap: &Heap, value: Value, name: &str) -> Option<Value> {
    find_method(OWNERS[owner_of(heap, value)].0, name)
}

/// An attribute that needs no binding: `str.upper`, `dict.fromkeys`, `{}.fromkeys`, `chain.from_iterable`.
pub(crate) fn type_attribute(heap: &Heap, value: Value, name: &str) -> Option<Value> {
    let owner = match value.kind() {
        Kind::Native if Native::of(value).name == "bool" => "int",
        Kind::Native
            if let "array.array" | "datetime.datetime" | "datetime.time" = Native::of(value).name =>
        {
            &format!("_{}", Native::of(value).short_name())
        }
        Kind::Native => Native::of(value).short_name(),
        Kind::Class if heap.nature(value).contains(Nature::RECORD) => "namedtuple",
        _ => OWNERS[owner_of(heap, value)].0,
    };
    find(&format!("type.{owner}"), name).or_else(|| find_method(owner, name).filter(|_| is_type(value)))
}
