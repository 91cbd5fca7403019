//! The distributions that are not even. Each is drawn by the method that CPython uses, so that a seed gives its numbers.

use std::f64::consts::{E, PI, TAU};

use crate::library::Arguments;
use crate::{Dice, ExceptionType, Fault, Heap, Outcome, Value};

/// Draws a float from a distribution whose parameters are floats.
#[inline]
pub(super) fn shaped<const N: usize>(
    heap: &mut Heap,
    args: Arguments,
    draw: impl FnOnce(&mut Dice, [f64; N]) -> Outcome<f64>,
) -> Outcome {
    let mut parameters = [0.0; N];
    for (index, parameter) in parameters.iter_mut().enumerate() {
        *parameter = heap.expect_float(args[index])?;
    }
    draw(&mut heap.dice, parameters).map(|x| heap.float(x))
}

fn divisor(x: f64) -> Outcome<f64> {
    if x == 0.0 {
        Err(Fault::raise(ExceptionType::ZeroDivisionError, "float division by zero"))
    } else {
        Ok(x)
    }
}

fn finite(x: f64) -> Outcome<f64> {
    if x.is_infinite() { Err(Fault::raise(ExceptionType::OverflowError, "math range error")) } else { Ok(x) }
}

/// The successes of so many coins.
pub(super) fn binomial(heap: &mut Heap, args: Arguments) -> Outcome {
    const MOST_COINS: i64 = 1 << 24;
    let (coins, p) = (heap.expect_index(args[0])?, heap.expect_float(args[1])?);
    if coins < 0 || !(0.0..=1.0).contains(&p) {
        return Err(Fault::value_error("n must be non-negative, and p must be from 0 to 1"));
    } else if coins > MOST_COINS {
        return Err(Fault::unsupported("`binomialvariate` of more than 2**24 trials").help("use `gauss`"));
    }
    Ok(Value::size((0..coins).filter(|_| heap.dice.unit() < p).count()))
}

pub(super) fn triangular(heap: &mut Heap, args: Arguments) -> Outcome {
    let (low, high, u) = (heap.expect_float(args[0])?, heap.expect_float(args[1])?, heap.dice.unit());
    let peak = match args[2].some() {
        Some(_) if low == high => return Ok(args[0]),
        Some(mode) => (heap.expect_float(mode)? - low) / (high - low),
        None => 0.5,
    };
    let (from, to, area) =
        if u > peak { (high, low, (1.0 - u) * (1.0 - peak)) } else { (low, high, u * peak) };
    Ok(heap.float(from + (to - from) * area.sqrt()))
}

/// Box and Muller's method.
pub(super) fn gauss(dice: &mut Dice, [mu, sigma]: [f64; 2]) -> Outcome<f64> {
    let z = dice.second_gauss.take().unwrap_or_else(|| {
        let (angle, radius) = (dice.unit() * TAU, (-2.0 * (1.0 - dice.unit()).ln()).sqrt());
        dice.second_gauss = Some(angle.sin() * radius);
        angle.cos() * radius
    });
    Ok(mu + z * sigma)
}

/// Kinderman and Monahan's ratio of two even draws.
pub(super) fn normal(dice: &mut Dice, [mu, sigma]: [f64; 2]) -> Outcome<f64> {
    let width = 4.0 * (-0.5_f64).exp() / 2.0_f64.sqrt();
    loop {
        let (above, below) = (dice.unit(), 1.0 - dice.unit());
        let z = width * (above - 0.5) / below;
        if z * z / 4.0 <= -below.ln() {
            return Ok(mu + z * sigma);
        }
    }
}

pub(super) fn log_normal(dice: &mut Dice, parameters: [f64; 2]) -> Outcome<f64> {
    finite(normal(dice, parameters)?.exp())
}

pub(super) fn exponential(dice: &mut Dice, [rate]: [f64; 1]) -> Outcome<f64> {
    Ok(-(1.0 - dice.unit()).ln() / divisor(rate)?)
}

pub(super) fn gamma(dice: &mut Dice, [shape, scale]: [f64; 2]) -> Outcome<f64> {
    if !(shape > 0.0 && shape < f64::MAX / 2.0 && scale > 0.0) {
        return Err(Fault::value_error("gammavariate: alpha and beta must be > 0.0"));
    }
    Ok(scale
        * match shape {
            1.0 => -(1.0 - dice.unit()).ln(),
            ..1.0 => gamma_below_one(dice, shape),
            _ => gamma_above_one(dice, shape),
        })
}

/// Cheng's method.
fn gamma_above_one(dice: &mut Dice, shape: f64) -> f64 {
    let spread = (2.0 * shape - 1.0).sqrt();
    loop {
        let u = dice.unit();
        if u <= 1e-7 || u >= 0.9999999 {
            continue;
        }
        let (z, v) = (u * u * (1.0 - dice.unit()), (u / (1.0 - u)).ln() / spread);
        let x = shape * v.exp();
        let r = (shape - 4.0_f64.ln()) + (shape + spread) * v - x;
        if r + (1.0 + 4.5_f64.ln()) - 4.5 * z >= 0.0 || r >= z.ln() {
            return x;
        }
    }
}

/// Ahrens and Dieter's method.
fn gamma_below_one(dice: &mut Dice, shape: f64) -> f64 {
    let whole = (E + shape) / E;
    loop {
        let p = whole * dice.unit();
        let x = if p <= 1.0 { p.powf(1.0 / shape) } else { -((whole - p) / shape).ln() };
        if dice.unit() <= if p <= 1.0 { (-x).exp() } else { x.powf(shape - 1.0) } {
            return x;
        }
    }
}

pub(super) fn beta(dice: &mut Dice, [alpha, beta]: [f64; 2]) -> Outcome<f64> {
    let first = gamma(dice, [alpha, 1.0])?;
    Ok(if first == 0.0 { 0.0 } else { first / (first + gamma(dice, [beta, 1.0])?) })
}

pub(super) fn pareto(dice: &mut Dice, [shape]: [f64; 1]) -> Outcome<f64> {
    finite((1.0 - dice.unit()).powf(-1.0 / divisor(shape)?))
}

pub(super) fn weibull(dice: &mut Dice, [scale, shape]: [f64; 2]) -> Outcome<f64> {
    Ok(scale * finite((-(1.0 - dice.unit()).ln()).powf(1.0 / divisor(shape)?))?)
}

/// Best and Fisher's method.
pub(super) fn von_mises(dice: &mut Dice, [mu, kappa]: [f64; 2]) -> Outcome<f64> {
    if kappa.is_nan() {
        return Err(Fault::value_error("kappa must be a number"));
    } else if kappa <= 1e-6 {
        return Ok(TAU * dice.unit());
    }
    let s = 0.5 / kappa;
    let r = s + (1.0 + s * s).sqrt();
    let z = loop {
        let z = (PI * dice.unit()).cos();
        let (d, u) = (z / (r + z), dice.unit());
        if u < 1.0 - d * d || u <= (1.0 - d) * d.exp() {
            break z;
        }
    };
    let q = 1.0 / r;
    let turn = ((q + z) / (1.0 + q * z)).acos();
    Ok(if dice.unit() > 0.5 { mu + turn } else { mu - turn }.rem_euclid(TAU))
}
