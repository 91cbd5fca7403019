//! Walks a recursive call once, and keeps its outcomes with their weights.
//!
//! ```python
//! def tree(n):
//!     left = choose(range(n))
//!     return tree(left), tree(n - 1 - left)
//! ```
//!
//! The stacks of callers are exponentially many, so states that hold them do not merge. But `tree(5)` does the
//! same whoever calls it, and its caller can treat it as one pick among weighted outcomes.
//!
//! A call that changes its caller's objects, or returns them, is found out as it runs. Such a function is then
//! walked with its callers, like any other.

use std::sync::Arc;

use ways_machine::Halt;
use ways_machine::keys::{Codec, Lesson};

use super::layers::Mode;
use super::measures::Ways;
use super::{Origin, measure};
use crate::worker::{AttemptError, Goal, Summaries, Summary, Worker};

/// Each call under way takes some of the Rust stack.
const MAX_DEPTH: usize = 10_000;
/// A function with this many summaries has to show that they are used again.
const ON_TRIAL: usize = 20_000;

/// The summary of the call at which the run has stopped.
pub fn summary(worker: &mut Worker<'_>, codec: &Codec) -> Result<Arc<Summary>, AttemptError> {
    let summaries = &mut worker.notes.summaries;
    summaries.key.clear();
    let code = codec.write_call(&mut worker.machine, &mut summaries.key)?;
    let inline = || AttemptError::Halt(Lesson::Inline(code).into());
    let (made, reused) = summaries.uses.entry(code).or_default();
    if let Some(place) = summaries.table.find(&summaries.key) {
        *reused += 1;
        worker.notes.was_merging = true;
        return summaries.table.values()[place].clone().ok_or_else(inline);
    }
    *made += 1;
    let is_useless = *made > ON_TRIAL && *reused < *made / 8;
    if is_useless
        || summaries.depth == MAX_DEPTH
        || summaries.bytes + summaries.table.bytes() > worker.memory / 4 / worker.threads
    {
        return Err(inline());
    }
    let (call, (place, _)) = (Box::<[u8]>::from(&summaries.key[..]), summaries.table.place(&summaries.key));

    summaries.depth += 1;
    let measured = inside_call(worker, codec, &call, |worker, origin| {
        measure::<Ways>(worker, origin, Goal::Outcomes, Mode::WhileMerging)
    });
    worker.notes.summaries.depth -= 1;
    let endings = match measured {
        Ok((endings, _)) if !endings.are_endless => endings,
        Err(AttemptError::Halt(Halt::Lesson(lesson))) if !matches!(*lesson, Lesson::Changes(_)) => {
            return Err(abandon(worker, Halt::Lesson(lesson).into()));
        }
        Err(error @ (AttemptError::OutOfPicks | AttemptError::Halt(Halt::Cancelled))) => {
            return Err(abandon(worker, error));
        }
        // An error is met again once the call is inline, and then with the picks that led to it.
        _ => return Err(inline()),
    };
    let mut outcomes: Vec<_> =
        endings.table.iter().map(|(outcome, ways)| (outcome.into(), ways.weight())).collect();
    // Recursion multiplies these with each other, so a common factor would grow exponentially.
    outcomes.iter_mut().for_each(|(_, weight)| weight.reduce());
    let summary = Arc::new(Summary { call, outcomes });
    worker.notes.summaries.bytes += 2 * endings.table.bytes();
    worker.notes.summaries.table.values_mut()[place] = Some(summary.clone());
    Ok(summary)
}

/// Drops the summaries, since one that was begun will not be finished.
fn abandon(worker: &mut Worker<'_>, error: AttemptError) -> AttemptError {
    worker.notes.summaries = Summaries { depth: worker.notes.summaries.depth, ..Summaries::default() };
    error
}

/// Makes a call from its key, as a run of its own.
pub fn inside_call<T>(
    worker: &mut Worker<'_>,
    codec: &Codec,
    call: &[u8],
    walk: impl FnOnce(&mut Worker<'_>, &Origin<'_>) -> Result<T, AttemptError>,
) -> Result<T, AttemptError> {
    let scope = codec.enter_call(&mut worker.machine, call)?;
    let outcome =
        Origin::here(worker, codec).map_err(AttemptError::from).and_then(|origin| walk(worker, &origin));
    worker.machine.leave(scope);
    outcome.map_err(|error| {
        if let AttemptError::Halt(halt) = error { worker.lesson_for_this_run(halt).into() } else { error }
    })
}
