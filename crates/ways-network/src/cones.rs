//! Which nodes are picks, and which lie beneath others.

use hashbrown::HashSet;

use crate::{Id, Network, Node};

impl Node {
    pub fn each_input(&self, mut each: impl FnMut(Id)) {
        match self {
            Node::Linear(terms, _) | Node::Compare(terms, ..) => terms.iter().for_each(|term| each(term.1)),
            _ => self.inputs().into_iter().for_each(each),
        }
    }
}

impl Network {
    pub fn is_pick(&self, id: Id) -> bool {
        self.options(id).is_some()
    }

    /// How many values a pick has. `None` for any other node.
    pub fn options(&self, id: Id) -> Option<u64> {
        match self.node(id) {
            Node::Pick => Some(self.bounds(id).size()),
            Node::PickAmong(values) => Some(values.len() as u64),
            _ => None,
        }
    }

    /// Those values, rising.
    pub fn values_of_pick(&self, pick: Id) -> Vec<i64> {
        match self.node(pick) {
            Node::PickAmong(values) => values.to_vec(),
            _ => (self.bounds(pick).least..=self.bounds(pick).greatest).collect(),
        }
    }

    /// Works out some nodes, in order, from those that they read.
    pub fn work_out(&self, ids: &[Id], values: &mut [i64], mut check: impl FnMut(u32, &[i64]) -> bool) {
        for &id in ids {
            values[id.0 as usize] =
                self.evaluate(self.node(id), |input| values[input.0 as usize], &mut check);
        }
    }

    /// For each node, whether the roots read it. Nodes for which `stops` holds are not looked into.
    pub fn beneath(&self, roots: &[Id], stops: impl Fn(Id) -> bool) -> Vec<bool> {
        let mut is_read = vec![false; self.ids().len()];
        roots.iter().for_each(|root| is_read[root.0 as usize] = true);
        for id in self.ids().rev() {
            if is_read[id.0 as usize] && !stops(id) {
                self.node(id).each_input(|input| is_read[input.0 as usize] = true);
            }
        }
        is_read
    }

    /// The roots and all that they read, rising, in time that does not grow with the rest. `None` if they are over `most`.
    pub fn cone(&self, roots: impl IntoIterator<Item = Id>, most: usize) -> Option<Vec<Id>> {
        let (mut waiting, mut seen) = (Vec::from_iter(roots), HashSet::new());
        while let Some(id) = waiting.pop() {
            if seen.insert(id) {
                (seen.len() <= most).then_some(())?;
                self.node(id).each_input(|input| waiting.push(input));
            }
        }
        let mut cone = Vec::from_iter(seen);
        cone.sort_unstable();
        Some(cone)
    }
}
