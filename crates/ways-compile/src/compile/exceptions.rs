//! `try`, `with`, `raise` and `assert`.
//!
//! Each instruction notes its handler, so entering a `try` costs nothing and leaves nothing in a run's state.
//! A `finally` clause is compiled once for each way out.

use ruff_python_ast::WithItem;
use ruff_python_ast::{ExceptHandler, Expr, Stmt, StmtAssert, StmtRaise, StmtTry};
use ways_runtime::{ExceptionType, Value};

use super::builder::Location;
use super::statement::Exit;
use super::{Compiled, Compiler};
use crate::bytecode::{Handler, Op, Operand, Pc, Reg, Role};

/// Whether `except types:` would catch the `GeneratorExit` with which CPython closes a generator.
fn catches_exit(types: Option<&Expr>) -> bool {
    match types {
        Some(Expr::Tuple(tuple)) => tuple.elts.iter().any(|one| catches_exit(Some(one))),
        Some(Expr::Name(name)) => matches!(name.id.as_str(), "BaseException" | "GeneratorExit"),
        other => other.is_none(),
    }
}

impl Compiler<'_, '_> {
    pub(super) fn try_statement(&mut self, attempt: &StmtTry) -> Compiled {
        if attempt.is_star {
            return self.refuse(attempt, "`except*`", "write a plain `except`").map(drop);
        } else if attempt.finalbody.is_empty() {
            return self.try_except(attempt);
        }
        self.current
            .exits
            .push(Exit::Finally { body: attempt.finalbody[..].into(), handler: self.current.handler });
        let start = self.current.here();
        let handler = self.guarded(|compiler| compiler.try_except(attempt))?;
        if !attempt.finalbody.iter().all(Stmt::is_pass_stmt) {
            self.note_cleanup_since(start);
        }
        self.current.exits.pop();
        let after = self.current.label();
        self.perhaps(|compiler| compiler.statements(&attempt.finalbody))?;
        self.current.emit(Op::Jump { to: after });
        self.current.place_label(handler.to);
        self.inside(Exit::Handling(handler.exception), &attempt.finalbody)?;
        self.current.emit(Op::Raise { src: handler.exception.into() });
        self.current.place_label(after);
        Ok(())
    }

    pub(super) fn with_statement(&mut self, items: &[WithItem], body: &[Stmt]) -> Compiled {
        let Some((item, inner)) = items.split_first() else { return self.statements(body) };
        let (manager, after) = (self.current.temporary(), self.current.label());
        self.expression_into(&item.context_expr, manager)?;
        let value =
            self.at(&item.context_expr, |compiler| Ok(compiler.call_special(manager, "__enter__", &[])))?;
        self.current.exits.push(Exit::Managed { manager, handler: self.current.handler });
        let start = self.current.here();
        let Handler { to, exception } = self.guarded(|compiler| {
            item.optional_vars.as_ref().map_or(Ok(()), |target| compiler.assign(target, value))?;
            compiler.at(item, |compiler| compiler.with_statement(inner, body))
        })?;
        self.note_cleanup_since(start);
        self.current.exits.pop();
        self.call_special(manager, "__exit__", &[Operand::NONE; 3]);
        self.current.emit(Op::Jump { to: after });
        self.current.place_label(to);
        let raised = self.call_builtin(self.current.top, None, "_caught", &[exception.into()]);
        let raised = self.current.operand(raised);
        let kind = self.call_builtin(self.current.top, None, "type", &[raised]);
        let arguments = [self.current.operand(kind), raised, Operand::NONE];
        let is_handled = self.call_special(manager, "__exit__", &arguments);
        let a = self.current.operand(is_handled);
        self.current.emit(Op::JumpIf { expect: true, a, to: after });
        self.current.emit(Op::Raise { src: exception.into() });
        self.current.place_label(after);
        Ok(())
    }

    pub(super) fn call_special(&mut self, receiver: Reg, name: &str, arguments: &[Operand]) -> Location {
        let (attribute, arguments) =
            (self.attribute(name), self.current.list(&[&[receiver.into()], arguments].concat()));
        self.current.emit_to(self.current.top, None, |dst| Op::CallMethod { dst, attribute, arguments })
    }

    fn note_cleanup_since(&mut self, start: Pc) {
        if self.current.code.role == Role::Generator {
            let pcs = start..self.current.here();
            self.current.code.cleanups.push(pcs);
        }
    }

