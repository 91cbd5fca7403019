//! What `explain` says about the search.

use std::collections::BTreeMap;

use ways_python::Span;
use ways_python::trace::{Obstacle, Place};
use ways_solver::{Id, Network, Node, Relation};

use super::{Pass, Search, Searched};
use crate::questions::{at_line, several};

/// The most lines of the puzzle that are listed.
const MOST_LINES: usize = 24;

impl Search<'_, '_> {
    /// Counts the ways, and says how.
    pub fn explain(&mut self) -> Searched<Vec<String>> {
        let found = match self.has_classes() {
            true => {
                several(self.classes(true)?.len(), "kind")
                    + " of way under `up_to`, each way being turned into its least form"
            }
            false => several(self.count()?, "way"),
        };
        let how = "The clues narrow the unknowns down, and parts that no clue links are counted apart";
        Ok(vec![format!("Method: the search. {how}. It finds {found}.")])
    }

    /// The unknowns and the clues that were recognised, line by line.
    pub fn describe(&self) -> Vec<String> {
        let (trace, network) = (self.trace, &self.trace.network);
        let (unknowns, clues) =
            (several(trace.unknowns().len(), "unknown"), several(trace.clues.len(), "clue"));
        let mut lines = vec![format!("It was run once on {unknowns}, and gave {clues}.")];
        let mut by_place = BTreeMap::<Place, BTreeMap<&str, usize>>::new();
        for clue in &trace.clues {
            *by_place.entry(clue.place).or_default().entry(sort_of(network, clue.truth)).or_default() += 1;
        }
        let mut by_line = BTreeMap::<usize, (Span, BTreeMap<&str, usize>)>::new();
        for (span, sorts) in
            by_place.into_iter().filter_map(|(place, sorts)| Some((trace.span(place)?, sorts)))
        {
            let all = &mut by_line.entry(span.line()).or_insert((span, BTreeMap::new())).1;
            sorts.into_iter().for_each(|(sort, count)| *all.entry(sort).or_default() += count);
        }
        for (span, sorts) in by_line.values().take(MOST_LINES) {
            let sorts: Vec<_> = sorts.iter().map(|(sort, &count)| several(count, sort)).collect();
            lines.push(format!("  {} from {}", sorts.join(", "), at_line(span)));
        }
        if by_line.len() > MOST_LINES {
            lines.push(format!("  and those of {}", several(by_line.len() - MOST_LINES, "more line")));
        }
        for Obstacle { reason, span } in &trace.opaque {
            lines.push(span.as_ref().map_or_else(
                || format!("Slow: {reason}."),
                |it| format!("Slow: {reason}, at {}", at_line(it)),
            ));
        }
        lines
    }
}

impl Pass {
    /// Why the search cannot take the puzzle.
    pub fn describe(&self) -> Option<String> {
        let Pass::DoesNotApply(Obstacle { reason, span }) = self else { return None };
        let place = span.as_ref().map_or(".".to_owned(), |span| format!(", at {}", at_line(span)));
        Some(format!("The search does not apply: {reason}{place}"))
    }
}

/// A noun whose plural takes an s.
fn sort_of(network: &Network, clue: Id) -> &'static str {
    match network.node(clue) {
        Node::AllDifferent(_) => "all-different rule",
        Node::Compare(terms, Relation::Equal, _) if terms.len() > 2 => "sum",
        Node::Compare(_, Relation::Equal, _) => "equation",
        Node::Compare(terms, ..) if terms.len() > 2 => "bounded sum",
        Node::Compare(..) => "comparison",
        Node::ProductIs(..) => "product",
        Node::Table(..) => "table",
        Node::Check(..) => "late check",
        Node::Any(_) => "either-or rule",
        Node::Not(inner) if matches!(network.node(*inner), Node::Compare(_, Relation::Equal, _)) => {
            "must-differ rule"
        }
        Node::Not(inner) if matches!(network.node(*inner), Node::Table(..) | Node::Check(..)) => {
            sort_of(network, *inner)
        }
        _ => "condition",
    }
}
