//! Clues that leave only the least member of each class.
//!
//! A way is least if it comes no later than its image under each motion (Crawford, Ginsberg, Luks and Roy). Read
//! as the digits of a number, that is one linear clue for each. A large group gets them for a few motions, which
//! prune most of the search, and a test of the finished ways for the rest.

use std::collections::BTreeMap;

use ways_math::union_find::UnionFind;
use ways_network::{Id, Network, Node, Relation, TooLarge};

use super::Obstacle;
use super::least::LeastTest;
use super::slots::{Slot, Slots};
use crate::domain::{Domain, MOST_LISTED};

/// The most pairs of slots that the clues compare.
const MOST_PAIRS: usize = 1 << 16;

/// A network with one solution for each class. Its picks and first nodes are those of the one that it came from.
pub struct Pruned {
    pub network: Network,
    pub clues: Vec<Id>,
    /// Evaluates the check with the number [`LeastTest::CHECK`], if there is one.
    pub test: Option<LeastTest>,
}

pub(super) fn pruned(
    network: &Network,
    clues: &[Id],
    slots: &Slots,
    test: LeastTest,
) -> Result<Pruned, Obstacle> {
    let apart = clues
        .iter()
        .filter_map(|&clue| if let Node::AllDifferent(ids) = network.node(clue) { Some(ids) } else { None });
    let apart: hashbrown::HashSet<Id> =
        apart.max_by_key(|ids| ids.len()).into_iter().flatten().copied().collect();
    let (mut network, mut clues, slots) = (network.clone(), clues.to_vec(), &slots.all);
    let entries: Vec<_> = slots.iter().map(|slot| slot.entry).collect();
    let mut is_exact = test.is_settled_by_pruning();
    if let Some(width) = test.item_width {
        for (item, next) in entries.chunks(width).zip(entries.chunks(width).skip(1)) {
            let pairs: Vec<_> = item.iter().copied().zip(next.iter().copied()).collect();
            no_later(&mut network, &pairs, &mut clues)?;
        }
    }
    let mut room = MOST_PAIRS;
    for motion in test.sharpest() {
        if room == 0 {
            is_exact = false;
            break;
        }
        let (mut pairs, mut equal) = (Vec::new(), UnionFind::new(slots.len()));
        for (place, slot) in slots.iter().enumerate() {
            let source = &slots[motion.from.of(place)];
            match motion.renaming(place).filter(|ranks| !ranks.is_sorted()) {
                Some(ranks) => pairs.push((
                    slot.entry,
                    recoded(&mut network, source, |rank| slot.values.at(ranks[rank] as usize))?,
                )),
                // A pair matters only while all before it are equal, and that may settle it.
                None if !equal.join(place as u32, motion.from.of(place) as u32) => {}
                None => {
                    pairs.push((slot.entry, source.entry));
                    if apart.contains(&slot.entry) && apart.contains(&source.entry) {
                        break;
                    }
                }
            }
        }
        room = room.saturating_sub(pairs.len());
        no_later(&mut network, &pairs, &mut clues)?;
    }
    if test.relabels {
        // Each label is at most one above all before it.
        let mut greatest = network.add(Node::Constant(-1))?;
        for slot in slots {
            let rank = match slot.values {
                Domain::Range(bounds) if bounds.least == 0 => slot.entry,
                Domain::Range(bounds) => {
                    network.add(Node::Linear([(1, slot.entry)].into(), -bounds.least))?
                }
                Domain::Among(_) => recoded(&mut network, slot, |rank| rank as i64)?,
            };
            clues.push(network.add(Node::Compare(sum([(1, rank), (-1, greatest)]), Relation::AtMost, 1))?);
            greatest = network.add(Node::Greatest([greatest, rank].into()))?;
        }
    }
    if !is_exact {
        clues.push(network.add(Node::Check(LeastTest::CHECK, entries.into()))?);
    }
    Ok(Pruned { network, clues, test: (!is_exact).then_some(test) })
}

/// A function of the rank of a slot's value.
fn recoded(network: &mut Network, slot: &Slot, output: impl Fn(usize) -> i64) -> Result<Id, TooLarge> {
    let bounds = Some(network.bounds(slot.entry))
        .filter(|bounds| bounds.size() <= MOST_LISTED as u64)
        .ok_or(TooLarge)?;
    let outputs = (bounds.least..=bounds.greatest).map(|value| output(slot.values.rank(value).unwrap_or(0)));
    network.add(Node::Table([slot.entry].into(), outputs.collect()))
}

fn sum(terms: impl IntoIterator<Item = (i64, Id)>) -> Box<[(i64, Id)]> {
    let mut factors = BTreeMap::new();
    terms.into_iter().for_each(|(factor, id)| *factors.entry(id).or_insert(0) += factor);
    factors.into_iter().filter(|term| term.1 != 0).map(|(id, factor)| (factor, id)).collect()
}

/// Adds the clues that the first nodes of the pairs come no later than the second in a dictionary.
fn no_later(network: &mut Network, pairs: &[(Id, Id)], clues: &mut Vec<Id>) -> Result<(), TooLarge> {
    // As many pairs as fit are compared at once, as the digits of two numbers.
    let (mut numbers, mut reach) = (Vec::<Vec<(i64, Id)>>::new(), i128::MAX >> 64);
    for &(a, b) in pairs {
        let (first, second) = (network.bounds(a), network.bounds(b));
        let (least, greatest) = (first.least.min(second.least), first.greatest.max(second.greatest));
        let (base, own) = (greatest - least + 1, 2 * i128::from(greatest.max(-least).max(1)));
        reach = reach * i128::from(base) + own;
        match numbers.last_mut().filter(|_| reach < 1 << 59) {
            Some(terms) => {
                terms.iter_mut().for_each(|term| term.0 *= base);
                terms.extend([(1, a), (-1, b)]);
            }
            None => {
                numbers.push(vec![(1, a), (-1, b)]);
                reach = own;
            }
        }
    }
    // A later number matters only if no earlier one is less.
    let mut is_settled = None;
    for terms in numbers.into_iter().map(sum) {
        let mut or_settled = |bound| {
            let holds = network.add(Node::Compare(terms.clone(), Relation::AtMost, bound))?;
            is_settled.map_or(Ok(holds), |earlier| network.add(Node::Any([earlier, holds].into())))
        };
        clues.push(or_settled(0)?);
        is_settled = Some(or_settled(-1)?);
    }
    Ok(())
}
