//! What a scan knows of the ways that lead to one cut.

use ways_math::exact::{add_to, bit_length};
use ways_math::{Integer, Natural};

/// One step from a cut to the next.
#[derive(Default)]
pub struct Edge {
    /// How many ways it stands for.
    pub times: Natural,
    pub gain: Integer,
}

pub trait Measure: Clone + Send + Sync + 'static {
    fn start() -> Self;

    fn along(&self, edge: &Edge) -> Self;

    /// Takes in `other.along(edge)`, and returns whether that is now the way to remember.
    fn absorb(&mut self, other: &Self, edge: &Edge) -> bool;

    fn bits(&self) -> usize;
}

/// How many there are.
impl Measure for Natural {
    fn start() -> Natural {
        Natural::ONE
    }

    #[inline]
    fn along(&self, edge: &Edge) -> Natural {
        if edge.times.is_one() { self.clone() } else { self * &edge.times }
    }

    #[inline]
    fn absorb(&mut self, other: &Natural, edge: &Edge) -> bool {
        if edge.times.is_one() {
            add_to(self, other);
        } else {
            *self += other * &edge.times;
        }
        false
    }

    fn bits(&self) -> usize {
        bit_length(self.as_ibig())
    }
}

/// How many there are, and the sum of all their gains.
#[derive(Clone)]
pub struct Moment {
    pub ways: Natural,
    pub total: Integer,
}

impl Measure for Moment {
    fn start() -> Moment {
        Moment { ways: Natural::ONE, total: Integer::ZERO }
    }

    fn along(&self, edge: &Edge) -> Moment {
        Moment { ways: self.ways.along(edge), total: (&self.total + &edge.gain * &self.ways) * &edge.times }
    }

    fn absorb(&mut self, other: &Moment, edge: &Edge) -> bool {
        let more = other.along(edge);
        self.ways += more.ways;
        self.total += more.total;
        false
    }

    fn bits(&self) -> usize {
        4 * self.ways.bits()
    }
}

/// The greatest gain that any has.
#[derive(Clone)]
pub struct Score(Integer);

impl Measure for Score {
    fn start() -> Score {
        Score(Integer::ZERO)
    }

    fn along(&self, edge: &Edge) -> Score {
        Score(&self.0 + &edge.gain)
    }

    fn absorb(&mut self, other: &Score, edge: &Edge) -> bool {
        let score = other.along(edge);
        let is_better = score.0 > self.0;
        if is_better {
            *self = score;
        }
        is_better
    }

    fn bits(&self) -> usize {
        bit_length(&self.0)
    }
}
