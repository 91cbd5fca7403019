//! Tells the functions that give the same result whenever they are called, and do nothing else.
//!
//! Nobody can tell whether such a function's result was remembered or worked out again. When in doubt, it is not one.

use hashbrown::HashSet;
use ways_compile::bytecode::Intrinsic;
use ways_compile::bytecode::{CodeId, Module, Op, Role};
use ways_runtime::library::Native;
use ways_runtime::{Kind, Lock, Value};

use super::{Lead, Machine};

impl Machine<'_> {
    /// Whether nothing that the function can get hold of will change.
    pub(crate) fn is_steady(&self, function: Value) -> bool {
        let (mut waiting, mut values, mut codes) =
            (vec![Lead::Value(function)], HashSet::new(), HashSet::new());
        while let Some(lead) = waiting.pop() {
            let is_steady = match lead {
                Lead::Value(value) => {
                    self.is_settled(value)
                        || !values.insert(value)
                        || self.is_steady_value(value, &mut waiting)
                }
                Lead::Code(code) => !codes.insert(code) || self.is_steady_code(code, &mut waiting),
            };
            if !is_steady {
                return false;
            }
        }
        true
    }

    /// Whether no run of the question changes it, or anything that it holds. The walk starts again if a pin breaks.
    pub(super) fn is_settled(&self, value: Value) -> bool {
        value.is_small()
            || value.is_object()
                && (value.is_in_shared_space()
                    || self.caches.is_top_level(value)
                    || self.heap.has_lock(value, Lock::Pinned))
    }

    /// The memo of a `@cache` function.
    pub fn memo_of(&self, function: Value) -> Option<Value> {
        (function.is(Kind::Function) && self.code_of(function).role == Role::Cached).then_some(())?;
        let cells = self.heap.payload(function).iter().filter(|part| part.is(Kind::Cell));
        cells.map(|&cell| self.heap.field(cell, 0)).find(|content| content.is(Kind::Dict))
    }

    fn is_steady_value(&self, value: Value, waiting: &mut Vec<Lead>) -> bool {
        let (heap, memo, is_top_level) = (&self.heap, self.memo_of(value), self.heap.floor() == 0);
        let is_memo = |part: Value| part.is(Kind::Cell) && Some(heap.field(part, 0)) == memo;
        let is_steady = match value.kind() {
            Kind::Cell => {
                heap.field(value, 0) != Value::UNBOUND && !self.program.may_rebind_cell(heap.detail(value))
            }
            Kind::Native => !is_top_level || !Native::of(value).facts.meets_world,
            Kind::Module => !is_top_level || !matches!(self.module_of(value), Some(Module::File { .. })),
            // A stand-in or a symbol may be anything.
            Kind::Unknown | Kind::Total | Kind::Folded => false,
            Kind::Buffer => value.is_object(),
            kind => !kind.is_mutable() || heap.has_lock(value, Lock::Frozen),
        };
        if is_steady {
            waiting
                .extend(heap.children(value).iter().copied().filter(|&part| !is_memo(part)).map(Lead::Value));
            self.leads_of_value(value, |lead| waiting.push(lead));
        }
        is_steady
    }

    fn is_steady_code(&self, code: CodeId, waiting: &mut Vec<Lead>) -> bool {
        let code = self.program.code(code);
        code.ops.iter().all(|&op| {
            self.leads_of_instruction(code, op, |lead| waiting.push(lead));
            match op {
                Op::StoreGlobal { .. }
                | Op::SetAttribute { .. }
                | Op::Intrinsic { which: Intrinsic::LookUp, .. } => false,
                // It may be that of a class.
                Op::GetAttribute { attribute, .. } | Op::CallMethod { attribute, .. }
                    if self.heap.floor() == 0 =>
                {
                    !self.program.attributes[attribute as usize].is_assigned
                }
                Op::LoadGlobal { global, .. } if self.heap.floor() == 0 => {
                    let is_to_come = self.globals[global as usize] == Value::UNBOUND
                        && self.program.globals[global as usize].bound_at.is_some();
                    !is_to_come && !self.program.may_rebind_global(global)
                }
                _ => true,
            }
        })
    }
}
