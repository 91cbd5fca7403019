//! Lets the search and the other methods take turns, on counted work.
//!
//! The search has a thread of its own, but only so that it can stop anywhere and go on later: just one side
//! runs at a time, and that side may use all the cores.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use ways_machine::{Checkpoint, Halt, Stop};
use ways_math::trial::{self, Threshold};
use ways_runtime::ExceptionType;

use super::{Pass, Searched};
use crate::worker::Worker;
use crate::{Method, STACK_SIZE};

/// The least that the search gets at first, unless states merge. It is about a millisecond.
const FIRST_TURN: Threshold<u64> = Threshold { usual: 1 << 14, on_trial: 256 };
const SHORTEST_TURN: Threshold<u64> = Threshold { usual: 1 << 13, on_trial: 128 };
const LONGEST_TURN: u64 = 1 << 20;
/// Until the others have done this much work, the search gets as much again.
const OPENING: Threshold<u64> = Threshold { usual: 1 << 19, on_trial: 4096 };
/// A walk that has done this much work may only be filling the memory, however well it merges.
const LONG_WALK: u64 = 1 << 27;
/// So many runs before the first clue are beyond a walk that does not merge.
const TOO_MANY_RUNS: Threshold<f64> = Threshold { usual: 1e9, on_trial: 500.0 };
const TURN_FOR_CLASSES: Threshold<u64> = Threshold { usual: 1 << 23, on_trial: 4096 };
const SMALL_HEAP: usize = 1 << 19;

/// When the search gets its turns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pacing {
    /// As each thread of the walk gets on. For questions whose answer is the same whoever wins.
    Steady,
    /// Only where [`Worker::give_turn`] is called, so that the winner never depends on the threads.
    ByRounds,
}

pub enum Winner<S, O> {
    Search(S),
    /// The walk or plain runs.
    Others(O),
}

impl<T> Winner<T, T> {
    pub fn answer(self) -> T {
        let (Winner::Search(answer) | Winner::Others(answer)) = self;
        answer
    }
}

#[derive(Default)]
struct Standing {
    is_settled: AtomicBool,
    is_out: AtomicBool,
    walk_merges: AtomicBool,
    has_too_many_runs: AtomicBool,
    turn_for_classes: OnceLock<()>,
    /// Of the walk and the plain runs.
    work: AtomicU64,
}

/// The side of the walk and the plain runs.
pub struct Turns {
    line: Mutex<Option<(Sender<u64>, Receiver<()>)>>,
    standing: Arc<Standing>,
}

/// The side of the search.
#[derive(Default)]
pub struct Pace {
    /// `None` if it has no rival.
    line: Option<(Receiver<u64>, Sender<()>)>,
    credit: u64,
    /// What is left of the work, if the question has a budget and the search no rival to keep it.
    budget: Option<u64>,
    standing: Arc<Standing>,
}

impl Pace {
    /// Pays for work that has been done, and waits for another turn if this one is used up.
    pub fn spend(&mut self, mut work: u64) -> Searched<()> {
        self.budget = self.budget.map(|left| left.saturating_sub(work));
        if self.budget == Some(0) {
            return Err(Pass::Outrun);
        }
        let Some((turns, pauses)) = &self.line else { return Ok(()) };
        while work >= self.credit {
            work -= std::mem::take(&mut self.credit);
            self.credit = pauses.send(()).ok().and_then(|()| turns.recv().ok()).ok_or(Pass::Outrun)?;
        }
        self.credit -= work;
        Ok(())
    }

    /// The search is out after this much more work.
    pub fn allow(&mut self, work: u64) {
        self.budget = Some(work);
    }

    /// How much work to do next, on a step that has had `spent`.
    pub fn portion(&self, spent: u64) -> u64 {
        let portion = (spent / 2).clamp(SHORTEST_TURN.get(), LONGEST_TURN);
        if self.line.is_some() { portion.min(self.credit) } else { portion }
    }

    pub fn note_blind_runs(&self, runs: f64) {
        self.standing.has_too_many_runs.store(runs > TOO_MANY_RUNS.get(), Relaxed);
    }
}

impl Turns {
    /// Lets the search do this much work, and waits for it.
    fn grant(&self, work: u64) -> Result<(), Halt> {
        let mut line = self.line.lock().unwrap_or_else(PoisonError::into_inner);
        if line
            .as_ref()
            .is_some_and(|(turns, pauses)| turns.send(work.max(1)).is_err() || pauses.recv().is_err())
        {
            *line = None;
            self.standing.is_out.store(true, Relaxed);
        }
        if self.standing.is_settled.load(Relaxed) { Err(Halt::Cancelled) } else { Ok(()) }
    }

