//! ASCII strings, as `runtime:objects/text.rs` lays them out. Any other is left to the runtime.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData};
use ways_runtime::Value;
use ways_runtime::objects::{ASCII, PADDING, WIDE_LETTERS};

use crate::emitter::{Emitter, Word};
use crate::facts::Meaning;
use crate::numbers::Checked;
use crate::seen::Sort;

impl Emitter<'_> {
    /// As the word of an integer.
    pub fn text_length(&mut self, text: Checked) -> Word {
        self.known(Meaning::Length(text.word), |emit| {
            if text.sort == Sort::Letters {
                let (wide, low) = (emit.masked(text.word, WIDE_LETTERS), emit.shifted(text.word, -3));
                emit.check_number(wide, IntCC::Equal, 0);
                let length = emit.masked(low, 7);
                return emit.tagged(length);
            }
            let (address, header) = (emit.address_of(text.word), emit.header(text.word));
            let (detail, size) = (emit.shifted(header, -8), emit.size_at(address));
            let [is_ascii, padding] = [ASCII, PADDING].map(|bits| emit.masked(detail, bits.into()));
            emit.check(is_ascii);
            let room = emit.shifted(size, 3);
            let length = emit.builder.ins().isub(room, padding);
            emit.tagged(length)
        })
    }

    /// The position is below [`Emitter::text_length`].
    pub fn letter_at(&mut self, text: Checked, position: Word) -> Word {
        let position = self.shifted(position, -1);
        let byte = if text.sort == Sort::Letters {
            let (bytes, places) = (self.shifted(text.word, -8), self.shifted(position, 3));
            let rest = self.builder.ins().ushr(bytes, places);
            self.masked(rest, 0xff)
        } else {
            let start = self.address_of(text.word);
            let address = self.builder.ins().iadd(start, position);
            self.builder.ins().uload8(I64, MemFlagsData::trusted(), address, 8)
        };
        let high = self.shifted(byte, 8);
        let letter = self.plus(high, Value::char('\0').bits() as i64);
        self.of_sort(letter, Sort::Letters)
    }
}
