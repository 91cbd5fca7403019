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

/// Moves the items' ends out of the intervals that others fill. `least` is the least value of any.
pub fn avoid_full_intervals(store: &mut Store, items: &[Shifted], least: i64) -> Step {
    let last = WIDEST - 1;
    store.ticks += 6 * items.len() as u64;
    let ends = |store: &Store, (var, offset): Shifted| {
        (store.least(var) + offset - least, store.greatest(var) + offset - least)
    };
    for (index, from) in raised(items.iter().map(|&item| ends(store, item)))? {
        store.keep_at_least(items[index].0, least + from - items[index].1)?;
    }
    let mirrored = items.iter().map(|&item| ends(store, item)).map(|(from, to)| (last - to, last - from));
    for (index, from) in raised(mirrored)? {
        store.keep_at_most(items[index].0, least + last - from - items[index].1)?;
    }
    Ok(())
}

/// The ranges whose start lies in an interval that others fill, each with a better start.
fn raised(ranges: impl Iterator<Item = (i64, i64)>) -> Step<SmallVec<[(usize, i64); 8]>> {
    let mut order: SmallVec<[u32; 64]> = (0..)
        .zip(ranges)
        .map(|(index, (from, to))| (to as u32) << 24 | (from as u32) << 16 | index)
        .collect();
    order.sort_unstable();
    let (mut taken, mut full, mut raised) = (0_u128, 0_u128, SmallVec::new());
    for packed in order {
        let (from, to) = (packed >> 16 & 0xff, packed >> 24);
        let value = from + (taken >> from).trailing_ones();
        if value > to {
            return Err(Interrupt::Conflict);
        } else if full >> from & 1 == 1 {
            raised.push((packed as usize & 0xffff, i64::from(from + (full >> from).trailing_ones())));
        }
        taken |= 1 << value;
        let run = (taken << (127 - to)).leading_ones();
        full |= ((1 << run) - 1) << (to + 1 - run);
    }
    Ok(raised)
}

#[cfg(test)]
mod tests {
    use super::*;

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
                let found = raised(ranges.into_iter()).ok().map(|raised| {
                    let mut starts = ranges.map(|(from, _)| from).to_vec();
                    raised.into_iter().for_each(|(index, from)| starts[index] = from);
                    starts
                });
                assert_eq!(found, least_values(&ranges, &mut Vec::new()), "{ranges:?}");
            }
        }
    }
}
