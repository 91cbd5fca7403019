//! Integers as linear forms over nodes, and the comparisons between them.

use std::collections::BTreeMap;

use ways_math::Integer;
use ways_math::exact::{floor_divide, gcd};
use ways_math::ops::Abs;
use ways_network::{Bounds, Id, Node, Relation};
use ways_runtime::Value;
use ways_runtime::ops::CompareOp;

use super::logic::Truth;
use super::terms::{Term, is_symbol};
use super::{TraceError, Traced, Tracer};

/// The most items that are sorted by a network of comparisons.
const MOST_TO_RANK: usize = 100;

/// A sum of nodes with factors, and a constant. The nodes rise, and no factor is 0.
#[derive(Clone, Default)]
pub(super) struct Form {
    pub terms: Vec<(Integer, Id)>,
    pub constant: Integer,
}

impl Form {
    /// `values` has those of all nodes.
    pub fn value(&self, values: &[i64]) -> Integer {
        self.terms.iter().map(|(factor, id)| factor * values[id.0 as usize]).sum::<Integer>() + &self.constant
    }
}

fn small(n: &Integer) -> Traced<i64> {
    i64::try_from(n).ok().filter(|n| n.unsigned_abs() <= Bounds::LIMIT as u64).ok_or(TraceError::TooLarge)
}

impl Form {
    fn small_terms(&self) -> Traced<Box<[(i64, Id)]>> {
        self.terms.iter().map(|(factor, id)| Ok((small(factor)?, *id))).collect()
    }

    /// The same form with each number changed, and without the terms that vanish.
    pub fn map(&self, change: impl Fn(&Integer) -> Integer) -> Form {
        let terms = self.terms.iter().map(|(factor, id)| (change(factor), *id));
        Form {
            terms: terms.filter(|(factor, _)| !factor.is_zero()).collect(),
            constant: change(&self.constant),
        }
    }
}

