//! The `class` statement. Its body runs in the frame around it, and binds its names in a dict.

use hashbrown::HashSet;
use ruff_python_ast::visitor::{Visitor, walk_expr};
use ruff_python_ast::{Expr, ExprContext, Stmt, StmtClassDef};
use ruff_text_size::Ranged;
use ways_runtime::{ExceptionType, Value};

use super::bindings::Bindings;
use super::builder::Location;
use super::names::Block;
use super::survey::head_of;
use super::{Compiled, Compiler};
use crate::bytecode::{BuildKind, Op, Operand, Reg, Role};

/// The body of a class, while it is compiled.
pub(super) struct ClassBody {
    name: String,
    pub members: Reg,
    names: HashSet<String>,
    /// How many blocks there are at its own level. A comprehension inside it does not see its names.
    depth: usize,
}

/// Finds the attributes that a method sets on its first parameter.
struct FieldFinder<'a> {
    receiver: &'a str,
    found: Vec<&'a str>,
}

impl<'a> Visitor<'a> for FieldFinder<'a> {
    fn visit_expr(&mut self, expr: &'a Expr) {
        let is_receiver = |value: &Expr| value.as_name_expr().is_some_and(|name| name.id == self.receiver);
        if let Expr::Attribute(attribute) = expr
            && attribute.ctx == ExprContext::Store
            && is_receiver(&attribute.value)
        {
            self.found.push(&attribute.attr);
        }
        walk_expr(self, expr);
    }
}

/// The names that the body annotates, each with its annotation, but for those of class variables.
fn annotated(body: &[Stmt]) -> impl Iterator<Item = (&str, &Expr)> {
    let is_shared = |annotation: &Expr| match annotation.as_string_literal_expr() {
        Some(text) => text.value.to_str().contains("ClassVar"),
        None => head_of(annotation) == "ClassVar",
    };
    let all = body.iter().filter_map(Stmt::as_ann_assign_stmt).filter(move |it| !is_shared(&it.annotation));
    all.filter_map(|it| Some((it.target.as_name_expr()?.id.as_str(), &*it.annotation)))
}

/// The names that the class's objects have room for.
fn fields(body: &[Stmt]) -> Vec<&str> {
    let mut finder = FieldFinder { receiver: "", found: annotated(body).map(|(name, _)| name).collect() };
    for stmt in body {
        match stmt {
            Stmt::FunctionDef(method) if let Some(first) = method.parameters.iter().next() => {
                finder.receiver = first.name();
                finder.visit_body(&method.body);
            }
            Stmt::Assign(assign) if head_of(&assign.targets[0]) == "__slots__" => {
                let slots = match &*assign.value {
                    Expr::Tuple(tuple) => &tuple.elts[..],
                    Expr::List(list) => &list.elts,
                    other => std::slice::from_ref(other),
                };
                finder.found.extend(
                    slots.iter().filter_map(|slot| Some(slot.as_string_literal_expr()?.value.to_str())),
                );
            }
            _ => {}
        }
    }
    finder.found
}

impl Compiler<'_, '_> {
    pub(super) fn class_definition(&mut self, class: &StmtClassDef) -> Compiled {
        let keyword = class.keywords().iter().find(|keyword| head_of(&keyword.value) != "ABCMeta");
        let special = annotated(&class.body)
            .find(|(_, annotation)| matches!(head_of(annotation), "InitVar" | "KW_ONLY"));
        if let Some(keyword) = keyword {
            return self
                .refuse(keyword, "a metaclass, or any keyword of a class,", "use a decorator or a base class")
                .map(drop);
        } else if let Some((_, annotation)) = special {
            let what = format!("`{}`", head_of(annotation));
            return self
                .refuse(annotation, &what, "write `__init__` yourself, or use `field(kw_only=True)`")
                .map(drop);
        }
        let decorators = self.operands(class.decorator_list.iter().map(|decorator| &decorator.expression))?;
        let bases = self.display(BuildKind::Tuple, class.bases(), None)?;
        let (bases, full_name) = (self.current.operand(bases), self.full_name(&class.name));
        let outer_name = std::mem::replace(&mut self.class_name, class.name.to_string());

        let first_local = self.current.code.locals.len();
        self.current.blocks.push(Block { place: class.range(), variables: Default::default() });
        let own = self.declare("__class__");
        if own.is_cell {
            self.make_cell("__class__", own.reg, Operand::UNBOUND);
        }
        let members = self.class_body(class)?;
        let (top, layout) = (self.current.top, self.layout(class));
        let arguments = [self.text_operand(&full_name), bases, members.into(), layout[0], layout[1]];
        let made = self.at(&class.name, |compiler| Ok(compiler.call_prelude(top, "_class", &arguments)))?;
        self.store("__class__", made)?;
        let here = self.current.here();
        self.current.code.locals[first_local].during.end = here;
        self.current.blocks.pop();
        self.class_name = outer_name;

        let arguments = [
            self.current.operand(made),
            Operand::of_constant(Value::bool(!class.keywords().is_empty())).unwrap_or(Operand::NONE),
        ];
        let made =
            self.at(&class.name, |compiler| Ok(compiler.call_prelude(top, "_announced", &arguments)))?;
        let value = self.decorated(top, made, &decorators, &class.decorator_list)?;
        self.store(&class.name, value)
    }

