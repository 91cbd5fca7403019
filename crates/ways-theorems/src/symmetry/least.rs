//! The least member of a class.
//!
//! The motions are kept in the order of a dictionary. Once the image under one of them is seen to come too late,
//! all that begin as it does are skipped, so that a large group is never gone through in full.

use std::cmp::Ordering;

use super::Obstacle;
use super::group::Group;
use super::motion::Motion;
use super::slots::Slots;
use crate::domain::Domain;

/// The most motions that prune a search.
const MOST_PRUNING: usize = 256;

pub struct LeastTest {
    pub(super) domains: Vec<Domain>,
    /// All but the identity. None are needed for `item_width`.
    motions: Vec<Motion>,
    /// For each motion: on how many of the first slots it agrees with the one before, and the next motion for
    /// which that number is smaller.
    skips: Vec<(usize, usize)>,
    pub(super) relabels: bool,
    pub(super) item_width: Option<usize>,
}

impl LeastTest {
    pub const CHECK: u32 = u32::MAX;

    pub(super) fn new(slots: &Slots, group: &Group) -> Result<LeastTest, Obstacle> {
        let relabels = group.labels.is_some();
        let item_width = group.item_width.filter(|&width| width == 1 || !relabels);
        let mut motions = match item_width {
            Some(_) => Vec::new(),
            None => group.members().ok_or(Obstacle::TooLarge)?.split_off(1),
        };
        motions.sort_unstable_by(|a, b| a.steps().cmp(b.steps()));
        let mut skips = vec![(0, motions.len()); motions.len()];
        for index in (1..motions.len()).rev() {
            let agreed =
                motions[index].steps().zip(motions[index - 1].steps()).take_while(|(a, b)| a == b).count();
            skips[index] = (agreed, next_differing(&skips, index, agreed));
        }
        let domains = slots.all.iter().map(|slot| slot.values.clone()).collect();
        Ok(LeastTest { domains, motions, skips, relabels, item_width })
    }

    /// The motions that prune best, which are those that move the fewest slots.
    pub(super) fn sharpest(&self) -> Vec<&Motion> {
        let mut motions: Vec<_> = self.motions.iter().collect();
        motions.sort_by_cached_key(|motion| {
            motion.steps().enumerate().filter(|(slot, step)| step.0 != *slot).count()
        });
        motions.truncate(MOST_PRUNING);
        motions
    }

    /// Whether a way is least if the sharpest motions, and renaming alone, give nothing less.
    pub(super) fn is_settled_by_pruning(&self) -> bool {
        match self.relabels {
            true => self.motions.is_empty() && self.item_width.is_none(),
            false => self.motions.len() <= MOST_PRUNING,
        }
    }

    /// Whether the values of the check's nodes are the least of their class.
    pub fn holds(&self, values: &[i64]) -> bool {
        let ranks: Vec<_> =
            self.domains.iter().zip(values).filter_map(|(domain, &value)| domain.rank(value)).collect();
        self.is_least(&ranks)
    }

    pub(super) fn is_least(&self, ranks: &[usize]) -> bool {
        match self.item_width {
            Some(_) => self.least(ranks) == ranks,
            None => self.next_less(ranks, ranks, 0).is_none(),
        }
    }

    fn image<'a>(
        &'a self,
        motion: &'a Motion,
        ranks: &'a [usize],
        names: &'a mut Vec<usize>,
    ) -> impl Iterator<Item = usize> {
        names.clear();
        let moved = (0..ranks.len()).map(|slot| motion.renamed(slot, ranks[motion.from.of(slot)]));
        moved.map(|rank| if self.relabels { name_of(rank, names) } else { rank })
    }

    /// The first motion from `index` on whose image of the ranks comes before `limit`.
    fn next_less(&self, ranks: &[usize], limit: &[usize], mut index: usize) -> Option<usize> {
        let mut names = Vec::new();
        loop {
            let orders = self
                .image(self.motions.get(index)?, ranks, &mut names)
                .zip(limit)
                .map(|(own, other)| own.cmp(other));
            index = match orders.enumerate().find(|order| order.1.is_ne()) {
                Some((_, Ordering::Less)) => return Some(index),
                Some((slot, _)) => next_differing(&self.skips, index, slot + 1),
                None => index + 1,
            };
        }
    }

    pub(super) fn least(&self, ranks: &[usize]) -> Vec<usize> {
        if let Some(width) = self.item_width {
            let mut items: Vec<_> = ranks.chunks(width).collect();
            items.sort_unstable();
            if !self.relabels {
                return items.concat();
            }
            let mut runs: Vec<_> = items.chunk_by(PartialEq::eq).map(<[_]>::len).collect();
            runs.sort_unstable_by(|a, b| b.cmp(a));
            return runs.into_iter().enumerate().flat_map(|(label, length)| vec![label; length]).collect();
        }
        let mut names = Vec::new();
        let mut least: Vec<_> =
            ranks.iter().map(|&rank| if self.relabels { name_of(rank, &mut names) } else { rank }).collect();
        let mut next = 0;
        while let Some(index) = self.next_less(ranks, &least, next) {
            (least, next) = (self.image(&self.motions[index], ranks, &mut names).collect(), index + 1);
        }
        least
    }
}

/// The first motion after this one that differs from it within so many of the first slots.
fn next_differing(skips: &[(usize, usize)], index: usize, slots: usize) -> usize {
    let mut next = index + 1;
    while let Some(&(_, further)) = skips.get(next).filter(|skip| skip.0 >= slots) {
        next = further;
    }
    next
}

/// Numbers the ranks in the order in which they are first met.
fn name_of(rank: usize, names: &mut Vec<usize>) -> usize {
    names.iter().position(|&known| known == rank).unwrap_or_else(|| {
        names.push(rank);
        names.len() - 1
    })
}
