//! Places exact numbers of any size along an axis, and picks round numbers to mark it with.
//!
//! A count may have a million digits, which no float holds. So numbers are shrunk while they are still exact.

use ways_engine::{Integer, Natural, Rational};

/// How many marks an axis aims for.
const MARKS: f64 = 6.0;

pub struct Axis {
    scale: Scale,
    /// The ends, in the scale's own units.
    low: f64,
    high: f64,
    step: f64,
}

enum Scale {
    /// A number stands at `(number - origin) / 10^exponent`.
    Even {
        origin: Rational,
        exponent: isize,
    },
    Logarithmic,
}

impl Axis {
    /// An axis that starts and ends at a mark, and includes zero. If it `may_compress`, it is logarithmic
    /// where the numbers are all positive and differ by more than a factor of a thousand.
    pub fn for_heights(numbers: &[&Rational], may_compress: bool) -> Axis {
        let (least, most) = extremes(numbers);
        let mut axis = if may_compress && least > Rational::ZERO && log10(&most) - log10(&least) > 3.0 {
            let (low, high) = (log10(&least), log10(&most));
            Axis { scale: Scale::Logarithmic, low, high, step: round_step(high - low).max(1.0) }
        } else {
            Axis::even(least.min(Rational::ZERO), most.max(Rational::ZERO), numbers)
        };
        axis.low = (axis.low / axis.step + 1e-9).floor() * axis.step;
        axis.high = ((axis.high / axis.step - 1e-9).ceil() * axis.step).max(axis.low + axis.step);
        axis
    }

    /// An axis that just holds the numbers, with `margin` to spare at each end.
    pub fn for_places(numbers: &[&Rational], margin: &Rational) -> Axis {
        let (least, most) = extremes(numbers);
        Axis::even(least - margin, most + margin, numbers)
    }

    fn even(least: Rational, most: Rational, numbers: &[&Rational]) -> Axis {
        let span = &most - &least;
        let mut exponent = if span.is_zero() { 0 } else { log10(&span).floor() as isize - 1 };
        if numbers.iter().all(|number| number.denominator().is_one()) {
            exponent = exponent.max(0);
        }
        let coarse = power_of_ten(exponent + 3);
        let origin = Rational::from((&least / &coarse).trunc()) * coarse;
        let mut axis = Axis { scale: Scale::Even { origin, exponent }, low: 0.0, high: 1.0, step: 1.0 };
        (axis.low, axis.high) = (axis.units(&least), axis.units(&most));
        axis.step = round_step(axis.high - axis.low).max(1.0);
        axis
    }

    fn units(&self, number: &Rational) -> f64 {
        match &self.scale {
            Scale::Even { origin, exponent } => {
                ((number - origin) / power_of_ten(*exponent)).to_f64().value()
            }
            Scale::Logarithmic => log10(number),
        }
    }

    /// How far along a number lies, from 0 to 1.
    pub fn share(&self, number: &Rational) -> f64 {
        self.share_of_units(self.units(number))
    }

    fn share_of_units(&self, units: f64) -> f64 {
        if self.high > self.low { (units - self.low) / (self.high - self.low) } else { 0.5 }
    }

    /// Marks every unit, if there are no more than `most` of them.
    pub fn refined(mut self, most: f64) -> Axis {
        if self.high - self.low <= most {
            self.step = 1.0;
        }
        self
    }

    /// How far along each mark lies, and its text.
    pub fn marks(&self) -> Vec<(f64, String)> {
        let (first, last) = ((self.low / self.step - 1e-9).ceil(), (self.high / self.step + 1e-9).floor());
        let mark = |index: i64| {
            let units = index * self.step as i64;
            let text = match &self.scale {
                Scale::Even { origin, exponent } => {
                    decimal((origin / power_of_ten(*exponent)).trunc() + Integer::from(units), *exponent)
                }
                Scale::Logarithmic if units == 0 => "1".to_owned(),
                Scale::Logarithmic => raised(units as isize),
            };
            (self.share_of_units(units as f64), text)
        };
        (first as i64..=last as i64).map(mark).collect()
    }
}

fn extremes(numbers: &[&Rational]) -> (Rational, Rational) {
    let own = |number: Option<&&Rational>| number.map_or(Rational::ZERO, |&number| number.clone());
    (own(numbers.iter().min()), own(numbers.iter().max()))
}

