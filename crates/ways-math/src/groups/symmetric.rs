//! Recognises every renumbering of `n` things, however it acts, and gives one class for each partition of `n`.
//!
//! Renumbering the 20 vertices of a graph moves its 190 edges in 20! ways, too many to list. But some generator
//! swaps two vertices, and its conjugates include a row of swaps of neighbours. Coxeter's relations among those
//! prove that the symmetric group maps onto what they generate: neighbours in the row multiply to order 3, and
//! the others commute. What remains is to write each generator in terms of the row.

use indexmap::IndexSet;

use super::{Class, Permutation, centraliser_order, each_partition};
use crate::products::factorial;

/// The swaps among 64 things, which have more partitions than anybody can go through.
const MOST_SWAPS: usize = 64 * 63 / 2;

pub(super) fn classes(generators: &[Permutation], most: usize) -> Option<Vec<Class>> {
    let row = generators.iter().filter(|one| one.then(one).is_identity()).find_map(|swap| {
        let row = row_from(swap, generators)?;
        generators.iter().all(|generator| is_made_of(generator, &row)).then_some(row)
    })?;
    let (n, mut classes) = (row.len() + 1, Vec::new());
    let order = factorial(n as u64);
    let is_whole = each_partition(n, &(2..=n).collect::<Vec<_>>(), &mut |lengths, kept| {
        let (mut member, mut start) = (Permutation::identity(row[0].degree()), 0);
        for length in lengths {
            member = row[start..start + length - 1].iter().fold(member, |member, swap| member.then(swap));
            start += length;
        }
        classes.push(Class { member, size: &order / (centraliser_order(lengths) * factorial(kept as u64)) });
        classes.len() <= most
    });
    is_whole.then_some(classes)
}

/// A row of conjugates of the swap that obey Coxeter's relations, and that no other can be put after.
fn row_from(swap: &Permutation, generators: &[Permutation]) -> Option<Vec<Permutation>> {
    let mut swaps = IndexSet::<_, foldhash::fast::FixedState>::from_iter([swap.clone()]);
    let mut next = 0;
    while next < swaps.len() {
        for generator in generators {
            swaps.insert(swaps[next].renamed_by(generator));
        }
        next += 1;
        if swaps.len() > MOST_SWAPS {
            return None;
        }
    }
    let (mut row, mut last) = (Vec::new(), swap);
    while let Some(next) = swaps.iter().find(|&one| {
        one != last
            && row.iter().all(|earlier| one != earlier && one.commutes_with(earlier))
            && one.renamed_by(last) == last.renamed_by(one)
    }) {
        row.push(std::mem::replace(&mut last, next).clone());
    }
    row.push(last.clone());
    Some(row)
}

/// Whether a permutation is a product of swaps from the row.
fn is_made_of(target: &Permutation, row: &[Permutation]) -> bool {
    // Undo it thing by thing from the last. The swaps that involve the last thing tell where it has gone.
    let mut rest = target.clone();
    for last in (2..=row.len()).rev() {
        let stars: Vec<_> = (0..last)
            .rev()
            .scan(row[last - 1].clone(), |swap, other| {
                *swap = if other + 1 == last { swap.clone() } else { swap.renamed_by(&row[other]) };
                Some(swap.clone())
            })
            .collect();
        let keeps_last =
            |one: &Permutation| stars[..2].iter().all(|star| stars.contains(&star.renamed_by(one)));
        if !keeps_last(&rest) {
            match stars.iter().map(|star| rest.then(star)).find(keeps_last) {
                Some(undone) => rest = undone,
                None => return false,
            }
        }
    }
    rest.is_identity() || rest == row[0]
}
