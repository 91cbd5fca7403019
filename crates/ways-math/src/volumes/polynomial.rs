//! Polynomials in numbered variables, with fractions as coefficients.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use smallvec::SmallVec;

use crate::Rational;

/// The power of each variable in turn. The last is not 0.
pub type Powers = SmallVec<[u32; 8]>;

/// No coefficient is 0, so equal polynomials are written alike.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Polynomial(BTreeMap<Powers, Rational>);

fn power_of(powers: &Powers, variable: usize) -> u32 {
    powers.get(variable).copied().unwrap_or(0)
}

fn with_power(powers: &Powers, variable: usize, power: u32) -> Powers {
    let mut powers = powers.clone();
    powers.resize(powers.len().max(variable + 1), 0);
    powers[variable] = power;
    powers.truncate(powers.iter().rposition(|&power| power > 0).map_or(0, |last| last + 1));
    powers
}

impl FromIterator<(Powers, Rational)> for Polynomial {
    fn from_iter<T: IntoIterator<Item = (Powers, Rational)>>(terms: T) -> Polynomial {
        let mut sum = Polynomial::default();
        terms.into_iter().for_each(|(powers, coefficient)| sum.add_term(powers, coefficient));
        sum
    }
}

impl Polynomial {
    pub fn constant(number: Rational) -> Polynomial {
        Polynomial::linear([number])
    }

    pub fn variable(variable: usize) -> Polynomial {
        [(with_power(&Powers::new(), variable, 1), Rational::ONE)].into_iter().collect()
    }

    /// From its constant, and then the coefficient of each variable.
    pub fn linear(coefficients: impl IntoIterator<Item = Rational>) -> Polynomial {
        let powers = |place: usize| match place {
            0 => Powers::new(),
            _ => with_power(&Powers::new(), place - 1, 1),
        };
        let terms = coefficients.into_iter().enumerate().filter(|(_, coefficient)| !coefficient.is_zero());
        terms.map(|(place, coefficient)| (powers(place), coefficient)).collect()
    }

    /// The other way round, for a polynomial that is linear in so many variables.
    pub(super) fn coefficients(&self, variables: usize) -> Vec<Rational> {
        debug_assert!(self.degree() <= 1);
        let mut coefficients = vec![Rational::ZERO; variables + 1];
        self.terms().for_each(|(powers, coefficient)| coefficients[powers.len()] = coefficient.clone());
        coefficients
    }

    pub fn terms(&self) -> impl ExactSizeIterator<Item = (&Powers, &Rational)> {
        self.0.iter()
    }

    pub fn degree(&self) -> u32 {
        self.0.keys().map(|powers| powers.iter().sum()).max().unwrap_or(0)
    }

    pub fn as_constant(&self) -> Option<Rational> {
        (self.degree() == 0).then(|| self.0.values().next().cloned().unwrap_or_default())
    }

    pub(super) fn depends_on(&self, variable: usize) -> bool {
        self.0.keys().any(|powers| power_of(powers, variable) > 0)
    }

    fn add_term(&mut self, powers: Powers, coefficient: Rational) {
        match self.0.entry(powers) {
            _ if coefficient.is_zero() => {}
            Entry::Vacant(entry) => drop(entry.insert(coefficient)),
            Entry::Occupied(mut entry) => {
                *entry.get_mut() += coefficient;
                if entry.get().is_zero() {
                    entry.remove();
                }
            }
        }
    }

    pub fn plus(mut self, other: &Polynomial) -> Polynomial {
        other.terms().for_each(|(powers, coefficient)| self.add_term(powers.clone(), coefficient.clone()));
        self
    }

    pub fn minus(mut self, other: &Polynomial) -> Polynomial {
        other.terms().for_each(|(powers, coefficient)| self.add_term(powers.clone(), -coefficient));
        self
    }

    pub fn scaled(&self, factor: &Rational) -> Polynomial {
        self.terms().map(|(powers, coefficient)| (powers.clone(), coefficient * factor)).collect()
    }

    pub fn times(&self, other: &Polynomial) -> Polynomial {
        let product = |(left, a): (&Powers, &Rational), (right, b): (&Powers, &Rational)| {
            let variables = 0..left.len().max(right.len());
            (variables.map(|variable| power_of(left, variable) + power_of(right, variable)).collect(), a * b)
        };
        self.terms().flat_map(|left| other.terms().map(move |right| product(left, right))).collect()
    }

    /// With other numbers for its variables. No two that it depends on may get the same.
    pub fn renamed(&self, name: impl Fn(usize) -> usize) -> Polynomial {
        let renamed = |powers: &Powers| {
            let used = powers.iter().enumerate().filter(|&(_, &power)| power > 0);
            used.fold(Powers::new(), |renamed, (variable, &power)| {
                with_power(&renamed, name(variable), power)
            })
        };
        self.terms().map(|(powers, coefficient)| (renamed(powers), coefficient.clone())).collect()
    }

    /// With `value` in the place of a variable, by Horner's rule. `work` counts the products of terms.
    pub(super) fn substituted(&self, variable: usize, value: &Polynomial, work: &mut u64) -> Polynomial {
        let mut by_power = vec![Polynomial::default()];
        for (powers, coefficient) in self.terms() {
            let power = power_of(powers, variable) as usize;
            by_power.resize_with(by_power.len().max(power + 1), Polynomial::default);
            by_power[power].add_term(with_power(powers, variable, 0), coefficient.clone());
        }
        by_power.iter().rfold(Polynomial::default(), |higher, lower| {
            *work += (higher.0.len() * value.0.len() + lower.0.len()) as u64;
            higher.times(value).plus(lower)
        })
    }

    pub(super) fn antiderivative(&self, variable: usize) -> Polynomial {
        let raised = |(powers, coefficient): (&Powers, &Rational)| {
            let power = power_of(powers, variable) + 1;
            (with_power(powers, variable, power), coefficient / Rational::from(power))
        };
        self.terms().map(raised).collect()
    }
}
