//! The questions that need every way, in any order: `count`, `tally`, `min`, `max` and `mean`.

use std::ops::ControlFlow;
use ways_runtime::classes::Nature;

use ways_machine::keys::{Demand, Policy};
use ways_machine::{Checkpoint, Halt};
use ways_math::trial::Threshold;
use ways_math::{Natural, Rational};
use ways_runtime::{Value, ops};

use super::solving::solve;
use crate::answers::{Count, Extreme, Head, Method, Odds};
use crate::brute::{Collector, Flow, Runs};
use crate::numbers::{Amount, Weight};
use crate::race::{
    GraphAttempts, Pacing, Turn, Winner, alike_or, race, rivalry, starts_beyond_runs, walk_alike,
};
use crate::search::{Wanted, results_by_cases};
use crate::walk::{
    Best, Endings, Graph, Measure, Mode, Moment, OnLoops, Origin, Reach, Spread, Ways, learning, measure,
    whole_graph,
};
use crate::worker::{
    AttemptError, Change, Crew, Explorer, Goal, Guide, Notes, Pace, Packed, Rules, Task, Visitor, Worker,
};

/// A puzzle that takes no more work than this is answered by plain runs, which have no cost to start.
const SMALL_WORK: Threshold<u64> = Threshold { usual: 5_000, on_trial: 50 };
/// If the walk shows that the ways are no more than this, they may as well be made one by one.
const FEW_WAYS: u64 = 10_000_000;

/// Packed results, each with its number of ways or its probability.
type Tally = Vec<(Packed, Rational)>;

/// A result, packed, with its weight.
pub struct Row {
    pub result: Packed,
    pub weight: Weight,
}

pub fn count(worker: &mut Worker<'_>, start: &Checkpoint) -> Result<Count, Halt> {
    let endings = weigh::<Ways>(worker, start, Goal::Count, Wanted::Count)?;
    let ways = endings.table.values().first().map_or(Rational::ZERO, |ways| ways.weight().to_rational());
    let ways = Natural::try_from(ways.into_parts().0).unwrap_or_default();
    Ok(if endings.are_endless { Count::Infinite } else { Count::Finite(ways) })
}

/// Follows every run to its end, only for the errors.
pub fn end_all_runs(worker: &mut Worker<'_>, start: &Checkpoint) -> Result<(), Halt> {
    weigh::<Reach>(worker, start, Goal::Exist, Wanted::Count).map(drop)
}

/// The different results in order, with their weights as they are.
pub fn rows(worker: &mut Worker<'_>, start: &Checkpoint) -> Result<Vec<Row>, Halt> {
    let endings = weigh::<Spread>(worker, start, Goal::Results, Wanted::Tally)?;
    match endings.are_endless {
        true if worker.notes.saw_chance => Err(worker.endless(
            "there are infinitely many results",
            "ask for their `mean`, or for the N least with `--limit N`, or return one of a few results, such as who won",
        )),
        true => Err(worker.endless_ways()),
        false => sorted(worker, &endings),
    }
}

/// All the different results in order, packed.
pub fn results(worker: &mut Worker<'_>, start: &Checkpoint) -> Result<Vec<Packed>, Halt> {
    let results = results_if_finite(worker, start)?;
    results.ok_or_else(|| {
        worker.endless("there are infinitely many results", "ask for a few of them, or for the `min`")
    })
}

fn results_if_finite(worker: &mut Worker<'_>, start: &Checkpoint) -> Result<Option<Vec<Packed>>, Halt> {
    let endings = weigh::<Reach>(worker, start, Goal::Results, Wanted::Different)?;
    let rows = (!endings.are_endless).then(|| sorted(worker, &endings)).transpose()?;
    Ok(rows.map(|rows| rows.into_iter().map(|row| row.result).collect()))
}

pub fn count_different(worker: &mut Worker<'_>, start: &Checkpoint) -> Result<Count, Halt> {
    if worker.machine.has_constant_result() {
        return Ok(Count::Finite(solve(worker, start, None)?.0.len().into()));
    }
    Ok(results_if_finite(worker, start)?.map_or(Count::Infinite, |all| Count::Finite(all.len().into())))
}

