//! A small container that holds stand-ins: bins that are each a row, or a dict of counts.

use ways_compile::bytecode::{BuildKind, Op};
use ways_math::trial;
use ways_runtime::objects::DictFlavour;
use ways_runtime::{Kind, Value, ops};

use super::forms::{Form, as_field, holder, kind_field, kind_of};
use super::places::{MOST_HELD, held_items};
use super::{Call, Did, Tried};
use crate::keys::{Need, Slot, Traits};
use crate::machine::general::Values;
use crate::{Machine, StepError};

impl Machine<'_> {
    pub(super) fn holder_of(&mut self, slot: Slot, need: Need, container: Value) -> Result<Value, StepError> {
        let family = 2 * self.policy().plan.family_of(slot) + usize::from(need == Need::Counts);
        let keys = if container.is(Kind::Dict) { self.positions_of(container, None)? } else { Value::NONE };
        let head = [as_field(slot), kind_field(container.kind()), Value::size(family), keys];
        let items = held_items(&self.heap, container).unwrap_or_default();
        trial::reach("a container that is taken apart");
        Ok(Form::Holder.make(&mut self.heap, &[&head, &items[..]].concat()))
    }

    /// A dict like the one given, and with one more key, whose values count up from 0.
    fn positions_of(&mut self, dict: Value, more: Option<Value>) -> Result<Value, StepError> {
        let keys: Vec<Value> = self.heap.table_entries(dict).map(|(key, _)| key).chain(more).collect();
        let (flavour, factory) = (self.heap.dict_flavour(dict), self.heap.dict_factory(dict));
        let positions = self.heap.table_with(Kind::Dict, flavour, factory, keys.len());
        keys.into_iter()
            .enumerate()
            .try_for_each(|(at, key)| self.heap.table_set(positions, key, Value::size(at)))?;
        Ok(positions)
    }

    /// A tuple or a list that is written with a row among its items.
    pub(super) fn build_holder(&mut self, shape: BuildKind, folded: Value, items: &[Value]) -> Did {
        match shape {
            BuildKind::Tuple => Did::Gave(self.holder_with(Kind::Tuple, folded, items)),
            BuildKind::List => Did::Gave(self.holder_with(Kind::List, folded, items)),
            _ => Did::Nothing,
        }
    }

    pub(super) fn holder_with(&mut self, kind: Kind, folded: Value, items: &[Value]) -> Value {
        let head = [as_field(self.origin(folded)), kind_field(kind), Value::NONE, Value::NONE];
        Form::Holder.make(&mut self.heap, &[&head, items].concat())
    }

    pub(super) fn held(&self, holder: Value) -> &[Value] {
        &self.heap.payload(holder)[holder::ITEMS..]
    }

    /// The field of the item under a key.
    fn field_for(&self, holder: Value, key: Value) -> Option<usize> {
        let length = self.held(holder).len() as i64;
        let position = match self.heap.field(holder, holder::KEYS).some() {
            _ if key.is_stand_in() => None,
            Some(keys) => self.heap.table_get(keys, key).ok()??.as_small(),
            None => key.as_small_or_bool().map(|at| if at < 0 { at + length } else { at }),
        };
        position.filter(|at| (0..length).contains(at)).map(|at| holder::ITEMS + at as usize)
    }

    fn add_key(&mut self, holder: Value, key: Value, item: Value) -> Tried {
        let keys = self.heap.field(holder, holder::KEYS);
        if keys == Value::NONE || self.held(holder).len() == MOST_HELD || self.traits(key) != Traits::NONE {
            return Ok(Did::Nothing);
        }
        let mut fields = Values::from_slice(self.heap.payload(holder));
        fields[holder::KEYS] = self.positions_of(keys, Some(key))?;
        fields.push(item);
        let larger = Form::Holder.make(&mut self.heap, &fields);
        self.replace_here(&[(holder, larger)]).map(|()| Did::Stepped)
    }

    /// A generator of the keys, or of the items.
    pub(super) fn going_through_holder(&mut self, holder: Value, gives_keys: bool) -> Value {
        let keys: Vec<Value> = match self.heap.field(holder, holder::KEYS).some() {
            Some(keys) => self.heap.table_entries(keys).map(|(key, _)| key).collect(),
            None => (0..self.held(holder).len()).map(Value::size).collect(),
        };
        let (keys, function) = (self.heap.tuple(&keys), self.function("_held"));
        self.generator(self.code_of(function).id, &[holder, keys, Value::bool(gives_keys)])
    }

    pub(super) fn step_on_holder(
        &mut self,
        op: Op,
        holder: Value,
        operands: &[Value],
        call: Option<Call<'_>>,
    ) -> Tried {
        let (kind, keys) = (kind_of(&self.heap, holder), self.heap.field(holder, holder::KEYS));
        let length = self.held(holder).len();
        if let Op::Build { shape, .. } = op {
            return Ok(self.build_holder(shape, holder, operands));
        } else if let Some(call) = call {
            return self.call_on_holder(holder, &call);
        }
        match (op, operands) {
            _ if operands[0] != holder => Ok(Did::Nothing),
            (Op::GetItem { .. } | Op::SetItem { .. }, &[_, key, ..]) if key.is_stand_in() => {
                self.needed(key).map(|_| Did::Nothing)
            }
            (Op::GetItem { .. }, &[_, key]) => match self.field_for(holder, key) {
                Some(field) => Ok(Did::Gave(self.heap.field(holder, field))),
                None if keys == Value::NONE || self.heap.table_get(keys, key).is_err() => Ok(Did::Nothing),
                None => match self.heap.dict_flavour(keys) {
                    DictFlavour::Plain | DictFlavour::Ordered => Ok(Did::Nothing),
                    DictFlavour::Counter => Ok(Did::Gave(Value::ZERO)),
                    DictFlavour::Default => {
                        let Ok(item) = self.call_without_frame(self.heap.dict_factory(keys), &[], &[]) else {
                            return Ok(Did::Nothing);
                        };
                        self.add_key(holder, key, item)
                    }
                },
            },
            (Op::SetItem { .. }, &[_, key, item]) if kind != Kind::Tuple => match self.field_for(holder, key)
            {
                Some(field) => {
                    self.heap.check_writable(holder)?;
                    self.heap.set_field(holder, field, item);
                    Ok(Did::Gave(Value::NONE))
                }
                None => self.add_key(holder, key, item),
            },
            (Op::In { .. }, &[_, key]) if keys != Value::NONE && !key.is_stand_in() => {
                Ok(Did::Gave(Value::bool(ops::contains(&mut self.heap, keys, key)?)))
            }
            (Op::JumpIf { .. } | Op::Not { .. }, _) => Ok(self.conclude(op, length > 0)),
            (Op::ForStart { state, .. }, _) => {
                let generator = self.going_through_holder(holder, kind == Kind::Dict);
                Ok(self.start_loop(state, generator))
            }
            (Op::Unpack { star: None, targets, .. }, _)
                if kind != Kind::Dict && self.frame().code.list(targets).len() == length =>
            {
                for (target, item) in self.frame().code.list(targets).iter().zip(self.held(holder).to_vec()) {
                    target.reg().into_iter().for_each(|reg| self.set_register(reg, item));
                }
                Ok(Did::Gave(Value::NONE))
            }
            _ => Ok(Did::Nothing),
        }
    }

    fn call_on_holder(&mut self, holder: Value, call: &Call<'_>) -> Tried {
        let (frame, kind) = (self.frame(), kind_of(&self.heap, holder));
        // A view of a dict can be gone through twice, so it has to be used up at once.
        let is_used_once = || {
            let (next, dst) =
                (frame.code.ops[frame.pc as usize + 1], frame.op().dst().map_or(0, usize::from));
            let lets_go = !frame.code.flow().live_across(frame.code, frame.pc + 1).contains(dst)
                || next.overwrites(frame.code, dst as u16);
            let takes_items =
                |native: Value| ways_runtime::library::Native::of(native).facts.defers_generator;
            lets_go
                && match next {
                    Op::ForStart { iterable, .. } => iterable.reg() == frame.op().dst(),
                    Op::CallNative { native, arguments, .. } => {
                        native.constant().is_some_and(takes_items)
                            && matches!(frame.code.list(arguments), [only] if only.reg() == frame.op().dst())
                    }
                    _ => false,
                }
        };
        match (call.name, &call.arguments[..]) {
            ("len", &[_]) => Ok(Did::Gave(Value::size(self.held(holder).len()))),
            ("tuple" | "list", &[_]) if kind != Kind::Dict => {
                let mut fields = Values::from_slice(self.heap.payload(holder));
                fields[holder::KIND] = kind_field(if call.name == "list" { Kind::List } else { Kind::Tuple });
                Ok(Did::Gave(Form::Holder.make(&mut self.heap, &fields)))
            }
            ("values", &[_]) if call.native.is_none() && kind == Kind::Dict && is_used_once() => {
                Ok(Did::Gave(self.going_through_holder(holder, false)))
            }
            _ => self.call_with_generators(call),
        }
    }
}
