//! Sees that `n` variables which must hold `n` different values between them are all different.
//!
//! `set(row) == set(digits)` arrives as one clue for each digit: "one of these is 7". Those prune next to nothing.

use std::collections::BTreeSet;

use super::Lowering;
use crate::model::Posted;
use crate::rules::distinct;
use crate::store::{Step, Var};

/// A rule that holds if just one of its variables has the value, and not if none has.
pub struct Covering {
    pub rule: usize,
    pub value: i64,
    pub vars: Vec<Var>,
}

impl Lowering<'_> {
    /// Looks at runs of such rules, in the order in which they were written.
    pub fn merge_coverings(&mut self) -> Step {
        let (mut values, mut vars, mut run) = (BTreeSet::new(), BTreeSet::new(), Vec::new());

        for covering in std::mem::take(&mut self.coverings) {
            if values.contains(&covering.value) {
                (values, vars, run) = Default::default();
            }
            values.insert(covering.value);
            vars.extend(covering.vars);
            run.push(covering.rule);
            if values.len() == vars.len() {
                for &var in &vars {
                    self.store.retain(var, |_, value| Ok(values.contains(&value)))?;
                }
                let items = vars.iter().map(|&var| (var, 0)).collect();
                self.rules.push(Posted::new(distinct(&mut self.store, items), None));
                self.replaced.extend(run);
                (values, vars, run) = Default::default();
            }
        }

        Ok(())
    }
}
