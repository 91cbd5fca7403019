//! A graph whose picks are left to chance is a Markov chain, and its questions are linear equations.
//!
//! "Roll until a six" has one state, and the mean `m` of the rolls from there obeys `6 m = 5 (m + 1) + 1`.
//!
//! Only the states that can reach an ending take part. The others are traps, and without them the equations have
//! exactly one solution.

use ways_compile::bytecode::PickKind;
use ways_machine::Halt;
use ways_math::linear::{Solution, System};
use ways_math::ops::UnsignedAbs;
use ways_math::{Integer, Natural, Rational};

use super::{Edge, Graph};
use crate::numbers::{Weight, common_multiple};
use crate::worker::{Change, Worker};

pub struct Chain<'g> {
    graph: &'g Graph,
    is_useful: Vec<bool>,
    /// For each state, a common denominator of its edges' odds.
    wholes: Vec<Natural>,
}

impl Graph {
    /// Asks something of the chain that is left when like states are lumped. `None` if the picks are not left to chance.
    pub(super) fn as_chain<'p, T>(
        &self,
        worker: &mut Worker<'p>,
        ask: impl FnOnce(&mut Worker<'p>, &Chain<'_>) -> Result<T, Halt>,
    ) -> Result<Option<T>, Halt> {
        let lumped = self.lumped(worker)?;
        Chain::of(lumped.as_ref().map_or(self, |it| &it.graph)).map(|chain| ask(worker, &chain)).transpose()
    }
}

