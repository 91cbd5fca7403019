//! The gamma function by Lanczos's approximation, with 13 terms.
//!
//! CPython does not leave it to the C library. Its rounding errors show in the last digits, so the parameters and
//! the order of the operations here have to be the same. A pole gives NaN.

use std::f64::consts::PI;

const G: f64 = 6.024_680_040_776_73;

/// The series as a ratio of two polynomials, from the constant terms up. The denominator is x(x + 1)...(x + 11).
const SERIES: [(f64, f64); 13] = [
    (23531376880.41076, 0.0),
    (42919803642.6491, 39916800.0),
    (35711959237.35567, 120543840.0),
    (17921034426.03721, 150917976.0),
    (6039542586.352028, 105258076.0),
    (1439720407.3117216, 45995730.0),
    (248874557.86205417, 13339535.0),
    (31426415.585400194, 2637558.0),
    (2876370.6289353725, 357423.0),
    (186056.26539522348, 32670.0),
    (8071.672002365816, 1925.0),
    (210.82427775157936, 66.0),
    (2.5066282746310002, 1.0),
];

/// Below this, the function is 1 / x.
const TINY: f64 = 1e-20;

fn series(x: f64) -> f64 {
    let (above, below) = if x < 5.0 {
        SERIES.iter().rfold((0.0, 0.0), |(above, below), (a, b)| (above * x + a, below * x + b))
    } else {
        SERIES.iter().fold((0.0, 0.0), |(above, below), (a, b)| (above / x + a, below / x + b))
    };
    above / below
}

/// sin(πx) for a positive x, taken from the nearest multiple of a half.
fn sine_of_half_turns(x: f64) -> f64 {
    let x = x % 2.0;
    match (2.0 * x).round() as u8 {
        0 => (PI * x).sin(),
        1 => (PI * (x - 0.5)).cos(),
        2 => (PI * (1.0 - x)).sin(),
        3 => -(PI * (x - 1.5)).cos(),
        _ => (PI * (x - 2.0)).sin(),
    }
}

pub(super) fn gamma(x: f64) -> f64 {
    let (size, is_whole) = (x.abs(), x == x.floor());
    if x.is_nan() || is_whole && x <= 0.0 {
        return f64::NAN;
    } else if is_whole && x <= 23.0 {
        return (1..x as u8).map(f64::from).product();
    } else if size < TINY {
        return 1.0 / x;
    } else if size > 200.0 {
        return if x > 0.0 { f64::INFINITY } else { -0.0 / sine_of_half_turns(size) };
    }
    let offset = G - 0.5;
    let base = size + offset;
    // What rounding `base` has lost is put right to first order.
    let lost = if size > offset { base - size - offset } else { base - offset - size };
    let correction = lost * G / base;
    // A large power is applied in two halves, lest it overflow.
    let powers = if size < 140.0 { [base.powf(size - 0.5), 1.0] } else { [base.powf(size / 2.0 - 0.25); 2] };
    if x > 0.0 {
        let rest = series(size) / base.exp();
        (rest + correction * rest) * powers[0] * powers[1]
    } else {
        let rest = -PI / sine_of_half_turns(size) / size * base.exp() / series(size);
        (rest - correction * rest) / powers[0] / powers[1]
    }
}

pub(super) fn log_gamma(x: f64) -> f64 {
    let size = x.abs();
    if !x.is_finite() {
        return size;
    } else if x == x.floor() && x <= 2.0 {
        return if x > 0.0 { 0.0 } else { f64::NAN };
    } else if size < TINY {
        return -size.ln();
    }
    let of_size = series(size).ln() - G + (size - 0.5) * ((size + G - 0.5).ln() - 1.0);
    if x > 0.0 { of_size } else { PI.ln() - sine_of_half_turns(size).abs().ln() - size.ln() - of_size }
}
