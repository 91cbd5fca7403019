//! `--verify`: answers again with each method forced, until two have finished. The search without clause learning, and
//! clause learning alone, count as two.
//!
//! Whichever method gave the answer, one of those two is another. Each loads the file afresh, so the questions
//! of the top level are checked as well. Nobody knows in advance which will finish, so they take turns with
//! growing shares of time.
//!
//! The search leaves a question inside a run to whichever method suits, so only brute force is a second opinion on that.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use ways_engine::{
    Call, Datum, Error, Importer, Learn, Method, Query, Rational, Script, Settings, Shown, SourceFile, uptime,
};

use crate::input::request::Question;

use crate::failure::diagnostic;
use crate::output::answer::Answer;
use crate::output::terminal::{GOOD, NOTABLE};

const FIRST_TURN: Duration = Duration::from_millis(125);
/// A method's last turn is at least this long, and at least so many times as long as the answer took.
const LAST_TURN: Duration = Duration::from_secs(8);
const LAST_TURN_FACTOR: u32 = 10;

/// A method, with the name that it is reported under.
#[derive(Clone, Copy, PartialEq)]
struct Means(Method, Learn);

impl fmt::Display for Means {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.1 == Learn::Only { f.write_str("learning") } else { self.0.fmt(f) }
    }
}

/// A method that has come to the same answer, and whether the file asked questions of its own on the way.
#[derive(Clone, Copy)]
struct Opinion {
    means: Means,
    asks_at_top_level: bool,
    asks_in_runs: bool,
}

impl Opinion {
    /// Whether no part of the two answers can have come from one method.
    fn is_independent_of(self, other: Opinion) -> bool {
        let searches = [self, other].into_iter().filter(|it| it.means.0 == Method::Search);
        let are_both_searches = self.means.0 == other.means.0;
        [self.means.0, other.means.0].contains(&Method::Brute)
            || !searches.into_iter().any(|it| it.asks_in_runs || are_both_searches && it.asks_at_top_level)
    }
}

pub struct Verifier<'a> {
    file: Arc<SourceFile>,
    importer: Importer<'a>,
    settings: Settings,
    /// The methods that ran out of time in this sweep. Later numbers are seldom easier, so they get one turn.
    too_slow: Vec<Means>,
}

pub enum Check {
    /// The two methods that agree.
    Verified(String),
    /// What became of each method.
    Unverified(String),
}

