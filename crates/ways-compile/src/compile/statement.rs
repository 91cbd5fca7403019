//! Statements: branches, loops, and the jumps out of them.

use std::rc::Rc;

use ruff_python_ast::{Expr, Stmt, StmtFor, StmtIf, StmtWhile};
use ruff_text_size::{Ranged, TextRange, TextSize};
use ways_runtime::Value;

use super::bindings::Bindings;
use super::builder::{Label, Location};

use super::{Compiled, Compiler};
use crate::bytecode::{Handler, Op, Operand, Reg, Role};

/// Something that `break`, `continue` and `return` pass on their way out.
#[derive(Clone)]
pub(super) enum Exit {
    Loop {
        next: Label,
        after: Label,
    },
    /// A `finally` clause, and the handler outside its `try`.
    Finally {
        body: Rc<[Stmt]>,
        handler: Option<Handler>,
    },
    /// A `with` statement, its manager, and the handler outside it.
    Managed {
        manager: Reg,
        handler: Option<Handler>,
    },
    /// An `except` clause, and the exception that a bare `raise` raises again.
    Handling(Reg),
    /// The name after `as` in an `except` clause.
    Naming(Rc<str>),
}

impl Compiler<'_, '_> {
    pub(super) fn statements(&mut self, body: &[Stmt]) -> Compiled {
        body.iter().try_for_each(|stmt| {
            let top = self.current.top;
            self.at(stmt, |compiler| compiler.statement(stmt))?;
            self.current.top = top;
            Ok(())
        })
    }

    fn statement(&mut self, stmt: &Stmt) -> Compiled {
        let keyword = |length: u32| TextRange::at(stmt.start(), TextSize::new(length));
        match stmt {
            Stmt::Expr(expr) => {
                self.expression(&expr.value, None)?;
                self.note_statement(&expr.value);
                Ok(())
            }
            Stmt::Assign(assign) => self.assignment(&assign.targets, &assign.value),
            Stmt::AnnAssign(assign) => assign
                .value
                .as_ref()
                .map_or(Ok(()), |value| self.assignment(std::slice::from_ref(&assign.target), value)),
            Stmt::AugAssign(assign) => self.augmented_assignment(assign),
            Stmt::Delete(delete) => delete.targets.iter().try_for_each(|target| self.delete(target)),
            Stmt::If(branch) => self.if_statement(branch),
            Stmt::While(repeat) => self.while_statement(repeat),
            Stmt::For(repeat) if repeat.is_async => {
                self.refuse(keyword(5), "`async`", "write a plain `for`").map(drop)
            }
            Stmt::For(repeat) => self.for_statement(repeat),
            Stmt::Break(_) | Stmt::Continue(_) => self.leave_loop(stmt),
            Stmt::Return(result) => self.return_statement(result.value.as_deref()),
            Stmt::FunctionDef(function) => self.definition(function),
            Stmt::Try(attempt) => self.try_statement(attempt),
            Stmt::Raise(raise) => self.raise(raise),
            Stmt::Assert(assert) => self.assert(assert),
            Stmt::ImportFrom(import)
                if self.current.code.role != Role::Module && import.names[0].name.as_str() == "*" =>
            {
                Err(self.syntax_error(stmt, "import * only allowed at module level"))
            }
            Stmt::Import(_) | Stmt::ImportFrom(_) => self.import(stmt),
            Stmt::Nonlocal(_) if self.current.code.role == Role::Module => {
                Err(self.syntax_error(stmt, "nonlocal declaration not allowed at module level"))
            }
            Stmt::Pass(_) | Stmt::Global(_) | Stmt::Nonlocal(_) => Ok(()),
            Stmt::ClassDef(class) => self.class_definition(class),
            Stmt::With(with) if with.is_async => {
                self.refuse(keyword(5), "`async`", "write a plain `with`").map(drop)
            }
            Stmt::With(with) => self.with_statement(&with.items, &with.body),
            Stmt::Match(statement) => self.match_statement(statement),
            Stmt::TypeAlias(alias) => {
                let annotation = ways_runtime::library::find("_types", "annotation");
                self.assign(&alias.name, Location::Constant(annotation.unwrap_or(Value::NONE)))
            }
            Stmt::IpyEscapeCommand(_) => Err(self.syntax_error(stmt, "invalid syntax")),
        }
    }

