//! `sample` for a game of chance whose states are too many to keep: it is simply played, and played again if a
//! `require` fails.
//!
//! Whether to play is settled by trials with dice of their own. Giving up on a real game that runs long would
//! favour the short ones.

use ways_compile::bytecode::PickKind;
use ways_machine::keys::Policy;
use ways_machine::{Checkpoint, Halt, Stop};
use ways_math::Natural;

use crate::numbers::Dice;
use crate::walk::{Extent, Graph, learning};
use crate::worker::{AttemptError, Goal, Worker, replay};

/// A graph that takes no more picks than this serves better.
const SMALL_GRAPH: u64 = 200_000;
const TRIALS: usize = 256;
/// The picks for all the trials together, and for a real game that is taken never to end.
const TRIAL_PICKS: usize = 4_000_000;
const GAME_PICKS: usize = 20_000_000;

enum Game {
    Way(Vec<u64>),
    Dropped,
    /// It ran out of picks, or met one that is not left to chance, or whose options are out of reach.
    Unplayable,
}

/// The packed results of independent games, or `None` if another method has to draw them.
pub fn play(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    how_many: usize,
    seed: u64,
) -> Result<Option<Vec<Vec<u8>>>, Halt> {
    if worker.method.is_some() || !starts_with_chance(worker, start)? || has_small_graph(worker, start)? {
        return Ok(None);
    }
    let (mut dice, mut picks, mut ways) = (Dice::new(!seed), TRIAL_PICKS, 0);
    for _ in 0..TRIALS {
        match game(worker, start, &mut dice, &mut picks)? {
            Game::Way(_) => ways += 1,
            Game::Dropped => {}
            Game::Unplayable => break,
        }
    }
    let (mut dice, mut results) = (Dice::new(seed), Vec::new());
    while ways > 0 && results.len() < how_many {
        match game(worker, start, &mut dice, &mut { GAME_PICKS })? {
            Game::Way(choices) => {
                results.push(replay(worker, start, &choices).and_then(|result| worker.packed(result))?)
            }
            Game::Dropped => {}
            Game::Unplayable => return Ok(None),
        }
    }
    Ok((ways > 0).then_some(results))
}

fn starts_with_chance(worker: &mut Worker<'_>, start: &Checkpoint) -> Result<bool, Halt> {
    worker.machine.restore(start);
    Ok(matches!(worker.advance()?, Stop::Pick)
        && worker.machine.offer()?.is_some_and(|offer| offer.kind == PickKind::Chance))
}

/// A graph that meets an error counts as small, so that the error is reported.
fn has_small_graph(worker: &mut Worker<'_>, start: &Checkpoint) -> Result<bool, Halt> {
    let mut policy = Policy::new(Goal::Exist.demand());
    let explored = learning(worker, start, &mut policy, Goal::Exist, SMALL_GRAPH, |worker, origin| {
        Graph::explore(worker, origin, Goal::Exist, Extent::All).map_err(|(error, _)| error)
    });
    match explored {
        Err(AttemptError::OutOfPicks | AttemptError::Hopeless) => Ok(false),
        Err(AttemptError::Halt(halt @ (Halt::Lesson(_) | Halt::Cancelled))) => Err(halt),
        _ => Ok(true),
    }
}

fn game(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    dice: &mut Dice,
    picks: &mut usize,
) -> Result<Game, Halt> {
    let mut choices = Vec::new();
    worker.machine.restore(start);
    let mut play = || loop {
        match worker.advance()? {
            Stop::Finished(_) => return Ok(Game::Way(std::mem::take(&mut choices))),
            Stop::Dropped => return Ok(Game::Dropped),
            _ if *picks == 0 => return Ok(Game::Unplayable),
            _ => *picks -= 1,
        }
        let Some(mut offer) = worker.machine.offer()? else {
            choices.push(0);
            continue;
        };
        let Some(odds) = offer.odds else { return Ok(Game::Unplayable) };
        if odds.whole.is_zero() {
            return Ok(Game::Dropped);
        } else if offer.options.total().is_none() || offer.options.skips_by_stepping() {
            return Ok(Game::Unplayable);
        }
        let (point, mut reached) = (dice.below(&odds.whole), Natural::ZERO);
        let landing = odds.shares.iter().position(|share| {
            reached += share;
            point < reached
        });
        let choice = landing.map_or_else(|| u64::try_from(point).unwrap_or(0), |place| place as u64);
        choices.push(choice);
        offer.options.skip(choice);
        let option = offer.options.next(&mut worker.machine.heap).expect("each share has an option");
        worker.machine.deliver(option);
    };
    play().map_err(|halt| worker.with_picks(start, &choices, halt))
}
