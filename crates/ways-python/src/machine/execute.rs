//! The inner loop: every instruction that stays within one frame.
//!
//! Each has a fast path for small integers or plain lists, and hands all else to the runtime. A stand-in is
//! never on a fast path, so each slow path looks for one first.

use smallvec::SmallVec;
use ways_runtime::library::Native;
use ways_runtime::ops::{self, BinaryOp, CompareOp};
use ways_runtime::{Fault, Heap, Kind, Outcome, Value, iterate, show};

use super::{Machine, Seal, Stop, loops};
use crate::bytecode::{Conversion, Op, Operand, Shape};

pub(crate) type Values = SmallVec<[Value; 8]>;

#[inline(always)]
pub(crate) fn known(value: Value) -> Outcome {
    if value.is_stand_in() { Err(Fault::StandIn) } else { Ok(value) }
}

/// Calls `then` with the values of the operands, none of which is a stand-in.
#[inline(always)]
fn with_known<T>(
    operands: &[Operand],
    registers: &[Value],
    then: impl FnOnce(&[Value]) -> Outcome<T>,
) -> Outcome<T> {
    let (mut few, many);
    let values = if operands.len() <= 4 {
        few = [Value::NONE; 4];
        for (value, operand) in few.iter_mut().zip(operands) {
            *value = known(operand.read(registers))?;
        }
        &few[..operands.len()]
    } else {
        many = operands.iter().map(|operand| known(operand.read(registers))).collect::<Outcome<Values>>()?;
        &many[..]
    };
    then(values)
}

