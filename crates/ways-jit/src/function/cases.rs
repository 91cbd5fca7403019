//! The code for an instruction that has a plan.

use super::Layout;
use crate::emitter::Word;
use crate::numbers::Checked;
use crate::plan::{Case, Plan};
use crate::seen::Sort;
use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use smallvec::SmallVec;
use ways_compile::bytecode::{BuildKind, Op, Operand};
use ways_runtime::Value;
use ways_runtime::ops::BinaryOp;

impl Layout<'_, '_> {
    pub(super) fn case(&mut self, op: Op, (plan, sorts): Case, operands: &[Operand]) {
        let emit = &mut self.emit;
        let checked =
            SmallVec::<[Checked; 4]>::from_iter(operands.iter().enumerate().map(|(index, &operand)| {
                let (word, sort) = (emit.read(operand), sorts.get(index).copied().unwrap_or(Sort::Other));
                if operand.reg().is_some() {
                    emit.check_sort(word, sort);
                }
                Checked { word, sort, fixed: operand.constant().and_then(Value::as_small) }
            }));
        let words = SmallVec::<[Word; 8]>::from_iter(checked.iter().map(|operand| operand.word));
        let barrier = (self.note_overwritten, self.host.note_overwritten as usize);
        let value = match plan {
            Plan::Integers(op) => emit.integers(op, checked[0], checked[1]),
            Plan::Floats(op) => emit.floats(op, checked[0], checked[1]),
            Plan::Negate => emit.negated(checked[0]),
            Plan::Invert => emit.inverted(checked[0]),
            Plan::Size => emit.size(checked[0]),
            Plan::Extreme(op) => emit.extreme(op, checked[0], checked[1]),
            Plan::Whole => emit.whole(checked[0]),
            Plan::Root => emit.root(checked[0]),
            Plan::MakeRange => emit.range(&words),
            Plan::Item => emit.item(checked[0], checked[1]),
            Plan::Build => emit.sequence(matches!(op, Op::Build { shape: BuildKind::List, .. }), &words),
            Plan::Length => emit.length(checked[0]),
            Plan::Field(position) => {
                let Op::GetAttribute { attribute, .. } = op else { unreachable!("it reads a field") };
                emit.attribute(words[0], self.host.program.attributes[attribute as usize].text, position)
            }
            Plan::SetField(position) => {
                let Op::SetAttribute { attribute, .. } = op else { unreachable!("it sets a field") };
                emit.set_attribute(
                    words[0],
                    self.host.program.attributes[attribute as usize].text,
                    position,
                    words[1],
                    barrier,
                );
                words[1]
            }
            Plan::Byte => emit.byte(words[0], checked[1]),
            Plan::SetByte => {
                emit.set_byte(words[0], checked[1], words[2]);
                words[2]
            }
            Plan::QuotientAndRemainder => {
                let pair = [BinaryOp::FloorDivide, BinaryOp::Modulo]
                    .map(|op| emit.integers(op, checked[0], checked[1]));
                emit.sequence(false, &pair)
            }
            Plan::Push => {
                emit.push(checked[0], words[1]);
                emit.constant(Value::NONE)
            }
            Plan::SetItem => {
                emit.set_item(checked[0], checked[1], words[2], barrier);
                words[2]
            }
            Plan::CompareIntegers(_) | Plan::CompareWords(_) | Plan::CompareFloats(_) | Plan::Truth => {
                return self.test(op, plan, &checked);
            }
            Plan::NextPair(pairs) => {
                let Op::ForNext { dst, body, .. } = op else { unreachable!("it is a loop's") };
                let pair = emit.next_pair(words[0], pairs);
                emit.write(dst, pair);
                return self.go_to(body);
            }
            Plan::Unpack | Plan::StartLoop | Plan::NextTurn => return self.several(op, &checked),
        };
        op.dst().into_iter().for_each(|dst| self.emit.write(dst, value));
        self.go_to(self.pc + 1);
    }

    fn test(&mut self, op: Op, plan: Plan, operands: &[Checked]) {
        let test = match plan {
            Plan::CompareIntegers(op) | Plan::CompareWords(op) => {
                self.emit.compare_integers(op, operands[0], operands[1])
            }
            Plan::CompareFloats(op) => self.emit.compare_floats(op, operands[0], operands[1]),
            _ => self.emit.truth(operands[0]),
        };
        if let Op::JumpIf { expect, to, .. } | Op::JumpIfCompare { expect, to, .. } = op {
            return self.branch(test, expect, to);
        }
        let mut word = self.emit.boolean(test);
        if matches!(op, Op::Not { .. }) {
            let difference = self.emit.number((Value::TRUE.bits() ^ Value::FALSE.bits()) as i64);
            word = self.emit.builder.ins().bxor(word, difference);
            self.emit.of_sort(word, Sort::Bool);
        }
        op.dst().into_iter().for_each(|dst| self.emit.write(dst, word));
        self.go_to(self.pc + 1);
    }

    /// The instructions that write several registers.
    fn several(&mut self, op: Op, operands: &[Checked]) {
        match op {
            Op::Unpack { targets, .. } => {
                let ((items, length), targets) = (self.emit.items(operands[0]), self.code.list(targets));
                self.emit.check_number(length, IntCC::Equal, Value::size(targets.len()).bits() as i64);
                for (index, reg) in targets.iter().filter_map(|target| target.reg()).enumerate() {
                    let item = self.emit.load(items, 8 + 8 * index);
                    self.emit.write(reg, item);
                }
            }
            Op::ForStart { state, .. } => {
                let words = self.emit.loop_state(operands[0]);
                (state..).zip(words).for_each(|(reg, word)| self.emit.write(reg, word));
            }
            Op::ForNext { dst, state, body } => {
                let item = self.turn(operands[0], operands[1].word, state + 1);
                self.emit.write(dst, item);
                return self.go_to(body);
            }
            _ => unreachable!("it writes one register"),
        }
        self.go_to(self.pc + 1);
    }

    /// Gives the loop's next item and moves its position on, or else leaves the loop.
    fn turn(&mut self, source: Checked, at: Word, position: u16) -> Word {
        if source.sort == Sort::Range {
            let (goes_on, after) = self.emit.range_turn(source.word, at);
            self.emit.write(position, after);
            let end = self.block_for(self.pc + 1);
            self.emit.check_or(goes_on, end);
            return at;
        }
        let (end, emit) = (self.block_for(self.pc + 1), &mut self.emit);
        let item = if source.sort == Sort::Int {
            let goes_on = emit.builder.ins().icmp(IntCC::SignedLessThan, at, source.word);
            emit.check_or(goes_on, end);
            at
        } else {
            let length = emit.length(source);
            let goes_on = emit.builder.ins().icmp(IntCC::UnsignedLessThan, at, length);
            emit.check_or(goes_on, end);
            emit.element(source, at)
        };
        let after = emit.plus(at, 2);
        emit.of_sort(after, Sort::Int);
        emit.write(position, after);
        item
    }
}
