//! Answers each verb, by the methods that suit it. There is a file for each family of verbs.

mod drops;
mod estimating;
mod explain;
mod extremes;
pub mod formulas;
mod games;
mod listing;
mod nested;
mod playing;
mod sampling;
mod slips;
mod solving;
mod weighing;
mod witnesses;

pub use drops::{Dropped, drops};
pub use estimating::{estimate_count, estimate_mean, estimate_tally};
pub use explain::explain;
pub use extremes::extreme_by;
pub use games::strategy;
pub use listing::list;
pub use nested::answer_in_python;
pub use sampling::sample;
pub use slips::{check_ends, gives_verdicts, watch_comparisons};
pub use solving::{exists, solve};
pub use weighing::{count, count_different, extreme, mean, tally, tally_least};
pub use witnesses::find_witnesses;
