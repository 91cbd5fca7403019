//! `explain`: races the methods for a while, and says in words what they found.

use std::sync::{Mutex, PoisonError};

use ways_python::state::{Need, Policy, Variable};
use ways_python::{Checkpoint, Halt, Span};

use crate::Method;
use crate::ending::Goal;
use crate::search::{Pace, Pacing, Winner, rivalry, search};
use crate::walk::{Best, Effort, Measure, Statistics, Ways};
use crate::weight::Weight;
use crate::worker::{Quit, Worker};

/// About a second or two of work.
const MOST_PICKS: u64 = 20_000_000;

struct Survey {
    /// `None` if the walk did not get to the end.
    statistics: Option<Statistics>,
    is_flat: bool,
    ways: Option<Weight>,
    variables: Vec<Variable>,
    summarised: Vec<String>,
}

fn survey<M: Measure>(worker: &mut Worker<'_>, start: &Checkpoint, goal: Goal) -> Result<Survey, Halt> {
    let (program, mut policy, mut variables) =
        (worker.machine.program(), Policy::new(goal.demand()), Vec::new());
    let outcome = worker.learning(start, &mut policy, goal, MOST_PICKS, |worker, origin| {
        let measured = worker.measure::<M>(origin, goal, Effort::WhileMerging);
        variables = origin.codec.variables(program);
        measured
    });
    let summarised = policy.summarised().map(|code| program.name_of(code).to_owned()).collect();
    let mut survey = Survey { statistics: None, is_flat: false, ways: None, variables, summarised };
    match outcome {
        Ok((endings, statistics)) => {
            let totals = endings.table.values().first().and_then(|measure| measure.totals().pop());
            (survey.statistics, survey.ways) = (Some(statistics), totals.map(|(_, weight)| weight));
        }
        Err(Quit::Hopeless) => survey.is_flat = true,
        Err(Quit::OutOfPicks) => {}
        Err(Quit::Halt(error @ Halt::Error(_))) => {
            return Err(super::weighing::locate(worker, start, goal, policy, error));
        }
        Err(Quit::Halt(halt)) => return Err(halt),
    }
    Ok(survey)
}

pub fn explain(worker: &mut Worker<'_>, start: &Checkpoint) -> Result<Vec<String>, Halt> {
    if worker.method == Some(Method::Brute) {
        return Ok(vec![
            "Method: brute, as was asked. Every run is made, one after another, and nothing is merged."
                .to_owned(),
        ]);
    }
    let is_raced = worker.method.is_none();
    let notes = Mutex::new(Vec::from_iter(
        is_raced.then(|| "The search takes turns with it, and is still reading the clues.".to_owned()),
    ));
    let note = |lines: Vec<String>| *notes.lock().unwrap_or_else(PoisonError::into_inner) = lines;
    let by_search = |worker: &mut Worker<'_>, pace: &mut Pace| {
        let lines = search(worker, start, pace, None, |search| {
            let described = search.describe();
            note(
                [
                    vec!["The search takes turns with it, and does not finish first.".to_owned()],
                    described.clone(),
                ]
                .concat(),
            );
            Ok([search.explain()?, described].concat())
        });
        lines.inspect_err(|pass| pass.describe().into_iter().for_each(|it| note(vec![it])))
    };
    let by_others = |worker: &mut Worker<'_>| {
        let counting = survey::<Ways>(worker, start, Goal::Exist)?;
        if counting.statistics.is_none() {
            // The survey has stopped early, and the real walk would not have.
            worker.give_turn(MOST_PICKS / 8, false)?;
        }
        worker.next_turn = u64::MAX;
        explain_walk(worker, start, counting)
    };
    match rivalry(worker, start, Pacing::Steady, by_search, by_others)? {
        Winner::Search(lines) => Ok(lines),
        Winner::Others(lines) => {
            Ok([lines, notes.into_inner().unwrap_or_else(PoisonError::into_inner)].concat())
        }
    }
}

