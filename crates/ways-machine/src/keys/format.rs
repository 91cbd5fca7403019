//! The bytes of a key. Each value starts with a tag, and a small integer is its own.

/// The tags below this are the integers from [`LEAST_TINY`] on.
pub(crate) const TINY: u8 = 208;
pub(crate) const LEAST_TINY: i64 = -16;
/// A larger small integer follows.
pub(crate) const INT: u8 = TINY;
pub(crate) const NONE: u8 = TINY + 1;
pub(crate) const FALSE: u8 = TINY + 2;
pub(super) const TRUE: u8 = TINY + 3;
/// The value's own word follows: a short string, a native, or the address of an object that cannot change.
pub(crate) const WORD: u8 = TINY + 4;
/// A forgotten value that nothing remembered can reach, and one that something may.
pub(super) const OWN: u8 = TINY + 5;
pub(super) const ALIASED: u8 = TINY + 6;
/// A running total that is an `int`, and one that is a `Fraction`.
pub(super) const TOTAL: u8 = TINY + 7;
pub(super) const FRACTION_TOTAL: u8 = TINY + 8;
/// An object that was already written, by its number among those that have an identity.
pub(super) const AGAIN: u8 = TINY + 9;
/// The object that follows is frozen.
pub(super) const FROZEN: u8 = TINY + 10;
/// A count that has reached its cap. The running total follows, or `NONE`.
pub(super) const CAPPED: u8 = TINY + 11;
/// The row that a reader is about.
pub(super) const THE_ROW: u8 = TINY + 12;
/// A set or a dict with the hash of each key.
pub(super) const HASHED: u8 = TINY + 13;
/// A note follows, and then the object that has it.
pub(crate) const NOTED: u8 = u8::MAX;
/// This plus its kind starts an object.
pub(crate) const OBJECT: u8 = TINY + 14;

/// Puts the sign in the lowest bit, so that a number near 0 is short on either side.
#[inline(always)]
pub(crate) fn zigzag(n: i64) -> u64 {
    (n << 1 ^ n >> 63) as u64
}

#[inline(always)]
pub(crate) fn unzigzag(number: u64) -> i64 {
    (number >> 1) as i64 ^ -(number as i64 & 1)
}

#[inline(always)]
pub(crate) fn put_number(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

#[inline(always)]
pub(super) fn take_byte(bytes: &mut &[u8]) -> u8 {
    let (&byte, rest) = bytes.split_first().expect("a key is whole");
    *bytes = rest;
    byte
}

#[inline(always)]
pub(crate) fn take_number(bytes: &mut &[u8]) -> u64 {
    let (mut number, mut shift) = (0, 0);
    loop {
        let byte = take_byte(bytes);
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return number;
        }
        shift += 7;
    }
}

/// Whether two objects of this kind can be told apart when their contents are the same.
#[inline]
pub(crate) fn has_identity(kind: ways_runtime::Kind) -> bool {
    use ways_runtime::Kind::*;
    kind.is_mutable() || matches!(kind, Function | Exception | Class | View | Buffer | Real)
}
