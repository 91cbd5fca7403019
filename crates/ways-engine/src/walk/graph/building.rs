//! Finds the states of a [`Graph`]: all of them, or just enough to know the least result.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashMap;
use ways_compile::bytecode::PickKind;
use ways_machine::Halt;
use ways_machine::keys::Rising;
use ways_machine::recipes::Sloper;
use ways_math::Natural;
use ways_math::formulas::Formula;
use ways_runtime::Value;

use super::drift::Drift;
use super::paths::Paths;
use super::{Edge, Graph, Node};
use crate::numbers::{Amount, Table, Weight};
use crate::walk::Origin;
use crate::walk::growth::{GROWTH_SAMPLE, watch_growth};
use crate::worker::{AttemptError, Change, Explorer, Goal, Growth, Task, Visitor, Worker};

/// A graph that has this many states and hardly more steps is a tree, which plain runs serve better.
const MOST_WITHOUT_MERGING: usize = 1 << 19;
/// How many states are explored after the least result is known, for other ways that give it too.
const MOST_FOR_TIES: usize = 1 << 12;

/// How much of a graph to find.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    All,
    /// All, but it gives up where states do not merge.
    WhileMerging,
    /// If the result is a counter that never falls, enough for the least one. Otherwise as `WhileMerging`.
    ToLeast,
    /// As `WhileMerging`, but when the picks run out, a part that holds some ways will do.
    ToSomeWays,
    /// Only as far as it takes to prove that some counters drift.
    ToDrift,
}

/// How far an attempt at a graph got.
#[derive(Default)]
pub struct GraphProgress {
    /// Those of the run that failed.
    pub choices: Vec<u64>,
    pub was_merging: bool,
    /// Whether the picks ran out on a puzzle in which plain runs may well go on for ever.
    pub may_be_endless: bool,
    pub growth: Growth,
}

/// A label as it is written: whether its factor is a probability, the factor's parts, its formula, and its change.
type Spelling = (bool, Natural, Natural, Option<Box<Formula>>, Change);

struct Builder<'b> {
    origin: &'b Origin<'b>,
    goal: Goal,
    graph: Graph,
    /// With each state, whether no result after it is less than the running total.
    states: Table<bool>,
    rising: Option<Rising>,
    labels: HashMap<Spelling, u32>,
    label_bytes: usize,
    key: Vec<u8>,
    /// The state that is being explored, and how many have been.
    current: usize,
    explored: usize,
    arrivals: usize,
    gives_up_if_flat: bool,
    growth: Growth,
    /// Whether something has been seen to keep growing.
    may_be_endless: bool,
    extent: Extent,
    drift: Option<Drift>,
}

impl Graph {
    /// Whether so many picks from a state show that counters drift. Only a graph can then get to an end.
    pub fn drifts_from(
        worker: &mut Worker<'_>,
        origin: &Origin<'_>,
        goal: Goal,
        key: &[u8],
        picks: u64,
    ) -> bool {
        if goal == Goal::Outcomes || !origin.codec.policy().allows_slopes() {
            return false;
        }
        let inner = Origin { key: key.to_vec(), total: Change::RESET, ..*origin };
        let before =
            (std::mem::take(&mut worker.notes.picks), std::mem::replace(&mut worker.notes.most_picks, picks));
        // Any error or lesson is left for the walk itself to meet.
        let explored = Graph::explore(worker, &inner, goal, Extent::ToDrift);
        (worker.notes.picks, worker.notes.most_picks) = before;
        explored.is_ok_and(|graph| graph.has_drift)
    }

    pub fn explore(
        worker: &mut Worker<'_>,
        origin: &Origin<'_>,
        goal: Goal,
        extent: Extent,
    ) -> Result<Graph, (AttemptError, Box<GraphProgress>)> {
        let rising = if extent == Extent::ToLeast { origin.rising_counter(worker) } else { Ok(None) };
        let rising = rising.map_err(|halt| (halt.into(), Box::default()))?;
        let (graph, states, labels, label_bytes, key, current, explored, growth) = Default::default();
        let gives_up_if_flat = extent != Extent::All && rising.is_none();
        let may_drift = goal != Goal::Outcomes && rising.is_none() && origin.codec.policy().allows_slopes();
        let mut builder = Builder {
            origin,
            goal,
            graph,
            states,
            rising,
            labels,
            label_bytes,
            key,
            current,
            explored,
            arrivals: 1,
            gives_up_if_flat,
            growth,
            may_be_endless: false,
            extent,
            drift: may_drift.then(|| Drift::new(extent == Extent::ToDrift)),
        };
        let mut explorer = Explorer::default();
        builder.graph.manner = origin.codec.policy().manner();
        builder.states.place(&origin.key);
        builder.graph.spans.push(0..0);
        let outcome = builder.find_states(worker, &mut explorer);
        if let Some(drift) = builder.drift.as_ref().filter(|drift| drift.is_proved()) {
            drift.redirect(&mut builder.graph, origin.codec.policy().has_total());
            builder.graph.has_drift = true;
        }
        let error = match outcome {
            Ok(()) => return Ok(builder.graph),
            Err(AttemptError::OutOfPicks) if extent == Extent::ToSomeWays && builder.has_way() => {
                return Ok(builder.graph);
            }
            Err(error) => error,
        };
        let choices = matches!(error, AttemptError::Halt(Halt::Error(_)))
            .then(|| [builder.graph.path_to(builder.current), explorer.options_taken()].concat());
        let progress = GraphProgress {
            choices: choices.unwrap_or_default(),
            was_merging: builder.is_merging(),
            may_be_endless: matches!(error, AttemptError::OutOfPicks)
                && (builder.rising.is_some() || builder.graph.has_loop()),
            growth: builder.growth,
        };
        Err((error, Box::new(progress)))
    }
}

