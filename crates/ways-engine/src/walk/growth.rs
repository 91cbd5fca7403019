//! Names the variable that keeps a puzzle's states from running out.
//!
//! Each time that a walk has doubled in length, a few of its newest states are looked at. A variable that has
//! set a new record again and again is the suspect. This only ever goes into a message.

use std::collections::BTreeMap;

use ways_python::Halt;

use super::Origin;
use crate::worker::Worker;

#[derive(Default)]
pub struct Growth {
    /// By what the message would call it.
    records: BTreeMap<String, Record>,
    looks: usize,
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
        if let Some(suspects) = self.suspects().filter(|_| !worker.is_nested()) {
            worker.progress.set_growth(Some(suspects));
        }
        Ok(())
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
