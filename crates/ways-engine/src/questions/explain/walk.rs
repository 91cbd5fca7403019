//! What `explain` says about the walk.

use ways_machine::keys::{Need, Policy, Variable};
use ways_machine::{Checkpoint, Halt};
use ways_math::words::{grouped, several};

use crate::answers::{Extreme, Query, listed, source_line};
use crate::numbers::Weight;
use crate::questions::weighing::locate;
use crate::walk::{Best, Mode, Moment, OnLoops, Reach, Spread, Statistics, Ways, learning, measure};
use crate::worker::{AttemptError, Goal, Worker};
use ways_machine::folds::Kept;

/// About a second of work.
pub const MOST_WORK: u64 = 12_000_000;

pub struct Survey {
    /// `None` if the walk did not get to the end.
    pub statistics: Option<Statistics>,
    is_flat: bool,
    /// Whether a limit stopped it, perhaps before it had learnt what a state needs.
    is_cut_short: bool,
    ways: Option<Weight>,
    variables: Vec<Variable>,
    summarised: Vec<String>,
    rows: Vec<Kept>,
    is_in_parts: bool,
    guesses: bool,
}

pub fn survey_for(worker: &mut Worker<'_>, start: &Checkpoint, query: Query) -> Result<Survey, Halt> {
    let goal = match query {
        Query::Extreme(_, Some(index)) => Goal::Item(index),
        _ => Goal::Results,
    };
    match query {
        Query::Count | Query::List | Query::Sample => survey::<Ways>(worker, start, Goal::Exist),
        Query::CountDifferent | Query::Solve(_) => survey::<Reach>(worker, start, goal),
        Query::Tally => survey::<Spread>(worker, start, goal),
        Query::Mean | Query::Strategy(_) => survey::<Moment>(worker, start, Goal::Numbers),
        Query::Extreme(Extreme::Least, _) => survey::<Best<false>>(worker, start, goal),
        Query::Extreme(Extreme::Greatest, _) => survey::<Best<true>>(worker, start, goal),
    }
}

fn survey<M: OnLoops>(worker: &mut Worker<'_>, start: &Checkpoint, goal: Goal) -> Result<Survey, Halt> {
    let (program, mut policy, mut variables) =
        (worker.machine.program(), Policy::new(goal.demand()).with_guesses(), Vec::new());
    worker.machine.most_work = worker.machine.work + 2 * MOST_WORK;
    let outcome = learning(worker, start, &mut policy, goal, MOST_WORK, |worker, origin| {
        let measured = measure::<M>(worker, origin, goal, Mode::WhileMerging);
        variables = origin.codec.variables(program);
        measured
    });
    worker.machine.most_work = u64::MAX;
    let summarised = policy.summarised().map(|code| program.name_of(code).to_owned()).collect();
    let mut survey = Survey {
        statistics: None,
        is_flat: false,
        is_cut_short: false,
        ways: None,
        variables,
        summarised,
        rows: policy.rows(program),
        is_in_parts: policy.manner().is_in_parts(),
        guesses: policy.guesses(),
    };
    match outcome {
        Ok((endings, statistics)) => {
            let ways = endings.table.values().first().filter(|_| goal == Goal::Exist);
            let totals = ways.and_then(|measure| measure.totals().pop());
            (survey.statistics, survey.ways) = (Some(statistics), totals.map(|(_, weight)| weight));
        }
        Err(AttemptError::Hopeless) => {
            survey.is_flat = true;
            // What is added to may be text or a list, which stays in the state.
            survey
                .variables
                .iter_mut()
                .filter(|it| it.need == Need::Total)
                .for_each(|it| it.need = Need::All);
        }
        Err(AttemptError::OutOfPicks) => {}
        Err(AttemptError::Halt(Halt::Limit(_))) => survey.is_cut_short = true,
        Err(AttemptError::Halt(error @ Halt::Error(_))) => {
            return Err(locate(worker, start, goal, policy, error));
        }
        Err(AttemptError::Halt(halt)) => return Err(halt),
    }
    Ok(survey)
}

