//! Marks a function as a puzzle, and reports the slips that the compiler has found in it.

use ways_compile::Label;
use ways_compile::bytecode::{Code, Op, SlipKind};
use ways_runtime::objects::{FUNCTION_CODE, FUNCTION_IS_PUZZLE};
use ways_runtime::{ExceptionType, Fault, Kind, Outcome, Value};

use super::general::Values;
use super::{Frame, Halt, Machine};

impl Machine<'_> {
    /// What `@puzzle` makes of a function.
    pub(super) fn marked(&mut self, function: Value) -> Outcome {
        if !function.is(Kind::Function) {
            let help = "write `@puzzle` alone on the line above a `def`, without brackets";
            return Err(Fault::type_error("@puzzle marks a function").help(help));
        }
        let mut payload = Values::from_slice(self.heap.payload(function));
        if let Some(marked) = self.code_of(function).marked {
            payload[FUNCTION_CODE] = Value::size(marked as usize);
        }
        Ok(self.heap.make(Kind::Function, FUNCTION_IS_PUZZLE, &payload))
    }

    /// The error for the slip in a marked function. No handler gets to see it.
    #[cold]
    pub(super) fn slip_in(&self, code: &Code) -> Halt {
        let (slip, name) = (code.slip.as_ref().expect("only code with a slip raises one"), &code.name);
        let (kind, message, label) = match slip.kind {
            SlipKind::Yield => (ExceptionType::SyntaxError, format!("the puzzle `{name}` cannot yield"), ""),
            SlipKind::BareClue => {
                (ExceptionType::SyntaxError, "a test that stands alone rules nothing out".to_owned(), "")
            }
            SlipKind::OrConstant => (
                ExceptionType::SyntaxError,
                "a constant after `or` is a condition of its own".to_owned(),
                "this is compared with nothing",
            ),
            SlipKind::End => (
                ExceptionType::RuntimeError,
                format!("a run reaches the end of `{name}`, which elsewhere returns a value"),
                "the run gets past this, and no `return` follows",
            ),
            SlipKind::NoResult => {
                (ExceptionType::TypeError, format!("`{name}` has no results, since it returns nothing"), "")
            }
        };
        let mut diagnostic = self.diagnostic(kind, message).help(slip.help.clone());
        let span = code.module.and_then(|module| self.program.span_in(module, slip.bytes.clone()));
        diagnostic.labels = Vec::from_iter(span.map(|span| Label { span, text: label.to_owned() }));
        if slip.kind == SlipKind::NoResult {
            diagnostic.calls = self.places_in(&self.frames[..self.root]).collect();
        }
        Halt::Error(diagnostic)
    }

    /// Refuses a question about results, at its first stop, if those would come from a puzzle that has none.
    pub fn check_has_results(&self) -> Result<(), Halt> {
        match self.result_givers().find(|code| code.has_slip(SlipKind::NoResult)) {
            Some(code) => Err(self.slip_in(code)),
            None => Ok(()),
        }
    }

    /// The code of the current question, and of each callee whose result is handed on as it is.
    pub(super) fn result_givers(&self) -> impl Iterator<Item = &Code> {
        let frames = &self.frames[self.root..];
        frames.iter().take(1 + frames.iter().take_while(|it| hands_result_on(it)).count()).map(|it| it.code)
    }
}

fn hands_result_on(frame: &Frame<'_>) -> bool {
    match (frame.op(), frame.code.ops.get(frame.pc as usize + 1)) {
        (
            Op::Call { dst, .. } | Op::CallSpread { dst, .. } | Op::CallMethod { dst, .. },
            Some(Op::Return { src }),
        ) => src.reg() == Some(dst) && frame.code.handlers[frame.pc as usize].is_none(),
        _ => false,
    }
}
