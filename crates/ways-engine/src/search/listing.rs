//! `list` by the search. Solutions are gathered in batches, which all threads replay and write.

use std::ops::ControlFlow;

use ways_math::trial::Threshold;
use ways_network::Unfinished;
use ways_trace::Chooser;

use super::replay::{Fork, vouched};
use super::{Search, SearchError, Searched};
use crate::answers::Shown;
use crate::worker::{Crew, Worker, try_replay};

/// The most ways in one thread's job, and the most values of picks.
const MOST_WAYS: Threshold<usize> = Threshold { usual: 1 << 10, on_trial: 16 };
const MOST_VALUES: usize = 1 << 14;
const MOST_JOBS: usize = 16;

type Listener<'l> = &'l mut dyn FnMut(Option<Shown>) -> Searched<ControlFlow<()>>;
type Receiver<'r> = &'r mut dyn FnMut(&[i64]) -> ControlFlow<()>;

/// Solutions end to end, and what their replays have given.
#[derive(Default)]
struct Job {
    values: Vec<i64>,
    ways: usize,
    shown: Vec<Searched<Shown>>,
    work: u64,
}

impl Search<'_, '_> {
    /// Hands over the result of every way, and `None` when the next may take a while.
    pub fn list(&mut self, wants_data: bool, each: Listener<'_>) -> Searched<()> {
        if !self.has_classes() {
            let mut solver = self.solver(self.clues(), self.trace.unknowns());
            return self.list_from(
                &mut |work, receive| solver.each_different(work, receive),
                wants_data,
                each,
            );
        } else if let Some(mut orderly) = self.group().ok().and_then(|classes| classes.orderly()) {
            return self.list_from(&mut |work, receive| orderly.each(work, receive), wants_data, each);
        } else if self.among_least(|least| least.list(wants_data, each))?.is_none() {
            for result in self.classes(false)? {
                if each(Some(self.worker.show_packed(self.start, &result, wants_data)?))?.is_break() {
                    break;
                }
            }
        }
        Ok(())
    }

    fn list_from(
        &mut self,
        source: &mut dyn FnMut(u64, Receiver<'_>) -> Result<(), Unfinished>,
        wants_data: bool,
        each: Listener<'_>,
    ) -> Searched<()> {
        let (trace, start, pace) = (self.trace, self.start, &mut *self.pace);
        pace.spend(4 * trace.network.ids().len() as u64)?;
        let mut crew = Crew::<Option<Chooser<'_, '_>>>::new(self.worker, start);
        let replay = |worker: &mut Worker<'_>, chooser: &mut Option<_>, job: &mut Job| {
            let (chooser, before) =
                (chooser.get_or_insert_with(|| Chooser::new(trace)), worker.machine.read_meter());
            let width = job.values.len() / job.ways;
            let mut fork = Fork::reach(worker, start);
            for way in 0..job.ways {
                let choices = chooser.choices(&job.values[way * width..][..width]);
                let result = match fork.as_ref().and_then(|fork| fork.run(worker, &choices)) {
                    Some(result) => Ok(result),
                    None => {
                        // A run from the start undoes the fork.
                        fork = None;
                        try_replay(worker, start, &choices).map_err(SearchError::from).and_then(vouched)
                    }
                };
                job.shown.push(result.and_then(|result| Ok(worker.show_way(result, wants_data)?)));
            }
            // By the meter, since a thread with cold caches works more, and must not change the race.
            job.work = job.values.len() as u64 + worker.machine.cost_since(before);
        };
        // Batches start small, since a reader may want only the first few ways.
        let (mut listed, mut spent) = (0, 0);
        loop {
            let (mut jobs, mut ways, work) = (Vec::<Job>::new(), 0, pace.portion(spent));
            let mut is_full = false;
            let outcome = source(work, &mut |solution| {
                if jobs
                    .last()
                    .is_none_or(|job| job.ways == MOST_WAYS.get() || job.values.len() >= MOST_VALUES)
                {
                    jobs.push(Job::default());
                }
                if let Some(job) = jobs.last_mut() {
                    job.values.extend_from_slice(solution);
                    job.ways += 1;
                }
                ways += 1;
                is_full = ways > listed || jobs.len() > MOST_JOBS;
                if is_full { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            crew.first.machine.check_wanted()?;
            crew.share(jobs.iter_mut(), replay);
            for job in jobs {
                for shown in job.shown {
                    if each(Some(shown?))?.is_break() {
                        return Ok(());
                    }
                }
                pace.spend(job.work)?;
            }
            listed += ways;
            match outcome {
                Ok(()) if is_full => {}
                Ok(()) => return Ok(()),
                Err(Unfinished::OutOfWork) if each(None)?.is_break() => return Ok(()),
                Err(Unfinished::OutOfWork) => pace.spend(work)?,
                Err(Unfinished::GaveUp) => return Err(SearchError::gave_up()),
            }
            spent += work;
        }
    }
}
