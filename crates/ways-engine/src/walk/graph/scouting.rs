//! Explores the next states of a graph ahead of time, on all cores.
//!
//! Scouts only read the graph. The builder takes in their edges in its own order, so the graph is the same with any
//! number of threads. A state that holds anything out of the ordinary, such as an error, a new ending or a long run,
//! is left to the builder.

use std::collections::VecDeque;
use std::ops::Range;

use ways_compile::bytecode::PickKind;
use ways_machine::Halt;
use ways_machine::keys::Rising;
use ways_math::trial::Threshold;
use ways_runtime::Value;

use super::labels::Labels;
use super::{Edge, Graph, Node};
use crate::numbers::Table;
use crate::walk::Origin;
use crate::worker::{AttemptError, Change, Crew, Explorer, Goal, Reading, Rules, Task, Visitor, Worker};

/// The picks that are made before the first scouts start, and those that a round of theirs has to be worth.
const PICKS_ALONE: Threshold<u64> = Threshold { usual: 1 << 16, on_trial: 4 };
const LEAST_PICKS: Threshold<u64> = Threshold { usual: 1 << 12, on_trial: 2 };
/// What one round finds should stay in the processor's cache.
const MOST_BYTES: Threshold<usize> = Threshold { usual: 8 << 20, on_trial: 4096 };
const MOST_WORK_FOR_A_STATE: Threshold<u64> = Threshold { usual: 1 << 22, on_trial: 64 };
const STRETCHES_FOR_A_THREAD: usize = 4;

/// The graph so far.
#[derive(Clone, Copy)]
pub struct Known<'k> {
    pub origin: &'k Origin<'k>,
    pub goal: Goal,
    pub graph: &'k Graph,
    pub states: &'k Table<bool>,
    pub labels: &'k Labels,
    pub rising: Option<&'k Rising>,
}

/// What was found from a stretch of states.
#[derive(Default)]
pub struct Report {
    stretch: Range<usize>,
    /// For the states at the start of the stretch: their edges and picks, unless they are left to the builder.
    findings: Vec<Option<(Range<usize>, u64)>>,
    edges: Vec<Edge>,
    /// The states that the graph did not have yet. The edges number them from `first_new`.
    new_states: Table<bool>,
    first_new: usize,
    /// Their numbers in the graph, as far as they have been taken in.
    numbers: Vec<Option<Node>>,
    is_cancelled: bool,
}

impl Report {
    /// The positions of the state's edges, and the picks that they took.
    pub fn finding(&self, state: usize) -> Option<(Range<usize>, u64)> {
        self.findings.get(state.checked_sub(self.stretch.start)?)?.clone()
    }

    /// `place` gives the node of a state that may be new, from its key and whether it is rising.
    pub fn edge(&mut self, position: usize, place: impl FnOnce(&[u8], bool) -> Node) -> Edge {
        let edge = self.edges[position];
        let Some(new) = edge.to.state().and_then(|to| to.checked_sub(self.first_new)) else { return edge };
        let place = || place(self.new_states.key(new), self.new_states.values()[new]);
        Edge { to: *self.numbers[new].get_or_insert_with(place), ..edge }
    }
}

/// Sends out scouts as a disk reads ahead: the more states have been asked for in a row, the further.
#[derive(Default)]
pub struct Scouts {
    reports: VecDeque<Report>,
    row: Range<usize>,
    picks_before_row: u64,
}

impl Scouts {
    /// The report that may cover a state which is about to be explored.
    pub fn report_on(
        &mut self,
        crew: &mut Crew<'_, '_, Explorer>,
        known: Known<'_>,
        state: usize,
    ) -> Result<Option<&mut Report>, Halt> {
        let worker = &*crew.first;
        // A budget is kept by one worker.
        if worker.is_alone() || worker.notes.most_picks.min(worker.machine.most_work) != u64::MAX {
            return Ok(None);
        } else if state != self.row.end {
            (self.row.start, self.picks_before_row) = (state, worker.notes.picks);
        }
        self.row.end = state + 1;
        while self.reports.pop_front_if(|report| report.stretch.end <= state).is_some() {}
        if self.reports.is_empty() && worker.notes.picks >= PICKS_ALONE.get() && known.goal != Goal::Outcomes
        {
            self.send_out(crew, known, state)?;
        }
        Ok(self.reports.front_mut())
    }

    fn send_out(
        &mut self,
        crew: &mut Crew<'_, '_, Explorer>,
        known: Known<'_>,
        first: usize,
    ) -> Result<(), Halt> {
        let (states, worker) = (known.states, &*crew.first);
        let bytes = MOST_BYTES.get().min(worker.memory / 32);
        let bytes_for_a_state = (1 + known.graph.edges.len() / (first + 1)) * states.bytes() / states.len();
        let count = self.row.len().min(states.len() - first).min(bytes / bytes_for_a_state);
        let picks = (worker.notes.picks - self.picks_before_row) / self.row.len() as u64;
        if count < 2 || picks.saturating_mul(count as u64) < LEAST_PICKS.get() {
            return Ok(());
        }
        let (size, end) = (count.div_ceil(STRETCHES_FOR_A_THREAD * worker.threads), first + count);
        let report = |start: usize| Report { stretch: start..end.min(start + size), ..Report::default() };
        self.reports = (first..end).step_by(size).map(report).collect();
        let (room, picks, saw_chance) =
            (bytes / self.reports.len(), worker.notes.picks, worker.notes.saw_chance);
        crew.share(self.reports.iter_mut(), |worker, explorer, report| {
            // Its own, since neighbours would share a line of the cache.
            let own = Report { first_new: states.len(), ..std::mem::take(report) };
            let mut scout = Scout { known, report: own, room, saw_chance, key: Vec::new() };
            scout.go(worker, explorer, picks);
            *report = scout.report;
        });
        if self.reports.iter().any(|report| report.is_cancelled) { Err(Halt::Cancelled) } else { Ok(()) }
    }
}

