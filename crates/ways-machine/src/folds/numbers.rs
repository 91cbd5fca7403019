//! A number as the row of its digits. Sums, small multiples and remainders are then readers with a carry.
//!
//! Its first digit comes first, after zeros that fill its width, unless a `while` takes its digits from the end.

use std::cmp::Ordering;

use ways_compile::bytecode::{Conversion, Op};
use ways_math::{Integer, trial};
use ways_runtime::ops::{BinaryOp, CompareOp};
use ways_runtime::{Kind, Value};

use super::asking::Access;
use super::feed::WAITS;
use super::forms::{Form, base_of, count, kind_field, kind_of, row};
use super::parts::Manner;
use super::plan::FoldLesson;
use super::regions::loops_around;
use super::{Call, Did, Tried};
use crate::keys::Need;
use crate::{Halt, Machine, StepError};

/// A larger factor has a carry too large to merge.
const GREATEST_FACTOR: i64 = 1 << 20;
/// The most digits that a loop takes off at once.
const MOST_AT_ONCE: usize = 6;

#[derive(Clone, Copy)]
struct Number {
    row: Value,
    stream: Value,
    base: i64,
    /// `None` if the last digit comes first. It then has no zeros in front.
    width: Option<usize>,
}

/// What an instruction or a call does with a number and one other value.
#[derive(Clone, Copy)]
enum Deed {
    Arithmetic(BinaryOp),
    DivMod,
    Compare(CompareOp),
}

type Answer = Result<Option<Value>, StepError>;

fn digits_of(number: &Integer, base: i64) -> Vec<i64> {
    let (mut rest, mut digits) = (number.clone(), Vec::new());
    while rest > Integer::ZERO {
        digits.push(i64::try_from(&rest % Integer::from(base)).unwrap_or(0));
        rest /= Integer::from(base);
    }
    digits.reverse();
    digits
}

pub(super) fn width_of(number: &Integer, base: i64) -> usize {
    digits_of(number, base).len().max(1)
}

fn exponent_of(power: &Integer, base: i64) -> Option<usize> {
    let exponent = width_of(power, base) - 1;
    (Integer::from(base).pow(exponent) == *power).then_some(exponent)
}

impl<'p> Machine<'p> {
    #[inline]
    pub(super) fn is_number(&self, row: Value) -> bool {
        kind_of(&self.heap, row) == Kind::Int
    }

    fn as_number(&self, row: Value) -> Option<Number> {
        (self.form(row)? == Form::Row && self.is_number(row)).then(|| Number {
            row,
            stream: self.stream(row),
            base: self.heap.field(row, row::BASE).as_long(),
            width: self.heap.field(row, row::WIDTH).some().map(Value::as_size),
        })
    }

    fn number(&mut self, stream: Value, base: i64, width: Option<usize>) -> Value {
        trial::reach("a number as digits");
        Form::Row.make(
            &mut self.heap,
            &[stream, kind_field(Kind::Int), Value::small(base), width.map_or(Value::NONE, Value::size)],
        )
    }

    pub(super) fn number_of(&mut self, operands: &[Value]) -> Tried {
        let (&[digits, base, width, _], Some(Form::Row)) = (operands, self.form(operands[0])) else {
            return Ok(Did::Nothing);
        };
        let (base, width) = (self.needed(base)?.as_long(), self.needed(width)?.some().map(Value::as_size));
        Ok(Did::Gave(self.number(self.stream(digits), base, width)))
    }

    /// `number(row)` or `int(text)`.
    pub(super) fn number_from(&mut self, row: Value, base: Option<Value>) -> Answer {
        let Some(base @ 2..=10) = base.map_or(Some(10), Value::as_small) else { return Ok(None) };
        let is_text = kind_of(&self.heap, row) == Kind::Str;
        let spelled = if is_text { self.heap.str(&"0123456789"[..base as usize]) } else { Value::NONE };
        if self.ask_whole("_are_digits", &[row, Value::small(base), spelled])? != Value::TRUE {
            return Ok(None);
        }
        let width = self.ask_whole("_length", &[row])?.as_size();
        let digits = if is_text { self.view("_unspelled", self.stream(row), &[])? } else { self.stream(row) };
        Ok(Some(self.number(digits, base, Some(width))))
    }

