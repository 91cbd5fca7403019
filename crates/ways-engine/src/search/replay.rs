//! Makes the run that a solution stands for, in the plain interpreter.

use ways_machine::{Checkpoint, Stop};
use ways_math::trial;
use ways_runtime::Value;
use ways_runtime::iterate::Options;
use ways_trace::{Choice, Chooser};

use super::{Search, SearchError, Searched};
use crate::worker::{Goal, NamesOption, Worker, finish, try_replay};

impl Search<'_, '_> {
    /// The result of the way. The run is left at its end.
    pub(super) fn replay(&mut self, solution: &[i64]) -> Searched<Value> {
        self.try_replay(solution).and_then(vouched)
    }

    fn choices(&mut self, solution: &[i64]) -> Vec<Choice> {
        self.chooser.get_or_insert_with(|| Chooser::new(self.trace)).choices(solution)
    }

    /// Finds fault with the result of the way that was just replayed, while its line is still known.
    pub(super) fn expect_number(&mut self, solution: &[i64], result: &[u8]) -> Searched<()> {
        let result = self.worker.machine.unpack(result)?;
        let Err(halt) = self.worker.ending(Goal::Numbers, result, &mut Vec::new()) else { return Ok(()) };
        let choices = self.choices(solution);
        Err(self.worker.with_picks(self.start, &choices, halt).into())
    }

    /// `None` if the choices are not those of a way.
    pub(super) fn try_replay(&mut self, solution: &[i64]) -> Searched<Option<Value>> {
        let choices = self.choices(solution);
        let before = self.worker.machine.read_meter();
        let outcome = try_replay(self.worker, self.start, &choices)?;
        self.pace.spend(2 * choices.len() as u64 + self.worker.machine.cost_since(before))?;
        Ok(outcome)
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

    /// The result of the way with these choices. Where there is none, [`try_replay`] tells why.
    pub fn run(&self, worker: &mut Worker<'_>, choices: &[Choice]) -> Option<Value> {
        let (first, rest) = choices.split_first()?;
        worker.machine.restore(&self.checkpoint);
        let option = first.among(&self.options, &mut worker.machine.heap)?;
        worker.machine.deliver(option);
        finish(worker, rest).ok()?
    }
}

/// The result of a run that the network holds to be a way.
pub(super) fn vouched<T>(result: Option<T>) -> Searched<T> {
    trial::check(|| result.is_some(), "a solution of the network is no way");
    result.ok_or_else(|| SearchError::because("its network disagrees with its runs, which is a bug in ways"))
}
