//! Loops that go through a graph and mark where they have been: flood fills, the loops that split a set by
//! them, and paths that never meet themselves.
//!
//! Unrolled, such a loop makes a poor network, or none. So a [`probe`] runs one turn of it from each node, which shows the
//! graph, and the whole loop becomes what the words for grids would say of that graph. The instructions only suggest where to
//! try. It is the probe that proves what the loop does, and if it fails, the loop is traced as any other.

mod floods;
mod hidden;
mod partitions;
mod paths;
mod probe;
mod reach;
mod recursion;
mod route;
mod trails;

use ways_compile::bytecode::{Change, Code, CodeId, Op, Operand, Pc, Program};
use ways_runtime::{Kind, Value};

use crate::arms::Progress;
use crate::cost::{TOO_LARGE, TOO_LONG};
use crate::{TraceError, Traced, Tracer};

pub(crate) use probe::Probe;
pub(crate) use reach::Reach;
pub(crate) use route::Route;

const UNFIT: TraceError = TraceError::Stuck("this loop does more than go through a graph");

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Loop {
    code: CodeId,
    pub head: Pc,
    /// Where a turn starts, and the instruction that ends it.
    body: Pc,
    last: Pc,
    picks: bool,
    /// It is a whole function, each call of which is a turn.
    recurses: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Prospect {
    WorthAProbe,
    Unfit,
}

/// The loops that have been noticed.
#[derive(Default)]
pub(crate) struct Loops(Vec<(Loop, Prospect)>);

impl Loops {
    #[inline]
    pub fn starting_at(&self, code: CodeId, pc: Pc) -> Option<Loop> {
        let hopeful = self.0.iter().filter(|it| it.1 == Prospect::WorthAProbe);
        hopeful.map(|it| it.0).find(|it| (it.code, it.head) == (code, pc))
    }

    pub fn note(&mut self, lesson: (Loop, Prospect)) {
        self.0.retain(|(it, _)| *it != lesson.0);
        self.0.push(lesson);
    }

    fn has_noticed(&self, site: Loop) -> bool {
        self.0.iter().any(|(it, _)| *it == site)
    }
}

impl Loop {
    /// The loops around an instruction, from the inside out.
    fn around(code: &Code, pc: Pc) -> impl Iterator<Item = Loop> {
        (pc..code.ops.len() as Pc).filter_map(move |last| {
            let (head, body) = match code.ops[last as usize] {
                Op::ForNext { body, .. } => (body.checked_sub(2)?, body),
                Op::Loop { to } => (to, to),
                _ => return None,
            };
            let is_same = |op: &Op| matches!(op, Op::Loop { to } if *to == head);
            (body <= pc && !code.ops[last as usize + 1..].iter().any(is_same)).then_some(())?;
            let picks = code.ops[head as usize..last as usize].iter().any(|op| matches!(op, Op::Pick { .. }));
            Some(Loop { code: code.id, head, body, last, picks, recurses: false })
        })
    }

    fn exit(self) -> Pc {
        self.last + 1
    }

    fn ops(self, code: &Code) -> &[Op] {
        &code.ops[self.head as usize..self.last as usize]
    }

    /// Whether it has an `in`, or takes one set from another.
    fn tests_members(self, program: &Program) -> bool {
        let ops = self.ops(program.code(self.code));
        let has_set = self.calls(program, &["add"]);
        ops.iter().any(|op| matches!(op, Op::In { .. }) || has_set && matches!(op, Op::Subtract { .. }))
    }

    fn calls(self, program: &Program, names: &[&str]) -> bool {
        self.ops(program.code(self.code)).iter().any(|op| {
            matches!(*op, Op::CallMethod { attribute, .. } if names.contains(&&*program.attributes[attribute as usize].name))
        })
    }
}

impl Tracer<'_, '_, '_> {
    /// Call this at a `choose`. Does the rest of the loop around it if that makes a path, and says whether it has.
    pub(crate) fn summarise_trail(&mut self) -> Traced<bool> {
        let (frame, program) = (self.machine.frame(), self.machine.program);
        if frame.code.module.is_some()
            && self.is_everywhere()
            && self.picks.len() < trails::MOST_PICKS_BEFORE
            && self.trail.is_none()
            && let Some(site) = Loop::around(frame.code, frame.pc).next()
            && !self.stretches.loops.has_noticed(site)
            && site.calls(program, &["add", "append"])
            && site.tests_members(program)
            && let Some([set, list]) = self.containers_changed_by(site)
            && let Some(seen) = set.or(list)
            && self.lay_trail(site, seen, list)?
        {
            self.machine.jump(site.exit());
            return Ok(true);
        }
        Ok(false)
    }

    /// Which loop to probe in the next attempt, or to leave alone, if that may get past the error.
    pub(crate) fn lesson_about_loops(&self, error: &TraceError) -> Option<(Loop, Prospect)> {
        let probed = self.outer_probe.as_ref().or(self.probe.as_ref()).map(|probe| probe.site);
        match *error {
            TraceError::Learnt | TraceError::Hopeless(TOO_LARGE | TOO_LONG) => None,

            _ if let Some(site) = probed.or(self.trail) => Some((site, Prospect::Unfit)),
            TraceError::Stuck(_) if let Some(site) = self.unnoticed_recursion() => {
                Some((site, Prospect::WorthAProbe))
            }
            TraceError::Stuck(_) => {
                let frames = self.machine.frames[self.machine.root..].iter().rev();
                let mut around =
                    frames.filter(|it| it.code.module.is_some()).flat_map(|it| Loop::around(it.code, it.pc));
                let is_worth_a_probe = |&site: &Loop| {
                    site.head == site.body
                        && !site.picks
                        && site.calls(self.machine.program, &["pop", "popleft", "append"])
                        && !self.stretches.loops.has_noticed(site)
                };
                around.find(is_worth_a_probe).map(|it| (it, Prospect::WorthAProbe))
            }
            _ => None,
        }
    }

    /// Does the whole loop that starts here, if it floods.
    pub(crate) fn summarise(&mut self, site: Loop) -> Traced<Option<Progress>> {
        let is_flood = site.recurses || site.calls(self.machine.program, &["pop", "popleft"]);
        let is_due = self.probe.as_ref().is_none_or(|probe| is_flood && probe.left.is_some());
        let Some([Some(set), list]) = is_due.then(|| self.containers_changed_by(site)).flatten() else {
            return Ok(None);
        };
        let is_done = match list {
            _ if list.is_none() != site.recurses => false,
            Some(list) if !is_flood => list.is(Kind::List) && self.take_apart(site, set, list)?,
            _ => {
                if let Some(outer) = &self.probe {
                    list.into_iter().chain([set]).for_each(|it| outer.note_change_of(it));
                }
                self.outer_probe = self.probe.take();
                let is_done = self.flood(site, set, list)?;
                self.probe = self.outer_probe.take();
                is_done
            }
        };
        if is_done && site.recurses {
            return self.leave_with(Value::NONE).map(Some);
        } else if is_done {
            self.machine.jump(site.exit());
        }
        Ok(is_done.then_some(Progress::Going))
    }

    /// The set and the list that the loop seems to change. `None` if there are more.
    fn containers_changed_by(&self, site: Loop) -> Option<[Option<Value>; 2]> {
        let (code, heap, mut found) = (self.machine.frame().code, &self.machine.heap, [None; 2]);
        let held = |operand: Operand| {
            let reg = operand.reg().filter(|&reg| code.flow().live_before(site.head).contains(reg.into()))?;
            Some(self.machine.registers()[usize::from(reg)])
        };
        let ops = site.ops(code);
        for (place, op) in ops.iter().enumerate() {
            let Some(Change::Object(operand)) = op.effects(self.machine.program, code).changes else {
                continue;
            };
            let source =
                ops[..place].iter().rfind(|op| operand.reg().is_some_and(|it| op.overwrites(code, it)));
            let object = match source {
                Some(&Op::LoadCell { cell, .. }) => {
                    held(cell.into()).filter(|it| it.is(Kind::Cell)).map(|cell| heap.field(cell, 0))
                }
                _ => held(operand),
            };
            let (object, slot) = match object {
                Some(set) if set.is(Kind::Set) => (set, 0),
                Some(list) if list.is(Kind::List) => (list, 1),
                Some(deque) if deque.is(Kind::Deque) && heap.deque_max_length(deque) == Value::NONE => {
                    (deque, 1)
                }
                _ => continue,
            };
            (*found[slot].get_or_insert(object) == object && heap.check_writable(object).is_ok())
                .then_some(())?;
        }
        Some(found)
    }
}
