//! Plain runs in order, with the walk's help where that pays.

use ways_machine::keys::Policy;
use ways_machine::{Checkpoint, Halt};
use ways_math::trial::{self, Threshold};

use crate::answers::Method;
use crate::brute::{Collector, Flow, Receiver, Runs, plunges};
use crate::walk::{Extent, Graph, GraphProgress, Origin, learning};
use crate::worker::{AttemptError, Crew, Goal, Guide, Worker};

/// The picks that plain runs get before the walk's first turn.
pub const HEAD_START: Threshold<u64> = Threshold { usual: 20_000, on_trial: 100 };
/// The picks that they get before the search's first look at the puzzle.
const GLANCE: Threshold<u64> = Threshold { usual: 2_000, on_trial: 10 };
/// Where all the unknowns come first, nearly every pick ends a run, and costs at least this much more.
const WORK_OF_A_WHOLE_RUN: u64 = 8;

/// Attempts by the walk, which get a small share of the picks until they show that states merge.
pub struct GraphAttempts {
    pub policy: Policy,
    pub extent: Extent,
    goal: Goal,
    pub was_merging: bool,
    is_out: bool,
}

impl GraphAttempts {
    pub fn new(worker: &Worker<'_>, goal: Goal, policy: Policy) -> GraphAttempts {
        GraphAttempts {
            policy,
            extent: Extent::WhileMerging,
            goal,
            was_merging: false,
            is_out: worker.method == Some(Method::Brute),
        }
    }

    /// One whose paths are plain lists of choices, as a guide needs.
    pub fn guiding(worker: &Worker<'_>, goal: Goal) -> GraphAttempts {
        GraphAttempts::new(worker, goal, Policy::new(goal.demand()).without_summaries())
    }

    /// The picks that an attempt gets, once plain runs have had `picks`.
    pub fn share(picks: u64, was_merging: bool) -> u64 {
        if was_merging || picks == u64::MAX { picks } else { HEAD_START.get().max(picks / 32) }
    }

    /// Tries for the graph, now that plain runs have had `picks`, and hands it to `then`.
    pub fn try_graph<'p, T>(
        &mut self,
        worker: &mut Worker<'p>,
        start: &Checkpoint,
        picks: u64,
        mut then: impl FnMut(&mut Worker<'p>, &Origin<'_>, Graph) -> Result<T, AttemptError>,
    ) -> Result<Option<T>, Halt> {
        if self.is_out {
            return Ok(None);
        }
        let most_picks = GraphAttempts::share(picks, self.was_merging);
        let (goal, mut progress, classes) =
            (self.goal, GraphProgress::default(), std::mem::take(&mut worker.notes.classes));
        let outcome = learning(worker, start, &mut self.policy, goal, most_picks, |worker, origin| {
            let graph = Graph::explore(worker, origin, goal, self.extent).map_err(|(error, how_far)| {
                progress = *how_far;
                error
            })?;
            // Its ways went to their classes, and left no trace in the graph.
            if worker.notes.classes.is_used() {
                Err(AttemptError::Hopeless)
            } else {
                then(worker, origin, graph)
            }
        });
        worker.notes.classes = classes;
        self.was_merging = progress.was_merging;
        if self.was_merging && outcome.is_err() {
            worker.give_turn(0, true)?;
        }
        self.is_out = !matches!(outcome, Err(AttemptError::OutOfPicks));
        match outcome {
            Ok(made) => Ok(Some(made)),
            // Plain runs would only go round and round.
            Err(AttemptError::OutOfPicks) if progress.may_be_endless && self.extent != Extent::ToSomeWays => {
                self.try_graph(worker, start, u64::MAX, then)
            }
            Err(AttemptError::OutOfPicks | AttemptError::Hopeless | AttemptError::Halt(Halt::Limit(_))) => {
                Ok(None)
            }
            Err(AttemptError::Halt(halt)) if self.policy.summarised().next().is_some() => Err(halt),
            Err(AttemptError::Halt(halt)) => Err(worker.as_in_plain_run(start, &progress.choices, halt)),
        }
    }

    pub fn try_guide(
        &mut self,
        worker: &mut Worker<'_>,
        start: &Checkpoint,
        picks: u64,
    ) -> Result<Option<Guide>, Halt> {
        self.try_graph(worker, start, picks, |_, _, graph| Ok(graph.guide_to_all()))
    }
}

/// What the walk makes of its turn.
pub enum Turn<T> {
    Nothing,
    /// The runs go on from where they are, past the dead ends.
    Guide(Guide),
    Answer(T),
}

/// Hands over the ways in order, and gives the walk a turn each time that the picks have grown fourfold.
pub fn race<'p, H: Collector, T>(
    worker: &mut Worker<'p>,
    start: &Checkpoint,
    collector: &H,
    receive: Receiver<'_, H::Item>,
    mut turn: impl FnMut(&mut Worker<'p>, u64) -> Result<Turn<T>, Halt>,
) -> Result<Result<Flow, T>, Halt> {
    let method = worker.method;
    let mut picks = match method {
        _ if method == Some(Method::Walk) || plunges(worker, start) => 0,
        None => GLANCE.get(),
        Some(_) => HEAD_START.get(),
    };
    let (mut runs, mut crew) = (Runs::new(collector, None), Crew::new(worker, start));
    loop {
        match if picks == 0 { Flow::Paused } else { runs.advance(&mut crew, picks, receive)? } {
            Flow::Paused => {}
            flow => return Ok(Ok(flow)),
        }
        crew.first.give_turn_for_runs(picks)?;
        if crew.first.search_is_only_hope() {
            crew.first.give_turn(picks.max(HEAD_START.get()).saturating_mul(WORK_OF_A_WHOLE_RUN), false)?;
        }
        match if picks == GLANCE.get() { Turn::Nothing } else { turn(crew.first, picks)? } {
            Turn::Nothing => {}
            Turn::Guide(guide) => {
                trial::reach("a guide");
                runs.follow(guide)
            }
            Turn::Answer(answer) => return Ok(Err(answer)),
        }
        picks = HEAD_START.get().max(picks.saturating_mul(4));
    }
}
