//! `result == items[index]`, where an index that points at no item means the first.

use ways_network::Oracle;

use super::{Key, Propagator, Remainder, Status};
use crate::store::{Interrupt, Step, Store, Var};

pub struct Element {
    pub index: Var,
    pub items: Vec<Var>,
    pub result: Var,
}

impl Element {
    fn may_point_outside(&self, store: &Store) -> bool {
        store.least(self.index) < 0 || store.greatest(self.index) >= self.items.len() as i64
    }

    fn reachable(&self, store: &Store) -> impl Iterator<Item = Var> {
        let positions = std::iter::successors(store.next(self.index, 0), |at| store.next(self.index, at + 1));
        let inside = positions.map_while(|at| self.items.get(at as usize).copied());
        inside.chain(self.may_point_outside(store).then_some(self.items[0]))
    }
}

impl Propagator for Element {
    fn scope(&self) -> Vec<Var> {
        self.items.iter().copied().chain([self.index, self.result]).collect()
    }

    fn is_weak(&self) -> bool {
        true
    }

    fn narrow(&self, store: &mut Store, _: &mut dyn Oracle) -> Step<Status> {
        store.ticks += 10 + 6 * store.size(self.index).min(self.items.len() as u64);
        if self.may_point_outside(store) && !store.overlap(self.items[0], self.result) {
            store.keep_within(self.index, 0, self.items.len() as i64 - 1)?;
        }
        let mut from = 0;
        while let Some(at) = store.next(self.index, from).filter(|&at| at < self.items.len() as i64) {
            if !store.overlap(self.items[at as usize], self.result) {
                store.remove(self.index, at)?;
            }
            from = at + 1;
        }
        let first = self.reachable(store).next().ok_or(Interrupt::Conflict)?;
        if self.reachable(store).all(|item| item == first) {
            store.equate(first, self.result)?;
            let is_over = store.is_fixed(first) && store.value(first) == store.value(self.result);
            return Ok(if is_over { Status::Satisfied } else { Status::Unsettled });
        }
        let from = store.least(self.result);
        let (mut least, mut greatest, mut offered) = (i64::MAX, i64::MIN, 0);
        for item in self.reachable(store) {
            (least, greatest) = (least.min(store.least(item)), greatest.max(store.greatest(item)));
            offered |= store.window(item, from);
        }
        store.keep_within(self.result, least, greatest)?;
        store.remove_window(self.result, from, !offered)?;
        Ok(if least == greatest { Status::Satisfied } else { Status::Unsettled })
    }

    fn remainder(&self) -> Remainder {
        Remainder::Summary
    }

    fn write_remainder(&self, store: &Store, key: &mut Key) {
        key.value_if_fixed(store, self.index);
        key.value_if_fixed(store, self.result);
        self.reachable(store).for_each(|item| key.value_if_fixed(store, item));
    }
}
