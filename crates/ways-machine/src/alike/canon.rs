//! Gives one key to states that differ only in their names and in the order of their bags.
//!
//! The writer marks where the names and the items of bags lie. The names are then numbered by the company that they keep,
//! and the items sorted. Any numbering is right, so a tie or a clash of hashes only leaves two keys for one state.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;
use hashbrown::HashMap;
use ways_runtime::{Kind, Value};

use super::plan::{Atom, WIDEST_WINDOW};
use super::tokens::{
    FIRST_DRAW, Name, Order, Site, Token, card, deck, is_card, is_deck, is_drawn, noted_order,
};
use super::{Checked, Gain};
use crate::keys::format::{NOTED, OBJECT, WORD, put_number};
use crate::keys::{Purpose, Writer};
use crate::{Machine, StepError};

/// Every name takes so many bytes after its tag, so that one can be put for another.
const NAME_BYTES: usize = 5;
/// How often the names are told apart by their company, where an item holds several.
const ROUNDS: usize = 3;
/// A bag of so many items has very many orders.
const LARGE_BAG: usize = 6;
const BYTES_FOR_A_UNIT: usize = 4;

/// An item of a bag.
#[derive(Clone)]
struct Item {
    bag: usize,
    bytes: Range<usize>,
    /// Its marks among the names.
    names: Range<usize>,
    /// In a list that goes by name: whose it is.
    owner: Option<Name>,
}

#[derive(Clone, Default)]
pub(super) struct Marks {
    /// Each name, the place of its bytes, and whether that is in an item.
    names: Vec<(Name, usize, bool)>,
    items: Vec<Item>,
    bags: usize,
    is_in_item: bool,
    has_undrawn: bool,
    /// The cards that are held in more than one place.
    held_twice: Vec<Value>,
}

/// The names that can be swapped without changing the state.
#[derive(Default)]
pub(super) struct Twins {
    classes: HashMap<Name, u64>,
    held_twice: Vec<Value>,
}

impl Twins {
    pub fn class_of(&self, name: Name) -> u64 {
        self.classes.get(&name).map_or(name.block as u64, |class| Name::MOST_BLOCKS as u64 + class)
    }

    pub fn is_held_twice(&self, card: Value) -> bool {
        self.held_twice.contains(&card)
    }
}

fn put_name(bytes: &mut [u8], name: Name) {
    let bits = name.value().bits();
    for (place, byte) in bytes[..NAME_BYTES].iter_mut().enumerate() {
        *byte = (bits >> (7 * place)) as u8 & 0x7f | if place + 1 < NAME_BYTES { 0x80 } else { 0 };
    }
}

fn hashed(value: impl std::hash::Hash) -> u64 {
    FixedState::default().hash_one(value)
}

