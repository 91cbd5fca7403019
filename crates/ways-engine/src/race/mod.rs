//! Lets the methods take turns, since which of them suits a puzzle cannot be told in advance. It knows no verb.
//!
//! Plain runs win on small puzzles and find a first way soonest; the walk wins where states merge; the search wins
//! where the clues come after the unknowns. The turns count work, never time, so the same call always gives the
//! same output.

mod alike_against_others;
mod runs_with_walk;
mod search_against_others;

pub use alike_against_others::{alike_or, walk_alike};
pub use runs_with_walk::{GraphAttempts, HEAD_START, Turn, race};
pub use search_against_others::{Pacing, Winner, by_rounds, by_rounds_in_cases, rivalry, starts_beyond_runs};
