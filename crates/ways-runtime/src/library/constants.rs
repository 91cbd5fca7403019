//! The constants of the modules.

use std::f64::consts;

use super::dates::{DAY_NAMES, MONTH_NAMES, YEARS, abbreviated};
use crate::{Heap, Value};

#[derive(Clone, Copy)]
enum Constant {
    Int(i64),
    Float(f64),
    /// These pieces, joined.
    Text(&'static [&'static str]),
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
    ("calendar", "day_name", Names(&DAY_NAMES)),
    ("calendar", "day_abbr", ShortNames(&DAY_NAMES)),
    ("calendar", "month_name", Names(&MONTH_NAMES)),
    ("calendar", "month_abbr", ShortNames(&MONTH_NAMES)),
    ("datetime", "MINYEAR", Int(*YEARS.start())),
    ("datetime", "MAXYEAR", Int(*YEARS.end())),
];

/// A module's constant, such as `math.pi`, made anew.
pub fn constant(heap: &mut Heap, module: &str, name: &str) -> Option<Value> {
    let &(.., constant) = CONSTANTS.iter().find(|entry| (entry.0, entry.1) == (module, name))?;
    Some(match constant {
        Int(n) => Value::small(n),
        Float(x) => heap.float(x),
        Text(pieces) => heap.str(&pieces.concat()),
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
