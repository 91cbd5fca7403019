//! The way back from a solution to the options that it stands for.

use std::sync::Arc;

use ways_math::Integer;
use ways_network::{Bounds, Id, Network, Oracle};
use ways_runtime::{Heap, Value};

use super::Trace;
use super::integers::Form;
use super::logic::Truth;
use super::loops::Route;
use super::opaque::{TraceOracle, cone};

/// Which option a run takes.
#[derive(Clone, Debug)]
pub enum Choice {
    Index(u64),
    /// The same in a range, which may be of any length.
    InRange(Integer),
    /// The positions in its pool of the items of a selection.
    Spelling(Vec<usize>),
}

/// An unknown that is one of a pool's items.
#[derive(Clone)]
pub(super) struct Slot {
    pub id: Id,
    /// If the node is the item itself: the items, rising, with their positions. Else it is the position.
    pub positions: Option<Arc<[(i64, usize)]>>,
}

pub(super) enum Decoding {
    /// The first node less the second.
    Offset(Id, Id),
    /// The index in a range, from its digits.
    Sum(Form),
    Item(Slot),
    /// How many of the entries before the one at this position are present.
    Present(Id, Vec<Id>),
    Spelling(Vec<Slot>),
    Subset(Vec<Id>),
    /// All the picks of a loop.
    Trail(Route),
    Unread,
}

/// One `choose` or `chance` of the trace.
pub(super) struct Pick {
    /// Whether the run makes it.
    pub is_made: Id,
    pub decoding: Decoding,
}

impl Slot {
    /// The same slot, for a pool that has these items of a larger one.
    pub fn within(self, places: &[usize]) -> Slot {
        let positions = match &self.positions {
            Some(positions) => positions.iter().map(|&(number, at)| (number, places[at])).collect(),
            None => (0..).zip(places.iter().copied()).collect(),
        };
        Slot { id: self.id, positions: Some(positions) }
    }

    /// The position for each number within the bounds of the node, if it can be that number.
    pub fn position_for_each(&self, bounds: Bounds) -> impl Iterator<Item = Option<usize>> {
        (bounds.least..=bounds.greatest).map(|value| match &self.positions {
            Some(all) => all.binary_search_by_key(&value, |it| it.0).ok().map(|at| all[at].1),
            None => Some(value as usize),
        })
    }

    fn position(&self, values: &[i64]) -> usize {
        let value = values[self.id.0 as usize];
        let Some(all) = &self.positions else { return value as usize };
        // Most pools have no gaps.
        match all.get(value.abs_diff(all[0].0) as usize) {
            Some(&(number, position)) if number == value => position,
            _ => all[all.partition_point(|&(number, _)| number < value)].1,
        }
    }
}

pub(super) fn picks_of(network: &Network) -> Vec<Id> {
    network.ids().filter(|&id| network.is_pick(id)).collect()
}

/// Turns solutions into choices.
pub struct Chooser<'t, 'p> {
    trace: &'t Trace<'p>,
    judge: TraceOracle<'t, 'p>,
    picks: Vec<Id>,
    needed: Vec<Id>,
    values: Vec<i64>,
}

impl<'t, 'p> Chooser<'t, 'p> {
    pub fn new(trace: &'t Trace<'p>) -> Self {
        let (network, mut read) = (&trace.network, vec![Truth::ALWAYS.id]);
        for pick in &trace.picks {
            read.extend((pick.is_made != Truth::ALWAYS.id).then_some(pick.is_made));
            match &pick.decoding {
                Decoding::Offset(_, start) => read.push(*start),
                Decoding::Present(_, presence) => read.extend(presence),
                _ => {}
            }
        }
        trace.result.sketch.iter().for_each(|sketch| sketch.add_nodes(&mut read));
        let picks = picks_of(network);
        let needed = cone(network, &read, usize::MAX).unwrap_or_default().1;
        Chooser { trace, judge: TraceOracle::new(trace), picks, needed, values: vec![0; network.ids().len()] }
    }

    fn work_out(&mut self, solution: &[i64]) {
        self.picks.iter().zip(solution).for_each(|(id, &value)| self.values[id.0 as usize] = value);
        let check = |number, values: &[i64]| self.judge.check(number, values).unwrap_or(false);
        self.trace.network.work_out(&self.needed, &mut self.values, check);
    }

    /// The values of some nodes in a solution.
    pub fn values(mut self, solution: &[i64], ids: &[Id]) -> Vec<i64> {
        self.needed = cone(&self.trace.network, ids, usize::MAX).unwrap_or_default().1;
        self.work_out(solution);
        ids.iter().map(|id| self.values[id.0 as usize]).collect()
    }

    /// The result that a solution stands for, if that can be had without its run.
    pub fn result(&mut self, solution: &[i64], heap: &mut Heap) -> Option<Value> {
        let sketch = self.trace.result.sketch.as_ref()?;
        self.work_out(solution);
        Some(sketch.fill_in(&self.values, heap))
    }

    /// The choices of the run that a solution stands for, in the order in which it makes them.
    pub fn choices(&mut self, solution: &[i64]) -> Vec<Choice> {
        self.work_out(solution);
        let value = |id: &Id| self.values[id.0 as usize];
        let mut choices = Vec::with_capacity(self.trace.picks.len());
        for pick in self.trace.picks.iter().filter(|pick| value(&pick.is_made) == 1) {
            let choice = match &pick.decoding {
                Decoding::Trail(route) => {
                    choices.extend(route.choices(&self.values));
                    continue;
                }
                Decoding::Offset(id, start) => Choice::Index((value(id) - value(start)) as u64),
                Decoding::Sum(form) => Choice::InRange(form.value(&self.values)),
                Decoding::Item(slot) => Choice::Index(slot.position(&self.values) as u64),
                Decoding::Present(id, presence) => {
                    Choice::Index(presence[..value(id) as usize].iter().map(value).sum::<i64>() as u64)
                }
                Decoding::Spelling(slots) => {
                    Choice::Spelling(slots.iter().map(|slot| slot.position(&self.values)).collect())
                }
                Decoding::Subset(ids) => {
                    Choice::Spelling((0..ids.len()).filter(|&at| value(&ids[at]) == 1).collect())
                }
                Decoding::Unread => Choice::Index(0),
            };
            choices.push(choice);
        }
        choices
    }
}
