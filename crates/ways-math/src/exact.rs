//! Division, rounding, roots and modular powers, with Python's conventions and no floats.

use std::borrow::Cow;

use dashu_int::fast_div::ConstDivisor;

use crate::ops::{Abs, CubicRoot, DivRem, Gcd, SquareRootRem, UnsignedAbs};
use crate::{Integer, Natural, Rational, Word};

pub const WORD_BITS: usize = Word::BITS as usize;

/// The digits of the magnitude in base 2^64, the lowest first. A [`Word`] may be half of one.
#[inline]
pub fn long_digits(n: &Integer) -> Cow<'_, [u64]> {
    let words = n.as_sign_words().1;
    bytemuck::try_cast_slice(words).map_or_else(|_| bytemuck::pod_collect_to_vec(words).into(), Cow::Borrowed)
}

#[inline]
pub fn from_long_digits(digits: &[u64]) -> Natural {
    Natural::from_words(bytemuck::cast_slice(digits))
}

/// `sum += more`, which is slow for short numbers.
#[inline]
pub fn add_to(sum: &mut Natural, more: &Natural) {
    match (sum.as_words(), more.as_words()) {
        (&[], &[word]) => *sum = word.into(),
        (&[own], &[word]) => *sum = (u128::from(own) + u128::from(word)).into(),
        _ => *sum += more,
    }
}

/// The number of bits in the magnitude.
pub fn bit_length(n: &Integer) -> usize {
    let words = n.as_sign_words().1;
    words.last().map_or(0, |top| WORD_BITS * words.len() - top.leading_zeros() as usize)
}

/// The quotient rounded down, and a remainder with the sign of the divisor, which must not be 0.
pub fn floor_divide(n: &Integer, divisor: &Integer) -> (Integer, Integer) {
    let (quotient, remainder) = n.div_rem(divisor);
    if remainder.is_zero() || remainder.sign() == divisor.sign() {
        (quotient, remainder)
    } else {
        (quotient - 1, remainder + divisor)
    }
}

/// The nearest integer, and the even one of two.
pub fn round_half_even(x: &Rational) -> Integer {
    let denominator = x.denominator().as_ibig();
    let (floor, remainder) = floor_divide(x.numerator(), denominator);
    let is_odd = floor.trailing_zeros() == Some(0);
    let twice = remainder << 1;
    if twice > *denominator || twice == *denominator && is_odd { floor + 1 } else { floor }
}

/// The fraction nearest to `x` whose denominator is at most `limit`, which must not be 0.
///
/// It is the last convergent of the continued fraction that fits, or the furthest step from the one before
/// towards it. The convergent wins a tie.
pub fn limit_denominator(x: &Rational, limit: &Natural) -> Rational {
    if x.denominator() <= limit {
        return x.clone();
    }
    let limit = limit.as_ibig();
    let (mut before, mut last) = ((Integer::ZERO, Integer::ONE), (Integer::ONE, Integer::ZERO));
    let (mut above, mut below) = (x.numerator().clone(), x.denominator().as_ibig().clone());
    loop {
        let (term, rest) = floor_divide(&above, &below);
        let next = (&before.0 + &term * &last.0, &before.1 + &term * &last.1);
        if next.1 > *limit {
            break;
        }
        (before, last, above, below) = (last, next, below, rest);
    }
    let steps = (limit - &before.1) / &last.1;
    let between = Rational::from_parts_signed(before.0 + &steps * &last.0, before.1 + &steps * &last.1);
    let convergent = Rational::from_parts_signed(last.0, last.1);
    if (&convergent - x).abs() <= (&between - x).abs() { convergent } else { between }
}

#[inline]
pub fn small_gcd(a: u64, b: u64) -> u64 {
    if a == 0 { b } else { a.gcd(b) }
}

pub fn gcd(a: &Integer, b: &Integer) -> Natural {
    if a.is_zero() { b.unsigned_abs() } else { a.gcd(b) }
}

#[inline]
pub fn is_small_square(n: u64) -> bool {
    // The root of a square is below 2^32, so the float's error is far too small to change the rounding.
    let root = ((n as f64).sqrt() + 0.5) as u64;
    root.checked_mul(root) == Some(n)
}

pub fn is_square(n: &Natural) -> bool {
    n.sqrt_rem().1.is_zero()
}

