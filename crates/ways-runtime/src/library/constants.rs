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
    ("datetime", "MINYEAR", Int(*YEARS.start())),
    ("datetime", "MAXYEAR", Int(*YEARS.end())),
];

/// What CPython's modules have and ours lack, with what to write instead.
const LACKING: &[(&str, &str, &str)] = &[
    ("collections", "OrderedDict", "a plain `dict` keeps its order"),
    ("collections", "ChainMap UserDict UserList UserString", "use a plain `dict`, `list` or `str`"),
    ("functools", "update_wrapper WRAPPER_ASSIGNMENTS WRAPPER_UPDATES", "use `wraps`"),
    (
        "functools",
        "total_ordering partialmethod singledispatch singledispatchmethod cached_property",
        "use plain functions",
    ),
    ("operator", "iconcat", "use `iadd`"),
    ("operator", "length_hint", "use `len`"),
    ("operator", "matmul imatmul", "multiply lists of lists with a function of your own"),
    ("string", "Formatter Template", "use an f-string"),
    ("random", "getstate setstate", "use `seed`"),
    ("random", "randbytes", "use `getrandbits`"),
    ("copy", "Error", "leave it out"),
    ("datetime", "datetime time timezone tzinfo UTC", "use `date`, and count the minutes in an integer"),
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
    let is_named = |names: &str| names.split(' ').any(|other| other == name);
    LACKING.iter().find(|entry| entry.0 == module && is_named(entry.1)).map(|entry| entry.2)
}

/// A module's constant, such as `math.pi`, made anew.
pub fn constant(heap: &mut Heap, module: &str, name: &str) -> Option<Value> {
    let &(.., constant) = CONSTANTS.iter().find(|entry| (entry.0, entry.1) == (module, name))?;
    Some(match constant {
        Int(n) => Value::small(n),
        Float(x) if x.is_nan() => heap.math_nan(),
        Float(x) => heap.float(x),
        Text(pieces) => heap.str(&pieces.concat()),
        Exception(kind) => kind.value(),
        Names(names) => tuple_of(heap, names.iter().copied()),
        ShortNames(names) => tuple_of(heap, names.iter().copied().map(abbreviated)),
    })
}

fn tuple_of<'a>(heap: &mut Heap, names: impl Iterator<Item = &'a str>) -> Value {
    let names: Vec<_> = names.map(|name| heap.str(name)).collect();
    heap.tuple(&names)
}

pub fn constant_names(module: &str) -> Vec<&'static str> {
    CONSTANTS.iter().filter(|entry| entry.0 == module).map(|entry| entry.1).collect()
}
