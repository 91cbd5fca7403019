//! Tells plain runs which options lead to a way, so that they never enter a dead end.
//!
//! Where ways can go round a loop, the first option might lead round it for ever. The runs are then made in
//! rounds: first the shortest ways, then those with one more pick, and so on.

use std::cmp::Ordering;
use std::convert::Infallible;

use ways_machine::Halt;

use super::graph::{Edge, NEVER};
use super::measure::are_best;
use super::paths::Paths;
use super::{Best, Graph, Ways};
use crate::ending::Change;
use crate::weight::{Amount, Weight};
use crate::worker::Worker;

const NOWHERE: u32 = u32::MAX;

pub struct Guide {
    /// For each state, where its steps end.
    ends: Vec<usize>,
    /// The options worth taking, in order, each with the state that it leads to.
    steps: Vec<(u64, u32)>,
    /// How much the ways weigh, if that is known.
    pub ways: Option<Weight>,
    rounds: Option<Rounds>,
}

struct Rounds {
    /// For each state, the fewest picks from it to a way.
    distances: Vec<u32>,
    /// How many picks the ways of this round have.
    length: usize,
    /// The last way that was handed over before the rounds began.
    passed: Option<Vec<u64>>,
}

impl Guide {
    /// Leads to every way. The graph must have no summarised calls.
    pub fn to_all(graph: &Graph) -> Guide {
        let mut guide = Guide::along(graph, |_, _| true);
        if let Some(order) = graph.in_order() {
            let Ok(endings) = graph.carry(&order, &Change::RESET, |_, _: Ways| Ok::<_, Infallible>(()));
            guide.ways = Some(endings.into_iter().next().unwrap_or_default().0);
        } else {
            let distances = graph.distances(|node| node.ending().is_some(), |_, _| true);
            guide.rounds = Some(Rounds { length: distances[0] as usize, distances, passed: None });
        }
        guide
    }

    /// Leads to ways whose ending is the best: to just one if the graph has loops, and `None` if none is best.
    pub fn to_best<const GREATEST: bool>(
        worker: &mut Worker<'_>,
        graph: &Graph,
        start: &Change,
    ) -> Result<Option<Guide>, Halt> {
        let Some(order) = graph.in_order() else {
            let paths = Paths::find(worker, graph, start, GREATEST)?;
            let endings = paths.endings();
            let totals = endings.iter().map(|best| best.as_ref().map(|(total, _)| total));
            let is_best = which_are_best::<GREATEST>(worker, graph, totals)?;
            let best = endings.into_iter().zip(is_best).find_map(|(best, is_best)| best.filter(|_| is_best));
            return Ok(best
                .filter(|_| !paths.are_unbounded)
                .map(|(_, last)| Guide::to_one(&paths.choices(last))));
        };
        let mut totals = vec![Best::<GREATEST>::default(); graph.states()];
        let endings = graph.carry(&order, start, |state, total| {
            totals[state] = total;
            worker.machine.check_wanted()
        })?;
        let is_best = which_are_best::<GREATEST>(worker, graph, endings.iter().map(|best| best.0.as_ref()))?;
        let is_tight = |from: usize, edge: &Edge| {
            let reached = Best(totals[from].0.as_ref().map(|total| graph.change(edge).apply(total)));
            match (edge.to.state(), edge.to.ending()) {
                (Some(to), _) => reached == totals[to],
                (_, ending) => ending.is_some_and(|ending| is_best[ending] && reached == endings[ending]),
            }
        };
        Ok(Some(Guide::along(graph, is_tight)))
    }

    fn to_one(choices: &[u64]) -> Guide {
        let steps = choices.iter().copied().zip(1..).collect();
        Guide { ends: (1..=choices.len()).collect(), steps, ways: None, rounds: None }
    }

