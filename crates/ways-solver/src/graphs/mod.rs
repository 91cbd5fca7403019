//! What follows about the regions of a graph that is only partly known, and why.
//!
//! The search takes the conclusions, and clause learning the reasons too. A deduction must hold in every graph of which
//! its reasons are true, whatever else is known now.

mod census;
mod cuts;
mod forms;
mod reach;

pub use forms::{Basic, Forms};

use ways_network::Graph;

/// A vertex or an edge, numbered as in [`Graph::parts`].
pub type Part = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    Count,
    Size(Part),
    /// 1 if the vertex is the least of its region, and otherwise 0.
    Leads(Part),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact {
    Is(Part, bool),
    AtLeast(Quantity, i64),
    AtMost(Quantity, i64),
}

#[derive(Debug)]
pub struct Deduction {
    pub then: Vec<Fact>,
    pub because: Vec<Fact>,
}

pub trait Knowledge {
    fn part(&self, part: Part) -> Option<bool>;

    fn bounds(&self, quantity: Quantity) -> (i64, i64);

    /// Whether there is any use in deducing it.
    fn is_news(&self, fact: Fact) -> bool {
        match fact {
            Fact::Is(part, is_there) => self.part(part) != Some(is_there),
            Fact::AtLeast(quantity, least) => self.bounds(quantity).0 < least,
            Fact::AtMost(quantity, most) => self.bounds(quantity).1 > most,
        }
    }
}

/// Which edges meet at each vertex.
pub struct Shape {
    pub vertices: usize,
    pub ends: Box<[[u32; 2]]>,
    /// By vertex: each other end, with the edge.
    exits: Vec<Vec<(u32, u32)>>,
}

impl Shape {
    pub fn new(vertices: usize, ends: Box<[[u32; 2]]>) -> Shape {
        let mut exits = vec![Vec::new(); vertices];
        for (edge, &[a, b]) in (vertices as u32..).zip(&ends) {
            exits[a as usize].push((b, edge));
            exits[b as usize].push((a, edge));
        }
        Shape { vertices, ends, exits }
    }

    pub fn of(graph: &Graph) -> Shape {
        Shape::new(graph.vertices.len(), graph.ends.clone())
    }

    #[inline]
    pub fn exits(&self, vertex: Part) -> impl Iterator<Item = (Part, Part)> {
        self.exits[vertex].iter().map(|&(other, edge)| (other as usize, edge as usize))
    }
}

pub struct Reasoner<'r, K> {
    shape: &'r Shape,
    known: &'r K,
    pub found: Vec<Deduction>,
    pub ticks: u64,
}

const UNSEEN: u32 = u32::MAX;
const TICKS_PER_VERTEX: u64 = 10;

/// Some vertices, sorted into the pieces that some edges make of them.
struct Pieces {
    /// By vertex: the number of its piece, or `UNSEEN`.
    homes: Vec<u32>,
    /// Piece by piece, each with its least vertex first.
    members: Vec<Part>,
    /// For each member, the edge that led to it. For the first of a piece, the vertex itself.
    links: Vec<Part>,
    starts: Vec<usize>,
}

impl Pieces {
    fn count(&self) -> usize {
        self.starts.len() - 1
    }

    fn members(&self, piece: usize) -> &[Part] {
        &self.members[self.starts[piece]..self.starts[piece + 1]]
    }

    /// That a tree spans the piece.
    fn tree(&self, piece: usize) -> impl Iterator<Item = Fact> {
        self.links[self.starts[piece]..self.starts[piece + 1]].iter().map(|&part| Fact::Is(part, true))
    }
}

impl<'r, K: Knowledge> Reasoner<'r, K> {
    pub fn new(shape: &'r Shape, known: &'r K) -> Self {
        Reasoner { shape, known, found: Vec::new(), ticks: shape.vertices as u64 }
    }

    #[inline]
    fn is_sure(&self, part: Part) -> bool {
        self.known.part(part) == Some(true)
    }

    #[inline]
    fn is_out(&self, part: Part) -> bool {
        self.known.part(part) == Some(false)
    }

    /// What bars a step along the edge to the other vertex.
    #[inline]
    fn blocker(&self, (other, edge): (Part, Part)) -> Option<Part> {
        [other, edge].into_iter().find(|&part| self.is_out(part))
    }

    /// The reasons are worked out only if something is news.
    fn deduce(&mut self, then: impl IntoIterator<Item = Fact>, because: impl FnOnce(&Self) -> Vec<Fact>) {
        let then = Vec::from_iter(then.into_iter().filter(|&fact| self.known.is_news(fact)));
        if !then.is_empty() {
            let because = because(self);
            self.ticks += 8 * (self.shape.vertices + because.len()) as u64;
            self.found.push(Deduction { then, because });
        }
    }

    fn pieces(&mut self, takes: impl Fn(&Self, Part) -> bool) -> Pieces {
        let (mut homes, mut members, mut links) = (vec![UNSEEN; self.shape.vertices], Vec::new(), Vec::new());
        let mut starts = vec![0];
        for first in 0..self.shape.vertices {
            if homes[first] != UNSEEN || !takes(self, first) {
                continue;
            }
            let (home, mut next) = (starts.len() as u32 - 1, members.len());
            homes[first] = home;
            members.push(first);
            links.push(first);
            while let Some(&vertex) = members.get(next) {
                next += 1;
                for (other, edge) in self.shape.exits(vertex) {
                    if homes[other] == UNSEEN && takes(self, edge) && takes(self, other) {
                        homes[other] = home;
                        members.push(other);
                        links.push(edge);
                    }
                }
            }
            starts.push(members.len());
        }
        self.ticks += TICKS_PER_VERTEX * members.len() as u64;
        Pieces { homes, members, links, starts }
    }

    /// The regions if all that is open were there.
    fn widest_regions(&mut self) -> Pieces {
        self.pieces(|this, part| !this.is_out(part))
    }

    /// That every step out of one of the pieces is barred, as far as it is.
    fn fence(&self, pieces: &Pieces, piece: usize) -> Vec<Fact> {
        let exits = pieces.members(piece).iter().flat_map(|&vertex| self.shape.exits(vertex));
        let outward = exits.filter(|&(other, _)| pieces.homes[other] != piece as u32);
        outward.filter_map(|exit| self.blocker(exit)).map(|part| Fact::Is(part, false)).collect()
    }
}
