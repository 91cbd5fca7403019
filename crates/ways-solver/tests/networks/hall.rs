//! Hall intervals against brute force.

use ways_math::seeded::Seeded;
use ways_solver::for_tests::{NoChecks, Store, WIDEST, distinct, raised};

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
        let propagator = distinct(&mut store, items.clone());
        let settled = (0..12).try_for_each(|_| propagator.narrow(&mut store, &mut NoChecks).map(drop));
        let found = settled.ok().map(|()| Vec::from_iter(items.iter().map(|item| store.ends(item.0))));
        let mirrored = Vec::from_iter(ranges.iter().map(|&(from, to)| (-to, -from)));
        let ends = least_values(&ranges, &mut Vec::new()).zip(least_values(&mirrored, &mut Vec::new()));
        let truth = ends.map(|(least, most)| least.into_iter().zip(most.iter().map(|it| -it)).collect());
        assert_eq!(found, truth, "round {round}: {ranges:?}");
    }
}
