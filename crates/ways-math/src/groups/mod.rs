//! Groups of permutations, given by generators, and their classes as Burnside's lemma needs them.
//!
//! The rotations of a ring of six fall into four classes: by 0, by 3, by 2 or 4, and by 1 or 5. Whatever is
//! counted, the members of a class leave equally many things unchanged, so one member can speak for all.

mod listing;
mod permutation;
mod symmetric;
#[cfg(test)]
mod tests;

pub use listing::members;
pub use permutation::Permutation;

use crate::Natural;
use crate::factors::{divisors, small_factors};

/// How many numbers a list of permutations may hold in all, at first and at most.
const SHORT_LIST: usize = 1 << 20;
const LONG_LIST: usize = 1 << 25;
/// Each pair of generators is tried for whether they commute.
const MOST_GENERATORS: usize = 200;

/// Members of a group that generate conjugate subgroups.
#[derive(Clone, Debug)]
pub struct Class {
    pub member: Permutation,
    pub size: Natural,
}

/// The classes of the group, the identity's first, or `None` if there are too many to find.
///
/// For a large group they may be the classes of a still larger one that maps onto it. Every member is then
/// counted equally often, which changes no average.
pub fn classes(degree: usize, generators: &[Permutation]) -> Option<Vec<Class>> {
    let mut generators: Vec<_> = generators.iter().filter(|one| !one.is_identity()).cloned().collect();
    generators.sort_unstable();
    generators.dedup();
    let listed = |generators: &[Permutation], room: usize, joins_powers| {
        listing::classes(degree, generators, room / degree.max(8), joins_powers)
    };
    if let Some(classes) = of_ring(&generators).or_else(|| listed(&generators, SHORT_LIST, true)) {
        return Some(classes);
    } else if generators.len() > MOST_GENERATORS {
        return listed(&generators, LONG_LIST, true);
    }
    let families = families(generators);
    let mut product = vec![Class { member: Permutation::identity(degree), size: Natural::ONE }];
    for family in &families {
        let most = LONG_LIST / degree / product.len();
        let own = symmetric::classes(family, most).or_else(|| listed(family, LONG_LIST, families.len() == 1));
        let own = own.filter(|own| own.len() <= most)?;
        let pairs = product.iter().flat_map(|a| own.iter().map(move |b| (a, b)));
        product =
            pairs.map(|(a, b)| Class { member: a.member.then(&b.member), size: &a.size * &b.size }).collect();
    }
    Some(product)
}

/// The classes of a cyclic or a dihedral group, which need no list.
fn of_ring(generators: &[Permutation]) -> Option<Vec<Class>> {
    let is_flip = |one: &Permutation| one.then(one).is_identity();
    let (turn, flip) = match generators {
        [turn] => (turn.clone(), None),
        [a, b] if is_flip(a) && is_flip(b) => (a.then(b), Some(a)),
        [turn, flip] | [flip, turn] if is_flip(flip) && is_flip(&turn.then(flip)) => {
            (turn.clone(), Some(flip))
        }
        _ => return None,
    };
    let order = turn.order()?;
    let periods = divisors(&small_factors(order));
    if periods.len() * turn.degree() > 8 * LONG_LIST {
        return None;
    }
    let of_period = |period: u64| {
        let mut primes = small_factors(period);
        primes.dedup();
        let totient = primes.iter().fold(period, |totient, prime| totient / prime * (prime - 1));
        Class { member: turn.power(order / period), size: totient.into() }
    };
    let mut classes: Vec<_> = periods.into_iter().map(of_period).collect();
    match flip {
        None => {}
        Some(flip) if order % 2 == 1 => classes.push(Class { member: flip.clone(), size: order.into() }),
        Some(flip) => classes
            .extend([flip.clone(), turn.then(flip)].map(|member| Class { member, size: (order / 2).into() })),
    }
    Some(classes)
}

/// Splits the generators so that any two of different families commute, as moves of rows and of columns do.
fn families(generators: Vec<Permutation>) -> Vec<Vec<Permutation>> {
    let mut families: Vec<Vec<Permutation>> = Vec::new();
    for generator in generators {
        let clashes = |family: &mut Vec<Permutation>| family.iter().any(|one| !one.commutes_with(&generator));
        let mut joined: Vec<_> = families.extract_if(.., clashes).flatten().collect();
        joined.push(generator);
        families.push(joined);
    }
    families
}

/// Calls `each` with every falling list of the allowed parts, which must rise, whose sum is at most `n`, and
/// with what is left of `n`. False as soon as `each` is.
pub fn each_partition(n: usize, allowed: &[usize], each: &mut dyn FnMut(&[usize], usize) -> bool) -> bool {
    let (mut parts, mut indices, mut left) = (Vec::new(), Vec::new(), n);
    let mut next = 0;
    if !each(&parts, left) {
        return false;
    }
    loop {
        if next < allowed.len() && allowed[next] <= left && indices.last().is_none_or(|&last| next <= last) {
            left -= allowed[next];
            parts.push(allowed[next]);
            indices.push(std::mem::take(&mut next));
            if !each(&parts, left) {
                return false;
            }
        } else if let Some((part, index)) = parts.pop().zip(indices.pop()) {
            (left, next) = (left + part, index + 1);
        } else {
            return true;
        }
    }
}

/// How many permutations of as many points commute with one whose cycles have these sorted lengths.
pub fn centraliser_order(lengths: &[usize]) -> Natural {
    let of_run =
        |run: &[usize]| Natural::from(run[0]).pow(run.len()) * crate::products::factorial(run.len() as u64);
    lengths.chunk_by(usize::eq).map(of_run).product()
}
