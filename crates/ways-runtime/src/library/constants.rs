//! The constants of the modules, and the names that they lack.

use std::f64::consts;

use super::dates::{DAY_NAMES, MONTH_NAMES, YEARS, abbreviated};
use crate::{ExceptionType, Heap, Value};

#[derive(Clone, Copy)]
enum Constant {
    Int(i64),
    Float(f64),
    /// These pieces, joined.
    Text(&'static [&'static str]),
    Exception(ExceptionType),
    /// A native that goes by another name too.
    Alias(&'static str),
    Version,
    Arguments,
    FloatInfo,
    Names(&'static [&'static str]),
    ShortNames(&'static [&'static str]),
}

use Constant::*;

const LOWERCASE: &str = "abcdefghijklmnopqrstuvwxyz";
const UPPERCASE: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const DIGITS: &str = "0123456789";
const PUNCTUATION: &str = r##"!"#$%&'()*+,-./:;<=>?@[\]^_`{|}~"##;
const WHITESPACE: &str = " \t\n\r\x0b\x0c";

const CONSTANTS: &[(&str, &str, Constant)] = &[
    ("math", "pi", Float(consts::PI)),
    ("math", "e", Float(consts::E)),
    ("math", "tau", Float(consts::TAU)),
    ("math", "inf", Float(f64::INFINITY)),
    ("math", "nan", Float(f64::NAN)),
    ("string", "ascii_lowercase", Text(&[LOWERCASE])),
    ("string", "ascii_uppercase", Text(&[UPPERCASE])),
    ("string", "ascii_letters", Text(&[LOWERCASE, UPPERCASE])),
    ("string", "digits", Text(&[DIGITS])),
    ("string", "hexdigits", Text(&[DIGITS, "abcdefABCDEF"])),
    ("string", "octdigits", Text(&["01234567"])),
    ("string", "punctuation", Text(&[PUNCTUATION])),
    ("string", "whitespace", Text(&[WHITESPACE])),
    ("string", "printable", Text(&[DIGITS, LOWERCASE, UPPERCASE, PUNCTUATION, WHITESPACE])),
    ("calendar", "MONDAY", Int(0)),
    ("calendar", "TUESDAY", Int(1)),
    ("calendar", "WEDNESDAY", Int(2)),
    ("calendar", "THURSDAY", Int(3)),
    ("calendar", "FRIDAY", Int(4)),
    ("calendar", "SATURDAY", Int(5)),
    ("calendar", "SUNDAY", Int(6)),
    ("calendar", "IllegalMonthError", Exception(ExceptionType::IllegalMonthError)),
    ("calendar", "day_name", Names(&DAY_NAMES)),
    ("calendar", "day_abbr", ShortNames(&DAY_NAMES)),
    ("calendar", "month_name", Names(&MONTH_NAMES)),
    ("calendar", "month_abbr", ShortNames(&MONTH_NAMES)),
    ("sys", "maxsize", Int(i64::MAX)),
    ("sys", "maxunicode", Int(char::MAX as i64)),
    ("sys", "byteorder", Text(&["little"])),
    ("sys", "version_info", Version),
    ("sys", "float_info", FloatInfo),
    ("sys", "argv", Arguments),
    ("array", "typecodes", Text(&[crate::objects::Element::CODES])),
    ("typing", "List", Alias("list")),
    ("typing", "Dict", Alias("dict")),
    ("typing", "Set", Alias("set")),
    ("typing", "FrozenSet", Alias("frozenset")),
    ("typing", "Tuple", Alias("tuple")),
    ("typing", "Text", Alias("str")),
    ("typing", "Counter", Alias("collections.Counter")),
    ("typing", "DefaultDict", Alias("collections.defaultdict")),
    ("typing", "OrderedDict", Alias("collections.OrderedDict")),
    ("typing", "Deque", Alias("collections.deque")),
    ("typing", "NamedTuple", Alias("_types.NamedTuple")),
    ("typing", "TypedDict", Alias("_types.TypedDict")),
    ("typing", "Generic", Alias("_types.Generic")),
    ("typing", "Protocol", Alias("_types.Generic")),
    ("datetime", "MINYEAR", Int(*YEARS.start())),
    ("datetime", "MAXYEAR", Int(*YEARS.end())),
];

/// The names of types that mean nothing outside annotations, or only to `isinstance`.
const TYPE_NAMES: [(&str, &str); 4] = [
    ("typing", ABSTRACT_TYPES),
    (
        "typing",
        "AbstractSet Annotated Any AnyStr BinaryIO ChainMap ClassVar Concatenate Final IO Literal LiteralString Match Never \
         NoReturn NotRequired Optional Pattern ReadOnly Required Self SupportsAbs SupportsBytes SupportsComplex SupportsFloat \
         SupportsIndex SupportsInt SupportsRound TextIO Type TypeAlias TypeGuard TypeIs Union Unpack",
    ),
    ("collections.abc", ABSTRACT_TYPES),
    ("numbers", "Complex Integral Number Rational Real"),
];
const ABSTRACT_TYPES: &str = "AsyncGenerator AsyncIterable AsyncIterator Awaitable Callable Collection Container Coroutine \
    Generator Hashable ItemsView Iterable Iterator KeysView Mapping MappingView MutableMapping MutableSequence MutableSet \
    Reversible Sequence Set Sized ValuesView";

