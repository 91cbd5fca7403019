//! What each outcome is worth to each side.

use ways_machine::{Checkpoint, Halt, Stop};
use ways_runtime::{ExceptionType, ops};

use super::arena::{Arena, Outcome, Target};
use super::fraction::Fraction;
use super::rules;
use crate::worker::Worker;

/// Leaves out the running total, if the result has one.
pub fn payoff_of(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    arena: &Arena,
    (payoff, outcome): (usize, usize),
) -> Result<Fraction, Halt> {
    if Target::of_outcome(outcome) == Target::ENDLESS {
        return Ok(Fraction::ZERO);
    }
    worker.machine.clear_to(start);
    let Outcome { ending, total } = &arena.outcomes[outcome];
    let result = worker.value_of(ending, total)?;
    let number = |worker: &mut Worker<'_>, value: ways_runtime::Value| {
        let heap = &worker.machine.heap;
        match arena.sides.iter().find(|side| side.payoff == payoff) {
            Some(side) if !value.kind().is_number() => Err(rules::no_number(side, heap.type_name(value))),
            _ => worker.check(ops::exact_number(heap, value)).map(Fraction::from),
        }
    };
    let Some(want) = payoff.checked_sub(1) else { return number(worker, result) };
    let want = worker.machine.unpack(&arena.wants[want])?;
    let (scope, started) = worker.machine.enter_want(want, result);
    let is_playing = std::mem::take(&mut worker.machine.is_playing);
    let worth = started.and_then(|()| worker.advance()).and_then(|stop| match stop {
        Stop::Finished(worth) => number(worker, worth),
        _ => Err(worker.error(ExceptionType::RuntimeError, "this loop in a player's want never ends")),
    });
    worker.machine.is_playing = is_playing;
    worker.machine.leave(scope);
    worth
}
