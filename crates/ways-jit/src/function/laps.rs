//! An innermost loop is laid out up to three times, so that what does not change in it is loaded and checked only once.
//!
//! ```text
//! first ──> steady ──┐       The first lap finds things out, and the steady one relies on them.
//!   ^  │     │  ^────┘       After a call nothing is known, so the rest of that turn is plain code,
//!   │  v     v               which is also where the loop is entered in its middle.
//!   └── plain
//! ```

use std::ops::RangeInclusive;

use cranelift_codegen::ir::Block;
use ways_compile::bytecode::{Code, Pc};

use super::Layout;
use crate::facts::Facts;

/// A longer loop gains too little for the time that it takes to compile.
const MOST_INSTRUCTIONS: usize = 96;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Lap {
    Plain,
    First,
    Steady,
}

/// The loop that is being laid out.
pub(super) struct Laps {
    /// Its head comes first.
    body: Vec<Pc>,
    /// What the steady lap relies on.
    lasting: Facts,
}

/// The places in `order` of the loops that hold no other. Each starts with its head.
pub(super) fn innermost_loops(code: &Code, order: &[Pc]) -> Vec<RangeInclusive<usize>> {
    let mut places = vec![usize::MAX; code.ops.len() + 1];
    order.iter().enumerate().for_each(|(place, &pc)| places[pc as usize] = place);
    let mut ends = vec![None; order.len()];
    for (place, &pc) in order.iter().enumerate() {
        let heads = code.ops[pc as usize].successors(pc).map(|next| places[next as usize]);
        heads.filter(|&head| head <= place).for_each(|head| ends[head] = Some(place));
    }
    let loops = ends.iter().enumerate().filter_map(|(head, &end)| Some(head..=end?));
    let is_innermost = |places: &RangeInclusive<usize>| ends[places.clone()].iter().flatten().count() == 1;
    loops.filter(|places| places.end() - places.start() < MOST_INSTRUCTIONS && is_innermost(places)).collect()
}

impl Layout<'_, '_> {
    pub(super) fn in_laps(&mut self, body: &[Pc]) {
        let head = body[0];
        // The rest of the function knows the head by its plain name.
        let first = self.block_at(head, Lap::Plain);
        self.blocks.insert((head, Lap::First), first);
        self.arriving.insert((head, Lap::First), Facts::default());
        for lap in [Lap::First, Lap::Steady] {
            let Some(facts) = self.arriving.get_mut(&(head, lap)) else { break };
            self.emit.changes.drain(..).for_each(|change| facts.undergo(change));
            self.laps = Some(Laps { body: body.to_vec(), lasting: facts.clone() });
            for &pc in body {
                if let Some(facts) = self.arriving.remove(&(pc, lap)) {
                    self.instruction(pc, lap, facts);
                }
            }
        }
        self.laps = None;
        body[1..].iter().for_each(|&pc| self.plain_instruction(pc));
    }

    /// The lap in which the code goes on at this instruction.
    pub(super) fn lap_for(&self, pc: Pc) -> Lap {
        match (&self.laps, self.lap) {
            (Some(laps), lap) if laps.body[1..].contains(&pc) => lap,
            (Some(laps), Lap::First) if pc == laps.body[0] => Lap::Steady,
            (Some(laps), Lap::Steady) if pc == laps.body[0] && self.emit.facts.includes(&laps.lasting) => {
                Lap::Steady
            }
            _ => Lap::Plain,
        }
    }

    pub(super) fn block_at(&mut self, pc: Pc, lap: Lap) -> Block {
        *self.blocks.entry((pc, lap)).or_insert_with(|| self.emit.builder.create_block())
    }
}
