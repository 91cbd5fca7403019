//! Values as text: `repr`, `str`, `format` and `%`. Each appends to `out`.

use crate::{Heap, Outcome, Value};

pub fn write_repr(heap: &Heap, value: Value, out: &mut String) -> Outcome<()> {
    todo!()
}

pub fn write_str(heap: &Heap, value: Value, out: &mut String) -> Outcome<()> {
    todo!()
}

/// `format(value, spec)`.
pub fn write_formatted(heap: &Heap, value: Value, spec: &str, out: &mut String) -> Outcome<()> {
    todo!()
}

/// `ascii(value)`.
pub fn write_ascii(heap: &Heap, value: Value, out: &mut String) -> Outcome<()> {
    todo!()
}

/// `template % arguments`.
pub fn write_percent(heap: &Heap, template: &str, arguments: Value, out: &mut String) -> Outcome<()> {
    todo!()
}
