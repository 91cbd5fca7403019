//! Turns memory that the system refuses, as under `ulimit -v`, into a limit. Rust would abort the process.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use mimalloc::MiMalloc;

use super::console::Status;

static WAS_REFUSED: AtomicBool = AtomicBool::new(false);

#[doc(hidden)]
pub struct Allocator {
    /// What becomes of a thread that is refused memory. It must not unwind.
    pub when_refused: fn() -> !,
}

/// From this size on the system's allocator is better, since it lets a block grow without a copy.
const HUGE: usize = 16 << 20;

macro_rules! by_size {
    ($size:expr, $($call:tt)*) => {
        if $size < HUGE { MiMalloc.$($call)* } else { System.$($call)* }
    };
}

// SAFETY: each call goes on as it came, so the other allocator's promises are ours. A block's size says which of
// the two owns it. `granted` does not unwind.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        self.granted(unsafe { by_size!(layout.size(), alloc(layout)) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        self.granted(unsafe { by_size!(layout.size(), alloc_zeroed(layout)) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if (layout.size() < HUGE) == (size < HUGE) {
            // SAFETY: as above.
            return self.granted(unsafe { by_size!(size, realloc(block, layout, size)) });
        }
        // SAFETY: the caller promises that the new size fits the alignment. Both blocks hold the bytes copied.
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            moved.copy_from_nonoverlapping(block, size.min(layout.size()));
            self.dealloc(block, layout);
            moved
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { by_size!(layout.size(), dealloc(block, layout)) }
    }
}

impl Allocator {
    #[inline]
    fn granted(&self, block: *mut u8) -> *mut u8 {
        if block.is_null() { (self.when_refused)() } else { block }
    }

    /// The watch on the limits makes a proper ending, unless it needs memory or a lock of this thread for that.
    #[cold]
    pub fn end_process() -> ! {
        WAS_REFUSED.store(true, Ordering::Relaxed);
        thread::sleep(Duration::from_secs(2));
        let _ = io::stderr().write_all(b"error: MemoryError: the system gives no more memory\n");
        Status::Limit.exit()
    }
}

pub fn was_refused() -> bool {
    WAS_REFUSED.load(Ordering::Relaxed)
}
