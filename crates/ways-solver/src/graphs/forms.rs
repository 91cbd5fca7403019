//! Finds the nodes that are the same function of one vertex's region, whichever the vertex.
//!
//! A loop over the regions is traced once for each vertex, for the runs in which that vertex leads its region. Where all those
//! turns come out alike, it does not matter which vertex stands for a region.

use std::sync::Arc;

use hashbrown::HashMap;
use ways_network::{Aspect, Graph, Id, Network, Node, Relation};

/// What a node reads of a vertex's region by itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Basic {
    Leads,
    Size,
    /// Whether the region has this vertex.
    Member(u32),
}

/// A node that speaks of the region of one vertex, and of no other.
#[derive(Clone, Copy)]
pub struct Own {
    /// By its place in [`Forms::graphs`].
    pub graph: usize,
    pub vertex: u32,
    /// Equal for the nodes that differ only in the vertex.
    pub form: Id,
    pub basic: Option<Basic>,
    pub reads_leads: bool,
    /// Its value whenever the vertex does not lead, if that is plain.
    pub idle_value: Option<i64>,
}

#[derive(Default)]
pub struct Forms {
    pub graphs: Vec<Arc<Graph>>,
    pub owned: HashMap<Id, Own>,
}

fn basic_of(network: &Network, id: Id) -> Option<(&Arc<Graph>, u32, Basic)> {
    let leader = |id: Id| match network.node(id) {
        Node::Regions(graph, Aspect::Leader(vertex)) => Some((graph, *vertex)),
        _ => None,
    };
    match network.node(id) {
        Node::Regions(graph, Aspect::Size(vertex)) => Some((graph, *vertex, Basic::Size)),
        &Node::Joined(region, member) => {
            let (graph, vertex) = leader(region)?;
            Some((graph, vertex, Basic::Member(leader(member)?.1)))
        }
        Node::Compare(terms, Relation::Equal, value) if let [(1, only)] = terms[..] => leader(only)
            .filter(|it| *value == it.1.into())
            .map(|(graph, vertex)| (graph, vertex, Basic::Leads)),
        _ => None,
    }
}

fn in_order(mut node: Node) -> Node {
    match &mut node {
        Node::All(ids) | Node::Any(ids) => ids.sort_unstable(),
        Node::Linear(terms, _) | Node::Compare(terms, ..) => terms.sort_unstable_by_key(|term| term.1),
        _ => {}
    }
    node
}

impl Forms {
    /// The nodes must rise, and include all that they read.
    pub fn of(network: &Network, ids: impl Iterator<Item = Id>) -> Forms {
        let (mut forms, mut known) = (Forms::default(), HashMap::new());
        let mut intern = |node: Node| {
            let next = Id((network.ids().len() + known.len()) as u32);
            *known.entry(node).or_insert(next)
        };
        for id in ids {
            let own = match basic_of(network, id) {
                Some((graph, vertex, basic)) => {
                    let (graph, is_leads) = (forms.number_of(graph), basic == Basic::Leads);
                    let code = if let Basic::Member(member) = basic {
                        member.into()
                    } else {
                        -1 - i64::from(is_leads)
                    };
                    let form =
                        intern(Node::Compare([(graph as i64, Id(u32::MAX))].into(), Relation::Equal, code));
                    let idle_value = is_leads.then_some(0);
                    Own { graph, vertex, form, basic: Some(basic), reads_leads: is_leads, idle_value }
                }
                None if forms.owned.is_empty() => continue,
                None => {
                    let node = network.node(id);
                    let inputs =
                        Vec::from_iter(node.inputs().iter().filter_map(|input| forms.owned.get(input)));
                    let is_alike = |first: &&&Own| {
                        inputs.iter().all(|it| (it.graph, it.vertex) == (first.graph, first.vertex))
                    };
                    let Some(&&first) = inputs.first().filter(is_alike) else { continue };
                    let form = intern(in_order(
                        node.with_inputs(|it| forms.owned.get(&it).map_or(it, |own| own.form)),
                    ));
                    let reads_leads = inputs.iter().any(|input| input.reads_leads);
                    Own {
                        form,
                        basic: None,
                        reads_leads,
                        idle_value: forms.idle_value(network, node),
                        ..first
                    }
                }
            };
            forms.owned.insert(id, own);
        }
        forms
    }

    fn number_of(&mut self, graph: &Arc<Graph>) -> usize {
        self.graphs.iter().rposition(|known| known == graph).unwrap_or_else(|| {
            self.graphs.push(graph.clone());
            self.graphs.len() - 1
        })
    }

    fn idle_value(&self, network: &Network, node: &Node) -> Option<i64> {
        let idle = |id: Id| network.fixed(id).or_else(|| self.owned.get(&id)?.idle_value);
        match node {
            Node::All(ids) if ids.iter().any(|&id| idle(id) == Some(0)) => Some(0),
            Node::Any(ids) if ids.iter().any(|&id| idle(id) == Some(1)) => Some(1),
            &Node::If(test, then, otherwise) => idle(if idle(test)? == 1 { then } else { otherwise }),
            Node::Check(..) => None,
            _ => {
                let is_settled = node.inputs().into_iter().all(|id| idle(id).is_some());
                is_settled.then(|| network.evaluate(node, |id| idle(id).unwrap_or(0), |_, _| false))
            }
        }
    }

    /// What the truth says is not so of its vertex's region, if that is all that it says.
    pub fn denied(&self, network: &Network, truth: Id) -> Option<Basic> {
        if let Node::Not(inner) = network.node(truth) { self.owned.get(inner)?.basic } else { None }
    }
}