/// The different results in order, each with its number of ways or its probability.
pub fn tally(worker: &mut Worker<'_>, start: &Checkpoint) -> Result<Odds<Tally>, Halt> {
    let rows = rows(worker, start)?;
    Ok(odds_of(worker, rows, Weight::default()))
}

/// The `wanted` least rows of a tally that may have infinitely many.
pub fn tally_least(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    wanted: usize,
) -> Result<Odds<Head<Packed>>, Halt> {
    let (mut endings, mut beyond) =
        (weigh::<Spread>(worker, start, Goal::Results, Wanted::Tally)?, Some(Weight::default()));
    let is_endless = endings.are_endless;
    if is_endless {
        (endings, beyond) = by_graph(
            worker,
            start,
            Goal::Results,
            Policy::new(Demand::Whole).without_guesses(),
            |worker, origin, graph| graph.least_results(worker, &origin.total, wanted),
        )?;
    }
    let rows = sorted(worker, &endings)?;
    let Odds { answer: mut rows, survival, .. } = odds_of(worker, rows, beyond.clone().unwrap_or_default());
    let others =
        rows.split_off(wanted.min(rows.len())).into_iter().fold(Rational::ZERO, |sum, row| sum + row.1);
    let rest = beyond.map(|beyond| match &survival {
        Some(survival) if !beyond.is_zero() => others + beyond.to_rational() / survival,
        _ => others,
    });
    Ok(Odds { answer: Head { rows, rest }, survival, endless: None })
}

/// Hands the puzzle's whole graph to a question that needs one.
pub fn by_graph<'p, T>(
    worker: &mut Worker<'p>,
    start: &Checkpoint,
    goal: Goal,
    mut policy: Policy,
    mut ask: impl FnMut(&mut Worker<'p>, &Origin<'_>, Graph) -> Result<T, Halt>,
) -> Result<T, Halt> {
    let outcome = learning(worker, start, &mut policy, goal, u64::MAX, |worker, origin| {
        let graph = whole_graph(worker, origin, goal)?;
        Ok(ask(worker, origin, graph)?)
    });
    outcome.map_err(|error| match error {
        AttemptError::Halt(halt) => halt,
        AttemptError::Hopeless | AttemptError::OutOfPicks => worker.too_many_states(None),
    })
}

/// `all` is the weight of the ways that are in no row.
fn odds_of(worker: &Worker<'_>, rows: Vec<Row>, mut all: Weight) -> Odds<Tally> {
    rows.iter().filter(|_| worker.notes.saw_chance).for_each(|row| all.add(&row.weight));
    let survival = worker.notes.saw_chance.then(|| all.to_rational());
    let given_survival = |weight: Weight| match &survival {
        Some(_) if weight.parts().1 == all.parts().1 => {
            Rational::from_parts(weight.parts().0.clone().into(), all.parts().0.clone())
        }
        Some(survival) => weight.to_rational() / survival,
        None => weight.to_rational(),
    };
    let answer = rows.into_iter().map(|row| (row.result, given_survival(row.weight))).collect();
    Odds { answer, survival, endless: None }
}

/// The packed result. If the results have no bound, it is an infinite float, and the worker says so.
pub fn extreme(worker: &mut Worker<'_>, start: &Checkpoint, which: Extreme) -> Result<Option<Packed>, Halt> {
    let found = match which {
        Extreme::Least => best::<false>(worker, start)?,
        Extreme::Greatest => best::<true>(worker, start)?,
    };
    let value = found.as_ref().map(|found| worker.machine.unpack(found)).transpose()?;
    // The methods rank objects by their fields, so an order of the puzzle's own has to see all of them.
    if value.is_some_and(|value| worker.holds_nature(value, Nature::OWN_ORDER)) {
        let all = results(worker, start)?;
        return worker.extreme_of(&all, which).map(Some);
    }
    Ok(found)
}

