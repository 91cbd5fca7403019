//! Lumps the states of a Markov chain that have the same future, though their keys differ.
//!
//! "Roll until the last six rolls are all different" has 56,000 states. All that matters of one is how many of its
//! newest rolls differ, so six equations are enough.
//!
//! States share a block if, for each block and each change to the total, they go there with the same odds. Blocks are
//! split until that holds, as by Valmari and Franceschinis (2010), with odds as remainders of a prime. Fractions then
//! check the outcome, so bad luck costs only time.

use std::ops::Range;

use hashbrown::HashMap;
use ways_compile::bytecode::PickKind;
use ways_machine::Halt;
use ways_math::Rational;
use ways_math::residue::{Field, Residue};
use ways_math::trial;

use super::{Edge, Graph, Node};
use crate::numbers::Weight;
use crate::worker::Worker;

pub struct Lumped {
    /// It has the same endings, and no choices.
    pub graph: Graph,
    /// For each state, the one that it has become.
    pub states: Vec<u32>,
}

/// The nodes, with each block's side by side. The endings follow the states.
struct Partition {
    nodes: Vec<u32>,
    places: Vec<u32>,
    block_of: Vec<u32>,
    blocks: Vec<Range<u32>>,
    /// The blocks by whose odds the others have yet to be split.
    waiting: Vec<u32>,
}

impl Partition {
    fn new(states: u32, endings: u32) -> Partition {
        let all = || (0..states + endings).collect::<Vec<_>>();
        Partition {
            nodes: all(),
            places: all(),
            block_of: (0..states + endings).map(|node| (node + 1).saturating_sub(states)).collect(),
            blocks: std::iter::once(0..states)
                .chain((states..states + endings).map(|at| at..at + 1))
                .collect(),
            waiting: (0..=endings).collect(),
        }
    }

    /// Splits groups off a block. The largest part keeps its number, and so waits only if the block did.
    fn split<'g>(&mut self, block: u32, groups: impl Iterator<Item = &'g [(u32, Residue, u32)]>) {
        let (mut rest, mut parts) = (self.blocks[block as usize].clone(), Vec::new());
        for group in groups {
            parts.push(rest.start..rest.start + group.len() as u32);
            for &(.., node) in group {
                let (place, other) = (self.places[node as usize], self.nodes[rest.start as usize]);
                self.nodes.swap(place as usize, rest.start as usize);
                (self.places[other as usize], self.places[node as usize]) = (place, rest.start);
                rest.start += 1;
            }
        }
        parts.extend((!rest.is_empty()).then_some(rest));
        let largest = (0..parts.len()).max_by_key(|&part| parts[part].len()).unwrap_or_default();
        self.blocks[block as usize] = parts.swap_remove(largest);
        for part in parts {
            let new = self.blocks.len() as u32;
            part.clone().for_each(|place| self.block_of[self.nodes[place as usize] as usize] = new);
            self.blocks.push(part);
            self.waiting.push(new);
        }
    }
}

struct Lumper<'l> {
    graph: &'l Graph,
    is_useful: Vec<bool>,
    /// For each label, the first that differs from it only in its weight.
    kinds: Vec<u32>,
}

impl Graph {
    /// `None` if no two states are alike, or the picks are not left to chance.
    pub fn lumped(&self, worker: &Worker<'_>) -> Result<Option<Lumped>, Halt> {
        if self.kind != PickKind::Chance {
            return Ok(None);
        }
        let mut firsts = HashMap::new();
        let kinds = (self.labels.iter().zip(0..))
            .map(|((_, change), label)| *firsts.entry((change, self.formulas.get(&label))).or_insert(label));
        let lumper =
            Lumper { graph: self, is_useful: self.leading_to_ending(|_, _| true), kinds: kinds.collect() };
        let partition = lumper.refine(worker)?;
        let has_lumps = partition.blocks.len() < partition.nodes.len();
        Ok(has_lumps.then(|| lumper.quotient(&partition.block_of)).flatten())
    }
}

