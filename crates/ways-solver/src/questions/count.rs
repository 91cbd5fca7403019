//! How many solutions are there?

use std::sync::Arc;

use ways_math::{Natural, trial};

use super::{Listing, SHARE_NEAR_THE_END, counting_share, ways_at_leaf};
use crate::count::CountingLanes;
use crate::cover::Cover;
use crate::frontier::{Frontier, Task};
use crate::order::Order;
use crate::pairwise::{Masks, Pairwise};
use crate::race::{Method, Question, Start, Turn};
use crate::scan::{self, Ground, Scan};
use crate::search::{Goal, Search};
use crate::store::Step;

#[derive(Default)]
pub struct Count(pub Natural);

impl Question for Count {
    const READS_SHOWN: bool = false;

    fn search(&self, start: &Start) -> Box<dyn Method<Count>> {
        Box::new(Listing::<Count>::new(Search::new(start.state.clone()), start.memory))
    }

    fn rivals(&self, start: &Start, order: Arc<Order>) -> Vec<Box<dyn Method<Count>>> {
        let task = Task { start: Natural::ONE, gains: Vec::new(), held: Vec::new(), is_linked: false };
        let frontier = Frontier::new(start.state.clone(), order.clone(), task, start.memory);
        let ground = Ground::new(start, &order);
        let scan = Scan::<Natural>::new(&ground, scan::Task::counting(&ground));
        let by_parts = CountingLanes::new(start.state.clone(), order, start.memory);
        let rivals = [
            frontier.map(|it| Box::new(it) as _),
            Some(Box::new(by_parts) as _),
            scan.map(|it| Box::new(it) as _),
            Cover::new(start.problem).map(|it| Box::new(it) as _),
            Masks::of(start.problem).map(|masks| match masks.stops.len() {
                ..=2 => Box::new(Pairwise::<2>::new(masks)) as _,
                3..=4 => Box::new(Pairwise::<4>::new(masks)) as _,
                5..=8 => Box::new(Pairwise::<8>::new(masks)) as _,
                _ => Box::new(Pairwise::<16>::new(masks)) as _,
            }),
        ];
        rivals.into_iter().flatten().collect()
    }
}

impl Goal for Count {
    fn visit(&mut self, search: &mut Search) -> Step {
        self.0 += ways_at_leaf(&search.state);
        Ok(())
    }

    fn absorb(&mut self, other: Count) {
        self.0 += other.0;
    }
}

impl Method<Count> for Listing<Count> {
    fn advance(&mut self, count: &mut Count, turn: &mut Turn) -> Step {
        self.lanes.advance(&mut self.goal, turn)?;
        *count = std::mem::take(&mut self.goal);
        Ok(())
    }

    fn share(&self, _: &Count) -> f64 {
        Listing::share(self)
    }
}

impl Method<Count> for CountingLanes {
    fn advance(&mut self, count: &mut Count, turn: &mut Turn) -> Step {
        count.0 = self.count(turn)?;
        trial::reach("a count by parts");
        Ok(())
    }

    fn share(&self, _: &Count) -> f64 {
        counting_share(self.counters())
    }
}

impl Method<Count> for Cover {
    fn advance(&mut self, count: &mut Count, turn: &mut Turn) -> Step {
        self.count(turn).map(|ways| count.0 = ways)
    }

    fn share(&self, _: &Count) -> f64 {
        if self.work_left() < 1e11 { 24.0 } else { 1.0 }
    }
}

impl<const N: usize> Method<Count> for Pairwise<N> {
    fn advance(&mut self, count: &mut Count, turn: &mut Turn) -> Step {
        self.count(turn).map(|ways| count.0 = ways)
    }

    fn share(&self, _: &Count) -> f64 {
        match self.work_left() {
            ..1e8 => 6.0 * SHARE_NEAR_THE_END.get(),
            ..1e11 => 1.5 * SHARE_NEAR_THE_END.get(),
            ..1e14 => 0.5,
            _ => 0.05,
        }
    }
}

impl Method<Count> for Frontier<Natural> {
    fn advance(&mut self, count: &mut Count, turn: &mut Turn) -> Step {
        Frontier::advance(self, turn)?;
        count.0 = self.weights().iter().sum::<Natural>() * self.free_ways();
        Ok(())
    }

    fn share(&self, _: &Count) -> f64 {
        Frontier::share(self)
    }
}

impl Method<Count> for Scan<Natural> {
    fn advance(&mut self, count: &mut Count, turn: &mut Turn) -> Step {
        Scan::advance(self, turn)?;
        count.0 = self.count();
        Ok(())
    }

    fn share(&self, _: &Count) -> f64 {
        Scan::share(self)
    }
}
