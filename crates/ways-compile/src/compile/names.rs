//! Resolves a name to a register, a cell, a global or a constant, and loads and stores it.
//!
//! A global that only ever means one thing from the library (`sum`, or `choose` after its import) is a
//! constant. That is what lets the compiler turn `require(a < b)` into a jump.

use hashbrown::{HashMap, HashSet};
use ruff_python_ast::Expr;
use ruff_text_size::TextRange;
use ways_runtime::{Kind, Value};

use super::builder::Location;
use super::{Compiled, Compiler};
use crate::bytecode::{Global, Local, Module, Op, Operand, Pc, Reg};
use crate::library;

/// The top level of a file.
pub(super) struct Namespace {
    /// `None` for the prelude.
    pub module: Option<usize>,
    /// Each name that the file binds, with its value if all its bindings are the same import.
    pub bound: HashMap<String, Option<Value>>,
    /// Known only if the program uses `random`.
    pub rebound_by_calls: HashSet<String>,
}

impl Namespace {
    pub fn new(module: Option<usize>) -> Namespace {
        Namespace { module, bound: HashMap::new(), rebound_by_calls: HashSet::new() }
    }
}

/// The scope of a function or of a comprehension, known by its place in the file.
pub(super) struct Block {
    pub place: TextRange,
    pub variables: HashMap<String, Variable>,
}

#[derive(Clone, Copy)]
pub(super) struct Variable {
    pub reg: Reg,
    pub is_cell: bool,
}

/// What inner functions were found to capture. It outlasts the attempt that found it.
#[derive(Default)]
pub(super) struct Captures {
    /// The variables that must live in cells, by the place of their scope.
    cells: HashSet<(TextRange, String)>,
    /// The outer variables that each function uses.
    pub free: HashMap<TextRange, Vec<String>>,
    /// The functions whose current attempt did not know all that.
    pub stale: HashSet<TextRange>,
}

enum Meaning {
    Variable(Variable),
    Global(u32),
    Constant(Value),
}

impl Compiler<'_, '_> {
    /// Gives a variable of the innermost block a register.
    pub(super) fn declare(&mut self, name: &str) -> Variable {
        let builder = &mut self.current;
        let reg = builder.temporary();
        builder.code.locals.push(Local { name: name.to_owned(), reg, during: builder.here()..Pc::MAX });
        let block = builder.blocks.last_mut().expect("a function has a block");
        let variable =
            Variable { reg, is_cell: self.captures.cells.contains(&(block.place, name.to_owned())) };
        block.variables.insert(name.to_owned(), variable);
        variable
    }

    /// Puts a variable that inner functions capture into a new cell.
    pub(super) fn make_cell(&mut self, name: &str, dst: Reg, src: Operand) {
        let cells = &mut self.linker.program.cells;
        cells.push(name.to_owned());
        self.current.emit(Op::NewCell { dst, src, variable: cells.len() as u32 - 1 });
    }

    pub(super) fn own_variable(&self, name: &str) -> Option<Variable> {
        self.current.blocks.iter().rev().find_map(|block| block.variables.get(name).copied())
    }

    /// The enclosing function that has this variable, and the place of its scope there.
    pub(super) fn outer_variable(&self, name: &str) -> Option<(usize, TextRange)> {
        if self.current.globals.contains(name) {
            return None;
        }
        for (level, builder) in self.enclosing.iter().enumerate().rev() {
            if let Some(block) = builder.blocks.iter().rev().find(|block| block.variables.contains_key(name))
            {
                return Some((level, block.place));
            } else if builder.globals.contains(name) {
                break;
            }
        }
        None
    }

    fn meaning(&mut self, name: &str) -> Compiled<Meaning> {
        if let Some(variable) = self.own_variable(name) {
            return Ok(Meaning::Variable(variable));
        }
        if let Some((level, place)) = self.outer_variable(name) {
            self.note_capture(name, level, place);
            // This attempt is now stale, so any register will do.
            return Ok(Meaning::Variable(Variable { reg: 0, is_cell: true }));
        }
        if let Some(value) = self.fixed_global(name) {
            return Ok(Meaning::Constant(value));
        }

        Ok(Meaning::Global(self.global(name)?))
    }

    fn note_capture(&mut self, name: &str, level: usize, place: TextRange) {
        if self.captures.cells.insert((place, name.to_owned())) {
            self.captures.stale.insert(self.enclosing[level].blocks[0].place);
        }
        for builder in self.enclosing[level + 1..].iter().chain([&self.current]) {
            let free = self.captures.free.entry(builder.blocks[0].place).or_default();
            if !free.iter().any(|known| known == name) {
                free.push(name.to_owned());
            }
            self.captures.stale.insert(builder.blocks[0].place);
        }
    }

