//! From one selection to the next.
//!
//! Every scheme steps alike: find the last slot that can move on, move it, and give the slots after it the
//! earliest values that can still be completed. No step passes through a selection that is not wanted.

use std::ops::Range;

use super::{Scheme, Selection, State};

impl Selection {
    /// Moves to the next selection. After the last one it gives false, and the state is good only for counting.
    #[inline]
    pub fn step(self, state: &mut (impl State + ?Sized)) -> bool {
        let (size, length) = (self.size, self.longest());
        match self.scheme {
            Scheme::Product => next_product(state, length),
            Scheme::Permutations => next_permutation(state, size, length),
            Scheme::Combinations => next_combination(state, size, length),
            Scheme::CombinationsWithReplacement => next_with_replacement(state, size, length),
            Scheme::Arrangements => next_order(state, size),
            Scheme::Subsets => next_subset(state, size),
            Scheme::Partitions => self.next_partition(state),
            Scheme::Groupings => self.next_grouping(state),
        }
    }

    fn next_partition(self, state: &mut (impl State + ?Sized)) -> bool {
        let count = self.width(state);
        let mut after = 0;
        for place in (0..count).rev() {
            let smaller = state.get(place) - 1;
            let has_room = self.length.is_none() || after < smaller.saturating_mul(count - place - 1);
            if smaller > 0 && has_room {
                state.set(place, smaller);
                self.fill_parts(state, place + 1, after + 1, smaller);
                return true;
            }
            after += smaller + 1;
        }
        false
    }

    /// Spreads `left` over the places from `place` on, in parts as large as they may be.
    pub(super) fn fill_parts(
        self,
        state: &mut (impl State + ?Sized),
        mut place: usize,
        mut left: usize,
        largest: usize,
    ) {
        while left > 0 {
            let parts_after = self.length.map_or(0, |parts| parts - place - 1);
            let part = largest.min(left - parts_after);
            state.set(place, part);
            left -= part;
            place += 1;
        }
        (place..self.width(state)).for_each(|unused| state.set(unused, 0));
        state.set(self.longest(), place);
    }

    fn next_grouping(self, state: &mut (impl State + ?Sized)) -> bool {
        let (mut opened, mut last_movable) = (0, None);
        for item in 0..self.size {
            let group = state.get(item);
            if group < opened && group + 1 < self.longest() {
                last_movable = Some((item, group + 1, opened));
            }
            opened = opened.max(group + 1);
        }
        let Some((item, group, opened)) = last_movable else { return false };
        state.set(item, group);
        self.fill_groups(state, item + 1, opened.max(group + 1));
        true
    }

    /// Puts the items from `from` on into the first group, but for those that must open the missing groups.
    pub(super) fn fill_groups(self, state: &mut (impl State + ?Sized), from: usize, opened: usize) {
        let missing = self.length.map_or(0, |groups| groups - opened);
        (from..self.size - missing).for_each(|item| state.set(item, 0));
        count_up(state, self.size - missing..self.size, opened);
    }
}

#[inline]
fn next_product(state: &mut (impl State + ?Sized), length: usize) -> bool {
    for place in (0..length).rev() {
        let index = state.get(place) + 1;
        if index < state.get(2 * length + place) {
            state.set(place, index);
            return true;
        }
        state.set(place, state.get(length + place));
    }
    false
}

#[inline]
fn next_permutation(state: &mut (impl State + ?Sized), size: usize, length: usize) -> bool {
    if length == 0 {
        return false;
    }
    let last = state.get(length - 1);
    if last < state.get(size - 1) {
        // The indices that are not picked rise, so the least one above `last` can be found by halving.
        let (mut low, mut high) = (length, size - 1);
        while low < high {
            let middle = low.midpoint(high);
            if state.get(middle) < last { low = middle + 1 } else { high = middle }
        }
        swap(state, length - 1, low);
        return true;
    }
    reverse(state, length..size);
    next_order(state, size)
}

/// The next order of numbers that may repeat, by Narayana's method.
#[inline]
fn next_order(state: &mut (impl State + ?Sized), size: usize) -> bool {
    let Some(tail) = (1..size).rfind(|&place| state.get(place - 1) < state.get(place)) else { return false };
    let pivot = state.get(tail - 1);
    let successor = (tail..size).rfind(|&place| state.get(place) > pivot).unwrap_or(tail);
    swap(state, tail - 1, successor);
    reverse(state, tail..size);
    true
}

#[inline]
fn next_combination(state: &mut (impl State + ?Sized), size: usize, length: usize) -> bool {
    let Some(place) = (0..length).rfind(|&place| state.get(place) < size - length + place) else {
        return false;
    };
    count_up(state, place..length, state.get(place) + 1);
    true
}

fn next_with_replacement(state: &mut (impl State + ?Sized), size: usize, length: usize) -> bool {
    let Some(place) = (0..length).rfind(|&place| state.get(place) + 1 < size) else { return false };
    let index = state.get(place) + 1;
    (place..length).for_each(|later| state.set(later, index));
    true
}

fn next_subset(state: &mut (impl State + ?Sized), size: usize) -> bool {
    let length = state.get(size);
    if length == size {
        return false;
    }
    if !next_combination(state, size, length) {
        count_up(state, 0..length + 1, 0);
        state.set(size, length + 1);
    }
    true
}

#[inline]
pub(super) fn count_up(state: &mut (impl State + ?Sized), slots: Range<usize>, first: usize) {
    slots.zip(first..).for_each(|(slot, number)| state.set(slot, number));
}

#[inline]
fn swap(state: &mut (impl State + ?Sized), a: usize, b: usize) {
    let held = state.get(a);
    state.set(a, state.get(b));
    state.set(b, held);
}

#[inline]
fn reverse(state: &mut (impl State + ?Sized), slots: Range<usize>) {
    (0..slots.len() / 2).for_each(|offset| swap(state, slots.start + offset, slots.end - 1 - offset));
}