pub fn explain_walk(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    query: Query,
    survey: Survey,
) -> Result<Vec<String>, Halt> {
    let (has_classes, has_chance, was_merging) =
        (worker.notes.classes.is_used(), worker.notes.saw_chance, worker.notes.was_merging);
    let merging = match &survey.statistics {
        Some(found) if found.recurs => Some(format!(
            "Method: the walk. The runs pass through {}, some after different numbers of picks, so all are kept and each is worked out once.",
            several(found.states, "state")
        )),
        Some(found) if found.arrivals >= found.states || !survey.summarised.is_empty() => {
            let ways = match &survey.ways {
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
        None if was_merging && !survey.is_flat => Some(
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

    if survey.is_in_parts {
        lines.push(
            "A pick with very many options is made in parts: item by item, or digit by digit.".to_owned(),
        );
    }
    let is_kept = |variable: &&Variable| {
        !matches!(variable.need, Need::Nothing | Need::Total | Need::Folded | Need::Rows)
    };
    let kept: Vec<Variable> = survey.variables.iter().filter(is_kept).cloned().collect();
    let whole = || survey.rows.iter().filter(|row| row.is_whole && !row.is_variable);
    if !kept.is_empty() || whole().next().is_some() {
        lines.push("A state is made of:".to_owned());
        lines.extend(kept.iter().map(reason));
        lines.extend(whole().map(|row| {
            format!(
                "  {}, which line {} needs whole: {}",
                row.what,
                row.places[0].line(),
                source_line(&row.places[0])
            )
        }));
    }
    for row in survey.rows.iter().filter(|row| !row.is_whole) {
        lines.push(format!("Of {}, a state keeps only what is needed for:", row.what));
        lines.extend(
            row.places.iter().map(|place| format!("  line {}: {}", place.line(), source_line(place))),
        );
    }
    if survey.guesses {
        lines.push("One of those lines needs a value that is known only at the end. The walk is made once for each that matters.".to_owned());
    }
    if !merges && (!kept.is_empty() || survey.rows.iter().any(|row| row.is_whole)) {
        lines.push("What holds all the earlier picks keeps runs apart. A list can be left out if it only grows at its end, and each clue goes through it in order.".to_owned());
    } else if !merges && !survey.is_cut_short && survey.rows.is_empty() {
        lines.push("All is chosen in one pick, so there is nothing to merge. Choose the parts one by one, and check each clue as early as you can.".to_owned());
    }
    let names =
        |survey: &Survey, need| listed(with(survey, need).iter().map(|variable| variable.name.as_str()));
    // A walk that has not got to the end may not have met the clue.
    if let Some(names) =
        names(&survey, Need::Nothing).filter(|_| survey.statistics.is_some() || survey.is_flat)
    {
        lines.push(match query {
            Query::Count if has_chance => format!("No clue reads {names}, so `sample` leaves that out."),
            Query::Count => format!("No clue reads {names}, so `count` leaves that out."),
            _ => format!("The states leave out {names}."),
        });
    }
    if let Some(names) = names(&survey, Need::Total) {
        lines.push(format!("{names} is a running total, carried beside the state at little cost."));
    }
    if let Some(names) = listed(survey.summarised.iter().map(String::as_str)) {
        lines.push(format!("Recursive calls of {names} are worked out once for each set of arguments."));
    }
    if has_classes {
        lines.push("With `up_to`, each way is turned into the least form that its moves allow, and the different forms are counted.".to_owned());
    }
    if merges && query == Query::Count && survey.statistics.is_some() {
        let weighing = self::survey::<Best<false>>(worker, start, Goal::Results)?;
        if let Some(names) = names(&weighing, Need::Total) {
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
    let extent = match variable.need {
        Need::Capped(cap) | Need::CappedTotal(cap) => format!(" up to {cap}"),
        _ => String::new(),
    };
    format!("  `{}`{extent}, which line {} reads: {}", variable.name, span.line(), source_line(span))
}
