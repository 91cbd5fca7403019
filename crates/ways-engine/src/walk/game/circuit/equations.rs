//! The exact values of a policy.
//!
//! In Pig, every loop goes through the start of a turn. Given the values of a few such **cuts**, the others follow one
//! from another, so only the cuts need equations.

use ways_machine::Halt;
use ways_math::components::Components;
use ways_math::linear::System;
use ways_math::trial::{self, Threshold};
use ways_math::{Integer, Natural, Rational};

use super::{Circuit, Sheet};
use crate::numbers::common_multiple;
use crate::walk::game::fraction::{Fraction, Value};
use crate::worker::Worker;

/// With more cuts than this, all the members go to the solver for sparse systems.
const MOST_CUTS: Threshold<usize> = Threshold { usual: 12, on_trial: 2 };

/// Members that lead to each other under the policy.
struct Knot<'k> {
    /// Each comes after those that it leads to, other than the cuts.
    order: Vec<usize>,
    cuts: Vec<usize>,
    /// For each member of the circuit, its place in `order`.
    places: &'k [Option<usize>],
}

impl Knot<'_> {
    fn place_of(&self, node: u32) -> Option<usize> {
        self.places.get(node as usize).copied().flatten()
    }
}

impl Circuit<'_> {
    fn played_members(&self, node: usize) -> impl Iterator<Item = usize> {
        self.played_links(node).map(|link| self.links[link].to as usize).filter(|&to| to < self.size())
    }

    pub(super) fn played_components(&self) -> Components {
        Components::new(self.size(), |node| self.played_members(node))
    }

    /// Gives the members among which play stays for ever. Their values are 0.
    pub(super) fn evaluate(&mut self, worker: &mut Worker<'_>) -> Result<Vec<usize>, Halt> {
        let (components, mut endless) = (self.played_components(), Vec::new());
        let (mut places, mut is_seen) = (vec![None; self.size()], vec![false; self.size()]);
        for members in components.iter() {
            let (first, members) = (members[0] as usize, members.iter().map(|&node| node as usize));
            let is_inside = |to: usize| to < self.size() && components.are_together(first, to);
            let targets = || {
                members
                    .clone()
                    .flat_map(|node| self.played_links(node))
                    .map(|link| self.links[link].to as usize)
            };
            if !members.clone().all(|node| self.is_finite(node)) {
                continue;
            } else if !targets().any(is_inside) {
                (0..self.sheets.len()).for_each(|sheet| self.work_out(sheet, first));
            } else if targets().all(is_inside) {
                for sheet in &mut self.sheets {
                    members.clone().for_each(|node| sheet.values[node] = Value::ZERO);
                }
                endless.extend(members);
            } else {
                let (order, cuts) = self.search(first, is_inside, &mut is_seen, &mut places);
                let knot = Knot { order, cuts, places: &places };
                (0..self.sheets.len()).try_for_each(|sheet| self.untie(worker, sheet, &knot))?;
                members.for_each(|node| places[node] = None);
            }
        }
        Ok(endless)
    }

    /// Goes through a knot depth first, and gives its order and its cuts: the members that a path comes back to.
    fn search(
        &self,
        first: usize,
        is_inside: impl Fn(usize) -> bool,
        is_seen: &mut [bool],
        places: &mut [Option<usize>],
    ) -> (Vec<usize>, Vec<usize>) {
        let (mut order, mut cuts, mut path) =
            (Vec::new(), Vec::new(), vec![(first, self.played_members(first))]);
        is_seen[first] = true;
        while let Some((node, rest)) = path.last_mut() {
            match rest.find(|&to| is_inside(to) && places[to].is_none()) {
                Some(to) if std::mem::replace(&mut is_seen[to], true) => cuts.push(to),
                Some(to) => path.push((to, self.played_members(to))),
                None => {
                    places[*node] = Some(order.len());
                    order.push(*node);
                    path.pop();
                }
            }
        }
        cuts.sort_unstable();
        cuts.dedup();
        (order, cuts)
    }

    /// The value of a member, from those that it leads to.
    fn value_of(&self, sheet: usize, node: usize) -> Value {
        let links = self.played_links(node);
        let whole = &self.links[links.start].label.whole;
        let terms = links.map(|link| (&self.links[link].label.share, self.through(sheet, link)));
        Value::mean(terms, whole).expect("a finite member leads only to finite ones")
    }

    fn work_out(&mut self, sheet: usize, node: usize) {
        self.sheets[sheet].values[node] = self.value_of(sheet, node);
    }

    fn untie(&mut self, worker: &mut Worker<'_>, sheet: usize, knot: &Knot<'_>) -> Result<(), Halt> {
        worker.machine.check_wanted()?;
        let fill = |circuit: &mut Self, cuts: Vec<Fraction>| {
            for (&cut, value) in knot.cuts.iter().zip(cuts) {
                circuit.sheets[sheet].values[cut] = Value::Finite(value);
            }
            let others = knot.order.iter().filter(|node| knot.cuts.binary_search(node).is_err());
            others.for_each(|&node| circuit.work_out(sheet, node));
        };
        let cuts = if knot.cuts.len() > MOST_CUTS.get() {
            self.solve_sparse(worker, sheet, knot)?
        } else {
            fill(self, vec![Fraction::ZERO; knot.cuts.len()]);
            self.solve_dense(sheet, knot)
        };
        fill(self, cuts);
        Ok(())
    }

    /// For a sheet that has been filled in with 0 for each cut.
    fn solve_dense(&self, sheet: usize, knot: &Knot<'_>) -> Vec<Fraction> {
        let size = knot.cuts.len();
        let mut rows = vec![Vec::new(); size];
        for (column, &cut) in knot.cuts.iter().enumerate() {
            for (row, odds) in self.odds_of_next_cut(knot, cut).into_iter().enumerate() {
                rows[row].push(Rational::from(u8::from(row == column)) - odds.to_rational());
            }
        }
        for (row, &cut) in rows.iter_mut().zip(&knot.cuts) {
            row.extend(self.value_of(sheet, cut).finite().map(Fraction::to_rational));
        }
        // Play can leave the knot, so no pivot is 0.
        for pivot in 0..size {
            let row: Vec<Rational> = rows[pivot].iter().map(|entry| entry / &rows[pivot][pivot]).collect();
            for other in rows.iter_mut().filter(|other| !other[pivot].is_zero()) {
                let factor = other[pivot].clone();
                other.iter_mut().zip(&row).for_each(|(entry, own)| *entry -= &factor * own);
            }
            rows[pivot] = row;
        }
        rows.into_iter().filter_map(|mut row| row.pop()).map(Fraction::from).collect()
    }

    /// For each cut, the probability that the next cut which play meets is this one.
    fn odds_of_next_cut(&self, knot: &Knot<'_>, cut: usize) -> Vec<Fraction> {
        let mut odds = vec![Fraction::ZERO; knot.order.len()];
        odds[knot.place_of(cut as u32).unwrap_or_default()] = Fraction::whole(Integer::ONE);
        let from = |odds: &[Fraction], node: usize| {
            let (links, mut sum) = (&self.links[self.played_links(node)], Fraction::ZERO);
            for link in links {
                knot.place_of(link.to).into_iter().for_each(|place| sum.add(&odds[place], &link.label.share));
            }
            sum.divide(&links[0].label.whole);
            sum
        };
        for (place, &node) in knot.order.iter().enumerate().filter(|(_, node)| !knot.cuts.contains(node)) {
            odds[place] = from(&odds, node);
        }
        knot.cuts.iter().map(|&node| from(&odds, node)).collect()
    }

    fn solve_sparse(
        &self,
        worker: &mut Worker<'_>,
        sheet: usize,
        knot: &Knot<'_>,
    ) -> Result<Vec<Fraction>, Halt> {
        trial::reach("a policy with many loops");
        let Sheet { unit, values, .. } = &self.sheets[sheet];
        let constant_of = |&node: &usize| {
            let mut sum = Fraction::ZERO;
            for link in &self.links[self.played_links(node)] {
                let beyond =
                    if knot.place_of(link.to).is_some() { &Value::ZERO } else { &values[link.to as usize] };
                beyond
                    .after(link.gain, unit)
                    .finite()
                    .into_iter()
                    .for_each(|it| sum.add(it, &link.label.share));
            }
            sum
        };
        let constants: Vec<Fraction> = knot.order.iter().map(constant_of).collect();
        let common = constants.iter().map(|constant| &constant.below).fold(Natural::ONE, common_multiple);
        let mut system = System::default();
        for (place, (&node, constant)) in knot.order.iter().zip(constants).enumerate() {
            let links = &self.links[self.played_links(node)];
            system.term(place, links[0].label.whole.clone().into());
            for (to, link) in links.iter().filter_map(|link| Some((knot.place_of(link.to)?, link))) {
                system.term(to, -Integer::from(link.label.share.clone()));
            }
            system.equals(constant.above * (&common / constant.below));
        }
        let wanted: Vec<usize> = knot.cuts.iter().filter_map(|&cut| knot.place_of(cut as u32)).collect();
        let solution = system.solve(&wanted, &mut |bytes| worker.check_room(bytes))?;
        let below = solution.denominator * common;
        Ok(solution.numerators.into_iter().map(|above| Fraction { above, below: below.clone() }).collect())
    }
}
