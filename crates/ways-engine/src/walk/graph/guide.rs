//! Makes a [`Guide`] from a graph.

use std::cmp::Ordering;
use std::convert::Infallible;

use ways_machine::Halt;

use super::paths::Paths;
use super::{Edge, Graph, NEVER};
use crate::numbers::Amount;
use crate::walk::measures::{Best, Ways, are_best};
use crate::worker::{Change, Guide, Worker};

impl Graph {
    /// Leads to every way. The graph must have no summarised calls.
    pub fn guide_to_all(&self) -> Guide {
        let mut guide = self.guide_along(|_, _| true);
        if let Some(order) = self.in_order() {
            let Ok(endings) = self.carry(&order, &Change::RESET, |_, _: Ways| Ok::<_, Infallible>(()));
            guide.ways = Some(endings.into_iter().next().unwrap_or_default().weight());
        } else {
            let distances = self.distances(|node| node.ending().is_some(), |_, _| true);
            guide.go_by_rounds(distances);
        }
        guide
    }

    /// Leads to ways whose ending is the best: to just one if the graph has loops, and `None` if none is best.
    pub fn guide_to_best<const GREATEST: bool>(
        &self,
        worker: &mut Worker<'_>,
        start: &Change,
    ) -> Result<Option<Guide>, Halt> {
        let Some(order) = self.in_order() else {
            let paths = Paths::find(worker, self, start, GREATEST)?;
            let endings = paths.endings();
            let totals = endings.iter().map(|best| best.as_ref().map(|(total, _)| total));
            let is_best = which_are_best::<GREATEST>(worker, self, totals)?;
            let best = endings.into_iter().zip(is_best).find_map(|(best, is_best)| best.filter(|_| is_best));
            return Ok(best
                .filter(|_| !paths.are_unbounded)
                .map(|(_, last)| Guide::to_one(&paths.choices(last), self.manner)));
        };
        let mut totals = vec![Best::<GREATEST>::default(); self.states()];
        let endings = self.carry(&order, start, |state, total| {
            totals[state] = total;
            worker.machine.check_wanted()
        })?;
        let is_best = which_are_best::<GREATEST>(worker, self, endings.iter().map(|best| best.0.as_ref()))?;
        let is_tight = |from: usize, edge: &Edge| {
            let reached = Best(totals[from].0.as_ref().map(|total| self.change(edge).apply(total)));
            match (edge.to.state(), edge.to.ending()) {
                (Some(to), _) => reached == totals[to],
                (_, ending) => ending.is_some_and(|ending| is_best[ending] && reached == endings[ending]),
            }
        };
        Ok(Some(self.guide_along(is_tight)))
    }

    fn guide_along(&self, follows: impl Fn(usize, &Edge) -> bool) -> Guide {
        let distances = self.distances(|node| node.ending().is_some(), &follows);
        let mut guide = Guide::default();
        guide.manner = self.manner;
        for state in 0..self.states() {
            let useful = self.edges_of(state).iter().filter(|edge| {
                follows(state, edge) && edge.to.state().is_none_or(|to| distances[to] != NEVER)
            });
            guide.add_state(useful.map(|edge| (edge.choice, edge.to.state())));
        }
        guide
    }
}

/// Given the best total of each ending, says for each whether no other gives a better result.
fn which_are_best<'t, const GREATEST: bool>(
    worker: &mut Worker<'_>,
    graph: &Graph,
    totals: impl Iterator<Item = Option<&'t Amount>>,
) -> Result<Vec<bool>, Halt> {
    let value = |(ending, total): (usize, Option<&Amount>)| {
        total.map(|total| worker.value_of(graph.endings.key(ending), total)).transpose()
    };
    let values = totals.enumerate().map(value).collect::<Result<Vec<_>, _>>()?;
    Ok(are_best(&worker.machine.heap, &values, if GREATEST { Ordering::Greater } else { Ordering::Less }))
}
