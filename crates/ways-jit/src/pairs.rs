//! A turn of `enumerate` or `zip` over lists, tuples and strings. The turn that finds no item is left to the runtime.

use std::mem::offset_of;

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use ways_runtime::iterate::Variety;
use ways_runtime::{Heap, Kind, Value, Window};

use crate::Context;
use crate::emitter::{Emitter, Word};
use crate::numbers::Checked;
use crate::seen::Sort;

/// With the sorts of what it goes through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pairs {
    Enumerate(Sort),
    Zip([Sort; 2]),
}

/// The variety of an iterator over this sort, if its fields are the sequence and the next index.
fn variety_over(sort: Sort) -> Option<Variety> {
    match sort {
        Sort::List | Sort::Tuple => Some(Variety::Sequence),
        Sort::Letters | Sort::Text => Some(Variety::Text),
        _ => None,
    }
}

impl Pairs {
    pub fn of(heap: &Heap, iterator: Value) -> Option<Pairs> {
        let variety = |value: Value| value.is(Kind::Iterator).then(|| Variety::of(heap, value));
        let sort = |source: Value| {
            let (variety, sort) = (variety(source)?, Sort::of(heap.field(source, 0)));
            (variety_over(sort)? == variety).then_some(sort)
        };
        match (variety(iterator)?, heap.payload(iterator)) {
            (Variety::Enumerate, &[source, _]) => Some(Pairs::Enumerate(sort(source)?)),
            (Variety::Zip, &[_, first, second]) => Some(Pairs::Zip([sort(first)?, sort(second)?])),
            _ => None,
        }
    }
}

/// An item, and the field that counts it, with its next value.
struct Taken {
    item: Word,
    iterator: Word,
    after: Word,
}

impl Emitter<'_> {
    pub fn next_pair(&mut self, iterator: Word, pairs: Pairs) -> Word {
        let taken = match pairs {
            Pairs::Enumerate(sort) => {
                self.check_iterator(iterator, Variety::Enumerate, 2);
                let (source, number) = (self.part(iterator, 0), self.field(iterator, 1));
                self.check_sort(number, Sort::Int);
                let two = self.number(2);
                let after = self.builder.ins().sadd_overflow(number, two);
                let after = self.unless_overflow(after);
                [Taken { item: number, iterator, after }, self.take(source, sort)]
            }
            Pairs::Zip(sorts) => {
                self.check_iterator(iterator, Variety::Zip, 3);
                let sources = [1, 2].map(|field| self.part(iterator, field));
                self.check_pair(sources[0], IntCC::NotEqual, sources[1]);
                [0, 1].map(|index| self.take(sources[index], sorts[index]))
            }
        };
        // The turn has been counted, so even a full heap cannot send it back to the interpreter.
        self.full = Some(self.miss);
        let pair = self.sequence(false, &taken.each_ref().map(|it| it.item));
        self.full = None;
        for Taken { iterator, after, .. } in taken {
            let address = self.address_of(iterator);
            self.store(address, 16, after);
        }
        pair
    }

    /// It was made since the mark, so that its fields can be changed without a trail.
    fn check_iterator(&mut self, iterator: Word, variety: Variety, fields: usize) {
        self.check_sort(iterator, Sort::Iterator);
        self.check_writable(iterator, offset_of!(Context, heap.trailed));
        let (header, plain) = (self.header(iterator), Window::header(Kind::Iterator, fields).bits());
        self.check_number(header, IntCC::Equal, (plain | (variety as u64) << 8) as i64);
    }

    fn take(&mut self, iterator: Word, sort: Sort) -> Taken {
        self.check_iterator(iterator, variety_over(sort).expect("it was seen so"), 2);
        let (word, index) = (self.part(iterator, 0), self.field(iterator, 1));
        self.check_sort(word, sort);
        let sequence = Checked { word, sort, fixed: None };
        let length = self.length(sequence);
        self.check_pair(index, IntCC::UnsignedLessThan, length);
        Taken { item: self.element(sequence, index), iterator, after: self.plus(index, 2) }
    }
}
