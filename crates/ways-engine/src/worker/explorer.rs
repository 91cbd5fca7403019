//! The depth-first search that every method is built on: one level for each open pick, and an undo for each
//! option.

use std::sync::Arc;

use ways_machine::keys::Codec;
use ways_machine::{Checkpoint, Halt, Offer, Stop};
use ways_math::Natural;
use ways_math::formulas::Formula;
use ways_runtime::Value;
use ways_runtime::iterate::Odds;

use super::growth::Growth;
use super::guide::Guide;
use super::summary::Summary;
use super::{AttemptError, Worker};
use crate::numbers::Weight;
use ways_machine::folds::{FEWEST_FOR_PARTS, FoldLesson, Manner};

/// A run with more picks than this is taken to be endless.
const MAX_DEPTH: usize = 1_000_000;
/// After so many picks, a fresh start would cost more than a pool is likely to gain.
const LAST_LOOK_FOR_POOLS: u64 = 1 << 16;

/// What is done with the runs that an [`Explorer`] makes.
pub trait Visitor {
    /// The run is a way.
    fn way(
        &mut self,
        worker: &mut Worker<'_>,
        explorer: &Explorer,
        result: Value,
    ) -> Result<(), AttemptError>;

    #[inline]
    fn dropped(&mut self, _worker: &mut Worker<'_>) -> Result<(), Halt> {
        Ok(())
    }

    /// The run has stopped at a pick or a call. Says whether the visitor takes it over, so that the explorer
    /// goes no deeper.
    fn takes(&mut self, _worker: &mut Worker<'_>, _explorer: &Explorer) -> Result<bool, AttemptError> {
        Ok(false)
    }
}

/// For runs that were read from keys.
#[derive(Clone, Copy)]
pub struct Reading<'r> {
    pub codec: &'r Codec,
    /// Gives the summary of the call at which the run has stopped.
    pub summarise: fn(&mut Worker<'_>, &Codec) -> Result<Arc<Summary>, AttemptError>,
}

#[derive(Clone, Copy, Default)]
pub struct Rules<'r> {
    pub reading: Option<Reading<'r>>,
    /// Says which options lead to a way.
    pub guide: Option<&'r Guide>,
}

/// Part of a tree of runs: for each level the next option to try and where to stop. At every level but the
/// last, the option before the next is the one that leads down.
#[derive(Clone, Debug, Default)]
pub struct Task {
    levels: Vec<(u64, u64)>,
    /// Whether it was cut to take about one slice of work.
    is_measured: bool,
}

impl Task {
    /// Some of the options of the first pick.
    pub fn of_options(options: std::ops::Range<u64>) -> Task {
        Task { levels: vec![(options.start, options.end)], is_measured: false }
    }

    /// When to stop work on it. One that was cut to size gets some slack, so that it leaves no crumbs.
    pub fn deadline(&self, now: u64, slice: u64) -> u64 {
        now.saturating_add(slice.saturating_mul(1 + u64::from(self.is_measured)))
    }
}

enum Branches {
    Options(Offer),
    Outcomes(Arc<Summary>),
    /// The pick raised an exception that the puzzle caught, so the run just goes on.
    Single,
}

struct Level {
    checkpoint: Checkpoint,
    branches: Branches,
    next: u64,
    end: u64,
    /// What `next` was when the explorer last started work.
    resumed_at: u64,
    /// The weight of the options taken, down to and including this level's. `None` is 1.
    factor: Option<Weight>,
    /// The state in the guide.
    node: u32,
}

#[derive(Default)]
pub struct Explorer {
    levels: Vec<Level>,
    /// The shallowest level that has moved on since the explorer last started work.
    busy: usize,
    /// A probability takes more memory at each level, which a very deep run cannot spare.
    pub ignores_odds: bool,
    /// How the runs make their huge picks.
    manner: Manner,
}

impl Explorer {
    /// The number of picks between the start and the current run.
    #[inline]
    pub fn depth(&self) -> usize {
        self.levels.len()
    }

    /// Enough to make the run again.
    pub fn choices(&self) -> Vec<u64> {
        self.manner.as_choice().into_iter().chain(self.options_taken()).collect()
    }

    pub fn options_taken(&self) -> Vec<u64> {
        self.levels.iter().map(|level| level.next.saturating_sub(1)).collect()
    }

    /// The share of the tree that lies before the current run, if all the options of a pick are equally large.
    pub fn share_done(&self) -> f64 {
        let levels = self.levels.iter().take(16).rev();
        levels.fold(0.0, |below, level| {
            (level.next.saturating_sub(1) as f64 + below) / level.total().max(1) as f64
        })
    }

    /// The weight of the options that led to the current run. `None` is 1.
    #[inline]
    pub fn factor(&self) -> Option<&Weight> {
        self.levels.last().and_then(|level| level.factor.as_ref())
    }

    /// If the run has made just one pick: its option, and where the task's options end.
    pub fn only_pick(&self) -> Option<(u64, u64)> {
        let [Level { branches: Branches::Options(_), next, end, .. }] = self.levels[..] else { return None };
        Some((next.checked_sub(1)?, end))
    }