    /// Compiles code under a new handler, whose label is still to be placed.
    fn guarded(&mut self, body: impl FnOnce(&mut Self) -> Compiled) -> Compiled<Handler> {
        let handler = Handler { to: self.current.label(), exception: self.current.temporary() };
        let outer = self.current.handler.replace(handler);
        self.perhaps(body)?;
        self.current.handler = outer;
        Ok(handler)
    }

    fn try_except(&mut self, attempt: &StmtTry) -> Compiled {
        if attempt.handlers.is_empty() {
            return self.statements(&attempt.body);
        }
        let start = self.current.here();
        let Handler { to, exception } = self.guarded(|compiler| compiler.statements(&attempt.body))?;
        if attempt
            .handlers
            .iter()
            .any(|ExceptHandler::ExceptHandler(clause)| catches_exit(clause.type_.as_deref()))
        {
            self.note_cleanup_since(start);
        }
        let after = self.current.label();
        self.perhaps(|compiler| compiler.statements(&attempt.orelse))?;
        self.current.emit(Op::Jump { to: after });
        self.current.place_label(to);
        for ExceptHandler::ExceptHandler(clause) in &attempt.handlers {
            let next = self.current.label();
            self.perhaps(|compiler| {
                if let Some(types) = &clause.type_ {
                    let (types, dst) = (compiler.operand(types)?, compiler.current.temporary());
                    compiler.current.emit(Op::Catches { dst, exception, types });
                    compiler.current.emit(Op::JumpIf { expect: false, a: dst.into(), to: next });
                }
                match &clause.name {
                    Some(name) => compiler.handle_as(name, exception, &clause.body),
                    None => compiler.inside(Exit::Handling(exception), &clause.body),
                }
            })?;
            self.current.emit(Op::Jump { to: after });
            self.current.place_label(next);
        }
        self.current.emit(Op::Raise { src: exception.into() });
        self.current.place_label(after);
        Ok(())
    }

    /// The body of `except ... as name`. The name is unbound on every way out.
    fn handle_as(&mut self, name: &str, exception: Reg, body: &[Stmt]) -> Compiled {
        let unbound = Location::Constant(Value::UNBOUND);
        let raised = self.call_builtin(self.current.top, None, "_caught", &[exception.into()]);
        self.store(name, raised)?;
        self.current.exits.push(Exit::Naming(name.into()));
        // Otherwise an exception takes the variable with it.
        if self.current.handler.is_some() || self.own_variable(name).is_none_or(|variable| variable.is_cell) {
            let handler = self.guarded(|compiler| compiler.inside(Exit::Handling(exception), body))?;
            let after = self.current.label();
            self.current.emit(Op::Jump { to: after });
            self.current.place_label(handler.to);
            self.store(name, unbound)?;
            self.current.emit(Op::Raise { src: handler.exception.into() });
            self.current.place_label(after);
        } else {
            self.inside(Exit::Handling(exception), body)?;
        }
        self.current.exits.pop();
        self.store(name, unbound)
    }

    pub(super) fn raise(&mut self, raise: &StmtRaise) -> Compiled {
        let handled = self.current.exits.iter().rev().find_map(|exit| match exit {
            Exit::Handling(exception) => Some(Operand::from(*exception)),
            _ => None,
        });
        let src = match (&raise.exc, handled) {
            (Some(exception), _) => self.operand(exception)?,
            (None, Some(exception)) => exception,
            (None, None) => {
                return self
                    .refuse(raise, "a bare `raise` outside `except`", "name the exception to raise")
                    .map(drop);
            }
        };
        raise.cause.as_ref().map(|cause| self.operand(cause)).transpose()?;
        self.current.emit(Op::Raise { src });
        Ok(())
    }

    pub(super) fn assert(&mut self, assert: &StmtAssert) -> Compiled {
        let held = self.current.label();
        self.jump_if(&assert.test, true, held)?;
        let message = self.perhaps(|compiler| compiler.operands(assert.msg.as_deref()))?;
        let callee = self.current.operand(Location::Constant(ExceptionType::AssertionError.value()));
        let (dst, arguments) = (self.current.temporary(), self.current.list(&message));
        self.current.emit(Op::Call { dst, callee, arguments });
        self.current.emit(Op::Raise { src: dst.into() });
        self.current.place_label(held);
        Ok(())
    }
}
