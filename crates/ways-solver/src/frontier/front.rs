//! The different cuts that the first variables can leave, each with the weight of the ways to it.

use std::borrow::Borrow;

use hashbrown::HashTable;
use smallvec::SmallVec;
use ways_math::bits::ones;

use super::Weight;
use super::plan::Stage;
use crate::bundles::Bundles;

/// A cut of the front before, and the position of the value that led on from it.
pub type Link = (u32, u32);

pub struct Front<W> {
    words: usize,
    /// One after the other.
    cuts: Vec<u64>,
    pub weights: Vec<W>,
    /// Empty unless they are asked for.
    pub links: Vec<Link>,
    table: HashTable<u32>,
}

#[inline]
pub fn hash(cut: impl IntoIterator<Item = impl Borrow<u64>>) -> u64 {
    cut.into_iter().fold(0, |hash, word| {
        let product = u128::from(hash ^ word.borrow() ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    })
}

impl<W: Weight> Front<W> {
    pub fn new(words: usize, weights: Vec<W>) -> Front<W> {
        let words = words.next_power_of_two();
        Front {
            words,
            cuts: vec![0; words * weights.len()],
            weights,
            links: Vec::new(),
            table: HashTable::new(),
        }
    }

    /// An empty one like this, with room for so many cuts.
    pub fn with_room(&self, room: usize) -> Front<W> {
        let (cuts, weights) = (Vec::with_capacity(self.words * room), Vec::with_capacity(room));
        Front { words: self.words, cuts, weights, links: Vec::new(), table: HashTable::with_capacity(room) }
    }

    pub fn bundles(&self, stage: &Stage, memory: usize) -> Option<Bundles> {
        Bundles::of(&self.cuts, &stage.kept[..self.words], stage.values.len(), memory)
    }

    /// For cuts that are all new. No cut can be looked up afterwards.
    pub fn append(&mut self, mut other: Front<W>) {
        self.cuts.append(&mut other.cuts);
        self.weights.append(&mut other.weights);
        self.links.append(&mut other.links);
    }

    pub fn clear(&mut self) {
        self.cuts.clear();
        self.weights.clear();
        self.links.clear();
        self.table.clear();
    }

    pub fn bytes(&self) -> usize {
        let each = 8 * self.words + size_of::<W>() + self.weights.last().map_or(0, W::extra_bytes);
        self.weights.capacity() * each + 8 * self.links.capacity() + 6 * self.table.capacity()
    }

    /// Adds all that follows from some cuts of the front before, and returns the number of edges followed.
    pub fn extend(
        &mut self,
        before: &Front<W>,
        parents: impl Iterator<Item = usize>,
        stage: &Stage,
        gain: &W::Gain,
        is_linked: bool,
    ) -> u64 {
        match self.words {
            1 => self.extend_by::<1>(before, parents, stage, gain, is_linked),
            2 => self.extend_by::<2>(before, parents, stage, gain, is_linked),
            4 => self.extend_by::<4>(before, parents, stage, gain, is_linked),
            _ => self.extend_by::<8>(before, parents, stage, gain, is_linked),
        }
    }

    /// With the length of a cut as a constant, a cut stays in registers and `% N` spares a check of the index.
    fn extend_by<const N: usize>(
        &mut self,
        before: &Front<W>,
        parents: impl Iterator<Item = usize>,
        stage: &Stage,
        gain: &W::Gain,
        is_linked: bool,
    ) -> u64 {
        let (size, mut followed) = (stage.values.len(), 0);
        let (chunks, cuts) = (size.div_ceil(64), before.cuts.as_chunks::<N>().0);
        let mut nodes = SmallVec::<[usize; 16]>::from_elem(0, stage.readings.len());
        let nodes = &mut nodes[..];
        for parent in parents {
            let cut = &cuts[parent];
            for (node, reading) in nodes.iter_mut().zip(&stage.readings) {
                *node = (cut[reading.from.word % N] >> reading.from.shift & reading.from.mask) as usize;
            }
            let kept: [u64; N] = std::array::from_fn(|word| cut[word] & stage.kept[word]);
            for chunk in 0..chunks {
                let all = u64::MAX >> (64 - (size - 64 * chunk).min(64));
                let readings = || stage.readings.iter().zip(&*nodes);
                let alive = readings()
                    .fold(all, |alive, (reading, node)| alive & reading.alive[node * chunks + chunk]);
                for position in ones(alive).map(|bit| 64 * chunk + bit) {
                    let mut next = kept;
                    for (reading, node) in readings() {
                        next[reading.to.word % N] |=
                            u64::from(reading.edges[node * size + position]) << reading.to.shift;
                    }
                    let link = is_linked.then_some((parent as u32, position as u32));
                    self.add(next, &before.weights[parent], gain, stage.values[position], link);
                    followed += 1;
                }
            }
        }
        followed
    }

    #[inline(always)]
    fn add<const N: usize>(
        &mut self,
        cut: [u64; N],
        weight: &W,
        gain: &W::Gain,
        value: i64,
        link: Option<Link>,
    ) {
        let (cuts, code) = (self.cuts.as_chunks::<N>().0, hash(cut));
        if let Some(&index) = self.table.find(code, |&index| cuts[index as usize] == cut) {
            if self.weights[index as usize].merge(weight, gain, value)
                && let Some(link) = link
            {
                self.links[index as usize] = link;
            }
            return;
        }
        self.table.insert_unique(code, self.weights.len() as u32, |&index| hash(cuts[index as usize]));
        self.cuts.extend(cut);
        self.weights.push(weight.after(gain, value));
        self.links.extend(link);
    }
}
