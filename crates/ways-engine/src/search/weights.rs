//! With `chance`, a way counts as often as its weights say.
//!
//! The solver only counts. So each weight gets a pick of its own, which nothing reads but the clue that it is less
//! than the weight. These picks come after those of the trace, so a solution is replayed as any other.

use std::borrow::Cow;

use ways_math::Natural;
use ways_network::{Id, Network, Node, Relation, TooLarge};

use super::{Search, SearchError, Searched};
use crate::numbers::Weight;

impl<'s> Search<'s, '_> {
    /// A network and clues with as many solutions for each way as it weighs.
    pub(super) fn weighted(&self) -> Searched<(Cow<'s, Network>, Vec<Id>)> {
        let (mut network, mut clues) = (Cow::Borrowed(self.space.network), self.clues());
        for &weight in self.weights() {
            let clue = limited_pick(network.to_mut(), weight);
            clues.push(clue.map_err(|_| SearchError::because("a weight has more than 18 digits"))?);
        }
        Ok((network, clues))
    }

    pub(super) fn weights(&self) -> &'s [Id] {
        self.trace.odds.as_ref().map_or(&[], |odds| &odds.weights)
    }

    /// What so many solutions of that network amount to.
    pub(super) fn weight_of(&self, solutions: Natural) -> Weight {
        match &self.trace.odds {
            Some(odds) => Weight::ratio(solutions * &odds.above, odds.below.clone()),
            None => Weight::Whole(solutions),
        }
    }
}

fn limited_pick(network: &mut Network, limit: Id) -> Result<Id, TooLarge> {
    let pick = network.pick(0, network.bounds(limit).greatest.max(1) - 1)?;
    network.add(Node::Compare([(-1, limit), (1, pick)].into(), Relation::AtMost, -1))
}
