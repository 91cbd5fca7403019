//! Says in clauses what a network's nodes mean, as far as anything asks.
//!
//! A number is known by its **rungs**: literals that say that it is at least something. Each is made when it is first
//! needed, and defined by the rungs of the node's inputs. A node that would take too many clauses is **lazy**: its rungs are
//! free, until a solution gets them wrong.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use batsat::Lit;
use hashbrown::HashMap;
use ways_math::trial::Threshold;
use ways_network::{Aspect, Bounds, Id, Network, Node, Relation};

use super::clauses::{Clauses, Meter};
use super::sums::Partials;
use super::theory::Graphs;
use crate::store::{Interrupt, Step};

/// The most values of a node that are gone through one by one.
pub const MOST_VALUES: u64 = 1 << 12;
const MOST_DEPTH: usize = 1500;
/// So many literals take about as many bytes, with their share of all the tables.
const BYTES_PER_LITERAL: u64 = 48;
const MOST_IN_PAIRS: Threshold<usize> = Threshold { usual: 40, on_trial: 3 };

pub struct Encoder {
    /// Nodes are added to it, where one is best said by others.
    pub network: Network,
    pub clauses: Clauses,
    pub graphs: Graphs,
    pub rungs: HashMap<Id, BTreeMap<i64, Lit>>,
    pub lazy: BTreeSet<Id>,
    pub partials: Partials,
    points: HashMap<(Id, i64), Lit>,
    values: HashMap<Id, Option<Arc<[i64]>>>,
    depth: usize,
    memory: usize,
}

impl Encoder {
    pub fn new(network: Network, meter: Meter, memory: usize) -> Encoder {
        let clauses = Clauses::new(meter.clone());
        let graphs = Graphs::new(clauses.always, meter);
        let (rungs, lazy, partials, points, values) = Default::default();
        Encoder { network, clauses, graphs, rungs, lazy, partials, points, values, depth: 0, memory }
    }

    fn check_size(&self) -> Step {
        let is_too_large = self.clauses.size * BYTES_PER_LITERAL > self.memory as u64;
        if is_too_large || self.depth == MOST_DEPTH { Err(Interrupt::OutOfMemory) } else { Ok(()) }
    }

    /// Gives up if the clauses, or the calls that make them, are too many.
    pub fn nested<T>(&mut self, make: impl FnOnce(&mut Self) -> Step<T>) -> Step<T> {
        self.check_size()?;
        self.depth += 1;
        let made = make(self);
        self.depth -= 1;
        made
    }

    pub fn add_node(&mut self, node: Node) -> Step<Id> {
        self.network.add(node).map_err(|_| Interrupt::OutOfMemory)
    }

    /// All that a node can be, rising, and perhaps more. `None` if that is a lot.
    pub fn values(&mut self, id: Id) -> Step<Option<Arc<[i64]>>> {
        if let Some(known) = self.values.get(&id) {
            return Ok(known.clone());
        }
        let bounds = self.network.bounds(id);
        let found = if bounds.size() > 2 { self.nested(|this| this.sparse_values(id))? } else { None };
        let found = found.map(|mut values| {
            values.retain(|value| (bounds.least..=bounds.greatest).contains(value));
            values.sort_unstable();
            values.dedup();
            values
        });
        let all = || (bounds.size() <= MOST_VALUES).then(|| (bounds.least..=bounds.greatest).collect());
        let values = found.filter(|it| it.len() as u64 <= MOST_VALUES).map(Arc::from).or_else(all);
        self.clauses.size += values.as_ref().map_or(0, |values: &Arc<[i64]>| values.len() as u64 / 6);
        Ok(self.values.entry(id).or_insert(values).clone())
    }

    fn sparse_values(&mut self, id: Id) -> Step<Option<Vec<i64>>> {
        let node = self.network.node(id).clone();
        let items = match &node {
            Node::PickAmong(values) => return Ok(Some(values.to_vec())),
            Node::Linear(terms, constant) if let [(factor, inner)] = terms[..] => {
                return Ok(self
                    .values(inner)?
                    .map(|all| all.iter().map(|it| factor * it + constant).collect()));
            }
            Node::Table(..) | Node::Product(_) | Node::Quotient(..) | Node::Remainder(..) => {
                return Ok(self.rows_of(id)?.map(|rows| rows.outputs));
            }
            Node::If(..) | Node::Element(..) => node.inputs().split_off(1),
            Node::Least(ids) | Node::Greatest(ids) => ids.to_vec(),
            _ => return Ok(None),
        };
        let each = items.into_iter().map(|item| self.values(item)).collect::<Step<Option<Vec<_>>>>()?;
        Ok(each.map(|each| each.concat()))
    }