fn best<const GREATEST: bool>(worker: &mut Worker<'_>, start: &Checkpoint) -> Result<Option<Packed>, Halt> {
    let which = if GREATEST { Extreme::Greatest } else { Extreme::Least };
    let endings = weigh::<Best<GREATEST>>(worker, start, Goal::Results, Wanted::Best(which))?;
    let mut rows = sorted(worker, &endings)?.into_iter();
    let best = if GREATEST { rows.next_back() } else { rows.next() }.map(|row| row.result);
    // A result that is no number may sort beyond all the numbers.
    let is_number =
        |worker: &mut Worker<'_>, best| worker.machine.unpack(best).map(|best| best.kind().is_number());
    match &best {
        Some(best) if endings.are_endless && is_number(worker, best)? => {
            unbounded(worker, GREATEST).map(Some)
        }
        _ => Ok(best),
    }
}

/// The packed result of a `max` or a `min` that has no bound.
pub fn unbounded(worker: &mut Worker<'_>, is_greatest: bool) -> Result<Packed, Halt> {
    worker.is_unbounded |= !worker.is_nested();
    let infinity = worker.machine.heap.float(if is_greatest { f64::INFINITY } else { f64::NEG_INFINITY });
    worker.packed(infinity)
}

pub fn mean(worker: &mut Worker<'_>, start: &Checkpoint) -> Result<Odds<Option<Rational>>, Halt> {
    if let Some(odds) = super::games::mean(worker, start)? {
        return Ok(odds);
    }
    let endings = weigh::<Moment>(worker, start, Goal::Numbers, Wanted::Mean)?;
    if endings.are_endless {
        return Err(worker.endless_ways());
    }
    let mut all = Moment::default();
    endings.table.values().iter().for_each(|moment| all.add_along(moment, None, &Change::NONE));
    let found = all.totals().pop();
    let survival = found.as_ref().filter(|_| worker.notes.saw_chance).map(|(_, weight)| weight.to_rational());
    Ok(Odds { answer: found.map(|(mean, _)| mean.to_rational()), survival, endless: None })
}

/// Sorts the results, and makes one row of those that are equal.
pub fn sorted<M: Measure>(worker: &mut Worker<'_>, endings: &Endings<M>) -> Result<Vec<Row>, Halt> {
    let mut found: Vec<(Value, &[u8], Weight)> = Vec::new();
    for (ending, measure) in endings.table.iter() {
        for (total, weight) in measure.totals() {
            found.push((worker.value_of(ending, &total)?, ending, weight));
        }
    }
    // Among equal results, the bytes decide which is shown, so that the order of arrival does not.
    let rank = |a: Value, b: Value| ops::rank(&worker.machine.heap, a, b);
    found.sort_by(|a, b| rank(a.0, b.0).then_with(|| a.1.cmp(b.1)));
    found.dedup_by(|later, first| rank(later.0, first.0).is_eq().then(|| first.2.add(&later.2)).is_some());
    found.into_iter().map(|(value, _, weight)| Ok(Row { result: worker.packed(value)?, weight })).collect()
}

fn weigh<M: OnLoops>(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    goal: Goal,
    wanted: Wanted,
) -> Result<Endings<M>, Halt> {
    if let Some(endings) = super::games::weigh(worker, start, goal)? {
        return Ok(endings);
    } else if worker.method.is_none()
        && !starts_beyond_runs(worker, start)
        && let Some(endings) = if_small(worker, start, goal)?
    {
        return with_classes(worker, start, goal, endings);
    }
    weigh_by_race(worker, start, (goal, wanted), |worker| {
        let endings = match worker.method {
            Some(Method::Brute) => one_by_one(worker, start, goal, None)?,
            _ => by_walk(worker, start, goal)?,
        };
        with_classes(worker, start, goal, endings)
    })
}

/// The measure of each ending, for a question that needs every way.
fn weigh_by_race<'p, M: OnLoops>(
    worker: &mut Worker<'p>,
    start: &Checkpoint,
    question: (Goal, Wanted),
    mut by_others: impl FnMut(&mut Worker<'p>) -> Result<Endings<M>, Halt>,
) -> Result<Endings<M>, Halt> {
    match race_to_weigh(worker, start, question, &mut by_others) {
        // Who wins depends on the threads, and each side may meet another error first.
        Err(Halt::Error(_)) if worker.method.is_none() && !worker.is_alone() => {
            worker.notes = Notes::default();
            worker.alone(|worker| race_to_weigh(worker, start, question, by_others))
        }
        outcome => outcome,
    }
}

