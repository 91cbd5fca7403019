//! How names, cards and lost orders lie on the heap, and how they are found there.
//!
//! A word of kind `None` that is not `None` is plain data to the runtime, which hashes and compares it by its bits.
//! Cards and decks are buffers, which are plain data too, and have an identity in keys.

use smallvec::SmallVec;
use ways_compile::bytecode::{CodeId, Pc};
use ways_runtime::{Heap, Kind, Value};

use super::Checked;
use crate::Machine;
use crate::keys::Slot;

/// What `Run::draws` is after a key has been read.
pub(crate) const FIRST_DRAW: u16 = 64;
/// Tokens in a value that nests deeper, or holds itself, are not looked for.
const DEEPEST: usize = 24;
const ITEMS_FOR_A_UNIT: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Name {
    pub block: usize,
    pub index: usize,
}

impl Name {
    const INDEX_BITS: u32 = 14;
    pub const MOST_MEMBERS: usize = 1 << Name::INDEX_BITS;
    /// A name's word then has 35 bits.
    pub const MOST_BLOCKS: usize = 1 << 11;

    #[inline]
    pub fn of(value: Value) -> Option<Name> {
        if let Some(Token::Name(name)) = Token::of(value) { Some(name) } else { None }
    }

    #[inline]
    pub fn value(self) -> Value {
        Token::Name(self).value()
    }
}

/// An instruction of the puzzle's own code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site(pub(super) u32);

impl Site {
    /// Two may get the same in a huge program, which only keeps more than is needed.
    pub(super) fn new(code: CodeId, pc: Pc) -> Site {
        Site(code << 18 ^ pc)
    }
}

/// The guess by which an order was lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Blame {
    /// The number of a place.
    Place(usize),
    Block(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    Known,
    Lost(Blame),
    /// A list in which the item for each member of this block lies where its name says.
    ByName(usize),
}

impl Order {
    pub fn of_note(note: u32) -> Order {
        let number = note as usize >> 2;
        match note & 3 {
            0 => Order::Known,
            1 => Order::Lost(Blame::Place(number)),
            2 => Order::Lost(Blame::Block(number)),
            _ => Order::ByName(number),
        }
    }

    pub fn note(self) -> u32 {
        (match self {
            Order::Known => 0,
            Order::Lost(Blame::Place(number)) => number << 2 | 1,
            Order::Lost(Blame::Block(number)) => number << 2 | 2,
            Order::ByName(number) => number << 2 | 3,
        }) as u32
    }

