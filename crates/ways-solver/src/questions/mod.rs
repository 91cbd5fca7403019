//! Each question, and the methods that race to answer it.

mod best;
mod count;
mod different;
mod learning;
mod mean;
mod sample;
mod tally;

pub use best::Best;
pub use count::Count;
pub use different::Different;
pub use learning::Learning;
pub use sample::Sample;
pub use tally::Tally;
use ways_math::Natural;
use ways_math::trial::Threshold;

use crate::count::{Counter, hit_rate};
use crate::search::{Lanes, Search};
use crate::state::State;

/// In ticks, which are a few seconds' work.
const NEAR_THE_END: f64 = 2e9;
/// On trial the end is always near, and the other methods must get their wins too.
const SHARE_NEAR_THE_END: Threshold<f64> = Threshold { usual: 8.0, on_trial: 0.2 };

/// A search of the whole tree, and what it has gathered.
struct Listing<G> {
    lanes: Lanes,
    goal: G,
}

impl<G: Default> Listing<G> {
    fn new(search: Search, memory: usize) -> Listing<G> {
        Listing { lanes: Lanes::new(search, memory), goal: G::default() }
    }

    /// It deserves more the nearer its end seems.
    fn share(&self) -> f64 {
        match self.lanes.work_left() {
            ..NEAR_THE_END => SHARE_NEAR_THE_END.get(),
            ..1e11 => 2.0,
            ..1e14 => 0.5,
            _ => 0.1,
        }
    }
}

/// Counting deserves more the more often it meets a part again.
fn counting_share<'c>(counters: impl IntoIterator<Item = &'c Counter>) -> f64 {
    match hit_rate(counters) {
        ..0.1 => 0.4,
        ..0.3 => 1.0,
        _ => 4.0,
    }
}

/// The number of solutions at a leaf, where the open picks are free.
fn ways_at_leaf(state: &State) -> Natural {
    state.open_picks().fold(Natural::ONE, |ways, var| ways * state.store.size(var))
}
