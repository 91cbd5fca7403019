//! Python's operators on integers.

use ways_math::Integer;
use ways_math::exact::floor_divide;
use ways_network::{Bounds, Node};
use ways_runtime::ops::{BinaryOp, CompareOp, UnaryOp};
use ways_runtime::{Kind, Value};

use super::{Ruled, or_decline};
use crate::logic::Truth;
use crate::ragged::Entry;
use crate::terms::{Term, is_symbol};
use crate::{Traced, Tracer};

/// A power of an unknown with no more values than this is a table, which prunes better than a product.
const FEW_BASES: u64 = 1 << 10;

impl Tracer<'_, '_, '_> {
    pub(super) fn unary_rule(&mut self, op: UnaryOp, a: Value) -> Ruled {
        let (factor, offset) = match op {
            UnaryOp::Plus => (1, 0),
            UnaryOp::Negate => (-1, 0),
            UnaryOp::Invert => (-1, -1),
        };
        Ok(self.is_integer(a).then(|| self.sum([(factor.into(), a), (offset.into(), Value::ONE)])))
    }

    pub(super) fn binary_rule(&mut self, op: BinaryOp, a: Value, b: Value) -> Ruled {
        use BinaryOp::*;
        if self.are_sets(a, b) {
            return self.set_operator_rule(op, a, b);
        } else if op == Add && a.kind() == b.kind() && matches!(a.kind(), Kind::List | Kind::Tuple) {
            let entries = [self.stored_entries(a), self.stored_entries(b)].concat();
            return self.container(a.kind(), entries).map(Some);
        }
        let (a, b) = if is_symbol(a) && is_symbol(b) { self.as_integers_if_they_meet(a, b)? } else { (a, b) };
        if !self.is_integer(a) || !self.is_integer(b) {
            return Ok(None);
        }
        let power_of_two =
            b.as_small().filter(|bits| (0..4096).contains(bits)).map(|bits| Integer::ONE << bits as usize);
        Ok(Some(match op {
            Add => self.sum([(Integer::ONE, a), (Integer::ONE, b)]),
            Subtract => self.sum([(Integer::ONE, a), (Integer::NEG_ONE, b)]),
            Multiply => self.multiply(a, b),
            FloorDivide | Modulo => self.divide(op, a, b)?,
            Divide => return Ok(None),
            Power => {
                let exponent = or_decline!(b.as_small().filter(|exponent| (0..=64).contains(exponent)));
                if exponent > 1 && self.bounds(a)?.size() <= FEW_BASES {
                    return Ok(None);
                }
                (0..exponent).fold(Value::ONE, |power, _| self.multiply(power, a))
            }
            ShiftLeft => self.sum([(or_decline!(power_of_two), a)]),
            ShiftRight => {
                let divisor = self.machine.heap.integer(&or_decline!(power_of_two));
                self.divide(FloorDivide, a, divisor)?
            }
            And | Or | Xor => return self.bitwise(op, a, b),
        }))
    }

    fn multiply(&mut self, a: Value, b: Value) -> Value {
        match (self.machine.heap.as_integer(a), self.machine.heap.as_integer(b)) {
            (Some(factor), _) => self.sum([(factor, b)]),
            (_, Some(factor)) => self.sum([(factor, a)]),
            _ => {
                let factors = |value: Value| match self.term(value) {
                    Some(Term::Product(factors)) => factors.to_vec(),
                    _ => vec![value],
                };
                self.symbol(Term::Product([factors(a), factors(b)].concat().into()))
            }
        }
    }

    /// `a // b` or `a % b`.
    pub(super) fn divide(&mut self, op: BinaryOp, a: Value, b: Value) -> Traced {
        let mut form = self.form(a)?;
        if let Some(value) = self.divide_by_columns(op, &form, b)? {
            return Ok(value);
        } else if let Some(divisor) = self.machine.heap.as_integer(b).filter(|divisor| !divisor.is_zero()) {
            if op == BinaryOp::Modulo {
                // A factor of -1 is as good as any, and keeps a difference recognisable.
                form = form
                    .map(|n| if *n == Integer::NEG_ONE { n.clone() } else { floor_divide(n, &divisor).1 });
            } else if form.terms.iter().all(|(factor, _)| (factor % &divisor).is_zero()) {
                return Ok(self.int_of_form(&form.map(|n| floor_divide(n, &divisor).0)));
            }
        }
        let (dividend, divisor) = (self.node_of_form(&form)?, self.node(b)?);
        let is_zero = self.node_is(divisor, 0)?;
        self.fails_if(if self.is_possible(divisor, 0) { is_zero } else { Truth::NEVER })?;
        let (range, least_divisor) = (self.network.bounds(dividend), self.network.bounds(divisor).least);
        match op {
            BinaryOp::Modulo if range.least >= 0 && range.greatest < least_divisor => Ok(self.int(dividend)),
            BinaryOp::Modulo => self.add_int(Node::Remainder(dividend, divisor)),
            _ => {
                let quotient = self.network.add(Node::Quotient(dividend, divisor))?;
                if self.has_wide_pick(&form) {
                    self.numerals.wide.insert(quotient);
                }
                Ok(self.int(quotient))
            }
        }
    }

    fn bitwise(&mut self, op: BinaryOp, a: Value, b: Value) -> Ruled {
        if let Some(value) = self.bitwise_by_columns(op, a, b)? {
            return Ok(Some(value));
        }
        let is_bit = |bounds: Bounds| bounds.least >= 0 && bounds.greatest <= 1;
        if is_bit(self.bounds(a)?) && is_bit(self.bounds(b)?) {
            let (x, y) = (self.truth(a)?, self.truth(b)?);
            let truth = match op {
                BinaryOp::And => self.all([x, y])?,
                BinaryOp::Or => self.any([x, y])?,
                _ => self.compare(CompareOp::NotEqual, a, b)?,
            };
            return Ok(Some(if self.is_bool(a) && self.is_bool(b) {
                self.bool(truth)
            } else {
                self.count_of([truth])
            }));
        }
        let (a, mask) = if is_symbol(a) { (a, b) } else { (b, a) };
        let mask = or_decline!(
            mask.as_small().filter(|&mask| op == BinaryOp::And && (1..Bounds::LIMIT).contains(&mask))
        );
        // One run of ones, such as `0b1100`.
        let (low, span) = (1 << mask.trailing_zeros(), (mask >> mask.trailing_zeros()) + 1);
        if span.count_ones() != 1 {
            return Ok(None);
        }
        let shifted = self.divide(BinaryOp::FloorDivide, a, Value::small(low))?;
        let bits = self.binary(BinaryOp::Modulo, shifted, Value::small(span))?;
        Ok(Some(self.sum([(low.into(), bits)])))
    }

    pub(super) fn absolute(&mut self, value: Value) -> Traced {
        let (mut form, bounds) = (self.form(value)?, self.bounds(value)?);
        if bounds.least >= 0 || bounds.greatest <= 0 {
            return Ok(self.sum([(if bounds.least >= 0 { Integer::ONE } else { Integer::NEG_ONE }, value)]));
        } else if form.terms[0].0 < Integer::ZERO {
            form = form.map(|n| -n);
        }
        let id = self.node_of_form(&form)?;
        self.add_int(Node::Absolute(id))
    }

    /// The greatest or the least of integers that are no bools.
    pub(crate) fn extreme(&mut self, values: &[Value], is_greatest: bool) -> Traced {
        let mut ids = Vec::new();
        for id in self.nodes(values)? {
            match self.network.node(id) {
                Node::Greatest(inner) if is_greatest && inner.len() < 32 => ids.extend(inner),
                Node::Least(inner) if !is_greatest && inner.len() < 32 => ids.extend(inner),
                _ => ids.push(id),
            }
        }
        ids.sort_unstable();
        ids.dedup();
        if let [only] = ids[..] {
            return Ok(self.int(only));
        }
        self.add_int(if is_greatest { Node::Greatest } else { Node::Least }(ids.into()))
    }

    pub(super) fn digits_rule(&mut self, number: Value, base: Value, width: Value) -> Ruled {
        let base = or_decline!(base.as_small().filter(|&base| base > 1));
        let width = or_decline!(width.as_small().filter(|&width| width < 1 << 10));
        if !self.is_integer(number) || self.is_bool(number) {
            return Ok(None);
        }
        if let Some(entries) = self.digits_by_columns(number, base, width.max(0) as usize)? {
            return self.container(Kind::Tuple, entries).map(Some);
        }
        let greatest = self.bounds(number)?.greatest;
        self.compare(CompareOp::Less, number, Value::ZERO)
            .and_then(|is_negative| self.fails_if(is_negative))?;
        let (mut entries, mut power) = (Vec::new(), Some(1_i64));
        loop {
            let (is_padded, reached) =
                (entries.len() < width.max(1) as usize, power.filter(|&it| it <= greatest));
            entries.push(match reached.map(Value::small) {
                None if is_padded => Entry::new(Truth::ALWAYS, Value::ZERO),
                None => break,
                Some(power) => {
                    let high = self.binary(BinaryOp::FloorDivide, number, power)?;
                    let is_reached = self.compare(CompareOp::GreaterOrEqual, number, power)?;
                    let digit = self.binary(BinaryOp::Modulo, high, Value::small(base))?;
                    Entry::new(if is_padded { Truth::ALWAYS } else { is_reached }, digit)
                }
            });
            power = power.and_then(|power| power.checked_mul(base));
        }
        entries.reverse();
        self.container(Kind::Tuple, entries).map(Some)
    }
}
