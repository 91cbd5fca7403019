//! Marks, which stand for integers while a recipe is recorded, and the holes that they leave in a key.
//!
//! A mark is an inert word that names a place among the recipe's values. Instructions that only move values
//! carry it along, and the key's writer writes it out, so neither has to know of it.

use ways_runtime::classes::Nature;
use ways_runtime::iterate::Odds;
use ways_runtime::{Heap, Kind, Value};

use crate::keys::format::{INT, LEAST_TINY, TINY, WORD, unzigzag, zigzag};

/// An index into a recipe's values.
pub(super) type ValueIndex = u32;

/// No real exception type has such a number. As a key holds it, it takes `WRITTEN` bytes.
const MAGIC: u64 = 0xb5_93d7 << 32;
const WRITTEN: usize = 11;
/// How deep in lists and tuples integers are looked for.
const DEEPEST: u32 = 4;

pub(super) fn mark(place: ValueIndex) -> Value {
    Value::immediate(Kind::ExceptionType, MAGIC | u64::from(place))
}

#[inline]
pub(super) fn place_of(value: Value) -> Option<ValueIndex> {
    let place = value.payload() as ValueIndex;
    (value == mark(place)).then_some(place)
}

/// Replaces the small integers in a value that was just read from a key. Sets and the keys of dicts stay as they
/// are, since their hashes depend on them.
pub(super) fn replace_integers(
    heap: &mut Heap,
    value: Value,
    depth: u32,
    with: &mut impl FnMut(Value) -> Value,
) -> Value {
    if value.is_small() {
        return with(value);
    } else if !value.is_object() || heap.is_fixed(value) || depth == DEEPEST {
        return value;
    }
    let fields = match value.kind() {
        Kind::List | Kind::Tuple | Kind::Record => heap.storage(value),
        Kind::Cell => Some((value, 0..1)),
        Kind::Struct if !heap.has_nature(value, Nature::ENUM | Nature::DECIMAL) => {
            Some((value, 1..heap.payload(value).len()))
        }
        // One that is a key somewhere is that very object.
        Kind::Instance if !heap.has_nature(value, Nature::HASHED_BY_FIELDS) => {
            Some((value, 1..heap.payload(value).len()))
        }
        _ => None,
    };
    for (holder, field) in
        fields.into_iter().flat_map(|(holder, fields)| fields.map(move |field| (holder, field)))
    {
        let item = replace_integers(heap, heap.field(holder, field), depth + 1, with);
        heap.set_field(holder, field, item);
    }
    for (key, item) in if value.is(Kind::Dict) { heap.table_entries(value).collect() } else { Vec::new() } {
        let item = replace_integers(heap, item, depth + 1, with);
        // The key is there already, so nothing can go wrong.
        let _ = heap.table_set(value, key, item);
    }
    value
}

/// Where a key holds an integer: as a tiny one if the width is 1, and otherwise as a tag and its digits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Hole {
    pub offset: u32,
    pub width: u32,
    pub place: ValueIndex,
}

#[inline(always)]
fn width_of(n: i64) -> u32 {
    if (n.wrapping_sub(LEAST_TINY) as u64) < u64::from(TINY) { 1 } else { 2 + zigzag(n).ilog2() / 7 }
}

impl Hole {
    #[inline(always)]
    fn read(&self, key: &[u8]) -> i64 {
        let offset = self.offset as usize;
        if self.width == 1 {
            return i64::from(key[offset]) + LEAST_TINY;
        }
        let digits = &key[offset + 1..offset + self.width as usize];
        let number = digits.iter().rfold(0, |number, &digit| number << 7 | u64::from(digit & 0x7f));
        unzigzag(number)
    }

    /// Says whether the number has just this width, and is a small integer.
    #[inline(always)]
    pub fn write(&self, n: i64, key: &mut [u8]) -> bool {
        let offset = self.offset as usize;
        if self.width == 1 {
            key[offset] = n.wrapping_sub(LEAST_TINY) as u8;
            return width_of(n) == 1;
        }
        let (bytes, mut number) = (&mut key[offset..offset + self.width as usize], zigzag(n));
        bytes[0] = INT;
        for digit in &mut bytes[1..] {
            (*digit, number) = (number as u8 | 0x80, number >> 7);
        }
        bytes[bytes.len() - 1] &= 0x7f;
        width_of(n) == self.width && n << 1 >> 1 == n
    }
}

/// Turns a key with marks into the key with their values, and says where those are.
pub(super) fn fill(mut marked: &[u8], values: &[i64]) -> Option<(Vec<u8>, Vec<Hole>)> {
    let (mut key, mut holes) = (Vec::new(), Vec::new());
    while let Some(&byte) = marked.first() {
        let digits = marked.get(1..WRITTEN).filter(|_| byte == WORD);
        let word =
            digits.map(|digits| digits.iter().rfold(0, |word, &digit| word << 7 | u64::from(digit & 0x7f)));
        let Some(place) = word.map(Value::from_bits).and_then(place_of) else {
            key.push(byte);
            marked = &marked[1..];
            continue;
        };
        let value = *values.get(place as usize)?;
        let hole = Hole { offset: key.len() as u32, width: width_of(value), place };
        key.resize(key.len() + hole.width as usize, 0);
        holes.push(hole.write(value, &mut key).then_some(hole)?);
        marked = &marked[WRITTEN..];
    }
    Some((key, holes))
}

/// The keys that are the same but for the integers in some holes.
pub(super) struct KeyPattern {
    /// The bits that all these keys share, and what they are.
    pub mask: Box<[u8]>,
    pub pattern: Box<[u8]>,
    /// For each byte, the greatest that fits. A tiny hole does not hold a tag.
    limits: Box<[u8]>,
    pub holes: Vec<Hole>,
    /// For each integer that could have been a hole, in the order in which they are replaced, its place if it is.
    pub places: Vec<Option<ValueIndex>>,
    /// `None` if the pick is not one for a recipe.
    pub options: Option<usize>,
    pub odds: Option<Odds>,
}

impl KeyPattern {
    pub fn new(key: &[u8], holes: Vec<Hole>, places: Vec<Option<ValueIndex>>) -> KeyPattern {
        let (mut mask, mut limits) = (vec![u8::MAX; key.len()], vec![u8::MAX; key.len()]);
        for hole in &holes {
            let offset = hole.offset as usize;
            match hole.width {
                1 => (mask[offset], limits[offset]) = (0, TINY - 1),
                width => mask[offset + 1..offset + width as usize].fill(0x80),
            }
        }
        let pattern = key.iter().zip(&mask).map(|(byte, mask)| byte & mask).collect();
        KeyPattern {
            mask: mask.into(),
            pattern,
            limits: limits.into(),
            holes,
            places,
            options: None,
            odds: None,
        }
    }

    #[inline]
    pub fn fits(&self, key: &[u8]) -> bool {
        let bytes = key.iter().zip(&self.mask).zip(&self.pattern).zip(&self.limits);
        let misfit = |(((&byte, mask), pattern), &limit): (((&u8, &u8), &u8), &u8)| {
            (byte & mask ^ pattern) | byte.saturating_sub(limit)
        };
        key.len() == self.mask.len() && bytes.map(misfit).fold(0, |any, misfit| any | misfit) == 0
    }

    #[inline]
    pub fn read(&self, key: &[u8], values: &mut [i64]) {
        self.holes.iter().for_each(|hole| values[hole.place as usize] = hole.read(key));
    }
}
