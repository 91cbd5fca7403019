//! Random networks that are small enough for brute force, with every kind of node and of domain.

use ways_math::seeded::Seeded;
use ways_network::{Id, Network, Node, Oracle, Relation};

/// Its checks hold for about two thirds of all values.
pub struct Scrambler;

pub fn scrambled(number: u32, values: &[i64]) -> bool {
    Seeded(values.iter().fold(number.into(), |seed: u64, &value| seed.wrapping_mul(1009) ^ value as u64))
        .below(3)
        > 0
}

impl Oracle for Scrambler {
    fn check(&mut self, number: u32, values: &[i64]) -> Option<bool> {
        Some(scrambled(number, values))
    }

    fn fork(&self) -> Box<dyn Oracle + '_> {
        Box::new(Scrambler)
    }
}

#[derive(Default)]
pub struct Case {
    pub network: Network,
    pub clues: Vec<Id>,
    pub shown: Vec<Id>,
}

pub fn options(network: &Network, id: Id) -> Option<Vec<i64>> {
    match network.node(id) {
        Node::Pick => Some((network.bounds(id).least..=network.bounds(id).greatest).collect()),
        Node::PickAmong(values) => Some(values.to_vec()),
        _ => None,
    }
}

struct Maker {
    dice: Seeded,
    network: Network,
    picks: Vec<Id>,
    /// By node: its value in one way, which most clues are made to allow.
    planted: Vec<i64>,
}

impl Maker {
    fn add_picks(&mut self) {
        let (style, mut room) = (self.dice.below(6), 3000);
        while room >= 2 && self.picks.len() < 10 {
            let dice = &mut self.dice;
            let (least, size) = match if style < 3 { style } else { dice.below(8) } {
                0 => (0, 2),
                1 => (0, dice.between(2, 4)),
                2 => (1, 5),
                3 => (dice.between(-70, 5), dice.between(60, 140)),
                4 if style == 5 => (dice.between(-300, 5), 600),
                5 if style == 5 => (dice.one_of(&[-1 << 59, 1 << 29, 1 << 58]), 3),
                _ => (dice.between(-4, 3), dice.between(1, 7)),
            };
            let (size, gap) =
                (size.min(room), if style < 3 { 1 } else { dice.one_of(&[1, 1, 1, 3, 40, 5000]) });
            let step = |value: &mut i64, _| Some(std::mem::replace(value, *value + dice.between(1, gap)));
            let values: Vec<i64> = (0..size).scan(least, step).collect();
            self.planted.push(dice.one_of(&values));
            self.picks.push(self.network.pick_among(values.into()).unwrap());
            room /= size;
        }
    }

    fn add(&mut self, node: Node) -> Option<Id> {
        let id = self.network.add(node).ok()?;
        if id.0 as usize == self.planted.len() {
            let value =
                self.network.evaluate(self.network.node(id), |id| self.planted[id.0 as usize], scrambled);
            self.planted.push(value);
        }
        Some(id)
    }

    fn several(&mut self, most: i64, mut one: impl FnMut(&mut Maker) -> Option<Id>) -> Option<Box<[Id]>> {
        (0..self.dice.between(1, most).max(self.dice.between(1, 2))).map(|_| one(self)).collect()
    }

    fn numbers(&mut self, depth: u32) -> Option<Box<[Id]>> {
        self.several(4, |maker| maker.number(depth))
    }

    fn terms(&mut self, depth: u32) -> Option<Box<[(i64, Id)]>> {
        let style = self.dice.below(5);
        let mut ids =
            if style == 0 { self.several(5, |maker| maker.truth(0))? } else { self.numbers(depth)? }.to_vec();
        ids.sort();
        ids.dedup();
        let factors: &[i64] = if style < 3 { &[1, 1, -1] } else { &[1, -1, 2, -3, 6, 10, -15, 1000] };
        Some(ids.into_iter().map(|id| (self.dice.one_of(factors), id)).collect())
    }

