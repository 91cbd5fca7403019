//! The walk: runs the puzzle, forks at each pick, and merges the runs that have the same future.
//!
//! The block-by-block staircase of 12 steps has 10^54 runs, but only 742,900 shapes. Each shape is a state,
//! written as a key, and carries a [`Measure`] of all the runs that lead to it.
//!
//! - [`layers`] goes forward one pick at a time and keeps two layers. Where states do not merge, it stops
//!   writing them and goes depth first.
//! - [`graph`] keeps every state and step. It takes over when states recur at other depths, and serves to
//!   draw samples and to [`Guide`] plain runs past dead ends.
//! - [`hurry`] spares layers the interpreter, for states that differ only in their integers.
//! - [`strands`] splits layers whose parts never meet again.
//! - [`summary`] walks a recursive call once for each set of arguments.
//!
//! A graph may have loops. Then [`chain`] solves for probabilities and means, and [`paths`] finds the least and
//! the greatest total. If the states never run out, [`growth`] says why.

mod building;
mod chain;
mod graph;
mod growth;
mod guide;
mod histogram;
mod hurry;
mod layers;
mod measure;
mod paths;
mod recurrence;
mod sample;
mod spread;
mod strands;
mod summary;
mod table;
mod unfolding;

use std::cmp::Ordering;

use ways_machine::keys::{Codec, Policy};
use ways_machine::{Checkpoint, Halt};
use ways_math::trial::Threshold;
use ways_runtime::{ExceptionType, Fault};

use crate::ending::{Change, Goal};
use crate::worker::{Notes, Quit, Worker};

pub use building::{Extent, Setback};
pub use graph::Graph;
pub use growth::Growth;
pub use guide::Guide;
pub use layers::{Effort, Statistics};
pub use measure::{Best, Endings, Measure, Moment, Ways};
pub use sample::{Dice, Sampler, Wheel};
pub use spread::{Reach, Spread};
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
const PILOT_PICKS: Threshold<u64> = Threshold { usual: 20_000, on_trial: 40 };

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
                self.notes = Notes { most_picks: PILOT_PICKS.get(), ..Notes::default() };
                if most_picks == u64::MAX {
                    // However dear its picks are, a lesson that comes later is dearer.
                    self.notes.free_work = u64::MAX;
                }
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
                Err(Quit::Halt(Halt::Lesson(lesson))) => {
                    self.take_back_merging();
                    policy.learn(*lesson)?
                }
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
        let mut explored = None;
        if M::WANTS == Some(Ordering::Less) && self.rising_counter(origin)?.is_some() {
            explored = Some(Graph::explore(self, origin, goal, Extent::ToLeast));
        }
        // Layers need less memory, and have a chance unless the states are endless.
        let explored = match explored.filter(|explored| !matches!(explored, Err((Quit::Hopeless, _)))) {
            Some(explored) => explored,
            None => match layers::walk(self, origin, goal, effort)? {
                Some(measured) => return Ok(measured),
                None => Graph::explore(self, origin, goal, Extent::All),
            },
        };
        let graph = explored.map_err(|(quit, mut setback)| match quit {
            Quit::Hopeless => {
                setback.growth.look_for_long_run(self, origin);
                self.too_many_states(setback.growth.culprits()).into()
            }
            quit => quit,
        })?;
        let statistics = Statistics { states: graph.states() as u64, recurs: true, ..Statistics::default() };
        self.machine.restore(&origin.base);
        Ok((graph.measure(self, &origin.total)?, statistics))
    }

    /// For long work on a graph: ends it if it is no longer wanted, or takes more than its share of the memory.
    fn check_room(&mut self, bytes: usize) -> Result<(), Halt> {
        if bytes > self.memory / 2 { Err(self.too_many_states(None)) } else { self.machine.check_wanted() }
    }

    fn too_many_states(&mut self, suspects: Option<String>) -> Halt {
        let (message, help) = match suspects {
            Some(suspects) => (
                format!("the states of this puzzle do not fit in the memory limit: {suspects}"),
                "if the states never end, give the loop a bound, or only add to a counter and return it; \
                 if they do, `--memory` raises the limit",
            ),
            None => (
                "the states of this puzzle do not fit in the memory limit".to_owned(),
                "`ways explain` shows which variables make up a state; `--memory` raises the limit",
            ),
        };
        let mut diagnostic = self.machine.diagnostic(ExceptionType::OverflowError, message);
        (diagnostic.name, diagnostic.help) = ("MemoryError", Some(help.to_owned()));
        Halt::Limit(diagnostic)
    }

    /// The refusal of a question that loops leave without a finite answer.
    pub fn endless(&mut self, problem: &str, help: &str) -> Halt {
        let message = format!("a run can come back to a state that it was in before, so {problem}");
        self.machine.halt(Fault::refuse(ExceptionType::OverflowError, message).help(help))
    }

    /// The same, for a question that would give each way of a `choose` an equal weight.
    pub fn endless_ways(&mut self) -> Halt {
        self.endless(
            "there are infinitely many ways",
            "ask for the `min`, or bound the loop; for a `mean`, `tally` or `sample` of random picks, write `chance`",
        )
    }
}