impl Machine<'_> {
    /// Runs the top frame up to an instruction that it leaves to [`Machine::control`], a stop or a fault.
    #[inline]
    pub(super) fn execute(&mut self) -> Outcome<Option<Stop>> {
        let frame = self.frames.last_mut().expect("a run has a frame");
        let (code, heap, is_open) = (frame.code, &mut self.heap, frame.seal == Seal::Open);
        let (instructions, registers) = (&code.ops[..], &mut self.stack[frame.base as usize..]);
        let mut pc = frame.pc as usize;

        let outcome = 'frame: loop {
            macro_rules! attempt {
                ($outcome:expr) => {
                    match $outcome {
                        Ok(value) => value,
                        Err(fault) => break 'frame Err(fault),
                    }
                };
            }
            macro_rules! leave_to_control {
                () => {
                    break 'frame Ok(None)
                };
            }
            macro_rules! jump {
                ($to:expr) => {{
                    pc = $to as usize;
                    continue;
                }};
            }
            // `control` makes the pause, and then the same instruction runs again.
            macro_rules! safepoint {
                () => {
                    self.work += 1;
                    if self.work >= self.next_pause || heap.wants_collection() {
                        leave_to_control!();
                    }
                };
            }

            match instructions[pc] {
                Op::Move { dst, src } => registers[usize::from(dst)] = src.read(registers),
                Op::Const { dst, value } => registers[usize::from(dst)] = value,
                Op::CheckBound { reg } if registers[usize::from(reg)] != Value::UNBOUND => {}
                Op::LoadGlobal { dst, global } => match self.globals[global as usize] {
                    Value::UNBOUND => leave_to_control!(),
                    value => registers[usize::from(dst)] = value,
                },
                Op::StoreGlobal { global, src } if heap.floor() == 0 => {
                    self.globals[global as usize] = src.read(registers)
                }
                Op::NewCell { dst, src, variable } => {
                    registers[usize::from(dst)] = heap.make(Kind::Cell, variable, &[src.read(registers)]);
                }
                Op::LoadCell { dst, cell } => match heap.field(registers[usize::from(cell)], 0) {
                    value if value == Value::UNBOUND || value.is_stand_in() => leave_to_control!(),
                    value => registers[usize::from(dst)] = value,
                },
                Op::StoreCell { cell, src } => {
                    let cell = registers[usize::from(cell)];
                    attempt!(heap.check_writable(cell));
                    heap.set_field(cell, 0, src.read(registers));
                }

                Op::Add { in_place, dst, a, b } => {
                    let (a, b) = (a.read(registers), b.read(registers));
                    registers[usize::from(dst)] = match add_small(a, b) {
                        Some(sum) => sum,
                        None => attempt!(binary(heap, BinaryOp::Add, in_place, a, b)),
                    };
                }
                Op::Subtract { in_place, dst, a, b } => {
                    let (a, b) = (a.read(registers), b.read(registers));
                    registers[usize::from(dst)] = match subtract_small(a, b) {
                        Some(difference) => difference,
                        None => attempt!(binary(heap, BinaryOp::Subtract, in_place, a, b)),
                    };
                }
                Op::Binary { op, in_place, dst, a, b } => {
                    let (a, b) = (a.read(registers), b.read(registers));
                    registers[usize::from(dst)] = match binary_small(op, a, b) {
                        Some(value) => value,
                        None => attempt!(binary(heap, op, in_place, a, b)),
                    };
                }
                Op::Unary { op, dst, a } => {
                    registers[usize::from(dst)] =
                        attempt!(known(a.read(registers)).and_then(|a| ops::unary(heap, op, a)));
                }
                Op::Not { dst, a } => {
                    registers[usize::from(dst)] = Value::bool(!attempt!(truth(heap, a.read(registers))))
                }
                Op::Compare { op, dst, a, b } => {
                    let holds = attempt!(compare(heap, op, a.read(registers), b.read(registers)));
                    registers[usize::from(dst)] = Value::bool(holds);
                }
                Op::Is { dst, a, b } => {
                    let same = attempt!(with_known(&[a, b], registers, |both| ops::identical(
                        heap, both[0], both[1]
                    )));
                    registers[usize::from(dst)] = Value::bool(same);
                }
                Op::In { dst, item, container } => {
                    let found = with_known(&[container, item], registers, |both| {
                        ops::contains(heap, both[0], both[1])
                    });
                    registers[usize::from(dst)] = Value::bool(attempt!(found));
                }

                Op::Jump { to } => jump!(to),
                Op::Loop { to } => {
                    safepoint!();
                    jump!(to)
                }
                Op::JumpIf { expect, a, to } => {
                    if attempt!(truth(heap, a.read(registers))) == expect {
                        jump!(to)
                    }
                }
                Op::JumpIfCompare { op, expect, a, b, to } => {
                    if attempt!(compare(heap, op, a.read(registers), b.read(registers))) == expect {
                        jump!(to)
                    }
                }
                Op::ForStart { state, iterable } => {
                    let pair = attempt!(loops::start(heap, iterable.read(registers)));
                    registers[usize::from(state)..][..2].copy_from_slice(&pair);
                }
                Op::ForNext { dst, state, body } => {
                    let source = registers[usize::from(state)];
                    if source.is(Kind::Generator) {
                        leave_to_control!();
                    }
                    safepoint!();
                    if let Some(item) =
                        attempt!(loops::next(heap, source, &mut registers[usize::from(state) + 1]))
                    {
                        registers[usize::from(dst)] = item;
                        jump!(body)
                    }
                }

                Op::GetItem { dst, container, key } => {
                    let (container, key) = (container.read(registers), key.read(registers));
                    registers[usize::from(dst)] = match item_at(heap, container, key) {
                        Some(item) => item,
                        None => attempt!(get_item(heap, container, key)),
                    };
                }
                Op::GetSlice { dst, parts } => {
                    let slice = |all: &[Value]| ops::get_slice(heap, all[0], [all[1], all[2], all[3]]);
                    registers[usize::from(dst)] = attempt!(with_known(code.list(parts), registers, slice));
                }
                Op::SetItem { container, key, value } => {
                    attempt!(set_item(
                        heap,
                        container.read(registers),
                        key.read(registers),
                        value.read(registers)
                    ));
                }
                Op::DeleteItem { container, key } => {
                    attempt!(with_known(&[container, key], registers, |both| ops::delete_item(
                        heap, both[0], both[1]
                    )));
                }
                Op::Build { shape, dst, items } => {
                    registers[usize::from(dst)] =
                        attempt!(with_known(code.list(items), registers, |all| build(heap, shape, all)));
                }
                Op::Append { target, item, value } => {
                    attempt!(with_known(&[target.into(), item, value], registers, |all| {
                        match all[0].is(Kind::List) {
                            true => heap.list_push(all[0], all[1]),
                            false => heap.table_set(all[0], all[1], all[2]),
                        }
                    }));
                }
                Op::Unpack { star, src, targets } => {
                    let (source, targets) = (src.read(registers), code.list(targets));
                    let unpacked;
                    let items = match heap.as_items(source) {
                        Some(items) if items.len() == targets.len() && star.is_none() => items,
                        _ => {
                            unpacked = attempt!(unpack(heap, source, targets.len(), star.map(usize::from)));
                            &unpacked
                        }
                    };
                    for (reg, &item) in targets.iter().filter_map(|target| target.reg()).zip(items) {
                        registers[usize::from(reg)] = item;
                    }
                }
                Op::Format { conversion, dst, value, spec } => {
                    let text = with_known(&[value, spec], registers, |both| {
                        format(heap, conversion, both[0], both[1])
                    });
                    registers[usize::from(dst)] = attempt!(text);
                }

                Op::CallNative { dst, native, arguments } => {
                    let native = Native::of(native.read(registers));
                    registers[usize::from(dst)] =
                        match with_known(code.list(arguments), registers, |all| native.call(heap, all)) {
                            Err(Fault::Defer(_)) => leave_to_control!(),
                            outcome => attempt!(outcome),
                        };
                }
                Op::CallMethod { dst, attribute, arguments }
                    if code.keywords[arguments as usize].is_empty() =>
                {
                    let (methods, arguments) =
                        (&self.program.attributes[attribute as usize].1, code.list(arguments));
                    let receiver = arguments[0].read(registers);
                    let Some(method) = methods.of(heap, receiver).filter(|_| !receiver.is(Kind::Record))
                    else {
                        leave_to_control!()
                    };
                    registers[usize::from(dst)] =
                        match with_known(arguments, registers, |all| Native::of(method).call(heap, all)) {
                            Err(Fault::Defer(_)) => leave_to_control!(),
                            outcome => attempt!(outcome),
                        };
                }

                Op::Require { conditions } if is_open => {
                    let mut all_hold = true;
                    for condition in code.list(conditions) {
                        all_hold &= match condition.read(registers) {
                            Value::TRUE => true,
                            Value::FALSE => false,
                            other => attempt!(holds(heap, other)),
                        };
                    }
                    if !all_hold {
                        break Ok(Some(Stop::Dropped));
                    }
                }
                Op::Drop if is_open => break Ok(Some(Stop::Dropped)),
                _ => leave_to_control!(),
            }
            pc += 1;
        };
        frame.pc = pc as u32;
        outcome
    }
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

