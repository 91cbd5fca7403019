//! Floats as text. `ryu` and `std` find the digits, and this file lays them out as Python does.

use std::fmt::Write;
use std::iter::repeat_n;

/// No float has more digits than this, so any further ones are zeros. Rust refuses a huge precision.
const MOST_DIGITS: usize = 1100;

#[derive(Clone, Copy)]
pub(super) enum Notation {
    /// The fewest digits that read back as the same float.
    Shortest,
    /// `f`, with so many decimals.
    Fixed(usize),
    /// `e`, with so many decimals.
    Scientific(usize),
    /// `g`, with so many significant digits.
    General(usize),
    /// As `General`, but never looking like an integer: what `{x:.3}` gives.
    Rounded(usize),
}

/// Significant digits without trailing zeros, and how many of them stand before the point.
struct Digits {
    digits: String,
    point: i64,
}

impl Digits {
    /// Reads `12.50` or `1.25e1`.
    fn parse(text: &str) -> Digits {
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all = [whole, decimals].concat();
        let significant = all.trim_start_matches('0');
        if significant.is_empty() {
            return Digits { digits: "0".into(), point: 1 };
        }
        let point = significant.len() as i64 - decimals.len() as i64 + exponent.parse().unwrap_or(0);
        Digits { digits: significant.trim_end_matches('0').into(), point }
    }

    fn rounded(x: f64, count: usize) -> Digits {
        Digits::parse(&format!("{x:.*e}", (count - 1).min(MOST_DIGITS)))
    }

    fn write_plain(&self, point: i64, least_decimals: usize, force_point: bool, out: &mut String) {
        let whole_length = point.max(0) as usize;
        let (whole, decimals) = self.digits.split_at(whole_length.min(self.digits.len()));
        out.push_str(whole);
        out.extend(repeat_n('0', whole_length.max(1) - whole.len()));
        if force_point || least_decimals > 0 || !decimals.is_empty() {
            out.push('.');
        }
        let leading_zeros = (-point).max(0) as usize;
        out.extend(repeat_n('0', leading_zeros));
        out.push_str(decimals);
        out.extend(repeat_n('0', least_decimals.saturating_sub(leading_zeros + decimals.len())));
    }

    fn write_scientific(&self, least_decimals: usize, force_point: bool, out: &mut String) {
        self.write_plain(1, least_decimals, force_point, out);
        let _ = write!(out, "e{:+03}", self.point - 1);
    }
}

/// Writes `x` without its sign. `alternate` is the `#` of a format, which keeps the point and the zeros.
pub(super) fn write_magnitude(x: f64, notation: Notation, alternate: bool, out: &mut String) {
    let x = x.abs();
    if !x.is_finite() {
        return out.push_str(if x.is_nan() { "nan" } else { "inf" });
    }
    match notation {
        Notation::Shortest => {
            let digits = Digits::parse(ryu::Buffer::new().format_finite(x));
            match digits.point {
                -3..=16 => digits.write_plain(digits.point, 1, alternate, out),
                _ => digits.write_scientific(0, alternate, out),
            }
        }
        Notation::Fixed(decimals) => {
            let digits = Digits::parse(&format!("{x:.*}", decimals.min(MOST_DIGITS)));
            digits.write_plain(digits.point, decimals, alternate, out);
        }
        Notation::Scientific(decimals) => {
            Digits::rounded(x, decimals + 1).write_scientific(decimals, alternate, out);
        }
        Notation::General(count) | Notation::Rounded(count) => {
            let count = count.max(1);
            let least_decimals = i64::from(matches!(notation, Notation::Rounded(_)));
            let digits = Digits::rounded(x, count);
            let kept = if alternate { count } else { 1 };
            if (-3..=count as i64 - least_decimals).contains(&digits.point) {
                let decimals = if alternate { count as i64 - digits.point } else { least_decimals };
                digits.write_plain(digits.point, decimals as usize, alternate, out);
            } else {
                digits.write_scientific(kept - 1, alternate, out);
            }
        }
    }
}

pub(super) fn is_negative(x: f64) -> bool {
    x.is_sign_negative() && !x.is_nan()
}

#[cfg(test)]
mod tests {
    use super::Notation::*;
    use super::*;

    #[test]
    fn each_notation_changes_form_where_python_does() {
        let cases = [
            (1e15, Shortest, "1000000000000000.0"),
            (1e16, Shortest, "1e+16"),
            (0.0001, Shortest, "0.0001"),
            (0.000015, Shortest, "1.5e-05"),
            (2.5, Fixed(0), "2"),
            (0.001, Fixed(2), "0.00"),
            (99.99, Scientific(1), "1.0e+02"),
            (123.0, General(3), "123"),
            (123.0, Rounded(3), "1.23e+02"),
            (12.0, Rounded(3), "12.0"),
        ];
        for (x, notation, expected) in cases {
            let mut out = String::new();
            write_magnitude(x, notation, false, &mut out);
            assert_eq!(out, expected);
        }
    }
}