impl Machine<'_> {
    /// Whether a value's bytes mean the same wherever they lie in a key.
    pub(super) fn is_inert(&self, value: Value) -> bool {
        self.is_inert_at(value, 0)
    }

    fn is_inert_at(&self, value: Value, depth: usize) -> bool {
        let (heap, is_inert) = (&self.heap, |item| self.is_inert_at(item, depth + 1));
        match value.kind() {
            _ if !value.is_object() || value.kind().is_raw() => !heap.is_nan(value),
            _ if depth > 4 => false,
            Kind::Instance | Kind::Struct if heap.is_outside(value) => true,
            Kind::Tuple | Kind::Record | Kind::Struct | Kind::Fraction | Kind::Range => {
                heap.payload(value).iter().copied().all(is_inert)
            }
            Kind::FrozenSet => heap.table_entries(value).all(|(member, _)| is_inert(member)),
            Kind::Class => heap.is_outside(value),
            _ => {
                is_card(heap, value)
                    && self.in_key(value).is_some()
                    && is_inert(heap.field(value, card::FACE))
            }
        }
    }

    /// What a key has for a card, unless that is the card itself.
    fn in_key(&self, card: Value) -> Option<Value> {
        let (site, draw) =
            (Site(self.heap.field(card, card::SITE).as_size() as u32), self.heap.field(card, card::DRAW));
        let memory = is_drawn(&self.heap, card).then(|| self.alike_plan().memory(site))?;
        match draw.as_small().filter(|_| !memory.is_whole) {
            None => Some(self.heap.field(card, card::FACE)),
            Some(draw) => (self.run.draws - draw as u16 >= memory.window)
                .then(|| Token::Spent(site, draw as u16).value()),
        }
    }

    /// The number that a draw has once the key is read.
    fn renumbered(&self, draw: u16) -> u16 {
        FIRST_DRAW - (self.run.draws - draw).min(WIDEST_WINDOW)
    }

    pub(crate) fn clear_marks(&self) {
        let marks = &mut *self.alike().marks.borrow_mut();
        (marks.bags, marks.is_in_item, marks.has_undrawn) = (0, false, false);
        marks.names.clear();
        marks.items.clear();
        marks.held_twice.clear();
    }

    /// Rewrites the key that has just been written.
    pub(crate) fn make_canonical(&mut self, out: &mut [u8], start: usize) {
        self.work += ((out.len() - start) / BYTES_FOR_A_UNIT) as u64;
        let marks = &*self.alike().marks.borrow();
        let numbers = marks.new_numbers(out);
        marks.names.iter().for_each(|&(name, at, _)| put_name(&mut out[at..], numbers[&name]));
        let written = out.to_vec();
        let bytes = |item: &Item| &written[item.bytes.clone()];
        let mut sorted = Vec::from_iter(&marks.items);
        sorted.sort_by_key(|item| (item.bag, item.owner.map(|owner| numbers[&owner]), bytes(item)));
        // The places of a list that goes by name are filled in the order of its block.
        let mut places = Vec::from_iter(&marks.items);
        places.sort_by_key(|item| (item.bag, item.owner));
        let mut moves = Vec::from_iter(places.into_iter().zip(sorted));
        moves.sort_by_key(|(place, _)| place.bytes.start);
        let (mut from, mut to, mut moved) = (start, start, 0);
        for (place, item) in moves {
            for part in [&written[from..place.bytes.start], bytes(item)] {
                out[to..to + part.len()].copy_from_slice(part);
                to += part.len();
            }
            (from, moved) = (place.bytes.end, moved + usize::from(bytes(place) != bytes(item)));
        }
        if moved > 0 {
            ways_math::trial::reach("a bag that is sorted");
            self.alike().findings.note_gain(if moved >= LARGE_BAG { Gain::Much } else { Gain::Little });
        }
    }

    /// Two names are twins if they lie only in bags, and there in items that are the same but for them.
    pub(super) fn twins(&mut self) -> Checked<Twins> {
        // This run may yet use what its key would leave out, so all is written.
        let mut out = Vec::new();
        self.clear_marks();
        let mut writer = Writer::new(self, None, Purpose::Outcome, self.heap.floor(), &mut out);
        for frame in &self.frames[self.root..] {
            let mut live = frame.code.flow().live_before(frame.pc).ones();
            live.try_for_each(|reg| writer.value(self.stack[frame.base as usize + reg], 0))?;
        }
        drop(writer);
        self.work += (out.len() / BYTES_FOR_A_UNIT) as u64;
        let marks = &*self.alike().marks.borrow();
        let (mut company, mut numbers) =
            (HashMap::<Name, Vec<usize>>::new(), HashMap::<(usize, bool, Vec<u8>), usize>::new());
        for &(name, at, _) in marks.names.iter().filter(|mark| !mark.2) {
            company.entry(name).or_default().push(usize::MAX - at);
        }
        for item in &marks.items {
            let names = &marks.names[item.names.clone()];
            for name in names.iter().map(|mark| mark.0).chain(item.owner) {
                let mut bytes = out[item.bytes.clone()].to_vec();
                names
                    .iter()
                    .filter(|mark| mark.0 == name)
                    .for_each(|mark| bytes[mark.1 - item.bytes.start..][..NAME_BYTES].fill(0));
                let owner = item.owner.filter(|&owner| owner != name);
                bytes.extend(owner.map(|owner| owner.value().bits().to_le_bytes()).into_iter().flatten());
                let next = numbers.len();
                company
                    .entry(name)
                    .or_default()
                    .push(*numbers.entry((item.bag, item.owner == Some(name), bytes)).or_insert(next));
            }
        }
        let mut seen = HashMap::new();
        let class = |(name, mut company): (Name, Vec<usize>)| {
            company.sort_unstable();
            let next = seen.len() as u64;
            (name, *seen.entry((name.block, company)).or_insert(next))
        };
        Ok(Twins { classes: company.into_iter().map(class).collect(), held_twice: marks.held_twice.clone() })
    }
}

