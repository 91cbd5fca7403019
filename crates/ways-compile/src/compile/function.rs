//! Functions: their parameters, their variables, and the instruction that makes one.

use ruff_python_ast::Decorator;
use std::cell::Cell;
use std::sync::Arc;

use ruff_python_ast::{Expr, ExprLambda, Parameters, StmtFunctionDef};
use ruff_text_size::{Ranged, TextRange};
use ways_runtime::library::{Native, find};
use ways_runtime::objects::FUNCTION_CELLS;
use ways_runtime::{ExceptionType, Heap, Kind, Value};

use super::bindings::Bindings;
use super::builder::{Builder, Location};
use super::literal::literal;
use super::names::{Block, Variable};
use super::{Compiled, Compiler, span};
use crate::bytecode::{CodeId, Op, Operand, Reg, Role, Signature};
use crate::{Diagnostic, SourceFile, library};

/// What a function's body needs besides its statements.
pub(super) struct Head<'a> {
    pub parameters: Option<&'a Parameters>,
    pub bindings: Bindings<'a>,
}

fn defaults(parameters: Option<&Parameters>) -> impl Iterator<Item = &Expr> {
    parameters
        .into_iter()
        .flat_map(|all| all.iter_non_variadic_params().filter_map(|one| one.default.as_deref()))
}

/// A function of the prelude, made in the shared space.
pub(super) fn constant_function(
    heap: &mut Heap,
    file: &Arc<SourceFile>,
    function: &StmtFunctionDef,
    code: CodeId,
) -> Compiled<Value> {
    let mut payload = vec![Value::size(code as usize), heap.str(&function.name)];
    for default in defaults(Some(&function.parameters)) {
        let value =
            if default.is_ellipsis_literal_expr() { Some(library::OMITTED) } else { literal(heap, default) };
        let not_constant =
            || Diagnostic::new(ExceptionType::SyntaxError, "not a literal").at(span(file, default), "");
        payload.push(value.ok_or_else(not_constant)?);
    }
    let function = heap.make(Kind::Function, 0, &payload);
    Ok(heap.share(function, 0))
}

impl Compiler<'_, '_> {
    pub(super) fn definition(&mut self, function: &StmtFunctionDef) -> Compiled {
        if function.is_async {
            return self.refuse(&function.name, "`async`", "write a plain `def`").map(drop);
        }
        let decorators = function.decorator_list.iter().map(|decorator| self.operand(&decorator.expression));
        let decorators = decorators.collect::<Compiled<Vec<_>>>()?;
        let top = self.current.top;
        let code = self.linker.reserve_code();
        let defaults = self.operands(defaults(Some(&function.parameters)))?;
        self.compile_definition(function, code)?;
        // Another decorator may stand between `@puzzle` and the function, and hide it.
        let is_marked =
            decorators.iter().any(|it| it.constant().and_then(|it| self.library_name(it)) == Some("puzzle"));
        let code = self.linker.program.code(code).marked.filter(|_| is_marked).unwrap_or(code);
        let value = self.make_function(top, None, code, function.range(), &defaults);
        let value = self.decorated(top, value, &decorators, &function.decorator_list)?;
        self.store(&function.name, value)
    }

    pub(super) fn decorated(
        &mut self,
        top: Reg,
        mut value: Location,
        callees: &[Operand],
        decorators: &[Decorator],
    ) -> Compiled<Location> {
        for (&callee, decorator) in callees.iter().zip(decorators).rev() {
            let argument = self.current.operand(value);
            let arguments = self.current.list(&[argument]);
            value = self.at(decorator, |compiler| {
                Ok(compiler.current.emit_to(top, None, |dst| Op::Call { dst, callee, arguments }))
            })?;
        }
        Ok(value)
    }

