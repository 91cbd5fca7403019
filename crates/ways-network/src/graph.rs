//! A graph of which the picks decide what is there, and what can be asked about its connected regions.

use ways_math::union_find::UnionFind;

use crate::{Bounds, Id};

/// Each vertex and each edge is there if its truth holds. Whatever the picks, an edge holds only if both its ends do.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Graph {
    pub vertices: Box<[Id]>,
    pub edges: Box<[Id]>,
    /// By edge: two different vertices. No pair occurs twice.
    pub ends: Box<[[u32; 2]]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aspect {
    /// How many regions there are.
    Count,
    /// The least vertex in the region of this one. If it is not there: its own number, plus the number of vertices.
    Leader(u32),
    /// How many vertices are in the region of this one, and 0 if it is not there.
    Size(u32),
}

impl Graph {
    /// The truths of the vertices, and then those of the edges.
    pub fn parts(&self) -> impl Iterator<Item = Id> {
        self.vertices.iter().chain(&self.edges).copied()
    }

    pub fn with_parts(&self, new: impl Fn(Id) -> Id) -> Graph {
        let [vertices, edges] =
            [&self.vertices, &self.edges].map(|ids| ids.iter().map(|&id| new(id)).collect());
        Graph { vertices, edges, ends: self.ends.clone() }
    }
}

impl Aspect {
    /// Its value, if `holds` tells which parts are there. They are numbered as in [`Graph::parts`].
    pub fn of(self, vertices: usize, ends: &[[u32; 2]], holds: impl Fn(usize) -> bool) -> i64 {
        let mut regions = UnionFind::new(vertices);
        for (edge, &[a, b]) in ends.iter().enumerate() {
            if holds(vertices + edge) && holds(a as usize) && holds(b as usize) {
                regions.join(a, b);
            }
        }
        let all = (0..vertices as u32).filter(|&vertex| holds(vertex as usize));
        match self {
            Aspect::Count => all.filter(|&vertex| regions.first(vertex) == vertex).count() as i64,
            Aspect::Leader(vertex) if holds(vertex as usize) => regions.first(vertex).into(),
            Aspect::Leader(vertex) => i64::from(vertex) + vertices as i64,
            Aspect::Size(vertex) => {
                all.filter(|&it| regions.first(it) == regions.first(vertex)).count() as i64
            }
        }
    }

    /// They are loose, and alike for all vertices, so that a clue has the same form for each region.
    pub(crate) fn bounds(self, vertices: usize) -> Bounds {
        let most = if let Aspect::Leader(_) = self { 2 * vertices } else { vertices };
        Bounds { least: 0, greatest: most as i64 }
    }
}
