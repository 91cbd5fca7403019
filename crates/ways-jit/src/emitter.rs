//! The small steps that all instructions are made of: registers, checks, and the heap's words.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{self, Block, InstBuilder, MemFlagsData};
use cranelift_frontend::{FunctionBuilder, Variable};
use ways_compile::bytecode::{Operand, Reg};
use ways_runtime::Window;
use ways_runtime::{Kind, Value};

use crate::Context;
use crate::facts::{Change, Fact, Facts, Meaning, Slot};
use crate::seen::Sort;

/// A value of the machine code.
pub(crate) type Word = ir::Value;

pub(crate) struct Emitter<'f> {
    pub builder: FunctionBuilder<'f>,
    pub context: Word,
    pub registers: Word,
    /// These two fields of the context stay in the processor, between calls.
    pub work: Variable,
    pub top: Variable,
    pub facts: Facts,
    /// Those of the lap so far, on any path without a call.
    pub changes: Vec<Change>,
    /// Where a failed check goes.
    pub miss: Block,
    /// Where the code goes if the heap has to grow. It is made when first needed.
    pub full: Option<Block>,
}

impl Emitter<'_> {
    pub fn number(&mut self, n: i64) -> Word {
        self.builder.ins().iconst(I64, n)
    }

    pub fn constant(&mut self, value: Value) -> Word {
        let bits = value.bits() as i64;
        let word = self.known(Meaning::Constant(bits), |emit| emit.number(bits));
        self.of_sort(word, Sort::of(value))
    }

    /// Makes the word only if the code does not have it already.
    pub fn known(&mut self, meaning: Meaning, make: impl FnOnce(&mut Self) -> Word) -> Word {
        self.facts.word_for(meaning).unwrap_or_else(|| {
            let word = make(self);
            self.facts.add(Fact::Means(word, meaning));
            word
        })
    }

    /// Makes the checks only if the code does not know it already.
    pub fn ensure(&mut self, fact: Fact, check: impl FnOnce(&mut Self)) {
        if !self.facts.has(fact) {
            check(self);
            self.facts.add(fact);
        }
    }

    pub fn note(&mut self, change: Change) {
        self.facts.undergo(change);
        self.changes.push(change);
    }

    pub fn of_sort(&mut self, word: Word, sort: Sort) -> Word {
        if sort != Sort::Other && sort != Sort::StandIn {
            self.facts.add(Fact::Is(word, sort));
        }
        word
    }

    pub fn plus(&mut self, word: Word, n: i64) -> Word {
        let n = self.number(n);
        self.builder.ins().iadd(word, n)
    }

    pub fn masked(&mut self, word: Word, mask: u64) -> Word {
        let mask = self.number(mask as i64);
        self.builder.ins().band(word, mask)
    }

    /// To the left, or with its sign to the right if `places` is negative.
    pub fn shifted(&mut self, word: Word, places: i64) -> Word {
        let by = self.number(places.abs());
        if places < 0 { self.builder.ins().sshr(word, by) } else { self.builder.ins().ishl(word, by) }
    }

    pub fn compared(&mut self, word: Word, test: IntCC, n: i64) -> Word {
        let n = self.number(n);
        self.builder.ins().icmp(test, word, n)
    }

    pub fn load(&mut self, address: Word, offset: usize) -> Word {
        self.builder.ins().load(I64, MemFlagsData::trusted(), address, offset as i32)
    }

    pub fn store(&mut self, address: Word, offset: usize, word: Word) {
        self.builder.ins().store(MemFlagsData::trusted(), word, address, offset as i32);
    }

    /// A field of the context.
    pub fn setting(&mut self, offset: usize) -> Word {
        self.load(self.context, offset)
    }

    pub fn cold_block(&mut self) -> Block {
        let block = self.builder.create_block();
        self.builder.set_cold_block(block);
        block
    }

    /// Goes on only if the test holds.
    pub fn check_or(&mut self, test: Word, otherwise: Block) {
        let next = self.builder.create_block();
        self.builder.ins().brif(test, next, &[], otherwise, &[]);
        self.builder.switch_to_block(next);
        self.builder.seal_block(next);
    }

    pub fn check(&mut self, test: Word) {
        self.check_or(test, self.miss);
    }

    pub fn check_number(&mut self, word: Word, test: IntCC, n: i64) {
        let test = self.compared(word, test, n);
        self.check(test);
    }

    pub fn check_pair(&mut self, a: Word, test: IntCC, b: Word) {
        let test = self.builder.ins().icmp(test, a, b);
        self.check(test);
    }

    /// `Other` passes all but stand-ins.
    pub fn check_sort(&mut self, word: Word, sort: Sort) {
        let known = self.facts.sort_of(word);
        if known == Some(sort) || known.is_some() && sort == Sort::Other {
            return;
        } else if sort == Sort::Other {
            let low = self.masked(word, 0xff);
            self.check_number(low, IntCC::NotEqual, Value::immediate(Kind::Unknown, 0).bits() as i64);
            let pair = self.masked(word, 0xf7);
            self.check_number(pair, IntCC::NotEqual, (Kind::Total as i64) << 3);
        } else {
            let (mask, bits) = sort.mask_and_bits();
            let low = self.masked(word, mask);
            let test = if sort == Sort::Int { low } else { self.compared(low, IntCC::Equal, bits as i64) };
            self.check(test);
        }
        self.facts.note_sort(word, sort);
    }

    fn place(&mut self, slot: Slot) -> (Word, usize) {
        match slot {
            Slot::Register(reg) => (self.registers, 8 * usize::from(reg)),
            Slot::Global(global) => (self.setting(offset_of!(Context, globals)), 8 * global as usize),
        }
    }

    pub fn get(&mut self, slot: Slot) -> Word {
        self.facts.word_for(Meaning::Content(slot)).unwrap_or_else(|| {
            let (address, offset) = self.place(slot);
            let word = self.load(address, offset);
            self.facts.sort_in(slot).into_iter().for_each(|sort| self.facts.add(Fact::Is(word, sort)));
            self.facts.note_content(slot, word);
            word
        })
    }

    pub fn put(&mut self, slot: Slot, word: Word) {
        let (address, offset) = self.place(slot);
        self.store(address, offset, word);
        self.note(Change::Slot(slot));
        self.facts.note_content(slot, word);
    }

    pub fn read(&mut self, operand: Operand) -> Word {
        match operand.reg() {
            Some(reg) => self.get(Slot::Register(reg)),
            None => self.constant(operand.read(&[])),
        }
    }

    pub fn write(&mut self, reg: Reg, word: Word) {
        self.put(Slot::Register(reg), word);
    }

    /// The small integer of a number that fits.
    pub fn tagged(&mut self, n: Word) -> Word {
        let doubled = self.shifted(n, 1);
        let word = self.plus(doubled, 1);
        self.of_sort(word, Sort::Int)
    }

    pub fn boolean(&mut self, test: Word) -> Word {
        let bit = self.builder.ins().uextend(I64, test);
        let payload = self.shifted(bit, 8);
        let word = self.plus(payload, Value::FALSE.bits() as i64);
        self.of_sort(word, Sort::Bool)
    }

    /// Where an object's header is.
    pub fn address_of(&mut self, object: Word) -> Word {
        self.known(Meaning::Address(object), |emit| {
            let is_shared = emit.masked(object, 2);
            let entry = emit.shifted(is_shared, 2);
            let entry = emit.builder.ins().iadd(emit.context, entry);
            let space = emit.load(entry, offset_of!(Context, heap.spaces));
            let index = emit.shifted(object, -8);
            emit.word_at(space, index)
        })
    }

    pub fn word_at(&mut self, address: Word, index: Word) -> Word {
        let bytes = self.shifted(index, 3);
        self.builder.ins().iadd(address, bytes)
    }

    pub fn field(&mut self, object: Word, index: usize) -> Word {
        let address = self.address_of(object);
        self.load(address, 8 + 8 * index)
    }

    pub fn header(&mut self, object: Word) -> Word {
        self.known(Meaning::Header(object), |emit| {
            let address = emit.address_of(object);
            emit.load(address, 0)
        })
    }

    /// See [`Meaning::Part`].
    pub fn part(&mut self, object: Word, index: usize) -> Word {
        self.known(Meaning::Part(object, index), |emit| emit.field(object, index))
    }

    /// The number of words after the header at this address.
    pub fn size_at(&mut self, address: Word) -> Word {
        self.known(Meaning::Size(address), |emit| {
            emit.builder.ins().uload32(MemFlagsData::trusted(), address, 4)
        })
    }

    /// Leaves the instruction to the interpreter unless so many words can be added to the heap.
    pub fn check_room(&mut self, words: usize) {
        let full = self.full.unwrap_or_else(|| self.cold_block());
        self.full = Some(full);
        let (top, capacity) =
            (self.builder.use_var(self.top), self.setting(offset_of!(Context, heap.capacity)));
        let end = self.plus(top, words as i64);
        let fits = self.builder.ins().icmp(IntCC::UnsignedLessThanOrEqual, end, capacity);
        self.check_or(fits, full);
    }

    /// There must be room.
    pub fn make(&mut self, kind: Kind, payload: &[Word]) -> Word {
        let (top, space) = (self.builder.use_var(self.top), self.setting(offset_of!(Context, heap.spaces)));
        let (address, header) =
            (self.word_at(space, top), self.number(Window::header(kind, payload.len()).bits() as i64));
        for (index, &word) in [header].iter().chain(payload).enumerate() {
            self.store(address, 8 * index, word);
        }
        let end = self.plus(top, 1 + payload.len() as i64);
        self.builder.def_var(self.top, end);
        self.note(Change::Growth);
        let high = self.shifted(top, 8);
        let object = self.plus(high, (kind as i64) << 3);
        self.facts.add(Fact::Means(address, Meaning::Address(object)));
        self.of_sort(object, Sort::of(Value::from_bits((kind as u64) << 3)))
    }

    pub fn boxed(&mut self, x: Word) -> Word {
        self.check_room(2);
        let float = self.make(Kind::Float, &[x]);
        self.facts.add(Fact::Means(x, Meaning::Unboxed(float)));
        float
    }

    pub fn unboxed(&mut self, float: Word) -> Word {
        self.known(Meaning::Unboxed(float), |emit| {
            let address = emit.address_of(float);
            emit.builder.ins().load(F64, MemFlagsData::trusted(), address, 8)
        })
    }
}
