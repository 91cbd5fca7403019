//! Which globals and captured variables may be given a second value. When in doubt, one may.

use fixedbitset::FixedBitSet;

use super::{Code, Op, Operand, Pc, Program, Role};

pub struct Rebound {
    globals: FixedBitSet,
    cells: FixedBitSet,
}

fn is_in_a_loop(code: &Code, pc: Pc) -> bool {
    code.ops[pc as usize..].iter().any(|op| op.target().is_some_and(|to| to <= pc))
}

impl Rebound {
    fn of(program: &Program) -> Rebound {
        let mut globals = FixedBitSet::with_capacity(program.globals.len());
        let mut cells = FixedBitSet::with_capacity(program.cells.early.len());
        let (mut bound_globals, mut bound_cells) = (globals.clone(), cells.clone());
        for code in &program.codes.early {
            let mut own_cells = vec![None; code.registers];
            for (pc, &op) in (0..).zip(&code.ops) {
                match op {
                    Op::StoreGlobal { global, .. } | Op::CopyGlobal { to: global, .. } => {
                        let is_again = bound_globals.put(global as usize) || is_in_a_loop(code, pc);
                        globals.extend((is_again || code.role != Role::Module).then_some(global as usize));
                    }
                    Op::NewCell { dst, src, variable } => {
                        own_cells[usize::from(dst)] = Some(variable as usize);
                        bound_cells.set(variable as usize, src != Operand::UNBOUND);
                    }
                    Op::StoreCell { cell, .. } if let Some(variable) = own_cells[usize::from(cell)] => {
                        cells.extend(
                            (bound_cells.put(variable) || is_in_a_loop(code, pc)).then_some(variable),
                        );
                    }
                    // A `nonlocal` is known here only by its name.
                    Op::StoreCell { cell, .. } => {
                        let name = code.name_of(cell, pc);
                        let may_be =
                            |&variable: &usize| name.is_none_or(|name| name == program.cells[variable]);
                        cells.extend((0..program.cells.early.len()).filter(may_be));
                    }
                    _ => {}
                }
            }
        }
        Rebound { globals, cells }
    }
}

impl Program {
    pub fn may_rebind_global(&self, global: u32) -> bool {
        self.rebound.get_or_init(|| Rebound::of(self)).globals.contains(global as usize)
    }

    pub fn may_rebind_cell(&self, variable: u32) -> bool {
        variable as usize >= self.cells.early.len()
            || self.rebound.get_or_init(|| Rebound::of(self)).cells.contains(variable as usize)
    }
}
