//! The questions that go through the ways in order and may stop early: `list`, `solve`, and `min` or `max` by
//! one item.
//!
//! Under `up_to` no way is final until all have been seen. So at the first way that has a class, each of these
//! lets the search try, and then turns to the whole tally instead.

use std::cmp::Ordering;
use std::ops::ControlFlow;

use hashbrown::hash_map::{Entry, HashMap};
use ways_machine::keys::Policy;
use ways_machine::{Checkpoint, Halt};
use ways_runtime::{Value, ops};

use super::plan;
use super::race::{Rival, Turn, race};
use super::weighing::{Row, results, rows, sorted, unbounded, with_classes};
use crate::ending::Goal;
use crate::packed::{Packed, Repeats};
use crate::runs::{Explorer, Flow, Harvest, Runs};
use crate::walk::{Effort, Extent, Guide, Reach};
use crate::worker::{Crew, Quit, Worker};
use crate::{Extreme, Method, Shown};

/// Among ways that tie under `--by`, the least result is shown, if there are no more of them than this.
pub(super) const MOST_TIES: usize = 100_000;

/// Makes an item of each way's result. `None` stands for a way that has a class.
pub(super) struct Each<F>(pub F);

impl<T: Send, F: Fn(&mut Worker<'_>, &Explorer, Value) -> Result<T, Halt> + Sync> Harvest for Each<F> {
    type Item = Option<T>;

    #[inline]
    fn reap(
        &self,
        worker: &mut Worker<'_>,
        explorer: &Explorer,
        result: Value,
    ) -> Result<Option<Option<T>>, Halt> {
        Ok(Some(if worker.machine.symmetry().is_some() {
            None
        } else {
            Some(self.0(worker, explorer, result)?)
        }))
    }
}

pub(super) fn class_rows(worker: &mut Worker<'_>, start: &Checkpoint) -> Result<Vec<Row>, Halt> {
    worker.give_turn_for_classes()?;
    rows(worker, start)
}

fn stop_if(is_enough: bool) -> Result<ControlFlow<()>, Halt> {
    Ok(if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
}

pub(super) fn list(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    wants_data: bool,
    each: &mut dyn FnMut(Option<&Shown>) -> ControlFlow<()>,
) -> Result<(), Halt> {
    let (listed, mut has_classes) = (std::cell::Cell::new(0_u64), false);
    let mut receive = |_: &mut Worker<'_>, way: Option<Option<Shown>>| {
        has_classes = matches!(way, Some(None));
        listed.set(listed.get() + u64::from(way.is_some()));
        stop_if(has_classes || each(way.flatten().as_ref()).is_break())
    };
    let mut rival = Rival::guiding(worker, Goal::Exist);
    let turn = |worker: &mut Worker<'_>, picks: u64| {
        // While ways keep coming, a guide could save little, and would take memory.
        let guide = if listed.take() > picks / 256 { None } else { rival.try_guide(worker, start, picks)? };
        Ok(guide.map_or(Turn::<()>::Nothing, Turn::Guide))
    };
    let _ = race(
        worker,
        start,
        &Each(|worker: &mut Worker<'_>, _: &Explorer, result| worker.show_way(result, wants_data)),
        &mut receive,
        turn,
    )?;
    let rows = if has_classes { class_rows(worker, start)? } else { Vec::new() };
    worker.find_witnesses(start, rows.iter().map(|row| &row.result))?;
    for Row { result, weight } in rows {
        let shown = worker.show_packed(start, &result, wants_data)?;
        let classes = usize::try_from(weight.to_rational().numerator()).unwrap_or(usize::MAX);
        if (0..classes).any(|_| each(Some(&shown)).is_break()) {
            break;
        }
    }
    Ok(())
}

/// Whether there is any way.
pub fn exists(worker: &mut Worker<'_>, start: &Checkpoint) -> Result<bool, Halt> {
    Ok(plan::first_results(worker, start, 1)?.is_none_or(|results| !results.is_empty()))
}

