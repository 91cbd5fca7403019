//! A quick look at how deep the first runs go.

use ways_machine::Checkpoint;
use ways_runtime::Value;

use super::explorer::{Explorer, Rules, Task, Visitor};
use super::{AttemptError, Worker};

/// Ends the look as soon as a run has made more picks than this.
struct Plumb(usize);

impl Visitor for Plumb {
    fn way(&mut self, _: &mut Worker<'_>, _: &Explorer, _: Value) -> Result<(), AttemptError> {
        Ok(())
    }

    fn takes(&mut self, _: &mut Worker<'_>, explorer: &Explorer) -> Result<bool, AttemptError> {
        if explorer.depth() > self.0 { Err(AttemptError::Hopeless) } else { Ok(false) }
    }
}

/// Whether so much work finds a run with so many picks. An error is left for the real runs to meet.
pub fn reaches_depth(worker: &mut Worker<'_>, start: &Checkpoint, depth: usize, work: u64) -> bool {
    let (mut explorer, rules, picks) = (Explorer::default(), Rules::default(), worker.notes.picks);
    let most_picks = std::mem::replace(&mut worker.notes.most_picks, u64::MAX);
    explorer.ignores_odds = true;
    worker.machine.restore(start);
    let is_done = worker.advance().map_err(AttemptError::from).and_then(|stop| {
        explorer.begin(worker, rules, stop, &Task::default(), &mut Plumb(depth))?;
        explorer.explore(worker, rules, &mut Plumb(depth), worker.machine.work + work)
    });
    let is_lost = matches!(is_done, Err(AttemptError::Hopeless)) && !worker.machine.sizes().is_empty();
    (worker.notes.picks, worker.notes.most_picks) = (picks, most_picks);
    worker.machine.restore(start);
    is_lost
}
