//! Finds the functions in which the time goes, watches them, and runs them as machine code.
//!
//! Each pause is a sample. A function with enough of them is **watched**: it runs one instruction at a time, and what
//! each meets is noted. Then it is compiled. Wherever that code stops short, watching goes on up to its next entry, and
//! once enough has been learnt so, the function is compiled again.

use super::Frame;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use ways_compile::bytecode::Role;
use ways_jit::Trouble;
use ways_jit::{Entrance, Site};
use ways_runtime::objects::FUNCTION_CELLS;
use ways_runtime::objects::FUNCTION_CODE;
use ways_runtime::{Fault, Kind};

use ways_compile::bytecode::{Code, Op, Pc};
use ways_jit::{Compiled, Context, Exit, Helper, Host, Onward, Seen};
use ways_runtime::ops::Sums;
use ways_runtime::{Outcome, Value};

use super::general::{Next, perform_op};
use super::{Compiling, Machine, Seal, Stop};

/// About five milliseconds, which is what compiling a function of a hundred instructions takes.
const SAMPLES_TO_WATCH: u32 = 32;
/// How many steps are watched for each instruction that would be compiled. It grows with each version.
const STEPS_FOR_AN_INSTRUCTION: u64 = 64;
/// Compiled calls nest on the stack of the thread, up to this depth. Then all start again from the frames.
const DEEPEST_NESTING: u32 = 256;
/// Compiling more would keep the limits and Ctrl-C waiting.
const MOST_INSTRUCTIONS: u64 = 4000;

#[derive(Clone, Default)]
pub(super) struct HotCodes<'p> {
    /// All three by code.
    samples: Vec<u32>,
    codes: Vec<Option<Box<Hot>>>,
    /// What it takes to run those that are compiled, in one place.
    ready: Vec<Option<Ready<'p>>>,
}

#[derive(Clone, Copy)]
struct Ready<'p> {
    entrance: Entrance,
    code: &'p Code,
    /// How many arguments a nested call has, if there can be one.
    arity: Option<usize>,
    captures: usize,
    registers: usize,
}

#[derive(Clone)]
struct Hot {
    seen: Vec<Seen>,
    compiled: Option<Arc<Compiled>>,
    /// How many instructions have run.
    size: u64,
    /// The steps since something was seen that the code does not know, if anything was.
    steps_with_news: Option<u64>,
    patience: u64,
}

/// What the helpers find behind the context that they are given.
#[repr(C)]
struct Visit<'p> {
    context: Context,
    machine: *mut Machine<'p>,
    /// Whether a helper has stopped the code at a `require` that fails.
    is_dropped: bool,
    /// How the code of a nested call has stopped. Those around it then stop too.
    inner: Option<(Pc, Exit)>,
    depth: u32,
}

impl<'p> Machine<'p> {
    pub(super) fn note_heat(&mut self) {
        let (code, samples) = (self.frame().code, &mut self.hot.samples);
        samples.resize(samples.len().max(code.id as usize + 1), 0);
        samples[code.id as usize] = samples[code.id as usize].saturating_add(1);
        if samples[code.id as usize] == SAMPLES_TO_WATCH && self.compiling == Compiling::WhenHot {
            self.start_watching(code, STEPS_FOR_AN_INSTRUCTION);
        }
    }

    fn start_watching(&mut self, code: &Code, patience: u64) {
        let (codes, seen) = (&mut self.hot.codes, vec![Seen::default(); code.ops.len()]);
        codes.resize(codes.len().max(code.id as usize + 1), None);
        codes[code.id as usize] =
            Some(Box::new(Hot { seen, compiled: None, size: 0, steps_with_news: None, patience }));
    }

    /// As [`Machine::execute`].
    #[inline(always)]
    pub(super) fn execute_hot_or_not(&mut self) -> Outcome<Option<Stop>> {
        let code = self.frames.last().expect("a run has a frame").code;
        if let Some(&Some(Ready { entrance, .. })) = self.hot.ready.get(code.id as usize) {
            return self.run_compiled(entrance).unwrap_or_else(|exit| self.execute_watched(exit));
        } else if let Some(Some(_)) = self.hot.codes.get(code.id as usize) {
            return self.execute_watched(Exit::NoEntry);
        } else if self.compiling == Compiling::AtOnce
            && self.hot.samples.get(code.id as usize) != Some(&u32::MAX)
        {
            self.start_watching(code, 2);
        }
        self.execute()
    }

