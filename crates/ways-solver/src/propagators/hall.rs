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
fn raised(ranges: impl Iterator<Item = (i64, i64)>, mut taken: u128) -> Step<SmallVec<[(usize, i64); 8]>> {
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

#[cfg(test)]
mod tests {
    use ways_math::seeded::Seeded;

    use super::*;
    use crate::threads::NoChecks;

    /// Each item's least value in any way to give them all different ones, or `None` if there is no way.
    fn least_values(ranges: &[(i64, i64)], chosen: &mut Vec<i64>) -> Option<Vec<i64>> {
        let Some(&(from, to)) = ranges.get(chosen.len()) else { return Some(chosen.clone()) };
        let ways = (from..=to).filter_map(|value| {
            chosen.push(value);
            let is_new = chosen.iter().filter(|&&other| other == value).count() == 1;
            let least = is_new.then(|| least_values(ranges, chosen)).flatten();
            chosen.pop();
            least
        });
        ways.reduce(|a, b| a.into_iter().zip(b).map(|(a, b)| a.min(b)).collect())
    }

    #[test]
    fn starts_rise_just_as_far_as_brute_force_says() {
        for base in [0, 62, WIDEST - 5] {
            let all: Vec<_> =
                (base..base + 5).flat_map(|from| (from..base + 5).map(move |to| (from, to))).collect();
            for code in 0..all.len().pow(4) {
                let ranges = [0, 1, 2, 3].map(|place| all[code / all.len().pow(place) % all.len()]);
                let found = raised(ranges.into_iter(), 0).ok().map(|raised| {
                    let mut starts = ranges.map(|(from, _)| from).to_vec();
                    raised.into_iter().for_each(|(index, from)| starts[index] = from);
                    starts
                });
                assert_eq!(found, least_values(&ranges, &mut Vec::new()), "{ranges:?}");
            }
        }
    }

    /// Through the propagator, which is the one that knows the fixed values.
    #[test]
    fn with_fixed_values_the_ends_are_just_those_of_brute_force() {
        ways_math::trial::shrink_thresholds();
        let mut dice = Seeded(1);
        for round in 0..4000 {
            let (base, mut store) = (dice.one_of(&[0, 50, 118]), Store::default());
            let mut range = |_| {
                let from = base + dice.between(0, 5);
                (from, from + dice.one_of(&[0, 0, 1, 1, 2, 3]))
            };
            // The far one makes the values too many for a word.
            let far = if base < 64 { WIDEST - 1 } else { 0 };
            let ranges = Vec::from_iter((0..5).map(&mut range).chain([(far, far)]));
            let items = Vec::from_iter(ranges.iter().map(|&(from, to)| (store.add(from, to), 0)));
            let propagator = super::super::distinct::distinct(&mut store, items.clone());
            let settled = (0..12).try_for_each(|_| propagator.narrow(&mut store, &mut NoChecks).map(drop));
            let found = settled.ok().map(|()| Vec::from_iter(items.iter().map(|item| store.ends(item.0))));
            let mirrored = Vec::from_iter(ranges.iter().map(|&(from, to)| (-to, -from)));
            let ends = least_values(&ranges, &mut Vec::new()).zip(least_values(&mirrored, &mut Vec::new()));
            let truth = ends.map(|(least, most)| least.into_iter().zip(most.iter().map(|it| -it)).collect());
            assert_eq!(found, truth, "round {round}: {ranges:?}");
        }
    }
}
