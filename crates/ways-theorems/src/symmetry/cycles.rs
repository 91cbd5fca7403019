//! The ways that a motion leaves unchanged: those in which each cycle of slots follows from its first.

use hashbrown::HashMap;
use ways_network::{Node, Relation, TooLarge};

use super::Base;
use super::motion::Motion;
use crate::Formulas;
use crate::domain::Domain;
use crate::normal::Normal;

pub struct Cycles {
    motion: Motion,
    /// Slots of which each takes its value from the one before, and the values of the first that come back.
    pub all: Vec<(Vec<usize>, Domain)>,
}

impl Cycles {
    /// `None` if some cycle has no such value.
    pub fn of(base: &Base, motion: Motion) -> Option<Cycles> {
        let (mut all, mut by_length) = (Vec::new(), HashMap::new());
        for mut cycle in motion.from.cycles() {
            cycle[1..].reverse();
            let mut domain = base.domain(cycle[0]);
            if let Some(ranks) = motion.renaming(cycle[0]) {
                let around = |rank| {
                    cycle[1..].iter().chain(&cycle[..1]).fold(rank, |rank, &slot| motion.renamed(slot, rank))
                };
                let kept = || {
                    Domain::listing(
                        (0..ranks.len()).filter(|&rank| around(rank) == rank).map(|rank| domain.at(rank)),
                    )
                };
                let is_shared = motion.renamings.len() == 1;
                domain = if is_shared {
                    by_length.entry(cycle.len()).or_insert_with(kept).clone()
                } else {
                    kept()
                }?;
            }
            all.push((cycle, domain));
        }
        Some(Cycles { motion, all })
    }

    /// The clues over one pick for each cycle.
    pub fn formulas(&self, base: &Base, is_sorted: bool) -> Result<Formulas<'static>, TooLarge> {
        let (mut normal, mut given) = (Normal::default(), Vec::new());
        for (cycle, kept) in &self.all {
            let (pick, domain) = (normal.pick(kept)?, base.domain(cycle[0]));
            if self.motion.renamings.is_empty() {
                given.extend(cycle.iter().map(|&slot| (base.picks[slot], pick)));
                continue;
            }
            let mut ranks: Vec<_> = kept.values().filter_map(|value| domain.rank(value)).collect();
            given.push((base.picks[cycle[0]], pick));
            for &slot in &cycle[1..] {
                ranks.iter_mut().for_each(|rank| *rank = self.motion.renamed(slot, *rank));
                let values: Vec<_> = ranks.iter().map(|&rank| domain.at(rank)).collect();
                given.push((base.picks[slot], normal.function(pick, &values)?));
            }
        }
        let mut clues = normal.copy(&base.normal.network, &base.clues, &given)?;
        for pair in given.windows(2).filter(|_| is_sorted) {
            clues.push(normal.add(Node::Compare(
                [(1, pair[0].1), (-1, pair[1].1)].into(),
                Relation::AtMost,
                0,
            ))?);
        }
        let clues = normal.split(&clues);
        Ok(Formulas::of_normal(normal, clues))
    }

    /// The rank of each slot, from the value of each cycle's pick.
    pub fn ranks(&self, base: &Base, solution: &[i64]) -> Vec<usize> {
        let mut ranks = vec![0; base.picks.len()];
        for ((cycle, _), &value) in self.all.iter().zip(solution) {
            ranks[cycle[0]] = base.domain(cycle[0]).rank(value).expect("a solution keeps to its domains");
            cycle.windows(2).for_each(|pair| ranks[pair[1]] = self.motion.renamed(pair[1], ranks[pair[0]]));
        }
        ranks
    }
}
