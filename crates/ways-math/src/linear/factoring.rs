//! Gaussian elimination modulo a prime, recorded as a list of steps that solve the system for any constants.
//!
//! Only unknowns that depend on each other are eliminated together. Among them, the next is always the one
//! that can add the fewest terms (Markowitz, 1957), which keeps a chain or a grid sparse. Where the equations
//! fill up all the same, the rest is left to a full matrix.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashMap;

use super::dense::Dense;
use super::modulus::Modulus;
use super::{System, Watch};
use crate::components::Components;

/// How many entries of a full matrix are worked through in the time of one term of a sparse one.
const COST_OF_A_TERM: usize = 16;
const FEWEST_FOR_DENSE: usize = 8;

/// An unknown, and its scaled coefficient.
type Term = (u32, u64);

pub(super) struct Factors {
    modulus: Modulus,
    /// Each step overwrites one value with a sum of terms. This gives the value's place and the terms' end.
    steps: Vec<(u32, usize)>,
    terms: Vec<Term>,
    /// Each with the number of steps that come before it.
    blocks: Vec<(usize, Dense)>,
}

/// One unknown and its equation, while its component is eliminated.
#[derive(Default)]
struct Line {
    /// The terms in unknowns of the component that are not eliminated yet.
    open: HashMap<u32, u64>,
    /// What has to be added to its constant: multiples of solved unknowns, and of earlier equations.
    settled: Vec<Term>,
    /// The equations that have had a term in its unknown, and how many of them are still open.
    users: Vec<u32>,
    open_users: usize,
    is_eliminated: bool,
}

impl Line {
    fn cost(&self) -> usize {
        self.open.len().saturating_sub(1) * self.open_users.saturating_sub(1)
    }
}

impl Factors {
    /// `None` if the prime happens to divide a pivot.
    pub fn new<E>(system: &System, modulus: Modulus, watch: Watch<'_, E>) -> Result<Option<Factors>, E> {
        let used = |equation| system.terms_of(equation).iter().map(|&(unknown, _)| unknown as usize);
        let components = Components::new(system.size(), used);
        let mut factors = Factors { modulus, steps: Vec::new(), terms: Vec::new(), blocks: Vec::new() };
        let mut places = vec![0; system.size()];
        for members in components.iter() {
            members.iter().zip(0..).for_each(|(&member, place)| places[member as usize] = place);
            let mut lines: Vec<Line> = members.iter().map(|_| Line::default()).collect();
            for (&member, place) in members.iter().zip(0..) {
                for (unknown, coefficient) in system.terms_of(member as usize) {
                    let scaled = modulus.scale(modulus.residue(coefficient));
                    if components.are_together(member as usize, *unknown as usize) {
                        add_term(&mut lines, modulus, place, (places[*unknown as usize], scaled));
                    } else {
                        lines[place as usize].settled.push((*unknown, modulus.subtract(0, scaled)));
                    }
                }
            }
            if !factors.eliminate(members, lines, watch)? {
                return Ok(None);
            }
        }
        Ok(Some(factors))
    }

