//! Tells plain runs which options lead to a way, so that they never enter a dead end.

use ways_python::Halt;
use ways_runtime::ops;

use super::graph::Edge;
use super::{Best, Graph, Measure, Ways};
use crate::ending::Change;
use crate::weight::Weight;
use crate::worker::Worker;

const NOWHERE: u32 = u32::MAX;

pub struct Guide {
    /// For each state, where its steps end.
    ends: Vec<usize>,
    /// The options worth taking, in order, each with the state that it leads to.
    steps: Vec<(u64, u32)>,
    /// How much the ways weigh. `None` if they are endless.
    pub ways: Option<Weight>,
}

impl Guide {
    /// Leads to every way. The graph must have no summarised calls.
    pub fn to_all(graph: &Graph) -> Guide {
        let endings = graph.measure::<Ways>(&Change::RESET);
        let ways = endings.table.values().first().map(|ways| ways.0.clone()).unwrap_or_default();
        Guide::along(graph, |_, _| true, Some(ways).filter(|_| !endings.are_endless))
    }

    /// Leads to ways whose ending is the best. `None` if the graph has loops.
    pub fn to_best<const GREATEST: bool>(
        worker: &mut Worker<'_>,
        graph: &Graph,
        start: &Change,
    ) -> Result<Option<Guide>, Halt> {
        let Some(order) = graph.in_order() else { return Ok(None) };
        let mut totals = vec![Best::<GREATEST>::default(); graph.states()];
        let endings = graph.carry(&order, start, |state, total| totals[state] = total);
        let mut values = Vec::new();
        for (place, ending) in endings.iter().enumerate() {
            values.push(
                ending
                    .0
                    .as_ref()
                    .map(|total| worker.value_of(graph.endings.key(place), total))
                    .transpose()?,
            );
        }
        let rank = |a, b| ops::rank(&worker.machine.heap, a, b);
        let best = values.iter().flatten().copied().reduce(|best, value| {
            if Some(rank(value, best)) == Best::<GREATEST>::WANTS { value } else { best }
        });
        let is_best: Vec<bool> = values
            .iter()
            .map(|value| value.zip(best).is_some_and(|(value, best)| rank(value, best).is_eq()))
            .collect();
        let is_tight = |from: usize, edge: &Edge| {
            let reached = Best(totals[from].0.as_ref().map(|total| graph.label(edge).1.apply(total)));
            match (edge.to.state(), edge.to.ending()) {
                (Some(to), _) => reached == totals[to],
                (_, ending) => ending.is_some_and(|ending| is_best[ending] && reached == endings[ending]),
            }
        };
        Ok(Some(Guide::along(graph, is_tight, None)))
    }

    fn along(graph: &Graph, follows: impl Fn(usize, &Edge) -> bool, ways: Option<Weight>) -> Guide {
        let leads = graph.leading_to_ending(&follows);
        let mut guide = Guide { ends: Vec::new(), steps: Vec::new(), ways };
        for state in 0..graph.states() {
            let useful = graph
                .edges_of(state)
                .iter()
                .filter(|edge| follows(state, edge) && edge.to.state().is_none_or(|to| leads[to]));
            guide
                .steps
                .extend(useful.map(|edge| (edge.choice, edge.to.state().map_or(NOWHERE, |to| to as u32))));
            guide.ends.push(guide.steps.len());
        }
        guide
    }

    /// The first step from a state whose option is not before `option`.
    #[inline]
    fn step(&self, state: u32, option: u64) -> Option<(u64, u32)> {
        let end = *self.ends.get(state as usize)?;
        let steps = &self.steps[state.checked_sub(1).map_or(0, |before| self.ends[before as usize])..end];
        steps.get(steps.partition_point(|&(choice, _)| choice < option)).copied()
    }

    #[inline]
    pub fn useful_option(&self, state: u32, from: u64) -> Option<u64> {
        self.step(state, from).map(|(choice, _)| choice)
    }

    /// The state that an option leads to. After a useless one, no option is useful.
    #[inline]
    pub fn after(&self, state: u32, option: u64) -> u32 {
        self.step(state, option).filter(|&(choice, _)| choice == option).map_or(NOWHERE, |(_, to)| to)
    }
}
