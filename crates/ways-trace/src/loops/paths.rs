//! A path through a graph as unknowns: one for each edge, and one for where it ends.

use std::collections::BTreeMap;

use ways_math::Integer;
use ways_network::Id;
use ways_runtime::Value;
use ways_runtime::ops::CompareOp;

use super::UNFIT;
use super::reach::undirected;
use super::route::Step;
use crate::logic::Truth;
use crate::ragged::Entry;
use crate::terms::Term;
use crate::{Traced, Tracer};

/// A node, as a trail finds it.
pub(super) struct Station {
    /// The lasting registers on arrival.
    pub position: Vec<Value>,
    /// Whether the turn that leads here leaves the loop, and whether that or the next ends it.
    pub leaves: bool,
    pub is_last: bool,
    pub moves: Vec<Step>,
}

pub(super) struct Path {
    /// By its ends, the pick of each edge.
    pub edges: BTreeMap<[usize; 2], Id>,
    /// When each station is on it.
    pub visits: Vec<Truth>,
    /// The stations at which it may end, and the pick among them.
    pub ends: Vec<usize>,
    pub end: Id,
}

impl Tracer<'_, '_, '_> {
    /// It starts at station 0, and ends at a last one or after `length` steps.
    pub(super) fn path_through(&mut self, stations: &[Station], length: Option<usize>) -> Traced<Path> {
        let leads = |from: usize, to: usize| stations[from].moves.iter().filter(|next| next.to == to).count();
        let (mut edges, mut touches) = (BTreeMap::new(), vec![Vec::new(); stations.len()]);
        for (from, to) in stations
            .iter()
            .enumerate()
            .flat_map(|(from, it)| it.moves.iter().map(move |next| (from, next.to)))
        {
            if leads(from, to) != 1 || from != 0 && !stations[to].is_last && leads(to, from) != 1 {
                return Err(UNFIT);
            } else if from != to && !edges.contains_key(&[from.min(to), from.max(to)]) {
                let edge = self.network.pick(0, 1)?;
                edges.insert([from.min(to), from.max(to)], edge);
                [from, to].into_iter().for_each(|end| touches[end].push(self.truth_of_node(edge)));
            }
        }
        let ends =
            Vec::from_iter((1..stations.len()).filter(|&node| stations[node].is_last || length.is_some()));
        let end = self.network.pick(0, ends.len().checked_sub(1).ok_or(UNFIT)? as i64)?;
        let has_all = length == Some(stations.len() - 1) && !stations.iter().any(|station| station.is_last);
        let (mut visits, mut stops_early) = (Vec::new(), Vec::new());
        for (node, mut touches) in touches.into_iter().enumerate() {
            let is_end = ends
                .binary_search(&node)
                .map_or(Ok(Truth::known(node == 0)), |at| self.node_is(end, at as i64))?;
            let is_visited = match node {
                _ if has_all || node == 0 => Truth::ALWAYS,
                _ => self.any(touches.iter().copied())?,
            };
            if stations[node].is_last {
                self.any([is_end, !is_visited]).and_then(|only_at_end| self.require(only_at_end))?;
                stops_early.push(is_end);
            }
            touches.push(is_end);
            self.is_passed_once(is_visited, touches).and_then(|truth| self.require(truth))?;
            visits.push(is_visited);
        }
        let links = edges.iter().map(|(&ends, &edge)| (ends, self.truth_of_node(edge))).collect();
        self.is_one_region(&visits, undirected(links)).and_then(|truth| self.require(truth))?;
        if let Some(most) = length.map(Value::size) {
            let steps = self.count_of(visits[1..].iter().copied());
            stops_early.push(self.compare(CompareOp::Equal, steps, most)?);
            let truths = [self.compare(CompareOp::LessOrEqual, steps, most)?, self.any(stops_early)?];
            truths.into_iter().try_for_each(|truth| self.require(truth))?;
        }
        Ok(Path { edges, visits, ends, end })
    }

    /// Only the length of the list and its ends are known. To read the rest, the loop has to be traced turn by turn.
    pub(super) fn extend_path(
        &mut self,
        path: Value,
        visits: &[Truth],
        steps: Option<usize>,
        last: Value,
    ) -> Traced<()> {
        let (count, mut entries) = (self.count_of(visits.iter().copied()), Vec::new());
        // No run takes more steps than there are stations.
        for step in 1..steps.unwrap_or(usize::MAX).min(visits.len()) {
            let is_there = match steps {
                Some(_) => Truth::ALWAYS,
                None => self.compare(CompareOp::Greater, count, Value::size(step))?,
            };
            entries.push(Entry::new(is_there, self.symbol(Term::Unread)));
        }
        entries.push(Entry::new(Truth::ALWAYS, last));
        let before = self.stored_entries(path).len();
        self.add_entries(path, entries, Truth::ALWAYS)?;
        let length = self.sum([(Integer::ONE, count), (before.into(), Value::ONE)]);
        self.ragged.entry(path).and_modify(|ragged| ragged.length = Some(length));
        Ok(())
    }
}
