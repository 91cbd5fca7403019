//! The normal form of sums: flat, with each node once, and for a comparison in lowest terms.

use ways_math::exact::small_gcd;
use ways_network::{Bounds, Id, Node, Relation, TooLarge};

use super::{Built, Normal};

type Terms = Vec<(i64, Id)>;

fn within_limit(n: i128) -> Result<i64, TooLarge> {
    if n.unsigned_abs() <= Bounds::LIMIT as u128 { Ok(n as i64) } else { Err(TooLarge) }
}

fn negated(terms: &[(i64, Id)]) -> Terms {
    terms.iter().map(|&(factor, id)| (-factor, id)).collect()
}

impl Normal {
    fn gathered(&self, terms: &[(i64, Id)], mut constant: i64) -> Result<(Terms, i64), TooLarge> {
        let mut flat = Vec::with_capacity(terms.len());
        for &(factor, id) in terms {
            let (inner, added): (&[(i64, Id)], i64) = match self.network.node(id) {
                Node::Constant(value) => (&[], *value),
                Node::Linear(inner, added) => (inner, *added),
                Node::Not(truth) => (&[(-1, *truth)], 1),
                _ => (&[(1, id)], 0),
            };
            constant = within_limit(i128::from(constant) + i128::from(factor) * i128::from(added))?;
            for &(own, id) in inner {
                flat.push((within_limit(i128::from(factor) * i128::from(own))?, id));
            }
        }
        flat.sort_unstable_by_key(|term| term.1);
        let merged = |run: &[(i64, Id)]| {
            Ok((within_limit(run.iter().map(|term| i128::from(term.0)).sum())?, run[0].1))
        };
        let mut terms = flat.chunk_by(|a, b| a.1 == b.1).map(merged).collect::<Result<Terms, _>>()?;
        terms.retain(|term| term.0 != 0);
        Ok((terms, constant))
    }

    pub(super) fn linear(&mut self, terms: &[(i64, Id)], constant: i64) -> Built {
        let (terms, constant) = self.gathered(terms, constant)?;
        match (&terms[..], constant) {
            ([], _) => self.constant(constant),
            (&[(1, only)], 0) => Ok(only),
            _ => self.intern(Node::Linear(terms.into(), constant)),
        }
    }

    pub(super) fn compare(&mut self, terms: &[(i64, Id)], relation: Relation, bound: i64) -> Built {
        let (mut terms, excess) = self.gathered(terms, -bound)?;
        let is_equality = relation == Relation::Equal;
        let divisor = terms.iter().fold(0, |divisor, term| small_gcd(divisor, term.0.unsigned_abs())) as i64;
        if divisor == 0 || is_equality && excess % divisor != 0 {
            return self.constant(i64::from(excess == 0 || !is_equality && excess < 0));
        }
        terms.iter_mut().for_each(|term| term.0 /= divisor);
        let mut bound = (-excess).div_euclid(divisor);
        if let [(first, a), (second, b)] = terms[..]
            && first + second == 0
            && (bound == 0 || bound == -1 && !is_equality)
        {
            let picks = self.unwrapped(&[a, b], !is_equality);
            terms = self.gathered(&[(first, picks[0]), (second, picks[1])], 0)?.0;
        }
        if is_equality && terms[0].0 < 0 {
            (terms, bound) = (negated(&terms), -bound);
        }
        if let [(1, only)] = terms[..]
            && let Node::Different(ids) = self.network.node(only)
            && (relation, bound) == (Relation::Equal, ids.len() as i64)
        {
            return self.all_different(&ids.clone());
        }
        self.intern(Node::Compare(terms.into(), relation, bound))
    }

    pub fn equality(&mut self, a: Id, b: Id) -> Built {
        self.compare(&[(1, a), (-1, b)], Relation::Equal, 0)
    }

    pub(super) fn negation(&mut self, truth: Id) -> Built {
        match self.network.node(truth) {
            Node::Not(opposite) => Ok(*opposite),
            Node::Compare(terms, Relation::AtMost, bound) => {
                self.compare(&negated(terms), Relation::AtMost, -bound - 1)
            }
            Node::Linear(..) => self.linear(&[(-1, truth)], 1),
            _ => self.intern(Node::Not(truth)),
        }
    }

    pub(super) fn absolute(&mut self, id: Id) -> Built {
        let id = match self.network.node(id) {
            Node::Linear(terms, _) if terms[0].0 < 0 => self.linear(&[(-1, id)], 0)?,
            _ => id,
        };
        self.intern(Node::Absolute(id))
    }
}
