//! Refuses a run that abandons a generator inside a `try` with a `finally`.
//!
//! ```python
//! for step in steps():      # CPython counts references, so it runs the `finally` in `steps` at the `break`
//!     break
//! ```
//!
//! No references are counted here, so that moment is not known. A run notes the generators that wait in such a
//! place, and each time that it stops, it must still hold them all. No outcome then rests on a missed cleanup.

use fixedbitset::FixedBitSet;
use hashbrown::HashSet;
use ways_compile::Label;
use ways_compile::bytecode::{Code, Op, Pc, Role};
use ways_runtime::{ExceptionType, Kind, Value};

use super::{GENERATOR_PC, GENERATOR_REGISTERS, Halt, Machine, Run, Stop};

/// Which registers count as holding a value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Hold {
    /// Those that may still be read, which are all that a key keeps.
    Live,
    /// Also the variables and the loops under way, as in CPython.
    InScope,
}

fn holders(code: &Code, pc: Pc, mut live: FixedBitSet, hold: Hold) -> FixedBitSet {
    if hold == Hold::InScope {
        live.insert_range(..code.variables);
        live.extend(code.ops[pc as usize..].iter().filter_map(|op| match *op {
            Op::ForNext { state, body, .. } if body <= pc => Some(usize::from(state)),
            _ => None,
        }));
    }
    live
}

impl<'p> Machine<'p> {
    #[inline(always)]
    pub fn owes_cleanups(&self) -> bool {
        self.run.flags & Run::OWES_CLEANUPS != 0
    }

    pub(super) fn note_waiting(&mut self, generator: Value) {
        self.run.waiting = self.heap.tuple(&[generator, self.run.waiting]);
        self.run.flags |= Run::OWES_CLEANUPS;
    }

    pub(super) fn note_resumed(&mut self, generator: Value) {
        let Some(place) = self.waiting().position(|other| other == generator) else { return };
        let newer: Vec<Value> = self.waiting().take(place).collect();
        self.run.waiting = (0..=place).fold(self.run.waiting, |pair, _| self.heap.field(pair, 1));
        newer.into_iter().rev().for_each(|other| self.note_waiting(other));
        if self.run.waiting == Value::NONE {
            self.run.flags &= !Run::OWES_CLEANUPS;
        }
    }

    fn waiting(&self) -> impl Iterator<Item = Value> {
        let pairs = std::iter::successors(self.run.waiting.some(), |&pair| self.heap.field(pair, 1).some());
        pairs.map(|pair| self.heap.field(pair, 0))
    }

    /// Finds the generators that wait in a run which has just been read from a key.
    #[cold]
    pub(crate) fn find_waiting(&mut self) {
        for generator in self.held_generators(Hold::Live) {
            if self.resting_place(generator).is_some_and(|(code, pc)| code.has_cleanup_at(pc)) {
                self.note_waiting(generator);
            }
        }
    }

    #[cold]
    pub(super) fn check_cleanups(&self, stop: Stop) -> Result<(), Halt> {
        let can_change = |result: Value| {
            let own = self.heap.reachable(&[result], |object| !self.heap.is_outside(object));
            own.iter().any(|object| object.kind().is_mutable())
        };
        let held = match stop {
            Stop::Ask => return Ok(()),
            Stop::Pick | Stop::Call => self.held_generators(Hold::Live),
            // What is let go by this `return` is cleaned up in time for the caller to see it, or the result.
            Stop::Finished(result) if self.forgetting.is_summarising() || can_change(result) => Vec::new(),
            Stop::Finished(_) | Stop::Dropped => self.held_generators(Hold::InScope),
        };
        self.check_held(&held)
    }

    /// Refuses the run if a generator of its own waits, and is none of these.
    pub(super) fn check_held(&self, held: &[Value]) -> Result<(), Halt> {
        let is_lost = |generator: &Value| !self.heap.is_outside(*generator) && !held.contains(generator);
        let Some(lost) = self.waiting().find(is_lost) else { return Ok(()) };
        let message = "abandoning a generator inside its `try` is not supported in a puzzle";
        let mut diagnostic = self.diagnostic(ExceptionType::NotImplementedError, message);
        let span = self.resting_place(lost).and_then(|(code, pc)| self.program.span(code.id, pc));
        diagnostic.labels =
            Vec::from_iter(span.map(|span| Label { span, text: "it is left waiting here".to_owned() }));
        let help = "its `finally` or bare `except` would never run: take all its items, as `list(...)` does, or tidy up in the caller";
        Err(Halt::Error(diagnostic.help(help.to_owned())))
    }

    /// The `yield` at which a generator is suspended.
    fn resting_place(&self, generator: Value) -> Option<(&'p Code, Pc)> {
        let pc = (self.heap.field(generator, GENERATOR_PC).as_small()? as Pc).checked_sub(1)?;
        Some((self.generator_code(generator), pc))
    }

    fn held_generators(&self, hold: Hold) -> Vec<Value> {
        let mut values = if self.heap.floor() == 0 { self.globals.clone() } else { Vec::new() };
        for (index, frame) in self.frames.iter().enumerate().skip(self.root) {
            let (code, pc) = (frame.code, frame.pc);
            let live = match self.frames.get(index + 1) {
                Some(callee) if callee.code.role != Role::Drain => code.flow().live_across(code, pc),
                _ => code.flow().live_before(pc).clone(),
            };
            values.extend(
                holders(code, pc, live, hold).ones().map(|reg| self.stack[frame.base as usize + reg]),
            );
        }
        let (mut seen, mut generators) = (HashSet::new(), Vec::new());
        while let Some(value) = values.pop() {
            if !value.is_object() || self.heap.is_outside(value) || !seen.insert(value) {
                continue;
            } else if !value.is(Kind::Generator) {
                values.extend(self.heap.children(value));
            } else if let Some(pc) = self.heap.field(value, GENERATOR_PC).as_small() {
                let (code, pc) = (self.generator_code(value), pc as Pc);
                let registers = holders(code, pc, code.flow().live_before(pc).clone(), hold);
                values.extend(registers.ones().map(|reg| self.heap.field(value, GENERATOR_REGISTERS + reg)));
                generators.push(value);
            }
        }
        generators
    }
}
