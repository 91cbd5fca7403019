//! Compiles `random() < p` to one toss of a coin. No real number is made, so every method sees a plain `chance`.

use ruff_python_ast::visitor::{Visitor, walk_expr};
use ruff_python_ast::{CmpOp, Expr, ExprCompare};
use ways_runtime::Value;
use ways_runtime::ops::CompareOp;

use super::builder::Location;
use super::{Compiled, Compiler};
use crate::bytecode::{Op, Reg};

/// Finds what could draw too. The toss would come after it, and a seed would then give other numbers.
struct Calls(bool);

impl<'a> Visitor<'a> for Calls {
    fn visit_expr(&mut self, expr: &'a Expr) {
        self.0 |= matches!(expr, Expr::Call(_) | Expr::Yield(_) | Expr::YieldFrom(_));
        walk_expr(self, expr);
    }
}

impl Compiler<'_, '_> {
    /// The toss, if the comparison is one.
    pub(super) fn coin(&mut self, compare: &ExprCompare, dst: Option<Reg>) -> Compiled<Option<Location>> {
        let (Some(&(_, toss)), [op], [right]) =
            (self.linker.program.prelude.get("_coin"), &compare.ops[..], &compare.comparators[..])
        else {
            return Ok(None);
        };
        let (test, mirrored) = match op {
            CmpOp::Lt => (CompareOp::Less, CompareOp::Greater),
            CmpOp::LtE => (CompareOp::LessOrEqual, CompareOp::GreaterOrEqual),
            CmpOp::Gt => (CompareOp::Greater, CompareOp::Less),
            CmpOp::GtE => (CompareOp::GreaterOrEqual, CompareOp::LessOrEqual),
            _ => return Ok(None),
        };
        let mut calls = Calls(false);
        calls.visit_expr(right);
        let (bound, test) = match () {
            _ if self.is_prelude() => return Ok(None),
            _ if self.is_unit_draw(right) => (&*compare.left, mirrored),
            _ if self.is_unit_draw(&compare.left) && !calls.0 => (right, test),
            _ => return Ok(None),
        };
        let top = self.current.top;
        let (callee, bound) = (self.current.operand(Location::Constant(toss)), self.operand(bound)?);
        let test = self.current.operand(Location::Constant(Value::small(test as i64)));
        let arguments = self.current.list(&[bound, test]);
        Ok(Some(self.current.emit_to(top, dst, |dst| Op::Call { dst, callee, arguments })))
    }

    fn is_unit_draw(&mut self, expr: &Expr) -> bool {
        let random = self.linker.program.prelude["random"].1;
        let call = expr.as_call_expr().filter(|call| call.arguments.is_empty());
        call.is_some_and(|call| self.known_value(&call.func) == Some(random))
    }
}
