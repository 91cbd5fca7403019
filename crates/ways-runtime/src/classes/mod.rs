//! Classes and their objects.
//!
//! An object is its class, and then one word for each of the class's fields, which is `UNBOUND` until it is set. The
//! fields are those that the `class` statement names. An `Instance` ends with a dict of any others, or `None`.
//!
//! What `@dataclass`, `Enum` and `NamedTuple` give a class is done here, by its [`Nature`]. A **hook** is a special
//! method that is written in Python, which an operation has to [consult](crate::consult).

pub(crate) mod attributes;
pub(crate) mod comparing;
pub(crate) mod making;
pub(crate) mod natives;
pub(crate) mod operators;

pub use attributes::{Found, find_attribute, set_attribute};
pub use making::{Payload, Recipe, construct, recipe_for};

use crate::objects::Wrapper;
use crate::{Fault, Heap, Kind, Outcome, Value};

/// The layout of a class. Its detail counts the classes of the top level, and is 0 for one that a run has made.
pub mod class {
    pub const NAME: usize = 0;
    /// Their names. That of one which a property hides is `None`.
    pub const FIELDS: usize = 1;
    /// For each field, its default or `UNBOUND`.
    pub const DEFAULTS: usize = 2;
    /// A class, a type of exception, or `None`.
    pub const BASE: usize = 3;
    pub const NATURE: usize = 4;
    /// For each field of an `Instance`, its number among the program's cells.
    pub const VARIABLES: usize = 5;
    /// These three are tuples of the positions of fields.
    pub const PARAMETERS: usize = 6;
    pub const COMPARED: usize = 7;
    pub const SHOWN: usize = 8;
    /// How many of the parameters may be passed without a name.
    pub const POSITIONAL: usize = 9;
    /// The members of an `Enum`, or `None`.
    pub const ITEMS: usize = 10;
    /// With its module, and the functions and classes around it.
    pub const FULL_NAME: usize = 11;
    /// A dict, or `None`.
    pub const MEMBERS: usize = 12;
    pub const SIZE: usize = 13;
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Nature: u32 {
        /// Its objects are of kind `Record`.
        const RECORD = 1;
        const ENUM = 1 << 1;
        /// An object can be used as the number or the string in its first field.
        const PROXY = 1 << 2;
        /// And `str` gives the text of that.
        const PLAIN_TEXT = 1 << 3;
        /// Its fields start with a coefficient and a power of ten.
        const DECIMAL = 1 << 4;
        /// Its first field is `args`.
        const EXCEPTION = 1 << 5;
        const FROZEN = 1 << 6;
        const EQUAL_BY_FIELDS = 1 << 7;
        const ORDERED_BY_FIELDS = 1 << 8;
        const HASHED_BY_FIELDS = 1 << 9;
        const SHOWN_BY_FIELDS = 1 << 10;
        /// It has only `__slots__`.
        const CLOSED = 1 << 11;
        /// It refuses to make objects while it has an abstract method.
        const CHECKS_ABSTRACT = 1 << 12;
        const INHERITED = (1 << 13) - 1;

        // These hold only for the class that `@dataclass` was given.
        /// Nothing but its parameters goes into an object.
        const PLAINLY_MADE = 1 << 13;
        const BY_VALUE = 1 << 14;

        // These are worked out from the members.
        const UNHASHABLE = 1 << 15;
        const OWN_EQUALITY = 1 << 16;
        const OWN_ORDER = 1 << 17;
        const OWN_HASH = 1 << 18;
        const OWN_TEXT = 1 << 19;
        /// It has a hook or a property.
        const HAS_CODE = 1 << 20;
        const OWN_NEW = 1 << 21;
        const ABSTRACT = 1 << 22;
        const DERIVED = (1 << 23) - (1 << 15);

        const OWN_COMPARISON = Self::OWN_EQUALITY.bits() | Self::OWN_ORDER.bits();
    }
}