impl Marks {
    /// The new name of each that is marked. Their bytes are left blank.
    fn new_numbers(&self, out: &mut [u8]) -> HashMap<Name, Name> {
        let owners = || self.items.iter().filter_map(|item| item.owner);
        let mut colours: HashMap<Name, u64> =
            self.names.iter().map(|mark| mark.0).chain(owners()).map(|name| (name, 0)).collect();
        self.names.iter().for_each(|&(name, at, _)| put_name(&mut out[at..], Name { index: 0, ..name }));
        let names_of =
            |item: &Item| self.names[item.names.clone()].iter().map(|mark| mark.0).chain(item.owner);
        let is_linked = self.items.iter().any(|item| names_of(item).nth(1).is_some());
        for _ in 0..if is_linked { ROUNDS } else { 1 } {
            let before = is_linked.then(|| colours.clone());
            let mut add = |name: Name, hash: u64| {
                _ = colours.entry(name).and_modify(|sum| *sum = sum.wrapping_add(hash))
            };
            self.names
                .iter()
                .filter(|mark| !mark.2)
                .enumerate()
                .for_each(|(place, mark)| add(mark.0, hashed(place)));
            for item in &self.items {
                let company = names_of(item)
                    .fold(0, |all, name| before.as_ref().map_or(0, |it| hashed((all, it[&name]))));
                let whole = hashed((item.bag, &out[item.bytes.clone()], company));
                names_of(item).enumerate().for_each(|(place, name)| add(name, hashed((whole, place))));
            }
        }
        let mut names = Vec::from_iter(colours);
        names.sort_unstable_by_key(|&(name, colour)| (name.block, colour, name.index));
        let blocks = names.chunk_by(|a, b| a.0.block == b.0.block);
        blocks
            .flat_map(|names| {
                names.iter().enumerate().map(|(index, &(name, _))| (name, Name { index, ..name }))
            })
            .collect()
    }
}

impl Writer<'_, '_> {
    /// Writes a value that is a token or a bag, and says whether it is.
    pub(crate) fn token(&mut self, value: Value, depth: u32) -> Result<bool, StepError> {
        let (machine, heap) = (self.machine, &self.machine.heap);
        let (token, order) = (Token::of(value), machine.order_of(value));
        if token.is_none()
            && !is_card(heap, value)
            && !is_deck(heap, value)
            && (order == Order::Known || value.is(Kind::View))
        {
            return Ok(false);
        }
        let is_whole_run = matches!(self.purpose, Purpose::State | Purpose::Outcome);
        match token {
            Some(Token::Name(name)) if is_whole_run || self.purpose == Purpose::Input => self.name(name),
            _ if !is_whole_run || depth > 200 => return Err(machine.not_alike().into()),
            Some(Token::Spent(site, draw)) => {
                self.tagged(WORD, Token::Spent(site, machine.renumbered(draw)).value().bits())
            }
            Some(_) => self.tagged(WORD, value.bits()),
            None if is_card(heap, value) => self.card(value, depth + 1)?,
            None if crate::keys::format::has_identity(value.kind()) && self.was_seen(value) => {}
            None if is_deck(heap, value) => {
                let faces = heap.items(heap.field(value, deck::FACES));
                self.tagged(OBJECT + Kind::Buffer as u8, 1);
                put_number(self.out, deck::DETAIL.into());
                self.tagged(OBJECT + Kind::Tuple as u8, faces.len() as u64);
                self.bag(faces.iter().map(|face| (std::slice::from_ref(face), Some(None))), depth + 1)?;
            }
            None => self.container(value, order, depth + 1)?,
        }
        Ok(true)
    }

