//! Finds the local variables behind a result, for `--show`.
//!
//! The walk knows that the shortest route takes 7 steps, but has forgotten the route. So the puzzle is asked
//! again with one more clue, "the result is 7", and the first way is replayed. That way is the result's witness.

use std::ops::ControlFlow;

use hashbrown::HashMap;
use ways_machine::{Checkpoint, Halt};
use ways_runtime::Value;

use crate::brute::Collector;
use crate::race::{GraphAttempts, Turn, race};
use crate::walk::Extent;
use crate::worker::{Explorer, Goal, Worker, replay};

/// After this many ways in a row whose results have a witness already, those results are ruled out.
const MOST_REPEATS: usize = 1000;

/// Finds a witness for each of these packed results, if any are wanted.
pub fn find_witnesses<'r>(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    results: impl IntoIterator<Item = &'r Vec<u8>>,
) -> Result<(), Halt> {
    let Some(question) = worker.witnesses.as_ref().map(|it| it.question.clone()) else { return Ok(()) };
    let results: Vec<_> = results.into_iter().collect();
    if super::games::find_witnesses(worker, start, &results)?.is_some() {
        return Ok(());
    }
    loop {
        worker.machine.restore(start);
        let mut missing = HashMap::new();
        for packed in &results {
            let result = worker.machine.unpack(packed)?;
            let name = worker.canonical(result, Vec::new())?;
            if worker.witnesses_of(&name).is_none() {
                missing.insert(name, result);
            }
        }
        if missing.is_empty() {
            return Ok(());
        }
        let narrowed = worker.machine.giving(&question, &missing.values().copied().collect::<Vec<_>>());
        let ways = match worker.inquire(&narrowed, |worker, start| first_ways(worker, start, missing.len())) {
            Ok(ways) if !ways.is_empty() => ways,
            // No run equals `nan`, and a loop that comes back may have no first way. The answer stands.
            Ok(_) | Err(Halt::Limit(_)) => return Ok(()),
            Err(halt) => return Err(halt),
        };
        let known_before = worker.witnesses.as_ref().map(|it| it.found.len());
        ways.iter().try_for_each(|choices| replay(worker, start, choices).map(drop))?;
        if worker.witnesses.as_ref().map(|it| it.found.len()) == known_before {
            return Ok(());
        }
    }
}

/// Each way as the canonical form of its result, and its choices.
struct Named;

impl Collector for Named {
    type Item = (Vec<u8>, Vec<u64>);

    fn collect(
        &self,
        worker: &mut Worker<'_>,
        run: &Explorer,
        result: Value,
    ) -> Result<Option<Self::Item>, Halt> {
        Ok(Some((worker.canonical(result, Vec::new())?, run.choices())))
    }
}

/// The choices of the first way to each result, until there are `enough` or the results only repeat.
fn first_ways(worker: &mut Worker<'_>, start: &Checkpoint, enough: usize) -> Result<Vec<Vec<u64>>, Halt> {
    let (mut ways, mut repeats) = (HashMap::new(), 0);
    let mut receive = |_: &mut Worker<'_>, way: Option<(Vec<u8>, Vec<u64>)>| {
        if let Some((name, choices)) = way {
            repeats = if ways.contains_key(&name) { repeats + 1 } else { 0 };
            ways.entry(name).or_insert(choices);
        }
        let is_enough = ways.len() == enough || repeats == MOST_REPEATS;
        Ok(if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    };
    let mut attempts = GraphAttempts::guiding(worker, Goal::Exist);
    attempts.extent = Extent::ToSomeWays;
    let turn = |worker: &mut Worker<'_>, picks| {
        Ok(attempts.try_guide(worker, start, picks)?.map_or(Turn::<()>::Nothing, Turn::Guide))
    };
    let _ = race(worker, start, &Named, &mut receive, turn)?;
    Ok(ways.into_values().collect())
}
