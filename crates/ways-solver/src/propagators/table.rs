//! The variables take the values of one of the given rows.
//!
//! One bit for each row says whether it is still possible, and each value has a mask of the rows that hold it.
//! This is the Compact-Table algorithm of Demeulenaere and others (2016).

use std::collections::BTreeMap;

use smallvec::SmallVec;
use ways_network::Oracle;

use super::{Propagator, Status};
use crate::store::{Interrupt, Step, Store, Var};

/// The most words that the masks of one table may take.
const MOST_WORDS: usize = 1 << 16;

struct Column {
    var: Var,
    /// The values that occur, rising, each with the mask of its rows.
    values: Vec<(i64, Vec<u64>)>,
    /// The cell with the size that the domain had when the rows were last checked against it.
    seen: usize,
}

pub struct Table {
    columns: Vec<Column>,
    /// The first cell of the bits of the rows.
    live: usize,
    words: usize,
    /// Whether one pass does all that can be done.
    settles: bool,
}

impl Table {
    /// `cells` holds the rows, which must differ, one after the other. `None` if the masks would be too large.
    pub fn new(store: &mut Store, vars: &[Var], cells: &[i64]) -> Option<Table> {
        let rows = cells.len() / vars.len();
        let words = rows.div_ceil(64);
        let (mut columns, mut taken) = (Vec::new(), 0);
        for (position, &var) in vars.iter().enumerate() {
            let mut masks = BTreeMap::new();
            for (row, values) in cells.chunks(vars.len()).enumerate() {
                let mask = masks.entry(values[position]).or_insert_with(|| {
                    taken += words;
                    vec![0_u64; words]
                });
                mask[row / 64] |= 1 << (row % 64);
                if taken > MOST_WORDS {
                    return None;
                }
            }
            columns.push(Column { var, values: masks.into_iter().collect(), seen: store.add_cells(1, 0) });
        }
        let settles = vars.iter().enumerate().all(|(position, var)| !vars[..position].contains(var));
        Some(Table { columns, live: store.add_cells(words, u64::MAX), words, settles })
    }

    /// `live` holds the words that are not 0, with their indices.
    fn drop_rows(column: &Column, store: &mut Store, live: &mut SmallVec<[(usize, u64); 64]>) {
        let mut kept = SmallVec::<[u64; 64]>::from_elem(0, live.len());
        for (_, mask) in column.values.iter().filter(|(value, _)| store.contains(column.var, *value)) {
            kept.iter_mut().zip(&*live).for_each(|(kept, &(index, _))| *kept |= mask[index]);
        }
        store.ticks += (column.values.len() * (2 + live.len() / 4)) as u64;
        live.iter_mut().zip(kept).for_each(|((_, word), kept)| *word &= kept);
        live.retain(|(_, word)| *word != 0);
    }

    fn drop_values(column: &Column, store: &mut Store, live: &[(usize, u64)]) -> Step {
        let has_row = |(_, mask): &(i64, Vec<u64>)| live.iter().any(|&(index, word)| mask[index] & word != 0);
        store.ticks += 4 * store.size(column.var).min(column.values.len() as u64);
        if store.keeps_holes(column.var) {
            let mut entries = column.values.iter();
            let mut passes = |value| entries.find(|entry| entry.0 == value).is_some_and(has_row);
            let occurs = |value| column.values.binary_search_by_key(&value, |entry| entry.0).is_ok();
            return store.retain(column.var, |_, value| Ok(occurs(value) && passes(value))).map(drop);
        }
        let mut usable = column.values.iter().filter(|entry| has_row(entry)).map(|entry| entry.0);
        let least = usable.next().ok_or(Interrupt::Conflict)?;
        store.keep_within(column.var, least, usable.next_back().unwrap_or(least))
    }
}

impl Propagator for Table {
    fn scope(&self) -> Vec<Var> {
        self.columns.iter().map(|column| column.var).collect()
    }

    fn is_costly(&self) -> bool {
        true
    }

    fn narrow(&self, store: &mut Store, _: &mut dyn Oracle) -> Step<Status> {
        let words = store.cells(self.live, self.words).iter().copied().enumerate();
        let mut live: SmallVec<_> = words.filter(|&(_, word)| word != 0).collect();
        store.ticks += 10 + self.words as u64;
        for column in &self.columns {
            if store.cell(column.seen) != store.size(column.var) {
                store.set_cell(column.seen, store.size(column.var));
                Table::drop_rows(column, store, &mut live);
            }
        }
        if live.is_empty() {
            return Err(Interrupt::Conflict);
        }
        let mut rest = live.iter().peekable();
        for index in 0..self.words {
            store.set_cell(self.live + index, rest.next_if(|word| word.0 == index).map_or(0, |word| word.1));
        }
        let mut combinations = 1_u64;
        for column in &self.columns {
            if !store.is_fixed(column.var) {
                Table::drop_values(column, store, &live)?;
                combinations = combinations.saturating_mul(store.size(column.var));
            }
            if self.settles {
                store.set_cell(column.seen, store.size(column.var));
            }
        }
        let rows: u64 = live.iter().map(|(_, word)| u64::from(word.count_ones())).sum();
        Ok(match (self.settles || store.changes.is_empty(), rows == combinations) {
            (true, true) => Status::Satisfied,
            (true, false) => Status::Settled,
            (false, _) => Status::Unsettled,
        })
    }
}
