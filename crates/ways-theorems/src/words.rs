//! Numbers and sums, written so that a reader can check them by hand.

use ways_math::Natural;
use ways_math::ops::BitTest;

/// Longer sums and products are cut short in the middle.
const MOST_TERMS: usize = 12;

/// A count, the theorem that gives it, and the arithmetic.
#[derive(Clone)]
pub struct Worked {
    pub ways: Natural,
    pub reason: String,
    pub sum: String,
}

impl Worked {
    pub fn new(ways: Natural, reason: impl Into<String>, sum: impl Into<String>) -> Worked {
        Worked { ways, reason: reason.into(), sum: sum.into() }
    }

    /// The arithmetic with its outcome.
    pub fn equation(&self) -> String {
        let ways = number(&self.ways);
        if self.sum.is_empty() || self.sum == ways { ways } else { format!("{} = {ways}", self.sum) }
    }

    pub fn line(&self) -> String {
        format!("  {}: {}", self.reason, self.equation())
    }
}

/// In full, or rounded if it is too long to read.
pub fn number(n: &Natural) -> String {
    let Some(dropped) = n.bit_len().checked_sub(133) else { return n.to_string() };
    let logarithm = (n >> dropped).to_f64().value().log10() + dropped as f64 * std::f64::consts::LOG10_2;
    let exponent = (logarithm + 1e-4).floor();
    format!("about {:.3}e{exponent}", 10_f64.powf(logarithm - exponent))
}

pub fn joined(terms: impl IntoIterator<Item = String>, between: &str) -> String {
    let mut terms: Vec<_> = terms.into_iter().collect();
    if terms.len() > MOST_TERMS {
        terms.splice(MOST_TERMS / 2..terms.len() - 2, ["...".to_owned()]);
    }
    terms.join(between)
}

/// A product of bases with their exponents, without the factors that are 1.
pub fn powers(powers: impl IntoIterator<Item = (u64, u64)>) -> String {
    let power =
        |(base, exponent)| if exponent == 1 { format!("{base}") } else { format!("{base}^{exponent}") };
    let product =
        joined(powers.into_iter().filter(|&(base, exponent)| base != 1 && exponent > 0).map(power), " * ");
    if product.is_empty() { "1".to_owned() } else { product }
}

/// Each different number, the greatest first, with how often it occurs.
pub fn repeats(numbers: impl IntoIterator<Item = usize>) -> Vec<(u64, u64)> {
    let mut repeats = std::collections::BTreeMap::new();
    numbers.into_iter().for_each(|number| *repeats.entry(number as u64).or_default() += 1);
    repeats.into_iter().rev().collect()
}

/// `n! / (a! * b! ...)` for the parts of `n`.
pub fn multinomial(parts: &[usize]) -> String {
    let below = repeats(parts.iter().copied().filter(|&part| part > 1));
    let factorial = |&(part, times): &(u64, u64)| {
        if times == 1 { format!("{part}!") } else { format!("{part}!^{times}") }
    };
    let n: usize = parts.iter().sum();
    match below.len() {
        0 => format!("{n}!"),
        1 => format!("{n}! / {}", factorial(&below[0])),
        _ => format!("{n}! / ({})", joined(below.iter().map(factorial), " * ")),
    }
}
