//! Finds the names that a function or a file binds, before any of it is compiled.

use ruff_python_ast::Pattern;
use ruff_python_ast::visitor::walk_pattern;
use ruff_python_ast::visitor::{Visitor, walk_except_handler, walk_expr, walk_stmt};
use ruff_python_ast::{Comprehension, ExceptHandler, Expr, ExprContext, Identifier, Stmt};
use ruff_text_size::{Ranged, TextRange};

#[derive(Default)]
pub(super) struct Bindings<'a> {
    /// Each binding other than an import, in the order of the source.
    pub assigned: Vec<(&'a str, TextRange)>,
    pub imports: Vec<&'a Stmt>,
    pub globals: Vec<&'a Identifier>,
    pub nonlocals: Vec<&'a Identifier>,
    pub deleted: Vec<&'a str>,
    /// The targets of `:=`.
    pub inline: Vec<&'a str>,
    /// The bodies of the functions and classes that it defines directly.
    pub functions: Vec<&'a [Stmt]>,
    pub yields: bool,
    pub returns_value: bool,
}

impl<'a> Bindings<'a> {
    pub fn of_body(body: &'a [Stmt]) -> Bindings<'a> {
        let mut bindings = Bindings::default();
        bindings.visit_body(body);
        bindings
    }

    pub fn of_expression(expr: &'a Expr) -> Bindings<'a> {
        let mut bindings = Bindings::default();
        bindings.visit_expr(expr);
        bindings
    }

    pub fn of_pattern(pattern: &'a Pattern) -> Bindings<'a> {
        let mut bindings = Bindings::default();
        bindings.visit_pattern(pattern);
        bindings
    }

    /// Every name that is bound, imports included.
    pub fn names(&self) -> Vec<&'a str> {
        let aliases = self.imports.iter().flat_map(|import| match import {
            Stmt::Import(import) => import.names.as_slice(),
            Stmt::ImportFrom(import) => import.names.as_slice(),
            _ => &[],
        });
        let imported = aliases
            .filter_map(|alias| alias.asname.as_ref().unwrap_or(&alias.name).as_str().split('.').next());
        self.assigned.iter().map(|&(name, _)| name).chain(imported).collect()
    }
}

impl<'a> Visitor<'a> for Bindings<'a> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        match stmt {
            Stmt::FunctionDef(function) => {
                self.assigned.push((function.name.as_str(), function.name.range()));
                self.functions.push(&function.body);
                function.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
                self.visit_parameters(&function.parameters);
            }
            Stmt::ClassDef(class) => {
                self.assigned.push((class.name.as_str(), class.name.range()));
                self.functions.push(&class.body);
                class.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
            }
            Stmt::TypeAlias(alias) => self.visit_expr(&alias.name),
            Stmt::Import(_) | Stmt::ImportFrom(_) => self.imports.push(stmt),
            Stmt::Global(global) => self.globals.extend(&global.names),
            Stmt::Nonlocal(nonlocal) => self.nonlocals.extend(&nonlocal.names),
            _ => {
                self.returns_value |= stmt.as_return_stmt().is_some_and(|it| it.value.is_some());
                walk_stmt(self, stmt);
            }
        }
    }

    fn visit_annotation(&mut self, _: &'a Expr) {}

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Name(name) if name.ctx != ExprContext::Load => {
                self.assigned.push((name.id.as_str(), name.range()));
                self.deleted.extend((name.ctx == ExprContext::Del).then_some(name.id.as_str()));
            }
            Expr::Named(named) => {
                self.inline.extend(named.target.as_name_expr().map(|name| name.id.as_str()))
            }
            Expr::Yield(_) | Expr::YieldFrom(_) => self.yields = true,
            Expr::Lambda(lambda) => {
                return lambda.parameters.iter().for_each(|all| self.visit_parameters(all));
            }
            _ => {}
        }
        walk_expr(self, expr);
    }

    /// A comprehension's targets are its own, but `:=` inside it binds outside.
    fn visit_comprehension(&mut self, comprehension: &'a Comprehension) {
        self.visit_expr(&comprehension.iter);
        comprehension.ifs.iter().for_each(|condition| self.visit_expr(condition));
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        let name = match pattern {
            Pattern::MatchAs(named) => named.name.as_ref(),
            Pattern::MatchStar(star) => star.name.as_ref(),
            Pattern::MatchMapping(mapping) => mapping.rest.as_ref(),
            _ => None,
        };
        self.assigned.extend(name.map(|name| (name.as_str(), name.range())));
        walk_pattern(self, pattern);
    }

    fn visit_except_handler(&mut self, handler: &'a ExceptHandler) {
        let ExceptHandler::ExceptHandler(clause) = handler;
        if let Some(name) = &clause.name {
            self.assigned.push((name.as_str(), name.range()));
            self.deleted.push(name.as_str());
        }
        walk_except_handler(self, handler);
    }
}
