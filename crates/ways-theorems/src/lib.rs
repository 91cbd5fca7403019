//! Counts networks by formulas and by Burnside's lemma. Internal to `ways`: nothing here is a stable API.
//!
//! A theorem is used only where the network's shape proves its conditions. What no theorem covers goes to a
//! [`Search`], so this crate never branches on a pick.

mod cone;
mod domain;
mod formulas;
mod hits;
mod normal;
mod symmetry;
mod words;

pub use domain::is_within_reach;
pub use formulas::Formulas;
pub use hits::Hits;
pub use symmetry::{Classes, LeastTest, Obstacle, Orderly, Pruned};
use ways_math::Natural;
use ways_network::{Id, Network, Solution, Unfinished};
pub use words::number;

/// What `tests/` tries on its own.
#[doc(hidden)]
pub mod for_tests {
    pub use crate::domain::{Domain, picks};
    pub use crate::normal::Normal;
}

/// Gives an even draw from `0..n`.
pub type Below<'a> = dyn FnMut(&Natural) -> Natural + 'a;

/// Answers for the clues that no formula covers. A solution has a value for each pick, used or not.
pub trait Search {
    fn count(&mut self, network: &Network, clues: &[Id]) -> Result<Natural, Unfinished>;

    /// Even draws. There is at least one solution.
    fn sample(
        &mut self,
        network: &Network,
        clues: &[Id],
        how_many: usize,
        below: &mut Below<'_>,
    ) -> Result<Vec<Solution>, Unfinished>;
}

/// What one turn may use, in the solver's units of work and in bytes. Closed formulas are free.
pub struct Budget {
    pub work: u64,
    pub memory: usize,
}

impl Budget {
    fn spend(&mut self, work: usize) -> Result<(), Unfinished> {
        self.work = self.work.checked_sub(work as u64).ok_or(Unfinished::OutOfWork)?;
        Ok(())
    }

    fn hold(&self, bytes: usize) -> Result<(), Unfinished> {
        if bytes <= self.memory { Ok(()) } else { Err(Unfinished::GaveUp) }
    }
}

fn index_below(n: usize, below: &mut Below<'_>) -> usize {
    usize::try_from(below(&n.into())).expect("a draw is below its bound")
}

/// An index drawn with odds in proportion to the weights, which must not all be 0.
fn weighted_index(weights: &[Natural], below: &mut Below<'_>) -> usize {
    let (drawn, mut passed) = (below(&weights.iter().sum()), Natural::ZERO);
    let reaches = |weight: &Natural| {
        passed += weight;
        drawn < passed
    };
    weights.iter().position(reaches).expect("a draw is below its bound")
}

/// A number from `0..n` that is none of the `taken`, which must rise.
fn other_below(n: usize, taken: &[usize], below: &mut Below<'_>) -> usize {
    let drawn = index_below(n - taken.len(), below);
    taken.iter().fold(drawn, |number, &skipped| number + usize::from(skipped <= number))
}

/// So many different numbers from `0..n` in a random order, by a shuffle that stores only what it has moved.
fn different_below(n: usize, how_many: usize, below: &mut Below<'_>) -> Vec<usize> {
    let mut moved = hashbrown::HashMap::new();
    let draw = |first: usize| {
        let other = first + index_below(n - first, below);
        let displaced = moved.remove(&first).unwrap_or(first);
        if other == first { displaced } else { moved.insert(other, displaced).unwrap_or(other) }
    };
    (0..how_many).map(draw).collect()
}
