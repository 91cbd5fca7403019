//! Builds networks in a normal form, so that two ways to write one clue tend to become one node.
//!
//! `b + a != 3` and `not 3 - a == b` get the same id. Copying clues with their picks exchanged therefore shows
//! whether they are symmetric, and copying them with picks merged gives the ways that a move leaves unchanged.
//!
//! Equal ids must mean equal values. A rule that is missing costs a proof; a wrong one gives a wrong count.

mod sums;
mod tables;

use ways_network::{Aspect, Graph, Id, Network, Node, TooLarge};

use crate::domain::Domain;

pub type Built = Result<Id, TooLarge>;

/// Roughly how many terms and table cells may be written for one network.
const MOST_WRITTEN: usize = 1 << 24;

/// What a node depends on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Home {
    Nothing,
    Pick(Id),
    More,
}

#[derive(Clone, Default)]
pub struct Normal {
    pub network: Network,
    homes: Vec<Home>,
    written: usize,
}

impl Normal {
    /// Adds a pick, and gives the node that stands for it: a constant, if it has one value.
    pub fn pick(&mut self, domain: &Domain) -> Built {
        let pick = match domain {
            Domain::Range(bounds) => self.network.pick(bounds.least, bounds.greatest)?,
            Domain::Among(values) => self.network.pick_among(values.clone())?,
        };
        self.homes.push(Home::Pick(pick));
        self.network.fixed(pick).map_or(Ok(pick), |value| self.constant(value))
    }

    pub fn constant(&mut self, value: i64) -> Built {
        self.intern(Node::Constant(value))
    }

    /// The only pick that the node depends on, with no help from the oracle.
    pub fn home(&self, id: Id) -> Option<Id> {
        if let Home::Pick(pick) = self.homes[id.0 as usize] { Some(pick) } else { None }
    }

    /// Copies nodes of another network. `given` has a stand-in for every pick that they read, or for the nodes
    /// through which they read it.
    pub fn copy(&mut self, from: &Network, roots: &[Id], given: &[(Id, Id)]) -> Result<Vec<Id>, TooLarge> {
        let mut copies = vec![None; from.ids().len()];
        given.iter().for_each(|&(old, new)| copies[old.0 as usize] = Some(new));
        let is_read = from.beneath(roots, |id| copies[id.0 as usize].is_some());
        for id in from.ids().filter(|id| is_read[id.0 as usize]) {
            if copies[id.0 as usize].is_none() {
                let new = |old: Id| copies[old.0 as usize].expect("inputs come first");
                copies[id.0 as usize] = Some(match from.node(id) {
                    Node::Pick | Node::PickAmong(_) => self.constant(from.fixed(id).ok_or(TooLarge)?)?,
                    Node::Table(inputs, outputs) => {
                        let inputs: Vec<_> = inputs.iter().map(|&old| (new(old), from.bounds(old))).collect();
                        self.table(&inputs, outputs).and_then(|table| self.tabulated(table))?
                    }
                    node => self.add(node.with_inputs(new))?,
                });
            }
        }
        Ok(roots.iter().filter_map(|root| copies[root.0 as usize]).collect())
    }

    /// As [`Normal::copy`], for clues: conjunctions are split, and truths that always hold are left out.
    pub fn copy_clues(
        &mut self,
        from: &Network,
        clues: &[Id],
        given: &[(Id, Id)],
    ) -> Result<Vec<Id>, TooLarge> {
        let copies = self.copy(from, clues, given)?;
        Ok(self.split(&copies))
    }

    pub fn split(&self, clues: &[Id]) -> Vec<Id> {
        let mut split =
            self.flattened(clues, |node| if let Node::All(ids) = node { Some(ids) } else { None });
        split.retain(|&clue| self.network.fixed(clue) != Some(1));
        split.dedup();
        split
    }

    /// Adds a node whose inputs are in this network.
    pub fn add(&mut self, node: Node) -> Built {
        let id = self.simplified(node)?;
        self.tabulated(id)
    }

    fn simplified(&mut self, node: Node) -> Built {
        use Node::*;
        let fixed = |id: Id| self.network.fixed(id);
        let node = match node {
            Linear(terms, constant) => return self.linear(&terms, constant),
            Compare(terms, relation, constant) => return self.compare(&terms, relation, constant),
            Absolute(id) => return self.absolute(id),
            Not(id) => return self.negation(id),
            All(ids) => return self.junction(true, &ids),
            Any(ids) => return self.junction(false, &ids),
            AllDifferent(ids) => return self.all_different(&ids),
            If(test, then, otherwise) => match (fixed(test), self.network.node(test)) {
                (Some(truth), _) => return Ok(if truth == 1 { then } else { otherwise }),
                _ if then == otherwise => return Ok(then),
                (_, Not(opposite)) => If(*opposite, otherwise, then),
                _ => If(test, then, otherwise),
            },
            Element(index, items) => match fixed(index) {
                Some(index) => return Ok(*items.get(index as usize).unwrap_or(&items[0])),
                None => Element(index, items),
            },
            Product(ids) => Product(self.factors(&ids)),
            ProductIs(ids, constant) => ProductIs(self.factors(&ids), constant),
            Least(ids) => {
                Least(set(self.flattened(&ids, |node| if let Least(ids) = node { Some(ids) } else { None })))
            }
            Greatest(ids) => Greatest(set(
                self.flattened(&ids, |node| if let Greatest(ids) = node { Some(ids) } else { None })
            )),
            Different(ids) => Different(set(self.unwrapped(&ids, false))),
            Regions(graph, Aspect::Count) => Regions(renumbered(&graph).into(), Aspect::Count),
            other => other,
        };
        match node {
            Least(ids) | Greatest(ids) if ids.len() == 1 => Ok(ids[0]),
            node => self.intern(node),
        }
    }

