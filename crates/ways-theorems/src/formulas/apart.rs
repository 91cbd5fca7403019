//! Picks that must differ from some others, where each has as many options left whatever the earlier ones took.
//!
//! That gives the falling factorial for `permutations`, and `k * (k - 1)^(n - 1)` for a row of `n` neighbours.
//! A ring has no such order, but it has a formula of its own.

use ways_math::exponents::product_of_powers;
use ways_math::products::falling;
use ways_math::{Integer, Natural};
use ways_network::Unfinished;

use super::Formula;
use super::sorted_clues::SortedClues;
use crate::domain::{Domain, shared};
use crate::words::{self, Worked};
use crate::{Below, Budget, different_below, other_below};

pub fn recognise(shape: &SortedClues) -> Option<Box<dyn Formula>> {
    let picks = shape.domains.len();
    if !shape.only_compares() || !shape.steps.is_empty() {
        return None;
    }
    let Some(domain) = shared(&shape.domains).cloned() else { return nested(shape) };
    if shape.all_differ() {
        return Some(Box::new(Falling { domain, picks }));
    }
    let mut neighbours = vec![Vec::new(); picks];
    let mut pairs: Vec<_> = shape.pairs_apart()?.into_iter().collect();
    pairs.sort_unstable();
    for (a, b) in pairs {
        neighbours[a as usize].push(b as usize);
        neighbours[b as usize].push(a as usize);
    }
    if picks > 3 && neighbours.iter().all(|own| own.len() == 2) {
        return Some(Box::new(Ring { colours: domain.size(), picks }));
    }
    let turns = turns_of(&neighbours)?;
    Some(Box::new(InTurn { domains: shape.domains.clone(), turns }))
}

/// An order in which the earlier neighbours of each pick all differ from each other, found by Tarjan and
/// Yannakakis's maximum cardinality search. The lists of neighbours must be sorted.
fn turns_of(neighbours: &[Vec<usize>]) -> Option<Vec<(usize, Vec<usize>)>> {
    let (mut earlier, mut is_done) = (vec![Vec::new(); neighbours.len()], vec![false; neighbours.len()]);
    let (mut waiting, mut turns) = (std::collections::BinaryHeap::from([(0, 0)]), Vec::new());
    while let Some((_, pick)) = waiting.pop() {
        if std::mem::replace(&mut is_done[pick], true) {
            continue;
        }
        let own: Vec<usize> = std::mem::take(&mut earlier[pick]);
        if let Some((&last, others)) = own.split_last() {
            others.iter().try_for_each(|other| neighbours[last].binary_search(other).ok().map(drop))?;
        }
        turns.push((pick, own));
        for &next in neighbours[pick].iter().filter(|&&next| !is_done[next]) {
            earlier[next].push(pick);
            waiting.push((earlier[next].len(), next));
        }
    }
    Some(turns).filter(|turns| turns.len() == neighbours.len())
}

/// All differ, and each domain lies within the next larger.
fn nested(shape: &SortedClues) -> Option<Box<dyn Formula>> {
    let mut order: Vec<_> = (0..shape.domains.len()).collect();
    order.sort_by_key(|&pick| shape.domains[pick].size());
    let is_within = |pair: &[usize]| match (&shape.domains[pair[0]], &shape.domains[pair[1]]) {
        (inner, Domain::Range(outer)) => {
            outer.least <= inner.bounds().least && inner.bounds().greatest <= outer.greatest
        }
        (inner, outer) => inner.values().all(|value| outer.rank(value).is_some()),
    };
    if order.len() > 4096 || !shape.all_differ() || !order.windows(2).all(is_within) {
        return None;
    }
    let turns = (0..order.len()).map(|turn| (order[turn], order[..turn].to_vec())).collect();
    Some(Box::new(InTurn { domains: shape.domains.clone(), turns }))
}

struct Falling {
    domain: Domain,
    picks: usize,
}

impl Formula for Falling {
    fn count(&mut self, _: &mut Budget) -> Result<Worked, Unfinished> {
        let (n, values) = (self.picks, self.domain.size());
        let reason = format!("{n} different picks among {values} values");
        let sum = match values.checked_sub(n) {
            None => return Ok(Worked::new(Natural::ZERO, reason, "")),
            Some(0) => format!("{n}!"),
            Some(left) if n <= 6 => {
                words::joined((left + 1..=values).rev().map(|size| size.to_string()), " * ")
            }
            Some(left) => format!("{values}! / {left}!"),
        };
        Ok(Worked::new(falling(&values.into(), n as u64), reason, sum))
    }

    fn draw(&mut self, _: &mut Budget, below: &mut Below<'_>) -> Result<Option<Vec<i64>>, Unfinished> {
        let ranks = different_below(self.domain.size(), self.picks, below);
        Ok(Some(ranks.into_iter().map(|rank| self.domain.at(rank)).collect()))
    }
}

struct InTurn {
    domains: Vec<Domain>,
    /// Each pick, with the earlier ones whose values it must avoid. Those differ, and all are in its domain.
    turns: Vec<(usize, Vec<usize>)>,
}

impl Formula for InTurn {
    fn count(&mut self, _: &mut Budget) -> Result<Worked, Unfinished> {
        let left =
            self.turns.iter().map(|(pick, avoided)| self.domains[*pick].size().saturating_sub(avoided.len()));
        let sizes = words::repeats(left);
        let ways =
            if sizes.iter().any(|size| size.0 == 0) { Natural::ZERO } else { product_of_powers(&sizes) };
        let reason =
            format!("{} picks in turn, each with a fixed number of values to avoid", self.turns.len());
        Ok(Worked::new(ways, reason, words::powers(sizes)))
    }

    fn draw(&mut self, _: &mut Budget, below: &mut Below<'_>) -> Result<Option<Vec<i64>>, Unfinished> {
        let mut values = vec![0; self.turns.len()];
        for (pick, avoided) in &self.turns {
            let domain = &self.domains[*pick];
            let mut taken: Vec<usize> =
                avoided.iter().filter_map(|&other| domain.rank(values[other])).collect();
            taken.sort_unstable();
            values[*pick] = domain.at(other_below(domain.size(), &taken, below));
        }
        Ok(Some(values))
    }
}

struct Ring {
    colours: usize,
    picks: usize,
}

impl Formula for Ring {
    fn count(&mut self, _: &mut Budget) -> Result<Worked, Unfinished> {
        let (others, n) = (self.colours - 1, self.picks);
        let (sign, symbol) = if n % 2 == 0 { (1, '+') } else { (-1, '-') };
        let ways: Integer = Integer::from(others).pow(n) + Integer::from(others) * sign;
        let reason = format!("A ring of {n} picks in which neighbours differ");
        Ok(Worked::new(ways.into_parts().1, reason, format!("{others}^{n} {symbol} {others}")))
    }
}
