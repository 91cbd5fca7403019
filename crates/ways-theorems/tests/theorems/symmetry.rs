//! Classes against the contract: file each way under the least value that the moves can turn its value into.

use std::collections::BTreeSet;

use ways_math::seeded::Seeded;
use ways_network::Move;
use ways_theorems::Classes;

use super::*;

/// A move as a user would write it.
#[derive(Clone, Debug)]
enum Written {
    Places(Vec<u32>),
    /// Also renames the entries at the positions below the number.
    Renaming(Vec<u32>, BTreeMap<i64, i64>, usize),
    Reorder(usize),
    Relabel,
}

impl Written {
    fn images(&self, value: &[i64]) -> Vec<Vec<i64>> {
        let placed = |places: &[u32]| places.iter().map(|&place| value[place as usize]).collect::<Vec<_>>();
        match self {
            Written::Places(places) => vec![placed(places)],
            Written::Renaming(places, names, renamed) => {
                let mut image = placed(places);
                image[..*renamed].iter_mut().for_each(|entry| *entry = *names.get(entry).unwrap_or(entry));
                vec![image]
            }
            &Written::Reorder(width) => {
                let swapped = |item: usize| {
                    let mut image = value.to_vec();
                    image[(item - 1) * width..(item + 1) * width].rotate_left(width);
                    image
                };
                (1..value.len() / width).map(swapped).collect()
            }
            Written::Relabel => Vec::new(),
        }
    }

    fn traced(&self, model: &mut Model, entries: &[Id], random: &mut Seeded) -> Move {
        let placed = |places: &[u32]| places.iter().map(|&place| entries[place as usize]).collect::<Vec<_>>();
        match self {
            Written::Places(places) if random.index(3) > 0 => Move::Places(places.clone()),
            Written::Places(places) => Move::Image(placed(places)),
            Written::Renaming(places, names, renamed) => {
                let mut image = placed(places);
                for entry in &mut image[..*renamed] {
                    *entry = model.table(&[*entry], |values| *names.get(&values[0]).unwrap_or(&values[0]));
                }
                Move::Image(image)
            }
            &Written::Reorder(width) => Move::Reorder { width },
            Written::Relabel => Move::Relabel,
        }
    }
}

/// The way that stands for each class.
fn standing_ways(model: &Model, entries: &[Id], moves: &[Written]) -> Vec<Solution> {
    let relabels = moves.iter().any(|one| matches!(one, Written::Relabel));
    let pattern = |value: &Vec<i64>| match relabels {
        true => {
            value.iter().map(|entry| value.iter().position(|first| first == entry).unwrap() as i64).collect()
        }
        false => value.clone(),
    };
    let (mut class_of, mut ways) = (BTreeMap::new(), BTreeMap::new());
    for solution in solutions(&model.network, &model.clues) {
        let values = values_of(&model.network, &solution, &|_, _| false);
        let value: Vec<_> = entries.iter().map(|entry| values[entry.0 as usize]).collect();
        let (mut waiting, fresh) = (vec![value.clone()], class_of.len());
        while let Some(member) = waiting.pop() {
            if let std::collections::btree_map::Entry::Vacant(place) = class_of.entry(pattern(&member)) {
                place.insert(fresh);
                waiting.extend(moves.iter().flat_map(|one| one.images(&member)));
            }
        }
        let least = ways.entry(class_of[&pattern(&value)]).or_insert((value.clone(), solution.clone()));
        *least = least.clone().min((value, solution));
    }
    ways.into_values().map(|way| way.1).collect::<BTreeSet<_>>().into_iter().collect()
}

#[derive(Default, Debug)]
struct Reached {
    counted: usize,
    lopsided: usize,
    pruned: usize,
    tested: usize,
    orderly: usize,
    drawn: usize,
}

fn check(
    mut model: Model,
    entries: &[Id],
    moves: &[Written],
    random: &mut Seeded,
    seed: u64,
    reached: &mut Reached,
) {
    let expected = standing_ways(&model, entries, moves);
    let traced: Vec<_> = moves.iter().map(|one| one.traced(&mut model, entries, random)).collect();
    let Ok(mut classes) = Classes::new(&model.network, &model.clues, entries, &traced, true) else { return };
    assert_eq!(classes.count(&mut plenty(), &mut Brute), Ok(expected.len().into()), "seed {seed}: {moves:?}");
    reached.counted += 1;
    reached.lopsided += usize::from(classes.explain().concat().contains("different forms"));
    let Ok(pruned) = classes.pruned() else { return };
    let test: Check<'_> = &|_, values| pruned.test.as_ref().unwrap().holds(values);
    assert_eq!(solutions_with(&pruned.network, &pruned.clues, test), expected, "seed {seed}: {moves:?}");
    if let Some(mut orderly) = classes.orderly() {
        let mut listed = Vec::new();
        let mut keep = |solution: &[i64]| {
            listed.push(solution.to_vec());
            std::ops::ControlFlow::Continue(())
        };
        while orderly.each(3, &mut keep).is_err() {}
        listed.sort_unstable();
        assert_eq!(listed, expected, "seed {seed}: {moves:?}");
        reached.orderly += 1;
    }
    reached.pruned += 1;
    reached.tested += usize::from(pruned.test.is_some());
    if expected.len() <= 12 {
        let draws =
            classes.sample(DRAWS_EACH * expected.len(), &mut plenty(), &mut Brute, &mut |n| random.draw(n));
        assert_even(&draws.unwrap(), &expected, seed);
        reached.drawn += 1;
    }
}

