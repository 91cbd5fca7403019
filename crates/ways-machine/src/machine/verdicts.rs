//! Tells from the instructions whether a puzzle returns only `True` and `False`. What is not known is a no.

use hashbrown::HashSet;
use ways_compile::bytecode::{Code, CodeId, Op, Operand, Pc, Reg};
use ways_runtime::library::{Gives, Native};
use ways_runtime::ops::BinaryOp;
use ways_runtime::{Kind, Value};

use super::Machine;

/// How many calls deep a result is followed.
const MOST_CALLS: usize = 4;

impl Machine<'_> {
    /// Whether each `return` of the current question is known to give `True` or `False`.
    pub fn returns_only_verdicts(&self) -> bool {
        self.result_givers().last().is_some_and(|code| self.gives_verdicts(code.id, MOST_CALLS))
    }

    fn gives_verdicts(&self, code: CodeId, calls_left: usize) -> bool {
        let code = self.program.code(code);
        let (pcs, mut before) = (code.flow().region(code, 0, None).pcs, vec![Vec::new(); code.ops.len()]);
        for &pc in &pcs {
            let handler = code.handlers[pc as usize].map(|handler| handler.to);
            code.ops[pc as usize]
                .successors(pc)
                .chain(handler)
                .for_each(|next| before[next as usize].push(pc));
        }
        let returned = pcs.iter().filter_map(|&pc| match code.ops[pc as usize] {
            Op::Return { src } => Some((pc, src)),
            _ => None,
        });
        let (mut waiting, mut seen): (Vec<(Pc, Operand)>, _) = (returned.collect(), HashSet::new());
        while let Some((pc, operand)) = waiting.pop() {
            let Some(reg) = operand.reg() else {
                if operand.constant().and_then(Value::as_bool).is_none() {
                    return false;
                }
                continue;
            };
            if pc == 0 {
                return false;
            }
            for &earlier in before[pc as usize].iter().filter(|&&earlier| seen.insert((earlier, reg))) {
                let is_verdict = match code.ops[earlier as usize] {
                    op if !op.overwrites(code, reg) => Some(vec![operand]),
                    Op::Move { src, .. } => Some(vec![src]),
                    Op::Binary { op: BinaryOp::And | BinaryOp::Or | BinaryOp::Xor, a, b, .. } => {
                        Some(vec![a, b])
                    }
                    _ => self.makes_verdict(code, earlier, calls_left).then(Vec::new),
                };
                let Some(sources) = is_verdict else { return false };
                waiting.extend(sources.into_iter().map(|source| (earlier, source)));
            }
        }
        true
    }

    fn makes_verdict(&self, code: &Code, pc: Pc, calls_left: usize) -> bool {
        match code.ops[pc as usize] {
            Op::Compare { .. } | Op::Is { .. } | Op::In { .. } | Op::Not { .. } => true,
            Op::Const { value, .. } => value.kind() == Kind::Bool,
            Op::CallNative { native, .. } => {
                native.constant().is_some_and(|it| Native::of(it).facts.gives == Gives::Verdict)
            }
            Op::Call { callee, .. } if calls_left > 0 => callee
                .reg()
                .and_then(|callee| self.global_function_in(code, pc, callee))
                .is_some_and(|function| self.gives_verdicts(self.code_of(function).id, calls_left - 1)),
            _ => false,
        }
    }

    /// The function that was last loaded into a temporary from a global.
    fn global_function_in(&self, code: &Code, pc: Pc, reg: Reg) -> Option<Value> {
        let load = code.ops[..pc as usize].iter().rfind(|op| op.overwrites(code, reg))?;
        let Op::LoadGlobal { global, .. } = *load else { return None };
        Some(self.globals[global as usize])
            .filter(|&it| usize::from(reg) >= code.variables && self.is_plain_function(it))
    }
}
