//! The memo of a `@cache` function: a dict from the least to the most recently used call, which holds its
//! `maxsize` in place of a factory. While that is not kept to, it holds its complement, which is negative.
//!
//! A dict takes `1`, `True` and `1.0` for one key, but `f(1)` and `f(1.0)` are different calls. So all but the
//! plainest arguments are spelled out with their kinds.

use crate::objects::DictFlavour;
use crate::{Fault, Heap, Kind, MAX_NESTING, Outcome, Value};

impl Heap {
    /// `most` is a small integer that is not negative.
    pub(crate) fn memo(&mut self, most: Option<Value>) -> Value {
        self.table_with(Kind::Dict, DictFlavour::Plain, most.unwrap_or(Value::FALSE), 0)
    }

    /// No other plain dict has anything in place of a factory.
    pub fn is_memo(&self, dict: Value) -> bool {
        self.dict_flavour(dict) == DictFlavour::Plain && self.dict_factory(dict) != Value::NONE
    }

    /// How many results it keeps, unless it keeps all.
    #[inline]
    pub fn memo_bound(&self, memo: Value) -> Option<usize> {
        usize::try_from(self.dict_factory(memo).as_small()?).ok()
    }

    /// Whether it has a `maxsize`, kept to or not.
    #[inline]
    pub fn memo_has_maxsize(&self, memo: Value) -> bool {
        self.dict_factory(memo).is_small()
    }

    /// Says whether a memo that may be changed keeps to its `maxsize`.
    pub fn set_memo_evicts(&mut self, memo: Value, evicts: bool) {
        if let Some(most) = self.dict_factory(memo).as_small().filter(|&most| (most >= 0) != evicts) {
            self.set_dict_factory(memo, Value::small(!most));
        }
    }

    /// Adds a result as the newest, and evicts the oldest if there are too many.
    pub fn memo_add(&mut self, memo: Value, key: Value, result: Value) -> Outcome<()> {
        self.table_set(memo, key, result)?;
        while self.memo_bound(memo).is_some_and(|most| self.table_length(memo) > most)
            && let Some(oldest) = self.first_slot(memo).and_then(|slot| self.table_slot(memo, slot))
        {
            self.table_remove(memo, oldest.0)?;
        }
        Ok(())
    }

    /// Makes a result that is there the newest.
    pub fn memo_renew(&mut self, memo: Value, key: Value, result: Value) -> Outcome<()> {
        self.table_remove(memo, key)?;
        self.table_set(memo, key, result)
    }

    /// A key for a tuple of arguments that equals another only if no function could tell them apart.
    #[inline]
    pub fn memo_key(&mut self, arguments: Value) -> Outcome {
        if self.payload(arguments).iter().all(|&argument| self.is_plain(argument, 0)) {
            return Ok(arguments);
        }
        // No tuple of arguments starts like this.
        let mut words = vec![Value::UNBOUND];
        self.spell(arguments, 0, &mut words)?;
        Ok(self.tuple(&words))
    }

    /// Whether it holds only integers, strings and `None`, in tuples and frozensets.
    #[inline]
    fn is_plain(&self, value: Value, depth: u32) -> bool {
        value.is_small() || self.is_plain_object(value, depth)
    }

    fn is_plain_object(&self, value: Value, depth: u32) -> bool {
        match value.kind() {
            _ if depth > MAX_NESTING => false,
            Kind::Tuple => self.payload(value).iter().all(|&item| self.is_plain(item, depth + 1)),
            Kind::FrozenSet => self.table_entries(value).all(|(member, _)| self.is_plain(member, depth + 1)),
            kind => matches!(kind, Kind::Str | Kind::BigInt | Kind::None),
        }
    }

    fn spell(&self, value: Value, depth: u32, words: &mut Vec<Value>) -> Outcome<()> {
        if depth > MAX_NESTING {
            return Err(Fault::too_deep());
        }
        self.afford(words.len())?;
        words.push(Value::size(value.kind() as usize));
        let mut spell_all = |parts: &[Value]| {
            words.push(Value::size(parts.len()));
            parts.iter().try_for_each(|&part| self.spell(part, depth + 1, words))
        };
        match value.kind() {
            Kind::Tuple | Kind::Record | Kind::Range => return spell_all(self.payload(value)),
            Kind::Struct if !self.has_nature(value, crate::classes::Nature::ENUM) => {
                return spell_all(self.payload(value));
            }
            Kind::FrozenSet => return spell_all(&self.sorted_members(value)),
            // The bits tell 0.0 from -0.0.
            Kind::Float | Kind::Complex => {
                let halves = self
                    .payload(value)
                    .iter()
                    .flat_map(|word| [word.bits() >> 32, word.bits() & 0xffff_ffff]);
                words.extend(halves.map(|half| Value::small(half as i64)));
            }
            _ => words.push(value),
        }
        Ok(())
    }
}
