//! Writes a formula as a Python expression: multiplied out, or with its plain factors taken apart.

use super::{Formula, Polynomial};
use crate::Integer;
use crate::exact::small_gcd;
use crate::ops::UnsignedAbs;

/// The largest number in a factor such as `(2*p - 1)` that is looked for.
const SMALL: i64 = 12;

impl Polynomial {
    /// The factors `a x + b` with `a` up to one bound and `b` up to another, each with its power, and what is left.
    pub fn small_factors(&self, most_a: i64, most_b: i64) -> (Vec<([i64; 2], usize)>, Polynomial) {
        let (mut factors, mut rest) = (Vec::new(), self.clone());
        let constants = || (0..=most_b).flat_map(|b| [-b, b]).skip(1);
        for (a, b) in (1..=most_a).flat_map(|a| constants().map(move |b| (a, b))) {
            let mut power = 0;
            while rest.degree() > 0
                && small_gcd(a as u64, b.unsigned_abs()) == 1
                && let Some(quotient) = rest.divided_by(&Polynomial::new([b, a]))
            {
                (rest, power) = (quotient, power + 1);
            }
            factors.extend((power > 0).then_some(([b, a], power)));
        }
        (factors, rest)
    }

    /// Its terms, the highest first, but `1 - p` rather than `-p + 1`.
    fn text(&self, letter: &str) -> String {
        let mut terms: Vec<_> =
            self.coefficients().iter().enumerate().filter(|(_, it)| !it.is_zero()).collect();
        if !matches!(terms[..], [(0, a), (_, b)] if *a > Integer::ZERO && *b < Integer::ZERO) {
            terms.reverse();
        }
        let mut text = String::new();
        for (power, coefficient) in terms {
            let signs = if text.is_empty() { ["", "-"] } else { [" + ", " - "] };
            text += signs[usize::from(*coefficient < Integer::ZERO)];
            text += &match (coefficient.unsigned_abs(), power) {
                (size, 0) => size.to_string(),
                (size, _) if size.is_one() => raised(letter, power),
                (size, _) => format!("{size}*{}", raised(letter, power)),
            };
        }
        if text.is_empty() { "0".to_owned() } else { text }
    }

    /// A number, and the other factors with their powers. Those of one power may have factors of their own.
    fn factors(&self) -> (Integer, Vec<(Polynomial, usize)>) {
        let (mut number, primitive) = self.split_content();
        let (small, mut rest) = primitive.small_factors(SMALL, SMALL);
        let mut factors = Vec::new();
        for ([b, a], power) in small {
            // Each is made positive from 0 to 1, where that can be.
            let sign = if a + b <= 0 { -1 } else { 1 };
            number *= Integer::from(sign).pow(power);
            factors.push((Polynomial::new([sign * b, sign * a]), power));
        }
        let mut power = 1;
        while rest.degree() > 0 {
            let distinct = rest.without_repeats();
            rest = rest.over(&distinct);
            let own = distinct.over(&distinct.common_factor(&rest));
            factors.extend((own.degree() > 0).then_some((own, power)));
            power += 1;
        }
        (number, factors)
    }
}

fn raised(base: &str, power: usize) -> String {
    if power == 1 { base.to_owned() } else { format!("{base}**{power}") }
}

fn bracketed(text: String) -> String {
    if text.contains(' ') { format!("({text})") } else { text }
}

fn product(number: &Integer, factors: &[(Polynomial, usize)], letter: &str) -> Vec<String> {
    let size = number.unsigned_abs();
    let size = (!size.is_one() || factors.is_empty()).then(|| size.to_string());
    size.into_iter()
        .chain(factors.iter().map(|(it, power)| raised(&bracketed(it.text(letter)), *power)))
        .collect()
}

impl Formula {
    /// Such as `p**2/(2*p**2 - 2*p + 1)`.
    pub fn text(&self, letter: &str) -> String {
        // `1/(1 - p)` reads better than `-1/(p - 1)`.
        let is_turned =
            self.denominator().iter().find(|it| !it.is_zero()).is_some_and(|it| *it < Integer::ZERO);
        let text =
            |part: &Polynomial| if is_turned { part.negated().text(letter) } else { part.text(letter) };
        let (above, below) = (text(&self.above), text(&self.below));
        match below.replace("**", "").contains([' ', '*']) {
            _ if self.below.is_one() => above,
            true => format!("{}/({below})", bracketed(above)),
            false => format!("{}/{below}", bracketed(above)),
        }
    }

    /// Such as `4*p**4*(1 - p)`. It takes out repeated factors and small linear ones, and may leave others together.
    pub fn factored(&self, letter: &str) -> String {
        let ((a, above), (b, below)) = (self.above.factors(), self.below.factors());
        let sign = if &a * &b < Integer::ZERO { "-" } else { "" };
        let above = product(&a, &above, letter).join("*");
        match &product(&b, &below, letter)[..] {
            _ if self.below.is_one() => format!("{sign}{above}"),
            [only] => format!("{sign}{above}/{only}"),
            several => format!("{sign}{above}/({})", several.join("*")),
        }
    }
}
