//! What code may do besides giving a value, told without running it.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use hashbrown::HashSet;
use ways_runtime::library::Effect;
use ways_runtime::objects::DictFlavour;
use ways_runtime::ops::BinaryOp;
use ways_runtime::{Kind, Value};

use crate::Machine;
use crate::bytecode::{Code, CodeId, Intrinsic, Module, Op, Operand, Pc};
use crate::machine::{CHANGERS, Lead};
use crate::state::changed_operand;
use crate::trace::Tracer;
use crate::trace::operation::{Operation, native_of};
use crate::trace::terms::{Term, contents, is_own};

/// Natives whose value is new, or a number.
#[rustfmt::skip]
const MAKERS: &[&str] = &[
    "list", "set", "dict", "sorted", "collections.Counter", "collections.defaultdict", "collections.deque", "len",
    "int", "abs", "ord", "str", "tuple",
];

#[derive(Clone, Copy, Default)]
pub(in crate::trace) struct Effects {
    /// It may pick, or call `up_to`.
    pub picks: bool,
    /// It may drop the run, or raise an exception on purpose.
    pub drops: bool,
    /// It may change an object that it did not make.
    pub changes: bool,
    pub may_not_end: bool,
}

impl std::ops::BitOrAssign for Effects {
    fn bitor_assign(&mut self, other: Effects) {
        self.picks |= other.picks;
        self.drops |= other.drops;
        self.changes |= other.changes;
        self.may_not_end |= other.may_not_end;
    }
}

/// Something that has effects, or leads to something that has.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::trace) enum Actor {
    Value(Value),
    Instructions(CodeId, Range<Pc>),
}

pub(super) fn is_pick(op: Op) -> bool {
    matches!(op, Op::Choose { .. } | Op::Chance { .. } | Op::Intrinsic { which: Intrinsic::UpTo, .. })
}

/// Whether the instructions, entered at the first, may change an object that they did not make.
pub(super) fn changes_others(machine: &Machine<'_>, code: &Code, pcs: Range<Pc>) -> bool {
    // Before each instruction, the registers that certainly hold something new, or a number.
    let mut new: Vec<Option<FixedBitSet>> = vec![None; pcs.len()];
    new[0] = Some(FixedBitSet::with_capacity(code.registers));
    let mut waiting = vec![pcs.start];
    while let Some(pc) = waiting.pop() {
        let (op, mut after) =
            (code.ops[pc as usize], new[(pc - pcs.start) as usize].clone().unwrap_or_default());
        let is_new = |operand: Operand| operand.reg().is_none_or(|reg| after.contains(reg.into()));
        let changed = match op {
            Op::Append { target, .. } => Some(target.into()),
            Op::StoreCell { cell, .. } => Some(cell.into()),
            Op::Add { b, .. } | Op::Subtract { b, .. } if b.constant().is_some_and(Value::is_small) => None,
            Op::Binary { op: BinaryOp::Divide | BinaryOp::FloorDivide | BinaryOp::Modulo, .. } => None,
            Op::Binary { op: BinaryOp::Power | BinaryOp::ShiftLeft | BinaryOp::ShiftRight, .. } => None,
            Op::GetAttribute { object, .. } => changed_operand(machine, code, op).map(|_| object),
            _ => changed_operand(machine, code, op),
        };
        // A constant here is a type, as in `list.append(xs, x)`, whose method changes an argument.
        if changed.is_some_and(|changed| changed.reg().is_none() || !is_new(changed)) {
            return true;
        }
        let gives_new = match op {
            Op::Move { src, .. } => is_new(src),
            Op::Const { value, .. } => value.kind() != Kind::Native,
            Op::CallNative { native, .. } => {
                native.constant().and_then(native_of).is_some_and(|it| MAKERS.contains(&it.name))
            }
            Op::Add { .. }
            | Op::Subtract { .. }
            | Op::Binary { .. }
            | Op::Unary { .. }
            | Op::Compare { .. } => true,
            _ => {
                matches!(op, Op::Build { .. } | Op::GetSlice { .. } | Op::NewCell { .. } | Op::Format { .. })
            }
        };
        let mut on_exception = after.clone();
        op.writes(code, |reg| after.set(reg.into(), gives_new));
        let handler =
            code.handlers[pc as usize].inspect(|handler| on_exception.remove(handler.exception.into()));
        let nexts =
            op.successors(pc).map(|next| (next, &after)).chain(handler.map(|it| (it.to, &on_exception)));
        for (next, state) in nexts.filter(|(next, _)| pcs.contains(next)) {
            let known = &mut new[(next - pcs.start) as usize];
            let met = known.as_ref().map_or_else(|| state.clone(), |known| known & state);
            if known.replace(met.clone()) != Some(met) {
                waiting.push(next);
            }
        }
    }
    false
}

