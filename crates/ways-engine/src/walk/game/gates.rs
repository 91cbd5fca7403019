//! Works out a player's options once for each position, and not once for each move that leads there.
//!
//! ```python
//! while True:
//!     moves = [...]                 # hundreds of them
//!     a, b = decide(moves)
//! ```
//!
//! Runs merge at their picks, and so only after each has built `moves`. The compiler therefore puts a **gate** at the end
//! of such a loop, and at the start of a function that decides. The key of a run at a gate is looked up, and if it has
//! been met before, so has the state that follows. That is done only where it is seen to pay.

use hashbrown::HashMap;
use ways_compile::bytecode::{CodeId, Pc};
use ways_machine::Machine;
use ways_math::trial::Threshold;

use super::arena::Target;
use crate::numbers::Table;
use crate::worker::Change;

/// The work from a gate to the next pick, from which on a key costs less.
const DEAR: Threshold<u64> = Threshold { usual: 8, on_trial: 0 };
/// After so many keys, a gate at which few runs have merged is given up.
const PATIENCE: u64 = 1 << 14;

#[derive(Default)]
pub struct Gates {
    /// What follows each key: a state, or else the end of the run.
    pub known: Table<Option<(Target, Change)>>,
    records: HashMap<(CodeId, Pc), Record>,
}

#[derive(Default)]
pub struct Record {
    /// How often the code after it has been run, and the work that that took.
    pub passes: u64,
    pub work: u64,
    pub hits: u64,
    pub misses: u64,
}

impl Gates {
    pub fn site(machine: &Machine<'_>) -> (CodeId, Pc) {
        (machine.frame().code.id, machine.frame().pc)
    }

    pub fn record(&mut self, site: (CodeId, Pc)) -> &mut Record {
        self.records.entry(site).or_default()
    }
}

impl Record {
    pub fn pays(&self) -> bool {
        self.work >= DEAR.get() * self.passes.max(4)
            && (self.misses < PATIENCE || 2 * self.hits > self.misses)
    }
}
