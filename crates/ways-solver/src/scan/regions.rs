//! Clues and sums over all the regions of a graph, such as "some region touches both banks".
//!
//! Where no reader can tell which vertex stands for a region, the scan takes the last one to leave. Each slot carries the
//! **totals** of its piece so far, such as its size, and a region is judged by those when it ends.

use std::collections::BTreeMap;

use hashbrown::{HashMap, HashSet};
use ways_math::{Integer, trial};
use ways_network::{Aspect, Id, Network, Node, Relation};

use super::Task;
use super::circuit::Circuit;
use super::gates::{Gate, Wire};
use super::idle::Idle;
use super::partitions::{Event, Regroup, SLOTS, Sweep};
use crate::graphs::{Basic, Forms};

const MOST_TOTALS: usize = 8;

type Terms = Vec<(i64, Id)>;

/// What one member adds to a total: the product of a factor and of some nodes, which are all truths if there are several.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Share {
    member: u32,
    factor: i64,
    nodes: Vec<Id>,
    /// Whether the nodes stand for their opposites.
    is_negated: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Total {
    graph: usize,
    shares: Vec<Share>,
    /// Whether it only says that some share is not 0.
    is_flag: bool,
}

#[derive(Default)]
pub struct Regions {
    forms: Forms,
    sweeps: HashMap<usize, Sweep>,
    /// By vertex: the total of its piece as it leaves.
    totals: HashMap<Total, Vec<Wire>>,
    /// The nodes that only a total reads, or nothing.
    pub skipped: HashSet<Id>,
}

/// A node that adds up its inputs, or is true if any or all of them are.
fn terms_of(node: &Node) -> Option<Terms> {
    match node {
        Node::Linear(terms, _) | Node::Compare(terms, ..) => Some(terms.to_vec()),
        Node::All(ids) | Node::Any(ids) | Node::Least(ids) | Node::Greatest(ids) => {
            Some(ids.iter().map(|&id| (1, id)).collect())
        }
        _ => None,
    }
}

impl Regions {
    /// `None` if it may matter which vertex leads a region.
    pub fn find(network: &Network, task: &Task, idle: &Idle) -> Option<Regions> {
        let mut regions =
            Regions { forms: Forms::of(network, idle.cone.iter().copied()), ..Regions::default() };
        let limits = idle.limited.iter().flat_map(|limited| &limited.terms).map(|term| term.1);
        let shuffled = idle.shuffles.iter().flat_map(|shuffle| &shuffle.read).copied();
        let singles = Vec::from_iter(task.held.iter().copied().chain(limits).chain(shuffled));
        let is_blind = regions.is_blind(idle.clues.iter().map(|&id| (Integer::ONE, id)))
            && regions.is_blind(task.gains.iter().cloned())
            && !singles.iter().any(|id| regions.forms.owned.contains_key(id));
        let mut parts = regions.forms.graphs.iter().flat_map(|graph| graph.parts());
        (is_blind && !parts.any(|part| regions.forms.owned.contains_key(&part))).then_some(())?;
        drop(parts);
        let mut needed = HashSet::<Id>::from_iter(
            singles.into_iter().chain(idle.clues.iter().copied()).chain(task.wanted()),
        );
        for &id in idle.cone.iter().rev() {
            let node = network.node(id);
            match regions.forms.owned.get(&id) {
                _ if matches!(node, Node::Regions(_, Aspect::Leader(_))) => {
                    (!needed.contains(&id)).then(|| regions.skipped.insert(id))?;
                }
                Some(_) if !needed.contains(&id) => _ = regions.skipped.insert(id),
                Some(own) if own.basic.is_some() => {}
                Some(_) => needed.extend(regions.split(network, node).map_or_else(
                    || node.inputs(),
                    |(_, others)| others.into_iter().map(|term| term.1).collect(),
                )),
                None if node.inputs().iter().any(|input| regions.forms.owned.contains_key(input)) => {
                    regions
                        .is_blind(terms_of(node)?.into_iter().map(|(factor, id)| (factor.into(), id)))
                        .then_some(())?;
                    needed.extend(node.inputs());
                }
                None => needed.extend(node.inputs()),
            }
        }
        Some(regions)
    }

