//! Names the variable that keeps a puzzle's states from running out.
//!
//! Each time that a walk has doubled in length, a few of its newest states are looked at. A variable that has
//! set a new record again and again is the suspect. But the path of a knight's tour grows too, and then ends. So the
//! user is told only once a plain run has been seen to go on far beyond any such board.

use std::collections::BTreeMap;

use ways_machine::Halt;

use super::Origin;
use crate::runs::reaches_depth;
use crate::worker::Worker;

/// A run of so many picks may well be endless.
const FAR: usize = 4_000;
/// The least work that a look for such a run gets, and the part of the walk's work that it may take.
const DIVE: u64 = 1 << 16;
const WORK_FOR_A_DIVE: u64 = 32;

#[derive(Default)]
pub struct Growth {
    /// By what the message would call it.
    records: BTreeMap<String, Record>,
    looks: usize,
    has_long_run: bool,
}

#[derive(Default)]
struct Record {
    size: f64,
    /// At how many looks it was broken, and at which one last.
    times: usize,
    look: usize,
}

impl Growth {
    /// How many states to look at.
    pub const SAMPLE: usize = 16;

    /// Looks at some states, and tells whoever watches the question's progress what it suspects.
    pub fn watch<'k>(
        &mut self,
        worker: &mut Worker<'_>,
        origin: &Origin<'_>,
        keys: impl Iterator<Item = &'k [u8]>,
    ) -> Result<(), Halt> {
        let mut sizes = Vec::new();
        for key in keys {
            worker.machine.clear_to(&origin.base);
            origin.codec.read_state(&mut worker.machine, key)?;
            sizes.extend(worker.machine.sizes());
        }
        self.note(sizes);
        if !worker.is_nested() {
            if worker.machine.work > 4 * DIVE {
                self.look_for_long_run(worker, origin);
            }
            worker.progress.set_growth(self.culprits());
        }
        Ok(())
    }

    pub fn look_for_long_run(&mut self, worker: &mut Worker<'_>, origin: &Origin<'_>) {
        // Plain runs cannot stop at a summarised call.
        if !self.has_long_run
            && self.suspects().is_some()
            && origin.codec.policy().summarised().next().is_none()
        {
            let work = DIVE.max(worker.machine.work / WORK_FOR_A_DIVE);
            self.has_long_run = reaches_depth(worker, &origin.base, FAR, work);
        }
    }

    /// The suspects, if the states may really be endless.
    pub fn culprits(&self) -> Option<String> {
        self.suspects().filter(|_| self.has_long_run)
    }

    pub fn note(&mut self, sizes: Vec<(String, f64)>) {
        self.looks += 1;
        for (name, size) in sizes {
            let record = self.records.entry(name).or_default();
            if size > record.size {
                let times = record.times + usize::from(record.look < self.looks);
                *record = Record { size, times, look: self.looks };
            }
        }
    }

    /// Such as "`x` and `y` keep growing".
    pub fn suspects(&self) -> Option<String> {
        let recent =
            || self.records.iter().filter(|(_, record)| record.times > 2 && record.look + 4 > self.looks);
        let most = recent().map(|(_, record)| record.times).max()?;
        let leading = recent().filter(|(_, record)| 4 * record.times >= 3 * most);
        let names: Vec<&str> = leading.map(|(name, _)| name.as_str()).take(3).collect();
        Some(format!("{} {} growing", names.join(" and "), if names.len() == 1 { "keeps" } else { "keep" }))
    }
}
