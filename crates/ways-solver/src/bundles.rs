//! Shares a wide front of a dynamic program among the threads.
//!
//! A step replaces a few bits of a cut and keeps the rest, so cuts that differ in those never lead to the same one.
//! Each bundle of cuts can then fill a small table of its own. The bundles do not depend on the number of threads.

use std::ops::Range;

use ways_math::trial::{self, Threshold};

use crate::frontier::hash;
use crate::race::Turn;
use crate::threads::for_each;

/// About so many cuts make a bundle.
const SIZE: Threshold<usize> = Threshold { usual: 4096, on_trial: 2 };
const FEWEST: Threshold<usize> = Threshold { usual: 8, on_trial: 2 };
/// A round cannot be paused, so it may not be able to follow more edges than this, or than fit in the memory.
const MOST_EDGES: usize = 1 << 21;
const BYTES_FOR_AN_EDGE: usize = 256;
/// Until the first round has shown the price.
const TICKS_FOR_AN_EDGE: usize = 32;

pub struct Bundles {
    /// The places of the cuts, bundle by bundle.
    places: Vec<u32>,
    /// Those that are still to do, with the next one last.
    left: Vec<Range<usize>>,
    /// What one has cost lately, in ticks.
    price: u64,
    most_at_once: u64,
}

impl Bundles {
    /// `None` if the cuts are few, or if too many agree in the bits that are `kept`, which has the length of a cut.
    pub fn of(cuts: &[u64], kept: &[u64], options: usize, memory: usize) -> Option<Bundles> {
        let count = cuts.len() / kept.len() / SIZE.get();
        (count >= FEWEST.get()).then_some(())?;
        let home = |cut: &[u64]| {
            let code = hash(cut.iter().zip(kept).map(|(word, kept)| word & kept));
            // The tables go by both ends of a hash.
            (((code >> 24) as u32 as u64 * count as u64) >> 32) as u32
        };
        let (homes, mut sizes) = (Vec::from_iter(cuts.chunks_exact(kept.len()).map(home)), vec![0; count]);
        homes.iter().for_each(|&home| sizes[home as usize] += 1);
        let edges = sizes.iter().copied().fold(1, usize::max).saturating_mul(options.max(1));
        let most_at_once = (MOST_EDGES.min(memory / BYTES_FOR_AN_EDGE) / edges) as u64;
        (most_at_once > 1).then_some(())?;
        let starts = sizes.iter().scan(0, |end, size| Some(std::mem::replace(end, *end + size)));
        let (mut left, mut places) = (Vec::from_iter(starts.map(|start| start..start)), vec![0; homes.len()]);
        for (place, home) in (0..).zip(homes) {
            places[left[home as usize].end] = place;
            left[home as usize].end += 1;
        }
        trial::reach("a front in bundles");
        Some(Bundles { places, left, price: (TICKS_FOR_AN_EDGE * edges) as u64, most_at_once })
    }

    pub fn is_done(&self) -> bool {
        self.left.is_empty()
    }

    /// Does as many as the turn affords. `work` gives what follows from some cuts, and the ticks that it took.
    pub fn advance<T: Send>(&mut self, turn: &mut Turn, work: impl Fn(&[u32]) -> (T, u64) + Sync) -> Vec<T> {
        let wanted = (turn.ticks.saturating_sub(turn.spent) / self.price).clamp(1, self.most_at_once);
        let taken = self.left.drain(self.left.len().saturating_sub(wanted as usize)..);
        let mut jobs = Vec::from_iter(taken.map(|range| (&self.places[range], None)));
        for_each(&mut jobs, turn.threads, None, |(places, outcome), _| *outcome = Some(work(places)));
        let (made, ticks): (Vec<T>, Vec<u64>) = jobs.into_iter().filter_map(|job| job.1).unzip();
        let spent = ticks.iter().sum::<u64>();
        (turn.spent, self.price) = (turn.spent + spent, 1 + spent / ticks.len().max(1) as u64);
        made
    }
}
