//! A model's propagators, run on a store until none has anything more to say.

use std::collections::VecDeque;
use std::sync::Arc;

use ways_math::trial::Threshold;
use ways_network::{Oracle, Solution};

use crate::model::{Model, Outline, Posted};
use crate::propagators::Status;
use crate::sets::Dense;
use crate::store::{self, Interrupt, Step, Store, Var, WIDEST_WITH_HOLES};

/// `x < y` and `y < x` would take turns to move the ends of wide domains by one, almost for ever. After about
/// this many moves, such a move wakes no propagator, and the search goes on by deciding.
const MOST_CREEPS: Threshold<usize> = Threshold { usual: 200, on_trial: 10 };

/// A moment at which every propagator had had its say, to go back to once.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    store: store::Mark,
    retired: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Asleep,
    Queued,
    Retired,
}

#[derive(Clone)]
pub struct State {
    pub model: Arc<Model>,
    pub store: Store,
    /// The propagators that might still be broken.
    active: Dense,
    standings: Vec<Standing>,
    retired: Vec<usize>,
    /// Cheap propagators run before costly ones.
    queues: [VecDeque<u32>; 2],
    /// The propagator that found the last conflict.
    pub culprit: usize,
    /// How often an end of a wide domain has moved since the last mark or undo.
    creeps: usize,
}

impl State {
    pub fn new(model: Model, store: Store) -> State {
        let count = model.propagators.len();
        State {
            model: Arc::new(model),
            store,
            active: Dense::of(count, |_| true),
            standings: vec![Standing::Queued; count],
            retired: Vec::new(),
            queues: [(0..count as u32).collect(), VecDeque::new()],
            culprit: 0,
            creeps: 0,
        }
    }

    /// A fresh start from here, without the propagators that no longer matter and with the added ones, which have yet
    /// to have their say.
    pub fn rebuilt(&self, added: Vec<Posted>) -> State {
        self.rebuilt_as(added, self.model.outline.clone())
    }

    pub fn rebuilt_as(&self, added: Vec<Posted>, outline: Arc<Outline>) -> State {
        let mut store = self.store.clone();
        store.forget_history();
        let (added_count, model) = (added.len(), &self.model);
        let kept = self.active.below(model.propagators.len()).map(|index| model.propagators[index].clone());
        let propagators = Model::needed(&store, kept.chain(added).collect(), &outline);
        let settled = propagators.len() - added_count;
        let mut state = State::new(Model::new(&store, propagators, outline), store);
        state.queues[0].drain(..settled);
        state.standings[..settled].fill(Standing::Asleep);
        state
    }

    /// Whether every propagator is sure to hold.
    pub fn is_free(&self) -> bool {
        self.retired.len() == self.standings.len()
    }

    /// The picks with several values left.
    pub fn open_picks(&self) -> impl Iterator<Item = Var> {
        self.store.open().below(self.model.outline.picks.len())
    }

    /// Every shown variable must be fixed.
    pub fn shown_values(&self) -> Vec<i64> {
        self.model.outline.shown.iter().map(|&var| self.store.least(var)).collect()
    }

    pub fn open_shown(&self) -> Option<Var> {
        self.model.outline.shown.iter().copied().find(|&var| !self.store.is_fixed(var))
    }

    pub fn active(&self) -> &Dense {
        &self.active
    }

    pub fn retire(&mut self, propagator: usize) {
        self.active.set(propagator, false);
        self.standings[propagator] = Standing::Retired;
        self.retired.push(propagator);
    }

    /// Switches a propagator off, whatever is undone.
    pub fn silence(&mut self, propagator: usize) {
        self.active.set(propagator, false);
        self.standings[propagator] = Standing::Retired;
    }

    pub fn revive(&mut self, propagator: usize) {
        self.active.set(propagator, true);
        self.standings[propagator] = Standing::Asleep;
    }

    /// Roughly what it costs to look at the whole model a few times.
    pub fn size_in_ticks(&self) -> u64 {
        const TICKS_EACH: Threshold<u64> = Threshold { usual: 200, on_trial: 1 };
        let in_graphs = if self.model.outline.has_graph { 2 * self.model.watcher_count() } else { 0 };
        TICKS_EACH.get() * (self.standings.len() + self.store.var_count() + in_graphs) as u64
    }

    pub fn mark(&mut self) -> Mark {
        self.creeps = 0;
        Mark { store: self.store.mark(), retired: self.retired.len() }
    }

    pub fn undo(&mut self, mark: Mark) {
        self.creeps = 0;
        self.store.undo(mark.store);
        self.clear_queues();
        for propagator in self.retired.drain(mark.retired..) {
            self.active.set(propagator, true);
            self.standings[propagator] = Standing::Asleep;
        }
    }

    fn clear_queues(&mut self) {
        for queue in &mut self.queues {
            while let Some(propagator) = queue.pop_back() {
                self.standings[propagator as usize] = Standing::Asleep;
            }
        }
    }

    #[inline]
    fn wake(&mut self, cause: Option<usize>) {
        while let Some((var, event)) = self.store.changes.pop() {
            if self.model.definitions[var] != cause {
                self.store.set_constrained(var);
            }
            if self.store.size(var) > WIDEST_WITH_HOLES && !self.store.keeps_holes(var) {
                self.creeps += 1;
                if self.creeps > MOST_CREEPS.get() + 8 * self.standings.len() {
                    continue;
                }
            }
            let watchers = self.model.watchers(var, event);
            self.store.ticks += 5 + watchers.len() as u64 / 2;
            for watcher in watchers {
                let standing = &mut self.standings[watcher.propagator as usize];
                if *standing == Standing::Asleep {
                    *standing = Standing::Queued;
                    self.queues[usize::from(watcher.is_costly)].push_back(watcher.propagator);
                }
            }
        }
    }

    /// After `OutOfWork`, call it again or undo. After a conflict, undo.
    pub fn propagate(&mut self, deadline: u64, oracle: &mut dyn Oracle) -> Step {
        self.wake(None);
        loop {
            if self.store.ticks >= deadline {
                return Err(Interrupt::OutOfWork);
            }
            let Some(index) = self.queues[0].pop_front().or_else(|| self.queues[1].pop_front()) else {
                return Ok(());
            };
            let index = index as usize;
            let posted = &self.model.propagators[index];
            self.store.ticks += 5 + posted.scope.len() as u64;
            match posted.propagator.narrow(&mut self.store, oracle) {
                Ok(Status::Unsettled) => {
                    self.standings[index] = Standing::Asleep;
                    self.wake(Some(index));
                }
                Ok(Status::Settled) => {
                    self.wake(Some(index));
                    self.standings[index] = Standing::Asleep;
                }
                Ok(Status::Satisfied) => {
                    self.retire(index);
                    self.wake(Some(index));
                }
                Err(halt) => {
                    self.culprit = index;
                    self.standings[index] = Standing::Asleep;
                    return Err(halt);
                }
            }
        }
    }

    /// Takes the least value of any pick that is open.
    pub fn solution(&self) -> Solution {
        self.model.outline.solution(|var| self.store.least(var))
    }
}

impl AsMut<State> for State {
    fn as_mut(&mut self) -> &mut State {
        self
    }
}
