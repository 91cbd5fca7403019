use std::collections::BTreeSet;

use ways_math::seeded::Seeded;
use ways_theorems::Formulas;

use super::*;

/// Checks count and draws on each model as it is made, and again with one change. The models as made must
/// between them use formulas that are explained with each of these phrases.
fn check_family(rounds: u64, phrases: &[&str], make: impl Fn(&mut Model, &mut Seeded) -> Vec<Id>) {
    let mut explained = String::new();
    for seed in 0..rounds {
        let (random, mut model) = (&mut Seeded(seed), Model::default());
        let ids = make(&mut model, random);
        for is_changed in [false, true] {
            match random.index(4) {
                _ if !is_changed => {}
                0 if !model.clues.is_empty() => _ = model.clues.remove(random.index(model.clues.len())),
                1 => _ = model.picks(1, &[4, 7]),
                _ => model.spoil(&ids, random),
            }
            let (expected, mut formulas) =
                (solutions(&model.network, &model.clues), Formulas::find(&model.network, &model.clues));
            assert_eq!(formulas.count(&mut plenty(), &mut Brute), Ok(expected.len().into()), "seed {seed}");
            if expected.len() <= 40 {
                let draws =
                    formulas.sample(DRAWS_EACH * expected.len(), &mut plenty(), &mut Brute, &mut |n| {
                        random.draw(n)
                    });
                assert_even(&draws.unwrap(), &expected, seed);
            }
            if !is_changed && formulas.is_complete() {
                explained += &formulas.explain().concat();
            }
        }
    }
    phrases.iter().for_each(|phrase| assert!(explained.contains(phrase), "nothing used {phrase:?}"));
}

fn some_values(size: usize, random: &mut Seeded) -> Vec<i64> {
    let (start, stride) = (random.between(-2, 2), random.one_of(&[1, 1, 3]));
    (0..size as i64).map(|rank| start + rank * stride).collect()
}

/// A skew diagram, or now and then any cells.
fn cells(most: usize, random: &mut Seeded) -> BTreeSet<(usize, usize)> {
    let (mut start, mut end, mut cells) = (random.index(3), 2 + random.index(most / 2 + 1), BTreeSet::new());
    for row in 0..5 {
        cells.extend(
            (start..end)
                .map(|column| (row, column))
                .filter(|_| random.index(25) > 0)
                .take(most - cells.len()),
        );
        (start, end) = (start.saturating_sub(random.index(2)), end.saturating_sub(random.index(2)));
    }
    cells.insert((0, 1));
    cells
}

/// Neighbouring cells, by their numbers in a shuffled order, and whether they are in one row.
fn neighbours(cells: BTreeSet<(usize, usize)>, random: &mut Seeded) -> Vec<(usize, usize, bool)> {
    let cells = random.shuffled(cells.into_iter().collect());
    let find = |cell| cells.iter().position(|&other| other == cell);
    let pairs = cells.iter().enumerate().flat_map(|(own, &(row, column))| {
        [(find((row, column + 1)), true), (find((row + 1, column)), false)]
            .map(|(next, along)| Some((own, next?, along)))
    });
    random.shuffled(pairs.flatten().collect())
}

fn ordered(
    n: usize,
    spare: usize,
    edges: &[(usize, usize)],
    model: &mut Model,
    random: &mut Seeded,
) -> Vec<Id> {
    let ids = model.picks(n, &some_values(n + spare, random));
    model.require(Node::AllDifferent(ids.clone().into()));
    edges.iter().for_each(|&(lower, upper)| model.require_step(ids[lower], ids[upper], random.between(0, 1)));
    ids
}

/// A diagram, a tree or any order, on at most about so many picks.
fn some_order(most: usize, random: &mut Seeded) -> (usize, Vec<(usize, usize)>) {
    let (kind, n) = (random.index(5), 2 + random.index(most - 1));
    if kind < 2 {
        let cells = cells(most - 1, random);
        return (cells.len(), neighbours(cells, random).into_iter().map(|edge| (edge.0, edge.1)).collect());
    }
    let mut edges: Vec<_> =
        (1..n).map(|child| (child - 1 - random.index(child.min(1 + n % 3 * n)), child)).collect();
    match kind {
        2 => edges.iter_mut().filter(|_| n % 2 == 0).for_each(|edge| *edge = (edge.1, edge.0)),
        3 => edges.iter_mut().filter(|_| random.index(2) == 0).for_each(|edge| *edge = (edge.1, edge.0)),
        _ => edges.extend((0..n).map(|_| (random.index(n), random.index(n))).filter(|edge| edge.0 < edge.1)),
    }
    (n, edges)
}

