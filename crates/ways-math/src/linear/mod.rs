//! Solves large sparse systems of linear equations exactly, by Dixon's lifting (1982).
//!
//! Elimination with fractions drowns in greatest common divisors. So the matrix is factored only once, modulo
//! a prime, and that gives the solution's digits in base `prime`, one cheap pass for each digit.
//!
//! 1. The digits of one random mix of the unknowns are lifted until a fraction fits them. That is a guess at
//!    the common denominator.
//! 2. The system is solved again with its constants multiplied by the guess. If the guess was right, the
//!    unknowns are whole, so their digits come to an end and nothing is left over.
//!
//! Nothing left over is a proof. Luck affects only the time, and only the wanted unknowns are ever stored.

mod dense;
mod factoring;
mod lifting;
mod modulus;
mod reconstruction;
#[cfg(test)]
mod tests;

use crate::{Integer, Natural};
use factoring::Factors;
use lifting::{Lifting, Matrix};
use modulus::Modulus;

/// A mix of the unknowns often hides a small factor of their denominator, so these are thrown in.
const SMALL_FACTORS: u128 = 1024 * 243 * 125 * 49 * 11 * 13 * 17 * 19 * 23 * 29 * 31 * 37 * 41 * 43 * 47;

/// Equations over as many unknowns. Equation `k` is the one that is solved for unknown `k`, so every square
/// part of the matrix around its diagonal must be invertible. That holds for a Markov chain that can end.
#[derive(Default)]
pub struct System {
    terms: Vec<(u32, Integer)>,
    /// For each equation, where its terms end, and what they add up to.
    equations: Vec<(usize, Integer)>,
}

/// The wanted unknowns, as fractions that are not reduced.
pub struct Solution {
    pub numerators: Vec<Integer>,
    pub denominator: Natural,
}

/// Is asked now and then whether to go on, with roughly the bytes in use.
pub type Watch<'w, E> = &'w mut dyn FnMut(usize) -> Result<(), E>;

impl System {
    /// Adds a term to the equation under way. An unknown may come up more than once.
    pub fn term(&mut self, unknown: usize, coefficient: Integer) {
        self.terms.push((unknown as u32, coefficient));
    }

    /// Ends the equation under way.
    pub fn equals(&mut self, constant: Integer) {
        self.equations.push((self.terms.len(), constant));
    }

    fn size(&self) -> usize {
        self.equations.len()
    }

    fn terms_of(&self, equation: usize) -> &[(u32, Integer)] {
        let start = equation.checked_sub(1).map_or(0, |before| self.equations[before].0);
        &self.terms[start..self.equations[equation].0]
    }

    pub fn solve<E>(&self, wanted: &[usize], watch: Watch<'_, E>) -> Result<Solution, E> {
        let mut modulus = Modulus::first();
        let factors = loop {
            match Factors::new(self, modulus, watch)? {
                Some(factors) => break factors,
                None => watch(0).map(|()| modulus = modulus.next())?,
            }
        };
        let matrix = Matrix::new(self, modulus);
        let (mut denominator, mut most_digits) = (Natural::ONE, 0);
        let mut lifting = Lifting::new(&matrix, &factors, denominator.clone());
        loop {
            // After a wrong guess, what is left over has just the missing factor for its denominator. The mix
            // must be a new one, since the old one would hide it again.
            let (factor, digits) = guess_denominator(lifting, modulus, most_digits, watch)?;
            denominator *= factor * SMALL_FACTORS;
            most_digits += digits + 2;
            lifting = Lifting::new(&matrix, &factors, denominator.clone());
            let mut digits = vec![Vec::new(); wanted.len()];
            for place in 0..most_digits {
                watch(16 * place * wanted.len())?;
                let next = lifting.next_digits();
                digits.iter_mut().zip(wanted).for_each(|(digits, &unknown)| digits.push(next[unknown]));
                if lifting.is_done() {
                    let numerators = digits.into_iter().map(|digits| modulus.number(&digits)).collect();
                    return Ok(Solution { numerators, denominator });
                }
            }
        }
    }
}

/// How much of an unknown goes into the mix: 20 bits that look random.
#[inline]
fn share(unknown: usize, seed: usize) -> i64 {
    let spread = ((seed as u64) << 32 | unknown as u64).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((spread ^ spread >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 44) as i64 + 1
}

/// The denominator of a mix of the unknowns, and how many digits it took to see it.
fn guess_denominator<E>(
    mut lifting: Lifting<'_>,
    modulus: Modulus,
    seed: usize,
    watch: Watch<'_, E>,
) -> Result<(Natural, usize), E> {
    let (mut mix, mut power, mut digits) = (Integer::ZERO, Natural::ONE, 0);
    loop {
        for _ in 0..2 + digits / 4 {
            watch(0)?;
            let terms = lifting.next_digits().iter().enumerate();
            let sum: i128 =
                terms.map(|(unknown, &digit)| i128::from(digit) * i128::from(share(unknown, seed))).sum();
            mix += Integer::from(sum) * &power;
            power *= modulus.prime;
            digits += 1;
        }
        if let Some(denominator) = reconstruction::denominator(&mix, &power) {
            return Ok((denominator, digits));
        }
    }
}
