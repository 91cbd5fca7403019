//! The mean and the tally of a graph whose odds are formulas.
//!
//! The equations are those of [`super::chain`], and are solved in formulas. So nothing is fitted or guessed.

use ways_compile::bytecode::PickKind;
use ways_machine::Halt;
use ways_math::formulas::{Domain, Formula, visits};

use super::unfolding::Unfolded;
use super::{Edge, Graph};
use crate::numbers::{Amount, Weight};
use crate::worker::{Change, Worker};

/// An ending, the total that went with it, and their weight.
pub type Arrival = (usize, Amount, Formula);

/// A graph without its traps, and the odds of each of its labels.
struct OpenChain<'g> {
    graph: &'g Graph,
    is_useful: Vec<bool>,
    odds: Vec<Formula>,
}

impl Graph {
    /// The values of the parameter for which no weight is negative.
    pub fn domain(&self) -> Domain {
        let (mut domain, mut all) = (Domain::default(), Vec::from_iter(self.formulas.values()));
        all.sort();
        all.dedup();
        all.into_iter().for_each(|formula| domain.require(formula));
        domain
    }

    /// The weight of all the ways, and the sum of their results by their weights.
    pub fn open_expectation(
        &self,
        worker: &mut Worker<'_>,
        start: &Change,
    ) -> Result<(Formula, Formula), Halt> {
        let chain = OpenChain::of(worker, self)?;
        let mut results = Vec::new();
        for (ending, ()) in self.endings.iter() {
            results.push(worker.formula_of(ending)?.unwrap_or_default());
        }
        let (keeps, one) = (|edge: &Edge| self.change(edge).keeps, Formula::one());
        let ends = |edge: &Edge| edge.to.ending().map(|_| one.clone());
        let finishing = match chain.leaks() {
            true => chain.backwards(worker, |_| true, ends)?,
            false => Vec::from_iter(
                chain.is_useful.iter().map(|&it| if it { one.clone() } else { Formula::default() }),
            ),
        };
        // What is added on a step counts only if the total is not started afresh afterwards.
        let adds = |change: &Change| change.by != Amount::ZERO;
        let keeping = match self.all_edges().all(|(_, edge)| keeps(edge)) {
            true => finishing.clone(),
            false => chain.backwards(worker, keeps, ends)?,
        };
        let gain = |edge: &Edge| {
            let change = self.change(edge);
            let added = Formula::from(change.by.to_rational());
            match (edge.to.state(), edge.to.ending()) {
                (Some(to), _) => adds(change).then(|| added.times(&keeping[to])),
                (_, ending) => Some(added.plus(&results[ending?])),
            }
        };
        let sum = chain.backwards(worker, |_| true, gain)?.swap_remove(0);
        Ok((finishing[0].clone(), sum.plus(&keeping[0].times(&start.by.to_rational().into()))))
    }

    /// `None` if the results are infinitely many.
    pub fn open_arrivals(
        &self,
        worker: &mut Worker<'_>,
        start: &Change,
    ) -> Result<Option<Vec<Arrival>>, Halt> {
        OpenChain::of(worker, self)?;
        let Some(Unfolded { graph, results }) = Unfolded::of(worker, self, start, None)? else {
            return Ok(None);
        };
        let (chain, states) = (OpenChain::of(worker, &graph)?, graph.states());
        let mut inflows = vec![Vec::new(); states + results.len()];
        for (from, edge, odds) in
            (0..states).flat_map(|from| chain.steps(from).map(move |(edge, odds)| (from, edge, odds)))
        {
            let to = edge.to.ending().map(|ending| states + ending).or(edge.to.state());
            inflows[to.unwrap_or_default()].push((from, odds));
        }
        let mut entries = vec![Formula::default(); inflows.len()];
        entries[0] = Formula::one();
        let weights = solve(worker, entries, &inflows)?.split_off(states);
        Ok(Some(
            results
                .into_iter()
                .zip(weights)
                .map(|((ending, total), weight)| (ending, total, weight))
                .collect(),
        ))
    }
}

impl<'g> OpenChain<'g> {
    fn of(worker: &mut Worker<'_>, graph: &'g Graph) -> Result<OpenChain<'g>, Halt> {
        if graph.kind != PickKind::Chance && graph.in_order().is_none() {
            return Err(worker.endless_ways());
        }
        let odds = graph.labels.iter().zip(0..).map(|((factor, _), label): (&(Option<Weight>, _), u32)| {
            let factor = factor.as_ref().map_or_else(Formula::one, |factor| factor.to_rational().into());
            graph.formulas.get(&label).map_or(factor.clone(), |formula| formula.times(&factor))
        });
        Ok(OpenChain { graph, is_useful: graph.leading_to_ending(|_, _| true), odds: odds.collect() })
    }

    /// The edges of a state that lead to a way, with their odds.
    fn steps(&self, state: usize) -> impl Iterator<Item = (&'g Edge, &Formula)> {
        let edges = self
            .graph
            .edges_of(state)
            .iter()
            .filter(|edge| edge.to.state().is_none_or(|to| self.is_useful[to]));
        edges.map(|edge| (edge, &self.odds[edge.label as usize]))
    }

    /// Whether a run may be dropped, or never end.
    fn leaks(&self) -> bool {
        let sum = |state| self.steps(state).fold(Formula::default(), |sum, (_, odds)| sum.plus(odds));
        (0..self.graph.states()).any(|state| self.is_useful[state] && sum(state) != Formula::one())
    }

    /// For each state, the mean of all that is gained from there on, along the edges that `follows` accepts.
    fn backwards(
        &self,
        worker: &mut Worker<'_>,
        follows: impl Fn(&Edge) -> bool,
        gain: impl Fn(&Edge) -> Option<Formula>,
    ) -> Result<Vec<Formula>, Halt> {
        let (mut gains, mut onward) = (Vec::new(), Vec::new());
        for state in 0..self.graph.states() {
            let steps = || self.steps(state).filter(|(edge, _)| follows(edge));
            let own = steps().filter_map(|(edge, odds)| Some(gain(edge)?.times(odds)));
            gains.push(own.fold(Formula::default(), |sum, gain| sum.plus(&gain)));
            onward.push(Vec::from_iter(steps().filter_map(|(edge, odds)| Some((edge.to.state()?, odds)))));
            worker.machine.check_wanted()?;
        }
        solve(worker, gains, &onward)
    }
}

fn solve(
    worker: &mut Worker<'_>,
    known: Vec<Formula>,
    shares: &[Vec<(usize, &Formula)>],
) -> Result<Vec<Formula>, Halt> {
    let solved = visits(known, shares, &mut |formula| worker.check_room(formula.bytes() * shares.len() / 4))?;
    solved.ok_or_else(|| worker.endless("its odds have no sum", "give it weights that are not negative"))
}
