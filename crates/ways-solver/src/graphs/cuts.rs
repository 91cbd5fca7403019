//! A graph that is to be in one piece: what is cut off cannot be there, and a bridge or a cut vertex between two vertices
//! that are there must be. One search in depth finds them all (Hopcroft and Tarjan 1973).

use super::{Fact, Knowledge, Part, Quantity, Reasoner, TICKS_PER_VERTEX, UNSEEN};

const ONE_PIECE: Fact = Fact::AtMost(Quantity::Count, 1);

/// A vertex on the path of the search.
struct Visit {
    vertex: Part,
    /// The edge that led here, and how many of its own have been tried.
    entry: Part,
    tried: usize,
    /// The earliest turn that an edge from here or below goes back to.
    low: u32,
    /// A vertex here or below that is sure to be there.
    witness: Option<Part>,
}

impl<K: Knowledge> Reasoner<'_, K> {
    /// Starts from `anchor` if that is there, and gives the vertex that it started from.
    pub fn connect(&mut self, anchor: Part) -> Part {
        let vertices = self.shape.vertices;
        let Some(root) = (anchor..vertices).chain(0..anchor).find(|&vertex| self.is_sure(vertex)) else {
            return anchor;
        };
        self.deduce([Fact::AtLeast(Quantity::Count, 1)], |_| vec![Fact::Is(root, true)]);
        let is_one_piece = self.known.bounds(Quantity::Count).1 <= 1;
        let turns = self.search_from(root, is_one_piece);
        if (0..vertices).all(|vertex| turns[vertex] != UNSEEN || self.is_out(vertex)) {
            return root;
        }
        let pieces = self.widest_regions();
        for piece in (0..pieces.count()).filter(|&piece| pieces.homes[root] != piece as u32) {
            let is_inside = |vertex: Part| pieces.homes[vertex] == piece as u32;
            let cut_off = |this: &Self, also: Fact| this.cut(root, is_inside, None, &[also]);
            if let Some(&witness) = pieces.members(piece).iter().find(|&&vertex| self.is_sure(vertex)) {
                if is_one_piece {
                    self.found.clear();
                }
                self.deduce([Fact::AtLeast(Quantity::Count, 2)], |this| {
                    cut_off(this, Fact::Is(witness, true))
                });
                break;
            } else if is_one_piece {
                let gone = pieces.members(piece).iter().map(|&vertex| Fact::Is(vertex, false));
                self.deduce(gone, |this| cut_off(this, ONE_PIECE));
            }
        }
        root
    }

    /// Gives the turn at which each vertex was reached.
    fn search_from(&mut self, root: Part, forces: bool) -> Vec<u32> {
        let (mut turns, mut next_turn) = (vec![UNSEEN; self.shape.vertices], 1);
        let mut path = vec![Visit { vertex: root, entry: root, tried: 0, low: 0, witness: None }];
        turns[root] = 0;
        while let Some(visit) = path.last_mut() {
            if let Some(&(other, edge)) = self.shape.exits[visit.vertex].get(visit.tried) {
                let (other, edge) = (other as usize, edge as usize);
                visit.tried += 1;
                if edge == visit.entry || self.blocker((other, edge)).is_some() {
                    continue;
                } else if turns[other] != UNSEEN {
                    visit.low = visit.low.min(turns[other]);
                    continue;
                }
                let witness = self.is_sure(other).then_some(other);
                path.push(Visit { vertex: other, entry: edge, tried: 0, low: next_turn, witness });
                turns[other] = next_turn;
                next_turn += 1;
            } else if let (Some(done), Some(parent)) = (path.pop(), path.last_mut()) {
                (parent.low, parent.witness) = (parent.low.min(done.low), parent.witness.or(done.witness));
                let Some(witness) = done.witness.filter(|_| forces && done.low >= turns[parent.vertex])
                else {
                    continue;
                };
                let gate = if done.low > turns[parent.vertex] { done.entry } else { parent.vertex };
                let is_below = |vertex: Part| (turns[done.vertex]..next_turn).contains(&turns[vertex]);
                let reasons = [Fact::Is(witness, true), ONE_PIECE];
                let needed = [gate, parent.vertex].map(|part| Fact::Is(part, true));
                self.deduce(needed, |this| this.cut(root, is_below, Some(gate), &reasons));
            }
        }
        self.ticks += TICKS_PER_VERTEX * u64::from(next_turn);
        turns
    }

    /// That the root is there, and that every way from it to the inside is barred unless it takes the gate. What bars
    /// only a hole in the inside is left out.
    fn cut(
        &self,
        root: Part,
        is_inside: impl Fn(Part) -> bool,
        gate: Option<Part>,
        also: &[Fact],
    ) -> Vec<Fact> {
        let (mut facts, mut is_seen) =
            ([&[Fact::Is(root, true)], also].concat(), vec![false; self.shape.vertices]);
        let mut waiting = vec![root];
        is_seen[root] = true;
        while let Some(vertex) = waiting.pop() {
            for (other, edge) in
                self.shape.exits(vertex).filter(|&(other, edge)| gate != Some(other) && gate != Some(edge))
            {
                if is_inside(other) {
                    facts.push(Fact::Is(edge, false));
                } else if std::mem::replace(&mut is_seen[other], true) {
                } else if self.is_out(other) && self.shape.exits(other).any(|(beyond, _)| is_inside(beyond)) {
                    facts.push(Fact::Is(other, false));
                } else {
                    waiting.push(other);
                }
            }
        }
        facts
    }
}
