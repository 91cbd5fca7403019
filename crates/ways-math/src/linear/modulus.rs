//! Arithmetic modulo a prime of 56 bits, in Montgomery's form: a **scaled** number stands for itself over 2^64.

use crate::exact::small_power_modulo;
use crate::ops::RemEuclid;
use crate::primes::is_small_prime;
use crate::{Integer, Natural};

#[derive(Clone, Copy)]
pub(super) struct Modulus {
    pub prime: u64,
    /// The prime's inverse modulo 2^64. Multiplying by it divides a multiple of the prime.
    pub inverse: u64,
}

impl Modulus {
    /// How many products may be added up before [`Modulus::unscale`].
    pub const MOST_PRODUCTS: usize = 255;

    pub fn first() -> Modulus {
        Modulus { prime: 1 << 56, inverse: 0 }.next()
    }

    pub fn next(self) -> Modulus {
        let prime = (2..self.prime).rfind(|&n| is_small_prime(n)).expect("a pivot has few prime factors");
        // Each of Newton's steps doubles the bits that are right.
        let step = |inverse: u64, _| inverse.wrapping_mul(2u64.wrapping_sub(prime.wrapping_mul(inverse)));
        Modulus { prime, inverse: (0..5).fold(prime, step) }
    }

    pub fn residue(self, number: &Integer) -> u64 {
        match i64::try_from(number) {
            Ok(small) => small.rem_euclid(self.prime as i64) as u64,
            Err(_) => u64::try_from(number.rem_euclid(Integer::from(self.prime))).unwrap_or(0),
        }
    }

    pub fn scale(self, residue: u64) -> u64 {
        ((u128::from(residue) << 64) % u128::from(self.prime)) as u64
    }

    #[inline(always)]
    pub fn unscale(self, wide: u128) -> u64 {
        let multiple = u128::from((wide as u64).wrapping_mul(self.inverse)) * u128::from(self.prime);
        self.subtract((wide >> 64) as u64, (multiple >> 64) as u64)
    }

    /// The product is scaled if both are, and plain if only one is.
    #[inline(always)]
    pub fn multiply(self, a: u64, b: u64) -> u64 {
        self.unscale(u128::from(a) * u128::from(b))
    }

    #[inline(always)]
    pub fn add(self, a: u64, b: u64) -> u64 {
        (a + b).min((a + b).wrapping_sub(self.prime))
    }

    #[inline(always)]
    pub fn subtract(self, a: u64, b: u64) -> u64 {
        a.wrapping_sub(b).min(a.wrapping_sub(b).wrapping_add(self.prime))
    }

    /// Of a scaled number that is not 0, and scaled too.
    pub fn reciprocal(self, scaled: u64) -> u64 {
        self.scale(small_power_modulo(self.unscale(scaled.into()), self.prime - 2, self.prime))
    }

    /// The number with these digits, least significant first.
    pub fn number(self, digits: &[i64]) -> Integer {
        if digits.len() <= 64 {
            return digits.iter().rfold(Integer::ZERO, |number, &digit| number * self.prime + digit);
        }
        let (low, high) = digits.split_at(digits.len() / 2);
        self.number(high) * Natural::from(self.prime).pow(low.len()) + self.number(low)
    }
}
