//! Every state of a puzzle, and every step between them.
//!
//! A king who steps east, north or north-east reaches one square after many different numbers of steps.
//! Layers would walk it once for each; the graph walks it once, and then adds the measures up in order.

use std::ops::Range;
use std::sync::Arc;

use hashbrown::HashMap;
use ways_python::Halt;
use ways_runtime::{ExceptionType, Fault, Value};

use super::{Endings, Measure, Origin, Summary, Table};
use crate::ending::{Change, Goal};
use crate::runs::{Explorer, Rules, Task, Visitor};
use crate::weight::Weight;
use crate::worker::{Quit, Worker};

/// A graph that has this many states and hardly more steps is a tree, which plain runs serve better.
const MOST_WITHOUT_MERGING: usize = 1 << 19;

/// A state, or an ending with the top bit set. The start is state 0.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Node(u32);

impl Node {
    const ENDING: u32 = 1 << 31;

    #[inline]
    pub fn state(self) -> Option<usize> {
        (self.0 & Node::ENDING == 0).then_some(self.0 as usize)
    }

    #[inline]
    pub fn ending(self) -> Option<usize> {
        (self.0 & Node::ENDING != 0).then_some((self.0 ^ Node::ENDING) as usize)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// The position of the option taken.
    pub choice: u64,
    pub to: Node,
    label: u32,
}

impl Edge {
    /// The choice of the one edge of a state that stops at no pick: the start of a call, or of a puzzle with none.
    const NO_PICK: u64 = u64::MAX;

    pub fn is_pick(&self) -> bool {
        self.choice != Edge::NO_PICK
    }
}

#[derive(Default)]
pub struct Graph {
    /// For each state, where its edges end. They are in the order of their choices.
    ends: Vec<usize>,
    pub(super) edges: Vec<Edge>,
    /// What edges do: their weight, if it is not 1, and their change to the total.
    labels: Vec<(Option<Weight>, Change)>,
    pub(super) endings: Table<()>,
    /// The states that are stops at a summarised call.
    pub(super) calls: HashMap<usize, Arc<Summary>>,
}

struct Builder<'b> {
    origin: &'b Origin<'b>,
    goal: Goal,
    graph: Graph,
    states: Table<()>,
    plain_labels: HashMap<Change, u32>,
    key: Vec<u8>,
    arrivals: usize,
    gives_up_if_flat: bool,
}

impl Graph {
    /// Finds the states breadth first. A failure comes with the choices of the run that failed, and whether any
    /// states had merged.
    pub fn explore(
        worker: &mut Worker<'_>,
        origin: &Origin<'_>,
        goal: Goal,
        gives_up_if_flat: bool,
    ) -> Result<Graph, (Quit, Setback)> {
        let (graph, states, plain_labels, key) = Default::default();
        let mut builder =
            Builder { origin, goal, graph, states, plain_labels, key, arrivals: 1, gives_up_if_flat };
        builder.states.place(&origin.key);
        let (mut explorer, rules) = (Explorer::default(), Rules { codec: Some(origin.codec), guide: None });
        while builder.graph.states() < builder.states.len() {
            let state = builder.graph.states();
            worker.machine.clear_to(&origin.base);
            let explored =
                worker.resume(origin.codec, builder.states.key(state)).map_err(Quit::from).and_then(|stop| {
                    explorer.begin(worker, rules, stop, &Task::default(), &mut builder)?;
                    explorer.explore(worker, rules, &mut builder, u64::MAX)
                });
            if let Err(quit) = explored {
                let choices = matches!(quit, Quit::Halt(Halt::Error(_)))
                    .then(|| [builder.graph.path_to(state), explorer.choices()].concat());
                return Err((
                    quit,
                    Setback { choices: choices.unwrap_or_default(), was_merging: builder.is_merging() },
                ));
            }
            builder.graph.ends.push(builder.graph.edges.len());
            if state % 1024 == 1023 {
                worker.progress.add_states(1024);
            }
        }
        Ok(builder.graph)
    }

