//! Lets tests on tiny puzzles take the paths that only large puzzles take, and see which they took.
//!
//! Threads, races and caches start only past some [`Threshold`], and brute force cannot judge a puzzle of that
//! size. So a test calls [`shrink_thresholds`]. No answer may depend on a threshold.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static IS_ON: AtomicBool = AtomicBool::new(false);

thread_local! {
    static REACHED: RefCell<BTreeSet<&'static str>> = RefCell::default();
}

/// A size at which a method changes its course.
#[derive(Clone, Copy)]
pub struct Threshold<T> {
    pub usual: T,
    pub on_trial: T,
}

impl<T> Threshold<T> {
    #[inline]
    pub fn get(self) -> T {
        if IS_ON.load(Relaxed) { self.on_trial } else { self.usual }
    }
}

/// For the whole process, and for good.
pub fn shrink_thresholds() {
    IS_ON.store(true, Relaxed);
}

/// Notes that a technique was used, if the thresholds are shrunk.
#[inline]
pub fn reach(technique: &'static str) {
    if IS_ON.load(Relaxed) {
        REACHED.with_borrow_mut(|reached| reached.insert(technique));
    }
}

/// Fails a test on what should never be, where users get the answer in another way.
#[inline]
#[track_caller]
pub fn check(holds: impl FnOnce() -> bool, or_else: &str) {
    assert!(!(cfg!(debug_assertions) || IS_ON.load(Relaxed)) || holds(), "{or_else}");
}

/// What this thread has reached since the last call.
pub fn take_reached() -> BTreeSet<&'static str> {
    REACHED.take()
}
