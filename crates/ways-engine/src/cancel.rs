//! Stops a question from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::Script;

/// Stops the questions of one [`Script`], from any thread.
#[derive(Clone, Debug, Default)]
pub struct Canceller(Arc<AtomicBool>);

impl Canceller {
    /// The question under way, and every later one, ends soon with an [`Error::Limit`](crate::Error::Limit)
    /// whose name is `CancelledError`. A single operation, such as a huge power, is finished first.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub(crate) fn flag(&self) -> Arc<AtomicBool> {
        self.0.clone()
    }
}

impl Script {
    /// A handle to give to whichever thread keeps the time.
    pub fn canceller(&self) -> Canceller {
        self.settings.canceller.clone()
    }
}
