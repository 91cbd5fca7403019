//! A graph in one piece whose size is bounded: a vertex is out of reach if the way to it takes more than may yet be added.

use std::collections::VecDeque;

use super::{Fact, Knowledge, Part, Quantity, Reasoner, TICKS_PER_VERTEX, UNSEEN};

impl<K: Knowledge> Reasoner<'_, K> {
    /// The graph must be in one piece, whatever the reasons say.
    pub fn reach_from(&mut self, root: Part) {
        if !self.is_sure(root) {
            return;
        }
        let (size, vertices) = (Quantity::Size(root), 0..self.shape.vertices);
        let sure =
            Vec::from_iter(vertices.clone().filter(|&it| self.is_sure(it)).map(|it| Fact::Is(it, true)));
        self.deduce([Fact::AtLeast(size, sure.len() as i64)], |_| sure.clone());
        let (least, most) = self.known.bounds(size);
        let Ok(spare) = u32::try_from(most - sure.len() as i64) else { return };
        let (costs, reached) = self.costs_from(root, spare);
        let reasons = |this: &Self, also: Option<Fact>| {
            let exits =
                reached.iter().flat_map(|&vertex| this.shape.exits(vertex).map(move |exit| (vertex, exit)));
            let is_shortcut = |&(vertex, (other, _)): &(Part, (Part, Part))| {
                let cost = costs[vertex] + u32::from(!this.is_sure(other));
                cost <= spare && cost < costs[other]
            };
            let fence = exits.filter(is_shortcut).filter_map(|(_, exit)| this.blocker(exit));
            let fence = fence.map(|part| Fact::Is(part, false));
            fence.chain(sure.iter().copied()).chain([Fact::AtMost(size, most)]).chain(also).collect()
        };
        let beyond = vertices.filter(|&vertex| costs[vertex] == UNSEEN).map(|vertex| Fact::Is(vertex, false));
        self.deduce(beyond.chain([Fact::AtMost(size, reached.len() as i64)]), |this| reasons(this, None));
        if reached.len() as i64 == least {
            let all = reached.iter().map(|&vertex| Fact::Is(vertex, true));
            self.deduce(all, |this| reasons(this, Some(Fact::AtLeast(size, least))));
        }
    }

    /// For each vertex, the fewest open ones on a way to it, if those are not too many. Then the vertices that have a cost.
    fn costs_from(&mut self, root: Part, spare: u32) -> (Vec<u32>, Vec<Part>) {
        let (mut costs, mut reached) = (vec![UNSEEN; self.shape.vertices], Vec::new());
        let mut waiting = VecDeque::from([root]);
        costs[root] = 0;
        while let Some(vertex) = waiting.pop_front() {
            reached.push(vertex);
            for (other, edge) in self.shape.exits(vertex) {
                let cost = costs[vertex] + u32::from(!self.is_sure(other));
                if costs[other] == UNSEEN && cost <= spare && self.blocker((other, edge)).is_none() {
                    costs[other] = cost;
                    if cost == costs[vertex] { waiting.push_front(other) } else { waiting.push_back(other) }
                }
            }
        }
        self.ticks += TICKS_PER_VERTEX * reached.len() as u64 + self.shape.vertices as u64;
        (costs, reached)
    }
}