    /// Whether a number has its digits as they are wanted. If it was picked, it may be picked again to suit.
    fn suits(&self, number: Number, base: i64, is_from_end: bool) -> Result<bool, StepError> {
        let (plan, suits) =
            (&self.policy().plan, number.base == base && number.width.is_none() == is_from_end);
        match Manner::of_numbers(base, is_from_end) {
            Some(manner) if !suits && plan.manner.is_in_parts() && !plan.manners_tried.contains(&manner) => {
                Err(Halt::from(FoldLesson::Parts(manner)).into())
            }
            _ => Ok(suits),
        }
    }

    pub(super) fn step_on_number(&mut self, op: Op, operands: &[Value], call: Option<Call<'p>>) -> Tried {
        let number = operands.iter().find_map(|&operand| self.as_number(operand)).expect("one is a number");
        let is_fed = self.form(base_of(&self.heap, number.row)) == Some(Form::Feed);
        if number.width.is_none() && !is_fed && self.has_loop_for(number.row, Access::ByDigit) {
            self.reroot(number.row)?;
            return self.ask_loop(number.row, Access::ByDigit);
        }
        let (deed, a, b) = match (op, &call, operands) {
            (Op::Add { .. }, _, &[a, b]) => (Deed::Arithmetic(BinaryOp::Add), a, b),
            (Op::Binary { op, .. }, _, &[a, b]) => (Deed::Arithmetic(op), a, b),
            (Op::Compare { op, .. } | Op::JumpIfCompare { op, .. }, _, &[a, b]) => (Deed::Compare(op), a, b),
            (Op::JumpIf { .. } | Op::Not { .. }, _, &[a]) => {
                (Deed::Compare(CompareOp::NotEqual), a, Value::ZERO)
            }
            (_, Some(Call { name: "divmod", .. }), &[a, b, _]) => (Deed::DivMod, a, b),
            (Op::Build { shape, .. }, ..) => return Ok(self.build_holder(shape, number.row, operands)),
            (Op::Append { .. }, ..) => return Ok(Did::Nothing),
            _ => {
                let answer = self.spell(op, number, operands, call.as_ref())?;
                return answer.map_or_else(|| self.put_value(number), |answer| Ok(Did::Gave(answer)));
            }
        };
        let (deed, other) = match deed {
            _ if a == number.row => (deed, b),
            Deed::Compare(op) => (Deed::Compare(op.mirrored()), a),
            Deed::Arithmetic(
                BinaryOp::Add | BinaryOp::Multiply | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor,
            ) => (deed, a),
            _ => return self.put_value(number),
        };
        let did = match (self.as_number(other), deed) {
            (Some(other), _) => self.combine(op, deed, number, other)?,
            // A sum of picks is a running total.
            (None, Deed::Arithmetic(BinaryOp::Add)) if other.is_stand_in() => Did::Nothing,
            (None, _) => {
                match self.heap.as_integer(self.needed(other)?).filter(|_| other.kind() != Kind::Bool) {
                    Some(other) if is_fed && let Some(did) = self.peel(op, deed, number, &other)? => did,
                    Some(other) => self.apply(op, deed, number, &other)?,
                    None => Did::Nothing,
                }
            }
        };
        if matches!(did, Did::Nothing) { self.put_value(number) } else { Ok(did) }
    }

    /// The value of a number: forgotten, or a running total. One that is needed whole is not worth folding.
    fn value_of_number(&mut self, row: Value) -> Answer {
        let Some(number) = self.as_number(row) else { return Ok(None) };
        let value =
            self.ask("_value", &[row, Value::small(number.base), self.heap.field(row, row::WIDTH)])?;
        let is_cheap = value.kind() == Kind::Unknown || self.policy().carries_for(self.program, "_value");
        if is_cheap { Ok(Some(value)) } else { Err(self.needs(row, Need::All).into()) }
    }