    fn name(&mut self, name: Name) {
        self.out.push(WORD);
        let at = self.out.len();
        self.out.resize(at + NAME_BYTES, 0);
        put_name(&mut self.out[at..], name);
        if self.purpose != Purpose::Input && self.machine.alike_plan().blocks[name.block].is_compared {
            let marks = &mut *self.machine.alike().marks.borrow_mut();
            marks.names.push((name, at, marks.is_in_item));
        }
    }

    fn card(&mut self, card: Value, depth: u32) -> Result<(), StepError> {
        let (machine, heap) = (self.machine, &self.machine.heap);
        if let Some(written) = machine.in_key(card) {
            return self.value(
                if self.purpose == Purpose::State { written } else { heap.field(card, card::FACE) },
                depth,
            );
        } else if self.was_seen(card) {
            machine.alike().marks.borrow_mut().held_twice.push(card);
            return Ok(());
        }
        let mut fields: [Value; 4] = std::array::from_fn(|field| heap.field(card, field));
        if is_drawn(heap, card) {
            fields[card::DRAW] = Value::small(machine.renumbered(fields[card::DRAW].as_size() as u16).into());
        } else if std::mem::replace(&mut machine.alike().marks.borrow_mut().has_undrawn, true) {
            // One card is what the run has stopped for. This is another.
            machine.alike().findings.note_gain(Gain::Little);
        }
        self.tagged(OBJECT + Kind::Buffer as u8, fields.len() as u64);
        put_number(self.out, card::DETAIL.into());
        fields.into_iter().try_for_each(|field| self.value(field, depth))
    }

    fn container(&mut self, container: Value, order: Order, depth: u32) -> Result<(), StepError> {
        let (machine, heap, kind) = (self.machine, &self.machine.heap, container.kind());
        if noted_order(heap, container) != Order::Known {
            self.tagged(NOTED, order.note().into());
        }
        if matches!(kind, Kind::List | Kind::Tuple) {
            let items = heap.items(container);
            self.tagged(OBJECT + kind as u8, items.len() as u64);
            let owner = |position: usize| match order {
                Order::ByName(block) => {
                    let index =
                        machine.alike_plan().blocks[block].positions.get(&Atom::Word(Value::size(position)));
                    index.map(|&index| Some(Name { block, index }))
                }
                _ => Some(None),
            };
            return self.bag(
                items.iter().enumerate().map(|(at, item)| (std::slice::from_ref(item), owner(at))),
                depth,
            );
        }
        self.tagged(OBJECT + kind as u8, heap.table_length(container) as u64);
        if kind == Kind::Dict {
            self.out.push(heap.dict_flavour(container) as u8);
            self.value(heap.dict_factory(container), depth)?;
        }
        let entries = Vec::from_iter(heap.table_entries(container).map(|(key, value)| [key, value]));
        self.bag(
            entries.iter().map(|entry| (&entry[..1 + usize::from(kind == Kind::Dict)], Some(None))),
            depth,
        )
    }

    /// Each item comes with `None` if it has to stay where it is, and otherwise with its owner, if it has one.
    fn bag<'v>(
        &mut self,
        items: impl Iterator<Item = (&'v [Value], Option<Option<Name>>)>,
        depth: u32,
    ) -> Result<(), StepError> {
        let (machine, marks) = (self.machine, &self.machine.alike().marks);
        let (bag, is_nested) = (marks.borrow().bags, marks.borrow().is_in_item);
        marks.borrow_mut().bags += usize::from(!is_nested);
        for (values, owner) in items {
            let is_free = !is_nested && values.iter().all(|&value| machine.is_inert(value));
            let (first_byte, first_name) = (self.out.len(), marks.borrow().names.len());
            match owner {
                Some(Some(owner)) if !is_free => {
                    return Err(crate::keys::Lesson::Alike(super::AlikeLesson::Dissolve(owner.block)).into());
                }
                Some(owner) if is_free => {
                    marks.borrow_mut().is_in_item = true;
                    values.iter().try_for_each(|&value| self.value(value, depth))?;
                    let marks = &mut *marks.borrow_mut();
                    let (bytes, names) = (first_byte..self.out.len(), first_name..marks.names.len());
                    marks.items.push(Item { bag, bytes, names, owner });
                    marks.is_in_item = false;
                }
                _ => values.iter().try_for_each(|&value| self.value(value, depth))?,
            }
        }
        Ok(())
    }
}
