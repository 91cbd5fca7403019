//! The code for an instruction that calls the runtime, the interpreter or other compiled code.

use super::{Lap, Layout};
use crate::Site;
use crate::direct::{Direct, FAILED};
use crate::emitter::Word;
use crate::facts::{Change, Facts};
use crate::seen::Sort;
use crate::{Exit, Helper, Onward};
use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{StackSlotData, StackSlotKind};
use ways_compile::bytecode::{ListId, Op, Operand};
use ways_runtime::Value;

impl Layout<'_, '_> {
    /// Says whether it is a call that the host may make without leaving this code.
    pub(super) fn nested_call(&mut self, op: Op, operands: &[Operand]) -> bool {
        let cases = &self.seen[self.pc as usize].cases;
        let receiver = cases[0][0];
        let is_on_objects =
            matches!(receiver, Sort::Object | Sort::Record) && cases.iter().all(|case| case[0] == receiver);
        let Some([of_function, of_method, on_list]) = self.host.calls else { return false };
        let is_plain = |arguments: ListId| self.code.keywords[arguments as usize].is_empty();
        let (dst, function, attribute) = match op {
            Op::Call { dst, arguments, .. } if is_plain(arguments) => (dst, of_function, 0),
            Op::CallMethod { dst, arguments, attribute } if is_on_objects && is_plain(arguments) => {
                (dst, of_method, attribute)
            }
            Op::CallSpread { dst, parts, .. } if self.code.list(parts).len() == 1 => (dst, on_list, 0),
            _ => return false,
        };
        let site =
            Site { pc: self.pc, has_handler: self.code.handlers[self.pc as usize].is_some(), attribute };
        let words = Vec::from_iter(operands.iter().map(|&operand| self.emit.read(operand)));
        if matches!(op, Op::CallMethod { .. }) {
            self.emit.miss = self.exit(self.pc, Exit::Missed);
            self.emit.check_sort(words[0], receiver);
        }
        let value = self.call_with(&Direct { function, detail: site.packed() }, &words);
        self.emit.write(dst, value);
        self.go_to(self.pc + 1);
        true
    }

    fn after_call(&mut self) {
        self.reload();
        self.emit.facts.undergo(Change::Call);
        self.lap = Lap::Plain;
    }

    fn call_with(&mut self, direct: &Direct, words: &[Word]) -> Word {
        self.write_back();
        let (stopped, emit) = (self.exit(self.pc, Exit::Stopped), &mut self.emit);
        let slot = emit.builder.create_sized_stack_slot(StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            8 * words.len().max(1) as u32,
            3,
        ));
        let address = emit.builder.ins().stack_addr(I64, slot, 0);
        words.iter().enumerate().for_each(|(index, &word)| emit.store(address, 8 * index, word));
        let [callee, detail, count] =
            [direct.function as usize, direct.detail, words.len()].map(|n| emit.number(n as i64));
        let call =
            emit.builder.ins().call_indirect(self.direct, callee, &[emit.context, detail, address, count]);
        let value = emit.builder.inst_results(call)[0];
        self.after_call();
        let has_value = self.emit.compared(value, IntCC::NotEqual, FAILED as i64);
        self.emit.check_or(has_value, stopped);
        value
    }

    pub(super) fn call_directly(&mut self, op: Op, direct: &Direct, operands: &[Operand]) {
        let words = Vec::from_iter(operands.iter().map(|&operand| self.emit.read(operand)));
        words.iter().for_each(|&word| self.emit.check_sort(word, Sort::Other));
        if matches!(op, Op::ForNext { .. }) {
            self.emit.check_sort(words[0], Sort::Iterator);
        }
        let value = self.call_with(direct, &words);
        match op {
            Op::JumpIf { expect, to, .. } | Op::JumpIfCompare { expect, to, .. } => {
                let holds = self.emit.compared(value, IntCC::Equal, Value::TRUE.bits() as i64);
                self.branch(holds, expect, to);
            }
            Op::ForNext { dst, body, .. } => {
                let (goes_on, end) = (
                    self.emit.compared(value, IntCC::NotEqual, Value::UNBOUND.bits() as i64),
                    self.block_for(self.pc + 1),
                );
                self.emit.check_or(goes_on, end);
                self.emit.write(dst, value);
                self.go_to(body);
            }
            _ => {
                op.dst().into_iter().for_each(|dst| self.emit.write(dst, value));
                self.go_to(self.pc + 1);
            }
        }
    }

    pub(super) fn call(&mut self, op: Op, helper: Helper) {
        self.write_back();
        let (callee, pc) = (
            self.emit.number(helper as usize as i64),
            self.emit.builder.ins().iconst(I32, i64::from(self.pc)),
        );
        let call = self.emit.builder.ins().call_indirect(self.helper, callee, &[self.emit.context, pc]);
        let onward = self.emit.builder.inst_results(call)[0];
        self.after_call();
        // It writes the instruction's registers itself.
        self.emit.facts = Facts::default();
        let (stop, stopped) =
            (self.emit.builder.ins().iconst(I32, Onward::Stop as i64), self.exit(self.pc, Exit::Stopped));
        let goes_on = self.emit.builder.ins().icmp(IntCC::NotEqual, onward, stop);
        self.emit.check_or(goes_on, stopped);
        match op.target() {
            Some(to) => self.branch(onward, true, to),
            None => self.go_to(self.pc + 1),
        }
    }
}