    fn if_statement(&mut self, branch: &StmtIf) -> Compiled {
        let others = branch.elif_else_clauses.iter().map(|clause| (clause.test.as_ref(), &clause.body[..]));
        let arms: Vec<_> = [(Some(&*branch.test), &branch.body[..])].into_iter().chain(others).collect();
        let after = self.current.label();
        // What is bound at the end of each arm that comes out at the bottom.
        let mut outcomes = Vec::new();
        for (index, &(test, body)) in arms.iter().enumerate() {
            let next = self.current.label();
            test.map_or(Ok(()), |test| self.jump_if(test, false, next))?;
            let before = self.current.bound.clone();
            self.statements(body)?;
            let bound = std::mem::replace(&mut self.current.bound, before);
            if !matches!(
                body.last(),
                Some(Stmt::Return(_) | Stmt::Raise(_) | Stmt::Break(_) | Stmt::Continue(_))
            ) {
                outcomes.push(bound);
                if index + 1 < arms.len() {
                    self.current.emit(Op::Jump { to: after });
                }
            }
            self.current.place_label(next);
        }
        self.current.place_label(after);
        if arms.last().is_some_and(|(test, _)| test.is_some()) {
            outcomes.push(self.current.bound.clone());
        }
        self.current.bound = outcomes.into_iter().reduce(|a, b| &a & &b).unwrap_or_default();
        Ok(())
    }

    fn while_statement(&mut self, repeat: &StmtWhile) -> Compiled {
        let (next, otherwise, after) = (self.current.label(), self.current.label(), self.current.label());
        self.current.place_label(next);
        self.jump_if(&repeat.test, false, otherwise)?;
        self.perhaps(|compiler| compiler.inside(Exit::Loop { next, after }, &repeat.body))?;
        self.current.emit(Op::Jump { to: next });
        self.current.place_label(otherwise);
        self.perhaps(|compiler| compiler.statements(&repeat.orelse))?;
        self.current.place_label(after);
        Ok(())
    }

    /// For `for turn in itertools.count(1):`, the variable, its first value and its step.
    fn as_counting(&mut self, repeat: &StmtFor) -> Option<(Reg, i64, i64)> {
        let (call, name) = (repeat.iter.as_call_expr()?, repeat.target.as_name_expr()?.id.as_str());
        let number = |argument: &Expr| argument.as_number_literal_expr()?.value.as_int()?.as_u8();
        let numbers = call.arguments.args.iter().map(number).collect::<Option<Vec<_>>>()?;
        let body = Bindings::of_body(&repeat.body);
        let is_counting = self.known_value(&call.func).and_then(|callee| self.library_name(callee))
            == Some("itertools.count")
            && call.arguments.keywords.is_empty()
            && numbers.len() <= 2
            && !body.names().contains(&name)
            && !body.deleted.contains(&name);
        let (first, step) = (numbers.first().copied().unwrap_or(0), numbers.get(1).copied().unwrap_or(1));
        Some((self.plain_register(&repeat.target).filter(|_| is_counting)?, first.into(), step.into()))
    }

    /// Counts with `+=`, so that the walk can carry the variable beside the state, which an iterator forbids.
    fn counting_loop(&mut self, repeat: &StmtFor, (dst, first, step): (Reg, i64, i64)) -> Compiled {
        let (next, after) = (self.current.label(), self.current.label());
        self.assign(&repeat.target, Location::Constant(Value::small(first - step)))?;
        self.current.place_label(next);
        let b = self.current.operand(Location::Constant(Value::small(step)));
        self.current.emit(Op::Add { in_place: false, dst, a: dst.into(), b });
        self.perhaps(|compiler| compiler.inside(Exit::Loop { next, after }, &repeat.body))?;
        self.current.emit(Op::Jump { to: next });
        self.perhaps(|compiler| compiler.statements(&repeat.orelse))?;
        self.current.place_label(after);
        Ok(())
    }

    fn for_statement(&mut self, repeat: &StmtFor) -> Compiled {
        if let Some(counting) = self.as_counting(repeat) {
            return self.counting_loop(repeat, counting);
        }
        let (iterable, after) = (self.iterable(&repeat.iter)?, self.current.label());
        let state = self.at(&*repeat.iter, |compiler| Ok(compiler.start_loop(iterable)))?;
        self.loop_into(state, &repeat.target, &repeat.iter, |compiler, next| {
            compiler.inside(Exit::Loop { next, after }, &repeat.body)
        })?;
        self.perhaps(|compiler| compiler.statements(&repeat.orelse))?;
        self.current.place_label(after);
        Ok(())
    }

