//! A copy in normal form has the values of its original, also with picks merged, fixed or renamed.

use ways_math::seeded::Seeded;
use ways_theorems::for_tests::Normal;

use super::*;

fn random_node(model: &mut Model, random: &mut Seeded) {
    use Node::*;
    let small = |id: &Id| model.network.bounds(*id).size() < 12;
    let numbers: Vec<_> = model.network.ids().filter(small).collect();
    let is_truth = |id: &Id| model.network.bounds(*id).least >= 0 && model.network.bounds(*id).greatest <= 1;
    let truths: Vec<_> = model.network.ids().filter(is_truth).collect();
    let [a, b, c] = [(); 3].map(|()| random.one_of(&numbers));
    let [p, q] = [(); 2].map(|()| random.one_of(&truths));
    let terms = merged(
        [a, b, c]
            .into_iter()
            .take(1 + random.index(3))
            .map(|id| (random.between(-2, 2), id))
            .collect::<Vec<_>>(),
    );
    let relation = random.one_of(&[Relation::Equal, Relation::AtMost]);
    let node = match random.index(22) {
        0 | 1 => Linear(terms, random.between(-2, 2)),
        2 | 3 => Compare(terms, relation, random.between(-2, 3)),
        4 => Compare(merged([(1, a), (-1, b)]), relation, random.between(-1, 0)),
        5 => Product([a, b].into()),
        6 => Quotient(a, b),
        7 => Remainder(a, b),
        8 => Absolute(a),
        9 => Least([a, b].into()),
        10 => Greatest([a, b, c].into()),
        11 => If(p, a, b),
        12 => Element(a, [b, c, p].into()),
        13 => Different([a, b, c].into()),
        14 => ProductIs([a, b].into(), random.between(1, 4)),
        15 => Not(p),
        16 => All([p, q].into()),
        17 => Any([p, q].into()),
        18 => AllDifferent([a, b, c][..2 + random.index(2)].into()),
        19 => Check(0, [a, b].into()),
        20 => {
            let test = random.one_of(&[i64::eq, i64::ne, i64::lt, i64::ge]);
            model.table(&[a, b], |values| test(&values[0], &values[1]).into());
            return;
        }
        _ => {
            model.table(&[a, b][..1 + random.index(2)], |_| random.between(0, 2));
            return;
        }
    };
    model.add(node);
}

#[test]
fn copies_keep_every_value() {
    let check: Check<'_> = &|_, values| (values[0] + 2 * values[1]) % 3 == 0;
    for seed in 0..1500 {
        let (random, mut model) = (&mut Seeded(seed), Model::default());
        let values = random.one_of(&[&[0, 1, 2][..], &[-1, 0, 2, 3], &[3, 5]]);
        let old = model.picks(3, values);
        let truth = model.picks(1, &[0, 1])[0];
        (0..25).for_each(|_| random_node(&mut model, random));

        let mut normal = Normal::default();
        let new = [(); 3].map(|()| normal.pick(&Domain::listing(values.iter().copied()).unwrap()).unwrap());
        let mut given = vec![(truth, normal.pick(&Domain::of(&model.network, truth)).unwrap())];
        let renaming = random.shuffled(values.to_vec());
        for (&pick, &own) in old.iter().zip(&new) {
            let stand_in = match (seed % 3, random.index(4)) {
                (0, _) => Ok(own),
                (1, _) => normal.function(own, &renaming),
                (_, 0) => normal.constant(values[1]),
                _ => Ok(random.one_of(&new)),
            };
            given.push((pick, stand_in.unwrap()));
        }
        given.sort_unstable();
        let copies = normal.copy(&model.network, &model.network.ids().collect::<Vec<_>>(), &given).unwrap();
        for solution in solutions(&normal.network, &[]) {
            let copied = values_of(&normal.network, &solution, check);
            let picked: Vec<_> = given.iter().map(|pair| copied[pair.1.0 as usize]).collect();
            let found: Vec<_> = copies.iter().map(|copy| copied[copy.0 as usize]).collect();
            assert_eq!(found, values_of(&model.network, &picked, check), "seed {seed}");
        }
    }
}