impl<'a> Verifier<'a> {
    pub fn new(file: Arc<SourceFile>, importer: Importer<'a>, settings: &Settings) -> Verifier<'a> {
        let settings =
            Settings { printer: None, error_printer: None, wants_locals: false, ..settings.clone() };
        Verifier { file, importer, settings, too_slow: Vec::new() }
    }

    /// A disagreement is an error.
    pub fn check(
        &mut self,
        call: &Call,
        question: &Question,
        answer: &Answer,
        took: Duration,
    ) -> Result<Check, Error> {
        let forced = self.settings.method;
        let asks = self.settings.progress.take_inner_questions();
        let given = |method| Opinion {
            means: Means(method, Learn::Also),
            asks_at_top_level: asks,
            asks_in_runs: asks,
        };
        let (mut agreed, mut notes) = (Vec::from_iter(forced.map(given)), Vec::new());
        let mut waiting =
            [Method::Brute, Method::Walk, Method::Search].map(|it| Means(it, Learn::Never)).to_vec();
        // A formula may count for the search in either form, and would be no second opinion.
        if matches!(question.query, Query::Solve(_) | Query::Extreme(..)) {
            waiting.push(Means(Method::Search, Learn::Only));
        }
        waiting.retain(|means| Some(means.0) != forced);
        let by = if let Query::Extreme(_, by) = question.query { by } else { None };
        let mut turn = FIRST_TURN.max(took * 2);
        while !waiting.is_empty() {
            let is_last = turn >= LAST_TURN.max(took * LAST_TURN_FACTOR);
            for method in std::mem::take(&mut waiting) {
                match self.attempt(method, call, question, turn) {
                    Ok((other, opinion)) if agree(answer, &other, by) => {
                        if let Some(first) = agreed.iter().find(|it| it.is_independent_of(opinion)) {
                            return Ok(Check::Verified(format!("`{}` and `{method}`", first.means)));
                        }
                        let doubt = "may answer the file's own questions in the same way";
                        let first = agreed.first().map(|first| first.means);
                        notes.extend(
                            first.map(|first| format!("`{method}` agrees with `{first}`, but {doubt}")),
                        );
                        agreed.push(opinion);
                    }
                    Ok((other, _)) => return Err(disagreement(method, answer, &other)),
                    Err(Error::Limit(stop)) if stop.name != "CancelledError" => {
                        notes.push(format!("`{method}` reached a limit"));
                    }
                    Err(Error::Limit(_)) if is_last || self.too_slow.contains(&method) => {
                        notes.push(format!("`{method}` is too slow"));
                        self.too_slow.push(method);
                    }
                    Err(Error::Limit(_)) => waiting.push(method),
                    Err(error) if error.is_method_refusal() => {
                        notes.push(format!("`{method}` does not apply"));
                    }
                    // One method may meet an error that another rightly passes by.
                    Err(Error::Puzzle(error)) => {
                        notes.push(format!("`--method {}` meets a {}", method.0, error.name))
                    }
                }
            }
            turn *= 4;
        }
        Ok(Check::Unverified(format!("({})", notes.join(", "))))
    }

    fn attempt(
        &self,
        means @ Means(method, learn): Means,
        call: &Call,
        question: &Question,
        turn: Duration,
    ) -> Result<(Answer, Opinion), Error> {
        let deadline = uptime() + turn;
        let canceller = self.settings.canceller.or_when(move || uptime() > deadline);
        let settings = Settings { method: Some(method), learn, canceller, ..self.settings.clone() };
        let has_asked = || self.settings.progress.take_inner_questions();
        has_asked();
        let (mut script, asks_at_top_level) =
            (Script::load(self.file.clone(), self.importer, false, settings)?, has_asked());
        let answer = super::ask(&mut script, call, question)?;
        Ok((answer, Opinion { means, asks_at_top_level, asks_in_runs: has_asked() }))
    }
}

/// Whether two answers are the same, apart from what the contract leaves open.
fn agree(one: &Answer, other: &Answer, by: Option<i64>) -> bool {
    let equal = |a: &Shown, b: &Shown| match (compared(a, by), compared(b, by)) {
        (Some(a), Some(b)) => is_equal(a, b),
        _ => a.text == b.text,
    };
    match (one, other) {
        (Answer::Count(a), Answer::Count(b)) => a == b,
        (Answer::Mean(a), Answer::Mean(b)) => {
            (&a.answer, &a.survival, a.endless) == (&b.answer, &b.survival, b.endless)
        }
        (Answer::Results(a), Answer::Results(b)) => pairwise(a, b, equal),
        // Of many results, any may be shown.
        (Answer::Solutions(a), Answer::Solutions(b)) => {
            a.has_more == b.has_more && pairwise(&a.results, &b.results, |x, y| a.has_more || equal(x, y))
        }
        (Answer::Tally(a), Answer::Tally(b)) => {
            let (a, b) = (&a.odds, &b.odds);
            a.survival == b.survival && pairwise(&a.answer, &b.answer, |x, y| x.1 == y.1 && equal(&x.0, &y.0))
        }
        _ => false,
    }
}

/// Under `--by`, the rest of a result is only a witness.
fn compared(result: &Shown, by: Option<i64>) -> Option<&Datum> {
    match (result.datum.as_ref()?, by) {
        (Datum::Sequence(items), Some(index)) => {
            items.get(index.checked_rem_euclid(items.len() as i64)? as usize)
        }
        (whole, _) => Some(whole),
    }
}

fn pairwise<T>(a: &[T], b: &[T], equal: impl Fn(&T, &T) -> bool) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| equal(a, b))
}

/// As results: `1`, `True` and `1.0` are one, and the order of a dict does not matter.
fn is_equal(a: &Datum, b: &Datum) -> bool {
    let number = |datum: &Datum| match datum {
        Datum::Bool(truth) => Some(Rational::from(u8::from(*truth))),
        _ => datum.as_rational(),
    };
    match (a, b) {
        (Datum::Sequence(a), Datum::Sequence(b)) | (Datum::Set(a), Datum::Set(b)) => pairwise(a, b, is_equal),
        (Datum::Dict(a), Datum::Dict(b)) => {
            let is_in_b = |x: &(_, _)| b.iter().any(|y| is_equal(&x.0, &y.0) && is_equal(&x.1, &y.1));
            a.len() == b.len() && a.iter().all(is_in_b)
        }
        (Datum::Float(a), Datum::Float(b)) if a.is_nan() => b.is_nan(),
        _ => a == b || number(a).is_some_and(|a| Some(a) == number(b)),
    }
}

