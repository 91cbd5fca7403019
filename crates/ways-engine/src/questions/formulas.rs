//! `mean` and `tally` with a parameter left open. Only the graph can answer them, since its odds may be formulas.

use std::collections::BTreeMap;

use ways_machine::keys::Policy;
use ways_machine::{Checkpoint, Halt};
use ways_math::formulas::Formula;
use ways_runtime::{ExceptionType, Fault};

use super::weighing::by_graph;
use crate::answers::{Method, Open};
use crate::walk::{Graph, Origin};
use crate::worker::{Goal, Packed, Worker};

/// A result of a tally.
pub enum Outcome {
    Plain(Packed),
    Formula(Formula),
}

fn by_open_graph<'p, T>(
    worker: &mut Worker<'p>,
    start: &Checkpoint,
    goal: Goal,
    mut ask: impl FnMut(&mut Worker<'p>, &Origin<'_>, &Graph) -> Result<(T, Formula), Halt>,
) -> Result<Open<T>, Halt> {
    let refuse = |worker: &mut Worker<'_>, kind, message: &str, help: &str| {
        worker.machine.clear_to(start);
        Err(worker.machine.halt(Fault::refuse(kind, message).help(help)))
    };
    if let Some(method @ (Method::Brute | Method::Search)) = worker.method {
        let message = format!("`--method {method}` does not apply to a formula");
        return refuse(worker, ExceptionType::NotImplementedError, &message, "only the walk gives one");
    }
    // The other threads would not know that formulas are wanted.
    let threads = std::mem::replace(&mut worker.threads, 1);
    worker.machine.takes_formulas = true;
    let policy = Policy::new(goal.demand()).for_one_graph();
    let open = by_graph(worker, start, goal, policy, |worker, origin, graph| {
        let (answer, weight) = ask(worker, origin, &graph)?;
        let has_classes = worker.notes.classes.results().next().is_some();
        let survival = worker.notes.saw_chance.then_some(weight);
        Ok((!has_classes).then(|| Open { answer, survival, domain: graph.domain() }))
    });
    worker.threads = threads;
    match open? {
        None => refuse(
            worker,
            ExceptionType::ValueError,
            "a puzzle that uses up_to has no formula",
            "give the parameter a value",
        ),
        Some(open) if open.domain.intervals().is_empty() => refuse(
            worker,
            ExceptionType::ValueError,
            "no one formula holds, since each value from 0 to 1 makes some weight negative",
            "give the parameter a value in place of `--formula`",
        ),
        Some(open) => Ok(open),
    }
}

pub fn mean(worker: &mut Worker<'_>, start: &Checkpoint) -> Result<Open<Option<Formula>>, Halt> {
    by_open_graph(worker, start, Goal::Numbers, |worker, origin, graph| {
        let (weight, sum) = graph.open_expectation(worker, &origin.total)?;
        Ok((sum.over(&weight), weight))
    })
}

/// Results that are formulas come after the others.
pub fn tally(worker: &mut Worker<'_>, start: &Checkpoint) -> Result<Open<Vec<(Outcome, Formula)>>, Halt> {
    by_open_graph(worker, start, Goal::Results, |worker, origin, graph| {
        let Some(arrivals) = graph.open_arrivals(worker, &origin.total)? else {
            return Err(worker.endless(
                "there are infinitely many results",
                "ask for their `mean`, or return one of a few results",
            ));
        };
        let (mut plain, mut open, mut all) = (Vec::new(), BTreeMap::<_, Formula>::new(), Formula::default());
        for (ending, total, weight) in arrivals {
            let ending = graph.endings.key(ending);
            all = all.plus(&weight);
            match worker.formula_of(ending)? {
                Some(result) => {
                    _ = open.entry(result).and_modify(|sum| *sum = sum.plus(&weight)).or_insert(weight)
                }
                None => {
                    plain.push((worker.value_of(ending, &total).and_then(|it| worker.packed(it))?, weight))
                }
            }
        }
        let plain = worker.sorted_rows(plain, |sum, weight| {
            *sum = sum.plus(weight);
            true
        })?;
        let plain = plain.into_iter().map(|(result, weight)| (Outcome::Plain(result), weight));
        let rows = plain.chain(open.into_iter().map(|(result, weight)| (Outcome::Formula(result), weight)));
        let whole = if worker.notes.saw_chance { all.clone() } else { Formula::one() };
        Ok((rows.filter_map(|(result, weight)| Some((result, weight.over(&whole)?))).collect(), all))
    })
}
