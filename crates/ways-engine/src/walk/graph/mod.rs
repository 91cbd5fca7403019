//! Every state of a puzzle, and every step between them.
//!
//! A king who steps east, north or north-east reaches one square after many different numbers of steps.
//! Layers would walk it once for each; the graph walks it once, and then adds the measures up in order. Where
//! a loop leaves no such order, each measure has a method of its own: see [`OnLoops`].

mod building;
mod chain;
mod drift;
mod guide;
mod labels;
mod least;
mod loops;
mod lumping;
mod open;
mod paths;
mod sample;
mod scouting;
mod unfolding;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use hashbrown::HashMap;
use ways_compile::bytecode::PickKind;
use ways_machine::Halt;
use ways_math::components::Components;
use ways_math::formulas::Formula;

use super::measures::{Endings, Measure, Reducer};
use crate::numbers::{Table, Weight};
use crate::worker::{Change, Summary, Worker};
use ways_machine::folds::Manner;

pub use building::{Extent, GraphProgress};
pub use loops::OnLoops;
pub use sample::Sampler;

/// The distance of a state that leads nowhere.
pub const NEVER: u32 = u32::MAX;

/// A state, or an ending with the top bit set. The start is state 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Node(u32);

impl Node {
    pub const ENDING: u32 = 1 << 31;

    pub fn of_state(state: usize) -> Node {
        Node(state as u32)
    }

    pub fn of_ending(ending: usize) -> Node {
        Node(ending as u32 | Node::ENDING)
    }

    #[inline]
    pub fn state(self) -> Option<usize> {
        (self.0 & Node::ENDING == 0).then_some(self.0 as usize)
    }

    #[inline]
    pub fn ending(self) -> Option<usize> {
        (self.0 & Node::ENDING != 0).then_some((self.0 ^ Node::ENDING) as usize)
    }
}

#[derive(Clone, Copy)]
pub struct Edge {
    /// The position of the option taken.
    pub choice: u64,
    pub to: Node,
    pub label: u32,
}

impl Edge {
    /// The choice of the one edge of a state that stops at no pick: the start of a call, or of a puzzle with none.
    pub const NO_PICK: u64 = u64::MAX;

    pub fn is_pick(&self) -> bool {
        self.choice != Edge::NO_PICK
    }
}

#[derive(Default)]
pub struct Graph {
    /// The kind of its picks.
    pub kind: PickKind,
    pub manner: Manner,
    /// For each state, its edges, in the order of their choices. A state that was not explored has none.
    pub spans: Vec<Range<u32>>,
    pub edges: Vec<Edge>,
    /// What edges do: their weight, if it is not 1, and their change to the total.
    pub labels: Vec<(Option<Weight>, Change)>,
    /// Where a parameter is left open: for some labels, a formula by which their weight is multiplied.
    pub formulas: HashMap<u32, Formula>,
    pub endings: Table<()>,
    /// The states that are stops at a summarised call.
    pub calls: HashMap<usize, Arc<Summary>>,
    /// Whether some states stand for endlessly many, whose counters have drifted on.
    pub has_drift: bool,
}

impl Graph {
    pub fn states(&self) -> usize {
        self.spans.len()
    }

    #[inline]
    pub fn edges_of(&self, state: usize) -> &[Edge] {
        &self.edges[self.spans[state].start as usize..self.spans[state].end as usize]
    }

    /// Each edge, with the state that it comes from.
    pub fn all_edges(&self) -> impl Iterator<Item = (usize, &Edge)> {
        (0..self.states()).flat_map(|from| self.edges_of(from).iter().map(move |edge| (from, edge)))
    }

    #[inline]
    pub fn factor(&self, edge: &Edge) -> Option<&Weight> {
        self.labels[edge.label as usize].0.as_ref()
    }

    #[inline]
    pub fn change(&self, edge: &Edge) -> &Change {
        &self.labels[edge.label as usize].1
    }

    /// Whether any run can come back to a state, be it on the way to an ending or not.
    pub fn has_loop(&self) -> bool {
        let next = |state: usize| self.edges_of(state).iter().filter_map(|edge| edge.to.state());
        let components = Components::new(self.states(), next);
        (0..self.states()).any(|from| next(from).any(|to| components.are_together(from, to)))
    }

    /// The choices of a shortest run to a state.
    pub fn path_to(&self, goal: usize) -> Vec<u64> {
        let (mut found_by, mut waiting) = (vec![None; self.states()], VecDeque::from([0]));
        while let Some(from) = waiting.pop_front().filter(|&from| from != goal) {
            for edge in self.edges_of(from) {
                if let Some(to) = edge.to.state().filter(|&to| to > 0 && found_by[to].is_none()) {
                    found_by[to] = Some((from, edge));
                    waiting.push_back(to);
                }
            }
        }
        let steps = std::iter::successors(found_by[goal], |&(from, _)| found_by[from]);
        let mut choices: Vec<u64> = steps.map(|(_, edge)| edge.choice).collect();
        choices.extend(self.manner.as_choice());
        choices.reverse();
        choices
    }

