//! The heap as compiled code sees it: raw addresses, which hold until the heap is next used through Rust.

use super::{Header, Heap, RUN, SHARED};
use crate::{Kind, Value};

#[repr(C)]
pub struct Window {
    /// The run's space, and the shared one.
    pub spaces: [*mut Value; 2],
    /// The address of the next object. Compiled code moves it, up to `capacity`.
    pub top: usize,
    pub capacity: usize,
    /// [`Heap::wants_collection`] once `top` is above it.
    pub crowded: isize,
    /// Writes below it go on the trail.
    pub trailed: usize,
    pub floor: usize,
}

impl Window {
    /// The bits of a header that forbid a change.
    pub const LOCKS: u64 = Header::LOCKS;

    pub const DETAIL: u64 = 0xffff_ff00;

    pub fn header(kind: Kind, size: usize) -> Value {
        Header::word(kind, 0, size)
    }
}

impl Heap {
    #[inline(always)]
    pub fn window(&mut self) -> Window {
        Window {
            spaces: [self.spaces[RUN].as_mut_ptr(), self.spaces[SHARED].as_mut_ptr()],
            top: self.spaces[RUN].len(),
            capacity: self.spaces[RUN].capacity(),
            crowded: (self.mark.top + self.mark.trail + self.allowance) as isize - self.trail.len() as isize,
            trailed: self.mark.top,
            floor: self.floor,
        }
    }

    /// Updates what an operation can change.
    #[inline(always)]
    pub fn refresh(&mut self, window: &mut Window) {
        let Window { spaces, top, capacity, crowded, .. } = self.window();
        (window.spaces, window.top, window.capacity, window.crowded) = (spaces, top, capacity, crowded);
    }

    /// Takes over the objects that were made through the window.
    ///
    /// # Safety
    ///
    /// The window is the newest, and every word up to its `top` has been written.
    #[inline(always)]
    pub unsafe fn close(&mut self, window: &Window) {
        // SAFETY: as the caller promises, and `top` never passes `capacity`.
        unsafe { self.spaces[RUN].set_len(window.top) }
    }

    /// Notes a word below the mark that was overwritten through the window.
    #[inline]
    pub fn note_overwritten(&mut self, window: &mut Window, address: usize, old: Value) {
        self.trail.push((address, old));
        window.crowded -= 1;
    }
}
