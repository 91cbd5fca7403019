//! Containers whose length or members depend on unknowns, such as `[x for x in xs if x > 3]` or `{a, b}`.
//!
//! Such a container keeps its object, so that aliases see it change, but its contents move to a list of
//! entries, each of which is present in some runs.

use hashbrown::HashMap;
use ways_math::Integer;
use ways_runtime::objects::{DictFlavour, ViewOf};
use ways_runtime::ops::{self, CompareOp};
use ways_runtime::{Kind, Lock, Value, iterate};

use super::cases::MOST_CASES;
use super::logic::Truth;
use super::terms::{Among, Term, is_own, is_symbol};
use super::{Snag, Traced, Tracer};

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub present: Truth,
    pub item: Value,
    /// In a dict, what goes with the item.
    pub value: Value,
}

impl Entry {
    pub fn new(present: Truth, item: Value) -> Entry {
        Entry { present, item, value: Value::NONE }
    }

    pub fn is_certain(&self) -> bool {
        self.present == Truth::ALWAYS
    }
}

/// The entries of a set may repeat. Those of a dict are its writes in order, so the last for a key counts.
#[derive(Clone, Default)]
pub(super) struct Ragged {
    pub entries: Vec<Entry>,
    /// Whether it is a `Counter` of the items.
    pub is_tally: bool,
    /// How often it has changed.
    version: usize,
    /// For the copy that a loop goes through: what it was made from, at which version.
    origin: Option<(Value, usize)>,
}

