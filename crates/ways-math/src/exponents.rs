//! Quotients of long products of small numbers, worked out with no big division.
//!
//! `10! / (7 * 5^2 * 3^3)` is kept as an exponent for each number up to 10. Each composite hands its exponent
//! down to its factors, which leaves `2^8 * 3`. Only that is ever multiplied out.

use crate::Natural;
use crate::products::natural_product;

/// A product of whole powers, which may be negative, of small positive numbers.
#[derive(Default)]
pub struct Exponents(Vec<i64>);

impl Exponents {
    fn reach(&mut self, n: usize) {
        if self.0.len() <= n {
            self.0.resize(n + 1, 0);
        }
    }

    /// Multiplies by `base^exponent`. The base must not be 0.
    pub fn multiply(&mut self, base: usize, exponent: i64) {
        self.reach(base);
        self.0[base] += exponent;
    }

    /// Multiplies by `(n!)^exponent`.
    pub fn multiply_by_factorial(&mut self, n: usize, exponent: i64) {
        self.reach(n);
        self.0[..=n].iter_mut().for_each(|own| *own += exponent);
    }

    /// The product as a numerator and a denominator with no common factor.
    pub fn into_fraction(self) -> (Natural, Natural) {
        let mut exponents = self.0;
        let end = exponents.len();
        let mut divisor = vec![0_u32; end];
        for prime in 2..=end.isqrt() {
            if prime < end && divisor[prime] == 0 {
                (prime * prime..end).step_by(prime).for_each(|multiple| divisor[multiple] = prime as u32);
            }
        }
        let (mut above, mut below) = (Vec::new(), Vec::new());
        for n in (2..end).rev() {
            match (exponents[n], divisor[n] as usize) {
                (0, _) => {}
                (exponent, 0) if exponent > 0 => above.push((n as u64, exponent.unsigned_abs())),
                (exponent, 0) => below.push((n as u64, exponent.unsigned_abs())),
                (exponent, prime) => {
                    exponents[prime] += exponent;
                    exponents[n / prime] += exponent;
                }
            }
        }
        (product_of_powers(&above), product_of_powers(&below))
    }

    /// The product, which must be a whole number.
    pub fn into_natural(self) -> Natural {
        let (numerator, denominator) = self.into_fraction();
        assert!(denominator.is_one(), "the quotient is not whole");
        numerator
    }
}

/// The product of each base, which must not be 0, to its exponent.
///
/// All the powers are raised together, one bit of the exponents at a time, so most of the work is squaring.
pub fn product_of_powers(powers: &[(u64, u64)]) -> Natural {
    let twos: u64 = powers.iter().map(|&(base, exponent)| u64::from(base.trailing_zeros()) * exponent).sum();
    let bits = powers.iter().map(|&(_, exponent)| u64::BITS - exponent.leading_zeros()).max().unwrap_or(0);
    let odd = (0..bits).rev().fold(Natural::ONE, |product, bit| {
        let mut words = vec![1_u64];
        for &(base, _) in powers.iter().filter(|&&(_, exponent)| exponent >> bit & 1 == 1) {
            let (base, last) = (base >> base.trailing_zeros(), words.len() - 1);
            match words[last].checked_mul(base) {
                Some(word) => words[last] = word,
                None => words.push(base),
            }
        }
        product.sqr() * natural_product(&words.into_iter().map(Natural::from).collect::<Vec<_>>())
    });
    odd << twos as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rational;
    use crate::products::factorial;
    use crate::seeded::Seeded;

    #[test]
    fn exponents_match_running_fractions() {
        let mut random = Seeded(5);
        for round in 0..200 {
            let (mut exponents, mut running) = (Exponents::default(), Rational::ONE);
            for _ in 0..round % 9 {
                let (n, exponent) = (random.bits(7) + 1, random.bits(3) as i64 - 3);
                let factor = if random.bits(1) == 0 {
                    exponents.multiply(n as usize, exponent);
                    Natural::from(n)
                } else {
                    exponents.multiply_by_factorial(n as usize, exponent);
                    factorial(n)
                };
                let power = Rational::from(factor.pow(exponent.unsigned_abs() as usize));
                running = if exponent < 0 { running / power } else { running * power };
            }
            let (numerator, denominator) = exponents.into_fraction();
            assert_eq!((numerator.into(), denominator), running.into_parts());
        }
    }
}
