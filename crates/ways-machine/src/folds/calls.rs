//! What the library's functions and methods do with a folded row.

use ways_runtime::library::Native;
use ways_runtime::{Fault, Kind, Value, ops};

use super::forms::{Form, kind_of};
use super::{Call, Did, Tried};
use crate::machine::general::Values;
use crate::{Machine, StepError};

/// What `_text_kind` says of a row's items.
const NO_TEXT: Value = Value::small(0);
const CHARACTERS: Value = Value::small(2);

impl<'p> Machine<'p> {
    pub(super) fn call_on_row(&mut self, row: Value, call: &Call<'p>) -> Tried {
        let is_first = call.arguments.first() == Some(&row);
        let others = || {
            call.arguments.iter().chain(call.keywords.iter().map(|(_, value)| value)).filter(|&&it| it != row)
        };
        let answer = match (call.native, call.name, &call.arguments[..]) {
            (None, "append", &[list, item])
                if list == row && kind_of(&self.heap, row) == Kind::List && call.keywords.is_empty() =>
            {
                self.append(row, &[item]).map(|()| Some(Value::NONE))?
            }
            _ if others().any(|other| other.is(Kind::Folded)) => None,
            _ if let Some(&other) = others().find(|other| other.is_stand_in()) => Some(self.needed(other)?),
            (Some(_), "sorted", &[_]) => self.sorted_row(row, &call.keywords)?,
            _ if !call.keywords.is_empty() => None,
            (None, "join", &[separator, _]) if separator.kind() == Kind::Str => {
                self.joined(separator, row)?
            }
            (None, name, [_, rest @ ..]) if is_first && kind_of(&self.heap, row) == Kind::Str => {
                self.method_of_text(row, name, rest)?
            }
            (None, name, [_, rest @ ..]) if is_first => self.method_of_list(row, name, rest)?,
            (Some(native), name, [_, rest @ ..]) if is_first => {
                self.native_on_row(native, name, row, rest)?
            }
            _ => None,
        };
        answer.map_or_else(|| self.call_with_generators(call), |answer| Ok(Did::Gave(answer)))
    }

    fn native_on_row(
        &mut self,
        native: Value,
        name: &str,
        row: Value,
        rest: &[Value],
    ) -> Result<Option<Value>, StepError> {
        let (kind, stream) = (kind_of(&self.heap, row), self.stream(row));
        let reader = match (name, rest) {
            ("list", []) => return Ok(Some(self.row(stream, Kind::List))),
            ("tuple", []) => return Ok(Some(self.row(stream, Kind::Tuple))),
            ("collections.Counter", []) => return Ok(Some(self.row(stream, Kind::Dict))),
            ("str", []) if kind == Kind::Str => return Ok(Some(row)),
            ("type" | "isinstance", _) => {
                let like = match kind {
                    Kind::List => self.heap.list(&[]),
                    Kind::Tuple => self.heap.tuple(&[]),
                    _ => Value::EMPTY_STR,
                };
                return Ok(Some(self.call_without_frame(native, &[&[like], rest].concat(), &[])?));
            }
            ("int" | "ways.number", [] | [_]) if (name == "int") == (kind == Kind::Str) => {
                return self.number_from(row, rest.first().copied());
            }
            ("len", []) => "_length",
            ("bool", []) => "_has_items",
            ("sum", []) => "_total",
            ("max" | "min", []) => return self.extreme_of_row(row, name == "max", false).map(Some),
            ("set", []) => "_as_set",
            ("frozenset", []) => "_as_frozen_set",
            ("_from_runs", &[falls]) => return Ok(Some(self.tuple_from_runs(row, falls))),
            ("ways.distinct", []) => "_is_distinct",
            _ => return Ok(None),
        };
        self.ask(reader, &[row]).map(Some)
    }

    fn sorted_row(&mut self, row: Value, keywords: &[(Value, Value)]) -> Result<Option<Value>, StepError> {
        let falls = match keywords {
            [] => Value::FALSE,
            [(name, falls)] if self.heap.text(name) == "reverse" && falls.as_bool().is_some() => *falls,
            _ => return Ok(None),
        };
        // The real call would fail here, and not where its result is read.
        if self.ask_whole("_can_be_sorted", &[row])? != Value::TRUE {
            return Ok(None);
        }
        let sorted = self.view("_in_order", self.stream(row), &[falls, Value::NONE])?;
        Ok(Some(self.row(sorted, Kind::List)))
    }

    fn joined(&mut self, separator: Value, row: Value) -> Result<Option<Value>, StepError> {
        let items = if kind_of(&self.heap, row) == Kind::Str {
            CHARACTERS
        } else {
            self.ask_whole("_text_kind", &[row])?
        };
        let stream = match items {
            NO_TEXT => return Ok(None),
            CHARACTERS if separator == Value::EMPTY_STR => self.stream(row),
            _ => self.view("_joined", self.stream(row), &[separator])?,
        };
        Ok(Some(self.row(stream, Kind::Str)))
    }

