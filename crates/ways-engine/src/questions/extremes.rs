//! `min` and `max` by one item of the result, whose other items are a witness.

use std::cmp::Ordering;
use ways_runtime::Fault;
use ways_runtime::classes::Nature;

use std::ops::ControlFlow;

use ways_machine::keys::Demand;
use ways_machine::{Checkpoint, Halt};
use ways_runtime::ops;

use super::listing::{Each, class_rows, stop_if};
use super::weighing::unbounded;
use crate::answers::Extreme;
use crate::brute::Runs;
use crate::race::{GraphAttempts, Turn, by_rounds_in_cases, race};
use crate::search::Search;
use crate::walk::Extent;
use crate::worker::{Crew, Explorer, Goal, Packed, Worker};

/// Among ways that tie under `--by`, the least result is shown, if there are no more of them than this.
const MOST_TIES: usize = 100_000;

/// The packed result whose item `index` is the least or the greatest.
pub fn extreme_by(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    which: Extreme,
    index: i64,
) -> Result<Option<Packed>, Halt> {
    if let Some(results) = super::games::results(worker, start, None)? {
        let mut leader = Leader::new(start, index, which);
        results.into_iter().try_for_each(|result| leader.consider(worker, result))?;
        return Ok(leader.best);
    }
    let by_search = |search: &mut Search<'_, '_>, earlier: Option<Packed>| {
        let mut leader = Leader::new(start, index, which);
        for result in earlier.into_iter().chain(search.best_by_item(which, MOST_TIES)?) {
            leader.consider(search.worker, result)?;
        }
        Ok(ControlFlow::Continue(leader.best))
    };
    let by_others = |worker: &mut Worker<'_>| extreme_by_runs(worker, start, which, index);
    by_rounds_in_cases(worker, start, Demand::Item(index), by_search, by_others)
}

fn extreme_by_runs(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    which: Extreme,
    index: i64,
) -> Result<Option<Packed>, Halt> {
    let collector = Each(|worker: &mut Worker<'_>, _: &Explorer, result| {
        worker.item(result, index).and_then(|_| worker.packed(result))
    });
    let mut leader = Leader::new(start, index, which);
    let mut has_classes = false;
    let mut attempts = GraphAttempts::guiding(worker, Goal::Item(index));
    if which == Extreme::Least {
        attempts.extent = Extent::ToLeast;
    }
    let turn = |worker: &mut Worker<'_>, picks| {
        let guide = attempts.try_graph(worker, start, picks, |worker, origin, graph| match which {
            Extreme::Least => Ok(graph.guide_to_best::<false>(worker, &origin.total)?),
            Extreme::Greatest => Ok(graph.guide_to_best::<true>(worker, &origin.total)?),
        })?;
        Ok(guide.map_or(Turn::Nothing, Turn::Answer))
    };
    let mut receive = |worker: &mut Worker<'_>, way: Option<Option<Packed>>| {
        has_classes = matches!(way, Some(None));
        way.flatten()
            .map_or(Ok(()), |result| leader.consider(worker, result))
            .and_then(|()| stop_if(has_classes))
    };
    if let Err(guide) = race(worker, start, &collector, &mut receive, turn)? {
        if guide.is_none() {
            return unbounded(worker, which == Extreme::Greatest).map(Some);
        }
        let mut ties = 0;
        Runs::new(&collector, guide).advance(
            &mut Crew::new(worker, start),
            u64::MAX,
            &mut |worker, way| {
                ties += usize::from(way.is_some());
                receive(worker, way).and_then(|_| stop_if(ties == MOST_TIES))
            },
        )?;
    }
    for row in if has_classes { class_rows(worker, start)? } else { Vec::new() } {
        leader.consider(worker, row.result)?;
    }
    Ok(leader.best)
}

struct Leader<'l> {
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
        if worker.holds_nature(item, Nature::OWN_ORDER) {
            let fault = Fault::unsupported("`--by` on an object with an order of its own")
                .help("put a number first in the result");
            return worker.check(Err(fault));
        }
        if let Some(best) = &self.best {
            let best = worker.machine.unpack(best)?;
            let (best_item, heap) = (worker.item(best, self.index)?, &worker.machine.heap);
            match ops::rank(heap, item, best_item) {
                Ordering::Equal if ops::rank(heap, result, best).is_lt() => {}
                order if order == self.wanted => {}
                _ => return Ok(()),
            }
        }
        if worker.is_time_to_report() {
            worker.report_result(result);
        }
        self.best = Some(packed);
        Ok(())
    }
}
