//! The normal form of tables, and of every function of one small pick, which its values alone decide.

use ways_network::{Bounds, Id, Node, Relation, TooLarge};

use super::{Built, Normal, set};
use crate::domain::{Domain, MOST_LISTED};

/// A pick is small if its bounds hold no more numbers than this.
const SMALL: u64 = 1 << 10;

impl Normal {
    fn small_home(&self, id: Id) -> Option<Id> {
        self.home(id).filter(|&pick| self.network.bounds(pick).size() <= SMALL)
    }

    /// A node's value, from that of the small pick that is its home. Normal forms keep the recursion shallow.
    fn value_at(&self, id: Id, value: i64) -> i64 {
        match self.network.node(id) {
            Node::Pick | Node::PickAmong(_) => value,
            node => self.network.evaluate(node, |input| self.value_at(input, value), |_, _| false),
        }
    }

    pub(super) fn tabulated(&mut self, id: Id) -> Built {
        let Some(pick) = self.small_home(id) else { return Ok(id) };
        let domain = Domain::of(&self.network, pick);
        let tests_one_value = |id: Id| {
            matches!(self.network.node(id), Node::Compare(terms, Relation::Equal, value)
                if terms[..] == [(1, pick)] && domain.size() > 2 && domain.rank(*value).is_some())
        };
        let is_normal = match self.network.node(id) {
            Node::Linear(terms, _) => terms.len() == 1 && terms[0].1 == pick,
            Node::Not(opposite) => tests_one_value(*opposite),
            _ => id == pick || tests_one_value(id),
        };
        if is_normal {
            return Ok(id);
        }
        self.write(domain.size() * 4)?;
        let outputs: Vec<_> = domain.values().map(|value| self.value_at(id, value)).collect();
        self.function(pick, &outputs)
    }

    /// The function of a pick that has these outputs, one for each of its values.
    pub fn function(&mut self, pick: Id, outputs: &[i64]) -> Built {
        if outputs.iter().all(|&output| output == outputs[0]) {
            return self.constant(outputs[0]);
        }
        self.write(outputs.len())?;
        let domain = Domain::of(&self.network, pick);
        let slope = i128::from((outputs[1] - outputs[0]) / (domain.at(1) - domain.at(0)));
        let offset = |rank: usize| i128::from(outputs[rank]) - slope * i128::from(domain.at(rank));
        if (1..outputs.len()).all(|rank| offset(rank) == offset(0))
            && let Ok(offset) = i64::try_from(offset(0))
        {
            return self.linear(&[(slope as i64, pick)], offset);
        }
        for odd_one in [1, 0] {
            let mut odd = (0..outputs.len()).filter(|&rank| outputs[rank] != 1 - odd_one);
            if let (Some(rank), None) = (odd.next(), odd.next())
                && outputs[rank] == odd_one
            {
                let is_it = self.compare(&[(1, pick)], Relation::Equal, domain.at(rank))?;
                return if odd_one == 1 { Ok(is_it) } else { self.negation(is_it) };
            }
        }
        self.intern(Node::Table([pick].into(), domain.spread(outputs).ok_or(TooLarge)?))
    }

    /// A table whose outputs are laid out for the given bounds, which hold every value of their inputs.
    pub(super) fn table(&mut self, inputs: &[(Id, Bounds)], outputs: &[i64]) -> Built {
        let open = || inputs.iter().map(|input| input.0).filter(|&id| self.network.fixed(id).is_none());
        let rows_of = |ids: &[Id]| {
            ids.iter().fold(1, |rows: u64, &id| rows.saturating_mul(self.network.bounds(id).size()))
        };
        let homes = set(open().map(|id| self.small_home(id).unwrap_or(id)).collect());
        let axes = if rows_of(&homes) <= MOST_LISTED as u64 { homes } else { set(open().collect()) };
        let rows = usize::try_from(rows_of(&axes)).unwrap_or(usize::MAX);
        self.write(rows.saturating_mul(inputs.len()))?;

        let axis_of = |id: Id| axes.binary_search(&id).ok();
        let domains: Vec<_> = axes.iter().map(|&id| Domain::of(&self.network, id)).collect();
        let mut values = vec![0; axes.len()];
        let cell = |mut row: usize| {
            for (value, domain) in values.iter_mut().zip(&domains).rev() {
                let size = domain.bounds().size() as usize;
                *value = domain.at(domain.rank(domain.at(0) + (row % size) as i64).unwrap_or(0));
                row /= size;
            }
            let old_row = inputs.iter().fold(0, |row, &(id, bounds)| {
                let value = match axis_of(id) {
                    Some(axis) => values[axis],
                    None => self.value_at(id, self.home(id).and_then(axis_of).map_or(0, |axis| values[axis])),
                };
                // Bounds may be wider than the values, and what lies outside both never occurs.
                row * bounds.size() + value.clamp(bounds.least, bounds.greatest).abs_diff(bounds.least)
            });
            outputs[old_row as usize]
        };
        let cells: Vec<_> = (0..rows).map(cell).collect();
        if let ([a, b], [first, second]) = (&axes[..], &domains[..]) {
            let agrees = |test: fn(&i64, &i64) -> bool| {
                let cell = |x: i64, y: i64| {
                    (x - first.at(0)) as u64 * second.bounds().size() + (y - second.at(0)) as u64
                };
                first
                    .values()
                    .all(|x| second.values().all(|y| cells[cell(x, y) as usize] == test(&x, &y).into()))
            };
            if agrees(i64::eq) {
                return self.equality(*a, *b);
            } else if agrees(i64::ne) {
                return self.all_different(&axes);
            } else if agrees(i64::lt) || agrees(i64::le) {
                return self.compare(&[(1, *a), (-1, *b)], Relation::AtMost, -i64::from(agrees(i64::lt)));
            } else if agrees(i64::gt) || agrees(i64::ge) {
                return self.compare(&[(-1, *a), (1, *b)], Relation::AtMost, -i64::from(agrees(i64::gt)));
            }
        }
        self.intern(Node::Table(axes, cells.into()))
    }

    /// The homes of the nodes if all are the same one-to-one function of theirs, and otherwise the nodes.
    pub(super) fn unwrapped(&self, ids: &[Id], must_rise: bool) -> Vec<Id> {
        let graph = |id: Id| {
            let pick = self.small_home(id)?;
            let domain = Domain::of(&self.network, pick);
            Some(domain.values().map(move |value| (value, self.value_at(id, value))).collect::<Vec<_>>())
        };
        let homes = || {
            ids.iter().find(|&&id| !self.network.is_pick(id))?;
            let homes = ids.iter().map(|&id| self.small_home(id)).collect::<Option<Vec<_>>>()?;
            let first = graph(ids[0])?;
            let mut outputs: Vec<_> = first.iter().map(|pair| pair.1).collect();
            if !must_rise {
                outputs.sort_unstable();
            }
            let is_shared = || ids[1..].iter().all(|&id| graph(id).as_ref() == Some(&first));
            (outputs.is_sorted_by(|a, b| a < b) && is_shared()).then_some(homes)
        };
        homes().unwrap_or_else(|| ids.to_vec())
    }
}
