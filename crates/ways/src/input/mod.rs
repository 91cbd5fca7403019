//! Reads the command line, and the files that it names.

pub mod completions;
pub mod examples;
mod options;
pub mod parameters;
pub mod request;
pub mod target;
pub mod text_file;

pub use options::{help, read};
