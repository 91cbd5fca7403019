//! Comparisons, `and`, `or` and `not`: as jumps where only their truth matters, and otherwise as values.

use ruff_python_ast::{BoolOp, CmpOp, Expr, ExprBoolOp, ExprCompare, ExprIf, UnaryOp};
use ways_runtime::ops::{self, CompareOp};

use super::builder::{Label, Location};
use super::{Compiled, Compiler};
use crate::bytecode::{Op, Operand, Reg};

fn ordering(op: CmpOp) -> Option<CompareOp> {
    Some(match op {
        CmpOp::Lt => CompareOp::Less,
        CmpOp::LtE => CompareOp::LessOrEqual,
        CmpOp::Eq => CompareOp::Equal,
        CmpOp::NotEq => CompareOp::NotEqual,
        CmpOp::GtE => CompareOp::GreaterOrEqual,
        CmpOp::Gt => CompareOp::Greater,
        CmpOp::Is | CmpOp::IsNot | CmpOp::In | CmpOp::NotIn => return None,
    })
}

/// The instruction for one comparison, and whether its value is the opposite of what was asked.
fn test(op: CmpOp, dst: Reg, a: Operand, b: Operand) -> (Op, bool) {
    match (ordering(op), op) {
        (Some(op), _) => (Op::Compare { op, dst, a, b }, false),
        (None, CmpOp::Is | CmpOp::IsNot) => (Op::Is { dst, a, b }, op == CmpOp::IsNot),
        (None, _) => (Op::In { dst, item: a, container: b }, op == CmpOp::NotIn),
    }
}

impl Compiler<'_, '_> {
    /// Compiles code that may not run, so that what it binds does not count as certain afterwards.
    pub(super) fn perhaps<T>(&mut self, compile: impl FnOnce(&mut Self) -> Compiled<T>) -> Compiled<T> {
        let bound = self.current.bound.clone();
        let compiled = compile(self);
        self.current.bound = bound;
        compiled
    }

    /// Jumps to `to` if the truth of the expression is `expect`.
    pub(super) fn jump_if(&mut self, expr: &Expr, expect: bool, to: Label) -> Compiled {
        let top = self.current.top;
        self.at(expr, |compiler| match expr {
            Expr::UnaryOp(unary) if unary.op == UnaryOp::Not => compiler.jump_if(&unary.operand, !expect, to),
            Expr::BoolOp(boolean) => compiler.jump_if_boolean(boolean, expect, to),
            Expr::Compare(compare) => compiler.jump_if_comparison(compare, expect, to),
            _ => {
                match compiler.expression(expr, None)? {
                    Location::Reg(reg) => compiler.current.emit(Op::JumpIf { expect, a: reg.into(), to }),
                    Location::Constant(value) if ops::truthy(compiler.linker.heap, value) == expect => {
                        compiler.current.emit(Op::Jump { to });
                    }
                    Location::Constant(_) => {}
                }
                Ok(())
            }
        })?;
        self.current.top = top;
        Ok(())
    }

    fn jump_if_boolean(&mut self, boolean: &ExprBoolOp, expect: bool, to: Label) -> Compiled {
        let settling = boolean.op == BoolOp::Or;
        let after = self.current.label();
        for (index, value) in boolean.values.iter().enumerate() {
            let is_last = index + 1 == boolean.values.len();
            let (expect, to) = if is_last || settling == expect { (expect, to) } else { (settling, after) };
            match index {
                0 => self.jump_if(value, expect, to)?,
                _ => self.perhaps(|compiler| compiler.jump_if(value, expect, to))?,
            }
        }
        self.current.place_label(after);
        Ok(())
    }

    fn jump_if_comparison(&mut self, compare: &ExprCompare, expect: bool, to: Label) -> Compiled {
        if let Some(toss) = self.coin(compare, None)? {
            let a = self.current.operand(toss);
            self.current.emit(Op::JumpIf { expect, a, to });
            return Ok(());
        }
        let after = self.current.label();
        let mut a = self.operand(&compare.left)?;
        for (index, &op) in compare.ops.iter().enumerate() {
            let b = self.compared(compare, index)?;
            let is_last = index + 1 == compare.ops.len();
            let (expect, to) = if is_last || !expect { (expect, to) } else { (false, after) };
            if let Some(op) = ordering(op) {
                self.current.emit(Op::JumpIfCompare { op, expect, a, b, to });
            } else {
                let dst = self.current.temporary();
                let (test, is_opposite) = test(op, dst, a, b);
                self.current.emit(test);
                self.current.emit(Op::JumpIf { expect: expect != is_opposite, a: dst.into(), to });
            }
            a = b;
        }
        self.current.place_label(after);
        Ok(())
    }

    /// The right side of one link of a chain.
    fn compared(&mut self, compare: &ExprCompare, index: usize) -> Compiled<Operand> {
        let expr = &compare.comparators[index];
        match compare.ops[index..] {
            [CmpOp::In | CmpOp::NotIn] => self.perhaps(|compiler| compiler.iterable(expr)),
            _ => self.perhaps(|compiler| compiler.operand(expr)),
        }
    }

    pub(super) fn comparison_value(&mut self, compare: &ExprCompare, dst: Option<Reg>) -> Compiled<Location> {
        if let Some(toss) = self.coin(compare, dst)? {
            return Ok(toss);
        }
        let dst = dst.filter(|_| compare.ops.len() == 1).unwrap_or_else(|| self.current.temporary());
        let (top, after) = (self.current.top, self.current.label());
        let mut a = self.operand(&compare.left)?;
        for (index, &op) in compare.ops.iter().enumerate() {
            if index > 0 {
                self.current.emit(Op::JumpIf { expect: false, a: dst.into(), to: after });
            }
            let b = self.compared(compare, index)?;
            let (test, is_opposite) = test(op, dst, a, b);
            self.current.emit(test);
            if is_opposite {
                self.current.emit(Op::Not { dst, a: dst.into() });
            }
            a = b;
        }
        self.current.place_label(after);
        self.current.top = top;
        Ok(Location::Reg(dst))
    }

    pub(super) fn boolean_value(&mut self, boolean: &ExprBoolOp) -> Compiled<Location> {
        let (dst, after) = (self.current.temporary(), self.current.label());
        self.expression_into(&boolean.values[0], dst)?;
        for value in &boolean.values[1..] {
            self.current.emit(Op::JumpIf { expect: boolean.op == BoolOp::Or, a: dst.into(), to: after });
            self.perhaps(|compiler| compiler.expression_into(value, dst))?;
        }
        self.current.place_label(after);
        Ok(Location::Reg(dst))
    }

    pub(super) fn conditional_value(&mut self, choice: &ExprIf) -> Compiled<Location> {
        let (dst, otherwise, after) = (self.current.temporary(), self.current.label(), self.current.label());
        self.jump_if(&choice.test, false, otherwise)?;
        self.perhaps(|compiler| compiler.expression_into(&choice.body, dst))?;
        self.current.emit(Op::Jump { to: after });
        self.current.place_label(otherwise);
        self.perhaps(|compiler| compiler.expression_into(&choice.orelse, dst))?;
        self.current.place_label(after);
        Ok(Location::Reg(dst))
    }
}
