//! Walks a recursive call once, and keeps its outcomes with their weights.
//!
//! ```python
//! def tree(n):
//!     left = choose(range(n))
//!     return tree(left), tree(n - 1 - left)
//! ```
//!
//! The stacks of callers are exponentially many, so states that hold them do not merge. But `tree(5)` does the
//! same whoever calls it, and its caller can treat it as one pick among weighted outcomes.
//!
//! A call that changes its caller's objects, or returns them, is found out as it runs. Such a function is then
//! walked with its callers, like any other.

use std::sync::Arc;

use hashbrown::HashMap;
use ways_compile::bytecode::CodeId;
use ways_machine::Halt;
use ways_machine::keys::{Codec, Lesson};
use ways_runtime::Value;

use super::{Effort, Origin, Table, Ways};
use crate::ending::{Change, Goal};
use crate::weight::Weight;
use crate::worker::{Quit, Worker};

/// Each call under way takes some of the Rust stack.
const MAX_DEPTH: usize = 10_000;
/// A function with this many summaries has to show that they are used again.
const ON_TRIAL: usize = 20_000;

pub struct Summary {
    /// The key of the call.
    pub call: Box<[u8]>,
    pub outcomes: Vec<(Box<[u8]>, Weight)>,
}

#[derive(Clone, Default)]
pub struct Summaries {
    /// `None` while the call is being walked.
    table: Table<Option<Arc<Summary>>>,
    /// For each function, how many summaries were made, and how often one was used again.
    uses: HashMap<CodeId, (usize, usize)>,
    bytes: usize,
    depth: usize,
    key: Vec<u8>,
}

impl Worker<'_> {
    /// The summary of the call at which the run has stopped.
    pub fn summary(&mut self, codec: &Codec) -> Result<Arc<Summary>, Quit> {
        let summaries = &mut self.notes.summaries;
        summaries.key.clear();
        let code = codec.write_call(&mut self.machine, &mut summaries.key)?;
        let inline = || Quit::Halt(Lesson::Inline(code).into());
        let (made, reused) = summaries.uses.entry(code).or_default();
        if let Some(place) = summaries.table.find(&summaries.key) {
            *reused += 1;
            self.notes.was_merging = true;
            return summaries.table.values()[place].clone().ok_or_else(inline);
        }
        *made += 1;
        let is_useless = *made > ON_TRIAL && *reused < *made / 8;
        if is_useless
            || summaries.depth == MAX_DEPTH
            || summaries.bytes + summaries.table.bytes() > self.memory / 4 / self.threads
        {
            return Err(inline());
        }
        let (call, (place, _)) =
            (Box::<[u8]>::from(&summaries.key[..]), summaries.table.place(&summaries.key));

        summaries.depth += 1;
        let measured = self.inside_call(codec, &call, |worker, origin| {
            worker.measure::<Ways>(origin, Goal::Outcomes, Effort::WhileMerging)
        });
        self.notes.summaries.depth -= 1;
        let endings = match measured {
            Ok((endings, _)) if !endings.are_endless => endings,
            Err(Quit::Halt(Halt::Lesson(lesson))) if !matches!(*lesson, Lesson::Changes(_)) => {
                return Err(self.abandon(Halt::Lesson(lesson).into()));
            }
            Err(quit @ (Quit::OutOfPicks | Quit::Halt(Halt::Cancelled))) => return Err(self.abandon(quit)),
            // An error is met again once the call is inline, and then with the picks that led to it.
            _ => return Err(inline()),
        };
        let mut outcomes: Vec<_> =
            endings.table.iter().map(|(outcome, ways)| (outcome.into(), ways.0.clone())).collect();
        // Recursion multiplies these with each other, so a common factor would grow exponentially.
        outcomes.iter_mut().for_each(|(_, weight)| weight.reduce());
        let summary = Arc::new(Summary { call, outcomes });
        self.notes.summaries.bytes += 2 * endings.table.bytes();
        self.notes.summaries.table.values_mut()[place] = Some(summary.clone());
        Ok(summary)
    }

    /// Drops the summaries, since one that was begun will not be finished.
    fn abandon(&mut self, quit: Quit) -> Quit {
        self.notes.summaries = Summaries { depth: self.notes.summaries.depth, ..Summaries::default() };
        quit
    }

    /// Makes a call from its key, as a run of its own.
    pub(super) fn inside_call<T>(
        &mut self,
        codec: &Codec,
        call: &[u8],
        walk: impl FnOnce(&mut Self, &Origin<'_>) -> Result<T, Quit>,
    ) -> Result<T, Quit> {
        let scope = codec.enter_call(&mut self.machine, call)?;
        let outcome = Origin::here(self, codec).map_err(Quit::from).and_then(|origin| walk(self, &origin));
        self.machine.leave(scope);
        outcome.map_err(|quit| {
            if let Quit::Halt(halt) = quit { self.lesson_for_this_run(halt).into() } else { quit }
        })
    }

    /// As [`Worker::end_way`], for a run that may be a summarised call.
    #[inline]
    pub(super) fn end_walked_way(
        &mut self,
        codec: &Codec,
        goal: Goal,
        result: Value,
        out: &mut Vec<u8>,
    ) -> Result<Option<Change>, Halt> {
        match goal {
            Goal::Outcomes => {
                codec.write_outcome(&mut self.machine, result, out).map(|()| Some(Change::RESET))
            }
            _ => self.end_way(goal, result, out),
        }
    }
}
