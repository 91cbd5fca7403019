//! The Python that a puzzle cannot use, each with what to write instead.

use ruff_text_size::{Ranged, TextRange};
use ways_runtime::ExceptionType;

use super::{Compiled, Compiler};
use crate::{Diagnostic, did_you_mean, library};

const READ_FILES: &str =
    "a puzzle cannot touch files: give it a parameter, and pass the file as `name=@path`";
pub(super) const USE_RECORDS: &str = "use a tuple, a dict or `collections.namedtuple`, and plain functions";
pub(super) const USE_TEXT: &str = "use a string, or a list of numbers";
pub(super) const USE_PAIRS: &str = "use a pair `(x, y)`";

impl Compiler<'_, '_> {
    pub(super) fn refusal(&self, node: impl Ranged, what: &str, instead: &str) -> Box<Diagnostic> {
        let message = format!("{what} is not supported in a puzzle");
        self.error(ExceptionType::NotImplementedError, node, message).help(instead.to_owned())
    }

    /// Refuses a builtin of CPython's that is not here. Any other unknown name is a `NameError`, when reached.
    pub(super) fn refuse_builtin(&self, name: &str) -> Compiled {
        let instead = match name {
            "open" | "__file__" => READ_FILES,
            "input" => "give the puzzle a parameter, and pass it as `name=value`",
            "id" => "compare objects with `is`, or number them yourself",
            "hash" => "use the value itself as the key",
            "eval" | "exec" | "compile" => "choose among functions, such as `operator.add`, and call them",
            "globals" | "locals" | "vars" | "dir" | "setattr" | "delattr" => "keep the values in a dict",
            "bytes" | "bytearray" | "memoryview" => USE_TEXT,
            "complex" => USE_PAIRS,
            "object" | "super" | "property" | "classmethod" | "staticmethod" => USE_RECORDS,
            "exit" | "quit" | "SystemExit" => "drop a run with `require(False)`, or end it with `return`",
            "breakpoint" | "help" | "__import__" | "aiter" | "anext" => "leave it out",
            _ => return Ok(()),
        };
        Err(self.refusal(self.current.span, &format!("`{name}`"), instead))
    }

    pub(super) fn refuse_module(&self, name: &str, place: TextRange) -> Box<Diagnostic> {
        let instead = match name.split('.').next().unwrap_or(name) {
            "secrets" => "use `random`",
            "os" | "pathlib" | "io" | "csv" | "json" => READ_FILES,
            "sys" | "argparse" => {
                "give the puzzle parameters, and pass them as `name=value`; recursion needs no setting"
            }
            "numpy" => "use lists of lists",
            "sympy" => "`ways` has is_prime, primes, divisors, factors, partitions and arrangements",
            "decimal" => "use `fractions.Fraction`",
            "dataclasses" | "enum" => USE_RECORDS,
            "re" => "use the methods of strings",
            "statistics" => "write `Fraction(sum(xs), len(xs))`, or ask for the `mean`",
            _ => "",
        };
        // The last two are only there to be ignored.
        let modules =
            &Vec::from_iter(library::module_names().filter(|name| name.chars().all(char::is_alphabetic)));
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
