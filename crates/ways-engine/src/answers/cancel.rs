//! Stops a question from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Stops the questions of one `Script`, from any thread. Its clones are one handle.
#[derive(Clone, Debug, Default)]
pub struct Canceller(Arc<AtomicBool>);

impl Canceller {
    /// The question under way, and every later one, ends soon with an [`Error::Limit`](super::Error::Limit)
    /// whose name is `CancelledError`. A single operation, such as a huge power, is finished first.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub(crate) fn flag(&self) -> Arc<AtomicBool> {
        self.0.clone()
    }
}