impl Builder<'_> {
    fn find_states(&mut self, worker: &mut Worker<'_>, explorer: &mut Explorer) -> Result<(), AttemptError> {
        let mut next = 0;
        while let Some(&is_rising) = self.states.values().get(next) {
            if !is_rising && !self.finds_equal(worker, next) {
                self.explore(worker, explorer, next)?;
            }
            if self.extent == Extent::ToDrift && self.drift.as_ref().is_some_and(Drift::is_proved) {
                return Ok(());
            }
            next += 1;
        }
        let is_done = self.rising.is_none() || self.explored == self.states.len();
        if is_done { Ok(()) } else { self.cheapest_first(worker, explorer) }
    }

    /// Whether another state can stand for this one, since they differ only in counters that drift.
    fn finds_equal(&mut self, worker: &mut Worker<'_>, state: usize) -> bool {
        let is_suspect = self.extent == Extent::ToDrift || self.may_be_endless;
        let Some(drift) = self.drift.as_mut().filter(|_| is_suspect && state > 0) else { return false };
        let mut sloper =
            Sloper { machine: &mut worker.machine, codec: self.origin.codec, base: &self.origin.base };
        let Some((key, gain)) = drift.equal_to(&mut sloper, &self.states, state) else { return false };
        let (tip, is_new) = self.states.place(&key);
        if is_new {
            self.graph.spans.push(0..0);
            drift.add_state(state);
        }
        drift.alias(state, tip, gain)
    }

    /// Dijkstra's search among the rising states, which lead only to each other. It ends even if they do not.
    fn cheapest_first(
        &mut self,
        worker: &mut Worker<'_>,
        explorer: &mut Explorer,
    ) -> Result<(), AttemptError> {
        let is_rising = |node: Node| node.state().is_some_and(|state| self.states.values()[state]);
        let paths = Paths::towards(worker, &self.graph, &self.origin.total, false, is_rising)?;
        let are_unbounded = paths.are_unbounded;
        let mut totals = paths.into_totals();
        // Of equal totals an ending comes first, and then the states in the order in which they were found.
        let entry = |total: Amount, node: Node| Reverse((total, node.state().is_some(), node));
        let mut queue = BinaryHeap::new();
        for (state, total) in totals.iter_mut().enumerate().filter(|&(state, _)| self.states.values()[state])
        {
            queue.push(entry(total.get_or_insert(Amount::ZERO).clone(), Node::of_state(state)));
        }
        let (mut least, mut ties) = (None, 0);
        while let Some(Reverse((total, _, node))) = queue.pop() {
            // After a loop that gains for ever, the totals here bound nothing.
            if least.as_ref().is_some_and(|least| total > *least || ties > MOST_FOR_TIES) && !are_unbounded {
                break;
            }
            let Some(state) = node.state() else {
                least = Some(total);
                continue;
            };
            if totals[state].as_ref() != Some(&total) {
                continue;
            }
            ties += usize::from(least.is_some());
            self.explore(worker, explorer, state)?;
            totals.resize(self.states.len(), None);
            for edge in self.graph.edges_of(state) {
                let reached = self.graph.change(edge).apply(&total);
                match edge.to.state() {
                    Some(to) if totals[to].as_ref().is_some_and(|known| *known <= reached) => continue,
                    Some(to) => totals[to] = Some(reached.clone()),
                    None => {}
                }
                queue.push(entry(reached, edge.to));
            }
        }
        Ok(())
    }

    fn explore(
        &mut self,
        worker: &mut Worker<'_>,
        explorer: &mut Explorer,
        state: usize,
    ) -> Result<(), AttemptError> {
        let (origin, first_edge) = (self.origin, self.graph.edges.len() as u32);
        (self.current, self.explored) = (state, self.explored + 1);
        if self.explored.is_multiple_of(1024) {
            worker.progress.add_states(1024);
        }
        let is_watched = self.goal != Goal::Outcomes && self.extent != Extent::ToDrift;
        if self.explored >= 64 && self.explored.is_power_of_two() && is_watched {
            let newest = (0..self.states.len()).rev().take(GROWTH_SAMPLE);
            watch_growth(&mut self.growth, worker, origin, newest.map(|state| self.states.key(state)))?;
            self.may_be_endless |= self.growth.suspects().is_some();
        }
        let rules = origin.rules();
        worker.machine.clear_to(&origin.base);
        let stop = worker.resume(origin.codec, self.states.key(state))?;
        explorer.begin(worker, rules, stop, &Task::default(), self)?;
        explorer.explore(worker, rules, self, u64::MAX)?;
        self.graph.spans[state] = first_edge..self.graph.edges.len() as u32;
        Ok(())
    }

    fn has_way(&self) -> bool {
        self.graph.all_edges().any(|(_, edge)| edge.to.ending().is_some())
    }

    fn is_merging(&self) -> bool {
        10 * self.arrivals > 11 * self.states.len()
    }

    fn label(&mut self, explorer: &Explorer, change: Change) -> u32 {
        let (factor, formula) = (explorer.factor(), explorer.first_formula());
        let (above, below) = Weight::parts_of(factor);
        let is_ratio = matches!(factor, Some(Weight::Ratio(_)));
        let spelling = (is_ratio, above.clone(), below.clone(), formula.cloned().map(Box::new), change);
        *self.labels.entry(spelling).or_insert_with_key(|(.., change)| {
            let label = self.graph.labels.len() as u32;
            self.label_bytes += 4 * size_of::<Spelling>()
                + 2 * (factor.map_or(0, Weight::bytes) + formula.map_or(0, Formula::bytes));
            self.graph.labels.push((factor.cloned(), change.clone()));
            self.graph.formulas.extend(formula.map(|formula| (label, formula.clone())));
            label
        })
    }

    fn add_edge(
        &mut self,
        worker: &Worker<'_>,
        explorer: &Explorer,
        to: Node,
        change: Change,
    ) -> Result<(), AttemptError> {
        let (choice, summary) = explorer.first_choice().unwrap_or((Edge::NO_PICK, None));
        let (label, graph) = (self.label(explorer, change), &mut self.graph);
        if let Some(summary) = summary {
            graph.calls.insert(self.current, summary.clone());
        }
        if worker.machine.used_chance() {
            graph.kind = PickKind::Chance;
        }
        graph.edges.push(Edge { choice, to, label });

        // Vectors grow by doubling, and the measures are still to come.
        let bytes = self.states.bytes()
            + graph.endings.bytes()
            + size_of_val(&graph.edges[..])
            + self.states.len() * if self.rising.is_some() { 48 } else { 8 }
            + self.label_bytes;
        let is_too_large = bytes > worker.memory / 3 || graph.edges.len() >= Node::ENDING as usize;
        let is_flat = self.gives_up_if_flat && self.states.len() > MOST_WITHOUT_MERGING && !self.is_merging();
        worker.check_readers()?;
        if is_too_large || is_flat { Err(AttemptError::Hopeless) } else { Ok(()) }
    }
}

impl Visitor for Builder<'_> {
    fn way(
        &mut self,
        worker: &mut Worker<'_>,
        explorer: &Explorer,
        result: Value,
    ) -> Result<(), AttemptError> {
        self.key.clear();
        let Some(change) = worker.end_walked_way(self.origin.codec, self.goal, result, &mut self.key)? else {
            return Ok(());
        };
        let (ending, _) = self.graph.endings.place(&self.key);
        self.add_edge(worker, explorer, Node::of_ending(ending), change)
    }

    fn takes(&mut self, worker: &mut Worker<'_>, explorer: &Explorer) -> Result<bool, AttemptError> {
        self.key.clear();
        let shift = self.origin.codec.write_state(&mut worker.machine, &mut self.key)?;
        let (state, is_new) = self.states.place(&self.key);
        if is_new {
            self.states.values_mut()[state] =
                self.rising.as_ref().is_some_and(|it| it.holds(&worker.machine));
            self.graph.spans.push(0..0);
            self.drift.iter_mut().for_each(|drift| drift.add_state(self.current));
        }
        self.arrivals += 1;
        self.add_edge(worker, explorer, Node::of_state(state), Change::of(&worker.machine.heap, shift))
            .map(|()| true)
    }
}
