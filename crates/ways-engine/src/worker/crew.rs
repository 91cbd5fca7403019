//! Runs several workers side by side.

use std::sync::Mutex;

use ways_machine::{Checkpoint, Halt};

use super::Worker;

/// The stack, in bytes, that a thread needs to load a script or ask a question. Little of it is ever touched.
pub const STACK_SIZE: usize = 128 << 20;

/// A worker, and the copies of it that work on other threads. Each has an `S` of its own.
pub struct Crew<'w, 'p, S> {
    pub first: &'w mut Worker<'p>,
    pub start: Checkpoint,
    first_state: S,
    others: Vec<(Worker<'p>, S)>,
}

impl<'w, 'p, S: Default + Send> Crew<'w, 'p, S> {
    pub fn new(first: &'w mut Worker<'p>, start: &Checkpoint) -> Self {
        Crew { first, start: *start, first_state: S::default(), others: Vec::new() }
    }

    pub fn lead(&mut self) -> (&mut Worker<'p>, &mut S) {
        (self.first, &mut self.first_state)
    }

    pub fn members(&mut self) -> impl Iterator<Item = (&mut Worker<'p>, &mut S)> {
        let others = self.others.iter_mut().map(|(worker, state)| (worker, state));
        [(&mut *self.first, &mut self.first_state)].into_iter().chain(others)
    }

    /// Does each job once, on whichever thread is free.
    pub fn share<J: Send>(
        &mut self,
        jobs: impl ExactSizeIterator<Item = J> + Send,
        work: impl Fn(&mut Worker<'p>, &mut S, J) + Sync,
    ) {
        self.share_after(|| (), jobs, work)
    }

    /// The same, but this thread has something else to do first.
    pub fn share_after<J: Send, T>(
        &mut self,
        own: impl FnOnce() -> T,
        jobs: impl ExactSizeIterator<Item = J> + Send,
        work: impl Fn(&mut Worker<'p>, &mut S, J) + Sync,
    ) -> T {
        let helpers = self.hire(jobs.len().saturating_sub(1));
        let jobs = Mutex::new(jobs);
        let next_job = || jobs.lock().ok().and_then(|mut jobs| jobs.next());
        let toil = |worker: &mut Worker<'p>, state: &mut S| {
            std::iter::from_fn(next_job).for_each(|job| work(worker, state, job))
        };
        std::thread::scope(|scope| {
            for (worker, state) in &mut self.others[..helpers] {
                // If no thread is to be had, the others do its share.
                let _ = std::thread::Builder::new()
                    .stack_size(STACK_SIZE)
                    .spawn_scoped(scope, || toil(worker, state));
            }
            let outcome = own();
            toil(self.first, &mut self.first_state);
            outcome
        })
    }

    /// Makes copies of the worker, as far as they are wanted and fit in memory, and says how many to use.
    fn hire(&mut self, wanted: usize) -> usize {
        while self.others.len() < wanted.min(self.first.threads - 1) {
            self.first.machine.restore(&self.start);
            if (self.others.len() + 2) * self.first.machine.heap.bytes_used() > self.first.memory / 4 {
                break;
            }
            let classes = std::mem::take(&mut self.first.notes.classes);
            let mut helper = self.first.clone();
            helper.notes.is_helper = true;
            self.others.push((helper, S::default()));
            self.first.notes.classes = classes;
        }
        self.others.len().min(wanted)
    }

    /// Hands what the other workers have noted to the first.
    pub fn gather(&mut self) -> Result<(), Halt> {
        self.first.machine.restore(&self.start);
        for (worker, _) in &mut self.others {
            self.first.notes.saw_chance |= worker.notes.saw_chance;
            self.first.absorb_classes(std::mem::take(&mut worker.notes.classes), &self.start)?;
        }
        Ok(())
    }
}
