//! The walk: runs the puzzle, forks at each pick, and merges the runs that have the same future.
//!
//! The block-by-block staircase of 12 steps has 10^54 runs, but only 742,900 shapes. Each shape is a state,
//! written as a key, and carries a [`Measure`] of all the runs that lead to it.
//!
//! - [`layers`] goes forward one pick at a time and keeps two layers. Where states do not merge, it stops
//!   writing them and goes depth first.
//! - [`graph`] keeps every state and step. It takes over when states recur at other depths or form loops, and
//!   serves to draw samples and to guide plain runs past dead ends.
//! - [`game`] carries values backwards, for puzzles in which players decide.
//! - [`measures`] are what a state carries for each question.
//! - [`mod@summary`] walks a recursive call once for each set of arguments.
//! - [`growth`] says why, if the states never run out.

mod game;
mod graph;
mod growth;
mod guessing;
mod layers;
mod measures;
mod summary;

use std::cmp::Ordering;

use ways_machine::keys::{Codec, Policy, Rising};
use ways_machine::{Checkpoint, Halt, Stop};
use ways_math::trial::{self, Threshold};

use crate::worker::{AttemptError, Change, Goal, Notes, Reading, Rules, Summaries, Worker};
use growth::look_for_long_run;
use guessing::by_strands;
use layers::walk_by_layers;
use summary::summary;

pub use game::{Aim, Game};
pub use graph::{Extent, Graph, GraphProgress, OnLoops, Sampler};
pub use layers::{Mode, Statistics};
pub use measures::{Best, Endings, Measure, Moment, Reach, Spread, Ways};

/// Where a walk starts: a state, and the checkpoint whose heap keys are read onto.
pub struct Origin<'o> {
    pub codec: &'o Codec,
    pub base: Checkpoint,
    pub key: Vec<u8>,
    /// What the running total is at the start.
    pub total: Change,
}

impl<'o> Origin<'o> {
    /// The run at which the machine has stopped.
    fn here(worker: &mut Worker<'_>, codec: &'o Codec) -> Result<Origin<'o>, Halt> {
        let (base, mut key) = (worker.machine.save(), Vec::new());
        let shift = codec.write_state(&mut worker.machine, &mut key)?;
        Ok(Origin { codec, base, key, total: Change::of(&worker.machine.heap, shift) })
    }

    /// Makes a state the machine's run, without going on.
    pub fn read(&self, worker: &mut Worker<'_>, key: &[u8]) -> Result<Option<Stop>, Halt> {
        worker.machine.clear_to(&self.base);
        self.codec.read_state(&mut worker.machine, key)
    }

    /// Runs from a state to its next stop.
    #[inline]
    pub fn resume(&self, worker: &mut Worker<'_>, key: &[u8]) -> Result<Stop, Halt> {
        self.read(worker, key)?.map_or_else(|| worker.advance(), Ok)
    }

    /// For runs that are read from this walk's keys.
    fn rules(&self) -> Rules<'o> {
        Rules { reading: Some(Reading { codec: self.codec, summarise: summary }), guide: None }
    }

    /// The counter behind the result, if a loop without a bound can be shown never to lower it.
    fn rising_counter(&self, worker: &mut Worker<'_>) -> Result<Option<Rising>, Halt> {
        worker.machine.restore(&self.base);
        self.codec.rising_counter(&worker.machine)
    }
}

/// How many picks the pilot may try.
const PILOT_PICKS: Threshold<u64> = Threshold { usual: 20_000, on_trial: 40 };

const WORK_OF_LESSONS_FOR_A_PICK: u64 = 16;

