//! Arithmetic on a number that is a sum of digits times powers of a base, column by column from the last.
//!
//! The digits of `137 * x` are each a small sum with a carry, so a scan keeps one carry in place of the number.

use ways_math::Integer;
use ways_math::exact::{bit_length, floor_divide};
use ways_math::ops::Abs;
use ways_math::trial::{self, Threshold};
use ways_network::{Id, Node, Relation};
use ways_runtime::Value;
use ways_runtime::ops::{BinaryOp, CompareOp};

use super::{Ruled, or_decline};
use crate::integers::Form;
use crate::logic::Truth;
use crate::numerals::{MOST_BITS, WIDE, digits_of};
use crate::ragged::Entry;
use crate::{Traced, Tracer};

/// A larger factor is spread over several columns. A smaller one only makes the carry larger.
const LARGEST_FACTOR: i64 = 1 << 12;
/// After so many divisions, or looks at what is left, a number is taken to be read digit by digit.
const ENOUGH_HINTS: usize = 3;
/// A divisor with more values gets a fork, and one with even more is left as it is.
const FEW_DIVISORS: Threshold<u64> = Threshold { usual: 16, on_trial: 4 };
const MOST_DIVISORS: u64 = 1 << 10;

fn exponent_of(power: &Integer, base: i64) -> Option<usize> {
    let digits = digits_of(power, base);
    digits
        .split_last()
        .filter(|(first, rest)| **first == 1 && rest.iter().all(|&it| it == 0))
        .map(|it| it.1.len())
}

fn divides(base: i64, factor: &Integer) -> bool {
    (factor % Integer::from(base)).is_zero()
}

