//! `result == max(items)`, or `min` when every value is read with the opposite sign.

use ways_network::Oracle;

use super::{Key, Propagator, Remainder, Status};
use crate::store::{Event, Step, Store, Var};

pub struct Extreme {
    pub items: Vec<Var>,
    pub result: Var,
    pub is_greatest: bool,
}

impl Extreme {
    fn oriented(&self, (least, greatest): (i64, i64)) -> (i64, i64) {
        if self.is_greatest { (least, greatest) } else { (-greatest, -least) }
    }

    fn ends(&self, store: &Store, var: Var) -> (i64, i64) {
        self.oriented(store.ends(var))
    }

    fn keep_within(&self, store: &mut Store, var: Var, ends: (i64, i64)) -> Step {
        let (least, greatest) = self.oriented(ends);
        store.keep_within(var, least, greatest)
    }
}

impl Propagator for Extreme {
    fn scope(&self) -> Vec<Var> {
        self.items.iter().copied().chain([self.result]).collect()
    }

    fn wakes_on(&self) -> Event {
        Event::EndMoved
    }

    fn is_weak(&self) -> bool {
        true
    }

    fn narrow(&self, store: &mut Store, _: &mut dyn Oracle) -> Step<Status> {
        let ends = self.items.iter().map(|&item| self.ends(store, item));
        let reach = ends.fold((-i64::MAX, -i64::MAX), |a, b| (a.0.max(b.0), a.1.max(b.1)));
        self.keep_within(store, self.result, reach)?;
        let (least, greatest) = self.ends(store, self.result);
        let (mut contenders, mut last_contender) = (0, self.result);
        for &item in &self.items {
            self.keep_within(store, item, (-i64::MAX, greatest))?;
            if self.ends(store, item).1 >= least {
                (contenders, last_contender) = (contenders + 1, item);
            }
        }
        if contenders == 1 {
            self.keep_within(store, last_contender, (least, greatest))?;
        }
        store.ticks += 2 * self.items.len() as u64;
        Ok(if reach.0 == greatest { Status::Satisfied } else { Status::Unsettled })
    }

    fn remainder(&self) -> Remainder {
        Remainder::Summary
    }

    /// The fixed items are at most the result's least value, so all that matters is whether one reaches it.
    fn write_remainder(&self, store: &Store, key: &mut Key) {
        let least = self.ends(store, self.result).0;
        key.unsigned(self.items.iter().any(|&item| self.ends(store, item) == (least, least)).into());
        key.value_if_fixed(store, self.result);
    }

    fn remainder_bits(&self, store: &Store) -> f32 {
        (store.size(self.result) as f32).log2() + 1.0
    }
}
