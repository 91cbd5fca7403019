//! The literals of a graph's regions. The `theory` gives them their meaning.
//!
//! To say which vertices share a region with one of them, the **root**, each gets a literal. Clauses spread those along the
//! edges, and the theory keeps them in one piece.

use std::sync::Arc;

use batsat::Lit;
use ways_network::{Aspect, Graph, Id, Node};

use super::encoding::Encoder;
use crate::graphs::{Quantity, Shape};
use crate::store::Step;

impl Encoder {
    /// Its number in the theory.
    fn graph(&mut self, graph: &Arc<Graph>) -> Step<usize> {
        if let Some(number) = self.graphs.find(graph) {
            return Ok(number);
        }
        let parts = graph.parts().map(|id| self.truth(id)).collect::<Step<Vec<_>>>()?;
        for (&edge, ends) in parts[graph.vertices.len()..].iter().zip(&graph.ends) {
            ends.iter().for_each(|&end| self.clauses.add(&[!edge, parts[end as usize]]));
        }
        Ok(self.graphs.add(graph.clone(), Shape::of(graph), parts))
    }

    pub fn rung_of_graph(&mut self, graph: &Arc<Graph>, aspect: Aspect, least: i64) -> Step<Option<Lit>> {
        let (quantity, vertices) = match aspect {
            Aspect::Leader(_) => return Ok(None),
            Aspect::Count => (Quantity::Count, 0..graph.vertices.len()),
            Aspect::Size(vertex) => (Quantity::Size(vertex as usize), vertex as usize..vertex as usize + 1),
        };
        let number = self.graph(graph)?;
        let is_any_there = self.clauses.any(self.graphs.parts(number)[vertices].iter().copied());
        let rung = if least == 1 { is_any_there } else { self.clauses.fresh() };
        self.clauses.add(&[!rung, is_any_there]);
        self.graphs.add_rung(number, quantity, least, rung);
        Ok(Some(rung))
    }

    pub fn leads(&mut self, graph: &Arc<Graph>, vertex: u32) -> Step<Lit> {
        let (number, leads) = (self.graph(graph)?, self.clauses.fresh());
        self.clauses.add(&[!leads, self.graphs.parts(number)[vertex as usize]]);
        self.graphs.add_rung(number, Quantity::Leads(vertex as usize), 1, leads);
        Ok(leads)
    }

    pub fn joined(&mut self, region: Id, member: Id) -> Step<Option<Lit>> {
        let (Node::Regions(graph, Aspect::Leader(vertex)), Node::Regions(_, Aspect::Leader(root))) =
            (self.network.node(region).clone(), self.network.node(member).clone())
        else {
            return Ok(None);
        };
        if vertex == root {
            return Ok(Some(self.clauses.always));
        }
        let (number, vertex, root) = (self.graph(&graph)?, vertex as usize, root as usize);
        let known = |this: &Self, [a, b]: [usize; 2]| Some(this.graphs.members(number, a)?[b]);
        if let Some(lit) = known(self, [root, vertex]) {
            return Ok(Some(lit));
        }
        let (parts, mut members) = (self.graphs.parts(number).to_vec(), Vec::new());
        for other in 0..graph.vertices.len() {
            let shared = if other == root { Some(parts[root]) } else { known(self, [other, root]) };
            members.push(shared.unwrap_or_else(|| self.clauses.fresh()));
            [other, root].into_iter().for_each(|end| self.clauses.add(&[!members[other], parts[end]]));
        }
        for (&edge, ends) in parts[graph.vertices.len()..].iter().zip(&graph.ends) {
            let [a, b] = ends.map(|end| members[end as usize]);
            self.clauses.add(&[!edge, !a, b]);
            self.clauses.add(&[!edge, a, !b]);
        }
        let lit = members[vertex];
        self.graphs.add_root(number, root, members);
        Ok(Some(lit))
    }
}