    fn number(&mut self, depth: u32) -> Option<Id> {
        let inner = depth.saturating_sub(1);
        let node = match self.dice.below(if depth == 0 { 7 } else { 22 }) {
            0..6 => return Some(self.dice.one_of(&self.picks)),
            6 => Node::Constant(self.dice.between(-3, 7)),
            7 => return Some(Id(self.dice.below(self.planted.len() as u64) as u32)),
            8 | 9 => Node::Linear(self.terms(inner)?, self.dice.between(-3, 3)),
            10 => Node::Product(self.numbers(inner)?),
            11 => Node::Quotient(self.number(inner)?, self.number(inner)?),
            12 => Node::Remainder(self.number(inner)?, self.number(inner)?),
            13 => {
                let (sum, modulus) =
                    (Node::Linear(self.terms(inner)?, 1), Node::Constant(self.dice.between(-4, 12)));
                Node::Remainder(self.add(sum)?, self.add(modulus)?)
            }
            14 => Node::Absolute(self.number(inner)?),
            15 => Node::Least(self.numbers(inner)?),
            16 => Node::Greatest(self.numbers(inner)?),
            17 => Node::If(self.truth(inner)?, self.number(inner)?, self.number(inner)?),
            18 => Node::Element(self.number(inner)?, self.numbers(inner)?),
            19 => Node::Different(self.numbers(inner)?),
            20 => self.table(inner, -2, 5)?,
            _ => return self.truth(inner),
        };
        self.add(node)
    }

    fn table(&mut self, depth: u32, least: i64, greatest: i64) -> Option<Node> {
        let ids = self.several(3, |maker| maker.number(depth))?;
        let rows = ids.iter().try_fold(1_u64, |rows, &id| rows.checked_mul(self.network.bounds(id).size()));
        let outputs = (0..rows.filter(|&rows| rows < 2000)?).map(|_| self.dice.between(least, greatest));
        Some(Node::Table(ids, outputs.collect()))
    }

    fn compare(&mut self, terms: Box<[(i64, Id)]>) -> Option<Node> {
        let product = |&(factor, id): &(i64, Id)| factor.checked_mul(self.planted[id.0 as usize]);
        let planted = terms.iter().try_fold(0_i64, |sum, term| sum.checked_add(product(term)?))?;
        let relation = self.dice.one_of(&[Relation::Equal, Relation::AtMost]);
        Some(Node::Compare(terms, relation, planted.checked_add(self.dice.one_of(&[0, 0, 0, 1, -1, 2]))?))
    }

    fn truth(&mut self, depth: u32) -> Option<Id> {
        let inner = depth.saturating_sub(1);
        let node = match self.dice.below(if depth == 0 { 1 } else { 14 }) {
            0..3 => {
                let id = self.number(depth)?;
                if self.network.bounds(id) == ways_network::Bounds::TRUTH && self.dice.below(2) == 0 {
                    return Some(id);
                }
                self.compare([(1, id)].into())?
            }
            3..6 => {
                let terms = self.terms(inner)?;
                self.compare(terms)?
            }
            6 => Node::Not(self.truth(inner)?),
            7 => Node::All(self.several(3, |maker| maker.truth(inner))?),
            8 => Node::Any(self.several(4, |maker| maker.truth(inner))?),
            9 | 10 => Node::AllDifferent(self.numbers(inner)?),
            11 => {
                let ids = self.numbers(inner)?;
                let planted =
                    ids.iter().try_fold(1_i64, |all, id| all.checked_mul(self.planted[id.0 as usize]))?;
                Node::ProductIs(ids, if planted == 0 { 12 } else { planted })
            }
            12 => Node::Check(self.dice.below(3) as u32, self.numbers(inner)?),
            _ => self.table(inner, 0, 1)?,
        };
        self.add(node)
    }

    /// For each value that some numbers have, that one of them has it, though a clue may leave one out. A sum
    /// among them is written out each time.
    fn coverings(&mut self) -> Option<Vec<Id>> {
        let sums: Vec<_> = (0..self.dice.between(2, 4)).map(|_| self.terms(0)).collect::<Option<_>>()?;
        let mut clues = Vec::new();
        for sum in &sums {
            let Node::Compare(_, _, value) = self.compare(sum.clone())? else { continue };
            let left_out = self.dice.below(2 * sums.len() as u64) as usize;
            let named = sums.iter().enumerate().filter(|&(place, _)| place != left_out);
            let equal =
                named.map(|(_, terms)| self.add(Node::Compare(terms.clone(), Relation::Equal, value)));
            let any = Node::Any(equal.collect::<Option<_>>()?);
            clues.push(self.add(any)?);
        }
        Some(clues)
    }

