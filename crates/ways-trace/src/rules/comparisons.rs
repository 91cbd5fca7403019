//! `==` and `<` between values of any type.

use std::sync::Arc;

use ways_math::Integer;
use ways_network::{Id, Node};
use ways_runtime::ops::{BinaryOp, CompareOp};
use ways_runtime::{Kind, Value};

use super::or_decline;
use crate::logic::Truth;
use crate::operation::Operation;
use crate::ragged::Entry;
use crate::terms::{Term, is_symbol};
use crate::{Traced, Tracer};

type Verdict = Traced<Option<Truth>>;

/// Below this, a quotient of integers rounds to a whole float only if it is one.
const EXACT_IN_FLOATS: i128 = 1 << 50;

impl Tracer<'_, '_, '_> {
    pub(super) fn comparison_rule(&mut self, op: CompareOp, a: Value, b: Value) -> Verdict {
        use CompareOp::*;
        match op {
            NotEqual => return Ok(self.comparison_rule(Equal, a, b)?.map(|same| !same)),
            Greater => return self.comparison_rule(Less, b, a),
            GreaterOrEqual => return self.comparison_rule(LessOrEqual, b, a),
            Equal | Less | LessOrEqual => {}
        }
        if let Some([a, b]) = self.as_tuples(op, a, b)? {
            return self.compare_sequences(op, a, b);
        } else if let Some(verdict) = self.compare_quotient(op, a, b)? {
            return Ok(Some(verdict));
        }
        let (a, b) = if is_symbol(a) && is_symbol(b) { self.as_integers_if_they_meet(a, b)? } else { (a, b) };
        let family = |value: Value| if value.is(Kind::Record) { Kind::Tuple } else { value.kind() };
        let is_ordered = |value: Value| matches!(family(value), Kind::List | Kind::Tuple);
        let is_no_number = |value: Value| !is_symbol(value) && !value.kind().is_number();
        if self.is_integer(a) && self.is_integer(b) {
            self.compare_integers(op, a, b).map(Some)
        } else if self.are_sets(a, b) {
            self.compare_sets(op, a, b)
        } else if is_ordered(a) && family(a) == family(b) {
            self.compare_sequences(op, a, b)
        } else if op != Equal {
            Ok(None)
        } else if self.is_integer(a) && is_no_number(b)
            || is_no_number(a) && self.is_integer(b)
            || (is_ordered(a) || is_ordered(b)) && !is_symbol(a) && !is_symbol(b)
        {
            Ok(Some(Truth::NEVER))
        } else if self.among(a).zip(self.among(b)).is_some_and(|(a, b)| a.index != b.index) {
            let codes = or_decline!(self.codes(&[a, b])?);
            self.compare_integers(Equal, codes[0], codes[1]).map(Some)
        } else {
            self.compare_counters(a, b)
        }
    }

    /// `a / b` against an integer, without floats.
    fn compare_quotient(&mut self, op: CompareOp, left: Value, right: Value) -> Verdict {
        let parts = |value: Value| match self.term(value) {
            Some(Term::Deferred(deferred)) => match (&deferred.operation, &deferred.operands[..]) {
                (Operation::Binary(BinaryOp::Divide), &[a, b])
                    if self.is_integer(a) && self.is_integer(b) =>
                {
                    Some((a, b))
                }
                _ => None,
            },
            _ => None,
        };
        let ((a, b), whole) = match (parts(left), parts(right)) {
            (Some(parts), None) if self.is_integer(right) => (parts, right),
            (None, Some(parts)) if self.is_integer(left) => (parts, left),
            _ => return Ok(None),
        };
        let [above, below, other] = [self.bounds(a)?, self.bounds(b)?, self.bounds(whole)?];
        let [x, y, z] = [above, below, other].map(|bounds| i128::from(bounds.greatest.max(-bounds.least)));
        if x.max(y * z.max(1)) >= EXACT_IN_FLOATS || op != CompareOp::Equal && below.least < 0 {
            return Ok(None);
        }
        // The product hides a division by 0.
        self.mind_failures(if whole == right { left } else { right })?;
        let scaled = self.binary(BinaryOp::Multiply, whole, b)?;
        if whole == right { self.compare(op, a, scaled) } else { self.compare(op, scaled, a) }.map(Some)
    }

    fn compare_sequences(&mut self, op: CompareOp, a: Value, b: Value) -> Verdict {
        if op == CompareOp::Equal
            && let Some(truth) = self.compare_with_sorted(a, b)?
        {
            return Ok(Some(truth));
        }
        let (mut lefts, mut rights) = (self.stored_entries(a), self.stored_entries(b));
        let (is_left_ragged, is_right_ragged) = (self.is_ragged(a), self.is_ragged(b));
        if op == CompareOp::Equal && !(is_left_ragged && is_right_ragged) {
            // The ragged one goes on the left, or else the sorted one.
            if !is_left_ragged && (is_right_ragged || self.sources_of_sorted(&rights).is_some()) {
                std::mem::swap(&mut lefts, &mut rights);
            }
            return self.are_same_sequence(&lefts, &rights).map(Some);
        } else if is_left_ragged || is_right_ragged {
            return Ok(None);
        }
        let mut decisive = Vec::new();
        for (left, right) in lefts.iter().zip(&rights) {
            let same = self.same(left.item, right.item)?;
            if same != Truth::ALWAYS {
                decisive.push((same, self.compare(CompareOp::Less, left.item, right.item)?));
            }
            if same == Truth::NEVER {
                break;
            }
        }
        let mut verdict = Truth::known(op.accepts(lefts.len().cmp(&rights.len())));
        for (same, is_less) in decisive.into_iter().rev() {
            let later = self.all([same, verdict])?;
            verdict = self.any([is_less, later])?;
        }
        Ok(Some(verdict))
    }

    /// `sorted(ragged) == [2, 3]` counts the twos and the threes.
    fn compare_with_sorted(&mut self, a: Value, b: Value) -> Verdict {
        let (list, other) = if self.is_ragged(a) { (a, b) } else { (b, a) };
        let (sources, falls) =
            or_decline!(self.ragged.get(&list).and_then(|ragged| ragged.sorted_from.clone()));
        let wanted =
            self.stored_entries(other).into_iter().map(|it| it.item.as_small().filter(|_| it.is_certain()));
        let wanted: Vec<i64> = or_decline!(wanted.collect());
        let length = self.count_of(sources.iter().map(|entry| entry.present));
        let is_sorted = wanted.is_sorted_by(|a, b| if falls { a >= b } else { a <= b });
        let mut truths =
            vec![Truth::known(is_sorted), self.compare(CompareOp::Equal, length, Value::size(wanted.len()))?];
        for run in wanted.chunk_by(|a, b| a == b) {
            let count = self.matches(&sources, Value::small(run[0])).map(|matches| self.count_of(matches))?;
            truths.push(self.compare(CompareOp::Equal, count, Value::size(run.len()))?);
        }
        self.all(truths).map(Some)
    }

    /// The second must have a known length.
    fn are_same_sequence(&mut self, lefts: &[Entry], rights: &[Entry]) -> Traced<Truth> {
        let length = self.count_of(lefts.iter().map(|entry| entry.present));
        let mut truths = vec![self.compare(CompareOp::Equal, length, Value::size(rights.len()))?];
        let wanted: Option<Vec<i64>> = rights.iter().map(|entry| entry.item.as_small()).collect();
        if truths[0] == Truth::NEVER {
            return Ok(Truth::NEVER);
        } else if let Some(wanted) = &wanted
            && let Some(truth) = self.has_stretches(lefts, wanted)?
        {
            return Ok(truth);
        } else if let (Some(sources), Some(wanted)) = (self.sources_of_sorted(lefts), wanted) {
            return if wanted.is_sorted() {
                self.are_these_in_some_order(&sources, &wanted)
            } else {
                Ok(Truth::NEVER)
            };
        } else if self.is_sorted_copy(lefts, rights) {
            let rises = rights
                .windows(2)
                .map(|pair| self.compare(CompareOp::LessOrEqual, pair[0].item, pair[1].item));
            let rises = rises.collect::<Traced<Vec<_>>>()?;
            return self.all(rises);
        }
        // Entries may be absent although the length is known, as after `remove`.
        let has_gaps = !lefts.iter().all(Entry::is_certain);
        for (position, right) in rights.iter().enumerate() {
            let left =
                if has_gaps { self.nth(lefts, Value::size(position))?.1 } else { Some(lefts[position].item) };
            truths.push(left.map_or(Ok(Truth::NEVER), |left| self.same(left, right.item))?);
        }
        self.all(truths)
    }

    /// Whether the first entries are what `sorted` gave for the second, as in `row == sorted(row)`.
    fn is_sorted_copy(&self, sorted: &[Entry], row: &[Entry]) -> bool {
        let node = |entry: &Entry| if let Term::Node(id) = self.term(entry.item)? { Some(*id) } else { None };
        let nodes = row.iter().map(node).collect::<Option<Vec<Id>>>();
        self.sources_of_sorted(sorted).zip(nodes).is_some_and(|(sources, mut nodes)| {
            let mut sources = sources.to_vec();
            sources.sort_unstable();
            nodes.sort_unstable();
            sources == nodes
        })
    }

    /// The nodes that were sorted, if the entries are just what `sorted` gave.
    fn sources_of_sorted(&self, entries: &[Entry]) -> Option<Arc<[Id]>> {
        let Term::Ranked(sources, _) = self.term(entries.first()?.item)? else { return None };
        let is_in_place = |(position, entry): (usize, &Entry)| {
            let term = self.term(entry.item).filter(|_| entry.is_certain());
            matches!(term, Some(Term::Ranked(others, rank)) if Arc::ptr_eq(others, sources) && *rank == position)
        };
        (sources.len() == entries.len() && entries.iter().enumerate().all(is_in_place))
            .then(|| sources.clone())
    }

    /// The wanted numbers rise, and there are as many as nodes.
    pub(crate) fn are_these_in_some_order(&mut self, ids: &[Id], wanted: &[i64]) -> Traced<Truth> {
        let mut truths = Vec::new();
        for &id in ids {
            truths.push(self.node_is_among(id, wanted)?);
        }
        if wanted.windows(2).all(|pair| pair[0] != pair[1]) {
            truths.push(self.add_truth(Node::AllDifferent(ids.into()))?);
            return self.all(truths);
        }
        for run in wanted.chunk_by(|a, b| a == b) {
            let hits = ids.iter().map(|&id| self.node_is(id, run[0])).collect::<Traced<Vec<_>>>()?;
            let count = self.count_of(hits);
            truths.push(self.compare(CompareOp::Equal, count, Value::size(run.len()))?);
        }
        self.all(truths)
    }

    /// Counters of items are equal if each item of either is as frequent in both.
    fn compare_counters(&mut self, a: Value, b: Value) -> Verdict {
        let is_tally = |value: Value| self.ragged.get(&value).is_some_and(|ragged| ragged.is_tally);
        let is_counter =
            |value: Value| self.machine.heap.type_name(value) == "Counter" && self.is_known(value);
        let (a, b) = if is_tally(a) { (a, b) } else { (b, a) };
        if !is_tally(a) || !(is_tally(b) || is_counter(b)) {
            return Ok(None);
        }
        let (mut truths, mut totals) = (Vec::new(), Vec::new());
        for entry in self.stored_entries(b) {
            let counts = [
                self.apply(&Operation::Item, &[a, entry.item])?,
                self.apply(&Operation::Item, &[b, entry.item])?,
            ];
            truths.push(self.compare(CompareOp::Equal, counts[0], counts[1])?);
            totals
                .push((Integer::ONE, if self.is_ragged(b) { self.bool(entry.present) } else { entry.value }));
        }
        if !totals.iter().all(|&(_, count)| self.is_integer(count)) {
            return Ok(None);
        }
        let (total, length) =
            (self.sum(totals), self.count_of(self.stored_entries(a).iter().map(|it| it.present)));
        truths.push(self.compare(CompareOp::Equal, total, length)?);
        self.all(truths).map(Some)
    }

    /// A number for a known value, which equal values share. `None` if it cannot be hashed.
    pub(crate) fn code_of_known(&mut self, value: Value) -> Option<i64> {
        let heap = &mut self.machine.heap;
        if heap.as_float(value).is_some_and(f64::is_nan) {
            return None;
        }
        let code =
            heap.table_get(self.codes, value).ok()?.unwrap_or(Value::size(heap.table_length(self.codes)));
        heap.table_set(self.codes, value, code).ok().and(code.as_small())
    }

    /// Integers that are equal just where the values are.
    pub(crate) fn codes(&mut self, values: &[Value]) -> Traced<Option<Vec<Value>>> {
        let mut values = values.to_vec();
        for value in &mut values {
            *value = self.as_integer(*value)?;
        }
        if values.iter().all(|&value| self.is_integer(value)) {
            return Ok(Some(values));
        }
        for value in &mut values {
            *value = match self.among(*value).filter(|among| among.is_plain).cloned() {
                Some(among) => {
                    let codes = among.values.iter().map(|&case| self.code_of_known(case)).collect();
                    self.table(&[among.index], or_decline!(codes), false)?
                }
                None if self.is_known(*value) => Value::small(or_decline!(self.code_of_known(*value))),
                None => return Ok(None),
            };
        }
        Ok(Some(values))
    }
}
