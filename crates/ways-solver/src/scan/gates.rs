//! The small operations that a scan carries out, and the values that each can give.

use smallvec::{SmallVec, smallvec};
use ways_network::{Bounds, Id, Network, Oracle, remainder};

use super::partitions::Regroup;

/// The value of a gate, by the gate's number. A gate reads only earlier wires.
pub type Wire = usize;

/// How many values one set of bits can hold.
pub const SET_SIZE: i64 = 60;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Gate {
    Constant(i64),
    Pick(Id),
    Sum(Box<[(i64, Wire)]>, i64),
    /// The same, modulo the last number.
    Residue(Box<[(i64, Wire)]>, i64, i64),
    /// Whether the value is from the first number to the second.
    Within(Wire, i64, i64),
    Least(Box<[Wire]>),
    Greatest(Box<[Wire]>),
    If(Wire, Wire, Wire),
    /// The item at an index, or the first item if there is none there.
    Element(Wire, Box<[Wire]>),
    Times(Wire, Wire),
    /// The product if it divides the number, and otherwise 0.
    Divisor(Wire, Wire, i64),
    /// The set of just this value, among those from the number on. It is empty if the value is not one of them.
    Single(Wire, i64),
    /// The members of either set that are in the constant one.
    Union(Wire, Wire, i64),
    Disjoint(Wire, Wire),
    /// A partition, and a truth.
    Regroup(Regroup, Wire, Wire),
    /// A node that the network evaluates, with the wire of each input.
    Node(Id, Box<[(Id, Wire)]>),
    Check(u32, Box<[Wire]>),
}

pub fn hull(a: Bounds, b: Bounds) -> Bounds {
    Bounds { least: a.least.min(b.least), greatest: a.greatest.max(b.greatest) }
}

/// The ends cross if nothing is in both.
pub fn overlap(a: Bounds, b: Bounds) -> Bounds {
    Bounds { least: a.least.max(b.least), greatest: a.greatest.min(b.greatest) }
}

pub fn only(value: i64) -> Bounds {
    Bounds { least: value, greatest: value }
}

fn scaled(factor: i64, bounds: Bounds) -> Bounds {
    hull(only(factor * bounds.least), only(factor * bounds.greatest))
}

pub fn sum_bounds(terms: &[(i64, Wire)], constant: i64, bounds: &[Bounds]) -> Bounds {
    terms.iter().map(|&(factor, wire)| scaled(factor, bounds[wire])).fold(only(constant), |sum, term| {
        Bounds { least: sum.least + term.least, greatest: sum.greatest + term.greatest }
    })
}

impl Gate {
    pub fn inputs(&self) -> SmallVec<[Wire; 4]> {
        use Gate::*;
        match self {
            Constant(_) | Pick(_) => SmallVec::new(),
            Sum(terms, _) | Residue(terms, ..) => terms.iter().map(|term| term.1).collect(),
            Within(a, ..) | Single(a, _) => smallvec![*a],
            Least(wires) | Greatest(wires) | Check(_, wires) => SmallVec::from_slice(wires),
            If(test, then, otherwise) => smallvec![*test, *then, *otherwise],
            Element(index, items) => [*index].into_iter().chain(items.iter().copied()).collect(),
            Times(a, b) | Divisor(a, b, _) | Union(a, b, _) | Disjoint(a, b) | Regroup(_, a, b) => {
                smallvec![*a, *b]
            }
            Node(_, inputs) => inputs.iter().map(|input| input.1).collect(),
        }
    }

