//! Counts solutions without listing them.
//!
//! After each decision, what is left falls into independent parts, whose counts multiply. Each part is counted
//! once and remembered, so that deciding along a narrow cut (`order`) amounts to a dynamic program. This is
//! the component caching of Bacchus, Dalmao and Pitassi (2003).

mod cache;
mod guide;
mod lanes;
mod likeness;
mod parts;

use std::sync::Arc;

use ways_math::Natural;
use ways_math::trial::{self, Threshold};
use ways_network::Oracle;

use self::cache::{Cache, Known};
use self::parts::Parts;
use crate::order::Order;
use crate::propagators::Key;
use crate::state::{Mark, State};
use crate::store::{Interrupt, Step, Store, Var};

pub use guide::Guide;
pub use lanes::CountingLanes;

/// A larger domain is halved, rather than tried value by value.
const MOST_TRIED: Threshold<u64> = Threshold { usual: 512, on_trial: 6 };

/// A part with this many new ones inside it is dear.
const PARTS_IN_A_DEAR_ONE: Threshold<u64> = Threshold { usual: 256, on_trial: 4 };

/// The ranges into which a variable's domain is split, one after the other.
#[derive(Clone, Copy)]
struct Branches {
    var: Var,
    from: i64,
    /// Where it began, if that was not at the least value. The values below come last.
    pivot: Option<i64>,
    until: i64,
    most_tried: u64,
}

impl Branches {
    fn new(store: &Store, var: Var) -> Branches {
        Branches { var, from: store.least(var), pivot: None, until: i64::MAX, most_tried: MOST_TRIED.get() }
    }

    /// Begins so many 2^32ths of the way through them.
    fn turned(self, store: &Store, share: u32) -> Branches {
        let ((least, greatest), size) = (store.ends(self.var), store.size(self.var));
        let from = match size <= self.most_tried {
            true => {
                let values = std::iter::successors(Some(least), |value| store.next(self.var, value + 1));
                values.take(1 + ((size * u64::from(share)) >> 32) as usize).last().unwrap_or(least)
            }
            false if share >> 31 == 1 => least + (greatest - least) / 2 + 1,
            false => least,
        };
        Branches { from, pivot: Some(from), ..self }
    }

    /// Enters the next branch, and returns the way back.
    fn enter(&mut self, state: &mut State) -> Option<Mark> {
        let (least, greatest) = state.store.ends(self.var);
        if self.from > greatest {
            (self.from, self.until) = (least, self.pivot.take()?);
        }
        let first = state.store.next(self.var, self.from).filter(|&first| first < self.until)?;
        let last = match state.store.size(self.var) {
            size if size <= self.most_tried => first,
            _ if first == least => least + (greatest - least) / 2,
            _ => greatest,
        };
        self.from = last + 1;
        let mark = state.mark();
        state.store.keep_within(self.var, first, last).expect("a branch holds its first value");
        Some(mark)
    }
}

/// A part that is being counted.
struct Frame {
    part: usize,
    /// `None` for the whole problem, which is only split.
    branches: Option<Branches>,
    key_start: usize,
    misses_before: u64,
    /// Of the branches that are done.
    total: Natural,
    mark: Mark,
    /// Where the present branch's parts begin in the list, and the next one to count. `None` before it is split.
    pieces: Option<(usize, usize)>,
    product: Natural,
}

pub struct Counter {
    order: Arc<Order>,
    cache: Cache,
    parts: Parts,
    frames: Vec<Frame>,
    /// The keys of the frames, one after the other.
    keys: Key,
    memory: usize,
    /// Which of the [`CountingLanes`] it is.
    lane: u32,
    hits: u64,
    misses: u64,
}

/// How often a part has turned out to be known.
pub fn hit_rate<'c>(counters: impl IntoIterator<Item = &'c Counter>) -> f64 {
    let (hits, misses) =
        counters.into_iter().fold((0, 0), |(hits, misses), it| (hits + it.hits, misses + it.misses));
    hits as f64 / (hits + misses + 1) as f64
}

impl Counter {
    pub fn new(state: &State, order: Arc<Order>, memory: usize) -> Counter {
        let (cache, parts) = (Cache::new(memory / 4 * 3), Parts::new(state));
        let (frames, keys) = Default::default();
        Counter { order, cache, parts, frames, keys, memory, lane: 0, hits: 0, misses: 0 }
    }

    /// Without the cache.
    fn bytes(&self) -> usize {
        self.parts.bytes() + self.keys.0.len()
    }

