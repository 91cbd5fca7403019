//! Linear programs, by the simplex method in integers: Edmonds's pivots, which divide exactly, and Bland's rule.

use super::bound::Bound;
use crate::{Integer, Rational};

/// So many entries are updated in about the time of one product of two terms.
const ENTRIES_FOR_A_UNIT: usize = 8;

/// Says the slack of some bounds in terms of the slack of the others, which is 0 at the current corner.
#[derive(Clone)]
pub(super) struct Tableau {
    /// Each is the number of a bound, and its slack: a constant and a coefficient for each column, over `unit`.
    rows: Vec<(usize, Vec<Integer>)>,
    objective: Vec<Integer>,
    /// The bound of each column but the first. `None` for a variable that no bound mentions.
    columns: Vec<Option<usize>>,
    unit: Integer,
}

impl Tableau {
    /// At a corner of the bounded region, or `None` if that is empty.
    pub fn at_corner(bounds: &[Bound], objective: Vec<Integer>, work: &mut u64) -> Option<Tableau> {
        let rows = bounds.iter().map(|bound| bound.0.clone()).enumerate().collect();
        let mut tableau =
            Tableau { rows, columns: vec![None; objective.len()], objective, unit: Integer::ONE };
        for column in 1..tableau.columns.len() {
            if let Some(row) = tableau.rows.iter().position(|(_, row)| !row[column].is_zero()) {
                // A variable may have either sign, so its row says nothing.
                tableau.pivot(row, column, work);
                tableau.rows.swap_remove(row);
            }
        }
        loop {
            let broken = (0..tableau.rows.len()).filter(|&row| tableau.rows[row].1[0] < Integer::ZERO);
            let Some(row) = broken.min_by_key(|&row| tableau.rows[row].0) else { return Some(tableau) };
            let column = tableau.first_column(|column| tableau.rows[row].1[column] > Integer::ZERO)?;
            tableau.pivot(row, column, work);
        }
    }

    fn first_column(&self, suits: impl Fn(usize) -> bool) -> Option<usize> {
        (1..self.columns.len()).filter(|&column| suits(column)).min_by_key(|&column| self.columns[column])
    }

    fn pivot(&mut self, row: usize, column: usize, work: &mut u64) {
        *work += (self.rows.len() * self.columns.len() / ENTRIES_FOR_A_UNIT) as u64 + 1;
        let mut leaving = std::mem::take(&mut self.rows[row].1);
        let sign = leaving[column].signum();
        // With its sign changed where need be, so that the unit stays positive.
        leaving.iter_mut().for_each(|entry| *entry *= &sign);
        let pivot = leaving[column].clone();
        for other in self.rows.iter_mut().map(|(_, other)| other).chain([&mut self.objective]) {
            let Some(factor) = other.get(column).filter(|it| !it.is_zero() || pivot != self.unit).cloned()
            else {
                continue;
            };
            for (entry, own) in other.iter_mut().zip(&leaving) {
                if !entry.is_zero() || !own.is_zero() {
                    *entry = (&*entry * &pivot - &factor * own) / &self.unit;
                }
            }
            other[column] = factor * &sign;
        }
        leaving.iter_mut().for_each(|entry| *entry = -std::mem::take(entry));
        leaving[column] = std::mem::replace(&mut self.unit, pivot) * sign;
        let entering = self.columns[column].replace(self.rows[row].0);
        self.rows[row] = (entering.unwrap_or(usize::MAX), leaving);
    }

    /// The row whose slack first runs out as that of a column grows, or with a `sign` of -1 shrinks.
    fn first_blocking(&self, column: usize, sign: i8) -> Option<usize> {
        let fall = |row: usize| &self.rows[row].1[column] * -sign;
        (0..self.rows.len()).filter(|&row| fall(row) > Integer::ZERO).min_by(|&a, &b| {
            let sooner = (&self.rows[a].1[0] * fall(b)).cmp(&(&self.rows[b].1[0] * fall(a)));
            sooner.then(self.rows[a].0.cmp(&self.rows[b].0))
        })
    }

    /// Moves to where the objective is least, or is first negative if that will do. False if it has no least value.
    fn descend(&mut self, stops_below_zero: bool, work: &mut u64) -> bool {
        while !(stops_below_zero && self.objective[0] < Integer::ZERO)
            && let Some(column) = self.first_column(|column| self.objective[column] < Integer::ZERO)
        {
            let Some(row) = self.first_blocking(column, 1) else { return false };
            self.pivot(row, column, work);
        }
        true
    }

    /// The least and the greatest value of the objective.
    pub fn extremes(mut self, work: &mut u64) -> [Rational; 2] {
        [1, -1].map(|sign: i8| {
            self.descend(false, work);
            let least = Rational::from_parts_signed(self.objective[0].clone() * sign, self.unit.clone());
            self.objective.iter_mut().for_each(|entry| *entry = -std::mem::take(entry));
            least
        })
    }

    /// The same region without one of its bounds, if the others imply that one.
    pub fn without(&self, bound: usize, work: &mut u64) -> Option<Tableau> {
        *work += (self.rows.len() * self.columns.len() / ENTRIES_FOR_A_UNIT) as u64;
        let mut rest = self.clone();
        if let Some(column) = rest.columns.iter().position(|&it| it == Some(bound)) {
            let row = rest.first_blocking(column, -1)?;
            rest.pivot(row, column, work);
        }
        rest.objective = rest.rows.swap_remove(rest.rows.iter().position(|row| row.0 == bound)?).1;
        (rest.descend(true, work) && rest.objective[0] >= Integer::ZERO).then_some(rest)
    }
}
