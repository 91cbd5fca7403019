//! The `math` module. Its constants are with those of the other modules.

mod gamma;
mod integers;
mod platform;
mod reals;
mod sums;

use std::f64::consts::PI;

use super::numbers::{Towards, whole};
use super::{Native, native};
use reals::{bounded, growing, of_two, test};

pub(super) const NATIVES: &[Native] = &[
    native("math.factorial", "n, /", integers::factorial),
    native("math.comb", "n, k, /", integers::comb),
    native("math.perm", "n, k?, /", integers::perm),
    native("math.gcd", "*integers", integers::gcd),
    native("math.lcm", "*integers", integers::lcm),
    native("math.isqrt", "n, /", integers::isqrt),
    native("math.floor", "x, /", |heap, args| whole(heap, args[0], Towards::Floor)),
    native("math.ceil", "x, /", |heap, args| whole(heap, args[0], Towards::Ceiling)),
    native("math.trunc", "x, /", |heap, args| whole(heap, args[0], Towards::Zero)),
    native("math.prod", "iterable, /, *, start?", sums::prod),
    native("math.fsum", "seq, /", sums::fsum),
    native("math.hypot", "*coordinates", sums::hypot),
    native("math.dist", "p, q, /", sums::dist),
    native("math.fabs", "x, /", |heap, args| bounded(heap, args, f64::abs)),
    native("math.sqrt", "x, /", |heap, args| bounded(heap, args, f64::sqrt)),
    native("math.cbrt", "x, /", |heap, args| bounded(heap, args, f64::cbrt)),
    native("math.pow", "x, y, /", reals::pow),
    native("math.exp", "x, /", |heap, args| growing(heap, args, f64::exp)),
    native("math.exp2", "x, /", |heap, args| growing(heap, args, f64::exp2)),
    native("math.expm1", "x, /", |heap, args| growing(heap, args, f64::exp_m1)),
    native("math.log", "x, base?, /", reals::log),
    native("math.log2", "x, /", |heap, args| Ok(heap.float(reals::logarithm(heap, args[0], f64::log2)?))),
    native("math.log10", "x, /", |heap, args| Ok(heap.float(reals::logarithm(heap, args[0], f64::log10)?))),
    native("math.log1p", "x, /", |heap, args| bounded(heap, args, f64::ln_1p)),
    native("math.sin", "x, /", |heap, args| bounded(heap, args, f64::sin)),
    native("math.cos", "x, /", |heap, args| bounded(heap, args, f64::cos)),
    native("math.tan", "x, /", |heap, args| bounded(heap, args, f64::tan)),
    native("math.asin", "x, /", |heap, args| bounded(heap, args, f64::asin)),
    native("math.acos", "x, /", |heap, args| bounded(heap, args, f64::acos)),
    native("math.atan", "x, /", |heap, args| bounded(heap, args, f64::atan)),
    native("math.atan2", "y, x, /", |heap, args| of_two(heap, args, f64::atan2)),
    native("math.sinh", "x, /", |heap, args| growing(heap, args, f64::sinh)),
    native("math.cosh", "x, /", |heap, args| growing(heap, args, f64::cosh)),
    native("math.tanh", "x, /", |heap, args| bounded(heap, args, f64::tanh)),
    native("math.asinh", "x, /", |heap, args| bounded(heap, args, |x| platform::asinh(x))),
    native("math.acosh", "x, /", |heap, args| bounded(heap, args, |x| platform::acosh(x))),
    native("math.atanh", "x, /", |heap, args| bounded(heap, args, |x| platform::atanh(x))),
    native("math.degrees", "x, /", |heap, args| Ok(heap.float(heap.expect_float(args[0])? * (180.0 / PI)))),
    native("math.radians", "x, /", |heap, args| Ok(heap.float(heap.expect_float(args[0])? * (PI / 180.0)))),
    native("math.erf", "x, /", |heap, args| bounded(heap, args, |x| platform::erf(x))),
    native("math.erfc", "x, /", |heap, args| bounded(heap, args, |x| platform::erfc(x))),
    native("math.gamma", "x, /", |heap, args| growing(heap, args, gamma::gamma)),
    native("math.lgamma", "x, /", |heap, args| growing(heap, args, gamma::log_gamma)),
    native("math.fmod", "x, y, /", |heap, args| of_two(heap, args, |x, y| x % y)),
    native("math.remainder", "x, y, /", |heap, args| of_two(heap, args, libm::remainder)),
    native("math.copysign", "x, y, /", |heap, args| of_two(heap, args, f64::copysign)),
    native("math.nextafter", "x, y, /", |heap, args| of_two(heap, args, libm::nextafter)),
    native("math.ulp", "x, /", |heap, args| bounded(heap, args, reals::ulp)),
    native("math.modf", "x, /", reals::modf),
    native("math.frexp", "x, /", reals::frexp),
    native("math.ldexp", "x, i, /", reals::ldexp),
    native("math.isnan", "x, /", |heap, args| test(heap, args, f64::is_nan)),
    native("math.isinf", "x, /", |heap, args| test(heap, args, f64::is_infinite)),
    native("math.isfinite", "x, /", |heap, args| test(heap, args, f64::is_finite)),
    native("math.isclose", "a, b, *, rel_tol?, abs_tol?", reals::isclose),
];
