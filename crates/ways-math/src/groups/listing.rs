//! Groups that are small enough to list.

use indexmap::IndexSet;

use super::{Class, Permutation};
use crate::exact::small_gcd;

type Members = IndexSet<Permutation, foldhash::fast::FixedState>;

/// Every member of the group, the identity first, or `None` if there are more than `most`.
pub fn members(degree: usize, generators: &[Permutation], most: usize) -> Option<Vec<Permutation>> {
    closure(degree, generators, most).map(|(members, _)| members.into_iter().collect())
}

/// The members, and those of the generators that the earlier ones do not already give.
fn closure(degree: usize, generators: &[Permutation], most: usize) -> Option<(Members, Vec<&Permutation>)> {
    let (mut members, mut needed) = (Members::from_iter([Permutation::identity(degree)]), Vec::new());
    for generator in generators {
        if members.contains(generator) {
            continue;
        }
        needed.push(generator);
        let mut next = 0;
        while next < members.len() {
            for step in &needed {
                members.insert(members[next].then(step));
            }
            next += 1;
            if members.len() > most {
                return None;
            }
        }
    }
    Some((members, needed))
}

/// The conjugacy classes. With `joins_powers`, those whose members are powers of each other are joined.
pub(super) fn classes(
    degree: usize,
    generators: &[Permutation],
    most: usize,
    joins_powers: bool,
) -> Option<Vec<Class>> {
    let (members, generators) = closure(degree, generators, most)?;
    let (mut is_new, mut classes) = (vec![true; members.len()], Vec::new());
    for (first, member) in members.iter().enumerate() {
        if !is_new[first] {
            continue;
        }
        let order = if joins_powers { member.order()? } else { 1 };
        let powers = std::iter::successors(Some(member.clone()), |power| Some(power.then(member)));
        let mut waiting: Vec<_> =
            (1..=order).zip(powers).filter(|&(k, _)| small_gcd(k, order) == 1).map(|pair| pair.1).collect();
        let mut size = 0_u64;
        while let Some(one) = waiting.pop() {
            if std::mem::take(&mut is_new[members.get_index_of(&one)?]) {
                size += 1;
                waiting.extend(generators.iter().map(|generator| one.renamed_by(generator)));
            }
        }
        classes.push(Class { member: member.clone(), size: size.into() });
    }
    Some(classes)
}
