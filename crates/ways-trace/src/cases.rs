//! Does an operation once for each value of a small unknown, and selects among the outcomes.

use ways_machine::general::Values;
use ways_math::Integer;
use ways_network::{Id, Node};
use ways_runtime::{Fault, Kind, Value};

use super::logic::Truth;
use super::operation::Operation;
use super::terms::{Term, is_symbol};
use super::{TraceError, Traced, Tracer};

/// The most cases that are worked out before anything shows that they are needed.
const FEW_CASES: usize = 1 << 10;
/// The most when there is no better way.
pub(super) const MOST_CASES: usize = 1 << 18;

/// The operand that an operation is split on.
struct Pivot {
    index: Id,
    /// One for each number within the bounds of the index, or `None` where the index cannot have it.
    values: Vec<Option<Value>>,
    operand: Value,
}

impl Tracer<'_, '_, '_> {
    /// Whether a node can have this value, which is within its bounds.
    pub(super) fn is_possible(&self, id: Id, value: i64) -> bool {
        !matches!(self.network.node(id), Node::PickAmong(values) if values.binary_search(&value).is_err())
    }

    fn pivot_of(&mut self, operand: Value, most: usize) -> Traced<Option<Pivot>> {
        if let Some(among) = self.among(operand) {
            let values = among.values.iter().copied().map(Some).collect();
            return Ok((among.weight <= most).then_some(Pivot { index: among.index, values, operand }));
        }
        let mut form = self.form(operand)?;
        if form.terms.len() != 1 {
            let id = self.node_of_form(&form)?;
            (form.terms, form.constant) = (vec![(Integer::ONE, id)], Integer::ZERO);
        }
        let (factor, index) = &form.terms[0];
        let (bounds, is_bool) = (self.network.bounds(*index), self.is_bool(operand));
        if bounds.size() > most as u64 {
            return Ok(None);
        }
        let values = (bounds.least..=bounds.greatest).map(|at| {
            let number = self.is_possible(*index, at).then(|| factor * at + &form.constant)?;
            Some(if is_bool { Value::bool(number.is_one()) } else { self.machine.heap.integer(&number) })
        });
        Ok(Some(Pivot { index: *index, values: values.collect(), operand }))
    }

    /// Each known value that this can be, and when it is. `None` if there are more than so many.
    pub(super) fn values_of(&mut self, value: Value, most: usize) -> Traced<Option<Vec<(Truth, Value)>>> {
        if self.is_known(value) {
            return Ok(Some(vec![(Truth::ALWAYS, value)]));
        } else if !self.is_integer(value) && !self.among(value).is_some_and(|among| among.is_plain) {
            return Ok(None);
        }
        let Some(pivot) = self.pivot_of(value, most)? else { return Ok(None) };
        let cases = (self.network.bounds(pivot.index).least..).zip(pivot.values);
        cases
            .filter_map(|(at, case)| Some((at, case?)))
            .map(|(at, case)| Ok(Some((self.node_is(pivot.index, at)?, case))))
            .collect()
    }

    /// Which operand to split on, if splitting is better than a table of all the unknowns together.
    fn pivot(&mut self, operation: &Operation, operands: &[Value]) -> Traced<Option<Pivot>> {
        if operands.iter().any(|operand| matches!(operand.kind(), Kind::Iterator | Kind::Generator)) {
            return Ok(None);
        }
        let is_lookup = matches!(operation, Operation::Item | Operation::SetItem);
        if let Some(&operand) = operands.iter().find(|&&operand| self.among(operand).is_some()) {
            let is_flat =
                |value: Value| self.among(value).filter(|among| among.is_plain).map(|among| among.index);
            let mut others = operands.iter().copied().filter(|&it| {
                !(is_flat(it).is_some() && is_flat(it) == is_flat(operand)
                    || it == operand
                    || self.is_known(it))
            });
            let most = match others.next() {
                None if is_flat(operand).is_some() => MOST_CASES,
                Some(other)
                    if is_flat(operand).is_some() && !is_lookup && !self.changes(operation, operands) =>
                {
                    if is_flat(other).is_some() || self.is_deferred(other) {
                        0
                    } else {
                        FEW_CASES / 16
                    }
                }
                _ => FEW_CASES,
            };
            return self.pivot_of(operand, most);
        }
        let unknown: Values = match operands {
            [_, key, ..] if is_lookup && is_symbol(*key) => [*key].into_iter().collect(),
            _ => operands.iter().copied().filter(|&operand| !self.is_known(operand)).collect(),
        };
        match unknown[..] {
            [only, ..] if self.is_integer(only) && unknown.iter().all(|&other| other == only) => {
                self.pivot_of(only, if is_lookup { MOST_CASES } else { FEW_CASES })
            }
            _ => Ok(None),
        }
    }

    /// The value of an operand in the case where the index is at this position within its bounds.
    fn in_case(&mut self, value: Value, index: Id, position: usize, depth: usize) -> Value {
        match (self.term(value), self.selected.get(&value)) {
            (Some(Term::Among(among)), _) if among.index == index => among.values[position],
            (_, Some((selector, values))) if *selector == index => values[position],
            // So `load[i] += weight` adds to each load, and does not set it to a sum with `load[i]` in it.
            (Some(Term::Sum(parts)), _) if depth > 0 && parts.len() <= 3 => {
                let parts = parts.clone();
                let parts = parts
                    .iter()
                    .map(|(by, part)| (by.clone(), self.in_case(*part, index, position, depth - 1)));
                let parts: Vec<_> = parts.collect();
                self.sum(parts)
            }
            _ => value,
        }
    }

    /// Does the operation once for each value of one operand. `None` if that is not worth it.
    pub(super) fn by_cases(&mut self, operation: &Operation, operands: &[Value]) -> Traced<Option<Value>> {
        let pivot = match self.pivot(operation, operands) {
            Ok(Some(pivot)) => pivot,
            Ok(None) | Err(TraceError::TooLarge) => return Ok(None),
            Err(error) => return Err(error),
        };
        let (least, mut results, mut fails) =
            (self.network.bounds(pivot.index).least, Vec::new(), Vec::new());
        let depth = usize::from(matches!(operation, Operation::SetItem));
        for (position, &value) in pivot.values.iter().enumerate() {
            self.pay(1)?;
            let outcome =
                value.filter(|&value| value != Value::UNBOUND || operation.takes_unbound()).map(|value| {
                    let in_case = |&operand: &Value| match operand == pivot.operand {
                        true => value,
                        false => self.in_case(operand, pivot.index, position, depth),
                    };
                    let operands: Values = operands.iter().map(in_case).collect();
                    self.cases.push((pivot.index, least + position as i64));
                    let outcome = self.apply(operation, &operands);
                    self.cases.pop();
                    outcome
                });
            fails.push(i64::from(matches!(outcome, Some(Err(_)))));
            results.push(match outcome {
                None
                | Some(Err(TraceError::Fails | TraceError::Fault(Fault::Raise(_) | Fault::Refuse(_)))) => {
                    None
                }
                Some(Err(TraceError::Fault(
                    Fault::Defer(_) | Fault::Lazy(_) | Fault::Consult(_) | Fault::TooLarge,
                ))) => {
                    return Ok(None);
                }
                Some(outcome) => Some(outcome?),
            });
        }
        let Some(mut filler) = results.iter().copied().flatten().next() else {
            return Err(TraceError::Fails);
        };
        if fails.contains(&1) {
            let fails = self.table(&[pivot.index], fails, true)?;
            self.truth(fails).and_then(|fails| self.fails_if(fails))?;
        }
        let filled = results.into_iter().map(|result| {
            filler = result.unwrap_or(filler);
            filler
        });
        self.select_by(pivot.index, filled.collect()).map(Some)
    }
}
