//! The walk: runs the puzzle, forks at each pick, and merges the runs that have the same future.
//!
//! The block-by-block staircase of 12 steps has 10^54 runs, but only 742,900 shapes. Each shape is a state,
//! written as a key, and carries a [`Measure`] of all the runs that lead to it.
//!
//! - [`layers`] goes forward one pick at a time and keeps two layers. Where states do not merge, it stops
//!   writing them and goes depth first.
//! - [`graph`] keeps every state and step. It takes over when states recur at other depths, and serves to
//!   draw samples and to [`Guide`] plain runs past dead ends.
//! - [`summary`] walks a recursive call once for each set of arguments.

mod graph;
mod guide;
mod layers;
mod measure;
mod sample;
mod summary;
mod table;

use ways_python::state::{Codec, Policy};
use ways_python::{Checkpoint, Halt};

use crate::ending::{Change, Goal};
use crate::worker::{Notes, Quit, Worker};

pub use graph::{Graph, Setback};
pub use guide::Guide;
pub use layers::{Effort, Statistics};
pub use measure::{Best, Endings, Measure, Moment, Spread, Ways};
pub use sample::{Dice, Sampler, Wheel};
pub use summary::{Summaries, Summary};
pub use table::Table;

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
}

/// How many picks the pilot may try.
const PILOT_PICKS: u64 = 20_000;

impl<'p> Worker<'p> {
    /// Makes an attempt from the start of the question, again after each lesson that it teaches the policy.
    pub fn learning<T>(
        &mut self,
        start: &Checkpoint,
        policy: &mut Policy,
        goal: Goal,
        most_picks: u64,
        mut attempt: impl FnMut(&mut Worker<'p>, &Origin<'_>) -> Result<T, Quit>,
    ) -> Result<T, Quit> {
        let picks_before = std::mem::take(&mut self.notes.picks);
        let outcome = loop {
            self.machine.restore(start);
            let codec = Codec::new(&mut self.machine, std::mem::take(policy));
            let outcome = Origin::here(self, &codec).map_err(Quit::from).and_then(|origin| {
                // A narrow walk to the end finds most lessons for next to nothing.
                self.notes = Notes { most_picks: PILOT_PICKS, ..Notes::default() };
                if let Err(quit @ Quit::Halt(Halt::Lesson(_) | Halt::Cancelled)) =
                    layers::walk::<Ways>(self, &origin, goal, Effort::Pilot)
                {
                    return Err(quit);
                }
                self.notes = Notes {
                    most_picks,
                    summaries: std::mem::take(&mut self.notes.summaries),
                    ..Notes::default()
                };
                attempt(self, &origin)
            });
            *policy = codec.finish(&mut self.machine);
            match outcome {
                Err(Quit::Halt(Halt::Lesson(lesson))) => policy.learn(*lesson)?,
                outcome => break outcome,
            }
        };
        self.machine.restore(start);
        (self.notes.picks, self.notes.most_picks) = (picks_before, u64::MAX);
        self.notes.summaries = Summaries::default();
        outcome
    }

    /// The measure of each ending: by layers, or by a graph if states turn out to recur at other depths.
    pub fn measure<M: Measure>(
        &mut self,
        origin: &Origin<'_>,
        goal: Goal,
        effort: Effort,
    ) -> Result<(Endings<M>, Statistics), Quit> {
        if let Some(measured) = layers::walk(self, origin, goal, effort)? {
            return Ok(measured);
        }
        let graph = Graph::explore(self, origin, goal, false).map_err(|(quit, _)| match quit {
            Quit::Hopeless => too_many_states(self).into(),
            quit => quit,
        })?;
        let statistics = Statistics { states: graph.states() as u64, recurs: true, ..Statistics::default() };
        Ok((graph.measure(&origin.total), statistics))
    }
}

fn too_many_states(worker: &mut Worker<'_>) -> Halt {
    match worker.machine.halt(ways_runtime::Fault::TooLarge) {
        Halt::Limit(mut diagnostic) => {
            diagnostic.message = "the states of this puzzle do not fit in the memory limit".to_owned();
            Halt::Limit(
                diagnostic.help(
                    "`ways explain` shows which variables make up a state; `--memory` raises the limit"
                        .to_owned(),
                ),
            )
        }
        halt => halt,
    }
}
