//! Makes Python objects of the parts of an answer.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use ways::{Count, Integer, Rational, Shown, Solutions, Worth};
use ways_dialogue::output::answer::Answer;
use ways_dialogue::output::plain;

use crate::question::Part;
use crate::values::{self, Object};
use crate::{formulas, strategy};

/// If it `shows`, each result is a pair of itself and its variables.
pub fn part<'py>(part: &Part, shows: bool, rebuild: &Object<'py>) -> PyResult<Object<'py>> {
    let py = rebuild.py();
    match part {
        Part::Answer(found) => answer(found, shows, rebuild),
        Part::Picture(svg, html) => (svg, html).into_bound_py_any(py),
        Part::Clues(rows, summary) => (rows.clone(), summary).into_bound_py_any(py),
        Part::Text(text) => text.into_bound_py_any(py),
        Part::Check(check) => (check.is_verified(), plain(&check.to_string())).into_bound_py_any(py),
    }
}

fn list<'py>(
    py: Python<'py>,
    items: impl Iterator<Item = PyResult<impl IntoPyObject<'py>>>,
) -> PyResult<Object<'py>> {
    items.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
}

/// An infinite count is `None`. The rows of a tally are a list of pairs, since its results may not be hashable.
fn answer<'py>(answer: &Answer, shows: bool, rebuild: &Object<'py>) -> PyResult<Object<'py>> {
    let py = rebuild.py();
    let result = |shown: &Shown| {
        let (result, locals) = (values::result(shown, rebuild)?, shown.locals.iter().flatten());
        let variables = locals.map(|local| Ok((&local.name, values::result(&local.value, rebuild)?)));
        if shows { (result, list(py, variables)?).into_bound_py_any(py) } else { Ok(result) }
    };
    let label = |shown: &Option<Shown>| shown.as_ref().map(result).transpose();
    match answer {
        Answer::Count(Count::Finite(ways)) => values::integer(py, &Integer::from(ways.clone())),
        Answer::Count(Count::Infinite) | Answer::Listed(_) => Ok(py.None().into_bound(py)),
        Answer::Mean(odds) => {
            let mean = answer.infinity().or(odds.answer.clone().map(Worth::Finite));
            mean.map(|mean| strategy::worth(py, &mean)).transpose()?.into_bound_py_any(py)
        }
        Answer::Strategy(found) => {
            list(py, found.situations.iter().map(|it| strategy::situation(it, rebuild)))
        }
        Answer::Formulas(found) => {
            let formula = |it| formulas::formula(py, it, &found.letter, &found.domain);
            list(py, found.rows.iter().map(|(shown, it)| Ok((label(shown)?, formula(it)?))))
        }
        Answer::Solutions(Solutions { results, .. }) | Answer::Results(results) => {
            list(py, results.iter().map(result))
        }
        Answer::Tally(tally) => {
            let weight = |weight: &Rational| match tally.odds.survival {
                Some(_) => values::fraction(py, weight),
                None => values::integer(py, weight.numerator()),
            };
            let rows = tally.odds.answer.iter().map(|(shown, it)| Ok((result(shown)?, weight(it)?)));
            let [survival, rest] =
                [&tally.odds.survival, &tally.rest].map(|it| it.as_ref().map(weight).transpose());
            (list(py, rows)?, survival?, rest?).into_bound_py_any(py)
        }
        Answer::Estimate(found) => {
            let rows =
                found.rows.iter().map(|(shown, it)| Ok((label(shown)?, it.value, it.margin, it.to_string())));
            (list(py, rows)?, found.runs, found.ways, &found.caveats).into_bound_py_any(py)
        }
        Answer::Explanation(sentences) => sentences.join("\n").into_bound_py_any(py),
    }
}
