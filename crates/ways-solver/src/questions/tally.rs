//! How many solutions show each combination of values?

use std::collections::BTreeMap;
use std::sync::Arc;

use ways_math::{Integer, Natural, Rational};
use ways_network::{Id, Solution};

use super::mean::averagers;
use super::{Listing, counting_share, ways_at_leaf};
use crate::count::Guide;
use crate::frontier::{Frontier, Task};
use crate::order::Order;
use crate::race::{Method, Question, Start, Turn};
use crate::scan::{self, Ground, Scan};
use crate::search::{Goal, Search};
use crate::store::{Interrupt, Step, Var};

#[derive(Default)]
pub struct Tally {
    /// By the shown values.
    pub rows: BTreeMap<Vec<i64>, (Solution, Natural)>,
    /// A sum whose mean is all that is wanted. A method may find that, and the number of solutions, in place of the rows.
    averaged: Option<Vec<(Integer, Id)>>,
    pub mean: Option<(Rational, Natural)>,
}

impl Tally {
    pub fn for_mean_of(terms: &[(Integer, Id)]) -> Tally {
        Tally { averaged: Some(terms.to_vec()), ..Tally::default() }
    }

    fn check_size(&self, memory: usize) -> Step {
        let row = self.rows.first_key_value().map_or(0, |(shown, row)| 150 + 8 * (shown.len() + row.0.len()));
        if row * self.rows.len() > memory { Err(Interrupt::OutOfMemory) } else { Ok(()) }
    }
}

impl Question for Tally {
    fn search(&self, start: &Start) -> Box<dyn Method<Tally>> {
        Box::new(Listing::<Tally>::new(Search::new(start.state.clone()), start.memory))
    }

    fn rivals(&self, start: &Start, order: Arc<Order>) -> Vec<Box<dyn Method<Tally>>> {
        let shown = start.state.model.outline.shown.clone();
        let task = Task { start: Natural::ONE, gains: Vec::new(), held: shown.clone(), is_linked: true };
        let frontier = Frontier::new(start.state.clone(), order.clone(), task, start.memory);
        let ground = Ground::new(start, &order);
        let scans = match &self.averaged {
            Some(terms) => averagers(&ground, terms),
            None => {
                let scan = Scan::new(&ground, scan::Task::showing(&ground));
                Vec::from_iter(scan.map(|scan| Box::new(Scanning { scan, memory: start.memory }) as _))
            }
        };
        let guide = Guide::for_results(start.state, order, start.memory);
        let counting = guide
            .map(|guide| Box::new(Counting { guide, tally: Tally::default(), memory: start.memory }) as _);
        let advancing =
            frontier.map(|frontier| Box::new(Advancing { frontier, shown, memory: start.memory }) as _);
        advancing.into_iter().chain(counting).chain(scans).collect()
    }
}

impl Goal for Tally {
    fn visit(&mut self, search: &mut Search) -> Step {
        let state = &mut search.state;
        state.store.ticks +=
            60 + (4 * state.model.outline.shown.len() + state.model.outline.picks.len()) as u64;
        let row = self.rows.entry(state.shown_values()).or_insert_with(|| (state.solution(), Natural::ZERO));
        row.1 += ways_at_leaf(state);
        Ok(())
    }

    fn absorb(&mut self, other: Tally) {
        for (shown, (solution, count)) in other.rows {
            self.rows.entry(shown).or_insert((solution, Natural::ZERO)).1 += count;
        }
    }
}

impl Method<Tally> for Listing<Tally> {
    fn advance(&mut self, tally: &mut Tally, turn: &mut Turn) -> Step {
        self.goal.check_size(self.lanes.memory)?;
        self.lanes.advance(&mut self.goal, turn)?;
        *tally = std::mem::take(&mut self.goal);
        Ok(())
    }

    fn share(&self, _: &Tally) -> f64 {
        Listing::share(self)
    }
}

struct Counting {
    guide: Guide,
    tally: Tally,
    memory: usize,
}

impl Method<Tally> for Counting {
    fn advance(&mut self, tally: &mut Tally, turn: &mut Turn) -> Step {
        while let Some(outcome) = turn.run(&mut self.guide, Guide::next_outcome)? {
            self.tally.rows.insert(outcome.shown, (outcome.solution, outcome.count));
            self.tally.check_size(self.memory)?;
        }
        *tally = std::mem::take(&mut self.tally);
        Ok(())
    }

    fn share(&self, _: &Tally) -> f64 {
        counting_share([&self.guide.counter])
    }
}

struct Advancing {
    frontier: Frontier<Natural>,
    shown: Vec<Var>,
    memory: usize,
}

impl Method<Tally> for Advancing {
    fn advance(&mut self, tally: &mut Tally, turn: &mut Turn) -> Step {
        self.frontier.advance(turn)?;
        let (mut whole, free) = (Tally::default(), self.frontier.free_ways());
        for (index, count) in self.frontier.weights().iter().enumerate() {
            let (solution, values) = self.frontier.solution(index);
            whole.rows.insert(self.shown.iter().map(|&var| values[var]).collect(), (solution, count * &free));
            whole.check_size(self.memory)?;
        }
        *tally = whole;
        Ok(())
    }

    fn share(&self, _: &Tally) -> f64 {
        self.frontier.share()
    }
}

struct Scanning {
    scan: Scan<Natural>,
    memory: usize,
}

impl Method<Tally> for Scanning {
    fn advance(&mut self, tally: &mut Tally, turn: &mut Turn) -> Step {
        self.scan.advance(turn)?;
        let (mut whole, factor) = (Tally::default(), self.scan.factor());
        for ending in 0..self.scan.measures().len() {
            let row = (self.scan.solution(ending, turn.oracle)?, &self.scan.measures()[ending] * &factor);
            whole.rows.insert(self.scan.held_values(ending), row);
            whole.check_size(self.memory)?;
        }
        *tally = whole;
        Ok(())
    }

    fn share(&self, _: &Tally) -> f64 {
        self.scan.share()
    }
}