/// What CPython's modules have and ours lack, with what to write instead. `*` stands for whatever else is asked for.
const LACKING: &[(&str, &str, &str)] = &[
    ("sys", "stdin", "give the puzzle a parameter, and pass it as `name=value` or `name=@path`"),
    ("sys", "path modules", "a puzzle can import the .py files in its own folder"),
    ("sys", "*", "there are argv, exit, maxsize, stdout, stderr, float_info, version_info and the limits"),
    ("time", "*", "there are the clocks: time, perf_counter, monotonic and process_time"),
    ("typing", "*", "annotations are ignored, and cannot be looked at"),
    ("collections", "ChainMap UserDict UserList UserString", "use a plain `dict`, `list` or `str`"),
    ("functools", "update_wrapper WRAPPER_ASSIGNMENTS WRAPPER_UPDATES", "use `wraps`"),
    ("functools", "partialmethod singledispatch singledispatchmethod", "use plain functions"),
    ("operator", "iconcat", "use `iadd`"),
    ("operator", "length_hint", "use `len`"),
    ("operator", "matmul imatmul", "multiply lists of lists with a function of your own"),
    ("string", "Formatter Template", "use an f-string"),
    ("random", "getstate setstate", "use `seed`"),
    ("random", "randbytes", "use `getrandbits`"),
    ("copy", "Error", "leave it out"),
    ("datetime", "timezone tzinfo UTC", "add the offset as a `timedelta`"),
    ("calendar", "IllegalWeekdayError", "use `ValueError`"),
    (
        "calendar",
        "setfirstweekday firstweekday monthcalendar prmonth month prcal calendar timegm weekheader Calendar \
         TextCalendar HTMLCalendar LocaleTextCalendar LocaleHTMLCalendar",
        "use `monthrange` and `weekday`",
    ),
];

/// What to write instead of a member that only CPython's module has.
pub fn instead_of(module: &str, name: &str) -> Option<&'static str> {
    let is_named = |names: &str| names.split(' ').any(|other| other == name || other == "*");
    LACKING.iter().find(|entry| entry.0 == module && is_named(entry.1)).map(|entry| entry.2)
}

/// A module's constant, such as `math.pi`, made anew.
pub fn constant(heap: &mut Heap, module: &str, name: &str) -> Option<Value> {
    let Some(&(.., constant)) = CONSTANTS.iter().find(|entry| (entry.0, entry.1) == (module, name)) else {
        let is_type = constant_names(module).contains(&name);
        return super::find("_abstract", name)
            .or_else(|| super::find("_types", "annotation"))
            .filter(|_| is_type);
    };
    Some(match constant {
        Int(n) => heap.int(n),
        Alias(name) => name
            .split_once('.')
            .map_or_else(|| super::find("", name), |(module, name)| super::find(module, name))?,
        Version => {
            let level = heap.str("final");
            record(
                heap,
                "sys.version_info",
                "major minor micro releaselevel serial",
                &[Value::small(3), Value::small(11), Value::ZERO, level, Value::ZERO],
            )
        }
        FloatInfo => {
            let [max, min, epsilon] = [f64::MAX, f64::MIN_POSITIVE, f64::EPSILON].map(|x| heap.float(x));
            let [a, b, c, d, e, f, g, h] = [1024, 308, -1021, -307, 15, 53, 2, 1].map(Value::small);
            let names = "max max_exp max_10_exp min min_exp min_10_exp dig mant_dig epsilon radix rounds";
            record(heap, "sys.float_info", names, &[max, a, b, min, c, d, e, f, epsilon, g, h])
        }
        Arguments => {
            let words = heap.surroundings().map(|it| it.arguments.clone()).unwrap_or_default();
            let words = Vec::from_iter(words.iter().map(|word| heap.str(word)));
            heap.list(&words)
        }
        Float(x) if x.is_nan() => heap.math_nan(),
        Float(x) => heap.float(x),
        Text(pieces) => heap.str(&pieces.concat()),
        Exception(kind) => kind.value(),
        Names(names) => tuple_of(heap, names.iter().copied()),
        ShortNames(names) => tuple_of(heap, names.iter().copied().map(abbreviated)),
    })
}

fn record(heap: &mut Heap, name: &str, fields: &str, items: &[Value]) -> Value {
    let fields = Vec::from_iter(fields.split(' ').map(|field| heap.str(field)));
    let class = crate::classes::making::new_class(heap, name, &fields, crate::classes::Nature::RECORD);
    heap.object_of(&[&[class], items].concat())
}

fn tuple_of<'a>(heap: &mut Heap, names: impl Iterator<Item = &'a str>) -> Value {
    let names: Vec<_> = names.map(|name| heap.str(name)).collect();
    heap.tuple(&names)
}

pub fn constant_names(module: &str) -> Vec<&'static str> {
    let types =
        TYPE_NAMES.iter().filter(|entry| entry.0 == module).flat_map(|entry| entry.1.split_whitespace());
    CONSTANTS.iter().filter(|entry| entry.0 == module).map(|entry| entry.1).chain(types).collect()
}
