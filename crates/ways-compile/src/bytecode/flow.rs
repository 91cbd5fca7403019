//! How control and data flow through one function: which registers are live, and where branches join.
//!
//! ```python
//! x, y = route[-1]          # x is live from here
//! dx = choose([0, 1])       # so a key written here holds x
//! route.append(x + dx)      # and from here it is dead, and left out
//! ```
//!
//! A register that is wrongly called dead reads as unbound after a pause. When in doubt, it is live.

use std::sync::OnceLock;

use fixedbitset::FixedBitSet;

use super::{Code, Op, Pc, Role};

#[derive(Clone)]
pub struct Flow {
    /// For each instruction, the registers that may be read before they are overwritten.
    live: Vec<FixedBitSet>,
    /// For each instruction, the first one that every path from it passes. `None` is the function's end.
    joins: OnceLock<Vec<Option<Pc>>>,
    pub has_while: bool,
}

/// The instructions that can run from one up to, but not including, another.
pub struct Region {
    pub pcs: Vec<Pc>,
    pub reads: FixedBitSet,
    pub writes: FixedBitSet,
}

impl Flow {
    pub fn of(code: &Code) -> Flow {
        let mut flow = Flow {
            live: vec![FixedBitSet::with_capacity(code.registers); code.ops.len()],
            joins: OnceLock::new(),
            has_while: code.ops.iter().any(|op| matches!(op, Op::Loop { .. })),
        };
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for pc in (0..code.ops.len()).rev() {
                let mut live = flow.live_across(code, pc as Pc);
                code.ops[pc].reads(code, |operand| live.extend(operand.reg().map(usize::from)));
                changed |= live != flow.live[pc];
                flow.live[pc] = live;
            }
        }
        flow
    }

    pub fn live_before(&self, pc: Pc) -> &FixedBitSet {
        &self.live[pc as usize]
    }

    /// The registers that must survive while this instruction waits for a call.
    pub fn live_across(&self, code: &Code, pc: Pc) -> FixedBitSet {
        let op = code.ops[pc as usize];
        let mut live = FixedBitSet::with_capacity(code.registers);
        if let Op::ForNext { dst, body, .. } = op {
            // The last item stays in the loop's variable when the loop ends.
            live.union_with(self.live_before(body));
            live.remove(dst.into());
            live.union_with(self.live_before(pc + 1));
        } else {
            op.successors(pc).for_each(|next| live.union_with(self.live_before(next)));
            op.writes(code, |reg| live.remove(reg.into()));
        }
        if let Some(handler) = code.handlers[pc as usize] {
            live.extend(self.live_before(handler.to).ones().filter(|&reg| reg != handler.exception.into()));
        }
        if code.role == Role::Generator {
            live.insert(code.registers - 1);
        }
        if code.is_resumable {
            // An exception here would leave the parameters as they are, for the next start.
            live.extend(self.live_before(0).ones());
        }
        live
    }

    pub fn region(&self, code: &Code, from: Pc, until: Option<Pc>) -> Region {
        let mut seen = FixedBitSet::with_capacity(code.ops.len());
        let empty = FixedBitSet::with_capacity(code.registers);
        let mut region = Region { pcs: Vec::new(), reads: empty.clone(), writes: empty };
        let mut waiting = vec![from];
        while let Some(pc) = waiting.pop() {
            if Some(pc) == until || seen.put(pc as usize) {
                continue;
            }
            let op = code.ops[pc as usize];
            region.pcs.push(pc);
            op.reads(code, |operand| region.reads.extend(operand.reg().map(usize::from)));
            op.writes(code, |reg| region.writes.insert(reg.into()));
            waiting.extend(op.successors(pc));
            if let Some(handler) = code.handlers[pc as usize] {
                region.writes.insert(handler.exception.into());
                waiting.push(handler.to);
            }
        }
        region
    }

    /// Where the arms of a branch meet again, or `None` if only at the function's end.
    pub fn join(&self, code: &Code, pc: Pc) -> Option<Pc> {
        self.joins.get_or_init(|| post_dominators(code))[pc as usize]
    }
}

/// Cooper, Harvey and Kennedy's iterative algorithm, on the reversed graph.
fn post_dominators(code: &Code) -> Vec<Option<Pc>> {
    let end = code.ops.len();
    let successors = |pc: usize| {
        let next: Vec<usize> = code.ops[pc].successors(pc as Pc).map(|next| next as usize).collect();
        if next.is_empty() { vec![end] } else { next }
    };
    let mut predecessors = vec![Vec::new(); end + 1];
    (0..end).for_each(|pc| successors(pc).into_iter().for_each(|next| predecessors[next].push(pc)));

    // A search from the end numbers the instructions as it leaves them.
    let (mut order, mut number) = (Vec::new(), vec![0; end + 1]);
    let mut seen = FixedBitSet::with_capacity(end + 1);
    let mut path = vec![end];
    while let Some(&pc) = path.last() {
        match predecessors[pc].pop() {
            Some(before) if !seen.put(before) => path.push(before),
            Some(_) => {}
            None => {
                number[pc] = order.len();
                order.extend(path.pop());
            }
        }
    }

    let mut joins = vec![None; end + 1];
    joins[end] = Some(end);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &pc in order.iter().rev().skip(1) {
            let meet = |mut a: usize, mut b: usize| {
                while a != b {
                    let lower = if number[a] < number[b] { &mut a } else { &mut b };
                    *lower = joins[*lower].unwrap_or(end);
                }
                a
            };
            let join = successors(pc).into_iter().filter(|&next| joins[next].is_some()).reduce(meet);
            changed |= std::mem::replace(&mut joins[pc], join) != join;
        }
    }
    joins.into_iter().map(|join| join.filter(|&pc| pc != end).map(|pc| pc as Pc)).collect()
}
