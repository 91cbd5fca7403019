//! The inner loop: small integers, jumps, counted loops and plain lists.
//!
//! It is kept small so that its state stays in the processor's registers. Whatever it does not recognise,
//! stand-ins included, goes to [`super::general`], which gives every instruction its full meaning.

use ways_compile::bytecode::{Op, Pc, PickKind};
use ways_runtime::library::Native;
use ways_runtime::ops::BinaryOp;
use ways_runtime::{Fault, Heap, Kind, Outcome, Value};

use super::general::{Next, perform};
use super::{Machine, Seal, Stop};

impl Machine<'_> {
    /// Runs the top frame up to an instruction that it leaves to [`Machine::control`], a stop or a fault.
    #[inline(never)]
    pub(super) fn execute(&mut self) -> Outcome<Option<Stop>> {
        let frame = self.frames.last_mut().expect("a run has a frame");
        let (instructions, registers) = (&frame.code.ops[..], &mut self.stack[frame.base as usize..]);
        let mut pc = frame.pc as usize;

        let outcome = loop {
            macro_rules! set {
                ($dst:expr, $value:expr) => {
                    if let Some(value) = $value {
                        registers[usize::from($dst)] = value;
                        pc += 1;
                        continue;
                    }
                };
            }
            macro_rules! jump_if {
                ($condition:expr, $to:expr) => {
                    if let Some(condition) = $condition {
                        pc = if condition { $to as usize } else { pc + 1 };
                        continue;
                    }
                };
            }
            // `control` makes the pause, and then the same instruction runs again.
            macro_rules! safepoint {
                () => {
                    self.work += 1;
                    if self.work >= self.next_pause || self.heap.wants_collection() {
                        break Ok(None);
                    }
                };
            }

            match instructions[pc] {
                Op::Move { dst, src } => set!(dst, Some(src.read(registers))),
                Op::Const { dst, value } => set!(dst, Some(value)),
                Op::LoadGlobal { dst, global } => set!(dst, self.globals[global as usize].given()),
                Op::LoadCell { dst, cell } => {
                    set!(
                        dst,
                        self.heap
                            .field(registers[usize::from(cell)], 0)
                            .given()
                            .filter(|value| !value.is_stand_in())
                    );
                }
                Op::Add { dst, a, b, .. } => set!(dst, add_small(a.read(registers), b.read(registers))),
                Op::Subtract { dst, a, b, .. } => {
                    set!(dst, subtract_small(a.read(registers), b.read(registers)))
                }
                Op::Binary { op, dst, a, b, .. } => {
                    set!(dst, binary_small(op, a.read(registers), b.read(registers)))
                }
                Op::Compare { op, dst, a, b } => {
                    set!(
                        dst,
                        both_small(a.read(registers), b.read(registers))
                            .map(|(a, b)| Value::bool(op.accepts(a.cmp(&b))))
                    );
                }
                Op::GetItem { dst, container, key } => {
                    set!(dst, item_at(&self.heap, container.read(registers), key.read(registers)))
                }
                Op::CallNative { dst, native, arguments } if let &[only] = frame.code.list(arguments) => {
                    let argument = only.read(registers);
                    if !argument.is_stand_in() {
                        match Native::of(native.read(registers)).call(&mut self.heap, &[argument]) {
                            Ok(value) => set!(dst, Some(value)),
                            Err(Fault::Defer(_)) => break Ok(None),
                            Err(fault) => break Err(fault),
                        }
                    }
                }

                Op::Jump { to } => jump_if!(Some(true), to),
                Op::Loop { to } => {
                    safepoint!();
                    jump_if!(Some(true), to);
                }
                Op::JumpIf { expect, a, to } => {
                    jump_if!(a.read(registers).as_small_or_bool().map(|n| (n != 0) == expect), to)
                }
                Op::JumpIfCompare { op, expect, a, b, to } => {
                    jump_if!(
                        both_small(a.read(registers), b.read(registers))
                            .map(|(a, b)| op.accepts(a.cmp(&b)) == expect),
                        to
                    );
                }
                Op::ForNext { dst, state, body } => {
                    safepoint!();
                    let (source, position) =
                        (registers[usize::from(state)], registers[usize::from(state) + 1]);
                    let item = counted_item(&self.heap, source, position);
                    if let Some(Some(item)) = item {
                        registers[usize::from(state) + 1] = Value::from_bits(position.bits().wrapping_add(2));
                        registers[usize::from(dst)] = item;
                    }
                    jump_if!(item.map(|item| item.is_some()), body);
                }

                Op::Require { conditions }
                    if frame.seal == Seal::Open && frame.code.list(conditions).is_empty() =>
                {
                    jump_if!(Some(false), 0)
                }
                Op::Drop if frame.seal == Seal::Open => break Ok(Some(Stop::Dropped)),
                Op::Pick { kind: PickKind::Choose, options, .. }
                    if frame.seal == Seal::Open
                        && is_plain(options.read(registers))
                        && !self.run.manner.is_in_parts() =>
                {
                    break Ok(Some(Stop::Pick));
                }
                Op::Call { .. } | Op::Return { .. } => break Ok(None),
                _ => {}
            }
            frame.pc = pc as Pc;
            match perform(self.program, frame, registers, &mut self.heap, &mut self.globals) {
                Ok(Next::Following) => pc += 1,
                Ok(Next::Jump(to)) => pc = to as usize,
                Ok(Next::Dropped) => break Ok(Some(Stop::Dropped)),
                Ok(Next::Control) => break Ok(None),
                Err(fault) => break Err(fault),
            }
        };
        frame.pc = pc as Pc;
        outcome
    }
}