    fn factors(&self, ids: &[Id]) -> Box<[Id]> {
        // Squaring again and again would double the list each time.
        self.flattened(ids, |node| {
            if let Node::Product(ids) = node
                && ids.len() < 64
            {
                Some(ids)
            } else {
                None
            }
        })
        .into()
    }

    /// The ids in order, each replaced by its own inputs if `opens` gives them.
    fn flattened(&self, ids: &[Id], opens: impl Fn(&Node) -> Option<&[Id]>) -> Vec<Id> {
        let opened =
            ids.iter().flat_map(|id| opens(self.network.node(*id)).unwrap_or(std::slice::from_ref(id)));
        let mut flat: Vec<_> = opened.copied().collect();
        flat.sort_unstable();
        flat
    }

    fn junction(&mut self, is_all: bool, ids: &[Id]) -> Built {
        let mut ids = self.flattened(ids, |node| match node {
            Node::All(ids) if is_all => Some(ids),
            Node::Any(ids) if !is_all => Some(ids),
            _ => None,
        });
        ids.dedup();
        ids.retain(|&id| self.network.fixed(id) != Some(is_all.into()));
        match ids[..] {
            [] => self.constant(is_all.into()),
            [only] => Ok(only),
            _ if ids.iter().any(|&id| self.network.fixed(id).is_some()) => self.constant((!is_all).into()),
            _ => self.intern(if is_all { Node::All(ids.into()) } else { Node::Any(ids.into()) }),
        }
    }

    fn all_different(&mut self, ids: &[Id]) -> Built {
        let different = set(self.unwrapped(ids, false));
        match different[..] {
            _ if different.len() < ids.len() => self.constant(0),
            [] | [_] => self.constant(1),
            [a, b] => self.equality(a, b).and_then(|equal| self.negation(equal)),
            _ => self.intern(Node::AllDifferent(different)),
        }
    }

    fn intern(&mut self, node: Node) -> Built {
        let (mut home, mut size) =
            (if matches!(node, Node::Check(..)) { Home::More } else { Home::Nothing }, 1);
        node.each_input(|input| {
            size += 1;
            home = match (home, self.homes[input.0 as usize]) {
                (Home::Nothing, only) | (only, Home::Nothing) => only,
                (a, b) if a == b => a,
                _ => Home::More,
            }
        });
        self.write(size)?;
        let id = self.network.add(node)?;
        if id.0 as usize == self.homes.len() {
            self.homes.push(if self.network.fixed(id).is_some() { Home::Nothing } else { home });
        }
        Ok(id)
    }

    fn write(&mut self, size: usize) -> Result<(), TooLarge> {
        self.written = self.written.saturating_add(size);
        if self.written <= MOST_WRITTEN { Ok(()) } else { Err(TooLarge) }
    }
}

fn set(mut ids: Vec<Id>) -> Box<[Id]> {
    ids.sort_unstable();
    ids.dedup();
    ids.into()
}

/// The same graph, with its vertices in the order of their own truths and those of their edges.
fn renumbered(graph: &Graph) -> Graph {
    let mut marks = Vec::from_iter(graph.vertices.iter().map(|&truth| (Vec::new(), truth)));
    for (&edge, ends) in graph.edges.iter().zip(&graph.ends) {
        ends.iter().for_each(|&end| marks[end as usize].0.push(edge));
    }
    marks.iter_mut().for_each(|mark| mark.0.sort_unstable());
    let (mut order, mut numbers) = (Vec::from_iter(0..marks.len()), vec![0; marks.len()]);
    order.sort_by_key(|&vertex| &marks[vertex]);
    (0..).zip(&order).for_each(|(number, &vertex)| numbers[vertex] = number);
    let renamed = graph.ends.iter().map(|ends| ends.map(|end| numbers[end as usize]));
    let mut edges =
        Vec::from_iter(renamed.map(|[a, b]: [u32; 2]| [a.min(b), a.max(b)]).zip(graph.edges.iter().copied()));
    edges.sort_unstable();
    let (ends, edges): (Vec<_>, Vec<_>) = edges.into_iter().unzip();
    Graph {
        vertices: order.iter().map(|&vertex| marks[vertex].1).collect(),
        edges: edges.into(),
        ends: ends.into(),
    }
}
