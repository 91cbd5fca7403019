//! Lists the least members where there are no clues, with no search: Read's orderly generation.
//!
//! The slots are filled from the first on. Each motion compares its image with the value as far as both are known,
//! and then waits at the slot that it needs next. An image that comes earlier ends the branch, and one that comes
//! later frees the motion for the rest of it.

use std::cmp::Ordering;
use std::ops::ControlFlow;

use ways_network::Unfinished;

use super::least::LeastTest;
use super::motion::Motion;
use super::slots::Sources;

pub struct Orderly {
    test: LeastTest,
    sources: Sources,
    motions: Vec<Motion>,
    /// Those of the slots that are filled.
    ranks: Vec<usize>,
    /// For each slot, the motions that wait for it, with the first slot at which they may differ.
    waiting: Vec<Vec<(usize, usize)>>,
    /// The slots at which motions have begun to wait, and how many those were before each slot was filled.
    trail: Vec<usize>,
    marks: Vec<usize>,
    /// Whether the filled slots may be the beginning of a least member that is still to come.
    is_alive: bool,
    solution: Vec<i64>,
}

impl Orderly {
    pub(super) fn new(test: LeastTest, sources: Sources) -> Orderly {
        let motions: Vec<_> = test.sharpest().into_iter().cloned().collect();
        let mut waiting = vec![Vec::new(); test.domains.len()];
        motions.iter().enumerate().for_each(|(index, motion)| waiting[motion.from.of(0)].push((index, 0)));
        let (ranks, trail, marks, solution) = Default::default();
        Orderly { test, sources, motions, ranks, waiting, trail, marks, is_alive: true, solution }
    }

    /// Hands over the way that stands for each class, as the solver's `each_different` would.
    pub fn each(
        &mut self,
        work: u64,
        each: &mut dyn FnMut(&[i64]) -> ControlFlow<()>,
    ) -> Result<(), Unfinished> {
        for _ in 0..work {
            if !self.is_alive {
                if self.take_next_rank().is_none() {
                    return Ok(());
                }
            } else if self.ranks.len() < self.waiting.len() {
                self.ranks.push(0);
                self.marks.push(self.trail.len());
            } else {
                self.is_alive = false;
                if self.test.is_settled_by_pruning() || self.test.is_least(&self.ranks) {
                    self.solution.clear();
                    self.solution.extend(self.sources.solution(&self.ranks));
                    if each(&self.solution).is_break() {
                        return Ok(());
                    }
                }
                continue;
            }
            self.is_alive = self.may_be_least();
        }
        Err(Unfinished::OutOfWork)
    }

    /// Moves on the last slot that has ranks left, and empties those after it.
    fn take_next_rank(&mut self) -> Option<()> {
        loop {
            let rank = self.ranks.pop()? + 1;
            let slot = self.ranks.len();
            self.trail.drain(self.marks[slot]..).for_each(|later| _ = self.waiting[later].pop());
            // Under `relabel`, each label is at most one above all before it.
            let is_in_turn = !self.test.relabels || self.ranks.contains(&(rank - 1));
            if rank < self.test.domains[slot].size() && is_in_turn {
                self.ranks.push(rank);
                return Some(());
            }
            self.marks.pop();
        }
    }

    /// Wakes the motions that waited for the slot that has just been filled.
    fn may_be_least(&mut self) -> bool {
        let (ranks, last) = (&self.ranks, self.ranks.len() - 1);
        for turn in 0..self.waiting[last].len() {
            let (index, first) = self.waiting[last][turn];
            let motion = &self.motions[index];
            for slot in first..self.waiting.len() {
                let needed = slot.max(motion.from.of(slot));
                if needed > last {
                    self.waiting[needed].push((index, slot));
                    self.trail.push(needed);
                    break;
                }
                match motion.renamed(slot, ranks[motion.from.of(slot)]).cmp(&ranks[slot]) {
                    Ordering::Less => return false,
                    Ordering::Greater => break,
                    Ordering::Equal => {}
                }
            }
        }
        true
    }
}
