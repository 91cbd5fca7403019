//! The functions of `math` that take integers and give integers.

use ways_math::exact::{self, bit_length, small_gcd};
use ways_math::ops::{BitTest, SquareRoot, UnsignedAbs};
use ways_math::products::{binomial, falling, small_binomial, small_falling};
use ways_math::{Integer, Natural};

use crate::library::Arguments;
use crate::{Fault, Heap, Outcome, Value};

fn natural(heap: &Heap, value: Value, complaint: &str) -> Outcome<Natural> {
    Natural::try_from(heap.expect_integer(value)?).map_err(|_| Fault::value_error(complaint))
}

/// The `n` and `k` of `comb` and `perm`.
fn pool_and_picks(heap: &Heap, n: Value, k: Value) -> Outcome<(Natural, Natural)> {
    heap.expect_index(k)?;
    let n = natural(heap, n, "n must be a non-negative integer")?;
    Ok((n, natural(heap, k, "k must be a non-negative integer")?))
}

/// Gives `count`, if there is room for the product of that many factors up to `n`.
fn affordable(heap: &Heap, n: &Natural, count: &Natural) -> Outcome<u64> {
    let count = usize::try_from(count).map_err(|_| Fault::TooLarge)?;
    heap.afford_bits(count.saturating_mul(n.bit_len()))?;
    Ok(count as u64)
}

fn orders(heap: &mut Heap, n: &Natural, count: &Natural) -> Outcome {
    if let (Ok(n), Ok(count)) = (n.try_into(), count.try_into())
        && let Some(product) = small_falling(n, count)
    {
        return Ok(heap.wide_int(product.into()));
    }
    let count = affordable(heap, n, count)?;
    Ok(heap.integer(falling(n, count).as_ibig()))
}

pub(super) fn factorial(heap: &mut Heap, args: Arguments) -> Outcome {
    let n = natural(heap, args[0], "factorial() not defined for negative values")?;
    orders(heap, &n, &n)
}

pub(super) fn perm(heap: &mut Heap, args: Arguments) -> Outcome {
    let Some(k) = args[1].some() else { return factorial(heap, args) };
    let (n, k) = pool_and_picks(heap, args[0], k)?;
    if k > n { Ok(Value::ZERO) } else { orders(heap, &n, &k) }
}

pub(super) fn comb(heap: &mut Heap, args: Arguments) -> Outcome {
    if let (Some(n), Some(k)) = (args[0].as_small(), args[1].as_small())
        && (0..=n).contains(&k)
        && let Some(ways) = small_binomial(n as u64, k.min(n - k) as u64)
    {
        return Ok(heap.wide_int(ways.into()));
    }
    let (n, k) = pool_and_picks(heap, args[0], args[1])?;
    if k > n {
        return Ok(Value::ZERO);
    }
    let k = affordable(heap, &n, &(&n - &k).min(k))?;
    Ok(heap.integer(binomial(&n, k).as_ibig()))
}

pub(super) fn gcd(heap: &mut Heap, args: Arguments) -> Outcome {
    let step = |common, value: &Value| Some(small_gcd(common, value.as_small()?.unsigned_abs()));
    if let Some(common) = args.values.iter().try_fold(0, step) {
        return Ok(heap.wide_int(common.into()));
    }
    let mut common = Integer::ZERO;
    for &value in args.values {
        common = exact::gcd(&common, &heap.expect_integer(value)?).into();
    }
    Ok(heap.integer(&common))
}

pub(super) fn lcm(heap: &mut Heap, args: Arguments) -> Outcome {
    let step = |multiple: u64, value: &Value| {
        let n = value.as_small()?.unsigned_abs();
        multiple.checked_mul(n / small_gcd(multiple, n).max(1))
    };
    if let Some(multiple) = args.values.iter().try_fold(1, step) {
        return Ok(heap.wide_int(multiple.into()));
    }
    let mut multiple = Integer::ONE;
    for &value in args.values {
        let n = heap.expect_integer(value)?;
        heap.afford_bits(bit_length(&multiple) + bit_length(&n))?;
        let common = exact::gcd(&multiple, &n).max(Natural::ONE);
        multiple *= n.unsigned_abs() / common;
    }
    Ok(heap.integer(&multiple))
}

pub(super) fn isqrt(heap: &mut Heap, args: Arguments) -> Outcome {
    if let Some(n @ 0..) = args[0].as_small() {
        return Ok(Value::small(n.isqrt()));
    }
    let n = natural(heap, args[0], "isqrt() argument must be nonnegative")?;
    Ok(heap.integer(n.sqrt().as_ibig()))
}
