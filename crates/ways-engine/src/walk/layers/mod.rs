//! Walks forward one pick at a time, keeping only the states at two depths.
//!
//! Each thread takes states of the current layer, and gathers what they lead to in a table of its own. It hands that
//! in to the next layer, which is split by hash if it is large, so that no thread waits for another. Exact
//! sums do not depend on their order, so the answer does not depend on the threads.
//!
//! A layer that grows large without merging is not worth its keys. The **horizon**, the depth at which keys are
//! written, then moves one pick further, and the runs in between are made depth first.

mod expansion;
mod late;
mod ranges;
mod recipes;
mod recurrence;
mod strands;
mod stretches;

use crate::numbers::{FillingTable, SplitTable};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ways_machine::Halt;
use ways_math::trial::{self, Threshold};

use super::growth::{GROWTH_SAMPLE, watch_growth, watch_rows};
use super::measures::{Endings, Measure, Reducer};
use super::{Graph, Origin};
use crate::answers::Progress;
use crate::numbers::{Table, Weight};
use crate::worker::{AttemptError, Change, Crew, Explorer, Goal, Growth, Task, Worker};
use expansion::Expansion;
use recipes::RecipeRunner;
use recurrence::Recurrence;
use strands::split;
use stretches::Stretches;
use ways_machine::folds::FoldLesson;
use ways_machine::keys::Lesson;

/// The work that one state gets before what is left of it is shared out.
const SLICE: Threshold<u64> = Threshold { usual: 1 << 15, on_trial: 16 };
/// The work that a layer gets on one thread, before others are started.
const WORK_ALONE: Threshold<u64> = Threshold { usual: 1 << 12, on_trial: 64 };
/// A thread's own table is handed in at this size, while it still fits the processor's cache.
const HAND_IN_BYTES: Threshold<usize> = Threshold { usual: 2 << 20, on_trial: 1024 };
/// One in which runs merge well may be so many times larger, since handing it in costs more than missing the cache.
const ROOM_TO_MERGE: usize = 4;
/// How large a layer may grow without merging: the first time, and after it has been halved again and again.
const FIRST_PATIENCE: Threshold<usize> = Threshold { usual: 32 << 20, on_trial: 2048 };
const LAST_PATIENCE: Threshold<usize> = Threshold { usual: 1 << 20, on_trial: 512 };
/// A layer of this size no longer fits the processor's cache, and is split into strands if it can be.
const SPLIT_BYTES: Threshold<usize> = Threshold { usual: 1 << 20, on_trial: 256 };
/// After a layer with so many states times threads, the next is split by hash, or the threads would wait to hand in.
const STATES_TO_SPLIT: Threshold<usize> = Threshold { usual: 1 << 19, on_trial: 32 };
const PARTS_FOR_A_THREAD: usize = 4;
const FLAT_STATES: usize = 500;
const PILOT_WIDTH: usize = 4;
/// The pilot looks for growing rows in so many layers, and then less and less often.
const WATCHED_LAYERS: usize = 16;
/// How many states a layer with folds may have without merging: for every so many runs, at least, and at most.
const RUNS_FOR_A_FOLDED_STATE: f64 = 1024.0;
const LEAST_FOLDED: Threshold<usize> = Threshold { usual: 1 << 11, on_trial: 1 << 8 };
const MOST_FOLDED: usize = 1 << 20;
/// A walk this deep may never end. If its numbers are also this long, a graph finds that out for less.
const SUSPECT_DEPTH: usize = 1 << 14;
const SUSPECT_BYTES: usize = 1 << 10;
/// From this depth on, a walk whose variables keep growing looks for counters that drift, with at least so many picks.
const DRIFT_DEPTH: usize = 32;
const DRIFT_PICKS: u64 = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Follows only a few states of each layer, to learn what is needed. Its answer means nothing.
    Pilot,
    /// Gives up where states do not merge.
    WhileMerging,
    Full,
}

#[derive(Clone, Debug, Default)]
pub struct Statistics {
    pub states: u64,
    /// How often a run arrived at a state.
    pub arrivals: u64,
    pub widest: usize,
    /// Whether states recur at other depths, so that all had to be kept.
    pub recurs: bool,
}

