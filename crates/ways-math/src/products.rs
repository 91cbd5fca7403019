//! Long products, multiplied as a balanced tree: fast multiplication pays only between numbers of like size.

use crate::{Integer, Natural};

pub fn product(factors: &[Integer]) -> Integer {
    if factors.len() <= 8 {
        return factors.iter().product();
    }
    let (left, right) = factors.split_at(factors.len() / 2);
    product(left) * product(right)
}

pub fn natural_product(factors: &[Natural]) -> Natural {
    if factors.len() <= 3 {
        return factors.iter().product();
    }
    let (left, right) = factors.split_at(factors.len() / 2);
    natural_product(left) * natural_product(right)
}

/// `n * (n - 1) * ...`, with `count` factors. `count` must not exceed `n`.
pub fn falling(n: &Natural, count: u64) -> Natural {
    if count <= 16 {
        return (0..count).map(|step| n - step).product();
    }
    let half = count / 2;
    falling(n, half) * falling(&(n - half), count - half)
}

pub fn factorial(n: u64) -> Natural {
    falling(&n.into(), n)
}

/// `k` must not exceed `n`. The work grows with `k`, so pass the lesser of `k` and `n - k`.
pub fn binomial(n: &Natural, k: u64) -> Natural {
    falling(n, k) / factorial(k)
}

/// As [`falling`], or `None` if that is above `u64::MAX`.
pub fn small_falling(n: u64, count: u64) -> Option<u64> {
    (0..count).try_fold(1, |product: u64, step| product.checked_mul(n - step))
}

/// As [`binomial`], or `None` if a step is above `u64::MAX`.
pub fn small_binomial(n: u64, k: u64) -> Option<u64> {
    (0..k).try_fold(1, |ways: u64, step| Some(ways.checked_mul(n - step)? / (step + 1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trees_match_running_products() {
        let mut running = Natural::ONE;
        for n in 0..200u64 {
            running *= n.max(1);
            assert_eq!(factorial(n), running);
            assert_eq!(product(&(1..=n).map(Integer::from).collect::<Vec<_>>()), *running.as_ibig());
            assert_eq!(small_falling(n, n), u64::try_from(&running).ok());
        }
    }

    #[test]
    fn binomials_match_pascals_triangle() {
        let mut row = vec![Natural::ONE];
        for n in 0..100u64 {
            for (k, expected) in (0..).zip(&row) {
                assert_eq!(binomial(&n.into(), k), *expected);
                assert!(small_binomial(n, k).map_or(n > 60, |ways| Natural::from(ways) == *expected));
            }
            let inner = row.windows(2).map(|pair| &pair[0] + &pair[1]);
            row = [Natural::ONE].into_iter().chain(inner).chain([Natural::ONE]).collect();
        }
    }
}