    /// Gives what `execute` would, or else why the next instruction is left to the interpreter.
    #[inline(always)]
    fn run_compiled(&mut self, entrance: Entrance) -> Result<Outcome<Option<Stop>>, Exit> {
        let &Frame { pc, base, seal, .. } = self.frames.last().expect("a run has a frame");
        let context = Context {
            heap: self.heap.window(),
            work: self.work,
            next_pause: self.next_pause,
            globals: self.globals.as_mut_ptr(),
            is_open: u64::from(seal == Seal::Open),
            whole_heap: &raw mut self.heap,
            trouble: None,
        };
        let registers = self.stack[base as usize..].as_mut_ptr();
        let mut visit = Visit { context, machine: self, is_dropped: false, inner: None, depth: 0 };
        // SAFETY: it is the code of the top frame. No helper replaces it, or moves the registers or the globals.
        let (pc, exit) = unsafe { entrance.run((&raw mut visit).cast(), registers, pc) };
        // SAFETY: the code and the helpers keep the window up to date.
        unsafe { self.heap.close(&visit.context.heap) };
        self.work = visit.context.work;
        let (pc, exit) = visit.inner.unwrap_or((pc, exit));
        self.jump(pc);
        match exit {
            _ if visit.context.trouble.is_some() => Ok(self.after_trouble(&mut visit.context.trouble)),
            Exit::Control => Ok(Ok(None)),
            Exit::Stopped => Ok(Ok(visit.is_dropped.then_some(Stop::Dropped))),
            _ => Err(exit),
        }
    }

    #[cold]
    fn after_trouble(&self, trouble: &mut Option<Trouble>) -> Outcome<Option<Stop>> {
        let is_call = matches!(self.frame().op(), Op::CallNative { .. } | Op::CallMethod { .. });
        match trouble.take() {
            Some(Trouble::Fault(Fault::Defer(_))) if is_call => Ok(None),
            Some(Trouble::Fault(fault)) => Err(fault),
            Some(Trouble::Panic(cause)) => panic::resume_unwind(cause),
            None => Ok(None),
        }
    }

    /// `exit` says why compiled code does not run this instruction.
    #[inline(never)]
    fn execute_watched(&mut self, exit: Exit) -> Outcome<Option<Stop>> {
        let mut exit = Some(exit);
        loop {
            let code = self.frame().code;
            if exit != Some(Exit::Interpret) {
                self.observe(code, exit == Some(Exit::NoEntry), exit == Some(Exit::Missed));
            }
            let mut goes_on = false;
            let outcome = self.interpret::<true>(&mut goes_on);
            let Some(hot) = self.hot.codes[code.id as usize].as_deref().filter(|_| goes_on) else {
                return if goes_on { self.execute() } else { outcome };
            };
            exit = None;
            if let Some(compiled) =
                hot.compiled.as_deref().filter(|compiled| compiled.starts_at(self.frame().pc))
            {
                match self.run_compiled(compiled.entrance()) {
                    Ok(outcome) => return outcome,
                    Err(reason) => exit = Some(reason),
                }
            }
        }
    }

    /// Notes what the current instruction meets, and compiles the function if it is time.
    fn observe(&mut self, code: &'p Code, is_arrival: bool, was_missed: bool) {
        let frame = self.frame();
        let Some(hot) = &mut self.hot.codes[code.id as usize] else { return };
        let (op, registers) = (frame.op(), &self.stack[frame.base as usize..]);
        let seen = &mut hot.seen[frame.pc as usize];
        hot.size += u64::from(!seen.has_run());
        // With news that the code lacks, a miss proves nothing.
        let was_missed = was_missed && hot.steps_with_news.is_none();
        let mut is_news = seen.note((self.program, code, op), &self.heap, registers, was_missed);
        match op {
            Op::Loop { to } => is_news |= hot.seen[to as usize].note_entry(),
            _ => is_news |= is_arrival && seen.note_entry(),
        }
        hot.steps_with_news = hot.steps_with_news.map(|steps| steps + 1).or(is_news.then_some(0));
        if hot.steps_with_news.is_some_and(|steps| steps >= hot.patience * hot.size) {
            self.compile(code);
        }
    }