fn some_moves(n: usize, values: &[i64], random: &mut Seeded) -> Vec<Written> {
    let places = |random: &mut Seeded| match random.index(4) {
        0 => (1..=n as u32).map(|place| place % n as u32).collect(),
        1 => (0..n as u32).rev().collect(),
        2 => (0..n as u32).collect(),
        _ => random.shuffled((0..n as u32).collect()),
    };
    let (relabels, mut moves) = (random.index(4) == 0, Vec::new());
    for _ in 0..random.index(3) + usize::from(!relabels) {
        moves.push(match random.index(8) {
            0 => Written::Reorder(if n.is_multiple_of(2) { 1 + random.index(2) } else { 1 }),
            1 if !relabels => {
                let names = values.iter().copied().zip(random.shuffled(values.to_vec())).collect();
                Written::Renaming(places(random), names, random.one_of(&[n, n, 1]))
            }
            _ => Written::Places(places(random)),
        });
    }
    moves.extend(relabels.then_some(Written::Relabel));
    moves
}

/// A clue that most groups keep.
fn require_something(model: &mut Model, entries: &[Id], values: &[i64], random: &mut Seeded) {
    let n = entries.len();
    let ring = (0..n).map(|place| (entries[place], entries[(place + 1) % n]));
    match random.index(7) {
        0 => model.require(Node::AllDifferent(entries.into())),
        1 => model.require_sum(entries.iter().map(|&id| (1, id)), Relation::AtMost, values[1] * n as i64),
        2 => ring.for_each(|(a, b)| model.require_unequal(a, b)),
        3 => model.require_supply(entries, values[0], random.between(0, 3)),
        4 => values.iter().for_each(|&value| model.require_supply(entries, value, (n / values.len()) as i64)),
        5 => {
            let different = model.add(Node::Different(entries.into()));
            model.require_sum([(1, different)], Relation::Equal, 2);
        }
        _ => ring.for_each(|(a, b)| {
            let clue = model.table(&[a, b], |pair| ((pair[0] + pair[1]) % 3 != 0).into());
            model.clues.push(clue);
        }),
    }
}

#[test]
fn random_groups_and_clues() {
    let mut reached = Reached::default();
    for seed in 0..1500 {
        let (random, mut model) = (&mut Seeded(seed), Model::default());
        let values = random.one_of(&[&[0, 1][..], &[0, 1, 2], &[1, 2, 3], &[-4, 1, 9], &[2, 3, 4, 5]]);
        let n = 1 + random.index(9 - values.len().max(3));
        let mut entries = model.picks(n, values);
        if random.index(4) == 0 {
            model = Model::default();
            let mut codes = random.shuffled(values.to_vec());
            codes.extend((n < 5 && random.index(4) == 0).then_some(values[0]));
            let indices = model.picks(n, &(0..codes.len() as i64).collect::<Vec<_>>());
            entries = indices
                .into_iter()
                .map(|index| model.table(&[index], |index| codes[index[0] as usize]))
                .collect();
        }
        let (place, mut readable) = (random.index(n), entries.clone());
        match random.index(16) {
            0 => entries[place] = model.add(Node::Constant(values[1])),
            1 => entries[place] = random.one_of(&entries),
            2 => entries[place] = model.picks(1, &values[1..])[0],
            3 => readable.extend(model.picks(1, values)),
            4 => entries
                .push(model.table(&[entries[place]], |own| values[0] + values[values.len() - 1] - own[0])),
            5 => entries[place] = model.add(Node::Greatest([entries[0], entries[place]].into())),
            _ => {}
        }
        (0..random.index(3)).for_each(|_| require_something(&mut model, &entries, values, random));
        match random.index(6) {
            0 => model.spoil(&readable, random),
            1 => _ = model.clues.pop(),
            _ => {}
        }
        let moves = some_moves(entries.len(), values, random);
        check(model, &entries, &moves, random, seed, &mut reached);
    }
    let Reached { counted, lopsided, pruned, tested, orderly, drawn } = reached;
    assert!(
        counted > 1000 && lopsided > 120 && pruned > 500 && tested > 40 && orderly > 150 && drawn > 200,
        "{reached:?}"
    );
}

