//! A flood fill: a loop that takes nodes from a list until it is empty, and marks all that it can reach.
//!
//! ```python
//! while todo:                               while todo:
//!     for near in around(todo.pop()):           here = todo.pop()
//!         if near not in seen:                  if here not in seen:
//!             seen.add(near)                        seen.add(here)
//!             todo.append(near)                     todo.extend(around(here))
//! ```
//!
//! In either style the loop ends, and what it marks does not depend on the order of the list.

use std::collections::BTreeMap;

use ways_math::trial;
use ways_runtime::ops::CompareOp;
use ways_runtime::{Kind, Value};

use super::probe::{Condition, End, Turn};
use super::reach::Arcs;
use super::{Loop, UNFIT};
use crate::logic::Truth;
use crate::ragged::Entry;
use crate::{Traced, Tracer};

/// The nodes that one turn marks and lists, each with when it does.
struct Deeds {
    marked: Vec<(usize, Condition)>,
    listed: Vec<(usize, Condition)>,
    lists_unmarked: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    MarksWhenListed,
    /// A node is marked in its own turn, which does nothing if it was marked before.
    TestsWhenTaken,
    /// The same, but only the nodes that are not yet marked are listed.
    TestsWhenListed,
}

impl Style {
    fn fits(self, own: usize, Deeds { marked, listed, lists_unmarked }: &Deeds) -> bool {
        let is_new = |(node, when): &(usize, Condition)| {
            !when.tests.is_empty() && when.tests.iter().all(|test| test.1 == *node)
        };
        let mark = match (self, &marked[..]) {
            (Style::MarksWhenListed, _) => {
                return marked == listed && !lists_unmarked && marked.iter().all(is_new);
            }
            (_, []) => return listed.is_empty(),
            (_, [mark]) if mark.0 == own => mark,
            _ => return false,
        };
        let follows = |(node, when): &(usize, Condition)| {
            mark.1.parts.iter().all(|part| when.parts.contains(part))
                && mark.1.tests.iter().all(|test| when.tests.contains(test))
                && when.tests.iter().all(|test| test.1 == *node || mark.1.tests.contains(test))
        };
        let ends = match self {
            Style::TestsWhenTaken => is_new(mark),
            _ => mark.1.tests.is_empty() && listed.iter().all(is_new),
        };
        ends && listed.iter().all(follows)
    }
}