impl Tracer<'_, '_, '_> {
    pub(super) fn int(&mut self, id: Id) -> Value {
        self.network.fixed(id).map_or_else(|| self.symbol(Term::Node(id)), Value::small)
    }

    pub(super) fn add_int(&mut self, node: Node) -> Traced {
        let id = self.network.add(node)?;
        Ok(self.int(id))
    }

    pub(super) fn sum(&mut self, parts: impl IntoIterator<Item = (Integer, Value)>) -> Value {
        let (mut unknown, mut constant) = (Vec::new(), Integer::ZERO);
        for (factor, part) in parts {
            match self.machine.heap.as_integer(part) {
                Some(known) => constant += factor * known,
                None if factor.is_zero() => {}
                None => unknown.push((factor, part)),
            }
        }
        match &unknown[..] {
            [] => return self.machine.heap.integer(&constant),
            [(factor, only)] if factor.is_one() && constant.is_zero() && !self.is_bool(*only) => {
                return *only;
            }
            _ if constant.is_zero() => {}
            _ => unknown.push((constant, Value::ONE)),
        }
        self.symbol(Term::Sum(unknown.into()))
    }

    pub(super) fn int_of_form(&mut self, form: &Form) -> Value {
        let mut parts = vec![(form.constant.clone(), Value::ONE)];
        for (factor, id) in &form.terms {
            parts.push((factor.clone(), self.int(*id)));
        }
        self.sum(parts)
    }

    pub(super) fn form(&mut self, value: Value) -> Traced<Form> {
        self.form_of_sum([(Integer::ONE, value)])
    }

    pub(super) fn difference(&mut self, a: Value, b: Value) -> Traced<Form> {
        self.form_of_sum([(Integer::ONE, a), (Integer::NEG_ONE, b)])
    }

    fn form_of_sum<const N: usize>(&mut self, parts: [(Integer, Value); N]) -> Traced<Form> {
        let values = parts.each_ref().map(|&(_, value)| value);
        let (form, opened) = self.opened(parts.into())?;
        // A counter that a loop adds to and compares would otherwise be opened from its start on each turn.
        for value in values.into_iter().filter(|_| opened > 32 + 4 * form.terms.len()) {
            if let Some(Term::Sum(_)) = self.term(value) {
                let (flat, _) = self.opened(vec![(Integer::ONE, value)])?;
                let parts = flat.terms.into_iter().map(|(factor, id)| (factor, self.int(id)));
                self.terms[value.payload() as usize] =
                    Term::Sum(parts.chain([(flat.constant, Value::ONE)]).collect());
            }
        }
        Ok(form)
    }

    /// Opens the newest sum first, so that a part which is shared is opened once, or cancels unopened. Also says
    /// how many it opened.
    fn opened(&mut self, mut parts: Vec<(Integer, Value)>) -> Traced<(Form, usize)> {
        let (mut form, mut sums, mut opened) = (Form::default(), BTreeMap::<u64, Integer>::new(), 0);
        loop {
            for (factor, part) in parts.drain(..) {
                self.cost.look();
                match self.term(part) {
                    None => form.constant += factor * self.machine.heap.expect_integer(part)?,
                    Some(Term::Sum(_)) => *sums.entry(part.payload()).or_default() += factor,
                    Some(&Term::Bool(Truth { id, is_opposite: true })) => {
                        form.constant += &factor;
                        form.terms.push((-factor, id));
                    }
                    Some(_) => form.terms.push((factor, self.node(part)?)),
                }
            }
            let Some((newest, factor)) = sums.pop_last() else { break };
            opened += 1;
            if let (Term::Sum(inner), false) = (&self.terms[newest as usize], factor.is_zero()) {
                parts.extend(inner.iter().map(|(inner, part)| (inner * &factor, *part)));
            }
        }
        form.terms.sort_by_key(|&(_, id)| id);
        form.terms.dedup_by(|later, first| (later.1 == first.1).then(|| first.0 += &later.0).is_some());
        form.terms.retain(|(factor, id)| match self.network.fixed(*id) {
            Some(value) => {
                form.constant += factor * value;
                false
            }
            None => !factor.is_zero(),
        });
        self.cost.owe(opened / 2);
        Ok((form, opened))
    }

    pub(super) fn node_of_form(&mut self, form: &Form) -> Traced<Id> {
        let constant = small(&form.constant)?;
        Ok(match &form.terms[..] {
            [] => self.network.add(Node::Constant(constant))?,
            [(factor, id)] if factor.is_one() && constant == 0 => *id,
            _ => self.network.add(Node::Linear(form.small_terms()?, constant))?,
        })
    }

    /// The node of an integer or a bool.
    pub(super) fn node(&mut self, value: Value) -> Traced<Id> {
        match self.term(value).cloned() {
            Some(Term::Node(id)) => Ok(id),
            Some(Term::Bool(truth)) => self.plain_node(truth),
            Some(Term::Product(factors)) => {
                let mut ids = self.nodes(&factors)?;
                ids.sort_unstable();
                Ok(self.network.add(Node::Product(ids))?)
            }
            Some(Term::Ranked(items, rank)) => self.ranked(&items, rank),
            Some(Term::Sum(_)) | None => self.form(value).and_then(|form| self.node_of_form(&form)),
            Some(_) => Err(TraceError::Stuck("this needs a whole number")),
        }
    }

    pub(super) fn nodes(&mut self, values: &[Value]) -> Traced<Box<[Id]>> {
        values.iter().map(|&value| self.node(value)).collect()
    }

    pub(super) fn bounds(&mut self, value: Value) -> Traced<Bounds> {
        self.node(value).map(|id| self.network.bounds(id))
    }

    fn ranked(&mut self, items: &[Id], rank: usize) -> Traced<Id> {
        if rank == 0 || rank + 1 == items.len() {
            return Ok(self
                .network
                .add(if rank == 0 { Node::Least } else { Node::Greatest }(items.into()))?);
        } else if items.len() > MOST_TO_RANK {
            return Err(TraceError::Stuck("this sorts too many unknowns"));
        }
        let mut sorted: Vec<Id> = Vec::new();
        for &item in items {
            let mut rising = item;
            for place in &mut sorted {
                let pair = || [*place, rising].into();
                (*place, rising) =
                    (self.network.add(Node::Least(pair()))?, self.network.add(Node::Greatest(pair()))?);
            }
            if sorted.len() <= rank {
                sorted.push(rising);
            }
        }
        Ok(sorted[rank])
    }

    pub(super) fn compare_integers(&mut self, op: CompareOp, a: Value, b: Value) -> Traced<Truth> {
        use CompareOp::*;
        match op {
            NotEqual => Ok(!self.compare_integers(Equal, a, b)?),
            Greater => self.compare_integers(Less, b, a),
            GreaterOrEqual => self.compare_integers(LessOrEqual, b, a),
            Equal if !is_symbol(a) && is_symbol(b) => self.compare_integers(Equal, b, a),
            Equal if let Some(fills) = self.fills_by_size(a, b)? => Ok(fills),
            Equal
                if let (Some(Term::Product(factors)), Some(wanted)) =
                    (self.term(a).cloned(), b.as_small()) =>
            {
                if wanted != 0 {
                    let factors = self.nodes(&factors)?;
                    return self.add_truth(Node::ProductIs(factors, wanted));
                }
                let zeros = factors.iter().map(|&factor| self.compare_integers(Equal, factor, Value::ZERO));
                let zeros = zeros.collect::<Traced<Vec<_>>>()?;
                self.any(zeros)
            }
            Less | LessOrEqual
                if let (Some(&Term::Node(a)), Some(&Term::Node(b))) = (self.term(a), self.term(b))
                    && a != b
                    && self.network.fixed(a).or(self.network.fixed(b)).is_none() =>
            {
                let terms = if a < b { [(1, a), (-1, b)] } else { [(-1, b), (1, a)] };
                self.relate(terms.into(), Relation::AtMost, -i64::from(op == Less))
            }
            _ => {
                let mut form = self.difference(a, b)?;
                form.constant += u8::from(op == Less);
                self.compare_with_zero(form, if op == Equal { Relation::Equal } else { Relation::AtMost })
            }
        }
    }

    fn compare_with_zero(&mut self, mut form: Form, relation: Relation) -> Traced<Truth> {
        let is_equation = relation == Relation::Equal;
        let Some((first, _)) = form.terms.first() else {
            return Ok(Truth::known(
                form.constant.is_zero() || !is_equation && form.constant < Integer::ZERO,
            ));
        };
        if let Some(truth) = self.compare_length(&form, relation)? {
            return Ok(truth);
        }
        match self.compare_by_digits(&form, relation) {
            Ok(None) | Err(TraceError::TooLarge) => {}
            Ok(Some(truth)) => return Ok(truth),
            Err(error) => return Err(error),
        }
        let has_unit = form.terms.iter().any(|(factor, _)| factor.is_one() || *factor == Integer::NEG_ONE);
        let common = |all: Integer, (factor, _): &(Integer, Id)| gcd(&all, factor).into();
        let mut divisor = if has_unit { Integer::ONE } else { form.terms.iter().fold(first.clone(), common) };
        if is_equation && *first < Integer::ZERO {
            divisor = -divisor;
        }
        if !divisor.is_one() {
            let (most, rest) = floor_divide(&-&form.constant, &divisor);
            if is_equation && !rest.is_zero() {
                return Ok(Truth::NEVER);
            }
            form = Form { constant: -most, ..form.map(|factor| factor / &divisor) };
        }
        let fitted =
            form.small_terms().and_then(|terms| self.relate(terms, relation, -small(&form.constant)?));
        match fitted {
            Err(TraceError::TooLarge) => self.compare_by_columns(&form, relation),
            fitted => fitted,
        }
    }

    fn relate(&mut self, terms: Box<[(i64, Id)]>, relation: Relation, limit: i64) -> Traced<Truth> {
        if let [(sign, id)] = *terms {
            // What one node must be, if the comparison leaves it one value, or one to avoid.
            let Bounds { least, greatest } = self.network.bounds(id);
            let (first, last) = if sign == 1 { (least, greatest) } else { (greatest, least) };
            let only = match relation {
                Relation::Equal => Some((limit, false)),
                Relation::AtMost if limit == sign * first => Some((first, false)),
                Relation::AtMost if limit == sign * last - 1 => Some((last, true)),
                Relation::AtMost => None,
            };
            match (only, self.network.node(id)) {
                (Some((value, is_avoided)), Node::Different(items)) if value == items.len() as i64 => {
                    return Ok(self.add_truth(Node::AllDifferent(items.clone()))?.unless(is_avoided));
                }
                (Some((1, is_avoided)), Node::Different(items)) => {
                    return Ok(self.are_all_equal(&items.clone())?.unless(is_avoided));
                }
                (Some((value, is_avoided)), _) if (least, greatest) == (0, 1) => {
                    return Ok(self.node_is(id, value)?.unless(is_avoided));
                }
                _ => {}
            }
        }
        self.add_truth(Node::Compare(terms, relation, limit))
    }

    /// Whether the nodes all have one value.
    fn are_all_equal(&mut self, ids: &[Id]) -> Traced<Truth> {
        let opened = |&id: &Id| match self.network.node(id).clone() {
            Node::Linear(terms, constant) => {
                let terms = terms.iter().map(|&(factor, id)| (factor.into(), id)).collect();
                self.int_of_form(&Form { terms, constant: constant.into() })
            }
            _ => self.int(id),
        };
        let values: Vec<_> = ids.iter().map(opened).collect();
        let equations =
            values.windows(2).map(|pair| self.compare_integers(CompareOp::Equal, pair[0], pair[1]));
        let equations = equations.collect::<Traced<Vec<_>>>()?;
        self.all(equations)
    }

    /// A power of ten such that the sum fits in a node if no factor is as large. `None` if no factor is now.
    fn column_base(&self, form: &Form) -> Traced<Option<Integer>> {
        let reach = |id: Id| {
            let bounds = self.network.bounds(id);
            Integer::from(bounds.greatest.max(-bounds.least))
        };
        let total = form.terms.iter().fold(Integer::ONE, |total, &(_, id)| total + reach(id));
        let room = small(&(Integer::from(Bounds::LIMIT / 2) / total))?;
        let base = Integer::from(10_i64.pow(room.max(1).ilog10()));
        let has_larger = form.terms.iter().any(|(factor, _)| factor.clone().abs() >= base);
        if base.is_one() { Err(TraceError::TooLarge) } else { Ok(has_larger.then_some(base)) }
    }

    /// As in a sum on paper: the sum of the lowest columns, their base, and the other columns with the carry.
    pub(super) fn lowest_columns(&mut self, form: &Form, rounds_up: bool) -> Traced<(Id, Id, Form)> {
        let base = self.column_base(form)?.ok_or(TraceError::TooLarge)?;
        let (high, mut low) = (form.map(|n| n / &base), form.map(|n| n % &base));
        if rounds_up {
            low.constant += &base - 1;
        }
        let (low, base) = (self.node_of_form(&low)?, self.network.add(Node::Constant(small(&base)?))?);
        let carry = self.add_int(Node::Quotient(low, base))?;
        let others = self.int_of_form(&high);
        Ok((low, base, self.form_of_sum([(Integer::ONE, others), (Integer::ONE, carry)])?))
    }

    fn compare_by_columns(&mut self, form: &Form, relation: Relation) -> Traced<Truth> {
        if self.column_base(form)?.is_none() {
            // Only a constant that is out of reach is left.
            let is_out_of_reach = form.constant.clone().abs() > Integer::from(Bounds::LIMIT / 2);
            let holds = relation == Relation::AtMost && form.constant < Integer::ZERO;
            return if is_out_of_reach { Ok(Truth::known(holds)) } else { Err(TraceError::TooLarge) };
        }
        let (low, base, high) = self.lowest_columns(form, relation == Relation::AtMost)?;
        let mut truths = vec![self.compare_with_zero(high, relation)?];
        if relation == Relation::Equal {
            let rest = self.network.add(Node::Remainder(low, base))?;
            truths.push(self.node_is(rest, 0)?);
        }
        self.all(truths)
    }
}
