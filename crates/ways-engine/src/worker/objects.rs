//! Results that hold objects with special methods, which have to be run to show or to compare them.
//!
//! Questions tell results apart by what they hold. That is right if an `__eq__` of the puzzle's own agrees, which is
//! checked on the results that are found.

use crate::answers::Extreme;
use ways_machine::{Halt, Question, Seal, Stop};
use ways_runtime::classes::Nature;
use ways_runtime::{ExceptionType, Fault, Heap, Outcome, Value, library, show};

use super::Worker;
use super::packed::Packed;
use crate::answers::Shown;

impl Worker<'_> {
    /// Calls a function beside the run.
    fn aside(&mut self, function: Value, arguments: &[Value]) -> Result<Value, Halt> {
        let question = Question { function, arguments: arguments.to_vec(), keywords: Vec::new() };
        let refusal = || Fault::unsupported("a question in a method that shows or compares results");
        match self.machine.call_apart(&question, Seal::Result, &|machine| Err(machine.halt(refusal())))? {
            Stop::Finished(value) => Ok(value),
            _ => {
                Err(self
                    .error(ExceptionType::RuntimeError, "a method that shows or compares results never ends"))
            }
        }
    }

    pub fn builtin(&mut self, name: &str, argument: Value) -> Result<Value, Halt> {
        self.aside(library::find("", name).expect("it is a builtin"), &[argument])
    }

    fn text(
        &mut self,
        value: Value,
        name: &str,
        write: fn(&Heap, Value, &mut String) -> Outcome<()>,
    ) -> Result<String, Halt> {
        let mut text = String::with_capacity(32);
        match write(&self.machine.heap, value, &mut text) {
            Err(Fault::Consult(_)) => {
                self.builtin(name, value).map(|text| self.machine.heap.text(&text).to_owned())
            }
            written => self.check(written).map(|()| text),
        }
    }

    pub fn repr(&mut self, value: Value) -> Result<String, Halt> {
        self.text(value, "repr", show::write_repr)
    }

    pub fn shown(&mut self, result: Value, wants_data: bool) -> Result<Shown, Halt> {
        let text = self.text(result, "str", show::write_str)?;
        let structure =
            if wants_data { Shown::structure(&self.machine.heap, result) } else { Ok(Shown::default()) };
        Ok(Shown { text, ..self.check(structure)? })
    }

    /// Whether the value is or holds an object whose class has one of these.
    pub fn holds_nature(&self, value: Value, any: Nature) -> bool {
        let heap = &self.machine.heap;
        heap.usage.has_hooks
            && value.is_object()
            && heap.reachable(&[value], |_| true).into_iter().any(|it| heap.has_nature(it, any))
    }

    /// Refuses results that differ by what they hold, if an `__eq__` says that they do not, or the other way round.
    pub(super) fn check_equality(&mut self, rows: &[(Value, &Packed)]) -> Result<(), Halt> {
        let rows = Vec::from_iter(rows.iter().filter(|row| self.holds_nature(row.0, Nature::OWN_EQUALITY)));
        if rows.is_empty() {
            return Ok(());
        }
        let copies = rows.iter().map(|row| self.machine.unpack(row.1)).collect::<Result<Vec<_>, _>>()?;
        let lists =
            [Vec::from_iter(rows.iter().map(|row| row.0)), copies].map(|list| self.machine.heap.list(&list));
        self.aside(self.machine.prelude_function("_check_results"), &lists).map(drop)
    }

    /// `--by` can only rank objects by their fields.
    pub fn refuse_own_order(&mut self, best: &Packed, index: i64) -> Result<(), Halt> {
        let compared = self.machine.unpack(best).and_then(|best| self.item(best, index));
        if compared.is_ok_and(|compared| self.holds_nature(compared, Nature::OWN_ORDER)) {
            let fault = Fault::unsupported("`--by` on an object with a `__lt__` of its own");
            return Err(self.machine.halt(fault.help("return a number or a tuple in that place")));
        }
        Ok(())
    }

    /// The least or the greatest of these results, by their own `__lt__` or `__gt__`.
    pub fn extreme_of(&mut self, results: &[Packed], which: Extreme) -> Result<Packed, Halt> {
        let name = if which == Extreme::Least { "min" } else { "max" };
        let results =
            results.iter().map(|result| self.machine.unpack(result)).collect::<Result<Vec<_>, _>>()?;
        let results = self.machine.heap.list(&results);
        self.builtin(name, results).and_then(|best| self.packed(best))
    }
}
