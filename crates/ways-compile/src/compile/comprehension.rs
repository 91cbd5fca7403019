//! Comprehensions and generator expressions.
//!
//! A comprehension is a loop in its function's own frame. So is a generator expression or a `map` that goes
//! straight to a builtin: `sum(x * x for x in xs)` makes no generator, and its total is an ordinary register.

use ruff_python_ast::{Comprehension, Expr, ExprGenerator};
use ruff_text_size::{Ranged, TextRange};
use ways_runtime::ops::{BinaryOp, CompareOp};
use ways_runtime::{Kind, Value};

use super::bindings::Bindings;
use super::builder::Location;
use super::function::Head;
use super::names::Block;
use super::{Compiled, Compiler};
use crate::bytecode::{BuildKind, Inlined, Op, Operand, Reg, Role};

/// Items that can be made by a loop in place.
enum Stream<'e> {
    Generator(&'e ExprGenerator),
    Map { function: &'e Expr, items: &'e Expr },
}

impl Compiler<'_, '_> {
    /// A list, set or dict comprehension.
    pub(super) fn collect(
        &mut self,
        shape: BuildKind,
        clauses: &[Comprehension],
        item: &Expr,
        value: Option<&Expr>,
    ) -> Compiled<Location> {
        let target = self.start_building(shape);
        self.comprehension(clauses, None, &mut |compiler| {
            let item = compiler.operand(item)?;
            let value = value.map_or(Ok(Operand::NONE), |value| compiler.operand(value))?;
            compiler.current.emit(Op::Append { target, item, value });
            Ok(())
        })?;
        Ok(Location::Reg(target))
    }

    pub(super) fn generator_expression(
        &mut self,
        generator: &ExprGenerator,
        dst: Option<Reg>,
    ) -> Compiled<Location> {
        let top = self.current.top;
        let first = self.iterable(&generator.generators[0].iter)?;
        let first = self.call_builtin(top, None, "iter", &[first]);
        let first = self.current.operand(first);
        let (code, head) =
            (self.linker.reserve_code(), Head { parameters: None, bindings: Bindings::default() });
        self.compile_body(code, "<genexpr>", Role::Generator, generator.range(), Some(&head), |compiler| {
            compiler.current.span = generator.range();
            compiler.comprehension(&generator.generators, Some(Operand::from(0)), &mut |compiler| {
                let src = compiler.operand(&generator.elt)?;
                compiler.current.emit(Op::Yield { src });
                Ok(())
            })
        })?;
        let function = self.make_function(self.current.top, None, code, generator.range(), &[]);
        let (callee, arguments) = (self.current.operand(function), self.current.list(&[first]));
        Ok(self.current.emit_to(top, dst, |dst| Op::Call { dst, callee, arguments }))
    }

    /// An operand whose items are all about to be taken, so that a stream may as well be a list.
    pub(super) fn listed(&mut self, expr: &Expr) -> Compiled<Operand> {
        let Some(stream) = self.stream(expr) else { return self.iterable(expr) };
        let target = self.start_building(BuildKind::List);
        self.for_each(&stream, |compiler, item| {
            compiler.current.emit(Op::Append { target, item, value: Operand::NONE });
        })?;
        Ok(target.into())
    }

    /// `sum`, `prod`, `any`, `all`, `min` or `max` of a stream. `None` for any other call.
    pub(super) fn reduction(&mut self, name: &str, items: &Expr) -> Compiled<Option<Location>> {
        let start = match name {
            "sum" => Value::ZERO,
            "math.prod" => Value::ONE,
            "any" | "all" => Value::bool(name == "any"),
            "min" | "max" => Value::UNBOUND,
            _ => return Ok(None),
        };
        let Some(stream) = self.stream(items) else { return Ok(None) };
        let (dst, done) = (self.current.temporary(), self.current.label());
        let (a, unbound) = (Operand::from(dst), Operand::UNBOUND);
        self.current.move_to(dst, Location::Constant(start));
        self.for_each(&stream, |compiler, b| {
            let builder = &mut compiler.current;
            match name {
                "sum" => builder.emit(Op::Add { in_place: false, dst, a, b }),
                "math.prod" => {
                    builder.emit(Op::Binary { op: BinaryOp::Multiply, in_place: false, dst, a, b })
                }
                "any" | "all" => builder.emit(Op::JumpIf { expect: name == "any", a: b, to: done }),
                _ => {
                    let op = if name == "min" { CompareOp::Less } else { CompareOp::Greater };
                    let (take, leave) = (builder.label(), builder.label());
                    builder.emit(Op::JumpIfCompare {
                        op: CompareOp::Equal,
                        expect: true,
                        a,
                        b: unbound,
                        to: take,
                    });
                    builder.emit(Op::JumpIfCompare { op, expect: false, a: b, b: a, to: leave });
                    builder.place_label(take);
                    builder.emit(Op::Move { dst, src: b });
                    builder.place_label(leave);
                }
            }
        })?;
        if start.kind() == Kind::Bool {
            self.current.move_to(dst, Location::Constant(Value::bool(name == "all")));
        } else if start == Value::UNBOUND {
            self.current.emit(Op::JumpIfCompare {
                op: CompareOp::Equal,
                expect: false,
                a,
                b: unbound,
                to: done,
            });
            let name = self.text_operand(name);
            self.call_builtin(dst + 1, Some(dst), "_empty_extreme", &[name]);
        }
        self.current.place_label(done);
        Ok(Some(Location::Reg(dst)))
    }

