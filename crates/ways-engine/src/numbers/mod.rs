//! Exact weights, exact random draws, and tables under keys. Nothing here knows a puzzle.

mod dice;
mod key_table;
mod split_table;
mod sums;
mod weight;

pub use dice::{Dice, Wheel};
pub use key_table::Table;
pub use split_table::{FillingTable, SplitTable};
pub use sums::Sums;
pub use weight::{Amount, Weight, common_denominator, common_multiple};
