//! Clues: the calls of `require` in the user's own code, and how to switch some of them off.
//!
//! A clue is switched off in the instructions themselves, so every method sees the same changed puzzle. Its
//! conditions are still worked out, because they may pick or change something. Only the drop is gone.

use std::sync::OnceLock;

use super::{Code, CodeId, ListId, Op, Operand, Pc, Program};
use crate::Span;

/// An instruction as it was before its clue was switched off.
pub struct Patch {
    code: CodeId,
    pc: Pc,
    original: Op,
}

impl Program {
    /// The clues written in these functions, each once, by file and in the order of the source.
    pub fn clues_in(&self, codes: impl IntoIterator<Item = CodeId>) -> Vec<Span> {
        let mut places = Vec::new();
        for code in codes.into_iter().map(|id| self.code(id)) {
            let requires =
                code.ops.iter().zip(&code.spans).filter(|(op, _)| matches!(op, Op::Require { .. }));
            places.extend(requires.filter_map(|(_, bytes)| Some((code.module?, bytes.start, bytes.end))));
        }
        places.sort_unstable();
        places.dedup();
        places.into_iter().filter_map(|(module, start, end)| self.span_in(module, start..end)).collect()
    }

    /// Switches these clues off, and all others on.
    pub fn switch_off(&mut self, clues: &[Span]) {
        for Patch { code, pc, original } in std::mem::take(&mut self.patches) {
            self.codes[code as usize].replace(pc, original);
        }
        for id in 0..self.codes.early.len() as CodeId {
            for pc in 0..self.code(id).ops.len() as Pc {
                let original = self.code(id).ops[pc as usize];
                if matches!(original, Op::Drop | Op::Require { .. } | Op::CallSpread { .. })
                    && self.span(id, pc).is_some_and(|span| clues.contains(&span))
                {
                    let code = &mut self.codes[id as usize];
                    let harmless = code.harmless(pc);
                    code.replace(pc, harmless);
                    self.patches.push(Patch { code: id, pc, original });
                }
            }
        }
    }
}

impl Code {
    fn replace(&mut self, pc: Pc, op: Op) {
        self.ops[pc as usize] = op;
        self.flow = OnceLock::new();
    }

    /// What stands in for an instruction of a clue. Each clue ends with a `Require`.
    fn harmless(&mut self, pc: Pc) -> Op {
        let pc = pc as usize;
        match self.ops[pc] {
            // In `require(a and b)`, `b` may be safe only where `a` holds, so it is passed over as before.
            Op::Drop => {
                let is_end = |&end: &usize| {
                    matches!(self.ops[end], Op::Require { .. }) && self.spans[end] == self.spans[pc]
                };
                Op::Jump { to: (pc..self.ops.len()).find(is_end).unwrap_or(pc) as Pc + 1 }
            }
            Op::CallSpread { dst, .. } => Op::Move { dst, src: Operand::NONE },
            _ => Op::Require { conditions: self.empty_list() },
        }
    }

    fn empty_list(&mut self) -> ListId {
        let found = self.lists.iter().position(|list| list.is_empty());
        found.unwrap_or_else(|| {
            self.lists.push(Box::default());
            self.keywords.push(Box::default());
            self.lists.len() - 1
        }) as ListId
    }
}