fn race_to_weigh<'p, M: OnLoops>(
    worker: &mut Worker<'p>,
    start: &Checkpoint,
    (goal, wanted): (Goal, Wanted),
    by_others: impl FnMut(&mut Worker<'p>) -> Result<Endings<M>, Halt>,
) -> Result<Endings<M>, Halt> {
    let demand = (wanted != Wanted::Count).then_some(goal.demand());
    let by_search =
        |worker: &mut Worker<'p>, pace: &mut Pace| results_by_cases(worker, start, pace, demand, wanted);
    let by_alike = |worker: &mut Worker<'p>| {
        walk_alike(worker, start, goal, |worker, origin| {
            Ok(measure(worker, origin, goal, Mode::WhileMerging)?.0)
        })
    };
    alike_or(worker, start, by_alike, |worker| {
        match rivalry(worker, start, Pacing::Steady, by_search, by_others)? {
            Winner::Search(found) => {
                worker.notes.saw_chance |= found.iter().any(|(_, weight)| matches!(weight, Weight::Ratio(_)));
                let rows = found.iter().map(|(result, weight)| (&result[..], Some(weight.clone())));
                with_results(worker, start, goal, Endings::default(), rows)
            }
            Winner::Others(endings) => Ok(endings),
        }
    })
}

/// Adds one way for each class under `up_to`.
pub fn with_classes<M: Measure>(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    goal: Goal,
    endings: Endings<M>,
) -> Result<Endings<M>, Halt> {
    let classes = std::mem::take(&mut worker.notes.classes);
    with_results(worker, start, goal, endings, classes.results().map(|result| (result, None)))
}

/// Adds packed results, each with its weight. `None` is 1.
pub fn with_results<'r, M: Measure>(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    goal: Goal,
    mut endings: Endings<M>,
    results: impl Iterator<Item = (&'r [u8], Option<Weight>)>,
) -> Result<Endings<M>, Halt> {
    let mut ending = Vec::new();
    for (result, weight) in results {
        worker.machine.restore(start);
        ending.clear();
        let result = worker.machine.unpack(result)?;
        let change = worker.ending(goal, result, &mut ending)?;
        endings.add(worker, (goal, &ending), &M::one(), weight.as_ref(), &change)?;
    }
    worker.machine.restore(start);
    Ok(endings)
}

struct Adder<M> {
    goal: Goal,
    endings: Endings<M>,
    ending: Vec<u8>,
}

impl<M: Measure> Visitor for Adder<M> {
    fn way(
        &mut self,
        worker: &mut Worker<'_>,
        explorer: &Explorer,
        result: Value,
    ) -> Result<(), AttemptError> {
        self.ending.clear();
        if let Some(change) = worker.end_way(self.goal, result, &mut self.ending)? {
            self.endings.add(worker, (self.goal, &self.ending), &M::one(), explorer.factor(), &change)?;
        }
        Ok(())
    }
}

fn if_small<M: Measure>(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    goal: Goal,
) -> Result<Option<Endings<M>>, Halt> {
    let (mut explorer, mut adder) =
        (Explorer::default(), Adder { goal, endings: Endings::default(), ending: Vec::new() });
    worker.notes = Notes::default();
    worker.machine.restore(start);
    let (stop, until) = (worker.advance()?, worker.machine.work + SMALL_WORK.get());
    worker.notes.most_orbit_work = until;
    let begun = explorer.begin(worker, Rules::default(), stop, &Task::default(), &mut adder);
    let outcome = begun.and_then(|()| explorer.explore(worker, Rules::default(), &mut adder, until));
    worker.notes.most_orbit_work = u64::MAX;
    match outcome {
        Err(AttemptError::Halt(Halt::Cancelled)) => worker.machine.check_wanted().map(|()| None),
        Err(AttemptError::Halt(halt)) => Err(worker.with_picks(start, &explorer.choices(), halt)),
        is_done => Ok(matches!(is_done, Ok(true)).then_some(adder.endings)),
    }
}

