//! What code may do, with all that it can get hold of, told without running it.
//!
//! Code can call only the functions that it can reach, through its operands, its globals and their cells. So if
//! none of those picks, the code cannot, and there is no need to know which of them it calls. The walk and the
//! tracer both rest on this search, and each reads its answer in its own way.

use std::ops::Range;
use ways_runtime::classes::Nature;
use ways_runtime::library::Gives;

use hashbrown::HashSet;
use ways_compile::bytecode::{Code, CodeId, Does, Module, Op, Pc};
use ways_compile::library::{MODULES, OMITTED, is_changer};
use ways_runtime::library::Native;
use ways_runtime::{Kind, Value};

use super::Machine;

/// One step further.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Lead {
    Value(Value),
    Code(CodeId),
}

impl<'p> Machine<'p> {
    /// All that these, and whatever they lead to, may do. It stops once it has found any of `enough`. Whether
    /// they end is a question for [`Machine::values_end`].
    ///
    /// `look_inside` adds what a value holds, and says what else the caller knows that it does.
    pub fn effects_of(
        &self,
        mut waiting: Vec<Lead>,
        enough: Does,
        mut look_inside: impl FnMut(Value, &mut Vec<Lead>) -> Does,
    ) -> Does {
        let (mut all, mut seen) = (Does::empty(), HashSet::new());
        while let Some(lead) = waiting.pop().filter(|_| !all.intersects(enough)) {
            all |= match lead {
                Lead::Value(value) if value.is_small() || value.is_short_str() => continue,
                _ if !seen.insert(lead) => continue,
                Lead::Value(value) => {
                    look_inside(value, &mut waiting) | self.effects_of_value(value, &mut waiting)
                }
                Lead::Code(id) => {
                    let code = self.program.code(id);
                    self.effects_of_instructions(code, 0..code.ops.len() as Pc, &mut waiting)
                }
            };
        }
        all
    }

    fn effects_of_value(&self, value: Value, waiting: &mut Vec<Lead>) -> Does {
        self.leads_of_value(value, |lead| waiting.push(lead));
        let mut does = Does::empty();
        if let Some(Module::Library(name)) = self.module_of(value) {
            let module = MODULES.iter().find(|module| module.name == *name);
            does.set(Does::PICKS, module.is_none_or(|module| module.picks));
            does.set(Does::CHANGES, module.is_none_or(|module| module.changes));
            return does | Does::KEEPS_STATE;
        }
        does.set(Does::CHANGES, value.kind() == Kind::Native && Native::of(value).facts.may_change());
        does.set(
            Does::HAS_HOOKS,
            value.is(Kind::Class) && self.heap.nature(value).contains(Nature::HAS_CODE),
        );
        does.set(Does::KEEPS_STATE, matches!(value.kind(), Kind::Generator | Kind::Iterator));
        does
    }

    /// What the instructions do themselves. What they can reach is added to `waiting`.
    pub fn effects_of_instructions(&self, code: &Code, pcs: Range<Pc>, waiting: &mut Vec<Lead>) -> Does {
        let mut does = Does::empty();
        for &op in &code.ops[pcs.start as usize..pcs.end as usize] {
            self.leads_of_instruction(code, op, |lead| waiting.push(lead));
            does |= op.effects(self.program, code).does;
        }
        if code.changes_others(self.program, pcs) {
            let is_private = code.module.is_none() && !is_changer(self.program, code);
            does |= if is_private { Does::KEEPS_STATE } else { Does::CHANGES };
        }
        does
    }

    /// What an instruction names, besides its registers.
    pub(crate) fn leads_of_instruction(&self, code: &Code, op: Op, mut each: impl FnMut(Lead)) {
        op.reads(code, |operand| operand.constant().map(Lead::Value).into_iter().for_each(&mut each));
        match op {
            Op::Const { value, .. } => each(Lead::Value(value)),
            Op::LoadGlobal { global, .. } => {
                let builtin = self.program.globals[global as usize].builtin;
                self.globals[global as usize].given().or(builtin).map(Lead::Value).into_iter().for_each(each);
            }
            Op::MakeFunction { code, .. } => each(Lead::Code(code)),
            Op::GetAttribute { attribute, .. } | Op::CallMethod { attribute, .. } => {
                self.members_named(attribute).map(Lead::Value).for_each(each)
            }
            _ => {}
        }
    }

    /// What the top level's classes have under a name. One that a run has made holds its members as any object does.
    pub fn members_named(&self, attribute: u32) -> impl Iterator<Item = Value> {
        let attribute = &self.program.attributes[attribute as usize];
        let classes = if attribute.is_only_native() { &[] } else { self.heap.top_level_classes() };
        classes.iter().filter_map(|&class| self.heap.own_member(class, attribute.text))
    }

    /// What a value leads to, besides what it holds on the heap.
    pub(crate) fn leads_of_value(&self, value: Value, mut each: impl FnMut(Lead)) {
        if matches!(value.kind(), Kind::Function | Kind::Generator) {
            // Both keep the number of their code first.
            each(Lead::Code(self.heap.field(value, 0).as_size() as CodeId));
        } else if let Some(Module::File { globals, .. }) = self.module_of(value) {
            globals.values().for_each(|&global| each(Lead::Value(self.globals[global as usize])));
        } else if self.heap.is_top_level_class(value) {
            self.heap.implicit_members(value).map(Lead::Value).for_each(each);
        } else if value.kind() == Kind::Module
            || value.kind() == Kind::Native && Native::of(value).facts.gives == Gives::Method
        {
            // It can take any attribute by its name.
            let members =
                self.heap.top_level_classes().iter().flat_map(|&class| self.heap.own_members(class));
            members.for_each(|(_, member)| each(Lead::Value(member)));
        }
    }

    pub(crate) fn module_of(&self, value: Value) -> Option<&'p Module> {
        let is_module = value.kind() == Kind::Module && value != OMITTED;
        is_module.then(|| &self.program.modules[value.payload() as usize])
    }
}