    pub(super) fn compile_definition(&mut self, function: &StmtFunctionDef, code: CodeId) -> Compiled {
        let mut head =
            Head { parameters: Some(&function.parameters), bindings: Bindings::of_body(&function.body) };
        let parameters: Vec<&str> = function.parameters.iter().map(|it| it.name().as_str()).collect();
        let decks = self.decks(&function.body, &parameters, &head.bindings);
        head.bindings.assigned.extend(decks.iter().map(|deck| (deck.name, deck.place)));
        let role = match function.name.as_str() {
            _ if head.bindings.yields => Role::Generator,
            "_cached" if self.is_prelude() => Role::Cached,
            name if self.is_prelude()
                && ["_drain", "_deal_", "_settle"].iter().any(|it| name.starts_with(it)) =>
            {
                Role::Drain
            }
            _ => Role::Function,
        };
        let has_mark = |mark: &str| {
            let mut names = function.decorator_list.iter().filter_map(|it| it.expression.as_name_expr());
            self.is_prelude() && names.any(|name| name.id == mark)
        };
        let (is_resumable, is_endless) = (has_mark("__resumable__"), has_mark("__endless__"));
        let initialises = self.class_that_binds(&function.name).is_some()
            && matches!(function.name.as_str(), "__init__" | "__post_init__")
            && function.decorator_list.is_empty()
            && role == Role::Function
            && function.parameters.args.len() + function.parameters.posonlyargs.len() > 0
            && !head.bindings.names().contains(&parameters[0]);
        let gives_self = initialises && function.name.as_str() == "__init__" && !head.bindings.returns_value;
        let findings = Cell::default();
        self.compile_body(code, &function.name, role, function.range(), Some(&head), |compiler| {
            (compiler.current.code.is_resumable, compiler.current.code.is_endless) =
                (is_resumable, is_endless);
            (compiler.current.code.initialises, compiler.current.code.gives_self) = (initialises, gives_self);
            decks.iter().try_for_each(|deck| compiler.own_deck(deck))?;
            compiler.gate_for(&function.body);
            compiler.statements(&function.body)?;
            if gives_self {
                compiler.return_statement(None)?;
            }
            findings.set(std::mem::take(&mut compiler.current.findings));
            Ok(())
        })?;
        if !self.is_prelude() {
            self.add_marked_code(function, code, findings.into_inner());
        } else if self.linker.program.prelude.get(function.name.as_str()).is_some_and(|it| it.0 == "random") {
            self.linker.program.codes[code as usize].twin = find("_random", &function.name).map(Native::of);
        }
        Ok(())
    }

    pub(super) fn lambda(&mut self, lambda: &ExprLambda, dst: Option<Reg>) -> Compiled<Location> {
        let top = self.current.top;
        let head = Head {
            parameters: lambda.parameters.as_deref(),
            bindings: Bindings::of_expression(&lambda.body),
        };
        let role = if head.bindings.yields { Role::Generator } else { Role::Function };
        let (code, defaults) = (self.linker.reserve_code(), self.operands(defaults(head.parameters))?);
        self.compile_body(code, "<lambda>", role, lambda.range(), Some(&head), |compiler| {
            let src = compiler.operand(&lambda.body)?;
            compiler.current.emit(Op::Return { src });
            Ok(())
        })?;
        Ok(self.make_function(top, dst, code, lambda.range(), &defaults))
    }

    pub(super) fn make_function(
        &mut self,
        top: Reg,
        dst: Option<Reg>,
        code: CodeId,
        place: TextRange,
        defaults: &[Operand],
    ) -> Location {
        let name = self.linker.program.code(code).name.clone();
        let name = Location::Constant(self.text_constant(&name));
        let mut parts = vec![self.current.operand(name)];
        // A variable is missing here only in an attempt that is stale.
        let cells = self.captures.free.get(&place).into_iter().flatten().map(|name| self.own_variable(name));
        parts.extend(cells.map(|cell| cell.map_or(Operand::NONE, |cell| cell.reg.into())));
        parts.extend(defaults);
        let parts = self.current.list(&parts);
        self.current.emit_to(top, dst, |dst| Op::MakeFunction { dst, code, parts })
    }

    /// Compiles a body into the reserved code `id`, as often as it takes to know what is captured.
    pub(super) fn compile_body(
        &mut self,
        id: CodeId,
        name: &str,
        role: Role,
        place: TextRange,
        head: Option<&Head<'_>>,
        body: impl Fn(&mut Self) -> Compiled,
    ) -> Compiled {
        let codes = self.linker.program.codes.len();
        loop {
            let mut builder = Builder::default();
            (builder.code.name, builder.code.role, builder.code.module) =
                (name.to_owned(), role, self.namespace.module);
            builder.code.id = id;
            builder.blocks.push(Block { place, variables: Default::default() });
            builder.span = TextRange::empty(place.start());
            self.enclosing.push(std::mem::replace(&mut self.current, builder));
            let compiled =
                head.map_or(Ok(()), |head| self.declare_variables(head, place)).and_then(|()| body(self));
            let mut builder = std::mem::replace(&mut self.current, self.enclosing.pop().unwrap_or_default());
            compiled?;
            if self.captures.stale.remove(&place) {
                self.linker.program.codes.early.truncate(codes);
                continue;
            }
            builder.emit(Op::Return { src: Operand::NONE });
            builder.code.registers += usize::from(role == Role::Generator);
            self.linker.program.codes[id as usize] = builder.finish();
            return Ok(());
        }
    }

