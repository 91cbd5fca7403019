//! A number with columns as text: `str`, `bin`, `hex`, `oct` and formats such as `08b`.
//!
//! If its length is unknown, the text can only be gone through. Any other use has the tracer take the lengths one by one.

use ways_compile::bytecode::Conversion;
use ways_math::Integer;
use ways_runtime::Value;

use super::{Ruled, or_decline};
use crate::logic::Truth;
use crate::operation::Operation;
use crate::ragged::Entry;
use crate::{Traced, Tracer};

const MOST_ZEROS: usize = 1 << 10;

struct Notation {
    prefix: &'static str,
    width: usize,
    base: i64,
    is_upper: bool,
}

impl Notation {
    fn of_format(spec: &str) -> Option<Notation> {
        let (width, kind) = spec.split_at_checked(spec.trim_end_matches(char::is_alphabetic).len())?;
        let base = match kind {
            "" | "d" => 10,
            "b" => 2,
            "o" => 8,
            "x" | "X" => 16,
            _ => return None,
        };
        let is_zeros = width.starts_with('0') && width.bytes().all(|byte| byte.is_ascii_digit());
        let width = if width.is_empty() {
            0
        } else {
            width.parse().ok().filter(|&it| is_zeros && it < MOST_ZEROS)?
        };
        Some(Notation { prefix: "", width, base, is_upper: kind == "X" })
    }

    fn of_function(name: &str) -> Option<Notation> {
        let (prefix, base) = match name {
            "str" | "repr" => ("", 10),
            "bin" => ("0b", 2),
            "oct" => ("0o", 8),
            "hex" => ("0x", 16),
            _ => return None,
        };
        Some(Notation { prefix, width: 0, base, is_upper: false })
    }

    fn letter(&self, digit: i64) -> Value {
        let letter = char::from_digit(digit.clamp(0, self.base - 1) as u32, 16).unwrap_or('0');
        Value::char(if self.is_upper { letter.to_ascii_uppercase() } else { letter })
    }
}

impl Tracer<'_, '_, '_> {
    pub(super) fn spelling_rule(&mut self, operation: &Operation, operands: &[Value]) -> Ruled {
        let (call, heap) = (operation.native_call(operands), &self.machine.heap);
        let method = match *operation {
            Operation::Method(attribute, ref names) if names.is_empty() => {
                self.machine.program.attributes[attribute as usize].name.as_str()
            }
            _ => "",
        };
        let format = |spec: &Value| Notation::of_format(heap.as_text(spec)?);
        let (number, notation) = match (operation, call, operands) {
            (Operation::Format(Conversion::None), _, [number, spec]) => (*number, format(spec)),
            (_, Some((native, [number, spec], [])), _) if native.name == "format" => (*number, format(spec)),
            (_, Some((native, &[number], [])), _) => (number, Notation::of_function(native.name)),
            _ => (Value::NONE, None),
        };
        let is_number = |value: Value| self.is_integer(value) && !self.is_bool(value);
        match (notation, method, operands) {
            (Some(notation), ..) if is_number(number) => self.spell(operation, operands, number, &notation),
            (_, "bit_count", &[number]) if is_number(number) => {
                let bits = or_decline!(self.digits_if_natural(number, 2, 0)?);
                Ok(Some(self.sum(bits.iter().map(|bit| (Integer::ONE, bit.item)))))
            }
            _ if !operands.iter().any(|operand| self.numerals.texts.contains_key(operand)) => Ok(None),
            (_, "zfill", &[text, width]) if let Some(letters) = self.filled_with_zeros(text, width) => {
                self.text(&letters).map(Some)
            }
            _ if call.is_some_and(|(native, ..)| native.facts.takes_items) => Ok(None),
            _ => self.mind_lengths().map(|()| None),
        }
    }

    fn digits_if_natural(&mut self, number: Value, base: i64, width: usize) -> Traced<Option<Vec<Entry>>> {
        let form = self.form(number)?;
        if self.ends_of(&form).0 < Integer::ZERO {
            Ok(None)
        } else {
            self.digits_by_columns(number, base, width)
        }
    }

    fn spell(
        &mut self,
        operation: &Operation,
        operands: &[Value],
        number: Value,
        notation: &Notation,
    ) -> Ruled {
        let digits = or_decline!(self.digits_if_natural(number, notation.base, notation.width)?);
        let mut letters =
            Vec::from_iter(notation.prefix.chars().map(|it| Entry::new(Truth::ALWAYS, Value::char(it))));
        for digit in digits {
            let (id, bounds) = self.node(digit.item).map(|id| (id, self.network.bounds(id)))?;
            let each = (bounds.least..=bounds.greatest).map(|digit| notation.letter(digit));
            letters.push(Entry::new(digit.present, self.select_by(id, each.collect())?));
        }
        if letters.iter().all(Entry::is_certain) {
            return self.text(&Vec::from_iter(letters.iter().map(|letter| letter.item))).map(Some);
        }
        let text = self.defer(operation, operands)?;
        // It cannot fail, and the proof of that would read the whole number at once.
        self.deferred(text).into_iter().for_each(|deferred| _ = deferred.cover());
        self.numerals.texts.insert(text, letters);
        Ok(Some(text))
    }

    /// The digits that are not there are zeros already.
    fn filled_with_zeros(&self, text: Value, width: Value) -> Option<Vec<Value>> {
        let letters = self.numerals.texts.get(&text).filter(|letters| !letters[0].is_certain())?;
        let width = usize::try_from(width.as_small()?).ok().filter(|&it| it < MOST_ZEROS)?;
        let zeros = std::iter::repeat_n(Value::char('0'), width.checked_sub(letters.len())?);
        Some(zeros.chain(letters.iter().map(|letter| letter.item)).collect())
    }
}