#[inline]
pub fn is_small_cube(n: u64) -> bool {
    let root = ((n as f64).cbrt() + 0.5) as u64;
    root.checked_pow(3) == Some(n)
}

pub fn is_cube(n: &Natural) -> bool {
    n.cbrt().pow(3) == *n
}

#[inline]
pub(crate) fn multiply_modulo(a: u64, b: u64, modulus: u64) -> u64 {
    match a.checked_mul(b) {
        Some(product) => product % modulus,
        None => (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64,
    }
}

/// The modulus must not be 0.
pub fn small_power_modulo(mut base: u64, mut exponent: u64, modulus: u64) -> u64 {
    let mut power = 1 % modulus;
    while exponent > 0 {
        if exponent & 1 == 1 {
            power = multiply_modulo(power, base, modulus);
        }
        base = multiply_modulo(base, base, modulus);
        exponent >>= 1;
    }
    power
}

/// The modulus must not be 0. `None` if the exponent is negative and the base has no inverse.
pub fn power_modulo(base: &Integer, exponent: &Integer, modulus: &Natural) -> Option<Natural> {
    if modulus.is_one() {
        return Some(Natural::ZERO);
    }
    let ring = ConstDivisor::new(modulus.clone());
    let base = ring.reduce(base.clone());
    let base = if *exponent < Integer::ZERO { base.inv()? } else { base };
    Some(base.pow(&exponent.unsigned_abs()).residue())
}

/// A count as a size: 0 if it is negative, and the greatest size if a 32-bit machine cannot hold it.
#[inline]
pub fn clamped_size(count: i64) -> usize {
    usize::try_from(count.max(0)).unwrap_or(usize::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seeded::Seeded;

    fn ratio(numerator: i64, denominator: u64) -> Rational {
        Rational::from_parts(numerator.into(), denominator.into())
    }

    #[test]
    fn halves_round_to_even() {
        let rounded = [-5, -3, -1, 1, 3, 5].map(|halves| round_half_even(&ratio(halves, 2)));
        assert_eq!(rounded, [-2, -2, 0, 0, 2, 2].map(Integer::from));
    }

    #[test]
    fn no_fraction_within_the_limit_is_nearer() {
        let mut random = Seeded(1);
        for _ in 0..300 {
            let x = ratio(random.bits(12) as i64 - 2048, random.bits(10) + 1);
            let limit = random.bits(5) + 1;
            let found = limit_denominator(&x, &limit.into());
            let distance = |denominator: u64| {
                let numerator = round_half_even(&(&x * Rational::from(denominator)));
                (Rational::from_parts(numerator, denominator.into()) - &x).abs()
            };
            assert!(*found.denominator() <= limit.into());
            assert_eq!(Some((found - &x).abs()), (1..=limit).map(distance).min());
        }
    }

    #[test]
    fn powers_are_told_from_their_neighbours() {
        let mut random = Seeded(2);
        for _ in 0..2000 {
            let (square, cube) = (random.bits(32).max(2).pow(2), random.bits(21).max(2).pow(3));
            assert_eq!([square - 1, square, square + 1].map(is_small_square), [false, true, false]);
            assert_eq!([cube - 1, cube, cube + 1].map(is_small_cube), [false, true, false]);
            let root = Natural::from(random.bits(64)) << 20 | Natural::from(2u8);
            assert!(is_square(&root.pow(2)) && !is_square(&(root.pow(2) - 1u8)));
            assert!(is_cube(&root.pow(3)) && !is_cube(&(root.pow(3) - 1u8)));
        }
        assert!(!is_small_square(u64::MAX) && !is_small_cube(u64::MAX));
    }

    #[test]
    fn modular_powers_match_plain_ones() {
        let mut random = Seeded(3);
        for round in 0..500 {
            let (base, exponent) = (random.bits(64), random.bits(5));
            let modulus = random.bits(1 + round % 64).max(1);
            let plain = Natural::from(base).pow(exponent as usize) % modulus;
            assert_eq!(small_power_modulo(base, exponent, modulus), plain);
            assert_eq!(power_modulo(&base.into(), &exponent.into(), &modulus.into()), Some(plain.into()));
        }
        assert_eq!(power_modulo(&3.into(), &(-1).into(), &7u8.into()), Some(5u8.into()));
        assert_eq!(power_modulo(&2.into(), &(-1).into(), &4u8.into()), None);
    }
}
