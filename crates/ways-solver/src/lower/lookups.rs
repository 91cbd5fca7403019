//! Turns a table that must have some output, such as "these letters spell a word", into a propagator that prunes at once.

use ways_network::{Id, Node};

use super::Lowering;
use crate::propagators::Table;

const MOST_ROWS: usize = 1 << 14;

impl Lowering<'_> {
    /// Says whether it has posted a propagator. Where most rows pass, the weak propagator prunes about as much for less, and
    /// two inputs get a better one from the tabulation.
    pub fn require_lookup(&mut self, node: &Node, output: i64) -> bool {
        let Node::Table(ids, outputs) = node else { return false };
        let rows = || (0_u64..).zip(&**outputs).filter(|&(_, &own)| own == output).map(|(row, _)| row);
        if ids.len() < 3 || !(1..=MOST_ROWS.min(outputs.len() / 2)).contains(&rows().count()) {
            return false;
        }
        let cells: Vec<i64> = rows().flat_map(|row| self.inputs_of_row(ids, row)).collect();
        let vars = self.vars(ids);
        Table::new(&mut self.store, &vars, &cells).map(|table| self.post(table, None)).is_some()
    }

    fn inputs_of_row(&self, ids: &[Id], mut row: u64) -> Vec<i64> {
        let mut inputs = vec![0; ids.len()];
        for (input, &id) in inputs.iter_mut().zip(ids).rev() {
            let bounds = self.network.bounds(id);
            (*input, row) = (bounds.least + (row % bounds.size()) as i64, row / bounds.size());
        }
        inputs
    }
}
