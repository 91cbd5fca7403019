//! The strongly connected components of a directed graph, by Tarjan's algorithm without recursion.

/// Groups of nodes that can all reach each other. Each group comes after all those that it leads to.
pub struct Components {
    nodes: Vec<u32>,
    ends: Vec<u32>,
    numbers: Vec<u32>,
}

const UNSEEN: u32 = u32::MAX;

impl Components {
    pub fn new<I: Iterator<Item = usize>>(size: usize, successors: impl Fn(usize) -> I) -> Components {
        let mut all = Components { nodes: Vec::new(), ends: Vec::new(), numbers: vec![UNSEEN; size] };
        // For a node on the stack, the lowest place on the stack that it is known to reach.
        let mut lowest = vec![UNSEEN; size];
        let (mut stack, mut path) = (Vec::new(), Vec::new());
        for root in 0..size {
            let mut entering = (lowest[root] == UNSEEN).then_some(root);
            loop {
                if let Some(node) = entering.take() {
                    lowest[node] = stack.len() as u32;
                    path.push((node, lowest[node], successors(node)));
                    stack.push(node as u32);
                }
                let Some((node, place, rest)) = path.last_mut() else { break };
                let (node, place) = (*node, *place);
                match rest.next() {
                    Some(next) if lowest[next] == UNSEEN => entering = Some(next),
                    Some(next) if all.numbers[next] == UNSEEN => {
                        lowest[node] = lowest[node].min(lowest[next])
                    }
                    Some(_) => {}
                    None => {
                        path.pop();
                        if lowest[node] == place {
                            all.add(stack.drain(place as usize..));
                        } else if let Some(&(parent, ..)) = path.last() {
                            lowest[parent] = lowest[parent].min(lowest[node]);
                        }
                    }
                }
            }
        }
        all
    }

    fn add(&mut self, members: impl Iterator<Item = u32>) {
        for member in members {
            self.numbers[member as usize] = self.ends.len() as u32;
            self.nodes.push(member);
        }
        self.ends.push(self.nodes.len() as u32);
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[u32]> {
        (0..self.ends.len()).map(|number| {
            let start = number.checked_sub(1).map_or(0, |before| self.ends[before]);
            &self.nodes[start as usize..self.ends[number] as usize]
        })
    }

    #[inline]
    pub fn are_together(&self, a: usize, b: usize) -> bool {
        self.numbers[a] == self.numbers[b]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seeded::Seeded;

    #[test]
    fn components_match_the_transitive_closure() {
        let mut random = Seeded(7);
        for _ in 0..300 {
            let edges: Vec<Vec<usize>> =
                (0..16).map(|_| (0..random.bits(2)).map(|_| random.bits(4) as usize).collect()).collect();
            let mut reach: Vec<u32> = (0..16).map(|node| 1 << node).collect();
            for node in (0..16).cycle().take(16 * 16) {
                edges[node].iter().for_each(|&next| reach[node] |= reach[next]);
            }
            let components = Components::new(16, |node| edges[node].iter().copied());
            let mut earlier = 0;
            for members in components.iter() {
                members.iter().for_each(|member| earlier |= 1 << member);
                assert!(members.iter().all(|&member| reach[member as usize] & !earlier == 0));
            }
            for (a, b) in (0..16).flat_map(|a| (0..16).map(move |b| (a, b))) {
                assert_eq!(components.are_together(a, b), reach[a] == reach[b]);
            }
        }
    }
}
