//! A one-to-one map of the points `0..degree` onto themselves.

use crate::exact::small_gcd;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Permutation(Box<[u32]>);

impl Permutation {
    /// From the image of each point. `None` if that is not one-to-one.
    pub fn new(images: Vec<u32>) -> Option<Permutation> {
        let mut is_free = vec![true; images.len()];
        let takes = |&image: &u32| is_free.get_mut(image as usize).is_some_and(std::mem::take);
        images.iter().all(takes).then(|| Permutation(images.into()))
    }

    pub fn identity(degree: usize) -> Permutation {
        Permutation((0..degree as u32).collect())
    }

    pub fn degree(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn of(&self, point: usize) -> usize {
        self.0[point] as usize
    }

    pub fn is_identity(&self) -> bool {
        self.0.iter().copied().eq(0..self.0.len() as u32)
    }

    /// This one first, and the other after it.
    pub fn then(&self, other: &Permutation) -> Permutation {
        Permutation(self.0.iter().map(|&image| other.0[image as usize]).collect())
    }

    pub fn commutes_with(&self, other: &Permutation) -> bool {
        (0..self.degree()).all(|point| self.of(other.of(point)) == other.of(self.of(point)))
    }

    /// What this one becomes when the points are renamed by the other.
    pub fn renamed_by(&self, other: &Permutation) -> Permutation {
        let mut images = self.0.clone();
        (0..self.degree()).for_each(|point| images[other.of(point)] = other.0[self.of(point)]);
        Permutation(images)
    }

    /// Each cycle from its least point on, in the order of those points.
    pub fn cycles(&self) -> Vec<Vec<usize>> {
        let mut is_new = vec![true; self.degree()];
        let cycle_from = |start| {
            let points = std::iter::successors(Some(start), |&point| Some(self.of(point)));
            points.take_while(|&point| std::mem::take(&mut is_new[point])).collect::<Vec<_>>()
        };
        (0..self.degree()).map(cycle_from).filter(|cycle| !cycle.is_empty()).collect()
    }

    /// How often it must be applied for every point to be back, if that fits.
    pub fn order(&self) -> Option<u64> {
        let mut lengths = self.cycles().into_iter().map(|cycle| cycle.len() as u64);
        lengths.try_fold(1, |order: u64, length| order.checked_mul(length / small_gcd(order, length)))
    }

    pub fn power(&self, exponent: u64) -> Permutation {
        let mut images = self.0.clone();
        for cycle in self.cycles() {
            let ahead = cycle.iter().cycle().skip((exponent % cycle.len() as u64) as usize);
            cycle.iter().zip(ahead).for_each(|(&point, &image)| images[point] = image as u32);
        }
        Permutation(images)
    }
}