    fn along(graph: &Graph, follows: impl Fn(usize, &Edge) -> bool) -> Guide {
        let distances = graph.distances(|node| node.ending().is_some(), &follows);
        let mut guide = Guide { ends: Vec::new(), steps: Vec::new(), ways: None, rounds: None };
        for state in 0..graph.states() {
            let useful = graph.edges_of(state).iter().filter(|edge| {
                follows(state, edge) && edge.to.state().is_none_or(|to| distances[to] != NEVER)
            });
            guide
                .steps
                .extend(useful.map(|edge| (edge.choice, edge.to.state().map_or(NOWHERE, |to| to as u32))));
            guide.ends.push(guide.steps.len());
        }
        guide
    }

    /// Whether it leads to infinitely many ways.
    pub fn is_endless(&self) -> bool {
        self.rounds.is_some()
    }

    /// Goes on to the next round, if there is one.
    pub fn lengthen(&mut self) -> bool {
        self.rounds.as_mut().map(|rounds| rounds.length += 1).is_some()
    }

    /// Leaves out of the rounds the first few ways in the order of their choices, which plain runs have made.
    pub fn pass_over(&mut self, mut ways: u64) {
        let (mut path, mut from) = (Vec::new(), (0, 0));
        while ways > 0 {
            match self.steps_from(from.0, from.1).first() {
                Some(&(choice, NOWHERE)) if ways == 1 => {
                    if let Some(rounds) = &mut self.rounds {
                        rounds.passed =
                            Some(path.iter().map(|&(_, choice)| choice).chain([choice]).collect());
                    }
                    return;
                }
                Some(&(choice, NOWHERE)) => (ways, from.1) = (ways - 1, choice + 1),
                Some(&(choice, to)) => path.push((std::mem::replace(&mut from, (to, 0)).0, choice)),
                None => {
                    let Some((state, choice)) = path.pop() else { return };
                    from = (state, choice + 1);
                }
            }
        }
    }

    #[inline]
    pub fn passes_over(&self, choices: impl FnOnce() -> Vec<u64>) -> bool {
        self.rounds
            .as_ref()
            .and_then(|rounds| rounds.passed.as_ref())
            .is_some_and(|passed| choices() <= *passed)
    }

    /// The steps from a state whose option is not before `option`.
    #[inline]
    fn steps_from(&self, state: u32, option: u64) -> &[(u64, u32)] {
        let Some(&end) = self.ends.get(state as usize) else { return &[] };
        let steps = &self.steps[state.checked_sub(1).map_or(0, |before| self.ends[before as usize])..end];
        &steps[steps.partition_point(|&(choice, _)| choice < option)..]
    }

    /// The next option worth taking, for a run that has made `picks`.
    #[inline]
    pub fn useful_option(&self, state: u32, from: u64, picks: usize) -> Option<u64> {
        let is_in_round = |to: u32| {
            self.rounds.as_ref().is_none_or(|rounds| match rounds.distances.get(to as usize) {
                Some(&distance) => picks + 1 + distance as usize <= rounds.length,
                None => picks + 1 == rounds.length,
            })
        };
        self.steps_from(state, from).iter().find(|&&(_, to)| is_in_round(to)).map(|&(choice, _)| choice)
    }

    /// The state that an option leads to. After a useless one, no option is useful.
    #[inline]
    pub fn after(&self, state: u32, option: u64) -> u32 {
        let step = self.steps_from(state, option).first();
        step.filter(|&&(choice, _)| choice == option).map_or(NOWHERE, |&(_, to)| to)
    }
}

/// Given the best total of each ending, says for each whether no other gives a better result.
fn which_are_best<'t, const GREATEST: bool>(
    worker: &mut Worker<'_>,
    graph: &Graph,
    totals: impl Iterator<Item = Option<&'t Amount>>,
) -> Result<Vec<bool>, Halt> {
    let value = |(ending, total): (usize, Option<&Amount>)| {
        total.map(|total| worker.value_of(graph.endings.key(ending), total)).transpose()
    };
    let values = totals.enumerate().map(value).collect::<Result<Vec<_>, _>>()?;
    Ok(are_best(&worker.machine.heap, &values, if GREATEST { Ordering::Greater } else { Ordering::Less }))
}
