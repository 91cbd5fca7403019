use super::{BinaryOp, UnaryOp};
use crate::{Heap, Outcome, Value};
use ways_math::Rational;

/// `a op b`, for every type: numbers, sequences, strings (`%` too), sets, dicts, Counters and dates.
pub fn binary(heap: &mut Heap, op: BinaryOp, a: Value, b: Value) -> Outcome {
    todo!()
}

/// `a op= b`: changes `a` and gives it back if it is mutable, and is otherwise [`binary`].
/// `list += generator` and `deque += generator` give `Fault::Defer(&"_extend")`.
pub fn in_place(heap: &mut Heap, op: BinaryOp, a: Value, b: Value) -> Outcome {
    todo!()
}

pub fn unary(heap: &mut Heap, op: UnaryOp, a: Value) -> Outcome {
    todo!()
}

/// A weight, or a result to average. A float stands for the simple fraction next to it.
pub fn exact_number(heap: &Heap, value: Value) -> Outcome<Rational> {
    todo!()
}
