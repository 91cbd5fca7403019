//! Propagators for the nodes that are truths. One that must hold, or must not, often has a propagator of its own.

use smallvec::smallvec;
use ways_math::trial::Threshold;
use ways_network::{Id, Node, Relation};

use super::Lowering;
use super::coverings::Covering;
use super::gaps::Gap;
use super::sums::{Atom, Sum};
use crate::model::Posted;
use crate::propagators::{
    Among, Clause, Factors, Function, Literal, Opaque, Shifted, Unequal, ValueSet, distinct, gcd, linear,
};
use crate::store::{Step, Var};

/// A sum that is compared with this many constants gets a variable.
const FEWEST_SHARING: Threshold<u32> = Threshold { usual: 4, on_trial: 2 };

impl Lowering<'_> {
    pub fn lower_truth(&mut self, node: &Node, demand: Option<bool>) -> Step<Sum> {
        Ok(match node {
            Node::Compare(terms, relation, constant) => match (&terms[..], relation) {
                (&[(1, id)], Relation::Equal)
                    if let Node::Product(ids) = self.network.node(id)
                        && *constant != 0
                        && demand == Some(true) =>
                {
                    let product = self.form(id);
                    if self.readers[id.0 as usize] > 1 {
                        self.require_value(&product, *constant)?;
                    }
                    self.product_is(ids, *constant, demand)
                }
                _ if self.comparisons.get(&terms[..]).is_some_and(|&count| count >= FEWEST_SHARING.get()) => {
                    self.compare_shared(terms, *relation, *constant, demand)
                }
                _ => {
                    let excess = self.combine(terms, -constant);
                    self.compare(excess, *relation, demand)
                }
            },
            Node::Joined(a, b) => {
                let difference = self.combine(&[(1, *a), (-1, *b)], 0);
                self.compare(difference, Relation::Equal, demand)
            }
            Node::ProductIs(ids, target) => self.product_is(ids, *target, demand),
            Node::Any(ids) => self.clause(ids, false, demand),
            Node::All(ids) => self.clause(ids, true, demand),
            Node::AllDifferent(ids) if demand == Some(true) => {
                let items = ids.iter().map(|&id| self.shifted(id)).collect();
                self.propagators.push(Posted::new(distinct(&mut self.store, items), None));
                Sum::constant(1)
            }
            Node::AllDifferent(ids) => {
                let missing =
                    Sum { terms: smallvec![(-1, Atom::Var(self.census(ids)))], constant: ids.len() as i64 };
                self.compare(missing, Relation::AtMost, demand)
            }
            Node::Check(number, ids) => {
                let inputs = self.vars(ids);
                self.outline.has_checks = true;
                self.with_truth(demand, |lowering, result, defines| {
                    lowering.post(Opaque { function: Function::Check(*number), inputs, result }, defines);
                })
            }
            _ => unreachable!("numbers are lowered elsewhere"),
        })
    }

    /// Calls `post` with the variable for a truth, and with that again if it is a new one.
    fn with_truth(&mut self, demand: Option<bool>, post: impl FnOnce(&mut Self, Var, Option<Var>)) -> Sum {
        let truth = match demand {
            Some(value) => self.constant_var(value.into()),
            None => self.store.add(0, 1),
        };
        post(self, truth, demand.is_none().then_some(truth));
        demand.map_or(Sum::of(Atom::Var(truth)), |value| Sum::constant(value.into()))
    }

    fn product_is(&mut self, ids: &[Id], target: i64, demand: Option<bool>) -> Sum {
        let factors = self.vars(ids);
        self.with_truth(demand, |lowering, truth, defines| {
            lowering.post(Factors::new(&lowering.store, factors, target, truth), defines);
        })
    }

    fn compare_shared(
        &mut self,
        terms: &[(i64, Id)],
        relation: Relation,
        constant: i64,
        demand: Option<bool>,
    ) -> Sum {
        let sum = self.combine(terms, 0);
        let var = self.sum_var(&sum);
        if !self.is_small(var) {
            return self.compare(Sum { constant: -constant, ..Sum::of(Atom::Var(var)) }, relation, demand);
        }
        let holds = |value| value == constant || relation == Relation::AtMost && value < constant;
        let outputs = self.outputs(var, |value| holds(value).into());
        self.add_function(var, outputs)
    }

    /// Compares `excess` with 0.
    fn compare(&mut self, mut excess: Sum, relation: Relation, demand: Option<bool>) -> Sum {
        let common = excess.terms.iter().fold(0, |common, &(factor, _)| gcd(factor, common));
        let constant = match relation {
            Relation::Equal if common == 0 => return Sum::constant((excess.constant == 0).into()),
            Relation::AtMost if common == 0 => return Sum::constant((excess.constant <= 0).into()),
            Relation::Equal if excess.constant % common != 0 => return Sum::constant(0),
            _ => (-excess.constant).div_euclid(common),
        };
        excess.terms.iter_mut().for_each(|(factor, _)| *factor /= common);
        let range = match (relation, demand) {
            (Relation::Equal, Some(true)) => Some((constant, constant)),
            (Relation::AtMost, Some(true)) => Some((i64::MIN, constant)),
            (Relation::AtMost, Some(false)) => Some((constant + 1, i64::MAX)),
            _ => None,
        };
        if range.is_some_and(|range| self.post_among(&excess.terms, range)) {
            return Sum::constant((demand == Some(true)).into());
        }
        let terms = self.terms(&excess);
        if let (Some(gap), Relation::AtMost, Some(holds)) = (Gap::of(&terms, constant), relation, demand) {
            let gap = if holds { gap } else { Gap { x: gap.y, y: gap.x, number: -constant - 1 } };
            self.limits.push((self.propagators.len(), gap));
        }
        if let (&[(a, x), (b, y)], Relation::Equal, Some(false)) = (&terms[..], relation, demand)
            && a == -b
            && self.store.keeps_holes(x)
            && self.store.keeps_holes(y)
        {
            match constant {
                0 => self.unequal_pairs.push((x.min(y), x.max(y))),
                _ => self.post(Unequal { x, y, offset: constant * a }, None),
            }
            return Sum::constant(0);
        }
        self.with_truth(demand, |lowering, truth, defines| {
            lowering.post_shared(linear(&lowering.store, terms, relation, constant, truth), defines);
        })
    }

    /// Requires a count of truths to be within a range, if a propagator for that suits it better than a sum.
    fn post_among(&mut self, terms: &[(i64, Atom)], (least, greatest): (i64, i64)) -> bool {
        let is_truth = |&(factor, atom): &(i64, Atom)| {
            factor.abs() == 1 && self.atom_ends(atom) == (0, 1) && self.store.keeps_holes(self.source(atom))
        };
        let is_worth_it =
            (least, greatest) == (1, 1) || terms.iter().any(|term| matches!(term.1, Atom::Map(_)));
        if !is_worth_it || !terms.iter().all(is_truth) {
            return false;
        }
        let set = |&(factor, atom): &(i64, Atom)| {
            ValueSet::new(&self.store, self.source(atom), |value| {
                (self.atom_at(atom, value) == 1) == (factor == 1)
            })
        };
        let sets: Vec<ValueSet> = terms.iter().map(set).collect();
        let negated = terms.iter().filter(|&&(factor, _)| factor < 0).count() as i64;
        let (least, greatest) = (least + negated, greatest.saturating_add(negated));
        let mut values = sets.iter().map(ValueSet::only_value);
        if let Some(value) = values.next().flatten().filter(|&first| values.all(|value| value == Some(first)))
            && least == 1
            && greatest >= 1
        {
            let mut vars: Vec<Var> = sets.iter().map(|set| set.var).collect();
            vars.sort_unstable();
            if vars.windows(2).all(|pair| pair[0] != pair[1]) || greatest >= vars.len() as i64 {
                self.coverings.push(Covering { propagator: self.propagators.len(), value, vars });
            }
        }
        let among = Among::new(&mut self.store, sets, least, greatest);
        self.post(among, None);
        true
    }

    /// `any(ids)`, or with `negate` set, `all(ids)` as `not any(not id ...)`.
    fn clause(&mut self, ids: &[Id], negate: bool, demand: Option<bool>) -> Sum {
        let (mut signed, sign) = (Vec::new(), if negate { -1 } else { 1 });
        for &id in ids {
            let form = self.form(id);
            match (&form.terms[..], form.constant) {
                ([], value) if (value == 1) != negate => return Sum::constant(value),
                ([], _) => {}
                (&[(1, atom)], 0) => signed.push((sign, atom)),
                (&[(-1, atom)], 1) => signed.push((-sign, atom)),
                _ => signed.push((sign, Atom::Var(self.var(id)))),
            }
        }
        let negated = signed.iter().filter(|&&(factor, _)| factor < 0).count() as i64;
        if demand.is_some() && self.post_among(&signed, (1 - negated, i64::MAX)) {
            return Sum::constant((!negate).into());
        }
        let literal =
            |(factor, atom): (i64, Atom)| Literal { var: self.atom_var(atom), holds_at: factor > 0 };
        let literals = signed.into_iter().map(literal).collect();
        self.with_truth(demand, |lowering, var, defines| {
            lowering.post(Clause { literals, truth: Literal { var, holds_at: !negate } }, defines);
        })
    }

    fn shifted(&mut self, id: Id) -> Shifted {
        let sum = self.form(id);
        match self.terms(&sum)[..] {
            [(1, var)] => (var, sum.constant),
            _ => (self.var(id), 0),
        }
    }
}
