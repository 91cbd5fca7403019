//! Passes clues such as `a < b` and `b < c` on to the differences that have variables, as in `c - a >= 2`.
//!
//! The ends of `a` and `c` alone would not even show that `c - a` is positive.

use super::Lowering;
use crate::store::{Interrupt, Step, Var};

/// The work grows with the cube of this.
const MOST_VARS: usize = 64;

/// `x - y`, with a number.
pub struct Gap {
    pub x: Var,
    pub y: Var,
    pub number: i64,
}

impl Gap {
    pub fn of(terms: &[(i64, Var)], number: i64) -> Option<Gap> {
        let ([(1, x), (-1, y)] | [(-1, y), (1, x)]) = *terms else { return None };
        Some(Gap { x, y, number })
    }
}

impl Lowering<'_> {
    /// By the shortest paths of Floyd and Warshall.
    pub fn bound_differences(&mut self) -> Step {
        let mut vars: Vec<Var> = self.limits.iter().flat_map(|(_, gap)| [gap.x, gap.y]).collect();
        vars.sort_unstable();
        vars.dedup();
        if vars.len() > MOST_VARS {
            return Ok(());
        }
        let place = |gap: &Gap| vars.binary_search(&gap.x).ok().zip(vars.binary_search(&gap.y).ok());
        let mut most = vec![vec![None::<i64>; vars.len()]; vars.len()];
        let lessen = |old: &mut Option<i64>, new: i64| *old = Some(old.map_or(new, |old| old.min(new)));
        for (_, gap) in &self.limits {
            place(gap).into_iter().for_each(|(x, y)| lessen(&mut most[x][y], gap.number));
        }
        for via in 0..vars.len() {
            let onward = most[via].clone();
            for row in &mut most {
                let Some(first) = row[via] else { continue };
                for (entry, second) in row.iter_mut().zip(&onward) {
                    second
                        .iter()
                        .for_each(|&second| lessen(entry, first.saturating_add(second).max(-i64::MAX)));
                }
            }
        }
        if (0..vars.len()).any(|x| most[x][x].is_some_and(|most| most < 0)) {
            return Err(Interrupt::Conflict);
        }
        let mut has_var = vec![vec![false; vars.len()]; vars.len()];
        for (var, gap) in &self.differences {
            let Some((x, y)) = place(gap) else { continue };
            let least = most[y][x].map_or(i64::MIN, |most| gap.number.saturating_sub(most));
            let greatest = most[x][y].map_or(i64::MAX, |most| gap.number.saturating_add(most));
            self.store.keep_within(*var, least, greatest)?;
            (has_var[x][y], has_var[y][x]) = (true, true);
        }
        let implied = self.limits.iter().filter(|(_, gap)| place(gap).is_some_and(|(x, y)| has_var[x][y]));
        self.replaced.extend(implied.map(|&(propagator, _)| propagator));
        Ok(())
    }
}
