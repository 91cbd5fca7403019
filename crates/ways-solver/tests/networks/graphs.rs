//! Random networks about graphs, and every deduction about small graphs against the plain function.

use std::sync::Arc;

use ways_math::seeded::Seeded;
use ways_network::{Aspect, Graph, Id, Network, Node, Relation};
use ways_solver::for_tests::{Fact, Knowledge, Part, Quantity, Reasoner, Shape};

use super::generate::Case;

fn grid(rows: u32, columns: u32) -> Vec<[u32; 2]> {
    let across = (0..rows * columns).filter(|cell| cell % columns > 0).map(|cell| [cell - 1, cell]);
    let mut ends = Vec::from_iter(across.chain((columns..rows * columns).map(|cell| [cell - columns, cell])));
    ends.sort_unstable();
    ends
}

fn random_ends(dice: &mut Seeded, vertices: u32) -> Vec<[u32; 2]> {
    let pairs = (0..vertices).flat_map(|later| (0..later).map(move |earlier| [earlier, later]));
    pairs.filter(|_| dice.below(vertices.into()) < 3).collect()
}

pub fn graph_case(seed: u64) -> Case {
    let (mut dice, mut network) = (Seeded(seed << 21), Network::default());
    let style = dice.below(4);
    let (rows, columns) = match (dice.below(2), style) {
        (0, 0 | 1) => dice.one_of(&[(3, 3), (2, 4), (2, 3)]),
        (0, _) => dice.one_of(&[(2, 3), (2, 4)]),
        _ => (1, dice.between(3, 7) as u32),
    };
    let count: u32 = rows * columns;
    let mut ends = if rows == 1 { random_ends(&mut dice, columns) } else { grid(rows, columns) };
    ends.truncate(if style < 2 { usize::MAX } else { 10 });
    let picks = Vec::from_iter(
        (0..if style < 2 { count as usize } else { ends.len().max(1) }).map(|_| network.pick(0, 1).unwrap()),
    );
    let mut add = |node: Node| network.add(node).unwrap();
    let (always, pair) = (add(Node::Constant(1)), |ends: &[u32; 2]| ends.map(|end| picks[end as usize]));
    let touching = |vertex| ends.iter().zip(&picks).filter(move |it| it.0.contains(&vertex)).map(|it| *it.1);
    let (vertices, edges): (Box<[Id]>, Box<[Id]>) = match style {
        0 => (picks[..].into(), ends.iter().map(|ends| add(Node::All(pair(ends).into()))).collect()),
        1 => {
            let same = |[a, b]: [Id; 2]| Node::Compare([(1, a), (-1, b)].into(), Relation::Equal, 0);
            (vec![always; count as usize].into(), ends.iter().map(|ends| add(same(pair(ends)))).collect())
        }
        2 => (vec![always; count as usize].into(), picks[..ends.len()].into()),
        _ => (
            (0..count).map(|vertex| add(Node::Any(touching(vertex).collect()))).collect(),
            picks[..ends.len()].into(),
        ),
    };
    let graph = Arc::new(Graph { vertices, edges, ends: ends.into() });
    let mut aspects = |aspect: fn(u32) -> Aspect| {
        Vec::from_iter((0..count).map(|vertex| add(Node::Regions(graph.clone(), aspect(vertex)))))
    };
    let (leaders, sizes, regions) =
        (aspects(Aspect::Leader), aspects(Aspect::Size), aspects(|_| Aspect::Count)[0]);
    let compare = |dice: &mut Seeded, id: Id, most: i64| {
        let (sign, relation) =
            dice.one_of(&[(1, Relation::Equal), (1, Relation::AtMost), (-1, Relation::AtMost)]);
        Node::Compare([(sign, id)].into(), relation, sign * dice.between(1, most))
    };
    let mut clues = Vec::new();
    for _ in 0..dice.between(1, 3) {
        let [a, b] = [(); 2].map(|()| dice.index(count as usize));
        match dice.below(8) {
            0 | 1 => clues.push(add(Node::Compare([(1, regions)].into(), Relation::AtMost, 1))),
            2 => clues.push(add(compare(&mut dice, regions, 4))),
            3 => clues.push(add(compare(&mut dice, sizes[a], 5))),
            4 => {
                let joined = add(Node::Joined(leaders[a], leaders[b]));
                clues.push(if dice.below(2) == 0 { joined } else { add(Node::Not(joined)) });
                clues.push(add(compare(&mut dice, sizes[b], 5)));
            }
            5 => {
                let most = i64::from(count) - dice.between(0, 3);
                clues.push(add(Node::Compare(
                    picks.iter().map(|&id| (1, id)).collect(),
                    Relation::Equal,
                    most,
                )));
            }
            _ => {
                // On each region, or nearly so.
                let (shared, odd, has_member) =
                    (dice.below(1 << 30), dice.index(3 * count as usize), dice.below(2) == 0);
                for (vertex, (&leader, &size)) in leaders.iter().zip(&sizes).enumerate() {
                    let leads = add(Node::Compare([(1, leader)].into(), Relation::Equal, vertex as i64));
                    let mut own = Seeded(shared + u64::from(vertex == odd));
                    let members = [a, b, 0].map(|member| add(Node::Joined(leader, leaders[member])));
                    let marked = add(Node::All([members[1], picks[0]].into()));
                    let unmarked = [add(Node::Not(members[2])), picks[0]];
                    let claim = match own.below(6) {
                        0 => Node::Any([members[0], marked].into()),
                        1 => Node::All([add(Node::Not(members[0])), add(Node::Any(unmarked.into()))].into()),
                        2 => Node::Compare(
                            [(2, size), (-3, members[2]), (1, marked)].into(),
                            Relation::AtMost,
                            3,
                        ),
                        _ => compare(&mut own, size, 4),
                    };
                    let joined = add(Node::Joined(leader, leaders[a]));
                    let excuses = [leads].into_iter().chain(has_member.then_some(joined));
                    let mut claims = Vec::from_iter(excuses.map(|it| add(Node::Not(it))));
                    claims.push(add(claim));
                    clues.push(add(Node::Any(claims.into())));
                }
            }
        }
    }
    let shown =
        [vec![], vec![regions], vec![sizes[0], regions], vec![leaders[count as usize - 1]], picks.clone()];
    Case { network, clues, shown: shown[dice.index(5)].clone() }
}

