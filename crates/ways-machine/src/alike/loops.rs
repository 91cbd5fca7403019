//! Finds the loops that do the same in whatever order their items come.
//!
//! ```python
//! for count in counts.values():       # Only adds up, or collects, or keeps the greatest.
//!     pairs += count == 2
//! any(count >= 3 for count in ...)    # Leaves by one door, and has changed nothing.
//! ```
//!
//! The shape is checked on the code. That sums are exact, and that nothing else holds what is collected, is checked as it runs.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use ways_compile::bytecode::{Change, Code, Does, Op, Operand, Pc, Program, Reg};
use ways_math::trial;
use ways_runtime::library::Native;
use ways_runtime::ops::{BinaryOp, CompareOp};
use ways_runtime::{Kind, Value, iterate};

use super::tokens::{Blame, Order};
use super::{Checked, Verdict};
use crate::keys::Harm;
use crate::{Lead, Machine, Stop};

/// The instructions that one item may take, when it is tried for an error.
const MOST_STEPS: usize = 1 << 12;

/// What the operands of an instruction must be, if the order of its turns is to make no difference.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fitness {
    /// Integers, truths or fractions.
    Exact,
    Integers,
    /// It adds to a container, which must not have to choose among equal items.
    Member,
}

/// What a loop does with a variable that outlasts a turn. It may do only one of these.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Sum,
    Product,
    Greatest,
    Least,
    Flag(Operand),
    Gathers,
    Counts,
}

pub(super) struct BlindLoop {
    body: Pc,
    next: Pc,
    item: Reg,
    gatherers: Vec<(Reg, Role)>,
    /// The other registers whose values come from outside.
    inputs: FixedBitSet,
    checks: Vec<(Pc, Fitness)>,
    has_exit: bool,
}

/// The register that some instructions from `pc` on gather in, and how, and how many they are.
fn gathering(program: &Program, code: &Code, pc: usize) -> Option<(Reg, Role, usize)> {
    let (ops, to) = (&code.ops[pc..], |ahead: usize| (pc + ahead) as Pc);
    let method = |attribute: u32| program.attributes[attribute as usize].name.as_str();
    let one_of = |dst: Reg, a: Operand, b: Operand| (a.reg() == Some(dst)) != (b.reg() == Some(dst));
    let counts = |got: Reg, table: Operand, key: Operand| match ops[1..] {
        [Op::Add { dst, a, b, .. }, Op::SetItem { container, key: same, value }, ..]
            if (a, container, same, value) == (got.into(), table, key, dst.into())
                && b.constant().is_some_and(Value::is_small) =>
        {
            let is_dead = |reg: Reg| !code.flow().live_before(to(3)).contains(reg.into());
            (is_dead(got)
                && is_dead(dst)
                && key != table
                && key.reg().is_none_or(|key| key != got && key != dst))
            .then_some((table.reg()?, Role::Counts, 3))
        }
        _ => None,
    };
    match *ops {
        [Op::Add { dst, a, b, .. }, ..] if one_of(dst, a, b) => Some((dst, Role::Sum, 1)),
        [Op::Subtract { dst, a, b, .. }, ..] if a.reg() == Some(dst) && a != b => Some((dst, Role::Sum, 1)),
        [Op::Binary { op: BinaryOp::Multiply, dst, a, b, .. }, ..] if one_of(dst, a, b) => {
            Some((dst, Role::Product, 1))
        }
        [Op::CallNative { dst, native, arguments }, ..] if let &[a, b] = code.list(arguments) => {
            let role = match Native::of(native.constant()?).name {
                "max" => Role::Greatest,
                "min" => Role::Least,
                _ => return None,
            };
            one_of(dst, a, b).then_some((dst, role, 1))
        }
        [Op::JumpIfCompare { op: CompareOp::Equal, expect: true, a, b: Operand::UNBOUND, to: take }, ..]
            if take == to(2) =>
        {
            gathering(program, code, pc + 1)
                .filter(|it| a.reg() == Some(it.0) && it.2 == 2)
                .map(|it| (it.0, it.1, 3))
        }
        [Op::JumpIfCompare { op, expect: false, a, b, to: leave }, Op::Move { dst, src }, ..]
            if leave == to(2) && a == src && a != b && b.reg() == Some(dst) =>
        {
            match op {
                CompareOp::Greater | CompareOp::GreaterOrEqual => Some((dst, Role::Greatest, 2)),
                CompareOp::Less | CompareOp::LessOrEqual => Some((dst, Role::Least, 2)),
                CompareOp::Equal | CompareOp::NotEqual => None,
            }
        }
        [Op::Move { dst, src }, ..] if src.reg().is_none() => Some((dst, Role::Flag(src), 1)),
        [Op::Append { target, item, .. }, ..] if item.reg() != Some(target) => {
            Some((target, Role::Gathers, 1))
        }
        [Op::GetItem { dst, container, key }, ..] => counts(dst, container, key),
        [Op::CallMethod { dst, attribute, arguments }, ..] => match (method(attribute), code.list(arguments))
        {
            ("append" | "add", &[target, item]) if target != item => Some((target.reg()?, Role::Gathers, 1)),
            ("get", &[table, key, start]) if start.constant() == Some(Value::ZERO) => counts(dst, table, key),
            _ => None,
        },
        _ => None,
    }
}