    /// Clues that bound differences of picks, and one that needs variables for such differences.
    fn gaps(&mut self) -> Option<Vec<Id>> {
        let (mut clues, mut differences) = (Vec::new(), Vec::new());
        for _ in 0..5 {
            let (a, b, sign) =
                (self.dice.one_of(&self.picks), self.dice.one_of(&self.picks), self.dice.one_of(&[1, -1]));
            if a != b {
                let (terms, offset): (Box<[_]>, _) =
                    ([(sign, a.min(b)), (-sign, a.max(b))].into(), self.dice.between(-1, 1));
                differences.push(self.add(Node::Linear(terms.clone(), offset))?);
                let comparison = self.compare(terms)?;
                let truth = self.add(comparison)?;
                let clue =
                    if self.planted[truth.0 as usize] == 1 { truth } else { self.add(Node::Not(truth))? };
                clues.extend(Some(clue).filter(|_| self.dice.below(4) > 0));
            }
        }
        clues.push(self.add(Node::Check(0, differences.into()))?);
        Some(clues)
    }

    /// Clues of a few plain kinds on some lines of picks, so that many parts are alike.
    fn lines(&mut self) -> Vec<Id> {
        let (style, width, mut clues) = (self.dice.below(8), self.dice.between(2, 3) as usize, Vec::new());
        let mut lines: Vec<Vec<Id>> = self.picks.chunks(width).map(<[Id]>::to_vec).collect();
        lines.extend(
            (0..width).map(|column| self.picks.iter().copied().skip(column).step_by(width).collect()),
        );
        for line in lines.into_iter().filter(|line| line.len() > 1) {
            let kind = if style < 5 { style } else { self.dice.below(5) };
            let terms = line
                .iter()
                .map(|&id| (if kind == 0 { 1 } else { self.dice.one_of(&[1, 1, -1, 2]) }, id))
                .collect();
            let product = line.iter().try_fold(1_i64, |all, id| all.checked_mul(self.planted[id.0 as usize]));
            let node = match kind {
                0 | 1 => self.compare(terms),
                2 => product
                    .filter(|&product| product != 0)
                    .map(|product| Node::ProductIs(line.into(), product)),
                3 => Some(Node::AllDifferent(line.into())),
                _ => {
                    let shifted =
                        terms.iter().map(|&(offset, id)| self.add(Node::Linear([(1, id)].into(), offset)));
                    shifted.collect::<Option<_>>().map(Node::AllDifferent)
                }
            };
            let Some(truth) = node.and_then(|node| self.add(node)) else { continue };
            clues.extend(if kind > 1 || self.planted[truth.0 as usize] == 1 {
                Some(truth)
            } else {
                self.add(Node::Not(truth))
            });
        }
        clues
    }
}

pub fn case(seed: u64) -> Case {
    let mut maker = Maker {
        dice: Seeded(seed << 20),
        network: Network::default(),
        picks: Vec::new(),
        planted: Vec::new(),
    };
    maker.add_picks();
    let (depth, is_grid) = (maker.dice.between(1, 3) as u32, maker.dice.below(5) == 0);
    let mut clues = if is_grid { maker.lines() } else { Vec::new() };
    for _ in 0..if is_grid { 0 } else { maker.dice.between(1, 7) } {
        let Some(truth) = maker.truth(depth) else { continue };
        let is_kept = maker.planted[truth.0 as usize] == 1 || maker.dice.below(16) == 0;
        clues.extend(if is_kept { Some(truth) } else { maker.add(Node::Not(truth)) });
    }
    let special = match maker.dice.below(12) {
        0 => maker.coverings(),
        1 => maker.gaps(),
        _ => None,
    };
    clues = special.unwrap_or(clues);
    if maker.dice.below(4) == 0 {
        for _ in 0..maker.dice.below(12) {
            let (a, b) = (maker.dice.one_of(&maker.picks), maker.dice.one_of(&maker.picks));
            if a < b && maker.planted[a.0 as usize] != maker.planted[b.0 as usize] {
                let equal = maker.add(Node::Compare([(1, a), (-1, b)].into(), Relation::Equal, 0));
                clues.extend(equal.and_then(|equal| maker.add(Node::Not(equal))));
            }
        }
    }
    let shown = match maker.dice.below(5) {
        0 => maker.picks.clone(),
        count => (1..count).filter_map(|_| maker.number(depth)).collect(),
    };
    Case { network: maker.network, clues, shown }
}