    /// What the search gets for work of the others.
    fn share(&self, work: u64) -> u64 {
        let standing = &self.standing;
        let so_far = standing.work.fetch_add(work, Relaxed);
        match (standing.walk_merges.load(Relaxed), standing.has_too_many_runs.load(Relaxed)) {
            (true, _) if so_far > LONG_WALK => work / 3,
            (true, true) => work / if so_far < OPENING.get() / 4 { 2 } else { 4 },
            (true, false) => work / if so_far < OPENING.get() { 16 } else { 64 },
            (false, true) => work.saturating_mul(if so_far < OPENING.get() / 4 { 16 } else { 64 }),
            (false, false) if so_far == 0 => work.max(FIRST_TURN.get()),
            (false, false) if so_far < OPENING.get() => work,
            (false, false) => work / 3,
        }
    }
}

impl Worker<'_> {
    /// Gives the search its share for so much work. `Cancelled` means that it has the answer.
    pub fn give_turn(&mut self, work: u64, is_merging: bool) -> Result<(), Halt> {
        let Some(turns) = &self.turns else { return Ok(()) };
        turns.standing.walk_merges.fetch_or(is_merging, Relaxed);
        turns.grant(turns.share(work))
    }

    /// The same for plain runs, beside which the walk makes attempts. They gain nothing by its merging, which a late
    /// lesson may yet undo. So the search gets no less than they have had.
    pub fn give_turn_for_runs(&mut self, picks: u64) -> Result<(), Halt> {
        self.turns.as_ref().map_or(Ok(()), |turns| {
            let least = if turns.standing.walk_merges.load(Relaxed) { picks } else { 0 };
            turns.grant(turns.share(picks).max(least))
        })
    }

    /// The walk has left too much out of its keys, so it is no sign of success that they were equal.
    pub fn take_back_merging(&mut self) {
        self.turns.iter().for_each(|turns| turns.standing.walk_merges.store(false, Relaxed));
    }

    /// Plain runs have met `up_to`, and would have to file every way. The search may not, so it gets one long turn.
    pub fn give_turn_for_classes(&mut self) -> Result<(), Halt> {
        let Some(turns) = &self.turns else { return Ok(()) };
        turns.standing.turn_for_classes.get_or_init(|| _ = turns.grant(TURN_FOR_CLASSES.get()));
        if turns.standing.is_settled.load(Relaxed) { Err(Halt::Cancelled) } else { Ok(()) }
    }

    /// Call this when the machine's work has reached `next_turn`.
    #[cold]
    pub fn give_steady_turn(&mut self) -> Result<(), Halt> {
        let Some(standing) = self.turns.as_ref().map(|turns| turns.standing.clone()) else { return Ok(()) };
        let length = (standing.work.load(Relaxed) / 8).clamp(SHORTEST_TURN.get(), LONGEST_TURN);
        self.give_turn(length + (self.machine.work - self.next_turn), self.notes.was_merging)?;
        self.next_turn = if standing.is_out.load(Relaxed) { u64::MAX } else { self.machine.work + length };
        Ok(())
    }

    /// Whether the search is still in the race, and a walk that does not merge has no chance against it.
    pub fn search_is_only_hope(&self) -> bool {
        let standing = self.turns.as_ref().map(|turns| &turns.standing);
        standing.is_some_and(|it| it.has_too_many_runs.load(Relaxed) && !it.is_out.load(Relaxed))
    }

    fn with_turns<T>(&mut self, turns: &Arc<Turns>, first: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let first = self.machine.work.saturating_add(first);
        let outer = (self.turns.replace(turns.clone()), std::mem::replace(&mut self.next_turn, first));
        let outcome = work(self);
        (self.turns, self.next_turn) = outer;
        outcome
    }
}

/// Whether the first pick has more options than the other methods, which have to try each, could ever get through.
/// A question with a budget is left to the race, which keeps it.
pub fn starts_beyond_runs(worker: &mut Worker<'_>, start: &Checkpoint) -> bool {
    worker.machine.restore(start);
    let offer = matches!(worker.advance(), Ok(Stop::Pick)).then(|| worker.machine.offer());
    worker.machine.restore(start);
    worker.machine.most_work == u64::MAX
        && matches!(offer, Some(Ok(Some(offer))) if offer.options.total().is_none())
}

