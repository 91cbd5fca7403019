//! Finds the stretches of a run's code that could serve as the reader of a row.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use ways_compile::bytecode::{Code, Does, Op, Pc, Reg, Role};
use ways_runtime::Value;

use crate::{Lead, Machine};

/// How many of the newest calls a region may span.
pub(super) const MOST_FRAMES: usize = 12;

/// A loop, or all that is left of a call, with the calls that are under way inside it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Region {
    /// How many frames lie above its own.
    pub height: usize,
    /// Empty for a whole call.
    pub pcs: Range<Pc>,
    /// The registers that a loop reads or writes, those that it writes, and the others that are live after it.
    pub carried: FixedBitSet,
    pub writes: FixedBitSet,
    pub passed_by: FixedBitSet,
    /// For a `for`, the register of its state.
    pub state: Option<Reg>,
}

impl Region {
    pub fn whole_call() -> Region {
        Region::default()
    }

    fn of_loop(code: &Code, height: usize, pcs: Range<Pc>) -> Region {
        let empty = FixedBitSet::with_capacity(code.registers);
        let (mut carried, mut writes, mut passed_by) = (empty.clone(), empty.clone(), empty);
        for pc in pcs.clone() {
            let (op, handler) = (code.ops[pc as usize], code.handlers[pc as usize]);
            op.reads(code, |operand| carried.extend(operand.reg().map(usize::from)));
            op.writes(code, |reg| writes.insert(reg.into()));
            writes.extend(op.accumulator().map(usize::from));
            writes.extend(handler.map(|handler| usize::from(handler.exception)));
            for exit in
                op.successors(pc).chain(handler.map(|handler| handler.to)).filter(|next| !pcs.contains(next))
            {
                passed_by.union_with(code.flow().live_before(exit));
            }
        }
        carried.union_with(&writes);
        passed_by.difference_with(&carried);
        let state =
            if let Op::ForNext { state, .. } = code.ops[pcs.end as usize - 1] { Some(state) } else { None };
        Region { height, pcs, carried, writes, passed_by, state }
    }

    #[inline]
    pub fn is_loop(&self) -> bool {
        !self.pcs.is_empty()
    }

    /// The registers that its reader gives back when it leaves for this instruction.
    pub fn outputs<'r>(&'r self, code: &'r Code, exit: Pc) -> impl Iterator<Item = usize> + 'r {
        code.flow().live_before(exit).intersection(&self.carried)
    }
}

/// The loops that hold an instruction, the innermost first.
pub(super) fn loops_around(code: &Code, pc: Pc) -> Vec<Range<Pc>> {
    let goes_back = |(end, op): (Pc, &Op)| match *op {
        Op::ForNext { body: start, .. } | Op::Loop { to: start } => Some(start..end + 1),
        _ => None,
    };
    let mut loops: Vec<Range<Pc>> = (0..).zip(&code.ops).filter_map(goes_back).collect();
    // Each `continue` in a `while` goes back too.
    loops.sort_by_key(|pcs| (pcs.start, std::cmp::Reverse(pcs.end)));
    loops.dedup_by(|later, first| {
        later.start == first.start && matches!(code.ops[later.end as usize - 1], Op::Loop { .. })
    });
    loops.retain(|pcs| pcs.contains(&pc));
    loops.reverse();
    loops
}

impl Machine<'_> {
    /// A wrong guess here costs only time: a reader that does pick is stuck.
    fn seems_to_pick(&self, index: usize, pcs: Range<Pc>) -> bool {
        let (frame, mut leads) = (self.frames[index], Vec::new());
        for op in &frame.code.ops[pcs.start as usize..pcs.end as usize] {
            if let Op::Call { callee, .. } = op {
                leads.push(Lead::Value(callee.read(&self.stack[frame.base as usize..])));
            }
        }
        let own = self.effects_of_instructions(frame.code, pcs, &mut leads);
        let look_inside = |value: Value, waiting: &mut Vec<Lead>| {
            waiting.extend(self.heap.children(value).iter().copied().map(Lead::Value));
            Does::empty()
        };
        (own | self.effects_of(leads, Does::PICKS, look_inside)).contains(Does::PICKS)
    }

    /// The regions around the current instruction that make no pick, the innermost first.
    pub(super) fn regions(&self) -> Vec<Region> {
        let mut regions = Vec::new();
        for (height, index) in (self.root..self.frames.len()).rev().take(MOST_FRAMES).enumerate() {
            let (code, pc) = (self.frames[index].code, self.frames[index].pc);
            let is_under_generator =
                self.frames[self.root..index].iter().any(|frame| frame.code.role == Role::Generator);
            if code.role == Role::Generator || code.module.is_none() && is_under_generator {
                continue;
            }
            for pcs in if code.module.is_some() { loops_around(code, pc) } else { Vec::new() } {
                if self.seems_to_pick(index, pcs.clone()) {
                    return regions;
                }
                regions.push(Region::of_loop(code, height, pcs));
            }
            if self.seems_to_pick(index, pc..code.ops.len() as Pc) {
                return regions;
            }
            regions.push(Region { height, ..Region::whole_call() });
        }
        regions
    }
}
