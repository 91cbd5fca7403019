//! Counts exact covers: each pick places a piece, and the clues say that no two pieces share a place.
//!
//! The search branches on picks. This branches on whatever has the fewest ways left to be covered, which is usually a
//! place (Knuth's Algorithm X). It reads only the network.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use ways_math::Natural;
use ways_math::bits::members;
use ways_math::trial::{self, Threshold};
use ways_network::{Id, Network, Node, Problem, Relation};

use crate::race::Turn;
use crate::store::{Interrupt, Step};

const WORDS: usize = 4;
const MOST_VALUES: usize = 1 << 21;
/// With smaller pieces, as in a Sudoku, the propagators do as well.
const LEAST_SIZE: Threshold<usize> = Threshold { usual: 5, on_trial: 1 };

/// A set of items: places, and the picks themselves.
type Items = [u64; WORDS];

fn meet(a: &Items, b: &Items) -> bool {
    (0..WORDS).fold(0, |shared, word| shared | a[word] & b[word]) != 0
}

/// For each pick and each of its values, the items that it takes. `None` for a value that a clue rules out.
struct Pieces<'n> {
    network: &'n Network,
    /// The nodes that depend on just one pick: that pick, and their value for each of its own.
    functions: HashMap<Id, (Id, Vec<i64>)>,
    options: BTreeMap<Id, Vec<Option<Vec<usize>>>>,
    /// By item: whether it must be covered.
    is_needed: Vec<bool>,
}

impl<'n> Pieces<'n> {
    fn of(Problem { network, clues, .. }: &Problem<'n>) -> Option<Pieces<'n>> {
        let mut pieces =
            Pieces { network, functions: HashMap::new(), options: BTreeMap::new(), is_needed: Vec::new() };
        let (is_read, mut homes) = (network.beneath(clues, |_| false), HashMap::new());
        let read = Vec::from_iter(network.ids().filter(|id| is_read[id.0 as usize]));
        let mut size = 0;
        for &id in read.iter().filter(|&&id| !matches!(network.node(id), Node::Constant(_))) {
            let inputs = network
                .node(id)
                .inputs()
                .into_iter()
                .filter(|&it| !matches!(network.node(it), Node::Constant(_)));
            let mut own = inputs.map(|input| homes.get(&input).copied()).collect::<Option<Vec<Id>>>()?;
            own.dedup();
            match (network.node(id), &own[..]) {
                (Node::Check(..), _) => return None,
                (Node::Pick | Node::PickAmong(_), _) => homes.insert(id, id),
                (_, &[pick]) => homes.insert(id, pick),
                (Node::Compare(..) | Node::AllDifferent(_), _) => continue,
                _ => return None,
            };
            size += network.bounds(homes[&id]).size().min(MOST_VALUES as u64 + 1) as usize;
            (size <= MOST_VALUES).then_some(())?;
        }
        read.iter()
            .filter_map(|id| Some((*id, *homes.get(id)?)))
            .for_each(|(id, pick)| pieces.tabulate(id, pick));
        clues.iter().try_for_each(|&clue| pieces.read(clue))?;
        Some(pieces)
    }

    fn tabulate(&mut self, id: Id, pick: Id) {
        let network = self.network;
        let values: Vec<i64> = match network.node(id) {
            Node::Pick | Node::PickAmong(_) => network.values_of_pick(id),
            node => {
                let at = |rank: usize| {
                    let value = |input| {
                        self.functions.get(&input).map_or(network.bounds(input).least, |it| it.1[rank])
                    };
                    network.evaluate(node, value, |_, _| false)
                };
                (0..self.options[&pick].len()).map(at).collect()
            }
        };
        self.options.entry(pick).or_insert_with(|| vec![Some(Vec::new()); values.len()]);
        self.functions.insert(id, (pick, values));
    }

    fn read(&mut self, clue: Id) -> Option<()> {
        if let Some((pick, truths)) = self.functions.get(&clue) {
            let options = self.options.get_mut(pick)?.iter_mut().zip(truths);
            options.filter(|(_, truth)| **truth == 0).for_each(|(option, _)| *option = None);
            return Some(());
        }
        match self.network.node(clue) {
            Node::Constant(1) => {}
            &Node::Compare(ref terms, relation, mut limit) => {
                let mut shares = BTreeMap::<Id, Vec<i64>>::new();
                for (factor, id) in terms {
                    let (pick, values) = self.functions.get(id)?;
                    let sums = shares.entry(*pick).or_insert_with(|| vec![0; values.len()]);
                    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
                }
                for (pick, sums) in shares {
                    let least = *sums.iter().min()?;
                    limit -= least;
                    for (option, sum) in self.options.get_mut(&pick)?.iter_mut().zip(sums) {
                        option.take_if(|_| sum > least + 1);
                        option
                            .iter_mut()
                            .filter(|_| sum > least)
                            .for_each(|items| items.push(self.is_needed.len()));
                    }
                }
                (limit == 1).then(|| self.is_needed.push(relation == Relation::Equal))?;
            }
            Node::AllDifferent(ids) => {
                let (first, mut items) = (self.is_needed.len(), HashMap::new());
                for id in ids {
                    let (pick, values) = self.functions.get(id)?;
                    for (option, value) in self.options.get_mut(pick)?.iter_mut().zip(values) {
                        let next = first + items.len();
                        let item = *items.entry(*value).or_insert(next);
                        option.take_if(|own| own.contains(&item));
                        option.iter_mut().for_each(|own| own.push(item));
                    }
                }
                self.is_needed.resize(first + items.len(), items.len() == ids.len());
            }
            _ => return None,
        }
        Some(())
    }
}

/// One choice of the search: where its live options are, and which of those that cover its item is tried next.
struct Branch {
    live: std::ops::Range<usize>,
    wanted: Items,
    item: Items,
    next: usize,
    /// The part of the whole tree that each option stands for.
    part: f64,
}

pub struct Cover {
    /// The options of each branch in turn.
    live: Vec<Items>,
    path: Vec<Branch>,
    found: u64,
    /// The ways to set the picks that no clue reads.
    free: Natural,
    done: f64,
    spent: u64,
}

impl Cover {
    pub fn new(problem: &Problem) -> Option<Cover> {
        let Pieces { network, options, mut is_needed, .. } = Pieces::of(problem)?;
        let sizes = network.ids().filter(|id| !options.contains_key(id)).filter_map(|id| network.options(id));
        let (free, mut all) = (sizes.filter(|&size| size > 1).map(Natural::from).product(), Vec::new());
        for own in options.into_values() {
            match &Vec::from_iter(own.into_iter().flatten())[..] {
                // A piece that may be left out, and is no item itself.
                [none, piece] if none.is_empty() && piece.iter().any(|&item| is_needed[item]) => {
                    all.push(piece.clone())
                }
                own => {
                    all.extend(own.iter().map(|items| [items, &[is_needed.len()][..]].concat()));
                    is_needed.push(true);
                }
            }
        }
        let has_large_pieces = all.iter().map(Vec::len).sum::<usize>() >= LEAST_SIZE.get() * all.len();
        (has_large_pieces && is_needed.len() <= 64 * WORDS).then_some(())?;
        let set = |items: &[usize]| {
            let mut set = [0; WORDS];
            items.iter().for_each(|item| set[item / 64] |= 1 << (item % 64));
            set
        };
        let live = Vec::from_iter(all.iter().map(|items| set(items)));
        let mut cover = Cover { live, path: Vec::new(), found: 0, free, done: 0.0, spent: 0 };
        cover.branch(0, set(&Vec::from_iter((0..is_needed.len()).filter(|&item| is_needed[item]))), 1.0);
        Some(cover)
    }

