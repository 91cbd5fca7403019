//! What a `decide` says besides its options, and what else the walk of a game asks of a run.

use ways_compile::bytecode::{Does, Op, PickKind, Reg, Role};
use ways_compile::library::OMITTED;
use ways_runtime::iterate::Options;
use ways_runtime::ops::{self, BinaryOp, UnaryOp};
use ways_runtime::{ExceptionType, Fault, Kind, Outcome, Value, library};

use super::inspect::is_data;
use super::{Halt, Lead, Machine, Question, Run, Scope, Seal, Stop};
use crate::keys::stand_ins::total_offset;
use crate::keys::{Need, Policy, Slot};

/// How far a loop that never ends is followed, to see whether it counts.
const STEPS_OF_A_LAP: usize = 1 << 16;
/// The field of a result that has the factor of its running total, if that is not 1.
const SCALE: usize = 2;

#[derive(Clone, Copy)]
pub enum Want {
    Greatest,
    Least,
    /// The greatest mean of this function of the result.
    Own(Value),
}

#[derive(Clone, Copy)]
pub enum Sight {
    Unsaid,
    All,
    Only(Value),
}

/// What a variable means to the rest of a paused run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bearing {
    /// It is part of the state.
    Kept,
    /// It is only added to, and then becomes the result.
    Total,
    /// It is not read again, though it may name what a loop or the options still hold.
    Spent,
}

impl<'p> Machine<'p> {
    /// The kind of the pick at which the run stands, if it stands at one.
    pub fn pick_kind(&self) -> Option<PickKind> {
        if let Op::Pick { kind, .. } = self.frame().op() { Some(kind) } else { None }
    }

    /// Whether a run that stands at its first pick may come to a `decide`, or asks a question that may.
    pub fn may_decide(&self) -> bool {
        match self.program.names_decide.then(|| self.pick_kind()).flatten() {
            None | Some(PickKind::Choose) => return false,
            Some(PickKind::Decide) => return true,
            Some(_) => {}
        }
        let frames = &self.frames[self.root..];
        let held = self.stack[frames[0].base as usize..].iter().copied().map(Lead::Value);
        let leads = frames.iter().map(|frame| Lead::Code(frame.code.id)).chain(held).collect();
        let look_inside = |value: Value, waiting: &mut Vec<Lead>| {
            waiting.extend(self.heap.children(value).iter().copied().map(Lead::Value));
            let is_vocabulary = self.module_of(value).is_some_and(|module| module.name() == "ways");
            if is_vocabulary { Does::DECIDES } else { Does::empty() }
        };
        self.effects_of(leads, Does::DECIDES, look_inside).contains(Does::DECIDES)
    }

    /// What the player wants and sees, if the run has stopped at a `decide`.
    #[inline]
    pub fn terms(&self) -> Option<(Want, Sight)> {
        let Op::Pick { kind: PickKind::Decide, weights, .. } = self.frame().op() else { return None };
        let terms = self.heap.items(weights.read(self.registers()));
        let name = |value: Value| (value.kind() == Kind::Native).then(|| library::Native::of(value).name);
        let want = match name(terms[0]) {
            _ if terms[0] == OMITTED => Want::Greatest,
            Some("max") => Want::Greatest,
            Some("min") => Want::Least,
            _ => Want::Own(terms[0]),
        };
        let sight = match name(terms[1]) {
            _ if terms[1] == OMITTED => Sight::Unsaid,
            Some("all") => Sight::All,
            _ => Sight::Only(terms[1]),
        };
        Some((want, sight))
    }

