//! Prime factors and divisors: trial division, then Pollard's rho with Brent's way of finding the cycle.
//!
//! Rho needs about the square root of the second largest factor in steps, whatever the size of the number.

use std::ops::Mul;

use dashu_int::fast_div::ConstDivisor;

use crate::Natural;
use crate::exact::{multiply_modulo, small_gcd};
use crate::ops::{BitTest, Gcd};
use crate::primes::{TRIAL_PRIMES, is_prime, is_small_prime};

/// The longest lap of rho. That finds factors of up to about 16 digits, and is ample for any `u64`.
const LONGEST_LAP: u64 = 1 << 27;

/// How many differences are multiplied together, to share the cost of one gcd.
const BATCH: u64 = 64;

/// The prime factors, rising, each as often as it divides. 0 and 1 have none.
pub fn small_factors(mut n: u64) -> Vec<u64> {
    let mut factors = Vec::new();
    for &prime in TRIAL_PRIMES.iter() {
        if prime * prime > n {
            break;
        }
        while n.is_multiple_of(prime) {
            factors.push(prime);
            n /= prime;
        }
    }
    split_small(n, &mut factors);
    factors.sort_unstable();
    factors
}

fn split_small(n: u64, factors: &mut Vec<u64>) {
    if is_small_prime(n) {
        return factors.push(n);
    }
    for shift in (1..).take_while(|_| n > 1) {
        let divisor = rho(
            2,
            |&x| multiply_modulo(x, x, n).wrapping_add(shift),
            |&product, &x, &y| multiply_modulo(product, x.abs_diff(y), n),
            |&product| Some(small_gcd(product, n)).filter(|&common| common != 1),
        );
        if let Some(divisor) = divisor.filter(|&divisor| divisor != n) {
            split_small(divisor, factors);
            return split_small(n / divisor, factors);
        }
    }
}

/// As [`small_factors`], or `None` if two different factors are both out of rho's reach.
pub fn factors(n: &Natural) -> Option<Vec<Natural>> {
    let mut factors = Vec::new();
    let mut rest = n.clone();
    for &prime in TRIAL_PRIMES.iter() {
        while !rest.is_zero() && &rest % prime == 0 {
            factors.push(prime.into());
            rest /= prime;
        }
    }
    let mut pending = vec![rest];
    while let Some(n) = pending.pop() {
        if let Ok(small) = u64::try_from(&n) {
            factors.extend(small_factors(small).into_iter().map(Natural::from));
        } else if is_prime(&n) {
            factors.push(n);
        } else {
            let divisor = exact_root(&n).or_else(|| proper_divisor(&n))?;
            pending.extend([n / &divisor, divisor]);
        }
    }
    factors.sort_unstable();
    Some(factors)
}

/// A number that `n` is a power of, if that is too large for rho to find quickly.
fn exact_root(n: &Natural) -> Option<Natural> {
    let mut degrees = (2..=n.bit_len() / 32).filter(|&degree| is_small_prime(degree as u64));
    degrees.find_map(|degree| Some(n.nth_root(degree)).filter(|root| root.pow(degree) == *n))
}

fn proper_divisor(n: &Natural) -> Option<Natural> {
    let ring = ConstDivisor::new(n.clone());
    let mut attempts = (1u64..).map(|shift| ring.reduce(shift)).map_while(|shift| {
        rho(
            ring.reduce(2u8),
            |x| x.sqr() + &shift,
            |product, x, y| product * (x - y),
            |product| Some(product.residue().gcd(n)).filter(|common| !common.is_one()),
        )
    });
    attempts.find(|divisor| divisor != n)
}

/// Walks from `start` until two points differ by something that shares a divisor with the number.
/// That divisor may be the number itself, and then another `step` has to be tried.
fn rho<Point: Clone, Divisor>(
    start: Point,
    step: impl Fn(&Point) -> Point,
    times_difference: impl Fn(&Point, &Point, &Point) -> Point,
    common_divisor: impl Fn(&Point) -> Option<Divisor>,
) -> Option<Divisor> {
    let (mut hare, mut product) = (start.clone(), start);
    let mut lap = 1;
    while lap <= LONGEST_LAP {
        let tortoise = hare.clone();
        for _ in 0..lap.div_ceil(BATCH) {
            let before = (hare.clone(), product.clone());
            for _ in 0..BATCH {
                hare = step(&hare);
                product = times_difference(&product, &tortoise, &hare);
            }
            if common_divisor(&product).is_some() {
                // The batch may have caught every factor at once, so go through it again one by one.
                (hare, product) = before;
                return (0..BATCH).find_map(|_| {
                    hare = step(&hare);
                    product = times_difference(&product, &tortoise, &hare);
                    common_divisor(&product)
                });
            }
        }
        lap = 2 * lap.max(BATCH);
    }
    None
}

/// How many divisors the number with these rising prime factors has, or `usize::MAX` if more.
pub fn divisor_count<T: PartialEq>(factors: &[T]) -> usize {
    factors.chunk_by(T::eq).fold(1, |count, repeats| count.saturating_mul(repeats.len() + 1))
}

/// The divisors, rising, of the number with these rising prime factors.
pub fn divisors<T: Ord + From<u8>>(factors: &[T]) -> Vec<T>
where
    for<'a> &'a T: Mul<&'a T, Output = T>,
{
    let mut divisors = Vec::with_capacity(divisor_count(factors));
    divisors.push(T::from(1));
    for repeats in factors.chunk_by(T::eq) {
        for index in 0..divisors.len() * repeats.len() {
            let multiple = &divisors[index] * &repeats[0];
            divisors.push(multiple);
        }
    }
    divisors.sort_unstable();
    divisors
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seeded::Seeded;

    #[test]
    fn divisors_match_trial_division() {
        for n in 1..3000u64 {
            let expected: Vec<u64> = (1..=n).filter(|&divisor| n.is_multiple_of(divisor)).collect();
            assert_eq!(divisor_count(&small_factors(n)), expected.len());
            assert_eq!(divisors::<u64>(&small_factors(n)), expected);
        }
    }

    #[test]
    fn factors_are_prime_and_multiply_back() {
        let mut random = Seeded(5);
        let squares = (1021..1500).map(|root| root * root).chain([4_294_967_291 * 4_294_967_291, u64::MAX]);
        for n in (0..2000).map(|round| random.bits(1 + round % 64).max(1)).chain(squares) {
            let factors = small_factors(n);
            assert!(factors.is_sorted() && factors.iter().all(|&factor| is_small_prime(factor)));
            assert_eq!(factors.iter().product::<u64>(), n);
        }
        assert_eq!((small_factors(0), factors(&Natural::ZERO)), (vec![], Some(vec![])));
    }

    #[test]
    fn large_products_come_apart() {
        let mut random = Seeded(6);
        for round in 0..40 {
            let mut prime = |bits| (random.bits(bits)..).find(|&n| is_small_prime(n)).map(Natural::from);
            let mut expected: Vec<_> = [5, 12, 20, 28, 28].into_iter().filter_map(&mut prime).collect();
            expected.extend(vec![Natural::ones(89); round % 4]);
            expected.sort();
            assert_eq!(factors(&expected.iter().product()), Some(expected));
        }
    }
}