/// Makes an attempt from the start of the question, again after each lesson that it teaches the policy.
pub fn learning<'p, T>(
    worker: &mut Worker<'p>,
    start: &Checkpoint,
    policy: &mut Policy,
    goal: Goal,
    most_picks: u64,
    mut attempt: impl FnMut(&mut Worker<'p>, &Origin<'_>) -> Result<T, AttemptError>,
) -> Result<T, AttemptError> {
    let (picks_before, began) = (std::mem::take(&mut worker.notes.picks), worker.machine.read_meter());
    let outcome = loop {
        worker.machine.restore(start);
        let codec = Codec::new(&mut worker.machine, std::mem::take(policy));
        let outcome = Origin::here(worker, &codec).map_err(AttemptError::from).and_then(|origin| {
            // A narrow walk to the end finds most lessons for next to nothing.
            worker.notes = Notes { most_picks: PILOT_PICKS.get(), ..Notes::default() };
            if most_picks == u64::MAX {
                // However dear its picks are, a lesson that comes later is dearer.
                worker.notes.free_work = u64::MAX;
            }
            if let Err(error @ AttemptError::Halt(Halt::Lesson(_) | Halt::Cancelled)) =
                walk_by_layers::<Ways>(worker, &origin, goal, Mode::Pilot)
            {
                return Err(error);
            }
            worker.notes = Notes {
                most_picks,
                summaries: std::mem::take(&mut worker.notes.summaries),
                runs: worker.notes.runs,
                ..Notes::default()
            };
            attempt(worker, &origin)
        });
        *policy = codec.finish(&mut worker.machine);
        match outcome {
            Err(AttemptError::Halt(Halt::Lesson(lesson))) => {
                worker.take_back_merging();
                let had_parts = !policy.has_given_up_parts();
                policy.learn(*lesson)?;
                if had_parts && policy.has_given_up_parts() {
                    worker.give_turn_if_only_hope()?;
                }
                // Folds take many lessons. The policy keeps them for the next attempt, if the plain runs are not done first.
                if policy.has_folds()
                    && worker.machine.cost_since(began)
                        > most_picks.saturating_mul(WORK_OF_LESSONS_FOR_A_PICK)
                {
                    break Err(AttemptError::OutOfPicks);
                }
            }
            outcome => break outcome,
        }
    };
    worker.machine.restore(start);
    (worker.notes.picks, worker.notes.most_picks) = (picks_before, u64::MAX);
    worker.notes.summaries = Summaries::default();
    outcome
}

/// The measure of each ending.
pub fn measure<M: OnLoops>(
    worker: &mut Worker<'_>,
    origin: &Origin<'_>,
    goal: Goal,
    mode: Mode,
) -> Result<(Endings<M>, Statistics), AttemptError> {
    if goal != Goal::Outcomes && origin.codec.policy().guesses() {
        return by_strands(worker, origin, goal, mode);
    }
    measure_at_once(worker, origin, goal, mode)
}

/// By layers, or by a graph if states turn out to recur at other depths.
fn measure_at_once<M: OnLoops>(
    worker: &mut Worker<'_>,
    origin: &Origin<'_>,
    goal: Goal,
    mode: Mode,
) -> Result<(Endings<M>, Statistics), AttemptError> {
    let mut explored = None;
    if M::WANTS == Some(Ordering::Less)
        && origin.codec.policy().late_total().is_none()
        && origin.rising_counter(worker)?.is_some()
    {
        explored = Some(Graph::explore(worker, origin, goal, Extent::ToLeast));
    }
    // Layers need less memory, and have a chance unless the states are endless.
    let explored = match explored.filter(|explored| !matches!(explored, Err((AttemptError::Hopeless, _)))) {
        Some(explored) => explored,
        None => match walk_by_layers(worker, origin, goal, mode)? {
            Some((endings, statistics)) => {
                if statistics.arrivals >= statistics.states {
                    trial::reach("merged states");
                }
                return Ok((endings, statistics));
            }
            None => Graph::explore(worker, origin, goal, Extent::All),
        },
    };
    let graph = explored.map_err(|failure| refusal(worker, origin, failure))?;
    trial::reach("states that recur");
    let statistics = Statistics { states: graph.states() as u64, recurs: true, ..Statistics::default() };
    worker.machine.restore(&origin.base);
    Ok((graph.measure(worker, &origin.total)?, statistics))
}

/// For a question that only a graph can answer.
pub fn whole_graph(worker: &mut Worker<'_>, origin: &Origin<'_>, goal: Goal) -> Result<Graph, AttemptError> {
    let graph = Graph::explore(worker, origin, goal, Extent::All)
        .map_err(|failure| refusal(worker, origin, failure))?;
    worker.machine.restore(&origin.base);
    Ok(graph)
}

fn refusal(
    worker: &mut Worker<'_>,
    origin: &Origin<'_>,
    (error, mut progress): (AttemptError, Box<GraphProgress>),
) -> AttemptError {
    if !matches!(error, AttemptError::Hopeless) {
        return error;
    }
    look_for_long_run(&mut progress.growth, worker, origin);
    worker.too_many_states(progress.growth.culprits()).into()
}
