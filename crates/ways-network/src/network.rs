//! A puzzle as a flat graph of integer expressions over free picks.
//!
//! Every node but a pick is a total function of earlier nodes. So one value for each pick gives every node one
//! value, and a network has exactly one solution for each way. Truth is 1 and falsehood 0, and an operand
//! that is called a truth has bounds within those.

use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::HashTable;

use crate::{Aspect, Graph};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Equal,
    AtMost,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Constant(i64),
    /// A free choice of any number within its bounds.
    Pick,
    /// A free choice of one of these, which rise.
    PickAmong(Arc<[i64]>),
    /// The sum of the terms, whose nodes rise and whose factors are not 0, and the constant.
    Linear(Box<[(i64, Id)]>, i64),
    Product(Box<[Id]>),
    /// Rounded down, as in Python, and 0 if the divisor is.
    Quotient(Id, Id),
    /// With the divisor's sign, as in Python, and 0 if the divisor is.
    Remainder(Id, Id),
    Absolute(Id),
    Least(Box<[Id]>),
    Greatest(Box<[Id]>),
    /// The second node if the first, a truth, holds, and otherwise the third.
    If(Id, Id, Id),
    /// The item at an index counted from 0, or the first item if there is none there.
    Element(Id, Box<[Id]>),
    /// A function given in full: one output for each combination of the inputs within their bounds, with the
    /// last input changing fastest.
    Table(Box<[Id]>, Arc<[i64]>),
    /// How many different values the nodes have.
    Different(Box<[Id]>),
    Regions(Arc<Graph>, Aspect),

    // The rest are truths.
    /// The sum of the terms, as in `Linear`, is equal to or at most the constant.
    Compare(Box<[(i64, Id)]>, Relation, i64),
    /// The product of the nodes, which may be far beyond 64 bits, is the constant, which is not 0.
    ProductIs(Box<[Id]>, i64),
    Not(Id),
    All(Box<[Id]>),
    Any(Box<[Id]>),
    AllDifferent(Box<[Id]>),
    /// Two leaders of one graph are equal. The first stands for a region, and the second for a vertex that may be in it.
    Joined(Id, Id),
    /// The oracle's check of this number, on the values of the nodes.
    Check(u32, Box<[Id]>),
}

/// The least and the greatest value that a node can have. Both are within [`Bounds::LIMIT`] of 0, and so is
/// every partial sum of a `Linear` or a `Compare`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub least: i64,
    pub greatest: i64,
}

impl Bounds {
    pub const LIMIT: i64 = 1 << 60;
    pub const TRUTH: Bounds = Bounds { least: 0, greatest: 1 };

    fn checked(least: i128, greatest: i128) -> Result<Bounds, TooLarge> {
        let fits = least >= -i128::from(Bounds::LIMIT) && greatest <= i128::from(Bounds::LIMIT);
        fits.then_some(Bounds { least: least as i64, greatest: greatest as i64 }).ok_or(TooLarge)
    }

    /// How many numbers lie within them.
    pub fn size(self) -> u64 {
        self.greatest.abs_diff(self.least) + 1
    }

    fn magnitude(self) -> i64 {
        self.greatest.max(-self.least)
    }
}

/// A node's values could leave the range that the solver computes in.
#[derive(Clone, Copy, Debug)]
pub struct TooLarge;

#[derive(Clone, Default)]
pub struct Network {
    nodes: Vec<(Node, Bounds)>,
    /// For each node, the first comparisons in which it is the newest. Most are found here, without a trip to a far
    /// part of memory. A free place has `Id(0)`, which no comparison can be.
    compared: Vec<[Id; 2]>,
    /// The other nodes that are no picks, with their hashes, so that growing the table need not read the nodes.
    known: HashTable<(u32, Id)>,
}

/// Where a new node is to be remembered.
enum FreePlace {
    Beside(Id, usize),
    Hashed(u32),
}

/// The table takes a position from a hash's low bits and a tag from its high ones.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// What [`Node::Quotient`] means.
#[inline]
pub fn quotient(x: i64, y: i64) -> i64 {
    if y < 0 { (-x).div_euclid(-y) } else { x.checked_div_euclid(y).unwrap_or(0) }
}

/// What [`Node::Remainder`] means.
#[inline]
pub fn remainder(x: i64, y: i64) -> i64 {
    if y == 0 { 0 } else { x - y * quotient(x, y) }
}

