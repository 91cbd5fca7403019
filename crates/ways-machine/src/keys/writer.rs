//! Writes values as bytes, keeping their types, the order of dicts and which objects are the same one.

use hashbrown::HashMap;
use smallvec::SmallVec;
use std::sync::atomic::Ordering::Relaxed;
use ways_compile::bytecode::{CodeId, Pc, Reg};
use ways_math::Rational;
use ways_runtime::classes::{Nature, class};
use ways_runtime::iterate::{position_without_gaps, version_for_a_copy};
use ways_runtime::{Fault, Kind, Lock, Value};

use super::Context;
use super::Slot;
use super::codec::{Codec, Shift};
use super::format::*;
use super::harm::Traits;
use super::policy::Need;
use super::stand_ins::{is_forgotten_own, is_own, total_offset};
use crate::machine::{GENERATOR_CODE, GENERATOR_PC, GENERATOR_REGISTERS, Machine, StepError};

const MAX_DEPTH: u32 = 100_000;
/// Down to this depth, a value cannot be much larger written out than it is.
const SHALLOW: u32 = 2;
/// An immutable object of up to this many words is always written out, so that its origin makes no difference.
const SMALL: usize = 12;

pub(crate) type Written = Result<(), StepError>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// A run at a pick.
    State,
    /// A call to summarise. The caller may see what the call changes, so nothing mutable is forgotten.
    Call,
    /// A value that leaves its run.
    Result,
    /// The same, with one spelling for values that are equal. It is only ever compared.
    Canonical,
    /// What a reader is given. Nothing is left out.
    Input,
    /// What a reader gives back, with its stand-ins as they are.
    Outcome,
}

pub(crate) struct Writer<'w, 'p> {
    pub machine: &'w Machine<'p>,
    pub codec: Option<&'w Codec>,
    pub purpose: Purpose,
    /// Objects below this address are written as addresses.
    pub floor: usize,
    pub out: &'w mut Vec<u8>,
    pub shift: Shift,
    /// The slot that has taken the running total, if one has.
    pub total: Option<Slot>,
    pub context: Context,
    /// The stream that is written as [`THE_ROW`].
    pub row: Value,
    /// Whether a slot that is to hold a stand-in still has a real value, so that the key has to be written again.
    pub has_unconverted: bool,
    /// The objects with an identity, in the order in which they were written: the first few, then the rest.
    first_seen: SmallVec<[Value; 16]>,
    later_seen: Option<HashMap<Value, usize>>,
    /// Mutable values that are being forgotten, each with the place of its tag.
    forgotten: Vec<(Value, Slot, Traits, usize)>,
}

impl<'w, 'p> Writer<'w, 'p> {
    #[inline]
    pub fn new(
        machine: &'w Machine<'p>,
        codec: Option<&'w Codec>,
        purpose: Purpose,
        floor: usize,
        out: &'w mut Vec<u8>,
    ) -> Self {
        let (first_seen, later_seen, forgotten, total) = Default::default();
        Writer {
            machine,
            codec,
            purpose,
            floor,
            out,
            shift: Shift::RESET,
            total,
            context: 0,
            row: Value::NONE,
            has_unconverted: false,
            first_seen,
            later_seen,
            forgotten,
        }
    }

    /// Writes as much of a slot's value as is needed.
    #[inline(always)]
    pub fn slot(&mut self, value: Value, slot: Slot, need: Need, depth: u32) -> Written {
        match need {
            Need::All if !value.is_stand_in() => self.value(value, depth),
            Need::Nothing if value.is_small() || is_forgotten_own(value) => {
                self.out.push(OWN);
                Ok(())
            }
            _ => self.slot_slowly(value, slot, need, depth),
        }
    }

