//! A count that is only compared with constants stops growing past them.
//!
//! After `require(word.count("L") <= 1)`, two of them are as bad as twenty. So the key says only "at least 2".

use std::cmp::Ordering;

use ways_compile::bytecode::{Op, Operand};
use ways_math::trial;
use ways_runtime::ops::{self, BinaryOp, CompareOp};
use ways_runtime::{Kind, Value};

use super::forms::{Form, count};
use super::{Did, Tried};
use crate::Machine;
use crate::keys::Need;
use crate::keys::stand_ins::{total, total_offset};

/// An instruction's test of one of its operands against a number.
pub(crate) struct Test {
    pub op: CompareOp,
    pub against: i64,
    is_constant: bool,
}

impl Test {
    /// The least value from which on the outcome stays the same.
    fn settled_from(&self) -> i64 {
        self.against + i64::from(!matches!(self.op, CompareOp::Less | CompareOp::GreaterOrEqual))
    }
}

impl Machine<'_> {
    pub(crate) fn test_of(&self, tested: Value) -> Option<Test> {
        let read = |operand: Operand| operand.read(self.registers());
        let (op, other) = match self.frame().op() {
            Op::JumpIf { .. } | Op::Not { .. } | Op::Require { .. } => {
                (CompareOp::NotEqual, Operand::of_constant(Value::ZERO)?)
            }
            Op::Compare { op, a, b, .. } | Op::JumpIfCompare { op, a, b, .. } => {
                if read(a) == tested {
                    (op, b)
                } else {
                    (op.mirrored(), a)
                }
            }
            _ => return None,
        };
        Some(Test { op, against: read(other).as_small()?, is_constant: other.reg().is_none() })
    }

    /// What the current instruction needs of a stand-in that it cannot pass over.
    pub(crate) fn need_for_test(&self, stand_in: Value) -> Need {
        let origin = self.origin(stand_in);
        // Inside a reader, what a variable is compared with is most often another of its variables.
        let is_its_own = self.is_reading() && origin.context() != 0;
        let test = self.test_of(stand_in).filter(|test| test.is_constant || !is_its_own);
        let cap = test.and_then(|test| i32::try_from(test.settled_from()).ok());
        cap.filter(|_| !stand_in.is(Kind::Folded)).map_or(Need::All, Need::Capped)
    }

    pub(super) fn step_on_count(&mut self, op: Op, operands: &[Value]) -> Tried {
        let is_count = |value: Value| self.form(value) == Some(Form::Count);
        let Some(&counted) = operands.iter().find(|&&operand| is_count(operand)) else {
            return Ok(Did::Nothing);
        };
        let (origin, least) =
            (self.origin(counted), self.heap.field(counted, count::LEAST).as_small().unwrap_or(0));
        let by = match (op, operands) {
            (Op::Add { .. }, &[sum, by] | &[by, sum]) if sum == counted => by.as_small_or_bool(),
            (Op::Subtract { .. }, &[sum, by]) if sum == counted => by.as_small_or_bool().map(|by| -by),
            _ => None,
        };
        if let Some(by) = by.filter(|by| (least + by).abs() < 1 << 60 && by.abs() < 1 << 60) {
            let mut exact = self.heap.field(counted, count::TOTAL);
            if exact.is(Kind::Total) {
                let offset = total_offset(&self.heap, exact);
                let offset = ops::binary(&mut self.heap, BinaryOp::Add, offset, Value::small(by))?;
                exact = total(&mut self.heap, origin, offset);
            } else if exact != Value::NONE {
                exact = ops::binary(&mut self.heap, BinaryOp::Add, exact, Value::small(by))?;
            }
            return Ok(Did::Gave(count::make(&mut self.heap, origin, least + by, exact)));
        }
        let Some(test) = self.test_of(counted).filter(|_| !matches!(op, Op::Require { .. })) else {
            return Ok(Did::Nothing);
        };
        let lacking = test.settled_from() - least;
        if lacking <= 0 {
            trial::reach("a capped count");
            return Ok(self.conclude(op, test.op.accepts(Ordering::Greater)));
        }
        let cap =
            self.policy().need(origin).cap().and_then(|cap| i32::try_from(i64::from(cap) + lacking).ok());
        let cap = cap.filter(|_| test.is_constant || !self.is_reading());
        Err(self.needs(counted, cap.map_or(Need::All, Need::Capped)).into())
    }
}