impl<'g> Chain<'g> {
    /// `None` if the picks are not left to chance.
    pub fn of(graph: &'g Graph) -> Option<Chain<'g>> {
        let whole = |state| {
            let denominators =
                graph.edges_of(state).iter().map(|edge| Weight::parts_of(graph.factor(edge)).1);
            denominators.fold(Natural::ONE, common_multiple)
        };
        (graph.kind == PickKind::Chance).then(|| Chain {
            graph,
            is_useful: graph.leading_to_ending(|_, _| true),
            wholes: (0..graph.states()).map(whole).collect(),
        })
    }

    /// The edges of a state that lead to a way, each with its share of the state's whole.
    fn shares(&self, state: usize) -> impl Iterator<Item = (&'g Edge, Integer)> {
        let edges = self.graph.edges_of(state).iter();
        edges.filter(|edge| edge.to.state().is_none_or(|to| self.is_useful[to])).map(move |edge| {
            let (above, below) = Weight::parts_of(self.graph.factor(edge));
            (edge, (&self.wholes[state] / below * above).into())
        })
    }

    /// Whether a run may be dropped, or never end.
    fn leaks(&self) -> bool {
        let is_whole = |state| {
            self.shares(state).map(|(_, share)| share).sum::<Integer>() == *self.wholes[state].as_ibig()
        };
        !(0..self.graph.states()).filter(|&state| state == 0 || self.is_useful[state]).all(is_whole)
    }

    /// The probability of each ending.
    pub fn arrivals(&self, worker: &mut Worker<'_>) -> Result<Vec<Weight>, Halt> {
        // The unknown of a state is how often a run visits it on average, divided by its whole.
        let states = self.graph.states();
        let mut inflows = vec![Vec::new(); states + self.graph.endings.len()];
        for from in 0..states {
            for (edge, share) in self.shares(from) {
                let to = edge.to.ending().map(|ending| states + ending).or(edge.to.state());
                inflows[to.unwrap_or_default()].push((from, share));
            }
        }
        let (mut system, endings) = (System::default(), Vec::from_iter(states..inflows.len()));
        for (node, inflow) in inflows.into_iter().enumerate() {
            system.term(node, self.wholes.get(node).map_or(Integer::ONE, |whole| whole.clone().into()));
            inflow.into_iter().for_each(|(from, share)| system.term(from, -share));
            system.equals(u8::from(node == 0).into());
        }
        solve(worker, &system, &endings).map(probabilities)
    }

    /// For each state, the probability of getting from it to one ending, or to any.
    pub fn to_finish(&self, worker: &mut Worker<'_>, ending: Option<usize>) -> Result<Vec<Weight>, Halt> {
        if ending.is_none() && !self.leaks() {
            return Ok(self
                .is_useful
                .iter()
                .map(|&is_useful| Weight::Whole(u8::from(is_useful).into()))
                .collect());
        }
        let mut system = System::default();
        self.add_finishing(&mut system, 0, |edge| {
            ending.is_none_or(|one| edge.to.ending().is_none_or(|to| to == one))
        });
        solve(worker, &system, &Vec::from_iter(0..self.graph.states())).map(probabilities)
    }

    /// The probability of a way, and the sum of the ways' totals by their probability.
    pub fn expectation(&self, worker: &mut Worker<'_>, start: &Change) -> Result<(Weight, Rational), Halt> {
        let (graph, states) = (self.graph, self.graph.states());
        // Each state has up to three unknowns: what is added from there on, the chance of finishing, and the
        // chance of finishing with the total not started afresh. A chance that is certain needs none.
        let finishing = self.leaks().then_some(states);
        let restarts = graph.all_edges().any(|(_, edge)| !graph.change(edge).keeps);
        let keeping = if restarts { Some(finishing.unwrap_or(0) + states) } else { finishing };

        let amounts: Vec<Rational> = graph.labels.iter().map(|(_, change)| change.by.to_rational()).collect();
        let unit = amounts.iter().map(Rational::denominator).fold(Natural::ONE, common_multiple);
        let amounts: Vec<Integer> =
            amounts.iter().map(|by| by.numerator() * (&unit / by.denominator())).collect();
        let mut system = System::default();
        for state in 0..states {
            let mut certain = Integer::ZERO;
            system.term(state, self.wholes[state].clone().into());
            for (edge, share) in self.shares(state) {
                let added = &share * &amounts[edge.label as usize];
                match edge.to.state().zip(keeping) {
                    Some((to, first)) => system.term(first + to, -added),
                    None => certain += added,
                }
                edge.to.state().into_iter().for_each(|to| system.term(to, -&share));
            }
            system.equals(certain);
        }
        if let Some(first) = finishing {
            self.add_finishing(&mut system, first, |_| true);
        }
        if let Some(first) = keeping.filter(|_| restarts) {
            self.add_finishing(&mut system, first, |edge| graph.change(edge).keeps);
        }

        let wanted = [0, finishing.unwrap_or(0), keeping.unwrap_or(0)];
        let Solution { numerators, denominator } = solve(worker, &system, &wanted)?;
        let value = |place: usize| Rational::from_parts(numerators[place].clone(), denominator.clone());
        let (finishes, keeps) =
            (finishing.map_or(Rational::ONE, |_| value(1)), keeping.map_or(Rational::ONE, |_| value(2)));
        Ok((finishes.into(), value(0) / unit + start.by.to_rational() * keeps))
    }

    /// Adds an unknown for each state, from `first` on: the chance of finishing by edges that `follows` accepts.
    fn add_finishing(&self, system: &mut System, first: usize, follows: impl Fn(&Edge) -> bool) {
        for state in 0..self.graph.states() {
            let mut ending = Integer::ZERO;
            system.term(first + state, self.wholes[state].clone().into());
            for (edge, share) in self.shares(state).filter(|(edge, _)| follows(edge)) {
                match edge.to.state() {
                    Some(to) => system.term(first + to, -share),
                    None => ending += share,
                }
            }
            system.equals(ending);
        }
    }
}

fn solve(worker: &mut Worker<'_>, system: &System, wanted: &[usize]) -> Result<Solution, Halt> {
    system.solve(wanted, &mut |bytes| worker.check_room(bytes))
}

fn probabilities(Solution { numerators, denominator }: Solution) -> Vec<Weight> {
    numerators.into_iter().map(|above| Weight::ratio(above.unsigned_abs(), denominator.clone())).collect()
}
