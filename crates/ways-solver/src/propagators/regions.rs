//! `result` is the number of a graph's regions, or the leader or the size of one.
//!
//! The number is narrowed by all that `graphs` can deduce. The others wait until their own region is settled.

use std::sync::Arc;

use ways_network::{Aspect, Oracle};

use super::{Propagator, Status};
use crate::graphs::{Fact, Knowledge, Part, Quantity, Reasoner, Shape};
use crate::store::{Step, Store, Var};

pub struct Regions {
    pub shape: Arc<Shape>,
    pub parts: Arc<[Var]>,
    pub aspect: Aspect,
    pub result: Var,
}

struct View<'v>(&'v Regions, &'v Store);

impl Knowledge for View<'_> {
    #[inline]
    fn part(&self, part: Part) -> Option<bool> {
        self.1.value(self.0.parts[part]).map(|value| value == 1)
    }

    fn bounds(&self, _: Quantity) -> (i64, i64) {
        self.1.ends(self.0.result)
    }
}

impl Regions {
    fn narrow_count(&self, store: &mut Store) -> Step<Status> {
        let view = View(self, store);
        let mut reasoner = Reasoner::new(&self.shape, &view);
        reasoner.connect(0);
        reasoner.take_census(false);
        let Reasoner { found, ticks, .. } = reasoner;
        store.ticks += ticks;
        for &fact in found.iter().flat_map(|deduction| &deduction.then) {
            match fact {
                Fact::Is(part, is_there) => store.fix(self.parts[part], is_there.into())?,
                Fact::AtLeast(_, least) => store.keep_at_least(self.result, least)?,
                Fact::AtMost(_, most) => store.keep_at_most(self.result, most)?,
            }
        }
        Ok(if found.is_empty() { Status::Settled } else { Status::Unsettled })
    }

    /// Whether no open part touches the vertex's region.
    fn is_settled(&self, store: &Store, vertex: Part) -> bool {
        let view = View(self, store);
        let (mut region, mut next) = (vec![vertex], 0);
        while let Some(&member) = region.get(next).filter(|_| view.part(vertex) == Some(true)) {
            next += 1;
            for (other, edge) in self.shape.exits(member) {
                match [view.part(edge), view.part(other)] {
                    [Some(false), _] | [_, Some(false)] => {}
                    [Some(true), Some(true)] if region.contains(&other) => {}
                    [Some(true), Some(true)] => region.push(other),
                    _ => return false,
                }
            }
        }
        view.part(vertex).is_some()
    }
}

impl Propagator for Regions {
    fn scope(&self) -> Vec<Var> {
        self.parts.iter().copied().chain([self.result]).collect()
    }

    fn is_costly(&self) -> bool {
        true
    }

    fn narrow(&self, store: &mut Store, _: &mut dyn Oracle) -> Step<Status> {
        match self.aspect {
            Aspect::Count if !self.parts.iter().all(|&var| store.is_fixed(var)) => {
                return self.narrow_count(store);
            }
            Aspect::Leader(vertex) | Aspect::Size(vertex) if !self.is_settled(store, vertex as usize) => {
                return Ok(Status::Settled);
            }
            _ => {}
        }
        let holds = |part: Part| store.value(self.parts[part]) == Some(1);
        let value = self.aspect.of(self.shape.vertices, &self.shape.ends, holds);
        store.ticks += 3 * self.parts.len() as u64;
        store.fix(self.result, value).map(|()| Status::Satisfied)
    }
}