/// The next item of a loop over numbers, a list or a tuple, if there is one. `None` for any other loop.
#[inline(always)]
pub(super) fn counted_item(heap: &Heap, source: Value, position: Value) -> Option<Option<Value>> {
    let at = position.as_small()?;
    match source.as_small() {
        Some(stop) => Some((at < stop).then_some(position)),
        None => heap.as_items(source).map(|items| items.get(at as usize).copied()),
    }
}

#[inline(always)]
fn is_plain(options: Value) -> bool {
    !options.is_stand_in() && !options.is(Kind::Generator)
}

#[inline(always)]
fn both_small(a: Value, b: Value) -> Option<(i64, i64)> {
    (a.bits() & b.bits() & 1 == 1).then_some((a.bits() as i64, b.bits() as i64))
}

/// These two work on the tagged words, where a machine overflow is just an overflow of 63 bits.
#[inline(always)]
fn add_small(a: Value, b: Value) -> Option<Value> {
    both_small(a, b).and_then(|(a, b)| a.checked_add(b - 1)).map(|word| Value::from_bits(word as u64))
}

#[inline(always)]
fn subtract_small(a: Value, b: Value) -> Option<Value> {
    both_small(a, b).and_then(|(a, b)| a.checked_sub(b - 1)).map(|word| Value::from_bits(word as u64))
}

#[inline(always)]
fn binary_small(op: BinaryOp, a: Value, b: Value) -> Option<Value> {
    let (x, y) = (a.as_small()?, b.as_small()?);
    Value::try_small(match op {
        BinaryOp::Multiply => x.checked_mul(y)?,
        BinaryOp::FloorDivide if y > 0 => x.div_euclid(y),
        BinaryOp::Modulo if y > 0 => x.rem_euclid(y),
        BinaryOp::Power if y == 2 => x.checked_mul(x)?,
        BinaryOp::ShiftRight if y >= 0 => x >> y.min(63),
        BinaryOp::And => x & y,
        BinaryOp::Or => x | y,
        BinaryOp::Xor => x ^ y,
        _ => return None,
    })
}

#[inline(always)]
pub(super) fn position(index: Value, length: usize) -> Option<usize> {
    let index = index.as_small()?;
    Some(if index < 0 { index + length as i64 } else { index } as usize).filter(|&position| position < length)
}

#[inline(always)]
fn item_at(heap: &Heap, container: Value, index: Value) -> Option<Value> {
    let items = heap.as_items(container)?;
    position(index, items.len()).map(|position| items[position])
}
