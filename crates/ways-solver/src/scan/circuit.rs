//! Turns a network into gates, for one order of its picks.
//!
//! A node with many inputs becomes a chain that takes them in as they become known, so a sum of 100 dice leaves one
//! running total at each cut. Equal gates are one gate, so sums that start alike share their running totals.

use hashbrown::HashMap;
use ways_network::{Aspect, Bounds, Id, Node, Relation};

use super::gates::{Gate, SET_SIZE, Wire, hull, only, overlap};
use super::ground::Ground;

/// So few values are told apart in pairs, and so are those that would need more sets of bits than this.
const FEW_ITEMS: usize = 3;
const MOST_SETS: i64 = 8;
const MOST_IN_PAIRS: usize = 64;
const FEW_STEPS: usize = 5;

#[derive(Clone, Copy)]
pub struct Timing {
    /// How many picks must have been made before it is known.
    pub stage: usize,
    /// Whether it follows from the last of them alone.
    pub is_local: bool,
    /// Whether it stands for an item of a shuffle by its rank among those that have been dealt.
    pub is_rank: bool,
}

pub struct Circuit<'g> {
    pub ground: &'g Ground,
    pub gates: Vec<Gate>,
    pub bounds: Vec<Bounds>,
    pub timings: Vec<Timing>,
    /// The wire of each stage's pick. The first stage has none.
    pub picks: Vec<Wire>,
    /// Bounds that follow from the clues, and tell sooner than those.
    pub implied: Vec<(Wire, Bounds)>,
    known: HashMap<Gate, Wire>,
    nodes: HashMap<Id, Wire>,
}