    pub fn states(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub(super) fn span(&self, state: usize) -> Range<usize> {
        state.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[state]
    }

    #[inline]
    pub(super) fn edges_of(&self, state: usize) -> &[Edge] {
        &self.edges[self.span(state)]
    }

    #[inline]
    pub(super) fn label(&self, edge: &Edge) -> (Option<&Weight>, &Change) {
        let (factor, change) = &self.labels[edge.label as usize];
        (factor.as_ref(), change)
    }

    /// The choices of a shortest run to a state. A state was found through the first edge that leads to it.
    fn path_to(&self, mut state: usize) -> Vec<u64> {
        let mut found_by = vec![usize::MAX; state + 1];
        for (place, edge) in self.edges.iter().enumerate().rev() {
            edge.to.state().filter(|&to| to <= state).into_iter().for_each(|to| found_by[to] = place);
        }
        let mut choices = Vec::new();
        while state > 0 {
            choices.push(self.edges[found_by[state]].choice);
            state = self.ends.partition_point(|&end| end <= found_by[state]);
        }
        choices.reverse();
        choices
    }

    /// For each state, whether the edges that `follows` accepts lead from it to an ending.
    pub(super) fn leading_to_ending(&self, follows: impl Fn(usize, &Edge) -> bool) -> Vec<bool> {
        let edges =
            || (0..self.states()).flat_map(|from| self.edges_of(from).iter().map(move |edge| (from, edge)));
        let followed = || edges().filter(|&(from, edge)| follows(from, edge));
        // The states before each, sorted by counting.
        let mut starts = vec![0; self.states() + 1];
        followed().filter_map(|(_, edge)| edge.to.state()).for_each(|to| starts[to] += 1);
        (1..starts.len()).for_each(|state| starts[state] += starts[state - 1]);
        let (mut before, mut waiting) = (vec![0_u32; starts[self.states()]], Vec::new());
        let mut leads = vec![false; self.states()];
        for (from, edge) in followed() {
            if let Some(to) = edge.to.state() {
                starts[to] -= 1;
                before[starts[to]] = from as u32;
            } else if !std::mem::replace(&mut leads[from], true) {
                waiting.push(from);
            }
        }
        while let Some(state) = waiting.pop() {
            let earlier = before[starts[state]..starts[state + 1]].iter().map(|&from| from as usize);
            waiting.extend(earlier.filter(|&from| !std::mem::replace(&mut leads[from], true)));
        }
        leads
    }

    /// The states that lead to a way, each after all that lead to it. `None` if some of them form a loop.
    pub(super) fn in_order(&self) -> Option<Vec<usize>> {
        let is_useful = self.leading_to_ending(|_, _| true);
        let next = |state: usize| {
            self.edges_of(state).iter().filter_map(|edge| edge.to.state()).filter(|&to| is_useful[to])
        };
        let mut waiting_for = vec![0_usize; self.states()];
        (0..self.states()).flat_map(next).for_each(|to| waiting_for[to] += 1);
        let mut order = Vec::from_iter((is_useful[0] && waiting_for[0] == 0).then_some(0));
        let mut done = 0;
        while let Some(&state) = order.get(done) {
            done += 1;
            for to in next(state) {
                waiting_for[to] -= 1;
                order.extend((waiting_for[to] == 0).then_some(to));
            }
        }
        (order.len() == is_useful.iter().filter(|&&is_useful| is_useful).count()).then_some(order)
    }

    /// Carries measures from the start to the endings. `keep` is handed each state's when it is final.
    pub(super) fn carry<M: Measure>(
        &self,
        order: &[usize],
        start: &Change,
        mut keep: impl FnMut(usize, M),
    ) -> Vec<M> {
        let (mut measures, mut endings) =
            (vec![M::default(); self.states()], vec![M::default(); self.endings.len()]);
        let mut is_useful = vec![false; self.states()];
        order.iter().for_each(|&state| is_useful[state] = true);
        measures[0].add_along(&M::one(), None, start);
        for &state in order {
            let from = std::mem::take(&mut measures[state]);
            for edge in self.edges_of(state) {
                let (factor, change) = self.label(edge);
                match (edge.to.state(), edge.to.ending()) {
                    (Some(to), _) if is_useful[to] => measures[to].add_along(&from, factor, change),
                    (_, Some(ending)) => endings[ending].add_along(&from, factor, change),
                    _ => {}
                }
            }
            keep(state, from);
        }
        endings
    }

    pub fn measure<M: Measure>(&self, start: &Change) -> Endings<M> {
        let Some(order) = self.in_order() else { return Endings { are_endless: true, ..Endings::default() } };
        let mut endings = Endings::default();
        for (place, measure) in self.carry(&order, start, |_, _: M| {}).into_iter().enumerate() {
            *endings.table.entry(self.endings.key(place)) = measure;
        }
        endings
    }
}

/// How far an attempt at a graph got.
#[derive(Default)]
pub struct Setback {
    pub choices: Vec<u64>,
    pub was_merging: bool,
}

impl Builder<'_> {
    fn is_merging(&self) -> bool {
        10 * self.arrivals > 11 * self.states.len()
    }

