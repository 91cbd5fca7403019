//! Homogeneous linear equations, taken one at a time, over the fractions or modulo a prime.

use crate::ops::Gcd;
use crate::{Integer, Natural, Rational};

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

#[derive(Clone, Copy, PartialEq)]
pub struct Residue(u64);

const PRIME: u64 = (1 << 61) - 1;

impl Residue {
    /// `None` if the prime divides the denominator.
    pub fn of(number: &Rational) -> Option<Residue> {
        let reduce = |whole: &Integer| {
            u64::try_from((whole % Integer::from(PRIME) + PRIME) % Integer::from(PRIME)).ok()
        };
        let below = reduce(&number.denominator().clone().into()).filter(|&below| below != 0)?;
        Some(Residue(reduce(number.numerator())?).times(&Residue(below).inverse()))
    }
}

impl Field for Residue {
    const ZERO: Self = Residue(0);
    const ONE: Self = Residue(1);

    fn times(&self, other: &Self) -> Self {
        Residue((u128::from(self.0) * u128::from(other.0) % u128::from(PRIME)) as u64)
    }

    fn minus(&self, other: &Self) -> Self {
        Residue((self.0 + PRIME - other.0) % PRIME)
    }

    /// By Fermat's little theorem.
    fn inverse(&self) -> Self {
        (0..61).rev().fold(Residue(1), |power, bit| {
            let square = power.times(&power);
            if (PRIME - 2) >> bit & 1 == 1 { square.times(self) } else { square }
        })
    }
}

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
