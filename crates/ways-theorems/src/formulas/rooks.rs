//! Different picks that each avoid a few values, as in derangements: inclusion and exclusion.
//!
//! If `r(j)` is the number of ways to give `j` picks different values that they must avoid, the count is the
//! alternating sum of `r(j)` times the ways to fill in the others freely (Kaplansky and Riordan's rook numbers).

use std::collections::BTreeMap;

use ways_math::products::falling;
use ways_math::{Integer, Natural};
use ways_network::Unfinished;

use super::Formula;
use super::sorted_clues::SortedClues;
use crate::domain::Domain;
use crate::words::{self, Worked};
use crate::{Below, Budget, different_below};

const MOST_VALUES: usize = 1 << 12;
/// How many sets of used values the rook numbers may be split by, and how many tries a draw may expect.
const MOST_STATES: usize = 1 << 10;
const MOST_TRIES: usize = 1 << 10;

struct Rooks {
    values: Domain,
    /// For each pick, the rising ranks that it must avoid.
    avoided: Vec<Vec<usize>>,
    /// For each rank, the last pick that must avoid it.
    last: Vec<usize>,
    is_common: bool,
}

pub fn recognise(shape: &SortedClues) -> Option<Box<dyn Formula>> {
    let is_small =
        shape.domains.len() <= MOST_VALUES && shape.domains.iter().all(|one| one.size() <= MOST_VALUES);
    if !shape.only_compares() || !shape.steps.is_empty() || !is_small || !shape.all_differ() {
        return None;
    }
    let values =
        Domain::listing(shape.domains.iter().flat_map(Domain::values).collect::<hashbrown::HashSet<_>>())?;
    if !(shape.domains.len()..=MOST_VALUES).contains(&values.size()) {
        return None;
    }
    let missing =
        |domain: &Domain| (0..values.size()).filter(|&rank| domain.rank(values.at(rank)).is_none()).collect();
    let avoided: Vec<Vec<usize>> = shape.domains.iter().map(missing).collect();
    let mut last = vec![0; values.size()];
    avoided.iter().enumerate().for_each(|(pick, own)| own.iter().for_each(|&rank| last[rank] = pick));
    let mut open = std::collections::BTreeSet::new();
    for (pick, own) in avoided.iter().enumerate() {
        open.extend(own);
        open.retain(|&&rank| last[rank] > pick);
        if open.len() > MOST_STATES.ilog2() as usize {
            return None;
        }
    }
    Some(Box::new(Rooks { values, avoided, last, is_common: false }))
}

impl Rooks {
    fn rook_numbers(&self, budget: &mut Budget) -> Result<Vec<Natural>, Unfinished> {
        // Under each set of values that are used, and that a later pick must avoid too.
        let mut layer = BTreeMap::from([(Vec::<usize>::new(), vec![Natural::ONE])]);
        for (pick, own) in self.avoided.iter().enumerate() {
            budget.spend(layer.len() * (own.len() + 1) * (pick + 1))?;
            budget.hold(layer.len() * (pick + 1) * (64 + pick / 2))?;
            let mut next = BTreeMap::<Vec<usize>, Vec<Natural>>::new();
            for (used, numbers) in &layer {
                for placed in own.iter().filter(|rank| !used.contains(rank)).map(Some).chain([None]) {
                    let mut key: Vec<_> =
                        used.iter().chain(placed).copied().filter(|&rank| self.last[rank] > pick).collect();
                    key.sort_unstable();
                    let sums = next.entry(key).or_insert_with(|| vec![Natural::ZERO; pick + 2]);
                    sums[usize::from(placed.is_some())..]
                        .iter_mut()
                        .zip(numbers)
                        .for_each(|(sum, more)| *sum += more);
                }
            }
            layer = next;
        }
        Ok(layer.into_values().next().unwrap_or_default())
    }
}

impl Formula for Rooks {
    fn count(&mut self, budget: &mut Budget) -> Result<Worked, Unfinished> {
        let (n, size) = (self.avoided.len(), self.values.size());
        let (mut sum, mut terms) = (Integer::ZERO, Vec::new());
        let all = falling(&size.into(), n as u64);
        let mut free = all.clone();
        for (wrong, ways) in self.rook_numbers(budget)?.iter().enumerate().filter(|pair| !pair.1.is_zero()) {
            let (sign, symbol) = if wrong % 2 == 0 { (1, "+") } else { (-1, "-") };
            sum += Integer::from(ways * &free) * sign;
            terms.push(match wrong {
                0 => words::number(&free),
                _ => format!("{symbol} {} * {}", words::number(ways), words::number(&free)),
            });
            free /= (size - wrong).max(1);
        }
        let ways = sum.into_parts().1;
        self.is_common = &ways * MOST_TRIES >= all;
        let reason =
            format!("{n} different picks, by inclusion and exclusion of the values that they must avoid");
        Ok(Worked::new(ways, reason, words::joined(terms, " ")))
    }

    fn draw(&mut self, _: &mut Budget, below: &mut Below<'_>) -> Result<Option<Vec<i64>>, Unfinished> {
        let mut tries =
            std::iter::repeat_with(|| different_below(self.values.size(), self.avoided.len(), below));
        let is_fine =
            |ranks: &Vec<usize>| ranks.iter().zip(&self.avoided).all(|(rank, own)| !own.contains(rank));
        let ranks = self.is_common.then(|| tries.find(is_fine)).flatten();
        Ok(ranks.map(|ranks| ranks.into_iter().map(|rank| self.values.at(rank)).collect()))
    }
}
