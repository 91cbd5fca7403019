//! Makes the running total a part of the state again, to tell the results of a graph with loops apart.
//!
//! That ends only if every loop adds up to nothing. One that adds something gives infinitely many results.

use hashbrown::HashMap;
use ways_machine::Halt;
use ways_math::components::Components;

use super::{Edge, Graph, Node};
use crate::numbers::Amount;
use crate::worker::{Change, Worker};

pub struct Unfolded {
    /// Its edges have the weights of the folded graph's. Their changes mean nothing.
    pub graph: Graph,
    /// For each of its endings, the folded graph's ending and the total.
    pub results: Vec<(usize, Amount)>,
}

/// Numbers pairs of a node and a total, in the order in which they are met.
pub(super) struct Pairs<T> {
    numbers: HashMap<(usize, T), usize>,
    pub all: Vec<(usize, T)>,
}

impl<T> Default for Pairs<T> {
    fn default() -> Self {
        Pairs { numbers: HashMap::new(), all: Vec::new() }
    }
}

impl<T: Clone + Eq + std::hash::Hash> Pairs<T> {
    pub fn number(&mut self, pair: (usize, T)) -> usize {
        *self.numbers.entry(pair).or_insert_with_key(|pair| {
            self.all.push(pair.clone());
            self.all.len() - 1
        })
    }
}

impl Unfolded {
    /// `None` if the results are infinitely many. With `enough`, each state takes only that many totals, which
    /// is all that is needed to find that many results.
    pub fn of(
        worker: &mut Worker<'_>,
        folded: &Graph,
        start: &Change,
        enough: Option<usize>,
    ) -> Result<Option<Unfolded>, Halt> {
        let matters = folded.leading_to_ending(|_, edge| folded.change(edge).keeps);
        if enough.is_none() && !loops_add_nothing(folded, &matters) {
            return Ok(None);
        }
        let pair = |state: usize, total: Amount| (state, if matters[state] { total } else { Amount::ZERO });
        let (labels, formulas) = (folded.labels.clone(), folded.formulas.clone());
        let mut graph = Graph { kind: folded.kind, labels, formulas, ..Graph::default() };
        let (mut states, mut results, mut taken) =
            (Pairs::default(), Pairs::default(), vec![0; folded.states()]);
        states.number(pair(0, start.by.clone()));
        while let Some((state, total)) = states.all.get(graph.states()).cloned() {
            worker.check_room(128 * states.all.len() + size_of_val(&graph.edges[..]))?;
            taken[state] += 1;
            let first_edge = graph.edges.len() as u32;
            for edge in
                folded.edges_of(state).iter().filter(|_| enough.is_none_or(|most| taken[state] <= most))
            {
                let total = folded.change(edge).apply(&total);
                let to = match (edge.to.state(), edge.to.ending()) {
                    (Some(to), _) => Node::of_state(states.number(pair(to, total))),
                    (_, ending) => Node::of_ending(results.number((ending.unwrap_or_default(), total))),
                };
                graph.edges.push(Edge { to, ..*edge });
            }
            graph.spans.push(first_edge..graph.edges.len() as u32);
        }
        (0..results.all.len()).for_each(|result| _ = graph.endings.place(&result.to_le_bytes()));
        Ok(Some(Unfolded { graph, results: results.all }))
    }
}

/// Whether each state of a component can be given a height, so that every step adds just what it climbs.
fn loops_add_nothing(graph: &Graph, matters: &[bool]) -> bool {
    let onward = |state: usize| {
        let keeping = graph.edges_of(state).iter().filter(|edge| graph.change(edge).keeps);
        keeping.filter_map(|edge| Some((edge.to.state().filter(|&to| matters[to])?, graph.change(edge))))
    };
    let components = Components::new(graph.states(), |state| onward(state).map(|(to, _)| to));
    let mut heights = vec![None; graph.states()];
    for first in components.iter().map(|members| members[0] as usize) {
        heights[first] = Some(Amount::ZERO);
        let mut waiting = vec![(first, Amount::ZERO)];
        while let Some((from, height)) = waiting.pop() {
            for (to, change) in onward(from).filter(|&(to, _)| components.are_together(from, to)) {
                let height = change.apply(&height);
                match heights[to].replace(height.clone()) {
                    None => waiting.push((to, height)),
                    Some(known) if known != height => return false,
                    Some(_) => {}
                }
            }
        }
    }
    true
}
