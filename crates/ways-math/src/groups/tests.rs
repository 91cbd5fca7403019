//! Judges classes by the full list of members: both must show each cycle shape equally often.

use std::collections::BTreeMap;

use super::*;
use crate::Rational;
use crate::seeded::Seeded;

fn shapes(classes: Vec<Class>) -> BTreeMap<Vec<usize>, Rational> {
    let order: Natural = classes.iter().map(|class| &class.size).sum();
    let mut shapes = BTreeMap::new();
    for Class { member, size } in classes {
        let mut lengths: Vec<_> = member.cycles().iter().map(Vec::len).collect();
        lengths.sort_unstable();
        *shapes.entry(lengths).or_default() += Rational::from_parts(size.into(), order.clone());
    }
    shapes
}

fn listed(degree: usize, generators: &[Permutation]) -> BTreeMap<Vec<usize>, Rational> {
    let all = members(degree, generators, usize::MAX).unwrap();
    shapes(all.into_iter().map(|member| Class { member, size: Natural::ONE }).collect())
}

fn from_map(degree: usize, image: impl Fn(usize) -> usize) -> Permutation {
    Permutation::new((0..degree).map(|point| image(point) as u32).collect()).unwrap()
}

fn shuffled(degree: usize, swaps: u64, random: &mut Seeded) -> Permutation {
    let mut images: Vec<u32> = (0..degree as u32).collect();
    (0..swaps)
        .for_each(|_| images.swap(random.bits(20) as usize % degree, random.bits(20) as usize % degree));
    Permutation::new(images).unwrap()
}

/// How a renumbering moves the cells of a square table.
fn on_cells(rows: &Permutation, columns: &Permutation) -> Permutation {
    let n = rows.degree();
    from_map(n * n, |cell| rows.of(cell / n) * n + columns.of(cell % n))
}

#[test]
fn classes_of_random_groups_match_their_lists() {
    let mut random = Seeded(6);
    let mut recognised = 0;
    for round in 0..600 {
        let degree = 1 + round % 6;
        let generators: Vec<_> =
            (0..random.bits(2)).map(|_| shuffled(degree, 1 + random.bits(2), &mut random)).collect();
        let expected = listed(degree, &generators);
        assert_eq!(shapes(classes(degree, &generators).unwrap()), expected, "{generators:?}");
        if let Some(classes) = symmetric::classes(&generators, usize::MAX) {
            assert_eq!(shapes(classes), expected, "{generators:?}");
            recognised += 1;
        }
    }
    assert!(recognised > 100);
}

#[test]
fn rings_match_their_lists() {
    for n in 1..40 {
        let (turn, flip) = (from_map(n, |i| (i + 1) % n), from_map(n, |i| n - 1 - i));
        for generators in [vec![turn.clone()], vec![turn.then(&flip), flip.clone()], vec![turn, flip]] {
            assert_eq!(shapes(of_ring(&generators).unwrap()), listed(n, &generators));
        }
    }
}

#[test]
fn groups_too_large_to_list_give_the_known_counts() {
    let two_colourings = |generators: &[Permutation]| {
        let shapes = shapes(classes(generators[0].degree(), generators).unwrap());
        let terms = shapes.iter().map(|(lengths, share)| share * (Natural::ONE << lengths.len()));
        terms.fold(Rational::ZERO, |sum, term| sum + term).to_string()
    };
    let moves = |n| [from_map(n, |i| if i < 2 { 1 - i } else { i }), from_map(n, |i| (i + 1) % n)];
    // Relations on ten unnamed points, OEIS A000595, and 7 by 7 tables up to rows and columns, A028657.
    assert_eq!(two_colourings(&moves(10).map(|one| on_cells(&one, &one))), "349390545493499839161856");
    let still = Permutation::identity(7);
    let both = moves(7).map(|one| [on_cells(&one, &still), on_cells(&still, &one)]);
    assert_eq!(two_colourings(both.as_flattened()), "33642660");
}