    /// What stands for a folded result: a running total if it can, and otherwise itself.
    pub fn value_of_result(&mut self, result: Value) -> Result<Value, Halt> {
        if self.form(result) == Some(Form::Count) {
            return Ok(self.heap.field(result, count::TOTAL).some().unwrap_or(result));
        }
        match self
            .real_result(result)
            .and_then(|real| real.map_or_else(|| self.value_of_number(result), |real| Ok(Some(real))))
        {
            Err(StepError::Dropped) => Err(FoldLesson::NoGuess.into()),
            value => value.map(|value| value.unwrap_or(result)).map_err(|error| self.settle(error)),
        }
    }

    /// Has the current instruction try again, with the value in place of the digits.
    fn put_value(&mut self, number: Number) -> Tried {
        let (frame, value) = (self.frame(), self.value_of_number(number.row)?.expect("it is a number"));
        let (live, mut holders) = (frame.code.flow().live_across(frame.code, frame.pc), Vec::new());
        frame.op().reads(frame.code, |operand| {
            holders.extend(operand.reg().filter(|_| operand.read(self.registers()) == number.row))
        });
        holders.iter().for_each(|&reg| self.set_register(reg, value));
        // Later instructions may well do with the digits. A branch that is passed over may set any register.
        holders.retain(|&reg| live.contains(reg.into()) && frame.op().target().is_none());
        let (depth, step) = (self.frames.len(), self.single_step().or_else(|error| self.recover(error)));
        if self.frames.len() >= depth {
            holders
                .into_iter()
                .for_each(|reg| self.stack[frame.base as usize + usize::from(reg)] = number.row);
        }
        Ok(step?.map_or(Did::Stepped, Did::Stopped))
    }

    /// The ways to write a number as text or as digits.
    fn spell(&mut self, op: Op, number: Number, operands: &[Value], call: Option<&Call<'p>>) -> Answer {
        let named = |name: &str| {
            call?.keywords.iter().find(|(key, _)| self.heap.text(key) == name).map(|&(_, value)| value)
        };
        let spec = match (op, call.map(|call| (call.name, &call.arguments[..], call.keywords.len()))) {
            _ if operands[0] != number.row || operands[1..].iter().any(|it| it.is_stand_in()) => {
                return Ok(None);
            }
            (_, Some(("int" | "abs", [_], 0))) => return Ok(Some(number.row)),
            (_, Some(("bit_count", [_], 0))) if self.suits(number, 2, number.width.is_none())? => {
                return self.ask("_total", &[number.row]).map(Some);
            }
            (_, Some(("ways.digits", [_, rest @ ..], keywords))) if rest.len() <= 2 => {
                let [base, width] =
                    [(0, "base"), (1, "width")].map(|(at, name)| rest.get(at).copied().or(named(name)));
                let is_valid =
                    rest.len() + keywords == usize::from(base.is_some()) + usize::from(width.is_some());
                let (Some(base), Some(least), true) = (
                    base.map_or(Some(10), Value::as_small),
                    width.map_or(Some(1), Value::as_small),
                    is_valid,
                ) else {
                    return Ok(None);
                };
                return Ok(self.fitted(number, base, least)?.map(|digits| self.row(digits, Kind::Tuple)));
            }
            (_, Some(("str" | "repr", [_], 0))) => String::new(),
            (_, Some(("bin", [_], 0))) => "#b".to_owned(),
            (Op::Format { conversion: Conversion::None, .. }, _) | (_, Some(("format", [_, _], 0)))
                if operands[1].kind() == Kind::Str =>
            {
                self.heap.text(&operands[1]).to_owned()
            }
            _ => return Ok(None),
        };
        let (width, base) =
            spec.strip_suffix('b').map_or((spec.strip_suffix('d').unwrap_or(&spec), 10), |width| (width, 2));
        let least = match width {
            "" | "#" => Some(1),
            _ => width.parse().ok().filter(|_| width.starts_with('0')),
        };
        let Some(digits) = least.map(|least| self.fitted(number, base, least)).transpose()?.flatten() else {
            return Ok(None);
        };
        let mut text = self.view("_spelled", digits, &[])?;
        if spec == "#b" {
            let prefix = self.heap.str("0b");
            text = self.view("_between", text, &[prefix, Value::EMPTY_STR])?;
        }
        Ok(Some(self.row(text, Kind::Str)))
    }

