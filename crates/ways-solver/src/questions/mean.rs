//! What is the mean of a sum of nodes? Two methods can tell without the whole tally.
//!
//! One scan can carry the total of the gains beside the number of ways. Or, since means add up, each term gets a
//! scan of its own, over only the picks that it reads and the clues that tie those. That is how the mean number of
//! fixed points of a shuffle is found.

use std::sync::Arc;

use hashbrown::HashMap;
use ways_math::union_find::UnionFind;
use ways_math::{Integer, Natural, Rational, trial};
use ways_network::{Id, Node};

use super::Tally;
use crate::race::{Method, Turn};
use crate::scan::{Ground, Moment, Scan, Task};
use crate::store::{Interrupt, Step};

/// A term that takes longer than this is no small matter.
const QUICK_TERM: u64 = 2_000_000;

pub fn averagers(ground: &Arc<Ground>, terms: &[(Integer, Id)]) -> Vec<Box<dyn Method<Tally>>> {
    let (terms, constant) = ground.flattened(terms.iter().cloned());
    let at_once = Scan::new(ground, Task { gains: terms.clone(), ..Task::counting(ground) });
    let at_once = at_once.map(|scan| Box::new(AtOnce { scan, constant: constant.clone() }) as _);
    let by_terms = ByTerms::new(ground, terms, constant).map(|method| Box::new(method) as _);
    at_once.into_iter().chain(by_terms).collect()
}

/// `None` if there is no way.
fn mean_gain(scan: &Scan<Moment>) -> Option<Rational> {
    scan.measures().first().map(|moment| Rational::from_parts(moment.total.clone(), moment.ways.clone()))
}

fn ways(scan: &Scan<Moment>) -> Natural {
    scan.measures().first().map_or(Natural::ZERO, |moment| &moment.ways * scan.factor())
}

struct AtOnce {
    scan: Scan<Moment>,
    constant: Integer,
}

impl Method<Tally> for AtOnce {
    fn advance(&mut self, tally: &mut Tally, turn: &mut Turn) -> Step {
        self.scan.advance(turn)?;
        tally.mean = mean_gain(&self.scan).map(|mean| (mean + &self.constant, ways(&self.scan)));
        Ok(())
    }

    fn share(&self, _: &Tally) -> f64 {
        2.0 * self.scan.share()
    }
}

struct ByTerms {
    ground: Arc<Ground>,
    /// Those that are yet to be begun.
    terms: Vec<(Integer, Id)>,
    /// The nodes that the clues join, and the clues of each such part.
    parts: UnionFind,
    clues: HashMap<u32, Vec<Id>>,
    /// The first only counts the ways.
    scan: Scan<Moment>,
    spent_on_scan: u64,
    ways: Option<Natural>,
    mean: Rational,
}

impl ByTerms {
    fn new(ground: &Arc<Ground>, terms: Vec<(Integer, Id)>, constant: Integer) -> Option<ByTerms> {
        let scan = Scan::new(ground, Task::counting(ground)).filter(|_| terms.len() > 1)?;
        let (network, mut clues) = (&ground.network, HashMap::<u32, Vec<Id>>::new());
        let mut parts = UnionFind::new(network.ids().len());
        for id in ground.cone(ground.clues.iter().copied()) {
            let inputs = network.node(id).inputs().into_iter();
            let inputs = inputs.filter(|&input| !matches!(network.node(input), Node::Constant(_)));
            inputs.for_each(|input| _ = parts.join(id.0, input.0));
        }
        ground.clues.iter().for_each(|&clue| clues.entry(parts.first(clue.0)).or_default().push(clue));
        let (ground, mean) = (ground.clone(), constant.into());
        Some(ByTerms { ground, terms, parts, clues, scan, spent_on_scan: 0, ways: None, mean })
    }

    fn task_for(&mut self, term: (Integer, Id)) -> Task {
        let mut parts: Vec<_> = self.ground.cone([term.1]).iter().map(|id| self.parts.first(id.0)).collect();
        parts.sort_unstable();
        parts.dedup();
        let clues = parts.iter().filter_map(|part| self.clues.get(part)).flatten().copied().collect();
        Task { clues, gains: vec![term], ..Task::default() }
    }
}

impl Method<Tally> for ByTerms {
    fn advance(&mut self, tally: &mut Tally, turn: &mut Turn) -> Step {
        loop {
            let before = turn.spent;
            let outcome = self.scan.advance(turn);
            self.spent_on_scan += turn.spent - before;
            outcome?;
            let Some(mean) = mean_gain(&self.scan) else { return Ok(()) };
            self.mean += mean;
            let ways = self.ways.get_or_insert_with(|| ways(&self.scan));
            let Some(term) = self.terms.pop() else {
                trial::reach("a mean term by term");
                tally.mean = Some((self.mean.clone(), ways.clone()));
                return Ok(());
            };
            let task = self.task_for(term);
            turn.spent += 1000 + 20 * task.clues.len() as u64;
            self.scan = Scan::new(&self.ground, task).ok_or(Interrupt::OutOfMemory)?;
            self.spent_on_scan = 0;
        }
    }

    fn share(&self, _: &Tally) -> f64 {
        if self.spent_on_scan < QUICK_TERM { 8.0 } else { self.scan.share() / 4.0 }
    }
}
