//! The builtins, methods and modules that are written in Rust. Each file holds a table of [`Native`]s.
//!
//! A native's name says where Python finds it: `len` is a builtin, `math.gcd` is in a module, and
//! `list.append` is a method of the type whose [`Heap::type_name`] is `list`. A name that starts with `_` is
//! seen only by the prelude.

mod arrays;
mod builtins;
mod bytes;
mod collections;
mod complex;
mod constants;
mod copy;
mod dates;
mod deques;
mod dicts;
mod facts;
mod folds;
mod functools;
mod grids;
mod heaps;
mod itertools;
mod lists;
mod math;
mod moves;
mod native;
mod numbers;
mod operator;
mod patterns;
pub(crate) mod random;
mod receiver;
mod records;
mod reflection;
mod sets;
mod sorting;
mod strings;
mod system;
mod unions;
mod vocabulary;

use std::sync::LazyLock;

use hashbrown::HashMap;

use crate::objects::DictFlavour;
use crate::{Heap, Kind, Value};

pub use constants::{constant, constant_names, instead_of};
pub(crate) use dates::{date_field, write_date, write_strftime};
pub use facts::{Effect, Facts, Gives, Iterates, Sight};
pub use grids::{cells_around, steps_from_cell};
pub use moves::{frozen, frozen_result};
pub use native::{Arguments, Native, NativeFn, native};

pub use reflection::is_callable;
pub(crate) use reflection::{is_type, method_of, type_attribute, type_of};
pub(crate) use unions::{union_members, union_of};

/// No table may have more than 256 entries.
static TABLES: [&[Native]; 35] = [
    arrays::NATIVES,
    builtins::NATIVES,
    bytes::NATIVES,
    crate::classes::natives::NATIVES,
    complex::NATIVES,
    patterns::NATIVES,
    system::NATIVES,
    dates::clock::NATIVES,
    collections::NATIVES,
    copy::NATIVES,
    dates::NATIVES,
    deques::NATIVES,
    dicts::NATIVES,
    folds::NATIVES,
    functools::NATIVES,
    grids::NATIVES,
    heaps::NATIVES,
    itertools::NATIVES,
    lists::NATIVES,
    math::NATIVES,
    moves::NATIVES,
    numbers::NATIVES,
    operator::NATIVES,
    random::NATIVES,
    crate::reals::NATIVES,
    records::NATIVES,
    reflection::NATIVES,
    sets::NATIVES,
    sorting::NATIVES,
    strings::NATIVES,
    strings::case::NATIVES,
    strings::edit::NATIVES,
    strings::search::NATIVES,
    strings::split::NATIVES,
    vocabulary::NATIVES,
];

/// Every native, in a fixed order.
pub fn natives() -> impl Iterator<Item = (&'static str, Value)> {
    TABLES.iter().enumerate().flat_map(|(table, natives)| {
        natives.iter().enumerate().map(move |(index, native)| (native.name, Native::value(table, index)))
    })
}

/// Each native under its owner (a module, a type, or "" for a builtin) and its short name.
static BY_NAME: LazyLock<HashMap<(&str, &str), Value>> = LazyLock::new(|| {
    natives().map(|(name, value)| (name.rsplit_once('.').unwrap_or(("", name)), value)).collect()
});

pub fn find(owner: &str, name: &str) -> Option<Value> {
    BY_NAME.get(&(owner, name)).copied()
}

/// The types whose methods a value can have, each with the type that it inherits from.
const OWNERS: [(&str, &str); 28] = [
    ("", ""),
    ("int", ""),
    ("float", ""),
    ("Fraction", ""),
    ("str", ""),
    ("tuple", ""),
    ("namedtuple", "tuple"),
    ("list", ""),
    ("deque", ""),
    ("range", ""),
    ("slice", ""),
    ("set", "frozenset"),
    ("frozenset", ""),
    ("dict", ""),
    ("Counter", "dict"),
    ("defaultdict", "dict"),
    ("dict_keys", ""),
    ("date", ""),
    ("timedelta", ""),
    ("OrderedDict", "dict"),
    ("complex", ""),
    ("bytes", ""),
    ("bytearray", "bytes"),
    ("_array", ""),
    ("_datetime", "date"),
    ("_time", ""),
    ("property", ""),
    ("function", ""),
];

#[inline]
fn owner_of(heap: &Heap, value: Value) -> usize {
    match value.kind() {
        Kind::Int | Kind::Bool | Kind::BigInt => 1,
        Kind::Float => 2,
        Kind::Fraction => 3,
        Kind::Str => 4,
        Kind::Tuple => 5,
        Kind::Record => 6,
        Kind::List => 7,
        Kind::Deque => 8,
        Kind::Range => 9,
        Kind::Slice => 10,
        Kind::Set => 11,
        Kind::FrozenSet => 12,
        Kind::Dict => match heap.dict_flavour(value) {
            DictFlavour::Plain => 13,
            DictFlavour::Counter => 14,
            DictFlavour::Default => 15,
            DictFlavour::Ordered => 19,
        },
        Kind::View => 16,
        Kind::Date => [17, 24, 25][heap.moment(value) as usize],
        Kind::Complex => 20,
        Kind::Function => 27,
        Kind::Bytes => 21,
        Kind::Array => {
            if heap.as_bytes(value).is_some() {
                22
            } else {
                23
            }
        }
        Kind::Method if heap.wrapper(value) == Some(crate::objects::Wrapper::Property) => 26,
        Kind::TimeDelta => 18,
        _ => 0,
    }
}

/// The method of one name in every type, looked up once so that a call costs one index.
#[derive(Clone, Debug)]
pub struct Methods([Option<Value>; OWNERS.len()]);

impl Methods {
    pub fn named(name: &str) -> Methods {
        let find = |owner: &str| if owner.is_empty() { None } else { find(owner, name) };
        Methods(OWNERS.map(|(owner, parent)| find(owner).or_else(|| find(parent))))
    }

    #[inline]
    pub fn of(&self, heap: &Heap, receiver: Value) -> Option<Value> {
        self.0[owner_of(heap, receiver)]
    }

    pub fn all(&self) -> impl Iterator<Item = &'static Native> + '_ {
        self.0.iter().flatten().map(|&method| Native::of(method))
    }
}

/// The names of a value's methods, for "did you mean".
pub fn method_names(heap: &Heap, value: Value) -> impl Iterator<Item = &'static str> + use<> {
    let (owner, parent) = OWNERS[owner_of(heap, value)];
    natives()
        .filter_map(|(name, _)| name.rsplit_once('.'))
        .filter(move |&(prefix, _)| prefix == owner || prefix == parent)
        .map(|(_, name)| name)
}
