//! Finds the states of a [`Graph`]: all of them, or just enough to know the least result.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use ways_compile::bytecode::PickKind;
use ways_machine::Halt;
use ways_machine::keys::Rising;
use ways_machine::recipes::Sloper;
use ways_math::trial;
use ways_runtime::Value;

use super::drift::Drift;
use super::labels::Labels;
use super::paths::Paths;
use super::scouting::{Known, Report, Scouts};
use super::{Edge, Graph, Node};
use crate::numbers::{Amount, Table};
use crate::walk::Origin;
use crate::walk::growth::{GROWTH_SAMPLE, watch_growth};
use crate::worker::{AttemptError, Change, Crew, Explorer, Goal, Growth, Task, Visitor, Worker};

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

struct Builder<'b> {
    origin: &'b Origin<'b>,
    goal: Goal,
    graph: Graph,
    /// With each state, whether no result after it is less than the running total.
    states: Table<bool>,
    rising: Option<Rising>,
    labels: Labels,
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

struct Team<'w, 'p> {
    crew: Crew<'w, 'p, Explorer>,
    scouts: Scouts,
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
        let (graph, states, labels, key, current, explored, growth) = Default::default();
        let gives_up_if_flat = extent != Extent::All && rising.is_none();
        let may_drift = goal != Goal::Outcomes && rising.is_none() && origin.codec.policy().allows_slopes();
        let mut builder = Builder {
            origin,
            goal,
            graph,
            states,
            rising,
            labels,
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
        let mut team = Team { crew: Crew::new(worker, &origin.base), scouts: Scouts::default() };
        builder.graph.manner = origin.codec.policy().manner();
        builder.states.place(&origin.key);
        builder.graph.spans.push(0..0);
        let outcome = builder.find_states(&mut team);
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
            .then(|| [builder.graph.path_to(builder.current), team.crew.lead().1.options_taken()].concat());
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
    fn find_states(&mut self, team: &mut Team<'_, '_>) -> Result<(), AttemptError> {
        let mut next = 0;
        while let Some(&is_rising) = self.states.values().get(next) {
            if !is_rising && !self.finds_equal(team.crew.first, next) {
                self.explore(team, next)?;
            }
            if self.extent == Extent::ToDrift && self.drift.as_ref().is_some_and(Drift::is_proved) {
                return Ok(());
            }
            next += 1;
        }
        let is_done = self.rising.is_none() || self.explored == self.states.len();
        if is_done { Ok(()) } else { self.cheapest_first(team) }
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
    fn cheapest_first(&mut self, team: &mut Team<'_, '_>) -> Result<(), AttemptError> {
        let is_rising = |node: Node| node.state().is_some_and(|state| self.states.values()[state]);
        let paths = Paths::towards(team.crew.first, &self.graph, &self.origin.total, false, is_rising)?;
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
            self.explore(team, state)?;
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
        Team { crew, scouts }: &mut Team<'_, '_>,
        state: usize,
    ) -> Result<(), AttemptError> {
        let (origin, first_edge, worker) = (self.origin, self.graph.edges.len() as u32, &mut *crew.first);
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
        let Builder { goal, graph, states, labels, rising, .. } = &*self;
        let known = Known { origin, goal: *goal, graph, states, labels, rising: rising.as_ref() };
        let (report, (worker, explorer)) = (scouts.report_on(crew, known, state)?, crew.lead());
        if let Some(report) = report
            && let Some((edges, picks)) = report.finding(state)
        {
            worker.notes.picks += picks;
            self.take_in(worker, report, edges)?;
        } else {
            let stop = origin.resume(worker, self.states.key(state))?;
            explorer.begin(worker, origin.rules(), stop, &Task::default(), self)?;
            explorer.explore(worker, origin.rules(), self, u64::MAX)?;
        }
        self.graph.spans[state] = first_edge..self.graph.edges.len() as u32;
        Ok(())
    }

    fn take_in(
        &mut self,
        worker: &Worker<'_>,
        report: &mut Report,
        edges: Range<usize>,
    ) -> Result<(), AttemptError> {
        trial::reach("a graph with scouts");
        for position in edges {
            let edge = report.edge(position, |key, is_rising| self.place(key, |_| is_rising));
            self.push(worker, edge)?;
        }
        Ok(())
    }

    #[inline]
    fn place(&mut self, key: &[u8], is_rising: impl FnOnce(&Rising) -> bool) -> Node {
        let (state, is_new) = self.states.place(key);
        if is_new {
            self.states.values_mut()[state] = self.rising.as_ref().is_some_and(is_rising);
            self.graph.spans.push(0..0);
            self.drift.iter_mut().for_each(|drift| drift.add_state(self.current));
        }
        Node::of_state(state)
    }

    fn has_way(&self) -> bool {
        self.graph.all_edges().any(|(_, edge)| edge.to.ending().is_some())
    }

    fn is_merging(&self) -> bool {
        10 * self.arrivals > 11 * self.states.len()
    }

    fn add_edge(
        &mut self,
        worker: &Worker<'_>,
        explorer: &Explorer,
        to: Node,
        change: Change,
    ) -> Result<(), AttemptError> {
        let (choice, summary) = explorer.first_choice().unwrap_or((Edge::NO_PICK, None));
        let graph = &mut self.graph;
        let known = self.labels.find(graph, graph.edges.last(), explorer, &change);
        let label = known.unwrap_or_else(|| self.labels.add(graph, explorer, change));
        if let Some(summary) = summary {
            graph.calls.insert(self.current, summary.clone());
        }
        if worker.machine.used_chance() {
            graph.kind = PickKind::Chance;
        }
        self.push(worker, Edge { choice, to, label })
    }

    #[inline]
    fn push(&mut self, worker: &Worker<'_>, edge: Edge) -> Result<(), AttemptError> {
        let graph = &mut self.graph;
        graph.edges.push(edge);
        self.arrivals += usize::from(edge.to.state().is_some());

        // Vectors grow by doubling, and the measures are still to come.
        let bytes = self.states.bytes()
            + graph.endings.bytes()
            + size_of_val(&graph.edges[..])
            + self.states.len() * if self.rising.is_some() { 48 } else { 8 }
            + self.labels.bytes;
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
        let mut key = std::mem::take(&mut self.key);
        key.clear();
        let shift = self.origin.codec.write_state(&mut worker.machine, &mut key)?;
        let to = self.place(&key, |rising| rising.holds(&worker.machine));
        self.key = key;
        self.add_edge(worker, explorer, to, Change::of(&worker.machine.heap, shift)).map(|()| true)
    }
}
