//! The form that every node takes: a sum of variables and of tabulated functions of one variable.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};
use ways_network::{Bounds, Id, Node, Relation};

use super::Lowering;
use super::gaps::Gap;
use crate::propagators::{Mapping, Member, Term, ValueSet, linear};
use crate::store::{Interrupt, Step, Var};

/// A longer sum that several nodes read gets a variable, rather than being copied into each.
const LONGEST_COPIED: usize = 12;
/// Beyond this many tabulated values in all, only tiny variables have their functions tabulated.
const MOST_MAPPED_VALUES: u64 = 1 << 22;

const WIDEST_COMPARED: i64 = 512;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Atom {
    Var(Var),
    /// An index into the maps.
    Map(usize),
}

/// A function of one variable.
pub struct Map {
    pub input: Var,
    base: i64,
    outputs: Arc<[i64]>,
    pub ends: (i64, i64),
    /// The variable for its value, once a propagator has needed one.
    result: Option<Var>,
}

impl Map {
    pub fn output(&self, value: i64) -> i64 {
        self.outputs[(value - self.base) as usize]
    }
}

#[derive(Clone, Default)]
pub struct Sum {
    /// The atoms rise, and no factor is 0.
    pub terms: SmallVec<[(i64, Atom); 1]>,
    pub constant: i64,
}

impl Sum {
    pub fn constant(constant: i64) -> Sum {
        Sum { terms: SmallVec::new(), constant }
    }

    pub fn of(atom: Atom) -> Sum {
        Sum { terms: smallvec![(1, atom)], constant: 0 }
    }

    fn merge_terms(&mut self) {
        self.terms.sort_unstable_by_key(|&(_, atom)| atom);
        self.terms.dedup_by(|later, earlier| {
            let is_same = later.1 == earlier.1;
            earlier.0 += if is_same { later.0 } else { 0 };
            is_same
        });
        self.terms.retain(|(factor, _)| *factor != 0);
    }
}

