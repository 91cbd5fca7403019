//! Objects and arrays in a key. A field that can change is a slot, as a cell is, so the walk may forget or fold it.

use ways_runtime::classes::{Nature, class};
use ways_runtime::objects::{DictFlavour, Element};
use ways_runtime::{ExceptionType, Fault, Heap, Kind, MAX_NESTING, Outcome, Value};

use super::format::{HASHED, OBJECT, put_number};
use super::writer::Written;
use super::{Purpose, Reader, Slot, Writer};

/// Whether the hash of a key may need a special method, or a field that is forgotten or not yet read.
fn is_hard_to_hash(heap: &Heap, key: Value, depth: u32) -> bool {
    let is_hard = |&part: &Value| part.is_object() && is_hard_to_hash(heap, part, depth + 1);
    match key.kind() {
        _ if depth > MAX_NESTING || heap.has_nature(key, Nature::OWN_HASH) => true,
        Kind::Instance => heap.has_nature(key, Nature::HASHED_BY_FIELDS),
        Kind::Tuple | Kind::Record | Kind::Struct => heap.payload(key).iter().any(is_hard),
        Kind::FrozenSet => heap.table_entries(key).any(|(member, _)| is_hard(&member)),
        _ => false,
    }
}

impl Writer<'_, '_> {
    pub(super) fn instance(&mut self, instance: Value, depth: u32) -> Written {
        let heap = &self.machine.heap;
        if self.purpose == Purpose::Canonical {
            let message = format!("up_to cannot compare objects of the class `{}`", heap.type_name(instance));
            return Err(Fault::refuse(ExceptionType::TypeError, message).help(FOR_UP_TO).into());
        }
        let (payload, variables) = (heap.payload(instance), heap.field_variables(instance));
        self.tagged(OBJECT + Kind::Instance as u8, payload.len() as u64);
        put_number(self.out, heap.detail(instance).into());
        self.value(payload[0], depth)?;
        for (&field, variable) in payload[1..].iter().zip(variables) {
            self.cell_content(field, variable.as_size() as u32, depth)?;
        }
        payload[1 + variables.len()..].iter().try_for_each(|&field| self.value(field, depth))
    }

    /// With one spelling for all that are equal.
    pub(super) fn canonical_struct(&mut self, object: Value, depth: u32) -> Written {
        let (heap, tag) = (&self.machine.heap, OBJECT + Kind::Struct as u8);
        if heap.unwrapped(object) != object {
            return self.value(heap.unwrapped(object), depth);
        } else if let Some(number) = heap.as_decimal(object) {
            return self.exact_number(number.exact(), heap.as_float(heap.field(object, 1)));
        }
        self.tagged(tag, heap.detail(object).into());
        self.value(heap.field(object, 0), depth)?;
        match heap.has_nature(object, Nature::EQUAL_BY_FIELDS) {
            true => self.values(tag, &heap.listed_fields(object, class::COMPARED)?, depth),
            false => self.values(tag, &heap.payload(object)[1..], depth),
        }
    }

    pub(super) fn array(&mut self, array: Value) {
        let heap = &self.machine.heap;
        self.tagged(OBJECT + Kind::Array as u8, heap.packed(array).len() as u64);
        self.out.push(heap.detail(array) as u8);
        self.out.extend_from_slice(heap.packed(array));
    }

    /// Whether the reader could not work out the hashes of a set's or a dict's keys.
    #[inline]
    pub(super) fn needs_hashes(&self, table: Value) -> bool {
        let heap = &self.machine.heap;
        (heap.usage.has_hooks || !heap.top_level_classes().is_empty())
            && self.purpose != Purpose::Canonical
            && heap.table_entries(table).any(|(key, _)| key.is_object() && is_hard_to_hash(heap, key, 0))
    }

    pub(super) fn hashed_table(&mut self, table: Value, depth: u32) -> Written {
        let (heap, is_dict) = (&self.machine.heap, table.is(Kind::Dict));
        self.tagged(HASHED, heap.table_length(table) as u64);
        self.out.extend([table.kind() as u8, heap.dict_flavour(table) as u8]);
        self.value(if is_dict { heap.dict_factory(table) } else { Value::NONE }, depth)?;
        let entries = if is_dict { heap.hashed_entries(table).collect() } else { heap.sorted_entries(table) };
        entries.into_flattened().into_iter().try_for_each(|word| self.value(word, depth))
    }
}

const FOR_UP_TO: &str =
    "make it a `@dataclass` without an `__eq__` of its own, or give up_to a tuple of its fields";

impl Reader<'_> {
    pub(super) fn fill_instance(&mut self, instance: Value) -> Outcome<()> {
        self.value().map(|class| self.heap.set_field(instance, 0, class))?;
        for position in 1..self.heap.payload(instance).len() {
            let field = match self.heap.field_variables(instance).get(position - 1) {
                Some(variable) => self.slot(Slot::cell(variable.as_size() as u32).within(self.context))?,
                None => self.value()?,
            };
            self.heap.set_field(instance, position, field);
        }
        Ok(())
    }

    pub(super) fn array(&mut self, length: usize) -> Outcome {
        let (code, content);
        (code, self.bytes) = (self.bytes[0], &self.bytes[1..]);
        (content, self.bytes) = self.bytes.split_at(length);
        let buffer = self.heap.bytes(content)?;
        Ok(self.heap.array_over(if code == 0 { Element::Byte } else { Element::Code(code) }, buffer))
    }

    pub(super) fn hashed_table(&mut self, length: usize) -> Outcome {
        let (kind, flavour) = (Kind::ALL[self.number()], DictFlavour::ALL[self.number()]);
        let table = self.heap.table_with(kind, flavour, Value::NONE, length + 1);
        self.noted(table);
        self.value().map(|factory| self.heap.set_dict_factory(table, factory))?;
        for _ in 0..length {
            let entry = [self.value()?, self.value()?, self.value()?];
            self.heap.add_entry(table, entry);
        }
        Ok(table)
    }
}
