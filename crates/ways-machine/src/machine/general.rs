//! The full meaning of each instruction that stays within one frame.
//!
//! The runtime must never see a stand-in, so every operand that is looked at passes [`known`] first.

use smallvec::SmallVec;
use ways_compile::bytecode::{BuildKind, Conversion, Op, Operand, Pc, Program};
use ways_runtime::classes::set_attribute;
use ways_runtime::library::Native;
use ways_runtime::ops::{self, BinaryOp};
use ways_runtime::{Fault, Heap, Kind, Outcome, Value, iterate, show};

use super::execute::position;
use super::{Frame, Seal, loops};
use crate::keys::is_forgotten_own;

pub type Values = SmallVec<[Value; 8]>;

/// Where the run goes after an instruction.
pub(crate) enum Next {
    Following,
    Jump(Pc),
    Dropped,
    /// The instruction is left to `control`, and has changed nothing.
    Control,
}

#[inline(always)]
pub fn known(value: Value) -> Outcome {
    if value.is_stand_in() { Err(Fault::StandIn) } else { Ok(value) }
}

/// The values of operands, none of which is a stand-in, in a buffer that the caller lends.
#[inline(always)]
fn all_known<'b>(
    operands: &[Operand],
    registers: &[Value],
    few: &'b mut [Value; 8],
    many: &'b mut Vec<Value>,
) -> Outcome<&'b [Value]> {
    if operands.len() > few.len() {
        many.resize(operands.len(), Value::NONE);
    }
    let values = few.get_mut(..operands.len()).unwrap_or(many);
    for (value, operand) in values.iter_mut().zip(operands) {
        *value = known(operand.read(registers))?;
    }
    Ok(values)
}

/// Carries out the frame's current instruction.
#[inline(never)]
pub(crate) fn perform(
    program: &Program,
    frame: &Frame<'_>,
    registers: &mut [Value],
    heap: &mut Heap,
    globals: &mut [Value],
) -> Outcome<Next> {
    perform_op(frame.op(), program, frame, registers, heap, globals)
}

