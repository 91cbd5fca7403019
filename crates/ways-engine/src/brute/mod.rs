//! Brute force: makes a puzzle's runs one by one, depth first, in constant memory. It is the judge of the others.
//!
//! A way is its list of choices: the position of the option taken at each pick. Any part of the tree of runs
//! can be handed to another thread as such a list, which that thread replays.

mod depth;
mod ordered;
mod trials;

pub use depth::plunges;
pub use ordered::{Collector, Flow, Receiver, Runs};
pub use trials::{Gatherer, make_trials};