impl Tracer<'_, '_, '_> {
    /// A new list, tuple, set or frozenset.
    pub(super) fn container(&mut self, kind: Kind, mut entries: Vec<Entry>) -> Traced {
        entries.retain(|entry| entry.present != Truth::NEVER);
        let is_set = matches!(kind, Kind::Set | Kind::FrozenSet);
        let is_plain =
            entries.iter().all(|entry| entry.is_certain() && (!is_set || self.is_known(entry.item)));
        let items: Vec<_> = entries.iter().filter(|_| is_plain).map(|entry| entry.item).collect();
        let object = match kind {
            Kind::List => self.machine.heap.list(&items),
            Kind::Tuple => self.machine.heap.tuple(&items),
            _ => self.machine.heap.set_of(kind, &items)?,
        };
        if !is_plain {
            self.ragged.insert(object, Ragged { entries, ..Ragged::default() });
        }
        Ok(object)
    }

    pub(super) fn counter(&mut self, entries: Vec<Entry>) -> Value {
        let counter = self.machine.heap.table_with(Kind::Dict, DictFlavour::Counter, Value::NONE, 0);
        self.ragged.insert(counter, Ragged { entries, is_tally: true, ..Ragged::default() });
        counter
    }

    /// The entries of a list, a set or a dict as they are stored.
    pub(super) fn stored_entries(&self, object: Value) -> Vec<Entry> {
        let heap = &self.machine.heap;
        match (self.ragged.get(&object), heap.as_items(object)) {
            (Some(ragged), _) => ragged.entries.clone(),
            (None, Some(items)) => items.iter().map(|&item| Entry::new(Truth::ALWAYS, item)).collect(),
            (None, None) => heap
                .table_entries(object)
                .map(|(item, value)| Entry { present: Truth::ALWAYS, item, value })
                .collect(),
        }
    }

    /// The entries of a list, a set or a dict, to be changed.
    pub(super) fn entries_mut(&mut self, object: Value) -> &mut Vec<Entry> {
        let entries = if self.is_ragged(object) { Vec::new() } else { self.stored_entries(object) };
        let ragged = self.ragged.entry(object).or_insert(Ragged { entries, ..Ragged::default() });
        ragged.version += 1;
        &mut ragged.entries
    }

    /// What a loop over the value would see, in order. `None` if that cannot be told.
    pub(super) fn items_of(&mut self, value: Value) -> Traced<Option<Vec<Entry>>> {
        let is_unordered = |entry: &Entry| !self.is_known(entry.item);
        if matches!(value.kind(), Kind::Set | Kind::FrozenSet)
            && self.ragged.get(&value).is_some_and(|set| set.entries.iter().any(is_unordered))
        {
            return Ok(None);
        }
        self.members_of(value)
    }

    /// The same in any order.
    pub(super) fn members_of(&mut self, value: Value) -> Traced<Option<Vec<Entry>>> {
        match (self.term(value).cloned(), value.kind()) {
            (Some(Term::Among(among)), _) => self.members_of_among(&among),
            (Some(Term::Range(start, stop, step)), _) => self.members_of_range(value, [start, stop], step),
            _ if self.is_spelled(value) => Ok(Some(
                self.spellings[&value].iter().map(|&letter| Entry::new(Truth::ALWAYS, letter)).collect(),
            )),
            (Some(_), _) | (_, Kind::Iterator | Kind::Generator) => Ok(None),
            _ if self.has_known_shape(value) => {
                let items = iterate::collect(&mut self.machine.heap, value)?;
                Ok(Some(items.into_iter().map(|item| Entry::new(Truth::ALWAYS, item)).collect()))
            }
            (_, Kind::List | Kind::Tuple) => Ok(Some(self.stored_entries(value))),
            (_, Kind::Set | Kind::FrozenSet) => {
                self.without_repeats(self.stored_entries(value), true).map(Some)
            }
            (_, Kind::Dict) => self.without_repeats(self.stored_entries(value), false).map(Some),
            (_, Kind::View) => {
                let (dict, part) = (self.machine.heap.field(value, 0), self.machine.heap.view_of(value));
                let mut entries = self.without_repeats(self.stored_entries(dict), false)?;
                for entry in entries.iter_mut().filter(|_| part != ViewOf::Keys) {
                    let found = self.look_up(dict, entry.item)?.1.unwrap_or(Value::NONE);
                    entry.item = if part == ViewOf::Values {
                        found
                    } else {
                        self.machine.heap.tuple(&[entry.item, found])
                    };
                }
                Ok(Some(entries))
            }
            _ => Ok(None),
        }
    }

    /// The members, perhaps with repeats, which is enough to tell what is in it.
    pub(super) fn candidates_of(&mut self, value: Value) -> Traced<Option<Vec<Entry>>> {
        if self.is_ragged(value) { Ok(Some(self.stored_entries(value))) } else { self.members_of(value) }
    }

    /// Keeps the first of equal items. The known members of a set are also put in its order.
    fn without_repeats(&mut self, mut entries: Vec<Entry>, is_set: bool) -> Traced<Vec<Entry>> {
        if is_set && entries.iter().all(|entry| self.is_known(entry.item)) {
            let heap = &self.machine.heap;
            entries.sort_by(|a, b| ops::rank(heap, a.item, b.item));
            let runs = entries.chunk_by(|a, b| ops::identical(heap, a.item, b.item).unwrap_or(false));
            let runs: Vec<&[Entry]> = runs.collect();
            // Equal members that look different, as 1 and `True` do, take the long way.
            if runs.windows(2).all(|pair| ops::rank(heap, pair[0][0].item, pair[1][0].item).is_lt()) {
                let merged = runs
                    .iter()
                    .map(|run| Ok(Entry::new(self.any(run.iter().map(|it| it.present))?, run[0].item)));
                return merged.collect();
            }
        }
        let mut kept = Vec::new();
        for (position, entry) in entries.iter().enumerate() {
            let is_repeat = self.is_in(&entries[..position], entry.item)?;
            kept.push(Entry { present: self.all([entry.present, !is_repeat])?, ..*entry });
        }
        kept.retain(|entry| entry.present != Truth::NEVER);
        Ok(kept)
    }

    /// For each entry, when it is present and equal to the item.
    pub(super) fn matches(&mut self, entries: &[Entry], item: Value) -> Traced<Vec<Truth>> {
        self.pay(entries.len() as u64)?;
        entries
            .iter()
            .map(|entry| self.same(entry.item, item).and_then(|same| self.all([entry.present, same])))
            .collect()
    }

    pub(super) fn is_in(&mut self, entries: &[Entry], item: Value) -> Traced<Truth> {
        self.matches(entries, item).and_then(|matches| self.any(matches))
    }

    pub(super) fn count_of(&mut self, truths: impl IntoIterator<Item = Truth>) -> Value {
        let parts: Vec<_> = truths.into_iter().map(|truth| (Integer::ONE, self.bool(truth))).collect();
        self.sum(parts)
    }

    /// When a dict has the key, and its value then, unless it never has.
    pub(super) fn look_up(&mut self, dict: Value, key: Value) -> Traced<(Truth, Option<Value>)> {
        let entries = self.stored_entries(dict);
        let matches = self.matches(&entries, key)?;
        let mut found = None;
        if self.ragged.get(&dict).is_some_and(|ragged| ragged.is_tally) {
            found = Some(self.count_of(matches.iter().copied()));
        } else {
            for (entry, &is_match) in entries.iter().zip(&matches).filter(|&(_, &it)| it != Truth::NEVER) {
                found = Some(self.select(is_match, entry.value, found.unwrap_or(entry.value))?);
            }
        }
        Ok((self.any(matches)?, found))
    }

    /// The item at a position among those that are present, counted from 0, and when there is one.
    pub(super) fn nth(&mut self, entries: &[Entry], position: Value) -> Traced<(Truth, Option<Value>)> {
        let (mut before, mut hits, mut found) = (Value::ZERO, Vec::new(), None);
        for entry in entries {
            let is_there = self.compare(CompareOp::Equal, before, position)?;
            let is_hit = self.all([entry.present, is_there])?;
            if is_hit != Truth::NEVER {
                found = Some(self.select(is_hit, entry.item, found.unwrap_or(entry.item))?);
            }
            let step = self.bool(entry.present);
            before = self.sum([(Integer::ONE, before), (Integer::ONE, step)]);
            hits.push(is_hit);
        }
        Ok((self.any(hits)?, found))
    }

    fn members_of_range(&mut self, range: Value, ends: [Value; 2], step: i64) -> Traced<Option<Vec<Entry>>> {
        let (start, stop) = (self.bounds(ends[0])?, self.bounds(ends[1])?);
        let (first, reach) = match step > 0 {
            true => (start.least, stop.greatest - start.least),
            false => (start.greatest, start.greatest - stop.least),
        };
        if reach > MOST_CASES as i64 {
            return Ok(None);
        }
        let stride = if start.size() == 1 { step.unsigned_abs() as usize } else { 1 };
        let numbers = (0..reach).step_by(stride).map(|offset| Value::small(first + offset * step.signum()));
        numbers.map(|number| Ok(Some(Entry::new(self.range_has(range, number)?, number)))).collect()
    }

    fn members_of_among(&mut self, among: &Among) -> Traced<Option<Vec<Entry>>> {
        let mut cases = Vec::new();
        for &value in among.values.iter() {
            let is_iterable =
                is_symbol(value) || value.is_object() && !value.kind().is_number() || value.is_short_str();
            let entries = if is_iterable { self.items_of(value)? } else { None };
            let Some(entries) = entries else { return Ok(None) };
            self.pay(entries.len() as u64)?;
            cases.push(entries);
        }
        if among.is_plain
            && among.values.iter().all(|value| matches!(value.kind(), Kind::Set | Kind::FrozenSet))
        {
            return self.members_of_sets(among, &cases).map(Some);
        }
        let mut entries = Vec::new();
        for position in 0..cases.iter().map(Vec::len).max().unwrap_or(0) {
            let column = cases.iter().map(|case| case.get(position));
            let filler = column.clone().flatten().next().map_or(Value::NONE, |entry| entry.item);
            let presence =
                column.clone().map(|entry| self.bool(entry.map_or(Truth::NEVER, |it| it.present))).collect();
            let present = self.select_by(among.index, presence).and_then(|present| self.truth(present))?;
            let item = self
                .select_by(among.index, column.map(|entry| entry.map_or(filler, |it| it.item)).collect())?;
            entries.push(Entry::new(present, item));
        }
        Ok(Some(entries))
    }

    /// One entry for each member that any of the sets has.
    fn members_of_sets(&mut self, among: &Among, cases: &[Vec<Entry>]) -> Traced<Vec<Entry>> {
        let mut holders: HashMap<i64, (Value, Vec<i64>)> = HashMap::new();
        for (case, entry) in
            cases.iter().enumerate().flat_map(|(case, all)| all.iter().map(move |it| (case, it)))
        {
            let code = self.code_of_known(entry.item).ok_or(Snag::TooLarge)?;
            let (first, flags) = holders.entry(code).or_insert_with(|| (entry.item, vec![0; cases.len()]));
            if !ops::identical(&self.machine.heap, *first, entry.item).unwrap_or(*first == entry.item) {
                return Err(Snag::TooLarge);
            }
            flags[case] = 1;
        }
        let mut members: Vec<_> = holders.into_values().collect();
        members.sort_by(|a, b| ops::rank(&self.machine.heap, a.0, b.0));
        let entry = |(item, flags)| {
            let present = self.table(&[among.index], flags, true)?;
            Ok(Entry::new(self.truth(present)?, item))
        };
        members.into_iter().map(entry).collect()
    }

    /// A sequence for a loop to go through in the value's place.
    pub(super) fn copy_for_loop(&mut self, value: Value) -> Traced {
        let entries =
            self.items_of(value)?.ok_or(Snag::Stuck("unknowns decide what this loop goes through"))?;
        self.pin_cases(value);
        let source = if value.is(Kind::View) { self.machine.heap.field(value, 0) } else { value };
        let origin = Some((source, self.ragged.get(&source).map_or(0, |ragged| ragged.version)));
        let copy = self.machine.heap.tuple(&[]);
        self.ragged.insert(copy, Ragged { entries, origin, ..Ragged::default() });
        Ok(copy)
    }

    /// A loop would see changes to the containers that it may be going through, so none is allowed.
    pub(super) fn pin_cases(&mut self, value: Value) {
        for &case in self.among(value).map(|among| among.values.clone()).unwrap_or_default().iter() {
            if is_own(&self.machine.heap, case) && case.kind().is_mutable() {
                self.machine.heap.lock(case, Lock::Pinned);
            }
            self.pin_cases(case);
        }
    }

    /// The entries of such a copy, if it is still true to its source.
    pub(super) fn entries_for_loop(&self, copy: Value) -> Option<&[Entry]> {
        let ragged = self.ragged.get(&copy)?;
        let (source, version) = ragged.origin?;
        (self.ragged.get(&source).map_or(0, |source| source.version) == version).then_some(&ragged.entries)
    }
}
