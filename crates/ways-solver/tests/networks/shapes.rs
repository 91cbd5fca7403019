//! Random networks of the shapes that the scan and the cache look for, and near misses of them.

use ways_math::seeded::Seeded;
use ways_network::{Id, Node, Relation};

use super::generate::Case;

struct Maker {
    dice: Seeded,
    case: Case,
}

pub fn shaped_case(seed: u64) -> Case {
    let mut maker = Maker { dice: Seeded(seed << 20), case: Case::default() };
    match maker.dice.below(6) {
        0 => maker.limits(),
        1 => maker.equations(),
        2 => maker.summary(),
        3 => maker.pairs(),
        _ => maker.shuffle(),
    }
    maker.case
}

impl Maker {
    fn add(&mut self, node: Node) -> Id {
        self.case.network.add(node).unwrap()
    }

    fn picks(&mut self, count: i64, values: &[i64]) -> Vec<Id> {
        (0..count).map(|_| self.case.network.pick_among(values.into()).unwrap()).collect()
    }

    fn terms(&mut self, ids: &[Id], factors: &[i64]) -> Box<[(i64, Id)]> {
        let mut ids = ids.to_vec();
        ids.sort();
        ids.dedup();
        ids.into_iter().map(|id| (self.dice.one_of(factors), id)).collect()
    }

    fn compare(&mut self, a: Id, b: Id, relation: Relation, limit: i64) -> Id {
        let terms = if a < b { [(1, a), (-1, b)] } else { [(-1, b), (1, a)] };
        self.add(if a == b { Node::Constant(1) } else { Node::Compare(terms.into(), relation, limit) })
    }

    /// Picks that all differ, and that are mostly only compared with each other.
    fn shuffle(&mut self) {
        let (count, values) =
            (self.dice.between(2, 4), self.dice.one_of(&[&[0, 1, 2, 3][..], &[-2, 1, 2, 5, 9]]));
        let (mut items, other) = (self.picks(count, values), self.picks(1, &[0, 1, 2])[0]);
        let all_different = self.add(Node::AllDifferent(items[..].into()));
        self.case.clues.push(all_different);
        let mut truths = vec![self.add(Node::Compare([(1, other)].into(), Relation::Equal, 1))];
        for _ in 0..self.dice.between(1, 7) {
            let (a, b) = (self.dice.one_of(&items), self.dice.one_of(&items));
            let (test, number) = (self.dice.one_of(&truths), Node::Constant(self.dice.between(-3, 10)));
            let number = self.add(number);
            match self.dice.below(16) {
                0 => items.push(self.add(Node::Least([a, b].into()))),
                1 => items.push(self.add(Node::Greatest([a, b].into()))),
                2 => items.push(self.add(Node::Least([a, b, number].into()))),
                3 => items.push(self.add(Node::Greatest([a, number].into()))),
                4 | 5 => items.push(self.add(Node::If(test, a, b))),
                6 => truths.push(self.compare(a, b, Relation::Equal, 0)),
                7 => truths.push(self.compare(a, other, Relation::AtMost, 0)),
                kind => truths.push(self.compare(
                    a,
                    b,
                    Relation::AtMost,
                    [0, -1, -1, 0, -1, 0, -1, 1][kind as usize - 8],
                )),
            }
        }
        let clue = self.dice.one_of(&truths);
        self.case.clues.extend((self.dice.below(2) == 0).then_some(clue));
        let sum = Node::Linear(self.terms(&truths, &[1, 1, 2, -3]), 0);
        self.case.shown = vec![self.add(sum)];
        self.case.shown.extend((self.dice.below(8) == 0).then_some(items[items.len() - 1]));
    }