impl Tracer<'_, '_, '_> {
    /// A recursion has no list.
    pub(super) fn flood(&mut self, site: Loop, seen: Value, todo: Option<Value>) -> Traced<bool> {
        let waiting = match todo {
            Some(todo) => self.stored_entries(todo),
            None => vec![Entry::new(Truth::ALWAYS, self.node_of_call())],
        };
        let old = self.stored_entries(seen);
        let (Some(sources), Some(marks)) = (self.nodes_among(&waiting)?, self.nodes_among(&old)?) else {
            return Ok(false);
        };
        let certain = Vec::from_iter(marks.iter().filter(|it| it.is_certain()).map(|it| it.item));
        self.start_probe(site, seen, todo, &certain)?;
        let mut starts = self.by_number(&sources)?;
        let deeds = self.take_each_node(site, todo)?;
        self.uncover();
        let mut marked = self.by_number(&marks)?;
        let nodes = self.probe().nodes.clone();
        [&mut starts, &mut marked].into_iter().for_each(|truths| truths.resize(nodes.len(), Truth::NEVER));

        let styles = [Style::MarksWhenListed, Style::TestsWhenTaken, Style::TestsWhenListed];
        let fits = |style: &Style| deeds.iter().enumerate().all(|(own, deeds)| style.fits(own, deeds));
        let style = styles.into_iter().find(fits).ok_or(UNFIT)?;
        // A node that may have been marked before must not stand in the way, unless it certainly does.
        let is_plain = |(&start, &mark): (&Truth, &Truth)| match style {
            Style::MarksWhenListed => mark == start || mark == Truth::ALWAYS,
            Style::TestsWhenTaken => mark.as_known().is_some(),
            Style::TestsWhenListed => mark == start || mark.as_known().is_some(),
        };
        if !starts.iter().zip(&marked).all(is_plain)
            || todo.map_or(Ok(Truth::ALWAYS), |it| self.here_for(it))? != Truth::ALWAYS
        {
            return Err(UNFIT);
        }
        let (entered, arcs) = self.arcs_of(style, &deeds, &starts)?;
        if self.outer_probe.is_some() {
            let is_new = marked
                .iter()
                .zip(&entered)
                .all(|(&mark, &is_entered)| mark == Truth::NEVER || mark == is_entered);
            (is_new && self.here_for(seen)? == Truth::ALWAYS).then_some(()).ok_or(UNFIT)?;
            std::mem::swap(&mut self.probe, &mut self.outer_probe);
            let members = self.note_flood(nodes, entered, arcs);
            std::mem::swap(&mut self.probe, &mut self.outer_probe);
            *self.entries_mut(seen) = members?;
        } else {
            self.mark_reached(seen, (nodes, marked), (entered, arcs), waiting.len() == 1)?;
        }
        match todo {
            Some(todo) if todo.is(Kind::Deque) => {
                self.machine.heap.list_splice(todo, 0..waiting.len(), &[])?
            }
            Some(todo) => self.entries_mut(todo).clear(),
            None => trial::reach("a flood that recurses"),
        }
        self.levels.iter_mut().for_each(|level| level.has_flooded = true);
        trial::reach("a flood fill");
        Ok(true)
    }

    /// Adds what the flood reaches to the nodes that were marked.
    fn mark_reached(
        &mut self,
        seen: Value,
        (nodes, marked): (Vec<Value>, Vec<Truth>),
        (entered, arcs): (Vec<Truth>, Arcs),
        has_one_start: bool,
    ) -> Traced<()> {
        let (here, mut reach) = (self.here_for(seen)?, self.reach_from(entered, arcs)?);
        let mut entries = Vec::new();
        let mut is_all_new = here == Truth::ALWAYS;
        for (number, (&node, mark)) in nodes.iter().zip(marked).enumerate() {
            let is_reached = self.all([here, reach.members[number]])?;
            let is_old = mark != Truth::NEVER && (here != Truth::ALWAYS || mark != reach.entered[number]);
            entries.push(Entry::new(if is_old { self.any([mark, is_reached])? } else { is_reached }, node));
            is_all_new &= !is_old;
        }
        entries.retain(|entry| entry.present != Truth::NEVER);
        *self.entries_mut(seen) = entries;
        if is_all_new && has_one_start {
            reach.nodes = nodes;
            self.note_reach(seen, reach);
        }
        Ok(())
    }

    /// The nodes that the entries may be. `None` if they may be something else.
    fn nodes_among(&mut self, entries: &[Entry]) -> Traced<Option<Vec<Entry>>> {
        let Some(mut nodes) = self.known_entries(entries)? else { return Ok(None) };
        nodes.retain(|node| node.present != Truth::NEVER);
        Ok(nodes.iter().all(|node| self.is_node(node.item)).then_some(nodes))
    }

    /// When each node is among the entries.
    fn by_number(&mut self, entries: &[Entry]) -> Traced<Vec<Truth>> {
        let mut cases = Vec::<Vec<Truth>>::new();
        for entry in entries {
            let number = self.number_of(entry.item)?;
            cases.resize(cases.len().max(number + 1), Vec::new());
            cases[number].push(entry.present);
        }
        cases.into_iter().map(|cases| self.any(cases)).collect()
    }

    fn take_each_node(&mut self, site: Loop, todo: Option<Value>) -> Traced<Vec<Deeds>> {
        let (mut all, same) = (Vec::new(), End { registers: self.lasting_values(site), leaves: false });
        while let Some(&node) = self.probe().nodes.get(all.len()) {
            if site.recurses {
                self.set_node_of_call(node)?;
            }
            let turn = self.run_turn(site.body, Turn::new(Some(node), Vec::new()))?;
            let ends_when_empty = matches!(turn.goes_on_if, Some((list, CompareOp::NotEqual | CompareOp::Greater, 0)) if Some(list) == todo);
            let keeps_nothing = turn.required.is_empty() && turn.ends.iter().all(|end| *end == same);
            let takes_all =
                if site.recurses { turn.goes_on_if.is_none() } else { ends_when_empty && turn.has_popped };
            if !takes_all || !keeps_nothing {
                return Err(UNFIT);
            }
            let [marked, listed] = [&turn.marks, &turn.listed].map(|entries| {
                let deed = |it: &Entry| Ok((self.number_of(it.item)?, self.condition(it.present, &turn)?));
                let mut deeds = entries.iter().map(deed).collect::<Traced<Vec<_>>>()?;
                deeds.sort_unstable();
                Traced::Ok(deeds)
            });
            all.push(Deeds { marked: marked?, listed: listed?, lists_unmarked: turn.lists_unmarked });
        }
        if all.is_empty() { Err(UNFIT) } else { Ok(all) }
    }

    /// When the flood enters each node from outside, and when it flows from one to another.
    fn arcs_of(&mut self, style: Style, deeds: &[Deeds], starts: &[Truth]) -> Traced<(Vec<Truth>, Arcs)> {
        let mut admits = vec![Truth::ALWAYS; starts.len()];
        for (admits, own) in admits.iter_mut().zip(deeds).filter(|_| style != Style::MarksWhenListed) {
            *admits =
                own.marked.first().map_or(Ok(Truth::NEVER), |it| self.all(it.1.parts.iter().copied()))?;
        }
        let mut cases = BTreeMap::<[usize; 2], Vec<Truth>>::new();
        for (from, own) in deeds.iter().enumerate() {
            for (to, when) in own.listed.iter().filter(|it| it.0 != from) {
                cases.entry([from, *to]).or_default().push(self.all(when.parts.iter().copied())?);
            }
        }
        let mut arcs = Arcs::new();
        for ([from, to], cases) in cases {
            let flows = self.any(cases).and_then(|is_listed| self.all([is_listed, admits[to]]))?;
            if flows != Truth::NEVER {
                arcs.insert(
                    [from, to],
                    self.parts_of(flows).into_iter().filter(|&it| it != Truth::ALWAYS).collect(),
                );
            }
        }
        let entered = starts.iter().zip(admits).map(|(&start, admits)| self.all([start, admits]));
        Ok((entered.collect::<Traced<_>>()?, arcs))
    }
}