impl<'g> Circuit<'g> {
    pub fn new(ground: &'g Ground) -> Circuit<'g> {
        let (gates, bounds, timings, picks, implied, known, nodes) = Default::default();
        Circuit { ground, gates, bounds, timings, picks, implied, known, nodes }
    }

    fn push(&mut self, gate: Gate, bounds: Bounds, timing: Timing) -> Wire {
        self.gates.push(gate);
        self.bounds.push(bounds);
        self.timings.push(timing);
        self.gates.len() - 1
    }

    /// Gives the pick the next stage. With `ranks`, it is an item of a shuffle of which so many are read.
    pub fn add_pick(&mut self, pick: Id, ranks: Option<usize>) {
        let by_rank = |ranks: usize| Bounds { least: 0, greatest: ranks as i64 - 1 };
        let bounds = ranks.map_or_else(|| self.ground.bounds_left(pick), by_rank);
        let timing = Timing { stage: self.picks.len() + 1, is_local: true, is_rank: ranks.is_some() };
        let wire = self.push(Gate::Pick(pick), bounds, timing);
        self.picks.push(wire);
        self.nodes.insert(pick, wire);
    }

    /// The node must have been added, unless it is a pick that has one value left.
    pub fn wire(&mut self, id: Id) -> Wire {
        match self.nodes.get(&id) {
            Some(&wire) => wire,
            None => self.constant(self.ground.bounds_left(id).least),
        }
    }

    pub fn wires(&mut self, ids: &[Id]) -> Vec<Wire> {
        ids.iter().map(|&id| self.wire(id)).collect()
    }

    pub fn constant(&mut self, value: i64) -> Wire {
        self.add(Gate::Constant(value))
    }

    pub fn add(&mut self, gate: Gate) -> Wire {
        if let Some(&wire) = self.known.get(&gate) {
            return wire;
        }
        let bounds = gate.bounds(&self.ground.network, &self.bounds);
        if bounds.size() == 1 && !matches!(gate, Gate::Constant(_)) {
            return self.constant(bounds.least);
        }
        let inputs = gate.inputs();
        let open = || inputs.iter().filter(|&&wire| self.bounds[wire].size() > 1).map(|&it| self.timings[it]);
        let stage = open().map(|timing| timing.stage).max().unwrap_or(0);
        let is_local = open().all(|timing| timing.is_local && timing.stage == stage);
        let selects = matches!(gate, Gate::Least(_) | Gate::Greatest(_) | Gate::If(..));
        let is_rank = selects && open().any(|timing| timing.is_rank);
        let wire = self.push(gate.clone(), bounds, Timing { stage, is_local, is_rank });
        self.known.insert(gate, wire);
        wire
    }

    pub fn name(&mut self, id: Id, wire: Wire) {
        self.nodes.insert(id, wire);
    }

    /// The node's inputs must have been added. `None` if it would take too many gates.
    pub fn add_node(&mut self, id: Id) -> Option<()> {
        let network = &self.ground.network;
        let wire = match network.node(id) {
            Node::Pick | Node::PickAmong(_) => return Some(()),
            &Node::Constant(value) => self.constant(value),
            Node::Linear(terms, constant) => self.linear(terms, *constant),
            Node::Compare(terms, relation, limit) => self.compare(terms, *relation, *limit),
            &Node::Not(truth) => self.linear(&[(-1, truth)], 1),
            Node::All(ids) | Node::Least(ids) if !ids.is_empty() => self.extreme(ids, Gate::Least),
            Node::Any(ids) | Node::Greatest(ids) if !ids.is_empty() => self.extreme(ids, Gate::Greatest),
            &Node::If(test, then, otherwise) => {
                let gate = Gate::If(self.wire(test), self.wire(then), self.wire(otherwise));
                self.add(gate)
            }
            Node::Element(index, items) => self.element(*index, items),
            Node::Product(ids) => self.product(ids, Gate::Times),
            &Node::ProductIs(ref ids, whole) => {
                let product = self.product(ids, |a, b| Gate::Divisor(a, b, whole));
                self.add(Gate::Within(product, whole, whole))
            }
            &Node::Remainder(dividend, divisor)
                if let Node::Linear(terms, constant) = network.node(dividend)
                    && let Some(modulus) = network.fixed(divisor).filter(|&modulus| modulus != 0) =>
            {
                let terms = self.terms(terms);
                let residue = self.chain(terms, |terms| Gate::Residue(terms.into(), 0, modulus));
                self.add(Gate::Residue([(1, residue)].into(), *constant, modulus))
            }
            Node::AllDifferent(ids) => self.all_different(ids)?,
            Node::Different(ids) => {
                let terms = self.newcomers(ids)?.into_iter().map(|wire| (1, wire)).collect();
                self.sum(terms, 0)
            }
            Node::Regions(graph, Aspect::Count) => self.count_regions(id, graph)?,
            Node::Check(number, ids) => {
                let gate = Gate::Check(*number, self.wires(ids).into());
                self.add(gate)
            }
            node => {
                let inputs = node.inputs().into_iter().map(|input| (input, self.wire(input))).collect();
                self.add(Gate::Node(id, inputs))
            }
        };
        self.nodes.insert(id, wire);
        Some(())
    }

    fn in_order(&self, terms: &mut [(i64, Wire)]) {
        terms.sort_by_key(|&(_, wire)| (self.timings[wire].stage, wire));
    }

    /// Takes the terms in stage by stage. What follows from one pick is combined first, once for each of its values.
    fn chain(&mut self, mut terms: Vec<(i64, Wire)>, gate: impl Fn(Vec<(i64, Wire)>) -> Gate) -> Wire {
        self.in_order(&mut terms);
        let groups: Vec<_> =
            terms.chunk_by(|a, b| self.timings[a.1].stage == self.timings[b.1].stage).collect();
        let mut so_far = None;
        for group in groups {
            let (mut local, mut others): (Vec<_>, Vec<_>) =
                group.iter().partition(|term| self.timings[term.1].is_local);
            if local.len() > 1 {
                local = vec![(1, self.add(gate(local)))];
            }
            others.extend(local.into_iter().chain(so_far.map(|wire| (1, wire))));
            so_far = Some(if let [(1, only)] = others[..] { only } else { self.add(gate(others)) });
        }
        so_far.unwrap_or_else(|| self.constant(0))
    }

    /// A sum as a sign times a running total, and a constant.
    fn running_total(&mut self, mut terms: Vec<(i64, Wire)>) -> (i64, Wire, i64) {
        let fixed = terms.extract_if(.., |term| self.bounds[term.1].size() == 1);
        let constant = fixed.map(|(factor, wire)| factor * self.bounds[wire].least).sum();
        self.in_order(&mut terms);
        let sign = terms.first().map_or(1, |term| term.0.signum());
        terms.iter_mut().for_each(|term| term.0 *= sign);
        (sign, self.chain(terms, |terms| Gate::Sum(terms.into(), 0)), constant)
    }

    pub fn sum(&mut self, terms: Vec<(i64, Wire)>, added: i64) -> Wire {
        match self.running_total(terms) {
            (1, total, constant) if constant + added == 0 => total,
            (sign, total, constant) => self.add(Gate::Sum([(sign, total)].into(), constant + added)),
        }
    }

    pub fn terms(&mut self, terms: &[(i64, Id)]) -> Vec<(i64, Wire)> {
        let terms = terms.iter().map(|&(factor, id)| (factor, self.wire(id))).collect();
        self.without_pairs(terms)
    }

    pub fn linear(&mut self, terms: &[(i64, Id)], constant: i64) -> Wire {
        let terms = self.terms(terms);
        self.sum(terms, constant)
    }

    pub fn compare(&mut self, terms: &[(i64, Id)], relation: Relation, limit: i64) -> Wire {
        let terms = self.terms(terms);
        let (sign, total, constant) = self.running_total(terms);
        let limit = sign * (limit - constant);
        self.add(match relation {
            Relation::Equal => Gate::Within(total, limit, limit),
            Relation::AtMost if sign == 1 => Gate::Within(total, i64::MIN, limit),
            Relation::AtMost => Gate::Within(total, limit, i64::MAX),
        })
    }

    fn extreme(&mut self, ids: &[Id], gate: fn(Box<[Wire]>) -> Gate) -> Wire {
        let mut wires = self.wires(ids);
        // A constant meets the items of a shuffle only where it can never win.
        if wires.iter().any(|&wire| self.timings[wire].is_rank) {
            wires.retain(|&wire| self.timings[wire].is_rank);
        }
        self.extreme_of_wires(wires, gate)
    }

    fn extreme_of_wires(&mut self, wires: Vec<Wire>, gate: fn(Box<[Wire]>) -> Gate) -> Wire {
        let terms = wires.into_iter().map(|wire| (1, wire)).collect();
        self.chain(terms, |terms| gate(terms.into_iter().map(|term| term.1).collect()))
    }

    pub fn all(&mut self, mut truths: Vec<Wire>) -> Wire {
        truths.push(self.constant(1));
        self.extreme_of_wires(truths, Gate::Least)
    }

    fn by_stage(&mut self, ids: &[Id]) -> Vec<Wire> {
        let mut wires = self.wires(ids);
        wires.sort_by_key(|&wire| self.timings[wire].stage);
        wires
    }

    fn product(&mut self, ids: &[Id], gate: impl Fn(Wire, Wire) -> Gate) -> Wire {
        let one = self.constant(1);
        self.by_stage(ids).into_iter().fold(one, |product, factor| self.add(gate(product, factor)))
    }

    /// An item that comes after the index is taken or left as it comes.
    fn element(&mut self, index: Id, items: &[Id]) -> Wire {
        let (index, mut items) = (self.wire(index), self.wires(items));
        let stage = |wire: Wire| self.timings[wire].stage;
        let mut late: Vec<_> = (0..).zip(items.clone()).filter(|item| stage(item.1) > stage(index)).collect();
        late.sort_by_key(|item| stage(item.1));
        let filler = self.constant(self.bounds[items[0]].least);
        late.iter().for_each(|&(position, _)| items[position as usize] = filler);
        let last = items.len() as i64 - 1;
        let early = self.add(Gate::Element(index, items.into()));
        late.into_iter().fold(early, |found, (position, item)| {
            if position == 0 {
                let is_another = self.add(Gate::Within(index, 1, last));
                self.add(Gate::If(is_another, found, item))
            } else {
                let is_this = self.add(Gate::Within(index, position, position));
                self.add(Gate::If(is_this, item, found))
            }
        })
    }

    pub fn all_different(&mut self, ids: &[Id]) -> Option<Wire> {
        self.newcomers(ids).map(|truths| self.all(truths))
    }

    /// For each item, whether none of those that are known before it has its value.
    fn newcomers(&mut self, ids: &[Id]) -> Option<Vec<Wire>> {
        let items = self.by_stage(ids);
        let span = items.iter().map(|&item| self.bounds[item]).reduce(hull).unwrap_or(only(0));
        let mut reasons = vec![Vec::new(); items.len()];
        if items.len() > FEW_ITEMS && span.size() <= (MOST_SETS * SET_SIZE) as u64 {
            for first in (span.least..=span.greatest).step_by(SET_SIZE as usize) {
                self.remember_in_set(&items, first, &mut reasons);
            }
        } else if items.len() <= MOST_IN_PAIRS {
            for (place, &item) in items.iter().enumerate() {
                for &earlier in &items[..place] {
                    let difference = self.add(Gate::Sum([(1, earlier), (-1, item)].into(), 0));
                    let is_same = self.add(Gate::Within(difference, 0, 0));
                    reasons[place].push(self.add(Gate::Within(is_same, 0, 0)));
                }
            }
        } else {
            return None;
        }
        Some(reasons.into_iter().map(|truths| self.all(truths)).collect())
    }

    /// All that a wire can be, if it follows from one small pick in a few steps.
    fn few_values(&self, wire: Wire) -> Option<Vec<i64>> {
        let timing = Some(self.timings[wire]).filter(|timing| timing.is_local && timing.stage > 0)?;
        let own = self.picks[timing.stage - 1];
        let Gate::Pick(pick) = self.gates[own] else { return None };
        (!self.timings[own].is_rank && self.ground.count_left(pick) <= SET_SIZE as u64).then_some(())?;
        self.ground.values_left(pick).map(|option| self.value_with(wire, &|_| option, FEW_STEPS)).collect()
    }

    /// A wire's value, given the option that is taken at each stage.
    pub fn value_with(&self, wire: Wire, option: &dyn Fn(usize) -> i64, steps: usize) -> Option<i64> {
        let gate = &self.gates[wire];
        if self.bounds[wire].size() == 1 {
            return Some(self.bounds[wire].least);
        } else if let Gate::Pick(_) = gate {
            return Some(option(self.timings[wire].stage));
        }
        let inputs = Some(gate.inputs()).filter(|inputs| steps > 0 && inputs.len() <= FEW_ITEMS)?;
        let values = inputs.iter().map(|&input| Some((input, self.value_with(input, option, steps - 1)?)));
        let values: HashMap<Wire, i64> = values.collect::<Option<_>>()?;
        gate.evaluate(&self.ground.network, |input| values[&input])
    }

    /// Keeps the set of the values from `first` on that have been seen, and that a later item may have.
    fn remember_in_set(&mut self, items: &[Wire], first: i64, reasons: &mut [Vec<Wire>]) {
        let possible = |&item: &Wire| {
            let own = overlap(self.bounds[item], Bounds { least: first, greatest: first + SET_SIZE - 1 });
            let values = self.few_values(item).unwrap_or_else(|| (own.least..=own.greatest).collect());
            let inside = values.into_iter().filter(|value| (own.least..=own.greatest).contains(value));
            inside.fold(0, |set, value| set | 1 << (value - first))
        };
        let possible: Vec<i64> = items.iter().map(possible).collect();
        let mut later = vec![0; items.len()];
        (1..items.len()).rev().for_each(|place| later[place - 1] = later[place] | possible[place]);
        let mut seen = self.constant(0);
        for place in (0..items.len()).filter(|&place| possible[place] != 0) {
            let own = self.add(Gate::Single(items[place], first));
            reasons[place].push(self.add(Gate::Disjoint(seen, own)));
            seen = self.add(Gate::Union(seen, own, later[place]));
        }
    }
}
