//! Goes through the places of a paused run: to find the rows that grow, and to put stand-ins for them.

use hashbrown::HashMap;
use ways_compile::bytecode::{CodeId, Pc, Reg, Role};
use ways_math::trial::{self, Threshold};
use ways_runtime::objects::DictFlavour;
use ways_runtime::{Heap, Kind, Value};

use super::forms::{Form, holder, item_slot};
use super::plan::FoldLesson;
use super::regions::Region;
use crate::keys::{Codec, Context, Need, Policy, Slot, Traits};
use crate::machine::{GENERATOR_CODE, GENERATOR_PC, GENERATOR_REGISTERS};
use crate::{Halt, Machine, StepError};

/// How often a value must have been seen to grow before it is folded.
const RISES: Threshold<u8> = Threshold { usual: 3, on_trial: 1 };
/// The most items of a container that is taken apart.
pub(super) const MOST_HELD: usize = 32;

/// Where a value is.
#[derive(Clone, Copy)]
enum Spot {
    Stack(usize),
    Field(Value, usize),
}

/// The reader whose frames these are: its context, and the part of its first frame's code that it runs.
pub(super) type Within<'r> = Option<(Context, &'r Region)>;

/// What has been noticed that may call for a fold.
#[derive(Clone, Default)]
pub(crate) struct Lengths {
    /// The greatest size that has been seen in each slot, and how often that record was broken.
    records: HashMap<(Slot, u8), (usize, u8)>,
    pub(super) reads_bags: Option<bool>,
}

fn length_of(heap: &Heap, value: Value) -> Option<usize> {
    match value.kind() {
        Kind::List | Kind::Tuple => Some(heap.items(value).len()),
        Kind::Str => Some(heap.text(&value).len()),
        _ => None,
    }
}

/// The items of a container that could become a holder.
pub(super) fn held_items(heap: &Heap, value: Value) -> Option<Vec<Value>> {
    let items: Vec<Value> = match value.kind() {
        Kind::List | Kind::Tuple => heap.items(value).iter().take(MOST_HELD + 1).copied().collect(),
        Kind::Dict if heap.dict_flavour(value) == DictFlavour::Ordered => return None,
        Kind::Dict
            if heap.dict_flavour(value) != DictFlavour::Default
                || heap.dict_factory(value).kind() == Kind::Native =>
        {
            heap.table_entries(value).take(MOST_HELD + 1).map(|(_, item)| item).collect()
        }
        _ => return None,
    };
    (items.len() <= MOST_HELD).then_some(items)
}

impl Codec {
    /// Looks at a state that was just read, and gives the lesson if something in it keeps growing.
    pub fn watch_rows(&self, machine: &mut Machine<'_>) -> Result<(), Halt> {
        machine.watch_rows(&self.policy, None)
    }
}