/// What the program's source shows that it may do with objects.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub has_hooks: bool,
    /// It defines `__hash__`, whose numbers have to agree with those of other keys.
    pub hashes_as_python: bool,
    /// It could tell two equal frozen objects apart, so that none can be a `Struct`.
    pub tells_identities: bool,
    /// It has made something of another type that may equal an integer or a string, such as a complex number.
    pub has_lookalikes: bool,
    /// It names `NotImplemented`.
    pub may_decline: bool,
    pub sums: crate::ops::Sums,
}

#[derive(Clone, Default)]
pub(crate) struct Registry {
    /// Those of the top level's classes that have members.
    pub classes: Vec<Value>,
    serial: u32,
}

/// Whether the name has two underscores on each side.
pub fn is_special(name: &str) -> bool {
    name.len() > 4 && name.starts_with("__") && name.ends_with("__")
}

/// Whether a member of this name is run by some operation on an object, without being named.
pub fn is_hook_name(name: &str) -> bool {
    const OTHERS: &str = "__init__ __post_init__ __new__ __init_subclass__ __class_getitem__ __slots__ \
        __match_args__ __doc__ __annotated__ __dataclass_fields__ __factories__ __generated__ __members__ __mixed__";
    is_special(name) && !OTHERS.split(' ').any(|other| other == name)
}

impl Heap {
    /// The detail for a new class or instance. Only the top level numbers them, since a key must not.
    pub(crate) fn next_serial(&mut self) -> u32 {
        if self.floor() > 0 {
            return 0;
        }
        self.registry.serial = self.registry.serial % ((1 << 24) - 1) + 1;
        self.registry.serial
    }

    #[inline]
    pub fn is_top_level_class(&self, value: Value) -> bool {
        value.is(Kind::Class) && self.detail(value) != 0
    }

    /// The top level's classes that have members.
    pub fn top_level_classes(&self) -> &[Value] {
        &self.registry.classes
    }

    #[inline]
    pub fn class_of(&self, value: Value) -> Option<Value> {
        (value.is_made() || value.is(Kind::Record)).then(|| self.field(value, 0))
    }

    #[inline]
    pub fn nature(&self, class: Value) -> Nature {
        Nature::from_bits_retain(self.field(class, class::NATURE).as_size() as u32)
    }

    /// Whether the value is an object whose class has any of these.
    #[inline]
    pub fn has_nature(&self, value: Value, any: Nature) -> bool {
        self.class_of(value).is_some_and(|class| self.nature(class).intersects(any))
    }

    #[inline]
    pub fn field_names(&self, class: Value) -> &[Value] {
        self.payload(self.field(class, class::FIELDS))
    }

    /// The position in its payload of an object's field, if the name is the very word that the compiler gave the class.
    #[inline(always)]
    pub fn quick_position(&self, object: Value, name: Value) -> Option<usize> {
        Some(1 + self.field_names(self.class_of(object)?).iter().position(|&field| field == name)?)
    }

    /// The position of a field in the payload of the class's objects.
    #[inline]
    pub fn position_of_field(&self, class: Value, name: Value) -> Option<usize> {
        let is_it = |field: &Value| {
            *field == name
                || name.is_object() && field.is_object() && self.payload(*field) == self.payload(name)
        };
        Some(1 + self.field_names(class).iter().position(is_it)?)
    }

    /// For an `Instance` that may change: the number among the program's cells of each field.
    #[inline]
    pub fn field_variables(&self, instance: Value) -> &[Value] {
        let class = self.field(instance, 0);
        if self.nature(class).contains(Nature::FROZEN) {
            &[]
        } else {
            self.items(self.field(class, class::VARIABLES))
        }
    }