impl BlindLoop {
    fn at(program: &Program, code: &Code, start: Pc) -> Option<BlindLoop> {
        let Op::ForStart { state, .. } = code.ops[start as usize] else { return None };
        let (next, body, item) =
            code.ops.iter().zip(0..).skip(start as usize).find_map(|(op, pc)| match *op {
                Op::ForNext { dst, state: its, body } if its == state => Some((pc, body, dst)),
                _ => None,
            })?;
        let (flow, mut written) = (code.flow(), FixedBitSet::with_capacity(code.registers));
        (body..next).for_each(|pc| code.ops[pc as usize].writes(code, |reg| written.insert(reg.into())));
        written.insert(item.into());
        let (lasting, mut inputs) = (flow.live_before(next), FixedBitSet::with_capacity(code.registers));
        let (mut roles, mut checks, mut exits) = (Vec::<(Reg, Role)>::new(), Vec::new(), Vec::new());
        let (mut pc, mut drops) = (body as usize, false);
        while pc < next as usize {
            let is_container = |role| matches!(role, Role::Gathers | Role::Counts);
            let gathered = gathering(program, code, pc).filter(|&(reg, role, length)| {
                let is_entered_late = code.ops.iter().enumerate().any(|(from, op)| {
                    !(pc..pc + length).contains(&from)
                        && op.target().is_some_and(|to| (pc + 1..pc + length).contains(&(to as usize)))
                });
                lasting.contains(reg.into())
                    && written.contains(reg.into()) != is_container(role)
                    && !is_entered_late
            });
            let (own, length) = gathered.map_or((None, 1), |(reg, _, length)| (Some(reg), length));
            for (at, &op) in code.ops.iter().enumerate().skip(pc).take(length) {
                let (effects, mut is_clean) = (op.effects(program, code), code.handlers[at].is_none());
                op.reads(code, |operand| {
                    inputs.extend(operand.reg().filter(|&reg| Some(reg) != own).map(usize::from))
                });
                op.writes(code, |reg| is_clean &= Some(reg) == own || !lasting.contains(reg.into()));
                let is_own_change = match effects.changes {
                    Some(Change::Unfinished(reg)) => gathered.is_some() || written.contains(reg.into()),
                    change => change.is_none() || gathered.is_some(),
                };
                (is_clean && is_own_change && (Does::CALLS | Does::DROPS).contains(effects.does))
                    .then_some(())?;
                drops |= effects.does.contains(Does::DROPS);
                let is_outside = |to: &Pc| !(body..=next).contains(to);
                exits.extend(op.successors(at as Pc).filter(is_outside).map(|to| (at, Ok(to))));
                if let Op::Return { src } = op {
                    exits.push((at, Err(src.constant()?)));
                }
            }
            if let Some((reg, role, _)) = gathered {
                roles.iter().all(|&(other, its)| other != reg || its == role).then_some(())?;
                roles.push((reg, role));
                checks.extend(match role {
                    Role::Sum | Role::Product => Some((pc as Pc, Fitness::Exact)),
                    Role::Greatest | Role::Least => {
                        Some(((pc + length.saturating_sub(2)) as Pc, Fitness::Integers))
                    }
                    Role::Counts => Some((pc as Pc + 1, Fitness::Exact)),
                    Role::Gathers | Role::Flag(_) => None,
                });
                // The first item of an inlined `max` is taken without a comparison.
                checks.extend(
                    (length == 3 && !is_container(role)).then_some((pc as Pc + 2, Fitness::Integers)),
                );
                checks.extend(is_container(role).then_some((pc as Pc, Fitness::Member)));
            }
            pc += length;
        }
        // A flag may be set on the way out, and nowhere else.
        let sets_flag_last = |at: usize| {
            matches!(code.ops[at], Op::Jump { .. })
                && matches!(code.ops[at - 1], Op::Move { dst, .. } if dst == roles[0].0)
        };
        let leaves_cleanly = match (&exits[..], &roles[..]) {
            ([], _) => true,
            (&[(at, _)], [(_, Role::Flag(_))]) => {
                sets_flag_last(at) && code.ops.iter().all(|op| op.target() != Some(at as Pc))
            }
            (_, []) => exits.iter().all(|exit| exit.1 == exits[0].1),
            _ => false,
        };
        let is_stale = |reg: usize| written.contains(reg) && roles.iter().all(|it| usize::from(it.0) != reg);
        let shows_turn =
            exits.iter().any(|exit| exit.1.is_ok_and(|to| flow.live_before(to).ones().any(is_stale)));
        let is_read_elsewhere = roles.iter().any(|&(reg, _)| inputs.contains(reg.into()));
        inputs.intersect_with(lasting);
        roles.retain(|(_, role)| matches!(role, Role::Gathers | Role::Counts));
        let is_blind = leaves_cleanly
            && !shows_turn
            && !is_read_elsewhere
            && !lasting.contains(item.into())
            && (exits.is_empty() || !drops);
        is_blind.then_some(BlindLoop {
            body,
            next,
            item,
            gatherers: roles,
            inputs,
            checks,
            has_exit: !exits.is_empty(),
        })
    }
}

