//! Offers one option for all that are alike, with the weight of them all.
//!
//! Real options become names only if each member of a block is among them in the same way. It then makes no difference
//! which name stands for which.

use std::sync::Arc;
use ways_runtime::classes::Nature;

use hashbrown::HashMap;
use indexmap::IndexMap;
use smallvec::SmallVec;
use ways_compile::bytecode::{Op, PickKind};
use ways_math::{Natural, trial};
use ways_runtime::iterate::{Odds, Options};
use ways_runtime::{Kind, Value};

use super::cards::Wanted;
use super::plan::{AlikeLesson, Atom, Family};
use super::tokens::{Name, Spelling, card, deck, is_card, is_deck, is_drawn, is_hidden};
use super::{Checked, Gain, Hitch};
use crate::keys::{Lesson, Purpose, Reader, Traits, Writer};
use crate::machine::Run;
use crate::{Halt, Machine, Offer};

/// An option with more fields keeps them as they are.
const MOST_FIELDS: usize = 6;
const MOST_SOURCES: usize = 1 << 12;
/// So many options that become one are a sign that the states are far fewer.
const MANY_ALIKE: usize = 4;

/// Options, and their shares unless each has 1.
struct Listed {
    options: Vec<Value>,
    odds: Odds,
}

impl Machine<'_> {
    /// As [`Machine::offer`].
    pub(crate) fn offer_with_tokens(&mut self) -> Result<Option<Offer>, Halt> {
        let offer = match self.alike_mut().wanted.take() {
            Some(wanted) => self.offer_faces(wanted),
            None => self.offer_options(),
        };
        offer.map(Some).map_err(|hitch| match hitch {
            Hitch::Lesson(lesson) => Lesson::Alike(lesson).into(),
            Hitch::Failed(error) => self.settle(error),
            Hitch::Draw(_) => self.not_alike(),
        })
    }

    fn offer_options(&mut self) -> Checked<Offer> {
        let Op::Pick { kind, options, weights, .. } = self.frame().op() else { return Err(self.give_up()) };
        let [options, weights] = [options, weights].map(|operand| operand.read(self.registers()));
        if let Some((dealt, count)) = self.deal_deck(kind, options, weights)? {
            return self.offer_of(kind, &[dealt], Odds { shares: vec![count], whole: Natural::ONE });
        }
        // Listing an iterator uses it up.
        let twins = self.twins()?;
        match kind {
            PickKind::Chance => self.note_word(Run::CHANCED)?,
            PickKind::Choose => self.note_word(Run::CHOSE)?,
            _ => {}
        }
        let Listed { options: items, odds } = self.named_options(kind, options, weights)?;
        let is_bag =
            options.is(Kind::List) && matches!(self.order_of(options), super::tokens::Order::Lost(_));
        let (firsts, odds) = self.grouped(&items, odds, &twins, is_bag);
        self.offer_of(kind, &Vec::from_iter(firsts.into_iter().map(|first| items[first])), odds)
    }

    fn offer_faces(&mut self, wanted: Wanted) -> Checked<Offer> {
        let [source, weights] = [card::SOURCE, card::FACE].map(|field| self.heap.field(wanted.card, field));
        let range = (source.is(Kind::Range) && weights == Value::NONE && wanted.bag.is_none())
            .then(|| self.spelling(source));
        if let Some((faces, odds)) = range.as_ref().and_then(|range| self.alike().faces.get(range)).cloned() {
            self.await_face(wanted)?;
            return self.offer_of(PickKind::Part, &faces, odds);
        }
        let deck = is_deck(&self.heap, source).then(|| self.heap.field(source, deck::FACES));
        let bag = wanted.bag.map(|(list, _)| list).or(deck);
        let Listed { options, odds } = match bag {
            Some(bag) => {
                let options = self.heap.items(bag).to_vec();
                Listed { odds: Odds { shares: Vec::new(), whole: options.len().into() }, options }
            }
            None => self.named_options(PickKind::Chance, source, weights)?,
        };
        let twins = self.twins()?;
        let (firsts, odds) = self.grouped(&options, odds, &twins, bag.is_some());
        let option = |first: usize| if bag.is_some() { Value::size(first) } else { options[first] };
        let faces = Vec::from_iter(firsts.into_iter().map(option));
        let is_lasting = |&face: &Value| match Name::of(face) {
            Some(name) => !self.alike_plan().blocks[name.block].is_compared,
            None => face.is_small(),
        };
        if let Some(range) =
            range.filter(|_| faces.iter().all(is_lasting) && self.alike().faces.len() < MOST_SOURCES)
        {
            self.alike_mut().faces.insert(range, (faces.clone(), odds.clone()));
        }
        self.await_face(wanted)?;
        self.offer_of(PickKind::Part, &faces, odds)
    }

    fn offer_of(&mut self, kind: PickKind, options: &[Value], odds: Odds) -> Checked<Offer> {
        let options = self.heap.tuple(options);
        let is_plain = |odds: &Odds| odds.whole.is_one() && odds.shares.iter().all(Natural::is_one);
        let odds = Some(odds).filter(|odds| kind != PickKind::Decide && !is_plain(odds));
        Ok(Offer::new(kind, Options::of(&mut self.heap, options)?, odds))
    }

    fn named_options(&mut self, kind: PickKind, source: Value, weights: Value) -> Checked<Listed> {
        let even = || Odds { shares: Vec::new(), whole: Natural::ONE };
        let offered = match kind {
            PickKind::Chance => Options::with_odds(&mut self.heap, source, weights),
            PickKind::Decide => self.options_to_decide(source).map(|options| (options, even())),
            _ => Options::of(&mut self.heap, source).map(|options| (options, even())),
        };
        let is_few = |(options, _): &(Options, _)| {
            options.total().is_some_and(|total| total <= Name::MOST_MEMBERS as u64)
        };
        let (mut offered, odds) = offered.ok().filter(is_few).ok_or_else(|| self.give_up())?;
        let options = Vec::from_iter(std::iter::from_fn(|| offered.next(&mut self.heap)));
        self.work += options.len() as u64 / 2;
        // A player's moves are worked out from the position, so no two are alike for long.
        if kind == PickKind::Decide
            && options.iter().any(|option| option.is_object() && !option.is(Kind::Str))
        {
            return Ok(Listed { options, odds });
        }
        let Some(block) = self.weighed_block(source, weights) else {
            return Ok(Listed { options: self.with_names(&options, &odds.shares)?, odds });
        };
        // Each position is that of a name, or else stays real.
        let positions = &self.alike_plan().blocks[block].positions;
        let named =
            |at: Value| positions.get(&Atom::Word(at)).map_or(at, |&index| Name { block, index }.value());
        Ok(Listed { options: options.into_iter().map(named).collect(), odds })
    }

    /// The values with names for their atoms, if they are plain and have none yet.
    pub(super) fn with_names(&mut self, values: &[Value], shares: &[Natural]) -> Checked<Vec<Value>> {
        let is_plain = |&value: &Value| !is_hidden(&self.heap, value) && self.traits(value) == Traits::NONE;
        if !values.iter().all(is_plain) || !self.findings(values)?.are_none() {
            return Ok(values.to_vec());
        }
        let mut packed = self.packed_values(values)?;
        shares.iter().for_each(|share| packed.extend(share.to_string().bytes().chain([0])));
        if let Some(named) = self.alike().sources.get(&packed).cloned() {
            let named = Reader::new(self.program, &mut self.heap, &named).value()?;
            return Ok(self.heap.items(named).to_vec());
        }
        let mut share_numbers = HashMap::new();
        let mut number_of = |share| {
            let next = share_numbers.len();
            *share_numbers.entry(share).or_insert(next) as u64
        };
        let extras =
            Vec::from_iter((0..values.len()).map(|at| Spelling::from_slice(&[number_of(shares.get(at))])));
        let mut named = values.to_vec();
        for family in 0..=MOST_FIELDS {
            self.check_evenly_spread(family, &self.colours(values, &extras, family))?;
            for value in &mut named {
                let plan = self.alike_plan();
                let home = self.atom_at(*value, family).and_then(|atom| plan.home_of(family, atom));
                if let Some(name) = home.map(|(block, position)| plan.name(block, position)) {
                    *value = self.with_at(*value, family, name.value());
                }
            }
        }
        if self.alike().sources.len() < MOST_SOURCES {
            let bytes = Arc::from(self.packed_values(&named)?);
            self.alike_mut().sources.insert(packed, bytes);
        }
        Ok(named)
    }

    fn packed_values(&mut self, values: &[Value]) -> Checked<Vec<u8>> {
        let (tuple, mut packed) = (self.heap.tuple(values), Vec::new());
        Writer::new(self, None, Purpose::Input, self.heap.floor(), &mut packed).value(tuple, 0)?;
        Ok(packed)
    }

    fn check_evenly_spread(&self, family: Family, colours: &IndexMap<Atom, usize>) -> Checked {
        let plan = self.alike_plan();
        let new = colours.iter().filter(|(atom, _)| plan.would_admit(family, (*atom).clone()));
        let new = Vec::from_iter(new.map(|(atom, &colour)| (atom.clone(), colour)));
        if new.len() > 1 && colours.len() <= Name::MOST_MEMBERS {
            return Err(AlikeLesson::Admit(family, new).into());
        }
        let blocks = plan.blocks.iter().enumerate().filter(|(_, block)| block.family == family);
        blocks.into_iter().try_for_each(|(block, _)| self.check_one_colour(block, colours))
    }

    pub(super) fn check_one_colour(&self, block: usize, colours: &IndexMap<Atom, usize>) -> Checked {
        let members = &self.alike_plan().blocks[block].members;
        let colours =
            Vec::from_iter(members.iter().map(|atom| colours.get(atom).map_or(0, |colour| colour + 1)));
        if colours.iter().all(|&colour| colour == colours[0]) {
            Ok(())
        } else {
            Err(AlikeLesson::Split(block, colours).into())
        }
    }

    /// For each atom in this place of the values: a number that two share if swapping them leaves the values, each with its
    /// extra, as they are but for their order.
    pub(super) fn colours(
        &self,
        values: &[Value],
        extras: &[Spelling],
        family: Family,
    ) -> IndexMap<Atom, usize> {
        let (mut company, mut numbers) = (IndexMap::<Atom, Vec<Spelling>>::new(), HashMap::new());
        for (&value, extra) in values.iter().zip(extras) {
            let Some(atom) = self.atom_at(value, family) else { continue };
            let mut words = extra.clone();
            words.extend(
                [value.kind() as u64, self.heap.children(value).len() as u64]
                    .into_iter()
                    .filter(|_| family > 0),
            );
            for (_, &other) in
                self.heap.children(value).iter().enumerate().filter(|(at, _)| family > 0 && at + 1 != family)
            {
                words.extend(self.spelling(other));
            }
            company.entry(atom).or_default().push(words);
        }
        let colour = |(atom, mut company): (Atom, Vec<Spelling>)| {
            company.sort_unstable();
            let next = numbers.len();
            (atom, *numbers.entry(company).or_insert(next))
        };
        company.into_iter().map(colour).collect()
    }

    pub(super) fn atom_at(&self, value: Value, family: Family) -> Option<Atom> {
        let has_fields = (matches!(value.kind(), Kind::Tuple | Kind::Record)
            || value.is(Kind::Struct) && self.heap.has_nature(value, Nature::EQUAL_BY_FIELDS))
            && self.heap.payload(value).len() <= MOST_FIELDS;
        match family.checked_sub(1) {
            None => Atom::of(&self.heap, value),
            Some(field) => Atom::of(&self.heap, *has_fields.then(|| self.heap.payload(value).get(field))??),
        }
    }

    pub(super) fn with_at(&mut self, value: Value, family: Family, name: Value) -> Value {
        let Some(field) = family.checked_sub(1) else { return name };
        let mut fields = SmallVec::<[Value; MOST_FIELDS]>::from_slice(self.heap.payload(value));
        fields[field] = name;
        self.heap.make(value.kind(), self.heap.detail(value), &fields)
    }

    /// The position of the first option of each group that leads to the same state, and the odds of the groups.
    fn grouped(
        &mut self,
        options: &[Value],
        odds: Odds,
        twins: &super::canon::Twins,
        is_bag: bool,
    ) -> (Vec<usize>, Odds) {
        let mut groups = IndexMap::<Spelling, (usize, Natural), foldhash::fast::FixedState>::default();
        let mut has_names = false;
        for (place, &option) in options.iter().enumerate() {
            let (mut words, mut met) = (Spelling::new(), SmallVec::<[Name; 4]>::new());
            let heap = &self.heap;
            if is_bag && is_card(heap, option) && !is_drawn(heap, option) && !twins.is_held_twice(option) {
                words.push(u64::MAX);
                words.extend(heap.payload(option).iter().map(|field| field.bits()));
            } else {
                self.spell_out(option, &mut words, &mut |name| {
                    met.push(name);
                    has_names = true;
                    twins.class_of(name) << 16 | met.iter().position(|&it| it == name).unwrap_or(0) as u64
                });
            }
            groups.entry(words).or_insert((place, Natural::ZERO)).1 +=
                odds.shares.get(place).unwrap_or(&Natural::ONE);
        }
        self.work += options.len() as u64;
        if groups.len() < options.len() {
            trial::reach("options that are alike");
            // Any walk merges equal options after one step, but not the orders of a deck.
            let is_many = options.len() >= groups.len() + MANY_ALIKE && (has_names || is_bag);
            self.alike().findings.note_gain(if is_many { Gain::Much } else { Gain::Little });
        }
        let (firsts, shares) = groups.into_values().unzip();
        (firsts, Odds { shares, whole: odds.whole })
    }
}