    /// For each state, the fewest edges from it to a node that `is_goal`, over edges that `follows` accepts.
    pub fn distances(
        &self,
        is_goal: impl Fn(Node) -> bool,
        follows: impl Fn(usize, &Edge) -> bool,
    ) -> Vec<u32> {
        let followed = || self.all_edges().filter(|&(from, edge)| follows(from, edge));
        // The states before each, sorted by counting.
        let mut starts = vec![0; self.states() + 1];
        followed().filter_map(|(_, edge)| edge.to.state()).for_each(|to| starts[to] += 1);
        (1..starts.len()).for_each(|state| starts[state] += starts[state - 1]);
        let (mut before, mut waiting) = (vec![0_u32; starts[self.states()]], VecDeque::new());
        let mut distances = vec![NEVER; self.states()];
        for (from, edge) in followed() {
            if let Some(to) = edge.to.state() {
                starts[to] -= 1;
                before[starts[to]] = from as u32;
            }
            if is_goal(edge.to) && std::mem::replace(&mut distances[from], 1) == NEVER {
                waiting.push_back(from);
            }
        }
        while let Some(state) = waiting.pop_front() {
            for from in before[starts[state]..starts[state + 1]].iter().map(|&from| from as usize) {
                if distances[from] == NEVER {
                    distances[from] = distances[state] + 1;
                    waiting.push_back(from);
                }
            }
        }
        distances
    }

    /// For each state, whether the edges that `follows` accepts lead from it to an ending.
    pub fn leading_to_ending(&self, follows: impl Fn(usize, &Edge) -> bool) -> Vec<bool> {
        let distances = self.distances(|node| node.ending().is_some(), follows);
        distances.into_iter().map(|distance| distance != NEVER).collect()
    }

    /// The states that lead to a way, each after all that lead to it. `None` if some of them form a loop.
    pub fn in_order(&self) -> Option<Vec<usize>> {
        let is_useful = self.leading_to_ending(|_, _| true);
        let next = |state: usize| {
            self.edges_of(state).iter().filter_map(|edge| edge.to.state()).filter(|&to| is_useful[to])
        };
        let mut waiting_for = vec![0_usize; self.states()];
        (0..self.states()).flat_map(next).for_each(|to| waiting_for[to] += 1);
        let mut order = Vec::from_iter((is_useful[0] && waiting_for[0] == 0).then_some(0));
        let mut done = 0;
        while let Some(&state) = order.get(done) {
            done += 1;
            for to in next(state) {
                waiting_for[to] -= 1;
                order.extend((waiting_for[to] == 0).then_some(to));
            }
        }
        (order.len() == is_useful.iter().filter(|&&is_useful| is_useful).count()).then_some(order)
    }

    /// Carries measures from the start to the endings. `keep` is handed each state's when it is final.
    pub fn carry<M: Measure, E>(
        &self,
        order: &[usize],
        start: &Change,
        mut keep: impl FnMut(usize, M) -> Result<(), E>,
    ) -> Result<Vec<M>, E> {
        let (mut measures, mut endings) =
            (vec![M::default(); self.states()], vec![M::default(); self.endings.len()]);
        let (mut is_useful, mut reducer) = (vec![false; self.states()], Reducer::default());
        order.iter().for_each(|&state| is_useful[state] = true);
        measures[0].add_along(&M::one(), None, start);
        for &state in order {
            let mut from = std::mem::take(&mut measures[state]);
            reducer.consider(&mut from);
            for edge in self.edges_of(state) {
                let (factor, change) = (self.factor(edge), self.change(edge));
                match (edge.to.state(), edge.to.ending()) {
                    (Some(to), _) if is_useful[to] => measures[to].add_along(&from, factor, change),
                    (_, Some(ending)) => endings[ending].add_along(&from, factor, change),
                    _ => {}
                }
            }
            keep(state, from)?;
        }
        Ok(endings)
    }

    pub fn measure<M: OnLoops>(&self, worker: &mut Worker<'_>, start: &Change) -> Result<Endings<M>, Halt> {
        match self.in_order() {
            Some(order) => {
                Ok(self.endings_with(self.carry(&order, start, |_, _: M| worker.machine.check_wanted())?))
            }
            None => M::with_loops(worker, self, start),
        }
    }

    /// Its endings, each with the next of these measures.
    pub fn endings_with<M: Measure>(&self, measures: impl IntoIterator<Item = M>) -> Endings<M> {
        let mut endings = Endings::default();
        for (place, measure) in measures.into_iter().enumerate() {
            *endings.table.entry(self.endings.key(place)) = measure;
        }
        endings
    }
}
