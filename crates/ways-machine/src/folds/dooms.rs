//! Drops a run in the middle of a pick in parts, once it is sure to fail a clue whatever the other parts are.
//!
//! ```python
//! parts = choose(partitions(240))
//! require(len(parts) == 30, max(parts) <= 20)
//! ```
//!
//! After a part of 21, the reader of `max` has its answer. The rest of the run is then tried with the row left **open**:
//! readers that still wait answer with a forgotten value, and a clue about such a value is taken to hold. If the run
//! is dropped even so, then it is with every row that starts like this one.

use ways_compile::bytecode::{Op, Pc};
use ways_math::trial;
use ways_runtime::Value;

use super::forms::{Form, root};
use crate::keys::format::put_number;
use crate::keys::{Purpose, Writer};
use crate::{Halt, Machine, StepError, Stop};

/// For one try.
const MOST_WORK: u64 = 1 << 10;
const MOST_REMEMBERED: usize = 1 << 16;

impl Machine<'_> {
    /// For a run at a `__part__`.
    #[inline]
    pub(super) fn is_doomed(&mut self) -> bool {
        let may_try = self
            .forgetting
            .folds
            .as_ref()
            .is_some_and(|folds| folds.shared.has_clues && folds.open.is_none());
        may_try && self.open_row().is_some_and(|(root, end)| self.fails_from(root, end))
    }

    /// The root that the prelude is adding to, and the instruction that hands it over.
    fn open_row(&self) -> Option<(Value, Pc)> {
        let code = self.frame().code;
        let end = code.ops.iter().rposition(|op| matches!(op, Op::CallNative { .. }))?;
        let Op::CallNative { arguments, .. } = code.ops[end] else { return None };
        let is_ready = |reg: u16| usize::from(reg) < code.variables && end > self.frame().pc as usize;
        code.list(arguments).iter().all(|operand| operand.reg().is_none_or(is_ready)).then_some(())?;
        let row = code.list(arguments).first()?.read(self.registers());
        let root = (self.form(row)? == Form::Row).then(|| self.stream(row))?;
        (self.form(root)? == Form::Root).then_some((root, end as Pc))
    }

    fn fails_from(&mut self, root: Value, end: Pc) -> bool {
        let mut name = std::mem::take(&mut self.folds_mut().memo.buffer);
        name.clear();
        for field in root::STATES..self.heap.payload(root).len() {
            let state = self.heap.field(root, field).as_size() as u32;
            if !self.waits(state) {
                [field as u64, state.into()].into_iter().for_each(|number| put_number(&mut name, number));
            }
        }
        let is_plain = !self.is_playing
            && !self.is_reading()
            && !self.folds().is_past_a_clue
            && !self.forgetting.is_summarising()
            && !self.policy().guesses();
        let fails = !name.is_empty()
            && is_plain
            && self.write_rest(root, end, &mut name).is_ok()
            && self.folds().memo.dooms.get(&name[..]).copied().unwrap_or_else(|| {
                let fails = self.try_rest(root, end);
                let dooms = &mut self.folds_mut().memo.dooms;
                if dooms.len() == MOST_REMEMBERED {
                    dooms.clear();
                }
                dooms.insert(name[..].into(), fails);
                fails
            });
        self.folds_mut().memo.buffer = name;
        fails
    }

    /// All that the rest of the run depends on, other than the row.
    fn write_rest(&self, root: Value, end: Pc, out: &mut Vec<u8>) -> Result<(), StepError> {
        out.extend([0, self.run.flags]);
        let mut writer = Writer::new(self, None, Purpose::Outcome, self.heap.floor(), out);
        writer.row = root;
        writer.value(self.heap.field(root, root::FAMILY), 0)?;
        for (index, frame) in self.frames.iter().enumerate().skip(self.root) {
            let (is_last, registers) = (index + 1 == self.frames.len(), &self.stack[frame.base as usize..]);
            let live = match is_last {
                true => frame.code.flow().live_before(end).clone().into_ones(),
                false => self.live_registers(index, None),
            };
            let live: smallvec::SmallVec<[_; 8]> = live.map(|reg| (reg, registers[reg], true)).collect();
            writer.frame(frame.code, if is_last { end } else { frame.pc }, &live)?;
        }
        Ok(())
    }

    fn try_rest(&mut self, root: Value, end: Pc) -> bool {
        let (checkpoint, since) = (self.save(), self.loop_watch.since);
        let most_work = self.work + MOST_WORK;
        self.folds_mut().open = Some(self.heap.field(root, root::FAMILY));
        self.jump(end);
        let fails = loop {
            match self.counted_step().or_else(|error| self.recover(error)) {
                Ok(Some(Stop::Dropped)) => break true,
                Ok(None) if self.work < most_work && !self.owes_cleanups() => {}
                Err(Halt::Lesson(_)) if let Some(next) = self.past_unknown_clue() => match next {
                    Some(pc) => self.jump(pc),
                    None => break true,
                },
                _ => break false,
            }
        };
        self.folds_mut().open = None;
        self.restore(&checkpoint);
        self.release(&checkpoint);
        self.loop_watch.since = since;
        if fails {
            trial::reach("a run that is dropped early");
        }
        fails
    }

    /// At a clue about a forgotten value: where the run goes on if it holds, or `None` if it fails anyway.
    fn past_unknown_clue(&self) -> Option<Option<Pc>> {
        let (frame, mut operands) = (self.frame(), Vec::new());
        frame.op().reads(frame.code, |operand| operands.push(operand.read(self.registers())));
        let drops = |pc: Pc| matches!(frame.code.ops[pc as usize], Op::Drop);
        let is_simple = |value: &Value| value.is_stand_in() || value.as_small_or_bool().is_some();
        match frame.op() {
            _ if frame.is_guarded()
                || !frame.seal.may_pick()
                || self.is_reading()
                || !operands.iter().all(is_simple) =>
            {
                None
            }
            Op::Require { .. } => Some((!operands.contains(&Value::FALSE)).then_some(frame.pc + 1)),
            Op::JumpIf { to, .. } | Op::JumpIfCompare { to, .. } if drops(to) => Some(Some(frame.pc + 1)),
            Op::JumpIf { to, .. } | Op::JumpIfCompare { to, .. } if drops(frame.pc + 1) => Some(Some(to)),
            _ => None,
        }
    }

    /// Whether a root may be one that is only being tried.
    #[inline]
    pub(super) fn is_open(&self, root: Value) -> bool {
        self.folds().open == Some(self.heap.field(root, root::FAMILY))
    }
}
