//! How many selections there are, however many that is.

use super::counting::{PLENTY, factor};
use super::{Scheme, Selection, State};
use crate::exponents::product_of_powers;
use crate::products::falling;
use crate::{Natural, counts};

/// Partitions are counted in a table with a big number for each smaller sum.
const LARGEST_TABLE: usize = 1 << 24;

impl Selection {
    /// The exact number of selections, from any state of a selection that is not empty. `None` if working it
    /// out would take too much memory.
    pub fn count_in_full(self, state: &(impl State + ?Sized)) -> Option<Natural> {
        match self.total(state) {
            total if total < PLENTY => Some(total.into()),
            _ => self.by_formula(state),
        }
    }

    pub(super) fn by_formula(self, state: &(impl State + ?Sized)) -> Option<Natural> {
        let (size, length) = (self.size, self.longest());
        Some(match self.scheme {
            Scheme::Product => {
                let sizes = (0..length).map(|place| (factor(state, length, place).1 as u64, 1));
                product_of_powers(&sizes.collect::<Vec<_>>())
            }
            Scheme::Permutations => falling(&size.into(), length as u64),
            Scheme::Combinations => counts::combinations(size as u64, length as u64),
            Scheme::CombinationsWithReplacement => counts::multisets(&size.into(), length as u64),
            Scheme::Arrangements => {
                let mut repeats = vec![0; size];
                (0..size).for_each(|place| repeats[state.get(place)] += 1);
                counts::multinomial(&repeats)
            }
            Scheme::Subsets => Natural::ONE << size,
            Scheme::Partitions if size > LARGEST_TABLE => return None,
            Scheme::Partitions => match self.length {
                Some(parts) => counts::partitions_into_at_most(size - parts, parts),
                None => counts::partitions(size),
            },
            Scheme::Groupings => match self.length {
                Some(groups) => counts::stirling(size, groups),
                None => counts::bell(size),
            },
        })
    }
}
