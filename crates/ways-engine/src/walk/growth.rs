//! Watches a walk's newest states for a variable that keeps growing.

use ways_machine::Halt;

use super::Origin;
use crate::worker::{Growth, Worker, reaches_depth};
use ways_machine::folds::FoldLesson;

/// A run of so many picks may well be endless.
const FAR: usize = 4_000;
/// The least work that a look for such a run gets, and the part of the walk's work that it may take.
const DIVE: u64 = 1 << 16;
const WORK_FOR_A_DIVE: u64 = 32;

/// How many states to look at.
pub const GROWTH_SAMPLE: usize = 16;

/// Looks at some states, and tells whoever watches the question's progress what it suspects.
pub fn watch_growth<'k>(
    growth: &mut Growth,
    worker: &mut Worker<'_>,
    origin: &Origin<'_>,
    keys: impl Iterator<Item = &'k [u8]>,
) -> Result<(), Halt> {
    let mut sizes = Vec::new();
    for key in keys {
        origin.read(worker, key)?;
        sizes.extend(worker.machine.sizes());
        origin.codec.watch_rows(&mut worker.machine)?;
    }
    growth.note(sizes);
    if !worker.is_nested() {
        // A question may make many walks, so its looks are spaced out over them all.
        if worker.machine.work > (4 * DIVE).max(worker.last_dive + worker.last_dive / 2)
            && growth.suspects().is_some()
        {
            worker.last_dive = worker.machine.work;
            look_for_long_run(growth, worker, origin);
        }
        worker.progress.set_growth(growth.culprits());
    }
    if growth.culprits().is_some() && origin.codec.policy().may_try_caps() {
        Err(FoldLesson::Caps.into())
    } else {
        Ok(())
    }
}

/// Looks at some states for a list or a string that keeps growing, and gives the lesson that it is to be folded.
pub fn watch_rows<'k>(
    worker: &mut Worker<'_>,
    origin: &Origin<'_>,
    mut keys: impl Iterator<Item = &'k [u8]>,
) -> Result<(), Halt> {
    keys.try_for_each(|key| {
        origin.read(worker, key)?;
        origin.codec.watch_rows(&mut worker.machine)
    })
}

pub fn look_for_long_run(growth: &mut Growth, worker: &mut Worker<'_>, origin: &Origin<'_>) {
    // Plain runs cannot stop at a summarised call.
    if !growth.has_long_run
        && growth.suspects().is_some()
        && origin.codec.policy().summarised().next().is_none()
    {
        let work = DIVE.max(worker.machine.work / WORK_FOR_A_DIVE);
        growth.has_long_run = reaches_depth(worker, &origin.base, FAR, work);
    }
}
