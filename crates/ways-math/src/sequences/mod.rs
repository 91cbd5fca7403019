//! Looks for a rule behind the terms of a sequence.
//!
//! A polynomial, a linear recurrence and one with polynomial coefficients are each a linear relation with unknown
//! coefficients, of which every term gives one equation. The first equations fix the coefficients, exactly. The
//! others have had no say in them, and all have to hold. That makes a good guess, and never a proof.

mod equations;
mod factorials;

use crate::residue::{Field, Residue};
use crate::{Integer, Rational};

pub use factorials::{Factorials, Term, find_factorials};

/// How many terms a rule has to get right that were not used to fit it.
pub const LEAST_CHECKS: usize = 3;
/// How many terms at the start may be exceptions.
const MOST_SKIPPED: usize = 3;
const MOST_UNKNOWNS: usize = 42;

#[derive(Clone, Copy, Debug)]
pub enum RuleForm {
    /// `c a(n) + p(n) = 0`
    Polynomial { degree: usize },
    /// `p0(n) a(n) + p1(n) a(n-1) + ... = 0`
    Recurrence { order: usize, degree: usize },
}

impl RuleForm {
    fn order(self) -> usize {
        if let RuleForm::Recurrence { order, .. } = self { order } else { 0 }
    }

    fn unknowns(self) -> usize {
        match self {
            RuleForm::Polynomial { degree } => degree + 2,
            RuleForm::Recurrence { order, degree } => (order + 1) * (degree + 1),
        }
    }

    /// What each unknown is multiplied by: a power of `n`, and the term so many places back, if any.
    fn factors(self) -> Vec<(usize, Option<usize>)> {
        match self {
            RuleForm::Polynomial { degree } => {
                [(0, Some(0))].into_iter().chain((0..=degree).map(|power| (power, None))).collect()
            }
            RuleForm::Recurrence { order, degree } => {
                (0..=order).flat_map(|back| (0..=degree).map(move |power| (power, Some(back)))).collect()
            }
        }
    }

    /// How many of the coefficients make the polynomial beside `a(n)`.
    pub fn leading(self) -> usize {
        if let RuleForm::Recurrence { degree, .. } = self { degree + 1 } else { 1 }
    }
}

pub struct Rule {
    pub shape: RuleForm,
    pub coefficients: Vec<Integer>,
    /// The first `n` that it gives.
    pub from: Integer,
    pub checks: usize,
}

/// The plainest kind of rule wins, and within a kind the one that needs the fewest terms.
pub fn find(terms: &[(Integer, Rational)]) -> Option<Rule> {
    let sizes = || 0..MOST_UNKNOWNS;
    let polynomials = sizes().map(|degree| RuleForm::Polynomial { degree });
    let recurrences =
        sizes().flat_map(|order| sizes().map(move |degree| RuleForm::Recurrence { order, degree }));
    let shapes = polynomials.chain(recurrences.filter(|shape| shape.order() > 0));
    let needed = |(shape, skipped): &(RuleForm, usize)| skipped + shape.order() + shape.unknowns() - 1;
    let mut trials: Vec<_> = shapes
        .filter(|shape| shape.unknowns() <= MOST_UNKNOWNS)
        .flat_map(|shape| (0..=MOST_SKIPPED).map(move |skipped| (shape, skipped)))
        .filter(|trial| needed(trial) + LEAST_CHECKS <= terms.len())
        .collect();
    trials.sort_by_key(|trial| (trial.0.leading() > 1, trial.0.order() > 0, needed(trial), trial.1));
    let residues: Option<Vec<_>> =
        terms.iter().map(|(n, term)| Some((Residue::of(&n.clone().into())?, Residue::of(term)?))).collect();
    let exact: Vec<_> = terms.iter().map(|(n, term)| (Rational::from(n.clone()), term.clone())).collect();
    trials.into_iter().find_map(|(shape, skipped)| {
        // Nearly every trial fails, which remainders show at once however long the terms are.
        if let Some(residues) = &residues {
            fit(shape, &residues[skipped..])?;
        }
        let (coefficients, checks) = fit(shape, &exact[skipped..])?;
        let from = terms[skipped + shape.order()].0.clone();
        Some(Rule { shape, coefficients: equations::whole(&coefficients), from, checks })
    })
}

/// The coefficients, and how many terms they were checked on.
fn fit<F: Field>(shape: RuleForm, terms: &[(F, F)]) -> Option<(Vec<F>, usize)> {
    let (coefficients, checks) = equations::solve_and_check(rows(shape, terms))?;
    // Where the factor beside `a(n)` is 0, the rule says nothing about that term.
    let leading = &coefficients[..shape.leading()];
    let is_given = |(n, _): &(F, F)| leading.iter().rfold(F::ZERO, |sum, c| sum.times(n).minus(c)) != F::ZERO;
    (checks >= LEAST_CHECKS && terms[shape.order()..].iter().all(is_given)).then_some((coefficients, checks))
}

/// One equation for each term that has enough before it.
fn rows<F: Field>(shape: RuleForm, terms: &[(F, F)]) -> impl Iterator<Item = Vec<F>> {
    let factors = shape.factors();
    (shape.order()..terms.len()).map(move |index| {
        let entry = |&(power, back): &(usize, Option<usize>)| {
            let term = back.map_or(F::ONE, |back| terms[index - back].1.clone());
            (0..power).fold(term, |product, _| product.times(&terms[index].0))
        };
        factors.iter().map(entry).collect()
    })
}