impl Statistics {
    pub(super) fn add(&mut self, other: Statistics) {
        self.states += other.states;
        self.arrivals += other.arrivals;
        self.widest = self.widest.max(other.widest);
    }
}

type Walked<M> = (Endings<M>, Statistics);

#[derive(Default)]
struct Layer<T> {
    states: T,
    arrivals: usize,
}

/// A layer that is still to be walked, with what the threads have handed in so far.
struct Coming<M> {
    states: Arc<FillingTable<M>>,
    count: usize,
    bytes: usize,
    arrivals: usize,
}

impl<M: Measure> Coming<M> {
    fn new(parts: usize) -> Self {
        Coming { states: Arc::new(FillingTable::new(parts)), count: 0, bytes: 0, arrivals: 0 }
    }
}

/// What one thread has gathered.
#[derive(Default)]
struct ThreadState<M> {
    explorer: Explorer,
    recipes: RecipeRunner,
    gathered: Gathered<M>,
    key: Vec<u8>,
    /// What is left of states that took too long, by their place in the layer.
    unfinished: Vec<(usize, Task)>,
    failure: Option<AttemptError>,
}

#[derive(Default)]
struct Gathered<M> {
    layer: Layer<Table<M>>,
    depth: usize,
    endings: Endings<M>,
}

/// The layers that are still to be walked.
struct Ahead<M> {
    layers: BTreeMap<usize, Coming<M>>,
    patience: usize,
    /// How many parts a new layer gets.
    parts: usize,
}

struct Walk<'w, M> {
    origin: &'w Origin<'w>,
    goal: Goal,
    mode: Mode,
    memory: usize,
    /// The states after which a layer that does not merge shows that folding does not pay.
    most_folded: usize,
    progress: Arc<Progress>,
    horizon: AtomicUsize,
    /// How many steps have read a late total.
    splits: AtomicU64,
    ranges: ranges::Yield,
    ahead: Mutex<Ahead<M>>,
}

/// The measure of each ending, or `None` if states recur at other depths so often that a graph is better.
pub fn walk_by_layers<M: Measure>(
    worker: &mut Worker<'_>,
    origin: &Origin<'_>,
    goal: Goal,
    mode: Mode,
) -> Result<Option<Walked<M>>, AttemptError> {
    if goal != Goal::Outcomes && origin.codec.policy().late_total().is_some() {
        return late::walk_with_late_total(worker, origin, goal, mode);
    }
    walk_with_measure(worker, origin, goal, mode)
}

fn walk_with_measure<M: Measure>(
    worker: &mut Worker<'_>,
    origin: &Origin<'_>,
    goal: Goal,
    mode: Mode,
) -> Result<Option<Walked<M>>, AttemptError> {
    let threads = worker.threads;
    // A budget of picks is kept by one worker.
    if worker.notes.most_picks != u64::MAX || goal == Goal::Outcomes {
        worker.threads = 1;
    }
    let mut outcome = Walk::new(worker, origin, goal, mode).run(worker);
    // Which lesson or error comes first must not depend on the threads.
    let is_the_same = |halt: &Halt| matches!(halt, Halt::Lesson(lesson) if matches!(**lesson, Lesson::Fold(FoldLesson::Unfold | FoldLesson::Sums(_))));
    if matches!(&outcome, Err((AttemptError::Halt(halt), true)) if !is_the_same(halt)) {
        worker.threads = 1;
        // The classes of earlier strands have to stay.
        if !origin.codec.policy().guesses() {
            worker.notes.classes = Default::default();
        }
        outcome = Walk::new(worker, origin, goal, mode).run(worker);
    }
    worker.threads = threads;
    outcome.map_err(|(error, _)| error)
}

impl<'w, M: Measure> Walk<'w, M> {
    fn new(worker: &Worker<'_>, origin: &'w Origin<'w>, goal: Goal, mode: Mode) -> Self {
        let mut first = Layer::<Table<M>>::default();
        M::add_along(first.states.entry(&origin.key), &M::one(), None, &origin.total);
        Walk::from_layer(worker, origin, (goal, mode), 0, first)
    }