impl Tracer<'_, '_, '_> {
    /// The least and the greatest value, at any size.
    pub(crate) fn ends_of(&self, form: &Form) -> (Integer, Integer) {
        let (mut least, mut greatest) = (form.constant.clone(), form.constant.clone());
        for (factor, id) in &form.terms {
            let bounds = self.network.bounds(*id);
            let (a, b) = (factor * bounds.least, factor * bounds.greatest);
            let (low, high) = if a < b { (a, b) } else { (b, a) };
            (least, greatest) = (least + low, greatest + high);
        }
        (least, greatest)
    }

    fn spans_widely(&self, form: &Form) -> bool {
        let (least, greatest) = self.ends_of(form);
        let span = greatest - least;
        span >= WIDE.get().into() && bit_length(&span) <= 2 * MOST_BITS
    }

    /// Whether the form is worth taking apart in this base, which is then noted.
    fn has_columns(&mut self, form: &Form, base: i64) -> bool {
        let has_columns = form.terms.iter().any(|(factor, _)| divides(base, factor))
            && (self.numerals.base == Some(base) || form.terms.len() > 2 && self.spans_widely(form));
        if has_columns {
            self.numerals.base.get_or_insert(base);
        }
        has_columns
    }

    /// The last digit, and the form without it.
    fn last_column(&mut self, form: &Form, base: i64) -> Traced<(Value, Form)> {
        self.pay(1 + form.terms.len() as u64 / 4)?;
        let (unit, mut low, mut high) = (Integer::from(base), Form::default(), Form::default());
        (high.constant, low.constant) = floor_divide(&form.constant, &unit);
        for (factor, id) in &form.terms {
            let (mut above, mut here) = floor_divide(factor, &unit);
            if !here.is_zero() && factor.clone().abs() <= LARGEST_FACTOR.into() {
                (above, here) = (Integer::ZERO, factor.clone());
            } else if &here * 2 > unit {
                (above, here) = (above + 1, here - &unit);
            }
            low.terms.extend((!here.is_zero()).then_some((here, *id)));
            high.terms.extend((!above.is_zero()).then_some((above, *id)));
        }
        let (least, greatest) = self.ends_of(&low);
        let carry = floor_divide(&least, &unit).0;
        if carry == floor_divide(&greatest, &unit).0 {
            low.constant -= &carry * &unit;
            high.constant += carry;
            return Ok((self.int_of_form(&low), high));
        }
        let (column, unit) = (self.node_of_form(&low)?, self.network.add(Node::Constant(base))?);
        let carry = self.network.add(Node::Quotient(column, unit))?;
        match high.terms.binary_search_by_key(&carry, |term| term.1) {
            Ok(place) if high.terms[place].0 == Integer::NEG_ONE => drop(high.terms.remove(place)),
            Ok(place) => high.terms[place].0 += 1,
            Err(place) => high.terms.insert(place, (Integer::ONE, carry)),
        }
        trial::reach("a carry");
        Ok((self.add_int(Node::Remainder(column, unit))?, high))
    }

    /// So many digits, from the last, and what is left.
    fn columns(&mut self, mut form: Form, base: i64, count: usize) -> Traced<(Vec<Value>, Form)> {
        let mut digits = Vec::new();
        for _ in 0..count {
            let digit;
            (digit, form) = self.last_column(&form, base)?;
            digits.push(digit);
        }
        Ok((digits, form))
    }

    /// `a // b` or `a % b`, where `a` has columns.
    pub(super) fn divide_by_columns(&mut self, op: BinaryOp, form: &Form, b: Value) -> Ruled {
        let Some(divisor) = self.machine.heap.as_integer(b) else {
            return if op == BinaryOp::Modulo { self.remainder_by_cases(form, b) } else { Ok(None) };
        };
        let own = i64::try_from(&divisor).ok().filter(|own| (2..=36).contains(own));
        let bases = self
            .numerals
            .base
            .into_iter()
            .chain(self.numerals.hints.first().copied())
            .chain([10, 2])
            .chain(own);
        let (base, places) =
            or_decline!(bases.filter_map(|it| Some((it, exponent_of(&divisor, it)?))).next());
        if places > 0 && op == BinaryOp::FloorDivide && self.has_wide_pick(form) {
            self.numerals.hints.push(base);
            if self.numerals.hints.iter().filter(|&&hint| hint == base).count() >= ENOUGH_HINTS {
                self.mind_base(form, base)?;
            }
        }
        if places == 0 || !self.has_columns(form, base) {
            return Ok(None);
        }
        let (high, low) =
            (form.map(|n| floor_divide(n, &divisor).0), form.map(|n| floor_divide(n, &divisor).1));
        let (least, greatest) = self.ends_of(&low);
        if least >= Integer::ZERO && greatest < divisor {
            return Ok(Some(self.int_of_form(if op == BinaryOp::Modulo { &low } else { &high })));
        }
        let (digits, rest) = self.columns(form.clone(), base, places)?;
        Ok(Some(if op == BinaryOp::Modulo { self.of_digits(digits, base) } else { self.int_of_form(&rest) }))
    }

    fn of_digits(&mut self, digits: Vec<Value>, base: i64) -> Value {
        self.sum(std::iter::successors(Some(Integer::ONE), |power| Some(power * base)).zip(digits))
    }

    /// A remainder by a known number is a running one, so each value of the divisor gets its own.
    fn remainder_by_cases(&mut self, form: &Form, divisor: Value) -> Ruled {
        if !self.numerals.is_any_spelled || !self.has_wide_pick(form) || !self.spans_widely(form) {
            return Ok(None);
        }
        let (dividend, id) = (self.int_of_form(form), self.node(divisor)?);
        let bounds = Some(self.network.bounds(id)).filter(|it| it.least >= 0 && it.greatest > 0);
        let bounds = or_decline!(bounds.filter(|bounds| bounds.size() <= MOST_DIVISORS));
        self.node_is(id, 0).and_then(|is_zero| self.fails_if(is_zero))?;
        if bounds.size() > FEW_DIVISORS.get() {
            let value = or_decline!(self.fork_on(divisor, bounds.least.max(1), bounds.greatest)?);
            return self.divide(BinaryOp::Modulo, dividend, value).map(Some);
        }
        let each = (bounds.least..=bounds.greatest)
            .map(|it| self.divide(BinaryOp::Modulo, dividend, Value::small(it.max(1))));
        let each = each.collect::<Traced<_>>()?;
        self.select_by(id, each).map(Some)
    }

    /// `a & b`, `a | b` or `a ^ b`, bit by bit.
    pub(super) fn bitwise_by_columns(&mut self, op: BinaryOp, a: Value, b: Value) -> Ruled {
        let forms = [self.form(a)?, self.form(b)?];
        let [(a_least, a_greatest), (b_least, b_greatest)] = forms.each_ref().map(|form| self.ends_of(form));
        if a_least < Integer::ZERO || b_least < Integer::ZERO {
            return Ok(None);
        }
        // A lone `x & 1` is no reason to pick `x` bit by bit, unless it is too large for one node.
        if op != BinaryOp::And
            || a_greatest.clone().min(b_greatest.clone()) > 3.into()
            || self.numerals.is_any_spelled
        {
            forms.iter().try_for_each(|form| self.mind_base(form, 2))?;
        }
        let is_in_bits = |form: &Form| self.has_columns(form, 2) && self.numerals.base == Some(2);
        if !forms.iter().any(is_in_bits) {
            return Ok(None);
        }
        let width = bit_length(&if op == BinaryOp::And {
            a_greatest.min(b_greatest)
        } else {
            a_greatest.max(b_greatest)
        });
        let [firsts, seconds] = forms.map(|form| self.columns(form, 2, width));
        let mut bits = Vec::new();
        for (x, y) in firsts?.0.into_iter().zip(seconds?.0) {
            let (x, y) = (self.truth(x)?, self.truth(y)?);
            let bit = match op {
                BinaryOp::And => self.all([x, y])?,
                BinaryOp::Or => self.any([x, y])?,
                _ => self.either(x, !y, y)?,
            };
            bits.push(self.bool(bit));
        }
        Ok(Some(self.of_digits(bits, 2)))
    }

    /// The digits of a number that is not negative, from the first, with zeros in front to make up `width`.
    pub(super) fn digits_by_columns(
        &mut self,
        number: Value,
        base: i64,
        width: usize,
    ) -> Traced<Option<Vec<Entry>>> {
        let form = self.form(number)?;
        self.mind_base(&form, base)?;
        if !self.has_columns(&form, base) {
            return Ok(None);
        }
        let (least, greatest) = self.ends_of(&form);
        if least < Integer::ZERO {
            self.compare(CompareOp::Less, number, Value::ZERO).and_then(|fails| self.fails_if(fails))?;
        }
        let [mut fewest, most] = [least, greatest].map(|end| digits_of(&end, base).len().max(width).max(1));
        let (mut digits, mut is_there) = (self.columns(form, base, most)?.0, vec![Truth::NEVER; most + 1]);
        for place in (fewest..most).rev() {
            let is_not_zero = self.truth(digits[place])?;
            is_there[place] = self.any([is_not_zero, is_there[place + 1]])?;
        }
        if self.path.habits.minds_lengths
            && let Some(taken) = self.fork(most - fewest + 1)?
        {
            let length = most - taken;
            self.add_clue(!is_there[length])?;
            self.add_clue(if length > fewest { is_there[length - 1] } else { Truth::ALWAYS })?;
            digits.truncate(length);
            fewest = length;
        }
        let mut entries = Vec::new();
        for (place, &digit) in digits.iter().enumerate().rev() {
            let id = self.node(digit)?;
            self.numerals.leading.extend((place >= fewest).then_some((is_there[place], id)));
            entries
                .push(Entry::new(if place < fewest { Truth::ALWAYS } else { is_there[place] }, self.int(id)));
        }
        Ok(Some(entries))
    }

    /// Whether the form is 0 in all the runs in which a leading digit is not there. Then it does not matter if it is.
    pub(crate) fn vanishes_without(&self, is_there: Truth, form: &Form) -> bool {
        let Some(&digit) = self.numerals.leading.get(&is_there) else { return false };
        let terms = form.terms.iter().map(|(factor, id)| Some(factor * self.value_at_zero(*id, digit, 6)?));
        self.network.bounds(digit).least == 0
            && terms.sum::<Option<Integer>>().is_some_and(|sum| (sum + &form.constant).is_zero())
    }

    /// A node's value where the digit is 0, if a few steps lead to it from that alone.
    fn value_at_zero(&self, id: Id, digit: Id, steps: usize) -> Option<i64> {
        let node = self.network.node(id);
        match node {
            _ if id == digit => Some(0).filter(|_| self.network.bounds(digit).least == 0),
            Node::Pick | Node::PickAmong(_) | Node::Check(..) => None,
            _ => {
                let inputs = Some(node.inputs()).filter(|inputs| steps > 0 && inputs.len() <= 3)?;
                let values = inputs.iter().map(|&input| self.value_at_zero(input, digit, steps - 1));
                let values: Vec<i64> = values.collect::<Option<_>>()?;
                let value = |id: Id| inputs.iter().position(|&input| input == id).map_or(0, |at| values[at]);
                Some(self.network.evaluate(node, value, |_, _| false))
            }
        }
    }

    /// Whether the form is 0, or at most 0, said so that no running total need hold a whole number.
    pub(crate) fn compare_by_digits(&mut self, form: &Form, relation: Relation) -> Traced<Option<Truth>> {
        let base =
            or_decline!(self.numerals.base.filter(|_| self.numerals.is_any_spelled && form.terms.len() > 1));
        let (least, greatest) = self.ends_of(form);
        let is_equation = relation == Relation::Equal;
        if least > Integer::ZERO || greatest < Integer::ZERO || greatest.is_zero() && !is_equation {
            return Ok(Some(Truth::known(least <= Integer::ZERO && !is_equation)));
        } else if !self.is_positional(form, base) {
            return Ok(None);
        } else if let Some(truth) = self.compare_with_small(form, relation)? {
            return Ok(Some(truth));
        } else if !self.spans_widely(form) {
            return Ok(None);
        }
        // The form is at most 0 just if all that is left of one less is negative.
        let (mut rest, mut truths) = (form.clone(), Vec::new());
        rest.constant -= u8::from(!is_equation);
        while rest.terms.iter().any(|(factor, _)| divides(base, factor)) {
            let digit;
            (digit, rest) = self.last_column(&rest, base)?;
            if is_equation {
                truths.push(!self.truth(digit)?);
            }
        }
        let rest = self.int_of_form(&rest);
        truths.push(self.compare(
            if is_equation { CompareOp::Equal } else { CompareOp::Less },
            rest,
            Value::ZERO,
        )?);
        self.all(truths).map(Some)
    }

    /// Whether each factor is a small number times a power of the base, and each column has only a few.
    fn is_positional(&self, form: &Form, base: i64) -> bool {
        let mut width = 0;
        let is_short = |(factor, _): &(Integer, Id)| {
            let (mut rest, mut zeros) = (factor.clone().abs(), 0);
            while divides(base, &rest) {
                (rest, zeros) = (rest / base, zeros + 1);
            }
            width = width.max(zeros);
            rest <= LARGEST_FACTOR.into()
        };
        form.terms.iter().all(is_short) && width > 0 && form.terms.len() <= 3 * (width + 1)
    }

    /// `x > 9` asks only whether any of the higher digits is not 0.
    fn compare_with_small(&mut self, form: &Form, relation: Relation) -> Traced<Option<Truth>> {
        let is_flipped = form.terms[0].0 < Integer::ZERO;
        let mut low = if is_flipped { form.map(|n| -n) } else { form.clone() };
        low.constant += u8::from(is_flipped && relation == Relation::AtMost);
        let never_falls =
            |(factor, id): &(Integer, Id)| *factor > Integer::ZERO && self.network.bounds(*id).least >= 0;
        let room = -&low.constant;
        if room > LARGEST_FACTOR.into() || !low.terms.iter().all(never_falls) {
            return Ok(None);
        }
        let high = Vec::from_iter(low.terms.extract_if(.., |(factor, _)| *factor > room));
        if high.is_empty() {
            return Ok(None);
        }
        self.numerals.looks_at_length += 1;
        if self.numerals.looks_at_length > ENOUGH_HINTS && !self.level().is_alone() {
            self.mind_lengths()?;
        }
        let mut truths = high.iter().map(|&(_, id)| self.node_is(id, 0)).collect::<Traced<Vec<_>>>()?;
        let (low, op) = (
            self.int_of_form(&low),
            if relation == Relation::Equal { CompareOp::Equal } else { CompareOp::LessOrEqual },
        );
        truths.push(self.compare(op, low, Value::ZERO)?);
        Ok(Some(self.all(truths)?.unless(is_flipped && relation == Relation::AtMost)))
    }
}
