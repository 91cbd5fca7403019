//! What a question keeps of a way: as little of its result as will do.

use ways_machine::Halt;
use ways_machine::keys::{Codec, Demand, Need};
use ways_math::Rational;
use ways_math::formulas::Formula;
use ways_runtime::{ExceptionType, Fault, Heap, Kind, Value, ops};

use super::Worker;
use crate::numbers::Amount;

/// The first byte of an ending. With `INTEGER` and `FRACTION`, the number is the running total.
const ANY: u8 = 0;
const INTEGER: u8 = 1;
const FRACTION: u8 = 2;
const PACKED: u8 = 3;
const FORMULA: u8 = 4;

/// Whether the result behind an ending is the running total.
pub fn is_a_total(ending: &[u8]) -> bool {
    matches!(ending[0], INTEGER | FRACTION)
}

/// What is to be found out about the ways.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// How many there are, which `chance` does not allow.
    Count,
    /// Only that they exist, and how much they weigh.
    Exist,
    Results,
    /// One item of each result.
    Item(i64),
    /// The results as exact numbers.
    Numbers,
    /// What the caller of a summarised call needs.
    Outcomes,
}

/// What a step from one state to the next does to the running total.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Change {
    /// Whether the total so far still counts. If not, it starts again from `by`.
    pub keeps: bool,
    pub by: Amount,
}

impl Change {
    pub const NONE: Change = Change { keeps: true, by: Amount::ZERO };
    pub const RESET: Change = Change { keeps: false, by: Amount::ZERO };

    #[inline]
    pub fn of(heap: &Heap, shift: ways_machine::keys::Shift) -> Change {
        Change { keeps: shift.keeps, by: Amount::of(heap, shift.by) }
    }

    #[inline]
    pub fn apply(&self, total: &Amount) -> Amount {
        if self.keeps { total.plus(&self.by) } else { self.by.clone() }
    }
}

impl Goal {
    pub fn demand(self) -> Demand {
        match self {
            Goal::Count | Goal::Exist => Demand::Nothing,
            Goal::Item(index) => Demand::Item(index),
            Goal::Results | Goal::Numbers | Goal::Outcomes => Demand::Whole,
        }
    }
}

impl Worker<'_> {
    /// Appends the ending of a way. `None` if the way went to its class under `up_to` instead.
    #[inline]
    pub fn end_way(&mut self, goal: Goal, result: Value, out: &mut Vec<u8>) -> Result<Option<Change>, Halt> {
        self.notes.saw_chance |= self.machine.used_chance();
        if goal == Goal::Count && self.machine.used_chance() {
            let fault = Fault::refuse(ExceptionType::RuntimeError, "a puzzle that uses chance has no count");
            return Err(self
                .machine
                .halt(fault.help("ask for its `tally` or `mean`, or write `choose` to count the outcomes")));
        }
        if self.join_class(if goal.demand() == Demand::Nothing { Value::NONE } else { result })? {
            return Ok(None);
        }
        self.ending(goal, result, out).map(Some)
    }

    /// As [`Worker::end_way`], for a run that may be a summarised call.
    #[inline]
    pub fn end_walked_way(
        &mut self,
        codec: &Codec,
        goal: Goal,
        result: Value,
        out: &mut Vec<u8>,
    ) -> Result<Option<Change>, Halt> {
        match goal {
            Goal::Outcomes => {
                codec.write_outcome(&mut self.machine, result, out).map(|()| Some(Change::RESET))
            }
            _ if !self.machine.is_in_strand() => Ok(None),
            _ => self.end_way(goal, result, out),
        }
    }

    #[inline]
    pub fn ending(&mut self, goal: Goal, result: Value, out: &mut Vec<u8>) -> Result<Change, Halt> {
        let value = match goal {
            Goal::Count | Goal::Exist => {
                out.push(ANY);
                return Ok(Change::RESET);
            }
            Goal::Item(index) => self.known(result).and_then(|result| self.item(result, index))?,
            _ => result,
        };
        let value = if value.is(Kind::Folded) { self.machine.value_of_result(value)? } else { value };
        let (tag, change) = match (value.kind(), self.machine.as_total(value)) {
            (_, Some(shift)) => (
                if shift.by.is(Kind::Fraction) { FRACTION } else { INTEGER },
                Change::of(&self.machine.heap, shift),
            ),
            (Kind::Unknown | Kind::Folded, _) => return Err(self.machine.needs(value, Need::Total)),
            (Kind::Int | Kind::BigInt, _) => {
                (INTEGER, Change { keeps: false, by: Amount::of(&self.machine.heap, value) })
            }
            (Kind::Real, _) if self.machine.takes_formulas && self.machine.heap.is_formula(value) => {
                let parts = self.machine.heap.payload(value).to_vec();
                let parts = self.machine.heap.tuple(&parts);
                out.push(FORMULA);
                return self.machine.pack(parts, out).map(|()| Change::RESET);
            }
            (kind, _) if goal == Goal::Numbers => {
                let heap = &mut self.machine.heap;
                let exact = if kind == Kind::Real {
                    heap.mean_of_real(value)
                } else {
                    ops::exact_number(heap, value)
                };
                (FRACTION, Change { keeps: false, by: self.check(exact)?.into() })
            }
            _ => {
                out.push(PACKED);
                return self.machine.pack(value, out).map(|()| Change::RESET);
            }
        };
        out.push(tag);
        Ok(change)
    }

    /// The result behind an ending, if it is a formula.
    pub fn formula_of(&mut self, ending: &[u8]) -> Result<Option<Formula>, Halt> {
        let parts = (ending[0] == FORMULA).then(|| self.machine.unpack(&ending[1..])).transpose()?;
        let heap = &self.machine.heap;
        Ok(parts.map(|parts| heap.formula_of_parts(heap.items(parts))))
    }

    /// The item that `--by` compares.
    pub fn item(&mut self, result: Value, index: i64) -> Result<Value, Halt> {
        let index = self.machine.heap.int(index);
        let item = ops::get_item(&mut self.machine.heap, result, index);
        self.check(item.map_err(|fault| {
            fault.help("`--by K` needs each result to be a tuple or a list that has an item K")
        }))
    }

    /// The value behind an ending and the total that went with it.
    pub fn value_of(&mut self, ending: &[u8], total: &Amount) -> Result<Value, Halt> {
        let heap = &mut self.machine.heap;
        Ok(match (ending[0], total) {
            (INTEGER, Amount::Small(n)) => heap.int(*n),
            (INTEGER, Amount::Large(exact)) => heap.integer(Rational::numerator(exact)),
            (FRACTION, _) => heap.fraction(&total.to_rational()),
            (PACKED, _) => self.comparable(&ending[1..])?,
            _ => Value::NONE,
        })
    }
}
