//! Every theorem against brute force, on seeded networks that fit it or just miss it.

mod formulas;
mod normal;
mod symmetry;

use std::collections::BTreeMap;

use ways_math::Natural;
use ways_math::seeded::Seeded;
use ways_network::{Id, Network, Node, Relation, Solution, Unfinished};
use ways_theorems::for_tests::{Domain, picks};
use ways_theorems::{Below, Budget, Search};

#[derive(Default)]
struct Model {
    network: Network,
    clues: Vec<Id>,
}

impl Model {
    fn picks(&mut self, n: usize, values: &[i64]) -> Vec<Id> {
        (0..n).map(|_| self.network.pick_among(values.into()).unwrap()).collect()
    }

    fn add(&mut self, node: Node) -> Id {
        self.network.add(node).unwrap()
    }

    fn compare(&mut self, terms: impl IntoIterator<Item = (i64, Id)>, relation: Relation, bound: i64) -> Id {
        self.add(Node::Compare(merged(terms), relation, bound))
    }

    fn has_value(&mut self, id: Id, value: i64) -> Id {
        self.compare([(1, id)], Relation::Equal, value)
    }

    fn table(&mut self, inputs: &[Id], mut output: impl FnMut(&[i64]) -> i64) -> Id {
        let mut outputs = Vec::new();
        let domains: Vec<_> = inputs.iter().map(|&id| Domain::Range(self.network.bounds(id))).collect();
        each_combination(&domains, &mut |values| outputs.push(output(values)));
        self.add(Node::Table(inputs.into(), outputs.into()))
    }

    fn require(&mut self, node: Node) {
        let clue = self.add(node);
        self.clues.push(clue);
    }

    fn require_sum(&mut self, terms: impl IntoIterator<Item = (i64, Id)>, relation: Relation, bound: i64) {
        self.require(Node::Compare(merged(terms), relation, bound));
    }

    fn require_step(&mut self, lower: Id, upper: Id, gap: i64) {
        self.require_sum([(1, lower), (-1, upper)], Relation::AtMost, -gap);
    }

    fn require_unequal(&mut self, a: Id, b: Id) {
        let equal = self.compare([(1, a), (-1, b)], Relation::Equal, 0);
        self.require(Node::Not(equal));
    }

    fn require_supply(&mut self, ids: &[Id], value: i64, total: i64) {
        let terms: Vec<_> = ids.iter().map(|&id| (1, self.has_value(id, value))).collect();
        self.require_sum(terms, Relation::Equal, total);
    }

    /// One more clue, of any kind.
    fn spoil(&mut self, ids: &[Id], random: &mut Seeded) {
        let (a, b, c) = (random.one_of(ids), random.one_of(ids), random.one_of(ids));
        let value = self.network.bounds(a).least + random.between(0, 2);
        match random.index(6) {
            0 => self.require_step(a, b, random.between(-1, 2)),
            1 => self.require_unequal(a, b),
            2 => self.require_sum([(1, a), (1, b), (-1, c)], Relation::AtMost, value),
            3 => self.require_sum([(1, a)], random.one_of(&[Relation::Equal, Relation::AtMost]), value),
            4 => self.require(Node::AllDifferent([a, b, c].into())),
            _ => {
                let has_it = self.has_value(a, value);
                self.require(Node::Not(has_it));
            }
        }
    }
}

fn merged(terms: impl IntoIterator<Item = (i64, Id)>) -> Box<[(i64, Id)]> {
    let mut factors = BTreeMap::new();
    terms.into_iter().for_each(|(factor, id)| *factors.entry(id).or_insert(0) += factor);
    factors.into_iter().filter(|term| term.1 != 0).map(|(id, factor)| (factor, id)).collect()
}

fn each_combination(domains: &[Domain], each: &mut dyn FnMut(&[i64])) {
    let mut values = vec![0; domains.len()];
    for mut row in 0..domains.iter().map(Domain::size).product() {
        for (value, domain) in values.iter_mut().zip(domains).rev() {
            *value = domain.at(row % domain.size());
            row /= domain.size();
        }
        each(&values);
    }
}

type Check<'a> = &'a dyn Fn(u32, &[i64]) -> bool;

/// The value of every node.
fn values_of(network: &Network, solution: &[i64], check: Check<'_>) -> Vec<i64> {
    let (mut values, mut picked) = (Vec::new(), solution.iter());
    for id in network.ids() {
        values.push(match network.is_pick(id) {
            true => *picked.next().unwrap(),
            false => network.evaluate(network.node(id), |input| values[input.0 as usize], check),
        });
    }
    values
}

fn solutions_with(network: &Network, clues: &[Id], check: Check<'_>) -> Vec<Solution> {
    let (domains, mut found) =
        (picks(network).map(|pick| Domain::of(network, pick)).collect::<Vec<_>>(), Vec::new());
    each_combination(&domains, &mut |solution| {
        let values = values_of(network, solution, check);
        if clues.iter().all(|clue| values[clue.0 as usize] == 1) {
            found.push(solution.to_vec());
        }
    });
    found
}

fn solutions(network: &Network, clues: &[Id]) -> Vec<Solution> {
    solutions_with(network, clues, &|_, _| false)
}

struct Brute;

impl Search for Brute {
    fn count(&mut self, network: &Network, clues: &[Id]) -> Result<Natural, Unfinished> {
        Ok(solutions(network, clues).len().into())
    }

    fn sample(
        &mut self,
        network: &Network,
        clues: &[Id],
        how_many: usize,
        below: &mut Below<'_>,
    ) -> Result<Vec<Solution>, Unfinished> {
        let all = solutions(network, clues);
        Ok((0..how_many).map(|_| all[usize::try_from(below(&all.len().into())).unwrap()].clone()).collect())
    }
}

fn plenty() -> Budget {
    Budget { work: u64::MAX, memory: 1 << 28 }
}

const DRAWS_EACH: usize = 100;

/// Checks that the draws hold nothing else, and each equally often, by Pearson's test with a wide margin.
fn assert_even(draws: &[Solution], expected: &[Solution], seed: u64) {
    let mut times: BTreeMap<_, f64> = expected.iter().map(|solution| (solution, 0.0)).collect();
    assert_eq!(draws.len(), DRAWS_EACH * expected.len(), "seed {seed}");
    draws
        .iter()
        .for_each(|draw| *times.get_mut(draw).unwrap_or_else(|| panic!("seed {seed} drew {draw:?}")) += 1.0);
    let surprise: f64 =
        times.values().map(|seen| (seen - DRAWS_EACH as f64).powi(2) / DRAWS_EACH as f64).sum();
    let cells = expected.len() as f64;
    assert!(surprise < cells + 7.0 * cells.sqrt() + 12.0, "seed {seed}: {times:?}");
}
