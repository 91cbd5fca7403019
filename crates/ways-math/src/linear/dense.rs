//! The last unknowns of an elimination, whose equations have filled up, as a full matrix.
//!
//! Each entry of its two triangular factors is one sum of products, which needs a remainder only now and then.

use super::Watch;
use super::modulus::Modulus;

/// So many rows are factored side by side, so that a column is fetched once for them all.
const ROWS_AT_ONCE: usize = 16;

pub(super) struct Dense {
    unknowns: Vec<u32>,
    /// Row by row and scaled: the lower factor, the reciprocals of the pivots, and the upper factor.
    entries: Vec<u64>,
}

#[inline]
fn dot(modulus: Modulus, a: &[u64], b: &[u64]) -> u64 {
    let stretches = a.chunks(Modulus::MOST_PRODUCTS).zip(b.chunks(Modulus::MOST_PRODUCTS));
    stretches.fold(0, |sum, (a, b)| {
        let products = a.iter().zip(b).map(|(&a, &b)| u128::from(a) * u128::from(b));
        modulus.add(sum, modulus.unscale(products.fold(0, u128::wrapping_add)))
    })
}

impl Dense {
    /// `None` if the prime happens to divide a pivot.
    pub fn factor<E>(
        modulus: Modulus,
        unknowns: Vec<u32>,
        mut entries: Vec<u64>,
        watch: Watch<'_, E>,
    ) -> Result<Option<Dense>, E> {
        let size = unknowns.len();
        let (mut columns, mut reciprocals) = (vec![Vec::new(); size], Vec::new());
        for (rows, first) in entries.chunks_mut(ROWS_AT_ONCE * size).zip((0..).step_by(ROWS_AT_ONCE)) {
            watch(0)?;
            for (column, above) in columns.iter_mut().enumerate() {
                for (entries, row) in rows.chunks_mut(size).zip(first..) {
                    let known = row.min(column);
                    let left =
                        modulus.subtract(entries[column], dot(modulus, &entries[..known], &above[..known]));
                    entries[column] =
                        if column < row { modulus.multiply(left, reciprocals[column]) } else { left };
                    if column > row {
                        above.push(left);
                    } else if column == row && left == 0 {
                        return Ok(None);
                    } else if column == row {
                        entries[column] = modulus.reciprocal(left);
                        reciprocals.push(entries[column]);
                    }
                }
            }
        }
        Ok(Some(Dense { unknowns, entries }))
    }

    /// Turns its equations' constants into its unknowns.
    pub fn solve(&self, modulus: Modulus, values: &mut [u64]) {
        let mut own: Vec<u64> = self.unknowns.iter().map(|&unknown| values[unknown as usize]).collect();
        let rows = || self.entries.chunks(self.unknowns.len()).enumerate();
        for (row, entries) in rows() {
            own[row] = modulus.subtract(own[row], dot(modulus, &entries[..row], &own[..row]));
        }
        for (row, entries) in rows().rev() {
            let left = modulus.subtract(own[row], dot(modulus, &entries[row + 1..], &own[row + 1..]));
            own[row] = modulus.multiply(left, entries[row]);
        }
        self.unknowns.iter().zip(own).for_each(|(&unknown, value)| values[unknown as usize] = value);
    }
}