    fn slot_slowly(&mut self, value: Value, slot: Slot, need: Need, depth: u32) -> Written {
        match (need, value.kind()) {
            _ if self.purpose == Purpose::Outcome => return self.value(value, depth),
            (_, Kind::Folded) => return self.folded_in_slot(value, slot, need, depth),
            (Need::Total, _) if self.carry(value, slot)? => {}
            (Need::Capped(cap) | Need::CappedTotal(cap), Kind::Int | Kind::BigInt)
                if self.is_past(cap, value) =>
            {
                return self.capped(if need.carries_total() { value } else { Value::NONE }, slot);
            }
            (Need::Folded | Need::Rows | Need::Counts, Kind::Unknown | Kind::Total) => {
                return Err(self.machine.needs(value, Need::All).into());
            }
            (Need::Folded | Need::Rows | Need::Counts, _) => {
                self.has_unconverted |= self.is_for_the_walk() && self.machine.is_convertible(value, need);
                return self.value(value, depth);
            }
            (Need::Nothing, Kind::Unknown | Kind::Total) => {
                self.out.push(if is_own(value) { OWN } else { ALIASED })
            }
            (_, Kind::Unknown | Kind::Total) => return Err(self.machine.needs(value, need).into()),
            (Need::Nothing, kind) if kind != Kind::Unbound => {
                let traits = self.machine.traits(value);
                let is_visible = traits.has(Traits::MUTABLE) && self.purpose == Purpose::Call;
                if traits.has(Traits::ACTIVE | Traits::PINNED) || is_visible {
                    if let Some(kept) = self.codec.map(|codec| &codec.kept_unasked)
                        && traits.has(Traits::ACTIVE)
                        && kept.load(Relaxed) & slot.bit() == 0
                    {
                        kept.fetch_or(slot.bit(), Relaxed);
                    }
                    return self.value(value, depth);
                } else if traits.has(Traits::MUTABLE) {
                    self.forgotten.push((value, slot, traits, self.out.len()));
                }
                self.out.push(OWN);
            }
            _ => return self.value(value, depth),
        }
        Ok(())
    }

    /// Whether it writes a state that has a running total, and may have folded values.
    pub(super) fn is_for_the_walk(&self) -> bool {
        self.purpose == Purpose::State && !self.machine.forgetting.is_summarising()
    }

    /// Makes a number the running total, if it can, and says so.
    pub(super) fn carry(&mut self, value: Value, slot: Slot) -> Result<bool, StepError> {
        self.shift = match (value.kind(), self.total) {
            _ if !self.is_for_the_walk() => return Ok(false),
            (Kind::Total, Some(other)) => return Err(self.machine.needs_slot(other, Need::All).into()),
            (Kind::Total, None) => Shift { keeps: true, by: total_offset(&self.machine.heap, value) },
            (Kind::Int | Kind::BigInt | Kind::Fraction, None) => Shift { keeps: false, by: value },
            _ => return Ok(false),
        };
        self.total = Some(slot);
        self.out.push(if self.shift.by.is(Kind::Fraction) { FRACTION_TOTAL } else { TOTAL });
        Ok(true)
    }

    /// The slot of a cell or a register that some object or frame holds, and how much of it is needed.
    #[inline]
    pub fn placed(&mut self, value: Value, slot: Slot, depth: u32) -> Written {
        let slot = slot.within(self.context);
        let need = match self.codec {
            Some(codec) if self.purpose == Purpose::State => codec.policy.need_in(self.machine.program, slot),
            _ => Need::All,
        };
        self.slot(value, slot, need, depth)
    }

    /// Once all else is written, finds what the forgotten values share with it, and says whether they do.
    #[inline]
    pub fn find_aliases(&mut self) -> Result<bool, StepError> {
        let (heap, mut is_entangled) = (&self.machine.heap, false);
        for &(value, slot, traits, tag) in &self.forgotten {
            let is_shared = |object: Value| {
                object.kind().is_mutable() && (heap.is_fixed(object) || self.number_of(object).is_some())
            };
            let shares =
                traits.has(Traits::FROZEN) || heap.reachable(&[value], |_| true).into_iter().any(is_shared);
            if shares && traits.has(Traits::GROWS_WHEN_READ) {
                return Err(self.machine.needs_slot(slot, Need::All).into());
            } else if is_shared(value) {
                self.out[tag] = ALIASED;
            }
            is_entangled |= shares;
        }
        Ok(is_entangled)
    }