    fn add_edge(
        &mut self,
        worker: &Worker<'_>,
        explorer: &Explorer,
        to: Node,
        change: Change,
    ) -> Result<(), Quit> {
        let (graph, (choice, summary)) =
            (&mut self.graph, explorer.first_choice().unwrap_or((Edge::NO_PICK, None)));
        graph.calls.extend(summary.map(|summary| (graph.ends.len(), summary.clone())));
        let mut new_label = |factor: Option<Weight>| {
            graph.labels.push((factor, change.clone()));
            graph.labels.len() as u32 - 1
        };
        let label = match explorer.factor() {
            Some(factor) => new_label(Some(factor.clone())),
            None => *self.plain_labels.entry(change.clone()).or_insert_with(|| new_label(None)),
        };
        graph.edges.push(Edge { choice, to, label });

        // Vectors grow by doubling, and the measures are still to come.
        let bytes = self.states.bytes()
            + graph.endings.bytes()
            + size_of_val(&graph.edges[..])
            + 2 * size_of_val(&graph.labels[..]);
        let is_too_large = bytes > worker.memory / 3 || graph.edges.len() >= Node::ENDING as usize;
        let is_flat = self.gives_up_if_flat && self.states.len() > MOST_WITHOUT_MERGING && !self.is_merging();
        if is_too_large || is_flat { Err(Quit::Hopeless) } else { Ok(()) }
    }
}

impl Visitor for Builder<'_> {
    fn way(&mut self, worker: &mut Worker<'_>, explorer: &Explorer, result: Value) -> Result<(), Quit> {
        self.key.clear();
        let Some(change) = worker.end_walked_way(self.origin.codec, self.goal, result, &mut self.key)? else {
            return Ok(());
        };
        let (ending, _) = self.graph.endings.place(&self.key);
        self.add_edge(worker, explorer, Node(ending as u32 | Node::ENDING), change)
    }

    fn takes(&mut self, worker: &mut Worker<'_>, explorer: &Explorer) -> Result<bool, Quit> {
        self.key.clear();
        let shift = self.origin.codec.write_state(&mut worker.machine, &mut self.key)?;
        let (state, _) = self.states.place(&self.key);
        self.arrivals += 1;
        self.add_edge(worker, explorer, Node(state as u32), Change::of(&worker.machine.heap, shift))
            .map(|()| true)
    }
}

impl Worker<'_> {
    /// The refusal of a question whose runs can go round a loop.
    pub fn endless(&mut self) -> Halt {
        let fault = Fault::refuse(
            ExceptionType::NotImplementedError,
            "a run can come back to a state that it was in before, so the ways never end",
        );
        self.machine.halt(fault.help("only `count` and `list` take such a puzzle: bound the loop, or `require` that no state is repeated"))
    }
}
