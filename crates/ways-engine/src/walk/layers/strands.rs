//! Splits a layer into strands that never meet again, so that each can be walked alone.
//!
//! A ring that is built bead by bead has to remember its first bead to the end. So each first bead has states of
//! its own. One strand at a time takes a fraction of the memory, stays in the processor's cache, and needs no
//! other thread.

use crate::numbers::SplitTable;
use ways_machine::Halt;
use ways_machine::keys::Settled;
use ways_math::trial::Threshold;

use crate::numbers::Table;
use crate::walk::Origin;
use crate::walk::measures::Measure;
use crate::worker::Worker;

/// Fewer would leave threads idle.
const FEWEST: Threshold<usize> = Threshold { usual: 12, on_trial: 2 };
const MOST: usize = 1024;
const SAMPLE: usize = 64;

/// Moves the states into strands, if there are enough of those.
pub fn split<M: Measure>(
    worker: &mut Worker<'_>,
    origin: &Origin<'_>,
    states: &mut SplitTable<M>,
) -> Result<Option<Vec<Table<M>>>, Halt> {
    let sample = (0..states.len()).step_by(states.len().div_ceil(SAMPLE));
    if strands_of(worker, origin, sample.map(|place| states.key(place)))?.is_none() {
        return Ok(None);
    }
    let Some(homes) = strands_of(worker, origin, (0..states.len()).map(|place| states.key(place)))? else {
        return Ok(None);
    };
    let mut strands = Vec::new();
    for (place, home) in homes.into_iter().enumerate() {
        strands.resize_with(strands.len().max(home + 1), Table::default);
        let measure = std::mem::take(states.value_mut(place));
        *strands[home].entry(states.key(place)) = measure;
    }
    Ok(Some(strands))
}

/// The strand of each state.
fn strands_of<'k>(
    worker: &mut Worker<'_>,
    origin: &Origin<'_>,
    keys: impl Iterator<Item = &'k [u8]>,
) -> Result<Option<Vec<usize>>, Halt> {
    let (mut settled, mut names, mut name) = (Settled::default(), Table::<()>::default(), Vec::new());
    let mut homes = Vec::new();
    for key in keys {
        origin.read(worker, key)?;
        name.clear();
        if settled.write(&mut worker.machine, &mut name).is_none() {
            return Ok(None);
        }
        homes.push(names.place(&name).0 % MOST);
    }
    Ok((names.len() >= FEWEST.get()).then_some(homes))
}
