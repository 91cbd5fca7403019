//! Orders whose picks can be laid out in rows and columns that rise: Young diagrams, whole or skew.
//!
//! A cell's hook is the cell with all to its right and all below it. Frame, Robinson and Thrall showed that a
//! whole diagram of `n` cells has `n!` over the product of its hooks orderings. A skew one has Aitken's determinant.

use ways_math::exponents::Exponents;
use ways_math::products::falling;
use ways_math::{Integer, Natural};
use ways_network::Unfinished;

use super::Edge;
use crate::words::{self, Worked};
use crate::{Below, Budget, index_below};

const NONE: u32 = u32::MAX;

pub struct Diagram {
    /// The column at which each row starts, and its picks. Neither starts nor ends move right further down.
    rows: Vec<(usize, Vec<u32>)>,
    /// Whether it has been given half a turn, so that the picks fall along its rows and columns.
    is_turned: bool,
}

/// The two neighbours that a pick may have above it in the order, and the two below.
type Neighbours = [[u32; 2]; 2];

/// Guesses a row and a column for each pick. Only [`Diagram::of`] vouches for them.
fn lay_out(neighbours: &[Neighbours]) -> Vec<[i32; 2]> {
    let mut cells = vec![[i32::MIN; 2]; neighbours.len()];
    cells[0] = [0, 0];
    // A pick, with one of its neighbours, the side that it is on, and the axis along which it lies.
    let side = usize::from(neighbours[0][0][0] == NONE);
    let mut waiting = vec![(0, neighbours[0][side][0], side, 1)];
    while let Some((pick, known, known_side, known_axis)) = waiting.pop() {
        for side in 0..2 {
            for next in neighbours[pick as usize][side] {
                if next == NONE || cells[next as usize][0] != i32::MIN {
                    continue;
                }
                // A path through the pick turns a corner just if there is a second path around it.
                let goes_around = |other: &u32| {
                    *other != pick && *other != NONE && neighbours[*other as usize][side].contains(&next)
                };
                let turns = if side == known_side {
                    next != known
                } else {
                    neighbours[known as usize][side].iter().any(goes_around)
                };
                let axis = known_axis ^ usize::from(turns);
                cells[next as usize] = cells[pick as usize];
                cells[next as usize][axis] += [1, -1][side];
                waiting.push((next, pick, 1 - side, axis));
            }
        }
    }
    cells
}

impl Diagram {
    /// The diagram whose neighbouring cells are exactly the edges, which must join all of at least two picks.
    pub fn of(n: usize, edges: &[Edge]) -> Option<Diagram> {
        let (mut neighbours, mut different_edges) = (vec![[[NONE; 2]; 2]; n], 0);
        for &(lower, upper) in edges {
            if !neighbours[lower as usize][0].contains(&upper) {
                *neighbours[lower as usize][0].iter_mut().find(|free| **free == NONE)? = upper;
                *neighbours[upper as usize][1].iter_mut().find(|free| **free == NONE)? = lower;
                different_edges += 1;
            }
        }
        let mut cells = lay_out(&neighbours);
        let is_step = |&(lower, upper): &Edge| {
            let (from, to) = (cells[lower as usize], cells[upper as usize]);
            to == [from[0] + 1, from[1]] || to == [from[0], from[1] + 1]
        };
        if !edges.iter().all(is_step) {
            return None;
        }
        let mut diagram = Diagram::from_cells(&cells)?;
        if diagram.neighbouring_pairs() != different_edges {
            return None;
        }
        let width = diagram.end(0);
        if !diagram.has_hooks() && diagram.end(diagram.rows.len() - 1) == width {
            cells.iter_mut().for_each(|cell| *cell = cell.map(|place| -place));
            diagram = Diagram { is_turned: true, ..Diagram::from_cells(&cells)? };
        } else if !diagram.has_hooks() && width < diagram.rows.len() {
            cells.iter_mut().for_each(|cell| cell.reverse());
            diagram = Diagram::from_cells(&cells)?;
        }
        Some(diagram)
    }

    fn from_cells(cells: &[[i32; 2]]) -> Option<Diagram> {
        let corner = [0, 1].map(|axis| cells.iter().map(|cell| cell[axis]).min().unwrap_or(0));
        let placed =
            || cells.iter().map(|cell| ((cell[0] - corner[0]) as usize, (cell[1] - corner[1]) as usize));
        let mut rows = vec![(usize::MAX, Vec::new()); placed().map(|cell| cell.0).max()? + 1];
        for (row, column) in placed() {
            rows[row].0 = rows[row].0.min(column);
            rows[row].1.push(NONE);
        }
        for (pick, (row, column)) in (0..).zip(placed()) {
            let (start, picks) = &mut rows[row];
            *picks.get_mut(column - *start).filter(|cell| **cell == NONE)? = pick;
        }
        let diagram = Diagram { rows, is_turned: false };
        let recedes = |row: usize| {
            diagram.rows[row].0 <= diagram.rows[row - 1].0 && diagram.end(row) <= diagram.end(row - 1)
        };
        (1..diagram.rows.len()).all(recedes).then_some(diagram)
    }

    fn end(&self, row: usize) -> usize {
        self.rows[row].0 + self.rows[row].1.len()
    }

    fn size(&self) -> usize {
        self.rows.iter().map(|row| row.1.len()).sum()
    }

