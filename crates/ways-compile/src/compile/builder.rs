//! The code of one function while it is being emitted: registers, labels and lists.

use fixedbitset::FixedBitSet;
use hashbrown::{HashMap, HashSet};
use ruff_text_size::TextRange;
use ways_runtime::Value;

use super::names::Block;
use super::slips::Findings;
use super::statement::Exit;
use crate::bytecode::{Code, Handler, ListId, Op, Operand, Pc, Reg};

/// A place to jump to. Until the code is finished, a jump holds the label and not its position.
pub(super) type Label = Pc;

/// Where a compiled expression's value is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Location {
    Reg(Reg),
    Constant(Value),
}

#[derive(Default)]
pub(super) struct Builder {
    pub code: Code,
    /// The function's own scope, and then those of the comprehensions being compiled.
    pub blocks: Vec<Block>,
    /// The classes whose bodies are being compiled, innermost last.
    pub classes: Vec<super::classes::ClassBody>,
    /// What `global` declares.
    pub globals: HashSet<String>,
    /// The variables that can lose their value (`del`), and those that can change within an expression (`:=`).
    pub deleted: HashSet<String>,
    pub reassigned_inline: HashSet<String>,
    /// The variables that were last set by an import from the library.
    pub imported: HashMap<String, Value>,
    pub findings: Findings,
    /// The registers that are certainly set here.
    pub bound: FixedBitSet,
    /// The loops and `try` statements around this point, innermost last.
    pub exits: Vec<Exit>,
    pub handler: Option<Handler>,
    pub span: TextRange,
    /// The first free register.
    pub top: Reg,
    labels: HashMap<Label, Pc>,
    next_label: Label,
}

impl Builder {
    /// Leaves room for what one more node can add before this is asked again.
    pub fn is_full(&self) -> bool {
        self.top > Reg::MAX - 4096 || self.code.ops.len() > 1 << 21
    }

    pub fn here(&self) -> Pc {
        self.code.ops.len() as Pc
    }

    pub fn emit(&mut self, op: Op) {
        self.code.ops.push(op);
        self.code.spans.push(self.span.into());
        self.code.handlers.push(self.handler);
    }

    pub fn temporary(&mut self) -> Reg {
        let reg = self.top;
        self.top = self.top.saturating_add(1);
        self.code.registers = self.code.registers.max(self.top.into());
        reg
    }

    /// Frees the temporaries from `top` on, and emits an instruction whose value goes to `dst` or a new one.
    pub fn emit_to(&mut self, top: Reg, dst: Option<Reg>, op: impl FnOnce(Reg) -> Op) -> Location {
        self.top = top;
        let dst = dst.unwrap_or_else(|| self.temporary());
        self.emit(op(dst));
        Location::Reg(dst)
    }

    pub fn operand(&mut self, place: Location) -> Operand {
        match place {
            Location::Reg(reg) => reg.into(),
            Location::Constant(value) => Operand::of_constant(value).unwrap_or_else(|| {
                let dst = self.temporary();
                self.emit(Op::Const { dst, value });
                dst.into()
            }),
        }
    }

    pub fn move_to(&mut self, dst: Reg, place: Location) {
        match place {
            Location::Reg(src) if src == dst => {}
            Location::Reg(src) => self.emit(Op::Move { dst, src: src.into() }),
            Location::Constant(value) => self.emit(Op::Const { dst, value }),
        }
    }

    /// The value where no assignment to a variable can change it.
    pub fn detached(&mut self, place: Location) -> Location {
        match place {
            Location::Reg(reg) if usize::from(reg) < self.code.variables => {
                self.emit_to(self.top, None, |dst| Op::Move { dst, src: reg.into() })
            }
            _ => place,
        }
    }

    pub fn list(&mut self, operands: &[Operand]) -> ListId {
        self.arguments(operands, &[])
    }

    /// A list whose last few operands are passed by these keywords.
    pub fn arguments(&mut self, operands: &[Operand], keywords: &[Value]) -> ListId {
        self.code.lists.push(operands.into());
        self.code.keywords.push(keywords.into());
        self.code.lists.len() as ListId - 1
    }

    pub fn label(&mut self) -> Label {
        self.next_label += 1;
        self.next_label
    }

    pub fn place_label(&mut self, label: Label) {
        self.labels.insert(label, self.here());
    }

    pub fn mark_bound(&mut self, reg: Reg) {
        self.bound.grow_and_insert(reg.into());
    }

    pub fn finish(mut self) -> Code {
        for (pc, op) in self.code.ops.iter_mut().enumerate() {
            if let Some(target) = op.target_mut() {
                *target = self.labels[&*target];
            }
            if let Op::Jump { to } = *op
                && to as usize <= pc
            {
                *op = Op::Loop { to };
            }
        }
        for handler in self.code.handlers.iter_mut().flatten() {
            handler.to = self.labels[&handler.to];
        }
        self.code
    }
}
