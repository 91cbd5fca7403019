//! Random runs, for an estimate. Each batch has dice of its own, so no thread's pace changes what is drawn.
//!
//! At a `choose` a run takes any option, and then stands for that many runs (Knuth 1975).

use std::sync::atomic::{AtomicU64, Ordering};

use ways_machine::{Checkpoint, Halt, Stop};
use ways_runtime::{ExceptionType, Fault, Value};

use crate::answers::Trials;
use crate::worker::{Crew, Worker};

/// A run that takes more work than this is taken never to end.
const MOST_WORK: u64 = 1 << 29;
const LONGEST_BATCH: u64 = 1 << 13;
/// So many batches are shared out at a time.
const ROUND: u64 = 256;

/// What is kept of the runs of one batch.
pub trait Gatherer: Default + Send {
    /// `result` is `None` if the run was dropped. With `choose`, `weight` is how many runs it stands for.
    fn add(&mut self, worker: &mut Worker<'_>, result: Option<Value>, weight: f64) -> Result<(), Halt>;
}

/// Makes all the runs of a question that has only just been started, and hands over the batches in order.
pub fn make_trials<G: Gatherer>(
    worker: &mut Worker<'_>,
    trials: Trials,
    mut receive: impl FnMut(G),
) -> Result<Checkpoint, Halt> {
    let dice = worker.machine.heap.dice.clone();
    let outcome = shared_start(worker, trials.seed).and_then(|start| {
        let length = (trials.runs / ROUND).clamp(1, LONGEST_BATCH);
        let (mut crew, batches) = (Crew::<()>::new(worker, &start), trials.runs.div_ceil(length));
        for first in (0..batches).step_by(ROUND as usize) {
            let first_failed = AtomicU64::new(u64::MAX);
            let mut round: Vec<_> =
                (first..batches.min(first + ROUND)).map(|number| (number, None)).collect();
            crew.share(round.iter_mut(), |worker, (), (number, outcome)| {
                if *number < first_failed.load(Ordering::Relaxed) {
                    let runs = length.min(trials.runs - *number * length);
                    worker.machine.heap.roll_for_runs(trials.seed, *number);
                    let gathered = batch::<G>(worker, &start, runs);
                    first_failed
                        .fetch_min(if gathered.is_err() { *number } else { u64::MAX }, Ordering::Relaxed);
                    *outcome = Some(gathered);
                }
            });
            round
                .into_iter()
                .filter_map(|(_, outcome)| outcome)
                .try_for_each(|outcome| outcome.map(&mut receive))?;
        }
        Ok(start)
    });
    (worker.machine.heap.dice, worker.machine.most_work) = (dice, u64::MAX);
    outcome.inspect(|start| worker.machine.restore(start))
}

/// The first pick, if nothing is drawn before it. Tables that are built on the way there then serve all the runs.
fn shared_start(worker: &mut Worker<'_>, seed: u64) -> Result<Checkpoint, Halt> {
    worker.machine.heap.roll_for_runs(seed, u64::MAX);
    let top = worker.machine.save();
    let stop = within_limit(worker, Worker::advance)?;
    if matches!(stop, Stop::Pick) && !worker.machine.used_chance() {
        return Ok(worker.machine.save());
    }
    worker.machine.restore(&top);
    Ok(top)
}

fn batch<G: Gatherer>(worker: &mut Worker<'_>, start: &Checkpoint, runs: u64) -> Result<G, Halt> {
    let mut gathered = G::default();
    for _ in 0..runs {
        worker.machine.restore(start);
        let (result, weight) = within_limit(worker, run)?;
        gathered.add(worker, result, weight)?;
    }
    worker.machine.check_wanted().map(|()| gathered)
}

#[inline]
fn within_limit<'p, T>(
    worker: &mut Worker<'p>,
    run: impl FnOnce(&mut Worker<'p>) -> Result<T, Halt>,
) -> Result<T, Halt> {
    worker.machine.most_work = worker.machine.work + MOST_WORK;
    run(worker).map_err(|halt| match halt {
        Halt::Limit(_) if worker.machine.work > worker.machine.most_work => {
            let message = format!("a run has made {MOST_WORK} steps and has not ended");
            let diagnostic = worker.machine.diagnostic(ExceptionType::RuntimeError, message);
            Halt::Limit(diagnostic.help("an estimate needs every run to end: bound the loop".to_owned()))
        }
        halt => halt,
    })
}

#[inline]
fn run(worker: &mut Worker<'_>) -> Result<(Option<Value>, f64), Halt> {
    let mut weight = 1.0;
    loop {
        match worker.advance()? {
            Stop::Finished(_) if worker.machine.symmetry().is_some() => {
                let fault =
                    Fault::refuse(ExceptionType::RuntimeError, "the classes of up_to cannot be estimated");
                return Err(worker.machine.halt(fault.help("leave out `--estimate`, or leave out `up_to`")));
            }
            Stop::Finished(result) => {
                return worker.machine.check_draws_are_unmixed().map(|()| (Some(result), weight));
            }
            Stop::Dropped => return Ok((None, weight)),
            _ => match worker.machine.take_random_option()? {
                0.0 => return Ok((None, weight)),
                options => weight *= options,
            },
        }
    }
}
