//! `value.name`.
//!
//! An attribute that CPython has and `ways` lacks is refused, since an `AttributeError` could be caught, or
//! make `hasattr` give the wrong answer.

use crate::library::{Native, date_field, is_type, method_of, type_attribute};
use crate::objects::{DictFlavour, EXCEPTION_ARGUMENTS, FUNCTION_NAME};
use crate::{ExceptionType, Fault, Heap, Kind, Outcome, Value};

/// Each type's attributes in CPython that are no methods here. On a value, the fields among them are found first.
const NOT_METHODS: [(&str, &str); 16] = [
    ("str", "encode"),
    ("int", "to_bytes from_bytes conjugate as_integer_ratio numerator denominator real imag"),
    ("bool", "to_bytes from_bytes conjugate as_integer_ratio numerator denominator real imag"),
    ("float", "hex fromhex conjugate as_integer_ratio real imag"),
    ("Fraction", "from_decimal from_float conjugate as_integer_ratio numerator denominator real imag"),
    ("range", "start stop step"),
    ("slice", "start stop step"),
    ("deque", "maxlen"),
    ("defaultdict", "default_factory"),
    ("generator", "send throw close gi_code gi_frame gi_running gi_suspended gi_yieldfrom"),
    ("dict_keys", "mapping"),
    ("dict_values", "mapping"),
    ("dict_items", "mapping"),
    (
        "date",
        "ctime fromisocalendar fromisoformat fromtimestamp isocalendar timetuple today min max resolution \
         year month day",
    ),
    ("timedelta", "days seconds microseconds total_seconds min max resolution"),
    ("function", "cache_info cache_clear cache_parameters func args keywords"),
];

/// `value.name`, for anything but a module: a field, a bound `Method`, or a type's own (`str.upper`, `dict.fromkeys`).
pub fn get_attribute(heap: &mut Heap, value: Value, name: &str) -> Outcome {
    if value.is(Kind::Real) {
        return Err(heap.misuse_of(value, "an attribute of"));
    } else if let Some(field) = field(heap, value, name) {
        return Ok(field);
    }
    if let Some(method) = method_of(heap, value, name) {
        return Ok(heap.make(Kind::Method, 0, &[method, value]));
    }
    if let Some(attribute) = record_type_attribute(heap, value, name)? {
        return Ok(attribute);
    }
    type_attribute(heap, value, name).ok_or_else(|| no_attribute(heap, value, name))
}

fn field(heap: &mut Heap, value: Value, name: &str) -> Option<Value> {
    use Kind::*;
    Some(match (value.kind(), name) {
        (Record, _) => {
            let names = heap.items(heap.field(heap.field(value, 0), 1));
            heap.items(value)[names.iter().position(|field| heap.text(field) == name)?]
        }
        (Int | BigInt, "numerator" | "real") | (Float | Fraction, "real") => value,
        (Bool, "numerator" | "real") => Value::small(value.as_small_or_bool()?),
        (Int | BigInt | Bool, "denominator") => Value::ONE,
        (Int | BigInt | Bool | Fraction, "imag") => Value::ZERO,
        (Float, "imag") => heap.float(0.0),
        (Fraction, "numerator") | (Range | Slice, "start") => heap.field(value, 0),
        (Fraction, "denominator") | (Range | Slice, "stop") => heap.field(value, 1),
        (Range | Slice, "step") => heap.field(value, 2),
        (Deque, "maxlen") => heap.deque_max_length(value),
        (Dict, "default_factory") if heap.dict_flavour(value) == DictFlavour::Default => {
            heap.dict_factory(value)
        }
        (Exception, "args") => heap.field(value, EXCEPTION_ARGUMENTS),
        (Exception, "value") if heap.exception_type(value) == crate::ExceptionType::StopIteration => {
            heap.items(heap.field(value, EXCEPTION_ARGUMENTS)).first().copied().unwrap_or(Value::NONE)
        }
        (Exception, "month") if heap.exception_type(value) == crate::ExceptionType::IllegalMonthError => {
            *heap.items(heap.field(value, EXCEPTION_ARGUMENTS)).first()?
        }
        (Date | TimeDelta, _) => date_field(heap, value, name)?,
        (_, "__name__") => {
            let name = name_of(heap, value)?.to_owned();
            heap.str(&name)
        }
        _ => return Option::None,
    })
}

/// The `__name__` of a function or a type.
fn name_of(heap: &Heap, value: Value) -> Option<&str> {
    match value.kind() {
        Kind::Function => Some(heap.text(&heap.payload(value)[FUNCTION_NAME])),
        Kind::RecordType => heap.text(&heap.payload(value)[0]).rsplit('.').next(),
        Kind::Native => Some(Native::of(value).short_name()),
        Kind::Method => name_of(heap, heap.field(value, 0)),
        _ => ExceptionType::of(value).map(ExceptionType::name),
    }
}

/// What a named tuple and its type both have.
fn record_type_attribute(heap: &mut Heap, value: Value, name: &str) -> Outcome<Option<Value>> {
    let record_type = if value.is(Kind::Record) { heap.field(value, 0) } else { value };
    if !record_type.is(Kind::RecordType) {
        return Ok(None);
    }
    let (names, defaults) = (heap.field(record_type, 1), heap.field(record_type, 2));
    Ok(match name {
        "_fields" => Some(names),
        "_make" => {
            crate::library::find("namedtuple", name).map(|make| heap.make(Kind::Method, 0, &[make, value]))
        }
        "_field_defaults" => {
            let count = heap.items(defaults).len();
            let (dict, first) = (heap.table(Kind::Dict, count), heap.items(names).len() - count);
            for index in 0..count {
                heap.table_set(dict, heap.field(names, first + index), heap.field(defaults, index))?;
            }
            Some(dict)
        }
        _ if heap.items(names).iter().any(|field| heap.text(field) == name) => {
            let fault = Fault::unsupported("a field of a named tuple's type");
            return Err(fault.help(format!("write `lambda item: item.{name}`")));
        }
        _ => None,
    })
}

#[cold]
fn no_attribute(heap: &Heap, value: Value, name: &str) -> Fault {
    let own_name = name_of(heap, value).filter(|_| is_type(value));
    let owner = own_name.unwrap_or(heap.type_name(value));
    let is_special = name.len() > 4 && name.starts_with("__") && name.ends_with("__");
    let is_in_cpython =
        NOT_METHODS.iter().any(|&(of, names)| of == owner && names.split(' ').any(|known| known == name))
            || value.is(Kind::Exception) && matches!(name, "with_traceback" | "add_note");
    if is_special || is_in_cpython {
        let fault = Fault::unsupported(&format!("`{owner}.{name}`"));
        return if is_special {
            fault.help("use the operator or the builtin that stands for it")
        } else {
            fault
        };
    }
    let fault = Fault::raise(
        ExceptionType::AttributeError,
        match own_name {
            Some(_) => format!("type object '{owner}' has no attribute '{name}'"),
            None => format!("'{owner}' object has no attribute '{name}'"),
        },
    );
    if value == Value::NONE {
        fault.help("a method that changes a list or a set, such as `sort`, gives `None`")
    } else {
        fault
    }
}
