//! Which values of two picks go together, found by trying each clue on all of them.

use hashbrown::HashMap;
use ways_math::Natural;
use ways_network::{Id, Network, Node, Problem};

const MOST_WORDS: usize = 16;
const MOST_NODES_IN_A_CLUE: usize = 256;
const MOST_DIFFERENT: usize = 64;
const MOST_EVALUATIONS: u64 = 1 << 21;

/// Each is a row of words, with a bit for each value of each pick that a clue reads, and a stop after each pick.
pub struct Masks {
    pub firsts: Vec<u64>,
    pub stops: Vec<u64>,
    /// Those that the clues about one pick allow.
    pub values: Vec<u64>,
    /// By bit.
    pub masks: Vec<Vec<u64>>,
    /// The ways to set the other picks.
    pub free: Natural,
}

/// A node that must be 1, or two that must differ, with the picks and the other nodes beneath.
struct Test {
    roots: Vec<Id>,
    picks: Vec<Id>,
    nodes: Vec<Id>,
}

fn add_tests(network: &Network, clue: Id, tests: &mut Vec<Test>) -> Option<()> {
    let test = |roots: Vec<Id>| {
        let cone = network.cone(roots.iter().copied(), MOST_NODES_IN_A_CLUE)?;
        let (picks, nodes): (Vec<Id>, Vec<Id>) = cone.into_iter().partition(|&id| network.is_pick(id));
        let has_check = nodes.iter().any(|&id| matches!(network.node(id), Node::Check(..)));
        ((1..=2).contains(&picks.len()) && !has_check).then_some(Test { roots, picks, nodes })
    };
    match network.node(clue) {
        Node::Constant(1) => {}
        Node::AllDifferent(ids) if ids.len() <= MOST_DIFFERENT => {
            for (a, b) in ids.iter().enumerate().flat_map(|(at, &a)| ids[..at].iter().map(move |&b| (a, b))) {
                if network.fixed(a).zip(network.fixed(b)).is_none_or(|(a, b)| a == b) {
                    tests.push(test(vec![a, b])?);
                }
            }
        }
        _ => tests.push(test(vec![clue])?),
    }
    Some(())
}

fn clear(words: &mut [u64], bit: usize) {
    words[bit / 64] &= !(1 << (bit % 64));
}

impl Masks {
    /// `None` if a clue links more than two picks, or if the values are too many.
    pub fn of(Problem { network, clues, .. }: &Problem) -> Option<Masks> {
        let is_read = network.beneath(clues, |_| false);
        let picks = network.ids().filter(|&id| network.is_pick(id));
        let (read, unread): (Vec<Id>, Vec<Id>) = picks.partition(|id| is_read[id.0 as usize]);
        let (mut firsts, mut stops, mut bits, mut next) = (Vec::new(), Vec::new(), HashMap::new(), 0_usize);
        for pick in read {
            let size = network.options(pick).filter(|&size| size < 64)? as usize;
            let first = if next % 64 + size < 64 { next } else { next.next_multiple_of(64) };
            (first / 64 < MOST_WORDS).then_some(())?;
            for (words, bit) in [(&mut firsts, first), (&mut stops, first + size)] {
                words.resize(first / 64 + 1, 0_u64);
                words[bit / 64] |= 1 << (bit % 64);
            }
            bits.insert(pick, Vec::from_iter((first..).zip(network.values_of_pick(pick))));
            next = first + size + 1;
        }
        let (mut tests, mut evaluations) = (Vec::new(), 0);
        for &clue in clues {
            let before = tests.len();
            add_tests(network, clue, &mut tests)?;
            for Test { picks, nodes, .. } in &tests[before..] {
                evaluations += picks.iter().fold(1 + nodes.len(), |all, pick| all * bits[pick].len()) as u64;
            }
            (evaluations <= MOST_EVALUATIONS).then_some(())?;
        }
        (!tests.is_empty()).then_some(())?;
        let values = Vec::from_iter(stops.iter().zip(&firsts).map(|(stops, firsts)| stops - firsts));
        let free = unread.into_iter().filter_map(|pick| network.options(pick)).map(Natural::from).product();
        let mut masks = Masks { masks: vec![values.clone(); next], firsts, stops, values, free };
        let mut values = vec![0; network.ids().len()];
        tests.iter().for_each(|test| masks.apply(network, test, &bits, &mut values));
        Some(masks)
    }

    fn apply(
        &mut self,
        network: &Network,
        test: &Test,
        bits: &HashMap<Id, Vec<(usize, i64)>>,
        values: &mut [i64],
    ) {
        let (one, other) = (test.picks[0], test.picks[test.picks.len() - 1]);
        for (at, &(bit, value)) in bits[&one].iter().enumerate() {
            for &(other_bit, other_value) in if one == other { &bits[&one][at..=at] } else { &bits[&other] } {
                (values[one.0 as usize], values[other.0 as usize]) = (value, other_value);
                network.work_out(&test.nodes, values, |_, _| false);
                let holds = match test.roots[..] {
                    [a, b] => values[a.0 as usize] != values[b.0 as usize],
                    _ => values[test.roots[0].0 as usize] == 1,
                };
                if !holds && one == other {
                    clear(&mut self.values, bit);
                } else if !holds {
                    clear(&mut self.masks[bit], other_bit);
                    clear(&mut self.masks[other_bit], bit);
                }
            }
        }
    }
}