    fn from_layer(
        worker: &Worker<'_>,
        origin: &'w Origin<'w>,
        (goal, mode): (Goal, Mode),
        depth: usize,
        mut first: Layer<Table<M>>,
    ) -> Self {
        let patience = FIRST_PATIENCE.get().min(worker.memory / 12);
        // A pool has merged its runs before it makes them.
        let policy = origin.codec.policy();
        let most_folded = match policy.has_folds() && !policy.has_pools() && mode != Mode::Pilot {
            true => ((worker.notes.runs / RUNS_FOR_A_FOLDED_STATE) as usize)
                .clamp(LEAST_FOLDED.get(), MOST_FOLDED),
            false => usize::MAX,
        };
        let coming = Coming::new(1);
        coming.states.absorb(&mut first.states, M::merge);
        let ahead = Ahead { layers: [(depth, coming)].into(), patience, parts: 1 };
        Walk {
            origin,
            goal,
            mode,
            memory: worker.memory,
            most_folded,
            progress: worker.progress.clone(),
            horizon: AtomicUsize::new(0),
            splits: AtomicU64::new(0),
            ranges: Default::default(),
            ahead: Mutex::new(ahead),
        }
    }

    fn ahead(&self) -> MutexGuard<'_, Ahead<M>> {
        self.ahead.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A failure comes with whether other threads had a part in it.
    fn run(&self, worker: &mut Worker<'_>) -> Result<Option<Walked<M>>, (AttemptError, bool)> {
        let mut crew = Crew::<ThreadState<M>>::new(worker, &self.origin.base);
        let may_split = self.mode != Mode::Pilot && self.goal != Goal::Outcomes;
        let walked = self.walk_layers(&mut crew, if may_split { SPLIT_BYTES.get() } else { usize::MAX });
        let Some(statistics) = walked.map_err(|error| (error, crew.members().count() > 1))? else {
            return Ok(None);
        };
        crew.gather().map_err(|halt| (halt.into(), true))?;
        let mut endings = Endings::default();
        crew.members()
            .for_each(|(_, thread)| endings.table.absorb(&mut thread.gathered.endings.table, M::merge));
        Ok(Some((endings, statistics)))
    }

