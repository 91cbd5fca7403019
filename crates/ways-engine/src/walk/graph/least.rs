//! The few least results of a graph with loops, each with its exact weight.
//!
//! "Roll until a six" has endlessly many results. But once the rolls so far, and the fewest that can still come, are
//! more than the last result that is wanted, their number no longer matters. So the graph unfolds to a finite one.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, VecDeque};

use hashbrown::HashSet;
use ways_machine::Halt;

use super::paths::Paths;
use super::unfolding::Pairs;
use super::{Edge, Graph, Node};
use crate::numbers::{Amount, Weight};
use crate::walk::measures::{Endings, Spread, Ways};
use crate::worker::{Change, Worker, is_a_total};

/// A total, or `None` for one that can only give results beyond those that are wanted.
type Total = Option<Amount>;

impl Graph {
    /// Every result that is no total, and the `wanted` least totals. With chance, also the weight of all the others.
    pub fn least_results(
        &self,
        worker: &mut Worker<'_>,
        start: &Change,
        wanted: usize,
    ) -> Result<(Endings<Spread>, Option<Weight>), Halt> {
        if Paths::find(worker, self, start, false)?.are_unbounded {
            return Err(
                worker.endless("its results fall for ever, and none is the least", "return their negative")
            );
        }
        let to_come = self.least_to_come(worker)?;
        let last = self.last_wanted(worker, start, &to_come, wanted)?;
        let is_weighed = self.kind == ways_compile::bytecode::PickKind::Chance;
        let within = |total: Total, to_come: Option<&Amount>| {
            total.filter(|total| to_come.is_some_and(|more| Some(total.plus(more)) <= last))
        };
        let mut graph = Graph { kind: self.kind, labels: self.labels.clone(), ..Graph::default() };
        let (mut states, mut results) = (Pairs::<Total>::default(), Pairs::<Total>::default());
        states.number((0, within(Some(start.by.clone()), to_come[0].as_ref())));
        while let Some((state, total)) = states.all.get(graph.states()).cloned() {
            worker.check_room(128 * states.all.len() + size_of_val(&graph.edges[..]))?;
            let first_edge = graph.edges.len() as u32;
            for edge in self.edges_of(state) {
                let Change { keeps, by } = self.change(edge);
                let total =
                    if *keeps { total.as_ref().map(|total| total.plus(by)) } else { Some(by.clone()) };
                let to = match (edge.to.state(), edge.to.ending().unwrap_or_default()) {
                    (Some(to), _) => Node::of_state(states.number((to, within(total, to_come[to].as_ref())))),
                    (_, ending) if !self.is_total(ending) => {
                        Node::of_ending(results.number((ending, Some(Amount::ZERO))))
                    }
                    (_, ending) => match within(total, Some(&Amount::ZERO)) {
                        None if !is_weighed => continue,
                        total => Node::of_ending(results.number((ending, total))),
                    },
                };
                graph.edges.push(Edge { to, ..*edge });
            }
            graph.spans.push(first_edge..graph.edges.len() as u32);
        }
        (0..results.all.len()).for_each(|result| _ = graph.endings.place(&result.to_le_bytes()));
        let weights = graph.measure::<Ways>(worker, &Change::RESET)?;
        if weights.are_endless {
            return Err(worker.endless_ways());
        }
        let (mut endings, mut rest) = (Endings::<Spread>::default(), Weight::default());
        for ((ending, total), weight) in results.all.into_iter().zip(weights.table.values()) {
            let weight = &Ways::weight(weight);
            match total {
                Some(total) => endings.table.entry(self.endings.key(ending)).add_one(total, weight, None),
                None => rest.add(weight),
            }
        }
        Ok((endings, is_weighed.then_some(rest)))
    }

    fn is_total(&self, ending: usize) -> bool {
        is_a_total(self.endings.key(ending))
    }

    /// For each state, the least that is added before its total is a result. `None` if it never is one.
    fn least_to_come(&self, worker: &Worker<'_>) -> Result<Vec<Total>, Halt> {
        let (mut inflows, mut offers) = (vec![Vec::new(); self.states()], VecDeque::new());
        for (from, edge) in self.all_edges().filter(|(_, edge)| self.change(edge).keeps) {
            match (edge.to.state(), edge.to.ending()) {
                (Some(to), _) => inflows[to].push((from, &self.change(edge).by)),
                (_, ending) if ending.is_some_and(|ending| self.is_total(ending)) => {
                    offers.push_back((from, self.change(edge).by.clone()))
                }
                _ => {}
            }
        }
        let mut least = vec![None; self.states()];
        while let Some((state, more)) = offers.pop_front() {
            worker.machine.check_wanted()?;
            if least[state].as_ref().is_none_or(|known| more < *known) {
                offers.extend(inflows[state].iter().map(|&(from, by)| (from, more.plus(by))));
                least[state] = Some(more);
            }
        }
        Ok(least)
    }

    /// The last of the `wanted` least totals. Runs are followed in the order of the least that they can come to.
    fn last_wanted(
        &self,
        worker: &mut Worker<'_>,
        start: &Change,
        to_come: &[Total],
        wanted: usize,
    ) -> Result<Total, Halt> {
        let entry = |node: Node, total: Amount| {
            let least = match (node.state(), node.ending()) {
                (Some(state), _) => total.plus(to_come[state].as_ref()?),
                (_, ending) => ending.filter(|&ending| self.is_total(ending)).map(|_| total.clone())?,
            };
            Some(Reverse((least, node, total)))
        };
        let restarts = self.all_edges().filter(|(_, edge)| !self.change(edge).keeps);
        let mut queue: BinaryHeap<_> =
            restarts.filter_map(|(_, edge)| entry(edge.to, self.change(edge).by.clone())).collect();
        queue.extend(entry(Node::of_state(0), start.by.clone()));
        let (mut seen, mut found) = (HashSet::new(), BTreeSet::new());
        while let Some(Reverse((_, node, total))) = queue.pop().filter(|_| found.len() < wanted) {
            worker.check_room(96 * (seen.len() + queue.len()))?;
            match node.state() {
                Some(state) if seen.insert((state, total.clone())) => {
                    let keeping = self.edges_of(state).iter().filter(|edge| self.change(edge).keeps);
                    queue.extend(keeping.filter_map(|edge| entry(edge.to, self.change(edge).apply(&total))));
                }
                Some(_) => {}
                None => _ = found.insert(total),
            }
        }
        Ok(found.pop_last())
    }
}
