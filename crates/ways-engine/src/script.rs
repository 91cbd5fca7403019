use std::ops::ControlFlow;
use std::sync::Arc;

use crate::{Count, Error, Integer, Odds, Printer, Rational, Shown, Solutions, SourceFile};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Make every run, one after another.
    Brute,
    /// Merge runs that have the same future.
    Walk,
}

#[derive(Clone)]
pub struct Settings {
    /// `None` lets the engine pick.
    pub method: Option<Method>,
    pub threads: usize,
    /// In bytes. The engine plans to stay below it and refuses single objects above it, but does not watch
    /// the process.
    pub memory: usize,
    /// Whether each [`Shown`] needs its `datum`.
    pub wants_data: bool,
    /// Where `print` at the top level goes.
    pub printer: Option<Printer>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings { method: None, threads: 1, memory: 4 << 30, wants_data: false, printer: None }
    }
}

#[derive(Clone, Debug)]
pub struct Puzzle {
    pub name: String,
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    /// Whether its default is a string, so that it takes any value as typed.
    pub takes_text: bool,
}

#[derive(Clone, Debug)]
pub enum Argument {
    /// As typed on the command line. The parameter's default decides how it is read.
    Typed(String),
    /// A string, whatever the default is.
    Text(String),
    Integer(Integer),
}

/// A puzzle with its arguments. Unknown, repeated and missing ones are reported when a question is asked.
#[derive(Clone, Debug)]
pub struct Call {
    pub puzzle: Puzzle,
    pub arguments: Vec<(String, Argument)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extreme {
    Least,
    Greatest,
}

/// Gives the file of a module in the puzzle's folder, `None` if there is none, or why it cannot be read.
pub type Importer<'a> = &'a dyn Fn(&str) -> Result<Option<Arc<SourceFile>>, String>;

/// A file whose top level has run.
pub struct Script {}

impl Script {
    /// Compiles the file and runs its top level. `is_main` makes `__name__ == "__main__"`.
    pub fn load(
        file: Arc<SourceFile>,
        importer: Importer<'_>,
        is_main: bool,
        settings: Settings,
    ) -> Result<Script, Error> {
        todo!()
    }

    /// The puzzle of that name, or the file's only one.
    pub fn puzzle(&self, name: Option<&str>) -> Result<Puzzle, Error> {
        todo!()
    }

    pub fn count(&mut self, call: &Call) -> Result<Count, Error> {
        todo!()
    }

    pub fn count_different(&mut self, call: &Call) -> Result<Count, Error> {
        todo!()
    }

    /// At most `limit` different results.
    pub fn solve(&mut self, call: &Call, limit: Option<usize>) -> Result<Solutions, Error> {
        todo!()
    }

    /// Hands over the result of each way as it is found, until `each` breaks. It is called with `None` now and
    /// then when the next way may take a while, which is the time to flush.
    pub fn list(
        &mut self,
        call: &Call,
        each: &mut dyn FnMut(Option<&Shown>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        todo!()
    }

    /// Each different result in sorted order, with its number of ways or its probability.
    pub fn tally(&mut self, call: &Call) -> Result<Odds<Vec<(Shown, Rational)>>, Error> {
        todo!()
    }

    /// `None` if there is no way. `by` compares only that item of each result.
    pub fn extreme(&mut self, call: &Call, which: Extreme, by: Option<i64>) -> Result<Option<Shown>, Error> {
        todo!()
    }

    /// `None` if there is no way.
    pub fn mean(&mut self, call: &Call) -> Result<Odds<Option<Rational>>, Error> {
        todo!()
    }

    /// `how_many` independent draws, or none if there is no way.
    pub fn sample(&mut self, call: &Call, how_many: usize, seed: u64) -> Result<Vec<Shown>, Error> {
        todo!()
    }

    /// Sentences on how the puzzle is answered, and what stands in the way of a faster method.
    pub fn explain(&mut self, call: &Call) -> Result<Vec<String>, Error> {
        todo!()
    }
}
