//! Which rule answers for which native.

use ways_math::Integer;
use ways_runtime::ops::{BinaryOp, CompareOp};
use ways_runtime::{Fault, Kind, Value};

use super::{Ruled, or_decline};
use crate::logic::Truth;
use crate::operation::Operation;
use crate::ragged::Entry;
use crate::terms::{Term, is_symbol};
use crate::{Traced, Tracer};

const TEN: Value = Value::small(10);

fn operator(name: &str) -> Option<Operation> {
    Some(match name.strip_prefix("operator.").or((name == "pow").then_some(name))? {
        "add" => Operation::Binary(BinaryOp::Add),
        "sub" => Operation::Binary(BinaryOp::Subtract),
        "mul" => Operation::Binary(BinaryOp::Multiply),
        "truediv" => Operation::Binary(BinaryOp::Divide),
        "floordiv" => Operation::Binary(BinaryOp::FloorDivide),
        "mod" => Operation::Binary(BinaryOp::Modulo),
        "pow" => Operation::Binary(BinaryOp::Power),
        "and_" => Operation::Binary(BinaryOp::And),
        "or_" => Operation::Binary(BinaryOp::Or),
        "xor" => Operation::Binary(BinaryOp::Xor),
        "lt" => Operation::Compare(CompareOp::Less),
        "le" => Operation::Compare(CompareOp::LessOrEqual),
        "eq" => Operation::Compare(CompareOp::Equal),
        "ne" => Operation::Compare(CompareOp::NotEqual),
        "ge" => Operation::Compare(CompareOp::GreaterOrEqual),
        "gt" => Operation::Compare(CompareOp::Greater),
        _ => return None,
    })
}

/// The arguments in the order of these parameters, with `UNBOUND` for those that are left out.
fn by_name<const N: usize>(names: [&str; N], given: &[Value], named: &[(&str, Value)]) -> Option<[Value; N]> {
    let mut values = [Value::UNBOUND; N];
    values.get_mut(..given.len())?.copy_from_slice(given);
    for &(name, value) in named {
        values[names.iter().position(|&it| it == name).filter(|&place| place >= given.len())?] = value;
    }
    Some(values)
}

