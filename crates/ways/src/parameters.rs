//! Turns `name=value` words into a call of a puzzle. Files and sweeps are handled here; literals are Python,
//! so the engine reads them.

use std::iter;
use std::path::Path;

use ways_engine::{Argument, Call, Error, Integer, Puzzle};

use crate::encoding::read_text;
use crate::failure;
use crate::target::is_word;

/// `n=1..12`, or `n=1..` without an end.
pub struct Sweep {
    pub name: String,
    /// Its place among the call's arguments.
    pub position: usize,
    first: Integer,
    pub last: Option<Integer>,
}

impl Sweep {
    pub fn numbers(&self) -> impl Iterator<Item = Integer> {
        iter::successors(Some(self.first.clone()), |number| Some(number + Integer::ONE))
            .take_while(|number| self.last.as_ref().is_none_or(|last| number <= last))
    }
}

pub fn split(word: &str) -> Result<(&str, &str), Error> {
    word.split_once('=').filter(|(name, _)| is_word(name)).ok_or_else(|| {
        let help = "write `name=value` without spaces, as in `n=12`, and quote a value that has spaces";
        failure::usage(format!("`{word}` is not a parameter"), help)
    })
}

pub fn bind(puzzle: Puzzle, given: &[(&str, &str)]) -> Result<(Call, Option<Sweep>), Error> {
    let mut arguments = Vec::new();
    let mut sweep: Option<Sweep> = None;
    for (position, &(name, value)) in given.iter().enumerate() {
        let takes_text = puzzle.parameters.iter().any(|it| it.name == name && it.takes_text);
        let argument = if let Some(path) = value.strip_prefix('@') {
            Argument::Text(read_text(Path::new(path)).map_err(Error::Puzzle)?)
        } else if let Some((first, last)) = bounds(value).filter(|_| !takes_text) {
            if let Some(other) = &sweep {
                let message =
                    format!("only one parameter can be swept, not both `{}` and `{name}`", other.name);
                return Err(failure::usage(message, "give one of them a single value"));
            }
            sweep = Some(Sweep { name: name.to_owned(), position, first: first.clone(), last });
            Argument::Integer(first)
        } else {
            Argument::Typed(value.to_owned())
        };
        arguments.push((name.to_owned(), argument));
    }
    Ok((Call { puzzle, arguments }, sweep))
}

fn bounds(value: &str) -> Option<(Integer, Option<Integer>)> {
    let (first, last) = value.split_once("..")?;
    Some((integer(first)?, if last.is_empty() { None } else { Some(integer(last)?) }))
}

fn integer(text: &str) -> Option<Integer> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}
