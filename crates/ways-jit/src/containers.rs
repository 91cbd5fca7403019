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
use crate::numbers::Checked;
use crate::seen::Sort;

/// The fields of a list, and of an array.
const LENGTH: usize = 0;
const BUFFER: usize = 1;

/// The signature and the address of `Host::note_overwritten`.
type Barrier = (SigRef, usize);

impl Emitter<'_> {
    /// The address of the header before a list's or a tuple's items, and how many there are.
    pub fn items(&mut self, sequence: Checked) -> (Word, Word) {
        let address = self.address_of(sequence.word);
        if sequence.sort == Sort::Tuple {
            return (address, self.size_at(address));
        }
        let (length, buffer) = (self.load(address, 8 + 8 * LENGTH), self.load(address, 8 + 8 * BUFFER));
        (self.address_of(buffer), self.shifted(length, -1))
    }

    pub fn item_at(&mut self, items: Word, position: Word) -> Word {
        let address = self.word_at(items, position);
        self.load(address, 8)
    }

    /// An index that is in range, counted from the start.
    fn position(&mut self, index: Checked, length: Word) -> Word {
        let mut position = self.shifted(index.word, -1);
        if index.fixed.is_none_or(|index| index < 0) {
            let sign = self.shifted(position, -63);
            let wrap = self.builder.ins().band(sign, length);
            position = self.builder.ins().iadd(position, wrap);
        }
        self.check_pair(position, IntCC::UnsignedLessThan, length);
        position
    }

    pub fn item(&mut self, sequence: Checked, index: Checked) -> Word {
        let (items, length) = self.items(sequence);
        let position = self.position(index, length);
        self.item_at(items, position)
    }

    /// The object is in the run's space, at or above the address that this field of the context has, and has no lock.
    fn check_writable(&mut self, object: Word, bound: usize) {
        let (address, bound) = (self.address_of(object), self.setting(bound));
        let header = self.load(address, 0);
        let (locks, is_shared) = (self.masked(header, Window::LOCKS), self.masked(object, 2));
        let objections = self.builder.ins().bor(locks, is_shared);
        self.check_number(objections, IntCC::Equal, 0);
        let index = self.shifted(object, -8);
        self.check_pair(index, IntCC::UnsignedGreaterThanOrEqual, bound);
    }

    pub fn set_item(&mut self, list: Checked, index: Checked, value: Word, barrier: Barrier) {
        self.check_writable(list.word, offset_of!(Context, heap.floor));
        let (length, buffer) = (self.items(list).1, self.field(list.word, BUFFER));
        let position = self.position(index, length);
        self.overwrite(buffer, position, value, barrier);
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
        let (old, place) = (self.item_at(items, position), self.word_at(items, position));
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
        let address = self.builder.ins().iadd(start, position);
        let (address, callee) = (self.plus(address, 1), self.number(note_overwritten as i64));
        self.builder.ins().call_indirect(signature, callee, &[self.context, address, old]);
        self.builder.ins().jump(done, &[]);
        self.builder.switch_to_block(done);
    }

    /// Only to a list that has room, and was made since the mark.
    pub fn push(&mut self, list: Checked, item: Word) {
        self.check_writable(list.word, offset_of!(Context, heap.trailed));
        let (address, (items, length)) = (self.address_of(list.word), self.items(list));
        let size = self.size_at(items);
        self.check_pair(length, IntCC::UnsignedLessThan, size);
        let (place, longer) = (self.word_at(items, length), self.plus(length, 1));
        let longer = self.tagged(longer);
        self.store(place, 8, item);
        self.store(address, 8 + 8 * LENGTH, longer);
    }

    fn check_field(&mut self, object: Word, name: Value, position: usize) {
        let its_class = self.field(object, 0);
        let names = self.field(its_class, class::FIELDS);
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
        let (kind, its_class) = (self.masked(object, 0xff), self.field(object, 0));
        self.check_number(kind, IntCC::Equal, (Kind::Instance as i64) << 3);
        let nature = self.field(its_class, class::NATURE);
        let is_frozen = self.masked(nature, u64::from(Nature::FROZEN.bits()) << 1);
        self.check_number(is_frozen, IntCC::Equal, 0);
        self.check_number(value, IntCC::NotEqual, Value::UNBOUND.bits() as i64);
        self.check_field(object, name, position);
        self.check_writable(object, offset_of!(Context, heap.floor));
        let position = self.number(position as i64);
        self.overwrite(object, position, value, barrier);
    }

    /// The address of an item of a `bytearray`, less eight.
    fn byte_address(&mut self, array: Word, index: Checked) -> Word {
        let address = self.address_of(array);
        let header = self.load(address, 0);
        let code = self.masked(header, Window::DETAIL);
        self.check_number(code, IntCC::Equal, 0);
        let (bytes, length) = self.items(Checked { word: array, sort: Sort::List, fixed: None });
        let position = self.position(index, length);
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
        self.check_field(object, name, position);
        let field = self.field(object, position);
        self.check_present(field);
        field
    }

    /// It is neither unbound nor a stand-in.
    pub fn check_present(&mut self, word: Word) {
        self.check_number(word, IntCC::NotEqual, Value::UNBOUND.bits() as i64);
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
        let (stop, step) = (self.field(range, 1), self.field(range, 2));
        // A falling range is a rising one of the opposites.
        let sign = self.shifted(step, -63);
        let [now, stop, step] = [now, stop, step].map(|word| {
            let n = self.shifted(word, -1);
            let flipped = self.builder.ins().bxor(n, sign);
            self.builder.ins().isub(flipped, sign)
        });
        let after = self.builder.ins().iadd(now, step);
        let after = self.builder.ins().smin(after, stop);
        let flipped = self.builder.ins().bxor(after, sign);
        let after = self.builder.ins().isub(flipped, sign);
        (self.builder.ins().icmp(IntCC::SignedLessThan, now, stop), self.tagged(after))
    }

    pub fn truth(&mut self, a: Checked) -> Word {
        let (word, falsy) = match a.sort {
            Sort::List | Sort::Tuple => (self.items(a).1, Value::from_bits(0)),
            Sort::Int => (a.word, Value::ZERO),
            Sort::Bool => (a.word, Value::FALSE),
            Sort::Letters => (a.word, Value::EMPTY_STR),
            _ => (a.word, Value::NONE),
        };
        self.compared(word, IntCC::NotEqual, falsy.bits() as i64)
    }
}
