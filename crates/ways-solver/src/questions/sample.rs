//! Readies even draws: either a list of all solutions, or counts that lead to the solution of any rank.

use std::sync::Arc;

use ways_math::Natural;
use ways_network::{Oracle, Solution};

use super::{Listing, counting_share};
use crate::count::Guide;
use crate::order::Order;
use crate::race::{Method, Question, Start, Turn};
use crate::scan::{Ground, Recall, Scan, Task};
use crate::search::{Goal, Search};
use crate::store::{Interrupt, Step};

#[derive(Default)]
pub struct Sample {
    pub total: Natural,
    listed: Listed,
    guide: Option<Guide>,
    scan: Option<Scan<Natural>>,
}

#[derive(Default)]
struct Listed(Vec<Solution>);

impl Sample {
    pub fn among(solutions: Vec<Solution>) -> Sample {
        Sample { total: solutions.len().into(), listed: Listed(solutions), ..Sample::default() }
    }

    /// The solution of a rank below the total. After `OutOfWork`, ask for the same rank again.
    pub fn solution(&mut self, rank: &Natural, turn: &mut Turn) -> Step<Solution> {
        let descend =
            |guide: &mut Guide, deadline, oracle: &mut dyn Oracle| guide.solution(rank, deadline, oracle);
        match (&mut self.guide, &mut self.scan) {
            (Some(guide), _) => turn.run(guide, descend),
            (_, Some(_)) if turn.spent >= turn.ticks.max(1) => Err(Interrupt::OutOfWork),
            (_, Some(scan)) => {
                scan.solution_of_rank(rank, turn.oracle).inspect(|it| turn.spent += 100 * it.len() as u64)
            }
            (None, None) => {
                Ok(self.listed.0[usize::try_from(rank).expect("the rank is below the total")].clone())
            }
        }
    }
}

impl Question for Sample {
    const READS_SHOWN: bool = false;

    fn search(&self, start: &Start) -> Box<dyn Method<Sample>> {
        let mut search = Search::new(start.state.clone());
        search.stops_when_free = false;
        Box::new(Listing::<Listed>::new(search, start.memory))
    }

    fn rivals(&self, start: &Start, order: Arc<Order>) -> Vec<Box<dyn Method<Sample>>> {
        let ground = Ground::new(start, &order);
        let scan = Scan::<Natural>::new(&ground, Task { recall: Recall::AllWays, ..Task::counting(&ground) });
        let guide = Box::new(Some(Guide::new(start.state.clone(), order, start.memory))) as _;
        [guide].into_iter().chain(scan.map(|scan| Box::new(Some(scan)) as _)).collect()
    }
}

impl Goal for Listed {
    fn visit(&mut self, search: &mut Search) -> Step {
        search.state.store.ticks += 20 + search.state.model.outline.picks.len() as u64;
        self.0.push(search.state.solution());
        Ok(())
    }

    fn absorb(&mut self, other: Listed) {
        self.0.extend(other.0);
    }
}

impl Method<Sample> for Listing<Listed> {
    fn advance(&mut self, sample: &mut Sample, turn: &mut Turn) -> Step {
        let solutions = &self.goal.0;
        if solutions.len() * solutions.first().map_or(0, |first| 64 + 8 * first.len()) > self.lanes.memory {
            return Err(Interrupt::OutOfMemory);
        }
        self.lanes.advance(&mut self.goal, turn)?;
        *sample = Sample::among(std::mem::take(&mut self.goal.0));
        Ok(())
    }

    fn share(&self, _: &Sample) -> f64 {
        Listing::share(self)
    }
}

/// The guide is handed over once it has the total.
impl Method<Sample> for Option<Guide> {
    fn advance(&mut self, sample: &mut Sample, turn: &mut Turn) -> Step {
        if let Some(guide) = self {
            sample.total = turn.run(guide, Guide::count)?;
        }
        sample.guide = self.take();
        Ok(())
    }

    fn share(&self, _: &Sample) -> f64 {
        self.as_ref().map_or(1.0, |guide| counting_share([&guide.counter]))
    }
}

/// So is the scan.
impl Method<Sample> for Option<Scan<Natural>> {
    fn advance(&mut self, sample: &mut Sample, turn: &mut Turn) -> Step {
        if let Some(scan) = self {
            scan.advance(turn)?;
            sample.total = scan.count();
        }
        sample.scan = self.take();
        Ok(())
    }

    fn share(&self, _: &Sample) -> f64 {
        self.as_ref().map_or(1.0, Scan::share)
    }
}
