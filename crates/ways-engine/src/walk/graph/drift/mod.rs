//! Makes finitely many states of counters that **drift**: they grow for ever, but from some point on to no effect.
//!
//! ```python
//! while max(a, b) < 4 or abs(a - b) < 2:     # 5-5 has the same future as 4-4
//! ```
//!
//! A run that has twice added the same amounts to its integers suggests a direction. [`proofs`] tries it. A state in
//! one of the proved [`cones`] is then not explored: the edges to it go to the cone's tip instead. If the result grows
//! with the counters, as `a + b` does, those edges add the difference to the running total.
//!
//! Only the search for directions is guesswork, and it is kept to a small share of the work.

mod cones;
mod proofs;

use hashbrown::HashMap;
use ways_machine::recipes::{Point, Sloper};
use ways_math::trial;

use super::{Graph, Node};
use crate::numbers::{Amount, Table};
use proofs::Proofs;

/// The most picks after which a run is seen to repeat itself.
const LONGEST_PERIOD: usize = 96;
/// What a look at a state costs, and what an option in a proof does.
const COST_OF_A_LOOK: i64 = 8;
const COST_OF_A_RUN: i64 = 48;
/// What each state earns for trying the directions that have held elsewhere.
const WAGE_FOR_KNOWN: i64 = 96;
/// And for finding new ones: while the states may well run out, once they are known not to, and in a short probe.
const USUAL_WAGE: i64 = 1;
const HIGHER_WAGE: i64 = 16;
const EAGER_WAGE: i64 = 256;
const FIRST_CREDIT: i64 = 2048;
/// The options that one proof may try, besides two for each state of the graph.
const RUNS_FOR_A_PROOF: u64 = 256;

pub struct Drift {
    proofs: Proofs,
    /// For each state, the one from which it was first reached.
    parents: Vec<u32>,
    /// The states that are not explored, each with one that has its future, and the gain from there to here.
    aliases: HashMap<usize, (usize, Amount)>,
    /// What may be spent on known directions, and on new ones. A try may overdraw it.
    credit_for_known: i64,
    credit: i64,
    is_eager: bool,
}

impl Drift {
    /// An eager one spends much more on its search.
    pub fn new(is_eager: bool) -> Drift {
        let (proofs, aliases) = Default::default();
        Drift {
            proofs,
            parents: vec![0],
            aliases,
            credit_for_known: FIRST_CREDIT,
            credit: FIRST_CREDIT,
            is_eager,
        }
    }

    pub fn is_proved(&self) -> bool {
        !self.proofs.proved.is_empty()
    }

    pub fn add_state(&mut self, parent: usize) {
        self.parents.push(parent as u32);
    }

    /// The key of another state with the same future as this one, and the gain from there to here.
    pub fn equal_to<V>(
        &mut self,
        sloper: &mut Sloper<'_, '_>,
        states: &Table<V>,
        state: usize,
    ) -> Option<(Vec<u8>, Amount)> {
        self.credit += match (self.is_eager, self.is_proved()) {
            (true, _) => EAGER_WAGE,
            (_, true) => HIGHER_WAGE,
            _ => USUAL_WAGE,
        };
        let may_look_back = self.credit > 0;
        (may_look_back || self.is_proved()).then_some(())?;
        self.credit -= COST_OF_A_LOOK;
        let point = sloper.point(states.key(state))?;
        if let Some(tip) = self.tip_for(&point) {
            return Some(tip);
        }
        let before = self.proofs.runs;
        self.proofs.most_runs = before + RUNS_FOR_A_PROOF + 2 * states.len() as u64;
        self.credit_for_known += if self.is_proved() { WAGE_FOR_KNOWN } else { 0 };
        let is_tip =
            self.credit_for_known > 0 && !self.proofs.try_known(sloper, &point, usize::MAX).is_empty();
        let between = self.proofs.runs;
        if may_look_back && !is_tip {
            self.look_back(sloper, states, state, &point);
        }
        self.credit_for_known -= COST_OF_A_RUN * (between - before) as i64;
        self.credit -= COST_OF_A_RUN * (self.proofs.runs - between) as i64;
        self.tip_for(&point)
    }

    fn tip_for(&self, point: &Point) -> Option<(Vec<u8>, Amount)> {
        let cover = self.proofs.proved.around(point, |cover| cover.cone.tip != point.integers)?;
        let mut gains = cover.steps.iter().zip(&self.proofs.gains[cover.cone.gains..]);
        let gain =
            gains.try_fold(0_i64, |sum, (steps, gain)| sum.checked_add(steps.checked_mul((*gain)?)?))?;
        let tip = Point { pattern: point.pattern.clone(), integers: cover.cone.tip.clone() };
        Some((tip.key()?, Amount::Small(gain)))
    }

    /// Tries the directions in which the run to a state has twice gone the same way.
    fn look_back<V>(
        &mut self,
        sloper: &mut Sloper<'_, '_>,
        states: &Table<V>,
        mut state: usize,
        point: &Point,
    ) {
        let mut earlier: Vec<Option<Point>> = Vec::new();
        while state != 0 && earlier.len() < 2 * LONGEST_PERIOD && self.proofs.runs <= self.proofs.most_runs {
            state = self.parents[state] as usize;
            self.credit -= COST_OF_A_LOOK;
            earlier.push(sloper.point(states.key(state)).filter(|it| it.pattern == point.pattern));
            if earlier.len().is_multiple_of(2)
                && let (Some(middle), Some(first)) =
                    (&earlier[earlier.len() / 2 - 1], &earlier[earlier.len() - 1])
                && difference(point, middle) == difference(middle, first)
                && self.proofs.try_new(sloper, middle, difference(point, middle))
            {
                return trial::reach("counters that drift");
            }
        }
    }

    /// Has `tip` stand for `state`, and says so, unless it is the other way round already.
    pub fn alias(&mut self, state: usize, tip: usize, gain: Amount) -> bool {
        let is_new = self.resolve(tip).0 != state;
        self.aliases.extend(is_new.then_some((state, (tip, gain))));
        is_new
    }

    fn resolve(&self, mut state: usize) -> (usize, Amount) {
        let mut sum = Amount::ZERO;
        while let Some((tip, gain)) = self.aliases.get(&state) {
            (state, sum) = (*tip, sum.plus(gain));
        }
        (state, sum)
    }

    /// Leads the edges past the states that were not explored.
    pub fn redirect(&self, graph: &mut Graph, has_total: bool) {
        if !has_total && self.aliases.values().any(|(_, gain)| *gain != Amount::ZERO) {
            // The gains are the running total, to which each result is added.
            graph.labels.iter_mut().for_each(|(_, change)| change.keeps = true);
        }
        let mut labels = HashMap::new();
        for edge in graph.edges.iter_mut().filter(|_| !self.aliases.is_empty()) {
            let Some((tip, gain)) = edge.to.state().map(|to| self.resolve(to)) else { continue };
            edge.to = Node::of_state(tip);
            if gain != Amount::ZERO {
                edge.label = *labels.entry((edge.label, gain)).or_insert_with_key(|(label, gain)| {
                    let mut gaining = graph.labels[*label as usize].clone();
                    gaining.1.by = gaining.1.by.plus(gain);
                    let new = graph.labels.len() as u32;
                    graph.labels.push(gaining);
                    graph.formulas.extend(graph.formulas.get(label).cloned().map(|formula| (new, formula)));
                    new
                });
            }
        }
    }
}

fn difference(later: &Point, earlier: &Point) -> Vec<i64> {
    later.integers.iter().zip(&earlier.integers).map(|(later, earlier)| later - earlier).collect()
}
