//! Folds the callers of a recursion that has no bound, so that its states come back as those of a loop do.
//!
//! ```python
//! def rolls():
//!     return 1 if chance(range(6)) == 0 else 1 + rolls()
//! ```
//!
//! After five misses, five frames wait to add 1 each. One frame that waits to add 5 has the same future, and its
//! 5 can be the running total. A frame that only hands the result on is left out altogether.

use ways_compile::bytecode::{Op, Pc, Role};
use ways_runtime::ops::{self, BinaryOp};
use ways_runtime::{Kind, Outcome, Value};

use super::Codec;
use super::Slot;
use super::policy::Need;
use super::stand_ins::{forgotten, total, total_offset};
use crate::machine::{Frame, Machine, Run};

impl Codec {
    /// Changes the paused run into one with the same future. Only `chance` and games may recur without a bound.
    pub(super) fn fold_callers(&self, machine: &mut Machine<'_>) -> Outcome<()> {
        if machine.run.flags & Run::CHANCED == 0 && !machine.is_playing || machine.forgetting.is_summarising()
        {
            return Ok(());
        }
        let plus = machine.code_of(machine.prelude_function("_plus"));
        let waits_at = plus.ops.iter().position(|op| matches!(op, Op::Call { .. })).unwrap_or(0) as Pc;
        let slot = Slot::register(plus, waits_at, 0);
        let mut index = machine.root + 1;
        while index + 1 < machine.frames.len() {
            let (frame, caller) = (machine.frames[index], machine.frames[index - 1]);
            let recurs = || machine.frames[index + 1..].iter().any(|callee| callee.code.id == frame.code.id);
            let is_folded = |_: &Option<Value>| {
                frame.code.id == plus.id
                    || !self.policy.summarised.contains(frame.code.id as usize) && recurs()
            };
            match machine.waits_to_add(index).filter(is_folded) {
                Some(None) => machine.replace_frame(index, None),
                // If the sum is looked at, it may meet a float, for which the order of additions matters.
                Some(Some(_)) if self.policy.need(slot) == Need::All => index += 1,
                Some(Some(addend))
                    if caller.code.id == plus.id
                        && let Some(sum) =
                            machine.sum(machine.stack[caller.base as usize], addend, slot)? =>
                {
                    machine.stack[caller.base as usize] = sum;
                    machine.replace_frame(index, None);
                }
                Some(Some(addend)) => {
                    machine.replace_frame(index, Some(Frame { code: plus, pc: waits_at, ..frame }));
                    machine.stack[frame.base as usize] = addend;
                    index += 1;
                }
                None => index += 1,
            }
        }
        Ok(())
    }
}

fn is_exact(value: Value) -> bool {
    matches!(value.kind(), Kind::Int | Kind::BigInt | Kind::Fraction)
}

impl<'p> Machine<'p> {
    /// If all that a frame has left to do is to return its callee's result: what it adds to it, if anything.
    fn waits_to_add(&self, index: usize) -> Option<Option<Value>> {
        let (frame, callee) = (self.frames[index], self.frames[index + 1]);
        let Op::Call { dst: mut result, .. } = frame.op() else { return None };
        if frame.code.role != Role::Function || callee.code.role != Role::Function || frame.is_guarded() {
            return None;
        }
        let (mut pc, mut addend) = (frame.pc as usize + 1, None);
        loop {
            match frame.code.ops[pc] {
                Op::Return { src } if src.reg() == Some(result) => return Some(addend),
                Op::Jump { to } => pc = to as usize,
                Op::Move { dst, src } if src.reg() == Some(result) && addend.is_some() => {
                    (pc, result) = (pc + 1, dst)
                }
                Op::Add { dst, a, b, .. }
                    if addend.is_none()
                        && frame.code.handlers[pc].is_none()
                        && (a.reg() == Some(result)) != (b.reg() == Some(result)) =>
                {
                    let other =
                        if a.reg() == Some(result) { b } else { a }.read(&self.stack[frame.base as usize..]);
                    let is_own = frame.code.module.is_none() && other.is_stand_in();
                    addend = Some(Some(other).filter(|&other| is_exact(other) || is_own)?);
                    (pc, result) = (pc + 1, dst);
                }
                Op::Subtract { dst, a, b, .. }
                    if addend.is_none()
                        && frame.code.handlers[pc].is_none()
                        && a.reg() == Some(result)
                        && a != b =>
                {
                    let taken = b.read(&self.stack[frame.base as usize..]).as_small()?;
                    addend = Some(Value::try_small(-taken)?);
                    (pc, result) = (pc + 1, dst);
                }
                _ => return None,
            }
        }
    }

    /// `None` if the addend is no number that is known.
    fn sum(&mut self, sum: Value, addend: Value, slot: Slot) -> Outcome<Option<Value>> {
        Ok(Some(match sum.kind() {
            _ if !is_exact(addend) => return Ok(None),
            Kind::Unknown => forgotten(slot, true),
            Kind::Total => {
                let offset = total_offset(&self.heap, sum);
                let offset = ops::binary(&mut self.heap, BinaryOp::Add, offset, addend)?;
                total(&mut self.heap, slot, offset)
            }
            _ => ops::binary(&mut self.heap, BinaryOp::Add, sum, addend)?,
        }))
    }

    /// Takes a caller off the stack, and puts another in its place with no register set.
    fn replace_frame(&mut self, index: usize, new: Option<Frame<'p>>) {
        let old = self.frames[index].base as usize..self.frames[index + 1].base as usize;
        let size = new.map_or(0, |frame| frame.code.registers);
        for callee in &mut self.frames[index + 1..] {
            callee.base = (callee.base as usize + size - old.len()) as u32;
        }
        self.stack.splice(old, std::iter::repeat_n(Value::UNBOUND, size));
        self.frames.splice(index..=index, new);
    }
}
