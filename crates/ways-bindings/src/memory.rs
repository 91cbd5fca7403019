//! The memory of a process that is the user's: how much there is, and what happens when the system gives no more.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::prelude::*;

/// Asking the system takes longer than a small question.
const FRESH_FOR: Duration = Duration::from_secs(1);

#[global_allocator]
static ALLOCATOR: ways::Allocator = ways::Allocator { when_refused };

/// Whether the process acts as the `ways` program, and so is ours to end.
pub static IS_PROGRAM: AtomicBool = AtomicBool::new(false);
static REFUSALS: AtomicUsize = AtomicUsize::new(0);

/// An allocator may neither fail nor unwind, so the engine's thread stops for good, and its task raises the error.
///
/// What the thread holds is lost. That is little after one absurd request. Where the system has set a limit, it
/// could be everything, so there `ways._apart` keeps the work out of the user's process.
fn when_refused() -> ! {
    // SAFETY: it only reads a thread-local pointer, and may be called without the interpreter lock.
    let is_pythons_thread = !unsafe { pyo3::ffi::PyGILState_GetThisThreadState() }.is_null();
    if is_pythons_thread || IS_PROGRAM.load(Ordering::Relaxed) {
        ways::Allocator::end_process()
    }
    REFUSALS.fetch_add(1, Ordering::Relaxed);
    loop {
        thread::sleep(Duration::from_secs(3600));
    }
}

pub fn refusals() -> usize {
    REFUSALS.load(Ordering::Relaxed)
}

#[pyfunction]
pub fn resident_bytes() -> usize {
    memory_stats::memory_stats().map_or(0, |used| used.physical_mem)
}

#[pyfunction]
pub fn default_memory() -> usize {
    static LAST: Mutex<Option<(Instant, usize)>> = Mutex::new(None);
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    last.take_if(|(then, _)| then.elapsed() > FRESH_FOR);
    last.get_or_insert_with(|| (Instant::now(), ways::internal::default_memory())).1
}
