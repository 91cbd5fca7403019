//! Where `random` draws a number rather than picks: at the top level, and in the runs of an estimate.

mod decks;
mod doubts;
mod unseeded;

use ways_compile::bytecode::{Code, CodeId, Does, ListId, Op, PickKind, Program};
use ways_runtime::iterate::{Options, draw_by_chance};
use ways_runtime::library::Native;
use ways_runtime::objects::FUNCTION_CODE;
use ways_runtime::{Heap, Kind, Outcome, Value};

use super::{Frame, Halt, Lead, Machine, Run, Seal, Step};

/// The short way for a call by position in an estimate. `None` if the callee has no twin, or the call does not fit.
#[inline]
pub(super) fn draw_at_once(
    (program, heap): (&Program, &mut Heap),
    (frame, registers): (&Frame<'_>, &[Value]),
    (callee, arguments): (Value, ListId),
) -> Option<Outcome> {
    let code = program
        .code(callee.is(Kind::Function).then(|| heap.field(callee, FUNCTION_CODE))?.as_size() as CodeId);
    let (twin, operands) = (code.twin?, frame.code.list(arguments));
    let fits =
        operands.len() <= code.signature.positional && frame.code.keywords[arguments as usize].is_empty();
    let mut values = [Value::NONE; 4];
    let values = values.get_mut(..code.signature.defaults.len()).filter(|_| fits && !is_seed(code))?;
    for (index, value) in values.iter_mut().enumerate() {
        *value = match operands.get(index) {
            Some(operand) => operand.read(registers),
            None => heap.field(callee, code.signature.defaults[index]?),
        };
    }
    Some(twin.call(heap, values))
}

#[inline]
fn is_seed(code: &Code) -> bool {
    code.name == "seed"
}

impl Machine<'_> {
    /// The native that is to be called in place of this code, if there is one.
    #[inline]
    pub(super) fn twin_of(&self, code: &Code, seal: Seal) -> Option<&'static Native> {
        // A look for an endless loop must stop at a draw, as it does at a pick.
        let is_in_estimate =
            || self.heap.is_estimating() && seal == Seal::Open && !self.loop_watch.is_looking;
        code.twin.filter(|_| self.heap.floor() == 0 || is_in_estimate())
    }

    /// Calls the twin of this code, whose arguments are on the stack from `base` on.
    pub(super) fn draw(&mut self, code: &Code, twin: &Native, base: usize) -> Step {
        if !is_seed(code) {
            self.loop_watch.since = self.work;
            self.run.flags |= Run::CHANCED;
            if self.heap.floor() == 0 && !self.heap.dice.is_seeded {
                self.note_unseeded_draw((code.name == "shuffle").then(|| self.stack[base]));
            }
        }
        let drawn = twin.call(&mut self.heap, &self.stack[base..]);
        self.stack.truncate(base);
        self.deliver(drawn?);
        Ok(None)
    }

    /// Takes a random option of the pick at which a run of an estimate has stopped. Gives the number of runs that
    /// this one then stands for: 1 for a `chance`, and 0 if there is no option.
    #[inline]
    pub fn take_random_option(&mut self) -> Result<f64, Halt> {
        let Op::Pick { kind, options, weights, .. } = self.frame().op() else {
            unreachable!("the run is at a pick")
        };
        let [options, weights] = [options, weights].map(|operand| operand.read(self.registers()));
        let drawn = match kind {
            PickKind::Chance => (self.note_word(Run::CHANCED))
                .and_then(|()| draw_by_chance(&mut self.heap, options, weights))
                .map(|option| Some((option, 1.0))),
            PickKind::Choose => self.note_word(Run::CHOSE).and_then(|()| {
                let options = Options::of(&mut self.heap, options)?;
                let in_full = || options.count().map_or(f64::INFINITY, |count| count.to_f64().value());
                let taken = options.total().map_or_else(in_full, |total| total as f64);
                Ok(options.draw(&mut self.heap)?.map(|option| (option, taken)))
            }),
            // It has the words for why no other kind can be drawn.
            _ => return self.offer().map(|_| 1.0),
        };
        match drawn {
            Ok(Some((option, taken))) => {
                self.deliver(option);
                Ok(taken)
            }
            Ok(None) => Ok(0.0),
            Err(fault) => self.recover(fault.into()).map(|_| 1.0),
        }
    }

    /// A twin does not look at what else its run has done.
    pub fn check_draws_are_unmixed(&mut self) -> Result<(), Halt> {
        self.note_word(0).map_err(|fault| self.halt(fault))
    }

    /// Whether a run that was dropped might have picked again, had it gone on.
    pub fn might_have_picked_again(&self) -> bool {
        let (mut leads, mut does) = (Vec::new(), Does::empty());
        for frame in &self.frames[self.root..] {
            let after = frame.pc + u32::from(matches!(frame.op(), Op::Drop));
            for &pc in &frame.code.flow().region(frame.code, after, None).pcs {
                does |= self.effects_of_instructions(frame.code, pc..pc + 1, &mut leads);
            }
        }
        leads.extend(self.stack[self.frames[self.root].base as usize..].iter().copied().map(Lead::Value));
        let look_inside = |value: Value, waiting: &mut Vec<Lead>| {
            waiting.extend(self.heap.children(value).iter().copied().map(Lead::Value));
            Does::empty()
        };
        (does | self.effects_of(leads, Does::PICKS, look_inside)).contains(Does::PICKS)
    }
}
