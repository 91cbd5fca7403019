//! Defines a variable for each node that is a number, but no sum.

use std::sync::Arc;

use ways_network::{Bounds, Graph, Id, Node};

use super::sums::{Atom, Sum};
use super::{LoweredGraph, Lowering};
use crate::graphs::Shape;
use crate::model::Posted;
use crate::propagators::{
    Arithmetic, Congruence, Different, Element, Extreme, Function, Opaque, Operation, Regions, distinct,
};
use crate::store::Var;

impl Lowering<'_> {
    pub fn lower_function(&mut self, id: Id, node: &Node) -> Sum {
        let bounds = self.network.bounds(id);
        let result = match node {
            Node::Product(ids) => {
                let factors = self.vars(ids);
                factors[1..].iter().fold(factors[0], |product, &factor| self.times(product, factor))
            }
            Node::Quotient(x, y) => self.arithmetic(Operation::Quotient, *x, *y, bounds),
            Node::Remainder(x, y) => match self.network.fixed(*y) {
                Some(modulus) if modulus != 0 => self.residue(*x, modulus, bounds),
                _ => self.arithmetic(Operation::Remainder, *x, *y, bounds),
            },
            Node::Absolute(x) => self.arithmetic(Operation::Absolute, *x, *x, bounds),
            Node::Least(ids) | Node::Greatest(ids) => {
                let (items, result) = (self.vars(ids), self.fresh(bounds));
                self.post(
                    Extreme { items, result, is_greatest: matches!(node, Node::Greatest(_)) },
                    Some(result),
                );
                result
            }
            Node::If(test, then, otherwise) => return self.branch(*test, *then, *otherwise, bounds),
            Node::Element(index, items) => self.element(*index, items, bounds),
            Node::Table(ids, outputs) => {
                let function = Function::Lookup(
                    ids.iter().map(|&id| self.network.bounds(id)).collect(),
                    outputs.clone(),
                );
                let (inputs, result) = (self.vars(ids), self.fresh(bounds));
                self.post(Opaque { function, inputs, result }, Some(result));
                result
            }
            Node::Different(ids) => self.census(ids),
            Node::Regions(graph, aspect) => {
                let ((shape, parts), result) = (self.graph(graph), self.fresh(bounds));
                self.post(Regions { shape, parts, aspect: *aspect, result }, Some(result));
                result
            }
            _ => unreachable!("sums and truths are lowered elsewhere"),
        };
        Sum::of(Atom::Var(result))
    }

    fn graph(&mut self, graph: &Arc<Graph>) -> LoweredGraph {
        if let Some(known) = self.graphs.get(graph) {
            return known.clone();
        }
        self.outline.has_graph = true;
        let parts = graph.parts().map(|id| self.var(id)).collect();
        self.graphs.entry(graph.clone()).or_insert((Arc::new(Shape::of(graph)), parts)).clone()
    }

    fn fresh(&mut self, bounds: Bounds) -> Var {
        self.store.add(bounds.least, bounds.greatest)
    }

    fn times(&mut self, x: Var, y: Var) -> Var {
        let ((a, b), (c, d)) = (self.store.ends(x), self.store.ends(y));
        let mut corners = [a * c, a * d, b * c, b * d];
        corners.sort_unstable();
        let result = self.store.add(corners[0], corners[3]);
        self.post(Arithmetic { operation: Operation::Times, x, y, result }, Some(result));
        result
    }

    fn arithmetic(&mut self, operation: Operation, x: Id, y: Id, bounds: Bounds) -> Var {
        let (x, y, result) = (self.var(x), self.var(y), self.fresh(bounds));
        self.post(Arithmetic { operation, x, y, result }, Some(result));
        result
    }

    /// The sum itself gets no variable, so that counting need only remember its residue.
    fn residue(&mut self, dividend: Id, modulus: i64, bounds: Bounds) -> Var {
        let sum = self.form(dividend);
        let (mut terms, result) = (self.terms(&sum), self.fresh(bounds));
        terms.push((-1, result));
        self.post(Congruence::new(terms, sum.constant, modulus), Some(result));
        result
    }

    fn branch(&mut self, test: Id, then: Id, otherwise: Id, bounds: Bounds) -> Sum {
        match (self.network.fixed(then), self.network.fixed(otherwise)) {
            (Some(then), Some(otherwise)) if then.abs().max(otherwise.abs()) < Bounds::LIMIT / 4 => {
                self.combine(&[(then - otherwise, test)], otherwise)
            }
            _ => Sum::of(Atom::Var(self.element(test, &[otherwise, then], bounds))),
        }
    }

    fn element(&mut self, index: Id, items: &[Id], bounds: Bounds) -> Var {
        let (index, items, result) = (self.var(index), self.vars(items), self.fresh(bounds));
        self.post(Element { index, items, result }, Some(result));
        result
    }

    /// A variable for how many different values the nodes have.
    pub fn census(&mut self, ids: &[Id]) -> Var {
        let mut items = self.vars(ids);
        items.sort_unstable();
        items.dedup();
        let count = self.store.add(1, items.len() as i64);
        self.censuses.push((self.propagators.len(), items.clone()));
        self.post(Different { items, count }, Some(count));
        count
    }

    /// `len(set(xs)) == len(xs)` has a stronger propagator.
    pub fn sharpen_censuses(&mut self) {
        for (index, items) in std::mem::take(&mut self.censuses) {
            if self.propagators[index]
                .defines
                .is_some_and(|count| self.store.least(count) == items.len() as i64)
            {
                let items = items.into_iter().map(|var| (var, 0)).collect();
                self.propagators[index] = Posted::new(distinct(&mut self.store, items), None);
            }
        }
    }
}