    fn fitted(&mut self, number: Number, base: i64, least: i64) -> Answer {
        let (true, Some(width)) = (self.suits(number, base, false)? && least < 1 << 20, number.width) else {
            return Ok(None);
        };
        if least == width as i64 {
            return Ok(Some(number.stream));
        }
        self.view("_fitted", number.stream, &[Value::size(width), Value::small(least.max(1))]).map(Some)
    }

    /// `str(number).zfill(least)`
    pub(super) fn filled_with_zeros(&mut self, text: Value, least: Value) -> Answer {
        let fitted = self
            .as_view("_spelled", self.stream(text))
            .and_then(|(digits, _)| self.as_view("_fitted", digits));
        let Some((digits, sizes)) =
            fitted.filter(|(_, sizes)| sizes[1].as_small() <= least.as_small() && least.as_long() < 1 << 20)
        else {
            return Ok(None);
        };
        let digits = self.view("_fitted", digits, &[sizes[0], least])?;
        let stream = self.view("_spelled", digits, &[])?;
        Ok(Some(self.row(stream, Kind::Str)))
    }

    fn conclude_by_sign(&mut self, op: Op, test: CompareOp, sign: Value) -> Did {
        self.conclude(op, test.accepts(sign.as_small().unwrap_or(0).cmp(&0)))
    }

    fn apply(&mut self, op: Op, deed: Deed, number: Number, other: &Integer) -> Tried {
        use BinaryOp::*;
        let (Number { row, stream, base, width }, operand) = (number, self.heap.integer(other));
        let small = i64::try_from(other).ok();
        let is_in_while = || {
            let frame = self.frame();
            loops_around(frame.code, frame.pc)
                .first()
                .is_some_and(|pcs| matches!(frame.code.ops[pcs.end as usize - 1], Op::Loop { .. }))
        };
        let answer = match deed {
            Deed::Compare(test) => {
                let sign = match width {
                    _ if *other < Integer::ZERO => Value::ONE,
                    Some(width) if width_of(other, base) > width => Value::small(-1),
                    Some(width) => self.ask_whole(
                        "_sign_against",
                        &[row, Value::small(base), Value::size(width), operand],
                    )?,
                    None => self.ask_whole("_sign_from_end", &[row, Value::small(base), operand])?,
                };
                return Ok(self.conclude_by_sign(op, test, sign));
            }
            _ if *other < Integer::ZERO => None,
            Deed::Arithmetic(shift @ (ShiftLeft | ShiftRight)) if let Some(places @ ..4096) = small => {
                self.suits(number, 2, width.is_none())?;
                let deed = Deed::Arithmetic(if shift == ShiftLeft { Multiply } else { FloorDivide });
                return self.apply(op, deed, number, &Integer::from(2).pow(places as usize));
            }
            Deed::Arithmetic(And) if exponent_of(&(other + Integer::ONE), 2).is_some() => {
                return self.apply(op, Deed::Arithmetic(Modulo), number, &(other + Integer::ONE));
            }
            Deed::Arithmetic(Modulo | FloorDivide) | Deed::DivMod if *other == Integer::ZERO => None,
            Deed::Arithmetic(Modulo) => {
                let reader = if width.is_some() { "_remainder" } else { "_remainder_from_end" };
                Some(self.ask(reader, &[row, Value::small(base), operand])?)
            }
            Deed::Arithmetic(FloorDivide) | Deed::DivMod => {
                let places = exponent_of(other, base);
                if let Some(small) = small.filter(|_| width.is_some() && is_in_while()) {
                    self.suits(number, if places.is_some() { base } else { small }, true)?;
                }
                let quotient = match (width, places) {
                    (_, Some(0)) => row,
                    (Some(width), Some(places)) if places >= width => Value::ZERO,
                    (Some(width), Some(places)) => self
                        .view("_but_last", stream, &[Value::size(places)])
                        .map(|it| self.number(it, base, Some(width - places)))?,
                    (Some(_), None) => self
                        .view("_divided", stream, &[Value::small(base), operand])
                        .map(|it| self.number(it, base, width))?,
                    (None, Some(places)) => self
                        .view("_but_first", stream, &[Value::size(places)])
                        .map(|it| self.number(it, base, None))?,
                    (None, None) => return Ok(Did::Nothing),
                };
                match (deed, self.apply_if(matches!(deed, Deed::DivMod), op, number, other)?) {
                    (Deed::DivMod, Did::Gave(rest)) => return Ok(self.pair(row, quotient, rest)),
                    _ => Some(quotient),
                }
            }
            Deed::Arithmetic(Add) => Some(self.carried(number, stream, base - 1, 1, other)?),
            Deed::Arithmetic(Multiply) if let Some(factor @ 1..GREATEST_FACTOR) = small => {
                Some(self.carried(number, stream, base - 1, factor, &Integer::ZERO)?)
            }
            Deed::Arithmetic(bitwise @ (And | Or | Xor)) if self.suits(number, 2, false)? => {
                let (digits, own) = (digits_of(other, 2), width.unwrap_or(0));
                let width = own.max(digits.len());
                let filled: Vec<Value> =
                    std::iter::repeat_n(0, width - digits.len()).chain(digits).map(Value::small).collect();
                let (filled, stream) = (self.heap.tuple(&filled), self.widened(number, width)?);
                Some(self.columns(stream, filled, bitwise).map(|it| self.number(it, 2, Some(width)))?)
            }
            Deed::Arithmetic(_) => None,
        };
        Ok(answer.map_or(Did::Nothing, Did::Gave))
    }