/// At most `limit` different results, packed and sorted, and whether there are more.
pub fn solve(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    limit: Option<usize>,
) -> Result<(Vec<Packed>, bool), Halt> {
    let enough = if worker.machine.has_constant_result() {
        Some(1)
    } else {
        limit.and_then(|limit| limit.checked_add(1))
    };
    let mut results =
        match enough.map(|enough| plan::first_results(worker, start, enough)).transpose()?.flatten() {
            Some(results) => results,
            None => results(worker, start)?,
        };
    let has_more = limit.is_some_and(|limit| results.len() > limit);
    results.truncate(limit.unwrap_or(usize::MAX));
    Ok((results, has_more))
}

/// The first few different results, or all of them if the walk gets there sooner. `None` under `up_to`.
pub(super) fn first_results(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    enough: usize,
) -> Result<Option<Vec<Packed>>, Halt> {
    let harvest = Each(|worker: &mut Worker<'_>, _: &Explorer, result| {
        Ok((worker.canonical(result, Vec::new())?, worker.packed(result)?))
    });
    let (mut found, mut has_classes) = (HashMap::new(), false);
    let mut receive = |worker: &mut Worker<'_>, way: Option<Option<(Vec<u8>, Vec<u8>)>>| {
        has_classes = matches!(way, Some(None));
        if let Some((name, result)) = way.flatten()
            && let Entry::Vacant(place) = found.entry(name)
        {
            worker.sight_packed(place.insert(result));
        }
        stop_if(has_classes || found.len() == enough)
    };
    let (mut guiding, mut tallying) = (Rival::guiding(worker, Goal::Exist), Tallying::new(worker, enough));
    let turn = |worker: &mut Worker<'_>, picks| {
        if let Some(rows) = tallying.attempt(worker, start, picks)? {
            return Ok(Err(rows));
        }
        guiding.try_guide(worker, start, picks).map(Ok)
    };
    let mut outcome = race(worker, start, &harvest, &mut receive, {
        let mut turn = turn;
        move |worker, picks| {
            Ok(match turn(worker, picks)? {
                Ok(None) => Turn::Nothing,
                other => Turn::Answer(other),
            })
        }
    })?;
    // The guided runs start afresh, so that how far the threads had got makes no difference.
    if let Err(Ok(guide)) = outcome {
        let (mut runs, mut crew, mut picks) =
            (Runs::new(&harvest, guide), Crew::new(worker, start), 1_u64 << 16);
        outcome = loop {
            match runs.advance(&mut crew, picks, &mut receive)? {
                Flow::Paused => picks = picks.saturating_mul(4),
                flow => break Ok(flow),
            }
            crew.first.give_turn(picks / 4, true)?;
            if let Some(rows) = tallying.attempt(crew.first, start, picks)? {
                break Err(Err(rows));
            }
        };
    }
    if let Err(Err(rows)) = outcome {
        return Ok(Some(rows.into_iter().map(|row| row.result).collect()));
    } else if has_classes {
        return worker.give_turn_for_classes().map(|()| None);
    }
    worker.machine.restore(start);
    worker.sorted_results(found.into_values(), Repeats::Keep).map(Some)
}

/// Attempts at the whole tally, for when a few results have very many ways.
struct Tallying {
    policy: Policy,
    enough: usize,
    was_merging: bool,
    is_out: bool,
}

impl Tallying {
    fn new(worker: &Worker<'_>, enough: usize) -> Tallying {
        Tallying {
            enough,
            policy: Policy::new(Goal::Results.demand()),
            was_merging: false,
            is_out: worker.method == Some(Method::Brute),
        }
    }

