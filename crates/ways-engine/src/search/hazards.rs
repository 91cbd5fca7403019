//! Shows that no run raises an exception, or finds one that does.
//!
//! In the network, `x // y` is 0 where `y` is 0. That is right only if no run gets there with such a `y`.

use std::ops::ControlFlow;

use hashbrown::HashSet;

use super::{Search, SearchError, Searched};

impl Search<'_, '_> {
    /// Looks into the exceptions that checks have run into. Call this when the solver has finished.
    pub fn check_hazards_met(&mut self) -> Searched<()> {
        if std::mem::replace(&mut self.is_cleared, true) { Ok(()) } else { self.rule_out_hazards(Some(true)) }
    }

    /// `None` takes the hazards that are known in advance, and `Some(true)` those that checks have run into.
    pub(super) fn rule_out_hazards(&mut self, was_met: Option<bool>) -> Searched<()> {
        let (trace, clues) = (self.trace, self.clues());
        let mut hazards: Vec<_> =
            trace.hazards.iter().filter(|hazard| trace.has_met(hazard) == was_met).collect();
        // The earliest come first, since the later ones may rest on values that no run has.
        hazards.sort_by_key(|hazard| hazard.clues);
        let mut seen = HashSet::new();
        for hazard in hazards.into_iter().filter(|hazard| seen.insert(hazard.truth)) {
            let mut solver = self.solver([&clues[..hazard.clues], &[hazard.truth]].concat(), Vec::new());
            let mut witness = None;
            self.in_turns(|_, work| {
                solver.each_different(work, &mut |solution| {
                    witness = Some(solution.to_vec());
                    ControlFlow::Break(())
                })
            })?;
            if let Some(solution) = witness {
                self.try_replay(&solution)?;
                return Err(SearchError::because("it cannot be told whether a run raises an exception"));
            }
        }
        Ok(())
    }
}
