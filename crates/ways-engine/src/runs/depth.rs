//! A quick look at whether plain runs are about to get lost in a loop.

use ways_python::Checkpoint;
use ways_runtime::Value;

use super::{Explorer, Rules, Task, Visitor};
use crate::worker::{Quit, Worker};

const WORK: u64 = 4_000;
const DEEP: usize = 64;

/// Ends the look as soon as a run is deep.
struct Plumb;

impl Visitor for Plumb {
    fn way(&mut self, _: &mut Worker<'_>, _: &Explorer, _: Value) -> Result<(), Quit> {
        Ok(())
    }

    fn takes(&mut self, _: &mut Worker<'_>, explorer: &Explorer) -> Result<bool, Quit> {
        if explorer.depth() > DEEP { Err(Quit::Hopeless) } else { Ok(false) }
    }
}

/// Whether the first runs go deep into a `while` loop or a recursion. An error is left for the real runs to meet.
pub fn plunges(worker: &mut Worker<'_>, start: &Checkpoint) -> bool {
    let (mut explorer, rules, picks) = (Explorer::default(), Rules::default(), worker.notes.picks);
    worker.machine.restore(start);
    let is_done = worker.advance().map_err(Quit::from).and_then(|stop| {
        explorer.begin(worker, rules, stop, &Task::default(), &mut Plumb)?;
        explorer.explore(worker, rules, &mut Plumb, worker.machine.work + WORK)
    });
    let is_lost = matches!(is_done, Err(Quit::Hopeless)) && !worker.machine.sizes().is_empty();
    worker.notes.picks = picks;
    worker.machine.restore(start);
    is_lost
}