/// Where the kind of instruction is known, only its own code is left of this.
#[inline(always)]
pub(super) fn perform_op(
    op: Op,
    program: &Program,
    frame: &Frame<'_>,
    registers: &mut [Value],
    heap: &mut Heap,
    globals: &mut [Value],
) -> Outcome<Next> {
    let (code, read) = (frame.code, |operand: Operand| known(operand.read(registers)));
    let jump_if = |condition: bool, to: Pc| Ok(if condition { Next::Jump(to) } else { Next::Following });
    let (few, many) = (&mut [Value::NONE; 8], &mut Vec::new());
    let (dst, value) = match op {
        Op::Move { dst, src } => (dst, src.read(registers)),
        Op::Const { dst, value } => (dst, value),
        Op::CheckBound { reg } if registers[usize::from(reg)] != Value::UNBOUND => {
            return Ok(Next::Following);
        }
        Op::StoreGlobal { global, src } if heap.floor() == 0 => {
            globals[global as usize] = src.read(registers);
            return Ok(Next::Following);
        }
        Op::NewCell { dst, src, variable } => (dst, heap.make(Kind::Cell, variable, &[src.read(registers)])),
        Op::StoreCell { cell, src } => {
            heap.check_writable(registers[usize::from(cell)])?;
            heap.set_field(registers[usize::from(cell)], 0, src.read(registers));
            return Ok(Next::Following);
        }

        // `order += "A"` on a forgotten `order` is common enough to skip the general rule for stand-ins.
        Op::Add { in_place: true, dst, a, b }
            if is_forgotten_own(a.read(registers)) && is_atom(b.read(registers)) && !frame.is_guarded() =>
        {
            (dst, a.read(registers))
        }
        Op::Add { in_place, dst, a, b } => (dst, binary(heap, BinaryOp::Add, in_place, read(a)?, read(b)?)?),
        Op::Subtract { in_place, dst, a, b } => {
            (dst, binary(heap, BinaryOp::Subtract, in_place, read(a)?, read(b)?)?)
        }
        Op::Binary { op, in_place, dst, a, b } => (dst, binary(heap, op, in_place, read(a)?, read(b)?)?),
        Op::Unary { op, dst, a } => (dst, ops::unary(heap, op, read(a)?)?),
        Op::Not { dst, a } => (dst, Value::bool(!ops::test(heap, read(a)?)?)),
        Op::Compare { op, dst, a, b } => (dst, Value::bool(ops::compare(heap, op, read(a)?, read(b)?)?)),
        Op::Is { dst, a, b } => (dst, Value::bool(ops::identical(heap, read(a)?, read(b)?)?)),
        Op::In { dst, item, container } => {
            (dst, Value::bool(ops::contains(heap, read(container)?, read(item)?)?))
        }

        Op::Jump { to } | Op::Loop { to } => return Ok(Next::Jump(to)),
        Op::JumpIf { expect, a, to } => return jump_if(ops::test(heap, read(a)?)? == expect, to),
        Op::JumpIfCompare { op, expect, a, b, to } => {
            return jump_if(ops::compare(heap, op, read(a)?, read(b)?)? == expect, to);
        }
        Op::ForStart { state, iterable } => {
            let pair = loops::start(heap, read(iterable)?)?;
            registers[usize::from(state)..][..2].copy_from_slice(&pair);
            return Ok(Next::Following);
        }
        Op::ForNext { dst, state, body } if !registers[usize::from(state)].is(Kind::Generator) => {
            let item =
                loops::next(heap, registers[usize::from(state)], &mut registers[usize::from(state) + 1])?;
            registers[usize::from(dst)] = item.unwrap_or(registers[usize::from(dst)]);
            return jump_if(item.is_some(), body);
        }

        Op::GetItem { dst, container, key } => (dst, ops::get_item(heap, read(container)?, read(key)?)?),
        Op::GetSlice { dst, parts } => {
            let parts = all_known(code.list(parts), registers, few, many)?;
            (dst, ops::get_slice(heap, parts[0], [parts[1], parts[2], parts[3]])?)
        }
        Op::SetItem { container, key, value } => {
            return set_item(heap, read(container)?, read(key)?, read(value)?).map(|()| Next::Following);
        }
        Op::DeleteItem { container, key } => {
            return ops::delete_item(heap, read(container)?, read(key)?).map(|()| Next::Following);
        }
        Op::GetAttribute { dst, object, attribute } => {
            let (object, name) = (object.read(registers), program.attributes[attribute as usize].text);
            match heap.quick_position(object, name).map(|position| heap.field(object, position)) {
                Some(field) if field != Value::UNBOUND && !field.is_stand_in() => (dst, field),
                _ => return Ok(Next::Control),
            }
        }
        Op::SetAttribute { object, attribute, value } => {
            let name = program.attributes[attribute as usize].text;
            return set_attribute(heap, read(object)?, name, value.read(registers)).map(|()| Next::Following);
        }
        Op::Build { shape, dst, items } => {
            (dst, build(heap, shape, all_known(code.list(items), registers, few, many)?)?)
        }
        Op::Append { target, item, value } => {
            let (target, item, value) = (read(target.into())?, read(item)?, read(value)?);
            let added = if target.is(Kind::List) {
                heap.list_push(target, item)
            } else {
                heap.table_set(target, item, value)
            };
            return added.map(|()| Next::Following);
        }
        Op::Unpack { star, src, targets } => {
            let (source, targets) = (read(src)?, code.list(targets));
            let items = match heap.as_items(source) {
                Some(items) if items.len() == targets.len() && star.is_none() => items,
                _ => {
                    *many = unpack(heap, source, targets.len(), star.map(usize::from))?;
                    &many[..]
                }
            };
            for (reg, &item) in targets.iter().filter_map(|target| target.reg()).zip(items) {
                registers[usize::from(reg)] = item;
            }
            return Ok(Next::Following);
        }
        Op::Format { conversion, dst, value, spec } => {
            (dst, format(heap, conversion, read(value)?, read(spec)?)?)
        }

        Op::CallNative { dst, native, arguments } => {
            match Native::of(native.read(registers))
                .call(heap, all_known(code.list(arguments), registers, few, many)?)
            {
                Err(Fault::Defer(_)) => return Ok(Next::Control),
                outcome => (dst, outcome?),
            }
        }
        Op::CallMethod { dst, attribute, arguments } if code.keywords[arguments as usize].is_empty() => {
            let (receiver, methods) =
                (code.list(arguments)[0].read(registers), &program.attributes[attribute as usize].methods);
            let Some(method) = methods.of(heap, receiver).filter(|_| !receiver.is(Kind::Record)) else {
                return Ok(Next::Control);
            };
            match Native::of(method).call(heap, all_known(code.list(arguments), registers, few, many)?) {
                Err(Fault::Defer(_)) => return Ok(Next::Control),
                outcome => (dst, outcome?),
            }
        }
        Op::Require { conditions } if frame.seal == Seal::Open => {
            let all_hold = code
                .list(conditions)
                .iter()
                .try_fold(true, |all, &condition| Outcome::Ok(holds(heap, read(condition)?)? && all))?;
            return Ok(if all_hold { Next::Following } else { Next::Dropped });
        }
        _ => return Ok(Next::Control),
    };
    registers[usize::from(dst)] = value;
    Ok(Next::Following)
}

