//! Strings of a known length whose letters are unknown, such as `"".join(row)` or `f"{a}{b}"`.
//!
//! Such a string is a deferred operation, so anything can be done with it. Its letters are noted beside it, and
//! these rules treat it as a tuple of them.

use std::sync::Arc;

use ways_compile::bytecode::{BuildKind, Conversion};
use ways_math::Integer;
use ways_runtime::ops::{BinaryOp, CompareOp};
use ways_runtime::{Kind, Value};

use super::{Ruled, or_decline};
use crate::cases::MOST_CASES;
use crate::logic::Truth;
use crate::operation::Operation;
use crate::terms::is_symbol;
use crate::{Traced, Tracer};

const MOST_LETTERS: usize = 1 << 10;
const MOST_WORDS: usize = 1 << 12;

impl Tracer<'_, '_, '_> {
    pub(crate) fn is_spelled(&self, value: Value) -> bool {
        self.is_deferred(value) && self.spellings.contains_key(&value)
    }

    /// Each is a character, or one of several.
    pub(crate) fn letters(&mut self, value: Value) -> Traced<Option<Arc<[Value]>>> {
        let heap = &self.machine.heap;
        let spell = |word: &Value| {
            let text = heap.as_text(word).filter(|text| text.len() <= MOST_LETTERS)?;
            Some(text.chars().map(Value::char).collect::<Arc<[Value]>>())
        };
        let Some(among) = self.among(value).filter(|_| !self.spellings.contains_key(&value)) else {
            return Ok(self.spellings.get(&value).cloned().or_else(|| spell(&value)));
        };
        let (index, words) =
            (among.index, or_decline!(among.values.iter().map(spell).collect::<Option<Vec<_>>>()));
        if words.iter().any(|word| word.len() != words[0].len()) {
            return Ok(None);
        } else if words[0].len() == 1 {
            return Ok(Some([value].into()));
        }
        self.pay((words.len() * words[0].len()) as u64)?;
        let letter = |place: usize| self.select_by(index, words.iter().map(|word| word[place]).collect());
        let letters: Arc<[Value]> = (0..words[0].len()).map(letter).collect::<Traced<_>>()?;
        self.spellings.insert(value, letters.clone());
        Ok(Some(letters))
    }

    pub(crate) fn text(&mut self, letters: &[Value]) -> Traced {
        let build = Operation::Build(BuildKind::Text);
        match letters {
            [only] => Ok(*only),
            _ if !letters.iter().any(|&letter| is_symbol(letter)) => self.perform(&build, letters),
            _ => {
                let text = self.defer(&build, letters)?;
                self.spellings.insert(text, letters.into());
                Ok(text)
            }
        }
    }

    fn joined(&mut self, parts: &[Value], separator: &[Value]) -> Ruled {
        let mut letters = Vec::new();
        for (place, &part) in parts.iter().enumerate() {
            letters.extend(separator.iter().filter(|_| place > 0));
            letters.extend(or_decline!(self.letters(part)?).iter());
        }
        if letters.len() > MOST_LETTERS { Ok(None) } else { self.text(&letters).map(Some) }
    }

    pub(crate) fn tuple_of_letters(&mut self, value: Value) -> Ruled {
        Ok(self.letters(value)?.map(|letters| self.machine.heap.tuple(&letters)))
    }

    pub(super) fn text_rule(&mut self, operation: &Operation, operands: &[Value]) -> Ruled {
        if let Some((native, arguments, [])) = operation.native_call(operands) {
            return self.text_call_rule(native.name, arguments);
        }
        let has_spelled = operands.iter().any(|&operand| self.is_spelled(operand));
        let has_several = operands.iter().filter(|&&operand| is_symbol(operand)).nth(1).is_some();
        match (operation, operands) {
            (Operation::Binary(BinaryOp::Add) | Operation::Build(BuildKind::Text), _)
                if has_spelled || has_several =>
            {
                self.joined(operands, &[])
            }
            (Operation::Format(Conversion::None | Conversion::Str), &[value, Value::EMPTY_STR]) => {
                self.str_rule(value)
            }
            _ if !has_spelled => Ok(None),
            (&Operation::Compare(op), &[a, b]) => {
                let (a, b) = (or_decline!(self.tuple_of_letters(a)?), or_decline!(self.tuple_of_letters(b)?));
                self.compare(op, a, b).map(|truth| Some(self.bool(truth)))
            }
            (Operation::Item | Operation::Slice, &[text, ref keys @ ..]) if self.is_spelled(text) => {
                if !keys.iter().all(|&key| self.is_known(key) || keys.len() == 1 && self.is_integer(key)) {
                    return Ok(None);
                }
                let letters = or_decline!(self.tuple_of_letters(text)?);
                match self.apply(operation, &[&[letters], keys].concat())? {
                    part if part.is(Kind::Tuple) => {
                        let letters = self.machine.heap.items(part).to_vec();
                        self.text(&letters).map(Some)
                    }
                    letter => Ok(Some(letter)),
                }
            }
            (Operation::Contains, &[container, item]) => {
                let places = match self.places_of(container, item)? {
                    Some(places) => places,
                    None => return self.word_list_rule(container, item),
                };
                self.any(places).map(|truth| Some(self.bool(truth)))
            }
            (&Operation::Method(attribute, ref names), &[text, part]) if names.is_empty() => {
                let places = or_decline!(self.places_of(text, part)?);
                let truth = match self.machine.program.attributes[attribute as usize].name.as_str() {
                    "startswith" => places.first(),
                    "endswith" => places.last(),
                    "count" => return self.count_apart(places, part),
                    "find" => return self.first_place(&places).map(Some),
                    _ => return Ok(None),
                };
                Ok(Some(self.bool(truth.copied().unwrap_or(Truth::NEVER))))
            }
            _ => Ok(None),
        }
    }

    fn text_call_rule(&mut self, name: &str, arguments: &[Value]) -> Ruled {
        match (name, arguments) {
            ("str", &[value]) => self.str_rule(value),
            ("str.join", &[separator, parts])
                if separator.kind() == Kind::Str && self.among(parts).is_none() =>
            {
                let (separator, parts) =
                    (or_decline!(self.letters(separator)?), or_decline!(self.items_of(parts)?));
                let parts = parts.iter().map(|part| part.is_certain().then_some(part.item));
                self.joined(&or_decline!(parts.collect::<Option<Vec<_>>>()), &separator)
            }
            ("len", &[text]) if self.is_spelled(text) => Ok(Some(Value::size(self.spellings[&text].len()))),
            ("int", &[text]) if self.is_spelled(text) => self.int_rule(text, 10),
            ("int", &[text, base]) if self.is_spelled(text) => self
                .int_rule(text, or_decline!(base.as_small().filter(|base| (2..=16).contains(base))) as u32),
            _ => Ok(None),
        }
    }

    /// `str` of a spelled string, or of a large number whose length is certain.
    fn str_rule(&mut self, value: Value) -> Ruled {
        if self.is_spelled(value) {
            return Ok(Some(value));
        } else if !self.is_integer(value) || self.is_bool(value) {
            return Ok(None);
        }
        let bounds = self.bounds(value)?;
        if bounds.least < 100 || bounds.least.ilog10() != bounds.greatest.ilog10() {
            return Ok(None);
        }
        let digits = or_decline!(self.digits_rule(value, Value::small(10), Value::ZERO)?);
        let mut letters = Vec::new();
        for entry in self.stored_entries(digits) {
            let (id, digit) = self.node(entry.item).map(|id| (id, self.network.bounds(id)))?;
            let numerals =
                (digit.least..=digit.greatest).map(|digit| Value::char((b'0' + digit as u8).into()));
            letters.push(self.select_by(id, numerals.collect())?);
        }
        self.text(&letters).map(Some)
    }

    fn int_rule(&mut self, text: Value, base: u32) -> Ruled {
        let (mut parts, mut power) = (Vec::new(), Integer::ONE);
        for &letter in self.spellings[&text].clone().iter().rev() {
            let digit = |letter: &Value| {
                Some(i64::from(self.machine.heap.as_text(letter)?.chars().next()?.to_digit(base)?))
            };
            let digit = match self.among(letter) {
                Some(among) => {
                    self.table(&[among.index], or_decline!(among.values.iter().map(digit).collect()), false)?
                }
                None => Value::small(or_decline!(digit(&letter))),
            };
            parts.push((power.clone(), digit));
            power *= base;
        }
        Ok(Some(self.sum(parts)))
    }

    /// How often the part is there, if each place must be past the end of the one before.
    fn count_apart(&mut self, mut places: Vec<Truth>, part: Value) -> Ruled {
        let overlap = or_decline!(self.letters(part)?).len().saturating_sub(1);
        for at in 0..places.len() {
            let is_clear = places[at.saturating_sub(overlap)..at].iter().map(|&earlier| !earlier);
            places[at] = self.all(is_clear.chain([places[at]]))?;
        }
        Ok(Some(self.count_of(places)))
    }

    /// The first place that holds, or -1.
    fn first_place(&mut self, places: &[Truth]) -> Traced {
        let (mut is_ahead, mut passed) = (Truth::ALWAYS, Vec::new());
        for &place in places {
            is_ahead = self.all([is_ahead, !place])?;
            passed.push(is_ahead);
        }
        let passed = self.count_of(passed);
        self.select(is_ahead, Value::small(-1), passed)
    }

    /// For each place in the text, whether the part starts there.
    fn places_of(&mut self, text: Value, part: Value) -> Traced<Option<Vec<Truth>>> {
        let (letters, wanted) = (or_decline!(self.letters(text)?), or_decline!(self.letters(part)?));
        let mut places = Vec::new();
        for start in 0..(letters.len() + 1).saturating_sub(wanted.len()) {
            let pairs = letters[start..].iter().zip(wanted.iter());
            let matches =
                pairs.map(|(&a, &b)| self.compare(CompareOp::Equal, a, b)).collect::<Traced<Vec<_>>>()?;
            places.push(self.all(matches)?);
        }
        Ok(Some(places))
    }

    /// `word in WORDS`, where a table of all spellings would be too large.
    fn word_list_rule(&mut self, words: Value, word: Value) -> Ruled {
        let letters = or_decline!(self.letters(word)?);
        let sizes = letters.iter().filter_map(|&letter| self.among(letter)).map(|among| among.values.len());
        let is_container =
            matches!(words.kind(), Kind::List | Kind::Tuple | Kind::Set | Kind::FrozenSet | Kind::Dict);
        if sizes.fold(1, usize::saturating_mul) <= MOST_CASES / 2 || !is_container || !self.is_known(words) {
            return Ok(None);
        }
        let entries = or_decline!(self.members_of(words)?.filter(|entries| entries.len() <= MOST_WORDS));
        self.is_in(&entries, word).map(|truth| Some(self.bool(truth)))
    }
}
