//! Makes classes, and their objects.

use smallvec::{SmallVec, smallvec};

use super::{Nature, class, is_hook_name};
use crate::objects::Wrapper;
use crate::{ExceptionType, Fault, Heap, Kind, Outcome, Value};

pub type Payload = SmallVec<[Value; 12]>;

/// The special methods that no operation here would call.
const UNHEEDED: &str = "__getattr__ __getattribute__ __setattr__ __delattr__ __del__ __get__ __set__ __delete__ \
    __set_name__ __instancecheck__ __subclasscheck__ __reduce__ __reduce_ex__ __getstate__ __setstate__";
/// Those that the engine would pass by on a named tuple.
const OF_TUPLES: &str = "__len__ __getitem__ __iter__ __contains__ __bool__ __reversed__";

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|other| other == name)
}

/// A class with no members, whose fields are all its parameters.
pub(crate) fn new_class(heap: &mut Heap, full_name: &str, fields: &[Value], nature: Nature) -> Value {
    let positions: Vec<Value> = (1..=fields.len()).map(Value::size).collect();
    let mut payload = [Value::NONE; class::SIZE];
    payload[class::NAME] = heap.str(full_name.rsplit('.').next().unwrap_or(full_name));
    payload[class::FULL_NAME] = heap.str(full_name);
    payload[class::FIELDS] = heap.tuple(fields);
    payload[class::DEFAULTS] = heap.make_filled(Kind::Tuple, 0, fields.len(), Value::UNBOUND);
    payload[class::NATURE] = Value::size(nature.bits() as usize);
    payload[class::PARAMETERS..=class::SHOWN].fill(heap.tuple(&positions));
    payload[class::POSITIONAL] = Value::size(fields.len());
    let serial = heap.next_serial();
    heap.make(Kind::Class, serial, &payload)
}

/// What a `class` statement makes. `fields` are names, each with its number among the program's cells.
pub(super) fn subclass(
    heap: &mut Heap,
    full_name: &str,
    base: Value,
    members: Value,
    fields: &[Value],
) -> Outcome {
    let (mut names, mut variables, mut nature) = (Vec::new(), Vec::new(), Nature::empty());
    if base.is(Kind::Class) {
        nature = heap.nature(base) & Nature::INHERITED;
        names.extend(heap.field_names(base));
        variables.extend(heap.items(heap.field(base, class::VARIABLES)));
    } else if ExceptionType::of(base).is_some() {
        nature = Nature::EXCEPTION;
        // The compiler ends the fields with this one.
        names.push(fields[fields.len() - 2]);
        variables.push(fields[fields.len() - 1]);
    }
    let inherited = names.len();
    for pair in fields[..fields.len() - 2].chunks_exact(2).filter(|_| !nature.contains(Nature::RECORD)) {
        if !names.iter().any(|name| heap.as_text(name) == heap.as_text(&pair[0])) {
            names.push(pair[0]);
            variables.push(pair[1]);
        }
    }
    let slots = heap.table_entries(members).find(|(name, _)| heap.text(name) == "__slots__");
    nature.set(Nature::CLOSED, slots.is_some() && (base == Value::NONE || nature.contains(Nature::CLOSED)));
    let new = new_class(heap, full_name, &names, nature);
    let variables = heap.tuple(&variables);
    for (field, value) in [(class::BASE, base), (class::VARIABLES, variables)] {
        heap.set_field(new, field, value);
    }
    if base.is(Kind::Class) {
        for field in class::PARAMETERS..=class::ITEMS {
            heap.set_field(new, field, heap.field(base, field));
        }
        for index in 0..inherited {
            let default = heap.field(heap.field(base, class::DEFAULTS), index);
            heap.set_field(heap.field(new, class::DEFAULTS), index, default);
        }
    }
    adopt(heap, new, members);
    for (index, name) in names.into_iter().enumerate().filter(|(_, name)| *name != Value::NONE) {
        if heap.member(new, name).is_some_and(|member| heap.wrapper(member) == Some(Wrapper::Property)) {
            heap.set_field(heap.field(new, class::FIELDS), index, Value::NONE);
        }
    }
    refresh(heap, new).map(|()| new)
}

