//! Integrates a polynomial over a polytope, one variable at a time.
//!
//! A variable runs from the greatest of its lower bounds to the least of its upper ones. Which two those are splits
//! the other variables' space into pieces, as in Fourier and Motzkin's elimination. Equal pieces are added up.

use std::collections::BTreeMap;

use super::bound::{Bound, cleaned, essential, sides};
use super::{MOST_WORK, Polynomial, Region, TooIntricate};
use crate::{Integer, Rational};

/// The integral of the density.
pub(super) fn integral(mut region: Region, work: &mut u64) -> Result<Rational, TooIntricate> {
    let (limit, mut total) = (*work + MOST_WORK, Rational::ZERO);
    take_partial_sums(&mut region, work);
    let mut pieces = BTreeMap::from_iter(cleaned(region.bounds).map(|bounds| (bounds, region.density)));
    while !pieces.is_empty() {
        for (mut bounds, integrand) in std::mem::take(&mut pieces) {
            if *work > limit {
                return Err(TooIntricate);
            } else if bounds.is_empty() {
                total += integrand.as_constant().expect("each variable has been integrated");
                continue;
            } else if !sides(&bounds).contains(&[1, 1]) {
                let Some(fewer) = essential(bounds, work) else { continue };
                bounds = fewer;
            }
            for (bounds, part) in eliminate(&bounds, &integrand, next_variable(&bounds, &integrand), work) {
                let sum = pieces.entry(bounds).or_default();
                *sum = std::mem::take(sum).plus(&part);
            }
        }
        pieces.retain(|_, integrand| integrand.terms().len() > 0);
    }
    Ok(total)
}

/// One that splits nothing, or else one that keeps the polynomial in few variables.
fn next_variable(bounds: &[Bound], integrand: &Polynomial) -> usize {
    let sides = sides(bounds);
    let cost = |&variable: &usize| {
        let own = bounds.iter().filter(|bound| !bound.slope(variable).is_zero());
        let mut linked: Vec<usize> = own.flat_map(Bound::variables).collect();
        linked.sort_unstable();
        linked.dedup();
        let pieces = sides[variable][0] * sides[variable][1];
        (pieces > 1, linked.len(), !integrand.depends_on(variable), pieces)
    };
    (0..sides.len())
        .filter(|&variable| sides[variable] != [0, 0])
        .min_by_key(cost)
        .expect("a bound has a variable")
}

/// The pieces that are left when one variable has been integrated.
pub(super) fn eliminate(
    bounds: &[Bound],
    integrand: &Polynomial,
    variable: usize,
    work: &mut u64,
) -> Vec<(Vec<Bound>, Polynomial)> {
    let antiderivative = integrand.antiderivative(variable);
    let [lowers, uppers] = [Integer::ONE, Integer::NEG_ONE].map(|sign| {
        let edges = bounds.iter().filter(|bound| bound.slope(variable).signum() == sign);
        Vec::from_iter(
            edges.map(|edge| (edge, antiderivative.substituted(variable, &edge.solved_for(variable), work))),
        )
    });
    let mut pieces = Vec::new();
    for (lower, at_lower) in &lowers {
        for (upper, at_upper) in &uppers {
            let mut rest: Vec<_> =
                bounds.iter().filter(|bound| bound.slope(variable).is_zero()).cloned().collect();
            rest.extend(lowers.iter().map(|(other, _)| other.along(lower, variable)));
            rest.extend(uppers.iter().map(|(other, _)| other.along(upper, variable)));
            rest.push(upper.along(lower, variable));
            *work += (rest.len() + at_upper.terms().len()) as u64;
            pieces.extend(cleaned(rest).map(|rest| (rest, at_upper.clone().minus(at_lower))));
        }
    }
    pieces
}

/// Makes the partial sums of the longest bound the variables, if that gives shorter bounds. A sum of many draws then
/// needs polynomials in one variable only.
fn take_partial_sums(region: &mut Region, work: &mut u64) {
    const SHORTEST: usize = 4;
    let length = |bound: &Bound| bound.variables().count();
    let Some(longest) = (0..region.bounds.len()).max_by_key(|&number| length(&region.bounds[number])) else {
        return;
    };
    let variables: Vec<usize> = region.bounds[longest].variables().collect();
    let mut rebase = |region: &mut Region| {
        for pair in variables.windows(2) {
            let term = |&it: &usize| {
                Polynomial::variable(it).scaled(&region.bounds[longest].slope(it).clone().into())
            };
            let sum = term(&pair[0]).plus(&term(&pair[1]));
            region.rebase(pair[1], &sum, &mut [], work);
        }
    };
    if variables.len() >= SHORTEST {
        let mut outline = Region {
            variables: region.variables,
            bounds: region.bounds.clone(),
            density: Polynomial::default(),
        };
        rebase(&mut outline);
        let size = |region: &Region| region.bounds.iter().map(|bound| length(bound).pow(2)).sum::<usize>();
        if size(&outline) < size(region) {
            rebase(region);
        }
    }
}
