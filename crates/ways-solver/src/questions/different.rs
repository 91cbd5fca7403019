//! Which combinations of values can be shown?
//!
//! While few have been found they are remembered, so that several methods can find them side by side. After
//! that the search goes on alone, and remembers no more.

use std::sync::Arc;

use hashbrown::HashSet;
use ways_math::Natural;
use ways_math::trial::Threshold;
use ways_network::Solution;

use super::{Listing, Tally};
use crate::count::Guide;
use crate::order::Order;
use crate::race::{Method, Question, Start, Turn};
use crate::scan::{Ground, Scan, Task};
use crate::search::Search;
use crate::store::{Interrupt, Step};

/// The most numbers that are remembered, where remembering is of little use.
const MOST_REMEMBERED: Threshold<usize> = Threshold { usual: 1 << 18, on_trial: 40 };

#[derive(Default)]
pub struct Different {
    /// A solution that has yet to be handed over.
    pub found: Option<Solution>,
    known: HashSet<Vec<i64>>,
    remembered: usize,
    /// How many more numbers than usual may be remembered.
    extra_room: usize,
}

impl Different {
    /// A search that remembers nothing may go through all solutions once for each result, unless the result is the
    /// solution. So it pays to remember more.
    pub fn with_memory(memory: usize) -> Different {
        Different { extra_room: memory / 64, ..Different::default() }
    }

    /// Ends the turn if the values are new.
    pub(super) fn offer(&mut self, shown: Vec<i64>, solution: impl FnOnce() -> Solution) -> Step {
        if self.known.contains(&shown) {
            return Ok(());
        }
        if !self.is_committed() {
            self.remembered += shown.len() + 8;
            self.known.insert(shown);
        }
        self.found = Some(solution());
        Err(Interrupt::OutOfWork)
    }
}

impl Question for Different {
    fn search(&self, start: &Start) -> Box<dyn Method<Different>> {
        let mut is_shown = vec![false; start.state.store.var_count()];
        start.state.model.outline.shown.iter().for_each(|&var| is_shown[var] = true);
        Box::new(Finding { search: Search::with_restarts(start.state.clone()), is_shown, is_at_leaf: false })
    }

    fn rivals(&self, start: &Start, order: Arc<Order>) -> Vec<Box<dyn Method<Different>>> {
        let ground = Ground::new(start, &order);
        let scan = Scan::new(&ground, Task::showing(&ground));
        let scanning = scan.map(|scan| Box::new(Scanning { scan, offered: 0 }) as _);
        let guide = Guide::for_results(start.state, order, start.memory).map(|guide| Box::new(guide) as _);
        let listing = Listing::<Tally>::new(Search::new(start.state.clone()), start.memory);
        guide.into_iter().chain([Box::new(listing) as _]).chain(scanning).collect()
    }

    fn is_committed(&self) -> bool {
        self.remembered > MOST_REMEMBERED.get() + self.extra_room
    }
}

struct Finding {
    search: Search,
    /// By variable.
    is_shown: Vec<bool>,
    is_at_leaf: bool,
}

impl Method<Different> for Finding {
    fn advance(&mut self, different: &mut Different, turn: &mut Turn) -> Step {
        loop {
            if std::mem::take(&mut self.is_at_leaf) {
                turn.run(&mut self.search, |search, _, oracle| search.leave_result(&self.is_shown, oracle))?;
            }
            if !turn.run(&mut self.search, Search::next)? {
                return Ok(());
            }
            self.is_at_leaf = true;
            let state = &self.search.state;
            turn.spent += 30 + state.model.outline.picks.len() as u64;
            different.offer(state.shown_values(), || state.solution())?;
        }
    }

    fn share(&self, _: &Different) -> f64 {
        2.0
    }
}

impl Method<Different> for Guide {
    fn advance(&mut self, different: &mut Different, turn: &mut Turn) -> Step {
        while let Some(outcome) = turn.run(self, Guide::next_outcome)? {
            different.offer(outcome.shown, || outcome.solution)?;
        }
        Ok(())
    }

    fn share(&self, _: &Different) -> f64 {
        super::counting_share([&self.counter]) / 2.0
    }
}

struct Scanning {
    scan: Scan<Natural>,
    /// How many of its endings have been offered.
    offered: usize,
}

impl Method<Different> for Scanning {
    fn advance(&mut self, different: &mut Different, turn: &mut Turn) -> Step {
        self.scan.advance(turn)?;
        while self.offered < self.scan.measures().len() {
            let (shown, solution) =
                (self.scan.held_values(self.offered), self.scan.solution(self.offered, turn.oracle)?);
            self.offered += 1;
            turn.spent += 30 * solution.len() as u64;
            different.offer(shown, || solution)?;
        }
        Ok(())
    }

    fn share(&self, _: &Different) -> f64 {
        self.scan.share() / 4.0
    }
}

/// Where solutions are few, most work goes into showing that there are no more, for which restarts are a waste.
impl Method<Different> for Listing<Tally> {
    fn advance(&mut self, different: &mut Different, turn: &mut Turn) -> Step {
        if different.is_committed() {
            // It would find results again that are no longer remembered.
            return Err(Interrupt::OutOfMemory);
        }
        let outcome = if self.goal.rows.is_empty() {
            self.lanes.advance(&mut self.goal, turn)
        } else {
            Err(Interrupt::OutOfWork)
        };
        if outcome.is_ok() || outcome == Err(Interrupt::OutOfWork) {
            while let Some((shown, (solution, _))) = self.goal.rows.pop_first() {
                different.offer(shown, || solution)?;
            }
        }
        outcome
    }

    fn share(&self, _: &Different) -> f64 {
        Listing::share(self)
    }
}
