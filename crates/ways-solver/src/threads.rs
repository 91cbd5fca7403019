//! Runs independent jobs on several threads, each with an oracle of its own.

use std::sync::{Mutex, PoisonError};

use ways_math::trial::Threshold;
use ways_network::Oracle;

/// An oracle may run deeply nested code.
const STACK_BYTES: usize = 64 << 20;
const MOST_LANES: usize = 24;
/// A shorter turn is not worth starting threads for.
const LEAST_TICKS_PER_LANE: Threshold<u64> = Threshold { usual: 60_000, on_trial: 30 };

/// Among how many lanes to share a turn, if each is a copy of so many bytes. The number of threads has no say.
pub fn lanes_for(ticks: u64, bytes: usize, memory: usize) -> usize {
    let affordable = (ticks / LEAST_TICKS_PER_LANE.get().max(bytes as u64 >> 6)) as usize;
    MOST_LANES.min(affordable).min(memory / 4 / bytes.max(1))
}

/// Stands in where there is nothing to check, as a real oracle may be costly to fork.
pub struct NoChecks;

impl Oracle for NoChecks {
    fn check(&mut self, _: u32, _: &[i64]) -> Option<bool> {
        None
    }

    fn fork(&self) -> Box<dyn Oracle + '_> {
        Box::new(NoChecks)
    }
}

pub fn for_each<'o, J: Send>(
    jobs: &mut [J],
    threads: usize,
    oracle: Option<&mut (dyn Oracle + 'o)>,
    work: impl Fn(&mut J, &mut dyn Oracle) + Sync,
) {
    let (threads, mut no_checks) = (threads.min(jobs.len()), NoChecks);
    let oracle = oracle.unwrap_or(&mut no_checks);
    if threads <= 1 {
        return jobs.iter_mut().for_each(|job| work(job, oracle));
    }
    let queue = Mutex::new(jobs.iter_mut());
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain =
        |mut oracle: Box<dyn Oracle + '_>| std::iter::from_fn(next).for_each(|job| work(job, &mut *oracle));
    std::thread::scope(|scope| {
        for _ in 1..threads {
            let oracle = oracle.fork();
            // If the system refuses a thread, the others do its jobs.
            let _ = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || drain(oracle));
        }
        drain(oracle.fork());
    });
}
