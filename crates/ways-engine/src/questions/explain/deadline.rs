//! Ends work whose cost the counts miss, such as copying huge states. `explain` must not be slow itself.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use crate::worker::Worker;

const POLL: Duration = Duration::from_millis(10);

/// After so long, the work is told that it is no longer wanted.
pub fn within<'p, T>(worker: &mut Worker<'p>, time: Duration, work: impl FnOnce(&mut Worker<'p>) -> T) -> T {
    let (is_over, (running, ended)) = (Arc::<AtomicBool>::default(), channel::<()>());
    let abandoned = std::mem::replace(&mut worker.machine.abandoned, is_over.clone());
    let (is_abandoned, began) = (abandoned.clone(), Instant::now());
    let _ = std::thread::Builder::new().spawn(move || {
        while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
            is_over.store(began.elapsed() > time || is_abandoned.load(Relaxed), Relaxed);
        }
    });
    let outcome = work(worker);
    drop(running);
    worker.machine.abandoned = abandoned;
    outcome
}
