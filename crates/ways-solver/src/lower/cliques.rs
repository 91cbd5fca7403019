//! Gathers clues of the form `x != y` into groups that are all different.
//!
//! One propagator for a group is faster than one for each pair, and sees that six pigeons do not fit in five holes.

use std::collections::BTreeSet;

use ways_math::trial::Threshold;

use super::Lowering;
use crate::model::Posted;
use crate::propagators::{Unequal, distinct};
use crate::store::Var;

const SMALLEST_GROUP: Threshold<usize> = Threshold { usual: 4, on_trial: 3 };
/// The most look-ups of pairs.
const MOST_STEPS: usize = 5_000_000;

impl Lowering<'_> {
    pub fn post_unequal_pairs(&mut self) {
        let mut pairs = std::mem::take(&mut self.unequal_pairs);
        pairs.sort_unstable();
        pairs.dedup();
        let mut neighbours = vec![Vec::new(); if pairs.is_empty() { 0 } else { self.store.var_count() }];
        for &(x, y) in &pairs {
            neighbours[x].push(y);
            neighbours[y].push(x);
        }
        let (mut covered, mut steps) = (BTreeSet::new(), 0);
        for (x, y) in pairs {
            if covered.contains(&(x, y)) {
                continue;
            }
            let mut group: Vec<Var> = vec![x, y];
            for &other in neighbours[x].iter().take(MOST_STEPS.saturating_sub(steps)) {
                let agreeing = group
                    .iter()
                    .take_while(|&&member| neighbours[member].binary_search(&other).is_ok())
                    .count();
                steps += agreeing + 1;
                if agreeing == group.len() {
                    group.push(other);
                }
            }
            if group.len() < SMALLEST_GROUP.get() {
                self.post(Unequal { x, y, offset: 0 }, None);
                continue;
            }
            group.sort_unstable();
            for (index, &a) in group.iter().enumerate() {
                covered.extend(group[index + 1..].iter().map(|&b| (a, b)));
            }
            let items = group.into_iter().map(|var| (var, 0)).collect();
            self.propagators.push(Posted::new(distinct(&mut self.store, items), None));
        }
    }
}