impl Tracer<'_, '_, '_> {
    pub(super) fn call_rule(&mut self, operation: &Operation, operands: &[Value]) -> Ruled {
        let (native, arguments, _) = or_decline!(operation.native_call(operands));
        let keywords = operation.for_prelude(operands).1;
        let keywords: Vec<_> =
            keywords.iter().map(|(name, value)| (self.machine.heap.text(name).to_owned(), *value)).collect();
        let keywords: Vec<_> = keywords.iter().map(|(name, value)| (name.as_str(), *value)).collect();
        let is_set = |case: Value| matches!(case.kind(), Kind::Set | Kind::FrozenSet);
        if native.name == "reversed" && arguments.iter().any(|&it| self.has_case(it, &is_set)) {
            // That raises an exception, which a tuple in its place would hide.
            return Ok(None);
        } else if native.facts.goes_through {
            return self.go_through_rule(operation, operands);
        }
        // What one of several known values gives is a table.
        if !native.facts.reads_graph
            && operands
                .iter()
                .filter(|&&it| !self.is_known(it))
                .all(|&it| self.among(it).is_some_and(|it| it.is_plain))
            && operands.iter().filter(|&&operand| is_symbol(operand)).count() == 1
        {
            return Ok(None);
        }
        let has_key = keywords.iter().any(|&(name, key)| name == "key" && key != Value::NONE);
        match (native.name, arguments, &keywords[..]) {
            ("min", ..) if has_key && self.have_known_shape(arguments) => Err(Fault::Defer(&"_min").into()),
            ("max", ..) if has_key && self.have_known_shape(arguments) => Err(Fault::Defer(&"_max").into()),
            ("sorted", [_], _) if has_key && self.have_known_shape(arguments) => {
                Err(Fault::Defer(&"_sorted").into())
            }
            ("min" | "max", &[items], [] | [("default", _)]) => {
                let entries = or_decline!(self.items_in_any_order_if_numbers(items)?);
                self.extreme_rule(
                    entries,
                    native.name == "max",
                    keywords.first().map(|&(_, default)| default),
                )
            }
            ("sorted", &[items], &[("reverse", flag)]) => {
                self.sorted_rule(items, or_decline!(flag.as_bool()))
            }
            ("sum", &[items], &[("start", start)]) => self.fold_rule(BinaryOp::Add, items, start),
            ("math.prod", &[items], &[("start", start)]) => self.fold_rule(BinaryOp::Multiply, items, start),
            ("ways.number", &[digits], &[("base", base)]) => self.number_rule(digits, base),
            ("ways.digits", &[number], &[("base", base)]) => self.digits_rule(number, base, Value::ZERO),
            ("ways.digits", &[number], &[("width", width)]) => self.digits_rule(number, TEN, width),
            ("ways.digits", &[number, base], &[("width", width)]) => self.digits_rule(number, base, width),
            ("ways.neighbours", ..) => {
                let [cell, among, corners] =
                    or_decline!(by_name(["cell", "among", "corners"], arguments, &keywords));
                self.neighbours_rule(cell, among, corners)
            }
            ("ways.is_loop", ..) => {
                self.chain_rule(or_decline!(by_name(["links"], arguments, &keywords))[0], &[])
            }
            ("ways.is_path", ..) => {
                let [links, start, end] =
                    or_decline!(by_name(["links", "start", "end"], arguments, &keywords));
                self.chain_rule(links, &[start, end])
            }
            ("ways.stretches", &[line], []) => self.stretches_rule(line),
            ("_regions", &[nodes, links], []) => self.regions_rule(nodes, links),
            ("_connected", &[nodes, links], []) => self.connected_rule(nodes, links),
            (name, _, []) => self.plain_call_rule(name, arguments),
            _ => Ok(None),
        }
    }

    fn have_known_shape(&self, arguments: &[Value]) -> bool {
        arguments.len() > 1 || arguments.iter().all(|&argument| self.has_known_shape(argument))
    }

    fn items_in_any_order_if_numbers(&mut self, iterable: Value) -> Traced<Option<Vec<Entry>>> {
        let entries = self.candidates_of(iterable)?;
        let are_numbers =
            entries.iter().flatten().all(|it| self.is_integer(it.item) && !self.is_bool(it.item));
        if are_numbers { Ok(entries) } else { self.items_of(iterable) }
    }

    fn plain_call_rule(&mut self, name: &str, arguments: &[Value]) -> Ruled {
        let certain =
            |items: &[Value]| items.iter().map(|&item| Entry::new(Truth::ALWAYS, item)).collect::<Vec<_>>();
        match (name, arguments) {
            ("abs" | "operator.abs", &[number]) if self.is_integer(number) => self.absolute(number).map(Some),
            ("int" | "round", &[number]) if self.is_integer(number) => {
                Ok(Some(self.sum([(Integer::ONE, number)])))
            }
            ("bool", &[value]) if !self.is_deferred(value) => {
                self.truth(value).map(|truth| Some(self.bool(truth)))
            }
            ("divmod", &[a, b]) if self.is_integer(a) && self.is_integer(b) => {
                let parts = [self.binary(BinaryOp::FloorDivide, a, b)?, self.binary(BinaryOp::Modulo, a, b)?];
                Ok(Some(self.machine.heap.tuple(&parts)))
            }
            ("range", &[stop]) => self.range_rule([Value::ZERO, stop], Value::ONE, false),
            ("range" | "ways.irange", &[start, stop]) => {
                self.range_rule([start, stop], Value::ONE, name != "range")
            }
            ("range" | "ways.irange", &[start, stop, step]) => {
                self.range_rule([start, stop], step, name != "range")
            }
            ("ways.digits", &[number]) => self.digits_rule(number, TEN, Value::ZERO),
            ("ways.digits", &[number, base]) => self.digits_rule(number, base, Value::ZERO),
            ("ways.digits", &[number, base, width]) => self.digits_rule(number, base, width),
            ("ways.number", &[digits]) => self.number_rule(digits, TEN),
            ("ways.number", &[digits, base]) => self.number_rule(digits, base),

            ("sum", &[items]) => self.fold_rule(BinaryOp::Add, items, Value::ZERO),
            ("sum", &[items, start]) => self.fold_rule(BinaryOp::Add, items, start),
            ("math.prod", &[items]) => self.fold_rule(BinaryOp::Multiply, items, Value::ONE),
            ("any" | "all", &[items]) => self.search_rule(items, name == "any"),
            ("min" | "max", [_, _, ..]) => self.extreme_rule(certain(arguments), name == "max", None),
            ("ways.distinct", [_, _, ..]) => self.distinct_rule(&certain(arguments)),
            ("ways.distinct", &[items]) if !self.has_case(items, &|case| case.is(Kind::Dict)) => {
                let entries = or_decline!(self.members_of(items)?);
                self.distinct_rule(&entries)
            }
            ("_sorted_by", &[items, keys, falls]) if self.is_sequence(items) && self.is_sequence(keys) => {
                let [items, keys] = [items, keys].map(|list| self.machine.heap.items(list).to_vec());
                self.sorted_by_rule(&items, &keys, or_decline!(falls.as_bool()))
            }
            ("next", &[stream]) if self.cases.is_empty() => self.next_rule(stream),
            ("sorted", &[items]) => self.sorted_rule(items, false),
            ("len", &[container]) if self.among(container).is_none() => self.length_rule(container),

            ("list" | "list.copy" | "tuple", &[items]) => {
                let items = self.listed_stream(items)?.unwrap_or(items);
                let entries = or_decline!(self.items_of(items)?);
                self.container(if name == "tuple" { Kind::Tuple } else { Kind::List }, entries).map(Some)
            }
            ("set" | "frozenset", &[items]) => {
                let entries = or_decline!(self.candidates_of(items)?);
                self.set_rule(if name == "set" { Kind::Set } else { Kind::FrozenSet }, entries)
            }
            ("collections.Counter", &[items])
                if !items.is(Kind::Dict) && (!is_symbol(items) || self.is_spelled(items)) =>
            {
                let mut entries = or_decline!(self.items_of(items)?);
                for entry in &mut entries {
                    entry.item = or_decline!(self.as_key(entry.item)?);
                }
                Ok(Some(self.counter(entries)))
            }
            ("dict", &[pairs]) if self.is_sequence(pairs) => self.dict_of_pairs_rule(pairs),
            ("dict.keys" | "dict.values" | "dict.items", &[dict]) if dict.is(Kind::Dict) => {
                let view = or_decline!(ways_runtime::library::find("dict", &name["dict.".len()..]));
                self.perform(&Operation::Call([].into()), &[view, dict]).map(Some)
            }
            ("dict.get", &[dict, key]) if dict.is(Kind::Dict) => self.dict_rule(dict, key, Some(Value::NONE)),
            ("dict.get", &[dict, key, default]) if dict.is(Kind::Dict) => {
                self.dict_rule(dict, key, Some(default))
            }
            ("list.count" | "tuple.count" | "list.index" | "tuple.index", &[items, item])
                if matches!(items.kind(), Kind::List | Kind::Tuple | Kind::Record)
                    && !self.is_known(items) =>
            {
                let entries = self.entries_here(items);
                match name.ends_with("index") {
                    true => self.index_rule(&entries, item),
                    false => self.matches(&entries, item).map(|matches| Some(self.count_of(matches))),
                }
            }
            (_, &[set, other]) if let Some(method) = name.strip_prefix("frozenset.") => {
                if self.is_set(set) {
                    self.set_method_rule(method, set, other)
                } else {
                    Ok(None)
                }
            }
            (_, [_, _]) if let Some(operation) = operator(name) => {
                self.apply(&operation, arguments).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn range_rule(&mut self, ends: [Value; 2], step: Value, has_last: bool) -> Ruled {
        let step = or_decline!(step.as_small().filter(|&step| step != 0));
        let (start, stop) = (self.as_integer(ends[0])?, self.as_integer(ends[1])?);
        if !self.is_integer(start) || !self.is_integer(stop) {
            return Ok(None);
        }
        let beyond = Integer::from(step.signum() * i64::from(has_last));
        let (start, stop) =
            (self.sum([(Integer::ONE, start)]), self.sum([(Integer::ONE, stop), (beyond, Value::ONE)]));
        Ok(Some(self.symbol(Term::Range(start, stop, step))))
    }

    fn length_rule(&mut self, container: Value) -> Ruled {
        if let Some(length) = self.ragged.get(&container).and_then(|ragged| ragged.length) {
            return Ok(Some(length));
        } else if matches!(container.kind(), Kind::Set | Kind::FrozenSet | Kind::Dict)
            && let Some(size) = self.size_of_set(&self.stored_entries(container))?
        {
            return Ok(Some(size));
        }
        let entries = or_decline!(self.members_of(container)?);
        self.length_of(&entries).map(Some)
    }

    fn dict_of_pairs_rule(&mut self, pairs: Value) -> Ruled {
        let pairs = self.machine.heap.items(pairs).to_vec();
        if !self.cases.is_empty()
            || !pairs.iter().all(|&it| self.is_sequence(it) && self.machine.heap.items(it).len() == 2)
        {
            return Ok(None);
        }
        let dict = self.machine.heap.table(Kind::Dict, pairs.len());
        for pair in pairs {
            let (key, value) = (self.machine.heap.items(pair)[0], self.machine.heap.items(pair)[1]);
            self.apply(&Operation::Append, &[dict, key, value])?;
        }
        Ok(Some(dict))
    }

    /// Puts a tuple in the place of each argument that is one of several sequences of the same length.
    fn go_through_rule(&mut self, operation: &Operation, operands: &[Value]) -> Ruled {
        let mut operands = operands.to_vec();
        for operand in &mut operands {
            if self.among(*operand).is_some() && !self.is_set(*operand) || self.is_spelled(*operand) {
                let entries = or_decline!(self.items_of(*operand)?);
                self.pin_cases(*operand);
                *operand = self.container(Kind::Tuple, entries)?;
            }
        }
        if self.can_run_concretely(operation, &operands) {
            self.perform(operation, &operands).map(Some)
        } else {
            self.stream_rule(operation, &operands)
        }
    }
}
