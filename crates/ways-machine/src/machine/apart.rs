//! What the tracer asks of the interpreter: one instruction at a time, and calls that are no part of the run.

use ways_compile::bytecode::{CodeId, Op, Pc, Reg};
use ways_runtime::classes;
use ways_runtime::library::Native;
use ways_runtime::objects::Wrapper;
use ways_runtime::{ExceptionType, Fault, Kind, Outcome, Value};

use super::general::{Next, Values, perform};
use super::{Halt, Machine, Question, Scope, Seal, Step, Stop, loops};

/// Answers the nested question at which the machine has stopped.
type Ask<'a> = &'a (dyn Fn(&mut Machine<'_>) -> Result<(), Halt> + Send + Sync);

impl Machine<'_> {
    /// Carries out one instruction, and leaves any fault to the caller.
    pub fn single_step(&mut self) -> Step {
        self.loop_watch.since = self.work;
        self.next_step()
    }

    /// One instruction of a run that has to be kept watch over.
    pub(crate) fn counted_step(&mut self) -> Step {
        if matches!(self.frame().op(), Op::Loop { .. } | Op::ForNext { .. }) {
            self.count_work()?;
        }
        self.next_step()
    }

    /// Goes on at full speed, up to and including the next instruction that leaves a frame.
    pub(crate) fn execute_to_control(&mut self) -> Step {
        self.execute()?.map_or_else(|| self.control(), |stop| Ok(Some(stop)))
    }

    #[inline(always)]
    pub(crate) fn next_step(&mut self) -> Step {
        let frame = self.frame();
        let registers = &mut self.stack[frame.base as usize..];
        let loaded = match frame.op() {
            Op::LoadGlobal { global, .. } => self.globals[global as usize].given(),
            Op::Drop if frame.seal == Seal::Open => return Ok(Some(Stop::Dropped)),
            _ => None,
        };
        if let Some(value) = loaded {
            self.deliver(value);
            return Ok(None);
        }
        let next = perform(self.program, &frame, registers, &mut self.heap, &mut self.globals)?;
        self.follow(next)
    }

    #[inline(always)]
    pub(super) fn follow(&mut self, next: Next) -> Step {
        match next {
            Next::Following => self.jump(self.frame().pc + 1),
            Next::Jump(to) => self.jump(to),
            Next::Dropped => return Ok(Some(Stop::Dropped)),
            Next::Control => return self.control(),
        }
        Ok(None)
    }

    /// The two registers of a loop.
    pub fn loop_over(&mut self, iterable: Value) -> Outcome<[Value; 2]> {
        loops::start(&mut self.heap, iterable)
    }

    /// Calls anything but a function that is written in Python, for which the fault is `Defer`.
    pub fn call_without_frame(
        &mut self,
        callee: Value,
        arguments: &[Value],
        keywords: &[(Value, Value)],
    ) -> Outcome {
        match (callee.kind(), ExceptionType::of(callee)) {
            (Kind::Function, _) => Err(Fault::Defer(&"_apply")),
            (Kind::Native, _) => Native::of(callee).call_with_keywords(&mut self.heap, arguments, keywords),
            (Kind::Method, _) if let Some([function, receiver]) = self.heap.as_bound(callee) => {
                let arguments: Values = [receiver].iter().chain(arguments).copied().collect();
                self.call_without_frame(function, &arguments, keywords)
            }
            (Kind::Method, _) if self.heap.wrapper(callee) == Some(Wrapper::ComparisonKey) => {
                let help = "pass it straight to `sorted`, `list.sort`, `min` or `max` as `key=`, or write a key function";
                Err(Fault::unsupported("calling what `cmp_to_key` returns").help(help))
            }
            _ if self.delegate_of(callee).is_some() => Err(Fault::Defer(&"_apply")),
            (Kind::Class, _) => classes::construct(&mut self.heap, callee, arguments, keywords),
            (_, Some(kind)) if keywords.is_empty() => Ok(self.heap.exception(kind, arguments)),
            (_, Some(kind)) => {
                Err(Fault::type_error(format!("{}() takes no keyword arguments", kind.name())))
            }
            _ => Err(Fault::type_error(format!("'{}' object is not callable", self.heap.type_name(callee)))),
        }
    }

    /// Runs a call up to its first stop. What it makes outlasts it.
    pub fn call_apart(&mut self, question: &Question, seal: Seal, ask: Ask<'_>) -> Result<Stop, Halt> {
        let scope = self.enter_apart();
        let stop = self.start_sealed(question, seal).and_then(|()| self.run_asking(ask));
        self.leave_apart(scope, stop)
    }

    /// The run that goes on would not know of a generator that this one has left waiting.
    fn leave_apart(&mut self, scope: Scope, stop: Result<Stop, Halt>) -> Result<Stop, Halt> {
        let stop = match stop {
            Ok(Stop::Finished(_)) => self.check_held(&[]).and(stop),
            _ => stop,
        };
        self.leave(scope);
        stop
    }

    fn run_asking(&mut self, ask: Ask<'_>) -> Result<Stop, Halt> {
        loop {
            match self.run()? {
                Stop::Ask => ask(self)?,
                stop => return Ok(stop),
            }
        }
    }

    /// Runs a function's instructions from one up to another, or to its end. It finishes with a tuple of the
    /// outputs there, or of what is returned.
    pub fn run_part(
        &mut self,
        code: CodeId,
        (from, until): (Pc, Option<Pc>),
        inputs: impl Iterator<Item = (Reg, Value)>,
        outputs: &[Reg],
        seal: Seal,
        ask: Ask<'_>,
    ) -> Result<Stop, Halt> {
        let scope = self.enter_apart();
        let pushed = self
            .push_frame(self.program.code(code), self.stack.len(), seal)
            .map_err(|fault| self.halt(fault));
        let stop = pushed.and_then(|()| {
            inputs.for_each(|(reg, value)| self.set_register(reg, value));
            self.jump(from);
            (self.loop_watch.since, self.loop_watch.until) = (self.work, until);
            let stop = match until {
                Some(until) => self.run_until(until, ask)?,
                None => Some(self.run_asking(ask)?),
            };
            let outputs: Values = match stop {
                Some(Stop::Finished(result)) => [result].into_iter().collect(),
                Some(stop) => return Ok(stop),
                None => outputs.iter().map(|&reg| self.registers()[usize::from(reg)]).collect(),
            };
            Ok(Stop::Finished(self.heap.tuple(&outputs)))
        });
        self.leave_apart(scope, stop)
    }

    /// Steps through the run's first frame, and lets the functions that it calls go at full speed.
    fn run_until(&mut self, until: Pc, ask: Ask<'_>) -> Result<Option<Stop>, Halt> {
        loop {
            let step = if self.frames.len() > self.root + 1 {
                self.execute_to_control()
            } else if self.frame().pc == until {
                return Ok(None);
            } else if self.frame().pc > until {
                return Err(Halt::Limit(
                    self.diagnostic(ExceptionType::StopIteration, "this ends a `map` early"),
                ));
            } else {
                self.surcharge_step();
                self.counted_step()
            };
            match step.or_else(|error| self.recover(error))? {
                Some(Stop::Ask) => ask(self)?,
                Some(stop) => return Ok(Some(stop)),
                None => {}
            }
        }
    }
}
