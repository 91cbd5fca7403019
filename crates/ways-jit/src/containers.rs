//! Lists, tuples, ranges and fields, as `runtime:objects/` lays them out.

use cranelift_codegen::ir::MemFlagsData;
use cranelift_codegen::ir::types::I64;
use std::mem::offset_of;
use ways_runtime::classes::Nature;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, SigRef};
use ways_runtime::Window;
use ways_runtime::classes::class;
use ways_runtime::{Kind, Value};

use crate::Context;
use crate::emitter::{Emitter, Word};
use crate::facts::{Change, Fact, Meaning};
use crate::numbers::Checked;
use crate::seen::Sort;

/// The fields of a list, and of an array.
const LENGTH: usize = 0;
const BUFFER: usize = 1;

/// The signature and the address of `Host::note_overwritten`.
type Barrier = (SigRef, usize);

impl Emitter<'_> {
    /// The address of the header before a list's or a tuple's items, and the word of their number.
    pub fn items(&mut self, sequence: Checked) -> (Word, Word) {
        if sequence.sort == Sort::Tuple {
            let address = self.address_of(sequence.word);
            let size = self.size_at(address);
            return (address, self.known(Meaning::Length(sequence.word), |emit| emit.tagged(size)));
        }
        let (length, buffer) = (self.part(sequence.word, LENGTH), self.part(sequence.word, BUFFER));
        (self.address_of(buffer), self.of_sort(length, Sort::Int))
    }

    /// One word before the item at a position, which is an integer's word.
    fn before_item(&mut self, items: Word, position: Word) -> Word {
        let (start, bytes) = (self.plus(items, -4), self.shifted(position, 2));
        self.builder.ins().iadd(start, bytes)
    }

    fn item_at(&mut self, items: Word, position: Word) -> Word {
        let address = self.before_item(items, position);
        self.load(address, 8)
    }

    /// An index that is in range, counted from the start. All three are the words of integers.
    fn position(&mut self, index: Checked, length: Word) -> Word {
        self.known(Meaning::Position(index.word, length), |emit| {
            let from_end = |emit: &mut Self| {
                let doubled = emit.plus(length, -1);
                let position = emit.builder.ins().iadd(index.word, doubled);
                emit.check_pair(position, IntCC::UnsignedLessThan, length);
                position
            };
            match index.fixed {
                Some(..0) => return from_end(emit),
                Some(_) => {
                    emit.check_pair(index.word, IntCC::UnsignedLessThan, length);
                    return index.word;
                }
                None => {}
            }
            let (outside, done) = (emit.cold_block(), emit.builder.create_block());
            let is_inside = emit.builder.ins().icmp(IntCC::UnsignedLessThan, index.word, length);
            let position = emit.builder.append_block_param(done, I64);
            emit.builder.ins().brif(is_inside, done, &[index.word.into()], outside, &[]);
            emit.builder.switch_to_block(outside);
            let wrapped = from_end(emit);
            emit.builder.ins().jump(done, &[wrapped.into()]);
            emit.builder.switch_to_block(done);
            position
        })
    }

    /// Of a list, a tuple or a string, as the word of an integer.
    pub fn length(&mut self, sequence: Checked) -> Word {
        if sequence.sort.is_text() { self.text_length(sequence) } else { self.items(sequence).1 }
    }

    /// The position is below [`Emitter::length`].
    pub fn element(&mut self, sequence: Checked, position: Word) -> Word {
        if sequence.sort.is_text() {
            return self.letter_at(sequence, position);
        }
        let items = self.items(sequence).0;
        self.item_at(items, position)
    }

    pub fn item(&mut self, sequence: Checked, index: Checked) -> Word {
        self.known(Meaning::Item(sequence.word, index.word), |emit| {
            let length = emit.length(sequence);
            let position = emit.position(index, length);
            emit.element(sequence, position)
        })
    }

    /// The object is in the run's space, at or above the address that this field of the context has, and has no lock.
    pub fn check_writable(&mut self, object: Word, bound: usize) {
        self.ensure(Fact::Writable(object, bound), |emit| {
            let (header, bound) = (emit.header(object), emit.setting(bound));
            let (locks, is_shared) = (emit.masked(header, Window::LOCKS), emit.masked(object, 2));
            let objections = emit.builder.ins().bor(locks, is_shared);
            emit.check_number(objections, IntCC::Equal, 0);
            let index = emit.shifted(object, -8);
            emit.check_pair(index, IntCC::UnsignedGreaterThanOrEqual, bound);
        });
    }

    pub fn set_item(&mut self, list: Checked, index: Checked, value: Word, barrier: Barrier) {
        self.check_writable(list.word, offset_of!(Context, heap.floor));
        let (length, buffer) = (self.items(list).1, self.part(list.word, BUFFER));
        let position = self.position(index, length);
        self.overwrite(buffer, position, value, barrier);
        self.note(Change::Item);
    }

    /// As `Heap::set_field`.
    fn overwrite(
        &mut self,
        buffer: Word,
        position: Word,
        value: Word,
        (signature, note_overwritten): Barrier,
    ) {
        let items = self.address_of(buffer);
        let (old, place) = (self.item_at(items, position), self.before_item(items, position));
        self.store(place, 8, value);
        let (start, trailed) = (self.shifted(buffer, -8), self.setting(offset_of!(Context, heap.trailed)));
        let [older, changed, done] =
            [self.builder.create_block(), self.cold_block(), self.builder.create_block()];
        let is_older = self.builder.ins().icmp(IntCC::UnsignedLessThan, start, trailed);
        self.builder.ins().brif(is_older, older, &[], done, &[]);
        self.builder.switch_to_block(older);
        let differs = self.builder.ins().icmp(IntCC::NotEqual, old, value);
        self.builder.ins().brif(differs, changed, &[], done, &[]);
        self.builder.switch_to_block(changed);
        let position = self.shifted(position, -1);
        let address = self.builder.ins().iadd(start, position);
        let (address, callee) = (self.plus(address, 1), self.number(note_overwritten as i64));
        self.builder.ins().call_indirect(signature, callee, &[self.context, address, old]);
        self.builder.ins().jump(done, &[]);
        self.builder.switch_to_block(done);
        self.note(Change::Growth);
    }

    /// Only to a list that has room, and was made since the mark.
    pub fn push(&mut self, list: Checked, item: Word) {
        self.check_writable(list.word, offset_of!(Context, heap.trailed));
        let (address, (items, length)) = (self.address_of(list.word), self.items(list));
        let (size, count) = (self.size_at(items), self.shifted(length, -1));
        self.check_pair(count, IntCC::UnsignedLessThan, size);
        let (place, longer) = (self.before_item(items, length), self.plus(length, 2));
        self.store(place, 8, item);
        self.store(address, 8 + 8 * LENGTH, longer);
        self.note(Change::Length);
    }

    fn check_field(&mut self, object: Word, name: Value, position: usize) {
        let its_class = self.part(object, 0);
        let names = self.part(its_class, class::FIELDS);
        let names = self.address_of(names);
        let count = self.size_at(names);
        self.check_number(count, IntCC::UnsignedGreaterThanOrEqual, position as i64);
        let found = self.load(names, 8 * position);
        self.check_number(found, IntCC::Equal, name.bits() as i64);
    }

    pub fn set_attribute(
        &mut self,
        object: Word,
        name: Value,
        position: usize,
        value: Word,
        barrier: Barrier,
    ) {
        let (kind, its_class) = (self.masked(object, 0xff), self.part(object, 0));
        self.check_number(kind, IntCC::Equal, (Kind::Instance as i64) << 3);
        let nature = self.field(its_class, class::NATURE);
        let is_frozen = self.masked(nature, u64::from(Nature::FROZEN.bits()) << 1);
        self.check_number(is_frozen, IntCC::Equal, 0);
        self.check_number(value, IntCC::NotEqual, Value::UNBOUND.bits() as i64);
        self.check_field(object, name, position);
        self.check_writable(object, offset_of!(Context, heap.floor));
        let position = self.constant(Value::size(position));
        self.overwrite(object, position, value, barrier);
        self.note(Change::Attribute);
    }

    /// The address of an item of a `bytearray`, less eight.
    fn byte_address(&mut self, array: Word, index: Checked) -> Word {
        let header = self.header(array);
        let code = self.masked(header, Window::DETAIL);
        self.check_number(code, IntCC::Equal, 0);
        let (bytes, length) = self.items(Checked { word: array, sort: Sort::List, fixed: None });
        let position = self.position(index, length);
        let position = self.shifted(position, -1);
        self.builder.ins().iadd(bytes, position)
    }

    pub fn byte(&mut self, array: Word, index: Checked) -> Word {
        let address = self.byte_address(array, index);
        let byte = self.builder.ins().uload8(I64, MemFlagsData::trusted(), address, 8);
        self.tagged(byte)
    }

    /// Only in an array that was made since the mark.
    pub fn set_byte(&mut self, array: Word, index: Checked, value: Word) {
        self.check_writable(array, offset_of!(Context, heap.trailed));
        self.check_sort(value, Sort::Int);
        let (address, byte) = (self.byte_address(array, index), self.shifted(value, -1));
        self.check_number(byte, IntCC::UnsignedLessThan, 256);
        self.builder.ins().istore8(MemFlagsData::trusted(), byte, address, 8);
    }

    pub fn attribute(&mut self, object: Word, name: Value, position: usize) -> Word {
        self.known(Meaning::Attribute(object, name.bits()), |emit| {
            emit.check_field(object, name, position);
            let field = emit.field(object, position);
            emit.check_present(field);
            field
        })
    }

    pub fn check_bound(&mut self, word: Word) {
        if self.facts.sort_of(word).is_none_or(|sort| sort == Sort::Other) {
            self.check_number(word, IntCC::NotEqual, Value::UNBOUND.bits() as i64);
        }
    }

    /// It is neither unbound nor a stand-in.
    pub fn check_present(&mut self, word: Word) {
        self.check_bound(word);
        self.check_sort(word, Sort::Other);
    }

    pub fn sequence(&mut self, is_list: bool, items: &[Word]) -> Word {
        self.check_room(items.len() + if is_list { 4 } else { 1 });
        if !is_list {
            return self.make(Kind::Tuple, items);
        }
        let fields = [self.constant(Value::size(items.len())), self.make(Kind::Buffer, items)];
        self.make(Kind::List, &fields)
    }

    pub fn range(&mut self, arguments: &[Word]) -> Word {
        let (zero, one) = (self.constant(Value::ZERO), self.constant(Value::ONE));
        let bounds = match *arguments {
            [stop] => [zero, stop, one],
            [start, stop] => [start, stop, one],
            _ => [arguments[0], arguments[1], arguments[2]],
        };
        self.check_sort(bounds[2], Sort::Int);
        self.check_pair(bounds[2], IntCC::NotEqual, zero);
        self.check_room(4);
        self.make(Kind::Range, &bounds)
    }

    /// The two registers of a loop.
    pub fn loop_state(&mut self, iterable: Checked) -> [Word; 2] {
        if iterable.sort != Sort::Range {
            return [iterable.word, self.constant(Value::ZERO)];
        }
        let [start, stop, step] = [0, 1, 2].map(|index| self.field(iterable.word, index));
        [start, stop, step].into_iter().for_each(|bound| self.check_sort(bound, Sort::Int));
        let counts_up = self.compared(step, IntCC::Equal, Value::ONE.bits() as i64);
        [self.builder.ins().select(counts_up, stop, iterable.word), start]
    }

    /// For a loop over a range with a step: whether it goes on, and its next position either way.
    pub fn range_turn(&mut self, range: Word, now: Word) -> (Word, Word) {
        let (stop, step) = (self.part(range, 1), self.part(range, 2));
        // Turning all bits round makes a falling range a rising one.
        let (sign, doubled) = (self.shifted(step, -63), self.plus(step, -1));
        let after = self.builder.ins().sadd_overflow(now, doubled);
        let after = self.unless_overflow(after);
        let [now, stop, after] = [now, stop, after].map(|word| self.builder.ins().bxor(word, sign));
        let after = self.builder.ins().smin(after, stop);
        let after = self.builder.ins().bxor(after, sign);
        (self.builder.ins().icmp(IntCC::SignedLessThan, now, stop), self.of_sort(after, Sort::Int))
    }

    pub fn truth(&mut self, a: Checked) -> Word {
        let (word, falsy) = match a.sort {
            Sort::List | Sort::Tuple => (self.items(a).1, Value::ZERO),
            Sort::Int => (a.word, Value::ZERO),
            Sort::Bool => (a.word, Value::FALSE),
            Sort::Letters => (a.word, Value::EMPTY_STR),
            _ => (a.word, Value::NONE),
        };
        self.compared(word, IntCC::NotEqual, falsy.bits() as i64)
    }
}
