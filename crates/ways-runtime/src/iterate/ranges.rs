//! The numbers of a range. A range and its iterator have the same payload, so all of this reads either.

use ways_math::Integer;

use super::{Variety, fields};
use crate::{Heap, Value};

/// What is left of a range whose bounds are small integers.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub next: i64,
    pub step: i64,
    pub left: u64,
}

impl Span {
    #[inline]
    pub fn of(heap: &Heap, range: Value) -> Option<Span> {
        let [start, stop, step] = fields(heap, range);
        let (next, stop, step) = (start.as_small()?, stop.as_small()?, step.as_small()?);
        let distance = if step > 0 { stop - next } else { next - stop }.max(0).unsigned_abs();
        Some(Span {
            next,
            step,
            left: if step == 1 { distance } else { distance.div_ceil(step.unsigned_abs()) },
        })
    }

    pub fn pass_over(&mut self, count: u64) {
        self.left = self.left.saturating_sub(count);
        if self.left > 0 {
            self.next += count as i64 * self.step;
        }
    }
}

impl Iterator for Span {
    type Item = Value;

    #[inline]
    fn next(&mut self) -> Option<Value> {
        self.left = self.left.checked_sub(1)?;
        let number = self.next;
        self.next += self.step;
        Some(Value::small(number))
    }
}

/// What is left of any range.
#[derive(Clone)]
pub(crate) struct BigSpan {
    pub next: Integer,
    pub step: Integer,
    pub left: Integer,
}

impl BigSpan {
    pub fn of(heap: &Heap, range: Value) -> BigSpan {
        let [next, stop, step] = fields(heap, range).map(|bound| heap.as_integer(bound).unwrap_or_default());
        let left = ((stop - &next + &step - step.signum()) / &step).max(Integer::ZERO);
        BigSpan { next, step, left }
    }

    pub(super) fn pass_over(&mut self, count: u64) {
        let count = Integer::from(count).min(self.left.clone());
        self.next += &count * &self.step;
        self.left -= count;
    }

    pub(super) fn take(&mut self, heap: &mut Heap) -> Option<Value> {
        let number = (!self.left.is_zero()).then(|| heap.integer(&self.next));
        self.pass_over(1);
        number
    }
}

/// How many numbers are left, or `None` if that is more than `u64::MAX`.
pub(super) fn length(heap: &Heap, range: Value) -> Option<u64> {
    Span::of(heap, range).map(|span| span.left).or_else(|| u64::try_from(BigSpan::of(heap, range).left).ok())
}

#[inline]
pub(super) fn forward(heap: &mut Heap, range: Value) -> Value {
    let bounds: [Value; 3] = fields(heap, range);
    Variety::Range.make(heap, &bounds)
}

pub(super) fn backward(heap: &mut Heap, range: Value) -> Value {
    let bounds = match Span::of(heap, range) {
        Some(Span { next: first, step, left }) => {
            [first + (left as i64 - 1) * step, first - step, -step].map(|bound| heap.int(bound))
        }
        None => {
            let BigSpan { next: first, step, left } = BigSpan::of(heap, range);
            [&first + (left - 1) * &step, first - &step, -step].map(|bound| heap.integer(&bound))
        }
    };
    Variety::Range.make(heap, &bounds)
}

#[inline]
pub(super) fn next(heap: &mut Heap, iterator: Value) -> Option<Value> {
    let [item, stop, step] = fields(heap, iterator);
    let following = match (item.as_small(), stop.as_small(), step.as_small()) {
        (Some(number), Some(stop), Some(step)) => {
            let is_inside = if step > 0 { number < stop } else { number > stop };
            is_inside.then(|| heap.int(number + step))
        }
        _ => following_big(heap, [item, stop, step]),
    }?;
    heap.set_field(iterator, 0, following);
    Some(item)
}

#[cold]
fn following_big(heap: &mut Heap, bounds: [Value; 3]) -> Option<Value> {
    let [number, stop, step] = bounds.map(|bound| heap.as_integer(bound).unwrap_or_default());
    let is_inside = if step > Integer::ZERO { number < stop } else { number > stop };
    is_inside.then(|| heap.integer(&(number + step)))
}
