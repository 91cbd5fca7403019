//! Which solution shows the least values, or the greatest?
//!
//! The shown variables are settled one after the other, each by branch and bound. A search with restarts looks
//! for better solutions near the best so far, while lanes set out to show that there are none. Their rivals are
//! a frontier count and a scan, which read the shown values as the digits of one score.

use std::sync::Arc;

use ways_math::Integer;
use ways_math::exact::bit_length;
use ways_math::trial::Threshold;
use ways_network::Solution;

use super::{NEAR_THE_END, SHARE_NEAR_THE_END};
use crate::frontier::{Frontier, Task};
use crate::model::Outline;
use crate::order::Order;
use crate::race::{Method, Question, Start, Turn};
use crate::scan::{self, Ground, Recall, Scan, Score};
use crate::search::{Bound, Goal, Lanes, Search};
use crate::state::State;
use crate::store::{Interrupt, Step};

/// The lanes set out once the search with restarts has gone this long without gain.
const PATIENCE: Threshold<u64> = Threshold { usual: 1_000_000, on_trial: 300 };

const MOST_SCORE_BITS: usize = 4096;

#[derive(Clone, Default)]
pub struct Best {
    pub greatest: bool,
    /// The best so far, with its shown values while the race goes on.
    pub found: Option<(Solution, Vec<i64>)>,
    /// How many of the shown values are known to be final.
    pub(super) settled: usize,
}

impl Best {
    pub fn new(greatest: bool) -> Best {
        Best { greatest, ..Best::default() }
    }

    /// What it takes to beat the best so far by some margin.
    fn bound(&self, state: &State, margin: i64) -> Option<Bound> {
        let (var, value) =
            (*state.model.outline.shown.get(self.settled)?, self.found.as_ref()?.1[self.settled]);
        Some(if self.greatest { (var, value + margin, i64::MAX) } else { (var, i64::MIN, value - margin) })
    }

    pub(super) fn is_over(&self) -> bool {
        self.found.as_ref().is_some_and(|(_, shown)| shown.len() == self.settled)
    }

    fn tighten(&self, search: &mut Search) {
        if let Some(bound) = self.bound(&search.state, 1) {
            search.set_bound(bound);
        }
    }
}

impl Question for Best {
    fn search(&self, start: &Start) -> Box<dyn Method<Best>> {
        Box::new(Bounding { base: start.state.clone(), fixed: 0, stage: None, memory: start.memory })
    }

    fn rivals(&self, start: &Start, order: Arc<Order>) -> Vec<Box<dyn Method<Best>>> {
        let scoring = Scoring::new(start, self.greatest).map(|scoring| Box::new(scoring) as _);
        let scan = scan_for(&Ground::new(start, &order), self.greatest).map(|scan| Box::new(scan) as _);
        scoring.into_iter().chain(scan).collect()
    }
}

impl Goal for Best {
    fn visit(&mut self, search: &mut Search) -> Step {
        self.found = Some((search.state.solution(), search.state.shown_values()));
        self.tighten(search);
        Ok(())
    }

    fn absorb(&mut self, other: Best) {
        let Some((_, new)) = &other.found else { return };
        if self.found.as_ref().is_none_or(|(_, old)| if self.greatest { new > old } else { new < old }) {
            self.found = other.found;
        }
    }

    fn brief(&self, search: &mut Search) -> Best {
        self.tighten(search);
        Best { found: None, ..*self }
    }
}

struct Bounding {
    /// The start, with the settled values fixed.
    base: State,
    fixed: usize,
    stage: Option<Stage>,
    memory: usize,
}

/// The work on one shown variable.
struct Stage {
    finder: Search,
    /// By how much the finder hopes to beat its next solution.
    margin: i64,
    /// The finder's ticks since its last solution.
    idle: u64,
    lanes: Option<Lanes>,
}

impl Stage {
    /// Succeeds once there is no better solution.
    fn find(&mut self, best: &mut Best, turn: &mut Turn) -> Step {
        best.tighten(&mut self.finder);
        loop {
            let before = turn.spent;
            let outcome = turn.run(&mut self.finder, Search::next);
            self.idle += turn.spent - before;
            if !outcome? {
                return Ok(());
            }
            let state = &self.finder.state;
            let was_hoped_for = best
                .bound(state, self.margin)
                .is_some_and(|(var, least, greatest)| (least..=greatest).contains(&state.store.least(var)));
            self.margin =
                if was_hoped_for { (2 * self.margin).min(1 << 60) } else { (self.margin / 4).max(1) };
            (best.found, self.idle) = (Some((state.solution(), state.shown_values())), 0);
            let Some((bound, hope)) = best.bound(state, 1).zip(best.bound(state, self.margin)) else {
                return Ok(());
            };
            turn.run(&mut self.finder, |finder, deadline, oracle| {
                finder.improve(bound, hope, deadline, oracle)
            })?;
        }
    }

