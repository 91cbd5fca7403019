//! Keeps the runs that never end out of the network's solutions.
//!
//! `steps = length_of_walk(after)` may only build the result, and still decides whether the run is a way. So an
//! operation that is not known to end becomes a clue of its own, unless another clue works it out anyway.

use std::sync::atomic::Ordering::Relaxed;

use ways_network::Node;

use crate::terms::{Term, symbol_numbered};
use crate::{Clue, Traced, Tracer};

impl Tracer<'_, '_, '_> {
    pub(crate) fn require_ends(&mut self) -> Traced<()> {
        // A check fails where it does not end.
        for clue in &self.clues {
            if let &Node::Check(number, _) = self.network.node(clue.truth)
                && let Some(deferred) = self.deferred(self.checks[number as usize / 2].symbol)
            {
                deferred.is_seen_to_end.store(true, Relaxed);
            }
        }
        for number in (0..self.terms.len()).rev() {
            let Term::Deferred(deferred) = &self.terms[number] else { continue };
            let (symbol, deferred) = (symbol_numbered(number), deferred.clone());
            if deferred.may_not_end && !deferred.is_seen_to_end.swap(true, Relaxed) {
                let (is_done, ends) =
                    (self.truth_at(deferred.context.0, &deferred.context.1)?, self.ends(symbol, &deferred)?);
                let clue = self.any([!is_done, ends])?;
                if clue.as_known() != Some(true) {
                    let truth = self.node_of_truth(clue)?;
                    self.clues.push(Clue { truth, place: deferred.place });
                }
            }
            if deferred.is_seen_to_end.load(Relaxed) {
                self.sure_sources(&deferred).for_each(|source| source.is_seen_to_end.store(true, Relaxed));
            }
        }
        Ok(())
    }
}