impl Node {
    pub fn is_truth(&self) -> bool {
        use Node::*;
        let is_logic = matches!(self, Not(_) | All(_) | Any(_));
        is_logic || matches!(self, Compare(..) | ProductIs(..) | AllDifferent(_) | Joined(..) | Check(..))
    }

    pub fn inputs(&self) -> Vec<Id> {
        use Node::*;
        match self {
            Constant(_) | Pick | PickAmong(_) => Vec::new(),
            Linear(terms, _) | Compare(terms, ..) => terms.iter().map(|&(_, id)| id).collect(),
            Quotient(a, b) | Remainder(a, b) | Joined(a, b) => vec![*a, *b],
            Regions(graph, _) => graph.parts().collect(),
            Absolute(a) | Not(a) => vec![*a],
            If(test, then, otherwise) => vec![*test, *then, *otherwise],
            Element(index, items) => [&[*index], &items[..]].concat(),
            Product(ids)
            | Least(ids)
            | Greatest(ids)
            | Table(ids, _)
            | Different(ids)
            | ProductIs(ids, _) => ids.to_vec(),
            All(ids) | Any(ids) | AllDifferent(ids) | Check(_, ids) => ids.to_vec(),
        }
    }

    pub fn with_inputs(&self, new: impl Fn(Id) -> Id) -> Node {
        use Node::*;
        let all = |ids: &[Id]| ids.iter().map(|&id| new(id)).collect();
        let terms = |terms: &[(i64, Id)]| terms.iter().map(|&(factor, id)| (factor, new(id))).collect();
        match self {
            Constant(_) | Pick | PickAmong(_) => self.clone(),
            Linear(sum, constant) => Linear(terms(sum), *constant),
            Product(ids) => Product(all(ids)),
            Quotient(a, b) => Quotient(new(*a), new(*b)),
            Remainder(a, b) => Remainder(new(*a), new(*b)),
            Absolute(a) => Absolute(new(*a)),
            Least(ids) => Least(all(ids)),
            Greatest(ids) => Greatest(all(ids)),
            If(test, then, otherwise) => If(new(*test), new(*then), new(*otherwise)),
            Element(index, items) => Element(new(*index), all(items)),
            Table(ids, outputs) => Table(all(ids), outputs.clone()),
            Different(ids) => Different(all(ids)),
            Compare(sum, relation, constant) => Compare(terms(sum), *relation, *constant),
            ProductIs(ids, constant) => ProductIs(all(ids), *constant),
            Regions(graph, aspect) => Regions(Arc::new(graph.with_parts(&new)), *aspect),
            Joined(a, b) => Joined(new(*a), new(*b)),
            Not(a) => Not(new(*a)),
            All(ids) => All(all(ids)),
            Any(ids) => Any(all(ids)),
            AllDifferent(ids) => AllDifferent(all(ids)),
            Check(number, ids) => Check(*number, all(ids)),
        }
    }
}

impl Network {
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = Id> + ExactSizeIterator + use<> {
        (0..self.nodes.len() as u32).map(Id)
    }

    pub fn node(&self, id: Id) -> &Node {
        &self.nodes[id.0 as usize].0
    }

    pub fn bounds(&self, id: Id) -> Bounds {
        self.nodes[id.0 as usize].1
    }

    /// The node's value, if it can have only one.
    pub fn fixed(&self, id: Id) -> Option<i64> {
        Some(self.bounds(id)).filter(|bounds| bounds.size() == 1).map(|bounds| bounds.least)
    }

    fn push(&mut self, node: Node, bounds: Bounds) -> Id {
        self.nodes.push((node, bounds));
        self.compared.push([Id(0); 2]);
        Id(self.nodes.len() as u32 - 1)
    }

    /// A new pick. `least` must not be above `greatest`.
    pub fn pick(&mut self, least: i64, greatest: i64) -> Result<Id, TooLarge> {
        Ok(self.push(Node::Pick, Bounds::checked(least.into(), greatest.into())?))
    }

    /// A new pick among values that rise. There must be at least one.
    pub fn pick_among(&mut self, values: Arc<[i64]>) -> Result<Id, TooLarge> {
        let bounds = Bounds::checked(values[0].into(), values[values.len() - 1].into())?;
        Ok(self.push(
            if bounds.size() == values.len() as u64 { Node::Pick } else { Node::PickAmong(values) },
            bounds,
        ))
    }

