//! The `operator` module. What may run Python code or change an argument is in the prelude's `operator.py`.

use super::{Arguments, Native, native, numbers};
use crate::ops::BinaryOp::*;
use crate::ops::CompareOp::{self, *};
use crate::ops::UnaryOp::*;
use crate::ops::{binary, compare, identical, test, unary};
use crate::{Fault, Heap, Kind, Outcome, Value};

pub(super) const NATIVES: &[Native] = &[
    native("operator.add", "a, b, /", |heap, args| binary(heap, Add, args[0], args[1])),
    native("operator.sub", "a, b, /", |heap, args| binary(heap, Subtract, args[0], args[1])),
    native("operator.mul", "a, b, /", |heap, args| binary(heap, Multiply, args[0], args[1])),
    native("operator.truediv", "a, b, /", |heap, args| binary(heap, Divide, args[0], args[1])),
    native("operator.floordiv", "a, b, /", |heap, args| binary(heap, FloorDivide, args[0], args[1])),
    native("operator.mod", "a, b, /", |heap, args| binary(heap, Modulo, args[0], args[1])),
    native("operator.pow", "a, b, /", |heap, args| binary(heap, Power, args[0], args[1])),
    native("operator.lshift", "a, b, /", |heap, args| binary(heap, ShiftLeft, args[0], args[1])),
    native("operator.rshift", "a, b, /", |heap, args| binary(heap, ShiftRight, args[0], args[1])),
    native("operator.and_", "a, b, /", |heap, args| binary(heap, And, args[0], args[1])),
    native("operator.or_", "a, b, /", |heap, args| binary(heap, Or, args[0], args[1])),
    native("operator.xor", "a, b, /", |heap, args| binary(heap, Xor, args[0], args[1])),
    native("operator.neg", "a, /", |heap, args| unary(heap, Negate, args[0])),
    native("operator.pos", "a, /", |heap, args| unary(heap, Plus, args[0])),
    native("operator.invert", "a, /", |heap, args| unary(heap, Invert, args[0])),
    native("operator.inv", "a, /", |heap, args| unary(heap, Invert, args[0])),
    native("operator.lt", "a, b, /", |heap, args| comparison(heap, Less, args)),
    native("operator.le", "a, b, /", |heap, args| comparison(heap, LessOrEqual, args)),
    native("operator.eq", "a, b, /", |heap, args| comparison(heap, Equal, args)),
    native("operator.ne", "a, b, /", |heap, args| comparison(heap, NotEqual, args)),
    native("operator.ge", "a, b, /", |heap, args| comparison(heap, GreaterOrEqual, args)),
    native("operator.gt", "a, b, /", |heap, args| comparison(heap, Greater, args)),
    native("operator.is_", "a, b, /", |heap, args| Ok(Value::bool(identical(heap, args[0], args[1])?))),
    native("operator.is_not", "a, b, /", |heap, args| Ok(Value::bool(!identical(heap, args[0], args[1])?))),
    native("operator.truth", "a, /", |heap, args| Ok(Value::bool(test(heap, args[0])?))),
    native("operator.not_", "a, /", |heap, args| Ok(Value::bool(!test(heap, args[0])?))),
    native("operator.abs", "a, /", numbers::abs),
    native("operator.index", "a, /", |heap, args| Ok(heap.integer(&heap.expect_integer(args[0])?))),
    native("operator.concat", "a, b, /", concat),
];

fn comparison(heap: &Heap, op: CompareOp, args: Arguments) -> Outcome {
    compare(heap, op, args[0], args[1]).map(Value::bool)
}

fn concat(heap: &mut Heap, args: Arguments) -> Outcome {
    if args[0].kind() != Kind::Str && heap.as_items(args[0]).is_none() {
        return Err(Fault::type_error(format!("'{}' object can't be concatenated", heap.type_name(args[0]))));
    }
    binary(heap, Add, args[0], args[1])
}
