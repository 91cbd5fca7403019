//! What a value holds, and the worst that using it could do.

use hashbrown::HashSet;
use ways_runtime::library::{Effect, Native};
use ways_runtime::objects::DictFlavour;
use ways_runtime::{ExceptionType, Fault, Kind, Lock, Outcome, Value};

use crate::bytecode::{Code, CodeId, Intrinsic, Module, Op, Operand, Pc, Reg};
use crate::compile::library::member_names;
use crate::machine::{Lead, Machine};

/// A set of facts about a value and all that it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Traits(u8);

impl Traits {
    pub const NONE: Traits = Traits(0);
    pub const MUTABLE: Traits = Traits(1);
    /// Something mutable other than the value itself.
    pub const HOLDS_MUTABLE: Traits = Traits(2);
    /// Something mutable that is pinned, or frozen.
    pub const PINNED: Traits = Traits(4);
    pub const FROZEN: Traits = Traits(8);
    /// Something that is not plain data: a function, an iterator, a cell.
    pub const ACTIVE: Traits = Traits(16);
    /// A `defaultdict`.
    pub const GROWS_WHEN_READ: Traits = Traits(32);

    /// Whether it has any of these.
    #[inline]
    pub fn has(self, any: Traits) -> bool {
        self.0 & any.0 != 0
    }
}

impl std::ops::BitOr for Traits {
    type Output = Traits;

