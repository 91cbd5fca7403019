//! An answer from random runs.

use std::fmt;

/// How an estimate is made. Start from `Trials::default()`, since there may come more.
#[derive(Clone, Copy, Debug)]
pub struct Trials {
    pub runs: u64,
    pub seed: u64,
}

impl Default for Trials {
    fn default() -> Trials {
        Trials { runs: 1_000_000, seed: 0 }
    }
}

/// A number, and how far from it the true one is at most, about 95 times in 100.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub margin: f64,
}

/// An answer that rests on random runs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimated<T> {
    pub answer: T,
    pub runs: u64,
    /// How many of the runs were ways.
    pub ways: u64,
    /// What else its reader should know.
    pub caveats: Vec<String>,
}

/// `about 0.49324 +- 0.00098`. The margin has two digits, and is rounded up.
impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Estimate { value, margin } = *self;
        if !margin.is_normal() {
            return write!(f, "about {value} +- 0");
        }
        let place = margin.log10().floor() as i32 - 1;
        let unit = 10_f64.powi(place);
        // Adding 0 turns -0 into 0.
        let (value, margin) = ((value / unit).round() * unit + 0.0, (margin / unit).ceil() * unit);
        if (-12..=6).contains(&place) {
            let decimals = (-place).max(0) as usize;
            return write!(f, "about {value:.decimals$} +- {margin:.decimals$}");
        }
        let digits = (value.abs().max(margin).log10().floor() as i32 - place).clamp(0, 16) as usize;
        write!(f, "about {value:.digits$e} +- {margin:.1e}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_margin_says_how_many_digits_are_shown() {
        let shown = |value, margin| Estimate { value, margin }.to_string();
        assert_eq!(shown(0.493241, 0.000973), "about 0.49324 +- 0.00098");
        assert_eq!(shown(-1e-9, 3.84e-6), "about 0.0000000 +- 0.0000039");
        assert_eq!(shown(27182.8, 310.2), "about 27180 +- 320");
        assert_eq!(shown(8.0658e67, 1.23e65), "about 8.066e67 +- 1.3e65");
    }
}