    #[inline(always)]
    pub fn value(&mut self, value: Value, depth: u32) -> Written {
        let tiny = (value.bits() as i64 >> 1).wrapping_sub(LEAST_TINY) as u64;
        if value.is_small() && tiny < u64::from(TINY) {
            self.out.push(tiny as u8);
            return Ok(());
        }
        self.larger_value(value, depth)
    }

    #[inline]
    fn larger_value(&mut self, value: Value, depth: u32) -> Written {
        // The commonest objects skip the questions that only rarer ones raise.
        let heap = &self.machine.heap;
        if value.is_in_run_space()
            && depth < SHALLOW
            && value.address() >= self.floor
            && !heap.is_fixed(value)
            && heap.note(value) == 0
        {
            if value.is(Kind::List) && self.was_seen(value) {
                return Ok(());
            } else if value.is(Kind::List)
                || value.is(Kind::Tuple)
                || value.is(Kind::Range) && self.purpose != Purpose::Canonical
            {
                let items = heap.as_items(value).unwrap_or_else(|| heap.payload(value));
                return self.values(OBJECT + value.kind() as u8, items, depth + 1);
            }
        }
        self.other_value(value, depth)
    }

    #[inline(never)]
    fn other_value(&mut self, value: Value, depth: u32) -> Written {
        match (value.kind(), value.as_small_or_bool()) {
            _ if self.machine.has_tokens() && self.token(value, depth)? => {}
            (Kind::Int, Some(n)) => self.tagged(INT, zigzag(n)),
            (Kind::Bool, Some(n)) if self.purpose == Purpose::Canonical => {
                return self.value(Value::small(n), depth);
            }
            (Kind::Bool, _) => self.out.push(if value == Value::TRUE { TRUE } else { FALSE }),
            (Kind::None, _) => self.out.push(NONE),
            (Kind::Folded, _) => return self.folded(value, depth + 1),
            (Kind::Unknown, _) if self.purpose == Purpose::Outcome => self.tagged(WORD, value.bits()),
            (Kind::Total, _) if self.purpose == Purpose::Outcome => {
                self.total = Some(self.machine.origin(value));
                return self.values(OBJECT + Kind::Total as u8, self.machine.heap.payload(value), depth);
            }
            (Kind::Unknown | Kind::Total, _) => return Err(self.machine.needs(value, Need::All).into()),
            _ if !value.is_object() || self.is_written_as_address(value) => self.tagged(WORD, value.bits()),
            _ => return self.object(value, depth + 1),
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn tagged(&mut self, tag: u8, number: u64) {
        self.out.push(tag);
        put_number(self.out, number);
    }

    #[inline]
    fn is_written_as_address(&self, object: Value) -> bool {
        let (heap, leaves_run) =
            (&self.machine.heap, matches!(self.purpose, Purpose::Result | Purpose::Canonical));
        let stays = match object.is_in_shared_space() {
            true => !leaves_run || !self.machine.caches.holds(object),
            false => object.address() < self.floor || !leaves_run && heap.has_lock(object, Lock::Pinned),
        };
        // Nothing equals a member of an `Enum` but itself, unless it stands for its value.
        let is_member = || {
            heap.has_nature(object, Nature::ENUM)
                && (self.purpose != Purpose::Canonical || heap.unwrapped(object) == object)
        };
        stays
            && (self.has_identity(object)
                || is_member()
                || self.purpose != Purpose::Canonical && !self.is_small(object, 2))
    }

    #[inline]
    fn has_identity(&self, object: Value) -> bool {
        has_identity(object.kind()) || self.machine.heap.is_nan(object) && self.purpose != Purpose::Canonical
    }

    fn is_small(&self, value: Value, levels: u32) -> bool {
        let heap = &self.machine.heap;
        let is_small = |item: Value| !item.is_object() || levels > 1 && self.is_small(item, levels - 1);
        match value.kind() {
            Kind::FrozenSet => {
                heap.table_length(value) <= SMALL
                    && heap.table_entries(value).all(|(member, _)| is_small(member))
            }
            kind if has_identity(kind) => true,
            _ => {
                heap.payload(value).len() <= SMALL
                    && heap.children(value).iter().all(|&child| is_small(child))
            }
        }
    }

    #[inline]
    fn number_of(&self, object: Value) -> Option<usize> {
        let first = self.first_seen.iter().position(|&seen| seen == object);
        first.or_else(|| self.later_seen.as_ref()?.get(&object).copied())
    }

    /// Writes a reference if the object was met before, and otherwise gives it a number.
    #[inline(always)]
    pub(crate) fn was_seen(&mut self, object: Value) -> bool {
        if let Some(number) = self.number_of(object) {
            self.tagged(AGAIN, number as u64);
            return true;
        } else if self.first_seen.len() < self.first_seen.inline_size() {
            self.first_seen.push(object);
        } else {
            let later = self.later_seen.get_or_insert_default();
            later.insert(object, self.first_seen.len() + later.len());
        }
        false
    }

    fn object(&mut self, object: Value, depth: u32) -> Written {
        let (heap, kind) = (&self.machine.heap, object.kind());
        // Tuples that share their parts can be exponentially larger when written out.
        if depth > MAX_DEPTH || heap.afford(self.out.len() / 2).is_err() {
            return Err(Fault::TooLarge.into());
        } else if self.has_identity(object) && self.was_seen(object) {
            return Ok(());
        } else if kind.is_mutable() && self.purpose != Purpose::Result && heap.has_lock(object, Lock::Frozen)
        {
            self.out.push(FROZEN);
        }
        let tag = OBJECT + kind as u8;
        match kind {
            Kind::Record if self.purpose == Purpose::Canonical => {
                self.values(OBJECT + Kind::Tuple as u8, heap.items(object), depth)
            }
            Kind::BigInt | Kind::Float | Kind::Fraction if self.purpose == Purpose::Canonical => {
                self.exact_number(heap.as_rational(object), heap.as_float(object))
            }
            Kind::Complex
                if self.purpose == Purpose::Canonical
                    && let Some(z) = heap.as_complex(object) =>
            {
                if z.im != 0.0 {
                    self.out.push(tag);
                    self.exact_number(None, Some(z.im))?;
                }
                self.exact_number(None, Some(z.re))
            }
            Kind::Struct if self.purpose == Purpose::Canonical => self.canonical_struct(object, depth),
            Kind::Class if self.purpose == Purpose::Canonical => {
                self.values(tag, &heap.payload(object)[..=class::FIELDS], depth)
            }
            Kind::Instance => self.instance(object, depth),
            Kind::Array => {
                self.array(object);
                Ok(())
            }
            Kind::Set | Kind::FrozenSet | Kind::Dict if self.needs_hashes(object) => {
                self.hashed_table(object, depth)
            }
            Kind::Tuple | Kind::List => self.values(tag, heap.items(object), depth),
            Kind::Range if self.purpose == Purpose::Canonical => {
                let [start, length, step] = ways_runtime::ops::range_essence(heap, object);
                self.out.push(tag);
                self.out.extend(format!("{start} {length} {step};").bytes());
                Ok(())
            }
            Kind::Range => self.values(tag, heap.payload(object), depth),
            Kind::Deque => {
                self.values(tag, heap.items(object), depth)?;
                self.value(heap.deque_max_length(object), depth)
            }
            Kind::Set | Kind::FrozenSet => self.values(tag, &heap.sorted_members(object), depth),
            Kind::Dict => {
                self.tagged(tag, heap.table_length(object) as u64);
                self.out.push(heap.dict_flavour(object) as u8);
                self.value(heap.dict_factory(object), depth)?;
                heap.table_entries(object).try_for_each(|(key, value)| {
                    self.value(key, depth).and_then(|()| self.value(value, depth))
                })
            }
            Kind::Cell => {
                let variable = heap.detail(object);
                self.tagged(tag, variable.into());
                self.cell_content(heap.field(object, 0), variable, depth)
            }
            Kind::Generator => self.generator(object, depth),
            _ => {
                if kind == Kind::Real {
                    self.note_real(object)?;
                }
                self.tagged(tag, heap.payload(object).len() as u64);
                put_number(self.out, heap.detail(object).into());
                if kind.is_raw() {
                    self.out.extend_from_slice(bytemuck::cast_slice(heap.payload(object)));
                    return Ok(());
                }
                // A dict is read back without its gaps, so a position in it moves. A deque starts a new history.
                let version = || {
                    version_for_a_copy(heap, object)
                        .filter(|_| !self.is_written_as_address(heap.field(object, 0)))
                };
                let moved = (kind == Kind::Iterator)
                    .then(|| position_without_gaps(heap, object).or_else(version))
                    .flatten();
                heap.payload(object).iter().enumerate().try_for_each(|(index, &field)| {
                    self.value(
                        moved.filter(|&(at, _)| at == index).map_or(field, |(_, position)| position),
                        depth,
                    )
                })
            }
        }
    }

    #[inline]
    pub(super) fn cell_content(&mut self, content: Value, variable: u32, depth: u32) -> Written {
        match self.codec {
            Some(codec) if self.purpose == Purpose::State && self.context == 0 => {
                self.slot(content, Slot::cell(variable), codec.cell_need(variable), depth)
            }
            _ => self.placed(content, Slot::cell(variable), depth),
        }
    }

    #[inline]
    pub(super) fn values(&mut self, tag: u8, values: &[Value], depth: u32) -> Written {
        self.tagged(tag, values.len() as u64);
        // Most lists hold only tiny numbers. Writing them as such, and checking afterwards, needs no branch.
        let (start, mut misfit) = (self.out.len(), false);
        self.out.extend(values.iter().map(|value| {
            let tiny = value.bits().wrapping_sub(Value::small(LEAST_TINY).bits()).rotate_right(1);
            misfit |= tiny >= u64::from(TINY);
            tiny as u8
        }));
        if misfit {
            self.out.truncate(start);
            values.iter().try_for_each(|&value| self.value(value, depth))?;
        }
        Ok(())
    }

    fn generator(&mut self, generator: Value, depth: u32) -> Written {
        let payload = self.machine.heap.payload(generator);
        let (id, registers) = (payload[GENERATOR_CODE].as_size() as CodeId, &payload[GENERATOR_REGISTERS..]);
        self.tagged(OBJECT + Kind::Generator as u8, id.into());
        self.value(payload[GENERATOR_PC], depth)?;
        let Some(pc) = payload[GENERATOR_PC].as_small().map(|pc| pc as Pc) else {
            // A running one has its registers on the stack.
            return self
                .value(if payload[GENERATOR_PC] == Value::NONE { registers[0] } else { Value::NONE }, depth);
        };
        let code = self.machine.program.code(id);
        code.flow()
            .live_before(pc)
            .ones()
            .filter(|&reg| reg + 1 < code.registers)
            .try_for_each(|reg| self.placed(registers[reg], Slot::register(code, pc, reg as Reg), depth))
    }

    /// A number that is given as one of these two.
    pub(super) fn exact_number(&mut self, exact: Option<Rational>, float: Option<f64>) -> Written {
        let exact = exact.or_else(|| Rational::try_from(float?).ok());
        let small = exact
            .as_ref()
            .filter(|exact| exact.is_int())
            .and_then(|exact| i64::try_from(exact.numerator()).ok());
        if let Some(small) = small.and_then(Value::try_small) {
            return self.value(small, 0);
        }
        let text = exact.map_or_else(|| format!("{float:?}"), |exact| exact.to_string());
        self.tagged(OBJECT + Kind::Fraction as u8, text.len() as u64);
        self.out.extend_from_slice(text.as_bytes());
        Ok(())
    }
}