    pub fn blame(self) -> Option<Blame> {
        match self {
            Order::Known => None,
            Order::Lost(blame) => Some(blame),
            Order::ByName(block) => Some(Blame::Block(block)),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Token {
    Name(Name),
    /// A card whose face a key has left out, with the number of its draw.
    Spent(Site, u16),
    /// A value that depends on an order which is lost.
    Unranked(Blame),
}

impl Token {
    #[inline]
    pub fn of(value: Value) -> Option<Token> {
        let rest = value.payload() >> 2;
        match value.payload() & 3 {
            _ if value.bits() as u8 != Value::NONE.bits() as u8 => None,
            0 => None,
            1 => Some(Token::Name(Name {
                block: (rest >> Name::INDEX_BITS) as usize,
                index: rest as usize % Name::MOST_MEMBERS,
            })),
            2 => Some(Token::Spent(Site((rest >> 16) as u32), rest as u16)),
            _ => Order::of_note(rest as u32).blame().map(Token::Unranked),
        }
    }

    #[inline]
    pub fn value(self) -> Value {
        let payload = match self {
            Token::Name(Name { block, index }) => ((block << Name::INDEX_BITS | index) as u64) << 2 | 1,
            Token::Spent(Site(site), draw) => (u64::from(site) << 16 | u64::from(draw)) << 2 | 2,
            Token::Unranked(blame) => u64::from(Order::Lost(blame).note()) << 2 | 3,
        };
        Value::immediate(Kind::None, payload)
    }
}

pub(super) mod card {
    pub const DETAIL: u32 = 1;
    /// A deck, or the options of its pick. `UNBOUND` once it is drawn.
    pub const SOURCE: usize = 0;
    /// Until it is drawn, the weights or `None`.
    pub const FACE: usize = 1;
    pub const SITE: usize = 2;
    /// The number of its draw, or `None` if it is to be kept for good.
    pub const DRAW: usize = 3;
}

pub(super) mod deck {
    pub const DETAIL: u32 = 2;
    /// A tuple, in no order.
    pub const FACES: usize = 0;
}

#[inline]
pub(super) fn is_card(heap: &Heap, value: Value) -> bool {
    value.is(Kind::Buffer) && heap.detail(value) == card::DETAIL
}

#[inline]
pub(super) fn is_deck(heap: &Heap, value: Value) -> bool {
    value.is(Kind::Buffer) && heap.detail(value) == deck::DETAIL
}

#[inline]
pub(super) fn is_drawn(heap: &Heap, card: Value) -> bool {
    heap.field(card, card::SOURCE) == Value::UNBOUND
}

/// Whether it stands for a value of which not even the type is known yet.
#[inline]
pub(super) fn is_hidden(heap: &Heap, value: Value) -> bool {
    is_card(heap, value) || matches!(Token::of(value), Some(Token::Spent(..) | Token::Unranked(_)))
}

#[inline]
pub(super) fn is_row(value: Value) -> bool {
    matches!(value.kind(), Kind::List | Kind::Tuple | Kind::Record | Kind::Deque)
}

/// The order that is noted on the object itself.
#[inline]
pub(super) fn noted_order(heap: &Heap, value: Value) -> Order {
    let has_note = value.is(Kind::List) || value.is(Kind::Tuple) || value.is(Kind::Dict);
    Order::of_note(if has_note { heap.note(value) } else { 0 })
}

/// Words that are the same for two values just when those are.
pub(super) type Spelling = SmallVec<[u64; 12]>;

/// The tokens in some values, and in all that those hold.
#[derive(Default)]
pub(super) struct Findings {
    /// The objects and fields that hold cards and their like.
    pub hidden: SmallVec<[(Value, usize); 4]>,
    pub name: Option<Name>,
    /// Whether a name lies in anything but tuples.
    pub is_name_buried: bool,
    pub lost: Option<Blame>,
    size: usize,
}

impl Findings {
    pub fn are_none(&self) -> bool {
        self.hidden.is_empty() && self.name.is_none() && self.lost.is_none()
    }
}

impl Machine<'_> {
    /// Code is left out, since the rules see what it does when it runs.
    pub(super) fn findings(&mut self, values: &[Value]) -> Checked<Findings> {
        let mut found = Findings::default();
        let is_shallow = values.iter().all(|&value| self.look_into(value, 0, false, &mut found));
        self.work += (found.size / ITEMS_FOR_A_UNIT) as u64;
        if is_shallow { Ok(found) } else { Err(self.give_up()) }
    }

    fn look_into(&self, value: Value, depth: usize, is_buried: bool, found: &mut Findings) -> bool {
        let heap = &self.heap;
        if let Some(name) = Name::of(value) {
            (found.name, found.is_name_buried) =
                (found.name.or(Some(name)), found.is_name_buried || is_buried);
        }
        if !value.is_object()
            || heap.is_fixed(value)
            || matches!(value.kind(), Kind::Function | Kind::Generator)
        {
            return true;
        }
        found.lost = found.lost.or(noted_order(heap, value).blame());
        let (holder, fields) = heap.storage(value).unwrap_or((value, 0..heap.children(value).len()));
        let is_buried = is_buried || !matches!(value.kind(), Kind::Tuple | Kind::Record | Kind::Struct);
        found.size += fields.len();
        depth < DEEPEST
            && found.size < 1 << 24
            && fields.into_iter().all(|field| match heap.field(holder, field) {
                item if item.is_small() => true,
                item if is_hidden(heap, item) => {
                    found.hidden.push((holder, field));
                    true
                }
                item => self.look_into(item, depth + 1, is_buried, found),
            })
    }

    /// Spells a value, with each name as `name_word` says. Says whether the words keep their meaning for the whole walk.
    pub(super) fn spell_out(
        &self,
        value: Value,
        words: &mut Spelling,
        name_word: &mut impl FnMut(Name) -> u64,
    ) -> bool {
        let (heap, kind) = (&self.heap, value.kind());
        let by_content = value.is_object() && words.len() < 256 && heap.payload(value).len() <= 32;
        match kind {
            _ if let Some(name) = Name::of(value) => words.extend([1, name_word(name)]),
            Kind::Tuple
            | Kind::Record
            | Kind::Struct
            | Kind::Range
            | Kind::Fraction
            | Kind::Str
            | Kind::BigInt
                if by_content =>
            {
                let payload = heap.payload(value);
                words.extend([2 + kind as u64, u64::from(heap.detail(value)) << 8 | payload.len() as u64]);
                if !kind.is_raw() {
                    let mut is_lasting = true;
                    payload.iter().for_each(|&item| is_lasting &= self.spell_out(item, words, name_word));
                    return is_lasting;
                }
                words.extend(payload.iter().map(|word| word.bits()));
            }
            Kind::Float if !heap.is_nan(value) => {
                words.extend([2 + kind as u64, heap.field(value, 0).bits()])
            }
            _ => {
                words.extend([0, value.bits()]);
                return self.is_constant(value);
            }
        }
        true
    }

    pub(super) fn spelling(&self, value: Value) -> Spelling {
        let mut words = Spelling::new();
        self.spell_out(value, &mut words, &mut |name| name.value().bits());
        words
    }

    /// The instruction of the puzzle's own code that is under way.
    pub(super) fn own_instruction(&self) -> crate::machine::Frame<'_> {
        *self.frames[self.root..]
            .iter()
            .rfind(|frame| frame.code.module.is_some())
            .unwrap_or(&self.frames[self.root])
    }

    /// The guess that this place's order does not matter, unless that has proved wrong.
    pub(super) fn guess_at_place(&mut self, place: Slot) -> Option<Blame> {
        let is_open = !self.alike_plan().ordered.contains(&place);
        is_open.then(|| Blame::Place(self.alike().findings.number_of(place)))
    }

    /// The same for what the current instruction makes or reads.
    pub(super) fn guess_here(&mut self) -> Option<Blame> {
        let frame = self.own_instruction();
        self.guess_at_place(Slot::instruction(frame.code, frame.pc))
    }

    /// One that cannot change has been there all along, and so has an order.
    pub(super) fn set_order(&mut self, object: Value, order: Order) {
        if matches!(object.kind(), Kind::List | Kind::Tuple | Kind::Dict) && !self.heap.is_fixed(object) {
            self.heap.set_note(object, order.note());
        }
    }
}