    #[cold]
    fn compile(&mut self, code: &'p Code) {
        let is_estimating = self.heap.is_estimating();
        let host = Host {
            program: self.program,
            helper: &|op| helper_for(op, is_estimating),
            calls: (!is_estimating).then_some([nested_call::<false>, nested_call::<true>]),
            note_overwritten,
            may_add_floats: self.heap.usage.sums != Sums::Watched,
        };
        let Some(mut hot) = self.hot.codes[code.id as usize].take() else { return };
        self.hot.ready.resize(self.hot.codes.len(), None);
        self.hot.ready[code.id as usize] = None;
        let compiled =
            (hot.size <= MOST_INSTRUCTIONS).then(|| Compiled::new(code, &hot.seen, &host)).flatten();
        let Some(compiled) = compiled else {
            self.hot.samples.resize(self.hot.samples.len().max(code.id as usize + 1), 0);
            self.hot.samples[code.id as usize] = u32::MAX;
            return;
        };
        ways_math::trial::reach("machine code");
        let arity = code.plain_arity.filter(|_| code.role == Role::Function && code.twin.is_none());
        self.hot.ready[code.id as usize] = Some(Ready {
            entrance: compiled.entrance(),
            code,
            arity,
            captures: code.captures,
            registers: code.registers,
        });
        (hot.compiled, hot.steps_with_news) = (Some(Arc::new(compiled)), None);
        hot.patience *= 8;
        self.hot.codes[code.id as usize] = Some(hot);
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
    let (visit, machine) = unsafe {
        let visit = &mut *context.cast::<Visit<'_>>();
        let machine = &mut *visit.machine;
        machine.heap.close(&visit.context.heap);
        (visit, machine)
    };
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

fn helper_for(op: Op, is_estimating: bool) -> Option<Helper> {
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

unsafe extern "C" fn note_overwritten(context: *mut Context, address: usize, old: u64) {
    // SAFETY: only compiled code calls it, with the context of a visit.
    let (visit, machine) = unsafe {
        let visit = &mut *context.cast::<Visit<'_>>();
        let machine = &mut *visit.machine;
        (visit, machine)
    };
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
unsafe extern "C" fn nested_call<const IS_METHOD: bool>(
    context: *mut Context,
    site: usize,
    operands: *const Value,
    count: usize,
) -> u64 {
    // SAFETY: only compiled code calls it, with the context of a visit and the operands of its instruction.
    let (visit, machine, operands) = unsafe {
        let visit = &mut *context.cast::<Visit<'_>>();
        let machine = &mut *visit.machine;
        machine.heap.close(&visit.context.heap);
        (visit, machine, std::slice::from_raw_parts(operands, count))
    };
    let site = Site::unpacked(site);
    let (function, arguments) = match IS_METHOD {
        true => (machine.own_method(operands[0], site.attribute).unwrap_or(Value::NONE), operands),
        false => (operands[count - 1], &operands[..count - 1]),
    };
    let Some(id) = function.is(Kind::Function).then(|| machine.heap.field(function, FUNCTION_CODE).as_size())
    else {
        return 0;
    };
    let Some(&Some(callee)) = machine.hot.ready.get(id) else { return 0 };
    let (base, is_plain) = (
        machine.stack.len(),
        callee.arity == Some(arguments.len()) && !machine.forgetting.summarises(id as u32),
    );
    // The callers hold the address of their registers.
    let has_room = base + callee.registers <= machine.stack.capacity().min(u32::MAX as usize)
        && visit.depth < DEEPEST_NESTING
        && machine.frames.len() < super::calls::MAX_FRAMES;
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
    machine.stack.resize(base + callee.registers, Value::UNBOUND);
    let registers = &mut machine.stack[base..];
    // A call of `memcpy` would take longer.
    for (index, &argument) in arguments.iter().enumerate() {
        registers[index] = std::hint::black_box(argument);
    }
    for index in 0..callee.captures {
        registers[arguments.len() + index] = machine.heap.field(function, FUNCTION_CELLS + index);
    }
    visit.depth += 1;
    // SAFETY: it is the code of the top frame, whose seal is its caller's.
    let (pc, exit) = unsafe { callee.entrance.run(context, registers.as_mut_ptr(), 0) };
    // SAFETY: as above.
    let (visit, machine) = unsafe {
        let visit = &mut *context.cast::<Visit<'_>>();
        let machine = &mut *visit.machine;
        (visit, machine)
    };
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
