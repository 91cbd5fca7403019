//! Calls. Where the callee is known, `choose` and `require` become instructions of their own.

use ruff_python_ast::{BoolOp, Expr, ExprCall, UnaryOp};
use ways_runtime::library::{Native, find};
use ways_runtime::{Kind, Value};

use super::builder::Location;
use super::{Compiled, Compiler};
use crate::bytecode::{BuildKind, Intrinsic, ListId, Op, Operand, PickKind, Reg};

/// A call with more arguments passes them in a list, so that it needs few registers.
const MOST_ARGUMENTS: usize = 500;

/// Whether the value is certainly `True` or `False`.
fn is_boolean(expr: &Expr) -> bool {
    match expr {
        Expr::Compare(_) | Expr::BooleanLiteral(_) => true,
        Expr::UnaryOp(unary) => unary.op == UnaryOp::Not,
        Expr::BoolOp(boolean) => boolean.values.iter().all(is_boolean),
        _ => false,
    }
}

/// Whether it makes no difference if the expression is evaluated before or after a generator runs.
fn is_inert(expr: &Expr) -> bool {
    expr.is_literal_expr()
        || expr.as_lambda_expr().is_some_and(|lambda| {
            lambda
                .parameters
                .as_ref()
                .is_none_or(|all| all.iter().all(|parameter| parameter.default().is_none()))
        })
}

impl Compiler<'_, '_> {
    pub(super) fn call(&mut self, call: &ExprCall, dst: Option<Reg>) -> Compiled<Location> {
        let (top, arguments) = (self.current.top, &call.arguments);
        self.note_call(&call.func, &arguments.args);
        if arguments.len() > MOST_ARGUMENTS
            || arguments.args.iter().any(Expr::is_starred_expr)
            || arguments.keywords.iter().any(|keyword| keyword.arg.is_none())
        {
            return self.spread_call(call, dst);
        }
        if self.is_prelude() && call.func.as_name_expr().is_some_and(|name| name.id == "__part__") {
            let given = self.operands(arguments.args.iter())?;
            let (options, weights) = (given[0], given.get(1).copied().unwrap_or(Operand::NONE));
            let kind = PickKind::Part;
            return Ok(self.current.emit_to(top, dst, |dst| Op::Pick { kind, dst, options, weights }));
        }
        if let Some(which) = self.intrinsic(&call.func) {
            let arguments = self.arguments(call, None, false)?;
            return Ok(self.current.emit_to(top, dst, |dst| Op::Intrinsic { which, dst, arguments }));
        }
        let known = self.known_value(&call.func);
        if let Some(place) = self.decision(known, arguments, dst)? {
            return Ok(place);
        }
        if let (Some(callee), true) = (known, arguments.keywords.is_empty())
            && let Some(place) = self.inlined_call(callee, &arguments.args, dst)?
        {
            return Ok(place);
        }
        if let (Expr::Attribute(method), None) = (&*call.func, known) {
            let is_join = method.attr.as_str() == "join" && method.value.is_string_literal_expr();
            let receiver = self.operand(&method.value)?;
            let (attribute, arguments) =
                (self.attribute(&method.attr), self.arguments(call, Some(receiver), is_join)?);
            return Ok(self.current.emit_to(top, dst, |dst| Op::CallMethod { dst, attribute, arguments }));
        }
        let native = known.filter(|callee| callee.kind() == Kind::Native).map(Native::of);
        let callee = self.operand(&call.func)?;
        let list = self.arguments(call, None, native.is_some_and(|native| native.facts.lists_first))?;
        if let Some(value) = native
            .filter(|_| arguments.keywords.is_empty())
            .and_then(|native| self.constant_call(native, list))
        {
            return Ok(Location::Constant(value));
        }
        Ok(self.current.emit_to(top, dst, |dst| match native {
            Some(_) if arguments.keywords.is_empty() => {
                Op::CallNative { dst, native: callee, arguments: list }
            }
            _ => Op::Call { dst, callee, arguments: list },
        }))
    }

    /// The value of a call such as `ord("A")` or `range(10)`.
    fn constant_call(&mut self, native: &Native, arguments: ListId) -> Option<Value> {
        let arguments = self.current.code.list(arguments).iter().map(|argument| argument.constant());
        let arguments = arguments.collect::<Option<Vec<_>>>().filter(|_| native.facts.is_foldable)?;
        let value = native.call(self.linker.heap, &arguments).ok()?;
        Some(self.linker.heap.share(value, 0))
    }

    pub(super) fn call_builtin(
        &mut self,
        top: Reg,
        dst: Option<Reg>,
        name: &str,
        arguments: &[Operand],
    ) -> Location {
        let native = self
            .current
            .operand(Location::Constant(find("", name).expect("the compiler names real natives")));
        let arguments = self.current.list(arguments);
        self.current.emit_to(top, dst, |dst| Op::CallNative { dst, native, arguments })
    }

    pub(super) fn call_prelude(&mut self, top: Reg, name: &str, arguments: &[Operand]) -> Location {
        let callee = self.current.operand(Location::Constant(self.linker.program.prelude_function(name)));
        let arguments = self.current.list(arguments);
        self.current.emit_to(top, None, |dst| Op::Call { dst, callee, arguments })
    }

