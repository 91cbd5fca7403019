//! What questions give back. None of it refers to an interpreter's heap.

use ways_math::{Integer, Natural, Rational};
use ways_python::Diagnostic;

#[derive(Debug)]
pub enum Error {
    /// A mistake in the puzzle or in the call.
    Puzzle(Box<Diagnostic>),
    /// Something would not fit in the memory limit.
    Limit(Box<Diagnostic>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Count {
    Finite(Natural),
    Infinite,
}

/// A result, ready to be written.
#[derive(Clone, Debug, PartialEq)]
pub struct Shown {
    /// As `print` writes it.
    pub text: String,
    /// Its structure, if [`crate::Settings::wants_data`].
    pub datum: Option<Datum>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Datum {
    None,
    Bool(bool),
    Integer(Integer),
    Fraction(Rational),
    Float(f64),
    Text(String),
    /// A tuple, a list or a deque.
    Sequence(Vec<Datum>),
    /// In sorted order.
    Set(Vec<Datum>),
    Dict(Vec<(Datum, Datum)>),
    /// Anything else, such as a date, as `str` writes it.
    Other(String),
}

#[derive(Clone, Debug)]
pub struct Solutions {
    /// Different results, sorted.
    pub results: Vec<Shown>,
    /// Whether there are other results besides these.
    pub has_more: bool,
}

/// An answer that rests on the weights of the runs.
#[derive(Clone, Debug)]
pub struct Odds<T> {
    pub answer: T,
    /// With `chance`: the probability that a run ends and every `require` holds. The answer assumes that.
    pub survival: Option<Rational>,
}
