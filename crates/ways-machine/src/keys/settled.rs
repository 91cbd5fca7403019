//! Finds the variables that keep two states apart for good.
//!
//! ```python
//! first = last = choose(colours)
//! for _ in range(n - 1): ...        # picks that change `last`
//! require(last != first)            # so every later key holds `first`, just as it is
//! ```
//!
//! Runs that differ in such a variable never merge. A wrong guess here loses merging, never a way.

use hashbrown::HashMap;
use ways_compile::bytecode::{Pc, Program};

use super::harm::Traits;
use crate::machine::{Frame, Machine};

/// For the states of one layer.
#[derive(Default)]
pub struct Settled {
    /// For each place in the question's first frame, the registers that all later picks see unchanged.
    registers: HashMap<Pc, Vec<usize>>,
    /// Those of the first state that have plain values.
    used: Option<Vec<usize>>,
}

fn lasting_registers(program: &Program, Frame { code, pc, .. }: Frame<'_>) -> Vec<usize> {
    let (region, mut lasting) = (code.flow().region(code, pc, None), code.flow().live_across(code, pc));
    lasting.difference_with(&region.writes);
    for pc in region.pcs {
        if code.ops[pc as usize].may_pick(program, code) {
            lasting.intersect_with(code.flow().live_before(pc));
        }
    }
    lasting.ones().collect()
}

impl Settled {
    /// Appends the settled values of a run that was just read from a key. `None` if they are in other variables
    /// than those of the first run.
    pub fn write(&mut self, machine: &mut Machine<'_>, out: &mut Vec<u8>) -> Option<()> {
        let frame = machine.frames[machine.root];
        let registers =
            self.registers.entry(frame.pc).or_insert_with(|| lasting_registers(machine.program, frame));
        let is_plain = |reg: &usize| {
            let value = machine.stack[frame.base as usize + reg];
            !value.is_stand_in() && !machine.traits(value).has(Traits::MUTABLE | Traits::ACTIVE)
        };
        let plain = || registers.iter().copied().filter(is_plain);
        let used = self.used.get_or_insert_with(|| plain().collect());
        plain().eq(used.iter().copied()).then_some(())?;
        used.iter().try_for_each(|reg| machine.pack(machine.stack[frame.base as usize + reg], out).ok())
    }
}
