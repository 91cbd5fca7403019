//! `solve`: a few different results, or all of them.

use std::ops::ControlFlow;

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use ways_machine::keys::{Demand, Policy};
use ways_machine::{Checkpoint, Halt};

use super::listing::{Each, stop_if};
use super::weighing::{Row, results, sorted, with_classes};
use crate::answers::Method;
use crate::brute::{Flow, Runs};
use crate::race::{GraphAttempts, Turn, by_rounds_in_cases, race};
use crate::search::Search;
use crate::walk::{Mode, Reach, learning, measure};
use crate::worker::{AttemptError, Crew, Explorer, Goal, Packed, Repeats, Worker};

/// Whether there is any way.
pub fn exists(worker: &mut Worker<'_>, start: &Checkpoint) -> Result<bool, Halt> {
    Ok(first_results(worker, start, 1)?.is_none_or(|results| !results.is_empty()))
}

/// At most `limit` different results, packed and sorted, and whether there are more.
pub fn solve(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    limit: Option<usize>,
) -> Result<(Vec<Packed>, bool), Halt> {
    let enough = if worker.machine.has_constant_result() {
        Some(1)
    } else {
        limit.and_then(|limit| limit.checked_add(1))
    };
    let mut results = match enough.map(|enough| first_results(worker, start, enough)).transpose()?.flatten() {
        Some(results) => results,
        None => results(worker, start)?,
    };
    let has_more = limit.is_some_and(|limit| results.len() > limit);
    results.truncate(limit.unwrap_or(usize::MAX));
    Ok((results, has_more))
}

/// The first few different results in order, or all of them. `None` if plain runs find that it uses `up_to`.
fn first_results(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    enough: usize,
) -> Result<Option<Vec<Packed>>, Halt> {
    if let Some(results) = super::games::results(worker, start, Some(enough))? {
        return Ok(Some(results));
    }
    let by_search = |search: &mut Search<'_, '_>, earlier: Option<Vec<Packed>>| {
        let results = [earlier.unwrap_or_default(), search.different(enough)?].concat();
        let results = search.in_order(results, Repeats::Drop)?;
        Ok(if results.len() >= enough { ControlFlow::Break } else { ControlFlow::Continue }(Some(results)))
    };
    let by_others = |worker: &mut Worker<'_>| first_results_by_runs(worker, start, enough);
    by_rounds_in_cases(worker, start, Demand::Whole, by_search, by_others)
}

/// The first few different results, or all of them if the walk gets there sooner. `None` under `up_to`.
pub fn first_results_by_runs(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    enough: usize,
) -> Result<Option<Vec<Packed>>, Halt> {
    let collector = Each(|worker: &mut Worker<'_>, _: &Explorer, result| {
        Ok((worker.canonical(result, Vec::new())?, worker.packed(result)?))
    });
    let (mut found, mut has_classes) = (HashMap::new(), false);
    let mut receive = |worker: &mut Worker<'_>, way: Option<Option<(Vec<u8>, Vec<u8>)>>| {
        has_classes = matches!(way, Some(None));
        if let Some((name, result)) = way.flatten()
            && let Entry::Vacant(place) = found.entry(name)
        {
            worker.report_packed(place.insert(result));
        }
        stop_if(has_classes || found.len() == enough)
    };
    let (mut guiding, mut tallying) =
        (GraphAttempts::guiding(worker, Goal::Exist), Tallying::new(worker, enough));
    let turn = |worker: &mut Worker<'_>, picks| {
        if let Some(rows) = tallying.attempt(worker, start, picks)? {
            return Ok(Err(rows));
        } else if tallying.policy.guesses() && !tallying.is_out {
            // A graph cannot guess, so it would not merge.
            return Ok(Ok(None));
        }
        guiding.try_guide(worker, start, picks).map(Ok)
    };
    let mut outcome = race(worker, start, &collector, &mut receive, {
        let mut turn = turn;
        move |worker, picks| {
            Ok(match turn(worker, picks)? {
                Ok(None) => Turn::Nothing,
                other => Turn::Answer(other),
            })
        }
    })?;
    // The guided runs start afresh, so that how far the threads had got makes no difference.
    if let Err(Ok(guide)) = outcome {
        let (mut runs, mut crew, mut picks) =
            (Runs::new(&collector, guide), Crew::new(worker, start), 1_u64 << 16);
        outcome = loop {
            match runs.advance(&mut crew, picks, &mut receive)? {
                Flow::Paused => picks = picks.saturating_mul(4),
                flow => break Ok(flow),
            }
            crew.first.give_turn(picks / 4, true)?;
            if let Some(rows) = tallying.attempt(crew.first, start, picks)? {
                break Err(Err(rows));
            }
        };
    }
    if let Err(Err(rows)) = outcome {
        return Ok(Some(rows.into_iter().map(|row| row.result).collect()));
    } else if has_classes {
        return worker.give_turn_for_classes().map(|()| None);
    }
    worker.machine.restore(start);
    worker.sorted_results(found.into_values(), Repeats::Keep).map(Some)
}

/// Attempts at the whole tally, for when a few results have very many ways.
struct Tallying {
    policy: Policy,
    enough: usize,
    was_merging: bool,
    is_out: bool,
}

impl Tallying {
    fn new(worker: &Worker<'_>, enough: usize) -> Tallying {
        Tallying {
            enough,
            policy: Policy::new(Goal::Results.demand()).with_guesses(),
            was_merging: false,
            is_out: worker.method == Some(Method::Brute),
        }
    }

    fn attempt(
        &mut self,
        worker: &mut Worker<'_>,
        start: &Checkpoint,
        picks: u64,
    ) -> Result<Option<Vec<Row>>, Halt> {
        if self.is_out {
            return Ok(None);
        }
        let most_picks = GraphAttempts::share(picks, self.was_merging);
        let outcome =
            learning(worker, start, &mut self.policy, Goal::Results, most_picks, |worker, origin| {
                worker.notes.enough_results = Some(self.enough);
                measure::<Reach>(worker, origin, Goal::Results, Mode::WhileMerging)
            });
        self.was_merging = worker.notes.was_merging;
        self.is_out = !matches!(outcome, Err(AttemptError::OutOfPicks));
        match outcome {
            Ok((endings, _)) if !endings.are_endless => with_classes(worker, start, Goal::Results, endings)
                .and_then(|all| sorted(worker, &all))
                .map(Some),
            // An error is left to the runs, which know their picks, or may stop before it.
            Err(AttemptError::Halt(halt @ (Halt::Lesson(_) | Halt::Cancelled))) => Err(halt),
            _ => Ok(None),
        }
    }
}
