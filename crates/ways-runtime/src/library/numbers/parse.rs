//! Numbers from text. All three kinds allow space around them, a sign, and one `_` between two digits.

use ways_math::{Integer, Natural, Rational, Sign};

use super::over_zero;
use super::round::power_of_ten;
use crate::{Fault, Heap, Outcome, Value, show};

/// `int(text, base)`. A base of 0 means that the text says which, as a literal does.
#[inline]
pub(super) fn integer(heap: &mut Heap, text: Value, base: u32) -> Outcome {
    if let Some(n) = plain_digits(heap.text(&text), base) {
        return Ok(heap.int(n));
    }
    match any_integer(heap.text(&text).trim(), base) {
        Some(n) => Ok(heap.integer(&n)),
        None => Err(invalid(heap, &format!("invalid literal for int() with base {base}"), text)),
    }
}

#[inline]
fn plain_digits(text: &str, base: u32) -> Option<i64> {
    if text.is_empty() || base == 0 {
        return None;
    }
    text.bytes().try_fold(0, |n: i64, byte| {
        n.checked_mul(base.into())?.checked_add(char::from(byte).to_digit(base)?.into())
    })
}

fn any_integer(text: &str, base: u32) -> Option<Integer> {
    let (sign, text) = split_sign(text);
    let prefixed = match text.as_bytes() {
        [b'0', b'b' | b'B', ..] => Some(2),
        [b'0', b'o' | b'O', ..] => Some(8),
        [b'0', b'x' | b'X', ..] => Some(16),
        _ => None,
    };
    let magnitude = match prefixed.filter(|&prefixed| base == 0 || base == prefixed) {
        Some(base) => natural(text[2..].strip_prefix('_').unwrap_or(&text[2..]), base)?,
        None if base == 0 => natural(text, 10).filter(|n| n.is_zero() || !text.starts_with('0'))?,
        None => natural(text, base)?,
    };
    Some(Integer::from_parts(sign, magnitude))
}

fn split_sign(text: &str) -> (Sign, &str) {
    match text.strip_prefix('-') {
        Some(rest) => (Sign::Negative, rest),
        None => (Sign::Positive, text.strip_prefix('+').unwrap_or(text)),
    }
}

fn natural(text: &str, base: u32) -> Option<Natural> {
    let is_group = |group: &str| !group.is_empty() && group.chars().all(|digit| digit.is_digit(base));
    text.split('_').all(is_group).then(|| Natural::from_str_radix(text, base).ok())?
}

pub(in crate::library) fn float(heap: &Heap, text: Value) -> Outcome<f64> {
    let trimmed = heap.text(&text).trim();
    let is_digit = |character: char| character.is_ascii_digit();
    let is_between_digits =
        |(at, _): (usize, &str)| trimmed[..at].ends_with(is_digit) && trimmed[at + 1..].starts_with(is_digit);
    let parsed = trimmed.replace('_', "").parse().ok();
    parsed
        .filter(|_| trimmed.match_indices('_').all(is_between_digits))
        .ok_or_else(|| invalid(heap, "could not convert string to float", text))
}

/// `3/8`, `0.375` or `375e-3`.
pub(super) fn fraction(heap: &Heap, text: Value) -> Outcome<Rational> {
    let fault = || invalid(heap, "Invalid literal for Fraction", text);
    let (sign, unsigned) = split_sign(heap.text(&text).trim());
    if let Some((above, below)) = unsigned.split_once('/') {
        let (above, below) = natural(above, 10).zip(natural(below, 10)).ok_or_else(fault)?;
        let above = Integer::from_parts(sign, above);
        return if below.is_zero() { Err(over_zero(&above)) } else { Ok(Rational::from_parts(above, below)) };
    }
    let (digits, exponent) = decimal(unsigned).ok_or_else(fault)?;
    Ok(Rational::from(Integer::from_parts(sign, digits)) * power_of_ten(heap, &exponent)?)
}

/// The digits without their point, and the power of ten to multiply them by.
fn decimal(text: &str) -> Option<(Natural, Integer)> {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (before, after) = digits.split_once('.').unwrap_or((digits, ""));
    let joint = if before.is_empty() || after.is_empty() { "" } else { "_" };
    let (sign, exponent) = split_sign(exponent);
    let exponent = Integer::from_parts(sign, natural(exponent, 10)?);
    let places = after.bytes().filter(u8::is_ascii_digit).count();
    Some((natural(&format!("{before}{joint}{after}"), 10)?, exponent - places))
}

#[cold]
fn invalid(heap: &Heap, complaint: &str, text: Value) -> Fault {
    if heap.text(&text).chars().any(|character| !character.is_ascii() && character.is_numeric()) {
        return Fault::unsupported("reading a number whose digits are not ASCII");
    }
    let mut message = format!("{complaint}: ");
    match show::write_repr(heap, text, &mut message) {
        Ok(()) => Fault::value_error(message),
        Err(fault) => fault,
    }
}
