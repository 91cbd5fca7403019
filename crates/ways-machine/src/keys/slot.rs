//! Names the places that hold a value while a run is paused.

use ways_compile::bytecode::{Code, CodeId, Pc, Program, Reg};

/// A variable, a cell, a temporary, an item of a container, or a call's result.
///
/// Two places may get one slot in a huge program. That only keeps more than is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot(pub(crate) u64);

/// Whose slots they are: 0 for the run itself, and otherwise one more than the number of a site that reads a row.
pub(crate) type Context = u8;

const REG_BITS: u32 = 14;
const PC_BITS: u32 = 19;
const CODE_BITS: u32 = 14;
const PLACE_BITS: u32 = REG_BITS + PC_BITS + CODE_BITS;

const ANY_PC: Pc = (1 << PC_BITS) - 1;
const CELLS: CodeId = (1 << CODE_BITS) - 1;
const ITEMS: CodeId = CELLS - 1;
const PREFIXES: CodeId = CELLS - 2;

impl Slot {
    /// One of 64, for a rough set of slots.
    pub(super) fn bit(self) -> u64 {
        1 << (self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 58)
    }

    fn new(code: CodeId, pc: Pc, reg: Reg) -> Slot {
        let place = u64::from(code & CELLS) << PC_BITS | u64::from(pc & ANY_PC);
        Slot(place << REG_BITS | u64::from(reg) & ((1 << REG_BITS) - 1))
    }

    pub(crate) fn register(code: &Code, pc: Pc, reg: Reg) -> Slot {
        Slot::new(code.id, if usize::from(reg) < code.variables { ANY_PC } else { pc }, reg)
    }

    pub(crate) fn cell(variable: u32) -> Slot {
        Slot::new(CELLS, variable, 0)
    }

    /// What an instruction makes or reads.
    pub(crate) fn instruction(code: &Code, pc: Pc) -> Slot {
        Slot::new(code.id, pc, Reg::MAX)
    }

    pub(super) fn result(code: CodeId) -> Slot {
        Slot::new(code, ANY_PC, Reg::MAX)
    }

    /// An item of the containers of one family.
    pub(crate) fn item(family: usize, position: usize) -> Slot {
        Slot::new(ITEMS, family as Pc, position as Reg)
    }

    /// The part of its row that a reader has seen.
    pub(crate) fn prefix(context: Context) -> Slot {
        Slot::new(PREFIXES, 0, 0).within(context)
    }

    pub(crate) fn within(self, context: Context) -> Slot {
        Slot(self.0 | u64::from(context) << PLACE_BITS)
    }

    pub(crate) fn context(self) -> Context {
        (self.0 >> PLACE_BITS) as Context
    }

    fn parts(self) -> (CodeId, Pc, Reg) {
        let (code, pc) = ((self.0 >> (PC_BITS + REG_BITS)) as CodeId, (self.0 >> REG_BITS) as Pc);
        (code & CELLS, pc & ANY_PC, self.0 as Reg & ((1 << REG_BITS) - 1))
    }

    /// For an item, the family of its container.
    pub(crate) fn container(self) -> Option<usize> {
        let (code, family, _) = self.parts();
        (code == ITEMS).then_some(family as usize)
    }

    /// The function whose register it is.
    pub(crate) fn code(self, program: &Program) -> Option<&Code> {
        program.codes.get(self.parts().0 as usize)
    }

    /// For a temporary, the instruction at which it waits.
    pub(crate) fn span(self, program: &Program) -> Option<ways_compile::Span> {
        let (code, pc, _) = self.parts();
        self.code(program).and_then(|_| program.span(code, pc))
    }

    fn any_name(self, program: &Program) -> Option<&str> {
        match self.parts() {
            (CELLS, variable, _) => program.cells.get(variable as usize).map(String::as_str),
            (_, pc, reg) => self.code(program)?.name_of(reg, if pc == ANY_PC { 0 } else { pc }),
        }
    }

    pub(crate) fn is_in_prelude(self, program: &Program) -> bool {
        self.code(program).is_some_and(|code| code.module.is_none())
    }

    /// The user's name for it, if it has one.
    pub(crate) fn name(self, program: &Program) -> Option<&str> {
        self.any_name(program).filter(|_| !self.is_in_prelude(program))
    }

    pub(crate) fn name_in_prelude(self, program: &Program) -> Option<&str> {
        self.is_in_prelude(program).then(|| self.any_name(program))?
    }
}