    fn method_of_list(&mut self, row: Value, name: &str, rest: &[Value]) -> Result<Option<Value>, StepError> {
        let is_list = kind_of(&self.heap, row) == Kind::List;
        match (name, rest) {
            ("count", &[item]) => self.ask("_occurrences", &[row, item]).map(Some),
            ("index", &[item]) => self.ask("_position", &[row, item]).map(Some),
            ("copy", []) if is_list => Ok(Some(self.row(self.stream(row), Kind::List))),
            ("extend", &[more]) if is_list && let Some(items) = self.items_of(more) => {
                self.append(row, &items).map(|()| Some(Value::NONE))
            }
            _ => Ok(None),
        }
    }

    fn method_of_text(&mut self, row: Value, name: &str, rest: &[Value]) -> Result<Option<Value>, StepError> {
        let is_text = |value: &Value| value.kind() == Kind::Str;
        let is_character =
            |value: &Value| is_text(value) && ops::length(&self.heap, *value).is_ok_and(|length| length == 1);
        let (generator, arguments) = match (name, rest) {
            ("count" | "startswith" | "endswith" | "find" | "index", [part])
                if is_text(part) && *part != Value::EMPTY_STR =>
            {
                let part = self.tuple_of(*part).expect("it is a string");
                return match name {
                    "count" => self.ask("_count_parts", &[row, part]),
                    "startswith" => self.ask("_starts_with", &[row, part]),
                    "endswith" => self.ask("_ends_with", &[row, part]),
                    _ => self.ask("_find_part", &[row, part, Value::bool(name == "index")]),
                }
                .map(Some);
            }
            ("startswith" | "endswith", [parts])
                if parts.is(Kind::Tuple) && self.heap.items(*parts).iter().all(is_text) =>
            {
                for part in self.heap.items(*parts).to_vec() {
                    let answer = self.method_of_text(row, name, &[part])?;
                    if answer.map(|answer| self.needed(answer)).transpose()? != Some(Value::FALSE) {
                        return Ok(answer);
                    }
                }
                return Ok(Some(Value::FALSE));
            }
            ("split", [separator]) if is_character(separator) => {
                return self.ask("_pieces", &[row, *separator]).map(Some);
            }
            ("zfill", [least]) if least.is_small() => return self.filled_with_zeros(row, *least),
            ("replace", [old, new]) if is_character(old) && is_text(new) => ("_replaced", [*old, *new]),
            ("strip", [ends]) if is_text(ends) => ("_stripped", [*ends, *ends]),
            ("lstrip", [ends]) if is_text(ends) => ("_stripped", [*ends, Value::EMPTY_STR]),
            ("rstrip", [ends]) if is_text(ends) => ("_stripped", [Value::EMPTY_STR, *ends]),
            _ => return Ok(None),
        };
        let stream = self.view(generator, self.stream(row), &arguments)?;
        Ok(Some(self.row(stream, Kind::Str)))
    }

    /// Calls a native that only goes through its arguments, with a generator in place of each row or holder.
    pub(super) fn call_with_generators(&mut self, call: &Call<'_>) -> Tried {
        let Some(native) = call.native else { return Ok(Did::Nothing) };
        let facts = Native::of(native).facts;
        let is_extreme = matches!(call.name, "min" | "max") && call.arguments.len() > 1;
        let iterables = match call.name {
            "reversed" => 0,
            "zip" | "itertools.chain" | "itertools.zip_longest" => call.arguments.len(),
            "iter" => usize::from(call.arguments.len() == 1),
            name => usize::from(
                name == "itertools.islice" || facts.goes_through || facts.defers_generator && !is_extreme,
            ),
        };
        let mut arguments = Values::from_slice(&call.arguments);
        for argument in arguments.iter_mut().take(iterables) {
            *argument = match self.form(*argument) {
                Some(Form::Row)
                    if !self.is_number(*argument) && kind_of(&self.heap, *argument) != Kind::Dict =>
                {
                    let (cursor, each) = (self.cursor_over(*argument)?, self.function("_each"));
                    self.generator(self.code_of(each).id, &[cursor])
                }
                Some(Form::Holder) => {
                    self.going_through_holder(*argument, kind_of(&self.heap, *argument) == Kind::Dict)
                }
                _ => *argument,
            };
        }
        match self.call(native, &arguments, &call.keywords) {
            Err(StepError::Fault(Fault::StandIn | Fault::Lazy(_))) => Ok(Did::Nothing),
            step => Ok(step?.map_or(Did::Stepped, Did::Stopped)),
        }
    }
}
