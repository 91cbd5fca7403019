//! Lets one run stand for a whole range of running totals, as far as they compare alike.
//!
//! ```python
//! weight += item
//! require(weight <= 1000)
//! ```
//!
//! The run follows the least total of the range. Each comparison cuts the range short where it would come out otherwise.

use std::cmp::Ordering;

use ways_compile::bytecode::{Op, Reg};
use ways_runtime::{Kind, Value};

use super::stand_ins::total_offset;
use super::{Need, Policy, Slot};
use crate::machine::Machine;

/// A run that compares more often may be in an endless loop, which shows only if the total is known.
const MOST_COMPARISONS: u32 = 64;

#[derive(Clone, Copy)]
pub(super) struct TotalRange {
    least: i64,
    greatest: i64,
    comparisons: u32,
}

impl Machine<'_> {
    /// Until [`Machine::end_range`], the total of the key that was read is any of these.
    pub fn begin_range(&mut self, least: i64, greatest: i64) {
        self.forgetting.range = Some(TotalRange { least, greatest, comparisons: 0 });
    }

    /// The greatest total that would have gone the same way so far.
    pub fn top_of_range(&self) -> i64 {
        self.forgetting.range.map_or(i64::MAX, |range| range.greatest)
    }

    pub fn end_range(&mut self) {
        self.forgetting.range = None;
    }

    /// Carries out the current instruction, if it compares the running total with an integer.
    pub(super) fn compare_total(&mut self, operands: &[Value]) -> Option<()> {
        // Readers and summaries have totals of their own, and what they find is kept for other runs.
        let is_plain = self.forgetting.folds.is_none() && !self.forgetting.is_summarising();
        let mut range = self.forgetting.range.filter(|it| is_plain && it.comparisons < MOST_COMPARISONS)?;
        let frame = self.frame();
        let total = *operands.iter().find(|operand| operand.is(Kind::Total))?;
        let test = self.test_of(total).filter(|_| !matches!(frame.op(), Op::Require { .. }))?;
        let (op, edge) = (test.op, test.against.checked_sub(total_offset(&self.heap, total).as_small()?)?);
        let holds = op.accepts(range.least.cmp(&edge));
        if range.least < edge && op.accepts(Ordering::Equal) != holds {
            range.greatest = range.greatest.min(edge - 1);
        } else if range.least <= edge && op.accepts(Ordering::Greater) != holds {
            range.greatest = range.greatest.min(edge);
        }
        self.forgetting.range = Some(TotalRange { comparisons: range.comparisons + 1, ..range });
        match frame.op() {
            Op::JumpIf { expect, to, .. } | Op::JumpIfCompare { expect, to, .. } => {
                self.jump(if holds == expect { to } else { frame.pc + 1 })
            }
            Op::Not { .. } => self.deliver(Value::bool(!holds)),
            _ => self.deliver(Value::bool(holds)),
        }
        Some(())
    }

    /// The run's variables that hold an integer, and that something is added to.
    pub fn sums(&self) -> Vec<(Slot, i64)> {
        let mut sums = Vec::new();
        for frame in &self.frames[self.root..] {
            let code = frame.code;
            for op in code.ops.iter().filter(|op| matches!(op, Op::Add { .. } | Op::Subtract { .. })) {
                op.reads(code, |operand| {
                    let variable = operand.reg().filter(|&reg| usize::from(reg) < code.variables);
                    let value = |reg: Reg| self.stack[frame.base as usize + usize::from(reg)].as_small();
                    sums.extend(
                        variable.and_then(|reg| Some((Slot::register(code, frame.pc, reg), value(reg)?))),
                    );
                });
            }
        }
        sums
    }
}

impl Policy {
    /// Whether the walk may still name some sums to be carried in ranges.
    pub fn may_carry_ranges(&self) -> bool {
        self.plan.sums.is_none() && self.has_room_for_ranges()
    }

    fn has_room_for_ranges(&self) -> bool {
        self.plan.may_guess
            && !self.has_folds()
            && !self.has_alike_picks()
            && !self.needs.values().any(|(need, _)| need.carries_total())
    }

    /// Whether the late total is one of those.
    pub fn carries_ranges(&self) -> bool {
        self.plan.late.is_some() && self.plan.late == self.plan.in_ranges
    }

    /// Each of them gets one try.
    pub(super) fn try_next_sum(&mut self) {
        while self.has_room_for_ranges()
            && let Some(slot) = self.plan.sums.as_mut().and_then(Vec::pop)
        {
            if let Some((need @ Need::All, _)) = self.needs.get_mut(&slot) {
                *need = Need::Total;
                (self.plan.late, self.plan.in_ranges) = (Some(slot), Some(slot));
            }
        }
    }
}
