//! What compiled code calls when it needs the machine.

use std::panic::{self, AssertUnwindSafe};

use smallvec::SmallVec;
use ways_compile::bytecode::{Op, Pc};
use ways_jit::{Context, Exit, Helper, Onward, Site, Trouble};
use ways_runtime::objects::{FUNCTION_CELLS, FUNCTION_CODE};
use ways_runtime::{Kind, Outcome, Value};

use super::Visit;
use crate::machine::general::{Next, perform_op};
use crate::machine::{Frame, Machine, Stop};

/// Compiled calls nest on the stack of the thread, up to this depth. Then all start again from the frames.
const DEEPEST_NESTING: u32 = 256;

/// # Safety
///
/// The context is that of a [`Visit`] under way, and nothing else uses its machine while these live.
#[inline(always)]
unsafe fn behind<'v, 'p>(context: *mut Context) -> (&'v mut Visit<'p>, &'v mut Machine<'p>) {
    // SAFETY: as the caller promises.
    unsafe {
        let visit = &mut *context.cast::<Visit<'p>>();
        let machine = &mut *visit.machine;
        (visit, machine)
    }
}

/// The same, with a heap that knows what compiled code has made.
///
/// # Safety
///
/// As for [`behind`].
#[inline(always)]
unsafe fn taken_over<'v, 'p>(context: *mut Context) -> (&'v mut Visit<'p>, &'v mut Machine<'p>) {
    // SAFETY: as the caller promises. The code has kept the window up to date.
    unsafe {
        let (visit, machine) = behind(context);
        machine.heap.close(&visit.context.heap);
        (visit, machine)
    }
}

/// Does what a helper does, around its own step. That gives where to go on, or else what `execute` is to return.
///
/// # Safety
///
/// The context is that of a [`Visit`] under way.
#[inline(always)]
unsafe fn help(
    context: *mut Context,
    pc: Pc,
    step: impl FnOnce(&mut Machine<'_>) -> Result<Onward, Outcome<Option<Stop>>>,
) -> Onward {
    // SAFETY: as the caller promises. Nothing else uses the machine until this returns.
    let (visit, machine) = unsafe { taken_over(context) };
    machine.jump(pc);
    machine.work = visit.context.work;
    // A panic cannot pass through compiled code.
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| step(machine)));
    machine.heap.refresh(&mut visit.context.heap);
    match outcome {
        Ok(Ok(onward)) => return onward,
        Ok(Err(Ok(stop))) => visit.is_dropped = stop.is_some(),
        Ok(Err(Err(fault))) => visit.context.trouble = Some(Trouble::Fault(fault)),
        Err(cause) => visit.context.trouble = Some(Trouble::Panic(cause)),
    }
    Onward::Stop
}

pub(super) fn helper_for(op: Op, is_estimating: bool) -> Option<Helper> {
    macro_rules! for_each {
        ($($kind:ident)*) => {
            match op {
                $(Op::$kind { .. } => {
                    unsafe extern "C" fn helper(context: *mut Context, pc: Pc) -> Onward {
                        let step = |machine: &mut Machine<'_>| {
                            let frame = machine.frames.last().expect("a run has a frame");
                            let op @ Op::$kind { .. } = frame.op() else { unreachable!("it was compiled so") };
                            let registers = &mut machine.stack[frame.base as usize..];
                            onward(perform_op(op, machine.program, frame, registers, &mut machine.heap, &mut machine.globals))
                        };
                        // SAFETY: only compiled code calls it.
                        unsafe { help(context, pc, step) }
                    }
                    Some(helper)
                })*
                Op::Call { .. } if is_estimating => Some(draw),
                _ => None,
            }
        };
    }
    for_each!(
        NewCell StoreCell Add Subtract Binary Unary Not Compare Is In JumpIf JumpIfCompare ForStart ForNext GetItem GetSlice
        SetItem DeleteItem GetAttribute SetAttribute Build Append Unpack Format CallNative CallMethod Require
    )
}

#[inline(always)]
fn onward(next: Outcome<Next>) -> Result<Onward, Outcome<Option<Stop>>> {
    match next {
        Ok(Next::Following) => Ok(Onward::Following),
        Ok(Next::Jump(_)) => Ok(Onward::Jump),
        Ok(Next::Dropped) => Err(Ok(Some(Stop::Dropped))),
        Ok(Next::Control) => Err(Ok(None)),
        Err(fault) => Err(Err(fault)),
    }
}

/// In an estimate, a call may be a draw that needs no frame.
unsafe extern "C" fn draw(context: *mut Context, pc: Pc) -> Onward {
    let step = |machine: &mut Machine<'_>| {
        let mut goes_on = false;
        let outcome = machine.interpret::<true>(&mut goes_on);
        if goes_on { Ok(Onward::Following) } else { Err(outcome) }
    };
    // SAFETY: only compiled code calls it.
    unsafe { help(context, pc, step) }
}

