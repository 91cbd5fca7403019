//! Passes over whole stretches of code whose course depends on something forgotten.
//!
//! ```python
//! if score > best:                         # both arms only set `best`: forget it, and go on after them
//!     best = score
//! return "".join(str(x) for x in route)    # nothing from here on can drop the run: it is a way
//! ```
//!
//! Only code that is known to end is passed over.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use ways_compile::bytecode::{Change, Code, Does, Pc, Reg, Region, Role};
use ways_runtime::{Kind, Value};

use super::Slot;
use super::harm::{Harm, Traits};
use super::policy::Demand;
use super::stand_ins::{forgotten, has_parts, is_own};
use crate::machine::{Lead, Machine, Run, Seal, Step, Stop};

/// The code from one instruction to where its arms join, or to the end of the function.
pub(crate) struct Stretch {
    region: Region,
    /// The worst that it does, if the objects in `changed` are fair game.
    harm: Harm,
    changed: FixedBitSet,
    /// The lists, sets and dicts that comprehensions are building.
    built: FixedBitSet,
    /// Whether it can reach anything mutable through globals.
    reads_mutable: bool,
}

impl Machine<'_> {
    fn stretch(&self, code: &Code, pc: Pc, to_end: bool) -> Arc<Stretch> {
        if let Some(known) = self.forgetting.stretches.borrow().get(&(code.id, pc, to_end)) {
            return known.clone();
        }
        let region = code.flow().region(code, pc, if to_end { None } else { code.flow().join(code, pc) });
        let (mut does, mut leads) = (Does::empty(), Vec::new());
        let (mut changed, mut built) =
            (FixedBitSet::with_capacity(code.registers), FixedBitSet::with_capacity(code.registers));
        for op in region.pcs.iter().map(|&pc| code.ops[pc as usize]) {
            self.leads_of_instruction(code, op, |lead| leads.push(lead));
            let effects = op.effects(self.program, code);
            does |= effects.does;
            match effects.changes {
                None => {}
                Some(Change::Unfinished(reg)) => built.insert(reg.into()),
                Some(Change::Object(object)) if let Some(reg) = object.reg() => {
                    changed.insert(reg.into());
                    if !self.only_renews(code, &region.pcs, reg) {
                        does |= Does::CHANGES;
                    }
                }
                Some(Change::Object(_) | Change::Later(_) | Change::Cell(_)) => does |= Does::CHANGES,
            }
        }
        if does.contains(Does::YIELDS) {
            // Another frame sees the item.
            does |= Does::CHANGES;
        }
        does.set(Does::MAY_NOT_END, !self.instructions_end(code, &region.pcs));
        let is_mutable = |value| self.traits(value).has(Traits::MUTABLE | Traits::ACTIVE);
        let reads_mutable = leads.iter().any(|&lead| matches!(lead, Lead::Value(value) if is_mutable(value)));
        let harm = match Harm::from(does) {
            Harm::Steers => Harm::Steers,
            own => own.max(self.harm_of_all(leads)),
        };
        let stretch = Arc::new(Stretch { region, harm, changed, built, reads_mutable });
        self.forgetting.stretches.borrow_mut().insert((code.id, pc, to_end), stretch.clone());
        stretch
    }

    /// Whether these instructions put only new objects, or numbers, into the register.
    fn only_renews(&self, code: &Code, pcs: &[Pc], reg: Reg) -> bool {
        pcs.iter().map(|&pc| code.ops[pc as usize]).filter(|op| op.overwrites(code, reg)).all(|op| {
            op.effects(self.program, code).gives_new()
                && op.in_place_target().is_none_or(|a| a.reg() == Some(reg))
        })
    }

    /// Goes to where the arms of the current branch join, and forgets all that they set. `None` if they could
    /// do more than that.
    pub(super) fn skip_branch(&mut self, origin: Slot) -> Option<Step> {
        let frame = self.frame();
        let (flow, stretch) = (frame.code.flow(), self.stretch(frame.code, frame.pc, false));
        let (mut is_entangled, mut own) = (stretch.reads_mutable, stretch.built.clone());
        own.difference_with(&stretch.region.writes);
        if stretch.harm != Harm::None
            || self.leaves_reader(flow.join(frame.code, frame.pc), &stretch.region.pcs)
        {
            return None;
        }
        for reg in stretch.region.reads.intersection(flow.live_before(frame.pc)) {
            let value = self.registers()[reg];
            if stretch.changed.contains(reg) {
                let is_changeable =
                    if value.is_stand_in() { is_own(value) } else { !value.kind().is_mutable() };
                own.set(reg, is_changeable.then_some(true)?);
            }
            if has_parts(value) {
                (self.harm(value) == Harm::None).then_some(())?;
                is_entangled |= self.traits(value).has(if own.contains(reg) {
                    Traits::HOLDS_MUTABLE
                } else {
                    Traits::MUTABLE
                });
            }
        }
        let is_entangled = is_entangled || self.run.flags & Run::ENTANGLED != 0;
        let Some(join) = flow.join(frame.code, frame.pc) else {
            (frame.code.role == Role::Function).then_some(())?;
            self.run.flags |= if is_entangled { Run::ENTANGLED } else { 0 };
            return Some(self.return_value(forgotten(origin, !is_entangled)));
        };
        // A branch with no outcome builds no result, so an error in it must show.
        let outcomes =
            &(&(&stretch.region.writes | &stretch.changed) | &stretch.built) & flow.live_before(join);
        let may_stay_unbound =
            |reg: usize| self.registers()[reg] == Value::UNBOUND && flow.live_before(frame.pc).contains(reg);
        if outcomes.is_clear() || outcomes.ones().any(may_stay_unbound) {
            return None;
        }
        self.run.flags |= if is_entangled { Run::ENTANGLED } else { 0 };
        for reg in outcomes.ones() {
            self.set_register(reg as Reg, forgotten(origin, own.contains(reg) || !is_entangled));
        }
        self.jump(join);
        Some(Ok(None))
    }

    /// Ends the run as a way, if its result is not needed and nothing that is left could keep it from being one.
    pub(crate) fn skip_to_end(&self) -> Option<Stop> {
        // A move of the user's own could read what the rest of the run changes.
        let moves = self.symmetry().map_or(&[][..], |(_, moves)| self.heap.items(moves));
        let is_unneeded =
            self.forgetting.demand == Demand::Nothing && moves.iter().all(|one| one.kind() == Kind::Native);
        if !is_unneeded
            || !self.may_pass_over()
            || self.is_reading()
            || self.owes_cleanups()
            || self.forgetting.is_summarising()
            || self.frames[self.root].seal != Seal::Open
        {
            return None;
        }
        let is_harmless = self.frames[self.root..].iter().all(|frame| {
            let stretch = self.stretch(frame.code, frame.pc, true);
            let live = stretch.region.reads.intersection(frame.code.flow().live_before(frame.pc));
            let mut inputs =
                live.map(|reg| self.stack[frame.base as usize + reg]).filter(|&value| has_parts(value));
            stretch.harm < Harm::Steers && inputs.all(|value| self.harm(value) < Harm::Steers)
        });
        is_harmless.then(|| Stop::Finished(self.unneeded_result()))
    }
}
