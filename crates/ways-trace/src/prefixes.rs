//! Ragged lists that have no gaps, such as those that a `while` loop appends to.
//!
//! There an entry is present only if the one before it is. So `xs[3]` is the fourth entry, and `len(xs) > 3` says
//! that this one is present. Neither then depends on what comes after it.

use hashbrown::{HashMap, HashSet};
use ways_math::Integer;
use ways_network::{Id, Relation};

use super::integers::Form;
use super::logic::Truth;
use super::ragged::Entry;
use super::{Traced, Tracer};

#[derive(Default)]
pub(super) struct Prefixes {
    /// For two truths that have been looked at: whether the second plainly holds only if the first does.
    follows: HashMap<[Truth; 2], bool>,
    /// By their terms.
    lengths: HashMap<Vec<(Integer, Id)>, Length>,
}

/// The rest of the form of a length, or of its negative.
struct Length {
    sign: i64,
    constant: Integer,
    /// When each entry is present.
    presence: Vec<Truth>,
}

impl Tracer<'_, '_, '_> {
    /// The caller vouches that each entry is present only if the one before it is.
    pub(super) fn note_no_gaps(&mut self, entries: &[Entry]) {
        let pairs = entries.windows(2).filter(|pair| !pair[0].is_certain());
        self.prefixes.follows.extend(pairs.map(|pair| ([pair[0].present, pair[1].present], true)));
    }

    pub(super) fn has_no_gaps(&mut self, entries: &[Entry]) -> bool {
        entries
            .windows(2)
            .all(|pair| pair[0].is_certain() || self.follows([pair[0].present, pair[1].present]))
    }

    fn follows(&mut self, pair: [Truth; 2]) -> bool {
        self.cost.look();
        if let Some(&known) = self.prefixes.follows.get(&pair) {
            return known;
        }
        let later: HashSet<_> = self.parts_of(pair[1]).into_iter().collect();
        self.cost.owe(later.len());
        let follows = self.parts_of(pair[0]).iter().all(|part| later.contains(part));
        *self.prefixes.follows.entry(pair).or_insert(follows)
    }

    /// How many of the entries are present.
    pub(super) fn length_of(&mut self, entries: &[Entry]) -> Traced {
        let presence: Vec<_> = entries.iter().map(|entry| entry.present).collect();
        if let Some(&length) = self.counts.get(&presence) {
            return Ok(length);
        }
        let length = self.count_of(presence.iter().copied());
        if !self.is_known(length) && self.has_no_gaps(entries) {
            let form = self.form(length)?;
            for (sign, form) in [(-1, form.map(|n| -n)), (1, form)] {
                self.prefixes
                    .lengths
                    .insert(form.terms, Length { sign, constant: form.constant, presence: presence.clone() });
            }
        }
        Ok(length)
    }

    /// Whether the form is 0, or at most 0, if it compares such a length with a constant.
    pub(super) fn compare_length(&mut self, form: &Form, relation: Relation) -> Traced<Option<Truth>> {
        let Some(Length { sign, constant, presence }) = self.prefixes.lengths.get(&form.terms) else {
            return Ok(None);
        };
        // The form is `sign * (length - limit)`.
        let Ok(limit) = i32::try_from((constant - &form.constant) * *sign).map(i64::from) else {
            return Ok(None);
        };
        let reaches = |length: i64| match usize::try_from(length - 1) {
            Ok(last) => presence.get(last).copied().unwrap_or(Truth::NEVER),
            Err(_) => Truth::ALWAYS,
        };
        let (at_least, at_most) = (reaches(limit), !reaches(limit + 1));
        match relation {
            Relation::Equal => self.all([at_least, at_most]).map(Some),
            Relation::AtMost => Ok(Some(if *sign == 1 { at_most } else { at_least })),
        }
    }
}