    /// Goes on with the live options from `first`.
    fn branch(&mut self, first: usize, wanted: Items, part: f64) {
        let live = &self.live[first..];
        let reached =
            live.iter().fold([0; WORDS], |all, own| std::array::from_fn(|word| all[word] | own[word]));
        let mut counts = [0_u32; 64 * WORDS];
        let is_hopeful = !meet(&wanted, &reached.map(|bits| !bits));
        for &option in live.iter().filter(|_| is_hopeful) {
            members(&option).for_each(|item| counts[item] += 1);
        }
        match members(&wanted).filter(|_| is_hopeful).min_by_key(|&item| counts[item]) {
            Some(rarest) => {
                let item = std::array::from_fn(|word| u64::from(word == rarest / 64) << (rarest % 64));
                let part = part / f64::from(counts[rarest]);
                self.spent += 4 * live.len() as u64;
                self.path.push(Branch { live: first..self.live.len(), wanted, item, next: first, part });
            }
            None => (self.found, self.done) = (self.found + u64::from(is_hopeful), self.done + part),
        }
    }

    pub fn count(&mut self, turn: &mut Turn) -> Step<Natural> {
        let before = self.spent;
        while let Some(top) = self.path.last_mut().filter(|_| self.spent - before < turn.ticks) {
            let Some(taken) = (top.next..top.live.end).find(|&at| meet(&self.live[at], &top.item)) else {
                self.path.pop();
                continue;
            };
            top.next = taken + 1;
            let (piece, live, part) = (self.live[taken], top.live.clone(), top.part);
            let wanted = std::array::from_fn(|word| top.wanted[word] & !piece[word]);
            self.spent += 16 + live.len() as u64;
            self.live.truncate(live.end);
            self.live.extend_from_within(live.clone());
            let mut kept = live.end;
            for at in live.clone() {
                self.live[kept] = self.live[at];
                kept += usize::from(!meet(&self.live[at], &piece));
            }
            self.live.truncate(kept);
            self.branch(live.end, wanted, part);
        }
        turn.spent += self.spent - before;
        self.path.is_empty().then_some(()).ok_or(Interrupt::OutOfWork)?;
        trial::reach("an exact cover");
        Ok(&self.free * self.found)
    }

    /// In ticks, if the rest of the tree is like what it has seen.
    pub fn work_left(&self) -> f64 {
        self.spent as f64 * (1.0 - self.done) / self.done.max(1e-30)
    }
}