    fn apply_if(&mut self, is_wanted: bool, op: Op, number: Number, modulus: &Integer) -> Tried {
        if is_wanted {
            self.apply(op, Deed::Arithmetic(BinaryOp::Modulo), number, modulus)
        } else {
            Ok(Did::Nothing)
        }
    }

    fn pair(&mut self, folded: Value, first: Value, second: Value) -> Did {
        self.build_holder(ways_compile::bytecode::BuildKind::Tuple, folded, &[first, second])
    }

    /// `factor` times the number whose columns are at most `tallest`, plus `addend`.
    fn carried(
        &mut self,
        like: Number,
        columns: Value,
        tallest: i64,
        factor: i64,
        addend: &Integer,
    ) -> Result<Value, StepError> {
        let (base, held) = (like.base, self.heap.integer(addend));
        let Some(width) = like.width else {
            let digits =
                self.view("_carried_from_end", columns, &[Value::small(base), Value::small(factor), held])?;
            return Ok(self.number(digits, base, None));
        };
        let ones = (Integer::from(base).pow(width) - Integer::ONE) / Integer::from(base - 1);
        let wider = width_of(&(ones * Integer::from(tallest * factor) + addend), base);
        let widths = self.heap.tuple(&[Value::size(width), Value::size(wider)]);
        let digits = self.view(
            "_carried",
            columns,
            &[Value::small(base), widths, Value::small(factor), held, Value::small(tallest)],
        )?;
        Ok(self.number(digits, base, Some(wider)))
    }

    fn widened(&mut self, number: Number, width: usize) -> Result<Value, StepError> {
        let zeros = vec![Value::ZERO; width - number.width.unwrap_or(width)];
        if zeros.is_empty() {
            return Ok(number.stream);
        }
        let arguments = [self.heap.tuple(&zeros), self.heap.tuple(&[])];
        self.view("_between", number.stream, &arguments)
    }

    fn columns(&mut self, firsts: Value, seconds: Value, op: BinaryOp) -> Result<Value, StepError> {
        let sign = self.heap.str(op.symbol());
        self.view("_columns", firsts, &[seconds, sign])
    }

