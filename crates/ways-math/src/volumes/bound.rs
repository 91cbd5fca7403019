//! Linear inequalities in integers.

use super::Polynomial;
use super::simplex::Tableau;
use crate::exact::gcd;
use crate::ops::Abs;
use crate::{Integer, Rational};

/// A constant and a coefficient for each variable, of a sum that is not negative. They have no common factor.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bound(pub Vec<Integer>);

/// The coefficients of a linear polynomial as integers, and the denominator that they are over.
pub(super) fn in_integers(form: &Polynomial, variables: usize) -> (Vec<Integer>, Integer) {
    let coefficients = form.coefficients(variables);
    let denominators = coefficients.iter().map(|it| it.denominator().as_ibig());
    let unit = denominators.fold(Integer::ONE, |unit, other| other / Integer::from(gcd(&unit, other)) * unit);
    (coefficients.iter().map(|it| it.numerator() * (&unit / it.denominator().as_ibig())).collect(), unit)
}

impl Bound {
    fn reduced(mut entries: Vec<Integer>) -> Bound {
        let mut common = Integer::ZERO;
        for entry in entries.iter().filter(|entry| !entry.is_zero()) {
            common = gcd(&common, entry).into();
            if common.is_one() {
                return Bound(entries);
            }
        }
        entries.iter_mut().filter(|entry| !entry.is_zero()).for_each(|entry| *entry /= &common);
        Bound(entries)
    }

    pub(super) fn of(form: &Polynomial, variables: usize) -> Bound {
        Bound::reduced(in_integers(form, variables).0)
    }

    pub(super) fn slope(&self, variable: usize) -> &Integer {
        &self.0[variable + 1]
    }

    pub(super) fn variables(&self) -> impl Iterator<Item = usize> {
        (0..self.0.len() - 1).filter(|&variable| !self.slope(variable).is_zero())
    }

    /// The value of a variable at which the bound is just met.
    pub(super) fn solved_for(&self, variable: usize) -> Polynomial {
        let share = |(place, entry): (usize, &Integer)| match place == variable + 1 {
            true => Rational::ZERO,
            false => Rational::from_parts_signed(-entry, self.slope(variable).clone()),
        };
        Polynomial::linear(self.0.iter().enumerate().map(share))
    }

    /// What it says of the other variables where `edge` is just met.
    pub(super) fn along(&self, edge: &Bound, variable: usize) -> Bound {
        let (own, others) =
            (edge.slope(variable).abs(), self.slope(variable) * edge.slope(variable).signum());
        Bound::reduced(self.0.iter().zip(&edge.0).map(|(a, b)| a * &own - b * &others).collect())
    }

    /// The same bound, once the variable stands for `entries / unit`, a sum that held it.
    pub(super) fn rebased(&self, variable: usize, entries: &[Integer], unit: &Integer) -> Bound {
        let (slope, pivot) = (self.slope(variable), &entries[variable + 1]);
        if slope.is_zero() {
            return self.clone();
        }
        let (own, others) = (pivot.abs(), slope * pivot.signum());
        let mut rebased: Vec<_> = self.0.iter().zip(entries).map(|(a, b)| a * &own - b * &others).collect();
        rebased[variable + 1] = others * unit;
        Bound::reduced(rebased)
    }
}

/// Sorts the bounds, and drops repeats and those on no variable. `None` if one of those fails.
pub(super) fn cleaned(mut bounds: Vec<Bound>) -> Option<Vec<Bound>> {
    let mut holds = true;
    bounds.retain(|bound| {
        let is_constant = bound.variables().next().is_none();
        holds &= !is_constant || bound.0[0] >= Integer::ZERO;
        !is_constant
    });
    bounds.sort_unstable();
    bounds.dedup();
    holds.then_some(bounds)
}

/// For each variable, how many bounds it has below and above.
pub(super) fn sides(bounds: &[Bound]) -> Vec<[usize; 2]> {
    let mut sides = vec![[0; 2]; bounds.first().map_or(0, |bound| bound.0.len() - 1)];
    for bound in bounds {
        bound.variables().for_each(|it| sides[it][usize::from(*bound.slope(it) < Integer::ZERO)] += 1);
    }
    sides
}

/// Drops the bounds of a bounded region that the others imply. `None` only if the region is empty.
pub(super) fn essential(mut bounds: Vec<Bound>, work: &mut u64) -> Option<Vec<Bound>> {
    let sides = sides(&bounds);
    let is_alone = |bound: &Bound| {
        bound.variables().any(|it| sides[it][usize::from(*bound.slope(it) < Integer::ZERO)] == 1)
    };
    if bounds.iter().all(is_alone) {
        return Some(bounds);
    }
    let mut tableau = Tableau::at_corner(&bounds, vec![Integer::ZERO; sides.len() + 1], work)?;
    let mut numbers = 0..;
    bounds.retain(|bound| {
        let rest =
            numbers.next().filter(|_| !is_alone(bound)).and_then(|number| tableau.without(number, work));
        rest.map(|rest| tableau = rest).is_none()
    });
    Some(bounds)
}
