//! Turns a clue on each region into one on each vertex.
//!
//! A loop over the regions says: if this vertex leads its region, then so and so. But which vertices lead is known only late. If
//! the so and so has the same form for every vertex, it holds for any vertex that is there at all.

use std::collections::BTreeMap;

use ways_math::trial;
use ways_network::{Id, Network, Node};

use crate::graphs::{Basic, Forms};

/// Clues with the same solutions.
pub fn for_every_vertex(network: &mut Network, clues: &[Id]) -> Vec<Id> {
    let forms = Forms::of(network, network.ids());
    // By form, and then by vertex: the clue's place, and its claims, of which one must hold.
    let mut families = BTreeMap::<(usize, Id), BTreeMap<u32, (usize, Vec<Id>)>>::new();
    for (place, &clue) in clues.iter().enumerate() {
        let (Node::Any(ids), Some(own)) = (network.node(clue), forms.owned.get(&clue)) else { continue };
        let claims =
            Vec::from_iter(ids.iter().copied().filter(|&id| forms.denied(network, id) != Some(Basic::Leads)));
        if claims.len() < ids.len()
            && !claims.iter().any(|id| forms.owned.get(id).is_some_and(|it| it.reads_leads))
        {
            families.entry((own.graph, own.form)).or_default().insert(own.vertex, (place, claims));
        }
    }
    let mut clues = Vec::from_iter(clues.iter().copied().map(Some));
    for ((graph, _), family) in families {
        let vertices = &forms.graphs[graph].vertices;
        for (&vertex, (place, claims)) in family.iter().filter(|_| family.len() == vertices.len()) {
            trial::reach("a clue on every vertex");
            // A clue on one member of the region is said once, by that member.
            let member = |&claim: &Id| {
                if let Basic::Member(member) = forms.denied(network, claim)? { Some(member) } else { None }
            };
            if claims.iter().filter_map(member).min().is_some_and(|member| member != vertex) {
                clues[*place] = None;
            } else if let Ok(is_absent) = network.add(Node::Not(vertices[vertex as usize])) {
                clues[*place] = network
                    .add(Node::Any([&[is_absent], &claims[..]].concat().into()))
                    .ok()
                    .or(clues[*place]);
            }
        }
    }
    clues.into_iter().flatten().collect()
}