    /// Picks that are mostly read only by one limit, as the weights of `chance` are.
    fn limits(&mut self) {
        let (read, limited) = (self.picks(3, &[0, 1, 2]), self.picks(3, &[-1, 0, 1, 2]));
        for _ in 0..3 {
            let ids = [self.dice.one_of(&read), self.dice.one_of(&read), self.dice.one_of(&limited)];
            let (terms, limit) = (self.terms(&ids, &[1, -1, 1, -1, 2]), self.dice.between(-1, 3));
            let clue = self.add(Node::Compare(terms, Relation::AtMost, limit));
            self.case.clues.push(clue);
        }
        let sum = Node::Linear(self.terms(&read, &[1, 2]), 0);
        self.case.shown = vec![self.add(sum)];
        self.case.shown.extend((self.dice.below(6) == 0).then_some(limited[0]));
    }

    /// A row with clues between neighbours and one about all, so that parts recur with different pasts.
    fn summary(&mut self) {
        let values = self.dice.one_of(&[&[0, 1, 2][..], &[0, 1, 2, 3]]);
        let (row, goals) = (self.picks(5, values), self.dice.one_of(&[[0, 1], [1, 2], [2, 3]]));
        let goal = self.picks(1, &goals)[0];
        for pair in row.windows(2) {
            let gap = self.dice.between(-1, 1);
            let is_barred = self.compare(pair[0], pair[1], Relation::Equal, gap);
            let clue = self.add(Node::Not(is_barred));
            self.case.clues.push(clue);
        }
        let whole =
            self.dice.one_of(&[Node::Least, Node::Greatest, Node::Least, Node::Greatest, Node::Different]);
        let whole = self.add(whole(row[..].into()));
        let clue = self.compare(whole, goal, Relation::Equal, 0);
        self.case.clues.push(clue);
        self.case.shown = vec![self.dice.one_of(&[row[0], goal])];
    }

    /// Clues that mostly link two picks each. Picks with many values make the bits fill several words.
    fn pairs(&mut self) {
        let sizes =
            self.dice.one_of(&[&[3, 4, 3, 2, 4, 3][..], &[5, 5, 5, 5], &[40, 30, 4], &[63, 2, 61], &[64, 3]]);
        let picks = Vec::from_iter(sizes.iter().map(|size| self.case.network.pick(-1, size - 2).unwrap()));
        for _ in 0..self.dice.between(2, 7) {
            let [a, b, c] = [(); 3].map(|()| self.dice.one_of(&picks));
            let (number, mut items) = (self.dice.between(-1, 2), Vec::new());
            let clue = match self.dice.below(12) {
                0..3 => {
                    for pick in [a, b, c] {
                        let shifted = Node::Linear(self.terms(&[pick], &[1, 1, -1]), self.dice.between(0, 4));
                        items.push(self.add(shifted));
                    }
                    items.extend((0..number).map(|_| self.add(Node::Constant(1))));
                    Node::AllDifferent(items.into())
                }
                3..6 => Node::Not(self.compare(a, b, Relation::Equal, number)),
                6..9 => Node::Compare(self.terms(&[a, b], &[1, -1, -2]), Relation::AtMost, number + 2),
                9..11 => {
                    let rest = self.add(Node::Remainder(a, b));
                    Node::Not(self.compare(rest, b, Relation::Equal, -2))
                }
                _ => Node::Compare(self.terms(&[a, b, c], &[1, -1]), Relation::AtMost, 3),
            };
            let clue = self.add(clue);
            self.case.clues.push(clue);
        }
        self.case.shown = vec![self.dice.one_of(&picks)];
    }

    /// Sums that overlap, and that hold if every pick is 1.
    fn equations(&mut self) {
        let picks = self.picks(7, &[0, 1, 2]);
        for _ in 0..self.dice.between(3, 5) {
            let ids: Vec<_> = (0..4).map(|_| self.dice.one_of(&picks)).collect();
            let terms = self.terms(&ids, &[1, 1, -1, 2]);
            let sum = terms.iter().map(|term| term.0).sum();
            let clue = self.add(Node::Compare(terms, Relation::Equal, sum));
            self.case.clues.push(clue);
        }
        self.case.shown = vec![self.dice.one_of(&picks)];
    }
}