/// The table of a graph or of a tournament, and two moves that give every renumbering of its vertices.
fn table_of_pairs(n: usize, is_tournament: bool) -> (Model, Vec<Id>, [Vec<u32>; 2]) {
    let mut model = Model::default();
    let mut cells = vec![model.add(Node::Constant(0)); n * n];
    for (i, j) in (0..n).flat_map(|i| (0..i).map(move |j| (i, j))) {
        let pick = model.picks(1, &[0, 1])[0];
        cells[i * n + j] = pick;
        cells[j * n + i] = if is_tournament { model.add(Node::Linear([(-1, pick)].into(), 1)) } else { pick };
    }
    let renumbering = |moved: usize| {
        let new = |old: usize| if old < moved { (old + 1) % moved } else { old };
        (0..n * n).map(|cell| (new(cell / n) * n + new(cell % n)) as u32).collect()
    };
    (model, cells, [renumbering(2), renumbering(n)])
}

#[test]
fn graphs_and_tournaments() {
    let mut reached = Reached::default();
    for (n, is_tournament) in (2..=5).flat_map(|n| [(n, false), (n, true)]) {
        let (model, cells, moves) = table_of_pairs(n, is_tournament);
        check(model, &cells, &moves.map(Written::Places), &mut Seeded(1), 1, &mut reached);
    }
    assert_eq!(reached.pruned, 8);
    // OEIS A000088 and A000568.
    for (is_tournament, expected) in [(false, 165_091_172_592_u64), (true, 154_108_311_168)] {
        let (model, cells, moves) = table_of_pairs(12, is_tournament);
        let mut classes = Classes::new(&model.network, &[], &cells, &moves.map(Move::Places), true).unwrap();
        assert_eq!(classes.count(&mut plenty(), &mut Brute), Ok(expected.into()));
    }
}

#[test]
fn a_chain_of_equal_sums_is_symmetric() {
    let mut model = Model::default();
    let ring = model.picks(6, &[1, 2, 3, 4]);
    let side = |corner: usize, sign: i64| [0, 1, 2].map(|step| (sign, ring[(2 * corner + step) % 6]));
    (0..2).for_each(|corner| {
        model.require_sum([side(corner, 1), side(corner + 1, -1)].concat(), Relation::Equal, 0)
    });
    let mut reached = Reached::default();
    check(model, &ring, &[Written::Places(vec![2, 3, 4, 5, 0, 1])], &mut Seeded(1), 1, &mut reached);
    assert_eq!(reached.pruned, 1);
}

#[test]
fn entries_too_wide_for_one_comparison() {
    let mut reached = Reached::default();
    for one in [Written::Places(vec![1, 2, 3, 4, 0]), Written::Places(vec![4, 3, 2, 1, 0])] {
        let mut model = Model::default();
        let entries = model.picks(5, &[-1 << 22, 5, 1 << 22]);
        check(model, &entries, &[one], &mut Seeded(1), 1, &mut reached);
    }
    assert_eq!(reached.pruned, 2);
}

#[test]
fn long_rows_in_any_order_have_formulas() {
    let count = |n: usize, moves: &[Move]| {
        let mut model = Model::default();
        let entries = model.picks(n, &[0, 1, 2]);
        Classes::new(&model.network, &[], &entries, moves, true)
            .unwrap()
            .count(&mut plenty(), &mut Brute)
            .unwrap()
    };
    let three_parts =
        (0..=20).flat_map(|a| (0..=a).map(move |b| (a, b))).filter(|&(a, b)| a + b <= 20 && 20 - a - b <= b);
    assert_eq!(count(20, &[Move::Reorder { width: 1 }, Move::Relabel]), three_parts.count().into());
    assert_eq!(count(60, &[Move::Reorder { width: 2 }]), ways_math::counts::combinations(38, 8));
}

#[test]
fn only_what_every_move_keeps_is_kept() {
    let mut model = Model::default();
    let (ring, hidden) = (model.picks(4, &[0, 1, 2]), model.picks(1, &[0, 1])[0]);
    let sums = [&ring[..], &ring[1..], &[&ring[..], &[hidden]].concat()];
    let [total, part, more] =
        sums.map(|ids| model.add(Node::Linear(merged(ids.iter().map(|&id| (1, id))), 0)));
    let colours = model.add(Node::Different(ring.clone().into()));
    let kept = |moves: &[Move]| {
        let classes = Classes::new(&model.network, &[], &ring, moves, true).unwrap();
        [total, part, more, colours].map(|node| classes.keep(&[node]))
    };
    assert_eq!(kept(&[Move::Places(vec![1, 2, 3, 0])]), [true, false, false, true]);
    assert_eq!(kept(&[Move::Places(vec![0, 3, 2, 1])]), [true, true, false, true]);
    assert_eq!(kept(&[Move::Relabel]), [false, false, false, true]);
}

#[test]
fn the_deck_shows_its_average() {
    let mut model = Model::default();
    let card = model.picks(3, &(0..10).collect::<Vec<_>>());
    let mut classes = Classes::new(&model.network, &[], &card, &[Move::Places(vec![1, 2, 0])], true).unwrap();
    classes.count(&mut plenty(), &mut Brute).unwrap();
    assert_eq!(classes.explain().last().unwrap(), "  (1000 + 10 + 10) / 3 = 340");
}
