//! Values that are one of several: where arms merge, and where an unknown is an index.

use std::sync::Arc;
use ways_runtime::classes::Nature;

use ways_math::Integer;
use ways_network::{Bounds, Id, Node};
use ways_runtime::ops::{self, CompareOp};
use ways_runtime::{Kind, Value};

use super::logic::Truth;
use super::terms::{Among, Term, is_symbol};
use super::{TraceError, Traced, Tracer};

/// The most values that several selections are merged into one of.
const FEW_VALUES: usize = 64;

impl Tracer<'_, '_, '_> {
    /// `then` in the runs where the test holds, and otherwise `otherwise`.
    pub(super) fn select(&mut self, test: Truth, then: Value, otherwise: Value) -> Traced {
        if let Some(holds) = test.as_known().or((then == otherwise).then_some(true)) {
            return Ok(if holds { then } else { otherwise });
        }
        let (then, otherwise) = (self.settled_by(then, test), self.settled_by(otherwise, !test));
        let (then, otherwise) = self.as_integers_if_they_meet(then, otherwise)?;
        if self.is_bool(then) && self.is_bool(otherwise) {
            let (then, otherwise) = (self.truth(then)?, self.truth(otherwise)?);
            let truth = self.either(test, then, otherwise)?;
            return Ok(self.bool(truth));
        } else if [then, otherwise].iter().all(|&it| self.is_integer(it) && !self.is_bool(it)) {
            match self.select_integer(test, then, otherwise) {
                Err(TraceError::TooLarge) => {}
                selected => return selected,
            }
        } else if let Some(selected) = self.select_parts(test, then, otherwise)? {
            return Ok(selected);
        }
        self.among_two(test, then, otherwise)
    }

    fn among_two(&mut self, test: Truth, then: Value, otherwise: Value) -> Traced {
        Ok(match test.as_known() {
            Some(holds) => [otherwise, then][usize::from(holds)],
            None if test.is_opposite => self.make_among(test.id, [then, otherwise].into()),
            None => self.make_among(test.id, [otherwise, then].into()),
        })
    }

    fn select_integer(&mut self, test: Truth, then: Value, otherwise: Value) -> Traced {
        let (change, flag) = (self.difference(then, otherwise)?, self.bool(test));
        if self.vanishes_without(test, &change) {
            return Ok(then);
        } else if self.vanishes_without(!test, &change) {
            return Ok(otherwise);
        } else if change.terms.is_empty() {
            return Ok(self.sum([(Integer::ONE, otherwise), (change.constant, flag)]));
        }
        if matches!(self.network.node(test.id), Node::Compare(terms, ..) if terms.len() == change.terms.len())
        {
            for (op, extreme) in [(CompareOp::Greater, true), (CompareOp::Less, false)] {
                let (strict, weak) = (
                    self.compare_integers(op, then, otherwise)?,
                    self.compare_integers(op, otherwise, then)?,
                );
                if test == strict || test == !weak {
                    return self.extreme(&[otherwise, then], extreme);
                }
            }
        }
        let test = self.plain_node(test)?;
        // `if c: total += x` adds one term to the total, which stays a plain sum.
        if is_symbol(otherwise) && change.terms.len() < self.form(then)?.terms.len() {
            let (change, zero) = (self.node_of_form(&change)?, self.node(Value::ZERO)?);
            let added = self.add_int(Node::If(test, change, zero))?;
            return Ok(self.sum([(Integer::ONE, otherwise), (Integer::ONE, added)]));
        }
        let node = Node::If(test, self.node(then)?, self.node(otherwise)?);
        self.add_int(node)
    }

    /// Selects within the two values, where they have a shape in common.
    fn select_parts(&mut self, test: Truth, then: Value, otherwise: Value) -> Traced<Option<Value>> {
        // `best = None`, and later `best = x`: whether there is a value, and what it is, stay apart.
        for gap in [Value::UNBOUND, Value::NONE] {
            let ((has_then, then_value), (has_other, other_value)) =
                (self.optional(then, gap), self.optional(otherwise, gap));
            if [has_then, has_other].iter().any(|has| has.as_known().is_none()) {
                let value = match (has_then, has_other) {
                    (Truth::NEVER, _) => other_value,
                    (_, Truth::NEVER) => then_value,
                    _ => self.select(test, then_value, other_value)?,
                };
                let has_value = self.either(test, has_then, has_other)?;
                return self.among_two(has_value, value, gap).map(Some);
            }
        }
        if is_symbol(then) || is_symbol(otherwise) {
            return self.select_symbols(test, then, otherwise);
        }
        let heap = &self.machine.heap;
        if self.is_known(then) && self.is_known(otherwise) {
            let is_same = !self.holds_mutable(then) && ops::identical(heap, then, otherwise).unwrap_or(false);
            return Ok((is_same && then.kind() == Kind::Str).then_some(then));
        }
        let is_by_fields = |it: Value| {
            matches!(it.kind(), Kind::Record | Kind::Struct)
                && !heap.has_nature(it, Nature::ENUM | Nature::DECIMAL)
        };
        if is_by_fields(then)
            && then.kind() == otherwise.kind()
            && heap.field(then, 0) == heap.field(otherwise, 0)
        {
            let pairs = Vec::from_iter(
                heap.payload(then).iter().copied().zip(heap.payload(otherwise).iter().copied()),
            );
            let payload =
                pairs.into_iter().map(|(a, b)| self.select(test, a, b)).collect::<Traced<Vec<_>>>()?;
            return Ok(Some(self.machine.heap.make(then.kind(), 0, &payload)));
        }
        let is_tuple = |value: Value| value.is(Kind::Tuple) && !self.is_ragged(value);
        if !is_tuple(then) || !is_tuple(otherwise) || heap.items(then).len() != heap.items(otherwise).len() {
            return Ok(None);
        }
        let pairs: Vec<_> =
            heap.items(then).iter().copied().zip(heap.items(otherwise).iter().copied()).collect();
        let items = pairs.into_iter().map(|(a, b)| self.select(test, a, b)).collect::<Traced<Vec<_>>>()?;
        Ok(Some(self.machine.heap.tuple(&items)))
    }

    fn select_symbols(&mut self, test: Truth, then: Value, otherwise: Value) -> Traced<Option<Value>> {
        if let Some((pool, positions)) = self.pooled(&[then, otherwise], FEW_VALUES)? {
            let position = self.select(test, positions[0], positions[1])?;
            return self.among_at(position, &pool).map(Some);
        }
        let Some((thens, others)) = self.letters(then)?.zip(self.letters(otherwise)?) else {
            return Ok(None);
        };
        if thens.len() != others.len() || thens.len() == 1 {
            return Ok(None);
        }
        let letters = thens.iter().zip(others.iter()).map(|(&a, &b)| self.select(test, a, b));
        let letters = letters.collect::<Traced<Vec<_>>>()?;
        let is_letter = |&letter: &Value| self.among(letter).is_none_or(|among| among.is_plain);
        if letters.iter().all(is_letter) { self.text(&letters).map(Some) } else { Ok(None) }
    }

    /// When the value is not `gap`, and what it is then.
    fn optional(&self, value: Value, gap: Value) -> (Truth, Value) {
        match self.two_cases(value) {
            Some((test, then, otherwise)) if otherwise == gap => (test, then),
            Some((test, then, otherwise)) if then == gap => (!test, otherwise),
            _ => (Truth::known(value != gap), value),
        }
    }

    fn two_cases(&self, value: Value) -> Option<(Truth, Value, Value)> {
        let among = self.among(value).filter(|among| self.network.bounds(among.index) == Bounds::TRUTH)?;
        Some((self.truth_of_node(among.index), among.values[1], among.values[0]))
    }

    fn settled_by(&self, value: Value, fact: Truth) -> Value {
        match self.two_cases(value) {
            Some((test, then, otherwise)) if test.id == fact.id => {
                [otherwise, then][usize::from(test == fact)]
            }
            _ => value,
        }
    }

    /// The value without the cases that the current branch has ruled out.
    #[inline]
    pub(super) fn narrowed(&self, mut value: Value) -> Value {
        while let Some((test, then, otherwise)) = self.two_cases(value) {
            let Some(holds) = self.guards.settles(self.guard, test) else { break };
            value = if holds { then } else { otherwise };
        }
        value
    }

    /// The value of a variable that may never have been set.
    pub(super) fn bound(&mut self, value: Value) -> Traced {
        match self.optional(value, Value::UNBOUND) {
            (Truth::NEVER, _) => Err(TraceError::Fails),
            (is_set, value) => self.fails_if(!is_set).map(|()| value),
        }
    }

    fn make_among(&mut self, index: Id, values: Arc<[Value]>) -> Value {
        let holds_mutable = values.iter().any(|&value| self.holds_mutable(value));
        let is_plain = !holds_mutable && values.iter().all(|&value| self.is_known(value));
        let weights = values.iter().map(|&value| self.among(value).map_or(1, |inner| inner.weight));
        let weight = weights.fold(0, usize::saturating_add);
        self.symbol(Term::Among(Among {
            index,
            least: self.network.bounds(index).least,
            values,
            is_plain,
            holds_mutable,
            weight,
        }))
    }

    /// The value at the index. There is one for each number within its bounds.
    pub(super) fn select_by(&mut self, index: Id, mut values: Vec<Value>) -> Traced {
        if values.iter().all(|&value| value == values[0]) {
            return Ok(values[0]);
        } else if self.network.bounds(index) == Bounds::TRUTH {
            return self.select(self.truth_of_node(index), values[1], values[0]);
        } else if values.iter().any(|&value| self.is_integer(value)) {
            for value in &mut values {
                *value = self.as_integer(*value)?;
            }
        }
        let are_bools = self.is_bool(values[0]);
        if values.iter().all(|&value| self.is_integer(value) && self.is_bool(value) == are_bools) {
            match self.select_integer_by(index, &values, are_bools) {
                Err(TraceError::TooLarge) => {}
                Ok(value) => {
                    self.selected.entry(value).or_insert((index, values.into()));
                    return Ok(value);
                }
                Err(error) => return Err(error),
            }
        }
        // Few different values get an index of their own, which keeps the tables that read them small.
        let most = if values.iter().any(|&value| is_symbol(value)) { FEW_VALUES } else { values.len() / 2 };
        if let Some((different, positions)) = self.pooled(&values, most.min(FEW_VALUES))? {
            let position = self.select_integer_by(index, &positions, false)?;
            let value = self.among_at(position, &different)?;
            self.selected.entry(value).or_insert((index, values.into()));
            return Ok(value);
        }
        Ok(self.make_among(index, values.into()))
    }

    /// The different known values that these can be, if they are few, and the position of each among them.
    fn pooled(&mut self, values: &[Value], most: usize) -> Traced<Option<(Vec<Value>, Vec<Value>)>> {
        let (mut pool, mut places) = (Vec::<Value>::new(), Vec::new());
        for value in values {
            let cases = match self.among(*value) {
                Some(among) if among.is_plain => &among.values[..],
                _ if !self.is_known(*value) || self.holds_mutable(*value) => return Ok(None),
                _ => std::slice::from_ref(value),
            };
            let mut positions = Vec::new();
            for case in cases {
                let text = self.machine.heap.as_text(case).filter(|_| case.is_object());
                let is_same = |other: &Value| {
                    other == case || text.is_some() && self.machine.heap.as_text(other) == text
                };
                positions.push(pool.iter().position(is_same).unwrap_or(pool.len()) as i64);
                pool.extend((positions[positions.len() - 1] == pool.len() as i64).then_some(case));
                if pool.len() > most || *case == Value::UNBOUND {
                    return Ok(None);
                }
            }
            places.push((self.among(*value).map(|among| among.index), positions));
        }
        let position = |(index, positions): (Option<Id>, Vec<i64>)| match index {
            Some(index) => self.table(&[index], positions, false),
            None => Ok(Value::small(positions[0])),
        };
        Ok(Some((pool, places.into_iter().map(position).collect::<Traced<_>>()?)))
    }

    fn among_at(&mut self, position: Value, pool: &[Value]) -> Traced {
        let id = self.node(position)?;
        let Bounds { least, greatest } = self.network.bounds(id);
        // The bounds of a sum may be wider than its values.
        let cases = (least..=greatest).map(|at| pool[at.clamp(0, pool.len() as i64 - 1) as usize]);
        Ok(if least == greatest { pool[least as usize] } else { self.make_among(id, cases.collect()) })
    }

    fn select_integer_by(&mut self, index: Id, values: &[Value], are_bools: bool) -> Traced {
        if let Some(outputs) = values.iter().map(|value| value.as_small_or_bool()).collect::<Option<Vec<_>>>()
        {
            return self.table(&[index], outputs, are_bools);
        }
        let position = self.position(index)?;
        let node = Node::Element(position, self.nodes(values)?);
        if are_bools { self.add_truth(node).map(|truth| self.bool(truth)) } else { self.add_int(node) }
    }

    /// The index, counted from 0.
    pub(super) fn position(&mut self, index: Id) -> Traced<Id> {
        match self.network.bounds(index).least {
            0 => Ok(index),
            least => Ok(self.network.add(Node::Linear([(1, index)].into(), -least))?),
        }
    }

    /// A function that is given in full, in the simplest form that it has.
    pub(super) fn table(&mut self, inputs: &[Id], outputs: Vec<i64>, is_bool: bool) -> Traced {
        if let (&[input], [first, second, ..]) = (inputs, &outputs[..]) {
            // A table of a table is one table.
            if let Node::Table(sources, inner) = self.network.node(input)
                && let [source] = **sources
            {
                let least = self.network.bounds(input).least;
                if outputs.iter().zip(least..).any(|(&output, at)| output != at) || is_bool {
                    let composed = inner.iter().map(|&middle| outputs[(middle - least) as usize]).collect();
                    return self.table(&[source], composed, is_bool);
                }
            }
            let (least, step) = (self.network.bounds(input).least, second - first);
            for odd in [1, 0].into_iter().filter(|_| is_bool) {
                let mut places = (least..).zip(&outputs).filter(|&(_, &output)| output == odd);
                if let (Some((only, _)), None) = (places.next(), places.next()) {
                    match self.node_is(input, only) {
                        Err(TraceError::TooLarge) => {}
                        truth => return truth.map(|truth| self.bool(truth.unless(odd == 0))),
                    }
                }
            }
            if !is_bool && outputs.windows(2).all(|pair| pair[1] - pair[0] == step) {
                let (input, offset) = (self.int(input), Integer::from(*first) - Integer::from(step) * least);
                return Ok(self.sum([(step.into(), input), (offset, Value::ONE)]));
            }
        }
        let node = Node::Table(inputs.into(), outputs.into());
        if is_bool { self.add_truth(node).map(|truth| self.bool(truth)) } else { self.add_int(node) }
    }
}
