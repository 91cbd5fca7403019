//! Searches one tree on all cores, in a way that does not depend on how many there are.
//!
//! The tree is shared among a fixed number of lanes. In a round each lane does a fixed amount of work, on
//! whichever thread is free. Only between rounds do lanes pool what they found, or take over branches.

use ways_math::trial;
use ways_network::Oracle;

use super::Search;
use crate::race::Turn;
use crate::store::{Interrupt, Step};
use crate::threads::{for_each, lanes_for};

/// What is gathered from the leaves.
pub trait Goal: Default + Send {
    fn visit(&mut self, search: &mut Search) -> Step;

    /// Takes in what a lane has gathered in one round.
    fn absorb(&mut self, other: Self);

    /// Readies a lane for a round, and returns what it is to gather into.
    fn brief(&self, _search: &mut Search) -> Self {
        Self::default()
    }
}

pub struct Lanes {
    lanes: Vec<Search>,
    pub memory: usize,
    spent: u64,
    progress: f64,
}

/// Returns only once the search is over, or must pause.
fn gather(search: &mut Search, goal: &mut impl Goal, deadline: u64, oracle: &mut dyn Oracle) -> Step {
    while search.next(deadline, oracle)? {
        goal.visit(search)?;
    }
    Ok(())
}

impl Lanes {
    pub fn new(search: Search, memory: usize) -> Lanes {
        Lanes { lanes: vec![search], memory, spent: 0, progress: 0.0 }
    }

    /// A rough guess at the ticks that are still needed.
    pub fn work_left(&self) -> f64 {
        self.spent as f64 * (1.0 - self.progress).max(0.0) / self.progress.max(1e-100)
    }

    fn spread(&mut self, ticks: u64) {
        let bytes = self.lanes.first().map_or(1, |lane| lane.state.store.bytes() + 1);
        let wanted = lanes_for(ticks, bytes, self.memory);
        let mut donor = 0;
        while self.lanes.len() < wanted && donor < self.lanes.len() {
            let other = self.lanes[donor].split();
            trial::reach("lanes");
            self.lanes.extend(other);
            donor += 1;
        }
    }

    /// Runs one round.
    pub fn advance<G: Goal>(&mut self, goal: &mut G, turn: &mut Turn) -> Step {
        self.spread(turn.ticks);
        let ticks = turn.ticks / self.lanes.len().max(1) as u64 + 1;
        let has_checks = self.lanes.iter().any(|lane| lane.state.model.outline.has_checks);
        let mut jobs: Vec<_> = self.lanes.iter_mut().map(|lane| (goal.brief(lane), lane, Ok(()))).collect();
        for_each(
            &mut jobs,
            turn.threads,
            has_checks.then_some(&mut *turn.oracle),
            |(goal, lane, outcome), oracle| {
                lane.state.store.ticks = 0;
                *outcome = gather(lane, goal, ticks, oracle);
            },
        );
        let mut outcomes = Vec::new();
        for (gathered, lane, outcome) in jobs {
            goal.absorb(gathered);
            turn.spent += lane.state.store.ticks;
            self.spent += lane.state.store.ticks;
            self.progress += std::mem::take(&mut lane.progress);
            outcomes.push(outcome);
        }
        outcomes
            .iter()
            .filter(|&&outcome| outcome != Err(Interrupt::OutOfWork))
            .try_for_each(|&outcome| outcome)?;
        let mut outcomes = outcomes.into_iter();
        self.lanes.retain(|_| outcomes.next() != Some(Ok(())));
        if self.lanes.is_empty() { Ok(()) } else { Err(Interrupt::OutOfWork) }
    }
}
