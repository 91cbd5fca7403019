//! Values as text: `repr`, `str`, `format` and `%`. Each appends to `out`.
//!
//! The text is CPython's, except that a set is in sorted order and that no address is ever shown.

mod float;
mod percent;
mod repr;
mod spec;
mod template;

pub use percent::write_percent;
pub use repr::{write_ascii, write_repr, write_str};
pub use spec::write_formatted;
pub(crate) use template::fill_template;

use crate::{Fault, Heap, Outcome, Value};

/// The digits of `n`, with its sign, written at the end of `buffer`.
#[inline]
pub fn decimal(n: i64, buffer: &mut [u8; 20]) -> &str {
    let (mut rest, mut start) = (n.unsigned_abs(), buffer.len());
    loop {
        start -= 1;
        buffer[start] = b'0' + (rest % 10) as u8;
        rest /= 10;
        if rest == 0 {
            break;
        }
    }
    if n < 0 {
        start -= 1;
        buffer[start] = b'-';
    }
    std::str::from_utf8(&buffer[start..]).expect("digits are ASCII")
}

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