    /// How far through its branches this lane begins a decision: the bits of its number, from another one at each depth.
    /// So any two lanes soon part, even where each decision has two branches. There are at most 16 at work.
    fn turn(&self) -> u32 {
        let (bits, depth) = (self.lane.reverse_bits() >> 28, (self.frames.len() as u32 - 1) % 4);
        (bits * 0x1111_1111).rotate_left(depth)
    }

    /// The number of solutions within the state's domains. After `OutOfWork`, call it again before changing the
    /// state. If the answer is 0, the state may be in conflict.
    fn count(
        &mut self,
        state: &mut State,
        shared: &Cache,
        deadline: u64,
        oracle: &mut dyn Oracle,
    ) -> Step<Natural> {
        if self.frames.is_empty() {
            match state.propagate(deadline, oracle) {
                Err(Interrupt::Conflict) => return Ok(Natural::ZERO),
                other => other?,
            }
            self.parts.reset(state);
            self.push(0, None, 0, state.mark());
        }
        loop {
            let frame = self.frames.last_mut().expect("the first frame returns");
            match frame.pieces {
                None => {
                    let first = self.parts.list.len();
                    frame.product = match state.propagate(deadline, oracle) {
                        Ok(()) => self.parts.split(state, frame.part),
                        Err(Interrupt::Conflict) => Natural::ZERO,
                        Err(halt) => return Err(halt),
                    };
                    frame.pieces = Some((first, first));
                }
                Some((first, next)) if next < self.parts.list.len() && !frame.product.is_zero() => {
                    frame.pieces = Some((first, next + 1));
                    self.open(state, shared, next)?;
                }
                Some((first, _)) => {
                    self.parts.truncate(first);
                    if let Some(total) = self.close_branch(state) {
                        return Ok(total);
                    }
                }
            }
        }
    }

    fn push(&mut self, part: usize, branches: Option<Branches>, key_start: usize, mark: Mark) {
        let (total, product) = (Natural::ZERO, Natural::ZERO);
        self.frames.push(Frame {
            part,
            branches,
            key_start,
            misses_before: self.misses,
            total,
            mark,
            pieces: None,
            product,
        });
    }

    fn multiply(&mut self, count: Natural) {
        if let Some(frame) = self.frames.last_mut() {
            frame.product = if frame.product.is_one() { count } else { &frame.product * count };
        }
    }

    /// Looks a part up, or starts to count it.
    fn open(&mut self, state: &mut State, shared: &Cache, part: usize) -> Step {
        let key_start = self.keys.0.len();
        self.parts.write_key(state, part, &mut self.keys);
        if let Some(count) = self.cache.get(&self.keys.0[key_start..], shared) {
            trial::reach("a part from the cache");
            self.hits += 1;
            self.keys.0.truncate(key_start);
            self.multiply(count);
            return Ok(());
        }
        self.misses += 1;
        if self.bytes() > (self.memory / 8).max(1 << 20) {
            return Err(Interrupt::OutOfMemory);
        }
        let picks = self.parts.vars(part).take_while(|&var| state.model.is_pick(var));
        let var = picks.min_by_key(|&var| self.order.ranks[var]).expect("an open variable has an open pick");
        let var = self.parts.likeness.as_ref().map_or(var, |likeness| likeness.stand_in(var));
        let mut branches = Branches::new(&state.store, var);
        if self.lane > 0 {
            branches = branches.turned(&state.store, self.turn());
        }
        let mark = branches.enter(state).expect("a domain is never empty");
        self.push(part, Some(branches), key_start, mark);
        Ok(())
    }

    /// Goes on to the next branch, or finishes the part. Returns the count of the whole, once that is known.
    fn close_branch(&mut self, state: &mut State) -> Option<Natural> {
        let frame = self.frames.last_mut()?;
        state.undo(frame.mark);
        frame.total += std::mem::take(&mut frame.product);
        if let Some(mark) = frame.branches.as_mut().and_then(|branches| branches.enter(state)) {
            (frame.mark, frame.pieces) = (mark, None);
            return None;
        }
        let frame = self.frames.pop()?;
        if frame.branches.is_none() {
            return Some(frame.total);
        }
        let is_dear = self.misses - frame.misses_before >= PARTS_IN_A_DEAR_ONE.get();
        self.cache.insert(&self.keys.0[frame.key_start..], Known { count: frame.total.clone(), is_dear });
        self.keys.0.truncate(frame.key_start);
        self.multiply(frame.total);
        None
    }
}
