//! For each question, the race between the search and the other methods.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashMap;
use ways_machine::keys::Demand;
use ways_machine::{Checkpoint, Halt};
use ways_math::trial::{self, Threshold};

use super::listing::{self, Leader, MOST_TIES};
use super::sampling;
use super::weighing::with_results;
use crate::ending::Goal;
use crate::packed::{Packed, Repeats};
use crate::search::{Pace, Pacing, Pass, Search, Searched, Wanted, Winner, rivalry, search};
use crate::walk::{Dice, Endings, Measure};
use crate::weight::Weight;
use crate::worker::{Notes, Worker};
use crate::{Extreme, Method, Shown};

/// After plain runs have listed this many ways, the search no longer takes over.
const MOST_REMEMBERED: Threshold<usize> = Threshold { usual: 1 << 16, on_trial: 300 };
/// How far the search has to be ahead, beyond twice as many ways, to take over.
const CLEAR_LEAD: Threshold<usize> = Threshold { usual: 100, on_trial: 4 };

type Listener<'l> = &'l mut dyn FnMut(Option<&Shown>) -> ControlFlow<()>;

/// The measure of each ending, for a question that needs every way.
pub(super) fn weigh<'p, M: Measure>(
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

fn race_to_weigh<'p, M: Measure>(
    worker: &mut Worker<'p>,
    start: &Checkpoint,
    (goal, wanted): (Goal, Wanted),
    by_others: impl FnMut(&mut Worker<'p>) -> Result<Endings<M>, Halt>,
) -> Result<Endings<M>, Halt> {
    let demand = (wanted != Wanted::Count).then_some(goal.demand());
    let by_search = |worker: &mut Worker<'p>, pace: &mut Pace| {
        search(worker, start, pace, demand, |it| it.results(wanted))
    };
    match rivalry(worker, start, Pacing::Steady, by_search, by_others)? {
        Winner::Search(found) => {
            let rows = found.iter().map(|(result, ways)| (&result[..], Some(Weight::Whole(ways.clone()))));
            with_results(worker, start, goal, Endings::default(), rows)
        }
        Winner::Others(endings) => Ok(endings),
    }
}

/// For a question whose answer depends on the order in which a method finds the ways.
fn by_rounds<'p, T: Send>(
    worker: &mut Worker<'p>,
    start: &Checkpoint,
    demand: Demand,
    by_search: impl FnOnce(&mut Search<'_, 'p>) -> Searched<T> + Send,
    by_others: impl FnMut(&mut Worker<'p>) -> Result<T, Halt>,
) -> Result<Winner<T, T>, Halt> {
    let by_search =
        |worker: &mut Worker<'p>, pace: &mut Pace| search(worker, start, pace, Some(demand), by_search);
    rivalry(worker, start, Pacing::ByRounds, by_search, by_others)
}

/// The first few different results in order, or all of them. `None` if plain runs find that it uses `up_to`.
pub(super) fn first_results(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    enough: usize,
) -> Result<Option<Vec<Packed>>, Halt> {
    let by_search = |search: &mut Search<'_, '_>| {
        let results = search.different(enough)?;
        search.in_order(results, Repeats::Drop).map(Some)
    };
    let by_others = |worker: &mut Worker<'_>| listing::first_results(worker, start, enough);
    by_rounds(worker, start, Demand::Whole, by_search, by_others).map(Winner::answer)
}

/// The packed result whose item `index` is the least or the greatest.
pub fn extreme_by(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    which: Extreme,
    index: i64,
) -> Result<Option<Packed>, Halt> {
    let by_search = |search: &mut Search<'_, '_>| {
        let mut leader = Leader::new(start, index, which);
        for result in search.best_by_item(which, MOST_TIES)? {
            leader.consider(search.worker, result)?;
        }
        Ok(leader.best)
    };
    let by_others = |worker: &mut Worker<'_>| listing::extreme_by(worker, start, which, index);
    by_rounds(worker, start, Demand::Item(index), by_search, by_others).map(Winner::answer)
}

/// The packed results of independent draws. There are none if there is no way.
pub fn sample(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    how_many: usize,
    seed: u64,
) -> Result<Vec<Packed>, Halt> {
    let by_search = |search: &mut Search<'_, '_>| search.sample(how_many, Dice::new(seed));
    let by_others = |worker: &mut Worker<'_>| sampling::sample(worker, start, how_many, seed);
    by_rounds(worker, start, Demand::Whole, by_search, by_others).map(Winner::answer)
}

/// Plain runs start the list. If the search shows that it finds ways faster, it takes over, and leaves out as
/// many of each result as have been listed.
pub fn list(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    wants_data: bool,
    each: Listener<'_>,
) -> Result<(), Halt> {
    let (mut listed, how_many) = (HashMap::<String, usize>::new(), AtomicUsize::new(0));
    let mut all = None;
    if worker.method != Some(Method::Search) {
        let by_search = |search: &mut Search<'_, '_>| try_listing(search, wants_data, &how_many);
        let by_others = |worker: &mut Worker<'_>| {
            let mut remember = |shown: Option<&Shown>| {
                if let Some(shown) = shown.filter(|_| how_many.fetch_add(1, Relaxed) < MOST_REMEMBERED.get())
                {
                    *listed.entry_ref(&shown.text).or_default() += 1;
                }
                each(shown)
            };
            listing::list(worker, start, wants_data, &mut remember).map(|()| None)
        };
        match by_rounds(worker, start, Demand::Whole, by_search, by_others)? {
            Winner::Search(found) => {
                trial::reach("a list that the search takes over");
                all = found
            }
            Winner::Others(_) => return Ok(()),
        }
    }
    let mut hand_over = |shown: Option<&Shown>| {
        match shown.filter(|_| !listed.is_empty()).and_then(|shown| listed.get_mut(&shown.text)) {
            Some(left @ 1..) => *left -= 1,
            _ => return each(shown),
        }
        ControlFlow::Continue(())
    };
    if let Some(all) = all {
        let _ = all.iter().try_for_each(|shown| hand_over(Some(shown)));
        return Ok(());
    }
    let stream =
        |search: &mut Search<'_, '_>| search.list(wants_data, &mut |shown| Ok(hand_over(shown.as_ref())));
    search(worker, start, &mut Pace::default(), Some(Demand::Whole), stream)
        .map_err(|pass| pass.into_halt(worker))
}

/// All the ways if they are few, or `None` once the search is well ahead of what has been listed.
fn try_listing(
    search: &mut Search<'_, '_>,
    wants_data: bool,
    listed: &AtomicUsize,
) -> Searched<Option<Vec<Shown>>> {
    let (mut found, mut is_ahead) = (Vec::new(), false);
    let check_place =
        || if listed.load(Relaxed) < MOST_REMEMBERED.get() { Ok(()) } else { Err(Pass::Outrun) };
    search.list(wants_data, &mut |shown| {
        found.extend(shown);
        is_ahead = found.len() > 2 * listed.load(Relaxed) + CLEAR_LEAD.get();
        check_place().map(|()| if is_ahead { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    search.check_hazards_met()?;
    check_place().map(|()| (!is_ahead).then_some(found))
}