    pub fn truth(&mut self, id: Id) -> Step<Lit> {
        self.at_least(id, 1)
    }

    pub fn at_least(&mut self, id: Id, mut least: i64) -> Step<Lit> {
        let bounds = self.network.bounds(id);
        if least <= bounds.least || least > bounds.greatest {
            return Ok(self.clauses.constant(least <= bounds.least));
        } else if bounds.size() > 2
            && let Some(values) = self.values(id)?
        {
            match values.partition_point(|&value| value < least) {
                below if below == 0 || below == values.len() => return Ok(self.clauses.constant(below == 0)),
                below => least = values[below],
            }
        }
        if let Some(&known) = self.rungs.get(&id).and_then(|rungs| rungs.get(&least)) {
            return Ok(known);
        }
        let rung = self.nested(|this| this.define(id, least))?;
        self.add_rung(id, least, rung);
        Ok(rung)
    }

    pub fn add_rung(&mut self, id: Id, least: i64, rung: Lit) {
        let rungs = self.rungs.entry(id).or_default();
        if rungs.insert(least, rung).is_none() {
            rungs
                .range(..least)
                .next_back()
                .into_iter()
                .for_each(|(_, &lower)| self.clauses.add(&[!rung, lower]));
            rungs
                .range(least + 1..)
                .next()
                .into_iter()
                .for_each(|(_, &higher)| self.clauses.add(&[!higher, rung]));
        }
    }

    /// It stops at one that is known to be `decisive`.
    fn each_at_least(&mut self, ids: &[Id], least: i64, decisive: bool) -> Step<Vec<Lit>> {
        let mut lits = Vec::new();
        for &id in ids {
            lits.push(self.at_least(id, least)?);
            if self.clauses.known(lits[lits.len() - 1]) == Some(decisive) {
                break;
            }
        }
        Ok(lits)
    }

    fn define(&mut self, id: Id, least: i64) -> Step<Lit> {
        let defined = match self.network.node(id).clone() {
            Node::Constant(_) | Node::Pick | Node::PickAmong(_) => Some(self.clauses.fresh()),
            Node::Linear(terms, constant) => self.sum_at_least(&terms, least - constant)?,
            Node::Compare(terms, Relation::AtMost, most) => {
                self.sum_at_least(&terms, most + 1)?.map(|it| !it)
            }
            Node::Compare(terms, Relation::Equal, sum) => self.sum_equals(&terms, sum)?,
            Node::Not(truth) => Some(!self.truth(truth)?),
            Node::All(ids) | Node::Least(ids) => {
                Some(self.each_at_least(&ids, least, false).map(|lits| self.clauses.all(lits))?)
            }
            Node::Any(ids) | Node::Greatest(ids) => {
                Some(self.each_at_least(&ids, least, true).map(|lits| self.clauses.any(lits))?)
            }
            Node::Absolute(inner) => {
                let sides = [self.at_least(inner, least)?, !self.at_least(inner, 1 - least)?];
                Some(self.clauses.any(sides))
            }
            Node::If(..) | Node::Element(..) => self.selected(id, |this, item| this.at_least(item, least))?,
            Node::Different(ids) => {
                self.census(&ids)?.map(|count| self.at_least(count, least)).transpose()?
            }
            Node::AllDifferent(ids) if ids.len() <= MOST_IN_PAIRS.get() => {
                let pairs = (0..ids.len()).flat_map(|later| (0..later).map(move |earlier| [earlier, later]));
                let differs =
                    |[a, b]: [usize; 2]| Ok(self.sum_equals(&[(1, ids[a]), (-1, ids[b])], 0)?.map(|it| !it));
                pairs.map(differs).collect::<Step<Option<_>>>()?.map(|lits| self.clauses.all(lits))
            }
            Node::Regions(graph, aspect) => self.rung_of_graph(&graph, aspect, least)?,
            Node::Joined(region, member) => self.joined(region, member)?,
            Node::Table(..)
            | Node::Product(_)
            | Node::Quotient(..)
            | Node::Remainder(..)
            | Node::ProductIs(..) => self.tabulate(id)?.then(|| self.rungs[&id][&least]),
            Node::AllDifferent(_) | Node::Check(..) => None,
        };
        Ok(defined.unwrap_or_else(|| {
            self.lazy.insert(id);
            self.clauses.fresh()
        }))
    }

