//! Answers and errors in words: for a pipe, a terminal or a reader of JSON.

pub mod answer;
pub mod b_file;
pub mod clues;
pub mod estimate;
pub mod formulas;
pub mod json;
pub mod report;
pub mod sequences;
pub mod strategy;
pub mod tally;
pub mod terminal;