impl Machine<'_> {
    /// The registers that a paused frame still needs.
    pub(super) fn live_registers(&self, index: usize, region: Option<&Region>) -> fixedbitset::IntoOnes {
        let (code, pc) = (self.frames[index].code, self.frames[index].pc);
        let mut live = match self.frames.get(index + 1) {
            Some(callee) if callee.code.role != Role::Drain => code.flow().live_across(code, pc),
            _ => code.flow().live_before(pc).clone(),
        };
        if let Some(region) = region.filter(|region| region.is_loop()) {
            live.intersect_with(&region.carried);
        }
        live.into_ones()
    }

    /// The run's places, and the objects that can be reached from them and could change.
    fn places_and_objects(&self, within: Within<'_>) -> (Vec<(Spot, Slot, Value)>, Vec<Value>) {
        let (heap, context) = (&self.heap, within.map_or(0, |(context, _)| context));
        let (mut places, mut roots) = (Vec::new(), vec![self.run.symmetry]);
        for (index, frame) in self.frames.iter().enumerate().skip(self.root) {
            let region = within.filter(|_| index == self.root).map(|(_, region)| region);
            let base = frame.base as usize;
            for reg in self.live_registers(index, region) {
                let slot = Slot::register(frame.code, frame.pc, reg as Reg).within(context);
                places.push((Spot::Stack(base + reg), slot, self.stack[base + reg]));
            }
            roots.extend(region.into_iter().flat_map(|_| self.held_for_asker()));
        }
        roots.extend(places.iter().map(|&(_, _, value)| value));
        let objects = heap.reachable(&roots, |object| !heap.is_fixed(object));
        for &object in &objects {
            let mut add = |field: usize, slot: Slot| {
                places.push((Spot::Field(object, field), slot, heap.field(object, field)))
            };
            match object.kind() {
                Kind::Instance => {
                    for (index, variable) in heap.field_variables(object).iter().enumerate() {
                        add(1 + index, Slot::cell(variable.as_size() as u32).within(context));
                    }
                }
                Kind::Cell => add(0, Slot::cell(heap.detail(object)).within(context)),
                Kind::Generator if let Some(pc) = heap.field(object, GENERATOR_PC).as_small() => {
                    let code = self.program.code(heap.field(object, GENERATOR_CODE).as_size() as CodeId);
                    for reg in
                        code.flow().live_before(pc as Pc).ones().filter(|&reg| reg + 1 < code.registers)
                    {
                        add(
                            GENERATOR_REGISTERS + reg,
                            Slot::register(code, pc as Pc, reg as Reg).within(context),
                        );
                    }
                }
                Kind::Folded
                    if Form::Holder.is(heap, object)
                        && let Some(family) = heap.field(object, holder::FAMILY).some() =>
                {
                    for field in holder::ITEMS..heap.payload(object).len() {
                        add(field, item_slot(family, field - holder::ITEMS));
                    }
                }
                _ => {}
            }
        }
        (places, objects)
    }

    pub(super) fn watch_rows(&mut self, policy: &Policy, within: Within<'_>) -> Result<(), Halt> {
        for (_, slot, value) in self.places_and_objects(within).0 {
            let is_open = match slot.code(self.program).filter(|code| code.module.is_none()) {
                Some(code) => {
                    slot.context() == 0
                        && (code.name == "_drain" || slot.name_in_prelude(self.program) == Some("groups"))
                }
                None => slot.container().is_none(),
            };
            if !is_open
                || policy.need(slot) == Need::Nothing
                || !policy.plan.may_fold(slot)
                || value.is_stand_in()
            {
                continue;
            }
            let (heap, items) = (&self.heap, held_items(&self.heap, value).filter(|_| within.is_none()));
            let sum =
                |size: &dyn Fn(Value) -> Option<usize>| items.as_ref()?.iter().map(|&item| size(item)).sum();
            let size_of_count = |item: Value| {
                Some(item.as_small()?.clamp(0, 1 << 40) as usize).filter(|_| policy.plan.caps_own_counts())
            };
            let sizes = [length_of(heap, value), sum(&|item| length_of(heap, item)), sum(&size_of_count)];
            // A row's items grow with it, so it is the row that is folded.
            let mut outer_rises = 0;
            for (which, (size, need)) in
                sizes.into_iter().zip([Need::Folded, Need::Rows, Need::Counts]).enumerate()
            {
                let Some(size) = size else { continue };
                let (most, rises) =
                    self.forgetting.lengths.records.entry((slot, which as u8)).or_insert((size, 0));
                *rises = rises.saturating_add(u8::from(size > *most));
                *most = size.max(*most);
                if *rises >= RISES.get() && outer_rises == 0 {
                    return Err(FoldLesson::Grows(slot, need).into());
                }
                outer_rises = outer_rises.max(*rises);
            }
        }
        Ok(())
    }

    pub(crate) fn is_convertible(&self, value: Value, need: Need) -> bool {
        let can_change = || !value.kind().is_mutable() || !self.heap.is_fixed(value);
        match need {
            Need::Folded => matches!(value.kind(), Kind::List | Kind::Tuple | Kind::Str) && can_change(),
            _ => {
                held_items(&self.heap, value).is_some()
                    && can_change()
                    && !self.traits(value).has(Traits::ACTIVE)
            }
        }
    }

    /// Puts a stand-in for each real value in a slot that is to have one.
    pub(crate) fn convert(&mut self, policy: &Policy, within: Within<'_>) -> Result<(), StepError> {
        let is_due = |machine: &Self, &(_, slot, value): &(Spot, Slot, Value)| {
            policy.need(slot).converts() && machine.is_convertible(value, policy.need(slot))
        };
        let mut is_first = true;
        while let Some((spot, slot, value)) =
            self.places_and_objects(within).0.into_iter().find(|place| is_due(self, place))
        {
            let folded = match policy.need(slot) {
                Need::Folded => self.row_of(slot, value)?,
                need => self.holder_of(slot, need, value)?,
            };
            match spot {
                _ if value.kind().is_mutable() => self.replace(&[(value, folded)], within)?,
                Spot::Stack(index) => self.stack[index] = folded,
                Spot::Field(object, field) => self.heap.set_field(object, field, folded),
            }
            is_first = false;
            trial::reach("a folded row");
        }
        // The key would be written again and again.
        if is_first { Err(Halt::from(FoldLesson::Unfold).into()) } else { Ok(()) }
    }

    /// Puts new objects wherever the run holds the old ones.
    pub(super) fn replace(&mut self, pairs: &[(Value, Value)], within: Within<'_>) -> Result<(), StepError> {
        let new_for = |old: Value| pairs.iter().find(|pair| pair.0 == old).map(|pair| pair.1);
        for object in
            self.places_and_objects(within).1.into_iter().filter(|&object| new_for(object).is_none())
        {
            for field in 0..self.heap.children(object).len() {
                let Some(new) = new_for(self.heap.field(object, field)) else { continue };
                let is_field = object.is(Kind::Instance)
                    && (1..=self.heap.field_variables(object).len()).contains(&field);
                if !matches!(object.kind(), Kind::Cell | Kind::Generator | Kind::Folded) && !is_field {
                    self.needed(new)?;
                } else if matches!(self.form(object), Some(Form::Cursor | Form::Row)) && !new.is_stand_in() {
                    // These have no meaning on a real value.
                    self.needed(self.heap.field(object, field))?;
                }
                self.heap.set_field(object, field, new);
            }
        }
        let base = self.frames[self.root].base as usize;
        self.stack[base..].iter_mut().for_each(|value| *value = new_for(*value).unwrap_or(*value));
        Ok(())
    }

    /// The same, in whatever is running.
    pub(super) fn replace_here(&mut self, pairs: &[(Value, Value)]) -> Result<(), StepError> {
        let (shared, reading) = (self.folds().shared.clone(), self.folds().reading);
        self.replace(pairs, reading.map(|reading| shared.within(reading.site)))
    }
}
