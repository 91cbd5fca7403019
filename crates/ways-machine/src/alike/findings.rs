//! What the runs of a walk have met so far. Its threads share this, since each goes on from states that others made.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{OnceLock, PoisonError, RwLock};

use hashbrown::HashMap;
use indexmap::IndexSet;
use ways_compile::bytecode::{CodeId, Pc};

use super::loops::Fitness;
use super::tokens::Blame;
use crate::keys::Slot;

/// How much a walk has been seen to gain by all this.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gain {
    #[default]
    Nothing,
    Little,
    Much,
}

/// What the operands of an instruction have to be, if it gathers something in a loop over a bag.
type Gathering = (Fitness, Blame);

#[derive(Default)]
pub(super) struct Findings {
    /// The places whose bags have been met. An order has their numbers.
    places: RwLock<IndexSet<Slot>>,
    gathering: OnceLock<RwLock<HashMap<(CodeId, Pc), Gathering>>>,
    has_thin_list: AtomicBool,
    gains_little: AtomicBool,
    gains_much: AtomicBool,
}

fn read<T, R>(lock: &RwLock<T>, look: impl FnOnce(&T) -> R) -> R {
    look(&lock.read().unwrap_or_else(PoisonError::into_inner))
}

fn write<T, R>(lock: &RwLock<T>, change: impl FnOnce(&mut T) -> R) -> R {
    change(&mut lock.write().unwrap_or_else(PoisonError::into_inner))
}

/// A flag that is only read stays in the cache of every core.
fn raise(flag: &AtomicBool) {
    if !flag.load(Acquire) {
        flag.store(true, Release);
    }
}

impl Findings {
    pub fn number_of(&self, place: Slot) -> usize {
        read(&self.places, |places| places.get_index_of(&place))
            .unwrap_or_else(|| write(&self.places, |places| places.insert_full(place).0))
    }

    pub fn places(&self) -> IndexSet<Slot> {
        read(&self.places, IndexSet::clone)
    }

    pub fn gathering_at(&self, instruction: (CodeId, Pc)) -> Option<Gathering> {
        read(self.gathering.get()?, |all| all.get(&instruction).copied())
    }

    pub fn note_gathering(&self, instruction: (CodeId, Pc), gathering: Gathering) {
        write(self.gathering.get_or_init(RwLock::default), |all| all.insert(instruction, gathering));
    }

    pub fn has_thin_list(&self) -> bool {
        self.has_thin_list.load(Acquire)
    }

    pub fn note_thin_list(&self) {
        raise(&self.has_thin_list);
    }

    pub fn gain(&self) -> Gain {
        match (self.gains_much.load(Acquire), self.gains_little.load(Acquire)) {
            (true, _) => Gain::Much,
            (false, true) => Gain::Little,
            (false, false) => Gain::Nothing,
        }
    }

    pub fn note_gain(&self, gain: Gain) {
        match gain {
            Gain::Much => raise(&self.gains_much),
            Gain::Little => raise(&self.gains_little),
            Gain::Nothing => {}
        }
    }
}
