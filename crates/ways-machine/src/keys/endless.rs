//! Finds a run that goes round a loop for ever without a pick. Such a run is no way.
//!
//! ```python
//! while at != 0:          # `at` comes back to a value that it had,
//!     at = after[at]
//!     steps += 1          # and `steps`, which grows, steers nothing
//! ```
//!
//! A run that has not stopped for a long time is written as a key, with as much forgotten as can be. A copy is read
//! from that key and run on. If it comes to the same key, it will do so again and again.
//!
//! An exception must never become a dropped run. So the copy may pass over a forgotten value only where its type
//! decides whether the instruction fails, and the real run makes two more laps to try the types.

use std::sync::Arc;

use ways_compile::bytecode::{Op, Operand, Pc};
use ways_runtime::library::Native;
use ways_runtime::ops::BinaryOp;
use ways_runtime::{Fault, Kind, Value};

use super::Codec;
use super::policy::{Demand, Lesson, Policy};
use crate::folds::FoldLesson;
use crate::machine::{Checkpoint, Halt, Machine, Seal, StepError};
use ways_math::trial::Threshold;

/// The work after which a run is looked at: at first, and once an endless run has been found.
const FIRST_PATIENCE: u64 = 1 << 13;
const SHORT_PATIENCE: u64 = 1 << 5;
/// A look cannot see into a folded value. After this much work the folds are given up, so that it can.
const PATIENCE_WITH_FOLDS: Threshold<u64> = Threshold { usual: 1 << 16, on_trial: 1 << 12 };
const PATIENCE_WITH_TOKENS: u64 = 1 << 20;
/// A look may take this many steps, and one more for so much work of the run.
const LEAST_STEPS: u64 = 1 << 9;
const WORK_FOR_A_STEP: u64 = 32;
const KEY_BYTES_FOR_A_STEP: u64 = 8;

/// Keeps watch over the run that the machine is making.
#[derive(Clone)]
pub(crate) struct LoopWatch {
    /// The machine's work when the run last stopped.
    pub since: u64,
    /// It grows with each look that finds nothing, so that loops which end pay for only a few looks.
    pub patience: u64,
    /// Where the run's first frame ends, if only a part of its function is being run.
    pub until: Option<Pc>,
    /// `since` of a run that is known to repeat, and the work at which it has made its last laps.
    doomed: Option<(u64, u64)>,
    /// What the last look learnt, if it found a lap.
    codec: Option<Arc<Codec>>,
    /// Whether a copy is being run, which takes it that no handler will be needed.
    pub is_looking: bool,
}

impl LoopWatch {
    /// The program has grown, and a codec knows only the code that there was.
    pub fn forget_codec(&mut self) {
        self.codec = None;
    }

    /// The run has caught an exception, which a copy may have passed over.
    pub fn note_caught(&mut self) {
        if self.doomed.take().is_some() {
            self.patience = self.patience.saturating_mul(4);
        }
    }
}

impl Default for LoopWatch {
    fn default() -> LoopWatch {
        LoopWatch {
            since: 0,
            patience: FIRST_PATIENCE,
            until: None,
            doomed: None,
            codec: None,
            is_looking: false,
        }
    }
}

struct Look {
    start: Checkpoint,
    steps: u64,
    most_steps: u64,
}

/// What a copy of the run did.
enum Course {
    Unclear,
    Repeats,
    /// It repeats, unless what was forgotten makes an instruction fail.
    RepeatsUnless(Lesson),
}

