//! Counts where no clue links more than two picks, as with queens, colourings and Latin squares.
//!
//! All the picks' values lie side by side as the bits of a few words, and each value has a mask of those that go with
//! it (`masks`). So deciding is one `and`, and a few sums over whole words show which picks have no, one or two values left.

mod masks;

use ways_math::Natural;
use ways_math::bits::ones;
use ways_math::trial;

pub use self::masks::Masks;
use crate::race::Turn;
use crate::store::{Interrupt, Step};
use crate::threads::{for_each, lanes_for};

/// A node of the search, in which every pick has a value left.
#[derive(Clone, Copy)]
struct Node<const N: usize> {
    values: [u64; N],
    /// The stops of the picks whose masks have not been applied.
    open: [u64; N],
    undecided: u32,
    /// The part of the whole tree that it is thought to be.
    part: f32,
}

#[derive(Default)]
struct Lane<const N: usize> {
    waiting: Vec<Node<N>>,
    found: u64,
    done: f64,
    spent: u64,
}

/// A pick's bits end in a stop, a bit that is always clear and that takes the carry of a sum.
struct Board<const N: usize> {
    firsts: [u64; N],
    stops: [u64; N],
    /// By bit: what goes with that value.
    masks: Vec<[u64; N]>,
}

pub struct Pairwise<const N: usize> {
    board: Board<N>,
    lanes: Vec<Lane<N>>,
    /// The ways to set the picks that no clue reads.
    free: Natural,
}

impl<const N: usize> Board<N> {
    /// The stops of the picks that have a value among these.
    #[inline(always)]
    fn stops_of(&self, values: &[u64; N]) -> [u64; N] {
        std::array::from_fn(|word| (values[word] + (self.stops[word] - self.firsts[word])) & self.stops[word])
    }

    #[inline(always)]
    fn without_least(&self, values: &[u64; N]) -> [u64; N] {
        std::array::from_fn(|word| values[word] & ((values[word] | self.stops[word]) - self.firsts[word]))
    }

    #[inline(always)]
    fn is_hopeful(&self, values: &[u64; N]) -> bool {
        self.stops_of(values).iter().zip(&self.stops).fold(0, |lost, (has, all)| lost | has ^ all) == 0
    }

    /// The word and the stop of the first open pick with one value, or else with two, or else of any.
    #[inline(always)]
    fn choose(&self, node: &Node<N>) -> (usize, u64) {
        let first_outside = |stops: [u64; N]| {
            let own = |word: usize| node.open[word] & !stops[word];
            let words = (0..N).fold(0_u32, |words, word| words | u32::from(own(word) != 0) << word);
            let word = words.trailing_zeros() as usize;
            (word < N).then(|| (word, own(word) & own(word).wrapping_neg()))
        };
        let beyond_one = self.without_least(&node.values);
        first_outside(self.stops_of(&beyond_one))
            .or_else(|| first_outside(self.stops_of(&self.without_least(&beyond_one))))
            .or_else(|| first_outside([0; N]))
            .expect("a pick is undecided")
    }

    fn search(&self, lane: &mut Lane<N>, ticks: u64) {
        let (deadline, price) = (lane.spent + ticks, 2 + N as u64 / 2);
        while lane.spent < deadline
            && let Some(mut node) = lane.waiting.pop()
        {
            let (word, stop) = self.choose(&node);
            let first = 1 << (self.firsts[word] & (stop - 1)).ilog2();
            let (own, before) = (node.values[word] & (stop - first), lane.waiting.len());
            let count = own.count_ones();
            lane.spent += price * u64::from(1 + count);
            if node.undecided == 1 {
                (lane.found, lane.done) = (lane.found + u64::from(count), lane.done + f64::from(node.part));
                continue;
            }
            node.open[word] ^= stop;
            (node.undecided, node.part) = (node.undecided - 1, node.part / count as f32);
            for mask in ones(own).map(|bit| &self.masks[64 * word + bit]) {
                let values = std::array::from_fn(|word| node.values[word] & mask[word]);
                if self.is_hopeful(&values) {
                    lane.waiting.push(Node { values, ..node });
                }
            }
            lane.done += f64::from(node.part) * f64::from(count - (lane.waiting.len() - before) as u32);
        }
    }
}

impl<const N: usize> Pairwise<N> {
    /// The masks must have at most `N` words.
    pub fn new(Masks { firsts, stops, values, masks, free }: Masks) -> Pairwise<N> {
        let words = |all: &[u64]| std::array::from_fn(|word| all.get(word).copied().unwrap_or(0));
        let masks = masks.iter().map(|mask| words(mask)).collect();
        let board = Board { firsts: words(&firsts), stops: words(&stops), masks };
        let undecided = stops.iter().map(|word| word.count_ones()).sum();
        let root = Node { values: words(&values), open: board.stops, undecided, part: 1.0 };
        let waiting = Vec::from_iter(board.is_hopeful(&root.values).then_some(root));
        Pairwise { board, lanes: vec![Lane { waiting, ..Lane::default() }], free }
    }

    /// Gives idle lanes the oldest nodes of the others, which have the most beneath them.
    fn spread(&mut self, ticks: u64) {
        let wanted = lanes_for(ticks, size_of::<Lane<N>>(), usize::MAX);
        self.lanes.resize_with(self.lanes.len().max(wanted), Lane::default);
        for idle in 0..self.lanes.len() {
            let donors = self.lanes.iter().enumerate().filter(|(_, lane)| lane.waiting.len() > 1);
            let donor = donors.max_by_key(|(_, lane)| lane.waiting[0].undecided).map(|(number, _)| number);
            if let Some(donor) = donor.filter(|_| self.lanes[idle].waiting.is_empty()) {
                let node = self.lanes[donor].waiting.remove(0);
                self.lanes[idle].waiting.push(node);
            }
        }
    }

    fn spent(&self) -> u64 {
        self.lanes.iter().map(|lane| lane.spent).sum()
    }

    pub fn count(&mut self, turn: &mut Turn) -> Step<Natural> {
        self.spread(turn.ticks);
        let (before, board) = (self.spent(), &self.board);
        let mut busy = Vec::from_iter(self.lanes.iter_mut().filter(|lane| !lane.waiting.is_empty()));
        let ticks = turn.ticks / busy.len().max(1) as u64 + 1;
        // A copy, since neighbours would share a line of the cache.
        for_each(&mut busy, turn.threads, None, |lane, _| {
            let mut own = std::mem::take(*lane);
            board.search(&mut own, ticks);
            **lane = own;
        });
        turn.spent += self.spent() - before;
        self.lanes.iter().all(|lane| lane.waiting.is_empty()).then_some(()).ok_or(Interrupt::OutOfWork)?;
        trial::reach("a search on bits");
        Ok(&self.free * self.lanes.iter().map(|lane| u128::from(lane.found)).sum::<u128>())
    }

    /// In ticks, if the rest of the tree is like what it has seen.
    pub fn work_left(&self) -> f64 {
        let done: f64 = self.lanes.iter().map(|lane| lane.done).sum();
        self.spent() as f64 * (1.0 - done).max(0.0) / done.max(1e-40)
    }
}