    pub(crate) fn options_to_decide(&mut self, options: Value) -> Outcome<Options> {
        self.check_unmixed()?;
        let (want, sight) = self.terms().expect("the run is at a decide");
        let is_callable = |it: Value| ways_runtime::library::is_callable(&self.heap, it);
        let (kind, message, help) = match (want, sight) {
            (Want::Own(want), _) if !is_callable(want) => (
                ExceptionType::TypeError,
                format!("what a player wants is a function, not '{}'", self.heap.type_name(want)),
                "put the options in one list, and then write `max`, `min` or a function of the result: \
                 `decide([a, b], lambda winner: winner == me)`",
            ),
            _ if options.kind().is_number() => (
                ExceptionType::TypeError,
                format!(
                    "'{}' object is not iterable, and `decide` needs options",
                    self.heap.type_name(options)
                ),
                "write `decide(range(n))` for a whole number below n, or put the options in a list",
            ),
            (_, Sight::Unsaid) if self.used_chance() => (
                ExceptionType::TypeError,
                "after a chance, decide must say what the player sees".to_owned(),
                "write `sees=all` if the player knows all that has happened, as with dice on the table; if a draw \
                 is a secret, such as a shuffled deck, give just what is shown: `sees=card`, or `sees=()` for nothing",
            ),
            (_, Sight::Only(seen)) if seen.kind() != Kind::Native && !self.is_active(seen) => {
                return self.options_in_a_game(options);
            }
            (_, Sight::Only(_)) => (
                ExceptionType::TypeError,
                "a player sees values, not a function or an iterator".to_owned(),
                "write `sees=all`, or give the values themselves, as in `sees=tuple(...)`",
            ),
            _ => return self.options_in_a_game(options),
        };
        Err(Fault::refuse(kind, message).help(help))
    }

    /// No other walk may pass a `decide`, since it would add up over the options.
    fn options_in_a_game(&mut self, options: Value) -> Outcome<Options> {
        if self.is_playing {
            return Options::of(&mut self.heap, options);
        }
        let (message, help) = match self.is_split {
            true => {
                ("a game cannot be split into shards", "best play depends on all the runs: ask without them")
            }
            false => (
                "a puzzle that uses decide has no count, no estimate and no formula",
                "ask for its exact `mean`, `tally` or `strategy`",
            ),
        };
        Err(Fault::refuse(ExceptionType::RuntimeError, message).help(help))
    }

    /// For a run of a game.
    #[inline]
    pub fn check_unmixed(&self) -> Outcome<()> {
        if self.run.flags & (Run::CHOSE | Run::HAS_SYMMETRY) == 0 {
            return Ok(());
        }
        let message = "a puzzle that uses decide uses neither choose nor up_to";
        Err(Fault::refuse(ExceptionType::RuntimeError, message).help(
            "write `decide` for a player's move and `chance` for luck; to compare games, ask for their `mean` \
             inside another puzzle",
        ))
    }

    pub(super) fn stops_at_gate(&self) -> bool {
        self.watched_at_gates == Some(self.root)
            && self.frame().seal.may_pick()
            && !self.is_reading()
            && !self.loop_watch.is_looking
    }

    /// For a run that was just read from a key: the lesson that its running total is needed whole.
    pub fn needs_total(&self) -> Option<Halt> {
        let held = &self.stack[self.frames[self.root].base as usize..];
        let objects =
            self.heap.reachable(held, |object| !self.heap.is_fixed(object) && !object.is(Kind::Folded));
        let total = held.iter().copied().chain(objects).find(|value| value.is(Kind::Total))?;
        Some(self.needs(total, Need::All))
    }

    /// From here on, the run may pick but not `require`.
    pub fn forbid_clues(&mut self) {
        self.frames[self.root..].iter_mut().for_each(|frame| frame.seal = Seal::Hidden);
    }

    /// For a run that was dropped: whether a `require` did that, and not a loop that never ends.
    pub fn has_failed_a_clue(&self) -> bool {
        matches!(self.frame().op(), Op::Require { .. } | Op::Drop)
    }

    /// For a run in a loop that never ends: whether it may be counting something. It moves the run on.
    pub fn may_be_counting(&mut self) -> bool {
        (0..STEPS_OF_A_LAP).any(|_| {
            let adds = matches!(self.frame().op(), Op::Add { .. } | Op::Subtract { .. });
            adds || !matches!(self.single_step().or_else(|error| self.recover(error)), Ok(None))
        })
    }

    /// Opens a scope in which all that exists is frozen, and starts a player's `want` in it.
    pub fn enter_want(&mut self, function: Value, result: Value) -> (Scope, Result<(), Halt>) {
        let scope = self.enter();
        let question = Question { function, arguments: vec![result], keywords: Vec::new() };
        (scope, self.start_sealed(&question, Seal::Want))
    }

