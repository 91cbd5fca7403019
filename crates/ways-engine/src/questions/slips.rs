//! The slips that a question has to look for, since its own runs might not show them.

use ways_machine::{Checkpoint, Comparisons, Halt, Stop};
use ways_runtime::Kind;

use super::weighing::end_all_runs;
use crate::worker::Worker;

/// The work that may go into the search for a run that reaches the end of its puzzle.
const END_WORK: u64 = 2_000_000;
/// About as much as a small puzzle takes, and far less than starting the program.
const VERDICT_WORK: u64 = 5_000;

/// Looks for a run that reaches the end of a puzzle, for a question that may stop before it has met all runs.
/// If the runs are too many to follow, the question is left to meet such a run by itself.
pub fn check_ends(worker: &mut Worker<'_>, start: &Checkpoint) -> Result<(), Halt> {
    let method = worker.method.take();
    let outcome = within(worker, END_WORK, |worker| worker.alone(|worker| end_all_runs(worker, start)));
    (worker.method, worker.notes) = (method, Default::default());
    worker.machine.restore(start);
    worker.progress.reset();
    match outcome {
        Err(Halt::Limit(_)) => worker.machine.check_wanted(),
        outcome => outcome,
    }
}

/// Whether the first few ways all give `True` or `False`. If no way is soon found, the `return`s tell.
pub fn gives_verdicts(worker: &mut Worker<'_>, start: &Checkpoint) -> bool {
    let mut verdicts = None;
    // What only builds a result may fail, and that is no matter for a count.
    let _ = within(worker, VERDICT_WORK, |worker| {
        first_runs(worker, start, &mut |worker| {
            let stop = worker.advance()?;
            if let Stop::Finished(result) = stop
                && !*verdicts.insert(result.kind() == Kind::Bool)
            {
                return Err(Halt::Cancelled);
            }
            Ok(stop)
        })
    });
    worker.machine.restore(start);
    verdicts.unwrap_or_else(|| worker.machine.returns_only_verdicts())
}

/// Notes what the first runs compare, until the machine's work runs out.
pub fn watch_comparisons(worker: &mut Worker<'_>, start: &Checkpoint, comparisons: &mut Comparisons) {
    let _ = first_runs(worker, start, &mut |worker| {
        loop {
            match worker.machine.run_watching(comparisons) {
                Ok(Stop::Ask) => worker.answer_nested()?,
                // A clue that is switched off may have guarded this run.
                Err(Halt::Error(_)) => return Ok(Stop::Dropped),
                outcome => return outcome,
            }
        }
    });
}

fn within<'p, T>(worker: &mut Worker<'p>, work: u64, task: impl FnOnce(&mut Worker<'p>) -> T) -> T {
    let most_work = worker.machine.most_work;
    worker.machine.most_work = most_work.min(worker.machine.work.saturating_add(work));
    let outcome = task(worker);
    worker.machine.most_work = most_work;
    outcome
}

/// Makes runs in order while the machine has work left. `advance` takes one from a stop to the next.
fn first_runs<'p>(
    worker: &mut Worker<'p>,
    start: &Checkpoint,
    advance: &mut dyn FnMut(&mut Worker<'p>) -> Result<Stop, Halt>,
) -> Result<(), Halt> {
    let mut picks = Vec::new();
    worker.machine.restore(start);
    while worker.machine.work < worker.machine.most_work {
        worker.machine.work += 1;
        if matches!(advance(worker)?, Stop::Pick) {
            // Without an offer, the pick has raised an exception that the puzzle caught.
            let Some(offer) = worker.machine.offer()? else { continue };
            picks.push((offer.options, worker.machine.save()));
        }
        loop {
            let Some((options, pick)) = picks.last_mut() else { return Ok(()) };
            worker.machine.restore(pick);
            if let Some(option) = options.next(&mut worker.machine.heap) {
                worker.machine.deliver(option);
                break;
            }
            picks.pop();
        }
        // Listing very many options may use it all up.
        worker.machine.work += worker.machine.heap.take_charges();
    }
    Ok(())
}