/// Some parts of a graph, and bounds on its count and on the size at one vertex.
struct Sketch {
    parts: Vec<Option<bool>>,
    bounded: [(Quantity, (i64, i64)); 2],
}

impl Knowledge for Sketch {
    fn part(&self, part: Part) -> Option<bool> {
        self.parts[part]
    }

    fn bounds(&self, quantity: Quantity) -> (i64, i64) {
        self.bounded.iter().find(|it| it.0 == quantity).map_or((0, self.parts.len() as i64), |it| it.1)
    }
}

/// `whole` has a bit for each part.
fn holds(shape: &Shape, whole: u32, fact: Fact) -> bool {
    let value = |quantity| {
        let of = |aspect: Aspect| aspect.of(shape.vertices, &shape.ends, |part| whole >> part & 1 == 1);
        match quantity {
            Quantity::Count => of(Aspect::Count),
            Quantity::Size(vertex) => of(Aspect::Size(vertex as u32)),
            Quantity::Leads(vertex) => (of(Aspect::Leader(vertex as u32)) == vertex as i64).into(),
        }
    };
    match fact {
        Fact::Is(part, is_there) => (whole >> part & 1 == 1) == is_there,
        Fact::AtLeast(quantity, least) => value(quantity) >= least,
        Fact::AtMost(quantity, most) => value(quantity) <= most,
    }
}

#[test]
fn every_deduction_follows_from_its_reasons_alone() {
    let mut checked = 0;
    for seed in 0..40 {
        let mut dice = Seeded(seed);
        let (vertices, ends) = if seed % 4 == 0 { (6, grid(2, 3)) } else { (5, random_ends(&mut dice, 5)) };
        let (parts, shape) = (vertices + ends.len(), Shape::new(vertices, ends.into()));
        let has_ends = |whole: &u32| {
            let ends = shape.ends.iter().enumerate().filter(|(edge, _)| whole >> (vertices + edge) & 1 == 1);
            ends.flat_map(|it| it.1).all(|end| whole >> end & 1 == 1)
        };
        let wholes = Vec::from_iter((0..1 << parts).filter(has_ends));
        for _ in 0..150 {
            let (whole, root, is_region) = (dice.one_of(&wholes), dice.index(vertices), dice.below(3) == 0);
            let most = if is_region { 1 } else { dice.one_of(&[1, 1, 2, 6]) };
            let bounded = [
                (Quantity::Count, (0, most)),
                (Quantity::Size(root), (dice.between(0, 3), dice.between(3, 5))),
            ];
            let known = (0..parts).map(|part| (dice.below(2) == 0).then_some(whole >> part & 1 == 1));
            let sketch = Sketch { parts: known.collect(), bounded };
            let mut reasoner = Reasoner::new(&shape, &sketch);
            reasoner.connect(root);
            if is_region {
                reasoner.reach_from(root)
            } else {
                reasoner.take_census(true)
            }
            for deduction in reasoner.found {
                assert!(!deduction.because.iter().any(|&fact| sketch.is_news(fact)), "{deduction:?}");
                let given = deduction
                    .because
                    .iter()
                    .copied()
                    .chain(is_region.then_some(Fact::AtMost(Quantity::Count, 1)));
                for &whole in
                    wholes.iter().filter(|&&whole| given.clone().all(|fact| holds(&shape, whole, fact)))
                {
                    assert!(
                        deduction.then.iter().all(|&fact| holds(&shape, whole, fact)),
                        "seed {seed}: {deduction:?}"
                    );
                    checked += 1;
                }
            }
        }
    }
    assert!(checked > 100_000, "only {checked}");
}
