//! The questions about odds that go beyond a plain `tally` or `mean`.

use ways_machine::Halt;

use super::{Call, Script};
use crate::answers::{Error, Head, Odds, Sought};
use crate::questions;

impl Script {
    /// The first `how_many` rows of a tally, which may have infinitely many.
    pub fn tally_least(&mut self, call: &Call, how_many: usize) -> Result<Odds<Head>, Error> {
        let (show, wants_data) = (self.show(), self.settings.wants_data);
        self.ask(call, |worker, start| {
            worker.machine.check_has_results()?;
            worker.report_on(Sought::Results, wants_data);
            let Odds { answer: Head { rows, rest }, survival, .. } =
                questions::tally_least(worker, start, how_many)?;
            questions::find_witnesses(worker, start, rows.iter().map(|(result, _)| result))?;
            let rows = rows.into_iter().map(|(result, weight)| Ok((show(worker, start, &result)?, weight)));
            Ok(Odds {
                answer: Head { rows: rows.collect::<Result<_, Halt>>()?, rest },
                survival,
                endless: None,
            })
        })
    }
}
