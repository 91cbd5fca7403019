//! Values as text: `repr`, `str`, `format` and `%`. Each appends to `out`.
//!
//! The text is CPython's, except that a set is in sorted order and that no address is ever shown.

mod float;
mod percent;
mod repr;
mod spec;
mod template;

pub(crate) use percent::write_percent;
pub(crate) use repr::write_natural_repr;
pub use repr::write_natural_str;
pub use repr::{write_ascii, write_repr, write_str};
pub use spec::write_formatted;
pub(crate) use template::fill_template;

use crate::{Fault, Heap, Outcome, Value};

/// `repr(value)`, for a message. A value that cannot be shown is named by its type.
pub(crate) fn quoted(heap: &Heap, value: Value) -> String {
    let mut out = String::new();
    match write_repr(heap, value, &mut out) {
        Ok(()) => out,
        Err(_) => format!("<{}>", heap.type_name(value)),
    }
}

/// `chr(code)`, or `None` if the code is out of range.
pub(crate) fn character(code: i64) -> Outcome<Option<char>> {
    if (0xd800..0xe000).contains(&code) {
        return Err(Fault::unsupported("a surrogate character (U+D800 to U+DFFF)"));
    }
    Ok(u32::try_from(code).ok().and_then(char::from_u32))
}
