//! Homogeneous linear equations, taken one at a time, over the fractions or modulo a prime.

use crate::ops::Gcd;
use crate::residue::Field;
use crate::{Integer, Natural, Rational};

/// Independent equations. Each has a 1 in a column of its own, where all later ones have 0.
struct Echelon<F>(Vec<(usize, Vec<F>)>);

impl<F: Field> Echelon<F> {
    /// Gives how many unknowns are still free.
    fn add(&mut self, mut row: Vec<F>) -> usize {
        for (column, known) in &self.0 {
            let factor = row[*column].clone();
            row.iter_mut().zip(known).for_each(|(entry, known)| *entry = entry.minus(&factor.times(known)));
        }
        if let Some(column) = row.iter().position(|entry| *entry != F::ZERO) {
            let scale = row[column].inverse();
            self.0.push((column, row.iter().map(|entry| entry.times(&scale)).collect()));
        }
        row.len() - self.0.len()
    }

    /// With the free unknown as 1.
    fn solution(&self) -> Vec<F> {
        let mut values = vec![F::ONE; self.0.len() + 1];
        for (column, row) in self.0.iter().rev() {
            values[*column] = F::ZERO;
            values[*column] = negated_sum(row, &values);
        }
        values
    }
}

fn negated_sum<F: Field>(row: &[F], values: &[F]) -> F {
    row.iter().zip(values).fold(F::ZERO, |sum, (entry, value)| sum.minus(&entry.times(value)))
}

/// The solution of as many equations as it takes to fix one, if it also solves all the others. With it comes the
/// number of those others, without the ones that any coefficients would solve.
pub fn solve_and_check<F: Field>(mut rows: impl Iterator<Item = Vec<F>>) -> Option<(Vec<F>, usize)> {
    let mut echelon = Echelon(Vec::new());
    while echelon.add(rows.next()?) > 1 {}
    let (values, mut checks) = (echelon.solution(), 0);
    for row in rows {
        if negated_sum(&row, &values) != F::ZERO {
            return None;
        }
        checks += usize::from(row.iter().any(|entry| *entry != F::ZERO));
    }
    Some((values, checks))
}

/// The least multiple of a solution that is whole.
pub fn whole(values: &[Rational]) -> Vec<Integer> {
    let lcm =
        |so_far: Natural, value: &Rational| value.denominator() / (&so_far).gcd(value.denominator()) * so_far;
    let scale = Rational::from(values.iter().fold(Natural::ONE, lcm));
    values.iter().map(|value| (value * &scale).into_parts().0).collect()
}
