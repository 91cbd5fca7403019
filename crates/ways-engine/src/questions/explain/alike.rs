//! What `explain` says about the walk on alike picks.

use ways_machine::Checkpoint;
use ways_math::words::several;

use super::Report;
use crate::answers::{Extreme, Query};
use crate::race::walk_alike;
use crate::walk::{Best, Mode, Moment, OnLoops, Reach, Spread, Ways, measure};
use crate::worker::{Goal, Worker};

/// `None` if that walk does not get to the end, or takes no part in such a question.
pub fn explain_alike(worker: &mut Worker<'_>, start: &Checkpoint, query: Query) -> Option<Report> {
    match query {
        Query::Count => survey::<Ways>(worker, start, Goal::Exist),
        Query::CountDifferent | Query::Solve(None) => survey::<Reach>(worker, start, Goal::Results),
        Query::Tally => survey::<Spread>(worker, start, Goal::Results),
        Query::Mean => survey::<Moment>(worker, start, Goal::Numbers),
        Query::Extreme(Extreme::Least, None) => survey::<Best<false>>(worker, start, Goal::Results),
        Query::Extreme(Extreme::Greatest, None) => survey::<Best<true>>(worker, start, Goal::Results),
        _ => None,
    }
}

fn survey<M: OnLoops>(worker: &mut Worker<'_>, start: &Checkpoint, goal: Goal) -> Option<Report> {
    walk_alike(worker, start, goal, |worker, origin| {
        let states = several(measure::<M>(worker, origin, goal, Mode::WhileMerging)?.1.states, "state");
        let found = worker.machine.describe_alike_picks();
        let mut lines = vec![format!(
            "Method: the walk, on picks that are alike. A pick is made only when it is looked at, and equal options are one. The runs pass through only {states}."
        )];
        lines.extend(
            (!found.is_empty())
                .then(|| "States are merged that differ only in what the puzzle cannot tell:".to_owned()),
        );
        Ok((true, [lines, found].concat()))
    })
}
