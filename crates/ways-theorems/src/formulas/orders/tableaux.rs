//! Young diagrams whose picks may be equal: Stanley's hook-content formula.
//!
//! It counts the fillings from `m` values that never fall along a row and always rise down a column. In a
//! rectangle, adding its row to each cell or taking away its column brings the other cases to that one, which
//! gives MacMahon's count of the piles of cubes in a box.

use hashbrown::HashSet;
use ways_math::Natural;
use ways_math::exponents::product_of_powers;
use ways_network::Unfinished;

use super::Formula;
use super::diagram::Diagram;
use crate::Budget;
use crate::formulas::sorted_clues::SortedClues;
use crate::words::{self, Worked};

struct Tableaux {
    diagram: Diagram,
    /// The number of values, less one for a strict rise along the rows, plus one for a weak one down the columns.
    values: i64,
    /// 1 if the picks may be equal along the rows, and -1 if along the columns.
    direction: i64,
}

pub fn recognise(shape: &SortedClues, values: usize) -> Option<Box<dyn Formula>> {
    let edges: Vec<_> = shape.steps.iter().map(|step| (step.lower, step.upper)).collect();
    let diagram = Diagram::of(shape.domains.len(), &edges).filter(Diagram::has_hooks)?;
    let strict = shape.steps.iter().filter(|step| step.gap == 1);
    let strict: HashSet<_> =
        strict.flat_map(|step| [(step.lower, step.upper), (step.upper, step.lower)]).collect();
    let rows: Vec<_> = diagram.rows().collect();
    let all_alike = |pairs: &mut dyn Iterator<Item = (&u32, &u32)>| {
        let mut kinds = pairs.map(|(&a, &b)| strict.contains(&(a, b)));
        kinds.next().filter(|&first| kinds.all(|kind| kind == first))
    };
    let along = all_alike(&mut rows.iter().flat_map(|row| row.iter().zip(&row[1..])))?;
    let down = all_alike(&mut rows.windows(2).flat_map(|pair| pair[0].iter().zip(pair[1])))?;
    let is_rectangle = rows[0].len() == rows[rows.len() - 1].len();
    let (more, direction) = match (along, down) {
        (false, true) => (0, 1),
        (true, false) => (0, -1),
        (false, false) if is_rectangle => (rows.len() as i64 - 1, 1),
        (true, true) if is_rectangle => (1 - rows[0].len() as i64, 1),
        _ => return None,
    };
    Some(Box::new(Tableaux { diagram, values: values as i64 + more, direction }))
}

impl Formula for Tableaux {
    fn count(&mut self, _: &mut Budget) -> Result<Worked, Unfinished> {
        let cells = (0..)
            .zip(self.diagram.rows())
            .flat_map(|(row, picks)| (0..picks.len() as i64).map(move |column| column - row));
        let above =
            words::repeats(cells.map(|content| (self.values + self.direction * content).max(0) as usize));
        let hooks = self.diagram.hooks();
        let fits = above.iter().all(|factor| factor.0 > 0);
        let ways = if fits { product_of_powers(&above) / product_of_powers(&hooks) } else { Natural::ZERO };
        let lengths = self.diagram.lengths_in_words();
        let reason = format!(
            "Picks that rise in a Young diagram with rows of {lengths}, so the hook-content formula applies"
        );
        Ok(Worked::new(ways, reason, format!("{} / ({})", words::powers(above), words::powers(hooks))))
    }
}
