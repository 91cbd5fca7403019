//! Makes a global that a function shuffles a variable of that function. The machine's `decks.rs` says why.

use hashbrown::HashSet;
use ruff_python_ast::visitor::{Visitor, walk_expr, walk_stmt};
use ruff_python_ast::{Expr, ExprContext, Stmt};
use ruff_text_size::{Ranged, TextRange};
use ways_runtime::Value;

use super::bindings::Bindings;
use super::builder::Location;
use super::{Compiled, Compiler};
use crate::bytecode::Op;

pub(super) struct Deck<'a> {
    pub name: &'a str,
    pub place: TextRange,
    /// Whether the function shuffles it before any other use.
    starts_shuffled: bool,
    /// Whether, besides, only its items can leave the function.
    is_self_contained: bool,
}

/// What some code does with plain names.
#[derive(Default)]
struct Uses<'a> {
    all: Vec<&'a str>,
    /// Those that are not just indexed, sliced or looped over, there and then.
    loose: Vec<&'a str>,
    /// The statements that call something on one name: the callee, and the name.
    calls: Vec<(&'a Expr, &'a str, TextRange)>,
    /// How many functions and generators the code being visited is inside.
    depth: usize,
}

impl<'a> Uses<'a> {
    /// Notes a name of which only items are taken. Says whether it was one.
    fn takes_items(&mut self, expr: &'a Expr) -> bool {
        let name = expr.as_name_expr().filter(|_| self.depth == 0);
        name.map(|name| self.all.push(name.id.as_str())).is_some()
    }
}

impl<'a> Visitor<'a> for Uses<'a> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        if let Some(call) =
            stmt.as_expr_stmt().and_then(|it| it.value.as_call_expr()).filter(|_| self.depth == 0)
            && let ([Expr::Name(name)], []) = (&call.arguments.args[..], &call.arguments.keywords[..])
        {
            self.calls.push((&call.func, name.id.as_str(), stmt.range()));
        }
        match stmt {
            Stmt::For(each) if self.takes_items(&each.iter) => {
                self.visit_expr(&each.target);
                self.visit_body(&each.body);
                self.visit_body(&each.orelse);
            }
            _ => {
                self.depth += usize::from(stmt.is_function_def_stmt());
                walk_stmt(self, stmt);
                self.depth -= usize::from(stmt.is_function_def_stmt());
            }
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Subscript(item) if item.ctx == ExprContext::Load && self.takes_items(&item.value) => {
                self.visit_expr(&item.slice)
            }
            Expr::Name(name) => {
                [&mut self.all, &mut self.loose].into_iter().for_each(|it| it.push(name.id.as_str()))
            }
            _ => {
                let is_later = usize::from(matches!(expr, Expr::Lambda(_) | Expr::Generator(_)));
                self.depth += is_later;
                walk_expr(self, expr);
                self.depth -= is_later;
            }
        }
    }
}

fn uses(body: &[Stmt]) -> Uses<'_> {
    let mut uses = Uses::default();
    uses.visit_body(body);
    uses
}

/// The globals that a call may bind again. A function that the file never names is not called from inside it.
fn rebound_by_calls(file: &[Stmt]) -> HashSet<String> {
    let named = uses(file).all;
    let is_named =
        |stmt: &&Stmt| stmt.as_function_def_stmt().is_none_or(|it| named.contains(&it.name.as_str()));
    let mut bodies: Vec<&[Stmt]> = file.iter().filter(is_named).map(std::slice::from_ref).collect();
    let mut rebound = HashSet::new();
    while let Some(body) = bodies.pop() {
        let bindings = Bindings::of_body(body);
        rebound.extend(bindings.globals.iter().map(|name| name.to_string()));
        bodies.extend(bindings.functions);
    }
    rebound
}

impl Compiler<'_, '_> {
    /// Call this once the file's imports are known.
    pub(super) fn prepare_decks(&mut self, file: &[Stmt]) {
        if self.linker.program.prelude.contains_key("shuffle") {
            self.linker.heap.dice.is_imported = true;
            self.namespace.rebound_by_calls = rebound_by_calls(file);
        }
    }

    /// The globals that a function of the top level shuffles.
    pub(super) fn decks<'a>(
        &mut self,
        body: &'a [Stmt],
        parameters: &[&str],
        bindings: &Bindings<'_>,
    ) -> Vec<Deck<'a>> {
        let shuffle = self.linker.program.prelude.get("shuffle").map(|&(_, function)| function);
        if shuffle.is_none() || self.is_prelude() || self.enclosing.len() != 1 || bindings.yields {
            return Vec::new();
        }
        let (all, own, mut decks) = (uses(body), bindings.names(), Vec::<Deck<'a>>::new());
        let is_own = |name: &str| own.contains(&name) || parameters.contains(&name);
        for &(callee, name, place) in &all.calls {
            let callee_name = callee.as_attribute_expr().map_or(callee, |it| &it.value).as_name_expr();
            let is_plain_global = self.namespace.bound.get(name) == Some(&None)
                && !self.namespace.rebound_by_calls.contains(name)
                && !bindings.globals.iter().any(|global| global.as_str() == name);
            if !is_plain_global
                || is_own(name)
                || callee_name.is_none_or(|it| is_own(&it.id))
                || self.known_value(callee) != shuffle
                || decks.iter().any(|deck| deck.name == name)
            {
                continue;
            }
            let first = body.iter().find(|&stmt| uses(std::slice::from_ref(stmt)).all.contains(&name));
            let starts_shuffled = first.is_some_and(|first| first.range() == place);
            let is_self_contained =
                starts_shuffled && all.loose.iter().filter(|&&it| it == name).count() == 1;
            decks.push(Deck { name, place, starts_shuffled, is_self_contained });
        }
        decks
    }

    pub(super) fn own_deck(&mut self, deck: &Deck<'_>) -> Compiled {
        self.at(deck.place, |compiler| {
            let (top, global) = (compiler.current.top, compiler.global(deck.name)?);
            let loaded = compiler.current.emit_to(top, None, |dst| Op::LoadGlobal { dst, global });
            let facts =
                [deck.is_self_contained, deck.starts_shuffled].map(|it| Location::Constant(Value::bool(it)));
            let arguments = [loaded, facts[0], facts[1]].map(|place| compiler.current.operand(place));
            let own = compiler.call_builtin(top, None, "_own_deck", &arguments);
            compiler.store(deck.name, own)?;
            compiler.current.top = top;
            Ok(())
        })
    }
}
