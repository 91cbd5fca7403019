//! Counts by parts on all cores, in a way that does not depend on how many there are.
//!
//! Each lane counts the whole problem, but starts each decision at a branch of its own. After each short round the lanes
//! pool their caches. So by the time that a lane gets to a branch which another has done, it only has to look it up.
//! Two lanes may do the same part within a round, so there are only as many as keep that rare.

use std::sync::Arc;

use ways_math::Natural;
use ways_math::trial::{self, Threshold};

use super::Counter;
use super::cache::Cache;
use crate::order::Order;
use crate::race::Turn;
use crate::state::State;
use crate::store::{Interrupt, Step};
use crate::threads::{for_each, lanes_for};

/// A lane's work in a round, which is about a millisecond.
const ROUND: Threshold<u64> = Threshold { usual: 400_000, on_trial: 500 };
/// The share of parts that were done twice, below which the lanes are doubled, and above which they are halved. Both are
/// divided by the number of lanes, since few machines gain by many.
const LITTLE_WASTE: f64 = 0.03;
const MUCH_WASTE: f64 = 0.24;

struct Lane {
    state: State,
    counter: Counter,
    outcome: Step<Natural>,
}

pub struct CountingLanes {
    root: State,
    order: Arc<Order>,
    lanes: Vec<Lane>,
    /// How many of them are at work. It is a power of two, which shares out evenly among the usual numbers of threads.
    busy: usize,
    shared: Cache,
    memory: usize,
    /// Since `busy` was last set: the parts that were done, and those that were known by the end of their round.
    done: usize,
    repeated: usize,
}

impl CountingLanes {
    pub fn new(root: State, order: Arc<Order>, memory: usize) -> CountingLanes {
        let shared = Cache::new(memory / 4 * 3);
        CountingLanes { root, order, lanes: Vec::new(), busy: 1, shared, memory, done: 0, repeated: 0 }
    }

    pub fn counters(&self) -> impl Iterator<Item = &Counter> {
        self.lanes.iter().map(|lane| &lane.counter)
    }

    fn spread(&mut self, ticks: u64) {
        let bytes = self.lanes.first().map_or(0, |lane| lane.state.store.bytes() + lane.counter.bytes());
        let most = lanes_for(ticks, 2 * bytes, self.memory).min((ticks / ROUND.get()) as usize);
        let waste = (self.busy * std::mem::take(&mut self.repeated)) as f64
            / std::mem::take(&mut self.done).max(1) as f64;
        if waste > MUCH_WASTE {
            self.busy = self.busy.div_ceil(2);
        } else if waste < LITTLE_WASTE && 2 * self.busy <= most {
            trial::reach("a count by parts in lanes");
            self.busy *= 2;
        }
        for lane in self.lanes.len()..self.busy {
            let counter = Counter {
                lane: lane as u32,
                cache: Cache::new(self.memory / 64),
                ..Counter::new(&self.root, self.order.clone(), self.memory)
            };
            self.lanes.push(Lane { state: self.root.clone(), counter, outcome: Err(Interrupt::OutOfWork) });
        }
    }

    pub fn count(&mut self, turn: &mut Turn) -> Step<Natural> {
        self.spread(turn.ticks);
        let (lanes, has_checks) = (&mut self.lanes[..self.busy], self.root.model.outline.has_checks);
        // Each round forks the oracle, which may be dear.
        let ticks = if has_checks { u64::MAX } else { ROUND.get() }.min(turn.ticks / lanes.len() as u64 + 1);
        let end = turn.spent.saturating_add(turn.ticks);
        while turn.spent < end {
            for_each(lanes, turn.threads, has_checks.then_some(&mut *turn.oracle), |lane, oracle| {
                lane.state.store.ticks = 0;
                lane.outcome = lane.counter.count(&mut lane.state, &self.shared, ticks, oracle);
            });
            turn.spent += lanes.iter().map(|lane| lane.state.store.ticks + 1).sum::<u64>();
            if let Some(lane) = lanes.iter().find(|lane| lane.outcome != Err(Interrupt::OutOfWork)) {
                return lane.outcome.clone();
            }
            for lane in &mut *lanes {
                let (done, repeated) = self.shared.absorb(&mut lane.counter.cache);
                (self.done, self.repeated) = (self.done + done, self.repeated + repeated);
            }
        }
        Err(Interrupt::OutOfWork)
    }
}