    /// Gives the register of its dict.
    fn class_body(&mut self, class: &StmtClassDef) -> Compiled<Reg> {
        let (members, bindings) = (self.start_building(BuildKind::Dict), Bindings::of_body(&class.body));
        let is_outer =
            |name: &&str| bindings.globals.iter().chain(&bindings.nonlocals).any(|it| it.as_str() == *name);
        let names = bindings.names().into_iter().filter(|name| !is_outer(name)).map(str::to_owned).collect();
        let depth = self.current.blocks.len();
        self.current.classes.push(ClassBody { name: class.name.to_string(), members, names, depth });
        self.statements(&class.body)?;
        self.current.classes.pop();
        Ok(members)
    }

    /// A tuple of the fields, each followed by its number among the cells, and one of the annotated names.
    fn layout(&mut self, class: &StmtClassDef) -> [Operand; 2] {
        let mut pairs = Vec::new();
        // An exception needs the last.
        for name in fields(&class.body).into_iter().chain(["args"]) {
            let attribute = self.assigned_attribute(name);
            let program = &mut self.linker.program;
            pairs.extend([program.attributes[attribute as usize].text, Value::size(program.cells.len())]);
            program.cells.push(format!("{}.{name}", class.name));
        }
        let annotated = Vec::from_iter(annotated(&class.body).map(|(name, _)| self.attribute(name)));
        let names =
            annotated.into_iter().map(|it| self.linker.program.attributes[it as usize].text).collect();
        [pairs, names].map(|items| {
            let tuple = self.linker.heap.tuple(&items);
            self.current.operand(Location::Constant(self.linker.heap.share(tuple, 0)))
        })
    }

    fn full_name(&self, name: &str) -> String {
        let mut parts =
            Vec::from_iter(self.namespace.module.map(|module| self.linker.program.modules[module].name()));
        for builder in self.enclosing.iter().skip(1).chain([&self.current]) {
            if builder.code.role != Role::Module {
                parts.extend([builder.code.name.as_str(), "<locals>"]);
            }
            parts.extend(builder.classes.iter().map(|class| class.name.as_str()));
        }
        format!("{}.{name}", parts.join("."))
    }

    /// A name that starts with two underscores is its class's own.
    fn mangled(&self, name: &str) -> String {
        let class = self.class_name.trim_start_matches('_');
        let is_private = name.starts_with("__") && !name.ends_with("__") && !class.is_empty();
        if is_private { format!("_{class}{name}") } else { name.to_owned() }
    }

    pub(super) fn attribute(&mut self, name: &str) -> u32 {
        let (plain, own) = (self.linker.attribute(name), self.linker.attribute(&self.mangled(name)));
        let attributes = &mut self.linker.program.attributes;
        attributes[own as usize].is_member |= attributes[plain as usize].is_member;
        own
    }

    pub(super) fn assigned_attribute(&mut self, name: &str) -> u32 {
        let attribute = self.attribute(name);
        self.linker.program.attributes[attribute as usize].is_assigned = true;
        attribute
    }

    /// The dict of the class whose body binds this name here.
    pub(super) fn class_that_binds(&self, name: &str) -> Option<Reg> {
        let class = self.current.classes.last()?;
        (class.depth == self.current.blocks.len() && class.names.contains(name)).then_some(class.members)
    }

    fn member_key(&mut self, name: &str) -> Operand {
        let attribute = self.attribute(name);
        self.current.operand(Location::Constant(self.linker.program.attributes[attribute as usize].text))
    }

    /// Until the body has bound it, the name means what it does outside.
    pub(super) fn load_member(&mut self, members: Reg, name: &str) -> Compiled<Location> {
        let (dst, outside, after) = (self.current.temporary(), self.current.label(), self.current.label());
        let (container, key) = (members.into(), self.member_key(name));
        self.current.emit(Op::In { dst, item: key, container });
        self.current.emit(Op::JumpIf { expect: false, a: dst.into(), to: outside });
        self.current.emit(Op::GetItem { dst, container, key });
        self.current.emit(Op::Jump { to: after });
        self.current.place_label(outside);
        let value = self.perhaps(|compiler| compiler.load_variable(name, Some(dst)))?;
        self.current.move_to(dst, value);
        self.current.place_label(after);
        self.current.top = dst + 1;
        Ok(Location::Reg(dst))
    }

    pub(super) fn store_member(&mut self, members: Reg, name: &str, value: Location) {
        let (container, key) = (members.into(), self.member_key(name));
        let op = match value {
            Location::Constant(Value::UNBOUND) => Op::DeleteItem { container, key },
            _ => Op::SetItem { container, key, value: self.current.operand(value) },
        };
        self.current.emit(op);
    }

    /// `super()` is `super(__class__, self)`.
    pub(super) fn bare_super(&mut self, dst: Option<Reg>) -> Compiled<Location> {
        let (top, first) = (self.current.top, self.current.code.signature.names.first().cloned());
        let has_class =
            self.own_variable("__class__").is_some() || self.outer_variable("__class__").is_some();
        let Some(receiver) = first.filter(|name| !name.is_empty() && has_class) else {
            let error = self.error(ExceptionType::RuntimeError, self.current.span, "super(): no arguments");
            return self.fail_when_reached(
                &error.help("outside a method, write `super(Class, self)`".to_owned()),
                false,
            );
        };
        let arguments =
            [self.load("__class__", None)?, self.load(&receiver, None)?].map(|it| self.current.operand(it));
        Ok(self.call_builtin(top, dst, "super", &arguments))
    }
}
