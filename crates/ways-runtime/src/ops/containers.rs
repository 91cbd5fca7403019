//! The operators of strings and containers.

use super::{BinaryOp, UnaryOp};
use crate::{Heap, Outcome, Value};

pub fn binary(_: &mut Heap, _: BinaryOp, _: Value, _: Value) -> Outcome<Option<Value>> {
    Ok(None)
}

pub fn in_place(_: &mut Heap, _: BinaryOp, _: Value, _: Value) -> Outcome<Option<Value>> {
    Ok(None)
}

pub fn unary(_: &mut Heap, _: UnaryOp, _: Value) -> Outcome<Option<Value>> {
    Ok(None)
}
