//! The `math` module. Its constants are with those of the other modules.

mod gamma;
mod integers;
mod platform;
mod reals;
mod sums;

use std::f64::consts::PI;

use super::Gives::Atom;
use super::Iterates::Wholly;
use super::numbers::{Towards, whole};
use super::{Native, NativeFn, native};
use crate::Kind;
use reals::{bounded, growing, of_two, test};

pub(super) const NATIVES: &[Native] = &[
    numeric("math.factorial", "n, /", integers::factorial),
    numeric("math.comb", "n, k, /", integers::comb),
    numeric("math.perm", "n, k?, /", integers::perm),
    numeric("math.gcd", "*integers", integers::gcd),
    numeric("math.lcm", "*integers", integers::lcm),
    numeric("math.isqrt", "n, /", integers::isqrt),
    numeric("math.floor", "x, /", |heap, args| whole(heap, args[0], Towards::Floor)),
    numeric("math.ceil", "x, /", |heap, args| whole(heap, args[0], Towards::Ceiling)),
    numeric("math.trunc", "x, /", |heap, args| whole(heap, args[0], Towards::Zero)),
    native("math.sumprod", "p, q, /", sums::sum_of_products).iterates(Wholly),
    native("math.fma", "x, y, z, /", sums::fma),
    native("math.prod", "iterable, /, *, start?", sums::prod)
        .iterates(Wholly)
        .takes_items()
        .defers_generator(),
    numeric("math.fsum", "seq, /", sums::fsum).iterates(Wholly).lists_first(),
    numeric("math.hypot", "*coordinates", sums::hypot),
    numeric("math.dist", "p, q, /", sums::dist).iterates(Wholly),
    numeric("math.fabs", "x, /", |heap, args| match args[0].is(Kind::Real) {
        true => crate::reals::abs(heap, args[0]),
        false => bounded(heap, args, f64::abs),
    }),
    numeric("math.sqrt", "x, /", |heap, args| bounded(heap, args, f64::sqrt)),
    numeric("math.cbrt", "x, /", |heap, args| bounded(heap, args, f64::cbrt)),
    numeric("math.pow", "x, y, /", reals::pow),
    numeric("math.exp", "x, /", |heap, args| growing(heap, args, f64::exp)),
    numeric("math.exp2", "x, /", |heap, args| growing(heap, args, f64::exp2)),
    numeric("math.expm1", "x, /", |heap, args| growing(heap, args, f64::exp_m1)),
    numeric("math.log", "x, base?, /", reals::log),
    numeric("math.log2", "x, /", |heap, args| Ok(heap.float(reals::logarithm(heap, args[0], f64::log2)?))),
    numeric("math.log10", "x, /", |heap, args| Ok(heap.float(reals::logarithm(heap, args[0], f64::log10)?))),
    numeric("math.log1p", "x, /", |heap, args| bounded(heap, args, f64::ln_1p)),
    numeric("math.sin", "x, /", |heap, args| bounded(heap, args, f64::sin)),
    numeric("math.cos", "x, /", |heap, args| bounded(heap, args, f64::cos)),
    numeric("math.tan", "x, /", |heap, args| bounded(heap, args, f64::tan)),
    numeric("math.asin", "x, /", |heap, args| bounded(heap, args, f64::asin)),
    numeric("math.acos", "x, /", |heap, args| bounded(heap, args, f64::acos)),
    numeric("math.atan", "x, /", |heap, args| bounded(heap, args, f64::atan)),
    numeric("math.atan2", "y, x, /", |heap, args| of_two(heap, args, f64::atan2)),
    numeric("math.sinh", "x, /", |heap, args| growing(heap, args, f64::sinh)),
    numeric("math.cosh", "x, /", |heap, args| growing(heap, args, f64::cosh)),
    numeric("math.tanh", "x, /", |heap, args| bounded(heap, args, f64::tanh)),
    numeric("math.asinh", "x, /", |heap, args| bounded(heap, args, |x| platform::asinh(x))),
    numeric("math.acosh", "x, /", |heap, args| bounded(heap, args, |x| platform::acosh(x))),
    numeric("math.atanh", "x, /", |heap, args| bounded(heap, args, |x| platform::atanh(x))),
    numeric("math.degrees", "x, /", |heap, args| Ok(heap.float(heap.expect_float(args[0])? * (180.0 / PI)))),
    numeric("math.radians", "x, /", |heap, args| Ok(heap.float(heap.expect_float(args[0])? * (PI / 180.0)))),
    numeric("math.erf", "x, /", |heap, args| bounded(heap, args, |x| platform::erf(x))),
    numeric("math.erfc", "x, /", |heap, args| bounded(heap, args, |x| platform::erfc(x))),
    numeric("math.gamma", "x, /", |heap, args| growing(heap, args, gamma::gamma)),
    numeric("math.lgamma", "x, /", |heap, args| growing(heap, args, gamma::log_gamma)),
    numeric("math.fmod", "x, y, /", |heap, args| of_two(heap, args, |x, y| x % y)),
    numeric("math.remainder", "x, y, /", |heap, args| of_two(heap, args, libm::remainder)),
    numeric("math.copysign", "x, y, /", |heap, args| of_two(heap, args, f64::copysign)),
    numeric("math.nextafter", "x, y, /", |heap, args| of_two(heap, args, libm::nextafter)),
    numeric("math.ulp", "x, /", |heap, args| bounded(heap, args, reals::ulp)),
    numeric("math.modf", "x, /", reals::modf),
    numeric("math.frexp", "x, /", reals::frexp),
    numeric("math.ldexp", "x, i, /", reals::ldexp),
    numeric("math.isnan", "x, /", |heap, args| test(heap, args, f64::is_nan)),
    numeric("math.isinf", "x, /", |heap, args| test(heap, args, f64::is_infinite)),
    numeric("math.isfinite", "x, /", |heap, args| test(heap, args, f64::is_finite)),
    numeric("math.isclose", "a, b, *, rel_tol?, abs_tol?", reals::isclose),
];

/// One that gives a number, or a tuple of them.
const fn numeric(name: &'static str, parameters: &'static str, run: NativeFn) -> Native {
    native(name, parameters, run).gives(Atom)
}
