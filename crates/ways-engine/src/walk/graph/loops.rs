//! Measures a graph whose loops leave its states in no order.

use ways_compile::bytecode::PickKind;
use ways_machine::Halt;
use ways_math::Rational;

use super::Graph;
use super::paths::Paths;
use super::unfolding::Unfolded;
use crate::numbers::{Amount, Weight};
use crate::walk::measures::{Best, Endings, Measure, Moment, Reach, Spread, Ways};
use crate::worker::{Change, Worker};

pub trait OnLoops: Measure {
    /// The measure of each ending of a graph in which ways can go round a loop.
    fn with_loops(worker: &mut Worker<'_>, graph: &Graph, start: &Change) -> Result<Endings<Self>, Halt>;
}

impl OnLoops for Ways {
    fn with_loops(worker: &mut Worker<'_>, graph: &Graph, _: &Change) -> Result<Endings<Ways>, Halt> {
        let arrivals = graph.as_chain(worker, |worker, chain| chain.arrivals(worker))?;
        Ok(arrivals.map_or_else(Endings::endless, |arrivals| {
            graph.endings_with(arrivals.into_iter().map(Ways::Any))
        }))
    }
}

impl OnLoops for Moment {
    /// All the ways are put under the first ending, since only their mean is wanted.
    fn with_loops(worker: &mut Worker<'_>, graph: &Graph, start: &Change) -> Result<Endings<Moment>, Halt> {
        let Some((weight, sum)) = graph.as_chain(worker, |worker, chain| chain.expectation(worker, start))?
        else {
            return Ok(Endings::endless());
        };
        let mut endings = Endings::<Moment>::default();
        let all = endings.table.entry(graph.endings.key(0));
        let side = if sum > Rational::ZERO { &mut all.gains } else { &mut all.losses };
        *side = sum.into();
        all.weight = weight;
        Ok(endings)
    }
}

impl<const GREATEST: bool> OnLoops for Best<GREATEST> {
    fn with_loops(worker: &mut Worker<'_>, graph: &Graph, start: &Change) -> Result<Endings<Self>, Halt> {
        let paths = Paths::find(worker, graph, start, GREATEST)?;
        // Where the totals have no bound, the search stopped early, and any number may stand for them.
        let best =
            paths.endings().into_iter().map(|best| Best(Some(best.map_or(Amount::ZERO, |(total, _)| total))));
        Ok(Endings { are_endless: paths.are_unbounded, ..graph.endings_with(best) })
    }
}

impl OnLoops for Spread {
    fn with_loops(worker: &mut Worker<'_>, graph: &Graph, start: &Change) -> Result<Endings<Spread>, Halt> {
        let unfolded =
            if graph.kind == PickKind::Chance { Unfolded::of(worker, graph, start, None)? } else { None };
        let Some(unfolded) = unfolded else { return Ok(Endings::endless()) };
        let arrivals = unfolded.graph.as_chain(worker, |worker, chain| chain.arrivals(worker))?;
        let mut endings = Endings::<Spread>::default();
        for ((ending, total), weight) in unfolded.results.iter().zip(arrivals.unwrap_or_default()) {
            endings.table.entry(graph.endings.key(*ending)).add_one(total.clone(), &weight, None);
        }
        Ok(endings)
    }
}

impl OnLoops for Reach {
    /// May leave results out, once it has as many as the worker's notes say are enough.
    fn with_loops(worker: &mut Worker<'_>, graph: &Graph, start: &Change) -> Result<Endings<Reach>, Halt> {
        let Some(unfolded) = Unfolded::of(worker, graph, start, worker.notes.enough_results)? else {
            return Ok(Endings::endless());
        };
        let mut endings = Endings::<Reach>::default();
        for (ending, total) in unfolded.results {
            endings.table.entry(graph.endings.key(ending)).0.add_one(total, &Weight::ONE, None);
        }
        Ok(endings)
    }
}
