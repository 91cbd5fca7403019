//! The state of a `for` loop, and generators.
//!
//! A generator is a frame at rest: the number of its code, the instruction to go on from, and its registers.

use ways_compile::bytecode::{Code, CodeId, Op, Pc};
use ways_runtime::consult::Whole;
use ways_runtime::{Fault, Heap, Kind, Outcome, Value, iterate};

use super::general::known;
use super::{Machine, Step};

pub(crate) const GENERATOR_CODE: usize = 0;
/// `True` while it runs, and `None` once it is done. Its first register then holds what it returned.
pub(crate) const GENERATOR_PC: usize = 1;
pub(crate) const GENERATOR_REGISTERS: usize = 2;

/// The two registers of a loop: see [`Op::ForStart`].
#[inline]
pub(super) fn start(heap: &mut Heap, iterable: Value) -> Outcome<[Value; 2]> {
    Ok(match iterable.kind() {
        Kind::List | Kind::Tuple | Kind::Record | Kind::Str => [iterable, Value::ZERO],
        Kind::Range if heap.payload(iterable).iter().all(|bound| bound.is_small()) => {
            match *heap.payload(iterable) {
                [start, stop, Value::ONE] => [stop, start],
                _ => [iterable, heap.field(iterable, 0)],
            }
        }
        _ if heap.iterates_by_hook(iterable) => [heap.lazy_items(iterable, Whole::Loop)?, Value::NONE],
        _ => [iterate::iter(heap, iterable)?, Value::NONE],
    })
}

pub(super) fn next(heap: &mut Heap, source: Value, position: &mut Value) -> Outcome<Option<Value>> {
    let (source, at) = (known(source)?, known(*position)?);
    if let Some(item) = super::execute::counted_item(heap, source, at) {
        *position = item.and(at.as_small()).map_or(at, |at| Value::small(at + 1));
        return Ok(item);
    }
    Ok(match source.kind() {
        Kind::Str => heap.text(&source)[at.as_size()..].chars().next().map(|character| {
            *position = Value::size(at.as_size() + character.len_utf8());
            Value::char(character)
        }),
        Kind::Range => {
            let [now, stop, step] =
                [at, heap.field(source, 1), heap.field(source, 2)].map(|n| n.as_small().unwrap_or(0));
            let (is_inside, after) = if step > 0 {
                (now < stop, stop.min(now + step))
            } else {
                (now > stop, stop.max(now + step))
            };
            *position = Value::small(after);
            is_inside.then_some(at)
        }
        _ => iterate::next(heap, source)?,
    })
}

#[cold]
fn already_running(code: &Code) -> Fault {
    if code.module.is_some() {
        return Fault::value_error("generator already executing");
    }
    // CPython's own iterators allow it.
    Fault::unsupported("an iterator that takes items from itself").help("make a list of its items first")
}

impl<'p> Machine<'p> {
    #[inline]
    pub(super) fn generator_code(&self, generator: Value) -> &'p Code {
        self.program.code(self.heap.field(generator, GENERATOR_CODE).as_size() as CodeId)
    }

    /// Turns the registers from `base` on, which a call has just filled, into a generator.
    pub(crate) fn make_generator(&mut self, code: &Code, base: usize) -> Value {
        let generator =
            self.heap.make_filled(Kind::Generator, 0, GENERATOR_REGISTERS + code.registers, Value::UNBOUND);
        let payload = self.heap.fresh(generator);
        (payload[GENERATOR_CODE], payload[GENERATOR_PC]) = (Value::size(code.id as usize), Value::ZERO);
        payload[GENERATOR_REGISTERS..][..self.stack.len() - base].copy_from_slice(&self.stack[base..]);
        self.stack.truncate(base);
        generator
    }

    /// Goes on with the generator that the current `ForNext` loops over.
    pub(super) fn resume(&mut self, generator: Value) -> Step {
        let pc = match self.heap.field(generator, GENERATOR_PC) {
            Value::TRUE => return Err(already_running(self.generator_code(generator)).into()),
            Value::NONE => {
                self.jump(self.frame().pc + 1);
                return Ok(None);
            }
            pc => pc.as_size() as Pc,
        };
        self.heap.check_writable(generator)?;
        let code = self.generator_code(generator);
        let base = self.stack.len();
        self.push_frame(code, base, self.frame().seal)?;
        self.stack[base..].copy_from_slice(&self.heap.payload(generator)[GENERATOR_REGISTERS..]);
        self.stack[base + code.registers - 1] = generator;
        self.heap.set_field(generator, GENERATOR_PC, Value::TRUE);
        if self.owes_cleanups() {
            self.note_resumed(generator);
        }
        self.jump(pc);
        Ok(None)
    }

    pub(super) fn suspend(&mut self, item: Value) {
        let frame = self.frame();
        let (&generator, registers) =
            self.stack[frame.base as usize..].split_last().expect("it holds its generator");
        self.heap.set_field(generator, GENERATOR_PC, Value::size(frame.pc as usize + 1));
        for (index, &value) in registers.iter().enumerate() {
            self.heap.set_field(generator, GENERATOR_REGISTERS + index, value);
        }
        if frame.code.has_cleanup_at(frame.pc) {
            self.note_waiting(generator);
        }
        self.pop_frame();
        if let Op::ForNext { dst, body, .. } = self.frame().op() {
            self.set_register(dst, item);
            self.jump(body);
        }
    }

    /// Ends the generator that is running, or takes a resumable one back to its start, and pops its frame.
    pub(super) fn close_generator(&mut self, result: Value) {
        let (frame, generator) = (self.frame(), self.stack[self.stack.len() - 1]);
        if frame.code.is_resumable {
            self.heap.set_field(generator, GENERATOR_PC, Value::ZERO);
            for reg in 0..frame.code.signature.registers() {
                self.heap.set_field(
                    generator,
                    GENERATOR_REGISTERS + reg,
                    self.stack[frame.base as usize + reg],
                );
            }
        } else {
            self.heap.set_field(generator, GENERATOR_PC, Value::NONE);
            self.heap.set_field(generator, GENERATOR_REGISTERS, result);
        }
        self.pop_frame();
    }
}
