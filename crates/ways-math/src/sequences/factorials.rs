//! Looks for a formula in factorials.
//!
//! In `(2n)!/n!^2`, each term over the one before is a ratio of polynomials, whose factors name the factorials. In a
//! product of such terms for `k` up to `n`, that holds one quotient further down (Krattenthaler's `Rate`). A
//! factorial of a quadratic, as hook formulas have, is guessed and divided out first.

use std::collections::BTreeMap;

use super::LEAST_CHECKS;
use super::equations::{solve_and_check, whole};
use crate::exact::small_gcd;
use crate::formulas::Polynomial;
use crate::residue::{Field, Residue};
use crate::{Integer, Natural, Rational};

/// `[a, b]` stands for `(a n² + b n)/2`. The first is none.
const QUADRATICS: [[i64; 2]; 8] = [[0, 0], [1, 1], [1, -1], [2, 0], [2, 2], [2, -2], [4, 0], [3, -1]];
const MOST_DEGREES: usize = 16;
const MOST_FACTORIALS: usize = 12;
/// Only terms up to here are looked at, since the factorials have to be worked out.
const LAST: i64 = 200;

/// `scale * base^n`, times a power of `(a n + b)!` for each `[a, b]`.
pub struct Term {
    pub scale: Rational,
    pub base: Rational,
    pub factorials: BTreeMap<[i64; 2], i64>,
}

pub struct Factorials {
    /// One of [`QUADRATICS`], whose factorial is a factor.
    pub quadratic: [i64; 2],
    pub term: Term,
    /// If the terms are multiplied up to `n`: the first `k`, and a number that stands before the product.
    pub product: Option<(i64, Rational)>,
    pub checks: usize,
}

fn factorial(n: i64) -> Option<Rational> {
    (n >= 0).then(|| (1..=n as u64).map(Natural::from).product::<Natural>().into())
}

fn raised(base: &Rational, power: i64) -> Rational {
    let raised = base.pow(power.unsigned_abs() as _);
    if power < 0 { raised.inverse() } else { raised }
}

impl Term {
    fn at(&self, n: i64) -> Option<Rational> {
        let times = |all: Rational, (&[a, b], &power): (&[i64; 2], &i64)| {
            Some(all * raised(&factorial(a * n + b)?, power))
        };
        self.factorials.iter().try_fold(&self.scale * raised(&self.base, n), times)
    }
}

type Terms = Vec<(i64, Rational)>;

fn quotients(terms: &[(i64, Rational)]) -> Terms {
    terms.windows(2).map(|pair| (pair[1].0, &pair[1].1 / &pair[0].1)).collect()
}

/// The terms must be those of consecutive numbers.
pub fn find_factorials(terms: &[(Integer, Rational)]) -> Option<Factorials> {
    let small = |(n, term): &(Integer, Rational)| {
        Some((i64::try_from(n).ok().filter(|n| (0..=LAST).contains(n))?, term.clone()))
            .filter(|_| !term.is_zero())
    };
    let terms: Terms = terms.iter().map(small).collect::<Option<_>>()?;
    let trials = [false, true].into_iter().flat_map(|is_product| QUADRATICS.map(|it| (is_product, it)));
    trials.into_iter().find_map(|(is_product, quadratic @ [a, b])| {
        let longest = terms.iter().map(|(_, term)| crate::exact::bit_length(term.numerator())).max()?;
        // A factorial that is far longer than the terms is not worth working out.
        (a * terms.last()?.0.pow(2) <= 64 * longest as i64).then_some(())?;
        let divided = |(n, term): &(i64, Rational)| Some((*n, term / factorial((a * n * n + b * n) / 2)?));
        let rest: Terms = terms.iter().map(divided).collect::<Option<_>>()?;
        let (term, checks) = term_behind(&if is_product { quotients(&rest) } else { rest.clone() })?;
        let product = is_product.then(|| {
            // It starts as early as its factorials allow, but not before 1.
            let (mut first, mut before) = (rest[0].0 + 1, rest[0].1.clone());
            while let Some(factor) = term.at(first - 1).filter(|_| first > 1) {
                (first, before) = (first - 1, before / factor);
            }
            (first, before)
        });
        Some(Factorials { quadratic, term, product, checks })
    })
}

/// With it comes the number of terms that had no say in it.
fn term_behind(terms: &[(i64, Rational)]) -> Option<(Term, usize)> {
    let ratios = quotients(terms);
    let mut degrees = (0..=MOST_DEGREES).flat_map(|both| (0..=both).map(move |above| (above, both - above)));
    let (parts, checks) = degrees.find_map(|degrees| ratio_behind(&ratios, degrees))?;
    let mut term = Term { scale: Rational::ONE, base: Rational::ONE, factorials: factorials_behind(&parts)? };
    let [(first, a), (second, b), ..] = terms else { return None };
    term.base = b / term.at(*second)? / (a / term.at(*first)?);
    term.scale = a / term.at(*first)?;
    terms.iter().all(|(n, value)| term.at(*n).as_ref() == Some(value)).then_some((term, checks))
}

fn ratio_behind(
    ratios: &[(i64, Rational)],
    (above, below): (usize, usize),
) -> Option<([Polynomial; 2], usize)> {
    fn fit<F: Field>(
        ratios: impl Iterator<Item = (F, F)>,
        above: usize,
        below: usize,
    ) -> Option<(Vec<F>, usize)> {
        solve_and_check(ratios.map(|(n, ratio)| {
            let powers = |first: F| std::iter::successors(Some(first), |it| Some(it.times(&n)));
            powers(F::ONE).take(above + 1).chain(powers(ratio).take(below + 1)).collect()
        }))
    }
    (above + below + 1 + LEAST_CHECKS <= ratios.len()).then_some(())?;
    let exact = || ratios.iter().map(|(n, ratio)| (Rational::from(*n), ratio.clone()));
    fit(exact().filter_map(|(n, ratio)| Residue::of(&n).zip(Residue::of(&ratio))), above, below)?;
    let (coefficients, checks) = fit(exact(), above, below).filter(|(_, checks)| *checks >= LEAST_CHECKS)?;
    let mut first = whole(&coefficients);
    let second = first.split_off(above + 1);
    Some(([Polynomial::new(first), Polynomial::new(second)], checks))
}

/// The factorials whose quotient from one `n` to the next is this ratio, but for a constant.
fn factorials_behind(ratio: &[Polynomial; 2]) -> Option<BTreeMap<[i64; 2], i64>> {
    let (mut left, mut factorials) = (BTreeMap::new(), BTreeMap::new());
    for (part, sign) in ratio.iter().zip([1, -1]) {
        let (factors, rest) = part.small_factors(8, 32);
        (rest.degree() == 0).then_some(())?;
        factors
            .into_iter()
            .for_each(|([b, a], power)| *left.entry([a, b]).or_insert(0) += sign * power as i64);
    }
    // (a n + b)! brings the `a` factors from a n + b downwards.
    for _ in 0..=MOST_FACTORIALS {
        let Some((&[a, b], &power)) = left.iter().rfind(|(_, power)| **power != 0) else {
            factorials.retain(|_, power| *power != 0);
            return Some(factorials);
        };
        // (2n)! brings the factor 2n - 1 as well as (2n - 1)! does, and has a value at 0.
        let b = if b > -a { b.max(0) } else { b };
        *factorials.entry([a, b]).or_insert(0) += power;
        for constant in b + 1 - a..=b {
            let common = small_gcd(a as u64, constant.unsigned_abs()) as i64;
            *left.entry([a / common, constant / common]).or_insert(0) -= power;
        }
    }
    None
}
