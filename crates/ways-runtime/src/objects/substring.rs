//! Parts of strings, and new strings made of parts. Python counts characters, and the heap holds bytes.

use std::ops::Range;

use smallvec::SmallVec;

use crate::{Heap, Outcome, Value};

/// A string under construction, which stays on the stack while it is short.
#[derive(Default)]
pub(crate) struct TextBuffer(SmallVec<[u8; 128]>);

impl TextBuffer {
    #[inline]
    pub fn push_str(&mut self, text: &str) {
        match text.as_bytes() {
            [] => {}
            &[byte] => self.0.push(byte),
            bytes => self.0.extend_from_slice(bytes),
        }
    }

    #[inline]
    pub fn push(&mut self, character: char) {
        self.push_str(character.encode_utf8(&mut [0; 4]));
    }

    #[inline]
    pub fn finish(&self, heap: &mut Heap) -> Value {
        heap.ascii(&self.0).unwrap_or_else(|| {
            heap.str(std::str::from_utf8(&self.0).expect("only whole characters are pushed"))
        })
    }
}

impl Heap {
    #[inline]
    pub(crate) fn afford_text(&self, bytes: usize) -> Outcome<()> {
        self.afford(bytes / 8)
    }

    /// The number of characters in a string.
    #[inline]
    pub(crate) fn text_length(&self, string: Value) -> usize {
        self.characters_before(string, self.text(&string).len())
    }

    #[inline]
    pub(crate) fn characters_before(&self, string: Value, byte: usize) -> usize {
        if self.is_ascii(string) { byte } else { self.text(&string)[..byte].chars().count() }
    }

    /// Where a character starts. The index may be the length, and no more.
    #[inline]
    pub(crate) fn byte_offset(&self, string: Value, index: usize) -> usize {
        if self.is_ascii(string) {
            return index;
        }
        let text = self.text(&string);
        text.char_indices().nth(index).map_or(text.len(), |(offset, _)| offset)
    }

    #[inline]
    pub(crate) fn substring(&mut self, string: Value, bytes: Range<usize>) -> Value {
        let text = self.text(&string);
        if bytes.len() == text.len() {
            return string;
        }
        if let Some(short) = Value::short_str(&text[bytes.clone()]) {
            return short;
        }
        let mut buffer = TextBuffer::default();
        buffer.push_str(&text[bytes]);
        buffer.finish(self)
    }
}