    /// Whether the terms that speak of a region have each form once for every vertex, and say nothing unless it leads.
    fn is_blind(&self, terms: impl Iterator<Item = (Integer, Id)>) -> bool {
        let mut families = BTreeMap::<_, Vec<u32>>::new();
        for (factor, own) in terms.filter_map(|(factor, id)| Some((factor, self.forms.owned.get(&id)?))) {
            families.entry((own.graph, own.form, own.idle_value, factor)).or_default().push(own.vertex);
        }
        families.into_iter().all(|((graph, _, idle_value, _), mut vertices)| {
            vertices.sort_unstable();
            idle_value.is_some() && vertices.into_iter().eq(0..self.forms.graphs[graph].vertices.len() as u32)
        })
    }

    /// For a node that is 0 unless one vertex is in the region, and otherwise knows nothing of that. If `is_negated`, the same for
    /// its opposite.
    fn share_of(&self, network: &Network, (factor, id): (i64, Id), is_negated: bool) -> Option<Share> {
        let (test, nodes) = match (network.node(id), is_negated) {
            (Node::All(ids), false) | (Node::Any(ids), true) => {
                let (own, others): (Vec<_>, _) =
                    ids.iter().partition(|id| self.forms.owned.contains_key(*id));
                (<[Id; 1]>::try_from(own).ok()?[0], others)
            }
            (&Node::If(test, then, otherwise), false) if network.fixed(otherwise) == Some(0) => {
                (!self.forms.owned.contains_key(&then)).then(|| (test, vec![then]))?
            }
            _ => (id, Vec::new()),
        };
        let basic =
            if is_negated { self.forms.denied(network, test) } else { self.forms.owned.get(&test)?.basic };
        if let Basic::Member(member) = basic? {
            Some(Share { member, factor, is_negated: is_negated && !nodes.is_empty(), nodes })
        } else {
            None
        }
    }

    /// The terms of a node that several members have a share in, and its others.
    fn split(&self, network: &Network, node: &Node) -> Option<(Vec<Share>, Terms)> {
        let (mut shares, mut others) = (Vec::new(), Vec::new());
        for term in terms_of(node).filter(|_| !matches!(node, Node::Least(_) | Node::Greatest(_)))? {
            match self.share_of(network, term, matches!(node, Node::All(_))) {
                Some(share) => shares.push(share),
                None => others.push(term),
            }
        }
        shares.sort_unstable();
        (shares.len() > 1).then_some((shares, others))
    }