    fn advance(&mut self, best: &mut Best, base: &State, memory: usize, turn: &mut Turn) -> Step {
        if self.idle > PATIENCE.get() && best.found.is_some() {
            let lanes = self.lanes.get_or_insert_with(|| Lanes::new(Search::new(base.clone()), memory));
            match lanes.advance(best, turn) {
                Err(Interrupt::OutOfWork) => {}
                other => return other,
            }
            turn.ticks = turn.spent + turn.ticks / if lanes.work_left() < 1e11 { 24 } else { 2 };
        }
        self.find(best, turn)
    }
}

impl Method<Best> for Bounding {
    fn advance(&mut self, best: &mut Best, turn: &mut Turn) -> Step {
        while !best.is_over() {
            if let Some((_, values)) = &best.found {
                for (index, &value) in values.iter().enumerate().take(best.settled).skip(self.fixed) {
                    self.base.store.fix(self.base.model.outline.shown[index], value)?;
                }
                if std::mem::replace(&mut self.fixed, best.settled) != best.settled {
                    // A rival may have settled the value that the stage was about.
                    self.stage = None;
                }
                turn.run(&mut self.base, |base, deadline, oracle| base.propagate(deadline, oracle))?;
            }
            let is_hopeless = best.bound(&self.base, 1).is_some_and(|(var, least, greatest)| {
                least > self.base.store.greatest(var) || greatest < self.base.store.least(var)
            });
            if !is_hopeless {
                let stage = self.stage.get_or_insert_with(|| {
                    turn.spent += self.base.size_in_ticks() / 20;
                    Stage {
                        finder: Search::with_restarts(self.base.clone()),
                        margin: 1,
                        idle: 0,
                        lanes: None,
                    }
                });
                stage.advance(best, &self.base, self.memory, turn)?;
            }
            self.stage = None;
            if best.found.is_none() || best.is_over() {
                break;
            }
            best.settled += 1;
        }
        Ok(())
    }

    fn share(&self, _: &Best) -> f64 {
        let lanes = self.stage.as_ref().and_then(|stage| stage.lanes.as_ref());
        if lanes.is_some_and(|lanes| lanes.work_left() < NEAR_THE_END) {
            2.0 * SHARE_NEAR_THE_END.get()
        } else {
            4.0
        }
    }
}

struct Scoring {
    frontier: Frontier<Integer>,
    outline: Arc<Outline>,
}

impl Scoring {
    /// A shown sum needs no variable, as its terms add to the score one by one.
    fn new(Start { state, memory, .. }: &Start, greatest: bool) -> Option<Scoring> {
        let (outline, store) = (state.model.outline.clone(), &state.store);
        let mut gains = vec![None; store.var_count()];
        let mut place = Integer::from(if greatest { 1 } else { -1 });
        for (&shown, (terms, _)) in outline.shown.iter().zip(&outline.shown_sums).rev() {
            for &(factor, var) in terms {
                *gains[var].get_or_insert(Integer::ZERO) += &place * factor;
            }
            place *= store.greatest(shown) - store.least(shown) + 1;
            if bit_length(&place) > MOST_SCORE_BITS {
                return None;
            }
        }
        let shown = (0..gains.len()).filter(|&var| gains[var].is_some()).collect();
        let root = state.rebuilt_as(Vec::new(), Arc::new(Outline { shown, ..(*outline).clone() }));
        let (order, task) =
            (Order::new(&root), Task { start: Integer::ZERO, gains, held: Vec::new(), is_linked: true });
        Some(Scoring { frontier: Frontier::new(root, Arc::new(order), task, *memory)?, outline })
    }
}

impl Method<Best> for Scoring {
    fn advance(&mut self, best: &mut Best, turn: &mut Turn) -> Step {
        self.frontier.advance(turn)?;
        if !self.frontier.weights().is_empty() {
            let (solution, values) = self.frontier.solution(0);
            let sums = self.outline.shown_sums.iter();
            let shown = sums.map(|(terms, constant)| {
                terms.iter().fold(*constant, |sum, &(factor, var)| sum + factor * values[var])
            });
            best.found = Some((solution, shown.collect()));
        }
        Ok(())
    }

    fn share(&self, _: &Best) -> f64 {
        self.frontier.share()
    }
}

fn scan_for(ground: &Arc<Ground>, greatest: bool) -> Option<Scan<Score>> {
    let (mut terms, mut place) = (Vec::new(), Integer::from(if greatest { 1 } else { -1 }));
    for &shown in ground.shown.iter().rev() {
        terms.push((place.clone(), shown));
        place *= ground.network.bounds(shown).size();
        if bit_length(&place) > MOST_SCORE_BITS {
            return None;
        }
    }
    let gains = ground.flattened(terms).0;
    Scan::new(ground, scan::Task { gains, recall: Recall::OneWay, ..scan::Task::counting(ground) })
}

impl Method<Best> for Scan<Score> {
    fn advance(&mut self, best: &mut Best, turn: &mut Turn) -> Step {
        Scan::advance(self, turn)?;
        if !self.measures().is_empty() {
            best.found = Some((self.solution(0, turn.oracle)?, Vec::new()));
        }
        Ok(())
    }

    fn share(&self, _: &Best) -> f64 {
        // A bound prunes the search, and not the scan.
        Scan::share(self) * if self.is_suited && !self.is_flat() { 1.0 } else { 0.3 }
    }
}
