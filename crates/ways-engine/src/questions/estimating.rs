//! `count`, `mean` and `tally` from random runs.

use ways_machine::{Checkpoint, Halt};
use ways_runtime::{ExceptionType, Fault, Value, ops};

use crate::answers::{Estimate, Estimated, Trials};
use crate::brute::{Gatherer, make_trials};
use crate::numbers::Sums;
use crate::worker::{Goal, Packed, Worker};

/// Weights are kept over this, so that their squares stay within a float.
const SCALE: f64 = 1e140;
const MOST_WEIGHT: f64 = 1e280;
/// With `choose`, an estimate in which one run has more than this share cannot be trusted.
const LARGE_SHARE: f64 = 0.02;

/// What any question keeps of the runs.
#[derive(Default)]
struct Census {
    ways: u64,
    saw_chance: bool,
    /// The weight of each way.
    weights: Sums,
}

impl Census {
    /// Gives the result of a way, and its weight over `SCALE` unless it is a run of chance.
    #[inline]
    fn add(
        &mut self,
        worker: &mut Worker<'_>,
        result: Option<Value>,
        weight: f64,
    ) -> Result<Option<(Value, f64)>, Halt> {
        self.saw_chance |= worker.machine.used_chance();
        let Some(result) = result else { return Ok(None) };
        self.ways += 1;
        if worker.machine.used_chance() {
            return Ok(Some((result, 1.0)));
        } else if weight > MOST_WEIGHT {
            return Err(limit(
                worker,
                format!("an estimate cannot go beyond {MOST_WEIGHT:e} runs"),
                "ask for the exact answer",
            ));
        }
        self.weights.add(weight / SCALE, 1.0);
        Ok(Some((result, weight / SCALE)))
    }

    fn merge(&mut self, other: &Census) {
        self.ways += other.ways;
        self.saw_chance |= other.saw_chance;
        self.weights.merge(other.weights);
    }

    fn check_some_way(&self, worker: &mut Worker<'_>, trials: Trials) -> Result<(), Halt> {
        if self.ways > 0 {
            return Ok(());
        }
        let message = format!(
            "none of the {} random runs was a way, so there is nothing to estimate from",
            trials.runs
        );
        Err(limit(worker, message, "raise `--runs`, or pick so that fewer runs fail a `require`"))
    }

    fn conclude<T>(&self, answer: T, trials: Trials, mut caveats: Vec<String>) -> Estimated<T> {
        let (runs, ways) = (trials.runs, self.ways);
        if self.saw_chance && ways < runs {
            caveats.push(format!(
                "given that the run ends and every `require` holds, as {ways} of the {runs} runs did"
            ));
        } else if !self.weights.are_all_equal()
            && self.weights.reach() > LARGE_SHARE * self.weights.estimate().value * ways as f64
        {
            caveats.push(
                "a few runs stand for most of the ways, so the interval may be too narrow: raise `--runs`"
                    .to_owned(),
            );
        }
        Estimated { answer, runs, ways, caveats }
    }
}

fn limit(worker: &mut Worker<'_>, message: String, help: &str) -> Halt {
    let mut diagnostic = worker.machine.diagnostic(ExceptionType::RuntimeError, message);
    diagnostic.labels.clear();
    diagnostic.calls.clear();
    Halt::Limit(diagnostic.help(help.to_owned()))
}

/// The number of some ways, from their weights over `SCALE`.
fn number_of(mut weights: Sums, ways: u64, runs: u64) -> Estimate {
    weights.merge(Sums::zeros(runs - ways));
    let mut estimate = weights.estimate();
    if weights.are_all_equal() {
        estimate.margin *= estimate.value / weights.reach();
    }
    Estimate { value: estimate.value * SCALE, margin: estimate.margin * SCALE }
}

#[derive(Default)]
struct Counted {
    census: Census,
    /// While there is no way: the greatest weight of a dropped run, or infinity if one had more picks ahead.
    dropped: f64,
    /// The place of the drop that was last looked at.
    looked_at: Option<(u32, u32, usize)>,
}

impl Gatherer for Counted {
    #[inline]
    fn add(&mut self, worker: &mut Worker<'_>, result: Option<Value>, weight: f64) -> Result<(), Halt> {
        if worker.machine.used_chance() {
            // It has the words for why that has no count.
            worker.end_way(Goal::Count, Value::NONE, &mut Vec::new())?;
        } else if result.is_none() && self.census.ways == 0 && self.dropped.is_finite() {
            let (machine, frame) = (&worker.machine, worker.machine.frame());
            let place = Some((frame.code.id, frame.pc, machine.frames.len()));
            let is_known = std::mem::replace(&mut self.looked_at, place) == place
                && machine.frames.len() == machine.root + 1;
            self.dropped = if !is_known && machine.might_have_picked_again() {
                f64::INFINITY
            } else {
                self.dropped.max(weight)
            };
        }
        self.census.add(worker, result, weight).map(drop)
    }
}