#[inline(never)]
fn binary(heap: &mut Heap, op: BinaryOp, in_place: bool, a: Value, b: Value) -> Outcome {
    let (a, b) = (known(a)?, known(b)?);
    if in_place { ops::in_place(heap, op, a, b) } else { ops::binary(heap, op, a, b) }
}

#[inline(always)]
fn compare(heap: &Heap, op: CompareOp, a: Value, b: Value) -> Outcome<bool> {
    #[inline(never)]
    fn slowly(heap: &Heap, op: CompareOp, a: Value, b: Value) -> Outcome<bool> {
        ops::compare(heap, op, known(a)?, known(b)?)
    }
    both_small(a, b).map_or_else(|| slowly(heap, op, a, b), |(a, b)| Ok(op.accepts(a.cmp(&b))))
}

#[inline(always)]
fn truth(heap: &Heap, value: Value) -> Outcome<bool> {
    match value.as_bool() {
        Some(truth) => Ok(truth),
        None if value.is_small() => Ok(value != Value::ZERO),
        None => Ok(ops::truthy(heap, known(value)?)),
    }
}

/// The truth of a condition of `require`, which must not be several conditions in disguise.
fn holds(heap: &Heap, condition: Value) -> Outcome<bool> {
    let is_several = match condition.kind() {
        Kind::Generator | Kind::Iterator => true,
        Kind::List => {
            heap.items(condition).iter().map(|item| item.kind() == Kind::Bool).reduce(|a, b| a && b)
                == Some(true)
        }
        _ => false,
    };
    if is_several {
        let fault = Fault::type_error("require needs true or false, not several of them");
        return Err(fault.help("write `require(all(...))`, or `require(any(...))`"));
    }
    truth(heap, condition)
}

