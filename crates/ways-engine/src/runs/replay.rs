//! Makes one run again from its choices, in the plain interpreter.

use ways_python::{Checkpoint, Halt, Pick, Stop};
use ways_runtime::{Value, show};

use crate::worker::Worker;

/// Takes the options in turn. The run is left just after the last, and `each` sees each before it is taken.
fn follow(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    choices: &[u64],
    mut each: impl FnMut(&Worker<'_>, Value),
) -> Result<(), Halt> {
    worker.machine.restore(start);
    for &choice in choices {
        let Stop::Pick = worker.advance()? else { unreachable!("the choices are those of a run") };
        if let Some(mut offer) = worker.machine.offer()? {
            offer.options.skip(choice);
            let option =
                offer.options.next(&mut worker.machine.heap).expect("the choices are those of a run");
            each(worker, option);
            worker.machine.deliver(option);
        }
    }
    Ok(())
}

/// The result of the way with these choices.
pub fn replay(worker: &mut Worker<'_>, start: &Checkpoint, choices: &[u64]) -> Result<Value, Halt> {
    let stop = follow(worker, start, choices, |_, _| {}).and_then(|()| worker.advance());
    match stop.map_err(|halt| worker.with_picks(start, choices, halt))? {
        Stop::Finished(result) => worker.keep_witness(result).map(|()| result),
        _ => unreachable!("the choices are those of a way"),
    }
}

impl Worker<'_> {
    /// Adds to an error the picks that led there.
    pub fn with_picks(&mut self, start: &Checkpoint, choices: &[u64], halt: Halt) -> Halt {
        let Halt::Error(mut diagnostic) = halt else { return halt };
        let mut picks = Vec::new();
        // A plain run can fail sooner than the walk did, in code that only builds the result.
        let _ = follow(self, start, choices, |worker, option| {
            let mut text = String::new();
            let span =
                show::write_repr(&worker.machine.heap, option, &mut text).ok().and(worker.machine.place());
            picks.extend(span.map(|span| Pick { span, option: text }));
        });
        diagnostic.picks.splice(..0, picks);
        Halt::Error(diagnostic)
    }
}
