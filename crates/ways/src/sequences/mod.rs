//! `--guess`: looks for a rule behind the terms of a sweep.
//!
//! A polynomial, a linear recurrence and one with polynomial coefficients are each a linear relation with unknown
//! coefficients, of which every term gives one equation. The first equations fix the coefficients, exactly. The
//! others have had no say in them, and all have to hold. That makes a good guess, and never a proof.

mod equations;
mod formula;

use ways_math::{Integer, Rational};

use equations::{Field, Residue};

/// How many terms a rule has to get right that were not used to fit it.
const LEAST_CHECKS: usize = 3;
/// How many terms at the start may be exceptions.
const MOST_SKIPPED: usize = 3;
const MOST_UNKNOWNS: usize = 42;

#[derive(Clone, Copy, Debug)]
enum Shape {
    /// `c a(n) + p(n) = 0`
    Polynomial { degree: usize },
    /// `p0(n) a(n) + p1(n) a(n-1) + ... = 0`
    Recurrence { order: usize, degree: usize },
}

impl Shape {
    fn order(self) -> usize {
        if let Shape::Recurrence { order, .. } = self { order } else { 0 }
    }

    fn unknowns(self) -> usize {
        match self {
            Shape::Polynomial { degree } => degree + 2,
            Shape::Recurrence { order, degree } => (order + 1) * (degree + 1),
        }
    }

    /// What each unknown is multiplied by: a power of `n`, and the term so many places back, if any.
    fn factors(self) -> Vec<(usize, Option<usize>)> {
        match self {
            Shape::Polynomial { degree } => {
                [(0, Some(0))].into_iter().chain((0..=degree).map(|power| (power, None))).collect()
            }
            Shape::Recurrence { order, degree } => {
                (0..=order).flat_map(|back| (0..=degree).map(move |power| (power, Some(back)))).collect()
            }
        }
    }

    /// How many of the coefficients make the polynomial beside `a(n)`.
    fn leading(self) -> usize {
        if let Shape::Recurrence { degree, .. } = self { degree + 1 } else { 1 }
    }
}

struct Rule {
    shape: Shape,
    coefficients: Vec<Integer>,
    /// The first `n` that it gives.
    from: Integer,
    checks: usize,
}

/// The rule as a formula, if there is one, and a remark on how far it can be trusted.
pub fn guess(name: &str, terms: &[(Integer, Rational)]) -> (Option<String>, String) {
    let Some(rule) = find(terms) else {
        let remark = format!(
            "no guess: no polynomial or recurrence fits these {} terms with {LEAST_CHECKS} left to check it; \
             a longer sweep may show one",
            terms.len()
        );
        return (None, remark);
    };
    let mut text = formula::write(rule.shape, &rule.coefficients);
    if rule.from != terms[0].0 {
        text += &format!(" for n >= {}", rule.from);
    }
    let meaning = if name == "n" { String::new() } else { format!(" (n is `{name}`)") };
    let checks = rule.checks;
    (
        Some(text),
        format!("a guess, not a proof{meaning}: it gives {checks} later terms that it was not fitted to"),
    )
}

