//! Peels the digits off a system's solution, least significant first.
//!
//! The digits solve the system modulo the prime. So what they leave over of each constant is a multiple of the
//! prime, and dividing it out gives the constants for the next digits. Digits lie on both sides of 0, so that
//! those of a negative integer come to an end too.

use super::System;
use super::factoring::Factors;
use super::modulus::Modulus;
use crate::ops::DivRem;
use crate::{Integer, Natural};

/// The equations, split by whether what is left over of them always fits a machine word.
pub(super) struct Matrix<'m> {
    system: &'m System,
    modulus: Modulus,
    /// For each small equation: its number, its constant and the end of its terms.
    small: Vec<(u32, i64, usize)>,
    small_terms: Vec<(u32, i64)>,
    large: Vec<usize>,
}

impl<'m> Matrix<'m> {
    pub fn new(system: &'m System, modulus: Modulus) -> Matrix<'m> {
        let (small, small_terms, large) = Default::default();
        let mut matrix = Matrix { system, modulus, small, small_terms, large };
        let word = |number: &Integer| i64::try_from(number).unwrap_or(i64::MAX);
        for (equation, (_, constant)) in system.equations.iter().enumerate() {
            let terms = system.terms_of(equation).iter().map(|(unknown, times)| (*unknown, word(times)));
            let sizes = terms.clone().map(|(_, times)| times).chain([word(constant)]).map(i64::unsigned_abs);
            // What is left over never exceeds this sum.
            if sizes.fold(0, u64::saturating_add) < modulus.prime {
                matrix.small_terms.extend(terms);
                matrix.small.push((equation as u32, word(constant), matrix.small_terms.len()));
            } else {
                matrix.large.push(equation);
            }
        }
        matrix
    }
}

pub(super) struct Lifting<'l> {
    matrix: &'l Matrix<'l>,
    factors: &'l Factors,
    /// What is left of the number that the constants are multiplied by. It is fed in digit by digit.
    multiplier: Natural,
    /// What is left over of each small equation, and of each large one.
    small: Vec<i64>,
    large: Vec<Integer>,
    residues: Vec<u64>,
    digits: Vec<i64>,
}

impl<'l> Lifting<'l> {
    pub fn new(matrix: &'l Matrix<'l>, factors: &'l Factors, multiplier: Natural) -> Lifting<'l> {
        let (small, large) = (vec![0; matrix.small.len()], vec![Integer::ZERO; matrix.large.len()]);
        let (residues, digits) = (vec![0; matrix.system.size()], vec![0; matrix.system.size()]);
        Lifting { matrix, factors, multiplier, small, large, residues, digits }
    }

    /// Whether the digits so far solve the system exactly.
    pub fn is_done(&self) -> bool {
        self.multiplier.is_zero()
            && self.small.iter().all(|&left| left == 0)
            && self.large.iter().all(Integer::is_zero)
    }

    /// The next digit of each unknown.
    pub fn next_digits(&mut self) -> &[i64] {
        let Matrix { system, modulus, small, small_terms, large } = self.matrix;
        let fed;
        (self.multiplier, fed) = std::mem::take(&mut self.multiplier).div_rem(modulus.prime);
        let scaled_fed = modulus.scale(fed);
        let residue = |word: i64| (word + (word >> 63 & modulus.prime as i64)) as u64;
        for (&(equation, constant, _), &left) in small.iter().zip(&self.small) {
            self.residues[equation as usize] =
                modulus.add(residue(left), modulus.multiply(residue(constant), scaled_fed));
        }
        for (&equation, left) in large.iter().zip(&mut self.large) {
            *left += &system.equations[equation].1 * fed;
            self.residues[equation] = modulus.residue(left);
        }

        self.factors.solve(&mut self.residues);
        for (digit, &residue) in self.digits.iter_mut().zip(&self.residues) {
            *digit = residue as i64 - if residue > modulus.prime / 2 { modulus.prime as i64 } else { 0 };
        }

        // The quotient fits a word, so the low words of the products are all that is needed.
        let mut start = 0;
        for (&(_, constant, end), left) in small.iter().zip(&mut self.small) {
            let used = small_terms[start..end]
                .iter()
                .map(|&(unknown, times)| times.wrapping_mul(self.digits[unknown as usize]));
            let multiple = used.fold(left.wrapping_add(constant.wrapping_mul(fed as i64)), i64::wrapping_sub);
            (*left, start) = (multiple.wrapping_mul(modulus.inverse as i64), end);
        }
        for (&equation, left) in large.iter().zip(&mut self.large) {
            for (unknown, times) in system.terms_of(equation) {
                *left -= times * self.digits[*unknown as usize];
            }
            *left /= modulus.prime;
        }
        &self.digits
    }
}