impl Machine<'_> {
    /// Call this between instructions, when the run has used up the watch's patience.
    #[cold]
    pub(crate) fn mind_long_run(&mut self) -> Result<(), StepError> {
        let (since, lingered) = (self.loop_watch.since, self.work - self.loop_watch.since);
        match self.loop_watch.doomed {
            Some((run, last_lap)) if run == since && self.work < last_lap => return Ok(()),
            Some((run, _)) if run == since => {
                (self.loop_watch.patience, self.loop_watch.doomed) = (SHORT_PATIENCE, None);
                self.void_meter();
                return Err(StepError::Endless);
            }
            // The other methods get no turn until it stops.
            _ if lingered > PATIENCE_WITH_TOKENS && self.has_tokens() => return Err(self.not_alike().into()),
            _ if !self.may_go_round() => return Ok(()),
            // A reader has a limit of its own.
            _ if self.is_reading() => return Ok(()),
            _ if lingered > PATIENCE_WITH_FOLDS.get() && self.forgetting.folds.is_some() => {
                self.loop_watch.patience = FIRST_PATIENCE;
                return Err(Halt::from(FoldLesson::Unfold).into());
            }
            _ => {}
        }
        let (mut forgetting, most_steps) =
            (std::mem::take(&mut self.forgetting), LEAST_STEPS + lingered / WORK_FOR_A_STEP);
        self.forgetting.alike = forgetting.alike.take();
        let mut look = Look { start: self.save(), steps: 0, most_steps };
        let reading = self.read_meter();
        let was_looking = std::mem::replace(&mut self.loop_watch.is_looking, true);
        let lap = self.find_lap(&mut look);
        self.loop_watch.is_looking = was_looking;
        self.turn_meter_back(reading);
        self.restore(&look.start);
        self.release(&look.start);
        forgetting.alike = self.forgetting.alike.take();
        (self.forgetting, self.loop_watch.since) = (forgetting, since);
        match lap? {
            Some(lap) => self.loop_watch.doomed = Some((since, self.work + 2 * lap)),
            None => {
                self.loop_watch.patience =
                    4 * lingered.max(WORK_FOR_A_STEP * look.steps.saturating_sub(most_steps))
            }
        }
        Ok(())
    }

    /// Whether the run is in a function with a `while`, or holds an iterator. The top level may go on as it likes.
    fn may_go_round(&self) -> bool {
        let frames = &self.frames[self.root..];
        frames[0].seal != Seal::TopLevel
            && (frames.iter().any(|frame| frame.code.flow().has_while)
                || self.stack[frames[0].base as usize..]
                    .iter()
                    .any(|value| value.is(Kind::Iterator) || value.is(Kind::Generator)))
    }

    /// No less than the work of one lap, if the run repeats.
    fn find_lap(&mut self, look: &mut Look) -> Result<Option<u64>, Halt> {
        let new = |machine: &Self, policy| Arc::new(Codec::without_pins(machine.program, policy));
        let mut codec =
            self.loop_watch.codec.take().unwrap_or_else(|| new(self, Policy::without_folds(Demand::Whole)));
        let mut is_suspect = false;
        let lap = loop {
            self.restore(&look.start);
            let before = self.work;
            let lesson = match self.follow_copy(&codec, look) {
                Ok(Course::Repeats) => break Some(self.work - before),
                Ok(Course::RepeatsUnless(lesson)) => {
                    is_suspect = true;
                    lesson
                }
                Err(Halt::Lesson(lesson)) => *lesson,
                // The real run will meet any error or limit itself.
                Ok(Course::Unclear) | Err(_) => break None,
            };
            match lesson {
                // The items of a container are slots only to the walk that has taken it apart.
                Lesson::Needs { slot, .. } if slot.container().is_none() && !codec.policy.keeps(slot) => {
                    let mut policy = codec.policy.clone();
                    policy.learn(lesson)?;
                    codec = new(self, policy);
                }
                // It is the walk that has forgotten this, and would never see the error.
                Lesson::Needs { .. } if is_suspect => return Err(lesson.into()),
                Lesson::Alike(_) => return Err(lesson.into()),
                _ => return Ok(None),
            }
        };
        // A run that leaves its loop may well need the counter, which would hide the laps of the next run.
        self.loop_watch.codec = lap.map(|_| codec);
        Ok(lap)
    }

    /// Brent's method: compares with one key for a while, and then with a later one for twice as long.
    fn follow_copy(&mut self, codec: &Codec, look: &mut Look) -> Result<Course, Halt> {
        let site = |machine: &Self| (machine.frames.len(), machine.frame().code.id, machine.frame().pc);
        let (mut anchor, mut key, mut span) = (Vec::new(), Vec::new(), LEAST_STEPS / 8);
        loop {
            anchor.clear();
            codec.write_run(self, &mut anchor)?;
            look.steps += 2 * anchor.len() as u64 / KEY_BYTES_FOR_A_STEP;
            if look.steps > look.most_steps {
                return Ok(Course::Unclear);
            }
            let (home, end, mut risk) = (site(self), look.steps + span, None);
            self.clear_to(&look.start);
            codec.read_state(self, &anchor)?;
            while look.steps < end.min(look.most_steps) {
                look.steps += 1;
                if !self.step_copy(&mut risk)? {
                    return Ok(Course::Unclear);
                } else if site(self) == home {
                    key.clear();
                    codec.write_run(self, &mut key)?;
                    if key == anchor {
                        return Ok(risk.map_or(Course::Repeats, Course::RepeatsUnless));
                    }
                    look.steps += key.len() as u64 / KEY_BYTES_FOR_A_STEP;
                }
            }
            span *= 2;
        }
    }

    /// Carries out one instruction, and says whether the run goes on.
    fn step_copy(&mut self, risk: &mut Option<Lesson>) -> Result<bool, Halt> {
        if self.frames.len() == self.root + 1 && self.loop_watch.until == Some(self.frame().pc) {
            return Ok(false);
        }
        self.loop_watch.since = self.work;
        let step = if self.has_tokens() { self.step_with_tokens() } else { self.next_step() };
        if matches!(step, Err(StepError::Fault(Fault::StandIn)))
            && risk.is_none()
            && !self.fails_by_type_only()
        {
            let frame = self.frame();
            frame.op().reads(frame.code, |operand| {
                let value = operand.read(self.registers());
                if value.is_stand_in() {
                    *risk = Some(self.lesson_of(value));
                }
            });
        }
        Ok(step.or_else(|error| self.recover(error))?.is_none())
    }

    /// Whether the current instruction, once it has worked, works for all forgotten values of the same types.
    fn fails_by_type_only(&self) -> bool {
        let frame = self.frame();
        let (code, read) = (frame.code, |operand: Operand| operand.read(self.registers()));
        match frame.op() {
            Op::Add { .. } | Op::Subtract { .. } | Op::Compare { .. } | Op::Is { .. } | Op::Not { .. } => {
                true
            }
            Op::Build { .. } | Op::Append { .. } => true,
            Op::Binary { op: BinaryOp::And | BinaryOp::Or | BinaryOp::Xor, .. } => true,
            // An integer can outgrow a float.
            Op::Binary { op: BinaryOp::Multiply, a, b, .. } => {
                read(a).kind() != Kind::Float && read(b).kind() != Kind::Float
            }
            Op::Binary { op: BinaryOp::FloorDivide | BinaryOp::Modulo, b, .. } => read(b).is_small(),
            Op::Format { spec, .. } => read(spec) == Value::EMPTY_STR,
            // Nothing on this list makes a container smaller.
            Op::GetItem { key, .. } | Op::SetItem { key, .. } => !read(key).is_stand_in(),
            Op::CallMethod { attribute, .. } => self.only_adds(attribute),
            Op::CallNative { native, arguments, .. } => match Native::of(read(native)).name {
                "max" | "min" => code.list(arguments).len() > 1,
                name => matches!(name, "len" | "str" | "abs" | "print"),
            },
            // An arm that has never run may have any mistake in it.
            Op::JumpIf { .. } | Op::JumpIfCompare { .. } => {
                let arms = code.flow().region(code, frame.pc, code.flow().join(code, frame.pc)).pcs;
                let only_copies = |&pc: &Pc| {
                    matches!(code.ops[pc as usize], Op::Move { .. } | Op::Const { .. } | Op::Jump { .. })
                };
                arms[1..].iter().all(only_copies)
            }
            _ => false,
        }
    }
}
