//! One member of the group: each slot takes the value of another, perhaps under a new name.

use std::sync::Arc;

use ways_math::groups::Permutation;

#[derive(Clone)]
pub struct Motion {
    pub from: Permutation,
    /// The new rank for each old one: a list for each slot, one for all, or none.
    pub renamings: Vec<Arc<[u32]>>,
}

impl Motion {
    pub fn of(from: Permutation) -> Motion {
        Motion { from, renamings: Vec::new() }
    }

    pub fn renaming(&self, slot: usize) -> Option<&[u32]> {
        self.renamings.get(slot).or(self.renamings.first()).map(|ranks| &ranks[..])
    }

    /// The rank that a slot gets, from that of the slot that it takes its value from.
    #[inline]
    pub fn renamed(&self, slot: usize, rank: usize) -> usize {
        self.renaming(slot).map_or(rank, |ranks| ranks[rank] as usize)
    }

    /// For each slot, where its value comes from and how it is renamed.
    pub fn steps(&self) -> impl Iterator<Item = (usize, Option<&[u32]>)> {
        (0..self.from.degree()).map(|slot| (self.from.of(slot), self.renaming(slot)))
    }

    /// The other one first, and this one after it.
    pub fn after(&self, other: &Motion) -> Motion {
        let ranks = self.renaming(0).or(other.renaming(0)).map_or(0, <[u32]>::len);
        let lists = self.renamings.len().max(other.renamings.len());
        let both = |slot| {
            (0..ranks)
                .map(|rank| self.renamed(slot, other.renamed(self.from.of(slot), rank)) as u32)
                .collect()
        };
        Motion { from: self.from.then(&other.from), renamings: (0..lists).map(both).collect() }
    }

    /// As a permutation of the pairs of a slot and one of so many ranks. Without renamings, 1 will do.
    pub fn on_points(&self, ranks: usize) -> Permutation {
        let mut images = vec![0; self.from.degree() * ranks];
        for (slot, rank) in (0..self.from.degree()).flat_map(|slot| (0..ranks).map(move |rank| (slot, rank)))
        {
            images[slot * ranks + self.renamed(slot, rank)] = (self.from.of(slot) * ranks + rank) as u32;
        }
        Permutation::new(images).expect("renamings are one-to-one")
    }

    pub fn from_points(points: Permutation, ranks: usize) -> Motion {
        if ranks == 1 {
            return Motion::of(points);
        }
        let slots = 0..points.degree() / ranks;
        let renaming = |slot: usize| {
            let mut renaming = vec![0; ranks];
            (0..ranks).for_each(|rank| renaming[points.of(slot * ranks + rank) % ranks] = rank as u32);
            renaming.into()
        };
        let from = slots.clone().map(|slot| (points.of(slot * ranks) / ranks) as u32).collect();
        Motion {
            from: Permutation::new(from).expect("slots move as wholes"),
            renamings: slots.map(renaming).collect(),
        }
    }
}