impl Lumper<'_> {
    /// The edges that lead to a way, as their node and their label.
    fn steps(&self, state: usize) -> impl Iterator<Item = (usize, u32)> {
        self.graph.edges_of(state).iter().filter_map(|edge| {
            let to = edge.to.state().filter(|&to| self.is_useful[to]);
            Some((to.or(edge.to.ending().map(|ending| self.graph.states() + ending))?, edge.label))
        })
    }

    fn odds(&self, label: u32) -> Rational {
        self.graph.labels[label as usize].0.as_ref().map_or(Rational::ONE, Weight::to_rational)
    }

    fn refine(&self, worker: &Worker<'_>) -> Result<Partition, Halt> {
        let (states, endings) = (self.graph.states(), self.graph.endings.len());
        let hash = |(label, &kind): (u32, &u32)| {
            Residue::of(&self.odds(label)).unwrap_or(Residue::ONE).times(&Residue::scattered(kind))
        };
        let hashes: Vec<Residue> = (0..).zip(&self.kinds).map(hash).collect();
        let mut inflows = vec![Vec::new(); states + endings];
        for from in 0..states {
            self.steps(from).for_each(|(to, label)| inflows[to].push((from as u32, label)));
        }
        let (mut partition, mut sums) = (Partition::new(states as u32, endings as u32), vec![None; states]);
        let (mut touched, mut sorted) = (Vec::new(), Vec::new());
        while let Some(splitter) = partition.waiting.pop() {
            worker.machine.check_wanted()?;
            for place in partition.blocks[splitter as usize].clone() {
                for &(from, label) in &inflows[partition.nodes[place as usize] as usize] {
                    let sum: &mut Option<Residue> = &mut sums[from as usize];
                    touched.extend(sum.is_none().then_some(from));
                    *sum = Some(sum.unwrap_or(Residue::ZERO).minus(&hashes[label as usize]));
                }
            }
            sorted.clear();
            sorted.extend(touched.drain(..).filter_map(|state| {
                Some((partition.block_of[state as usize], sums[state as usize].take()?, state))
            }));
            sorted.sort_unstable();
            for members in sorted.chunk_by(|a, b| a.0 == b.0) {
                partition.split(members[0].0, members.chunk_by(|a, b| a.1 == b.1));
            }
        }
        Ok(partition)
    }

    /// `None` if the blocks are not what their hashes promised.
    fn quotient(&self, block_of: &[u32]) -> Option<Lumped> {
        let (graph, mut numbers, mut firsts) = (self.graph, HashMap::new(), Vec::new());
        let number = |state: usize| {
            *numbers.entry(block_of[state]).or_insert_with(|| {
                firsts.push(state);
                firsts.len() as u32 - 1
            })
        };
        let states: Vec<u32> = (0..graph.states()).map(number).collect();
        let steps = |state: usize| {
            let node = |to: usize| match states.get(to) {
                Some(&lump) => Node::of_state(lump as usize),
                None => Node::of_ending(to - states.len()),
            };
            let mut steps: Vec<_> =
                self.steps(state).map(|(to, label)| (node(to), self.kinds[label as usize], label)).collect();
            steps.sort_unstable();
            steps
        };
        let sums = |steps: &[(Node, u32, u32)]| -> Vec<(Node, u32, Rational)> {
            let sum =
                |same: &[(Node, u32, u32)]| same.iter().fold(Rational::ZERO, |sum, it| sum + self.odds(it.2));
            steps.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).map(|it| (it[0].0, it[0].1, sum(it))).collect()
        };
        let models: Vec<_> = firsts.into_iter().map(steps).collect();
        let is_like_its_model = |(state, &lump): (usize, &u32)| {
            let (own, model) = (steps(state), &models[lump as usize]);
            own == *model || sums(&own) == sums(model)
        };
        states.iter().enumerate().all(is_like_its_model).then_some(())?;

        let (mut lumped, mut labels) =
            (Graph { kind: graph.kind, endings: graph.endings.clone(), ..Graph::default() }, HashMap::new());
        for model in &models {
            let first_edge = lumped.edges.len() as u32;
            for (to, kind, odds) in sums(model) {
                let label = *labels.entry((kind, odds)).or_insert_with_key(|(_, odds)| {
                    let label = lumped.labels.len() as u32;
                    lumped.labels.push((Some(odds.clone().into()), graph.labels[kind as usize].1.clone()));
                    lumped.formulas.extend(graph.formulas.get(&kind).map(|formula| (label, formula.clone())));
                    label
                });
                lumped.edges.push(Edge { choice: Edge::NO_PICK, to, label });
            }
            lumped.spans.push(first_edge..lumped.edges.len() as u32);
        }
        trial::reach("lumped states");
        Some(Lumped { graph: lumped, states })
    }
}