/// Answers by the search, whose work counts against the machine's budget if that has one.
fn alone<'p, S>(
    worker: &mut Worker<'p>,
    by_search: impl FnOnce(&mut Worker<'p>, &mut Pace) -> Searched<S>,
) -> Result<S, Halt> {
    let machine = &worker.machine;
    let budget = (machine.most_work < u64::MAX).then(|| machine.most_work.saturating_sub(machine.work));
    let mut pace = Pace { budget, ..Pace::default() };
    let outcome = by_search(worker, &mut pace);
    worker.machine.work += budget.unwrap_or(0).saturating_sub(pace.budget.unwrap_or(0));
    outcome.map_err(|pass| match pace.budget {
        Some(0) => Halt::Limit(worker.machine.diagnostic(ExceptionType::RuntimeError, "this takes too long")),
        _ => pass.into_halt(worker),
    })
}

/// Answers by the search or by the others, whichever is first.
pub fn rivalry<'p, S: Send, W>(
    worker: &mut Worker<'p>,
    start: &Checkpoint,
    pacing: Pacing,
    by_search: impl FnOnce(&mut Worker<'p>, &mut Pace) -> Searched<S> + Send,
    mut by_others: impl FnMut(&mut Worker<'p>) -> Result<W, Halt>,
) -> Result<Winner<S, W>, Halt> {
    worker.machine.restore(start);
    let bytes = worker.machine.heap.bytes_used();
    let goes_first = pacing == Pacing::Steady && worker.method.is_none() && starts_beyond_runs(worker, start);
    if worker.method == Some(Method::Search) {
        return alone(worker, by_search).map(Winner::Search);
    } else if worker.method.is_some() || bytes > worker.memory / 16 {
        return by_others(worker).map(Winner::Others);
    } else if bytes > SMALL_HEAP && pacing == Pacing::Steady && !goes_first {
        // The search needs copies of the heap. Until the walk has cost as much as those, it goes alone.
        let standing = Arc::new(Standing { is_settled: true.into(), ..Standing::default() });
        let (alarm, until) = (Arc::new(Turns { line: Mutex::new(None), standing }), bytes as u64 / 32);
        match worker.with_turns(&alarm, until, &mut by_others) {
            Err(Halt::Cancelled) if !worker.machine.cancelled.load(Relaxed) => worker.machine.restore(start),
            outcome => return outcome.map(Winner::Others),
        }
    }

    let ((give, take), (pause, wait), standing) = (channel(), channel(), Arc::<Standing>::default());
    let turns = Arc::new(Turns { line: Mutex::new(Some((give, wait))), standing: standing.clone() });
    let mut rival = worker.for_the_search();
    let search = move || {
        let credit = take.recv().ok()?;
        let mut pace = Pace { line: Some((take, pause)), credit, budget: None, standing };
        let outcome = match by_search(&mut rival, &mut pace) {
            Ok(answer) => Ok(answer),
            Err(Pass::Halt(error @ Halt::Error(_))) => Err(error),
            Err(_) => return None,
        };
        pace.standing.is_settled.store(true, Relaxed);
        Some((outcome, rival.witnesses))
    };
    std::thread::scope(|scope| {
        // If no thread is to be had, the line is dead and the search is out.
        let thread = std::thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, search);
        let outcome = match pacing {
            _ if goes_first => turns.grant(u64::MAX).and_then(|()| by_others(worker)),
            Pacing::Steady => worker.with_turns(&turns, SHORTEST_TURN.get(), &mut by_others),
            Pacing::ByRounds => worker.with_turns(&turns, u64::MAX, &mut by_others),
        };
        if matches!(outcome, Err(Halt::Limit(_))) && worker.machine.most_work == u64::MAX {
            let _ = turns.grant(u64::MAX);
        }
        *turns.line.lock().unwrap_or_else(PoisonError::into_inner) = None;
        match thread
            .ok()
            .and_then(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        {
            Some((answer, witnesses)) => {
                trial::reach("a race that the search wins");
                worker.machine.restore(start);
                (worker.witnesses, worker.notes) = (witnesses, Default::default());
                answer.map(Winner::Search)
            }
            None => {
                trial::reach("a race that the search loses");
                outcome.map(Winner::Others)
            }
        }
    })
}
