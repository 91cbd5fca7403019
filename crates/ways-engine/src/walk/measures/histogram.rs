//! The weights of evenly spaced totals, side by side in one array and over one denominator.
//!
//! Every weight has the same number of words, enough for their sum. So no addition carries from one weight into
//! the next, and rolling one more die is six additions of very long integers.

use std::ops::RangeInclusive;

use hashbrown::HashMap;
use ways_math::Natural;
use ways_math::Word;
use ways_math::ops::Gcd;

use super::Extent;
use crate::numbers::{Amount, Weight, common_denominator};

/// A histogram gives way to a map when it would span this many totals for each one that occurs.
const MOST_SPARSE: usize = 16;

#[derive(Clone)]
pub struct Histogram {
    /// The least total, how many it spans, and the step between them. One that does not occur has the weight 0.
    first: i64,
    len: usize,
    step: u64,
    /// For each total, a numerator of `width` words. They start after `room` unused ones.
    words: Vec<Word>,
    width: usize,
    room: usize,
    sum: Natural,
    denominator: Natural,
    /// Whether the weights are probabilities, which a denominator of 1 does not tell.
    has_odds: bool,
    /// The span up to which it is known not to be too sparse.
    trusted: usize,
}

impl Default for Histogram {
    fn default() -> Histogram {
        let (words, sum, denominator) = (Vec::new(), Natural::ZERO, Natural::ONE);
        Histogram {
            first: 0,
            len: 0,
            step: 0,
            words,
            width: 1,
            room: 0,
            sum,
            denominator,
            has_odds: false,
            trusted: 0,
        }
    }
}

