//! Picks among which each value occurs a given number of times, as in `arrangements`: a multinomial.
//!
//! In the ways that a move leaves unchanged, a pick stands for a whole cycle and counts as often. The picks of
//! the commonest weight still give a multinomial, once the few others have taken their share.

use std::collections::BTreeMap;

use ways_math::Natural;
use ways_math::counts::multinomial;
use ways_network::Unfinished;

use super::Formula;
use super::sorted_clues::SortedClues;
use crate::domain::{Domain, shared};
use crate::words::{self, Worked};
use crate::{Below, Budget, different_below, other_below};

struct Supplies {
    domain: Domain,
    /// The ranks of the values that are counted, which rise, and their totals.
    ranks: Vec<usize>,
    totals: Vec<usize>,
    weights: Vec<usize>,
}

pub fn recognise(shape: &SortedClues) -> Option<Box<dyn Formula>> {
    let (first, domain) = (shape.supplies.first()?, shared(&shape.domains)?.clone());
    let is_plain = shape.steps.is_empty() && shape.apart.is_empty() && shape.sums.is_empty();
    let covers_all = first.weights.iter().map(|weight| weight.1 as usize).eq(0..shape.domains.len());
    if !is_plain || !covers_all || shape.supplies.iter().any(|supply| supply.weights != first.weights) {
        return None;
    }
    let weights = first.weights.iter().map(|weight| usize::try_from(weight.0).ok()).collect::<Option<_>>()?;
    let counted = shape
        .supplies
        .iter()
        .map(|supply| Some((domain.rank(supply.value)?, usize::try_from(supply.total).ok()?)));
    let mut counted = counted.collect::<Option<Vec<_>>>()?;
    counted.sort_unstable();
    counted.dedup();
    let (ranks, totals): (Vec<_>, _) = counted.into_iter().unzip();
    ranks.is_sorted_by(|a, b| a < b).then(|| Box::new(Supplies { domain, ranks, totals, weights }) as _)
}

impl Supplies {
    /// How many of `picks` take each counted value, and last how many take another.
    fn shares(totals: &[usize], weight: usize, picks: usize) -> Option<Vec<usize>> {
        let mut shares = totals
            .iter()
            .map(|total| (total % weight == 0).then_some(total / weight))
            .collect::<Option<Vec<_>>>()?;
        shares.push(shares.iter().try_fold(picks, |left, &share| left.checked_sub(share))?);
        Some(shares)
    }
}

impl Formula for Supplies {
    fn count(&mut self, budget: &mut Budget) -> Result<Worked, Unfinished> {
        let others = self.domain.size() - self.ranks.len();
        let (weight, picks) = words::repeats(self.weights.iter().copied())
            .into_iter()
            .max_by_key(|pair| pair.1)
            .unwrap_or((1, 0));
        // Which value has which total left makes no difference, so the totals are kept sorted.
        let mut layer = BTreeMap::from([(self.totals.clone(), Natural::ONE)]);
        for &own in self.weights.iter().filter(|&&own| own as u64 != weight) {
            budget.spend(layer.len() * (self.totals.len() + 1) * 4)?;
            budget.hold(layer.len() * (self.totals.len() + 16) * 32)?;
            let mut next = BTreeMap::<_, Natural>::new();
            for (totals, ways) in layer {
                for value in (0..totals.len()).filter(|&value| totals[value] >= own) {
                    let mut left = totals.clone();
                    left[value] -= own;
                    left.sort_unstable();
                    *next.entry(left).or_default() += &ways;
                }
                if others > 0 {
                    *next.entry(totals).or_default() += ways * others;
                }
            }
            layer = next;
        }
        let (mut sum, mut terms) = (Natural::ZERO, Vec::new());
        for (totals, ways) in layer {
            let Some(shares) = Supplies::shares(&totals, weight as usize, picks as usize) else { continue };
            let rest = shares[totals.len()];
            sum += multinomial(&shares) * Natural::from(others).pow(rest) * &ways;
            let before = if ways.is_one() { String::new() } else { format!("{} * ", words::number(&ways)) };
            let after = if rest == 0 || others == 1 { String::new() } else { format!(" * {others}^{rest}") };
            terms.push(format!("{before}{}{after}", words::multinomial(&shares)));
        }
        let reason = format!("{} picks, with a given number of each value", self.weights.len());
        Ok(Worked::new(sum, reason, words::joined(terms, " + ")))
    }

    fn draw(&mut self, _: &mut Budget, below: &mut Below<'_>) -> Result<Option<Vec<i64>>, Unfinished> {
        let (n, weight) = (self.weights.len(), self.weights[0]);
        let shares = Supplies::shares(&self.totals, weight, n)
            .filter(|_| self.weights.iter().all(|&own| own == weight));
        let Some(shares) = shares else { return Ok(None) };
        let mut ranks: Vec<_> =
            self.ranks.iter().zip(shares).flat_map(|(&rank, share)| vec![rank; share]).collect();
        ranks.resize_with(n, || other_below(self.domain.size(), &self.ranks, below));
        Ok(Some(different_below(n, n, below).into_iter().map(|place| self.domain.at(ranks[place])).collect()))
    }
}
