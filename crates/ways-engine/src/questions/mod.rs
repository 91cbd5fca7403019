//! Answers each verb, and decides how.
//!
//! Plain runs win on small puzzles and find a first way soonest; the walk wins where states merge. Which holds
//! cannot be told in advance, so the two take turns with growing budgets. The budgets count picks, never time,
//! so the same call always takes the same course.

mod drops;
mod explain;
mod listing;
mod nested;
mod race;
mod sampling;
mod weighing;
mod witnesses;

pub use drops::{Dropped, drops};
pub use explain::explain;
pub use listing::{exists, extreme_by, list, solve};
pub use nested::answer_in_python;
pub use sampling::sample;
pub use weighing::{count, extreme, mean, tally};
pub use witnesses::Witnesses;
