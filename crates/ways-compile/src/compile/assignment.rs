//! Assignment in all its forms, and `del`.

use ruff_python_ast::ExprAttribute;
use ruff_python_ast::{Expr, StmtAugAssign};
use ways_runtime::Value;

use super::builder::Location;

use super::{Compiled, Compiler};
use crate::Diagnostic;
use crate::bytecode::{Op, Operand};

fn elements(expr: &Expr) -> Option<&[Expr]> {
    match expr {
        Expr::Tuple(tuple) => Some(&tuple.elts),
        Expr::List(list) => Some(&list.elts),
        _ => None,
    }
}

impl Compiler<'_, '_> {
    pub(super) fn assignment(&mut self, targets: &[Expr], value: &Expr) -> Compiled {
        let [target] = targets else {
            let value = self.expression(value, None)?;
            let value = self.current.detached(value);
            return targets.iter().try_for_each(|target| self.assign(target, value));
        };
        let value = match (elements(target), elements(value)) {
            // `a, b = b, a + b` needs no tuple, and its two values stay apart when the walk forgets one.
            (Some(targets), Some(values))
                if targets.len() == values.len()
                    && !targets.iter().chain(values).any(Expr::is_starred_expr) =>
            {
                let mut places = Vec::new();
                for value in values {
                    let place = self.expression(value, None)?;
                    places.push(self.current.detached(place));
                }
                return targets.iter().zip(places).try_for_each(|(target, place)| self.assign(target, place));
            }
            (Some(_), _) => {
                let items = self.listed(value)?;
                items.reg().map_or_else(|| Location::Constant(items.read(&[])), Location::Reg)
            }
            _ => self.expression(value, self.plain_register(target))?,
        };
        self.assign(target, value)
    }

    pub(super) fn assign(&mut self, target: &Expr, value: Location) -> Compiled {
        let top = self.current.top;
        self.at(target, |compiler| match (target, elements(target)) {
            (Expr::Name(name), _) => compiler.store(&name.id, value),
            (Expr::Subscript(subscript), _) => {
                let value = compiler.current.operand(value);
                let (container, key) =
                    (compiler.operand(&subscript.value)?, compiler.operand(&subscript.slice)?);
                compiler.current.emit(Op::SetItem { container, key, value });
                Ok(())
            }
            (Expr::Attribute(attribute), _) => {
                let value = compiler.current.operand(value);
                let (object, attribute) =
                    (compiler.operand(&attribute.value)?, compiler.assigned_attribute(&attribute.attr));
                compiler.current.emit(Op::SetAttribute { object, attribute, value });
                Ok(())
            }
            (_, Some(targets)) => compiler.unpack(targets, value),
            _ => Err(compiler.bad_target(target)),
        })?;
        self.current.top = top;
        Ok(())
    }

    fn bad_target(&self, target: &Expr) -> Box<Diagnostic> {
        self.syntax_error(target, "cannot assign to this")
    }

    fn unpack(&mut self, targets: &[Expr], value: Location) -> Compiled {
        let src = self.current.operand(value);
        let star = targets.iter().position(Expr::is_starred_expr);
        if targets.iter().rposition(Expr::is_starred_expr) != star || targets.len() > 1000 {
            return Err(
                self.syntax_error(self.current.span, "too many starred expressions or targets in assignment")
            );
        }
        let targets: Vec<&Expr> = targets
            .iter()
            .map(|target| target.as_starred_expr().map_or(target, |inner| &inner.value))
            .collect();
        // Targets are assigned in turn, so only the leading variables can be filled at once.
        let mut registers: Vec<_> = targets.iter().map_while(|target| self.plain_register(target)).collect();
        registers.resize_with(targets.len(), || self.current.temporary());
        let list = self.current.list(&registers.iter().map(|&reg| Operand::from(reg)).collect::<Vec<_>>());
        self.current.emit(Op::Unpack { star: star.map(|index| index as u16), src, targets: list });
        targets
            .into_iter()
            .zip(registers)
            .try_for_each(|(target, reg)| self.assign(target, Location::Reg(reg)))
    }

    pub(super) fn augmented_assignment(&mut self, assign: &StmtAugAssign) -> Compiled {
        let target = &*assign.target;
        let item = match target {
            Expr::Name(_) => None,
            Expr::Subscript(subscript) => {
                Some((self.operand(&subscript.value)?, self.operand(&subscript.slice)?))
            }
            Expr::Attribute(attribute) => return self.augmented_attribute(assign, attribute),
            _ => return Err(self.bad_target(target)),
        };
        let top = self.current.top;
        let old = self.at(target, |compiler| match (item, target.as_name_expr()) {
            (Some((container, key)), _) => {
                Ok(compiler.current.emit_to(top, None, |dst| Op::GetItem { dst, container, key }))
            }
            (None, name) => compiler.load(name.map_or("", |name| &name.id), None),
        })?;
        let change = self.expression(&assign.value, None)?;
        let new = self.binary(top, self.plain_register(target), assign.op, true, old, change)?;
        let Some((container, key)) = item else { return self.assign(target, new) };
        let value = self.current.operand(new);
        self.current.emit(Op::SetItem { container, key, value });
        Ok(())
    }

    fn augmented_attribute(&mut self, assign: &StmtAugAssign, target: &ExprAttribute) -> Compiled {
        let (object, attribute) = (self.operand(&target.value)?, self.assigned_attribute(&target.attr));
        let top = self.current.top;
        let old = self.at(target, |compiler| {
            Ok(compiler.current.emit_to(top, None, |dst| Op::GetAttribute { dst, object, attribute }))
        })?;
        let change = self.expression(&assign.value, None)?;
        let new = self.binary(top, None, assign.op, true, old, change)?;
        let value = self.current.operand(new);
        self.current.emit(Op::SetAttribute { object, attribute, value });
        Ok(())
    }

    pub(super) fn delete(&mut self, target: &Expr) -> Compiled {
        self.at(target, |compiler| match (target, elements(target)) {
            (Expr::Name(name), _) => {
                compiler.load(&name.id, None)?;
                compiler.store(&name.id, Location::Constant(Value::UNBOUND))
            }
            (Expr::Subscript(subscript), _) => {
                let (container, key) =
                    (compiler.operand(&subscript.value)?, compiler.operand(&subscript.slice)?);
                compiler.current.emit(Op::DeleteItem { container, key });
                Ok(())
            }
            (Expr::Attribute(_), _) => compiler.assign(target, Location::Constant(Value::UNBOUND)),
            (_, Some(targets)) => targets.iter().try_for_each(|target| compiler.delete(target)),
            _ => Err(compiler.bad_target(target)),
        })
    }
}
