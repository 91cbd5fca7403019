//! `count == len({x, y, ...})`.

use smallvec::SmallVec;
use ways_network::Oracle;

use super::{Key, Propagator, Remainder, Status};
use crate::store::{Step, Store, Var};

/// Values that are still on offer are counted only when they lie within a range of this length.
const WIDEST_COUNTED: i64 = 1024;

pub struct Different {
    /// No variable comes twice.
    pub items: Vec<Var>,
    pub count: Var,
}

impl Different {
    fn taken(&self, store: &Store) -> SmallVec<[i64; 32]> {
        let mut taken: SmallVec<_> = self.items.iter().filter_map(|&var| store.value(var)).collect();
        taken.sort_unstable();
        taken.dedup();
        taken
    }

    /// An upper bound on how many values the items can take between them.
    fn on_offer(&self, store: &Store) -> i64 {
        let least = self.items.iter().map(|&var| store.least(var)).min().unwrap_or(0);
        let greatest = self.items.iter().map(|&var| store.greatest(var)).max().unwrap_or(0);
        if greatest - least >= WIDEST_COUNTED {
            return greatest - least + 1;
        }
        let union = |from| self.items.iter().fold(0, |bits, &var| bits | store.window(var, from));
        (least..=greatest).step_by(64).map(|from| i64::from(union(from).count_ones())).sum()
    }
}

impl Propagator for Different {
    fn scope(&self) -> Vec<Var> {
        self.items.iter().copied().chain([self.count]).collect()
    }

    fn is_costly(&self) -> bool {
        true
    }

    fn is_weak(&self) -> bool {
        true
    }

    fn narrow(&self, store: &mut Store, _: &mut dyn Oracle) -> Step<Status> {
        let taken = self.taken(store);
        let is_new = |value: i64| taken.binary_search(&value).is_err();
        let may_be_new = |&var: &Var| !store.is_fixed(var) && store.values(var).any(is_new);
        let hopefuls: SmallVec<[Var; 32]> = self.items.iter().copied().filter(may_be_new).collect();
        let (least, greatest) = (taken.len() as i64, (taken.len() + hopefuls.len()) as i64);
        store.ticks += (self.items.len() * (6 + taken.len() / 2)) as u64;
        store.keep_within(self.count, least, greatest.min(self.on_offer(store)))?;
        if hopefuls.is_empty() {
            return Ok(Status::Satisfied);
        }
        for var in hopefuls {
            if store.least(self.count) == greatest {
                taken.iter().try_for_each(|&value| store.remove(var, value).map(drop))?;
            } else if store.greatest(self.count) == least {
                store.keep_within(var, taken[0], taken[taken.len() - 1])?;
                store.retain(var, |_, value| Ok(!is_new(value)))?;
            }
        }
        Ok(Status::Unsettled)
    }

    fn remainder(&self) -> Remainder {
        Remainder::Summary
    }

    fn write_remainder(&self, store: &Store, key: &mut Key) {
        key.list(&self.taken(store));
        key.value_if_fixed(store, self.count);
    }

    fn remainder_bits(&self, store: &Store) -> f32 {
        self.on_offer(store) as f32
    }
}
