//! Strings: up to seven bytes in the value itself, and longer ones on the heap.

use crate::{Fault, Heap, Kind, Outcome, Value};

/// The detail of a long string: how many bytes of its last word are unused, and whether it is all ASCII.
pub const PADDING: u32 = 0b111;
pub const ASCII: u32 = 0b1000;
/// A short string is ASCII if it has none of these bits.
pub const WIDE_LETTERS: u64 = 0x8080_8080_8080_8000;

impl Heap {
    #[inline]
    pub fn str(&mut self, text: &str) -> Value {
        Value::short_str(text).unwrap_or_else(|| self.long_str(text.as_bytes(), text.is_ascii()))
    }

    /// `None` unless the bytes are ASCII, which is quicker to see than that they are UTF-8.
    #[inline]
    pub(crate) fn ascii(&mut self, bytes: &[u8]) -> Option<Value> {
        bytes.is_ascii().then(|| Value::short_from(bytes).unwrap_or_else(|| self.long_str(bytes, true)))
    }

    #[inline]
    fn long_str(&mut self, text: &[u8], is_ascii: bool) -> Value {
        let size = text.len().div_ceil(8);
        let detail = (8 * size - text.len()) as u32 | if is_ascii { ASCII } else { 0 };
        let object = self.make_filled(Kind::Str, detail, size, Value::from_bits(0));
        bytemuck::cast_slice_mut(self.fresh(object))[..text.len()].copy_from_slice(text);
        object
    }

    /// The text of a value of kind `Str`. It takes a reference because a short string is its own storage.
    #[inline]
    pub fn text<'a>(&'a self, value: &'a Value) -> &'a str {
        let bytes = if value.is_short_str() {
            value.short_bytes()
        } else {
            assert!(value.is(Kind::Str));
            let bytes: &[u8] = bytemuck::cast_slice(self.payload(*value));
            &bytes[..bytes.len() - (self.detail(*value) & PADDING) as usize]
        };
        // SAFETY: a string is made only from a `&str`, a `char` or ASCII, or by copying one whole, and never changes.
        // Checking again would make `text[i]` cost as much as the whole text.
        unsafe { std::str::from_utf8_unchecked(bytes) }
    }

    #[inline]
    pub fn as_text<'a>(&'a self, value: &'a Value) -> Option<&'a str> {
        (value.kind() == Kind::Str).then(|| self.text(value))
    }

    /// The text of an argument that must be a string.
    #[inline]
    pub fn expect_text<'a>(&'a self, value: &'a Value) -> Outcome<&'a str> {
        let is_proxy = value.is(Kind::Struct) && self.unwrapped(*value) != *value;
        self.as_text(if is_proxy { &self.payload(*value)[1] } else { value })
            .ok_or_else(|| Fault::type_error(format!("must be str, not {}", self.type_name(*value))))
    }

    /// Whether each character of this string is one byte, so that it can be indexed directly.
    #[inline]
    pub fn is_ascii(&self, text: Value) -> bool {
        if text.is_short_str() { text.bits() & WIDE_LETTERS == 0 } else { self.detail(text) & ASCII != 0 }
    }
}
