//! A function written in Rust, and how a call's arguments reach it.

use smallvec::SmallVec;

use super::{Facts, TABLES};
use crate::{Fault, Heap, Kind, Outcome, Value};

pub type NativeFn = fn(&mut Heap, Arguments<'_>) -> Outcome;

pub struct Native {
    /// `len`, `math.gcd`, or a method such as `list.append`, whose first argument is the receiver.
    pub name: &'static str,
    /// As in a `def`, with `?` after an optional one: `"iterable, /, *, key?, reverse?"`.
    parameters: &'static str,
    least: usize,
    /// The number of parameters before any `*`.
    positional: usize,
    takes_rest: bool,
    run: NativeFn,
    pub facts: Facts,
    /// Whether it is also a type, as `int` is.
    pub is_type: bool,
}

/// What a native receives. Whatever was left out reads as [`Value::UNBOUND`].
#[derive(Clone, Copy)]
pub struct Arguments<'a> {
    /// One for each parameter before the `*`, however it was passed, and then the `*rest`.
    pub values: &'a [Value],
    named: &'a [Value],
}

impl std::ops::Index<usize> for Arguments<'_> {
    type Output = Value;

    #[inline]
    fn index(&self, index: usize) -> &Value {
        self.values.get(index).unwrap_or(&Value::UNBOUND)
    }
}

impl Arguments<'_> {
    /// The parameters after the `*`, counted from 0. A `**keywords` comes last, as a dict if any were given.
    #[inline]
    pub fn named(&self, index: usize) -> Value {
        self.named.get(index).copied().unwrap_or(Value::UNBOUND)
    }
}

pub const fn native(name: &'static str, parameters: &'static str, run: NativeFn) -> Native {
    let bytes = parameters.as_bytes();
    let (mut least, mut positional, mut takes_rest) = (0, 0, false);
    let mut start = 0;
    while start < bytes.len() {
        let mut end = start;
        while end < bytes.len() && bytes[end] != b',' {
            end += 1;
        }
        if bytes[start] == b'*' {
            takes_rest = end > start + 1 && bytes[start + 1] != b'*';
            break;
        }
        if bytes[start] != b'/' {
            positional += 1;
            least += (bytes[end - 1] != b'?') as usize;
        }
        start = end + ", ".len();
    }
    Native { name, parameters, least, positional, takes_rest, run, facts: Facts::UNKNOWN, is_type: false }
}

impl Native {
    pub const fn a_type(mut self) -> Native {
        self.is_type = true;
        self
    }

    pub(super) fn value(table: usize, index: usize) -> Value {
        Value::immediate(Kind::Native, (table << 8 | index) as u64)
    }

    /// The native behind a value of kind `Native`.
    #[inline]
    pub fn of(value: Value) -> &'static Native {
        &TABLES[value.payload() as usize >> 8][value.payload() as usize & 0xff]
    }

    /// The name without its module or type.
    pub(crate) fn short_name(&self) -> &'static str {
        self.name.rsplit('.').next().unwrap_or(self.name)
    }

    #[inline]
    pub fn call(&self, heap: &mut Heap, values: &[Value]) -> Outcome {
        if values.len() < self.least || values.len() > self.positional && !self.takes_rest {
            return self.call_with_keywords(heap, values, &[]);
        }
        self.run_on(heap, Arguments { values, named: &[] })
    }

    #[inline(always)]
    fn run_on(&self, heap: &mut Heap, arguments: Arguments) -> Outcome {
        if heap.usage.has_hooks { self.run_among_hooks(heap, arguments) } else { (self.run)(heap, arguments) }
    }

    #[inline(never)]
    fn run_among_hooks(&self, heap: &mut Heap, arguments: Arguments) -> Outcome {
        match (heap.undoably(|heap| (self.run)(heap, arguments)), self.facts.stepwise) {
            (Err(Fault::Consult(_)), Some(name)) if !heap.has_guessed() => Err(Fault::Defer(name)),
            (outcome, _) => outcome,
        }
    }

    /// Each keyword is a name, of kind `Str`, and a value.
    pub fn call_with_keywords(
        &self,
        heap: &mut Heap,
        values: &[Value],
        keywords: &[(Value, Value)],
    ) -> Outcome {
        let name = self.short_name();
        if values.len() > self.positional && !self.takes_rest {
            return Err(Fault::type_error(format!("{name}() got too many arguments")).help(self.usage()));
        }
        let mut values = SmallVec::<[Value; 8]>::from_slice(values);
        let mut named = SmallVec::<[Value; 4]>::new();
        for &(keyword, value) in keywords {
            let Some((is_named, index, is_dict)) = self.place_of(heap.text(&keyword)) else {
                let message =
                    format!("{name}() got an unexpected keyword argument '{}'", heap.text(&keyword));
                return Err(Fault::type_error(message).help(self.usage()));
            };
            let slot = if is_named { grown(&mut named, index) } else { grown(&mut values, index) };
            if is_dict {
                *slot = slot.given().unwrap_or_else(|| heap.table(Kind::Dict, keywords.len()));
                heap.table_set(*slot, keyword, value)?;
            } else if std::mem::replace(slot, value) != Value::UNBOUND {
                let message = format!("{name}() got multiple values for argument '{}'", heap.text(&keyword));
                return Err(Fault::type_error(message));
            }
        }
        if values.len() < self.least || values[..self.least].contains(&Value::UNBOUND) {
            return Err(Fault::type_error(format!("{name}() is missing an argument")).help(self.usage()));
        }
        self.run_on(heap, Arguments { values: &values, named: &named })
    }

    /// Whether a keyword goes after the `*`, its index there or before, and whether that is the `**` dict.
    fn place_of(&self, keyword: &str) -> Option<(bool, usize, bool)> {
        let (mut is_named, mut index, mut found) = (false, 0, None);
        for parameter in self.parameters.split(", ") {
            match parameter.as_bytes() {
                b"/" => found = None,
                [b'*', b'*', ..] => return found.or(Some((true, if is_named { index } else { 0 }, true))),
                [b'*', ..] => (is_named, index) = (true, 0),
                _ => {
                    if parameter.trim_end_matches('?') == keyword {
                        found = Some((is_named, index, false));
                    }
                    index += 1;
                }
            }
        }
        found
    }

    #[cold]
    fn usage(&self) -> String {
        let parameters =
            self.parameters.split(", ").filter(|parameter| !matches!(*parameter, "self" | "/" | "*"));
        let shown: Vec<_> = parameters.map(|parameter| parameter.replace('?', "=...")).collect();
        format!("it is called as `{}({})`", self.short_name(), shown.join(", "))
    }
}

fn grown<A: smallvec::Array<Item = Value>>(values: &mut SmallVec<A>, index: usize) -> &mut Value {
    values.resize(values.len().max(index + 1), Value::UNBOUND);
    &mut values[index]
}
