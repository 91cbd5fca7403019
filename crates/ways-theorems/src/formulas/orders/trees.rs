//! Orders whose steps form a tree.
//!
//! If all steps lead away from one root, as in a heap, the hook length formula holds with the sizes of the
//! subtrees as hooks (Knuth). Otherwise a table counts the orderings of each subtree by the place of its root
//! (Atkinson). For a zigzag that table is the triangle of Seidel and Entringer.

use ways_math::Natural;
use ways_math::counts::combinations;
use ways_network::Unfinished;

use super::Edge;
use super::diagram::over_hooks;
use crate::words::{self, Worked};
use crate::{Below, Budget, different_below, weighted_index};

/// The picks are numbered depth first, so each subtree is a range that begins with its root.
pub struct Tree {
    picks: Vec<u32>,
    parents: Vec<usize>,
    is_above_parent: Vec<bool>,
    sizes: Vec<usize>,
}

/// The orderings of a subtree, by the number of picks that come before its root.
type Table = Vec<Natural>;

impl Tree {
    pub fn new(n: usize, edges: &[Edge]) -> Tree {
        let mut neighbours = vec![Vec::new(); n];
        for &(lower, upper) in edges {
            neighbours[lower as usize].push((upper, true));
            neighbours[upper as usize].push((lower, false));
        }
        let only_extreme = |is_above: bool| {
            let mut extremes = (0..n).filter(|&pick| neighbours[pick].iter().all(|next| next.1 == is_above));
            extremes.next().filter(|_| extremes.next().is_none())
        };
        let root =
            only_extreme(true).or(only_extreme(false)).or((0..n).find(|&pick| neighbours[pick].len() == 1));
        let mut tree =
            Tree { picks: Vec::new(), parents: Vec::new(), is_above_parent: Vec::new(), sizes: vec![1; n] };
        let mut waiting = vec![(root.unwrap_or(0) as u32, 0, true)];
        while let Some((pick, parent, is_above)) = waiting.pop() {
            let children =
                neighbours[pick as usize].iter().filter(|next| Some(&next.0) != tree.picks.get(parent));
            waiting.extend(children.map(|&(child, is_above)| (child, tree.picks.len(), is_above)));
            tree.picks.push(pick);
            tree.parents.push(parent);
            tree.is_above_parent.push(is_above);
        }
        (1..n).rev().for_each(|child| tree.sizes[tree.parents[child]] += tree.sizes[child]);
        tree
    }

    fn has_hooks(&self) -> bool {
        self.is_above_parent[1..].iter().all(|&own| own == self.is_above_parent[1])
    }

    /// For each number of the child's subtree that come before the parent, the orderings that allow it.
    fn allowed(&self, child: usize, table: &Table) -> Table {
        let mut sums = vec![Natural::ZERO; table.len() + 1];
        match self.is_above_parent[child] {
            true => (0..table.len()).rev().for_each(|place| sums[place] = &sums[place + 1] + &table[place]),
            false => (0..table.len()).for_each(|place| sums[place + 1] = &sums[place] + &table[place]),
        }
        sums
    }

    /// Adds the subtrees to their parents from the last on, and shows `each` both tables before it does.
    fn table(&self, budget: &mut Budget, mut each: impl FnMut(&Table, &Table)) -> Result<Table, Unfinished> {
        let n = self.picks.len();
        budget.hold(4 * n * (32 + 2 * n))?;
        budget.spend(n * n * (1 + n / 128) / 2)?;
        let mut tables = vec![vec![Natural::ONE]; n];
        for child in (1..n).rev() {
            let (own, parent) = (std::mem::take(&mut tables[child]), &mut tables[self.parents[child]]);
            each(parent, &own);
            let allowed = self.allowed(child, &own);
            if parent.len() == 1 {
                *parent = allowed;
                continue;
            }
            let mut merged = vec![Natural::ZERO; parent.len() + own.len()];
            for (before, ways) in parent.iter().enumerate().filter(|pair| !pair.1.is_zero()) {
                let after = parent.len() - 1 - before;
                let mut mixes = ways * mixings(before, after, 0, own.len());
                for (more, allowed) in allowed.iter().enumerate() {
                    merged[before + more] += &mixes * allowed;
                    let left = own.len() - more;
                    mixes = mixes * ((before + more + 1) * left) / ((more + 1) * (after + left).max(1));
                }
            }
            *parent = merged;
        }
        Ok(tables.swap_remove(0))
    }