impl Machine<'_> {
    /// The rule for the start of a loop over a container.
    pub(super) fn check_loop(&mut self, state: Reg, container: Value) -> Checked<Verdict> {
        if self.order_of(container) == Order::Known && !self.has_hidden_item(container) {
            return self.check_in_order(container).map(|()| Verdict::Perform);
        }
        let (frame, program) = (self.frame(), self.program);
        let known = self.alike_mut().loops.entry((frame.code.id, frame.pc));
        let found =
            known.or_insert_with(|| BlindLoop::at(program, frame.code, frame.pc).map(Arc::new)).clone();
        let found = found.filter(|found| !frame.is_guarded() && self.is_blind_here(found, container));
        if found.as_ref().is_some_and(|found| !found.has_exit) {
            self.draw_as_bag(container);
        }
        let Some(blame) = self.order_of(container).blame() else { return Ok(Verdict::Perform) };
        let found = found.ok_or_else(|| self.order_matters(blame))?;
        self.look_inside(&[container])?;
        let items = iterate::collect(&mut self.heap, container)?;
        for &(pc, fitness) in &found.checks {
            self.alike().findings.note_gathering((frame.code.id, pc), (fitness, blame));
        }
        if found.has_exit {
            self.try_each_item(&found, &items, blame)?;
        }
        for &(reg, role) in &found.gatherers {
            let gatherer = self.registers()[usize::from(reg)];
            match gatherer.kind() {
                Kind::Dict if role == Role::Gathers => return Err(self.order_matters(blame)),
                Kind::List if role == Role::Counts => {}
                Kind::List | Kind::Dict => {
                    self.check_not_by_name(gatherer)?;
                    self.heap.check_writable(gatherer)?;
                    self.set_order(gatherer, Order::Lost(blame));
                }
                Kind::Set | Kind::Unknown => {}
                _ => return Err(self.order_matters(blame)),
            }
        }
        trial::reach("a loop over a bag");
        let items = self.heap.tuple(&items);
        self.set_register(state, items);
        self.set_register(state + 1, Value::ZERO);
        self.jump(frame.pc + 1);
        Ok(Verdict::Stepped(None))
    }

    /// Whether what the loop calls changes nothing, and what it gathers in can be seen by nothing else in it.
    fn is_blind_here(&self, found: &BlindLoop, container: Value) -> bool {
        let (code, registers) = (self.frame().code, self.registers());
        let inputs = Vec::from_iter(found.inputs.ones().map(|reg| registers[reg]).chain([container]));
        let mut leads =
            Vec::from_iter(inputs.iter().copied().filter(|&it| self.harm(it) != Harm::None).map(Lead::Value));
        for &op in &code.ops[found.body as usize..found.next as usize] {
            self.leads_of_instruction(code, op, |lead| leads.push(lead));
        }
        let gatherers = Vec::from_iter(found.gatherers.iter().map(|&(reg, _)| registers[usize::from(reg)]));
        let is_seen = || {
            self.heap
                .reachable(&inputs, |it| !self.heap.is_outside(it))
                .iter()
                .any(|it| gatherers.contains(it))
        };
        let is_shared = |(at, one): (usize, &Value)| {
            one.is_object()
                && gatherers[..at].contains(one)
                && found.gatherers.iter().any(|it| it.1 == Role::Counts)
        };
        let has_own_factory = |&it: &Value| it.is(Kind::Dict) && self.heap.dict_factory(it).is_object();
        self.harm_of_all(leads) == Harm::None
            && (gatherers.is_empty()
                || !is_seen()
                    && !gatherers.iter().enumerate().any(is_shared)
                    && !gatherers.iter().any(has_own_factory))
    }

    /// In the real order, an item that makes the loop fail might come before one that makes it leave.
    fn try_each_item(&mut self, found: &BlindLoop, items: &[Value], blame: Blame) -> Checked {
        let (start, depth) = (self.save(), self.frames.len());
        let mut outcome = Ok(());
        for (_, &item) in items.iter().enumerate().filter(|&(at, item)| at == 0 || items[at - 1] != *item) {
            self.set_register(found.item, item);
            self.jump(found.body);
            outcome = self.finish_turn(found, depth, blame);
            self.restore(&start);
            if outcome.is_err() {
                break;
            }
        }
        self.release(&start);
        outcome
    }

    fn finish_turn(&mut self, found: &BlindLoop, depth: usize, blame: Blame) -> Checked {
        for _ in 0..MOST_STEPS {
            let is_inside = (found.body..found.next).contains(&self.frame().pc)
                && !matches!(self.frame().op(), Op::Return { .. });
            if self.frames.len() < depth || self.frames.len() == depth && !is_inside {
                return Ok(());
            }
            self.work += 1;
            match self.step_with_tokens().or_else(|error| self.recover(error))? {
                None => {}
                Some(Stop::Finished(_)) => return Ok(()),
                Some(_) => break,
            }
        }
        Err(self.order_matters(blame))
    }

    /// The rule for an instruction that gathers in a loop over a bag.
    pub(super) fn check_gathering(&mut self) -> Checked {
        let frame = self.frame();
        let Some((fitness, blame)) = self.alike().findings.gathering_at((frame.code.id, frame.pc)) else {
            return Ok(());
        };
        let mut operands = Vec::new();
        frame.op().reads(frame.code, |operand| operands.push(operand.read(self.registers())));
        if fitness == Fitness::Member && !matches!(operands[0].kind(), Kind::Set | Kind::Dict) {
            return Ok(());
        }
        operands.iter_mut().try_for_each(|operand| self.face_of(*operand).map(|face| *operand = face))?;
        let is_fit = match fitness {
            Fitness::Member => {
                self.look_inside(&operands[1..2])?;
                let known = self.heap.table_entries(operands[0]).map(|(key, _)| key);
                operands[1].is_stand_in() || self.are_plain(&Vec::from_iter(known.chain([operands[1]])))
            }
            _ => {
                self.lay_bare(&operands)?;
                operands.iter().all(|operand| match operand.kind() {
                    Kind::Bool | Kind::Fraction => fitness == Fitness::Exact,
                    kind => matches!(
                        kind,
                        Kind::Int | Kind::BigInt | Kind::Total | Kind::Unknown | Kind::Unbound | Kind::Native
                    ),
                })
            }
        };
        if is_fit { Ok(()) } else { Err(self.order_matters(blame)) }
    }
}