    fn eliminate<E>(
        &mut self,
        members: &[u32],
        mut lines: Vec<Line>,
        watch: Watch<'_, E>,
    ) -> Result<bool, E> {
        let (modulus, one) = (self.modulus, self.modulus.scale(1));
        let mut queue: BinaryHeap<_> = lines.iter().map(Line::cost).zip(0_u32..).map(Reverse).collect();
        let (mut backwards, mut new_terms) = (Vec::new(), 0);
        while let Some(Reverse((cost, pivot))) = queue.pop() {
            let line = &mut lines[pivot as usize];
            if line.is_eliminated || line.cost() != cost {
                continue;
            }
            let left = members.len() - backwards.len();
            if left >= FEWEST_FOR_DENSE && COST_OF_A_TERM * cost > left * left {
                drop(queue);
                watch(size_of_val(&self.terms[..]) + 12 * left * left)?;
                if !self.finish_densely(members, lines, watch)? {
                    return Ok(false);
                }
                break;
            }
            let Line { mut open, settled, users, .. } =
                std::mem::replace(line, Line { is_eliminated: true, ..Line::default() });
            let Some(diagonal) = open.remove(&pivot).filter(|&diagonal| diagonal != 0) else {
                return Ok(false);
            };
            let (unknown, reciprocal) = (members[pivot as usize], modulus.reciprocal(diagonal));
            // The equation becomes: unknown = value + the rest.
            let rest = open.into_iter().map(|(other, coefficient)| {
                (other, modulus.subtract(0, modulus.multiply(coefficient, reciprocal)))
            });
            let rest: Vec<Term> = rest.collect();
            let value =
                settled.into_iter().map(|(other, times)| (other, modulus.multiply(times, reciprocal)));
            self.add_step(unknown, value.chain([(unknown, reciprocal)]));

            for &user in &users {
                let Some(times) = lines[user as usize].open.remove(&pivot) else { continue };
                lines[user as usize].settled.push((unknown, modulus.subtract(0, times)));
                for &(other, coefficient) in &rest {
                    let term = (other, modulus.multiply(times, coefficient));
                    new_terms += usize::from(add_term(&mut lines, modulus, user, term));
                }
            }
            rest.iter().for_each(|&(other, _)| lines[other as usize].open_users -= 1);
            let touched = users.iter().chain(rest.iter().map(|(other, _)| other));
            queue.extend(touched.map(|&place| Reverse((lines[place as usize].cost(), place))));
            backwards.push((unknown, rest));
            watch(size_of_val(&self.terms[..]) + 64 * new_terms)?;
        }
        for (unknown, rest) in backwards.into_iter().rev().filter(|(_, rest)| !rest.is_empty()) {
            let rest = rest.into_iter().map(|(other, coefficient)| (members[other as usize], coefficient));
            self.add_step(unknown, rest.chain([(unknown, one)]));
        }
        Ok(true)
    }

    fn finish_densely<E>(
        &mut self,
        members: &[u32],
        lines: Vec<Line>,
        watch: Watch<'_, E>,
    ) -> Result<bool, E> {
        let (mut unknowns, mut columns) = (Vec::new(), Vec::new());
        for (line, &member) in lines.iter().zip(members) {
            columns.push(unknowns.len());
            unknowns.extend((!line.is_eliminated).then_some(member));
        }
        let mut entries = vec![0; unknowns.len() * unknowns.len()];
        let open = lines.into_iter().filter(|line| !line.is_eliminated);
        for ((line, row), &unknown) in open.zip(entries.chunks_mut(unknowns.len())).zip(&unknowns) {
            line.open.into_iter().for_each(|(other, coefficient)| row[columns[other as usize]] = coefficient);
            self.add_step(unknown, line.settled.into_iter().chain([(unknown, self.modulus.scale(1))]));
        }
        let block = Dense::factor(self.modulus, unknowns, entries, watch)?;
        Ok(block.map(|block| self.blocks.push((self.steps.len(), block))).is_some())
    }

    fn add_step(&mut self, unknown: u32, terms: impl Iterator<Item = Term>) {
        self.terms.extend(terms);
        self.steps.push((unknown, self.terms.len()));
    }

    /// Turns the constants into the unknowns, modulo the prime.
    pub fn solve(&self, values: &mut [u64]) {
        let (mut start, mut blocks) = (0, self.blocks.iter().peekable());
        for (&(unknown, end), done) in self.steps.iter().zip(1..) {
            let product = |&(other, times): &Term| u128::from(values[other as usize]) * u128::from(times);
            let sums = self.terms[start..end]
                .chunks(Modulus::MOST_PRODUCTS)
                .map(|terms| self.modulus.unscale(terms.iter().map(product).sum()));
            values[unknown as usize] = sums.fold(0, |all, sum| self.modulus.add(all, sum));
            start = end;
            if let Some((_, block)) = blocks.next_if(|(after, _)| *after == done) {
                block.solve(self.modulus, values);
            }
        }
    }
}

/// Says whether the equation had no term in that unknown before.
#[inline]
fn add_term(lines: &mut [Line], modulus: Modulus, equation: u32, (unknown, coefficient): Term) -> bool {
    let open = &mut lines[equation as usize].open;
    if let Some(known) = open.get_mut(&unknown) {
        *known = modulus.add(*known, coefficient);
        return false;
    }
    open.insert(unknown, coefficient);
    lines[unknown as usize].users.push(equation);
    lines[unknown as usize].open_users += 1;
    true
}