pub(super) unsafe extern "C" fn note_overwritten(context: *mut Context, address: usize, old: u64) {
    // SAFETY: only compiled code calls it, with the context of a visit.
    let (visit, machine) = unsafe { behind(context) };
    machine.heap.note_overwritten(&mut visit.context.heap, address, Value::from_bits(old));
}

impl Visit<'_> {
    /// Counts one unit of work, unless that would lead to a pause.
    #[inline(always)]
    fn count_work(&mut self) -> bool {
        let context = &mut self.context;
        let is_free =
            context.work + 1 < context.next_pause && context.heap.top as isize <= context.heap.crowded;
        context.work += u64::from(is_free);
        is_free
    }
}

/// Does what `control` would for a plain call of compiled code, and for its return. Any other is left to `control`.
pub(super) unsafe extern "C" fn nested_call<const IS_METHOD: bool, const IS_SPREAD: bool>(
    context: *mut Context,
    site: usize,
    operands: *const Value,
    count: usize,
) -> u64 {
    // SAFETY: only compiled code calls it, with the context of a visit and the operands of its instruction.
    let ((visit, machine), operands) =
        unsafe { (taken_over(context), std::slice::from_raw_parts(operands, count)) };
    let (site, spread) =
        (Site::unpacked(site), IS_SPREAD.then(|| machine.heap.as_items(operands[0])).flatten());
    let spread = spread.map(SmallVec::<[Value; 8]>::from_slice);
    let (function, arguments) = match &spread {
        Some(items) => (operands[1], &items[..]),
        None if IS_SPREAD => return 0,
        None if IS_METHOD => {
            (machine.own_method(operands[0], site.attribute).unwrap_or(Value::NONE), operands)
        }
        None => (operands[count - 1], &operands[..count - 1]),
    };
    let class = function.is(Kind::Class).then_some(function);
    let function = class.and_then(|class| machine.initialiser_of(class)).unwrap_or(function);
    let Some(id) = function.is(Kind::Function).then(|| machine.heap.field(function, FUNCTION_CODE).as_size())
    else {
        return 0;
    };
    let Some(&Some(callee)) = machine.hot.ready.get(id) else { return 0 };
    let (base, given) = (machine.stack.len(), usize::from(class.is_some()) + arguments.len());
    let Some((_, arity)) = callee.arity.filter(|&(least, most)| (least..=most).contains(&given)) else {
        return 0;
    };
    let is_plain = !machine.forgetting.summarises(id as u32);
    // The callers hold the address of their registers.
    let has_room = base + callee.registers <= machine.stack.capacity().min(u32::MAX as usize)
        && visit.depth < DEEPEST_NESTING
        && machine.frames.len() < crate::machine::calls::MAX_FRAMES;
    if !(is_plain && has_room && visit.count_work()) {
        return 0;
    }
    let Some(caller) = machine.frames.last_mut() else { return 0 };
    caller.pc = site.pc;
    let (seal, has_guarded_caller) = (caller.seal, caller.has_guarded_caller || site.has_handler);
    machine.frames.push(Frame {
        code: callee.code,
        pc: 0,
        base: base as u32,
        seal,
        has_guarded_caller,
        began: 0,
    });
    // One loop for all, since calls of `memset` and `memcpy` would take longer.
    let argument = |index: usize| arguments.get(index.wrapping_sub(given - arguments.len())).copied();
    machine.stack.extend((0..callee.registers).map(|index| argument(index).unwrap_or(Value::UNBOUND)));
    let registers = &mut machine.stack[base..];
    if let Some(class) = class {
        registers[0] = machine.heap.blank(class);
        machine.heap.refresh(&mut visit.context.heap);
    }
    for (register, default) in
        registers[given..].iter_mut().zip(&callee.code.signature.defaults[given..arity])
    {
        *register = default.map_or(Value::UNBOUND, |field| machine.heap.field(function, field));
    }
    for index in 0..callee.captures {
        registers[arity + index] = machine.heap.field(function, FUNCTION_CELLS + index);
    }
    visit.depth += 1;
    // SAFETY: it is the code of the top frame, whose seal is its caller's.
    let (pc, exit) = unsafe { callee.entrance.run(context, registers.as_mut_ptr(), 0) };
    // SAFETY: as above.
    let (visit, machine) = unsafe { behind(context) };
    visit.depth -= 1;
    if let (Exit::Control, Op::Return { src }) = (exit, callee.code.ops[pc as usize])
        && visit.count_work()
    {
        let value = src.read(&machine.stack[base..]);
        machine.frames.pop();
        machine.stack.truncate(base);
        return value.bits();
    }
    visit.inner.get_or_insert((pc, exit));
    0
}
