//! What the walk has learnt about picks that are alike: the blocks, the orders that matter, and the cards that are read again.

use std::sync::Arc;
use ways_runtime::classes::Nature;

use hashbrown::{HashMap, HashSet};
use indexmap::IndexMap;
use ways_runtime::{Heap, Kind, Value};

use super::tokens::{Name, Site};
use crate::keys::{Demand, Policy, Slot};

/// Each lesson costs a fresh start.
const MOST_LESSONS: usize = 160;
/// After so many, a block that has to be split is dissolved, and no new one is made.
const MOST_SPLITS: usize = 24;
/// A card that is read again after more draws than this is kept for good.
pub(super) const WIDEST_WINDOW: u16 = 8;
/// At each end of a deck, so many cards can be kept while the others are not.
const MOST_ENDS: usize = 2;

/// An integer or a string, apart from any heap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Atom {
    Word(Value),
    Text(Arc<str>),
}

impl Atom {
    pub(super) fn of(heap: &Heap, value: Value) -> Option<Atom> {
        match value.kind() {
            _ if value.is_small() || value.is_short_str() => Some(Atom::Word(value)),
            Kind::Str => Some(Atom::Text(heap.text(&value).into())),
            // A key has its address.
            Kind::Struct
                if heap.has_nature(value, Nature::ENUM) && heap.is_top_level_class(heap.field(value, 0)) =>
            {
                let is_plain =
                    !heap.has_nature(value, Nature::PROXY | Nature::OWN_EQUALITY | Nature::OWN_HASH);
                (is_plain && heap.is_outside(value)).then_some(Atom::Word(value))
            }
            _ => None,
        }
    }

    /// The one that a value equals, as `True` and `1.0` equal `1`.
    pub(super) fn equal_to(heap: &Heap, value: Value) -> Option<Atom> {
        let whole = match value.kind() {
            Kind::Bool => value.as_small_or_bool(),
            Kind::Float => heap.as_float(value).filter(|x| x.fract() == 0.0).map(|x| x as i64),
            Kind::Fraction if heap.field(value, 1) == Value::ONE => heap.field(value, 0).as_small(),
            _ => return Atom::of(heap, value),
        };
        whole.and_then(Value::try_small).map(Atom::Word)
    }

    pub(super) fn value(&self, heap: &mut Heap) -> Value {
        match self {
            Atom::Word(word) => *word,
            Atom::Text(text) => heap.str(text),
        }
    }
}

/// Where an atom lies in an option: 0 if it is the whole, and otherwise one more than its field. The rank 3 and the
/// suit 3 of a card are thus members of different blocks.
pub(super) type Family = usize;

/// At least two values that the puzzle has not told apart.
#[derive(Clone)]
pub(super) struct Block {
    pub family: Family,
    pub members: Vec<Atom>,
    pub positions: HashMap<Atom, usize>,
    /// Whether its members are ever compared with each other. If not, they all share one name.
    pub is_compared: bool,
}

/// Which of a pick's cards a key keeps once they are drawn.
#[derive(Clone, Copy, Default)]
pub(super) struct Memory {
    /// Those of the last so many draws.
    pub window: u16,
    pub ends: usize,
    pub is_whole: bool,
}

#[derive(Debug)]
pub enum AlikeLesson {
    /// New values, each with a colour. Those of one colour are alike so far.
    Admit(Family, Vec<(Atom, usize)>),
    /// Members of this block whose colours differ have been told apart.
    Split(usize, Vec<usize>),
    Dissolve(usize),
    Compared(usize),
    /// The order of what is in this place matters.
    Ordered(Slot),
    /// It matters how often an item is in a bag.
    Repeats,
    /// A card of this pick was read again, so many draws after its own.
    ReadAgain(Site, u16),
}

#[derive(Clone, Default)]
pub(crate) struct Plan {
    pub(super) blocks: Vec<Block>,
    /// For each value that was ever admitted: its block and its position there, if it still has one.
    homes: HashMap<(Family, Atom), Option<(usize, usize)>>,
    pub(super) ordered: HashSet<Slot>,
    pub(super) keeps_repeats: bool,
    memories: HashMap<Site, Memory>,
    splits: usize,
    lessons: usize,
}

impl Plan {
    pub(super) fn home_of(&self, family: Family, atom: Atom) -> Option<(usize, usize)> {
        *self.homes.get(&(family, atom))?
    }

    pub(super) fn would_admit(&self, family: Family, atom: Atom) -> bool {
        self.splits < MOST_SPLITS
            && self.blocks.len() < Name::MOST_BLOCKS / 2
            && !self.homes.contains_key(&(family, atom))
    }

    pub(super) fn name(&self, block: usize, position: usize) -> Name {
        Name { block, index: if self.blocks[block].is_compared { position } else { 0 } }
    }

    pub(super) fn memory(&self, site: Site) -> Memory {
        self.memories.get(&site).copied().unwrap_or_default()
    }

    /// Says whether the walk is still worth another start.
    pub(crate) fn learn(&mut self, lesson: AlikeLesson) -> bool {
        match lesson {
            AlikeLesson::Admit(family, atoms) => self.add_blocks(family, false, atoms),
            AlikeLesson::Split(block, colours) if self.splits < MOST_SPLITS => {
                let Block { family, members, is_compared, .. } = self.blocks.swap_remove(block);
                self.add_blocks(family, is_compared, members.into_iter().zip(colours).collect());
            }
            AlikeLesson::Split(block, _) | AlikeLesson::Dissolve(block) => _ = self.blocks.swap_remove(block),
            AlikeLesson::Compared(block) => self.blocks[block].is_compared = true,
            AlikeLesson::Ordered(slot) => _ = self.ordered.insert(slot),
            AlikeLesson::Repeats => self.keeps_repeats = true,
            AlikeLesson::ReadAgain(site, age) => {
                let memory = self.memories.entry(site).or_default();
                match age < WIDEST_WINDOW {
                    true => memory.window = memory.window.max(age) + 1,
                    false if memory.ends < MOST_ENDS => memory.ends += 1,
                    false => memory.is_whole = true,
                }
            }
        }
        self.homes.values_mut().for_each(|home| *home = None);
        for (number, block) in self.blocks.iter().enumerate() {
            for (position, atom) in block.members.iter().enumerate() {
                self.homes.insert((block.family, atom.clone()), Some((number, position)));
            }
        }
        self.lessons += 1;
        self.lessons < MOST_LESSONS
    }

    fn add_blocks(&mut self, family: Family, is_compared: bool, atoms: Vec<(Atom, usize)>) {
        let mut by_colour = IndexMap::<usize, Vec<Atom>>::new();
        for (atom, colour) in atoms {
            self.homes.insert((family, atom.clone()), None);
            by_colour.entry(colour).or_default().push(atom);
        }
        let room = Name::MOST_BLOCKS - self.blocks.len();
        for members in by_colour.into_values().filter(|members| members.len() > 1).take(room) {
            let positions = members.iter().cloned().zip(0..).collect();
            self.blocks.push(Block { family, members, positions, is_compared });
        }
        self.splits += 1;
    }
}

impl Policy {
    /// For a walk on one thread, whose paths are no lists of choices.
    pub fn for_alike_picks(demand: Demand) -> Policy {
        let mut policy = Policy::without_folds(demand).without_summaries();
        policy.alike = Some(Plan::default());
        policy
    }

    pub fn has_alike_picks(&self) -> bool {
        self.alike.is_some()
    }
}
