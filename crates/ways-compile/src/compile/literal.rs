//! The values of literals.

use ruff_python_ast::{Expr, Number, UnaryOp};
use ways_math::Integer;
use ways_runtime::{Heap, Value, ops};

/// `None` for what is no constant, such as a list.
pub(super) fn literal(heap: &mut Heap, expr: &Expr) -> Option<Value> {
    match expr {
        Expr::NoneLiteral(_) => Some(Value::NONE),
        Expr::BooleanLiteral(truth) => Some(Value::bool(truth.value)),
        Expr::StringLiteral(text) => Some(heap.str(text.value.to_str())),
        Expr::BytesLiteral(bytes) => heap.bytes(&Vec::from_iter(bytes.value.bytes())).ok(),
        Expr::NumberLiteral(number) => match &number.value {
            // An integer beyond 64 bits is kept as it was written.
            Number::Int(n) => {
                let digits = n.to_string().replace('_', "").to_lowercase();
                Some(heap.integer(&Integer::from_str_with_radix_prefix(&digits).ok()?.0))
            }
            Number::Float(x) => Some(heap.float(*x)),
            &Number::Complex { real, imag } => {
                Some(heap.complex(ways_runtime::objects::Complex::new(real, imag)))
            }
        },
        Expr::UnaryOp(unary) if unary.operand.is_number_literal_expr() => {
            let number = literal(heap, &unary.operand)?;
            match unary.op {
                UnaryOp::UAdd => Some(number),
                UnaryOp::USub => ops::unary(heap, ops::UnaryOp::Negate, number).ok(),
                _ => None,
            }
        }
        Expr::Tuple(tuple) => {
            let items = tuple.elts.iter().map(|item| literal(heap, item)).collect::<Option<Vec<_>>>()?;
            Some(heap.tuple(&items))
        }
        _ => None,
    }
}