struct Scout<'s> {
    known: Known<'s>,
    report: Report,
    /// In bytes.
    room: usize,
    saw_chance: bool,
    key: Vec<u8>,
}

/// Any error will do, since the builder meets the real one.
const LEFT_TO_THE_BUILDER: AttemptError = AttemptError::Hopeless;

impl Scout<'_> {
    fn go(&mut self, worker: &mut Worker<'_>, explorer: &mut Explorer, picks: u64) {
        for state in self.report.stretch.clone() {
            let (first_edge, until) =
                (self.report.edges.len(), worker.machine.work + MOST_WORK_FOR_A_STATE.get());
            (worker.notes.picks, worker.machine.most_work) = (picks, until);
            let outcome = self.explore(worker, explorer, state);
            let finding = (first_edge..self.report.edges.len(), worker.notes.picks - picks);
            self.report.findings.push(matches!(outcome, Ok(true)).then_some(finding));
            self.report.is_cancelled = matches!(outcome, Err(AttemptError::Halt(Halt::Cancelled)));
            if matches!(outcome, Err(AttemptError::Halt(_))) || worker.machine.work >= until || self.is_full()
            {
                break;
            }
        }
        (worker.notes.picks, worker.machine.most_work) = (picks, u64::MAX);
        self.report.numbers = vec![None; self.report.new_states.len()];
    }

    /// Says whether it got to the end.
    fn explore(
        &mut self,
        worker: &mut Worker<'_>,
        explorer: &mut Explorer,
        state: usize,
    ) -> Result<bool, AttemptError> {
        let origin = self.known.origin;
        let reading = Some(Reading { codec: origin.codec, summarise: |_, _| Err(LEFT_TO_THE_BUILDER) });
        let rules = Rules { reading, guide: None };
        worker.check_readers()?;
        let stop = origin.resume(worker, self.known.states.key(state))?;
        explorer.begin(worker, rules, stop, &Task::default(), self)?;
        explorer.explore(worker, rules, self, worker.machine.most_work)
    }

    fn is_full(&self) -> bool {
        size_of_val(&self.report.edges[..]) + self.report.new_states.bytes() > self.room
    }

    fn add_edge(
        &mut self,
        worker: &Worker<'_>,
        explorer: &Explorer,
        to: Node,
        change: Change,
    ) -> Result<(), AttemptError> {
        let Known { graph, labels, .. } = self.known;
        if worker.machine.used_chance() && graph.kind != PickKind::Chance || self.is_full() {
            return Err(LEFT_TO_THE_BUILDER);
        }
        let label =
            labels.find(graph, self.report.edges.last(), explorer, &change).ok_or(LEFT_TO_THE_BUILDER)?;
        let choice = explorer.first_choice().map_or(Edge::NO_PICK, |(choice, _)| choice);
        self.report.edges.push(Edge { choice, to, label });
        Ok(())
    }
}

impl Visitor for Scout<'_> {
    fn way(
        &mut self,
        worker: &mut Worker<'_>,
        explorer: &Explorer,
        result: Value,
    ) -> Result<(), AttemptError> {
        let Known { origin, goal, graph, .. } = self.known;
        // The builder's own notes have to learn of these.
        let is_first = graph.endings.len() == 0 || worker.machine.used_chance() && !self.saw_chance;
        if is_first || worker.machine.symmetry().is_some() {
            return Err(LEFT_TO_THE_BUILDER);
        }
        self.key.clear();
        let Some(change) = worker.end_walked_way(origin.codec, goal, result, &mut self.key)? else {
            return Ok(());
        };
        let ending = graph.endings.find(&self.key).ok_or(LEFT_TO_THE_BUILDER)?;
        self.add_edge(worker, explorer, Node::of_ending(ending), change)
    }

    fn takes(&mut self, worker: &mut Worker<'_>, explorer: &Explorer) -> Result<bool, AttemptError> {
        let Known { origin, states, rising, .. } = self.known;
        self.key.clear();
        let shift = origin.codec.write_state(&mut worker.machine, &mut self.key)?;
        let state = states.find(&self.key).unwrap_or_else(|| {
            let (place, is_new) = self.report.new_states.place(&self.key);
            if is_new {
                self.report.new_states.values_mut()[place] =
                    rising.is_some_and(|it| it.holds(&worker.machine));
            }
            states.len() + place
        });
        let change = Change::of(&worker.machine.heap, shift);
        self.add_edge(worker, explorer, Node::of_state(state), change).map(|()| true)
    }
}