    pub fn count(&self, budget: &mut Budget) -> Result<Worked, Unfinished> {
        let n = self.picks.len();
        if self.has_hooks() {
            let reason =
                "a tree with one root, so the hook length formula applies to the sizes of its subtrees";
            return Ok(over_hooks(n, words::repeats(self.sizes.iter().copied()), reason.to_owned()));
        }
        let table = self.table(budget, |_, _| ())?;
        let is_path = (1..n).all(|pick| self.parents[pick] + 1 == pick);
        let reason = if is_path {
            "a zigzag, counted by the place of its first pick"
        } else {
            "a tree, counted by the place of one leaf"
        };
        Ok(Worked::new(
            table.iter().sum(),
            reason,
            format!("({})", words::joined(table.iter().map(words::number), " + ")),
        ))
    }

    /// An even draw of the picks from the least to the greatest.
    pub fn draw(&self, budget: &mut Budget, below: &mut Below<'_>) -> Result<Vec<u32>, Unfinished> {
        let n = self.picks.len();
        let places = if self.has_hooks() { self.sifted(below) } else { self.unmerged(budget, below)? };
        let mut order = vec![0; n];
        places.into_iter().zip(&self.picks).for_each(|(place, &pick)| order[place] = pick);
        Ok(order)
    }

    /// Starts from any order, and gives each root the most extreme place of its subtree.
    fn sifted(&self, below: &mut Below<'_>) -> Vec<usize> {
        let mut places = different_below(self.picks.len(), self.picks.len(), below);
        for (root, size) in self.sizes.iter().enumerate() {
            let key = |&pick: &usize| if self.is_above_parent[1] { places[pick] } else { !places[pick] };
            let extreme = (root..root + size).min_by_key(key).unwrap_or(root);
            places.swap(root, extreme);
        }
        places
    }

    /// Undoes the steps of the table, and at each shares the parent's places between it and the subtree.
    fn unmerged(&self, budget: &mut Budget, below: &mut Below<'_>) -> Result<Vec<usize>, Unfinished> {
        let (n, mut steps) = (self.picks.len(), Vec::new());
        budget.hold((n * n).saturating_mul(16 + n / 2))?;
        let whole = self.table(budget, |parent, own| steps.push((parent.clone(), own.clone())))?;
        // The rising places that a pick shares with the subtrees that it still has, and which is its own.
        let mut shares = vec![(Vec::new(), 0); n];
        shares[0] = ((0..n).collect(), weighted_index(&whole, below));
        for (child, (parent, own)) in (1..).zip(steps.into_iter().rev()) {
            let (places, at) = std::mem::take(&mut shares[self.parents[child]]);
            let weight = |(more, allowed): (usize, Natural)| match at
                .checked_sub(more)
                .filter(|&before| before < parent.len())
            {
                Some(before) => {
                    allowed
                        * &parent[before]
                        * mixings(before, parent.len() - 1 - before, more, own.len() - more)
                }
                None => Natural::ZERO,
            };
            let more = weighted_index(
                &self.allowed(child, &own).into_iter().enumerate().map(weight).collect::<Vec<_>>(),
                below,
            );
            let range = if self.is_above_parent[child] { more..own.len() } else { 0..more };
            shares[child].1 = range.start + weighted_index(&own[range], below);
            let mut is_childs = vec![false; places.len()];
            different_below(at, more, below).into_iter().for_each(|index| is_childs[index] = true);
            different_below(places.len() - at - 1, own.len() - more, below)
                .into_iter()
                .for_each(|index| is_childs[at + 1 + index] = true);
            shares[self.parents[child]].1 = at - more;
            for (place, is_childs) in places.into_iter().zip(is_childs) {
                shares[if is_childs { child } else { self.parents[child] }].0.push(place);
            }
        }
        Ok(shares.into_iter().map(|share| share.0[0]).collect())
    }
}

/// The ways to mix two sequences before a pick, times those to mix two after it.
fn mixings(before: usize, after: usize, more_before: usize, more_after: usize) -> Natural {
    combinations((before + more_before) as u64, before as u64)
        * combinations((after + more_after) as u64, after as u64)
}