    /// Two numbers that are made from the same digits.
    fn combine(&mut self, op: Op, deed: Deed, a: Number, b: Number) -> Tried {
        let (Some(first), Some(second)) = (a.width, b.width) else { return Ok(Did::Nothing) };
        if base_of(&self.heap, a.row) != base_of(&self.heap, b.row) || a.base != b.base {
            return Ok(Did::Nothing);
        }
        let width = first.max(second);
        let (firsts, seconds) = (self.widened(a, width)?, self.widened(b, width)?);
        Ok(match deed {
            Deed::Compare(test) => {
                let rows = [self.row(firsts, Kind::List), self.row(seconds, Kind::List)];
                self.ask_whole("_sign_against_row", &rows)
                    .map(|sign| self.conclude_by_sign(op, test, sign))?
            }
            Deed::Arithmetic(BinaryOp::Add) => {
                let columns = self.columns(firsts, seconds, BinaryOp::Add)?;
                Did::Gave(self.carried(
                    Number { width: Some(width), ..a },
                    columns,
                    2 * (a.base - 1),
                    1,
                    &Integer::ZERO,
                )?)
            }
            Deed::Arithmetic(bitwise @ (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor))
                if self.suits(a, 2, false)? =>
            {
                Did::Gave(self.columns(firsts, seconds, bitwise).map(|it| self.number(it, 2, Some(width)))?)
            }
            _ => Did::Nothing,
        })
    }

    /// One step of a loop that takes the digits off the end of its feed. `None` if it is no such step.
    fn peel(
        &mut self,
        op: Op,
        deed: Deed,
        number: Number,
        other: &Integer,
    ) -> Result<Option<Did>, StepError> {
        let (feed, taken) = self
            .as_view("_but_first", number.stream)
            .filter(|(_, it)| it[0].as_long() < 1 << 20)
            .map_or((number.stream, 0), |(feed, it)| (feed, it[0].as_size()));
        if number.width.is_some()
            || self.form(feed) != Some(Form::Feed)
            || !self.goes_by_position(feed)
            || *other < Integer::ZERO
        {
            return Ok(None);
        }
        let places = match deed {
            Deed::Compare(_) => Some(digits_of(other, number.base).len()),
            Deed::Arithmetic(BinaryOp::Modulo | BinaryOp::FloorDivide) | Deed::DivMod => {
                exponent_of(other, number.base)
            }
            Deed::Arithmetic(BinaryOp::And) => {
                exponent_of(&(other + Integer::ONE), number.base).filter(|_| number.base == 2)
            }
            Deed::Arithmetic(BinaryOp::ShiftRight) => {
                usize::try_from(other).ok().filter(|_| number.base == 2)
            }
            Deed::Arithmetic(_) => None,
        };
        let Some(places) = places.filter(|&places| places <= MOST_AT_ONCE) else { return Ok(None) };
        let rest = self
            .view("_but_first", feed, &[Value::size(taken + places)])
            .map(|it| self.number(it, number.base, None))?;
        if matches!(deed, Deed::Arithmetic(BinaryOp::FloorDivide | BinaryOp::ShiftRight)) {
            return Ok(Some(Did::Gave(rest)));
        }
        let wanted = taken + places + usize::from(matches!(deed, Deed::Compare(_)));
        let Some(count) = self.count_up_to(feed, wanted)? else { return Ok(Some(WAITS)) };
        if let (Deed::Compare(test), true) = (deed, count == wanted) {
            return Ok(Some(self.conclude(op, test.accepts(Ordering::Greater))));
        }
        let mut low = 0;
        for position in (taken..count).rev() {
            low = low * number.base + self.item_of_feed(feed, position)?.as_long();
        }
        trial::reach("a loop that takes digits off");
        Ok(Some(match deed {
            Deed::Compare(test) => self.conclude(op, test.accepts(Integer::from(low).cmp(other))),
            Deed::DivMod => self.pair(rest, rest, Value::small(low)),
            Deed::Arithmetic(_) => Did::Gave(Value::small(low)),
        }))
    }
}
