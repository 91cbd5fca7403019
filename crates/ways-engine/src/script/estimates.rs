//! Estimates from random runs, for questions that are out of exact reach.

use ways_machine::Halt;

use super::{Call, Script, shards};
use crate::answers::{Error, Estimate, Estimated, Shown, Trials};
use crate::questions;
use crate::worker::Worker;

impl Script {
    fn estimate<T>(
        &mut self,
        call: &Call,
        estimate: impl FnOnce(&mut Worker<'_>) -> Result<T, Halt>,
    ) -> Result<T, Error> {
        self.settings.shard.map_or(Ok(()), |_| Err(shards::refusal()))?;
        self.with_worker(self.settings.threads, u64::MAX, call, |worker, question| {
            worker.within(question, estimate)
        })
        .0
    }

    /// The number of ways, from runs that take any option at each `choose`.
    pub fn estimate_count(&mut self, call: &Call, trials: Trials) -> Result<Estimated<Estimate>, Error> {
        self.estimate(call, |worker| questions::estimate_count(worker, trials))
    }

    pub fn estimate_mean(&mut self, call: &Call, trials: Trials) -> Result<Estimated<Estimate>, Error> {
        self.estimate(call, |worker| {
            worker.machine.check_has_results()?;
            questions::estimate_mean(worker, trials)
        })
    }

    /// The results that came up, in sorted order, each with its number of ways or its probability.
    pub fn estimate_tally(
        &mut self,
        call: &Call,
        trials: Trials,
    ) -> Result<Estimated<Vec<(Shown, Estimate)>>, Error> {
        let show = self.show();
        self.estimate(call, |worker| {
            worker.machine.check_has_results()?;
            let (Estimated { answer, runs, ways, caveats }, start) =
                questions::estimate_tally(worker, trials)?;
            let rows =
                answer.into_iter().map(|(result, estimate)| Ok((show(worker, &start, &result)?, estimate)));
            Ok(Estimated { answer: rows.collect::<Result<_, Halt>>()?, runs, ways, caveats })
        })
    }
}