    /// `None` for a pick and for a check, whose values come from outside.
    #[inline]
    pub fn evaluate(&self, network: &Network, value: impl Fn(Wire) -> i64) -> Option<i64> {
        use Gate::*;
        let sum = |terms: &[(i64, Wire)], constant: i64| {
            terms.iter().fold(constant, |sum, &(factor, wire)| sum + factor * value(wire))
        };
        Some(match *self {
            Pick(_) | Check(..) => return None,
            Constant(constant) => constant,
            Sum(ref terms, constant) => sum(terms, constant),
            Residue(ref terms, constant, modulus) => remainder(sum(terms, constant), modulus),
            Within(a, least, greatest) => (least..=greatest).contains(&value(a)).into(),
            Least(ref wires) => wires.iter().fold(i64::MAX, |least, &wire| least.min(value(wire))),
            Greatest(ref wires) => wires.iter().fold(i64::MIN, |greatest, &wire| greatest.max(value(wire))),
            If(test, then, otherwise) => value(if value(test) == 1 { then } else { otherwise }),
            Element(index, ref items) => value(*items.get(value(index) as usize).unwrap_or(&items[0])),
            Times(a, b) => value(a) * value(b),
            Divisor(a, b, whole) => {
                value(a).checked_mul(value(b)).filter(|&part| whole.checked_rem(part) == Some(0)).unwrap_or(0)
            }
            Single(a, first) if (0..SET_SIZE).contains(&(value(a) - first)) => 1 << (value(a) - first),
            Single(..) => 0,
            Union(a, b, kept) => (value(a) | value(b)) & kept,
            Disjoint(a, b) => (value(a) & value(b) == 0).into(),
            Regroup(step, partition, truth) => step.evaluate(value(partition), value(truth) == 1),
            Node(id, ref inputs) => {
                let input = |id| inputs.iter().find(|input| input.0 == id).map_or(0, |input| value(input.1));
                network.evaluate(network.node(id), input, |_, _| false)
            }
        })
    }

    /// The value of a check, with what it has cost in ticks. `None` if the oracle cannot tell.
    pub fn check(number: u32, wires: &[Wire], values: &[i64], oracle: &mut dyn Oracle) -> Option<(i64, u64)> {
        let inputs: SmallVec<[i64; 16]> = wires.iter().map(|&wire| values[wire]).collect();
        let holds = oracle.check(number, &inputs)?;
        Some((holds.into(), 100 + 16 * oracle.last_cost()))
    }

    /// Bounds on its value, from those of the wires. It must be no pick.
    pub fn bounds(&self, network: &Network, of: &[Bounds]) -> Bounds {
        use Gate::*;
        let is_in_reach = |&(id, wire): &(Id, Wire)| overlap(network.bounds(id), of[wire]) == of[wire];
        if self.inputs().iter().all(|&wire| of[wire].size() == 1)
            && !matches!(self, Node(_, inputs) if !inputs.iter().all(is_in_reach))
            && let Some(value) = self.evaluate(network, |wire| of[wire].least)
        {
            return only(value);
        }
        let each_end = |wires: &[Wire], pick: fn(i64, i64) -> i64| {
            wires.iter().fold(of[wires[0]], |ends, &wire| Bounds {
                least: pick(ends.least, of[wire].least),
                greatest: pick(ends.greatest, of[wire].greatest),
            })
        };
        match *self {
            Constant(_) | Pick(_) | Disjoint(..) | Check(..) => Bounds::TRUTH,
            Regroup(step, ..) => step.bounds(),
            Sum(ref terms, constant) => sum_bounds(terms, constant, of),
            Residue(_, _, modulus) => hull(only(0), only(modulus - modulus.signum())),
            Within(a, least, greatest) => match overlap(of[a], Bounds { least, greatest }) {
                inside if inside == of[a] => only(1),
                inside if inside.least > inside.greatest => only(0),
                _ => Bounds::TRUTH,
            },
            Least(ref wires) => each_end(wires, i64::min),
            Greatest(ref wires) => each_end(wires, i64::max),
            If(_, then, otherwise) => hull(of[then], of[otherwise]),
            Element(_, ref items) => items.iter().fold(of[items[0]], |all, &item| hull(all, of[item])),
            Times(a, b) => hull(scaled(of[a].least, of[b]), scaled(of[a].greatest, of[b])),
            Divisor(_, _, whole) => hull(only(whole), only(-whole)),
            Single(..) => Bounds { least: 0, greatest: 1 << (SET_SIZE - 1) },
            Union(_, _, kept) => Bounds { least: 0, greatest: kept },
            Node(id, _) => network.bounds(id),
        }
    }
}
