//! `bytes`, `bytearray` and `array.array`: numbers side by side, each in as few bytes as its type needs.

use std::ops::Range;

use ways_math::Integer;

use crate::{Fault, Heap, Kind, Outcome, Value};

const LENGTH: usize = 0;
const BUFFER: usize = 1;

/// The type of the items. The codes of `array` have the sizes that they have on 64-bit Linux.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    /// That of `bytes` and `bytearray`.
    Byte,
    Code(u8),
}

impl Element {
    pub(crate) const CODES: &str = "bBhHiIlLqQfd";

    #[inline]
    pub fn size(self) -> usize {
        match self {
            Element::Byte | Element::Code(b'b' | b'B') => 1,
            Element::Code(b'h' | b'H') => 2,
            Element::Code(b'i' | b'I' | b'f') => 4,
            Element::Code(_) => 8,
        }
    }

    /// The bytes of a value, of which the first [`Element::size`] count.
    #[inline]
    pub(crate) fn encode(self, heap: &Heap, value: Value) -> Outcome<[u8; 8]> {
        let code = match self {
            Element::Code(b'f') => {
                return Ok(u64::from((heap.expect_float(value)? as f32).to_bits()).to_le_bytes());
            }
            Element::Code(b'd') => return Ok(heap.expect_float(value)?.to_le_bytes()),
            Element::Code(code) => code,
            Element::Byte => b'B',
        };
        let n = match value.as_small() {
            Some(n) => i128::from(n),
            None => i128::try_from(heap.expect_integer(value)?).unwrap_or(i128::MAX),
        };
        let span = 1_i128 << (8 * self.size());
        let least = if code.is_ascii_lowercase() { -span / 2 } else { 0 };
        match self {
            _ if (least..least + span).contains(&n) => Ok((n as u64).to_le_bytes()),
            Element::Byte => Err(Fault::value_error("byte must be in range(0, 256)")),
            _ => Err(Fault::overflow(format!(
                "an array of type '{}' holds {least} to {}",
                char::from(code),
                least + span - 1
            ))),
        }
    }

    #[inline]
    pub(crate) fn decode(self, bytes: &[u8]) -> Item {
        let mut word = [0; 8];
        word[..bytes.len()].copy_from_slice(bytes);
        let (word, spare) = (u64::from_le_bytes(word), 64 - 8 * bytes.len());
        match self {
            Element::Code(b'f') => Item::Float(f32::from_bits(word as u32).into()),
            Element::Code(b'd') => Item::Float(f64::from_bits(word)),
            Element::Code(code) if code.is_ascii_lowercase() => {
                Item::Integer(((word << spare) as i64 >> spare).into())
            }
            _ => Item::Integer(word.into()),
        }
    }
}

/// An item that is not on the heap.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Item {
    Integer(i128),
    Float(f64),
}

impl Heap {
    /// `bytes` that are all 0, to be overwritten through [`Heap::bytes_mut`].
    pub(crate) fn zeros(&mut self, length: usize) -> Outcome {
        let size = length.div_ceil(8);
        self.afford(size)?;
        self.charge(size);
        Ok(self.make_filled(Kind::Bytes, (8 * size - length) as u32, size, Value::from_bits(0)))
    }

    pub fn bytes(&mut self, content: &[u8]) -> Outcome {
        let bytes = self.zeros(content.len())?;
        self.bytes_mut(bytes, 0..content.len()).copy_from_slice(content);
        Ok(bytes)
    }

    /// An array of all that some `bytes` hold, which it takes over.
    pub fn array_over(&mut self, element: Element, buffer: Value) -> Value {
        let detail = if let Element::Code(code) = element { code.into() } else { 0 };
        self.make(Kind::Array, detail, &[Value::size(self.packed(buffer).len()), buffer])
    }

    /// Makes `bytes` that nothing else holds into a value of the same type as `model`.
    pub(crate) fn packed_like(&mut self, model: Value, buffer: Value) -> Value {
        if model.is(Kind::Array) { self.array_over(self.element(model), buffer) } else { buffer }
    }