    /// The puzzle's variables in a plain run that has stopped, those of inner calls last. Left out are those
    /// that the policy forgets.
    pub fn bearings(&self, policy: Option<&Policy>) -> Vec<(&'p str, Value, Bearing)> {
        let mut all = Vec::new();
        for (index, frame) in self.frames.iter().enumerate().skip(self.root) {
            let (code, pc, flow) = (frame.code, frame.pc, frame.code.flow());
            let is_last = index + 1 == self.frames.len();
            let live = if is_last { flow.live_before(pc).clone() } else { flow.live_across(code, pc) };
            for local in
                code.locals.iter().filter(|local| code.module.is_some() && local.during.contains(&pc))
            {
                let (value, slot) = match self.stack[frame.base as usize + usize::from(local.reg)] {
                    cell if cell.is(Kind::Cell) => {
                        (self.heap.field(cell, 0), Slot::cell(self.heap.detail(cell)))
                    }
                    value => (value, Slot::register(code, pc, local.reg)),
                };
                let bearing = match policy.map_or(Need::All, |policy| policy.need(slot)) {
                    _ if !is_data(value) => continue,
                    _ if !live.contains(local.reg.into()) => Bearing::Spent,
                    Need::Nothing => continue,
                    Need::Total if is_exact(value) => Bearing::Total,
                    _ => Bearing::Kept,
                };
                all.push((local.name.as_str(), value, bearing));
            }
        }
        all
    }

    /// For a result that is a running total: what the total is multiplied by.
    pub fn scale_of(&self, result: Value) -> Value {
        let scale = result.is(Kind::Total).then(|| self.heap.payload(result).get(SCALE).copied());
        scale.flatten().unwrap_or(Value::ONE)
    }

    /// Ends a game that only has to negate, scale and shift its running total, as in `return 10 - 2 * moves`.
    pub(crate) fn return_scaled(&mut self, total: Value) -> Option<Stop> {
        if !self.is_playing || self.is_reading() || self.owes_cleanups() || self.frame().is_guarded() {
            return None;
        }
        let (mut offset, mut scale) = (total_offset(&self.heap, total), Value::ONE);
        let (mut index, mut pc) = (self.frames.len() - 1, self.frame().pc as usize);
        // The registers that would have been written. Only the last has the value so far.
        let mut written: Vec<Reg> = Vec::new();
        loop {
            let frame = self.frames[index];
            let read = |operand: ways_compile::bytecode::Operand| match operand.reg() {
                reg if reg.is_some() && reg == written.last().copied() => Some(total),
                Some(reg) if written.contains(&reg) => None,
                _ => Some(operand.read(&self.stack[frame.base as usize..]))
                    .filter(|&value| is_exact(value) || value == total && written.is_empty()),
            };
            let (dst, op, a, b) = match frame.code.ops[pc] {
                Op::Add { dst, a, b, .. } => (dst, BinaryOp::Add, read(a)?, read(b)?),
                Op::Subtract { dst, a, b, .. } => (dst, BinaryOp::Subtract, read(a)?, read(b)?),
                Op::Binary { op: op @ BinaryOp::Multiply, dst, a, b, .. } => (dst, op, read(a)?, read(b)?),
                Op::Unary { op: UnaryOp::Negate, dst, a } => (dst, BinaryOp::Subtract, Value::ZERO, read(a)?),
                Op::Move { dst, src } => (dst, BinaryOp::Add, Value::ZERO, read(src)?),
                Op::Jump { to } if to as usize > pc => {
                    pc = to as usize;
                    continue;
                }
                Op::Return { src } if read(src)? == total && frame.code.role == Role::Function => {
                    if index == self.root {
                        let slot = self.heap.field(total, 1);
                        return Some(Stop::Finished(self.heap.make(Kind::Total, 0, &[offset, slot, scale])));
                    }
                    index -= 1;
                    let Op::Call { dst, .. } = self.frames[index].op() else { return None };
                    (pc, written) = (self.frames[index].pc as usize + 1, vec![dst]);
                    continue;
                }
                _ => return None,
            };
            ((a == total) != (b == total)).then_some(())?;
            let mut apply = |own: Value, other: Value| {
                let (a, b) = if a == total { (own, other) } else { (other, own) };
                ops::binary(&mut self.heap, op, a, b).ok()
            };
            let other = if a == total { b } else { a };
            scale = apply(scale, if op == BinaryOp::Multiply { other } else { Value::ZERO })?;
            offset = apply(offset, other)?;
            written.push(dst);
            pc += 1;
        }
    }
}

fn is_exact(value: Value) -> bool {
    matches!(value.kind(), Kind::Int | Kind::BigInt | Kind::Fraction)
}
