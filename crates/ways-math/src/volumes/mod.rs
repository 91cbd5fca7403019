//! Random points in a polytope: exact probabilities of linear conditions, and exact means of polynomials.
//!
//! Two even draws from 0 to 1 are a point in the unit square. Once `x < y` is known they are a point in a triangle,
//! with density 2. If `x` is then of no more use, it is integrated away, and `y` is left with density `2 y`.
//!
//! Each operation adds to a count of `work`, in units of about one product of two fractions.

mod bound;
mod integration;
mod polynomial;
mod simplex;
#[cfg(test)]
mod tests;

use crate::ops::Abs;
use crate::{Integer, Rational};
use bound::{cleaned, essential, in_integers, sides};
use integration::{eliminate, integral};
use simplex::Tableau;

pub use bound::Bound;
pub use polynomial::{Polynomial, Powers};

/// The work at which one integral is given up.
const MOST_WORK: u64 = 30_000_000;

#[derive(Debug)]
pub struct TooIntricate;

/// A bounded polytope that has a volume, and a density on it whose integral is 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    pub variables: usize,
    pub bounds: Vec<Bound>,
    pub density: Polynomial,
}

impl Region {
    /// So many independent, even draws from 0 to 1.
    pub fn cube(variables: usize) -> Region {
        let one = Polynomial::constant(Rational::ONE);
        let forms = (0..variables).map(Polynomial::variable).flat_map(|it| [one.clone().minus(&it), it]);
        Region { variables, bounds: forms.map(|form| Bound::of(&form, variables)).collect(), density: one }
    }

    /// Adds the variables of an independent region, after its own.
    pub fn join(&mut self, other: Region) {
        let offset = self.variables;
        self.variables += other.variables;
        self.bounds.iter_mut().for_each(|bound| bound.0.resize(self.variables + 1, Integer::ZERO));
        for mut bound in other.bounds {
            bound.0.splice(1..1, vec![Integer::ZERO; offset]);
            self.bounds.push(bound);
        }
        self.density = self.density.times(&other.density.renamed(|variable| variable + offset));
    }

    /// The least and the greatest value of a linear form.
    pub fn range(&self, form: &Polynomial, work: &mut u64) -> [Rational; 2] {
        let (objective, unit) = in_integers(form, self.variables);
        let tableau = Tableau::at_corner(&self.bounds, objective, work).expect("a region is not empty");
        tableau.extremes(work).map(|extreme| extreme / Rational::from(unit.clone()))
    }

    fn cut(&mut self, conditions: &[Polynomial]) {
        self.bounds.extend(conditions.iter().map(|form| Bound::of(form, self.variables)));
    }

    /// The probability that none of these linear forms is negative.
    pub fn probability(&self, conditions: &[Polynomial], work: &mut u64) -> Result<Rational, TooIntricate> {
        let mut part = self.clone();
        part.cut(conditions);
        integral(part, work)
    }

    /// Takes such conditions as given. Their probability must not be 0.
    pub fn narrow(&mut self, conditions: &[Polynomial], probability: &Rational, work: &mut u64) {
        self.cut(conditions);
        self.density = self.density.scaled(&(Rational::ONE / probability));
        self.drop_implied_bounds(work);
    }

    fn drop_implied_bounds(&mut self, work: &mut u64) {
        let bounds = cleaned(std::mem::take(&mut self.bounds)).and_then(|bounds| essential(bounds, work));
        self.bounds = bounds.expect("a region is not empty");
    }

    pub fn mean(mut self, of: &Polynomial, work: &mut u64) -> Result<Rational, TooIntricate> {
        self.density = self.density.times(of);
        integral(self, work)
    }

    /// Lets a variable stand for a linear form that holds it, here and in the `others`.
    fn rebase(&mut self, variable: usize, form: &Polynomial, others: &mut [Polynomial], work: &mut u64) {
        let (entries, unit) = in_integers(form, self.variables);
        self.bounds.iter_mut().for_each(|bound| *bound = bound.rebased(variable, &entries, &unit));
        let (own, stretch) = (
            Polynomial::variable(variable),
            Rational::from_parts_signed(unit, entries[variable + 1].clone()),
        );
        let old = own.clone().minus(form).scaled(&stretch).plus(&own);
        for other in others.iter_mut().chain([&mut self.density]).filter(|it| it.depends_on(variable)) {
            *other = other.substituted(variable, &old, work);
        }
        self.density = self.density.scaled(&stretch.abs());
        *work += self.bounds.len() as u64;
    }

    /// Says the same of some quantities in a form that owes little to how they came about, and rewrites them to suit.
    ///
    /// The quantities themselves become the first variables, as far as they are linear and independent. Any other
    /// variable that they do not need is integrated away, unless that would split the region.
    pub fn tidy(&mut self, quantities: &mut [Polynomial], work: &mut u64) {
        let mut order: Vec<usize> = Vec::new();
        for index in 0..quantities.len() {
            let form = quantities[index].clone();
            let is_free = |variable: &usize| !order.contains(variable) && form.depends_on(*variable);
            if let Some(variable) = (0..self.variables).rfind(is_free).filter(|_| form.degree() == 1) {
                if form != Polynomial::variable(variable) {
                    self.rebase(variable, &form, quantities, work);
                }
                order.push(variable);
            }
        }
        let mut rest: Vec<usize> = (0..self.variables).filter(|variable| !order.contains(variable)).collect();
        let is_needed = |variable: usize| quantities.iter().any(|quantity| quantity.depends_on(variable));
        loop {
            let sides = sides(&self.bounds);
            let Some(place) = rest.iter().position(|&it| sides[it] == [1, 1] && !is_needed(it)) else {
                break;
            };
            let whole = eliminate(&self.bounds, &self.density, rest.remove(place), work).pop();
            (self.bounds, self.density) = whole.expect("a region is not empty");
            self.drop_implied_bounds(work);
        }
        order.extend(rest);
        for Bound(entries) in &mut self.bounds {
            let places = [0].into_iter().chain(order.iter().map(|variable| variable + 1));
            *entries = places.map(|place| std::mem::take(&mut entries[place])).collect();
        }
        self.bounds.sort_unstable();
        self.variables = order.len();
        let name = |variable: usize| order.iter().position(|&it| it == variable).expect("it is still in use");
        quantities.iter_mut().chain([&mut self.density]).for_each(|it| *it = it.renamed(name));
    }
}
