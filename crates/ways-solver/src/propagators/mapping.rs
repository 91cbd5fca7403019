//! `result == outputs[input - base]`: any function of one variable, given in full.

use std::sync::Arc;

use smallvec::SmallVec;
use ways_network::Oracle;

use super::{Propagator, Status};
use crate::store::{Step, Store, Var, WIDEST_WITH_HOLES};

pub struct Mapping {
    input: Var,
    base: i64,
    outputs: Arc<[i64]>,
    result: Var,
    rises: bool,
}

impl Mapping {
    pub fn new(input: Var, base: i64, outputs: Arc<[i64]>, result: Var) -> Mapping {
        Mapping { input, base, rises: outputs.is_sorted(), outputs, result }
    }

    fn output(&self, value: i64) -> i64 {
        self.outputs[(value - self.base) as usize]
    }

    fn match_ends(&self, store: &mut Store) -> Step {
        let (least, greatest) = store.ends(self.result);
        let first = self.outputs.partition_point(|&output| output < least) as i64;
        let beyond = self.outputs.partition_point(|&output| output <= greatest) as i64;
        store.ticks += 20;
        store.keep_within(self.input, self.base + first, self.base + beyond - 1)?;
        let (least, greatest) = store.ends(self.input);
        store.keep_within(self.result, self.output(least), self.output(greatest))
    }

    /// Returns whether the input has lost all values that do not fit.
    fn match_values(&self, store: &mut Store) -> Step<bool> {
        let (from, to) = store.ends(self.result);
        let words = if store.keeps_holes(self.result) { (to - from) as usize / 64 + 1 } else { 0 };
        let mut offered = SmallVec::<[u64; 8]>::from_elem(0, words);
        let (mut least, mut greatest) = (i64::MAX, i64::MIN);
        let is_exact = store.retain(self.input, |store, value| {
            let output = self.output(value);
            let fits = store.contains(self.result, output);
            if fits {
                (least, greatest) = (least.min(output), greatest.max(output));
                if let Some(word) = offered.get_mut((output - from) as usize / 64) {
                    *word |= 1 << ((output - from) % 64);
                }
            }
            Ok(fits)
        })?;
        if is_exact {
            store.keep_within(self.result, least, greatest)?;
            for (from, word) in (from..).step_by(64).zip(offered) {
                store.remove_window(self.result, from, !word)?;
            }
        }
        Ok(is_exact)
    }
}

impl Propagator for Mapping {
    fn scope(&self) -> Vec<Var> {
        vec![self.input, self.result]
    }

    fn is_costly(&self) -> bool {
        self.outputs.len() > 64
    }

    fn narrow(&self, store: &mut Store, _: &mut dyn Oracle) -> Step<Status> {
        if let Some(value) = store.value(self.input) {
            return store.fix(self.result, self.output(value)).map(|()| Status::Satisfied);
        }
        if self.rises && (!store.keeps_holes(self.result) || store.size(self.input) > WIDEST_WITH_HOLES) {
            self.match_ends(store)?;
            let is_over = store.is_fixed(self.result) && store.changes.is_empty();
            return Ok(if is_over { Status::Satisfied } else { Status::Unsettled });
        }
        Ok(match self.match_values(store)? {
            true if store.is_fixed(self.result) => Status::Satisfied,
            true => Status::Settled,
            false => Status::Unsettled,
        })
    }
}
