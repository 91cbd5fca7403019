//! The errors of questions that have too many states, or no finite answer.

use ways_machine::Halt;
use ways_runtime::{ExceptionType, Fault};

use super::Worker;

const ESTIMATE: &str = "`--estimate` gives a count, a mean or a tally from random runs";

impl Worker<'_> {
    /// For long work on a graph: ends it if it is no longer wanted, or takes more than its share of the memory.
    pub fn check_room(&mut self, bytes: usize) -> Result<(), Halt> {
        if bytes > self.memory / 2 { Err(self.too_many_states(None)) } else { self.machine.check_wanted() }
    }

    pub fn too_many_states(&mut self, suspects: Option<String>) -> Halt {
        let (message, help) = match suspects {
            Some(suspects) => (
                format!("the states of this puzzle do not fit in the memory limit: {suspects}"),
                "if the states never end, give the loop a bound, or only add to a counter and return it; \
                 if they do, `--memory` raises the limit",
            ),
            None => (
                "the states of this puzzle do not fit in the memory limit".to_owned(),
                "`ways explain` shows which variables make up a state; `--memory` raises the limit",
            ),
        };
        let mut diagnostic = self.machine.diagnostic(ExceptionType::OverflowError, message);
        (diagnostic.name, diagnostic.help) = ("MemoryError", Some(format!("{help}; {ESTIMATE}")));
        Halt::Limit(diagnostic)
    }

    /// The refusal of a question that loops leave without a finite answer.
    pub fn endless(&mut self, problem: &str, help: &str) -> Halt {
        let message = format!("a run can come back to a state that it was in before, so {problem}");
        self.machine.halt(Fault::refuse(ExceptionType::OverflowError, message).help(help))
    }

    /// The same, for a question that would give each way of a `choose` an equal weight.
    pub fn endless_ways(&mut self) -> Halt {
        self.endless(
            "there are infinitely many ways",
            "ask for the `min`, or bound the loop; for a `mean`, `tally` or `sample` of random picks, write `chance`",
        )
    }
}
