//! Counts a graph's regions as its edges become known, as Knuth's Simpath does for paths.
//!
//! A vertex has a slot from its first edge to its last. A cut then keeps only the partition of the slots into pieces: four
//! bits for each, which name the least slot of its piece, or are 0 if it is in none. The count goes up when the first piece
//! opens, and when one closes that is not the last to be open. So it never falls, and a bound on it drops ways early.

use std::collections::{BTreeMap, VecDeque};

use ways_math::trial;
use ways_network::{Bounds, Graph, Id, Network, Node, Relation};

use super::circuit::Circuit;
use super::gates::{Gate, Wire};

pub const SLOTS: u8 = 15;
const ONES: i64 = 0x111_1111_1111_1111;

/// What a gate makes of a partition and a truth.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Regroup {
    /// The partition with the two slots in one piece, if the truth holds. They may be the same slot.
    Join(u8, u8),
    /// The partition without the slot.
    Leave(u8),
    /// Whether the truth opens the first piece.
    Opens,
    /// Whether the count goes up as the slot leaves. The truth says if its vertex is there all by itself.
    Closes(u8),
    /// The same for whether it is the last of its piece.
    Ends(u8),
    /// Whether the truth holds, and two slots are in one piece.
    Together(u8, u8),
}

/// The lowest bit of each slot that has the label.
fn slots_with(partition: i64, label: i64) -> i64 {
    let differences = partition ^ (ONES * label);
    let folded = differences | differences >> 2;
    !(folded | folded >> 1) & ONES
}

impl Regroup {
    #[inline]
    pub fn evaluate(self, partition: i64, holds: bool) -> i64 {
        let label = |slot: u8| partition >> (4 * slot) & 15;
        let without = |slot: u8| partition & !(15 << (4 * slot));
        match self {
            Regroup::Join(a, b) if holds => {
                let [a, b] = [a, b]
                    .map(|slot| (if label(slot) == 0 { i64::from(slot) + 1 } else { label(slot) }, slot));
                let labelled = partition | a.0 << (4 * a.1) | b.0 << (4 * b.1);
                labelled - slots_with(labelled, a.0.max(b.0)) * (a.0 - b.0).abs()
            }
            Regroup::Join(..) => partition,
            Regroup::Leave(slot) if label(slot) == i64::from(slot) + 1 => {
                let others = slots_with(without(slot), label(slot));
                without(slot) + others * (i64::from(others.trailing_zeros() / 4) + 1 - label(slot))
            }
            Regroup::Leave(slot) => without(slot),
            Regroup::Opens => (holds && partition == 0).into(),
            Regroup::Closes(slot) | Regroup::Ends(slot) if label(slot) == 0 => holds.into(),
            Regroup::Closes(slot) => {
                (without(slot) != 0 && slots_with(without(slot), label(slot)) == 0).into()
            }
            Regroup::Ends(slot) => (slots_with(without(slot), label(slot)) == 0).into(),
            Regroup::Together(a, b) => (holds && label(a) != 0 && label(a) == label(b)).into(),
        }
    }

    pub fn bounds(self) -> Bounds {
        match self {
            Regroup::Join(..) | Regroup::Leave(_) => Bounds { least: 0, greatest: 15 * ONES },
            _ => Bounds::TRUTH,
        }
    }
}

/// What happens to the slots, in order.
#[derive(Clone, Copy)]
pub enum Event {
    Enters {
        vertex: usize,
        slot: u8,
    },
    /// With the partition before the edge, and after it.
    Edge {
        slots: [u8; 2],
        truth: Wire,
        partitions: [Wire; 2],
    },
    Leaves {
        vertex: usize,
        slot: u8,
    },
}

/// The gates for one graph. Those that nothing needs are dropped later.
pub struct Sweep {
    pub events: Vec<Event>,
    /// By vertex: whether it is the last of its region to leave.
    pub ends: Vec<Wire>,
    partition: Wire,
    rises: Vec<(i64, Wire)>,
}

impl Sweep {
    /// `None` if too many vertices would need a slot at once.
    pub fn new(circuit: &mut Circuit, graph: &Graph) -> Option<Sweep> {
        let (mut vertices, edges, never) =
            (circuit.wires(&graph.vertices), circuit.wires(&graph.edges), circuit.constant(0));
        let mut turns =
            Vec::from_iter(edges.into_iter().zip(graph.ends.iter().map(|it| it.map(|end| end as usize))));
        turns.retain(|&(edge, _)| circuit.bounds[edge].greatest == 1);
        let turns = scheduled(circuit, turns, vertices.len());
        let mut edges_left = vec![0; vertices.len()];
        turns.iter().flat_map(|turn| turn.2).for_each(|end| edges_left[end] += 1);

        let lone = vertices.iter().zip(&edges_left).filter(|(_, left)| **left == 0);
        let rises = lone.map(|(&is_there, _)| (1, is_there)).collect();
        let mut sweep = Sweep { events: Vec::new(), ends: vertices.clone(), partition: never, rises };
        let (mut slots, mut free) = (vec![None; vertices.len()], Vec::from_iter((0..SLOTS).rev()));
        for (stage, truth, ends) in turns {
            for vertex in ends {
                if slots[vertex].is_none() {
                    let slot = *slots[vertex].insert(free.pop()?);
                    sweep.events.push(Event::Enters { vertex, slot });
                    // A piece of its own from the start, so that it is the same whether or not an edge has led to it.
                    if circuit.timings[vertices[vertex]].stage <= stage {
                        sweep.join(circuit, [slot; 2], std::mem::replace(&mut vertices[vertex], never), true);
                    }
                }
            }
            let (slots, before) = ([slots[ends[0]]?, slots[ends[1]]?], sweep.partition);
            sweep.join(circuit, slots, truth, ends.iter().all(|&end| vertices[end] != never));
            sweep.events.push(Event::Edge { slots, truth, partitions: [before, sweep.partition] });
            for (vertex, slot) in ends.into_iter().zip(slots) {
                edges_left[vertex] -= 1;
                if edges_left[vertex] == 0 {
                    sweep.leave(circuit, vertex, slot, vertices[vertex]);
                    free.push(slot);
                }
            }
        }
        trial::reach("regions in a scan");
        Some(sweep)
    }

