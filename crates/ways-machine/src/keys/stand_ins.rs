//! What an instruction does when one of its operands is a stand-in for something that the key left out.
//!
//! `order += "A"` on a forgotten `order` gives a forgotten `order`, and nothing else happens. That is right
//! only if the real instruction could have had no other effect, so it is checked here, each time:
//!
//! - a forgotten value is plain data, and so are the instruction's other operands;
//! - only a forgotten value that nothing remembered can reach (an **own** one) may be changed;
//! - no handler is waiting for an exception that the real instruction might have raised.
//!
//! Stand-ins live only in registers, cells and the fields of objects. A container that would hold one is forgotten too.

use std::cell::RefCell;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use hashbrown::HashMap;
use smallvec::SmallVec;
use ways_compile::bytecode::{BuildKind, CodeId, Op, Pc, Product, Program};
use ways_runtime::library::{Effect, Native};
use ways_runtime::ops::{self, BinaryOp};
use ways_runtime::{Heap, Kind, Value};

use super::Slot;
use super::harm::{Harm, Traits};
use super::policy::{Demand, Lesson, Need, Passing, Policy};
use super::ranges::TotalRange;
use super::skip::Stretch;
use crate::alike::Alike;
use crate::folds::{Folds, Lengths, origin_of};
use crate::keys::Shift;
use crate::machine::{Halt, Machine, Run, Step, StepError};

/// What the interpreter must know while it runs for a walk.
#[derive(Clone, Default)]
pub(crate) struct Forgetting {
    pub(crate) demand: Demand,
    pub(super) passing: Passing,
    summarised: FixedBitSet,
    /// How many summarised calls are under way.
    summaries: usize,
    /// Present if anything is folded.
    pub(crate) folds: Option<Box<Folds>>,
    /// Present if picks are taken to be alike.
    pub(crate) alike: Option<Box<Alike>>,
    pub(crate) lengths: Lengths,
    pub(super) range: Option<TotalRange>,
    /// In a walk, the top level's lists whose order a key holds.
    pub(crate) decks: Option<Vec<Value>>,
    /// The real numbers that the key being written holds.
    pub(super) reals: RefCell<Vec<Value>>,
    /// What is known of objects that cannot change during this walk, and of stretches of code.
    pub(super) traits: RefCell<HashMap<Value, Traits>>,
    pub(super) active_classes: RefCell<Vec<(Value, bool)>>,
    /// While a class is looked into, all count as active.
    pub(super) is_judging: std::cell::Cell<bool>,
    pub(super) searched: std::cell::Cell<u64>,
    pub(super) harms: RefCell<HashMap<Value, Harm>>,
    pub(super) stretches: RefCell<HashMap<(CodeId, Pc, bool), Arc<Stretch>>>,
}

impl Forgetting {
    pub(super) fn under(program: &Program, policy: &Policy) -> Forgetting {
        Forgetting {
            demand: policy.demand,
            passing: policy.passing,
            summarised: policy.summarised.clone(),
            folds: Folds::under(program, policy),
            alike: Alike::under(policy),
            ..Forgetting::default()
        }
    }

    #[inline]
    pub fn summarises(&self, code: CodeId) -> bool {
        self.summarised.contains(code as usize)
    }

    #[inline]
    pub fn is_summarising(&self) -> bool {
        self.summaries > 0
    }

    pub(super) fn enter_summary(&mut self) {
        self.summaries += 1;
    }

    pub fn leave_summary(&mut self) {
        self.summaries -= 1;
    }
}

#[inline]
pub(crate) fn forgotten(slot: Slot, is_own: bool) -> Value {
    Value::immediate(Kind::Unknown, slot.0 << 1 | u64::from(is_own))
}

/// The running total as it was in the key, plus `offset`.
#[inline]
pub(crate) fn total(heap: &mut Heap, slot: Slot, offset: Value) -> Value {
    heap.make(Kind::Total, 0, &[offset, Value::small(slot.0 as i64)])
}

#[inline]
pub(crate) fn total_offset(heap: &Heap, total: Value) -> Value {
    heap.field(total, 0)
}