    /// The first option taken, and the summary that it is an outcome of, if any.
    pub fn first_choice(&self) -> Option<(u64, Option<&Arc<Summary>>)> {
        let Level { branches, next, .. } = self.levels.first()?;
        Some((next - 1, if let Branches::Outcomes(summary) = branches { Some(summary) } else { None }))
    }

    /// The probability of the first option taken, if that is a formula.
    pub fn first_formula(&self) -> Option<&Formula> {
        let Level { branches: Branches::Options(offer), next, .. } = self.levels.first()? else {
            return None;
        };
        offer.formulas.as_ref()?.get(*next as usize - 1)
    }

    /// Starts on a task, from a run that has just made the stop given.
    #[inline]
    pub fn begin(
        &mut self,
        worker: &mut Worker<'_>,
        rules: Rules<'_>,
        mut stop: Stop,
        task: &Task,
        visitor: &mut impl Visitor,
    ) -> Result<(), AttemptError> {
        self.levels.clear();
        (self.busy, self.manner) = (usize::MAX, worker.machine.run.manner);
        match stop {
            Stop::Finished(result) => return visitor.way(worker, self, result),
            Stop::Dropped => return Ok(()),
            _ if task.levels.is_empty() => return self.open(worker, rules, stop),
            _ => {}
        }
        for (depth, &(next, end)) in task.levels.iter().enumerate() {
            self.open(worker, rules, stop)?;
            let leads_down = depth + 1 < task.levels.len();
            self.levels[depth].skip_to(worker, next - u64::from(leads_down));
            if leads_down {
                self.take_option(worker, Rules { guide: None, ..rules })?;
                stop = worker.advance()?;
            }
            (self.levels[depth].end, self.levels[depth].resumed_at) = (end, next);
        }
        self.busy = usize::MAX;
        Ok(())
    }

    /// Goes on until the task is done, which it says, or the machine's work reaches `until`.
    #[inline]
    pub fn explore(
        &mut self,
        worker: &mut Worker<'_>,
        rules: Rules<'_>,
        visitor: &mut impl Visitor,
        until: u64,
    ) -> Result<bool, AttemptError> {
        while let Some(level) = self.levels.last() {
            if worker.machine.work >= until {
                return Ok(false);
            }
            worker.machine.restore(&level.checkpoint);
            if !self.take_option(worker, rules)? {
                self.levels.pop();
                continue;
            }
            worker.machine.work += 1;
            worker.notes.picks += 1;
            if worker.notes.picks > worker.notes.most_picks {
                return Err(AttemptError::OutOfPicks);
            } else if worker.machine.work >= worker.next_turn {
                worker.give_steady_turn()?;
            }
            let before = worker.machine.read_meter();
            let stop = worker.advance()?;
            worker.notes.picks += worker.machine.cost_since(before).saturating_sub(worker.notes.free_work);
            match stop {
                Stop::Dropped => visitor.dropped(worker)?,
                Stop::Finished(result) => visitor.way(worker, self, result)?,
                _ if visitor.takes(worker, self)? => {
                    let searched = worker.machine.take_searched();
                    worker.machine.work += searched;
                    worker.notes.picks += searched.saturating_sub(worker.notes.free_work) / 8;
                }
                stop => self.open(worker, rules, stop)?,
            }
        }
        Ok(true)
    }

    fn open(&mut self, worker: &mut Worker<'_>, rules: Rules<'_>, stop: Stop) -> Result<(), AttemptError> {
        if self.levels.len() == MAX_DEPTH {
            return Err(self.endless(worker).into());
        }
        let branches = match (stop, rules.reading) {
            (Stop::Call, Some(Reading { codec, summarise })) => Branches::Outcomes(summarise(worker, codec)?),
            _ => worker.machine.offer()?.map_or(Branches::Single, Branches::Options),
        };
        if let (Some(Reading { codec, .. }), Branches::Options(offer)) = (rules.reading, &branches) {
            look_for_parts(worker, codec, offer)?;
        }
        let node = match (rules.guide, self.levels.last()) {
            (Some(guide), Some(parent)) => guide.after(parent.node, parent.next - 1),
            _ => 0,
        };
        let checkpoint = worker.machine.save();
        self.levels.push(Level {
            checkpoint,
            branches,
            next: 0,
            end: u64::MAX,
            resumed_at: 0,
            factor: None,
            node,
        });
        Ok(())
    }

    #[cold]
    fn endless(&self, worker: &mut Worker<'_>) -> Halt {
        let message = format!("a run has made {MAX_DEPTH} picks and has not ended");
        let diagnostic = worker.machine.diagnostic(ways_runtime::ExceptionType::RecursionError, message);
        let (mut stages, mut growth) = (Vec::new(), Growth::default());
        for halvings in 1..8 {
            worker.machine.restore(&self.levels[MAX_DEPTH >> halvings].checkpoint);
            stages.push(worker.machine.sizes());
        }
        stages.into_iter().rev().for_each(|sizes| growth.note(sizes));
        let cause = growth.suspects().map(|suspects| format!("{suspects}: ")).unwrap_or_default();
        Halt::Limit(diagnostic.help(format!("{cause}bound the loop, so that every run ends")))
    }

