//! `result == function(inputs)`, for a function that can only be evaluated: the oracle's, or a large table.
//!
//! It waits until one input is left open, and then tries that input's values.

use std::sync::Arc;

use smallvec::SmallVec;
use ways_network::{Bounds, Oracle};

use super::{Propagator, Status};
use crate::store::{Interrupt, Query, Step, Store, Var, WIDEST_WITH_HOLES};

/// The least that one call of the oracle costs, and what a unit of its work does.
const TICKS_PER_CHECK: u64 = 700;
const TICKS_PER_TURN_OF_A_LOOP: u64 = 8;

pub enum Function {
    Check(u32),
    /// One output for each combination of values within the bounds, with the last changing fastest.
    Lookup(Vec<Bounds>, Arc<[i64]>),
}

pub struct Opaque {
    pub function: Function,
    pub inputs: Vec<Var>,
    pub result: Var,
}

impl Opaque {
    /// Takes `value` for the input that is open, if one is.
    fn evaluate(&self, store: &mut Store, oracle: &mut dyn Oracle, value: i64) -> Step<i64> {
        store.ticks += 2 + self.inputs.len() as u64;
        let values = self.inputs.iter().map(|&var| store.value(var).unwrap_or(value));
        let number = match &self.function {
            Function::Check(number) => *number,
            Function::Lookup(bounds, outputs) => {
                let digits = values.zip(bounds);
                let row =
                    digits.fold(0, |row, (value, bounds)| row * bounds.size() + value.abs_diff(bounds.least));
                return Ok(outputs[row as usize]);
            }
        };
        let values: SmallVec<[i64; 16]> = values.collect();
        let query = Query::new(number, &values);
        store.ticks += 10;
        if let Some(verdict) = query.and_then(|query| store.verdicts.get(query)) {
            return Ok(verdict.into());
        }
        let verdict = oracle.check(number, &values).ok_or(Interrupt::OracleFailed)?;
        store.ticks += TICKS_PER_CHECK.max(TICKS_PER_TURN_OF_A_LOOP * oracle.last_cost());
        if let Some(query) = query {
            store.verdicts.insert(query, verdict);
        }
        Ok(verdict.into())
    }
}

impl Propagator for Opaque {
    fn scope(&self) -> Vec<Var> {
        self.inputs.iter().copied().chain([self.result]).collect()
    }

    fn is_costly(&self) -> bool {
        true
    }

    fn is_weak(&self) -> bool {
        true
    }

    fn narrow(&self, store: &mut Store, oracle: &mut dyn Oracle) -> Step<Status> {
        let mut open = self.inputs.iter().copied().filter(|&var| !store.is_fixed(var));
        let Some(last) = open.next() else {
            let result = self.evaluate(store, oracle, 0)?;
            return store.fix(self.result, result).map(|()| Status::Satisfied);
        };
        let is_check = matches!(self.function, Function::Check(_));
        let is_worth_trying =
            store.size(last) <= WIDEST_WITH_HOLES && (!is_check || store.is_fixed(self.result));
        if open.any(|var| var != last) || !is_worth_trying {
            return Ok(Status::Settled);
        }
        let (from, mut least, mut greatest, mut offered) = (store.least(self.result), i64::MAX, i64::MIN, 0);
        let is_exact = store.retain(last, |store, value| {
            let result = self.evaluate(store, oracle, value)?;
            let fits = store.contains(self.result, result);
            if fits {
                (least, greatest) = (least.min(result), greatest.max(result));
                offered |= if result - from < 64 { 1 << (result - from) } else { 0 };
            }
            Ok(fits)
        })?;
        if !is_exact {
            return Ok(Status::Unsettled);
        }
        store.keep_within(self.result, least, greatest)?;
        store.remove_window(self.result, from, !offered)?;
        Ok(if least == greatest { Status::Satisfied } else { Status::Settled })
    }
}
