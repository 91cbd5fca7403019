//! Sees that `n` variables which must hold `n` different values between them are all different.
//!
//! `set(row) == set(digits)` arrives as one clue for each digit: "one of these is 7". Those prune next to nothing.

use std::collections::{BTreeMap, BTreeSet};

use super::Lowering;
use crate::model::Posted;
use crate::propagators::distinct;
use crate::store::{Step, Var};

/// A propagator that holds if just one of its variables has the value, and not if none has.
pub struct Covering {
    pub propagator: usize,
    pub value: i64,
    /// Rising.
    pub vars: Vec<Var>,
}

impl Lowering<'_> {
    /// Looks at runs of such propagators, in the order in which they were written.
    pub fn merge_coverings(&mut self) -> Step {
        let (mut by_value, mut vars) = (BTreeMap::<i64, Covering>::new(), BTreeSet::<Var>::new());

        for covering in std::mem::take(&mut self.coverings) {
            if by_value.contains_key(&covering.value) {
                (by_value, vars) = Default::default();
            }
            vars.extend(&covering.vars);
            by_value.insert(covering.value, covering);
            if by_value.len() == vars.len() {
                // Each value is taken just once, so only by a variable that its propagator names.
                for &var in &vars {
                    let names = |covering: &Covering| covering.vars.binary_search(&var).is_ok();
                    self.store.retain(var, |_, value| Ok(by_value.get(&value).is_some_and(names)))?;
                }
                let items = vars.iter().map(|&var| (var, 0)).collect();
                self.propagators.push(Posted::new(distinct(&mut self.store, items), None));
                self.replaced.extend(by_value.values().map(|covering| covering.propagator));
                (by_value, vars) = Default::default();
            }
        }

        Ok(())
    }
}