    fn fixed_global(&mut self, name: &str) -> Option<Value> {
        match (self.namespace.bound.get(name), self.namespace.module) {
            (Some(&value), _) => value,
            (None, None) => library::prelude_name(&self.linker.program, name),
            (None, Some(_)) if self.is_library && name != "__name__" => {
                library::prelude_name(&self.linker.program, name)
            }
            (None, Some(module)) if name == "__name__" => {
                let name = self.linker.program.modules[module].name().to_owned();
                Some(self.text_constant(&name))
            }
            (None, Some(_)) => library::builtin(&self.linker.program, name),
        }
    }

    /// The slot of one of the file's globals.
    pub(super) fn global(&mut self, name: &str) -> Compiled<u32> {
        let Some(module) = self.namespace.module else {
            return Err(self.syntax_error(self.current.span, format!("the prelude has no `{name}`")));
        };
        let program = &mut self.linker.program;
        let builtin = library::builtin(program, name);
        let Module::File { globals, .. } = &mut program.modules[module] else {
            unreachable!("a file is compiled")
        };
        Ok(*globals.entry_ref(name).or_insert_with(|| {
            program.globals.push(Global { name: name.to_owned(), module, builtin, bound_at: None });
            program.globals.len() as u32 - 1
        }))
    }

    /// The value of a name or a module's attribute, if it is known now. It emits nothing.
    pub(super) fn known_value(&mut self, expr: &Expr) -> Option<Value> {
        match expr {
            Expr::Name(name)
                if self.own_variable(&name.id).is_none()
                    && self.outer_variable(&name.id).is_none()
                    && self.class_that_binds(&name.id).is_none() =>
            {
                self.fixed_global(&name.id)
            }
            Expr::Attribute(attribute) if attribute.value.is_name_expr() => {
                let module =
                    self.known_value(&attribute.value).filter(|value| value.kind() == Kind::Module)?;
                self.library_member(module.payload() as usize, &attribute.attr)
            }
            _ => None,
        }
    }

    pub(super) fn load(&mut self, name: &str, dst: Option<Reg>) -> Compiled<Location> {
        match self.class_that_binds(name) {
            Some(members) => self.load_member(members, name),
            None => self.load_variable(name, dst),
        }
    }

    pub(super) fn load_variable(&mut self, name: &str, dst: Option<Reg>) -> Compiled<Location> {
        let meaning = self.meaning(name)?;
        if let (Meaning::Global(_), Some(instead)) = (&meaning, super::refusal_of_builtin(name))
            && !self.namespace.bound.contains_key(name)
        {
            return self.refuse(self.current.span, &format!("`{name}`"), instead);
        }
        let builder = &mut self.current;
        Ok(match meaning {
            Meaning::Constant(value) => Location::Constant(value),
            Meaning::Global(global) => {
                builder.emit_to(builder.top, dst, |dst| Op::LoadGlobal { dst, global })
            }
            Meaning::Variable(Variable { reg: cell, is_cell: true }) => {
                builder.emit_to(builder.top, dst, |dst| Op::LoadCell { dst, cell })
            }
            Meaning::Variable(Variable { reg, .. }) => {
                if !builder.bound.contains(reg.into()) || builder.deleted.contains(name) {
                    builder.emit(Op::CheckBound { reg });
                }
                let place = Location::Reg(reg);
                if builder.reassigned_inline.contains(name) { builder.detached(place) } else { place }
            }
        })
    }

    /// The register of a target that is a plain local variable, so that a value can be computed straight into it.
    pub(super) fn plain_register(&self, target: &Expr) -> Option<Reg> {
        let name = &target.as_name_expr()?.id;
        self.own_variable(name)
            .filter(|variable| !variable.is_cell && self.class_that_binds(name).is_none())
            .map(|variable| variable.reg)
    }

    pub(super) fn store(&mut self, name: &str, value: Location) -> Compiled {
        let top = self.current.top;
        self.current.imported.remove(name);
        if let Some(members) = self.class_that_binds(name) {
            self.store_member(members, name, value);
            self.current.top = top;
            return Ok(());
        }
        match self.meaning(name)? {
            Meaning::Variable(Variable { reg, is_cell: false }) => {
                self.current.move_to(reg, value);
                self.current.mark_bound(reg);
            }
            Meaning::Variable(Variable { reg: cell, .. }) => {
                let src = self.current.operand(value);
                self.current.emit(Op::StoreCell { cell, src });
            }
            // A constant is stored too, for other files to import.
            Meaning::Global(_) | Meaning::Constant(_) => {
                let (global, src) = (self.global(name)?, self.current.operand(value));
                self.current.emit(Op::StoreGlobal { global, src });
            }
        }
        self.current.top = top;
        Ok(())
    }
}