    fn arguments(&mut self, call: &ExprCall, receiver: Option<Operand>, is_eager: bool) -> Compiled<ListId> {
        let ruff_python_ast::Arguments { args, keywords, .. } = &call.arguments;
        let is_eager = is_eager && args.len() == 1 && keywords.iter().all(|keyword| is_inert(&keyword.value));
        let mut operands = Vec::from_iter(receiver);
        for argument in args {
            operands.push(if is_eager { self.listed(argument)? } else { self.operand(argument)? });
        }
        let mut names = Vec::new();
        for (index, keyword) in keywords.iter().enumerate() {
            let name = keyword.arg.as_ref().map_or("", |name| name.as_str());
            if keywords[..index]
                .iter()
                .any(|earlier| earlier.arg.as_ref().is_some_and(|other| other.as_str() == name))
            {
                return Err(self.syntax_error(keyword, format!("keyword argument repeated: {name}")));
            }
            names.push(self.text_constant(name));
            operands.push(self.operand(&keyword.value)?);
        }
        Ok(self.current.arguments(&operands, &names))
    }

    fn spread_call(&mut self, call: &ExprCall, dst: Option<Reg>) -> Compiled<Location> {
        let top = self.current.top;
        let callee = self.operand(&call.func)?;
        let mut parts = vec![self.growing_list(&call.arguments.args)?.into()];
        for keyword in &call.arguments.keywords {
            let (first, value) = (self.current.top, self.operand(&keyword.value)?);
            let dict = match &keyword.arg {
                Some(name) => {
                    let name = self.text_operand(name);
                    self.build(first, None, BuildKind::Dict, &[name, value])
                }
                None => self.call_builtin(first, None, "dict", &[value]),
            };
            parts.push(self.current.operand(dict));
        }
        let parts = self.current.list(&parts);
        let value = self.current.emit_to(top, dst, |dst| Op::CallSpread { dst, callee, parts });
        // This marks `require(*conditions)` as a clue.
        if self.known_value(&call.func).and_then(|callee| self.library_name(callee)) == Some("require") {
            self.require(&[])?;
        }
        Ok(value)
    }

    fn intrinsic(&self, callee: &Expr) -> Option<Intrinsic> {
        Some(match callee.as_name_expr().filter(|_| self.is_prelude())?.id.as_str() {
            "__puzzle__" => Intrinsic::Puzzle,
            "__up_to__" => Intrinsic::UpTo,
            "__ask__" => Intrinsic::Ask,
            "__parse__" => Intrinsic::Parse,
            "__look_up__" => Intrinsic::LookUp,
            "__recall__" => Intrinsic::Recall,
            "__remember__" => Intrinsic::Remember,
            _ => return None,
        })
    }

    /// The name of a native or of one of the prelude's functions.
    pub(super) fn library_name(&self, callee: Value) -> Option<&'static str> {
        if callee.kind() == Kind::Native {
            return Some(Native::of(callee).name);
        }
        let is_callee =
            |name: &&str| self.linker.program.prelude.get(*name).is_some_and(|&(_, value)| value == callee);
        ["choose", "chance", "require", "map", "puzzle", "eval"].into_iter().find(is_callee)
    }

    fn inlined_call(
        &mut self,
        callee: Value,
        arguments: &[Expr],
        dst: Option<Reg>,
    ) -> Compiled<Option<Location>> {
        let top = self.current.top;
        Ok(Some(match (self.library_name(callee), arguments) {
            (Some(word @ ("choose" | "chance")), [options]) => {
                let kind = if word == "choose" { PickKind::Choose } else { PickKind::Chance };
                let (options, weights) = (self.listed(options)?, Operand::NONE);
                self.current.emit_to(top, dst, |dst| Op::Pick { kind, dst, options, weights })
            }
            (Some("chance"), [options, weights]) => {
                let (options, weights) = (self.iterable(options)?, self.iterable(weights)?);
                self.current.emit_to(top, dst, |dst| Op::Pick {
                    kind: PickKind::Chance,
                    dst,
                    options,
                    weights,
                })
            }
            (Some("require"), conditions) => {
                self.require(conditions)?;
                self.current.top = top;
                Location::Constant(Value::NONE)
            }
            (Some("super"), []) => self.bare_super(dst)?,
            (Some("eval"), [text]) => self.evaluation(text)?,
            (Some(name), [items]) => return self.reduction(name, items),
            _ => return Ok(None),
        }))
    }

    /// A single condition drops the run as soon as it is known to fail. Several are all evaluated first,
    /// because a later one may pick, or raise an exception that the puzzle catches.
    fn require(&mut self, conditions: &[Expr]) -> Compiled {
        let (by_jumps, by_value) = match conditions {
            [condition] if is_boolean(condition) => (conditions, &[][..]),
            [Expr::BoolOp(all)] if all.op == BoolOp::And => all.values.split_at(all.values.len() - 1),
            _ => (&[][..], conditions),
        };
        let (failed, held) = (self.current.label(), self.current.label());
        if let Some((last, others)) = by_jumps.split_last() {
            others.iter().try_for_each(|condition| self.jump_if(condition, false, failed))?;
            self.jump_if(last, true, held)?;
            self.current.place_label(failed);
            self.current.emit(Op::Drop);
            self.current.place_label(held);
        }
        let conditions = self.operands(by_value)?;
        let conditions = self.current.list(&conditions);
        self.current.emit(Op::Require { conditions });
        Ok(())
    }
}