#[inline(always)]
pub(crate) fn is_forgotten_own(value: Value) -> bool {
    const KIND_AND_OWN: u64 = 0x1ff;
    value.bits() & KIND_AND_OWN == forgotten(Slot(0), true).bits()
}

#[inline]
pub(super) fn is_own(stand_in: Value) -> bool {
    stand_in.is(Kind::Total) || is_forgotten_own(stand_in)
}

/// Whether a value may be or hold something that the walk remembers.
#[inline]
pub(super) fn has_parts(value: Value) -> bool {
    !value.is_stand_in() || value.is(Kind::Folded)
}

impl Machine<'_> {
    pub(crate) fn origin(&self, stand_in: Value) -> Slot {
        if stand_in.is(Kind::Folded) {
            return origin_of(&self.heap, stand_in);
        }
        Slot(if stand_in.is(Kind::Total) {
            self.heap.field(stand_in, 1).as_long() as u64
        } else {
            stand_in.payload() >> 1
        })
    }

    #[cold]
    pub(crate) fn needs_slot(&self, slot: Slot, need: Need) -> Halt {
        let need = if slot.name_in_prelude(self.program) == Some("folded") { Need::Folded } else { need };
        Lesson::Needs { slot, need, at: self.place() }.into()
    }

    /// The lesson that what a stand-in stands for is needed after all.
    #[cold]
    pub fn needs(&self, stand_in: Value, need: Need) -> Halt {
        self.needs_slot(self.origin(stand_in), need)
    }

    #[cold]
    pub(super) fn lesson_of(&self, stand_in: Value) -> Lesson {
        Lesson::Needs { slot: self.origin(stand_in), need: Need::All, at: self.place() }
    }

    #[cold]
    pub(crate) fn needs_for_inner_run(&self, stand_in: Value, cell: Value) -> Halt {
        Lesson::OuterNeeds { cell, lesson: Box::new(self.lesson_of(stand_in)) }.into()
    }

    pub(crate) fn settle(&mut self, error: StepError) -> Halt {
        match error {
            StepError::Fault(fault) => self.halt(fault),
            StepError::Halt(halt) => halt,
            StepError::Endless | StepError::Dropped => {
                unreachable!("only a run that is being made can be dropped")
            }
        }
    }

    /// A result as a running total: that total plus something, or a number of its own.
    #[inline]
    pub fn as_total(&self, result: Value) -> Option<Shift> {
        result.is(Kind::Total).then(|| Shift { keeps: true, by: total_offset(&self.heap, result) })
    }

    #[inline]
    pub(crate) fn step_over_stand_in(&mut self) -> Step {
        let frame = self.frame();
        let mut operands = SmallVec::<[Value; 6]>::new();
        frame
            .op()
            .reads(frame.code, |operand| operands.push(operand.read(&self.stack[frame.base as usize..])));
        if self.add_to_total(frame.op(), &operands)? || self.compare_total(&operands).is_some() {
            return Ok(None);
        } else if self.forgetting.folds.is_some()
            && let Some(stop) = self.step_on_folded(&operands)?
        {
            return Ok(stop);
        }
        // A forgotten value is blamed before a total, which may be fine as it is.
        let stand_ins = || operands.iter().copied().filter(|operand| operand.is_stand_in());
        let culprit = stand_ins()
            .min_by_key(|stand_in| (stand_in.is(Kind::Total), stand_in.is(Kind::Folded)))
            .expect("a stand-in was met");
        if culprit.is(Kind::Total)
            && let Some(stop) = self.return_scaled(culprit)
        {
            return Ok(Some(stop));
        }
        self.check_for_reals()?;
        let compares_nothing = matches!(
            frame.op(),
            Op::Add { .. } | Op::Subtract { .. } | Op::Binary { op: BinaryOp::Multiply, .. }
        );
        if !frame.is_guarded() && (compares_nothing || self.may_pass_over()) || self.loop_watch.is_looking {
            let origin = self.origin(culprit);
            if matches!(frame.op(), Op::JumpIf { .. } | Op::JumpIfCompare { .. } | Op::ForNext { .. }) {
                if let Some(step) = self.skip_branch(origin) {
                    return step;
                }
            } else if self.build_witnessed_result(&operands) || self.forget_outcome(origin, &operands) {
                return Ok(None);
            }
        }
        self.skip_to_end().ok_or_else(|| self.needs(culprit, self.need_for_test(culprit)).into()).map(Some)
    }

    #[inline]
    fn add_to_total(&mut self, op: Op, operands: &[Value]) -> Result<bool, StepError> {
        let (op, sum, term) = match (op, operands) {
            (Op::Add { .. }, &[sum, term] | &[term, sum]) if sum.is(Kind::Total) => {
                (BinaryOp::Add, sum, term)
            }
            (Op::Subtract { .. }, &[sum, term]) if sum.is(Kind::Total) => (BinaryOp::Subtract, sum, term),
            _ => return Ok(false),
        };
        if !term.kind().is_integer() && !term.is(Kind::Fraction) {
            return Ok(false);
        }
        let (slot, offset) = (self.origin(sum), total_offset(&self.heap, sum));
        let offset = ops::binary(&mut self.heap, op, offset, term)?;
        let sum = total(&mut self.heap, slot, offset);
        self.deliver(sum);
        Ok(true)
    }

    /// `return moves, route` under `--by 0`: the one tuple that may hold stand-ins, since the run ends with it.
    pub(crate) fn build_witnessed_result(&mut self, items: &[Value]) -> bool {
        let frame = self.frame();
        let Op::Build { shape: BuildKind::Tuple | BuildKind::List, dst, .. } = frame.op() else {
            return false;
        };
        let is_returned =
            matches!(frame.code.ops[frame.pc as usize + 1], Op::Return { src } if src.reg() == Some(dst));
        let is_last =
            is_returned && self.frames.len() == self.root + 1 && frame.seal == crate::machine::Seal::Open;
        let is_wanted =
            is_last && matches!(self.forgetting.demand, Demand::Item(_)) && !self.forgetting.is_summarising();
        if is_wanted {
            let tuple = self.heap.tuple(items);
            self.deliver(tuple);
        }
        is_wanted
    }

    /// Whether the current instruction changes its first operand, or `None` if it cannot be passed over at all.
    fn changes_first(&self, operands: &[Value]) -> Option<bool> {
        let frame = self.frame();
        let is_changer = |native: &Native| native.facts.changes_first();
        let names_a_stand_in = |arguments| {
            let (operands, names) = (frame.code.list(arguments), &frame.code.keywords[arguments as usize]);
            operands[operands.len() - names.len()..]
                .iter()
                .any(|operand| operand.read(self.registers()).is_stand_in())
        };
        match frame.op() {
            Op::Add { in_place, .. } | Op::Subtract { in_place, .. } | Op::Binary { in_place, .. } => {
                Some(in_place && (operands[0].is_stand_in() || operands[0].kind().is_mutable()))
            }
            Op::SetItem { .. } | Op::DeleteItem { .. } | Op::Append { .. } | Op::SetAttribute { .. } => {
                Some(true)
            }
            Op::Unary { .. } | Op::Not { .. } | Op::Compare { .. } | Op::Is { .. } | Op::In { .. } => {
                Some(false)
            }
            Op::GetItem { .. } | Op::GetSlice { .. } | Op::Build { .. } | Op::Format { .. } => Some(false),
            Op::Unpack { .. } | Op::ForStart { .. } => Some(false),
            // A method that is taken now could change its receiver later, unseen.
            Op::GetAttribute { attribute, .. } => {
                (!self.program.attributes[attribute as usize].methods.all().any(is_changer)).then_some(false)
            }
            Op::CallMethod { attribute, arguments, .. } if !names_a_stand_in(arguments) => {
                let mut methods = self.program.attributes[attribute as usize].methods.all().peekable();
                // An object that was forgotten has no method of such a name, but one that is here may.
                let may_be_own = match operands[0].kind() {
                    Kind::Module | Kind::Class | Kind::Method | Kind::Instance | Kind::Struct => true,
                    kind => {
                        kind == Kind::Record && !self.program.attributes[attribute as usize].is_only_native()
                    }
                };
                methods.peek().filter(|_| !may_be_own)?;
                // What is forgotten may be a type, and `list.append(xs, x)` changes its first argument.
                let only_adds = operands.len() == 2 && self.only_adds(attribute);
                let may_be_unbound = operands[0].is_stand_in()
                    && operands.get(1).is_some_and(|first| first.kind().is_mutable() && !only_adds);
                Some(methods.any(is_changer)).filter(|&changes| !(changes && may_be_unbound))
            }
            Op::Call { callee, arguments, .. }
            | Op::CallNative { native: callee, arguments, .. }
            | Op::CallSpread { callee, parts: arguments, .. } => match callee.read(self.registers()) {
                native
                    if native.kind() == Kind::Native
                        && Native::of(native).name == "next"
                        && self.survives_stop_iteration() =>
                {
                    None
                }
                native if native.kind() == Kind::Native && !names_a_stand_in(arguments) => {
                    let is_spread = matches!(frame.op(), Op::CallSpread { .. });
                    let plain_arguments =
                        matches!(frame.op(), Op::CallNative { .. }).then(|| operands.len() - 1);
                    // A loop over a forgotten value is taken to end.
                    let ends = !Native::of(native).facts.may_be_endless(plain_arguments);
                    Some(is_changer(Native::of(native))).filter(|&changes| ends && !(changes && is_spread))
                }
                other => (other.is(Kind::Class) && !self.is_active(other)).then_some(false),
            },
            _ => None,
        }
    }

    /// Whether each method of this name does nothing but add to its receiver.
    pub(super) fn only_adds(&self, attribute: u32) -> bool {
        let effects =
            || self.program.attributes[attribute as usize].methods.all().map(|method| method.facts.effect);
        effects().next().is_some() && effects().all(|effect| effect == Effect::AddsToFirst)
    }

    /// Passes over the current instruction and forgets what it gives, if that loses nothing else.
    fn forget_outcome(&mut self, origin: Slot, operands: &[Value]) -> bool {
        let (frame, op) = (self.frame(), self.frame().op());
        let Some(changes) = self.changes_first(operands) else { return false };
        let is_changeable =
            operands[0].is_stand_in() && is_own(operands[0]) || matches!(op, Op::Append { .. });
        if changes && !is_changeable || !changes && self.is_wasted(op) {
            return false;
        }
        let effects = op.effects(self.program, frame.code);
        let mut is_entangled = false;
        for (index, &operand) in operands.iter().enumerate().filter(|(_, operand)| has_parts(**operand)) {
            let is_callee =
                index + 1 == operands.len() && matches!(op, Op::Call { .. } | Op::CallNative { .. });
            if !is_callee && self.harm(operand) != Harm::None {
                return false;
            }

            let is_copied =
                effects.gives == Product::Derived || index == 0 && matches!(op, Op::Append { .. });
            is_entangled |=
                self.traits(operand).has(if is_copied { Traits::HOLDS_MUTABLE } else { Traits::MUTABLE });
        }
        if is_entangled {
            self.run.flags |= Run::ENTANGLED;
        }
        let is_own = effects.gives_new() || self.run.flags & Run::ENTANGLED == 0;
        match op {
            Op::Append { target, .. } => self.set_register(target, forgotten(origin, true)),
            _ => op.writes(frame.code, |reg| self.set_register(reg, forgotten(origin, is_own))),
        }
        self.jump(frame.pc + 1);
        true
    }

    /// Whether nothing uses the instruction's value. It then builds no result, so an error in it must show.
    fn is_wasted(&self, op: Op) -> bool {
        let frame = self.frame();
        let is_print = match op {
            Op::Call { callee, .. }
            | Op::CallNative { native: callee, .. }
            | Op::CallSpread { callee, .. } => callee
                .constant()
                .is_some_and(|callee| callee.kind() == Kind::Native && Native::of(callee).name == "print"),
            _ => false,
        };
        !is_print
            && op.dst().is_some_and(|dst| !frame.code.flow().live_before(frame.pc + 1).contains(dst.into()))
    }
}
