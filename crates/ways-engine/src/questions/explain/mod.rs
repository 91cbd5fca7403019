//! `explain`: races the methods at a question for a while, and says in words what they found.

mod alike;
mod deadline;
mod lines;
mod walk;

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use ways_machine::{Checkpoint, Halt};

use super::solving::first_results_by_runs;
use crate::answers::{Method, Query};
use crate::race::{Pacing, Winner, alike_or, rivalry};
use crate::search::{SearchError, search_by_cases};
use crate::worker::{Pace, Worker};
use deadline::within;
use walk::{MOST_WORK, explain_walk, survey_for};

/// The work in which plain runs may find enough results, before any other method has started.
const GLANCE: u64 = 1 << 16;
/// A question that takes less work than this has no lines worth naming.
const QUICK: u64 = 1 << 20;
const TIME_FOR_RACE: Duration = Duration::from_secs(5);
const TIME_FOR_LINES: Duration = Duration::from_secs(1);

/// Whether a method got to the end, with what is to be said.
type Report = (bool, Vec<String>);

pub fn explain(worker: &mut Worker<'_>, start: &Checkpoint, query: Query) -> Result<Vec<String>, Halt> {
    if query != Query::Count {
        worker.machine.check_has_results()?;
    }
    let before = worker.machine.work;
    let (is_finished, mut lines) = within(worker, TIME_FOR_RACE, |worker| report(worker, start, query))?;
    if !is_finished && worker.method != Some(Method::Brute) {
        lines.push("No method got to the end in the little time that `explain` has.".to_owned());
    }
    if !is_finished || worker.machine.work - before > QUICK {
        lines.extend(within(worker, TIME_FOR_LINES, |worker| lines::dearest_lines(worker, start)));
    }
    Ok(lines)
}

fn report(worker: &mut Worker<'_>, start: &Checkpoint, query: Query) -> Result<Report, Halt> {
    if worker.method == Some(Method::Brute) {
        let line =
            "Method: brute, as was asked. Every run is made, one after another, and nothing is merged.";
        return Ok((false, vec![line.to_owned()]));
    } else if let Some(report) = super::games::explain(worker, start)? {
        return Ok(report);
    } else if let Query::Solve(Some(limit)) = query
        && worker.method.is_none()
        && has_early_results(worker, start, limit.saturating_add(1))?
    {
        let line = "Method: plain runs, one after another. They have the answer before a cleverer method could start.";
        return Ok((true, vec![line.to_owned()]));
    }
    alike_or(
        worker,
        start,
        |worker| alike::explain_alike(worker, start, query),
        |worker| race(worker, start, query),
    )
}

fn has_early_results(worker: &mut Worker<'_>, start: &Checkpoint, enough: usize) -> Result<bool, Halt> {
    let enough = if worker.machine.has_constant_result() { 1 } else { enough };
    (worker.method, worker.machine.most_work) = (Some(Method::Brute), worker.machine.work + GLANCE);
    let found = worker.alone(|worker| first_results_by_runs(worker, start, enough));
    (worker.method, worker.machine.most_work) = (None, u64::MAX);
    worker.notes = Default::default();
    match found {
        Err(Halt::Limit(_)) => Ok(false),
        found => found.map(|results| results.is_some()),
    }
}

fn race(worker: &mut Worker<'_>, start: &Checkpoint, query: Query) -> Result<Report, Halt> {
    let (is_raced, is_forced) = (worker.method.is_none(), worker.method == Some(Method::Search));
    let notes = Mutex::new(Vec::from_iter(match worker.method {
        None => Some("The search takes turns with it, and is still reading the clues.".to_owned()),
        _ => is_forced.then(|| "Method: the search, as was asked. It is still reading the clues.".to_owned()),
    }));
    let note = |lines: Vec<String>| *notes.lock().unwrap_or_else(PoisonError::into_inner) = lines;
    let by_search = |worker: &mut Worker<'_>, pace: &mut Pace| {
        pace.allow(MOST_WORK);
        let lines = search_by_cases(worker, start, pace, query.demand(), |search, earlier: Vec<String>| {
            if !earlier.is_empty() {
                return search.explain(query).map(|_| ControlFlow::Continue(earlier));
            }
            let described = search.describe(query);
            let standing = match is_raced {
                true => "The search takes turns with it, and does not finish first.",
                false => "Method: the search, as was asked.",
            };
            note([vec![standing.to_owned()], described.clone()].concat());
            let lines = [search.explain(query)?, described].concat();
            let is_over = matches!(query, Query::Solve(Some(_)) | Query::List);
            Ok(if is_over { ControlFlow::Break(lines) } else { ControlFlow::Continue(lines) })
        });
        match lines {
            Err(SearchError::Outrun) if is_forced => Ok(None),
            lines => lines
                .map(Some)
                .inspect_err(|error| error.describe().into_iter().for_each(|it| note(vec![it]))),
        }
    };
    let by_others = |worker: &mut Worker<'_>| {
        let survey = survey_for(worker, start, query)?;
        let is_finished = survey.statistics.is_some();
        if !is_finished {
            // The survey has stopped early, and the real walk would not have.
            worker.give_turn(MOST_WORK, false)?;
        }
        worker.next_turn = u64::MAX;
        Ok((is_finished, explain_walk(worker, start, query, survey)?))
    };
    let (is_finished, lines) = match rivalry(worker, start, Pacing::Steady, by_search, by_others) {
        Ok(Winner::Search(Some(lines))) => return Ok((true, lines)),
        Ok(Winner::Others(report)) => report,
        Ok(Winner::Search(None)) | Err(Halt::Limit(_)) => (false, Vec::new()),
        Err(halt) => return Err(halt),
    };
    Ok((is_finished, [lines, notes.into_inner().unwrap_or_else(PoisonError::into_inner)].concat()))
}