    fn bitor(self, other: Traits) -> Traits {
        Traits(self.0 | other.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Harm {
    None,
    /// It may change an object that existed before.
    Changes,
    /// It may pick, drop the run, raise an exception on purpose, or never end.
    Steers,
}

/// How many objects are looked at one by one before a search that copes with sharing and cycles.
const QUICK_LOOK: usize = 64;

/// The register whose object an instruction may change, if it names one.
pub(crate) fn changed_operand(machine: &Machine<'_>, code: &Code, op: Op) -> Option<Operand> {
    let changes = |attribute: u32| {
        machine.program.attributes[attribute as usize]
            .1
            .all()
            .any(|method| method.effect == Effect::ChangesFirst)
    };
    match op {
        Op::SetItem { container, .. } | Op::DeleteItem { container, .. } => Some(container),
        Op::CallMethod { attribute, arguments, .. } if changes(attribute) => Some(code.list(arguments)[0]),
        Op::GetAttribute { attribute, .. } if changes(attribute) => Some(Operand::NONE),
        _ => op.in_place_target(),
    }
}

/// Whether these instructions put only new objects, or numbers, into the register.
pub(super) fn only_renews(code: &Code, pcs: &[Pc], reg: Reg) -> bool {
    pcs.iter().map(|&pc| code.ops[pc as usize]).all(|op| {
        let is_new = match op {
            Op::Add { .. } | Op::Subtract { .. } | Op::Binary { .. } => {
                op.in_place_target().is_none_or(|a| a.reg() == Some(reg))
            }
            _ => matches!(op, Op::Const { .. } | Op::Build { .. } | Op::GetSlice { .. }),
        };
        is_new || !op.overwrites(code, reg)
    })
}

fn note(lead: Lead, values: &mut Vec<Value>, codes: &mut Vec<CodeId>) {
    match lead {
        Lead::Value(value) => values.push(value),
        Lead::Code(code) => codes.push(code),
    }
}

impl Machine<'_> {
    fn own_traits(&self, value: Value) -> Traits {
        use Kind::*;
        let (heap, kind) = (&self.heap, value.kind());
        let mut traits = match kind {
            Function | Method | Cell | Generator | Iterator | Module | Exception => Traits::ACTIVE,
            Native if self::Native::of(value).effect != Effect::Reads => Traits::ACTIVE,
            Native if self::Native::of(value).may_be_endless(Option::None) => Traits::ACTIVE,
            Dict if heap.dict_flavour(value) == DictFlavour::Default => Traits::GROWS_WHEN_READ,
            _ => Traits::NONE,
        };
        if value.is_object() && kind.is_mutable() {
            traits = traits | Traits::MUTABLE;
            if heap.has_lock(value, Lock::Pinned) {
                traits = traits | Traits::PINNED;
            } else if heap.is_fixed(value) {
                traits = traits | Traits::FROZEN;
            }
        }
        traits
    }

    #[inline]
    pub(super) fn traits(&self, value: Value) -> Traits {
        if value.is_small() || value.is_short_str() { Traits::NONE } else { self.object_traits(value) }
    }

    /// Whether the value is or holds anything but plain data.
    pub(crate) fn is_active(&self, value: Value) -> bool {
        self.traits(value).has(Traits::ACTIVE)
    }

    /// Refuses a result that holds something which is equal only to itself, and so to no other run's.
    #[inline]
    pub fn check_comparable(&self, result: Value) -> Outcome<()> {
        if !self.traits(result).has(Traits::ACTIVE) {
            return Ok(());
        }
        let kinds = self.heap.reachable(&[result], |_| true).into_iter().map(Value::kind);
        let refusal = |kind| match kind {
            Kind::Iterator | Kind::Generator => Some(("an iterator", "put `list(...)` around it")),
            Kind::Cell => Some(("a function that captures variables", "return the variables")),
            Kind::Exception => Some(("an exception", "put `str(...)` around it")),
            _ => None,
        };
        kinds.filter_map(refusal).next().map_or(Ok(()), |(what, help)| {
            let message = format!("the results cannot be compared, since they hold {what}");
            Err(Fault::refuse(ExceptionType::TypeError, message).help(help))
        })
    }

    fn object_traits(&self, value: Value) -> Traits {
        let with_inner = |inner: Traits| {
            self.own_traits(value)
                | inner
                | if inner.has(Traits::MUTABLE) { Traits::HOLDS_MUTABLE } else { Traits::NONE }
        };
        if let Some(inner) = self.glance_inside(value, &mut { QUICK_LOOK }) {
            return with_inner(inner);
        }
        let search = || {
            let inside = self
                .heap
                .reachable(&[value], |_| true)
                .into_iter()
                .flat_map(|object| self.heap.children(object));
            with_inner(inside.fold(Traits::NONE, |all, &child| all | self.own_traits(child)))
        };
        if !self.is_constant(value) {
            return search();
        }
        *self.forgetting.traits.borrow_mut().entry(value).or_insert_with(search)
    }

    fn glance_inside(&self, value: Value, budget: &mut usize) -> Option<Traits> {
        let children = self.heap.children(value);
        *budget = budget.checked_sub(children.len())?;
        children.iter().filter(|child| !child.is_small()).try_fold(Traits::NONE, |all, &child| {
            Some(all | self.own_traits(child) | self.glance_inside(child, budget)?)
        })
    }

    /// Whether the value, with all that it holds, stays as and where it is for the whole walk.
    fn is_constant(&self, value: Value) -> bool {
        !value.is_object()
            || value.is_in_shared_space()
            || self.heap.has_lock(value, Lock::Pinned)
            || self.caches.is_top_level(value)
    }

    #[inline]
    pub(super) fn harm(&self, value: Value) -> Harm {
        if !self.traits(value).has(Traits::ACTIVE | Traits::GROWS_WHEN_READ) {
            return Harm::None;
        } else if let Some(&known) = self.forgetting.harms.borrow().get(&value) {
            return known;
        }
        let harm =
            if self.values_end(&[value]) { self.harm_of_all(vec![value], Vec::new()) } else { Harm::Steers };
        if self.is_constant(value) {
            self.forgetting.harms.borrow_mut().insert(value, harm);
        }
        harm
    }

    /// The worst that these values and functions, and all that they can reach, could do.
    pub(super) fn harm_of_all(&self, mut values: Vec<Value>, mut codes: Vec<CodeId>) -> Harm {
        let (mut seen_values, mut seen_codes, mut worst) = (HashSet::new(), HashSet::new(), Harm::None);
        while worst < Harm::Steers {
            if let Some(id) = codes.pop() {
                if seen_codes.insert(id) {
                    let code = self.program.code(id);
                    let pcs: Vec<Pc> = (0..code.ops.len() as Pc).collect();
                    let is_own = |reg: Reg| usize::from(reg) >= code.signature.registers() + code.captures;
                    let may_change = |reg: Reg| is_own(reg) && only_renews(code, &pcs, reg);
                    worst = worst.max(self.harm_of_instructions(
                        code,
                        &pcs,
                        &may_change,
                        &mut values,
                        &mut codes,
                    ));
                }
            } else if let Some(value) = values.pop() {
                if !value.is_small() && seen_values.insert(value) {
                    worst = worst.max(self.harm_of_value(value, &mut values, &mut codes));
                }
            } else {
                break;
            }
        }
        worst
    }

    fn harm_of_value(&self, value: Value, values: &mut Vec<Value>, codes: &mut Vec<CodeId>) -> Harm {
        values.extend(self.heap.children(value));
        self.leads_of_value(value, |lead| note(lead, values, codes));
        if let Some(Module::Library(name)) = self.module_of(value) {
            let picks = member_names(self.program, name).contains(&"choose");
            return if picks { Harm::Steers } else { Harm::Changes };
        }
        let is_stateful = matches!(value.kind(), Kind::Generator | Kind::Iterator)
            || self.own_traits(value).has(Traits::GROWS_WHEN_READ)
            || self.memo_of(value).is_some() && !self.is_steady(value);
        let is_changer = value.kind() == Kind::Native && Native::of(value).effect != Effect::Reads;
        if is_stateful || is_changer { Harm::Changes } else { Harm::None }
    }

    /// What the instructions do themselves. What they can reach is added to `values` and `codes`.
    pub(super) fn harm_of_instructions(
        &self,
        code: &Code,
        pcs: &[Pc],
        may_change: &dyn Fn(Reg) -> bool,
        values: &mut Vec<Value>,
        codes: &mut Vec<CodeId>,
    ) -> Harm {
        let mut worst = Harm::None;
        for op in pcs.iter().map(|&pc| code.ops[pc as usize]) {
            self.leads_of_instruction(code, op, |lead| note(lead, values, codes));
            let captured = code.signature.registers()..code.signature.registers() + code.captures;
            worst = worst.max(match op {
                Op::Choose { .. }
                | Op::Chance { .. }
                | Op::Require { .. }
                | Op::Drop
                | Op::StoreGlobal { .. } => Harm::Steers,
                Op::Intrinsic { which: Intrinsic::UpTo | Intrinsic::Ask, .. } => Harm::Steers,
                Op::Raise { .. } if code.module.is_some() => Harm::Steers,
                Op::StoreCell { cell, .. } if captured.contains(&cell.into()) => Harm::Changes,
                _ => match changed_operand(self, code, op) {
                    Some(changed) if !changed.reg().is_some_and(may_change) => Harm::Changes,
                    _ => Harm::None,
                },
            });
        }
        worst
    }
}
