//! What happens after a fault: the prelude takes over, a handler catches it, or the run halts.

use ways_runtime::objects::{EXCEPTION_HELP, EXCEPTION_ORIGIN};
use ways_runtime::{Exception, ExceptionType, Fault, Kind, Value};

use super::general::Values;
use super::{Halt, Machine, Step, Stop, Trouble};
use crate::bytecode::Role;

impl Machine<'_> {
    #[inline(never)]
    pub(crate) fn recover(&mut self, mut trouble: Trouble) -> Result<Option<Stop>, Halt> {
        loop {
            let step = match trouble {
                Trouble::Halt(halt) => return Err(halt),
                Trouble::Fault(Fault::StandIn) => self.step_over_stand_in(),
                Trouble::Fault(Fault::Lazy(generator)) => {
                    self.call(self.prelude_function("_drain"), &[generator], &[])
                }
                Trouble::Fault(Fault::Defer(name)) => {
                    let (frame, mut operands) = (self.frame(), Values::new());
                    frame.op().reads(frame.code, |operand| operands.push(operand.read(self.registers())));
                    self.call(self.prelude_function(name), &operands, &[])
                }
                Trouble::Fault(Fault::Raise(exception)) => {
                    let exception = self.exception_object(&exception);
                    self.raise(exception)
                }
                Trouble::Fault(fault) => return Err(self.halt(fault)),
            };
            match step {
                Ok(stop) => return Ok(stop),
                Err(next) => trouble = next,
            }
        }
    }

    pub(super) fn exception_object(&mut self, exception: &Exception) -> Value {
        let message = || (!exception.message.is_empty()).then(|| self.heap.str(&exception.message));
        let arguments = exception.argument.or_else(message);
        let object = self.heap.exception(exception.kind, arguments.as_slice());
        if let Some(help) = &exception.help {
            self.heap.fresh(object)[EXCEPTION_HELP] = self.heap.str(help);
        }
        object
    }

    pub(super) fn raise(&mut self, raised: Value) -> Step {
        let mut exception = match ExceptionType::of(raised) {
            Some(kind) => self.heap.exception(kind, &[]),
            None if raised.is(Kind::Exception) => raised,
            None => return Err(Fault::type_error("exceptions must derive from BaseException").into()),
        };
        let catching =
            |index: &usize| self.frames[*index].code.handlers[self.frames[*index].pc as usize].is_some();
        let Some(catcher) = (self.root..self.frames.len()).rfind(catching) else {
            return Err(Halt::Error(self.report_exception(exception)).into());
        };
        self.note_origin(exception);
        while self.frames.len() > catcher + 1 {
            if self.frame().code.role != Role::Generator {
                self.pop_frame();
                continue;
            }
            let is_users = self.frame().code.module.is_some();
            self.close_generator(Value::NONE);
            if is_users && self.heap.exception_type(exception) == ExceptionType::StopIteration {
                let message = self.heap.str("generator raised StopIteration");
                exception = self.heap.exception(ExceptionType::RuntimeError, &[message]);
            }
        }
        let frame = self.frame();
        if let Some(handler) = frame.code.handlers[frame.pc as usize] {
            self.set_register(handler.exception, exception);
            self.jump(handler.to);
        }
        Ok(None)
    }

    /// Keeps the place of the first `raise`, for the report if no handler wants the exception after all.
    fn note_origin(&mut self, exception: Value) {
        let innermost = self.frames.iter().rfind(|frame| frame.code.module.is_some());
        if let Some(frame) = innermost
            && self.heap.field(exception, EXCEPTION_ORIGIN) == Value::NONE
            && !self.heap.is_fixed(exception)
        {
            let origin = Value::size((frame.code.id as usize) << 32 | frame.pc as usize);
            self.heap.set_field(exception, EXCEPTION_ORIGIN, origin);
        }
    }
}
