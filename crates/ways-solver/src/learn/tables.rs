//! A function of few values, row by row. Each value of an input or of the output needs a row that has it.

use std::collections::BTreeMap;
use std::sync::Arc;

use batsat::Lit;
use ways_math::trial::Threshold;
use ways_network::Id;

use super::encoding::Encoder;
use crate::store::Step;

const MOST_ROWS: Threshold<usize> = Threshold { usual: 1 << 14, on_trial: 60 };

/// The first input changes fastest.
pub struct Rows {
    columns: Vec<(Id, Arc<[i64]>)>,
    pub outputs: Vec<i64>,
}

/// For each column, the position of a row's value.
fn positions(columns: &[(Id, Arc<[i64]>)], mut row: usize) -> impl Iterator<Item = usize> {
    columns.iter().map(move |(_, values)| {
        let position = row % values.len();
        row /= values.len();
        position
    })
}

impl Encoder {
    /// `None` if they are too many.
    pub fn rows_of(&mut self, id: Id) -> Step<Option<Rows>> {
        let (mut inputs, mut columns) = (self.network.node(id).inputs(), Vec::new());
        inputs.sort_unstable();
        inputs.dedup();
        for input in inputs {
            let Some(values) = self.values(input)? else { return Ok(None) };
            columns.push((input, values));
        }
        let count = columns.iter().fold(1_usize, |count, column| count.saturating_mul(column.1.len()));
        if count > MOST_ROWS.get() {
            return Ok(None);
        }
        let output = |row: usize| {
            let value = |input: Id| {
                let mut found = columns.iter().zip(positions(&columns, row)).filter(|it| it.0.0 == input);
                found.next().map_or(0, |(column, position)| column.1[position])
            };
            self.network.evaluate(self.network.node(id), value, |_, _| false)
        };
        let outputs = (0..count).map(output).collect();
        self.clauses.size += count as u64 / 4;
        Ok(Some(Rows { columns, outputs }))
    }

    /// Makes all the rungs of a node, if its rows and its values are few enough.
    pub fn tabulate(&mut self, id: Id) -> Step<bool> {
        let (false, Some(values)) = (self.lazy.contains(&id), self.values(id)?) else { return Ok(false) };
        let Some(Rows { columns, outputs }) = self.rows_of(id)? else { return Ok(false) };
        for &value in &values[1..] {
            let rung = self.clauses.fresh();
            self.add_rung(id, value, rung);
        }
        let mut supports = BTreeMap::<(Id, i64), Vec<Lit>>::new();
        supports.extend(values.iter().map(|&value| ((id, value), Vec::new())));
        for (row, &output) in outputs.iter().enumerate() {
            let cells = columns.iter().zip(positions(&columns, row)).map(|(it, at)| (it.0, it.1[at]));
            let cells = Vec::from_iter(cells);
            let lits = cells.iter().map(|&(input, value)| self.equals(input, value)).collect::<Step<_>>()?;
            let (is_this, gives) = (self.clauses.all(lits), self.equals(id, output)?);
            self.clauses.add(&[!is_this, gives]);
            cells
                .into_iter()
                .chain([(id, output)])
                .for_each(|cell| supports.entry(cell).or_default().push(is_this));
        }
        for ((node, value), mut rows) in supports {
            rows.push(!self.equals(node, value)?);
            self.clauses.add(&rows);
        }
        Ok(true)
    }
}