#[test]
fn small_orders() {
    check_family(
        200,
        &["Young diagram", "one root", "zigzag", "partial order", "rising order"],
        |model, random| {
            let (n, edges) = some_order(5, random);
            ordered(n, random.index(4) / 3, &edges, model, random)
        },
    );
}

/// The orderings, by trying each pick that may come next.
fn orderings(n: usize, edges: &[(usize, usize)]) -> u64 {
    let mut ways = vec![0; 1 << n];
    ways[0] = 1;
    for (done, next) in (0..1 << n).flat_map(|done| (0..n).map(move |next| (done, next))) {
        if ways[done] > 0
            && done >> next & 1 == 0
            && edges.iter().all(|&(lower, upper)| upper != next || done >> lower & 1 == 1)
        {
            ways[done | 1 << next] += ways[done];
        }
    }
    ways[(1 << n) - 1]
}

#[test]
fn larger_orders() {
    let mut explained = String::new();
    for seed in 0..700 {
        let (random, mut model) = (&mut Seeded(seed), Model::default());
        let (n, mut edges) = some_order(7 + seed as usize % 7, random);
        match random.index(5) {
            0 => edges.extend(Some((random.index(n), random.index(n))).filter(|edge| edge.0 != edge.1)),
            1 => _ = edges.pop(),
            _ => {}
        }
        ordered(n, 0, &edges, &mut model, random);
        let (expected, mut formulas) = (orderings(n, &edges), Formulas::find(&model.network, &model.clues));
        assert!(formulas.is_complete(), "seed {seed}");
        assert_eq!(formulas.count(&mut plenty(), &mut Brute), Ok(expected.into()), "seed {seed}");
        explained += &formulas.explain().concat();
        if expected <= 60 {
            let draws = formulas
                .sample(DRAWS_EACH * expected as usize, &mut plenty(), &mut Brute, &mut |n| random.draw(n))
                .unwrap();
            let mut different: Vec<_> = draws.iter().cloned().collect::<BTreeSet<_>>().into_iter().collect();
            different.retain(|draw| edges.iter().all(|&(lower, upper)| draw[lower] < draw[upper]));
            assert_even(&draws, &different, seed);
        }
    }
    for phrase in
        ["Young diagram", "skew", "one root", "zigzag", "one leaf", "partial order", "circle", "pieces"]
    {
        assert!(explained.contains(phrase), "nothing used {phrase:?}");
    }
}

#[test]
fn tableaux_with_repeats() {
    check_family(250, &["hook-content"], |model, random| {
        let cells = cells(5, random);
        let (ids, gaps) =
            (model.picks(cells.len(), &some_values(3, random)), [random.between(0, 1), random.between(0, 1)]);
        neighbours(cells, random)
            .into_iter()
            .for_each(|(a, b, along)| model.require_step(ids[a], ids[b], gaps[usize::from(along)]));
        ids
    });
}

#[test]
fn chains() {
    check_family(300, &["rising order"], |model, random| {
        let ids = model.picks(2 + random.index(3), &some_values(2 + random.index(6), random));
        let ids = random.shuffled(ids);
        ids.windows(2).for_each(|pair| model.require_step(pair[0], pair[1], random.one_of(&[0, 1, 1, 2])));
        ids
    });
}

#[test]
fn colourings() {
    check_family(300, &["in turn", "ring", "different picks among"], |model, random| {
        let ids = model.picks(2 + random.index(4), &some_values(2 + random.index(3), random));
        (0..ids.len()).for_each(|place| model.require_unequal(ids[place], ids[(place + 1) % ids.len()]));
        (0..random.index(3)).for_each(|_| model.require_unequal(ids[0], random.one_of(&ids[1..])));
        ids
    });
}