/// The plainest kind of rule wins, and within a kind the one that needs the fewest terms.
fn find(terms: &[(Integer, Rational)]) -> Option<Rule> {
    let sizes = || 0..MOST_UNKNOWNS;
    let polynomials = sizes().map(|degree| Shape::Polynomial { degree });
    let recurrences =
        sizes().flat_map(|order| sizes().map(move |degree| Shape::Recurrence { order, degree }));
    let shapes = polynomials.chain(recurrences.filter(|shape| shape.order() > 0));
    let needed = |(shape, skipped): &(Shape, usize)| skipped + shape.order() + shape.unknowns() - 1;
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
fn fit<F: Field>(shape: Shape, terms: &[(F, F)]) -> Option<(Vec<F>, usize)> {
    let (coefficients, checks) = equations::solve_and_check(rows(shape, terms))?;
    // Where the factor beside `a(n)` is 0, the rule says nothing about that term.
    let leading = &coefficients[..shape.leading()];
    let is_given = |(n, _): &(F, F)| leading.iter().rfold(F::ZERO, |sum, c| sum.times(n).minus(c)) != F::ZERO;
    (checks >= LEAST_CHECKS && terms[shape.order()..].iter().all(is_given)).then_some((coefficients, checks))
}

/// One equation for each term that has enough before it.
fn rows<F: Field>(shape: Shape, terms: &[(F, F)]) -> impl Iterator<Item = Vec<F>> {
    let factors = shape.factors();
    (shape.order()..terms.len()).map(move |index| {
        let entry = |&(power, back): &(usize, Option<usize>)| {
            let term = back.map_or(F::ONE, |back| terms[index - back].1.clone());
            (0..power).fold(term, |product, _| product.times(&terms[index].0))
        };
        factors.iter().map(entry).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn guessed(first: i64, terms: impl IntoIterator<Item = Rational>) -> Option<String> {
        guess("n", &(first..).map(Integer::from).zip(terms).collect::<Vec<_>>()).0
    }

    fn of(first: i64, terms: &str) -> Option<String> {
        guessed(first, terms.split(',').map(|term| term.parse().unwrap()))
    }

    #[test]
    fn known_sequences() {
        let cases = [
            (1, "1,4,11,24,45,76,119", "a(n) = (n^3 + 2n)/3"),
            (0, "0,0,0,0", "a(n) = 0"),
            (-2, "5,4,3,2,1", "a(n) = -n + 3"),
            (1, "1,3/2,2,5/2,3", "a(n) = (n + 1)/2"),
            (0, "1,2,4,6,8,10", "a(n) = 2n for n >= 1"),
            (1, "1,1,2,3,5,8,13", "a(n) = a(n-1) + a(n-2) for n >= 3"),
            (0, "1,-3,9,-27,81", "a(n) = -3 a(n-1) for n >= 1"),
            (0, "1,1/2,1/4,1/8,1/16", "2 a(n) = a(n-1) for n >= 1"),
            (0, "1,1,2,6,24,120,720", "a(n) = n a(n-1) for n >= 1"),
            (0, "1,1,2,5,14,42,132", "(n + 1) a(n) = (4n - 2) a(n-1) for n >= 1"),
            (0, "1,0,1,2,9,44,265,1854,14833,133496", "a(n) = (n - 1) a(n-1) + (n - 1) a(n-2) for n >= 2"),
        ];
        for (first, terms, formula) in cases {
            assert_eq!(of(first, terms).as_deref(), Some(formula));
        }
    }

    #[test]
    fn no_rule_is_made_up() {
        let without = [
            "1,4,11,24,45,76",
            "1,4,11,24,45,76,119,177",
            "1,2,4,8,16,31",
            "2,3,5,7,11,13,17,19,23,29,31,37,41,43,47,53,59,61,67,71",
            "0,0,0,0,0,0,0,0,0,0,0,1",
            "1,0,0,2,10,4,40,92,352,724,2680,14200",
        ];
        for terms in without {
            assert_eq!(of(1, terms), None, "{terms}");
        }
    }

    #[test]
    fn a_planted_recurrence_is_found_and_a_spoilt_one_is_not() {
        for (p, q) in [(2, 3), (5, -7), (-4, 9), (1000, 999)] {
            let step = |(a, b): &(Rational, Rational)| {
                Some((b.clone(), b * Rational::from(p) + a * Rational::from(q)))
            };
            let pairs = std::iter::successors(Some((Rational::ZERO, Rational::ONE)), step);
            let mut terms: Vec<_> = pairs.map(|(term, _)| term).take(60).collect();
            let formula = format!("a(n) = {p} a(n-1) + {q} a(n-2) for n >= 2").replace("+ -", "- ");
            assert_eq!(guessed(0, terms.clone()), Some(formula));
            terms[59] += Rational::ONE;
            assert_eq!(guessed(0, terms), None);
        }
    }
}