impl Tracer<'_, '_, '_> {
    /// What the operation may do, and what its value may do later.
    pub(super) fn effects_of(&mut self, operation: &Operation, operands: &[Value]) -> (Effects, Effects) {
        let mut actors: Vec<_> = operands.iter().copied().map(Actor::Value).collect();
        if let Operation::Stretch(stretch) = operation {
            actors.push(Actor::Instructions(stretch.code, stretch.pcs.clone()));
        }
        let (mut all, none) = (Effects::default(), Effects::default());
        for actor in actors {
            let is_lasting =
                !matches!(actor, Actor::Value(it) if !it.is_object() || is_own(&self.machine.heap, it));
            let found = self.effects.get(&actor).copied().unwrap_or_else(|| self.reach(actor.clone()));
            self.effects.extend(is_lasting.then_some((actor, found)));
            all |= found;
        }
        let is_builtin =
            |attribute: u32| self.machine.program.attributes[attribute as usize].1.all().next().is_some();
        match operation {
            // Without a `key`, a native runs no code but that of a generator.
            Operation::Call(names) if names.is_empty() && native_of(operands[0]).is_some() => {
                (Effects { changes: false, ..all }, all)
            }
            Operation::Method(name, names) if names.is_empty() && is_builtin(*name) => {
                (Effects { changes: false, ..all }, all)
            }
            Operation::Call(_) | Operation::Method(..) | Operation::Stretch(_) => (all, all),
            Operation::Compare(_) | Operation::Truth | Operation::Format(_) | Operation::Survives => {
                (none, none)
            }
            // Such as `x in items`, which goes through them.
            _ => (Effects { may_not_end: all.may_not_end, ..none }, all),
        }
    }

    /// Whether running a generator can only give values.
    pub(in crate::trace) fn only_yields(&self, generator: Value) -> bool {
        let Effects { picks, drops, changes, .. } = self.reach(Actor::Value(generator));
        !(picks || drops || changes)
    }

    fn reach(&self, first: Actor) -> Effects {
        let ends = match &first {
            Actor::Value(value) => self.machine.values_end(&[*value]),
            Actor::Instructions(code, pcs) => {
                self.machine.instructions_end(self.machine.program.code(*code), &Vec::from_iter(pcs.clone()))
            }
        };
        let mut effects = Effects { may_not_end: !ends, ..Effects::default() };
        let (mut waiting, mut seen) = (vec![first], HashSet::new());
        while let Some(actor) = waiting.pop() {
            self.effort.look();
            match actor {
                Actor::Value(value) if value.is_small() || value.is_short_str() => {}
                _ if !seen.insert(actor.clone()) => {}
                Actor::Value(value) => effects |= self.effects_of_value(value, &mut waiting),
                Actor::Instructions(code, pcs) => {
                    effects |= self.effects_of_instructions(code, pcs, &mut waiting)
                }
            }
        }
        effects
    }

    fn actor(&self, lead: Lead) -> Actor {
        match lead {
            Lead::Value(value) => Actor::Value(value),
            Lead::Code(code) => Actor::Instructions(code, 0..self.machine.program.code(code).ops.len() as Pc),
        }
    }

    fn effects_of_value(&self, value: Value, waiting: &mut Vec<Actor>) -> Effects {
        let (machine, mut effects) = (&self.machine, Effects::default());
        waiting.extend(contents(&machine.heap, value).iter().copied().map(Actor::Value));
        // The heap does not show what these are.
        let mut add = |values: &[Value]| {
            effects.may_not_end |= !machine.values_end(values);
            waiting.extend(values.iter().copied().map(Actor::Value))
        };
        match (self.term(value), self.ragged.get(&value)) {
            (Some(Term::Among(among)), _) => add(&among.values),
            (Some(Term::Snapshot(ragged, _)), _) => {
                ragged.entries.iter().for_each(|it| add(&[it.item, it.value]))
            }
            (_, Some(ragged)) => ragged.entries.iter().for_each(|entry| add(&[entry.item, entry.value])),
            (Some(Term::Deferred(deferred)), _) => return deferred.latent,
            _ => {}
        }
        machine.leads_of_value(value, |lead| waiting.push(self.actor(lead)));
        if let Some(Module::Library(name)) = machine.module_of(value) {
            return Effects { picks: *name == "ways", changes: CHANGERS.contains(name), ..effects };
        }
        match value.kind() {
            Kind::Dict => {
                effects.changes =
                    is_own(&machine.heap, value) && machine.heap.dict_flavour(value) == DictFlavour::Default
            }
            _ => {
                effects.changes =
                    native_of(value).is_some_and(|it| it.effect != Effect::Reads || it.name == "getattr")
            }
        }
        effects
    }

    fn effects_of_instructions(&self, code: CodeId, pcs: Range<Pc>, waiting: &mut Vec<Actor>) -> Effects {
        let (machine, code) = (&self.machine, self.machine.program.code(code));
        let is_users = code.module.is_some();
        let may_change = is_users
            || machine.program.prelude.get(&code.name).is_some_and(|(module, _)| CHANGERS.contains(module));
        let mut effects = Effects {
            changes: may_change && changes_others(machine, code, pcs.clone()),
            ..Effects::default()
        };
        for &op in &code.ops[pcs.start as usize..pcs.end as usize] {
            machine.leads_of_instruction(code, op, |lead| waiting.push(self.actor(lead)));
            effects.picks |= is_pick(op);
            match op {
                Op::Require { .. } | Op::Drop => effects.drops = true,
                Op::Raise { .. } => effects.drops |= is_users,
                _ => {}
            }
        }
        effects
    }
}