#[inline(always)]
fn position(index: Value, length: usize) -> Option<usize> {
    let index = index.as_small()?;
    Some(if index < 0 { index + length as i64 } else { index } as usize).filter(|&position| position < length)
}

#[inline(always)]
fn item_at(heap: &Heap, container: Value, index: Value) -> Option<Value> {
    let items = heap.as_items(container)?;
    position(index, items.len()).map(|position| items[position])
}

#[inline(never)]
fn get_item(heap: &mut Heap, container: Value, key: Value) -> Outcome {
    ops::get_item(heap, known(container)?, known(key)?)
}

#[inline]
fn set_item(heap: &mut Heap, container: Value, key: Value, value: Value) -> Outcome<()> {
    let value = known(value)?;
    match container.is(Kind::List).then(|| position(key, heap.items(container).len())).flatten() {
        Some(position) => heap.list_set(container, position, value),
        None => ops::set_item(heap, known(container)?, known(key)?, value),
    }
}

#[inline]
fn build(heap: &mut Heap, shape: Shape, items: &[Value]) -> Outcome {
    Ok(match shape {
        Shape::Tuple => heap.tuple(items),
        Shape::List => heap.list(items),
        Shape::Slice => heap.make(Kind::Slice, 0, items),
        Shape::Set => heap.set_of(Kind::Set, items)?,
        Shape::Dict => {
            let dict = heap.table(Kind::Dict, items.len() / 2);
            items.chunks(2).try_for_each(|pair| heap.table_set(dict, pair[0], pair[1]))?;
            dict
        }
        Shape::Text => {
            heap.afford(items.iter().map(|part| heap.text(part).len() / 8).sum())?;
            let text: String = items.iter().map(|part| heap.text(part)).collect();
            heap.str(&text)
        }
    })
}

#[inline(never)]
fn unpack(heap: &mut Heap, source: Value, count: usize, star: Option<usize>) -> Outcome<Vec<Value>> {
    let too_few = |expected: String, got: usize| {
        Fault::value_error(format!("not enough values to unpack (expected {expected}, got {got})"))
    };
    iterate::check_not_lazy(&[known(source)?])?;
    if let Some(star) = star {
        let mut items = iterate::collect(heap, source)?;
        let extra = (items.len() + 1)
            .checked_sub(count)
            .ok_or_else(|| too_few(format!("at least {}", count - 1), items.len()))?;
        let rest = heap.list(&items[star..star + extra]);
        items.splice(star..star + extra, [rest]);
        return Ok(items);
    }
    let (iterator, mut items) = (iterate::iter(heap, source)?, Vec::with_capacity(count));
    while let Some(item) = iterate::next(heap, iterator)? {
        if items.len() == count {
            return Err(Fault::value_error(format!("too many values to unpack (expected {count})")));
        }
        items.push(item);
    }
    if items.len() < count { Err(too_few(count.to_string(), items.len())) } else { Ok(items) }
}

#[inline(never)]
fn format(heap: &mut Heap, conversion: Conversion, mut value: Value, spec: Value) -> Outcome {
    let mut text = String::new();
    if conversion != Conversion::None {
        let write = match conversion {
            Conversion::Repr => show::write_repr,
            Conversion::Ascii => show::write_ascii,
            _ => show::write_str,
        };
        write(heap, value, &mut text)?;
        value = heap.str(&std::mem::take(&mut text));
    }
    if spec == Value::EMPTY_STR && value.kind() == Kind::Str {
        return Ok(value);
    }
    show::write_formatted(heap, value, heap.text(&spec), &mut text)?;
    Ok(heap.str(&text))
}
