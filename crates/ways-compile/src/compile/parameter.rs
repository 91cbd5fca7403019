//! Reads the value of a parameter: a Python literal, in which a number may be a fraction.

use ruff_python_ast::{Expr, Operator, UnaryOp};
use ruff_text_size::Ranged;
use ways_runtime::{Heap, Kind, Value, ops};

use super::literal::literal;
use super::parse::too_large;

/// Why a text has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoLiteral {
    /// It is not written as a literal at all.
    Unreadable,
    /// Python reads `1,000` as the pair `(1, 0)`.
    LeadingZero,
    DividesByZero,
    /// It is written as one, but has this in it.
    Has(&'static str),
}

pub fn parse_parameter(heap: &mut Heap, text: &str) -> Result<Value, NoLiteral> {
    if too_large(text).is_some() {
        return Err(NoLiteral::Has("brackets or operators that are nested too deeply"));
    }
    let text = text.trim();
    let parsed = ruff_python_parser::parse_expression(text).map_err(|_| NoLiteral::Unreadable);
    parsed.and_then(|parsed| Reader { heap, text }.read(parsed.expr())).map_err(|flaw| {
        let mut words = text.split(['-', ',', '(', '[', '{', ' ']);
        let is_padded =
            flaw == NoLiteral::Unreadable && !text.contains(['\'', '"']) && words.any(has_leading_zero);
        if is_padded { NoLiteral::LeadingZero } else { flaw }
    })
}

fn has_leading_zero(word: &str) -> bool {
    matches!(word.as_bytes(), [b'0', b'0'..=b'9', ..] | [b'0', b'_', b'0'..=b'9', ..])
}

struct Reader<'a> {
    heap: &'a mut Heap,
    text: &'a str,
}

impl Reader<'_> {
    fn read(&mut self, expr: &Expr) -> Result<Value, NoLiteral> {
        let unhashable = |_| NoLiteral::Has("a list, a set or a dict as a key or inside a set");
        match expr {
            Expr::NumberLiteral(_) if has_leading_zero(&self.text[expr.range()]) => {
                Err(NoLiteral::LeadingZero)
            }
            Expr::NumberLiteral(_) => literal(self.heap, expr).ok_or(NoLiteral::Has("a complex number")),
            Expr::BytesLiteral(_) => Err(NoLiteral::Has("bytes")),
            Expr::EllipsisLiteral(_) => Err(NoLiteral::Has("`...`")),
            Expr::UnaryOp(unary)
                if unary.operand.is_number_literal_expr() || unary.operand.is_bin_op_expr() =>
            {
                let sign = match unary.op {
                    UnaryOp::UAdd => return self.read(&unary.operand),
                    UnaryOp::USub => ops::UnaryOp::Negate,
                    _ => return Err(NoLiteral::Unreadable),
                };
                let number = self.read(&unary.operand)?;
                ops::unary(self.heap, sign, number).map_err(|_| NoLiteral::Unreadable)
            }
            Expr::BinOp(binary) if binary.op == Operator::Div => self.fraction(&binary.left, &binary.right),
            Expr::Tuple(tuple) => self.all(&tuple.elts).map(|items| self.heap.tuple(&items)),
            Expr::List(list) => self.all(&list.elts).map(|items| self.heap.list(&items)),
            Expr::Set(set) => {
                let items = self.all(&set.elts)?;
                self.heap.set_of(Kind::Set, &items).map_err(unhashable)
            }
            Expr::Call(call) if &self.text[call.func.range()] == "set" && call.arguments.is_empty() => {
                Ok(self.heap.table(Kind::Set, 0))
            }
            Expr::Dict(dict) => {
                let table = self.heap.table(Kind::Dict, dict.items.len());
                for item in &dict.items {
                    let key = self.read(item.key.as_ref().ok_or(NoLiteral::Unreadable)?)?;
                    let value = self.read(&item.value)?;
                    self.heap.table_set(table, key, value).map_err(unhashable)?;
                }
                Ok(table)
            }
            _ => literal(self.heap, expr).ok_or(NoLiteral::Unreadable),
        }
    }

    fn all(&mut self, items: &[Expr]) -> Result<Vec<Value>, NoLiteral> {
        items.iter().map(|item| self.read(item)).collect()
    }

    fn fraction(&mut self, above: &Expr, below: &Expr) -> Result<Value, NoLiteral> {
        let parts = [self.read(above)?, self.read(below)?];
        let exact = |part: Value| self.heap.as_rational(part).filter(|_| part.kind() != Kind::Float);
        let [Some(above), Some(below)] = parts.map(exact) else {
            return Err(NoLiteral::Has("a fraction whose parts are not whole numbers"));
        };
        if below.is_zero() {
            return Err(NoLiteral::DividesByZero);
        }
        Ok(self.heap.fraction(&(above / below)))
    }
}
