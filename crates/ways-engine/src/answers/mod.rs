//! What is asked and what is answered, as plain data. Nothing here makes a run.

mod answer;
mod cancel;
mod chart;
mod estimate;
mod progress;
mod python_types;
mod query;
mod so_far;
mod strategy;
mod words;

pub use answer::{Count, Datum, Error, Head, Local, Odds, Open, Shown, Solutions};
pub use cancel::Canceller;
pub use chart::{Chart, Column};
pub use estimate::{Estimate, Estimated, Trials};
pub use progress::Progress;
pub use python_types::PythonType;
pub use query::{Extreme, Method, Query};
pub use so_far::{SoFar, Sought};
pub use strategy::{Choice, Endless, Situation, Strategy, Worth};
pub use words::{at_line, listed, source_line};
