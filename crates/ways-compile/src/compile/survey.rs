//! A first look at a whole file: which parts of the prelude it needs, and what it may do with objects.

use ruff_python_ast::visitor::{Visitor, walk_expr, walk_stmt};
use ruff_python_ast::{Alias, CmpOp, Expr, ExprContext, Operator, Stmt};
use ways_runtime::classes::is_hook_name;
use ways_runtime::prelude;

use super::bindings::Bindings;
use super::{Compiled, Linker};

/// The special methods whose values are sure to be new, or are not the instruction's own.
const NO_OPERATORS: &str = "__eq__ __ne__ __lt__ __le__ __gt__ __ge__ __hash__ __repr__ __str__ __format__ __bool__ \
    __len__ __contains__ __iter__ __next__ __call__ __enter__ __exit__ __setitem__ __delitem__";

#[derive(Default)]
struct Survey<'a> {
    needs_objects: bool,
    names: Vec<&'a str>,
    members: Vec<&'a str>,
    assigned: Vec<&'a str>,
    enums: Vec<&'a str>,
    /// The two sides of each `is`.
    identities: Vec<[&'a Expr; 2]>,
}

/// The last name in `a.b.c`, `a.b[c]` or `a.b(c)`.
pub(super) fn head_of(expr: &Expr) -> &str {
    match expr {
        Expr::Name(name) => &name.id,
        Expr::Attribute(attribute) => &attribute.attr,
        Expr::Subscript(subscript) => head_of(&subscript.value),
        Expr::Call(call) => head_of(&call.func),
        _ => "",
    }
}

impl<'a> Visitor<'a> for Survey<'a> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        match stmt {
            Stmt::ClassDef(class) => {
                self.members.extend(Bindings::of_body(&class.body).names());
                self.enums.extend(
                    class
                        .bases()
                        .iter()
                        .any(|it| head_of(it).ends_with("Enum"))
                        .then_some(class.name.as_str()),
                );
            }
            Stmt::AugAssign(assign) => self.needs_objects |= assign.op == Operator::MatMult,
            _ => {}
        }
        self.needs_objects |= matches!(stmt, Stmt::ClassDef(_) | Stmt::Match(_));
        walk_stmt(self, stmt);
    }

    fn visit_alias(&mut self, alias: &'a Alias) {
        self.names.push(&alias.name);
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Name(name) => self.names.push(&name.id),
            Expr::Attribute(attribute) if attribute.ctx == ExprContext::Load => {
                self.names.push(&attribute.attr)
            }
            Expr::Attribute(attribute) => self.assigned.push(&attribute.attr),
            Expr::BinOp(binary) => self.needs_objects |= binary.op == Operator::MatMult,
            Expr::Compare(compare) => {
                let lefts = [&*compare.left].into_iter().chain(&compare.comparators);
                let links = lefts.zip(&compare.comparators).zip(&compare.ops);
                let identities = links.filter(|(_, op)| matches!(op, CmpOp::Is | CmpOp::IsNot));
                self.identities.extend(identities.map(|((left, right), _)| [left, right]));
            }
            _ => {}
        }
        walk_expr(self, expr);
    }
}

impl Survey<'_> {
    fn has_any(&self, names: &[&str]) -> bool {
        self.names.iter().any(|name| names.contains(name))
    }

    /// Whether the expression cannot be a frozen dataclass.
    fn is_no_struct(&self, expr: &Expr) -> bool {
        let is_enum =
            |owner: &Expr| owner.as_name_expr().is_some_and(|name| self.enums.contains(&name.id.as_str()));
        expr.is_literal_expr()
            || expr.as_attribute_expr().is_some_and(|attribute| is_enum(&attribute.value))
            || matches!(head_of(expr), "type" | "__class__" | "NotImplemented")
    }

    fn tells_identities(&self) -> bool {
        self.has_any(&["is_", "is_not", "__setattr__", "cached_property", "eval"])
            || self.identities.iter().any(|sides| !sides.iter().any(|side| self.is_no_struct(side)))
    }
}

impl Linker<'_> {
    pub(super) fn prepare_for(&mut self, body: &[Stmt], is_library: bool) -> Compiled {
        let mut survey = Survey::default();
        survey.visit_body(body);
        let special = || survey.members.iter().chain(&survey.assigned).filter(|name| is_hook_name(name));
        let usage = &mut self.heap.usage;
        usage.has_hooks |= special().next().is_some();
        usage.hashes_as_python |= special().any(|&name| name == "__hash__");
        usage.may_decline |= survey.has_any(&["NotImplemented"]);
        usage.tells_identities |= !is_library && survey.tells_identities();
        self.program.has_operators |=
            special().any(|name| !NO_OPERATORS.split(' ').any(|other| other == *name));
        for (names, are_members) in [(&survey.members, true), (&survey.assigned, false)] {
            for name in names {
                let attribute = self.attribute(name) as usize;
                let attribute = &mut self.program.attributes[attribute];
                *if are_members { &mut attribute.is_member } else { &mut attribute.is_assigned } = true;
            }
        }
        let needs_objects =
            survey.needs_objects || !survey.assigned.is_empty() || survey.has_any(&["object", "setattr"]);
        let wanted = [(needs_objects, prelude::OBJECTS), (survey.has_any(&["eval"]), prelude::EVAL)];
        self.compile_prelude(&Vec::from_iter(wanted.iter().filter(|it| it.0).map(|it| it.1)))
    }
}
