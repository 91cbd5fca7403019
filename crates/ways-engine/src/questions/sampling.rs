//! `sample`: from the graph of states if it fits, and otherwise by going through the ways twice.

use std::ops::ControlFlow;

use ways_machine::keys::Policy;
use ways_machine::{Checkpoint, Halt};
use ways_math::{Natural, Rational};

use super::listing::{Each, class_rows};
use super::playing::play;
use crate::brute::Runs;
use crate::numbers::{Dice, Weight, Wheel, common_multiple};
use crate::race::{GraphAttempts, HEAD_START, Pacing, Turn, Winner, race, rivalry};
use crate::search::sample_by_cases;
use crate::walk::{Origin, Sampler};
use crate::worker::{Crew, Explorer, Goal, Pace, Packed, Worker, replay};

/// The packed results of independent draws. There are none if there is no way.
pub fn sample(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    how_many: usize,
    seed: u64,
) -> Result<Vec<Packed>, Halt> {
    if let Some(results) = super::games::sample(worker, start, how_many, seed)? {
        return Ok(results);
    }
    let by_search =
        |worker: &mut Worker<'_>, pace: &mut Pace| sample_by_cases(worker, start, pace, how_many, seed);
    let by_others = |worker: &mut Worker<'_>| sample_without_search(worker, start, how_many, seed);
    rivalry(worker, start, Pacing::ByRounds, by_search, by_others).map(Winner::answer)
}

fn sample_without_search(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    how_many: usize,
    seed: u64,
) -> Result<Vec<Vec<u8>>, Halt> {
    if let Some(results) = play(worker, start, how_many, seed)? {
        return Ok(results);
    }
    let mut attempts =
        GraphAttempts::new(worker, Goal::Exist, Policy::new(Goal::Exist.demand()).for_replay());
    let mut draw = |worker: &mut Worker<'_>, origin: &Origin<'_>, graph| {
        let (mut sampler, mut dice) = (Sampler::new(worker, graph)?, Dice::new(seed));
        (0..how_many)
            .map_while(|_| sampler.draw(worker, origin, &mut dice).transpose())
            .collect::<Result<Vec<_>, _>>()
    };
    // One run may be so long that the walk's first attempt takes longer than a formula's whole answer.
    worker.give_turn(HEAD_START.get(), false)?;
    if worker.search_is_only_hope() {
        worker.give_turn(64 * HEAD_START.get(), false)?;
    }
    let mut drawn = attempts.try_graph(worker, start, HEAD_START.get(), &mut draw)?;
    if drawn.is_none() {
        worker.give_turn(8 * HEAD_START.get(), false)?;
        if attempts.was_merging || !worker.search_is_only_hope() {
            drawn = attempts.try_graph(worker, start, u64::MAX, draw)?;
        }
    }
    match drawn {
        Some(ways) => packed_results(worker, start, &ways),
        None => in_two_passes(worker, start, how_many, Dice::new(seed)),
    }
}

fn packed_results(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    ways: &[Vec<u64>],
) -> Result<Vec<Vec<u8>>, Halt> {
    ways.iter()
        .map(|choices| replay(worker, start, choices).and_then(|result| worker.packed(result)))
        .collect()
}

/// Lays the ways end to end, each as long as its weight, and finds the ones that random points fall on.
fn in_two_passes(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    how_many: usize,
    mut dice: Dice,
) -> Result<Vec<Vec<u8>>, Halt> {
    let collector = Each(|_: &mut Worker<'_>, explorer: &Explorer, _| {
        Ok((explorer.choices(), explorer.factor().map_or(Rational::ONE, Weight::to_rational)))
    });
    let (mut total, mut grain, mut has_classes) = (Rational::ZERO, Natural::ONE, false);
    let mut receive = |_: &mut Worker<'_>, way: Option<Option<(Vec<u64>, Rational)>>| {
        has_classes = matches!(way, Some(None));
        if let Some((_, weight)) = way.flatten() {
            grain = common_multiple(std::mem::take(&mut grain), weight.denominator());
            total += weight;
        }
        Ok(if has_classes { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    };
    let _ = race(worker, start, &collector, &mut receive, |_, _| Ok(Turn::<()>::Nothing))?;
    if has_classes {
        let rows = class_rows(worker, start)?;
        let wheel = Wheel::new(rows.iter().map(|row| row.weight.clone()));
        return Ok((0..how_many)
            .map_while(|_| wheel.spin(&mut dice))
            .map(|place| rows[place].result.clone())
            .collect());
    } else if total.is_zero() {
        return Ok(Vec::new());
    }

    // The points, last first, each with the number of its draw.
    let mut points = Vec::new();
    (0..how_many).for_each(|draw| points.push((dice.point_below(&total, &grain), draw)));
    points.sort_unstable_by(|a, b| b.cmp(a));
    let (mut reached, mut ways) = (Rational::ZERO, vec![Vec::new(); how_many]);
    Runs::new(&collector, None).advance(&mut Crew::new(worker, start), u64::MAX, &mut |_, way| {
        if let Some((choices, weight)) = way.flatten() {
            reached += weight;
            while let Some((_, draw)) = points.pop_if(|(point, _)| *point < reached) {
                ways[draw].clone_from(&choices);
            }
        }
        Ok(if points.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    packed_results(worker, start, &ways)
}
