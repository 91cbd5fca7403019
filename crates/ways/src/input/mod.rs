//! Reads the command line, and the files that it names.

pub mod completions;
pub mod examples;
pub mod options;
pub mod parameters;
pub mod target;
pub mod text_file;
