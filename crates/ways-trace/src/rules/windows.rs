//! Slices of a list whose length is unknown.
//!
//! Each is worked out from the front, by keeping the last few items that were present. So a pair of `zip(xs, xs[1:])`
//! depends on nothing that comes after it, and a scan can forget the items as it goes.

use ways_runtime::{Kind, Value};

use super::{Ruled, or_decline};
use crate::logic::Truth;
use crate::ragged::{Entry, Window};
use crate::{Traced, Tracer};

/// The most items that are kept.
const WIDEST: usize = 16;

impl Tracer<'_, '_, '_> {
    /// For each entry: that one if it is present, and otherwise the last that is, and then the `width - 1` before that.
    fn recent(&mut self, entries: &[Entry], width: usize) -> Traced<Vec<Vec<Entry>>> {
        self.pay((entries.len() * width) as u64)?;
        let mut rows = Vec::<Vec<Entry>>::new();
        for entry in entries {
            let before = rows.last().map_or(&[][..], |row| row);
            let moved = [Entry::new(Truth::ALWAYS, entry.item)].into_iter().chain(before.iter().copied());
            let mut row = Vec::new();
            for (place, new) in moved.take(width).enumerate() {
                let old = before.get(place).copied().unwrap_or(Entry::new(Truth::NEVER, new.item));
                let present = self.either(entry.present, new.present, old.present)?;
                row.push(Entry::new(present, self.select(entry.present, new.item, old.item)?));
            }
            rows.push(row);
        }
        Ok(rows)
    }

    /// The last items, of which the very last comes first. `None` if that many are too many.
    pub(super) fn last_entries(&mut self, entries: &[Entry], count: usize) -> Traced<Option<Vec<Entry>>> {
        let mut certain = (0..entries.len()).rev().filter(|&place| entries[place].is_certain());
        let first = certain.nth(count - 1).unwrap_or(0);
        (count <= WIDEST)
            .then(|| Ok(self.recent(&entries[first..], count)?.pop().unwrap_or_default()))
            .transpose()
    }

    /// For each entry: whether it is present with `width - 1` before it, and those items in their order.
    pub(super) fn windows(&mut self, entries: &[Entry], width: usize) -> Traced<Vec<(Truth, Vec<Value>)>> {
        let (rows, mut windows) = (self.recent(entries, width - 1)?, Vec::new());
        for (place, entry) in entries.iter().enumerate().skip(width - 1) {
            let before = if width == 1 { &[] } else { &rows[place - 1][..] };
            let is_full = before.last().map_or(Truth::ALWAYS, |first| first.present);
            let items = before.iter().rev().chain([entry]).map(|entry| entry.item).collect();
            windows.push((self.all([entry.present, is_full])?, items));
        }
        Ok(windows)
    }

    pub(super) fn entry_at(&mut self, entries: &[Entry], position: usize) -> Traced<Entry> {
        let (present, item) = self.nth(entries, Value::size(position))?;
        Ok(Entry::new(present, item.unwrap_or(Value::NONE)))
    }

    pub(super) fn slice_rule(&mut self, list: Value, bounds: [Value; 3]) -> Ruled {
        let is_near = |bound: &i64| bound.unsigned_abs() <= WIDEST as u64;
        let read =
            |bound: Value| bound.some().map_or(Some(None), |it| it.as_small().filter(is_near).map(Some));
        let [start, stop, step] = bounds.map(read);
        if !self.is_ragged(list) || !matches!(list.kind(), Kind::List | Kind::Tuple) {
            return Ok(None);
        }
        let (source, mut window) = (self.entries_here(list), None);
        let entries = match (or_decline!(start), or_decline!(stop), or_decline!(step).unwrap_or(1)) {
            (None, None, -1) => source.into_iter().rev().collect(),
            (Some(start @ ..0), None, 1) => {
                or_decline!(self.last_entries(&source, -start as usize)?).into_iter().rev().collect()
            }
            (start @ (None | Some(0..)), stop @ (None | Some(..0)), 1) => {
                let (front, back) = (start.unwrap_or(0) as usize, -stop.unwrap_or(0) as usize);
                let windows = self.windows(&source, front + back + 1)?;
                window = Some(Window { source: source.into(), front, back });
                windows.into_iter().map(|(present, items)| Entry::new(present, items[front])).collect()
            }
            (start @ (None | Some(0..)), Some(stop @ 0..), 1) => (start.unwrap_or(0)..stop)
                .map(|at| self.entry_at(&source, at as usize))
                .collect::<Traced<_>>()?,
            _ => return Ok(None),
        };
        let slice = self.container(list.kind(), entries)?;
        self.ragged.get_mut(&slice).into_iter().for_each(|ragged| ragged.window = window.take());
        Ok(Some(slice))
    }
}
