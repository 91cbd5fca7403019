//! Names the variable that keeps a puzzle's states from running out.
//!
//! Each time that a walk has doubled in length, a few of its newest states are looked at. A variable that has
//! set a new record again and again is the suspect. But the path of a knight's tour grows too, and then ends. So the
//! user is told only once a plain run has been seen to go on far beyond any such board.

use std::collections::BTreeMap;

#[derive(Default)]
pub struct Growth {
    /// By what the message would call it.
    records: BTreeMap<String, Record>,
    looks: usize,
    pub has_long_run: bool,
}

#[derive(Default)]
struct Record {
    size: f64,
    /// At how many looks it was broken, and at which one last.
    times: usize,
    look: usize,
}

impl Growth {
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
