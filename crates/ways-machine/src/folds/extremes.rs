//! The greatest or the least item of a row, kept only as exactly as the comparisons after it can tell.
//!
//! For `max(counts) >= 3`, all counts from 3 up are alike, and so are all below.

use ways_compile::bytecode::{Op, Operand, Reg};
use ways_math::trial;
use ways_runtime::Value;
use ways_runtime::ops::CompareOp::{Greater, GreaterOrEqual, Less, LessOrEqual};

use crate::{Machine, StepError};

impl Machine<'_> {
    /// `is_plain` says that all items are of one type, so that no later one can fail to compare.
    pub(super) fn extreme_of_row(
        &mut self,
        row: Value,
        is_greatest: bool,
        is_plain: bool,
    ) -> Result<Value, StepError> {
        if let Some([low, high]) = self.bounds_that_matter() {
            let arguments = [row, Value::bool(is_greatest), low, high, Value::bool(is_plain)];
            if let Some(extreme) = self.ask_whole("_extreme_within", &arguments)?.some() {
                trial::reach("a capped extreme");
                return Ok(extreme);
            }
        }
        self.ask(if is_greatest { "_greatest" } else { "_least" }, &[row])
    }

    /// If the current instruction's value is only compared with fixed integers: those beyond which all are alike.
    fn bounds_that_matter(&self) -> Option<[Value; 2]> {
        let frame = self.frame();
        let (code, held, next) = (frame.code, frame.op().dst()?, frame.pc + 1);
        let is_read = |op: &&Op| {
            let mut is_read = false;
            op.reads(code, |operand| is_read |= operand.reg() == Some(held));
            is_read
        };
        let ops =
            if usize::from(held) < code.variables { &code.ops[..] } else { &code.ops[next as usize..][..1] };
        let is_spent = usize::from(held) < code.variables
            || ops[0].overwrites(code, held)
            || ops[0].successors(next).all(|after| !code.flow().live_before(after).contains(held.into()));
        let mut bounds = ops.iter().filter(is_read).map(|&op| self.bounds_of_test(op, held));
        let first = bounds.next().filter(|_| is_spent && !frame.is_guarded())??;
        let (low, high) = bounds
            .try_fold(first, |(low, high), more| more.map(|more| (low.min(more.0), high.max(more.1))))?;
        Some([Value::try_small(low)?, Value::try_small(high)?])
    }

    fn bounds_of_test(&self, op: Op, held: Reg) -> Option<(i64, i64)> {
        let (Op::Compare { op, a, b, .. } | Op::JumpIfCompare { op, a, b, .. }) = op else { return None };
        let (op, other) = if a.reg() == Some(held) { (op, b) } else { (op.mirrored(), a) };
        let against = self.fixed_integer(other)?;
        Some((
            against - i64::from(!matches!(op, Greater | LessOrEqual)),
            against + i64::from(!matches!(op, Less | GreaterOrEqual)),
        ))
    }

    /// A constant, or a parameter of the puzzle that it never sets.
    fn fixed_integer(&self, operand: Operand) -> Option<i64> {
        let (code, is_first) = (self.frame().code, self.frames.len() == self.root + 1 && !self.is_reading());
        let is_fixed = |reg: Reg| is_first && !code.ops.iter().any(|op| op.overwrites(code, reg));
        operand.reg().is_none_or(is_fixed).then(|| operand.read(self.registers()).as_small())?
    }
}