    /// Gives the run the deepest level's next option, if there is one.
    #[inline(always)]
    fn take_option(&mut self, worker: &mut Worker<'_>, rules: Rules<'_>) -> Result<bool, Halt> {
        let Some((level, above)) = self.levels.split_last_mut() else { return Ok(false) };
        if let Some(guide) = rules.guide {
            let Some(useful) = guide.useful_option(level.node, level.next, above.len()) else {
                return Ok(false);
            };
            level.skip_to(worker, useful);
        }
        if level.next >= level.end {
            return Ok(false);
        }
        let own_factor = match &mut level.branches {
            Branches::Options(Offer { options, odds, .. }) => {
                let Some(option) = options.next(&mut worker.machine.heap) else { return Ok(false) };
                worker.machine.deliver(option);
                match odds {
                    _ if self.ignores_odds => None,
                    // Even odds give every option the factor of the first.
                    Some(odds) if odds.shares.is_empty() && level.factor.is_some() => None,
                    Some(odds) => Some(weight_of_option(odds, level.next as usize)),
                    None => None,
                }
            }
            Branches::Outcomes(summary) => {
                let (Some((outcome, weight)), Some(Reading { codec, .. })) =
                    (summary.outcomes.get(level.next as usize), rules.reading)
                else {
                    return Ok(false);
                };
                codec.finish_call(&mut worker.machine, outcome)?;
                Some(weight.clone())
            }
            Branches::Single if level.next == 0 => None,
            Branches::Single => return Ok(false),
        };
        match (own_factor, above.last().and_then(|parent| parent.factor.as_ref())) {
            (None, Some(inherited)) if level.factor.is_none() => level.factor = Some(inherited.clone()),
            (None, _) => {}
            (Some(own), Some(inherited)) => level.factor = Some(own.times(inherited)),
            (own, None) => level.factor = own,
        }
        level.next += 1;
        self.busy = self.busy.min(above.len());
        Ok(true)
    }

    /// What is left of the task, in order, as at most `most` tasks. Those at the front should each take about
    /// as long as the work just done.
    pub fn split(&self, most: usize) -> Vec<Task> {
        let mut rest: Vec<(u64, u64)> =
            self.levels.iter().map(|level| (level.next, level.end.min(level.total()))).collect();
        let busy = self.busy.min(rest.len() - 1);
        let mut size = (self.levels[busy].next - self.levels[busy].resumed_at).max(1);
        let (mut tasks, mut depth) = (Vec::new(), busy);
        while tasks.len() + 1 < most {
            let (next, end) = rest[depth];
            let is_under_way = depth + 1 < rest.len();
            let cut = if is_under_way { next } else { end.min(next.saturating_add(size)) };
            if is_under_way || next < cut {
                let above = rest[..depth].iter().map(|&(next, _)| (next, next));
                let levels = above.chain([(next, cut)]).chain(rest[depth + 1..].iter().copied()).collect();
                tasks.push(Task { levels, is_measured: true });
                rest.truncate(depth + 1);
                rest[depth].0 = cut;
            } else if depth == 0 {
                return tasks;
            } else {
                rest.pop();
                (depth, size) = (depth - 1, 1);
            }
        }
        tasks.push(Task { levels: rest, is_measured: false });
        tasks
    }
}

/// The lesson that a pick of the walk is better put off, or made in parts.
#[inline]
fn look_for_parts(worker: &mut Worker<'_>, codec: &Codec, offer: &Offer) -> Result<(), Halt> {
    if worker.notes.picks < LAST_LOOK_FOR_POOLS {
        worker.machine.look_for_pool(codec.policy(), offer)?;
    }
    let is_huge = codec.policy().may_try_parts()
        && offer.options.are_unlisted(FEWEST_FOR_PARTS.get())
        && offer.odds.as_ref().is_none_or(|odds| odds.shares.is_empty());
    if is_huge {
        return Err(FoldLesson::Parts(Manner::IN_PARTS.with_runs(worker.machine.reads_bags())).into());
    }
    Ok(())
}

/// Parts with whole weights keep a count whole.
#[inline]
pub fn weight_of_option(odds: &Odds, option: usize) -> Weight {
    match odds.shares.get(option).cloned() {
        Some(share) if odds.whole.is_one() => Weight::Whole(share),
        share => Weight::ratio(share.unwrap_or(Natural::ONE), odds.whole.clone()),
    }
}

impl Level {
    fn total(&self) -> u64 {
        match &self.branches {
            Branches::Options(offer) => offer.options.total().unwrap_or(u64::MAX),
            Branches::Outcomes(summary) => summary.outcomes.len() as u64,
            Branches::Single => 1,
        }
    }

    #[inline]
    fn skip_to(&mut self, worker: &mut Worker<'_>, next: u64) {
        if let (Branches::Options(offer), true) = (&mut self.branches, next > self.next) {
            offer.options.skip(next - self.next);
            if offer.options.skips_by_stepping() {
                worker.machine.work += (next - self.next) / 8;
            }
        }
        self.next = next;
    }
}
