//! Remainders of the prime 2^61 - 1: a quick stand-in for fractions, whose verdicts exact numbers then check.

use crate::{Integer, Rational};

pub trait Field: Clone + PartialEq {
    const ZERO: Self;
    const ONE: Self;
    fn times(&self, other: &Self) -> Self;
    fn minus(&self, other: &Self) -> Self;
    fn inverse(&self) -> Self;
}

impl Field for Rational {
    const ZERO: Self = Rational::ZERO;
    const ONE: Self = Rational::ONE;

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn minus(&self, other: &Self) -> Self {
        self - other
    }

    fn inverse(&self) -> Self {
        Rational::ONE / self
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Residue(u64);

const BITS: u32 = 61;
const PRIME: u64 = (1 << BITS) - 1;

impl Residue {
    pub fn of_integer(number: &Integer) -> Residue {
        Residue((number % PRIME as i64).rem_euclid(PRIME as i64) as u64)
    }

    /// `None` if the prime divides the denominator.
    pub fn of(number: &Rational) -> Option<Residue> {
        let below = Residue::of_integer(number.denominator().as_ibig());
        (below != Residue::ZERO).then(|| Residue::of_integer(number.numerator()).times(&below.inverse()))
    }

    /// One that looks random, and is the same for the same seed.
    pub fn scattered(seed: u32) -> Residue {
        let spread = (u64::from(seed) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Residue((spread ^ spread >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) % PRIME)
    }

    /// The number must be below twice the prime.
    #[inline]
    fn reduced(number: u64) -> Residue {
        Residue(number.min(number.wrapping_sub(PRIME)))
    }
}

impl Field for Residue {
    const ZERO: Self = Residue(0);
    const ONE: Self = Residue(1);

    #[inline]
    fn times(&self, other: &Self) -> Self {
        let product = u128::from(self.0) * u128::from(other.0);
        Residue::reduced((product as u64 & PRIME) + (product >> BITS) as u64)
    }

    #[inline]
    fn minus(&self, other: &Self) -> Self {
        Residue::reduced(self.0 + PRIME - other.0)
    }

    /// By Fermat's little theorem.
    fn inverse(&self) -> Self {
        (0..BITS).rev().fold(Residue(1), |power, bit| {
            let square = power.times(&power);
            if (PRIME - 2) >> bit & 1 == 1 { square.times(self) } else { square }
        })
    }
}