fn adopt(heap: &mut Heap, class: Value, members: Value) {
    heap.set_field(class, class::MEMBERS, members);
    if heap.is_top_level_class(class) {
        heap.registry.classes.push(class);
    }
}

/// Gives a class a member, or takes it away if the value is `UNBOUND`.
pub(super) fn define(heap: &mut Heap, class: Value, name: Value, value: Value) -> Outcome<()> {
    heap.check_writable(class)?;
    if heap.field(class, class::MEMBERS) == Value::NONE {
        let members = heap.table(Kind::Dict, 0);
        adopt(heap, class, members);
    }
    let members = heap.field(class, class::MEMBERS);
    if value != Value::UNBOUND {
        heap.table_set(members, name, value)?;
    } else if heap.table_remove(members, name)?.is_none() {
        return Err(Fault::attribute_error(heap.text(&name)));
    }
    if super::is_special(heap.text(&name)) || value.is(Kind::Method) { refresh(heap, class) } else { Ok(()) }
}

pub(super) fn set_nature(heap: &mut Heap, class: Value, nature: Nature) {
    heap.set_field(class, class::NATURE, Value::size(nature.bits() as usize));
}

/// Works out what follows from a class's members.
fn refresh(heap: &mut Heap, class: Value) -> Outcome<()> {
    let mut nature = heap.nature(class) - Nature::DERIVED;
    for (key, member) in heap.ancestry(class).flat_map(|class| heap.own_members(class)) {
        let name = heap.text(&key);
        if is_among(UNHEEDED, name) {
            return Err(Fault::unsupported(&format!("`{name}`")).help("write a plain method, or a property"));
        } else if nature.contains(Nature::RECORD) && is_among(OF_TUPLES, name) {
            return Err(Fault::unsupported(&format!("a named tuple with its own `{name}`"))
                .help("make it a `@dataclass(frozen=True)`"));
        }
        let wrapper = heap.wrapper(member);
        nature |= match name {
            _ if heap.member(class, key) != Some(member) => continue,
            _ if wrapper == Some(Wrapper::Abstract) => Nature::ABSTRACT | Nature::HAS_CODE,
            "__hash__" if member == Value::NONE => Nature::UNHASHABLE,
            _ if !member.is_object() => continue,
            "__new__" => Nature::OWN_NEW,
            "__eq__" | "__ne__" => Nature::OWN_EQUALITY | Nature::HAS_CODE,
            "__lt__" | "__le__" | "__gt__" | "__ge__" => Nature::OWN_ORDER | Nature::HAS_CODE,
            "__hash__" => Nature::OWN_HASH | Nature::HAS_CODE,
            "__repr__" | "__str__" | "__format__" => Nature::OWN_TEXT | Nature::HAS_CODE,
            _ if is_hook_name(name) => Nature::HAS_CODE,
            _ if matches!(wrapper, Some(Wrapper::Property | Wrapper::CachedProperty)) => Nature::HAS_CODE,
            _ => continue,
        };
    }
    set_nature(heap, class, nature);
    Ok(())
}

/// What it takes to call a class.
pub enum Recipe {
    /// Only [`construct`].
    Native,
    /// This `__init__` on a [`Heap::blank`].
    Initialiser(Value),
    /// This function of the prelude, with the class before the arguments.
    Prelude(&'static str),
}

pub fn recipe_for(heap: &Heap, class: Value) -> Recipe {
    let nature = heap.nature(class);
    let is_abstract = nature.contains(Nature::ABSTRACT | Nature::CHECKS_ABSTRACT);
    if nature.contains(Nature::ENUM) {
        Recipe::Prelude("_member_of")
    } else if nature.contains(Nature::OWN_NEW) || nature.contains(Nature::EXCEPTION) || is_abstract {
        Recipe::Prelude("_construct")
    } else if nature.intersects(Nature::RECORD | Nature::PLAINLY_MADE) {
        Recipe::Native
    } else if nature.contains(Nature::BY_VALUE) && !heap.usage.tells_identities {
        Recipe::Prelude("_construct_by_value")
    } else {
        heap.member_named(class, "__init__").map_or(Recipe::Prelude("_construct"), Recipe::Initialiser)
    }
}

impl Heap {
    /// An `Instance` with no attributes.
    pub fn blank(&mut self, class: Value) -> Value {
        let (size, serial) = (self.field_names(class).len() + 2, self.next_serial());
        let instance = self.make_filled(Kind::Instance, serial, size, Value::UNBOUND);
        let payload = self.fresh(instance);
        (payload[0], payload[size - 1]) = (class, Value::NONE);
        instance
    }

