//! Literals: in source code, and as the values of parameters.

use ruff_python_ast::{Expr, Number, UnaryOp};
use ways_math::Integer;
use ways_runtime::{Heap, Kind, Value, ops};

use super::parse::too_large;

/// What `ast.literal_eval` makes of the text, if it is a literal.
pub fn parse_literal(heap: &mut Heap, text: &str) -> Option<Value> {
    if too_large(text).is_some() {
        return None;
    }
    let parsed = ruff_python_parser::parse_expression(text.trim()).ok()?;
    literal(heap, parsed.expr())
}

pub(super) fn literal(heap: &mut Heap, expr: &Expr) -> Option<Value> {
    let all = |heap: &mut Heap, items: &[Expr]| {
        items.iter().map(|item| literal(heap, item)).collect::<Option<Vec<_>>>()
    };
    match expr {
        Expr::NoneLiteral(_) => Some(Value::NONE),
        Expr::BooleanLiteral(truth) => Some(Value::bool(truth.value)),
        Expr::StringLiteral(text) => Some(heap.str(text.value.to_str())),
        Expr::NumberLiteral(number) => match &number.value {
            // An integer beyond 64 bits is kept as it was written.
            Number::Int(n) => {
                let digits = n.to_string().replace('_', "").to_lowercase();
                Some(heap.integer(&Integer::from_str_with_radix_prefix(&digits).ok()?.0))
            }
            Number::Float(x) => Some(heap.float(*x)),
            Number::Complex { .. } => None,
        },
        Expr::UnaryOp(unary) if unary.operand.is_number_literal_expr() => {
            let number = literal(heap, &unary.operand)?;
            match unary.op {
                UnaryOp::UAdd => Some(number),
                UnaryOp::USub => ops::unary(heap, ops::UnaryOp::Negate, number).ok(),
                _ => None,
            }
        }
        Expr::Tuple(tuple) => all(heap, &tuple.elts).map(|items| heap.tuple(&items)),
        Expr::List(list) => all(heap, &list.elts).map(|items| heap.list(&items)),
        Expr::Set(set) => all(heap, &set.elts).and_then(|items| heap.set_of(Kind::Set, &items).ok()),
        Expr::Dict(dict) => {
            let table = heap.table(Kind::Dict, dict.items.len());
            for item in &dict.items {
                let (key, value) = (literal(heap, item.key.as_ref()?)?, literal(heap, &item.value)?);
                heap.table_set(table, key, value).ok()?;
            }
            Some(table)
        }
        _ => None,
    }
}
