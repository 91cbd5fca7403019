//! Compact bytes that describe what is left of a problem.

use crate::store::{Store, Var};

#[derive(Clone, Default)]
pub struct Key(pub Vec<u8>);

impl Key {
    /// Seven bits a byte. The eighth says that more follow.
    #[inline]
    pub fn unsigned(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    #[inline]
    pub fn signed(&mut self, number: i64) {
        self.unsigned((number << 1 ^ number >> 63) as u64);
    }

    #[inline]
    pub fn word(&mut self, word: u64) {
        self.0.extend_from_slice(&word.to_le_bytes());
    }

    /// Writes nothing for an open variable: the key says elsewhere which those are.
    #[inline]
    pub fn value_if_fixed(&mut self, store: &Store, var: Var) {
        if let Some(value) = store.value(var) {
            self.signed(value);
        }
    }

    /// Writes rising numbers as runs of neighbours.
    pub fn rising(&mut self, numbers: &[u32]) {
        let mut reached = 0;
        for run in numbers.chunk_by(|a, b| a + 1 == *b) {
            self.unsigned(run.len() as u64);
            self.unsigned((run[0] - reached).into());
            reached = run[run.len() - 1];
        }
        self.unsigned(0);
    }

    pub fn list(&mut self, numbers: &[i64]) {
        self.unsigned(numbers.len() as u64);
        numbers.iter().for_each(|&number| self.signed(number));
    }

    #[inline]
    pub fn domain(&mut self, store: &Store, var: Var) {
        if let Some(bits) = store.only_word(var) {
            return self.unsigned(bits);
        }
        let (least, greatest) = store.ends(var);
        let has_holes = store.size(var) <= greatest.abs_diff(least);
        self.signed(least);
        self.unsigned(greatest.abs_diff(least) << 1 | u64::from(has_holes));
        if has_holes {
            (least..=greatest).step_by(64).for_each(|from| self.word(store.window(var, from)));
        }
    }
}
