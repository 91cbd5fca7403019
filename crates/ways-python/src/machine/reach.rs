//! What code can get hold of, told without running it.
//!
//! Code can call only the functions that it can reach, through its operands, its globals and their cells. So if
//! none of those picks, the code cannot, and there is no need to know which of them it calls. The walk and the
//! tracer both rest on this, and each judges for itself what it finds.

use ways_runtime::{Kind, Value};

use super::Machine;
use crate::bytecode::{Code, CodeId, Module, Op};
use crate::compile::library::OMITTED;

/// One step further.
pub(crate) enum Lead {
    Value(Value),
    Code(CodeId),
}

impl<'p> Machine<'p> {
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
            _ => {}
        }
    }

    /// What a value leads to, besides what it holds on the heap.
    pub(crate) fn leads_of_value(&self, value: Value, mut each: impl FnMut(Lead)) {
        if matches!(value.kind(), Kind::Function | Kind::Generator) {
            // Both keep the number of their code first.
            each(Lead::Code(self.heap.field(value, 0).as_size() as CodeId));
        } else if let Some(Module::File { globals, .. }) = self.module_of(value) {
            globals.values().for_each(|&global| each(Lead::Value(self.globals[global as usize])));
        }
    }

    pub(crate) fn module_of(&self, value: Value) -> Option<&'p Module> {
        let is_module = value.kind() == Kind::Module && value != OMITTED;
        is_module.then(|| &self.program.modules[value.payload() as usize])
    }
}