    /// Adds a node that is no pick, or finds it. One that its bounds settle becomes a constant.
    pub fn add(&mut self, node: Node) -> Result<Id, TooLarge> {
        let place = match self.find(&node) {
            Ok(id) => return Ok(id),
            Err(place) => place,
        };
        let bounds = self.bounds_of(&node)?;
        if bounds.size() == 1 && !matches!(node, Node::Constant(_)) {
            return self.add(Node::Constant(bounds.least));
        }
        let id = self.push(node, bounds);
        match place {
            FreePlace::Beside(Id(newest), index) => self.compared[newest as usize][index] = id,
            FreePlace::Hashed(hash) => {
                self.known.insert_unique(widened(hash), (hash, id), |&(hash, _)| widened(hash));
            }
        }
        Ok(id)
    }

    fn find(&self, node: &Node) -> Result<Id, FreePlace> {
        if let Node::Compare(terms, ..) = node
            && let Some(&(_, newest)) = terms.last()
        {
            for (index, &id) in self.compared[newest.0 as usize].iter().enumerate() {
                if id == Id(0) {
                    return Err(FreePlace::Beside(newest, index));
                } else if self.node(id) == node {
                    return Ok(id);
                }
            }
        }
        let hash = foldhash::quality::FixedState::default().hash_one(node) as u32;
        let is_same = |&(other, id): &(u32, Id)| other == hash && self.node(id) == node;
        self.known.find(widened(hash), is_same).map(|&(_, id)| id).ok_or(FreePlace::Hashed(hash))
    }

    /// The value of a node that is no pick, from those of its inputs. This is what each node means.
    pub fn evaluate(
        &self,
        node: &Node,
        value: impl Fn(Id) -> i64,
        check: impl FnOnce(u32, &[i64]) -> bool,
    ) -> i64 {
        use Node::*;
        let sum = |terms: &[(i64, Id)]| terms.iter().map(|&(factor, id)| factor * value(id)).sum::<i64>();
        let values = |ids: &[Id]| ids.iter().map(|&id| value(id)).collect::<Vec<_>>();
        let different = |ids: &[Id]| values(ids).into_iter().collect::<hashbrown::HashSet<_>>().len();
        let product = |ids: &[Id]| ids.iter().fold(1_i64, |product, &id| product.saturating_mul(value(id)));
        match node {
            Constant(constant) => *constant,
            Pick | PickAmong(_) => unreachable!("a pick is free"),
            Linear(terms, constant) => sum(terms) + constant,
            Product(ids) => product(ids),
            Quotient(a, b) => quotient(value(*a), value(*b)),
            Remainder(a, b) => remainder(value(*a), value(*b)),
            Absolute(a) => value(*a).abs(),
            Least(ids) => values(ids).into_iter().min().unwrap_or(0),
            Greatest(ids) => values(ids).into_iter().max().unwrap_or(0),
            If(test, then, otherwise) => value(if value(*test) == 1 { *then } else { *otherwise }),
            Element(index, items) => value(*items.get(value(*index) as usize).unwrap_or(&items[0])),
            Table(ids, outputs) => {
                let row = ids.iter().fold(0, |row, &id| {
                    row * self.bounds(id).size() + value(id).abs_diff(self.bounds(id).least)
                });
                outputs[row as usize]
            }
            Different(ids) => different(ids) as i64,
            Regions(graph, aspect) => {
                let parts = Vec::from_iter(graph.parts().map(|id| value(id) == 1));
                aspect.of(graph.vertices.len(), &graph.ends, |part| parts[part])
            }
            Joined(a, b) => (value(*a) == value(*b)).into(),
            Compare(terms, Relation::Equal, constant) => (sum(terms) == *constant).into(),
            Compare(terms, Relation::AtMost, constant) => (sum(terms) <= *constant).into(),
            ProductIs(ids, constant) => (product(ids) == *constant).into(),
            Not(a) => 1 - value(*a),
            All(ids) => ids.iter().all(|&id| value(id) == 1).into(),
            Any(ids) => ids.iter().any(|&id| value(id) == 1).into(),
            AllDifferent(ids) => (different(ids) == ids.len()).into(),
            Check(number, ids) => check(*number, &values(ids)).into(),
        }
    }