    /// Leaves the endings in the threads' states. `None` if a graph is better.
    fn walk_layers(
        &self,
        crew: &mut Crew<'_, '_, ThreadState<M>>,
        mut split_bytes: usize,
    ) -> Result<Option<Statistics>, AttemptError> {
        let (mut statistics, mut recurrence) = (Statistics::default(), Recurrence::default());
        let (mut reducer, mut growth) = (Reducer::default(), Growth::default());
        let (mut runs, mut followed, policy) = (1.0, 1, self.origin.codec.policy());
        let mut may_carry_ranges =
            split_bytes < usize::MAX && M::WANTS.is_none() && policy.may_carry_ranges();
        while let Some((depth, coming)) = { self.ahead().layers.pop_first() } {
            let mut layer = Layer { states: coming.states.take(), arrivals: coming.arrivals };
            if recurrence.is_frequent(&layer.states) {
                return Ok(None);
            }
            if depth.is_power_of_two() && self.mode != Mode::Pilot && self.goal != Goal::Outcomes {
                let places = (0..layer.states.len()).step_by(layer.states.len().div_ceil(GROWTH_SAMPLE));
                let keys = places.map(|place| layer.states.key(place));
                watch_growth(&mut growth, crew.first, self.origin, keys)?;
                let is_dear = depth >= SUSPECT_DEPTH
                    && layer.states.bytes() / layer.states.len()
                        + layer.states.last_value().map_or(0, M::bytes)
                        > SUSPECT_BYTES
                    && statistics.states < self.memory as u64 >> 10;
                let drifts = |worker: &mut Worker<'_>| {
                    let (key, picks) = (layer.states.key(layer.states.len() / 2), statistics.arrivals / 32);
                    depth >= DRIFT_DEPTH
                        && Graph::drifts_from(worker, self.origin, self.goal, key, DRIFT_PICKS + picks)
                };
                if growth.suspects().is_some()
                    && (is_dear || recurrence.bytes() > self.memory / 8 || drifts(crew.first))
                {
                    return Ok(None);
                }
            }
            if self.mode == Mode::Pilot {
                let ends = [0, layer.states.len() - 1].map(|place| layer.states.key(place));
                if depth < WATCHED_LAYERS || depth.is_power_of_two() {
                    watch_rows(crew.first, self.origin, ends.into_iter())?;
                }
                runs *= layer.arrivals.max(1) as f64
                    / std::mem::replace(&mut followed, layer.states.len().min(PILOT_WIDTH)) as f64;
                crew.first.notes.runs = crew.first.notes.runs.max(runs);
            }
            crew.first.check_readers()?;
            self.check_late_total(&layer.states, statistics.arrivals + layer.arrivals as u64)?;
            if reducer.consider(layer.states.value_mut(layer.states.len() / 2)) {
                layer.states.parts_mut().iter_mut().flat_map(Table::values_mut).for_each(M::reduce);
            }
            layer.states.parts_mut().iter_mut().for_each(Table::close);
            let (states, arrivals) = (layer.states.len(), layer.arrivals as u64);
            let is_merging = 10 * (statistics.arrivals + arrivals) > 11 * (statistics.states + states as u64);
            let notes = &mut crew.first.notes;
            notes.was_merging |= is_merging && self.mode != Mode::Pilot;
            notes.is_flat = !is_merging && states > FLAT_STATES;
            if is_merging
                && ranges::is_large(statistics.states, states)
                && std::mem::take(&mut may_carry_ranges)
            {
                self.look_for_sums(crew.first, &layer.states)?;
            }
            // A strand alone may be too small to show that ranges do not pay.
            let bytes = match policy.carries_ranges() {
                true if self.ranges.is_good() => states * layer.states.value(states / 2).bytes(),
                true => 0,
                false => layer.states.bytes(),
            };
            if is_merging && bytes > split_bytes && self.ahead().layers.is_empty() {
                split_bytes *= 4;
                if let Some(strands) = split(crew.first, self.origin, &mut layer.states)? {
                    statistics.arrivals += arrivals;
                    drop(layer);
                    return self.walk_strands(crew, strands, depth, statistics);
                }
            }
            statistics.add(Statistics { states: states as u64, arrivals, widest: states, recurs: false });
            self.horizon.fetch_max(depth + 1, Ordering::Relaxed);
            self.expand_layer(crew, &layer.states, depth)?;
        }
        Ok(Some(statistics))
    }

    /// Walks each to its end, on one thread.
    fn walk_strands(
        &self,
        crew: &mut Crew<'_, '_, ThreadState<M>>,
        strands: Vec<Table<M>>,
        depth: usize,
        so_far: Statistics,
    ) -> Result<Option<Statistics>, AttemptError> {
        trial::reach("strands");
        let all = Mutex::new(Some(so_far));
        let all_so_far = || all.lock().unwrap_or_else(PoisonError::into_inner);
        self.share(crew, strands.into_iter(), |worker, thread, states| {
            if all_so_far().is_none() {
                return Ok(());
            }
            let first = Layer { states, arrivals: 0 };
            let strand = Walk::from_layer(worker, self.origin, (self.goal, self.mode), depth, first);
            let walked = worker.alone(|worker| {
                let mut alone = Crew::new(worker, &self.origin.base);
                std::mem::swap(alone.lead().1, thread);
                let walked = strand.walk_layers(&mut alone, usize::MAX);
                std::mem::swap(alone.lead().1, thread);
                walked
            })?;
            match (&mut *all_so_far(), walked) {
                (Some(all), Some(walked)) => all.add(walked),
                (all, _) => *all = None,
            }
            Ok(())
        })?;
        Ok(all_so_far().take())
    }

    fn expand_layer(
        &self,
        crew: &mut Crew<'_, '_, ThreadState<M>>,
        states: &SplitTable<M>,
        depth: usize,
    ) -> Result<(), AttemptError> {
        let count = if self.mode == Mode::Pilot { states.len().min(PILOT_WIDTH) } else { states.len() };
        let (threads, cancelled) = (crew.first.threads, crew.first.machine.cancelled.clone());
        self.ahead().parts = if threads > 1 && count * threads > STATES_TO_SPLIT.get() {
            PARTS_FOR_A_THREAD * threads.min(64)
        } else {
            1
        };
        let (worker, thread) = crew.lead();
        let (mut place, alone_until) = (0, worker.machine.work + WORK_ALONE.get());
        while place < count && (threads == 1 || worker.machine.work < alone_until) {
            self.expand(worker, thread, states, depth, place * (states.len() / count))?;
            place += 1;
        }
        let stretches = Stretches::new(place..count, threads);
        self.share(crew, 0..threads.min(count - place), |worker, thread, number| {
            while let Some(mut places) = stretches.next(number) {
                if cancelled.load(Ordering::Relaxed) {
                    return Err(Halt::Cancelled.into());
                }
                places.try_for_each(|place| self.expand(worker, thread, states, depth, place))?;
            }
            Ok(())
        })?;
        let mut tasks = Vec::new();
        loop {
            crew.members().for_each(|(_, thread)| tasks.append(&mut thread.unfinished));
            if tasks.is_empty() {
                return crew.members().try_for_each(|(_, thread)| self.hand_in(&mut thread.gathered));
            }
            // The newest are the smallest, which keeps the list short.
            let newest = tasks.split_off(tasks.len().saturating_sub(16 * threads));
            self.share(crew, newest.into_iter().rev(), |worker, thread, (place, task)| {
                self.interpret(worker, thread, states, depth, place, &task)
            })?;
        }
    }

    fn share<'p, J: Send>(
        &self,
        crew: &mut Crew<'_, 'p, ThreadState<M>>,
        mut jobs: impl ExactSizeIterator<Item = J> + Send,
        work: impl Fn(&mut Worker<'p>, &mut ThreadState<M>, J) -> Result<(), AttemptError> + Sync,
    ) -> Result<(), AttemptError> {
        // The flag belongs to whoever shared out the threads, which may be an outer question.
        if jobs.len() == 0 || crew.first.is_alone() {
            let (worker, thread) = crew.lead();
            return jobs.try_for_each(|job| work(worker, thread, job));
        }
        let cancelled = crew.first.machine.cancelled.clone();
        crew.share(jobs, |worker, thread, job| {
            if !cancelled.load(Ordering::Relaxed)
                && let Err(error) = work(worker, thread, job)
                && !cancelled.swap(true, Ordering::Relaxed)
            {
                thread.failure = Some(error);
            }
        });
        cancelled.store(false, Ordering::Relaxed);
        crew.members().find_map(|(_, thread)| thread.failure.take()).map_or(Ok(()), Err)
    }

    #[inline]
    fn expand(
        &self,
        worker: &mut Worker<'_>,
        thread: &mut ThreadState<M>,
        states: &SplitTable<M>,
        depth: usize,
        place: usize,
    ) -> Result<(), AttemptError> {
        if self.origin.codec.policy().carries_ranges() && self.goal != Goal::Outcomes {
            return self.expand_in_ranges(worker, thread, (states.key(place), states.value(place)), depth);
        }
        let may_use_recipes = self.mode != Mode::Pilot
            && !self.origin.codec.policy().has_folds()
            && self.goal != Goal::Outcomes
            && depth + 1 >= self.horizon.load(Ordering::Relaxed);
        let (from, gathered) = (states.value(place), &mut thread.gathered);
        let arrive = |key: &[u8], factor: Option<&Weight>, change: &Change| {
            self.arrive(gathered, depth + 1, key, |measure| measure.add_along(from, factor, change))
        };
        if !may_use_recipes || !thread.recipes.expand(worker, self.origin, states.key(place), arrive)? {
            return self.interpret(worker, thread, states, depth, place, &Task::default());
        }
        while let Some(options) = thread.recipes.left.pop() {
            self.interpret(worker, thread, states, depth, place, &Task::of_options(options))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn arrive(
        &self,
        gathered: &mut Gathered<M>,
        depth: usize,
        key: &[u8],
        add: impl FnOnce(&mut M),
    ) -> Result<(), AttemptError> {
        if depth != gathered.depth {
            self.hand_in(gathered)?;
            gathered.depth = depth;
        }
        let (place, is_new) = gathered.layer.states.place(key);
        add(&mut gathered.layer.states.values_mut()[place]);
        gathered.layer.arrivals += 1;
        let Layer { states, arrivals } = &gathered.layer;
        let most_bytes = HAND_IN_BYTES.get() * if *arrivals > 2 * states.len() { ROOM_TO_MERGE } else { 1 };
        if is_new && states.bytes() > most_bytes { self.hand_in(gathered) } else { Ok(()) }
    }

    fn interpret(
        &self,
        worker: &mut Worker<'_>,
        thread: &mut ThreadState<M>,
        states: &SplitTable<M>,
        depth: usize,
        place: usize,
        task: &Task,
    ) -> Result<(), AttemptError> {
        match self.take_options(worker, thread, states, depth, place, task) {
            Err(AttemptError::Halt(Halt::Lesson(lesson))) if self.is_for_late_total(&lesson) => {
                self.split_by_total(worker, thread, states, depth, place, lesson)
            }
            outcome => outcome,
        }
    }

    #[inline(never)]
    fn take_options(
        &self,
        worker: &mut Worker<'_>,
        thread: &mut ThreadState<M>,
        states: &SplitTable<M>,
        depth: usize,
        place: usize,
        task: &Task,
    ) -> Result<(), AttemptError> {
        let (rules, work_before) = (self.origin.rules(), worker.machine.work);
        let mut visitor = Expansion {
            walk: self,
            gathered: &mut thread.gathered,
            key: &mut thread.key,
            from: states.value(place),
            depth,
        };
        let stop = self.origin.resume(worker, states.key(place))?;
        thread.explorer.begin(worker, rules, stop, task, &mut visitor)?;
        let slice = if worker.is_alone() {
            u64::MAX
        } else {
            SLICE.get().max(8 * (worker.machine.work - work_before))
        };
        if !thread.explorer.explore(worker, rules, &mut visitor, task.deadline(worker.machine.work, slice))? {
            thread.unfinished.extend(thread.explorer.split(16).into_iter().rev().map(|task| (place, task)));
        }
        Ok(())
    }

    fn hand_in(&self, gathered: &mut Gathered<M>) -> Result<(), AttemptError> {
        if gathered.layer.states.len() == 0 {
            return Ok(());
        }
        let states = {
            let ahead = &mut *self.ahead();
            ahead.layers.entry(gathered.depth).or_insert_with(|| Coming::new(ahead.parts)).states.clone()
        };
        let bytes_of_measure = gathered.layer.states.values().last().map_or(0, M::bytes);
        let (added, added_bytes) = states.absorb(&mut gathered.layer.states, M::merge);
        self.progress.add_states(added);
        let mut ahead = self.ahead();
        let layer = ahead.layers.get_mut(&gathered.depth).expect("it is not walked before all is handed in");
        (layer.count, layer.bytes) = (layer.count + added, layer.bytes + added_bytes);
        layer.arrivals += std::mem::take(&mut gathered.layer.arrivals);
        let (bytes, merging) =
            (layer.bytes + layer.count * bytes_of_measure, layer.arrivals as f64 / layer.count.max(1) as f64);
        let is_too_many = layer.count > self.most_folded;
        let is_flat = bytes > ahead.patience && merging < 1.1 || bytes > self.memory / 4 && merging < 2.0;
        if merging < 1.1 && is_too_many || is_flat && self.most_folded < usize::MAX {
            return Err(Halt::from(FoldLesson::Unfold).into());
        } else if is_flat && self.mode != Mode::Full {
            return Err(AttemptError::Hopeless);
        } else if is_flat && self.horizon.fetch_max(gathered.depth + 1, Ordering::Relaxed) == gathered.depth {
            trial::reach("a horizon that moves");
            ahead.patience = LAST_PATIENCE.get().max(ahead.patience / 2);
        }
        Ok(())
    }
}
