//! How often a Markov chain visits each of its states, where the odds are formulas.
//!
//! The states are taken a component at a time. Within one they are eliminated, the one with the fewest neighbours first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use super::Formula;
use crate::components::Components;

/// The visits of one state: some that are known, and a share of those of each open state.
#[derive(Default)]
struct Equation {
    known: Formula,
    shares: BTreeMap<usize, Formula>,
    users: BTreeSet<usize>,
}

impl Equation {
    fn cost(&self) -> usize {
        self.shares.len() * self.users.len()
    }
}

/// Solves `visits[to] = entries[to] + the sum of visits[from] * odds`, given `(from, odds)` for each `to`. `watch`
/// sees each formula that is made. `None` if some states are never left.
pub fn visits<E>(
    mut entries: Vec<Formula>,
    inflows: &[Vec<(usize, &Formula)>],
    watch: &mut dyn FnMut(&Formula) -> Result<(), E>,
) -> Result<Option<Vec<Formula>>, E> {
    let components = Components::new(entries.len(), |to| inflows[to].iter().map(|&(from, _)| from));
    let mut add = |sum: &mut Formula, a: &Formula, b: &Formula| {
        *sum = sum.plus(&a.times(b));
        watch(sum)
    };
    for members in components.iter() {
        let mut open: BTreeMap<usize, Equation> = BTreeMap::new();
        for to in members.iter().map(|&member| member as usize) {
            let mut known = std::mem::take(&mut entries[to]);
            for &(from, odds) in &inflows[to] {
                if components.are_together(from, to) {
                    add(open.entry(to).or_default().shares.entry(from).or_default(), odds, &Formula::one())?;
                    open.entry(from).or_default().users.insert(to);
                } else {
                    add(&mut known, &entries[from], odds)?;
                }
            }
            open.entry(to).or_default().known = known;
        }
        let mut queue: BinaryHeap<_> = open.iter().map(|(&state, it)| Reverse((it.cost(), state))).collect();
        let mut eliminated = Vec::new();
        while let Some(Reverse((cost, pivot))) = queue.pop() {
            let is_current = open.get(&pivot).is_some_and(|equation| equation.cost() == cost);
            let Some(mut own) = is_current.then(|| open.remove(&pivot)).flatten() else { continue };
            if let Some(staying) = own.shares.remove(&pivot) {
                let Some(rounds) = Formula::one().minus(&staying).reciprocal() else { return Ok(None) };
                own.shares.values_mut().chain([&mut own.known]).for_each(|part| *part = part.times(&rounds));
                own.users.remove(&pivot);
            }
            for user in &own.users {
                let equation = open.entry(*user).or_default();
                let share = equation.shares.remove(&pivot).unwrap_or_default();
                add(&mut equation.known, &own.known, &share)?;
                for (&from, odds) in &own.shares {
                    add(equation.shares.entry(from).or_default(), odds, &share)?;
                }
            }
            for &from in own.shares.keys() {
                let users = &mut open.entry(from).or_default().users;
                users.remove(&pivot);
                users.extend(&own.users);
            }
            queue
                .extend(own.users.iter().chain(own.shares.keys()).map(|&it| Reverse((open[&it].cost(), it))));
            eliminated.push((pivot, own));
        }
        for (state, Equation { mut known, shares, .. }) in eliminated.into_iter().rev() {
            shares.iter().try_for_each(|(&from, odds)| add(&mut known, &entries[from], odds))?;
            entries[state] = known;
        }
    }
    Ok(Some(entries))
}
