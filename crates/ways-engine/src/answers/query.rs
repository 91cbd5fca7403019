//! Which question is asked, and by which method.

use std::fmt;
use std::str::FromStr;

use ways_machine::keys::Demand;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Make every run, one after another.
    Brute,
    /// Merge runs that have the same future.
    Walk,
    /// Run it once on unknowns, and solve its clues.
    Search,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl FromStr for Method {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Method, &'static str> {
        match name {
            "brute" => Ok(Method::Brute),
            "walk" => Ok(Method::Walk),
            "search" => Ok(Method::Search),
            _ => Err("the methods are brute, walk and search"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extreme {
    Least,
    Greatest,
}

/// A question to explain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Query {
    Count,
    CountDifferent,
    /// With the most results that are wanted.
    Solve(Option<usize>),
    List,
    Tally,
    /// With the item that is compared, if it is not the whole result.
    Extreme(Extreme, Option<i64>),
    Mean,
    Sample,
    /// With whether the worth of the other options is wanted.
    Strategy(bool),
}

impl Query {
    /// What the search must know of the result. `None` if it only counts.
    pub(crate) fn demand(self) -> Option<Demand> {
        match self {
            Query::Count => None,
            Query::Extreme(_, Some(index)) => Some(Demand::Item(index)),
            _ => Some(Demand::Whole),
        }
    }
}
