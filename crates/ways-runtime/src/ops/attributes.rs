//! `value.name`.
//!
//! An attribute that CPython has and `ways` lacks is refused, since an `AttributeError` could be caught, or
//! make `hasattr` give the wrong answer.

use crate::library::{Native, date_field, is_type, method_of, type_attribute};

use crate::objects::{DictFlavour, EXCEPTION_ARGUMENTS, FUNCTION_NAME};
use crate::{ExceptionType, Fault, Heap, Kind, Outcome, Value};

/// Each type's attributes in CPython that are no methods here. On a value, the fields among them are found first.
const NOT_METHODS: &[(&str, &str)] = &[
    ("bytes", "expandtabs"),
    ("bytearray", "expandtabs"),
    ("time", "dst fold fromisoformat max min resolution tzname utcoffset"),
    (
        "Decimal",
        "canonical compare compare_signal compare_total compare_total_mag conjugate copy_sign fma is_canonical \
 is_normal is_qnan is_snan is_subnormal logb logical_and logical_invert logical_or logical_xor max max_mag min \
 min_mag next_minus next_plus next_toward number_class radix remainder_near rotate same_quantum shift \
 to_eng_string real imag",
    ),
    (
        "Context",
        "Emax Emin traps flags capitals clamp add subtract multiply divide power quantize exp ln log10 clear_flags",
    ),
    ("Match", "lastgroup lastindex pos endpos regs"),
    ("odict_keys", "mapping"),
    ("odict_values", "mapping"),
    ("odict_items", "mapping"),
    ("array", "buffer_info byteswap fromfile tofile fromunicode tounicode"),
    (
        "datetime",
        "astimezone timestamp timetuple utctimetuple utcfromtimestamp fromtimestamp utcnow timetz tzname dst \
         utcoffset fold min max resolution fromisocalendar",
    ),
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
    ("function", "cache_info cache_parameters func args keywords"),
];

/// `value.name`, for anything but a module: a field, a bound `Method`, or a type's own (`str.upper`, `dict.fromkeys`).
pub fn get_attribute(heap: &mut Heap, value: Value, name: &str) -> Outcome {
    if value.is(Kind::Real) {
        return Err(heap.misuse_of(value, "an attribute of"));
    } else if matches!(
        value.kind(),
        Kind::Record | Kind::Instance | Kind::Struct | Kind::Class | Kind::Method
    ) {
        let name = heap.str(name);
        if let Some(found) = crate::classes::attributes::attribute(heap, value, name)? {
            return Ok(found);
        }
    }
    if let Some(field) = field(heap, value, name) {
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
        (Complex, "real") => heap.float(heap.as_complex(value)?.re),
        (Complex, "imag") => heap.float(heap.as_complex(value)?.im),
        (Array, "typecode") if let crate::objects::Element::Code(code) = heap.element(value) => {
            Value::char(code.into())
        }
        (Array, "itemsize") if heap.as_bytes(value).is_none() => Value::size(heap.element(value).size()),
        (Exception, "code") if heap.exception_type(value) == crate::ExceptionType::SystemExit => {
            heap.items(heap.field(value, EXCEPTION_ARGUMENTS)).first().copied().unwrap_or(Value::NONE)
        }
        (Method, "fget" | "fset") if heap.type_name(value) == "property" => {
            heap.field(value, usize::from(name == "fset"))
        }
        (Method, "__self__") => heap.as_bound(value)?[1],
        (_, "__class__") => crate::library::type_of(heap, value),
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
        (Date | TimeDelta | Native, _) if let Some(field) = date_field(heap, value, name) => field,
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
        Kind::Class => Some(heap.text(&heap.payload(value)[0])),
        Kind::Native => Some(Native::of(value).short_name()),
        Kind::Method => name_of(heap, heap.field(value, 0)),
        _ => ExceptionType::of(value).map(ExceptionType::name),
    }
}

/// What a named tuple and its type both have.
fn record_type_attribute(heap: &mut Heap, value: Value, name: &str) -> Outcome<Option<Value>> {
    let record_type = if value.is(Kind::Record) { heap.field(value, 0) } else { value };
    if !record_type.is(Kind::Class) || !heap.nature(record_type).contains(crate::classes::Nature::RECORD) {
        return Ok(None);
    }
    let (names, defaults) = (heap.field(record_type, 1), heap.field(record_type, 2));
    Ok(match name {
        "_fields" => Some(names),
        "_make" => {
            crate::library::find("namedtuple", name).map(|make| heap.make(Kind::Method, 0, &[make, value]))
        }
        "_field_defaults" => {
            let dict = heap.table(Kind::Dict, 0);
            for index in 0..heap.items(names).len() {
                if let Some(default) = heap.field(defaults, index).given() {
                    heap.table_set(dict, heap.field(names, index), default)?;
                }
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
    // The special methods that an object lacks, it lacks in CPython too.
    let is_known_to_lack = value.is_made()
        && !"__dict__ __doc__ __module__ __annotations__ __slots__ __format__ __sizeof__ __dir__"
            .contains(name);
    let is_special = crate::classes::is_special(name) && !is_known_to_lack;
    if name == "__enter__" || name == "__exit__" {
        return Fault::type_error(format!("'{owner}' object does not support the context manager protocol"));
    }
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
