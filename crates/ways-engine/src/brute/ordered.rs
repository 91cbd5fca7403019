//! Hands over the ways in the order of their choices, however many threads look for them.
//!
//! The tree of runs is a queue of tasks. Each round, the first few are worked on for a while, and each is
//! replaced by the ways that it found and the tasks that are left of it. Only what is at the front is handed
//! over, so neither the order nor the first error depends on the threads.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::atomic::Ordering;

use ways_machine::{Checkpoint, Halt};
use ways_math::trial::Threshold;
use ways_runtime::Value;

use crate::worker::{AttemptError, Crew, Explorer, Guide, Rules, Task, Visitor, Worker};

/// How much work a task gets at a time. It starts small, so that a small puzzle starts no thread.
const FIRST_SLICE: Threshold<u64> = Threshold { usual: 1 << 11, on_trial: 32 };
const LAST_SLICE: Threshold<u64> = Threshold { usual: 1 << 15, on_trial: 128 };
/// With this many ways waiting behind the front, only the front is worked on.
const MOST_WAITING: Threshold<usize> = Threshold { usual: 1 << 16, on_trial: 64 };

/// Turns a way into something that outlasts its run. It is called on any thread.
pub trait Collector: Sync {
    type Item: Send;
    const NEEDS_ODDS: bool = true;

    fn collect(
        &self,
        worker: &mut Worker<'_>,
        explorer: &Explorer,
        result: Value,
    ) -> Result<Option<Self::Item>, Halt>;
}

/// Takes the ways in order, and says whether it wants more.
pub type Receiver<'r, T> = &'r mut dyn FnMut(&mut Worker<'_>, Option<T>) -> Result<ControlFlow<()>, Halt>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    /// Every run has been made.
    Finished,
    /// The receiver has had enough.
    Stopped,
    /// The picks that were allowed are used up.
    Paused,
}

enum Part<T> {
    Waiting(Task),
    Done(Found<T>),
}

struct Found<T> {
    /// Each with the number of picks that the task had tried by then.
    ways: VecDeque<(u64, T)>,
    picks: u64,
    failure: Option<Halt>,
    /// How far through the tree the task had got.
    share: Option<f64>,
}

pub struct Runs<'h, H: Collector> {
    collector: &'h H,
    guide: Option<Guide>,
    queue: VecDeque<Part<H::Item>>,
    /// The picks of the parts that have left the queue.
    picks: u64,
    /// The ways that have been handed over.
    ways: u64,
    slice: u64,
    /// How many tasks a round works on. It grows slowly, since the work behind the front may never be wanted.
    width: usize,
}

struct Collecting<'h, H: Collector> {
    collector: &'h H,
    guide: Option<&'h Guide>,
    ways: VecDeque<(u64, H::Item)>,
}

impl<H: Collector> Visitor for Collecting<'_, H> {
    #[inline]
    fn way(
        &mut self,
        worker: &mut Worker<'_>,
        explorer: &Explorer,
        result: Value,
    ) -> Result<(), AttemptError> {
        if self.guide.is_some_and(|guide| guide.passes_over(|| explorer.options_taken())) {
            return Ok(());
        }
        let item = self.collector.collect(worker, explorer, result)?;
        self.ways.extend(item.map(|item| (worker.notes.picks, item)));
        Ok(())
    }
}

impl<'h, H: Collector> Runs<'h, H> {
    pub fn new(collector: &'h H, guide: Option<Guide>) -> Self {
        Runs {
            collector,
            guide,
            queue: [Part::Waiting(Task::default())].into(),
            picks: 0,
            ways: 0,
            slice: FIRST_SLICE.get(),
            width: 1,
        }
    }

    /// From here on, leaves out the options that lead to no way. With picks in parts, the ways start again.
    pub fn follow(&mut self, mut guide: Guide) {
        if guide.is_endless() || guide.manner.is_in_parts() {
            guide.pass_over(if guide.manner.is_in_parts() { 0 } else { self.ways });
            self.queue = [Part::Waiting(Task::default())].into();
        }
        self.guide = Some(guide);
    }

    /// Hands over the ways among the first `most_picks` options. `None` is handed over before each round.
    pub fn advance(
        &mut self,
        crew: &mut Crew<'_, '_, Explorer>,
        most_picks: u64,
        receive: Receiver<'_, H::Item>,
    ) -> Result<Flow, Halt> {
        loop {
            crew.first.machine.restore(&crew.start);
            let found = match self.queue.front_mut() {
                None if self.guide.as_mut().is_some_and(Guide::lengthen) => {
                    self.queue.push_back(Part::Waiting(Task::default()));
                    continue;
                }
                None => return crew.gather().map(|()| Flow::Finished),
                Some(Part::Done(found)) => found,
                Some(Part::Waiting(_)) if receive(crew.first, None)?.is_break() => return Ok(Flow::Stopped),
                Some(Part::Waiting(_)) => {
                    self.round(crew)?;
                    continue;
                }
            };
            let allowed = most_picks.saturating_sub(self.picks);
            while let Some((_, way)) = found.ways.pop_front_if(|(picks, _)| *picks <= allowed) {
                self.ways += 1;
                if receive(crew.first, Some(way))?.is_break() {
                    return Ok(Flow::Stopped);
                }
            }
            if found.picks > allowed {
                return Ok(Flow::Paused);
            }
            self.picks += found.picks;
            if let Some(share) = found.share.filter(|_| !crew.first.is_nested()) {
                crew.first.progress.set_share(share);
                crew.first.progress.set_ways(self.ways);
            }
            found.failure.take().map_or(Ok(()), Err)?;
            self.queue.pop_front();
        }
    }

