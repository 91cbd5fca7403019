//! Puts a question to each case into which the tracer splits a puzzle, and joins the answers.

use std::ops::ControlFlow::{self, Break, Continue};

use ways_machine::Checkpoint;
use ways_machine::keys::Demand;
use ways_math::Natural;
use ways_trace::Cases;

use super::answers::Found;
use super::{Search, SearchError, Searched, Wanted, search_case};
use crate::numbers::{Dice, Weight, Wheel};
use crate::worker::{Pace, Packed, Worker};

/// Folds the cases with `ask`, until that breaks. If one does not suit the search, it starts again with the whole.
pub fn search_by_cases<'p, T: Default>(
    worker: &mut Worker<'p>,
    start: &Checkpoint,
    pace: &mut Pace,
    demand: Option<Demand>,
    mut ask: impl FnMut(&mut Search<'_, 'p>, T) -> Searched<ControlFlow<T, T>>,
) -> Searched<T> {
    let (mut cases, mut so_far, mut is_split) = (Cases::default(), T::default(), false);
    loop {
        let outcome = search_case(worker, start, pace, demand, &mut cases, |search| ask(search, so_far));
        is_split |= cases.first_fork().is_some();
        so_far = match outcome {
            Ok(Continue(answer)) if cases.advance() => answer,
            Ok(Continue(answer) | Break(answer)) => return Ok(answer),
            Err(SearchError::DoesNotApply(_)) if is_split => {
                (cases, is_split) = (Cases::whole(), false);
                T::default()
            }
            Err(error) => return Err(error),
        };
    }
}

/// What [`Search::results`] gives for the cases, end to end.
pub fn results_by_cases(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    pace: &mut Pace,
    demand: Option<Demand>,
    wanted: Wanted,
) -> Searched<Vec<Found>> {
    search_by_cases(worker, start, pace, demand, |search, mut found: Vec<Found>| {
        found.extend(search.results(wanted)?);
        Ok(Continue(found))
    })
}

/// Weighs the cases, draws one for each sample, and then goes through them again for the ways.
pub fn sample_by_cases(
    worker: &mut Worker<'_>,
    start: &Checkpoint,
    pace: &mut Pace,
    how_many: usize,
    seed: u64,
) -> Searched<Vec<Packed>> {
    let weigh = |search: &mut Search<'_, '_>, (_, mut weights): (Vec<Packed>, Vec<Weight>)| {
        if search.first_fork.is_none() {
            return Ok(Break((search.sample(how_many, Dice::new(seed))?, Vec::new())));
        }
        weights.push(search.weight()?);
        Ok(Continue((Vec::new(), weights)))
    };
    let (drawn, weights) = search_by_cases(worker, start, pace, Some(Demand::Whole), weigh)?;
    let (wheel, mut dice) = (Wheel::new(weights.into_iter()), Dice::new(seed));
    let cases: Vec<usize> = (0..how_many).map_while(|_| wheel.spin(&mut dice)).collect();
    let Some(&last) = cases.iter().max() else { return Ok(drawn) };

    let draw = |search: &mut Search<'_, '_>, (case, mut drawn): (usize, Vec<Packed>)| {
        if search.first_fork.is_none() {
            return Ok(Break((0, search.sample(how_many, Dice::new(seed))?)));
        }
        let places: Vec<usize> = (0..how_many).filter(|&place| cases[place] == case).collect();
        drawn.resize(how_many, Packed::new());
        if !places.is_empty() {
            let own_seed = u64::try_from(dice.below(&(Natural::ONE << 64))).unwrap_or(0);
            let ways = search.sample(places.len(), Dice::new(own_seed))?;
            places.into_iter().zip(ways).for_each(|(place, way)| drawn[place] = way);
        }
        Ok(if case == last { Break } else { Continue }((case + 1, drawn)))
    };
    search_by_cases(worker, start, pace, Some(Demand::Whole), draw).map(|(_, drawn)| drawn)
}

impl Search<'_, '_> {
    /// The number of ways or, with `chance`, their probability.
    fn weight(&mut self) -> Searched<Weight> {
        let ways = if self.weights().is_empty() {
            self.count()?
        } else {
            let ((network, clues), threads) = (self.weighted()?, self.worker.threads);
            let mut solver = self.solver_of(&network, clues, Vec::new());
            self.in_turns(|_, work| solver.count(work, threads))?
        };
        Ok(self.weight_of(ways))
    }
}
