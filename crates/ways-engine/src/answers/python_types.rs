//! The Python types that a [`Datum`] leaves out, so that the Python package can tell `[1]` from `(1,)`.

use ways_runtime::classes::{Nature, class};
use ways_runtime::objects::DictFlavour;
use ways_runtime::{Heap, Kind, Outcome, Value};

use super::answer::Datum;

/// The type of one `Sequence`, `Set`, `Dict` or `Other`.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub struct PythonType {
    /// Empty for something that only the interpreter can hold, such as a function.
    pub name: &'static str,
    /// What it takes, besides the items, to make the value again.
    pub details: Vec<Datum>,
}

impl PythonType {
    /// `None` for a value whose datum says it all.
    pub(crate) fn of(heap: &Heap, value: Value) -> Outcome<Option<PythonType>> {
        let full_name = || heap.field(heap.field(value, 0), class::FULL_NAME);
        let (name, details): (_, &[Value]) = match value.kind() {
            kind if kind.is_number() => return Ok(None),
            Kind::None | Kind::Str => return Ok(None),
            Kind::Tuple => ("tuple", &[]),
            Kind::List => ("list", &[]),
            Kind::Set => ("set", &[]),
            Kind::FrozenSet => ("frozenset", &[]),
            Kind::Dict => match heap.dict_flavour(value) {
                DictFlavour::Plain => ("dict", &[]),
                DictFlavour::Counter => ("Counter", &[]),
                DictFlavour::Ordered => ("OrderedDict", &[]),
                DictFlavour::Default => ("defaultdict", &[heap.dict_factory(value)]),
            },
            Kind::Deque => ("deque", &[heap.deque_max_length(value)]),
            Kind::Record => ("namedtuple", &[full_name(), heap.field(heap.field(value, 0), class::FIELDS)]),
            Kind::Struct if heap.has_nature(value, Nature::DECIMAL) => ("Decimal", &[heap.field(value, 3)]),
            Kind::Struct if heap.has_nature(value, Nature::ENUM) => {
                ("Enum", &[full_name(), heap.field(value, 2)])
            }
            Kind::Instance | Kind::Struct => ("object", &[full_name()]),
            Kind::Complex => ("complex", &[]),
            Kind::Bytes | Kind::Array => ("packed", &[]),
            Kind::Range => ("range", heap.payload(value)),
            Kind::Date => (["date", "datetime", "time"][heap.moment(value) as usize], heap.payload(value)),
            Kind::TimeDelta => ("timedelta", heap.payload(value)),
            _ => ("", &[]),
        };
        let details = details.iter().map(|&detail| Datum::of(heap, detail, &mut Vec::new(), &mut Vec::new()));
        Ok(Some(PythonType { name, details: details.collect::<Outcome<_>>()? }))
    }
}
