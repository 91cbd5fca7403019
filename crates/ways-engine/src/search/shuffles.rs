//! Answers by hit numbers where a puzzle is one shuffle, and only the number of its matches matters.

use ways_math::Natural;
use ways_network::{Id, Solution, Unfinished};
use ways_theorems::Hits;

use super::answers::Found;
use super::{Search, Searched};

/// The work that the proof may take: at least, and for each pair of places.
const LEAST_WORK: u64 = 1 << 18;
const WORK_FOR_A_PAIR: u64 = 64;

impl Search<'_, '_> {
    /// Each result with its weight. `None` if the puzzle is of another kind.
    pub(super) fn tally_by_hits(&mut self) -> Searched<Option<Vec<Found>>> {
        let Some(rows) = self.rows_by_hits(&self.trace.result.shown)? else { return Ok(None) };
        rows.into_iter()
            .map(|(solution, ways)| Ok(Some((self.packed(&solution)?, self.weight_of(ways)))))
            .collect()
    }

    pub(super) fn count_by_hits(&mut self) -> Searched<Option<Natural>> {
        Ok(self.rows_by_hits(&[])?.map(|rows| rows.into_iter().map(|row| row.1).sum()))
    }

    fn rows_by_hits(&mut self, shown: &[Id]) -> Searched<Option<Vec<(Solution, Natural)>>> {
        let trace = self.trace;
        let Some((shuffle, own)) = trace.shuffle.as_ref().filter(|_| trace.symmetry.is_none()) else {
            return Ok(None);
        };
        let clues = [&self.space.clues[..own.start], &self.space.clues[own.end..]].concat();
        let is_even = self.weights().is_empty() && trace.factor.is_one();
        let Some(hits) = is_even.then(|| Hits::find(&trace.network, shuffle, &clues, shown)).flatten() else {
            return Ok(None);
        };
        let mut solver = self.solver_of(&hits.network, hits.clues.clone(), hits.shown.clone());
        let mut left = LEAST_WORK + WORK_FOR_A_PAIR * (shuffle.picks.len() as u64).pow(2);
        let combinations = self.in_turns(|_, work| match solver.tally(work, 1) {
            Err(Unfinished::OutOfWork) if work < left => {
                left -= work;
                Err(Unfinished::OutOfWork)
            }
            outcome => Ok(outcome.map_or(0, |rows| rows.len())),
        })?;
        if combinations != hits.combinations() {
            return Ok(None);
        }
        self.by_theorem(&mut |_, _| Ok(false), |budget, _| hits.tally(budget))
    }
}
