//! `result == x * y`, `x // y`, `x % y` or `abs(x)`.
//!
//! Wide domains are narrowed by their ends. Once few pairs of values are left, each is tried.

use ways_network::{Oracle, quotient, remainder};

use super::{Propagator, Status};
use crate::store::{Interrupt, Step, Store, Var};

const MOST_PAIRS: u64 = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Times,
    Quotient,
    Remainder,
    /// Both operands are the same variable.
    Absolute,
}

pub struct Arithmetic {
    pub operation: Operation,
    pub x: Var,
    pub y: Var,
    pub result: Var,
}

/// The least and the greatest value at the corners of a box.
fn corners(xs: (i64, i64), ys: (i64, i64), function: impl Fn(i64, i64) -> i64) -> (i64, i64) {
    let values = [function(xs.0, ys.0), function(xs.0, ys.1), function(xs.1, ys.0), function(xs.1, ys.1)];
    values.into_iter().fold((i64::MAX, i64::MIN), |ends, value| (ends.0.min(value), ends.1.max(value)))
}

fn has_one_sign((least, greatest): (i64, i64)) -> bool {
    least > 0 || greatest < 0
}

fn magnitudes((least, greatest): (i64, i64)) -> (i64, i64) {
    (least.max(-greatest).max(0), greatest.max(-least))
}

fn keep_magnitude(store: &mut Store, var: Var, least: i64, greatest: i64) -> Step {
    store.keep_within(var, -greatest, greatest)?;
    if store.least(var) > -least {
        store.keep_at_least(var, least)?;
    }
    if store.greatest(var) < least { store.keep_at_most(var, -least) } else { Ok(()) }
}

impl Arithmetic {
    fn apply(&self, x: i64, y: i64) -> i64 {
        match self.operation {
            Operation::Times => x * y,
            Operation::Quotient => quotient(x, y),
            Operation::Remainder => remainder(x, y),
            Operation::Absolute => x.abs(),
        }
    }

    fn reach(&self, xs: (i64, i64), ys: (i64, i64)) -> (i64, i64) {
        let (smallest, largest) = magnitudes(xs);
        match self.operation {
            Operation::Times if self.x == self.y => (smallest * smallest, largest * largest),
            Operation::Times => corners(xs, ys, |x, y| x * y),
            _ if ys == (0, 0) => (0, 0),
            Operation::Quotient if has_one_sign(ys) => corners(xs, ys, quotient),
            Operation::Quotient => (-largest, largest),
            Operation::Remainder => {
                let quotients = corners(xs, ys, quotient);
                if has_one_sign(ys) && quotients.0 == quotients.1 {
                    corners(xs, ys, |x, y| x - y * quotients.0)
                } else {
                    ((ys.0 + 1).min(0), (ys.1 - 1).max(0))
                }
            }
            Operation::Absolute => (smallest, largest),
        }
    }

    fn narrow_operands(&self, store: &mut Store) -> Step {
        let results = store.ends(self.result);
        match self.operation {
            Operation::Absolute => keep_magnitude(store, self.x, results.0, results.1)?,
            Operation::Times if self.x == self.y => {
                let least = if results.0 > 0 { (results.0 - 1).isqrt() + 1 } else { 0 };
                keep_magnitude(store, self.x, least, results.1.isqrt())?;
            }
            Operation::Times => {
                for (one, other) in [(self.x, self.y), (self.y, self.x)] {
                    if has_one_sign(store.ends(other)) {
                        let least = corners(results, store.ends(other), |z, y| -quotient(-z, y)).0;
                        store.keep_within(one, least, corners(results, store.ends(other), quotient).1)?;
                    } else if has_one_sign(results) {
                        store.remove(other, 0)?;
                    }
                }
            }
            Operation::Quotient if store.least(self.y) > 0 => {
                let multiples = (results.0, results.1 + 1);
                let (least, beyond) = corners(multiples, store.ends(self.y), i64::saturating_mul);
                store.keep_within(self.x, least, beyond.saturating_sub(1))?;
            }
            Operation::Quotient | Operation::Remainder => {}
        }
        Ok(())
    }

    /// Both operands must lie within 64 of their least values.
    fn try_pairs(&self, store: &mut Store) -> Step<Status> {
        let [x_from, y_from, result_from] = [self.x, self.y, self.result].map(|var| store.least(var));
        let (mut xs, mut ys, mut results) = (0, 0, 0);
        let (mut least, mut greatest, mut all_fit) = (i64::MAX, i64::MIN, true);
        for x in store.values(self.x) {
            let mut visit = |y: i64| {
                let result = self.apply(x, y);
                if !store.contains(self.result, result) {
                    return all_fit = false;
                }
                (least, greatest) = (least.min(result), greatest.max(result));
                xs |= 1 << (x - x_from);
                ys |= 1 << (y - y_from);
                results |= if result - result_from < 64 { 1 << (result - result_from) } else { 0 };
            };
            if self.x == self.y { visit(x) } else { store.values(self.y).for_each(visit) }
        }
        if xs == 0 {
            return Err(Interrupt::Conflict);
        }
        store.keep_within(self.result, least, greatest)?;
        store.remove_window(self.result, result_from, !results)?;
        store.remove_window(self.x, x_from, !xs)?;
        store.remove_window(self.y, y_from, !ys)?;
        Ok(if all_fit && least == greatest { Status::Satisfied } else { Status::Unsettled })
    }
}

impl Propagator for Arithmetic {
    fn scope(&self) -> Vec<Var> {
        vec![self.x, self.y, self.result]
    }

    fn is_costly(&self) -> bool {
        true
    }

    fn is_weak(&self) -> bool {
        true
    }

    fn narrow(&self, store: &mut Store, _: &mut dyn Oracle) -> Step<Status> {
        let (xs, ys) = (store.ends(self.x), store.ends(self.y));
        if xs.1 - xs.0 < 64 && ys.1 - ys.0 < 64 {
            let pairs = store.size(self.x) * if self.x == self.y { 1 } else { store.size(self.y) };
            if pairs <= MOST_PAIRS {
                store.ticks += 3 * pairs;
                return self.try_pairs(store);
            }
        }
        store.ticks += 30;
        let (least, greatest) = self.reach(xs, ys);
        store.keep_within(self.result, least, greatest)?;
        if least == greatest {
            return Ok(Status::Satisfied);
        }
        self.narrow_operands(store).map(|()| Status::Unsettled)
    }
}