/// 1, 2 or 5 times a power of ten.
fn round_step(span: f64) -> f64 {
    let rough = (span / MARKS).max(1.0);
    let power = 10_f64.powi(rough.log10().floor() as i32);
    [1.0, 2.0, 5.0].map(|times| times * power).into_iter().find(|&step| step >= rough).unwrap_or(10.0 * power)
}

fn power_of_ten(exponent: isize) -> Rational {
    let power = Rational::from(Natural::from(10_u8).pow(exponent.unsigned_abs()));
    if exponent < 0 { Rational::ONE / power } else { power }
}

/// Of a positive number.
fn log10(number: &Rational) -> f64 {
    let of_whole = |whole: &Natural| {
        let spare = (8 * whole.to_le_bytes().len()).saturating_sub(64);
        (whole >> spare).to_f64().value().log10() + spare as f64 * 2_f64.log10()
    };
    of_whole(&number.numerator().clone().into_parts().1) - of_whole(number.denominator())
}

/// `whole` times a power of ten: written out if that is short, and else as in `2.5×10⁴⁰`.
fn decimal(whole: Integer, exponent: isize) -> String {
    let text = whole.to_string();
    let (sign, digits) = text.strip_prefix('-').map_or(("", &*text), |digits| ("−", digits));
    let figures = digits.trim_end_matches('0');
    let before_point = digits.len() as isize + exponent;
    let zeros = |how_many: isize| "0".repeat(how_many.max(0) as usize);
    let pointed = |place: usize| match figures.split_at(place) {
        (all, "") => all.to_owned(),
        (left, right) => format!("{left}.{right}"),
    };
    let size = match before_point {
        _ if figures.is_empty() => "0".to_owned(),
        -4..=0 => format!("0.{}{figures}", zeros(-before_point)),
        1..=7 => {
            pointed(figures.len().min(before_point as usize)) + &zeros(before_point - figures.len() as isize)
        }
        _ if exponent == 0 => digits.to_owned(),
        _ => format!("{}×{}", pointed(1), raised(before_point - 1)),
    };
    format!("{sign}{size}")
}

fn raised(exponent: isize) -> String {
    let small = |c: char| c.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize));
    "10".chars().chain(exponent.to_string().chars().map(|c| small(c).unwrap_or('⁻'))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbers(texts: &str) -> Vec<Rational> {
        texts.split(' ').map(|text| text.parse().unwrap()).collect()
    }

    fn marks(axis: &Axis) -> String {
        axis.marks().into_iter().map(|(_, text)| text).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn marks_are_round_numbers() {
        let heights =
            |texts: &str| marks(&Axis::for_heights(&numbers(texts).iter().collect::<Vec<_>>(), true));
        assert_eq!(heights("1 2 16 768"), "0 200 400 600 800");
        assert_eq!(heights("0"), "0 1");
        assert_eq!(heights("1 3"), "0 1 2 3");
        assert_eq!(heights("-7 12"), "−10 −5 0 5 10 15");
        assert_eq!(heights("1/36 1/6"), "0 0.05 0.1 0.15 0.2");
        assert_eq!(heights("1 292864"), "1 10¹ 10² 10³ 10⁴ 10⁵ 10⁶");
        assert_eq!(
            heights(&format!("0 25{}", "0".repeat(999))),
            "0 5×10⁹⁹⁹ 1×10¹⁰⁰⁰ 1.5×10¹⁰⁰⁰ 2×10¹⁰⁰⁰ 2.5×10¹⁰⁰⁰"
        );
    }

    #[test]
    fn close_neighbours_far_from_zero_stay_apart() {
        let all = numbers("100000000000000000001 100000000000000000003");
        let axis = Axis::for_places(&all.iter().collect::<Vec<_>>(), &Rational::ZERO);
        assert_eq!([axis.share(&all[0]), axis.share(&all[1])], [0.0, 1.0]);
        assert_eq!(axis.marks()[1], (0.5, "100000000000000000002".to_owned()));
    }

    #[test]
    fn a_number_stands_at_its_own_mark() {
        for texts in ["-1234 -1200", "1/1000 3/700", "-5/2 7/3", "999 1001", "3 98765"] {
            let all = numbers(texts);
            let axis = Axis::for_places(&all.iter().collect::<Vec<_>>(), &Rational::ZERO);
            assert!(axis.marks().len() > 1, "{texts}");
            for (share, text) in axis.marks() {
                let number = Rational::try_from(text.replace('−', "-").parse::<f64>().unwrap()).unwrap();
                assert!((axis.share(&number) - share).abs() < 1e-9, "{text} among {texts}");
            }
        }
    }
}