    fn neighbouring_pairs(&self) -> usize {
        let in_columns = (1..self.rows.len()).map(|row| self.end(row).saturating_sub(self.rows[row - 1].0));
        self.size() - self.rows.len() + in_columns.sum::<usize>()
    }

    /// Whether all rows start in the same column.
    pub fn has_hooks(&self) -> bool {
        self.rows[0].0 == 0
    }

    pub fn rows(&self) -> impl Iterator<Item = &[u32]> {
        self.rows.iter().map(|row| &row.1[..])
    }

    pub fn lengths_in_words(&self) -> String {
        words::joined(self.rows().map(|row| row.len().to_string()), ", ")
    }

    fn heights(&self) -> Vec<usize> {
        (0..self.end(0)).map(|column| self.rows.partition_point(|row| row.1.len() > column)).collect()
    }

    /// Each length that a hook has, the greatest first, and how many have it.
    pub fn hooks(&self) -> Vec<(u64, u64)> {
        let heights = self.heights();
        let mut hooks = vec![0; self.rows.len() + heights.len()];
        for (row, picks) in self.rows().enumerate() {
            (0..picks.len()).for_each(|column| hooks[picks.len() - column + heights[column] - row - 1] += 1);
        }
        hooks
            .into_iter()
            .enumerate()
            .rev()
            .filter(|hook| hook.1 > 0)
            .map(|(length, times)| (length as u64, times))
            .collect()
    }

    pub fn count(&self, budget: &mut Budget) -> Result<Worked, Unfinished> {
        let (n, lengths) = (self.size(), self.lengths_in_words());
        if self.has_hooks() {
            let reason =
                format!("a Young diagram with rows of {lengths}, so the hook length formula applies");
            return Ok(over_hooks(n, self.hooks(), reason));
        }
        // The entry for rows `i` and `j` is `1 / (end(i) - i - start(j) + j)!`. Each row is scaled to whole numbers.
        let (size, mut exponents) = (self.rows.len(), Exponents::default());
        budget.hold(size * size * (32 + n))?;
        budget.spend(size.pow(3) * (1 + n / 64))?;
        exponents.multiply_by_factorial(n, 1);
        let scaled_row = |i: usize| {
            let reach = |j: usize| (self.end(i) + j).checked_sub(i + self.rows[j].0);
            let most = self.end(i) + size - 1 - i;
            exponents.multiply_by_factorial(most, -1);
            (0..size)
                .map(|j| {
                    reach(j).map_or(Integer::ZERO, |own| falling(&most.into(), (most - own) as u64).into())
                })
                .collect()
        };
        let determinant = determinant((0..size).map(scaled_row).collect());
        let (above, below) = exponents.into_fraction();
        let reason = format!("a skew diagram with rows of {lengths}, so Aitken's determinant applies");
        let sum = format!("{n}! * det[1 / (end(i) - i - start(j) + j)!]");
        Ok(Worked::new(determinant * above / below, reason, sum))
    }

    /// An even draw of an ordering of a whole diagram, by Greene, Nijenhuis and Wilf's walk: start at any cell,
    /// jump to any other of its hook until a corner is reached, and make that the greatest.
    pub fn hook_walk(&self, below: &mut Below<'_>) -> Vec<u32> {
        let (mut lengths, mut heights): (Vec<_>, _) =
            (self.rows().map(<[u32]>::len).collect(), self.heights());
        let mut cells: Vec<_> =
            (0..lengths.len()).flat_map(|row| (0..lengths[row]).map(move |column| (row, column))).collect();
        let mut order = Vec::with_capacity(cells.len());
        while !cells.is_empty() {
            let drawn = index_below(cells.len(), below);
            let (mut row, mut column) = cells[drawn];
            if column >= lengths[row] {
                cells.swap_remove(drawn);
                continue;
            }
            while let (arm, leg) = (lengths[row] - column - 1, heights[column] - row - 1)
                && arm + leg > 0
            {
                match index_below(arm + leg, below) + 1 {
                    jump if jump <= arm => column += jump,
                    jump => row += jump - arm,
                }
            }
            order.push(self.rows[row].1[column]);
            (lengths[row], heights[column]) = (column, row);
        }
        if !self.is_turned {
            order.reverse();
        }
        order
    }
}

/// `n!` over the product of the hooks.
pub fn over_hooks(n: usize, hooks: Vec<(u64, u64)>, reason: String) -> Worked {
    let mut exponents = Exponents::default();
    exponents.multiply_by_factorial(n, 1);
    hooks.iter().for_each(|&(length, times)| exponents.multiply(length as usize, -(times as i64)));
    Worked::new(exponents.into_natural(), reason, format!("{n}! / ({})", words::powers(hooks)))
}

/// By Bareiss's elimination. Each leading minor counts the orderings of the first rows, so none is 0.
fn determinant(mut rows: Vec<Vec<Integer>>) -> Natural {
    let mut last_pivot = Integer::ONE;
    for step in 0..rows.len() {
        let (done, rest) = rows.split_at_mut(step + 1);
        let top = &done[step];
        for row in rest {
            for column in step + 1..top.len() {
                row[column] = (&row[column] * &top[step] - &row[step] * &top[column]) / &last_pivot;
            }
        }
        last_pivot = top[step].clone();
    }
    last_pivot.into_parts().1
}
