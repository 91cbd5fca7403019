//! What `explain` says about the search.

use std::collections::BTreeMap;

use ways_compile::Span;
use ways_math::Natural;
use ways_math::words::several;
use ways_network::{Id, Network, Node, Relation};
use ways_theorems::number;
use ways_trace::{CodeSite, Obstacle};

use super::answers::Wanted;
use super::classes::Counted;
use super::{Search, SearchError, Searched};
use crate::answers::{Query, at_line};
use crate::numbers::Dice;

/// The most lines of the puzzle that are listed.
const MOST_LINES: usize = 24;
const BY_HITS: &str = "Method: a formula. Only the number of matches in the shuffle matters, and inclusion and exclusion gives the ways for each.";
const FIRST: &str = "it looks for one way to each different result";

impl Search<'_, '_> {
    /// Works on the question, and says how.
    pub fn explain(&mut self, query: Query) -> Searched<Vec<String>> {
        let lines = self.explain_case(query)?;
        Ok(if self.first_fork.is_some() {
            vec!["Method: the search, case by case.".to_owned()]
        } else {
            lines
        })
    }

    fn explain_case(&mut self, query: Query) -> Searched<Vec<String>> {
        let narrows = "Method: the search. The clues narrow the unknowns down";
        let how = match query {
            Query::Sample if self.trace.odds.is_some() => {
                self.sample(0, Dice::new(0)).map(|_| "it weighs the ways, to draw each by its odds")
            }
            Query::Count | Query::Sample => return self.explain_count(),
            Query::Tally | Query::Mean if self.tally_by_hits()?.is_some() => {
                return Ok(vec![BY_HITS.to_owned()]);
            }
            Query::Solve(Some(limit)) => self.different(limit.saturating_add(1)).map(|_| FIRST),
            Query::List => self.different(1).map(|_| "it hands over each way as it finds it"),
            Query::CountDifferent | Query::Solve(None) => self.results(Wanted::Different).map(|_| FIRST),
            Query::Tally => self.results(Wanted::Tally).map(|_| "it counts the ways of each result"),
            Query::Mean | Query::Strategy(_) => {
                self.results(Wanted::Mean).map(|_| "it adds up the results of the ways")
            }
            Query::Extreme(which, Some(_)) => self.best_by_item(which, 1).map(|_| self.how_best(query)),
            Query::Extreme(which, None) => self.results(Wanted::Best(which)).map(|_| self.how_best(query)),
        }?;
        Ok(vec![format!("{narrows}, and {how}.")])
    }

    fn how_best(&self, query: Query) -> &'static str {
        if self.cannot_bound(query) {
            FIRST
        } else {
            "each way that it finds rules out those that are no better"
        }
    }

    fn cannot_bound(&self, query: Query) -> bool {
        match query {
            Query::Extreme(_, Some(_)) => self.trace.result.by_item.is_none(),
            Query::Extreme(_, None) => self.trace.result.order.is_none(),
            _ => false,
        }
    }

    fn explain_count(&mut self) -> Searched<Vec<String>> {
        if self.has_classes() {
            return self.explain_classes();
        }
        let factor = &self.trace.factor;
        let (ways, mut lines) = match self.count_by_formulas()? {
            Some((ways, formulas)) if formulas.is_complete() => {
                (ways, [vec!["Method: a formula.".to_owned()], formulas.explain()].concat())
            }
            Some((ways, formulas)) => (
                ways,
                [vec!["Method: formulas, and the search for the rest.".to_owned()], formulas.explain()]
                    .concat(),
            ),
            None if let Some(ways) = self.count_by_hits()? => (ways, vec![BY_HITS.to_owned()]),
            None => {
                let how =
                    "The clues narrow the unknowns down, and parts that no clue links are counted apart";
                (self.count_by_solver()?, vec![format!("Method: the search. {how}.")])
            }
        };
        if !factor.is_one() {
            lines.truncate(if ways.is_one() { 1 } else { usize::MAX });
            lines.push(format!(
                "  Partitions or groupings that nothing reads, counted by their recurrence: {}",
                number(factor)
            ));
        }
        lines[0] += &format!(" It finds {}.", amount(&(ways * factor), "way"));
        Ok(lines)
    }

    fn explain_classes(&mut self) -> Searched<Vec<String>> {
        let (classes, counted) = self.count_classes()?;
        let filed = "the search. Each way is turned into the least form that the moves of `up_to` allow, and the different forms are counted.";
        let mut lines = match counted {
            Counted::ByTheorem(lines) => lines,
            Counted::LeastMembers => vec![
                "the search. The clues are symmetric, so it looks only for the least way of each class."
                    .to_owned(),
            ],
            Counted::Filed => vec![filed.to_owned()],
        };
        lines[0] = format!("Method: {} It finds {}.", lines[0], amount(&classes, "kind") + " of way");
        Ok(lines)
    }

    /// Why the classes must be found one way at a time, if they must.
    fn obstacle(&self) -> Option<String> {
        let obstacle = self.has_classes().then(|| self.group().err())??;
        Some(format!("Burnside's lemma does not apply: {obstacle}."))
    }

    /// The unknowns and the clues that were recognised, line by line.
    pub fn describe(&self, query: Query) -> Vec<String> {
        let (trace, network) = (self.trace, &self.trace.network);
        let (unknowns, clues) =
            (several(trace.unknowns().len(), "unknown"), several(trace.clues.len(), "clue"));
        let mut lines = vec![format!("It was run once on {unknowns}, and gave {clues}.")];
        if let Some(span) = self.first_fork.and_then(|place| trace.span(place)) {
            lines[0] = format!("Its runs are split into cases at {}", at_line(&span));
            lines.push(format!("The first case was run once on {unknowns}, and gave {clues}."));
        }
        let mut by_place = BTreeMap::<CodeSite, BTreeMap<&str, usize>>::new();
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
        lines.extend(self.obstacle());
        if self.cannot_bound(query) {
            lines.push(
                "Slow: it cannot put a bound on the result, so it has to meet each different one.".to_owned(),
            );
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

impl SearchError {
    /// Why the search cannot take the puzzle.
    pub fn describe(&self) -> Option<String> {
        let SearchError::DoesNotApply(Obstacle { reason, span }) = self else { return None };
        let place = span.as_ref().map_or(".".to_owned(), |span| format!(", at {}", at_line(span)));
        Some(format!("The search does not apply: {reason}{place}"))
    }
}

/// A noun whose plural takes an s.
fn sort_of(network: &Network, clue: Id) -> &'static str {
    match network.node(clue) {
        Node::AllDifferent(_) => "all-different rule",
        Node::Compare(terms, ..)
            if terms.iter().any(|term| matches!(network.node(term.1), Node::Regions(..))) =>
        {
            "connection rule"
        }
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

/// Spares writing out a number of a million digits.
fn amount(count: &Natural, noun: &str) -> String {
    u64::try_from(count).map_or_else(|_| format!("{} {noun}s", number(count)), |count| several(count, noun))
}
