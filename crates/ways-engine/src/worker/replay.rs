//! Makes one run again from its choices, in the plain interpreter.

use ways_compile::Pick;
use ways_machine::{Checkpoint, Halt, Stop};
use ways_runtime::iterate::{Options, Outline};
use ways_runtime::{Heap, Value};
use ways_trace::Choice;

use super::Worker;
use ways_machine::folds::Manner;

/// Names one option of a pick: plain runs by its position, and the search by a [`Choice`].
pub trait NamesOption {
    /// Whether a run has one also for a pick that raised an exception which the puzzle caught.
    const COUNTS_FAILED_PICKS: bool;

    fn among(&self, options: &Options, heap: &mut Heap) -> Option<Value>;

    /// The manner that the first of a run's choices may name instead.
    fn manner(&self) -> Option<Manner> {
        None
    }
}

impl NamesOption for u64 {
    const COUNTS_FAILED_PICKS: bool = true;

    #[inline]
    fn among(&self, options: &Options, heap: &mut Heap) -> Option<Value> {
        let mut options = options.clone();
        options.skip(*self);
        options.next(heap)
    }

    fn manner(&self) -> Option<Manner> {
        Manner::of_choice(*self)
    }
}

impl NamesOption for Choice {
    const COUNTS_FAILED_PICKS: bool = false;

    #[inline]
    fn among(&self, options: &Options, heap: &mut Heap) -> Option<Value> {
        match self {
            Choice::Index(index) => index.among(options, heap),
            Choice::InRange(index) => match options.outline() {
                Outline::Numbers { first, step, count } if *index < count => {
                    Some(heap.integer(&(first + step * index)))
                }
                _ => None,
            },
            Choice::Spelling(positions) => options.spell(heap, positions),
        }
    }
}

/// Takes the options in turn, and says whether the run had them all. `each` sees each before it is taken.
fn follow<C: NamesOption>(
    worker: &mut Worker<'_>,
    mut choices: &[C],
    mut each: impl FnMut(&mut Worker<'_>, Value),
) -> Result<bool, Halt> {
    if let Some(manner) = choices.first().and_then(C::manner) {
        worker.machine.set_manner(manner);
        choices = &choices[1..];
    }
    while let Some((choice, rest)) = choices.split_first() {
        let Stop::Pick = worker.advance()? else { return Ok(false) };
        match worker.machine.offer()? {
            Some(offer) => {
                let Some(option) = choice.among(&offer.options, &mut worker.machine.heap) else {
                    return Ok(false);
                };
                each(worker, option);
                worker.machine.deliver(option);
            }
            None if C::COUNTS_FAILED_PICKS => {}
            None => continue,
        }
        choices = rest;
    }
    Ok(true)
}

/// Makes the rest of the current run. `None` if these choices do not make it a way.
pub fn finish(worker: &mut Worker<'_>, choices: &[impl NamesOption]) -> Result<Option<Value>, Halt> {
    if !follow(worker, choices, |_, _| {})? {
        return Ok(None);
    }
    loop {
        match worker.advance()? {
            Stop::Finished(result) => return Ok(Some(result)),
            Stop::Pick if worker.machine.offer()?.is_none() => {}
            _ => return Ok(None),
        }
    }
}

/// The result of the way with these choices, if they are those of one. The run is left at its end.
pub fn try_replay(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    choices: &[impl NamesOption],
) -> Result<Option<Value>, Halt> {
    worker.machine.restore(start);
    finish(worker, choices).map_err(|halt| worker.with_picks(start, choices, halt))
}

/// The result of a way that plain runs or the walk have found.
pub fn replay(worker: &mut Worker<'_>, start: &Checkpoint, choices: &[u64]) -> Result<Value, Halt> {
    let result = try_replay(worker, start, choices)?.expect("the choices are those of a way");
    worker.keep_witness(result).map(|()| result)
}

fn led_to(halt: Halt, picks: Vec<Pick>) -> Halt {
    let Halt::Error(mut diagnostic) = halt else { return halt };
    diagnostic.picks.splice(..0, picks);
    Halt::Error(diagnostic)
}

impl Worker<'_> {
    /// Adds to an error the picks that led there.
    pub fn with_picks(&mut self, start: &Checkpoint, choices: &[impl NamesOption], halt: Halt) -> Halt {
        let Halt::Error(_) = halt else { return halt };
        led_to(halt, self.retrace(start, choices).0)
    }

    /// The same for an error of the walk. It may have passed over code in which the run fails sooner, and in another way.
    pub fn as_in_plain_run(&mut self, start: &Checkpoint, choices: &[u64], halt: Halt) -> Halt {
        let Halt::Error(_) = halt else { return halt };
        let (picks, followed) = self.retrace(start, choices);
        let rest = followed.and_then(|has_all| has_all.then(|| self.advance()).transpose());
        led_to(rest.err().filter(|own| matches!(own, Halt::Error(_))).unwrap_or(halt), picks)
    }

    /// As [`follow`], with the picks on the way.
    fn retrace(
        &mut self,
        start: &Checkpoint,
        choices: &[impl NamesOption],
    ) -> (Vec<Pick>, Result<bool, Halt>) {
        let (mut picks, in_parts) = (Vec::new(), choices.first().and_then(NamesOption::manner).is_some());
        self.machine.restore(start);
        let followed = follow(self, choices, |worker, option| {
            if !in_parts || worker.machine.frame().code.module.is_some() {
                let pick = worker.machine.place().zip(worker.repr(option).ok());
                picks.extend(pick.map(|(span, option)| Pick { span, option }));
            }
        });
        (picks, followed)
    }
}