    /// The wire of a node that speaks of one region, if it is no plain function of its inputs' wires. `None` if that would take
    /// too many slots or totals.
    pub fn wire(&mut self, circuit: &mut Circuit, id: Id) -> Option<Option<Wire>> {
        let Some(&own) = self.forms.owned.get(&id) else { return Some(None) };
        let (network, graph, vertex) = (&circuit.ground.network, own.graph, own.vertex as usize);
        if !self.sweeps.contains_key(&graph) {
            trial::reach("each region in a scan");
            self.sweeps.insert(graph, Sweep::new(circuit, &self.forms.graphs[graph])?);
        }
        let (node, whole) =
            (network.node(id), |member| Share { member, factor: 1, nodes: Vec::new(), is_negated: false });
        let (shares, others) = match own.basic {
            Some(Basic::Leads) => return Some(Some(self.sweeps[&graph].ends[vertex])),
            Some(Basic::Size) => {
                ((0..self.forms.graphs[graph].vertices.len() as u32).map(whole).collect(), Vec::new())
            }
            Some(Basic::Member(member)) => (vec![whole(member)], Vec::new()),
            None if let Some(split) = self.split(network, node) => split,
            None => return Some(None),
        };
        let is_flag = matches!(node, Node::All(_) | Node::Any(_) | Node::Joined(..));
        let amount = |circuit: &mut Circuit, share: &Share| {
            let mut wires = circuit.wires(&share.nodes);
            if share.is_negated {
                wires.iter_mut().for_each(|wire| *wire = circuit.add(Gate::Sum([(-1, *wire)].into(), 1)));
            }
            let product = if let [only] = wires[..] { only } else { circuit.all(wires) };
            circuit.add(Gate::Sum([(share.factor, product)].into(), 0))
        };
        let total = Total { graph, shares, is_flag };
        if !self.totals.contains_key(&total) {
            (self.totals.len() < MOST_TOTALS).then_some(())?;
            let mut amounts = vec![Vec::new(); self.forms.graphs[graph].vertices.len()];
            for share in &total.shares {
                amounts[share.member as usize].push(amount(circuit, share));
            }
            self.totals.insert(total.clone(), carried(circuit, &self.sweeps[&graph], amounts, is_flag));
        }
        let (total, mut terms) = (self.totals[&total][vertex], circuit.terms(&others));
        let wires = Vec::from_iter(terms.iter().map(|term| term.1));
        terms.push((1, total));
        Some(Some(match *node {
            _ if own.basic.is_some() => total,
            Node::Linear(_, constant) => circuit.sum(terms, constant),
            Node::Compare(_, relation, limit) => {
                let least = if relation == Relation::Equal { limit } else { i64::MIN };
                let sum = circuit.sum(terms, 0);
                circuit.add(Gate::Within(sum, least, limit))
            }
            Node::Any(_) => circuit.add(Gate::Greatest([&wires[..], &[total]].concat().into())),
            _ => {
                let has_none = circuit.add(Gate::Within(total, 0, 0));
                circuit.all([&wires[..], &[has_none]].concat())
            }
        }))
    }
}

/// By vertex: what the members of its piece add up to as it leaves. `amounts` says what each adds.
fn carried(circuit: &mut Circuit, sweep: &Sweep, amounts: Vec<Vec<Wire>>, is_flag: bool) -> Vec<Wire> {
    let never = circuit.constant(0);
    let add_up = |circuit: &mut Circuit, wires: &[Wire]| match is_flag {
        true => circuit.add(Gate::Greatest([wires, &[never]].concat().into())),
        false => circuit.add(Gate::Sum(wires.iter().map(|&wire| (1, wire)).collect(), 0)),
    };
    let mut totals = Vec::from_iter(amounts.iter().map(|wires| add_up(circuit, wires)));
    let [least, greatest] = [i64::min, i64::max].map(|end| {
        let ends =
            totals.iter().map(|&wire| end(0, end(circuit.bounds[wire].least, circuit.bounds[wire].greatest)));
        circuit.constant(ends.sum())
    });
    let mut slots = [None; SLOTS as usize];
    for &event in &sweep.events {
        match event {
            Event::Enters { vertex, slot } => slots[usize::from(slot)] = Some(totals[vertex]),
            Event::Leaves { vertex, slot } => {
                totals[vertex] = slots[usize::from(slot)].take().unwrap_or(never)
            }
            Event::Edge { slots: [a, b], truth, partitions: [before, after] } => {
                let cycles = circuit.add(Gate::Regroup(Regroup::Together(a, b), before, truth));
                let merges = circuit.add(Gate::Sum([(1, truth), (-1, cycles)].into(), 0));
                let merges = circuit.add(Gate::Within(merges, 1, 1));
                let both = add_up(circuit, &[a, b].map(|slot| slots[usize::from(slot)].unwrap_or(never)));
                // Its bounds would double with each edge.
                let both = circuit.add(Gate::Least([both, greatest].into()));
                let both = circuit.add(Gate::Greatest([both, least].into()));
                for (slot, total) in
                    (0..).zip(&mut slots).filter_map(|(slot, total)| Some((slot, total.as_mut()?)))
                {
                    let is_end = slot == a || slot == b;
                    let is_in = if is_end {
                        merges
                    } else {
                        circuit.add(Gate::Regroup(Regroup::Together(slot, a), after, merges))
                    };
                    *total = circuit.add(Gate::If(is_in, both, *total));
                }
            }
        }
    }
    totals
}