    fn sum_bounds(&self, terms: &[(i64, Id)], constant: i64) -> Result<Bounds, TooLarge> {
        let (mut least, mut greatest, mut reach) =
            (i128::from(constant), i128::from(constant), i128::from(constant).abs());
        for &(factor, id) in terms {
            let ends = [self.bounds(id).least, self.bounds(id).greatest]
                .map(|end| i128::from(factor) * i128::from(end));
            (least, greatest) = (least + ends[0].min(ends[1]), greatest + ends[0].max(ends[1]));
            reach += ends[0].abs().max(ends[1].abs()).max(factor.unsigned_abs().into());
            Bounds::checked(0, reach)?;
        }
        Bounds::checked(least, greatest)
    }

    fn bounds_of(&self, node: &Node) -> Result<Bounds, TooLarge> {
        use Node::*;
        if let Constant(value) = *node {
            return Bounds::checked(value.into(), value.into());
        } else if let Linear(terms, constant) = node {
            return self.sum_bounds(terms, *constant);
        } else if let Compare(terms, relation, constant) = node {
            let excess = self.sum_bounds(terms, constant.checked_neg().ok_or(TooLarge)?)?;
            let (may_hold, must_hold) = match relation {
                Relation::Equal => (excess.least <= 0 && excess.greatest >= 0, excess.magnitude() == 0),
                Relation::AtMost => (excess.least <= 0, excess.greatest <= 0),
            };
            return Ok(Bounds { least: must_hold.into(), greatest: may_hold.into() });
        }
        let inputs = node.inputs();
        let each = || inputs.iter().map(|&id| self.bounds(id));
        let hull = |all: &mut dyn Iterator<Item = Bounds>| {
            all.fold((i64::MAX, i64::MIN), |(least, greatest), one| {
                (least.min(one.least), greatest.max(one.greatest))
            })
        };
        let (least, greatest) = match node {
            Product(_) => {
                let product = each().try_fold(Bounds { least: 1, greatest: 1 }, |a, b| {
                    let corners = [a.least, a.greatest]
                        .map(|x| [b.least, b.greatest].map(|y| i128::from(x) * i128::from(y)));
                    let corners = corners.as_flattened().iter().copied();
                    Bounds::checked(corners.clone().min().unwrap_or(0), corners.max().unwrap_or(0))
                })?;
                (product.least, product.greatest)
            }
            ProductIs(_, constant) if constant.unsigned_abs() > Bounds::LIMIT as u64 => return Err(TooLarge),
            Check(..) => (0, 1),
            _ if each().all(|bounds| bounds.size() == 1) => {
                let value = self.evaluate(node, |id| self.bounds(id).least, |_, _| false);
                (value, value)
            }
            Quotient(a, b) => match (self.bounds(*a), self.bounds(*b)) {
                (a, b) if b.least > 0 => {
                    let ends = |x: i64| [x.div_euclid(b.least), x.div_euclid(b.greatest)];
                    (
                        ends(a.least).into_iter().min().unwrap_or(0),
                        ends(a.greatest).into_iter().max().unwrap_or(0),
                    )
                }
                (a, b) if a.least >= 0 && b.least >= 0 => (0, a.greatest),
                (a, _) => (-a.magnitude(), a.magnitude()),
            },
            Remainder(a, b) => match (self.bounds(*a), self.bounds(*b)) {
                (a, b) if a.least >= 0 && b.least >= 0 => (0, a.greatest.min(b.greatest - 1).max(0)),
                (_, b) => ((b.least + 1).min(0), (b.greatest - 1).max(0)),
            },
            Absolute(a) => {
                (self.bounds(*a).least.max(-self.bounds(*a).greatest).max(0), self.bounds(*a).magnitude())
            }
            Least(_) => (hull(&mut each()).0, each().map(|one| one.greatest).min().unwrap_or(0)),
            Greatest(_) => (each().map(|one| one.least).max().unwrap_or(0), hull(&mut each()).1),
            If(..) | Element(..) => hull(&mut each().skip(1)),
            Table(_, outputs) => {
                hull(&mut outputs.iter().map(|&output| Bounds { least: output, greatest: output }))
            }
            Different(ids) => (1, ids.len() as i64),
            Regions(graph, aspect) => return Ok(aspect.bounds(graph.vertices.len())),
            _ => (0, 1),
        };
        Bounds::checked(least.into(), greatest.into())
    }
}
