//! Changes to objects. All threads share one heap, so a change that only some runs make becomes a selection
//! between the new content and the old.

use ways_runtime::library::{self, Effect};
use ways_runtime::objects::DictFlavour;
use ways_runtime::ops::{self, BinaryOp};
use ways_runtime::{Kind, Value};

use super::logic::Truth;
use super::operation::Operation;
use super::ragged::Entry;
use super::terms::{Term, is_symbol};
use super::{Snag, Traced, Tracer};

const UNSURE: Snag = Snag::Stuck("unknowns decide whether or how this changes a container");

impl Tracer<'_, '_, '_> {
    pub(super) fn load_cell(&mut self, cell: Value) -> Traced {
        if is_symbol(cell) {
            return Err(Snag::Stuck("unknowns decide which variable this is"));
        }
        match self.narrowed(self.machine.heap.field(cell, 0)) {
            forgotten if forgotten.is_stand_in() => {
                Err(Snag::Hopeless("it reads a variable of an outer question"))
            }
            value => self.bound(value),
        }
    }

    pub(super) fn store_cell(&mut self, cell: Value, value: Value) -> Traced<()> {
        if is_symbol(cell) {
            return Err(Snag::Stuck("unknowns decide which variable this is"));
        }
        self.machine.heap.check_writable(cell)?;
        let here = self.here_for(cell)?;
        let value = self.select(here, value, self.machine.heap.field(cell, 0))?;
        self.machine.heap.set_field(cell, 0, value);
        Ok(())
    }

    /// Whether the value itself may be a list or the like.
    pub(super) fn may_be_mutable(&self, value: Value) -> bool {
        match self.term(value) {
            Some(Term::Among(among)) => among.values.iter().any(|&case| self.may_be_mutable(case)),
            Some(Term::Deferred(deferred)) => deferred.may_be_mutable,
            Some(_) => false,
            None => value.is_object() && value.kind().is_mutable(),
        }
    }

    fn grows_when_read(&self, container: Value) -> bool {
        container.is(Kind::Dict) && self.machine.heap.dict_flavour(container) == DictFlavour::Default
    }

    pub(super) fn changes(&self, operation: &Operation, operands: &[Value]) -> bool {
        match (operation, operands) {
            (Operation::SetItem | Operation::DeleteItem | Operation::Append, _) => true,
            // No container can be combined with a number, except to repeat it.
            (&Operation::InPlace(op), &[a, b]) => {
                self.may_be_mutable(a) && (op == BinaryOp::Multiply || !self.is_integer(b))
            }
            (Operation::Item, &[container, _]) => {
                self.grows_when_read(container) && !self.machine.heap.is_outside(container)
            }
            (&Operation::Method(attribute, _), &[receiver, ..]) => {
                let mut methods = self.machine.program.attributes[attribute as usize].1.all();
                is_symbol(receiver)
                    && self.may_be_mutable(receiver)
                    && methods.any(|it| it.effect != Effect::Reads)
            }
            _ => operation.native_call(operands).is_some_and(|(native, ..)| native.effect != Effect::Reads),
        }
    }

    pub(super) fn change(&mut self, operation: &Operation, operands: &[Value]) -> Traced {
        let (name, arguments) = match operation.native_call(operands) {
            Some((_, [], _)) => return Err(Snag::Fails),
            Some((native, positional, [])) => (native.name, positional),
            Some((_, positional, _)) => ("", positional),
            None => ("", operands),
        };
        let target = arguments[0];
        if let (&Operation::InPlace(op), true) = (operation, self.is_deferred(target)) {
            let number = self.as_integer(target)?;
            return if self.is_integer(number) { self.binary(op, number, operands[1]) } else { Err(UNSURE) };
        } else if is_symbol(target) {
            return self.by_cases(operation, operands)?.ok_or(UNSURE);
        } else if !target.is_object() || !target.kind().is_mutable() {
            return Err(Snag::Fails);
        }
        let here = self.here_for(target)?;
        if here == Truth::ALWAYS && self.is_plain_sailing(operation, operands) {
            return self.perform(operation, operands);
        }
        self.machine.heap.check_writable(target)?;
        if self.ragged.get(&target).is_some_and(|ragged| ragged.is_tally) {
            return Err(UNSURE);
        }
        let (is_list, is_set) = (target.is(Kind::List), target.is(Kind::Set));
        match (operation, name, arguments) {
            (Operation::Item, _, &[dict, key]) => self.read_default(dict, key),
            (Operation::SetItem, ..) => self.set_item(operands, here),
            (Operation::Append, _, &[dict, key, value]) if dict.is(Kind::Dict) => {
                self.write_entry(dict, key, value, here)
            }
            (Operation::Append, _, &[_, item, _]) | (_, "list.append" | "set.add", &[_, item])
                if is_list || is_set =>
            {
                self.add_entries(target, vec![Entry::new(Truth::ALWAYS, item)], here)
            }
            (Operation::InPlace(BinaryOp::Add), _, &[_, more]) if is_list => {
                self.extend(target, more, here).map(|_| target)
            }
            (Operation::InPlace(BinaryOp::Or), _, &[_, more]) if is_set && self.is_set(more) => {
                self.extend(target, more, here).map(|_| target)
            }
            (Operation::InPlace(BinaryOp::Subtract), _, &[_, others]) if is_set && self.is_set(others) => {
                for other in self.candidates_of(others)?.ok_or(UNSURE)? {
                    let here = self.all([here, other.present])?;
                    self.remove(target, other.item, here)?;
                }
                Ok(target)
            }
            (_, "list.extend" | "set.update", &[_, more]) => self.extend(target, more, here),
            (_, "list.remove" | "set.remove" | "set.discard", &[_, item]) if is_list || is_set => {
                let is_there = self.remove(target, item, here)?;
                self.fails_if(if name == "set.discard" { Truth::NEVER } else { !is_there })
                    .map(|()| Value::NONE)
            }
            (_, "list.sort", &[list]) if here == Truth::ALWAYS && self.is_sequence(list) => {
                let items = self.machine.heap.items(list).to_vec();
                let sorted = self.sorted(&items)?.ok_or(UNSURE)?;
                self.machine.heap.list_splice(list, 0..sorted.len(), &sorted)?;
                Ok(Value::NONE)
            }
            _ => Err(UNSURE),
        }
    }

    fn set_item(&mut self, operands: &[Value], here: Truth) -> Traced {
        let (target, key, value) = (operands[0], operands[1], operands[2]);
        let has_slots = self.has_known_shape(target) && ops::length(&self.machine.heap, target)? > 0;
        if has_slots && self.is_known(key) && !key.is(Kind::Slice) {
            let heap = &mut self.machine.heap;
            let old = if target.is(Kind::Dict) {
                heap.table_get(target, key)?
            } else {
                Some(ops::get_item(heap, target, key)?)
            };
            if let Some(old) = old {
                let value = self.select(here, value, old)?;
                return self.perform(&Operation::SetItem, &[target, key, value]);
            }
        } else if has_slots && is_symbol(key) {
            let key = self.as_integer(key)?;
            if let Some(done) = self.by_cases(&Operation::SetItem, &[target, key, value])? {
                return Ok(done);
            }
        }
        if target.is(Kind::Dict) { self.write_entry(target, key, value, here) } else { Err(UNSURE) }
    }

    fn write_entry(&mut self, dict: Value, key: Value, value: Value, here: Truth) -> Traced {
        let item = self.as_key(key)?.ok_or(UNSURE)?;
        self.entries_mut(dict).push(Entry { present: here, item, value });
        Ok(Value::NONE)
    }

    /// The value, if it can certainly be hashed.
    pub(super) fn as_key(&mut self, value: Value) -> Traced<Option<Value>> {
        let value = self.as_integer(value)?;
        if self.is_known(value) {
            ops::hash(&self.machine.heap, value)?;
        }
        Ok((!self.holds_mutable(value)).then_some(value))
    }

    /// Reads a `defaultdict`, which adds the key if it is missing.
    fn read_default(&mut self, dict: Value, key: Value) -> Traced {
        let (is_there, found) = self.look_up(dict, key)?;
        if let (Truth::ALWAYS, Some(found)) = (is_there, found) {
            return Ok(found);
        } else if Some(self.machine.heap.dict_factory(dict)) != library::find("", "int") {
            return Err(UNSURE);
        }
        let here = self.here_for(dict)?;
        let is_added = self.all([here, !is_there])?;
        self.write_entry(dict, key, Value::ZERO, is_added)?;
        self.select(is_there, found.unwrap_or(Value::ZERO), Value::ZERO)
    }

    fn extend(&mut self, target: Value, more: Value, here: Truth) -> Traced {
        ways_runtime::iterate::check_not_lazy(&[more])?;
        let more = self.listed(more)?;
        let entries = if target.is(Kind::List) { self.items_of(more)? } else { self.candidates_of(more)? };
        self.add_entries(target, entries.ok_or(UNSURE)?, here)
    }

    fn add_entries(&mut self, target: Value, mut entries: Vec<Entry>, here: Truth) -> Traced {
        for entry in &mut entries {
            entry.present = self.all([here, entry.present])?;
            if target.is(Kind::Set) {
                entry.item = self.as_key(entry.item)?.ok_or(UNSURE)?;
            }
        }
        if self.is_sequence(target) && entries.iter().all(Entry::is_certain) {
            entries.iter().try_for_each(|entry| self.machine.heap.list_push(target, entry.item))?;
        } else {
            self.entries_mut(target).extend(entries);
        }
        Ok(Value::NONE)
    }

    /// Takes the item out of a set, or its first occurrence out of a list, and says when it was there.
    fn remove(&mut self, target: Value, item: Value, here: Truth) -> Traced<Truth> {
        let mut entries = self.stored_entries(target);
        let (mut seen, mut different) = (Truth::NEVER, hashbrown::HashSet::new());
        let is_word = |item: Value| item.is_small() || item.is_short_str();
        let may_repeat =
            target.is(Kind::List) && !entries.iter().all(|it| is_word(it.item) && different.insert(it.item));
        for entry in &mut entries {
            let same = self.same(entry.item, item)?;
            let is_taken = self.all([here, same, if may_repeat { !seen } else { Truth::ALWAYS }])?;
            let is_match = self.all([entry.present, same])?;
            (entry.present, seen) = (self.all([entry.present, !is_taken])?, self.any([seen, is_match])?);
        }
        *self.entries_mut(target) = entries;
        Ok(seen)
    }
}