    fn stream<'e>(&mut self, expr: &'e Expr) -> Option<Stream<'e>> {
        match expr {
            Expr::Generator(generator) => Some(Stream::Generator(generator)),
            Expr::Call(call) if call.arguments.keywords.is_empty() => {
                let callee = self.known_value(&call.func)?;
                match (self.library_name(callee)?, &call.arguments.args[..]) {
                    ("map", [function, items]) if !function.is_starred_expr() && !items.is_starred_expr() => {
                        Some(Stream::Map { function, items })
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn for_each(&mut self, stream: &Stream<'_>, mut body: impl FnMut(&mut Self, Operand)) -> Compiled {
        match *stream {
            Stream::Generator(generator) => {
                let top = self.current.top;
                let first = self.iterable(&generator.generators[0].iter)?;
                let start = self.current.here();
                self.comprehension(&generator.generators, Some(first), &mut |compiler| {
                    compiler.operand(&generator.elt).map(|item| body(compiler, item))
                })?;
                let pcs = start..self.current.here();
                self.current.code.inlined.push(Inlined { pcs, end: None });
                self.current.top = top;
                Ok(())
            }
            Stream::Map { function, items } => {
                let top = self.current.top;
                let (callee, iterable) = (self.operand(function)?, self.iterable(items)?);
                let (state, dst) = (self.start_loop(iterable), self.current.temporary());
                let start = self.current.here();
                self.repeat(state, dst, |compiler, _| {
                    let arguments = compiler.current.list(&[dst.into()]);
                    compiler.current.emit(match callee.constant().map(Value::kind) {
                        Some(Kind::Native) => Op::CallNative { dst, native: callee, arguments },
                        _ => Op::Call { dst, callee, arguments },
                    });
                    body(compiler, dst.into());
                    Ok(())
                })?;
                let end = self.current.here();
                self.current.code.inlined.push(Inlined { pcs: start..end, end: Some(end) });
                self.current.top = top;
                Ok(())
            }
        }
    }

    /// Runs `body` inside the loops, in a scope of their own. The first iterable belongs to the scope outside.
    fn comprehension(
        &mut self,
        clauses: &[Comprehension],
        first: Option<Operand>,
        body: &mut dyn FnMut(&mut Self) -> Compiled,
    ) -> Compiled {
        let (top, first_local) = (self.current.top, self.current.code.locals.len());
        let first = first.map_or_else(|| self.iterable(&clauses[0].iter), Ok)?;
        let place = TextRange::cover(clauses[0].target.range(), clauses[0].iter.range());
        self.current.blocks.push(Block { place, variables: Default::default() });
        let bound = self.current.bound.clone();
        for (index, clause) in clauses.iter().enumerate() {
            if clause.is_async {
                self.refuse(clause, "`async`", "write a plain `for`")?;
            }
            for name in Bindings::of_expression(&clause.target).names() {
                if self.current.blocks.last().is_some_and(|block| block.variables.contains_key(name)) {
                    continue;
                }
                let variable = self.declare(name);
                if variable.is_cell {
                    self.make_cell(name, variable.reg, Operand::UNBOUND);
                } else if index > 0 {
                    self.current.move_to(variable.reg, Location::Constant(Value::UNBOUND));
                }
            }
        }
        self.clauses(clauses, first, body)?;
        let here = self.current.here();
        self.current.code.locals[first_local..]
            .iter_mut()
            .for_each(|local| local.during.end = local.during.end.min(here));
        self.current.blocks.pop();
        (self.current.bound, self.current.top) = (bound, top);
        Ok(())
    }

    fn clauses(
        &mut self,
        clauses: &[Comprehension],
        iterable: Operand,
        body: &mut dyn FnMut(&mut Self) -> Compiled,
    ) -> Compiled {
        let (clause, inner) = (&clauses[0], &clauses[1..]);
        let state = self.at(&clause.iter, |compiler| Ok(compiler.start_loop(iterable)))?;
        self.loop_into(state, &clause.target, &clause.iter, |compiler, next| {
            clause.ifs.iter().try_for_each(|condition| compiler.jump_if(condition, false, next))?;
            match inner.first() {
                Some(clause) => {
                    compiler.iterable(&clause.iter).and_then(|items| compiler.clauses(inner, items, body))
                }
                None => body(compiler),
            }
        })
    }

    pub(super) fn yield_value(&mut self, expr: &Expr) -> Compiled<Location> {
        let top = self.current.top;
        if self.current.code.role != Role::Generator || self.current.blocks.len() > 1 {
            return Err(self.syntax_error(expr, "'yield' outside function, or inside a comprehension"));
        }
        self.note_yield(expr);
        if let Expr::YieldFrom(from) = expr {
            let iterable = self.iterable(&from.value)?;
            let (state, item) = (self.start_loop(iterable), self.current.temporary());
            self.repeat(state, item, |compiler, _| {
                compiler.current.emit(Op::Yield { src: item.into() });
                Ok(())
            })?;
            return Ok(self.current.emit_to(top, None, |dst| Op::Returned { dst, state }));
        }
        let value = expr.as_yield_expr().and_then(|single| single.value.as_deref());
        let src = value.map_or(Ok(Operand::NONE), |value| self.operand(value))?;
        self.current.emit(Op::Yield { src });
        self.current.top = top;
        Ok(Location::Constant(Value::NONE))
    }
}