    fn attempt(
        &mut self,
        worker: &mut Worker<'_>,
        start: &Checkpoint,
        picks: u64,
    ) -> Result<Option<Vec<Row>>, Halt> {
        if self.is_out {
            return Ok(None);
        }
        let most_picks = Rival::share(picks, self.was_merging);
        let outcome =
            worker.learning(start, &mut self.policy, Goal::Results, most_picks, |worker, origin| {
                worker.notes.enough_results = Some(self.enough);
                worker.measure::<Reach>(origin, Goal::Results, Effort::WhileMerging)
            });
        self.was_merging = worker.notes.was_merging;
        self.is_out = !matches!(outcome, Err(Quit::OutOfPicks));
        match outcome {
            Ok((endings, _)) if !endings.are_endless => with_classes(worker, start, Goal::Results, endings)
                .and_then(|all| sorted(worker, &all))
                .map(Some),
            // An error is left to the runs, which know their picks, or may stop before it.
            Err(Quit::Halt(halt @ (Halt::Lesson(_) | Halt::Cancelled))) => Err(halt),
            _ => Ok(None),
        }
    }
}

/// The packed result whose item `index` is the least or the greatest.
pub(super) fn extreme_by(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    which: Extreme,
    index: i64,
) -> Result<Option<Packed>, Halt> {
    let harvest = Each(|worker: &mut Worker<'_>, _: &Explorer, result| {
        worker.item(result, index).and_then(|_| worker.packed(result))
    });
    let mut leader = Leader::new(start, index, which);
    let mut has_classes = false;
    let mut rival = Rival::guiding(worker, Goal::Item(index));
    if which == Extreme::Least {
        rival.extent = Extent::ToLeast;
    }
    let turn = |worker: &mut Worker<'_>, picks| {
        let guide = rival.try_graph(worker, start, picks, |worker, origin, graph| match which {
            Extreme::Least => Ok(Guide::to_best::<false>(worker, &graph, &origin.total)?),
            Extreme::Greatest => Ok(Guide::to_best::<true>(worker, &graph, &origin.total)?),
        })?;
        Ok(guide.map_or(Turn::Nothing, Turn::Answer))
    };
    let mut receive = |worker: &mut Worker<'_>, way: Option<Option<Packed>>| {
        has_classes = matches!(way, Some(None));
        way.flatten()
            .map_or(Ok(()), |result| leader.consider(worker, result))
            .and_then(|()| stop_if(has_classes))
    };
    if let Err(guide) = race(worker, start, &harvest, &mut receive, turn)? {
        if guide.is_none() {
            return unbounded(worker, which == Extreme::Greatest).map(Some);
        }
        let mut ties = 0;
        Runs::new(&harvest, guide).advance(&mut Crew::new(worker, start), u64::MAX, &mut |worker, way| {
            ties += usize::from(way.is_some());
            receive(worker, way).and_then(|_| stop_if(ties == MOST_TIES))
        })?;
    }
    for row in if has_classes { class_rows(worker, start)? } else { Vec::new() } {
        leader.consider(worker, row.result)?;
    }
    Ok(leader.best)
}

pub(super) struct Leader<'l> {
    start: &'l Checkpoint,
    index: i64,
    wanted: Ordering,
    pub best: Option<Packed>,
}

impl<'l> Leader<'l> {
    pub fn new(start: &'l Checkpoint, index: i64, which: Extreme) -> Self {
        let wanted = if which == Extreme::Least { Ordering::Less } else { Ordering::Greater };
        Leader { start, index, wanted, best: None }
    }

    pub fn consider(&mut self, worker: &mut Worker<'_>, packed: Packed) -> Result<(), Halt> {
        worker.machine.restore(self.start);
        let result = worker.machine.unpack(&packed)?;
        let item = worker.item(result, self.index)?;
        if let Some(best) = &self.best {
            let best = worker.machine.unpack(best)?;
            let (best_item, heap) = (worker.item(best, self.index)?, &worker.machine.heap);
            match ops::rank(heap, item, best_item) {
                Ordering::Equal if ops::rank(heap, result, best).is_lt() => {}
                order if order == self.wanted => {}
                _ => return Ok(()),
            }
        }
        if worker.is_time_to_sight() {
            worker.sight(result);
        }
        self.best = Some(packed);
        Ok(())
    }
}