/// Each way as its ending, its weight and its total.
struct Ended(Goal);

impl Collector for Ended {
    type Item = (Vec<u8>, Option<Weight>, Amount);

    fn collect(
        &self,
        worker: &mut Worker<'_>,
        explorer: &Explorer,
        result: Value,
    ) -> Result<Option<Self::Item>, Halt> {
        let mut ending = Vec::new();
        let change = worker.end_way(self.0, result, &mut ending)?;
        Ok(change.map(|change| (ending, explorer.factor().cloned(), change.by)))
    }
}

fn one_by_one<M: Measure>(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    goal: Goal,
    guide: Option<Guide>,
) -> Result<Endings<M>, Halt> {
    let mut endings = Endings::default();
    worker.notes = Notes::default();
    Runs::new(&Ended(goal), guide).advance(&mut Crew::new(worker, start), u64::MAX, &mut |worker, way| {
        if let Some((ending, factor, by)) = way {
            endings.add(worker, (goal, &ending), &M::one(), factor.as_ref(), &Change { keeps: false, by })?;
        }
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(endings)
}

fn by_walk<M: OnLoops>(worker: &mut Worker<'_>, start: &Checkpoint, goal: Goal) -> Result<Endings<M>, Halt> {
    let (mut policy, mut may_guide) = (Policy::new(goal.demand()).with_guesses(), true);
    loop {
        let outcome = learning(worker, start, &mut policy, goal, u64::MAX, |worker, origin| {
            let is_wary = may_guide && origin.codec.policy().keeps_for_result();
            measure::<M>(worker, origin, goal, if is_wary { Mode::WhileMerging } else { Mode::Full })
        });
        match outcome {
            Ok((endings, _)) => return Ok(endings),
            Err(AttemptError::Halt(Halt::Error(diagnostic))) => {
                return Err(locate(worker, start, goal, policy, Halt::Error(diagnostic)));
            }
            Err(AttemptError::Halt(halt)) => return Err(halt),
            // What the result needs keeps the states apart. Without it they may merge, and show the few ways.
            Err(AttemptError::Hopeless | AttemptError::OutOfPicks) => {
                let guide = GraphAttempts::guiding(worker, Goal::Exist).try_guide(worker, start, u64::MAX)?;
                let is_short = |guide: &Guide| matches!(&guide.ways, Some(Weight::Whole(ways)) if *ways <= Natural::from(FEW_WAYS));
                if let Some(guide) = guide.filter(is_short) {
                    return one_by_one(worker, start, goal, Some(guide));
                }
                may_guide = false;
            }
        }
    }
}

/// Ends each way, only to see whether that raises an error.
struct Checked(Goal);

impl Collector for Checked {
    type Item = ();
    const NEEDS_ODDS: bool = false;

    fn collect(&self, worker: &mut Worker<'_>, _: &Explorer, result: Value) -> Result<Option<()>, Halt> {
        worker.end_way(self.0, result, &mut Vec::new()).map(|_| None)
    }
}

/// Layers do not remember how they got to a state, so the run that failed is looked for again, for its picks.
pub fn locate(worker: &mut Worker<'_>, start: &Checkpoint, goal: Goal, policy: Policy, error: Halt) -> Halt {
    const MOST_PICKS: u64 = 200_000_000;
    let mut attempts = GraphAttempts::new(worker, goal, policy.without_summaries());
    worker.notes = Notes::default();
    let turn = |worker: &mut Worker<'_>, picks| {
        let is_searched = attempts.try_graph(worker, start, picks, |_, _, _| Ok(()))?.is_some();
        Ok(if is_searched || picks > MOST_PICKS { Turn::Answer(()) } else { Turn::Nothing })
    };
    match race(worker, start, &Checked(goal), &mut |_, _| Ok(ControlFlow::Continue(())), turn) {
        Err(located @ Halt::Error(_)) => located,
        Ok(Ok(Flow::Finished | Flow::Stopped | Flow::Paused) | Err(())) | Err(_) => error,
    }
}