    fn round(&mut self, crew: &mut Crew<'_, '_, Explorer>) -> Result<(), Halt> {
        let waiting_ways =
            self.queue.iter().map(|part| if let Part::Done(found) = part { found.ways.len() } else { 0 });
        let is_alone = crew.first.threads == 1
            || self.slice < LAST_SLICE.get()
            || waiting_ways.sum::<usize>() > MOST_WAITING.get();
        let most = if is_alone { 1 } else { self.width };
        self.width = (8 * crew.first.threads).min(if is_alone { self.width } else { 2 * self.width });
        let pieces = if crew.first.threads == 1 { 1 } else { 8 * crew.first.threads + 1 };
        let tasks = self.queue.iter().enumerate().filter_map(|(place, part)| match part {
            Part::Waiting(task) => Some((place, task, None)),
            Part::Done(_) => None,
        });
        let mut jobs: Vec<_> = tasks.take(most).collect();
        let (start, cancelled) = (crew.start, crew.first.machine.cancelled.clone());
        let work =
            Work { collector: self.collector, guide: self.guide.as_ref(), start, slice: self.slice, pieces };
        let is_shared = jobs.len() > 1;
        crew.share(jobs.iter_mut(), |worker, explorer, (_, task, outcome)| {
            *outcome = work.on(worker, explorer, task);
            // A later task may never end, and is not needed after an error.
            if is_shared && outcome.as_ref().is_some_and(|(found, _)| found.failure.is_some()) {
                cancelled.store(true, Ordering::Relaxed);
            }
        });
        let outcomes = || jobs.iter().map(|(_, _, outcome)| outcome);
        if is_shared && outcomes().flatten().any(|(found, _)| found.failure.is_some()) {
            cancelled.store(false, Ordering::Relaxed);
        } else if outcomes().any(Option::is_none) {
            // Not by a task of this round: the search has won, say.
            return Err(Halt::Cancelled);
        }
        let outcomes: Vec<_> =
            jobs.into_iter().filter_map(|(place, _, outcome)| Some((place, outcome?))).collect();
        for (place, (found, rest)) in outcomes.into_iter().rev() {
            if found.failure.is_some() {
                self.queue.truncate(place + 1);
            }
            self.queue[place] = Part::Done(found);
            rest.into_iter().rev().for_each(|task| self.queue.insert(place + 1, Part::Waiting(task)));
        }
        self.slice = LAST_SLICE.get().min(2 * self.slice);
        Ok(())
    }
}

struct Work<'w, H> {
    collector: &'w H,
    guide: Option<&'w Guide>,
    start: Checkpoint,
    slice: u64,
    pieces: usize,
}

impl<H: Collector> Work<'_, H> {
    /// Works on a task for a while, and gives what it found and what is left. `None` if it was cancelled.
    fn on(
        &self,
        worker: &mut Worker<'_>,
        explorer: &mut Explorer,
        task: &Task,
    ) -> Option<(Found<H::Item>, Vec<Task>)> {
        let (rules, mut collecting) = (
            Rules { reading: None, guide: self.guide },
            Collecting { collector: self.collector, guide: self.guide, ways: VecDeque::new() },
        );
        let work_before = worker.machine.work;
        (worker.notes.picks, explorer.ignores_odds) = (0, !H::NEEDS_ODDS);
        worker.machine.restore(&self.start);
        if let Some(guide) = self.guide {
            worker.machine.set_manner(guide.manner);
        }
        let is_done = worker.advance().map_err(AttemptError::from).and_then(|stop| {
            explorer.begin(worker, rules, stop, task, &mut collecting)?;
            // Getting to the task must stay a small part of the time.
            let slice = self.slice.max(8 * (worker.machine.work - work_before));
            explorer.explore(worker, rules, &mut collecting, task.deadline(worker.machine.work, slice))
        });
        let share = matches!(is_done, Ok(false)).then(|| explorer.share_done());
        let (rest, failure) = match is_done {
            Ok(true) => (Vec::new(), None),
            Ok(false) => (explorer.split(self.pieces), None),
            Err(AttemptError::Halt(Halt::Cancelled)) => return None,
            Err(AttemptError::Halt(halt)) => {
                (Vec::new(), Some(worker.with_picks(&self.start, &explorer.choices(), halt)))
            }
            Err(AttemptError::OutOfPicks | AttemptError::Hopeless) => {
                unreachable!("plain runs have no budget of their own")
            }
        };
        Some((Found { ways: collecting.ways, picks: worker.notes.picks, failure, share }, rest))
    }
}