impl Lowering<'_> {
    pub fn form(&self, id: Id) -> Sum {
        self.forms[id.0 as usize].clone()
    }

    pub fn source(&self, atom: Atom) -> Var {
        match atom {
            Atom::Var(var) => var,
            Atom::Map(map) => self.maps[map].input,
        }
    }

    pub fn atom_ends(&self, atom: Atom) -> (i64, i64) {
        match atom {
            Atom::Var(var) => self.store.ends(var),
            Atom::Map(map) => self.maps[map].ends,
        }
    }

    /// Its value when its source has the given one.
    pub fn atom_at(&self, atom: Atom, value: i64) -> i64 {
        match atom {
            Atom::Var(_) => value,
            Atom::Map(map) => self.maps[map].output(value),
        }
    }

    /// Its value when the one open source has the given one.
    fn sum_at(&self, sum: &Sum, value: i64) -> i64 {
        let at = |atom| self.atom_at(atom, self.store.value(self.source(atom)).unwrap_or(value));
        sum.terms.iter().map(|&(factor, atom)| factor * at(atom)).sum::<i64>() + sum.constant
    }

    /// The sum of the nodes' forms. Where that could overflow on the way, the nodes get variables.
    pub fn combine(&mut self, terms: &[(i64, Id)], constant: i64) -> Sum {
        let reach = |sum: &Sum| {
            let magnitude = |(least, greatest): (i64, i64)| i128::from(greatest.max(-least).max(1));
            let terms = sum
                .terms
                .iter()
                .map(|&(factor, atom)| i128::from(factor.abs()) * magnitude(self.atom_ends(atom)));
            terms.sum::<i128>() + i128::from(sum.constant.abs())
        };
        let total = terms.iter().fold(i128::from(constant.abs()), |total, &(factor, id)| {
            total.saturating_add(i128::from(factor.abs()) * reach(&self.forms[id.0 as usize]))
        });
        let mut sum = Sum::constant(constant);
        for &(factor, id) in terms {
            let index = id.0 as usize;
            let is_shared = self.forms[index].terms.len() > LONGEST_COPIED && self.readers[index] > 1;
            let inner = if is_shared || total > Bounds::LIMIT.into() {
                Sum::of(Atom::Var(self.var(id)))
            } else {
                self.form(id)
            };
            sum.constant += factor * inner.constant;
            for (inner_factor, atom) in inner.terms {
                match self.store.value(self.source(atom)) {
                    Some(value) => sum.constant += factor * inner_factor * self.atom_at(atom, value),
                    None => sum.terms.push((factor * inner_factor, atom)),
                }
            }
        }
        sum.merge_terms();
        sum
    }

    pub fn add_map(&mut self, input: Var, base: i64, outputs: Arc<[i64]>) -> Sum {
        let ends = outputs
            .iter()
            .fold((i64::MAX, i64::MIN), |ends, &output| (ends.0.min(output), ends.1.max(output)));
        self.maps.push(Map { input, base, outputs, ends, result: None });
        Sum::of(Atom::Map(self.maps.len() - 1))
    }

    /// The node's form, if it depends on no variable or on a small one alone.
    pub fn tabulate(&mut self, node: &Node) -> Option<Sum> {
        if matches!(node, Node::Check(..)) {
            return None;
        }
        let inputs = node.inputs();
        let atoms = || inputs.iter().flat_map(|id| &self.forms[id.0 as usize].terms).map(|&(_, atom)| atom);
        let mut sources = atoms().map(|atom| self.source(atom)).filter(|&var| !self.store.is_fixed(var));
        let at = |value| {
            self.network.evaluate(node, |id| self.sum_at(&self.forms[id.0 as usize], value), |_, _| false)
        };
        let Some(input) = sources.next() else { return Some(Sum::constant(at(0))) };
        let (least, greatest) = self.store.ends(input);
        let span = greatest.abs_diff(least) + 1;
        let is_plain_comparison =
            matches!(node, Node::Compare(..)) && atoms().all(|atom| matches!(atom, Atom::Var(_)));
        let widest = match self.mapped_values {
            MOST_MAPPED_VALUES.. => 16,
            _ if is_plain_comparison => WIDEST_COMPARED as u64,
            _ => u64::MAX,
        };
        if span > widest || !self.store.keeps_holes(input) || sources.any(|var| var != input) {
            return None;
        }
        let outputs = self.outputs(input, at);
        Some(self.add_function(input, outputs))
    }

    /// One for each number between the variable's ends. A hole repeats the output before it.
    pub fn outputs(&self, input: Var, at: impl Fn(i64) -> i64) -> Arc<[i64]> {
        let ((least, greatest), mut output) = (self.store.ends(input), 0);
        let each = (least..greatest + 1).map(|value| {
            output = if self.store.contains(input, value) { at(value) } else { output };
            output
        });
        each.collect()
    }

    pub fn add_function(&mut self, input: Var, outputs: Arc<[i64]>) -> Sum {
        let least = self.store.least(input);
        self.mapped_values += outputs.len() as u64;
        match outputs[..] {
            [first, ..] if outputs.iter().all(|&output| output == first) => Sum::constant(first),
            [first, second] if least == 0 && first.abs().max(second.abs()) < Bounds::LIMIT / 4 => {
                Sum { terms: smallvec![(second - first, Atom::Var(input))], constant: first }
            }
            _ => self.add_map(input, least, outputs),
        }
    }

    /// Whether comparisons of the variable with constants are to be tabulated.
    pub fn is_small(&self, var: Var) -> bool {
        let (least, greatest) = self.store.ends(var);
        self.store.keeps_holes(var)
            && greatest - least < WIDEST_COMPARED
            && self.mapped_values < MOST_MAPPED_VALUES
    }

    pub fn atom_var(&mut self, atom: Atom) -> Var {
        let index = match atom {
            Atom::Var(var) => return var,
            Atom::Map(index) => index,
        };
        let map = &self.maps[index];
        if let Some(result) = map.result {
            return result;
        }
        let result = self.store.add(map.ends.0, map.ends.1);
        if map.ends == (0, 1) && self.store.keeps_holes(map.input) {
            let set = ValueSet::new(&self.store, map.input, |value| map.output(value) == 1);
            self.post(Member { set, truth: result }, Some(result));
        } else {
            self.post(Mapping::new(map.input, map.base, map.outputs.clone(), result), Some(result));
        }
        self.maps[index].result = Some(result);
        result
    }

    /// The sum's terms, each with a variable of its own.
    pub fn terms(&mut self, sum: &Sum) -> Vec<Term> {
        let mut terms = Vec::<Term>::with_capacity(sum.terms.len());
        let plain = sum.terms.partition_point(|(_, atom)| matches!(atom, Atom::Var(_)));
        for &(factor, atom) in &sum.terms {
            let var = self.atom_var(atom);
            // A function may be there both as itself and as its variable.
            match terms.get(..plain).map(|plain| plain.binary_search_by_key(&var, |term| term.1)) {
                Some(Ok(place)) => terms[place].0 += factor,
                _ => terms.push((factor, var)),
            }
        }
        terms.retain(|&(factor, _)| factor != 0);
        terms
    }

    pub fn constant_var(&mut self, value: i64) -> Var {
        *self.sum_vars.entry((Vec::new(), value)).or_insert_with(|| self.store.add(value, value))
    }

    pub fn var(&mut self, id: Id) -> Var {
        self.sum_var(&self.form(id))
    }

    pub fn sum_var(&mut self, sum: &Sum) -> Var {
        let mut terms = self.terms(sum);
        match terms[..] {
            [] => return self.constant_var(sum.constant),
            [(1, var)] if sum.constant == 0 => return var,
            _ => {}
        }
        if let Some(&var) = self.sum_vars.get(&(terms.clone(), sum.constant)) {
            return var;
        }
        let (mut least, mut greatest) = (sum.constant, sum.constant);
        for &(factor, var) in &terms {
            let (a, b) = (factor * self.store.least(var), factor * self.store.greatest(var));
            (least, greatest) = (least + a.min(b), greatest + a.max(b));
        }
        let (var, holds) = (self.store.add(least, greatest), self.constant_var(1));
        self.sum_vars.insert((terms.clone(), sum.constant), var);
        self.differences.extend(Gap::of(&terms, sum.constant).map(|gap| (var, gap)));
        terms.push((-1, var));
        self.post_shared(linear(&self.store, terms, Relation::Equal, -sum.constant, holds), Some(var));
        var
    }

    pub fn vars(&mut self, ids: &[Id]) -> Vec<Var> {
        ids.iter().map(|&id| self.var(id)).collect()
    }

    pub fn require_value(&mut self, sum: &Sum, value: i64) -> Step {
        let rest = value - sum.constant;
        match sum.terms[..] {
            [] if rest == 0 => Ok(()),
            [] => Err(Interrupt::Conflict),
            [(factor, Atom::Var(var))] if rest % factor == 0 => self.store.fix(var, rest / factor),
            [(factor, Atom::Map(map))] if self.store.keeps_holes(self.maps[map].input) => {
                let map = &self.maps[map];
                self.store.retain(map.input, |_, value| Ok(factor * map.output(value) == rest)).map(drop)
            }
            _ => {
                let (terms, holds) = (self.terms(sum), self.constant_var(1));
                self.post_shared(linear(&self.store, terms, Relation::Equal, rest, holds), None);
                Ok(())
            }
        }
    }
}