#[test]
fn different_picks_with_their_own_options() {
    check_family(300, &["in turn", "inclusion and exclusion"], |model, random| {
        let all = some_values(4 + random.index(2), random);
        let mut options = || {
            all.iter().copied().filter(|&value| random.index(4) > 0 || value == all[0]).collect::<Vec<_>>()
        };
        let ids: Vec<_> = (0..4).flat_map(|_| model.picks(1, &options())).collect();
        model.require(Node::AllDifferent(ids.clone().into()));
        ids
    });
}

#[test]
fn supplies() {
    check_family(300, &["given number of each value"], |model, random| {
        let values = some_values(2 + random.index(3), random);
        let ids = model.picks(2 + random.index(4), &values);
        let uses: Vec<_> = ids.iter().flat_map(|&id| vec![id; random.one_of(&[1, 1, 1, 2, 3])]).collect();
        let witness: Vec<_> = ids.iter().map(|_| random.one_of(&values)).collect();
        for &value in &values[random.index(values.len())..] {
            model.require_supply(
                &uses,
                value,
                uses.iter().filter(|id| witness[id.0 as usize] == value).count() as i64,
            );
        }
        ids
    });
}

#[test]
fn sums() {
    check_family(400, &["coefficient of", "coefficients up to", "- C("], |model, random| {
        let (is_even, size) = (random.index(2) == 0, 2 + random.index(4));
        let mut terms = Vec::new();
        for _ in 0..2 + random.index(3) {
            let (least, size) = (random.between(-1, 1), if is_even { size } else { 2 + random.index(4) });
            let factor = if is_even { random.one_of(&[1, 1, -1]) } else { random.one_of(&[1, 2, 3, -2]) };
            terms.push((factor, model.network.pick(least, least + size as i64 - 1).unwrap()));
        }
        model.require_sum(
            terms.clone(),
            random.one_of(&[Relation::Equal, Relation::AtMost]),
            random.between(-1, 7),
        );
        terms.into_iter().map(|term| term.1).collect()
    });
}

fn staircase(n: usize) -> Model {
    let (mut model, blocks) = (Model::default(), n * (n + 1) / 2);
    let rows: Vec<Vec<_>> =
        (0..n).map(|row| (row..n).map(|_| model.network.pick(1, blocks as i64).unwrap()).collect()).collect();
    model.require(Node::AllDifferent(rows.concat().into()));
    rows.iter().flat_map(|row| row.windows(2)).for_each(|pair| model.require_step(pair[0], pair[1], 1));
    rows.windows(2)
        .flat_map(|pair| pair[0].iter().zip(&pair[1]))
        .for_each(|(&a, &b)| model.require_step(a, b, 1));
    model
}

#[test]
fn the_staircase_shows_its_hooks() {
    let model = staircase(4);
    let mut formulas = Formulas::find(&model.network, &model.clues);
    formulas.count(&mut plenty(), &mut Brute).unwrap();
    assert!(formulas.explain()[0].ends_with("10! / (7 * 5^2 * 3^3) = 768"));
}

#[test]
fn a_network_too_large_for_the_normal_form_is_read_as_it_is() {
    let model = staircase(400);
    let ways =
        Formulas::find(&model.network, &model.clues).count(&mut Budget { work: 0, memory: 0 }, &mut Brute);
    let hooks: Natural = (0..400_usize).map(|k| Natural::from(2 * k + 1).pow(400 - k)).product();
    assert!(ways.unwrap() * hooks == ways_math::products::factorial(80_200));
}

#[test]
fn a_count_goes_on_from_turn_to_turn() {
    let (random, mut model) = (&mut Seeded(1), Model::default());
    let edges: Vec<_> =
        (1..=16).flat_map(|k| (1..k).filter(move |d| k % d == 0).map(move |d| (d - 1, k - 1))).collect();
    ordered(16, 0, &edges, &mut model, random);
    let mut formulas = Formulas::find(&model.network, &model.clues);
    assert_eq!(
        formulas.count(&mut Budget { work: u64::MAX, memory: 500 }, &mut Brute),
        Err(Unfinished::GaveUp)
    );
    let mut turns =
        (1..20).map(|turn| formulas.count(&mut Budget { work: 20 * turn, ..plenty() }, &mut Brute));
    assert_eq!(turns.next(), Some(Err(Unfinished::OutOfWork)));
    assert_eq!(turns.find_map(Result::ok), Some(orderings(16, &edges).into()));
}
