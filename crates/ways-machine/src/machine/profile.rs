//! Counts the instructions that each line of the puzzle takes.

use hashbrown::HashMap;
use ways_compile::Span;
use ways_compile::bytecode::{CodeId, Pc};

use super::{Halt, Machine, Stop};

/// The library's work goes to the line that called it.
#[derive(Clone, Default)]
pub(crate) struct Profile(HashMap<(CodeId, Pc), u64>);

/// About how many instructions there are in a unit of work.
const STEPS_IN_A_UNIT: u64 = 4;

impl Machine<'_> {
    /// Runs are slow from now on.
    pub fn start_profile(&mut self) {
        self.profile = Some(Box::default());
    }

    /// The instructions' places, in no order, each with its cost.
    pub fn finish_profile(&mut self) -> Vec<(Span, u64)> {
        let costs = self.profile.take().unwrap_or_default().0.into_iter();
        costs.filter_map(|((code, pc), cost)| Some((self.program.span(code, pc)?, cost))).collect()
    }

    #[cold]
    pub(super) fn run_profiled(&mut self) -> Result<Stop, Halt> {
        loop {
            let users = self.frames.iter().rev().find(|frame| frame.code.module.is_some());
            let place = users.map(|frame| (frame.code.id, frame.pc));
            let step = self.counted_step();
            let charges = self.heap.take_charges();
            self.work += charges;
            if let Some((profile, place)) = self.profile.as_mut().zip(place) {
                *profile.0.entry(place).or_default() += 1 + STEPS_IN_A_UNIT * charges;
            }
            if let Some(stop) = step.or_else(|error| self.recover(error))? {
                return self.stop_at(stop);
            }
        }
    }
}
