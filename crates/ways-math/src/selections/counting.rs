//! How many selections there are, and which one stands at a given position.
//!
//! Nobody can step past 2^64 selections, so a count only has to be exact up to [`PLENTY`]. Above that it is
//! merely large, which keeps big numbers out and lets each sum stop early.

use super::{Scheme, Selection, State};

pub(super) const PLENTY: u128 = 1 << 66;

/// Over so few selections, stepping is quicker than arithmetic.
const SHORT_SKIP: u64 = 16;

impl Selection {
    /// How many selections there are after the first `passed`, or `None` if that is more than `u64::MAX`.
    /// Any of its states will do.
    pub fn count_after(self, state: &(impl State + ?Sized), passed: u64) -> Option<u64> {
        u64::try_from(self.total(state) - u128::from(passed)).ok()
    }

    /// Whether [`Selection::skip`] has to take each of its steps.
    pub fn skips_by_stepping(self) -> bool {
        matches!(self.scheme, Scheme::Arrangements | Scheme::Partitions | Scheme::Groupings)
    }

    /// Takes `count` steps from the state at `position`, counted from 0. False if that leads past the last.
    pub fn skip(self, state: &mut [usize], position: u128, count: u64) -> bool {
        if count > SHORT_SKIP {
            let (target, total) = (position + u128::from(count), self.total(state));
            if target >= total && total < PLENTY {
                return false;
            }
            if target < PLENTY && self.unrank(state, target) {
                return true;
            }
        }
        (0..count).all(|_| self.step(state))
    }

    pub(super) fn total(self, state: &(impl State + ?Sized)) -> u128 {
        let (size, length) = (self.size, self.longest());
        match self.scheme {
            Scheme::Product => product((0..length).map(|place| factor(state, length, place).1)),
            Scheme::Permutations => product((0..length).map(|place| (size - place) as u128)),
            Scheme::Combinations => binomial(size, length),
            Scheme::CombinationsWithReplacement => binomial((size + length).saturating_sub(1), length),
            Scheme::Arrangements => {
                // The place of each kind in the pool is the number of items of earlier kinds.
                let mut repeats = vec![0; size];
                (0..size).for_each(|place| repeats[state.get(place)] += 1);
                product(repeats.iter().enumerate().map(|(earlier, &own)| binomial(earlier + own, own)))
            }
            Scheme::Subsets => product((0..size).map(|_| 2)),
            Scheme::Partitions => match self.length {
                // Taking one from each part leaves a partition into at most as many.
                Some(parts) => partitions_into_at_most(size - parts, parts),
                None => partitions_into_at_most(size, size),
            },
            Scheme::Groupings => match self.length {
                Some(groups) => stirling(size, groups),
                None if size > 66 => PLENTY,
                None => (0..=size).map(|groups| stirling(size, groups)).fold(0, u128::saturating_add),
            },
        }
    }

    /// Writes the state at a position that exists. False, with nothing changed, if the scheme can only step.
    fn unrank(self, state: &mut [usize], mut position: u128) -> bool {
        let (size, length) = (self.size, self.longest());
        match self.scheme {
            Scheme::Product => {
                for place in (0..length).rev() {
                    let (start, radix) = factor(state, length, place);
                    state[place] = start + (position % radix) as usize;
                    position /= radix;
                }
            }
            Scheme::Permutations => {
                let mut passed_over = vec![0; length];
                for place in (0..length).rev() {
                    let radix = (size - place) as u128;
                    passed_over[place] = (position % radix) as usize;
                    position /= radix;
                }
                super::stepping::count_up(state, 0..size, 0);
                for (place, passed) in passed_over.into_iter().enumerate() {
                    state[place..=place + passed].rotate_right(1);
                }
            }
            Scheme::Combinations => unrank_combination(state, size, position),
            Scheme::CombinationsWithReplacement => {
                // Adding its place to each index makes them rise.
                unrank_combination(state, size + length - 1, position);
                state.iter_mut().enumerate().for_each(|(place, index)| *index -= place);
            }
            Scheme::Subsets => {
                let mut length = 0;
                while position >= binomial(size, length) {
                    position -= binomial(size, length);
                    length += 1;
                }
                unrank_combination(&mut state[..length], size, position);
                state[size] = length;
            }
            Scheme::Arrangements | Scheme::Partitions | Scheme::Groupings => return false,
        }
        true
    }
}

/// Where a product's factor starts in the pool, and its size.
pub(super) fn factor(state: &(impl State + ?Sized), length: usize, place: usize) -> (usize, u128) {
    let start = state.get(length + place);
    (start, (state.get(2 * length + place) - start) as u128)
}

fn unrank_combination(indices: &mut [usize], size: usize, mut position: u128) {
    let length = indices.len();
    let mut index = 0;
    for (place, slot) in indices.iter_mut().enumerate() {
        while let Some(later) = position.checked_sub(binomial(size - index - 1, length - place - 1)) {
            position = later;
            index += 1;
        }
        *slot = index;
        index += 1;
    }
}

fn product(factors: impl Iterator<Item = u128>) -> u128 {
    factors.fold(1, u128::saturating_mul)
}

fn binomial(n: usize, k: usize) -> u128 {
    let mut ways: u128 = 1;
    for taken in 0..k.min(n - k) {
        ways = ways.saturating_mul((n - taken) as u128) / (taken as u128 + 1);
        if ways >= PLENTY {
            return PLENTY;
        }
    }
    ways
}

fn partitions_into_at_most(n: usize, parts: usize) -> u128 {
    /// From here on, five parts give plenty, and fewer have a formula.
    const LARGEST_TABLE: usize = 1 << 20;
    const SHORT_TABLE: usize = 1 << 10;
    let wide = n as u128;
    match parts.min(n) {
        0 => u128::from(n == 0),
        1 => 1,
        2 => wide / 2 + 1,
        3 => ((wide + 3).pow(2) + 6) / 12,
        4 => {
            let m = wide + 4;
            (m * m).saturating_mul(m + 3).saturating_add(72).saturating_sub(9 * m * (m % 2)) / 144
        }
        _ if n > LARGEST_TABLE => PLENTY,
        // A larger number has no fewer partitions, and a shorter table is quicker to fill.
        _ if n > SHORT_TABLE && partitions_into_at_most(SHORT_TABLE, parts) >= PLENTY => PLENTY,
        // As many have at most so many parts as have no part larger than that.
        largest => last_of_table(n, largest, |ways, part| {
            (part..=n).for_each(|sum| ways[sum] = ways[sum].saturating_add(ways[sum - part]));
        }),
    }
}

/// The number of ways to split `size` items into `groups` groups.
fn stirling(size: usize, groups: usize) -> u128 {
    // The table is indexed by the number of items that do not open a group.
    last_of_table(size - groups, groups, |ways, open| {
        for joiners in 1..ways.len() {
            ways[joiners] = ways[joiners].saturating_add(ways[joiners - 1].saturating_mul(open as u128));
        }
    })
}

/// Starts from `[1, 0, 0, ...]` and gives entry `last` after rounds 1 to `rounds`, which never lower it.
fn last_of_table(last: usize, rounds: usize, update: impl Fn(&mut [u128], usize)) -> u128 {
    let mut ways = vec![0; last + 1];
    ways[0] = 1;
    for round in 1..=rounds {
        update(&mut ways, round);
        if ways[last] >= PLENTY {
            break;
        }
    }
    ways[last]
}
