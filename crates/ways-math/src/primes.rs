//! Telling primes, and listing them.
//!
//! Below 2^64 the test is proven. Above, it is that of Baillie, Pomerance, Selfridge and Wagstaff: every
//! prime passes, and no composite that passes has ever been found.

use std::ops::Range;
use std::sync::LazyLock;

use dashu_int::fast_div::ConstDivisor;

use crate::Natural;
use crate::exact::is_square;
use crate::ops::BitTest;

/// The primes that are worth trying as divisors before anything cleverer.
pub(crate) static TRIAL_PRIMES: LazyLock<Vec<u64>> = LazyLock::new(|| primes_in(0..1024));

/// How many numbers are sieved at once: few enough to stay in the processor's cache.
const SEGMENT: u64 = 1 << 16;

#[inline]
pub fn is_small_prime(n: u64) -> bool {
    machine_prime::is_prime(n)
}

pub fn is_prime(n: &Natural) -> bool {
    match u64::try_from(n) {
        Ok(small) => is_small_prime(small),
        Err(_) => TRIAL_PRIMES.iter().all(|&prime| n % prime != 0) && passes_fermat(n) && passes_lucas(n),
    }
}

/// The strong test to base 2, for an odd `n` above 1.
fn passes_fermat(n: &Natural) -> bool {
    let ring = ConstDivisor::new(n.clone());
    let even = n - 1u8;
    let twos = even.trailing_zeros().unwrap_or(0);
    let one = ring.reduce(1u8);
    let minus_one = -&one;
    let first = ring.reduce(2u8).pow(&(even >> twos));
    first == one || std::iter::successors(Some(first), |x| Some(x.sqr())).take(twos).any(|x| x == minus_one)
}

/// The strong Lucas test with Selfridge's parameters, for an odd `n` with no small factor.
fn passes_lucas(n: &Natural) -> bool {
    // A square has no discriminant whose symbol is -1.
    if is_square(n) {
        return false;
    }
    let mut discriminant: i64 = 5;
    loop {
        // Each discriminant is 1 modulo 4, so reciprocity turns its symbol over with no change of sign.
        let size = discriminant.unsigned_abs();
        match jacobi(n % size, size) {
            -1 => break,
            0 => return false,
            _ => discriminant = -(discriminant + 2 * discriminant.signum()),
        }
    }
    let ring = ConstDivisor::new(n.clone());
    let q = ring.reduce((1 - discriminant) / 4);
    let even = n + 1u8;
    let twos = even.trailing_zeros().unwrap_or(0);
    let odd = even >> twos;

    // V(k), V(k + 1) and Q^k, where k is the leading bits of `odd`.
    let (mut v, mut v_next, mut q_power) = (ring.reduce(2u8), ring.reduce(1u8), ring.reduce(1u8));
    for bit in (0..odd.bit_len()).rev() {
        let middle = &v * &v_next - &q_power;
        if odd.bit(bit) {
            let q_next = &q_power * &q;
            (v, v_next) = (middle, v_next.sqr() - &q_next - &q_next);
            q_power *= q_next;
        } else {
            (v, v_next) = (v.sqr() - &q_power - &q_power, middle);
            q_power = q_power.sqr();
        }
    }
    // The discriminant times U(k) is 2 V(k + 1) - V(k).
    if &v_next + &v_next == v {
        return true;
    }
    for _ in 0..twos {
        if v.is_zero() {
            return true;
        }
        v = v.sqr() - &q_power - &q_power;
        q_power = q_power.sqr();
    }
    false
}

/// The Jacobi symbol, for an odd `below`.
fn jacobi(mut above: u64, mut below: u64) -> i8 {
    let mut sign = 1;
    while above != 0 {
        let twos = above.trailing_zeros();
        above >>= twos;
        if (twos % 2 == 1 && matches!(below % 8, 3 | 5)) != (above % 4 == 3 && below % 4 == 3) {
            sign = -sign;
        }
        (above, below) = (below % above, above);
    }
    if below == 1 { sign } else { 0 }
}

/// The primes in a range, rising, by a sieve of Eratosthenes in segments.
pub fn primes_in(range: Range<u64>) -> Vec<u64> {
    let Range { start, end } = range;
    if end.saturating_sub(start) <= 64 {
        return (start..end).filter(|&n| is_small_prime(n)).collect();
    }
    // A short range of large numbers is sieved only in part, and what is left of it is tested.
    let depth = end.isqrt().min(end - start).min(16 * SEGMENT);
    let sieving = primes_in(0..depth + 1);
    let mut primes = Vec::new();
    let mut is_struck = Vec::new();
    for low in (start.max(2)..end).step_by(SEGMENT as usize) {
        is_struck.clear();
        is_struck.resize(SEGMENT.min(end - low) as usize, false);
        for &prime in &sieving {
            let first = (prime * prime).checked_sub(low).unwrap_or_else(|| (prime - low % prime) % prime);
            is_struck.iter_mut().skip(first as usize).step_by(prime as usize).for_each(|mark| *mark = true);
        }
        let left = is_struck.iter().zip(low..end).filter(|&(&struck, _)| !struck).map(|(_, n)| n);
        primes.extend(left.filter(|&n| n < (depth + 1).pow(2) || is_small_prime(n)));
    }
    primes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seeded::Seeded;

    fn has_no_divisor(n: u64) -> bool {
        n > 1 && (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor))
    }

    #[test]
    fn the_sieve_and_the_test_match_trial_division() {
        let expected: Vec<u64> = (0..200_000).filter(|&n| has_no_divisor(n)).collect();
        assert_eq!(primes_in(0..200_000), expected);
        assert_eq!((0..200_000).filter(|&n| is_small_prime(n)).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn the_sieve_works_in_any_window() {
        let mut random = Seeded(4);
        let starts: Vec<u64> = (1..64).map(|bits| random.bits(bits)).chain([u64::MAX - 500]).collect();
        for start in starts {
            let window = start..start.saturating_add(random.bits(12));
            assert_eq!(primes_in(window.clone()), window.filter(|&n| is_small_prime(n)).collect::<Vec<_>>());
        }
    }

    #[test]
    fn each_half_of_the_test_is_fooled_only_by_its_known_pseudoprimes() {
        let errors = |passes: fn(&Natural) -> bool| -> Vec<u64> {
            (101..20_000).step_by(2).filter(|&n| passes(&n.into()) != has_no_divisor(n)).collect()
        };
        assert_eq!(errors(passes_fermat), [2047, 3277, 4033, 4681, 8321, 15841]);
        assert_eq!(errors(passes_lucas), [5459, 5777, 10877, 16109, 18971]);
    }

    #[test]
    fn mersenne_primes_are_found() {
        // Every composite here with a prime exponent passes the test to base 2.
        let exponents: Vec<usize> = (62..700).filter(|&bits| is_prime(&Natural::ones(bits))).collect();
        assert_eq!(exponents, [89, 107, 127, 521, 607]);
    }
}