#[inline(always)]
fn is_atom(value: Value) -> bool {
    value.is_small() || value.is_short_str()
}

#[inline]
fn binary(heap: &mut Heap, op: BinaryOp, in_place: bool, a: Value, b: Value) -> Outcome {
    if in_place { ops::in_place(heap, op, a, b) } else { ops::binary(heap, op, a, b) }
}

/// The truth of a condition of `require`, which must be neither several conditions in disguise nor a function.
#[inline]
pub fn holds(heap: &Heap, condition: Value) -> Outcome<bool> {
    let is_several = match condition.kind() {
        Kind::Generator | Kind::Iterator => true,
        Kind::Function | Kind::Native | Kind::Method | Kind::Class => {
            let fault = Fault::type_error("require needs true or false, not a function");
            return Err(fault.help("call it, as in `require(is_prime(n))`"));
        }
        Kind::List | Kind::Tuple | Kind::Record => {
            heap.items(condition).iter().map(|item| item.kind() == Kind::Bool).reduce(|a, b| a && b)
                == Some(true)
        }
        _ => false,
    };
    if is_several {
        let fault = Fault::type_error("require needs true or false, not several of them");
        return Err(fault.help(match condition.kind() {
            Kind::Tuple => "write `require(a, b)` without the inner brackets, or `require(all(...))`",
            _ => "write `require(all(...))`, or `require(any(...))`",
        }));
    }
    ops::test(heap, condition)
}

#[inline]
fn set_item(heap: &mut Heap, container: Value, key: Value, value: Value) -> Outcome<()> {
    match container.is(Kind::List).then(|| position(key, heap.items(container).len())).flatten() {
        Some(position) => heap.list_set(container, position, value),
        None => ops::set_item(heap, container, key, value),
    }
}

#[inline(never)]
pub fn build(heap: &mut Heap, shape: BuildKind, items: &[Value]) -> Outcome {
    Ok(match shape {
        BuildKind::Tuple => heap.tuple(items),
        BuildKind::List => heap.list(items),
        BuildKind::Slice => heap.make(Kind::Slice, 0, items),
        BuildKind::Set => heap.set_of(Kind::Set, items)?,
        BuildKind::Dict => {
            let dict = heap.table(Kind::Dict, items.len() / 2);
            items.chunks(2).try_for_each(|pair| heap.table_set(dict, pair[0], pair[1]))?;
            dict
        }
        BuildKind::Text => {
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
    iterate::check_not_lazy(&[source])?;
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
pub fn format(heap: &mut Heap, conversion: Conversion, mut value: Value, spec: Value) -> Outcome {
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
