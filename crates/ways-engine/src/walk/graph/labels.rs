//! Gives equal labels of a graph one number.

use hashbrown::HashMap;
use ways_math::Natural;
use ways_math::formulas::Formula;

use super::{Edge, Graph};
use crate::numbers::Weight;
use crate::worker::{Change, Explorer};

/// A label as it is written: whether its factor is a probability, the factor's parts, its formula, and its change.
type Spelling = (bool, Natural, Natural, Option<Box<Formula>>, Change);

#[derive(Default)]
pub struct Labels {
    numbers: HashMap<Spelling, u32>,
    pub bytes: usize,
}

fn is_ratio(factor: Option<&Weight>) -> bool {
    matches!(factor, Some(Weight::Ratio(_)))
}

fn spelling(explorer: &Explorer, change: Change) -> Spelling {
    let ((above, below), formula) = (Weight::parts_of(explorer.factor()), explorer.first_formula());
    (is_ratio(explorer.factor()), above.clone(), below.clone(), formula.cloned().map(Box::new), change)
}

impl Labels {
    /// That of the step which the explorer has just made. Most have the label of the edge before.
    #[inline]
    pub fn find(
        &self,
        graph: &Graph,
        before: Option<&Edge>,
        explorer: &Explorer,
        change: &Change,
    ) -> Option<u32> {
        let written = |factor| (is_ratio(factor), Weight::parts_of(factor));
        let is_the_same = |edge: &&Edge| {
            graph.change(edge) == change
                && written(graph.factor(edge)) == written(explorer.factor())
                && graph.formulas.is_empty()
                && explorer.first_formula().is_none()
        };
        let same = before.filter(is_the_same).map(|edge| edge.label);
        same.or_else(|| self.numbers.get(&spelling(explorer, change.clone())).copied())
    }

    pub fn add(&mut self, graph: &mut Graph, explorer: &Explorer, change: Change) -> u32 {
        let (label, factor, formula) =
            (graph.labels.len() as u32, explorer.factor(), explorer.first_formula());
        self.numbers.insert(spelling(explorer, change.clone()), label);
        self.bytes += 4 * size_of::<Spelling>()
            + 2 * (factor.map_or(0, Weight::bytes) + formula.map_or(0, Formula::bytes));
        graph.labels.push((factor.cloned(), change));
        graph.formulas.extend(formula.map(|formula| (label, formula.clone())));
        label
    }
}
