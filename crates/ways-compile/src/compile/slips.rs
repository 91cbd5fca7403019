//! Finds the slips that Python lets pass, and that would give a puzzle a plausible but wrong answer.
//!
//! ```python
//! pet != "dog"                       # rules nothing out
//! require(pet == "cat" or "fish")    # always holds
//! ```
//!
//! They are errors only in a function marked `@puzzle`, and that is not known until the top level runs. So a
//! function with a slip gets a second [`Code`], which raises it, and which `@puzzle` puts in place of the first.

use ruff_python_ast::{BoolOp, CmpOp, Expr, Stmt, StmtFunctionDef, UnaryOp};
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::Compiler;
use crate::bytecode::{Code, CodeId, Op, Pc, Role, Slip, SlipKind};

/// What the text of a function shows.
#[derive(Default)]
pub(super) struct Findings {
    /// The first slip that needs no run to show it.
    written: Option<Slip>,
    /// Whether some `return` has an expression, and whether one is other than `None`.
    has_result: bool,
    has_value: bool,
}

fn is_constant(expr: &Expr) -> bool {
    match expr {
        Expr::UnaryOp(unary) => is_constant(&unary.operand),
        Expr::BinOp(binary) => is_constant(&binary.left) && is_constant(&binary.right),
        Expr::Tuple(tuple) => tuple.elts.iter().all(is_constant),
        Expr::List(list) => list.elts.iter().all(is_constant),
        Expr::Set(set) => set.elts.iter().all(is_constant),
        _ => expr.is_literal_expr(),
    }
}

/// The operands of an `or`, however it is bracketed. Anything else is its own only one.
fn alternatives(expr: &Expr) -> Vec<&Expr> {
    let (mut found, mut waiting) = (Vec::new(), vec![expr]);
    while let Some(expr) = waiting.pop() {
        match expr {
            Expr::BoolOp(either) if either.op == BoolOp::Or => waiting.extend(either.values.iter().rev()),
            _ => found.push(expr),
        }
    }
    found
}

impl Compiler<'_, '_> {
    pub(super) fn note_return(&mut self, value: Option<&Expr>) {
        self.current.findings.has_result |= value.is_some();
        self.current.findings.has_value |= value.is_some_and(|value| !value.is_none_literal_expr());
    }

    pub(super) fn note_yield(&mut self, expr: &Expr) {
        let help = "write `return` for the result of one way, and `x = choose(options)` in place of the loop";
        let slip = Slip { kind: SlipKind::Yield, bytes: expr.range().into(), help: help.to_owned() };
        self.current.findings.written.get_or_insert(slip);
    }

    /// Looks at an expression whose value is thrown away.
    pub(super) fn note_statement(&mut self, expr: &Expr) {
        if self.is_clue(expr) {
            let help = format!("to make it a clue, write `require({})`", self.quoted(expr, "..."));
            let slip = Slip { kind: SlipKind::BareClue, bytes: expr.range().into(), help };
            // A helper may compare only to see whether that raises an exception.
            self.note(slip, self.current.handler.is_none());
        }
    }

    fn is_clue(&mut self, expr: &Expr) -> bool {
        match expr {
            Expr::Compare(_) => true,
            Expr::UnaryOp(unary) => unary.op == UnaryOp::Not && self.is_clue(&unary.operand),
            // The earlier operands may guard a last one that does something.
            Expr::BoolOp(boolean) => boolean.values.last().is_some_and(|last| self.is_clue(last)),
            Expr::Tuple(tuple) => tuple.elts.iter().any(|item| self.is_clue(item)),
            Expr::Call(call) => self.word(&call.func) == Some("ways.distinct"),
            _ => false,
        }
    }

    pub(super) fn note_call(&mut self, callee: &Expr, arguments: &[Expr]) {
        for condition in arguments.iter().filter(|argument| argument.is_bool_op_expr()) {
            let alternatives = alternatives(condition);
            if let Some(constant) = alternatives[1..].iter().find(|other| is_constant(other))
                && self.word(callee) == Some("require")
            {
                let help = self.as_membership(&alternatives).map_or_else(
                    || "each side of `or` needs a whole test, as in `x == 1 or x == 2`".to_owned(),
                    |test| format!("write `{test}`"),
                );
                self.note(Slip { kind: SlipKind::OrConstant, bytes: constant.range().into(), help }, true);
            }
        }
    }