    #[inline]
    pub fn element(&self, packed: Value) -> Element {
        match self.detail(packed) {
            code if packed.is(Kind::Array) && code != 0 => Element::Code(code as u8),
            _ => Element::Byte,
        }
    }

    /// The bytes of a value of kind `Bytes` or `Array`.
    #[inline]
    pub fn packed(&self, value: Value) -> &[u8] {
        if value.is(Kind::Array) {
            return &bytemuck::cast_slice(self.payload(self.field(value, BUFFER)))
                [..self.field(value, LENGTH).as_size()];
        }
        let bytes: &[u8] = bytemuck::cast_slice(self.payload(value));
        &bytes[..bytes.len() - self.detail(value) as usize]
    }

    #[inline]
    pub fn as_packed(&self, value: Value) -> Option<&[u8]> {
        (value.is(Kind::Bytes) || value.is(Kind::Array)).then(|| self.packed(value))
    }

    /// The content of a `bytes` or a `bytearray`.
    #[inline]
    pub fn as_bytes(&self, value: Value) -> Option<&[u8]> {
        self.as_packed(value).filter(|_| self.element(value) == Element::Byte)
    }

    pub(crate) fn expect_bytes(&self, value: Value) -> Outcome<&[u8]> {
        let complaint = || format!("a bytes-like object is required, not '{}'", self.type_name(value));
        self.as_packed(value).ok_or_else(|| Fault::type_error(complaint()))
    }

    #[inline]
    pub(crate) fn packed_length(&self, value: Value) -> usize {
        self.packed(value).len() >> self.element(value).size().trailing_zeros()
    }

    pub(crate) fn packed_items(&self, value: Value) -> impl Iterator<Item = Item> + '_ {
        let element = self.element(value);
        self.packed(value).chunks_exact(element.size()).map(move |bytes| element.decode(bytes))
    }

    /// The index must be in range.
    #[inline]
    pub(crate) fn packed_item(&mut self, value: Value, index: usize) -> Value {
        let element = self.element(value);
        if element == Element::Byte {
            return Value::small(self.packed(value)[index].into());
        }
        match element.decode(&self.packed(value)[index * element.size()..][..element.size()]) {
            Item::Integer(n) if let Ok(n) = i64::try_from(n) => self.int(n),
            Item::Integer(n) => self.integer(&Integer::from(n)),
            Item::Float(x) => self.float(x),
        }
    }

    /// Some bytes of an array, to be overwritten.
    #[inline]
    pub(crate) fn array_mut(&mut self, array: Value, bytes: Range<usize>) -> Outcome<&mut [u8]> {
        self.check_writable(array)?;
        Ok(self.bytes_mut(self.field(array, BUFFER), bytes))
    }

    /// Replaces some bytes of an array.
    pub(crate) fn array_splice(&mut self, array: Value, range: Range<usize>, content: &[u8]) -> Outcome<()> {
        self.check_writable(array)?;
        let length = self.field(array, LENGTH).as_size();
        let new_length = length - range.len() + content.len();
        if new_length > 8 * self.payload(self.field(array, BUFFER)).len() {
            let size = new_length.max(2 * length).div_ceil(8);
            self.afford(size)?;
            let buffer = self.make_from(Kind::Bytes, self.field(array, BUFFER), 0..length.div_ceil(8), size);
            self.set_field(array, BUFFER, buffer);
        }
        let end = if new_length == length { range.end } else { length.max(new_length) };
        let bytes = self.array_mut(array, range.start..end)?;
        if new_length != length {
            bytes.copy_within(range.len()..length - range.start, content.len());
        }
        bytes[..content.len()].copy_from_slice(content);
        self.set_field(array, LENGTH, Value::size(new_length));
        Ok(())
    }

    /// A copy of an array, which can be changed.
    pub fn array_copy(&mut self, array: Value) -> Value {
        let (buffer, length) = (self.field(array, BUFFER), self.field(array, LENGTH));
        let size = length.as_size().div_ceil(8);
        self.charge(size);
        let buffer = self.make_from(Kind::Bytes, buffer, 0..size, size);
        self.make(Kind::Array, self.detail(array), &[length, buffer])
    }
}
