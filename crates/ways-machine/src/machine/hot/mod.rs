//! Finds the functions in which the time goes, watches them, and runs them as machine code.
//!
//! Each pause is a sample. A function with enough of them is **watched**: it runs one instruction at a time, and what
//! each meets is noted. Then it is compiled. Wherever that code stops short, watching goes on up to its next entry, and
//! once enough has been learnt so, the function is compiled again.

mod helpers;

use std::panic;
use std::sync::Arc;

use ways_compile::bytecode::{Code, Op, Pc, Role};
use ways_jit::{Compiled, Context, Entrance, Exit, Host, Seen, Trouble};
use ways_runtime::ops::Sums;
use ways_runtime::{Fault, Outcome};

use self::helpers::{helper_for, nested_call, note_overwritten};
use super::{Compiling, Frame, Machine, Seal, Stop};

/// About five milliseconds, which is what compiling a function of a hundred instructions takes.
const SAMPLES_TO_WATCH: u32 = 32;
/// How many steps are watched for each instruction that would be compiled. It grows with each version.
const STEPS_FOR_AN_INSTRUCTION: u64 = 64;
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
    /// The fewest and the most arguments of a nested call, if there can be one.
    arity: Option<(usize, usize)>,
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
            calls: (!is_estimating).then_some([
                nested_call::<false, false>,
                nested_call::<true, false>,
                nested_call::<false, true>,
            ]),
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
        let has_default = |default: &&Option<usize>| default.is_some();
        let arity = arity
            .map(|most| (most - code.signature.defaults.iter().rev().take_while(has_default).count(), most));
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
