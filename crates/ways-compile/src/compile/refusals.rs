//! The Python that a puzzle cannot use, each with what to write instead. It is refused only when it is reached.

use ruff_text_size::{Ranged, TextRange};
use ways_runtime::{ExceptionType, Value};

use super::builder::Location;
use super::{Compiled, Compiler};
use crate::bytecode::Op;
use crate::{Diagnostic, did_you_mean, library};

const READ_FILES: &str =
    "a puzzle cannot touch files: give it a parameter, and pass the file as `name=@path`";

/// What to write instead of a builtin of CPython's that is not here. Any other unknown name is a `NameError`.
pub fn refusal_of_builtin(name: &str) -> Option<&'static str> {
    Some(match name {
        "open" | "__file__" => READ_FILES,
        "input" => "give the puzzle a parameter, and pass it as `name=value`",
        "id" => "compare objects with `is`, or number them yourself",
        "exec" | "compile" => "`eval` takes the text of an expression",
        "globals" | "locals" | "vars" | "dir" => "keep the values in a dict",
        "memoryview" => "slice the bytes themselves",
        "ExceptionGroup" | "BaseExceptionGroup" => "raise one exception",
        "breakpoint" | "help" | "__import__" | "aiter" | "anext" => "leave it out",
        _ => return None,
    })
}

impl Compiler<'_, '_> {
    pub(super) fn refusal(&self, node: impl Ranged, what: &str, instead: &str) -> Box<Diagnostic> {
        let message = format!("{what} is not supported in a puzzle");
        self.error(ExceptionType::NotImplementedError, node, message).help(instead.to_owned())
    }

    pub(super) fn refuse(&mut self, node: impl Ranged, what: &str, instead: &str) -> Compiled<Location> {
        self.fail_when_reached(&self.refusal(node, what, instead), true)
    }

    /// No `except` catches a refusal.
    pub(super) fn fail_when_reached(&mut self, error: &Diagnostic, is_refusal: bool) -> Compiled<Location> {
        let kind = ExceptionType::ALL
            .iter()
            .find(|kind| kind.name() == error.name)
            .map_or(Value::NONE, |kind| kind.value());
        let help = error.help.as_ref().map_or(Value::NONE, |help| self.text_constant(help));
        let (top, arguments) =
            (self.current.top, [kind, self.text_constant(&error.message), help, Value::bool(is_refusal)]);
        let place = error.labels.first().map_or(self.current.span, |label| {
            TextRange::new((label.span.bytes.start as u32).into(), (label.span.bytes.end as u32).into())
        });
        self.at(place, |compiler| {
            let arguments = arguments.map(|argument| compiler.current.operand(Location::Constant(argument)));
            let nothing = compiler.call_builtin(top, None, "_fail", &arguments);
            // So that no analysis takes the run to go on.
            let src = compiler.current.operand(nothing);
            compiler.current.emit(Op::Raise { src });
            Ok(nothing)
        })
    }

    pub(super) fn refusal_of_module(&self, name: &str, place: TextRange) -> Box<Diagnostic> {
        let instead = match name.split('.').next().unwrap_or(name) {
            "secrets" => "use `random`",
            "os" | "pathlib" | "io" | "csv" | "json" => READ_FILES,
            "argparse" => "give the puzzle parameters, and pass them as `name=value`",
            "numpy" => "use lists of lists",
            "sympy" => "`ways` has is_prime, primes, divisors, factors, partitions and arrangements",
            "timeit" => "use `time.perf_counter`",
            _ => "",
        };
        // The others are only there to be ignored.
        let modules =
            &Vec::from_iter(library::all_module_names().filter(|name| name.chars().all(char::is_alphabetic)));
        let help =
            Some(instead.to_owned()).filter(|_| !instead.is_empty()).or_else(|| did_you_mean(name, modules));
        let all = || format!("a puzzle can import {}, and .py files in its own folder", modules.join(", "));
        self.error(
            ExceptionType::ImportError,
            place,
            format!("the module `{name}` is not available in a puzzle"),
        )
        .help(help.unwrap_or_else(all))
    }
}