impl Histogram {
    /// `None` unless the totals are small integers that lie few steps apart.
    pub fn of(weights: &HashMap<Amount, Weight>) -> Option<Histogram> {
        let small = weights.iter().map(|(total, weight)| match total {
            Amount::Small(total) => Some((*total, weight)),
            Amount::Large(_) => None,
        });
        let mut rows = small.collect::<Option<Vec<_>>>()?;
        rows.sort_unstable_by_key(|&(total, _)| total);
        let trusted = MOST_SPARSE / 4 * rows.len();
        let step = rows.iter().fold(0, |step, row| common_step(step, row.0.abs_diff(rows[0].0)));
        if rows.last()?.0.abs_diff(rows[0].0).checked_div(step)? >= trusted as u64 {
            return None;
        }
        let mut histogram = Histogram { trusted, step, ..Histogram::default() };
        rows.into_iter().all(|(total, weight)| histogram.add_one(total, weight, None)).then_some(histogram)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    fn total_at(&self, place: usize) -> i64 {
        self.first.wrapping_add_unsigned(place as u64 * self.step)
    }

    fn steps_to(&self, total: i64) -> usize {
        let distance = total.abs_diff(self.first);
        (if self.step == 1 { distance } else { distance / self.step }) as usize
    }

    fn used(&self) -> &[Word] {
        &self.words[self.room * self.width..]
    }

    fn numerators(&self) -> impl DoubleEndedIterator<Item = (usize, &[Word])> {
        self.used()
            .chunks_exact(self.width)
            .enumerate()
            .filter(|(_, words)| words.iter().any(|&word| word != 0))
    }

    fn weight_of(&self, numerator: Natural) -> Weight {
        if self.has_odds {
            Weight::ratio(numerator, self.denominator.clone())
        } else {
            Weight::Whole(numerator)
        }
    }

    pub fn totals(&self) -> impl Iterator<Item = (Amount, Weight)> {
        self.numerators().map(|(place, words)| {
            (Amount::Small(self.total_at(place)), self.weight_of(Natural::from_words(words)))
        })
    }

    pub fn extent(&self) -> Option<Extent> {
        let (first, last) = (self.numerators().next()?.0, self.numerators().next_back()?.0);
        Some(Extent { least: self.total_at(first), greatest: self.total_at(last), worth: last - first + 1 })
    }

    /// `None` if none of these totals occurs.
    pub fn within(&self, totals: RangeInclusive<i64>) -> Option<Histogram> {
        let mut inside =
            self.numerators().map(|it| it.0).filter(|&place| totals.contains(&self.total_at(place)));
        let first = inside.next()?;
        let len = inside.next_back().unwrap_or(first) - first + 1;
        let numerators = self.used()[first * self.width..][..len * self.width].chunks_exact(self.width);
        let mut sum = vec![0; self.width];
        numerators.clone().for_each(|numerator| add_words(&mut sum, numerator));
        let sum = Natural::from_words(&sum);
        let (width, denominator) = (sum.as_words().len(), self.denominator.clone());
        let mut words = Vec::with_capacity(len * width);
        numerators.for_each(|numerator| words.extend(numerator[..width].iter().copied()));
        Some(Histogram { first: self.total_at(first), len, words, width, room: 0, sum, denominator, ..*self })
    }

    /// That of all its totals together.
    pub fn weight(&self) -> Weight {
        self.weight_of(self.sum.clone())
    }

    pub fn bytes(&self) -> usize {
        size_of::<Histogram>() + size_of::<Word>() * self.words.capacity()
    }

    pub fn grain(&self) -> usize {
        self.denominator.as_words().len()
    }

    pub fn reduce(&mut self) {
        let mut common = self.denominator.clone();
        for (_, words) in self.numerators() {
            common = common.gcd(Natural::from_words(words));
            if common.is_one() {
                return;
            }
        }
        self.sum /= &common;
        self.denominator /= &common;
        let width = self.sum.as_words().len();
        let mut words = vec![0; self.len * width];
        for (place, numerator) in self.numerators() {
            add_words(
                &mut words[place * width..][..width],
                (Natural::from_words(numerator) / &common).as_words(),
            );
        }
        (self.words, self.width, self.room) = (words, width, 0);
    }

    /// Says whether it could. If not, the totals would be too sparse, and no weight has changed.
    pub fn add_one(&mut self, total: i64, weight: &Weight, factor: Option<&Weight>) -> bool {
        if !self.takes_in([total; 2], 0, || 1) {
            return false;
        }
        self.has_odds |= matches!(weight, Weight::Ratio(_));
        let (numerator, times) = (weight.parts().0, self.make_way(weight.parts(), factor));
        self.cover(total, 1);
        let width = self.width;
        add_product(&mut self.words_from(total)[..width], numerator.as_words(), times.as_words());
        true
    }

    /// Adds another, with `by` added to each of its totals. Says whether it could.
    pub fn add(&mut self, other: &Histogram, factor: Option<&Weight>, by: i64) -> bool {
        self.trusted = self.trusted.max(other.trusted);
        let ends = [other.first, other.total_at(other.len - 1)].map(|end| end.checked_add(by));
        let [Some(first), Some(last)] = ends else { return false };
        if !self.takes_in([first, last], other.step, || other.numerators().count()) {
            return false;
        }
        self.has_odds |= other.has_odds;
        let times = self.make_way((&other.sum, &other.denominator), factor);
        let stride = if other.step == self.step { 1 } else { (other.step / self.step) as usize };
        let (width, len) = (self.width, (other.len - 1) * stride + 1);
        self.cover(first, len);
        let own = &mut self.words_from(first)[..len * width];
        if width == other.width && stride == 1 {
            add_product(own, other.used(), times.as_words());
        } else {
            for (own, numerator) in
                own.chunks_exact_mut(width).step_by(stride).zip(other.used().chunks_exact(other.width))
            {
                add_product(own, numerator, times.as_words());
            }
        }
        true
    }

    fn words_from(&mut self, total: i64) -> &mut [Word] {
        let start = (self.room + self.steps_to(total)) * self.width;
        &mut self.words[start..]
    }

    /// Whether it stays dense enough with these totals, of which `occurring` have a weight. If so, its step then suits them.
    fn takes_in(&mut self, [first, last]: [i64; 2], step: u64, occurring: impl Fn() -> usize) -> bool {
        let [own_first, own_last] = match self.len {
            0 => [first, last],
            len => [self.first, self.total_at(len - 1)],
        };
        let step = [step, first.abs_diff(own_first)].into_iter().fold(self.step, common_step);
        let distance = last.max(own_last).abs_diff(first.min(own_first));
        let steps = if step == 1 { distance } else { distance / step };
        if steps >= self.trusted as u64 {
            self.trusted = MOST_SPARSE * (self.numerators().count() + occurring());
            // The margin keeps the next count far off.
            if steps >= self.trusted as u64 / 2 {
                return false;
            }
        }
        if step != self.step {
            self.refine(step);
        }
        true
    }

    /// The new step divides the old.
    fn refine(&mut self, step: u64) {
        if self.len > 0 {
            let (stride, width) = ((self.step / step) as usize, self.width);
            let len = (self.len - 1) * stride + 1;
            let mut words = vec![0; len * width];
            for (own, numerator) in
                words.chunks_exact_mut(width).step_by(stride).zip(self.used().chunks(width))
            {
                own.copy_from_slice(numerator);
            }
            (self.words, self.len, self.room) = (words, len, 0);
        }
        self.step = step;
    }

    /// Gets ready for weights that add up to a fraction, and gives what to multiply their numerators by.
    fn make_way(&mut self, (above, below): (&Natural, &Natural), factor: Option<&Weight>) -> Natural {
        self.has_odds |= matches!(factor, Some(Weight::Ratio(_)));
        let (times, over) = Weight::parts_of(factor);
        let (own, times) = match common_denominator(&mut self.denominator, below, over) {
            Some((own, other)) => (own, other * times),
            None => (Natural::ONE, times.clone()),
        };
        self.sum *= &own;
        self.sum += above * &times;
        let width = self.sum.as_words().len();
        if self.len > 0 && (width > self.width || !own.is_one()) {
            let mut words = vec![0; self.len * width];
            for (wider, numerator) in words.chunks_exact_mut(width).zip(self.used().chunks_exact(self.width))
            {
                add_product(wider, numerator, own.as_words());
            }
            (self.words, self.room) = (words, 0);
        }
        self.width = width;
        times
    }

    fn cover(&mut self, first: i64, len: usize) {
        if self.len == 0 {
            self.first = first;
            // Its neighbours are likely to follow.
            self.words.reserve_exact((len + len / 8 + 2) * self.width);
        } else if first < self.first {
            let missing = self.steps_to(first);
            if missing > self.room {
                let more = missing + self.len / 8;
                self.words.splice(..0, std::iter::repeat_n(0, more * self.width));
                self.room += more;
            }
            (self.first, self.len, self.room) = (first, self.len + missing, self.room - missing);
        }
        self.len = self.len.max(self.steps_to(first) + len);
        self.words.resize((self.room + self.len) * self.width, 0);
    }
}

/// The greatest that divides both. Every step divides 0.
fn common_step(step: u64, other: u64) -> u64 {
    if step == 1 || other == 0 { step } else { step.gcd(other) }
}

/// Adds `number * times`. The result must fit.
fn add_product(sum: &mut [Word], number: &[Word], times: &[Word]) {
    if times == [1] {
        return add_words(sum, number);
    }
    for (shift, &times) in times.iter().enumerate() {
        let (sum, mut carry) = (&mut sum[shift..], 0);
        for (sum, &word) in sum.iter_mut().zip(number) {
            (*sum, carry) = word.carrying_mul_add(times, *sum, carry);
        }
        add_carry(sum.get_mut(number.len()..).unwrap_or_default(), carry);
    }
}

fn add_words(sum: &mut [Word], number: &[Word]) {
    let (low, high) = sum.split_at_mut(number.len());
    let ((blocks, rest), (number_blocks, number_rest)) = (low.as_chunks_mut::<8>(), number.as_chunks::<8>());
    let mut carry = false;
    // Within a block, the carry stays in the processor's flag.
    for (block, number) in blocks.iter_mut().zip(number_blocks) {
        for place in 0..8 {
            (block[place], carry) = block[place].carrying_add(number[place], carry);
        }
    }
    for (sum, &word) in rest.iter_mut().zip(number_rest) {
        (*sum, carry) = sum.carrying_add(word, carry);
    }
    add_carry(high, carry.into());
}

#[inline]
fn add_carry(sum: &mut [Word], mut carry: Word) {
    for word in sum {
        let has_overflowed;
        (*word, has_overflowed) = word.overflowing_add(carry);
        if !has_overflowed {
            return;
        }
        carry = 1;
    }
}