fn explain_walk(worker: &mut Worker<'_>, start: &Checkpoint, counting: Survey) -> Result<Vec<String>, Halt> {
    let (has_classes, has_chance, was_merging) =
        (worker.notes.classes.is_used(), worker.notes.saw_chance, worker.notes.was_merging);
    let merging = match &counting.statistics {
        Some(found) if found.recurs => Some(format!(
            "Method: the walk. The runs pass through {}, some after different numbers of picks, so all are kept and each is worked out once.",
            several(found.states, "state")
        )),
        Some(found) if found.arrivals >= found.states || !counting.summarised.is_empty() => {
            let ways = match &counting.ways {
                Some(Weight::Whole(ways)) if !ways.is_zero() && !has_classes => {
                    format!("The {}", several(ways, "way"))
                }
                _ => "The runs".to_owned(),
            };
            let (states, widest) = (several(found.states, "state"), grouped(found.widest));
            Some(format!(
                "Method: the walk. Runs that reach the same state are merged. {ways} pass through only {states}, at most {widest} at a time."
            ))
        }
        None if was_merging && !counting.is_flat => Some(
            "Method: the walk. Runs that reach the same state are merged, but there are millions of states."
                .to_owned(),
        ),
        _ => None,
    };
    let merges = merging.is_some();
    let flat = "Method: the walk, depth first. Hardly any two runs reach the same state, so each run is made by itself.";
    let mut lines = vec![merging.unwrap_or_else(|| flat.to_owned())];
    let with = |survey: &Survey, need: Need| {
        survey.variables.iter().filter(|variable| variable.need == need).cloned().collect::<Vec<_>>()
    };

    let kept = with(&counting, Need::All);
    if !kept.is_empty() {
        lines.push("A state is made of:".to_owned());
        lines.extend(kept.iter().map(reason));
    }
    if !merges && !kept.is_empty() {
        lines.push("A variable that holds all the earlier picks keeps runs apart. Check each clue as early as you can, and carry only what later clues need.".to_owned());
    } else if !merges {
        lines.push("All is chosen in one pick, so there is nothing to merge. Choose the parts one by one, and check each clue as early as you can.".to_owned());
    }
    if let Some(names) = listed(with(&counting, Need::Nothing).iter().map(|variable| variable.name.as_str()))
    {
        lines.push(format!(
            "No clue reads {names}, so {} leaves that out.",
            if has_chance { "`sample`" } else { "`count`" }
        ));
    }
    if let Some(names) = listed(counting.summarised.iter().map(String::as_str)) {
        lines.push(format!("Recursive calls of {names} are worked out once for each set of arguments."));
    }
    if has_classes {
        lines.push("With `up_to`, each way is turned into the least form that its moves allow, and the different forms are counted.".to_owned());
    }
    if merges {
        let mut weighing = survey::<Best<false>>(worker, start, Goal::Results)?;
        // What is added to may be text or a list, which stays in the state.
        for variable in weighing.variables.iter_mut().filter(|it| it.need == Need::Total && weighing.is_flat)
        {
            variable.need = Need::All;
        }
        if let Some(names) =
            listed(with(&weighing, Need::Total).iter().map(|variable| variable.name.as_str()))
        {
            lines.push(format!("For `tally`, `mean`, `min` and `max`, {names} is a running total, carried beside the state at little cost."));
        }
        let extra: Vec<_> = with(&weighing, Need::All)
            .into_iter()
            .filter(|variable| kept.iter().all(|other| other.name != variable.name))
            .collect();
        if !extra.is_empty() {
            lines.push("Questions about the result merge less, because their states also hold:".to_owned());
            lines.extend(extra.iter().map(reason));
        }
    }
    Ok(lines)
}

fn reason(variable: &Variable) -> String {
    let Some(span) = &variable.used_at else { return format!("  `{}`", variable.name) };
    format!("  `{}`, which line {} reads: {}", variable.name, span.line(), source_line(span))
}

fn source_line(span: &Span) -> &str {
    span.file.text.lines().nth(span.line() - 1).unwrap_or_default().trim()
}

pub fn at_line(span: &Span) -> String {
    format!("line {}: {}", span.line(), source_line(span))
}

fn listed<'n>(names: impl Iterator<Item = &'n str>) -> Option<String> {
    let mut names: Vec<_> = names.map(|name| format!("`{name}`")).collect();
    let last = names.pop()?;
    Some(if names.is_empty() { last } else { format!("{} or {last}", names.join(", ")) })
}

pub fn several(count: impl ToString, noun: &str) -> String {
    let count = grouped(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// A number with commas, or its size if it is too long to read.
fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    if digits.len() > 18 {
        return format!("{}.{} x 10^{}", &digits[..1], &digits[1..2], digits.len() - 1);
    }
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}
