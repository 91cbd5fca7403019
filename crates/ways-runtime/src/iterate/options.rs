use crate::{Heap, Outcome, Value};
use ways_math::Rational;

/// The options of one `choose` or `chance`, and which of them comes next.
///
/// It lives outside the heap, so an undo does not rewind it. The caller marks the heap straight after making
/// it, and undoes to that mark before each call, so the values that it holds stay valid and unchanged.
#[derive(Clone)]
pub struct Options {}

impl Options {
    /// For `choose(iterable)`. Uses up an iterator. A generator gives `Fault::Lazy`.
    pub fn of(heap: &mut Heap, iterable: Value) -> Outcome<Options> {
        todo!()
    }

    /// For `chance(iterable, weights)`: the options whose weight is not 0, and the probability of each.
    pub fn with_odds(heap: &mut Heap, iterable: Value, weights: Value) -> Outcome<(Options, Vec<Rational>)> {
        todo!()
    }

    #[inline]
    pub fn next(&mut self, heap: &mut Heap) -> Option<Value> {
        todo!()
    }

    /// Passes over `count` options, without making them, and by arithmetic where it can.
    pub fn skip(&mut self, count: u64) {
        todo!()
    }

    /// How many options there were at the start, or `None` if that is more than `u64::MAX`.
    pub fn total(&self) -> Option<u64> {
        todo!()
    }
}
