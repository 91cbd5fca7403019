//! Holds the parts of a question to the whole.

use std::collections::{BTreeMap, BTreeSet};

use ways_engine::{Extreme, Method, Natural};

use crate::answers::{Answer, Asker, Outcome, Question, spelling};
use crate::judge::declines;

const SHARDS: usize = 2;
const ADDITIVE: [Question; 5] =
    [Question::List, Question::Count, Question::Tally, Question::Solve, Question::Extreme(Extreme::Greatest)];

/// Says whether any question could be split. `truths` answer the questions, for a puzzle in which no run fails.
pub fn add_up(
    asker: &mut Asker,
    method: Option<Method>,
    questions: &[Question],
    truths: &[Outcome],
) -> Result<bool, String> {
    let mut is_split = false;
    for (&question, truth) in questions.iter().zip(truths).filter(|(question, _)| ADDITIVE.contains(question))
    {
        let parts: Vec<Outcome> =
            (1..=SHARDS).map(|number| asker.by(method, 1).in_shard(number, SHARDS).ask(question)).collect();
        let is_refused = |part: &Outcome| {
            declines(part) || part.as_ref().is_err_and(|failure| failure.message.contains("cannot be split"))
        };
        let Some(truth) = truth.as_ref().ok().filter(|_| !parts.iter().any(is_refused)) else { continue };
        let heading = format!("{question:?} in shards with the method {method:?}");
        let parts: Result<Vec<_>, _> = parts.iter().map(Result::as_ref).collect();
        let parts = parts.map_err(|failure| format!("{heading}\n{failure:?}"))?;
        let agrees = match question {
            Question::Extreme(_) => results(&[truth]).is_subset(&results(&parts)),
            Question::Solve => results(&[truth]) == results(&parts),
            _ => totals(&[truth]) == totals(&parts),
        };
        if !agrees {
            return Err(format!("{heading}\n parts {:?}\n whole {:?}", totals(&parts), totals(&[truth])));
        }
        is_split = true;
    }
    Ok(is_split)
}

fn results(answers: &[&Answer]) -> BTreeSet<String> {
    answers.iter().flat_map(|answer| answer.results.iter().map(spelling)).collect()
}

/// Each result with its number of ways. A count has no result, and a listed way has no number.
fn totals(answers: &[&Answer]) -> BTreeMap<Option<String>, Natural> {
    let mut totals = BTreeMap::<_, Natural>::new();
    for Answer { results, figures } in answers {
        for row in 0..results.len().max(figures.len()) {
            let ways = figures.get(row).and_then(|figure| figure.parse().ok()).unwrap_or(Natural::ONE);
            *totals.entry(results.get(row).map(spelling)).or_default() += ways;
        }
    }
    totals
}
