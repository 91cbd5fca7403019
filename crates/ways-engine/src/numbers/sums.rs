//! A weighted mean of random numbers, and its 95% interval.
//!
//! The usual interval, 1.96 standard errors to each side, fails where a few runs decide the mean: with no hit at all it
//! has no width. So this is the far end of Wilson's interval for a coin, carried over to any numbers. It allows for
//! about four more runs like the farthest one that was seen, and with many runs comes to the usual one.

use crate::answers::Estimate;

/// 97.5% of a normal distribution is below so many standard deviations.
const Z: f64 = 1.959964;

#[derive(Clone, Copy, Debug, Default)]
pub struct Sums {
    /// Numbers are summed as their distance from this, so that a large mean does not drown their spread.
    centre: f64,
    /// The sum of the weights, and of weight times distance.
    first: [f64; 2],
    /// The sum of the squared weights, times the powers 0, 1 and 2 of the distance.
    second: [f64; 3],
    least: f64,
    greatest: f64,
    heaviest: f64,
}

impl Sums {
    #[inline]
    pub fn add(&mut self, number: f64, weight: f64) {
        if self.heaviest == 0.0 {
            (self.centre, self.least, self.greatest) = (number, number, number);
        }
        let moment = weight * (number - self.centre);
        self.first = [self.first[0] + weight, self.first[1] + moment];
        self.second = [
            self.second[0] + weight * weight,
            self.second[1] + weight * moment,
            self.second[2] + moment * moment,
        ];
        (self.least, self.greatest) = (self.least.min(number), self.greatest.max(number));
        self.heaviest = self.heaviest.max(weight);
    }

    /// So many zeros, each of weight 1.
    pub fn zeros(count: u64) -> Sums {
        let count = count as f64;
        Sums { first: [count, 0.0], second: [count, 0.0, 0.0], heaviest: count.min(1.0), ..Sums::default() }
    }

    fn around(self, centre: f64) -> Sums {
        let (shift, [a, b], [c, d, e]) = (self.centre - centre, self.first, self.second);
        Sums {
            centre,
            first: [a, b + shift * a],
            second: [c, d + shift * c, e + shift * (2.0 * d + shift * c)],
            ..self
        }
    }

    pub fn merge(&mut self, other: Sums) {
        if self.heaviest == 0.0 {
            *self = other;
        } else if other.heaviest > 0.0 {
            let other = other.around(self.centre);
            self.first
                .iter_mut()
                .zip(other.first)
                .chain(self.second.iter_mut().zip(other.second))
                .for_each(|(sum, term)| *sum += term);
            (self.least, self.greatest) = (self.least.min(other.least), self.greatest.max(other.greatest));
            self.heaviest = self.heaviest.max(other.heaviest);
        }
    }

    pub fn are_all_equal(&self) -> bool {
        self.least == self.greatest
    }

    /// How far a number that no run gave is taken to be from the mean.
    pub fn reach(&self) -> f64 {
        let mean = self.mean();
        if self.are_all_equal() { mean.abs().max(1.0) } else { (self.greatest - mean).max(mean - self.least) }
    }

    fn mean(&self) -> f64 {
        self.centre + self.first[1] / self.first[0]
    }

    /// The share of all the weight that the heaviest number has.
    pub fn heaviest_share(&self) -> f64 {
        self.heaviest / self.first[0]
    }

    /// There must have been a number.
    pub fn estimate(&self) -> Estimate {
        let value = self.mean();
        let variance = self.around(value).second[2].max(0.0) / self.first[0].powi(2);
        let unseen = Z * Z / 2.0 * self.heaviest_share() * self.reach();
        Estimate { value, margin: unseen + (Z * variance.sqrt()).hypot(unseen) }
    }
}