    /// An object of the right kind for the class that its payload starts with. It goes on with the fields.
    pub fn object_of(&mut self, payload: &[Value]) -> Value {
        let nature = self.nature(payload[0]);
        if nature.contains(Nature::RECORD) {
            return self.make(Kind::Record, 0, payload);
        } else if nature.contains(Nature::BY_VALUE) && !self.usage.tells_identities
            || nature.contains(Nature::DECIMAL)
        {
            return self.make(Kind::Struct, 0, payload);
        }
        let instance = self.blank(payload[0]);
        self.fresh(instance)[..payload.len()].copy_from_slice(payload);
        instance
    }
}

/// An object whose fields are the arguments. Each keyword is a name, of kind `Str`, and a value.
pub fn construct(heap: &mut Heap, class: Value, values: &[Value], keywords: &[(Value, Value)]) -> Outcome {
    let (parameters, positional) =
        (heap.items(heap.field(class, class::PARAMETERS)), heap.field(class, class::POSITIONAL).as_size());
    if values.len() == positional
        && positional == heap.field_names(class).len()
        && keywords.is_empty()
        && parameters.is_sorted_by_key(|it| it.as_size())
    {
        let payload: Payload = [class].iter().chain(values).copied().collect();
        return Ok(heap.object_of(&payload));
    } else if values.len() > positional {
        return Err(bad_call(
            heap,
            class,
            &format!("takes {positional} arguments but {} were given", values.len()),
        ));
    }
    let mut payload: Payload = smallvec![Value::UNBOUND; 1 + heap.field_names(class).len()];
    payload[0] = class;
    parameters.iter().zip(values).for_each(|(position, &value)| payload[position.as_size()] = value);
    for &(keyword, value) in keywords {
        let position =
            heap.position_of_field(class, keyword).filter(|&it| parameters.contains(&Value::size(it)));
        let problem = match position {
            Some(position) if payload[position] == Value::UNBOUND => {
                payload[position] = value;
                continue;
            }
            Some(_) => "got multiple values for argument",
            None => "got an unexpected keyword argument",
        };
        return Err(bad_call(heap, class, &format!("{problem} '{}'", heap.text(&keyword))));
    }
    for (field, &default) in payload[1..].iter_mut().zip(heap.items(heap.field(class, class::DEFAULTS))) {
        *field = field.given().unwrap_or(default);
    }
    if let Some(position) = parameters.iter().find(|position| payload[position.as_size()] == Value::UNBOUND) {
        return Err(bad_call(
            heap,
            class,
            &format!("is missing the argument '{}'", name_at(heap, class, *position)),
        ));
    }
    Ok(heap.object_of(&payload))
}

pub(crate) fn name_at(heap: &Heap, class: Value, position: Value) -> &str {
    heap.as_text(&heap.field_names(class)[position.as_size() - 1]).unwrap_or("?")
}

#[cold]
fn bad_call(heap: &Heap, class: Value, problem: &str) -> Fault {
    let name = heap.text(&heap.payload(class)[class::NAME]);
    let parameters = heap.items(heap.field(class, class::PARAMETERS));
    let parameters: Vec<&str> = parameters.iter().map(|&position| name_at(heap, class, position)).collect();
    Fault::type_error(format!("{name}() {problem}"))
        .help(format!("it is called as `{name}({})`", parameters.join(", ")))
}
