//! Tells whoever watches a question what it has found, so that a limit does not lose it. No answer depends on this.

use std::cmp::Ordering;

use ways_machine::Halt;
use ways_runtime::{Value, ops};

use super::Worker;
use crate::answers::{Extreme, Sought};

const MOST_RESULTS: usize = 20;
/// So many ways are each looked at. After them a look has to wait for more work, so that it costs nothing.
const EAGER_LOOKS: u64 = 64;
const LONGEST_WAIT: u64 = 1 << 20;

/// One worker's part.
#[derive(Clone, Default)]
pub struct Reporter {
    sought: Option<Sought>,
    wants_data: bool,
    looks: u64,
    next_look: u64,
}

impl Worker<'_> {
    pub fn report_on(&mut self, sought: Sought, wants_data: bool) {
        self.reporter = Reporter { sought: Some(sought), wants_data, ..Reporter::default() };
        self.progress.findings().0 = Some(sought);
    }

    /// Reports the result of a way. Whatever is wrong with it is left for the question to find.
    pub fn report_result(&mut self, result: Value) {
        if let Some(sought) = self.reporter.sought.filter(|_| !self.is_nested()) {
            let _ = self.report(sought, result);
        }
    }

    pub fn report_packed(&mut self, packed: &[u8]) {
        if self.reporter.sought.is_some()
            && let Ok(result) = self.machine.unpack(packed)
        {
            self.report_result(result);
        }
    }

    /// Whether it is time to report some of the results that have piled up.
    #[inline]
    pub fn is_due_to_look(&self) -> bool {
        self.is_looking() && self.machine.work >= self.reporter.next_look
    }

    #[inline]
    pub fn is_looking(&self) -> bool {
        self.reporter.sought.is_some() && !self.is_nested()
    }

    /// Says whether the last look was at the last way, so that only the newest is left to report.
    pub fn begin_look(&mut self) -> bool {
        self.reporter.looks += 1;
        let is_eager = self.reporter.looks < EAGER_LOOKS;
        if !is_eager {
            self.reporter.next_look = self.machine.work + (self.machine.work / 4).min(LONGEST_WAIT);
        }
        is_eager
    }

    fn report(&mut self, sought: Sought, result: Value) -> Result<(), Halt> {
        let progress = self.progress.clone();
        let name = match sought {
            Sought::Results => self.canonical(result, Vec::new())?,
            Sought::Best(..) => self.packed(result)?,
        };
        // Nothing slow is done under the lock, since the watcher also keeps the limits.
        let leader = {
            let findings = &progress.findings().1;
            if findings.len() == MOST_RESULTS {
                self.reporter.sought = None;
            }
            if self.reporter.sought.is_none() || findings.iter().any(|(known, _)| *known == name) {
                return Ok(());
            }
            findings.first().map(|(known, _)| known.clone())
        };
        if let (Sought::Best(which, by), Some(leader)) = (sought, &leader)
            && !self.beats(result, leader, which, by)?
        {
            return Ok(());
        }
        let (shown, findings) = (self.shown(result, self.reporter.wants_data)?, &mut progress.findings().1);
        match sought {
            // Another thread may have been quicker.
            Sought::Best(..) if findings.first().map(|(known, _)| known) != leader.as_ref() => {}
            Sought::Best(..) => *findings = vec![(name, shown)],
            Sought::Results if findings.iter().any(|(known, _)| *known == name) => {}
            Sought::Results => findings.extend((findings.len() < MOST_RESULTS).then_some((name, shown))),
        }
        Ok(())
    }

    fn beats(&mut self, result: Value, leader: &[u8], which: Extreme, by: Option<i64>) -> Result<bool, Halt> {
        let mut pair = [result, self.machine.unpack(leader)?];
        if let Some(index) = by {
            pair = [self.item(pair[0], index)?, self.item(pair[1], index)?];
        }
        let wanted = if which == Extreme::Least { Ordering::Less } else { Ordering::Greater };
        Ok(ops::rank(&self.machine.heap, pair[0], pair[1]) == wanted)
    }

    /// For a caller whose every result may be better than the last: whether to report this one.
    pub fn is_time_to_report(&mut self) -> bool {
        self.reporter.looks += 1;
        let is_due = self.reporter.looks < 64 * EAGER_LOOKS || self.machine.work >= self.reporter.next_look;
        if is_due {
            self.reporter.next_look = self.machine.work + LONGEST_WAIT / 64;
        }
        is_due
    }
}