    /// `x in (1, 2)` for `x == 1 or 2`.
    fn as_membership(&self, alternatives: &[&Expr]) -> Option<String> {
        let (first, others) = (alternatives[0].as_compare_expr()?, &alternatives[1..]);
        let relation = match first.ops[..] {
            [CmpOp::Eq] => "in",
            [CmpOp::NotEq] => "not in",
            _ => return None,
        };
        others.iter().all(|other| is_constant(other)).then_some(())?;
        let values = first.comparators.iter().chain(others.iter().copied());
        let values: Vec<_> = values.map(|value| self.quoted(value, "...")).collect();
        Some(format!("{} {relation} ({})", self.quoted(&first.left, "x"), values.join(", ")))
    }

    /// The text of an expression, if it fits in a line of help.
    fn quoted<'t>(&'t self, expr: &Expr, otherwise: &'t str) -> &'t str {
        let text = &self.file.text[expr.range()];
        if text.len() > 60 || text.contains('\n') { otherwise } else { text }
    }

    /// The name that the library has for a callee, also where a function imports it for itself.
    fn word(&mut self, callee: &Expr) -> Option<&'static str> {
        let value = self.known_value(callee).or_else(|| match callee {
            Expr::Attribute(attribute) => {
                let module = self.imported_here(&attribute.value)?;
                let is_module = module.kind() == ways_runtime::Kind::Module;
                self.library_member(is_module.then(|| module.payload() as usize)?, &attribute.attr)
            }
            _ => self.imported_here(callee),
        })?;
        self.library_name(value)
    }

    fn imported_here(&self, expr: &Expr) -> Option<ways_runtime::Value> {
        let name = expr.as_name_expr()?.id.as_str();
        let owner = match self.own_variable(name) {
            Some(_) => &self.current,
            None => &self.enclosing[self.outer_variable(name)?.0],
        };
        owner.imported.get(name).copied()
    }

    /// A slip in an inner function may also count against those around it.
    fn note(&mut self, slip: Slip, counts_outside: bool) {
        let outer = self.enclosing.iter_mut().filter(|_| counts_outside);
        for builder in outer.chain([&mut self.current]) {
            builder.findings.written.get_or_insert_with(|| slip.clone());
        }
    }

    /// Adds the code that a function has once it is marked, if that differs.
    pub(super) fn add_marked_code(&mut self, function: &StmtFunctionDef, id: CodeId, findings: Findings) {
        let Some(slip) = self.slip_of(function, self.linker.program.code(id), findings) else { return };
        let marked_id = self.linker.reserve_code();
        let codes = &mut self.linker.program.codes;
        let plain = &codes[id as usize];
        let mut marked = Code {
            id: marked_id,
            role: Role::Function,
            flow: Default::default(),
            feeding: Default::default(),
            ..plain.clone()
        };
        // A slip in the text is raised at the start, so that it shows even if no run gets to its line.
        let raised_at = match slip.kind {
            SlipKind::NoResult => None,
            SlipKind::End => Some(marked.ops.len() - 1),
            SlipKind::Yield | SlipKind::BareClue | SlipKind::OrConstant => Some(0),
        };
        if let Some(pc) = raised_at {
            (marked.ops[pc], marked.spans[pc]) = (Op::SLIP, slip.bytes.clone());
        }
        marked.slip = Some(slip);
        codes[marked_id as usize] = marked;
        codes[id as usize].marked = Some(marked_id);
    }

    fn slip_of(&self, function: &StmtFunctionDef, code: &Code, findings: Findings) -> Option<Slip> {
        if findings.written.is_some() {
            return findings.written;
        } else if !findings.has_result {
            let help = "end it with `return` and what you want to see, or ask for its `count`".to_owned();
            return Some(Slip { kind: SlipKind::NoResult, bytes: function.name.range().into(), help });
        }
        let last = function.body.last().filter(|last| findings.has_value && !last.is_return_stmt())?;
        code.flow().region(code, 0, None).pcs.contains(&(code.ops.len() as Pc - 1)).then_some(())?;
        let help = "to rule the run out, write `require(...)` in place of the `if`, or `require(False)` at the end; \
            to keep it, `return` its result";
        Some(Slip { kind: SlipKind::End, bytes: self.first_line(last).into(), help: help.to_owned() })
    }

    fn first_line(&self, stmt: &Stmt) -> TextRange {
        let line = self.file.text[stmt.range()].lines().next().unwrap_or_default();
        TextRange::at(stmt.start(), TextSize::of(line))
    }
}