    pub(super) fn inside(&mut self, exit: Exit, body: &[Stmt]) -> Compiled {
        self.current.exits.push(exit);
        self.statements(body)?;
        if let Some(Exit::Loop { .. }) = self.current.exits.pop() {
            self.gate_for(body);
        }
        Ok(())
    }

    /// Takes two registers for a loop's state, and gives the first.
    pub(super) fn start_loop(&mut self, iterable: Operand) -> Reg {
        let (state, _) = (self.current.temporary(), self.current.temporary());
        self.current.emit(Op::ForStart { state, iterable });
        state
    }

    /// Runs `body` with each item in `dst`. It is given the label of the next turn.
    pub(super) fn repeat(
        &mut self,
        state: Reg,
        dst: Reg,
        body: impl FnOnce(&mut Self, Label) -> Compiled,
    ) -> Compiled {
        let (start, next) = (self.current.label(), self.current.label());
        self.current.emit(Op::Jump { to: next });
        self.current.place_label(start);
        self.perhaps(|compiler| body(compiler, next))?;
        self.current.place_label(next);
        self.current.emit(Op::ForNext { dst, state, body: start });
        Ok(())
    }

    /// As [`Self::repeat`], with each item assigned to a target.
    pub(super) fn loop_into(
        &mut self,
        state: Reg,
        target: &Expr,
        iterable: &Expr,
        body: impl FnOnce(&mut Self, Label) -> Compiled,
    ) -> Compiled {
        let dst = self.plain_register(target).unwrap_or_else(|| self.current.temporary());
        let span = self.current.span;
        self.at(iterable, |compiler| {
            compiler.repeat(state, dst, |compiler, next| {
                compiler.assign(target, Location::Reg(dst))?;
                compiler.at(span, |compiler| body(compiler, next))
            })
        })
    }

    fn leave_loop(&mut self, stmt: &Stmt) -> Compiled {
        let innermost = self.current.exits.iter().enumerate().rev().find_map(|(depth, exit)| match *exit {
            Exit::Loop { next, after } => Some((depth, if stmt.is_break_stmt() { after } else { next })),
            _ => None,
        });
        let (depth, to) =
            innermost.ok_or_else(|| self.syntax_error(stmt, "'break' or 'continue' outside loop"))?;
        self.leave(depth, Op::Jump { to })
    }

    pub(super) fn return_statement(&mut self, value: Option<&Expr>) -> Compiled {
        if self.current.code.role == Role::Module || !self.current.classes.is_empty() {
            return Err(self.syntax_error(self.current.span, "'return' outside function"));
        }
        self.note_return(value);
        let mut result = match value {
            _ if self.current.code.gives_self => {
                self.load(&self.current.code.signature.names[0].clone(), None)?
            }
            Some(value) => self.expression(value, None)?,
            None => Location::Constant(Value::NONE),
        };
        if self
            .current
            .exits
            .iter()
            .any(|exit| matches!(exit, Exit::Finally { .. } | Exit::Managed { .. } | Exit::Naming(_)))
        {
            result = self.current.detached(result);
        }
        let src = self.current.operand(result);
        self.leave(0, Op::Return { src })
    }

    /// Runs each `finally` clause from the innermost exit out to `depth`, and then `jump`.
    fn leave(&mut self, depth: usize, jump: Op) -> Compiled {
        let (exits, inner_handler) = (self.current.exits.clone(), self.current.handler);
        while self.current.exits.len() > depth {
            match self.current.exits.pop() {
                Some(Exit::Finally { body, handler }) => {
                    self.current.handler = handler;
                    self.perhaps(|compiler| compiler.statements(&body))?;
                }
                Some(Exit::Managed { manager, handler }) => {
                    self.current.handler = handler;
                    self.call_special(manager, "__exit__", &[Operand::NONE; 3]);
                }
                Some(Exit::Naming(name)) => self.store(&name, Location::Constant(Value::UNBOUND))?,
                _ => {}
            }
        }
        self.current.emit(jump);
        (self.current.exits, self.current.handler) = (exits, inner_handler);
        Ok(())
    }
}
