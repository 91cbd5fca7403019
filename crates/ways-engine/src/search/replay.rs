//! Makes the run that a solution stands for, in the plain interpreter.

use ways_python::trace::{Choice, Chooser};
use ways_python::{Checkpoint, Halt, Pick, Stop};
use ways_runtime::iterate::Options;
use ways_runtime::{Value, show};

use super::{Pass, Search, Searched};
use crate::worker::Worker;

impl Search<'_, '_> {
    /// The result of the way. The run is left at its end.
    pub(super) fn replay(&mut self, solution: &[i64]) -> Searched<Value> {
        self.try_replay(solution).and_then(vouched)
    }

    /// `None` if the choices are not those of a way.
    pub(super) fn try_replay(&mut self, solution: &[i64]) -> Searched<Option<Value>> {
        let choices = self.chooser.get_or_insert_with(|| Chooser::new(self.trace)).choices(solution);
        let before = self.worker.machine.work;
        let outcome = run(self.worker, self.start, &choices)?;
        self.pace.spend(2 * choices.len() as u64 + self.worker.machine.work - before)?;
        Ok(outcome)
    }
}

/// The result of the way with these choices, if they are those of one.
pub(super) fn run(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    choices: &[Choice],
) -> Result<Option<Value>, Halt> {
    worker.machine.restore(start);
    match follow(worker, choices, |_, _| {}) {
        Err(Halt::Error(mut diagnostic)) => {
            let mut picks = Vec::new();
            worker.machine.restore(start);
            let _ = follow(worker, choices, |worker, option| {
                let mut text = String::new();
                let span = show::write_repr(&worker.machine.heap, option, &mut text)
                    .ok()
                    .and(worker.machine.place());
                picks.extend(span.map(|span| Pick { span, option: text }));
            });
            diagnostic.picks.splice(..0, picks);
            Err(Halt::Error(diagnostic))
        }
        outcome => outcome,
    }
}

/// The first pick. All runs are the same up to there, so a series of replays can start from it.
pub(super) struct Fork {
    checkpoint: Checkpoint,
    options: Options,
}

impl Fork {
    pub fn reach(worker: &mut Worker<'_>, start: &Checkpoint) -> Option<Fork> {
        worker.machine.restore(start);
        let Ok(Stop::Pick) = worker.advance() else { return None };
        let options = worker.machine.offer().ok()??.options;
        Some(Fork { checkpoint: worker.machine.save(), options })
    }

    /// The result of the way with these choices. Where there is none, [`run`] tells why.
    pub fn run(&self, worker: &mut Worker<'_>, choices: &[Choice]) -> Option<Value> {
        let (first, rest) = choices.split_first()?;
        worker.machine.restore(&self.checkpoint);
        let option = match first {
            Choice::Spelling(positions) => self.options.spell(&mut worker.machine.heap, positions),
            Choice::Index(index) => {
                let mut options = self.options.clone();
                options.skip(*index);
                options.next(&mut worker.machine.heap)
            }
        };
        worker.machine.deliver(option?);
        follow(worker, rest, |_, _| {}).ok()?
    }
}

/// The result of a run that the network holds to be a way.
pub(super) fn vouched(result: Option<Value>) -> Searched<Value> {
    debug_assert!(result.is_some(), "a solution of the network is no way");
    result.ok_or_else(|| Pass::because("its network disagrees with its runs, which is a bug in ways"))
}

/// `each` sees each option before it is taken.
fn follow(
    worker: &mut Worker<'_>,
    choices: &[Choice],
    mut each: impl FnMut(&Worker<'_>, Value),
) -> Result<Option<Value>, Halt> {
    let mut choices = choices.iter();
    loop {
        match worker.advance()? {
            Stop::Finished(result) => return Ok(choices.next().is_none().then_some(result)),
            Stop::Pick => {}
            _ => return Ok(None),
        }
        let Some(mut offer) = worker.machine.offer()? else { continue };
        let option = match choices.next() {
            Some(&Choice::Index(index)) => {
                offer.options.skip(index);
                offer.options.next(&mut worker.machine.heap)
            }
            Some(Choice::Spelling(positions)) => offer.options.spell(&mut worker.machine.heap, positions),
            None => None,
        };
        let Some(option) = option else { return Ok(None) };
        each(worker, option);
        worker.machine.deliver(option);
    }
}