    /// What `ask` says of the item that an `If` or an `Element` selects.
    fn selected(&mut self, id: Id, ask: impl Fn(&mut Self, Id) -> Step<Lit>) -> Step<Option<Lit>> {
        let (index, items) = match self.network.node(id) {
            &Node::If(test, then, otherwise) => (test, vec![otherwise, then]),
            Node::Element(index, items) => (*index, items.to_vec()),
            _ => return Ok(None),
        };
        let (Some(positions), mut cases) = (self.values(index)?, Vec::new()) else { return Ok(None) };
        for &position in positions.iter() {
            let is_this = self.equals(index, position)?;
            if self.clauses.known(is_this) != Some(false) {
                cases.push((is_this, ask(self, *items.get(position as usize).unwrap_or(&items[0]))?));
            }
        }
        Ok(Some(self.clauses.select(cases)))
    }

    pub fn equals(&mut self, id: Id, value: i64) -> Step<Lit> {
        let bounds = self.network.bounds(id);
        if !(bounds.least..=bounds.greatest).contains(&value) {
            return Ok(!self.clauses.always);
        } else if bounds == Bounds::TRUTH {
            return Ok(self.truth(id)? ^ (value == 0));
        } else if let Some(&known) = self.points.get(&(id, value)) {
            return Ok(known);
        }
        let direct = self.nested(|this| match this.network.node(id).clone() {
            Node::Linear(terms, constant) if terms.len() == 1 => this.sum_equals(&terms, value - constant),
            Node::Regions(graph, Aspect::Leader(vertex)) if value == vertex.into() => {
                this.leads(&graph, vertex).map(Some)
            }
            _ => this.selected(id, |this, item| this.equals(item, value)),
        })?;
        let point = match direct {
            Some(point) => point,
            None => {
                let sides = vec![self.at_least(id, value)?, !self.at_least(id, value + 1)?];
                self.clauses.all(sides)
            }
        };
        self.points.insert((id, value), point);
        Ok(point)
    }

    /// For each value, the items that may have it.
    fn holders(&mut self, ids: &[Id]) -> Step<Option<BTreeMap<i64, Vec<Id>>>> {
        let mut holders = BTreeMap::<i64, Vec<Id>>::new();
        for &id in ids {
            let Some(values) = self.values(id)? else { return Ok(None) };
            values.iter().for_each(|&value| holders.entry(value).or_default().push(id));
            self.clauses.size += values.len() as u64;
            self.check_size()?;
        }
        Ok(Some(holders))
    }

    /// A node that counts the values which some item has.
    fn census(&mut self, ids: &[Id]) -> Step<Option<Id>> {
        let (Some(holders), mut terms) = (self.holders(ids)?, BTreeMap::<Id, i64>::new()) else {
            return Ok(None);
        };
        for (value, ids) in holders {
            let hits =
                ids.iter().map(|&id| self.add_node(Node::Compare([(1, id)].into(), Relation::Equal, value)));
            let is_had = Node::Any(hits.collect::<Step<_>>()?);
            *terms.entry(self.add_node(is_had)?).or_default() += 1;
        }
        self.add_node(Node::Linear(terms.into_iter().map(|(id, times)| (times, id)).collect(), 0)).map(Some)
    }

    /// Adds a clue, or its opposite.
    pub fn require(&mut self, id: Id, holds: bool) -> Step {
        match (self.network.node(id).clone(), holds) {
            (Node::Not(inner), _) => return self.nested(|this| this.require(inner, !holds)),
            (Node::All(ids), true) | (Node::Any(ids), false) => {
                return self.nested(|this| ids.iter().try_for_each(|&id| this.require(id, holds)));
            }
            (Node::Any(ids), true) | (Node::All(ids), false) => {
                let lits = self.each_at_least(&ids, 1, holds)?;
                self.clauses.add(&Vec::from_iter(lits.into_iter().map(|lit| lit ^ !holds)));
            }
            (Node::AllDifferent(ids), true) if let Some(holders) = self.holders(&ids)? => {
                let has_all_values = holders.len() == ids.len();
                for (value, holders) in holders {
                    let hits =
                        holders.into_iter().map(|id| self.equals(id, value)).collect::<Step<Vec<_>>>()?;
                    self.clauses.at_most_one(&hits);
                    if has_all_values {
                        self.clauses.add(&hits);
                    }
                }
            }
            _ => self.truth(id).map(|lit| self.clauses.add(&[lit ^ !holds]))?,
        }
        Ok(())
    }
}
