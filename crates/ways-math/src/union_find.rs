//! Union-find: which of the numbers `0..n` have been joined, directly or through others.

/// The root of a number's tree, in a forest where each root is its own parent. It halves the path on the way.
#[inline]
pub fn root(parents: &mut [u32], mut one: u32) -> u32 {
    while parents[one as usize] != one {
        parents[one as usize] = parents[parents[one as usize] as usize];
        one = parents[one as usize];
    }
    one
}

pub struct UnionFind(Vec<u32>);

impl UnionFind {
    pub fn new(n: usize) -> UnionFind {
        UnionFind((0..n as u32).collect())
    }

    /// The least number that this one is joined to.
    pub fn first(&mut self, one: u32) -> u32 {
        root(&mut self.0, one)
    }

    /// False if they were joined already.
    pub fn join(&mut self, a: u32, b: u32) -> bool {
        let (a, b) = (self.first(a), self.first(b));
        self.0[a.max(b) as usize] = a.min(b);
        a != b
    }

    /// The numbers that belong together, in rising order.
    pub fn groups(&mut self) -> Vec<Vec<u32>> {
        let (mut groups, mut places) = (Vec::<Vec<u32>>::new(), vec![0; self.0.len()]);
        for one in 0..self.0.len() as u32 {
            let first = self.first(one) as usize;
            if first == one as usize {
                places[first] = groups.len() as u32;
                groups.push(Vec::new());
            }
            groups[places[first] as usize].push(one);
        }
        groups
    }
}
