//! The words for grids and graphs, on nodes and links that depend on unknowns.
//!
//! The list of the regions has an entry for each vertex, which is present if that vertex is the least of its region.

use std::sync::Arc;

use hashbrown::HashSet;
use ways_math::{Integer, trial};
use ways_network::{Aspect, Graph, Node, Relation};
use ways_runtime::library::steps_from_cell;
use ways_runtime::ops::{self, CompareOp};
use ways_runtime::{Kind, Value};

use super::vertices::{Edges, Vertices};
use super::{Ruled, or_decline};
use crate::logic::Truth;
use crate::operation::Operation;
use crate::ragged::Entry;
use crate::{Clue, Traced, Tracer};

/// Each region has an entry for each vertex.
pub(crate) const MOST_WITH_MEMBERS: usize = 1 << 10;
const MOST_DIMENSIONS: usize = 6;

/// A loop or a path: when it is one, how many links it has, and how many it must then have for its nodes.
pub(crate) struct Chain {
    holds: Truth,
    length: Value,
    steps: Value,
}

impl Tracer<'_, '_, '_> {
    pub(super) fn neighbours_rule(&mut self, cell: Value, among: Value, corners: Value) -> Ruled {
        let is_cell = self.is_sequence(cell) && !cell.is(Kind::List);
        let is_set_aside = matches!(among.kind(), Kind::Iterator | Kind::Generator);
        if !is_cell || is_set_aside || !self.is_known(corners) {
            return Ok(None);
        }
        let place = self.machine.heap.items(cell).to_vec();
        if place.len() > MOST_DIMENSIONS || !place.iter().all(|&at| self.is_integer(at)) {
            return Ok(None);
        }
        let has_corners = corners.given().is_some_and(|corners| ops::truthy(&self.machine.heap, corners));
        let mut entries = Vec::new();
        for step in steps_from_cell(place.len(), has_corners) {
            let moved = place
                .iter()
                .zip(step)
                .map(|(&at, by)| self.sum([(Integer::ONE, at), (by.into(), Value::ONE)]));
            let moved = Vec::from_iter(moved);
            let near = self.machine.heap.tuple(&moved);
            let is_kept = match among.given().filter(|&among| among != Value::NONE) {
                Some(among) if self.has_case(among, &|case| case == Value::NONE) => return Ok(None),
                Some(among) => {
                    self.apply(&Operation::Contains, &[among, near]).and_then(|it| self.truth(it))?
                }
                None => Truth::ALWAYS,
            };
            entries.push(Entry::new(is_kept, near));
        }
        self.container(Kind::List, entries).map(Some)
    }

    pub(super) fn connected_rule(&mut self, nodes: Value, links: Value) -> Ruled {
        let (graph, _) = or_decline!(self.graph_of(nodes, links)?.filter(|_| !nodes.is(Kind::Dict)));
        let count = self.add_int(Node::Regions(graph, Aspect::Count))?;
        self.compare(CompareOp::LessOrEqual, count, Value::ONE).map(|truth| Some(self.bool(truth)))
    }

    pub(super) fn regions_rule(&mut self, nodes: Value, links: Value) -> Ruled {
        let (graph, vertices) =
            or_decline!(self.graph_of(nodes, links)?.filter(|it| it.1.all.len() <= MOST_WITH_MEMBERS));
        let (regions, count) = self.regions_of(graph, vertices, Kind::FrozenSet)?;
        Ok(Some(self.measured(Kind::List, regions, count, None)))
    }

    /// The regions as sets of this kind, and their number.
    pub(crate) fn regions_of(
        &mut self,
        graph: Arc<Graph>,
        Vertices { all, places }: Vertices,
        kind: Kind,
    ) -> Traced<(Vec<Entry>, Value)> {
        // They come before all that reads them, so that a clue has the same form for each region.
        let mut each = |aspect: fn(u32) -> Aspect| {
            let nodes = (0..all.len() as u32).map(|vertex| Node::Regions(graph.clone(), aspect(vertex)));
            nodes.map(|node| self.network.add(node)).collect::<Result<Vec<_>, _>>()
        };
        let (leaders, sizes, mut regions) = (each(Aspect::Leader)?, each(Aspect::Size)?, Vec::new());
        for (vertex, (&leader, size)) in (0..).zip(leaders.iter().zip(sizes)) {
            self.pay(4 * all.len() as u64)?;
            let member = |(other, entry): (&_, &Entry)| {
                Ok(Entry::new(self.add_truth(Node::Joined(leader, *other))?, entry.item))
            };
            let members = leaders.iter().zip(&all).map(member).collect::<Traced<_>>()?;
            let size = self.int(size);
            let region = self.measured(kind, members, size, Some(places));
            regions.push(Entry::new(self.node_is(leader, vertex)?, region));
        }
        regions.retain(|region| region.present != Truth::NEVER);
        let count = self.add_int(Node::Regions(graph, Aspect::Count))?;
        trial::reach("regions");
        Ok((regions, count))
    }

    /// Whether a node of a chain has two ends of links or tips if it is there, and else none.
    pub(crate) fn is_passed_once(&mut self, is_there: Truth, ends: Vec<Truth>) -> Traced<Truth> {
        let (degree, once) = (self.count_of(ends), self.bool(is_there));
        let twice = self.sum([(2.into(), once)]);
        self.compare(CompareOp::Equal, degree, twice)
    }

    pub(crate) fn is_one_region(&mut self, presence: &[Truth], edges: Edges) -> Traced<Truth> {
        let graph = self.graph(presence, edges)?;
        let count = self.add_int(Node::Regions(graph, Aspect::Count))?;
        self.compare(CompareOp::Equal, count, Value::ONE)
    }

    /// `is_loop`, or with two tips `is_path`.
    pub(super) fn chain_rule(&mut self, links: Value, tips: &[Value]) -> Ruled {
        if tips.contains(&Value::UNBOUND) || links == Value::UNBOUND {
            return Ok(None);
        }
        let pairs = or_decline!(self.pairs_of(links)?);
        let ends = pairs.iter().flat_map(|&(_, ends)| ends).chain(tips.iter().copied());
        let vertices =
            or_decline!(self.vertices_of(&Vec::from_iter(ends.map(|it| Entry::new(Truth::ALWAYS, it))))?);
        let (mut touches, mut tips_at) =
            (vec![Vec::new(); vertices.all.len()], vec![Vec::new(); vertices.all.len()]);
        for &tip in tips {
            for (is_it, value) in or_decline!(self.known_cases(tip)?) {
                tips_at[or_decline!(self.place_among(&vertices, value)) as usize].push(is_it);
            }
        }
        let (mut truths, mut edges) = (Vec::new(), Edges::new());
        for ([a, b], when) in or_decline!(self.edges_of(&vertices, &pairs)) {
            let is_there = self.any(when)?;
            if a == b {
                truths.push(!is_there);
            } else {
                [a, b].into_iter().for_each(|end| touches[end as usize].push(is_there));
                edges.insert([a, b], vec![is_there]);
            }
        }
        let mut presence = Vec::new();
        for (touches, tips) in touches.into_iter().zip(tips_at) {
            let ends = [touches, tips].concat();
            let is_there = self.any(ends.iter().copied())?;
            truths.push(self.is_passed_once(is_there, ends)?);
            presence.push(is_there);
        }
        let (length, stops) =
            (self.count_of(edges.values().flatten().copied()), self.count_of(presence.clone()));
        truths.push(self.is_one_region(&presence, edges)?);
        trial::reach("a loop or a path");
        let holds = self.all(truths)?;
        let steps = self.sum([(Integer::ONE, stops), (-Integer::from(tips.len() / 2), Value::ONE)]);
        self.chains.push(Chain { holds, length, steps });
        Ok(Some(self.bool(holds)))
    }

    /// A clue on the length of a loop or a path is one on its nodes too. That a tour has them all says far more.
    pub(crate) fn count_stops(&mut self) -> Traced<()> {
        for Chain { holds, length, steps } in std::mem::take(&mut self.chains) {
            let (clues, length) = (self.clues.clone(), self.form(length)?);
            let required =
                HashSet::<Truth>::from_iter(clues.iter().map(|clue| self.truth_of_node(clue.truth)));
            self.cost.owe(clues.len());
            for clue in clues.into_iter().filter(|_| !length.terms.is_empty()) {
                let Node::Compare(terms, relation, limit) = self.network.node(clue.truth).clone() else {
                    continue;
                };
                let is_times = |sign: &i64| {
                    terms
                        .iter()
                        .map(|&(factor, id)| (Integer::from(sign * factor), id))
                        .eq(length.terms.iter().cloned())
                };
                if let Some(sign) = [1, -1].into_iter().find(is_times)
                    && self.parts_of(holds).iter().all(|part| required.contains(part))
                {
                    let sum = self.sum([(sign.into(), steps), (-&length.constant * sign, Value::ONE)]);
                    let op =
                        if relation == Relation::Equal { CompareOp::Equal } else { CompareOp::LessOrEqual };
                    let truth =
                        self.compare(op, sum, Value::small(limit)).and_then(|it| self.node_of_truth(it))?;
                    self.clues.push(Clue { truth, ..clue });
                }
            }
        }
        Ok(())
    }
}
