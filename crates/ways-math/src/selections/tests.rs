//! Judges the steppers by plain recursion: list every sequence, and keep those that qualify.

use super::{Scheme, Selection};
use crate::seeded::Seeded;

/// All sequences of numbers below `limit`, in dictionary order.
fn sequences(limit: usize, length: usize) -> Vec<Vec<usize>> {
    if length == 0 {
        return vec![vec![]];
    }
    let shorter = sequences(limit, length - 1);
    shorter.iter().flat_map(|start| (0..limit).map(move |last| [start, &[last][..]].concat())).collect()
}

fn splits(left: usize, largest: usize) -> Vec<Vec<usize>> {
    if left == 0 {
        return vec![vec![]];
    }
    let starting_with =
        |first| splits(left - first, first).into_iter().map(move |rest| [vec![first], rest].concat());
    (1..=left.min(largest)).rev().flat_map(starting_with).collect()
}

fn naive(Selection { scheme, size, length }: Selection, runs: &[usize]) -> Vec<Vec<usize>> {
    let keep = |length, wanted: &dyn Fn(&[usize]) -> bool| -> Vec<Vec<usize>> {
        sequences(size, length).into_iter().filter(|picks| wanted(picks)).collect()
    };
    let rises = |picks: &[usize]| picks.is_sorted_by(|a, b| a < b);
    let fits = |found: usize| length.is_none_or(|length| length == found);
    let start_of = |run: usize| runs[..run].iter().sum::<usize>();
    let length = length.unwrap_or(size);
    match scheme {
        Scheme::Product => keep(length, &|picks| {
            let factors = (0..runs.len()).cycle();
            picks.iter().zip(factors).all(|(pick, run)| (start_of(run)..start_of(run + 1)).contains(pick))
        }),
        Scheme::Permutations => keep(length, &|picks| (0..length).all(|i| !picks[..i].contains(&picks[i]))),
        Scheme::Combinations => keep(length, &rises),
        Scheme::CombinationsWithReplacement => keep(length, &<[usize]>::is_sorted),
        Scheme::Arrangements => keep(size, &|picks| {
            (0..runs.len())
                .all(|run| picks.iter().filter(|&&pick| pick == start_of(run)).count() == runs[run])
        }),
        Scheme::Subsets => (0..=size).flat_map(|length| keep(length, &rises)).collect(),
        Scheme::Partitions => splits(size, size).into_iter().filter(|parts| fits(parts.len())).collect(),
        Scheme::Groupings => keep(size, &|groups| {
            let opened = |end: usize| groups[..end].iter().max().map_or(0, |last| last + 1);
            (0..size).all(|item| groups[item] <= opened(item)) && fits(opened(size))
        }),
    }
}

fn check(selection: Selection, runs: &[usize], dice: &mut Seeded) {
    let expected = naive(selection, runs);
    assert_eq!(selection.is_empty(), expected.is_empty(), "{selection:?}");
    if expected.is_empty() {
        return;
    }
    let mut state = selection.first(runs);
    let mut states = vec![state.clone()];
    while selection.step(&mut state[..]) {
        states.push(state.clone());
    }
    let found: Vec<_> = states.iter().map(|state| &state[..selection.width(&state[..])]).collect();
    assert_eq!(found, expected, "{selection:?} {runs:?}");
    assert_eq!(selection.by_formula(&state[..]), Some(expected.len().into()), "{selection:?} {runs:?}");
    for _ in 0..20 {
        let (from, count) = (dice.index(states.len()), dice.index(states.len() + 2));
        let mut state = states[from].clone();
        assert_eq!(selection.count_after(&state[..], from as u64), Some((states.len() - from) as u64));
        let lands = selection.skip(&mut state, from as u128, count as u64);
        assert_eq!(lands.then_some(&state), states.get(from + count), "{selection:?} {from} + {count}");
    }
}

#[test]
fn steps_counts_and_skips_agree_with_recursion() {
    use Scheme::*;
    let dice = &mut Seeded(1);
    for size in 0..=6 {
        for length in (0..=6).map(Some) {
            for scheme in [Permutations, Combinations, CombinationsWithReplacement, Groupings] {
                check(Selection { scheme, size, length }, &[], dice);
            }
        }
        for scheme in [Subsets, Groupings] {
            check(Selection { scheme, size, length: None }, &[], dice);
        }
    }
    for size in 0..=22 {
        for length in (0..=size + 1).map(Some).chain([None]) {
            check(Selection { scheme: Partitions, size, length }, &[], dice);
        }
    }
    for _ in 0..40 {
        let runs: Vec<_> = (0..dice.index(4)).map(|_| 1 + dice.index(3)).collect();
        let size = runs.iter().sum();
        check(Selection { scheme: Product, size, length: Some(runs.len() * dice.index(3)) }, &runs, dice);
        if size <= 7 {
            check(Selection { scheme: Arrangements, size, length: Some(size) }, &runs, dice);
        }
    }
}

#[test]
fn counts_are_exact_up_to_64_bits() {
    let count = |scheme, size, length| {
        let selection = Selection { scheme, size, length };
        selection.count_after(&selection.first(&[])[..], 0)
    };
    assert_eq!(count(Scheme::Permutations, 20, Some(20)), Some(2_432_902_008_176_640_000));
    assert_eq!(count(Scheme::Permutations, 21, Some(21)), None);
    assert_eq!(count(Scheme::Combinations, 67, Some(33)), Some(14_226_520_737_620_288_370));
    assert_eq!(count(Scheme::Combinations, 68, Some(34)), None);
    assert_eq!(count(Scheme::Partitions, 200, None), Some(3_972_999_029_388));
    assert_eq!(count(Scheme::Partitions, 1 << 61, Some(2)), Some(1 << 60));
    assert_eq!(count(Scheme::Partitions, 1 << 61, Some(4)), None);
    assert_eq!(count(Scheme::Groupings, 25, None), Some(4_638_590_332_229_999_353));
    assert_eq!(count(Scheme::Groupings, 10_000, Some(9_999)), Some(49_995_000));
}

#[test]
fn skips_far_into_more_than_can_be_counted() {
    for (scheme, length) in [(Scheme::Permutations, 200), (Scheme::Combinations, 100)] {
        let selection = Selection { scheme, size: 200, length: Some(length) };
        let (mut leaping, mut stepping) = (selection.first(&[]), selection.first(&[]));
        assert!(selection.skip(&mut leaping, 0, u64::MAX));
        assert!(selection.skip(&mut stepping, 0, u64::MAX - 1000));
        assert!((0..1000).all(|_| selection.step(&mut stepping[..])));
        assert_eq!(leaping, stepping);
    }
}
