//! Hall intervals: where k items that must differ lie within k values, no other item can take any of those.
//!
//! In order of their greatest values, the items each take the least value that is free. A run of taken values
//! that reaches an item's greatest is such an interval. This is the matching of López-Ortiz, Quimper, Tromp and
//! van Beek (2003), with the values as the bits of one number.

use smallvec::SmallVec;

use super::distinct::Shifted;
use crate::store::{Interrupt, Step, Store};

/// The items must lie within this many values.
pub const WIDEST: i64 = 127;

/// Moves the items' ends out of the intervals that others fill. `least` is the least value of any, and `fixed` has a
/// bit from there on for each value that is taken, and that the items have lost already.
pub fn avoid_full_intervals(store: &mut Store, items: &[Shifted], least: i64, fixed: u128) -> Step {
    let last = WIDEST - 1;
    store.ticks += 4 * items.len() as u64;
    let ends = |store: &Store, (var, offset): Shifted| {
        (store.least(var) + offset - least, store.greatest(var) + offset - least)
    };
    for (index, from) in raised(items.iter().map(|&item| ends(store, item)), fixed)? {
        store.keep_at_least(items[index].0, least + from - items[index].1)?;
    }
    let mirrored = items.iter().map(|&item| ends(store, item)).map(|(from, to)| (last - to, last - from));
    for (index, from) in raised(mirrored, fixed.reverse_bits() >> 1)? {
        store.keep_at_most(items[index].0, least + last - from - items[index].1)?;
    }
    Ok(())
}

/// The ranges whose start lies in an interval that others fill, each with a better start.
pub fn raised(
    ranges: impl Iterator<Item = (i64, i64)>,
    mut taken: u128,
) -> Step<SmallVec<[(usize, i64); 8]>> {
    // A chain for each end is quicker than sorting. A link is one more than an index.
    let (mut heads, mut links, mut ends) = ([0_u8; 128], [(0_u8, 0_u8); 128], 0_u128);
    for (index, (from, to)) in ranges.enumerate() {
        links[index] = (from as u8, std::mem::replace(&mut heads[to as usize], index as u8 + 1));
        ends |= 1 << to;
    }
    let (mut full, mut raised) = (0_u128, SmallVec::new());
    while ends != 0 {
        let to = ends.trailing_zeros();
        let mut link = heads[to as usize];
        while let Some(index) = usize::from(link).checked_sub(1) {
            let from = u32::from(links[index].0);
            // The carry of this sum stops at the first free value.
            let value = (taken + (1 << from)) & !taken;
            if value >> to > 1 {
                return Err(Interrupt::Conflict);
            } else if full >> from & 1 == 1 {
                raised.push((index, i64::from(from + (full >> from).trailing_ones())));
            }
            (taken, link) = (taken | value, links[index].1);
        }
        if taken >> to & 1 == 1 {
            let run = (taken << (127 - to)).leading_ones();
            full |= ((1 << run) - 1) << (to + 1 - run);
        }
        ends &= ends - 1;
    }
    Ok(raised)
}
