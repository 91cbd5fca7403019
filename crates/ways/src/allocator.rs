//! Turns memory that the system refuses, as under `ulimit -v`, into a limit. Rust would abort the process.

use std::alloc::{GlobalAlloc, Layout};
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{process, thread};

use mimalloc::MiMalloc;

use crate::console::Status;

static WAS_REFUSED: AtomicBool = AtomicBool::new(false);

#[doc(hidden)]
pub struct Allocator;

// SAFETY: each call goes to `MiMalloc` as it came, so its promises are ours. `granted` does not unwind.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { MiMalloc.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { MiMalloc.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { MiMalloc.dealloc(block, layout) }
    }
}

#[inline]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() { wait_for_the_end() } else { block }
}

/// The watch on the limits makes a proper ending, unless it needs memory or a lock of this thread for that.
#[cold]
fn wait_for_the_end() -> ! {
    WAS_REFUSED.store(true, Ordering::Relaxed);
    thread::sleep(Duration::from_secs(2));
    let _ = io::stderr().write_all(b"error: MemoryError: the system gives no more memory\n");
    process::exit(Status::Limit as i32)
}

pub fn was_refused() -> bool {
    WAS_REFUSED.load(Ordering::Relaxed)
}