pub fn estimate_count(worker: &mut Worker<'_>, trials: Trials) -> Result<Estimated<Estimate>, Halt> {
    let (mut census, mut dropped) = (Census::default(), 0.0_f64);
    make_trials(worker, trials, |batch: Counted| {
        census.merge(&batch.census);
        dropped = dropped.max(batch.dropped);
    })?;
    let estimate = if census.ways == 0 && dropped <= MOST_WEIGHT {
        Estimate { value: 0.0, margin: Sums::zeros(trials.runs).estimate().margin * dropped }
    } else {
        census.check_some_way(worker, trials)?;
        number_of(census.weights, census.ways, trials.runs)
    };
    Ok(census.conclude(estimate, trials, Vec::new()))
}

#[derive(Default)]
struct Averaged {
    census: Census,
    results: Sums,
    saw_other_than_verdicts: bool,
}

impl Gatherer for Averaged {
    #[inline]
    fn add(&mut self, worker: &mut Worker<'_>, result: Option<Value>, weight: f64) -> Result<(), Halt> {
        let Some((result, weight)) = self.census.add(worker, result, weight)? else { return Ok(()) };
        let heap = &worker.machine.heap;
        let number = match result.as_small_or_bool().map(|n| n as f64).or_else(|| heap.as_float(result)) {
            Some(number) => Ok(number),
            None => ops::exact_number(heap, result).map(|exact| exact.to_f64().value()),
        };
        let number = worker.check(number)?;
        self.saw_other_than_verdicts |= result.as_bool().is_none();
        if !number.is_finite() {
            return worker
                .check(Err(Fault::value_error(format!("a result to average must be finite, not {number}"))));
        }
        self.results.add(number, weight);
        Ok(())
    }
}

pub fn estimate_mean(worker: &mut Worker<'_>, trials: Trials) -> Result<Estimated<Estimate>, Halt> {
    let mut all = Averaged::default();
    make_trials(worker, trials, |batch: Averaged| {
        all.census.merge(&batch.census);
        all.results.merge(batch.results);
        all.saw_other_than_verdicts |= batch.saw_other_than_verdicts;
    })?;
    all.census.check_some_way(worker, trials)?;
    let estimate = all.results.estimate();
    if !estimate.margin.is_finite() {
        return Err(limit(worker, "these results are too large to estimate".to_owned(), "scale them down"));
    }
    let unseen = (all.results.are_all_equal() && all.saw_other_than_verdicts).then(|| {
        format!(
            "every run gave the same result: the interval allows for rare others within {} of it",
            all.results.reach()
        )
    });
    Ok(all.census.conclude(estimate, trials, Vec::from_iter(unseen)))
}

/// The ways with one result: their number and their weights.
type Row = (u64, Sums);

#[derive(Default)]
struct Tallied {
    census: Census,
    rows: hashbrown::HashMap<Packed, Row>,
    packed: Packed,
}

impl Gatherer for Tallied {
    #[inline]
    fn add(&mut self, worker: &mut Worker<'_>, result: Option<Value>, weight: f64) -> Result<(), Halt> {
        let Some((result, weight)) = self.census.add(worker, result, weight)? else { return Ok(()) };
        self.packed.clear();
        worker.machine.pack(result, &mut self.packed)?;
        let (ways, weights) = self.rows.entry_ref(&self.packed[..]).or_default();
        *ways += 1;
        weights.add(weight, 1.0);
        Ok(())
    }
}

fn merge_rows(row: &mut Row, other: &Row) -> bool {
    row.0 += other.0;
    row.1.merge(other.1);
    true
}

type Tally = Estimated<Vec<(Packed, Estimate)>>;

/// The results that were met, in order, and a checkpoint to unpack them at.
pub fn estimate_tally(worker: &mut Worker<'_>, trials: Trials) -> Result<(Tally, Checkpoint), Halt> {
    let mut all = Tallied::default();
    let start = make_trials(worker, trials, |batch: Tallied| {
        all.census.merge(&batch.census);
        for (result, row) in batch.rows {
            merge_rows(all.rows.entry(result).or_default(), &row);
        }
    })?;
    let Tallied { census, rows, .. } = all;
    census.check_some_way(worker, trials)?;
    let estimate = |(ways, mut weights): Row| match census.saw_chance {
        true => {
            weights.merge(Sums::zeros(census.ways - ways));
            weights.estimate()
        }
        false => number_of(weights, ways, trials.runs),
    };
    let rows = worker.sorted_rows(rows, merge_rows)?;
    let single = rows.iter().filter(|(_, row)| row.0 == 1).count();
    let rare =
        (single > 0).then(|| format!("rare results may be missing: {single} of these came up only once"));
    let rows = rows.into_iter().map(|(result, row)| (result, estimate(row))).collect();
    Ok((census.conclude(rows, trials, Vec::from_iter(rare)), start))
}
