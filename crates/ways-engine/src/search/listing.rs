//! `list` by the search. Solutions are gathered in batches, which all threads turn into results and write.
//!
//! Far into a list, a plain result is made straight from its solution. The first of each job is still held to its run.

use std::ops::ControlFlow;

use ways_machine::Checkpoint;
use ways_math::trial::{self, Threshold};
use ways_network::Unfinished;
use ways_trace::{Choice, Chooser};

use super::replay::{Fork, vouched};
use super::{Search, SearchError, Searched};
use crate::answers::Shown;
use crate::worker::{Crew, Worker, try_replay};

/// The most ways in one thread's job, and the most values of picks.
const MOST_WAYS: Threshold<usize> = Threshold { usual: 1 << 10, on_trial: 16 };
const MOST_VALUES: usize = 1 << 14;
const MOST_JOBS: usize = 16;
const ALL_REPLAYED: Threshold<usize> = Threshold { usual: 1 << 10, on_trial: 2 };

type Listener<'l> = &'l mut dyn FnMut(Option<Shown>) -> Searched<ControlFlow<()>>;
type Receiver<'r> = &'r mut dyn FnMut(&[i64]) -> ControlFlow<()>;
type Source<'s> = &'s mut dyn FnMut(u64, Receiver<'_>) -> Result<(), Unfinished>;

/// Solutions end to end, and the results that they stand for.
#[derive(Default)]
struct Job {
    values: Vec<i64>,
    ways: usize,
    /// Whether it comes after the ways that are [`ALL_REPLAYED`].
    is_late: bool,
    shown: Vec<Searched<Shown>>,
    work: u64,
}

/// What one call of the source has given.
struct Batch {
    jobs: Vec<Job>,
    is_full: bool,
    outcome: Result<(), Unfinished>,
    work: u64,
}

impl Batch {
    /// `found` counts the ways. Batches start small, since a reader may want only the first few.
    fn gather(source: Source<'_>, work: u64, found: &mut usize) -> Batch {
        let (mut jobs, mut is_full, before) = (Vec::<Job>::new(), false, *found);
        let outcome = source(work, &mut |solution| {
            if jobs.last().is_none_or(|job| job.ways == MOST_WAYS.get() || job.values.len() >= MOST_VALUES) {
                jobs.push(Job { is_late: *found >= ALL_REPLAYED.get(), ..Job::default() });
            }
            if let Some(job) = jobs.last_mut() {
                job.values.extend_from_slice(solution);
                job.ways += 1;
            }
            *found += 1;
            is_full = *found > 2 * before || jobs.len() > MOST_JOBS;
            if is_full { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        Batch { jobs, is_full, outcome, work }
    }
}

impl Job {
    fn show(
        &mut self,
        worker: &mut Worker<'_>,
        start: &Checkpoint,
        chooser: &mut Chooser<'_, '_>,
        wants_data: bool,
    ) {
        let (before, width) = (worker.machine.read_meter(), self.values.len() / self.ways);
        let mut fork = Fork::reach(worker, start);
        let mut replay = |worker: &mut Worker<'_>, choices: Vec<Choice>| {
            let result = match fork.as_ref().and_then(|fork| fork.run(worker, &choices)) {
                Some(result) => result,
                None => {
                    // A run from the start undoes the fork.
                    fork = None;
                    vouched(try_replay(worker, start, &choices)?)?
                }
            };
            Ok(worker.show_way(result, wants_data)?)
        };
        // Only a run has variables.
        let may_skip_runs = self.is_late && worker.witnesses.is_none();
        self.shown.reserve(self.ways);
        for way in 0..self.ways {
            let solution = &self.values[way * width..][..width];
            let mark = worker.machine.heap.mark();
            let result = may_skip_runs.then(|| chooser.result(solution, &mut worker.machine.heap)).flatten();
            let shown = result.map(|result| worker.shown(result, wants_data));
            worker.machine.heap.undo(mark);
            self.shown.push(match shown {
                Some(Ok(shown)) if way > 0 => Ok(shown),
                Some(Ok(shown)) => {
                    trial::reach("a result without its run");
                    replay(worker, chooser.choices(solution))
                        .and_then(|own| vouched((own == shown).then_some(own)))
                }
                _ => replay(worker, chooser.choices(solution)),
            });
        }
        // By the meter, since a thread with cold caches works more, and must not change the race.
        self.work = self.values.len() as u64 + worker.machine.cost_since(before);
    }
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

    fn list_from(&mut self, source: Source<'_>, wants_data: bool, each: Listener<'_>) -> Searched<()> {
        let (trace, start, pace) = (self.trace, self.start, &mut *self.pace);
        pace.spend(4 * trace.network.ids().len() as u64)?;
        let mut crew = Crew::<Option<Chooser<'_, '_>>>::new(self.worker, start);
        let show = |worker: &mut Worker<'_>, chooser: &mut Option<_>, job: &mut Job| {
            job.show(worker, start, chooser.get_or_insert_with(|| Chooser::new(trace)), wants_data)
        };
        let (mut found, mut spent, mut next) = (0, 0, None);
        loop {
            let mut gather = || Batch::gather(source, pace.portion(spent), &mut found);
            let Batch { mut jobs, is_full, outcome, work } = next.unwrap_or_else(&mut gather);
            crew.first.machine.check_wanted()?;
            // Where solutions are plenty, nobody waits long for the next batch to be gathered first.
            let are_plenty = jobs.len() > MOST_JOBS && outcome.is_ok();
            next = crew.share_after(|| are_plenty.then(gather), jobs.iter_mut(), show);
            for job in jobs {
                for shown in job.shown {
                    if each(Some(shown?))?.is_break() {
                        return Ok(());
                    }
                }
                pace.spend(job.work)?;
            }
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
