//! Finds out whether the equations among the propagators contradict one another, which no search would ever finish.
//!
//! If the row sums of a table add up to 40 and its column sums to 41, there is no table. Whole numbers that solve
//! the equations also solve them modulo any prime, where Gaussian elimination is exact. Small primes catch
//! arguments by parity.

use hashbrown::HashMap;

use crate::propagators::{Equation, inverse};
use crate::state::State;
use crate::store::Var;

const PRIMES: [i64; 3] = [2_147_483_647, 2, 3];
/// The most entries that one elimination may visit.
const MOST_STEPS: usize = 3_000_000;

/// Factors that are not 0, by falling column. Column 0 is for the constant, and the rest for the variables.
type Row = Vec<(Var, i64)>;

/// `row - factor * pivot`.
fn subtract(row: &Row, factor: i64, pivot: &Row, prime: i64) -> Row {
    let negated = pivot.iter().map(|&(column, value)| (column, (prime - factor) * value % prime));
    tidy(row.iter().copied().chain(negated).collect(), prime)
}

fn tidy(mut row: Row, prime: i64) -> Row {
    row.sort_by_key(|&(column, _)| std::cmp::Reverse(column));
    let columns = row.chunk_by(|a, b| a.0 == b.0);
    let sums = columns.map(|same| (same[0].0, same.iter().map(|entry| entry.1).sum::<i64>() % prime));
    sums.filter(|&(_, sum)| sum != 0).collect()
}

fn contradict(state: &State, equations: &[Equation], prime: i64) -> bool {
    let (mut pivots, mut steps) = (HashMap::<Var, Row>::new(), 0);
    for equation in equations.iter().filter(|equation| equation.modulus % prime == 0) {
        let entry = |&(factor, var): &(i64, Var)| match state.store.value(var) {
            Some(value) => (0, (factor * value).rem_euclid(prime)),
            None => (var + 1, factor.rem_euclid(prime)),
        };
        let constant = (0, equation.constant.rem_euclid(prime));
        let mut row = tidy(equation.terms.iter().map(entry).chain([constant]).collect(), prime);
        while let Some(&(column, factor)) = row.first() {
            if column == 0 || steps > MOST_STEPS {
                return column == 0;
            }
            let Some(pivot) = pivots.get(&column) else {
                let scale = inverse(factor, prime).rem_euclid(prime);
                pivots.insert(
                    column,
                    row.iter().map(|&(column, value)| (column, value * scale % prime)).collect(),
                );
                break;
            };
            steps += 10 + row.len() + pivot.len();
            row = subtract(&row, factor, pivot, prime);
        }
    }
    false
}

pub fn is_contradictory(state: &State) -> bool {
    let equations: Vec<Equation> = state
        .model
        .propagators
        .iter()
        .filter_map(|posted| posted.propagator.equation(&state.store))
        .collect();
    equations.len() > 1 && PRIMES.iter().any(|&prime| contradict(state, &equations, prime))
}
