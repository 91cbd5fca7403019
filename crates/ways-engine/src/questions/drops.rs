//! Counts the runs that end at each `require`, and at each pick that has no option.
//!
//! It is a small walk of its own, by layers, so that the real one spends nothing on keeping this account.

use hashbrown::HashMap;
use ways_compile::Span;
use ways_machine::keys::Policy;
use ways_machine::{Checkpoint, Halt, Machine, Stop};
use ways_math::Natural;

use crate::numbers::Table;
use crate::walk::{Origin, learning};
use crate::worker::{AttemptError, Goal, Worker};

#[derive(Clone, Debug)]
pub struct Dropped {
    pub place: Span,
    pub runs: Natural,
    /// Whether the place is a pick, which had no option.
    pub is_pick: bool,
}

/// The places in the order of the source, or `None` if the machine's work ran out first.
pub fn drops(worker: &mut Worker<'_>, start: &Checkpoint) -> Result<Option<Vec<Dropped>>, Halt> {
    let mut policy = Policy::new(Goal::Exist.demand()).without_summaries();
    match learning(worker, start, &mut policy, Goal::Exist, u64::MAX, by_layers) {
        Ok(account) => {
            let mut drops: Vec<_> = account.0.into_values().collect();
            drops.sort_by_key(|it| (it.place.file.name.clone(), it.place.bytes.start, it.place.bytes.end));
            Ok(Some(drops))
        }
        Err(AttemptError::Halt(halt @ (Halt::Lesson(_) | Halt::Cancelled))) => Err(halt),
        Err(_) => Ok(None),
    }
}

#[derive(Default)]
struct Account(HashMap<Span, Dropped>);

impl Account {
    fn add(&mut self, machine: &Machine<'_>, runs: &Natural, is_pick: bool) {
        if let Some(place) = machine.place() {
            let new = |place: &Span| Dropped { place: place.clone(), runs: Natural::ZERO, is_pick };
            self.0.entry(place).or_insert_with_key(new).runs += runs;
        }
    }
}

fn by_layers(worker: &mut Worker<'_>, origin: &Origin<'_>) -> Result<Account, AttemptError> {
    let (mut account, mut layer, mut key) = (Account::default(), Table::<Natural>::default(), Vec::new());
    *layer.entry(&origin.key) = Natural::ONE;
    while layer.len() > 0 {
        for (state, runs) in std::mem::take(&mut layer).iter() {
            let stop = origin.resume(worker, state)?;
            if !matches!(stop, Stop::Pick) {
                if matches!(stop, Stop::Dropped) {
                    account.add(&worker.machine, runs, false);
                }
                continue;
            }
            let (mut offer, pick) = (worker.machine.offer()?, worker.machine.save());
            for taken in 0.. {
                worker.machine.restore(&pick);
                match offer.as_mut().map(|offer| offer.options.next(&mut worker.machine.heap)) {
                    Some(Some(option)) => worker.machine.deliver(option),
                    // The pick raised an exception that the puzzle caught, so the run just goes on.
                    None if taken == 0 => {}
                    _ => {
                        if taken == 0 {
                            account.add(&worker.machine, runs, true);
                        }
                        break;
                    }
                }
                worker.machine.work += 1;
                if worker.machine.work > worker.machine.most_work || layer.bytes() > worker.memory / 8 {
                    return Err(AttemptError::OutOfPicks);
                }
                match worker.advance()? {
                    Stop::Dropped => account.add(&worker.machine, runs, false),
                    Stop::Finished(_) => {}
                    _ => {
                        key.clear();
                        origin.codec.write_state(&mut worker.machine, &mut key)?;
                        // Writing a state takes as long as several steps of a run.
                        worker.machine.work += 4 + key.len() as u64 / 8;
                        *layer.entry(&key) += runs;
                    }
                }
            }
        }
    }
    Ok(account)
}
