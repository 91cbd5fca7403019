//! Answers each verb, and decides how.
//!
//! Plain runs win on small puzzles and find a first way soonest; the walk wins where states merge; the
//! search wins where the clues come after the unknowns. Which holds cannot be told in advance, so they take
//! turns. The turns count work, never time, so the same call always gives the same output.

mod drops;
mod explain;
mod listing;
mod nested;
mod plan;
mod playing;
mod race;
mod sampling;
mod slips;
mod weighing;
mod witnesses;

pub use drops::{Dropped, drops};
pub use explain::{Query, at_line, explain, several};
pub use listing::{exists, solve};
pub use nested::answer_in_python;
pub use plan::{extreme_by, list, sample};
pub use slips::{check_ends, gives_verdicts, watch_comparisons};
pub use weighing::{count, count_different, extreme, mean, tally};
pub use witnesses::Witnesses;
