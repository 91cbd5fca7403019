//! Says for each instruction what it could tell of the tokens in its operands. The natives have theirs in [`super::natives`].

use ways_compile::bytecode::{BuildKind, Op, Operand, Role};
use ways_runtime::classes::Nature;
use ways_runtime::objects::DictFlavour;
use ways_runtime::ops::{BinaryOp, CompareOp};
use ways_runtime::{Kind, Value};

use super::names::Side;
use super::plan::AlikeLesson;
use super::tokens::{Name, Order, Token, is_card, is_hidden, is_row};
use super::{Checked, Verdict};
use crate::Machine;
use crate::keys::Demand;
use crate::machine::general::Values;

fn is_set(value: Value) -> bool {
    matches!(value.kind(), Kind::Set | Kind::FrozenSet)
}

fn is_container(value: Value) -> bool {
    is_row(value) || is_set(value) || matches!(value.kind(), Kind::Dict | Kind::View)
}

impl Machine<'_> {
    pub(super) fn verdict(&mut self) -> Checked<Verdict> {
        if self.is_turning() {
            return self.turn_over();
        }
        self.check_gathering()?;
        let op = self.frame().op();
        if matches!(op, Op::Return { .. }) && self.frames.len() == self.root + 1 {
            self.note_cards_never_drawn();
        }
        match op {
            Op::Move { .. } | Op::Const { .. } | Op::CheckBound { .. } | Op::LoadGlobal { .. } => {
                return Ok(Verdict::Untouched);
            }
            Op::NewCell { .. } | Op::LoadCell { .. } | Op::StoreCell { .. } | Op::MakeFunction { .. } => {
                return Ok(Verdict::Untouched);
            }
            Op::Jump { .. } | Op::Loop { .. } | Op::Yield { .. } | Op::Returned { .. } | Op::Drop => {
                return Ok(Verdict::Untouched);
            }
            Op::Build { shape: BuildKind::Tuple | BuildKind::List, .. } => return Ok(Verdict::Untouched),
            Op::Return { .. } if self.frames.len() > self.root + 1 => return Ok(Verdict::Untouched),
            Op::Return { .. } if self.forgetting.demand == Demand::Nothing => return Ok(Verdict::Untouched),
            _ if self.alike().findings.has_thin_list()
                && let Some(verdict) = self.check_thin(op)? =>
            {
                return Ok(verdict);
            }
            Op::Call { callee, .. } | Op::CallNative { native: callee, .. } => {
                return self.check_call(Some(callee));
            }
            Op::CallMethod { .. } => return self.check_call(None),
            Op::Pick { kind, options, weights, .. } if !self.meets_forgotten() => {
                let (options, weights) = (self.seen(options)?, self.seen(weights)?);
                return self.check_pick(kind, options, weights);
            }
            _ => {}
        }
        if !self.may_meet_token() || self.meets_forgotten() {
            return Ok(Verdict::Untouched);
        }
        let read = |machine: &Self, operand: Operand| operand.read(machine.registers());
        match op {
            Op::ForNext { state, .. } => {
                self.check_in_order(read(self, state.into())).map(|()| Verdict::Untouched)
            }
            Op::Append { target, .. } if read(self, target.into()).is(Kind::List) => Ok(Verdict::Untouched),
            Op::Append { target, item, .. } => {
                self.seen(item).and_then(|key| self.check_key(read(self, target.into()), key))
            }
            Op::GetItem { container, key, .. } => self.check_item(container, key, false),
            // A field is only moved, and a property is a call.
            Op::GetAttribute { object, .. } | Op::SetAttribute { object, .. }
                if self.seen(object)?.is_made() =>
            {
                Ok(if self.heap.has_nature(read(self, object), Nature::PROXY) {
                    self.check_opaque()?
                } else {
                    Verdict::Untouched
                })
            }
            Op::SetItem { container, key, value } if self.seen(key)?.is(Kind::Slice) => {
                let [list, slice, items] = [self.seen(container)?, self.seen(key)?, self.seen(value)?];
                self.check_set_slice(list, slice, items)
            }
            Op::SetItem { container, key, .. } | Op::DeleteItem { container, key } => {
                self.check_item(container, key, true)
            }
            Op::Build { shape: BuildKind::Dict, items, .. } => {
                let keys = self.frame().code.list(items).iter().step_by(2);
                let keys = keys.map(|&key| self.seen(key)).collect::<Checked<Values>>()?;
                self.check_equality(&keys, &keys)
            }
            _ => self.see_all(0).and_then(|values| self.check_seen(op, &values)),
        }
    }

    /// The rules for instructions that look at all their operands.
    fn check_seen(&mut self, op: Op, values: &[Value]) -> Checked<Verdict> {
        let is_sequence = |value: Value| matches!(value.kind(), Kind::List | Kind::Tuple | Kind::Record);
        match (op, values) {
            (Op::JumpIf { .. } | Op::Not { .. } | Op::GetAttribute { .. }, &[a]) if is_container(a) => {
                Ok(Verdict::Perform)
            }
            (Op::Is { .. }, &[a, b])
                if [a, b].iter().any(|it| *it == Value::NONE || it.kind().is_mutable()) =>
            {
                Ok(Verdict::Perform)
            }
            (Op::Compare { op, .. } | Op::JumpIfCompare { op, .. }, &[a, b]) => match op {
                _ if is_set(a) && is_set(b) => self.check_sets(a, b),
                CompareOp::Equal | CompareOp::NotEqual if !a.is(Kind::View) && !b.is(Kind::View) => {
                    self.check_equality(&[a], &[b])
                }
                _ => self.check_opaque(),
            },
            (
                Op::Subtract { .. } | Op::Binary { op: BinaryOp::And | BinaryOp::Or | BinaryOp::Xor, .. },
                &[a, b],
            ) if is_set(a) && is_set(b) => self.check_sets(a, b),
            (Op::In { .. }, &[container, item]) => self.check_holds(container, item),
            (Op::Add { in_place: true, .. }, &[list, more]) if list.is(Kind::List) => {
                self.check_extend(list, more)
            }
            (Op::Add { .. }, &[a, b]) if is_sequence(a) && is_sequence(b) => {
                self.joint_order(&[a, b]).map(Verdict::Inherit)
            }
            (Op::Binary { op: BinaryOp::Multiply, .. }, &[row, times] | &[times, row])
                if is_sequence(row) && times.is_small() =>
            {
                self.joint_order(&[row]).map(Verdict::Inherit)
            }
            (Op::GetSlice { .. }, &[row, Value::NONE, Value::NONE, Value::NONE]) if is_sequence(row) => {
                Ok(Verdict::Inherit(self.order_of(row)))
            }
            (Op::GetSlice { .. }, [row, bounds @ ..]) if is_sequence(*row) => {
                self.lay_bare(bounds).and_then(|()| self.check_in_order(*row)).map(|()| Verdict::Perform)
            }
            (Op::Unpack { .. }, &[source]) if source.is_object() => {
                self.check_in_order(source).map(|()| Verdict::Perform)
            }
            (Op::ForStart { state, .. }, &[source]) => self.check_loop(state, source),
            (Op::Build { shape: BuildKind::Set, .. }, _) => self.check_equality(values, values),
            (Op::CallSpread { .. }, [arguments, keywords @ .., callee]) if self.is_open_function(*callee) => {
                self.check_in_order(*arguments)
                    .and_then(|()| self.lay_bare(keywords))
                    .map(|()| Verdict::Untouched)
            }
            (Op::Intrinsic { which: ways_compile::bytecode::Intrinsic::UpTo, .. }, _) => Err(self.give_up()),
            (Op::Intrinsic { .. } | Op::CallSpread { .. } | Op::Return { .. }, _) => {
                self.lay_bare_with_code(values).map(|()| Verdict::Untouched)
            }
            _ => self.check_opaque(),
        }
    }

    /// Whether it is one whose instructions the rules will see, and whose cards can be drawn.
    pub(super) fn is_open_function(&self, callee: Value) -> bool {
        callee.is(Kind::Function) && self.code_of(callee).role != Role::Cached
    }

    fn any_operand(&self, test: impl Fn(Value) -> bool) -> bool {
        let (frame, mut any) = (self.frame(), false);
        frame.op().reads(frame.code, |operand| any |= test(operand.read(self.registers())));
        any
    }

    pub(super) fn may_meet_token(&self) -> bool {
        matches!(self.frame().op(), Op::Intrinsic { .. })
            || self.any_operand(|value| {
                Token::of(value).is_some() || value.is_object() && !self.heap.is_fixed(value)
            })
    }

    /// The rules for forgotten values then take the instruction over, and look at nothing.
    pub(super) fn meets_forgotten(&self) -> bool {
        self.any_operand(|value| value.kind() == Kind::Unknown)
    }

    /// An operand's value, with its face up.
    pub(super) fn seen(&mut self, operand: Operand) -> Checked<Value> {
        if let Some(reg) = operand.reg().filter(|_| is_hidden(&self.heap, operand.read(self.registers()))) {
            self.look_at(reg)?;
        }
        Ok(operand.read(self.registers()))
    }

    /// The values of all the operands, with their faces up but for so many at the end.
    pub(super) fn see_all(&mut self, unseen: usize) -> Checked<Values> {
        let (frame, mut operands) = (self.frame(), smallvec::SmallVec::<[Operand; 8]>::new());
        frame.op().reads(frame.code, |operand| operands.push(operand));
        operands[..operands.len().saturating_sub(unseen)]
            .iter()
            .try_for_each(|&operand| self.seen(operand).map(drop))?;
        Ok(operands.iter().map(|operand| operand.read(self.registers())).collect())
    }

    /// The rule for an instruction that could tell any token.
    pub(super) fn check_opaque(&mut self) -> Checked<Verdict> {
        let values = self.see_all(0)?;
        let found = match self.findings(&values)? {
            found if found.lost.is_none() => self.look_inside(&values)?,
            found => found,
        };
        match (found.lost, found.name) {
            (Some(blame), _) => Err(self.order_matters(blame)),
            (_, None) => Ok(Verdict::Untouched),
            (_, Some(name))
                if found.is_name_buried || !self.is_pure() || values.iter().any(|it| it.is_stand_in()) =>
            {
                Err(AlikeLesson::Dissolve(name.block).into())
            }
            _ => {
                let regs = Vec::from_iter(self.operands().into_iter().map(|(reg, _)| reg));
                self.try_all_members(&regs)
            }
        }
    }

    pub(super) fn check_equality(&mut self, left: &[Value], right: &[Value]) -> Checked<Verdict> {
        self.look_inside(left).and_then(|_| self.look_inside(right))?;
        self.check_meeting(Side::loose(left), Side::loose(right))
    }

    pub(super) fn keys_of(&self, table: Value) -> Vec<Value> {
        self.heap.table_entries(table).map(|(key, _)| key).collect()
    }

    pub(super) fn check_sets(&mut self, a: Value, b: Value) -> Checked<Verdict> {
        let (left, right) = (self.keys_of(a), self.keys_of(b));
        self.check_meeting(Side::of(a, &left), Side::of(b, &right))
    }

    /// The rule for looking a key up in a set or a dict, and perhaps putting it there.
    pub(super) fn check_key(&mut self, table: Value, key: Value) -> Checked<Verdict> {
        let found = self.look_inside(&[key])?;
        let is_default = table.is(Kind::Dict) && self.heap.dict_flavour(table) == DictFlavour::Default;
        match self.heap.is_fixed(table) {
            true if found.are_none() => return Ok(Verdict::Untouched),
            // A table from the top level may be large, and this way it is gone through only once.
            true if found.lost.is_none() && !found.is_name_buried && !is_default && self.is_pure() => {
                return self.check_opaque();
            }
            _ => {}
        }
        let keys = self.keys_of(table);
        self.check_meeting(Side::of(table, &keys), Side::loose(&[key]))
    }

    fn check_holds(&mut self, container: Value, item: Value) -> Checked<Verdict> {
        match container.kind() {
            Kind::Set | Kind::FrozenSet | Kind::Dict => self.check_key(container, item),
            Kind::Generator => Ok(Verdict::Untouched),
            // The search ends at the first card that fits.
            _ if self.has_hidden_item(container) && self.order_of(container) == Order::Known => {
                self.hand_over("_contains", &[container, item])
            }
            Kind::List | Kind::Tuple | Kind::Record | Kind::Deque | Kind::View => {
                self.check_search(container, item)
            }
            _ => self.check_opaque(),
        }
    }

    /// The rule for comparing a value with each item of a container.
    pub(super) fn check_search(&mut self, container: Value, item: Value) -> Checked<Verdict> {
        self.look_inside(&[item])?;
        let items = self.items_in_any_order(container)?;
        self.check_meeting(Side::of(container, &items), Side::loose(&[item]))
    }

    /// Has a function of the prelude do what the current instruction does.
    pub(super) fn hand_over(&mut self, function: &str, arguments: &[Value]) -> Checked<Verdict> {
        Ok(Verdict::Stepped(self.call(self.prelude_function(function), arguments, &[])?))
    }

    fn check_item(&mut self, container: Operand, key: Operand, writes: bool) -> Checked<Verdict> {
        let container = self.seen(container)?;
        if !writes && is_card(&self.heap, key.read(self.registers())) {
            self.check_random_position(container, key.read(self.registers()), false)?;
        }
        let (operand, key) = (key, self.seen(key)?);
        if container.is(Kind::Dict) {
            return self.check_key(container, key);
        } else if !is_row(container) {
            return self.check_opaque();
        } else if matches!(self.frame().op(), Op::DeleteItem { .. }) {
            self.lay_bare(&[key])?;
        } else if let Some(verdict) = self.check_named_position(container, key, writes)? {
            return Ok(verdict);
        }
        self.check_in_order(container)?;
        match operand.reg().filter(|_| Name::of(key).is_some() && !writes) {
            Some(reg) => self.try_all_members(&[reg]),
            None => self.lay_bare(&[key]).map(|()| Verdict::Perform),
        }
    }

    fn check_set_slice(&mut self, list: Value, slice: Value, items: Value) -> Checked<Verdict> {
        self.lay_bare(&[slice])?;
        if !list.is(Kind::List) || items.is(Kind::Generator) {
            return self.check_opaque();
        } else if self.heap.payload(slice).iter().all(|&bound| bound == Value::NONE) {
            let order = self.joint_order(&[items])?;
            self.heap.check_writable(list)?;
            self.set_order(list, order);
        } else {
            [list, items].into_iter().try_for_each(|part| self.check_in_order(part))?;
        }
        Ok(Verdict::Perform)
    }

    pub(super) fn check_extend(&mut self, list: Value, more: Value) -> Checked<Verdict> {
        self.check_not_by_name(list)?;
        let order = self.joint_order(&[more, list])?;
        self.heap.check_writable(list)?;
        self.set_order(list, order);
        Ok(Verdict::Perform)
    }
}
