//! How each pool is dealt. A way that will not do gives place to the next, and the last is to have no pool.

use std::sync::Arc;

use hashbrown::HashMap;
use ways_compile::Span;
use ways_compile::bytecode::Program;

use crate::folds::Plan;
use crate::keys::{Need, Policy, Slot};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// Group by group, with no face named, if the faces are equally likely.
    Groups,
    /// Face by face, from the least or from the greatest.
    Rising,
    Falling,
    /// Side by side with another pool, with which it is compared.
    Duel,
    Off,
}

type Learnt = (HashMap<Slot, (Need, Option<Span>)>, Plan);

#[derive(Clone, Default)]
pub(in crate::folds) struct Pools {
    /// The rows of each pool are a family, whose slot stands for the place where its picks land.
    stages: Vec<(Slot, Stage)>,
    /// What had been learnt before there were any.
    before: Option<Arc<Learnt>>,
}

/// A pool that is in use, for `explain`.
pub struct Dealt {
    pub place: Span,
    pub stage: Stage,
}

impl Pools {
    #[inline]
    pub fn stage(&self, site: Slot) -> Option<Stage> {
        self.stages.iter().find(|known| known.0 == site).map(|known| known.1)
    }

    #[inline]
    pub fn are_in_use(&self) -> bool {
        self.in_use().next().is_some()
    }

    fn in_use(&self) -> impl Iterator<Item = (Slot, Stage)> {
        self.stages.iter().copied().filter(|&(_, stage)| stage != Stage::Off)
    }
}

impl Policy {
    pub fn has_pools(&self) -> bool {
        self.plan.pools.are_in_use()
    }

    pub fn pools(&self, program: &Program) -> Vec<Dealt> {
        let dealt = |(site, stage): (Slot, Stage)| Some(Dealt { place: site.span(program)?, stage });
        self.plan.pools.in_use().filter_map(dealt).collect()
    }

    /// Forgets all that was learnt with the pools as they were, since a failed try leaves much that is needless.
    pub(in crate::folds) fn restage(&mut self, changes: &[(Slot, Stage)]) {
        let Pools { mut stages, before } = std::mem::take(&mut self.plan.pools);
        let before = before.unwrap_or_else(|| Arc::new((self.needs.clone(), self.plan.clone())));
        (self.needs, self.plan) = (*before).clone();
        for &(site, stage) in changes {
            stages.retain(|known| known.0 != site);
            stages.push((site, stage));
        }
        let pools = Pools { stages, before: None };
        for (site, _) in pools.in_use() {
            self.plan.add_family(site);
            self.needs.insert(site, (Need::Folded, None));
        }
        self.plan.pools = Pools { before: pools.are_in_use().then_some(before), ..pools };
    }

    /// Call this after each lesson. A pool cannot be kept whole.
    pub(in crate::folds) fn mind_pools(&mut self) {
        let failed = self.plan.pools.in_use().filter(|&(site, _)| self.need(site) != Need::Folded);
        let next = |stage| if stage == Stage::Groups { Stage::Rising } else { Stage::Off };
        let changes = Vec::from_iter(failed.map(|(site, stage)| (site, next(stage))));
        if !changes.is_empty() {
            self.restage(&changes);
        }
    }

    pub(in crate::folds) fn give_up_pools(&mut self) {
        let changes = Vec::from_iter(self.plan.pools.in_use().map(|(site, _)| (site, Stage::Off)));
        if !changes.is_empty() {
            self.restage(&changes);
            self.note_needs();
        }
    }
}
