//! What a stretch of a run has cost, in a measure that is the same on every thread.
//!
//! [`Machine::work`] will not do for that. One thread finds a result in a `@cache` where another has to work it out,
//! and pauses fall differently. Such work is incidental. The race shares out its turns by the rest, so that its
//! winner does not depend on the threads.

use super::{Frame, Machine};

/// About what it takes to see that a run goes round and round.
const COST_OF_AN_ENDLESS_RUN: u64 = 1 << 10;

#[derive(Clone, Default)]
pub(crate) struct Meter {
    incidental: u64,
    /// Whether a run was found to be endless, which takes longer the first time.
    is_void: bool,
}

/// A moment to measure from.
#[derive(Clone, Copy)]
pub struct Reading(u64);

impl Machine<'_> {
    #[inline]
    pub fn read_meter(&mut self) -> Reading {
        self.work += self.heap.take_charges();
        Reading(self.work.wrapping_sub(self.meter.incidental))
    }

    #[inline]
    pub fn cost_since(&mut self, before: Reading) -> u64 {
        let cost = self.read_meter().0.wrapping_sub(before.0);
        if std::mem::take(&mut self.meter.is_void) { COST_OF_AN_ENDLESS_RUN } else { cost }
    }

    /// All the work since then was incidental.
    pub(crate) fn turn_meter_back(&mut self, to: Reading) {
        self.work += self.heap.take_charges();
        self.meter.incidental = self.work.wrapping_sub(to.0);
    }

    pub(crate) fn void_meter(&mut self) {
        self.meter.is_void = true;
    }

    /// A turn of a loop that pauses is counted twice more.
    pub(super) fn discount_pause(&mut self) {
        self.meter.incidental = self.meter.incidental.wrapping_add(2);
    }

    /// An instruction that is stepped through takes as long as a turn of a loop at full speed.
    pub(super) fn surcharge_step(&mut self) {
        self.meter.incidental = self.meter.incidental.wrapping_sub(1);
    }

    pub(super) fn enter_cached_call(&mut self) {
        let began = self.read_meter().0 as u32;
        self.frames.last_mut().expect("a run has a frame").began = began;
    }

    pub(super) fn leave_cached_call(&mut self, frame: Frame<'_>) {
        let cost = (self.read_meter().0 as u32).wrapping_sub(frame.began);
        self.meter.incidental = self.meter.incidental.wrapping_add(cost.into());
    }
}