    fn join(&mut self, circuit: &mut Circuit, [a, b]: [u8; 2], truth: Wire, may_open: bool) {
        if may_open {
            self.rises.push((1, circuit.add(Gate::Regroup(Regroup::Opens, self.partition, truth))));
        }
        self.partition = circuit.add(Gate::Regroup(Regroup::Join(a, b), self.partition, truth));
    }

    fn leave(&mut self, circuit: &mut Circuit, vertex: usize, slot: u8, is_there: Wire) {
        let never = circuit.constant(0);
        self.events.push(Event::Leaves { vertex, slot });
        self.ends[vertex] = circuit.add(Gate::Regroup(Regroup::Ends(slot), self.partition, is_there));
        self.rises.push((1, circuit.add(Gate::Regroup(Regroup::Closes(slot), self.partition, is_there))));
        self.partition = circuit.add(Gate::Regroup(Regroup::Leave(slot), self.partition, never));
    }
}

/// The edges in order, each with its stage. One that is known from the start waits until both its ends have a slot anyway.
fn scheduled(
    circuit: &Circuit,
    edges: Vec<(Wire, [usize; 2])>,
    vertices: usize,
) -> Vec<(usize, Wire, [usize; 2])> {
    let mut turns =
        Vec::from_iter(edges.into_iter().map(|(edge, ends)| (circuit.timings[edge].stage, edge, ends)));
    turns.sort_by_key(|turn| turn.0);
    let known = turns.partition_point(|turn| turn.0 == 0);
    let mut linked = vec![Vec::new(); vertices];
    for &(_, _, [a, b]) in &turns[..known] {
        linked[a].push(b);
        linked[b].push(a);
    }
    // A vertex with only known edges enters with the nearest that has another.
    let mut enters = vec![None; vertices];
    let mut waiting =
        VecDeque::from_iter(turns[known..].iter().flat_map(|&(stage, _, ends)| ends.map(|end| (stage, end))));
    while let Some((stage, vertex)) = waiting.pop_front() {
        if enters[vertex].is_none() {
            enters[vertex] = Some(stage);
            waiting.extend(linked[vertex].iter().map(|&other| (stage, other)));
        }
    }
    turns[..known].iter_mut().for_each(|(stage, _, [a, b])| *stage = enters[*a].max(enters[*b]).unwrap_or(0));
    turns.sort_by_key(|turn| turn.0);
    turns
}

impl Circuit<'_> {
    pub fn count_regions(&mut self, id: Id, graph: &Graph) -> Option<Wire> {
        let sweep = Sweep::new(self, graph)?;
        if let Some(greatest) = most_cycles(&self.ground.network, &self.ground.clues, id, graph) {
            trial::reach("a bound on cycles");
            let cycle = |event: &Event| match *event {
                Event::Edge { slots: [a, b], truth, partitions: [before, _] } => {
                    Some((1, self.add(Gate::Regroup(Regroup::Together(a, b), before, truth))))
                }
                _ => None,
            };
            let cycles = sweep.events.iter().filter_map(cycle).collect();
            let cycles = self.sum(cycles, 0);
            self.implied.push((cycles, Bounds { least: 0, greatest }));
        }
        Some(self.sum(sweep.rises, 0))
    }
}

/// Edges less vertices are cycles less regions. So a tree has no cycle, which is known long before its edges are counted.
fn most_cycles(network: &Network, clues: &[Id], count: Id, graph: &Graph) -> Option<i64> {
    let (mut surplus, mut constant) = (BTreeMap::<Id, i64>::new(), 0);
    for (id, sign) in graph.edges.iter().map(|&id| (id, 1)).chain(graph.vertices.iter().map(|&id| (id, -1))) {
        match (network.fixed(id), network.node(id)) {
            (Some(value), _) => constant += sign * value,
            (_, &Node::Not(opposite)) => {
                constant += sign;
                *surplus.entry(opposite).or_default() -= sign;
            }
            _ => *surplus.entry(id).or_default() += sign,
        }
    }
    let greatest = |sum: &[(i64, Id)]| {
        let is_times = |terms: &[(i64, Id)], sign: i64| {
            terms.iter().map(|it| (sign * it.0, it.1)).eq(sum.iter().copied())
        };
        let limits = clues.iter().filter_map(|&clue| match network.node(clue) {
            Node::Compare(terms, _, limit) if is_times(terms, 1) => Some(*limit),
            Node::Compare(terms, Relation::Equal, limit) if is_times(terms, -1) => Some(-limit),
            _ => None,
        });
        limits.min()
    };
    let surplus =
        Vec::from_iter(surplus.into_iter().map(|(id, factor)| (factor, id)).filter(|term| term.0 != 0));
    Some(greatest(&surplus)? + constant + greatest(&[(1, count)])?)
}