    fn declare_variables(&mut self, head: &Head<'_>, place: TextRange) -> Compiled {
        let bindings = &head.bindings;
        let free = self.captures.free.get(&place).cloned().unwrap_or_default();
        self.current.globals = bindings.globals.iter().map(|name| name.to_string()).collect();
        self.current.deleted = bindings.deleted.iter().map(|name| name.to_string()).collect();
        self.current.reassigned_inline = bindings.inline.iter().map(|name| name.to_string()).collect();
        if let Some(name) = bindings.nonlocals.iter().find(|name| self.outer_variable(name).is_none()) {
            return Err(self.syntax_error(*name, format!("no binding for nonlocal '{name}' found")));
        }

        let mut declared = Vec::new();
        match head.parameters {
            Some(parameters) => self.declare_parameters(parameters, free.len(), &mut declared)?,
            // A generator expression takes its first iterable as a nameless parameter.
            None if self.current.code.name == "<genexpr>" => {
                self.current.temporary();
                let names = vec![String::new()];
                self.current.code.signature =
                    Signature { names, positional: 1, defaults: vec![None], ..Signature::default() };
            }
            None => {}
        }
        for name in &free {
            let reg = self.declare(name).reg;
            self.current.blocks[0].variables.insert(name.clone(), Variable { reg, is_cell: true });
        }
        for name in bindings.names() {
            let is_outer =
                bindings.globals.iter().chain(&bindings.nonlocals).any(|outer| outer.as_str() == name);
            if !is_outer && self.own_variable(name).is_none() {
                declared.push((name, self.at(place, |compiler| Ok(compiler.declare(name)))?));
            }
        }
        for (name, variable) in declared.into_iter().filter(|(_, variable)| variable.is_cell) {
            let is_parameter = self.current.bound.contains(variable.reg.into());
            self.make_cell(
                name,
                variable.reg,
                if is_parameter { variable.reg.into() } else { Operand::UNBOUND },
            );
        }

        let code = &mut self.current.code;
        let is_plain = code.signature.registers() == code.signature.positional;
        code.plain_arity = is_plain.then_some(code.signature.positional);
        (code.captures, code.variables) = (free.len(), self.current.top.into());
        Ok(())
    }

    fn declare_parameters<'p>(
        &mut self,
        parameters: &'p Parameters,
        captures: usize,
        declared: &mut Vec<(&'p str, Variable)>,
    ) -> Compiled {
        let named = || parameters.iter_non_variadic_params();
        let variadic =
            [&parameters.vararg, &parameters.kwarg].into_iter().flatten().map(|parameter| &**parameter);
        for parameter in named().map(|parameter| &parameter.parameter).chain(variadic) {
            let name = parameter.name.as_str();
            if self.own_variable(name).is_some() {
                return Err(self
                    .syntax_error(parameter, format!("duplicate argument '{name}' in function definition")));
            } else if self.current.globals.contains(name) {
                return Err(self.syntax_error(parameter, format!("name '{name}' is parameter and global")));
            }
            let variable = self.at(parameter, |compiler| Ok(compiler.declare(name)))?;
            self.current.mark_bound(variable.reg);
            declared.push((name, variable));
        }
        let mut fields = FUNCTION_CELLS + captures..;
        self.current.code.signature = Signature {
            names: named().map(|parameter| parameter.name().to_string()).collect(),
            positional_only: parameters.posonlyargs.len(),
            positional: parameters.posonlyargs.len() + parameters.args.len(),
            has_rest: parameters.vararg.is_some(),
            has_keywords: parameters.kwarg.is_some(),
            defaults: named()
                .map(|parameter| parameter.default.as_ref().and_then(|_| fields.next()))
                .collect(),
        };
        Ok(())
    }
}