    /// The names and values of an object's own attributes.
    pub fn attributes_of(&self, object: Value) -> impl Iterator<Item = (Value, Value)> + '_ {
        let (names, payload) = (self.field_names(self.field(object, 0)), &self.payload(object)[1..]);
        let extras = payload.get(names.len()).and_then(|extras| extras.some());
        let fields =
            names.iter().copied().zip(payload.iter().copied()).filter(|&(_, value)| value != Value::UNBOUND);
        fields.chain(extras.into_iter().flat_map(|extras| self.table_entries(extras)))
    }

    /// A field that an operation is about to look at. It may be `UNBOUND`.
    #[inline]
    pub(crate) fn known_field(&self, object: Value, position: usize) -> Outcome {
        let value = self.field(object, position);
        if value.is_stand_in() { Err(Fault::Forgotten(position as u32, object)) } else { Ok(value) }
    }

    /// The class, and then those that it inherits from.
    pub fn ancestry(&self, class: Value) -> impl Iterator<Item = Value> + '_ {
        let base = |&class: &Value| Some(self.field(class, class::BASE)).filter(|base| base.is(Kind::Class));
        std::iter::successors(Some(class), base)
    }

    /// The type of exception that the class derives from.
    pub fn exception_base(&self, class: Value) -> Option<crate::ExceptionType> {
        crate::ExceptionType::of(self.field(self.ancestry(class).last()?, class::BASE))
    }

    /// The names and values of a class's own members.
    pub fn own_members(&self, class: Value) -> impl Iterator<Item = (Value, Value)> + '_ {
        self.field(class, class::MEMBERS).some().into_iter().flat_map(|members| self.table_entries(members))
    }

    #[inline]
    pub fn own_member(&self, class: Value, name: Value) -> Option<Value> {
        self.table_get(self.field(class, class::MEMBERS).some()?, name).ok()?
    }

    /// A member of the class, or of one that it inherits from.
    #[inline]
    pub fn member(&self, class: Value, name: Value) -> Option<Value> {
        self.ancestry(class).find_map(|class| self.own_member(class, name))
    }

    /// The same, without making a string of the name.
    pub fn member_named(&self, class: Value, name: &str) -> Option<Value> {
        if let Some(name) = Value::short_str(name) {
            return self.member(class, name);
        }
        let mut members = self.ancestry(class).flat_map(|class| self.own_members(class));
        members.find(|(key, _)| key.is_object() && self.text(key) == name).map(|(_, member)| member)
    }

    /// The special method of this name, if the value is an object whose class has one in Python.
    pub fn hook(&self, value: Value, name: &str) -> Option<Value> {
        let class = self.class_of(value).filter(|&class| self.nature(class).contains(Nature::HAS_CODE))?;
        self.member_named(class, name).filter(|member| member.is_object())
    }

    /// The members that run without being named: at an operation on an object, or at a call of the class.
    pub fn implicit_members(&self, class: Value) -> impl Iterator<Item = Value> + '_ {
        // What `@dataclass` gives as `__init__` only calls the other two.
        let is_implicit = move |owner: Value, name: &str, member: Value| match name {
            "__init__" => self.own_members(owner).all(|(name, _)| self.text(&name) != "__generated__"),
            "__post_init__" | "__factories__" | "__new__" | "_missing_" => true,
            _ => {
                is_hook_name(name)
                    || matches!(self.wrapper(member), Some(Wrapper::Property | Wrapper::CachedProperty))
            }
        };
        let members =
            self.ancestry(class).flat_map(|owner| self.own_members(owner).map(move |it| (owner, it)));
        members
            .filter(move |(owner, (name, member))| is_implicit(*owner, self.text(name), *member))
            .map(|(_, it)| it.1)
    }

    /// What an `IntEnum` or a `StrEnum` stands for. Any other value is itself.
    #[inline]
    pub fn unwrapped(&self, value: Value) -> Value {
        if value.is(Kind::Struct) && self.has_nature(value, Nature::PROXY) {
            self.field(value, 1)
        } else {
            value
        }
    }

    /// The tuple of an `Enum`'s members, or the string of a member of a `StrEnum`.
    pub fn plain_container(&self, value: Value) -> Option<Value> {
        match value.kind() {
            Kind::Class => self.field(value, class::ITEMS).some(),
            Kind::Struct => Some(self.unwrapped(value)).filter(|text| text.kind() == Kind::Str),
            _ => None,
        }
    }

    /// As `__qualname__` gives it.
    pub(crate) fn qualified_name(&self, class: Value) -> &str {
        let full = self.text(&self.payload(class)[class::FULL_NAME]);
        full.split_once('.').map_or(full, |(_, name)| name)
    }
}
