//! Hashes. None depends on an address, because objects move, and are made anew from a state's key.
//!
//! Tables use quick hashes of their own, unless the program defines `__hash__`. Then an object may claim to equal any
//! key, so all get the numbers that `hash` gives, which are CPython's for numbers and for tuples and sets of them.

use crate::objects::FUNCTION_CODE;
use ways_math::exact::long_digits;
use ways_math::{Integer, Rational};

use super::range_essence;
use crate::classes::Nature;
use crate::classes::comparing::{Hashed, hashed};
use crate::objects::Number;
use crate::{Fault, Heap, Kind, MAX_NESTING, Outcome, Value};

/// CPython hashes a number by its remainder modulo this prime.
const MODULUS: u64 = (1 << 61) - 1;

#[inline]
fn mix(state: u64, word: u64) -> u64 {
    let product = u128::from(state ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// Like `mix`, but eight words that differ only in their last bits stay neighbours. A large dict that is read in
/// the order of its keys, such as a grid, then waits for memory only now and then.
#[inline]
fn mix_nearby(state: u64, word: u64) -> u64 {
    let mixed = mix(state, word >> 3);
    mixed & !7 | mixed.wrapping_add(word) & 7
}

#[inline]
fn hash_small(small: Value) -> u64 {
    mix_nearby(0, small.bits() >> 1)
}

/// A small non-negative integer that is the same for equal values.
#[inline(always)]
pub fn hash(heap: &Heap, value: Value) -> Outcome {
    let hash = match heap.usage.hashes_as_python {
        true => mix_nearby(0, python_hash(heap, value, true)? as u64),
        false => hash_at(heap, value, 0)?,
    };
    Ok(Value::size(hash as usize & usize::MAX >> 2))
}

#[inline(always)]
fn hash_at(heap: &Heap, value: Value, depth: u32) -> Outcome<u64> {
    if value.is_small() {
        Ok(hash_small(value))
    } else if value.is_short_str() {
        Ok(mix(0, value.bits()))
    } else if value.is(Kind::Tuple)
        && let Some(hash) = hash_of_words(heap.payload(value))
    {
        Ok(hash)
    } else {
        hash_content(heap, value, depth)
    }
}

/// The same as [`hash_content`], for the commonest of keys.
#[inline(always)]
fn hash_of_words(items: &[Value]) -> Option<u64> {
    items.iter().try_fold(items.len() as u64, |state, &item| {
        let hash = if item.is_small() {
            hash_small(item)
        } else {
            item.is_short_str().then(|| mix(0, item.bits()))?
        };
        Some(mix_nearby(state, hash))
    })
}

#[inline(never)]
fn hash_content(heap: &Heap, value: Value, depth: u32) -> Outcome<u64> {
    use Kind::*;
    if depth > MAX_NESTING {
        return Err(Fault::too_deep());
    }
    let hash_all = |items: &[Value]| {
        items.iter().try_fold(items.len() as u64, |state, &item| {
            Ok(mix_nearby(state, hash_at(heap, item, depth + 1)?))
        })
    };
    Ok(match value.kind() {
        Tuple => hash_all(heap.items(value))?,
        Record if !heap.has_nature(value, Nature::UNHASHABLE) => hash_all(heap.items(value))?,
        Record | Instance | Struct => match hashed(heap, value, true)? {
            Hashed::Value(value) | Hashed::Given(value) => hash_at(heap, value, depth + 1)?,
            Hashed::Items(items) => hash_all(&items)?,
            Hashed::Number(number) => hash_number(&number),
            Hashed::Serial(serial) => mix_nearby(7, serial.into()),
        },
        Complex if let Some(z) = heap.as_complex(value) => match z.im {
            0.0 => hash_float(z.re),
            _ => mix(mix(8, (z.re + 0.0).to_bits()), z.im.to_bits()),
        },
        Date | TimeDelta => hash_all(heap.payload(value))?,
        Bool => hash_small(Value::size(usize::from(value == Value::TRUE))),
        Str | BigInt | Bytes => heap.payload(value).iter().fold(1, |state, word| mix(state, word.bits())),
        Float => hash_float(heap.as_float(value).unwrap_or_default()),
        Fraction if heap.field(value, 1) == Value::ONE => hash_at(heap, heap.field(value, 0), depth)?,
        // Only a power of two below the line can make it equal to a float.
        Fraction => match heap.field(value, 1).as_small() {
            Some(denominator) if denominator.count_ones() > 1 => hash_all(heap.payload(value))?,
            _ => hash_float(heap.as_rational(value).unwrap_or_default().to_f64().value()),
        },
        FrozenSet => heap.table_entries(value).try_fold(0, |sum: u64, (member, _)| {
            Outcome::Ok(sum.wrapping_add(mix(2, hash_at(heap, member, depth + 1)?)))
        })?,
        Range => range_essence(heap, value).iter().fold(3, |state, n| mix(state, hash_integer(n))),
        Function => mix(4, heap.field(value, FUNCTION_CODE).bits()),
        List | Dict | Set | Deque | View | Slice | Array => return Err(unhashable(heap, value)),
        Real => return Err(heap.misuse_of(value, "a set or a dict that is keyed by")),
        kind if value.is_object() => mix(5, kind as u64),
        _ => mix(0, value.bits()),
    })
}

#[cold]
fn unhashable(heap: &Heap, value: Value) -> Fault {
    // CPython hashes it by its address.
    if heap.type_name(value).ends_with("dict_values") {
        return Fault::unsupported("`dict.values()` as a key or a member").help("write `tuple(...)`");
    }
    let fault = Fault::type_error(format!("unhashable type: '{}'", heap.type_name(value)));
    match value.kind() {
        Kind::List | Kind::Deque => {
            fault.help("a key or a member of a set cannot change: write `tuple(...)`")
        }
        Kind::Set => fault.help("a key or a member of a set cannot change: write `frozenset(...)`"),
        _ => fault,
    }
}

fn hash_integer(n: &Integer) -> u64 {
    match i64::try_from(n).ok().and_then(Value::try_small) {
        Some(small) => hash_small(small),
        None => long_digits(n).iter().fold(1, |state, &word| mix(state, word)),
    }
}

fn hash_float(x: f64) -> u64 {
    if x.abs() < 1e18 {
        return if x.fract() == 0.0 { hash_small(Value::small(x as i64)) } else { mix(6, x.to_bits()) };
    }
    match Rational::try_from(x) {
        Ok(exact) if exact.is_int() => hash_integer(exact.numerator()),
        _ => mix(6, x.to_bits()),
    }
}

fn hash_number(number: &Number) -> u64 {
    match number {
        Number::Integer(n) => hash_integer(n),
        Number::Fraction(x) if x.is_int() => hash_integer(x.numerator()),
        Number::Fraction(x) if x.denominator().count_ones() == 1 => hash_float(x.to_f64().value()),
        Number::Fraction(x) => {
            let parts = [x.numerator(), x.denominator().as_ibig()];
            parts.into_iter().fold(2, |state, part| mix_nearby(state, hash_integer(part)))
        }
        Number::Float(x) => hash_float(*x),
    }
}

/// `hash(value)`. `heeds_hook` is false for `object.__hash__(value)`.
pub(crate) fn python_hash(heap: &Heap, value: Value, heeds_hook: bool) -> Outcome<i64> {
    python_hash_at(heap, value, heeds_hook, 0)
}

fn python_hash_at(heap: &Heap, value: Value, heeds_hook: bool, depth: u32) -> Outcome<i64> {
    if depth > MAX_NESTING {
        return Err(Fault::too_deep());
    }
    let inner = |item: Value| python_hash_at(heap, item, true, depth + 1);
    let hash = match value.kind() {
        Kind::Int if let Some(n) = value.as_small() => n % MODULUS as i64,
        _ if let Some(number) = heap.as_number(value) => python_hash_of_number(&number),
        Kind::Complex if let Some(z) = heap.as_complex(value) => {
            let [re, im] = [z.re, z.im].map(|part| python_hash_of_number(&Number::Float(part)));
            re.wrapping_add(im.wrapping_mul(1_000_003))
        }
        Kind::Tuple => python_hash_of_tuple(heap.items(value), inner)?,
        Kind::FrozenSet => {
            let shuffled = |hash: u64| (hash ^ 89_869_747 ^ hash << 16).wrapping_mul(3_644_798_167);
            let mut members = heap.table_entries(value);
            let all =
                members.try_fold(0, |all, (member, _)| Outcome::Ok(all ^ shuffled(inner(member)? as u64)))?;
            let all = all ^ (heap.table_length(value) as u64 + 1).wrapping_mul(1_927_868_237);
            (all ^ all >> 11 ^ all >> 25).wrapping_mul(69_069).wrapping_add(907_133_923) as i64
        }
        Kind::Record | Kind::Instance | Kind::Struct => match hashed(heap, value, heeds_hook)? {
            Hashed::Value(value) => inner(value)?,
            Hashed::Items(items) => python_hash_of_tuple(&items, inner)?,
            Hashed::Number(number) => python_hash_of_number(&number),
            Hashed::Given(hash) => {
                i64::try_from(heap.expect_integer(hash)?).map_or_else(|_| inner(hash), Ok)?
            }
            Hashed::Serial(serial) => serial.into(),
        },
        _ => hash_at(heap, value, depth)? as i64 >> 3,
    };
    Ok(if hash == -1 { -2 } else { hash })
}

fn python_hash_of_tuple(items: &[Value], hash: impl Fn(Value) -> Outcome<i64>) -> Outcome<i64> {
    // Three of the primes of xxHash.
    const PRIMES: [u64; 3] =
        [11_400_714_785_074_694_791, 14_029_467_366_897_019_727, 2_870_177_450_012_600_261];
    let all = items.iter().try_fold(PRIMES[2], |all, &item| {
        let lane = (hash(item)? as u64).wrapping_mul(PRIMES[1]);
        Outcome::Ok(all.wrapping_add(lane).rotate_left(31).wrapping_mul(PRIMES[0]))
    })?;
    Ok(all.wrapping_add(items.len() as u64 ^ PRIMES[2] ^ 3_527_539) as i64)
}

fn python_hash_of_number(number: &Number) -> i64 {
    const INFINITY: i64 = 314_159;
    let exact = match number {
        Number::Integer(n) => Rational::from(n.clone()),
        Number::Fraction(x) => x.clone(),
        Number::Float(x) => match Rational::try_from(*x) {
            Ok(exact) => exact,
            Err(_) => return INFINITY * x.signum() as i64,
        },
    };
    let (sign, above) = exact.numerator().clone().into_parts();
    let inverse = ways_math::exact::small_power_modulo(exact.denominator() % MODULUS, MODULUS - 2, MODULUS);
    let magnitude = u128::from(above % MODULUS) * u128::from(inverse) % u128::from(MODULUS);
    match if inverse == 0 { INFINITY } else { magnitude as i64 } {
        1 if sign == ways_math::Sign::Negative => -2,
        magnitude if sign == ways_math::Sign::Negative => -magnitude,
        magnitude => magnitude,
    }
}
