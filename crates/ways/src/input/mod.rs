//! Reads the command line, and the files that it names.

pub mod completions;
pub mod examples;
mod help;
mod options;
pub mod parameters;
pub mod request;
pub mod target;
pub mod text_file;

pub use help::help;
pub use options::read;
