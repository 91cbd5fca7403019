//! Keeps lost orders right: what goes through a bag must give the same in any order.

use ways_runtime::classes::{Nature, class};
use ways_runtime::{Kind, Value, iterate};

use super::plan::AlikeLesson;
use super::tokens::{Blame, Name, Order, is_row, noted_order};
use super::{Checked, Hitch};
use crate::keys::Slot;
use crate::{Machine, StepError};

impl Machine<'_> {
    #[cold]
    pub(super) fn order_matters(&self, blame: Blame) -> Hitch {
        Hitch::Lesson(match blame {
            Blame::Place(number) => AlikeLesson::Ordered(self.alike().findings.places()[number]),
            Blame::Block(block) => AlikeLesson::Dissolve(block),
        })
    }

    /// What is known of the order in which a container gives its items. A set gives them sorted, which names are not.
    pub(super) fn order_of(&self, value: Value) -> Order {
        let heap = &self.heap;
        match value.kind() {
            _ if !value.is_object() || heap.is_fixed(value) => Order::Known,
            Kind::View => noted_order(heap, heap.field(value, 0)),
            Kind::Set | Kind::FrozenSet => {
                let name = heap.table_entries(value).find_map(|(member, _)| self.name_in_key(member));
                name.map_or(Order::Known, |name| Order::Lost(Blame::Block(name.block)))
            }
            _ => noted_order(heap, value),
        }
    }

    fn name_in_key(&self, key: Value) -> Option<Name> {
        match key.kind() {
            Kind::Tuple | Kind::Record | Kind::Struct => {
                self.heap.payload(key).iter().find_map(|&item| self.name_in_key(item))
            }
            Kind::FrozenSet => self.heap.table_entries(key).find_map(|(member, _)| self.name_in_key(member)),
            _ => Name::of(key),
        }
    }

    /// The rule for going through a container, or for going on with an iterator, whose sources may have become bags since.
    pub(super) fn check_in_order(&self, value: Value) -> Checked {
        if value.is(Kind::Iterator) {
            let is_source = |field: &&Value| field.is_object() && !field.is(Kind::Buffer);
            return self.heap.payload(value).iter().filter(is_source).try_for_each(|&field| {
                let sources = if field.is(Kind::Tuple) { self.heap.items(field) } else { &[] };
                sources
                    .iter()
                    .chain([&field])
                    .filter(is_source)
                    .try_for_each(|&source| self.check_in_order(source))
            });
        }
        match (Name::of(value), self.order_of(value).blame()) {
            (Some(name), _) => Err(AlikeLesson::Dissolve(name.block).into()),
            (_, Some(blame)) => Err(self.order_matters(blame)),
            _ => Ok(()),
        }
    }

    /// The order of a container that has the items of these, in turn.
    pub(super) fn joint_order(&self, parts: &[Value]) -> Checked<Order> {
        let mut joint = Order::Known;
        for &part in parts {
            match self.order_of(part) {
                Order::Known => self.check_in_order(part)?,
                order => joint = order.blame().map_or(joint, Order::Lost),
            }
        }
        Ok(joint)
    }

    /// The rule for changing the length of a list, which would move what lies by name.
    pub(super) fn check_not_by_name(&self, list: Value) -> Checked {
        if let Order::ByName(block) = self.order_of(list) {
            Err(AlikeLesson::Dissolve(block).into())
        } else {
            Ok(())
        }
    }

    /// Whether they are all integers, all strings, all truths, all members of an `Enum`, or all tuples or frozen objects of one
    /// shape of those, so that equal ones are the same.
    pub(super) fn are_plain(&self, values: &[Value]) -> bool {
        let shape = |value: Value| self.shape_of(value, 0);
        let first = values.first().map(|&first| shape(first));
        first.is_none_or(|first| first.is_some() && values.iter().all(|&value| shape(value) == first))
    }

    fn is_told_by_all_fields(&self, value: Value) -> bool {
        let heap = &self.heap;
        let are_all_compared = || {
            heap.listed_fields(value, class::COMPARED)
                .is_ok_and(|it| it.len() + 1 == heap.payload(value).len())
        };
        !heap.has_nature(value, Nature::OWN_COMPARISON)
            && (!value.is(Kind::Struct)
                || heap.has_nature(value, Nature::EQUAL_BY_FIELDS) && are_all_compared())
    }

    /// Whether comparing the value by size may fail, or not, depending on what it meets first.
    pub(super) fn may_lack_order(&self, value: Value) -> bool {
        let is_unordered =
            |it: Value| it.is(Kind::Struct) && !self.heap.has_nature(it, Nature::ORDERED_BY_FIELDS);
        value.is_object()
            && (is_unordered(value) || self.heap.children(value).iter().any(|&it| is_unordered(it)))
    }

    fn shape_of(&self, value: Value, depth: u32) -> Option<u128> {
        let member = Name::of(value).map(|name| &self.alike_plan().blocks[name.block].members[name.index]);
        match (member, value.kind()) {
            (Some(super::plan::Atom::Word(word)), _) => self.shape_of(*word, depth),
            (Some(_), _) | (_, Kind::Str) => Some(1),
            (_, Kind::Int | Kind::BigInt) => Some(2),
            (_, Kind::Bool) => Some(3),
            (_, Kind::Struct) if self.heap.has_nature(value, Nature::ENUM) => {
                Some(0).filter(|_| !self.heap.has_nature(value, Nature::PROXY | Nature::OWN_COMPARISON))
            }
            (_, Kind::Tuple | Kind::Record | Kind::Struct)
                if self.is_told_by_all_fields(value)
                    && depth == 0
                    && noted_order(&self.heap, value) == Order::Known =>
            {
                let start = if !value.is(Kind::Tuple) {
                    u128::from(self.heap.field(value, 0).bits()) << 2 | 1
                } else {
                    4
                };
                let mut items = self.heap.payload(value).iter().skip(usize::from(!value.is(Kind::Tuple)));
                items.try_fold(start, |shape: u128, &item| {
                    shape.checked_mul(4)?.checked_add(self.shape_of(item, 1)?)
                })
            }
            _ => None,
        }
    }

    /// The items of a container that is about to be read whole and in any order, with their faces up.
    pub(super) fn items_in_any_order(&mut self, container: Value) -> Checked<Vec<Value>> {
        if Name::of(container).is_some() || container.is(Kind::Iterator) {
            self.lay_bare(&[container])?;
        }
        self.draw_as_bag(container);
        self.look_inside(&[container])?;
        let items = match container.kind() {
            _ if is_row(container) => self.heap.items(container).to_vec(),
            Kind::Set | Kind::FrozenSet | Kind::Dict | Kind::View | Kind::Str | Kind::Range => {
                let length = ways_runtime::ops::length(&self.heap, container).ok().filter(|&it| it < 1 << 20);
                length.ok_or_else(|| self.give_up())?;
                iterate::collect(&mut self.heap, container)?
            }
            _ => Vec::new(),
        };
        match self.order_of(container).blame() {
            Some(blame) if !self.are_plain(&items) => Err(self.order_matters(blame)),
            _ => Ok(items),
        }
    }

    /// Guesses that the order of a row does not matter, as all its cards are about to be drawn.
    pub(super) fn draw_as_bag(&mut self, row: Value) {
        if matches!(row.kind(), Kind::List | Kind::Tuple)
            && self.has_hidden_item(row)
            && self.order_of(row) == Order::Known
            && let Some(blame) = self.guess_here()
        {
            self.set_order(row, Order::Lost(blame));
        }
    }

    /// Guesses that the order of a list or a dict in a slot does not matter, as a key is about to be written.
    pub(crate) fn guess_bag(&mut self, value: Value, slot: Slot) {
        let heap = &self.heap;
        let is_fit = match value.kind() {
            Kind::List | Kind::Dict if heap.is_fixed(value) || noted_order(heap, value) != Order::Known => {
                false
            }
            Kind::List => {
                heap.items(value).len() > 1 && heap.items(value).iter().all(|&item| self.is_inert(item))
            }
            Kind::Dict => {
                heap.table_length(value) > 1 && heap.table_entries(value).all(|(_, item)| self.is_inert(item))
            }
            _ => false,
        };
        if is_fit && let Some(blame) = self.guess_at_place(slot) {
            self.set_order(value, Order::Lost(blame));
        }
    }

    /// The rule for what could tell any token: no card, name or bag may be left in these values.
    pub(super) fn lay_bare(&mut self, values: &[Value]) -> Checked {
        let found = self.findings(values)?;
        found.lost.map_or(Ok(()), |blame| Err(self.order_matters(blame)))?;
        let found = self.look_inside(values)?;
        found.lost.map_or(Ok(()), |blame| Err(self.order_matters(blame)))?;
        found.name.map_or(Ok(()), |name| Err(AlikeLesson::Dissolve(name.block).into()))
    }

    /// The same for what may be run elsewhere, so that what its code holds counts too.
    pub(super) fn lay_bare_with_code(&mut self, values: &[Value]) -> Checked {
        let held = self.heap.reachable(values, |object| !self.heap.is_fixed(object));
        self.work += held.len() as u64;
        for object in held.into_iter().filter(|it| matches!(it.kind(), Kind::Function | Kind::Generator)) {
            for field in 0..self.heap.payload(object).len() {
                let face = self.face_of(self.heap.field(object, field))?;
                self.heap.set_field(object, field, face);
                self.lay_bare(&[face])?;
            }
        }
        self.lay_bare(values)
    }
}

impl From<crate::Halt> for Hitch {
    fn from(halt: crate::Halt) -> Hitch {
        Hitch::Failed(StepError::Halt(halt))
    }
}
