//! Finds the picks that look like those of a pool. A wrong guess here costs only time.

use fixedbitset::FixedBitSet;
use ways_compile::bytecode::{BuildKind, Code, Op, Operand, Pc, PickKind, Reg};
use ways_math::selections::Scheme;
use ways_runtime::iterate::Outline;
use ways_runtime::library::Native;
use ways_runtime::{Kind, Value};

use super::Stage;
use crate::folds::regions::loops_around;
use crate::folds::{FEWEST_FOR_PARTS, FoldLesson};
use crate::keys::{Policy, Slot};
use crate::{Halt, Machine, Offer};

/// How many instructions a pick may take to get to its list.
const LONGEST_PATH: usize = 12;

/// For `container[key] += 1` from this instruction on: the container.
pub(super) fn counted_in(code: &Code, pc: Pc) -> Option<Operand> {
    let [
        Op::GetItem { dst: old, container, key },
        Op::Add { dst: new, a, b, .. },
        Op::SetItem { container: same, key: same_key, value },
    ] = *code.ops.get(pc as usize..pc as usize + 3)?
    else {
        return None;
    };
    let are_spent = [old, new].into_iter().all(|reg| {
        !code.flow().live_before(pc + 3).contains(reg.into()) && ![container, key].contains(&reg.into())
    });
    let adds_one = a == old.into() && b.constant() == Some(Value::ONE) && value == new.into();
    (adds_one && (container, key) == (same, same_key) && are_spent).then_some(container)
}

impl Machine<'_> {
    /// The lesson that this pick is worth a try as part of a pool.
    pub fn look_for_pool(&mut self, policy: &Policy, offer: &Offer) -> Result<(), Halt> {
        if !policy.plan.may_pool() || !matches!(offer.kind, PickKind::Choose | PickKind::Chance) {
            return Ok(());
        }
        let is_huge = offer.options.are_unlisted(FEWEST_FOR_PARTS.get());
        let found = match is_huge.then(|| offer.options.outline()) {
            Some(Outline::Selection { selection, .. }) => {
                let may_be_pool = match selection.scheme {
                    Scheme::Combinations | Scheme::Permutations => selection.length < Some(selection.size),
                    scheme => matches!(scheme, Scheme::Product | Scheme::Groupings),
                };
                may_be_pool
                    .then(|| (self.site_of(self.frames.len() - 1), selection.scheme == Scheme::Groupings))
            }
            _ => self.landing_of_pick(),
        };
        match found.filter(|&(site, _)| policy.plan.pools.stage(site).is_none()) {
            Some((site, always_pays)) if always_pays || self.reads_bags() => {
                Err(FoldLesson::Pools(vec![(site, Stage::Groups)]).into())
            }
            _ => Ok(()),
        }
    }

    /// The slot that stands for a frame's instruction, or for the puzzle's own that led to it.
    pub(super) fn site_of(&self, index: usize) -> Slot {
        let own = &self.frames[self.root..=index];
        let frame = own.iter().rfind(|frame| frame.code.module.is_some()).unwrap_or(&self.frames[index]);
        Slot::register(frame.code, frame.pc, Reg::MAX - 1)
    }

    /// Where the pick goes straight into a container, in a loop, and whether it is only counted there.
    pub(super) fn landing_of_pick(&self) -> Option<(Slot, bool)> {
        let mut index = self.frames.len() - 1;
        let (mut held, mut pc): (Reg, Pc) = (self.frame().op().dst()?, self.frame().pc);
        for _ in 0..LONGEST_PATH {
            pc += 1;
            let code = self.frames[index].code;
            let (op, mut is_read) = (code.ops[pc as usize], false);
            op.reads(code, |operand| is_read |= operand.reg() == Some(held));
            let is_counted = match op {
                _ if !is_read && op.successors(pc).eq([pc + 1]) => continue,
                _ if !is_read => return None,
                Op::Move { dst, .. } | Op::Add { dst, .. } | Op::Subtract { dst, .. } => {
                    held = dst;
                    continue;
                }
                Op::Return { .. } if index > self.root => {
                    index -= 1;
                    (held, pc) = (self.frames[index].op().dst()?, self.frames[index].pc);
                    continue;
                }
                Op::Append { .. } => false,
                Op::CallMethod { attribute, .. } if self.is_named(attribute, &["append", "add"]) => false,
                _ => counted_in(code, pc).map(|_| true)?,
            };
            return (!loops_around(code, pc).is_empty()).then(|| (self.site_of(index), is_counted));
        }
        None
    }

    fn is_named(&self, attribute: u32, names: &[&str]) -> bool {
        names.contains(&self.program.attributes[attribute as usize].name.as_str())
    }

    /// Whether the puzzle sorts, counts or makes a set of anything. A plain sum is quicker one item at a time.
    pub fn reads_bags(&mut self) -> bool {
        let reads_bags = self.forgetting.lengths.reads_bags.unwrap_or_else(|| self.mentions_bags());
        *self.forgetting.lengths.reads_bags.insert(reads_bags)
    }

    fn mentions_bags(&self) -> bool {
        let mut waiting = Vec::from_iter(self.frames[self.root..].iter().map(|frame| frame.code));
        let mut seen = FixedBitSet::with_capacity(self.program.codes.len());
        while let Some(code) = waiting.pop() {
            if seen.put(code.id as usize) {
                continue;
            } else if matches!(code.name.as_str(), "nlargest" | "nsmallest") {
                return true;
            }
            let mut values = Vec::new();
            for &op in code.ops.iter().filter(|_| code.module.is_some()) {
                op.reads(code, |operand| values.extend(operand.constant()));
                match op {
                    Op::Const { value, .. } => values.push(value),
                    Op::LoadGlobal { global, .. } => values.push(self.globals[global as usize]),
                    Op::MakeFunction { code, .. } => waiting.push(self.program.code(code)),
                    Op::Build { shape: BuildKind::Set, items, .. } if code.list(items).is_empty() => {
                        return true;
                    }
                    Op::CallMethod { attribute, arguments, .. } => {
                        let counts_each = self.is_named(attribute, &["count"])
                            && code.list(arguments).last().is_some_and(|item| item.reg().is_some());
                        if counts_each || self.is_named(attribute, &["sort", "nlargest", "nsmallest"]) {
                            return true;
                        }
                    }
                    _ => {}
                }
            }
            let mut natives = values.iter().filter(|value| value.kind() == Kind::Native);
            if natives.any(|&native| {
                let name = Native::of(native).name;
                matches!(name, "sorted" | "set" | "frozenset" | "collections.Counter" | "ways.distinct")
            }) {
                return true;
            }
            waiting
                .extend(values.iter().filter(|value| value.is(Kind::Function)).map(|&it| self.code_of(it)));
        }
        false
    }
}