fn disagreement(method: Means, answer: &Answer, other: &Answer) -> Error {
    let (ours, theirs) = (answer.text(""), other.text(""));
    let same = ours.lines().zip(theirs.lines()).take_while(|(a, b)| a == b).count();
    let [ours, theirs] = [&ours, &theirs].map(|text| text.lines().nth(same).unwrap_or("nothing more"));
    let message =
        format!("this is a bug in ways: the answer has `{ours:.200}` where `{method}` has `{theirs:.200}`");
    let help = "trust neither, and please report it, with the puzzle file and the command".to_owned();
    Error::Puzzle(diagnostic("SystemError", message).help(help))
}

impl Check {
    pub fn cut_short() -> Check {
        Check::Unverified("within the limits".to_owned())
    }

    pub fn is_verified(&self) -> bool {
        matches!(self, Check::Verified(_))
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Check::Verified(pair) => verdict(true, &format!("{pair} agree")),
            Check::Unverified(why) => verdict(false, &format!("no second method could finish {why}")),
        })
    }
}

fn verdict(is_verified: bool, detail: &str) -> String {
    let (style, word) = if is_verified { (GOOD, "verified") } else { (NOTABLE, "not verified") };
    format!("{style}{word}{style:#}: {detail}")
}

/// The checks of a sweep.
#[derive(Default)]
pub struct Tab {
    /// Which methods agreed.
    verified: BTreeSet<String>,
    unverified: Vec<String>,
}

impl Tab {
    pub fn add(&mut self, place: &str, check: Option<&Check>) {
        match check {
            Some(Check::Verified(pair)) => _ = self.verified.insert(pair.clone()),
            Some(_) => self.unverified.push(place.to_owned()),
            None => {}
        }
    }

    pub fn remark(&self) -> Option<String> {
        let agreement = Vec::from_iter(self.verified.iter().map(String::as_str)).join(", or ");
        let detail = match (self.verified.len(), self.unverified.join(", ")) {
            (0, places) if places.is_empty() => return None,
            (_, places) if places.is_empty() => format!("{agreement} agree on every answer"),
            (0, _) => "no second method could finish".to_owned(),
            (_, places) => {
                format!("no second method could finish at {places}; {agreement} agree on the rest")
            }
        };
        Some(verdict(self.unverified.is_empty(), &detail))
    }
}

#[cfg(test)]
mod tests {
    use ways_engine::{Count, Odds, Solutions};

    use super::*;

    fn shown(datum: Datum) -> Shown {
        let mut shown = Shown::default();
        (shown.text, shown.datum) = (format!("{datum:?}"), Some(datum));
        shown
    }

    fn odds<T: Default>(answer: T, survival: Option<Rational>) -> Odds<T> {
        let mut odds = Odds::default();
        (odds.answer, odds.survival) = (answer, survival);
        odds
    }

    fn pair(a: i32, b: i32) -> Shown {
        shown(Datum::Sequence(vec![Datum::Integer(a.into()), Datum::Integer(b.into())]))
    }

    #[test]
    fn every_kind_of_difference_is_caught() {
        let tally = |weight: u8| {
            let odds = odds(vec![(pair(1, 2), weight.into())], None);
            Answer::Tally(crate::output::tally::Tally { odds, rest: None, running_sum: None })
        };
        let solutions = |results, has_more| {
            let mut found = Solutions::default();
            (found.results, found.has_more) = (results, has_more);
            Answer::Solutions(found)
        };
        let answers = [
            Answer::Count(Count::Finite(7_u8.into())),
            Answer::Count(Count::Finite(8_u8.into())),
            Answer::Count(Count::Infinite),
            Answer::Mean(odds(Some(Rational::ONE), None)),
            Answer::Mean(odds(Some(Rational::ONE), Some(Rational::ONE))),
            Answer::Results(vec![]),
            Answer::Results(vec![pair(1, 2)]),
            Answer::Results(vec![pair(1, 3)]),
            solutions(vec![pair(1, 2)], false),
            solutions(vec![pair(1, 2)], true),
            solutions(vec![pair(1, 2), pair(1, 3)], false),
            tally(1),
            tally(2),
        ];
        for (i, one) in answers.iter().enumerate() {
            for (j, other) in answers.iter().enumerate() {
                assert_eq!(agree(one, other, None), i == j, "{i} and {j}");
            }
        }
    }

    #[test]
    fn what_the_contract_leaves_open_is_no_difference() {
        let best = |result| Answer::Results(vec![result]);
        assert!(agree(&best(shown(Datum::Bool(true))), &best(shown(Datum::Float(1.0))), None));
        assert!(agree(&best(pair(1, 2)), &best(pair(5, 2)), Some(-1)));
        assert!(!agree(&best(pair(1, 2)), &best(pair(5, 2)), Some(0)));
    }
}
