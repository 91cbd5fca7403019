//! Runs of equal items in a row, for `stretches` and `groupby`.
//!
//! That the lengths of the runs are `[3, 1]` is said by an automaton which reads the row: a chain of small tables, each of
//! which gives the next state. It rules out all that this one row can.

use ways_math::{Integer, trial};
use ways_network::{Id, Node};
use ways_runtime::{Kind, Value};

use super::{Ruled, or_decline};
use crate::logic::Truth;
use crate::opaque::cone;
use crate::ragged::Entry;
use crate::{Traced, Tracer};

const FEW_VALUES: usize = 16;
/// Two truths are found to be the same by trying at most so many values of the picks behind them.
const MOST_TRIED: u64 = 1 << 10;

/// For each place: when a run ends there, the item, and the length of the run so far.
pub(crate) type Line = Vec<Entry>;

/// Accepts the rows of truths whose stretches have given lengths.
struct Automaton {
    /// The shortest such row, with a gap at each end. A state is a place in it, and a gap can be of any length.
    pattern: Vec<bool>,
}

impl Automaton {
    fn new(lengths: &[i64]) -> Automaton {
        let stretch = |&length: &i64| std::iter::repeat_n(true, length as usize).chain([false]);
        Automaton { pattern: [false].into_iter().chain(lengths.iter().flat_map(stretch)).collect() }
    }

    fn next(&self, state: usize, is_on: bool) -> Option<usize> {
        match self.pattern.get(state + 1) {
            _ if !is_on && !self.pattern[state] => Some(state),
            Some(&wanted) if wanted == is_on => Some(state + 1),
            _ => None,
        }
    }

    /// The states after so many places from which the rest of the row can still be accepted.
    fn live(&self, read: usize, length: usize) -> Vec<usize> {
        let last = self.pattern.len() - 1;
        (last.saturating_sub(1 + length - read)..=last.min(read)).collect()
    }
}

impl Tracer<'_, '_, '_> {
    pub(super) fn runs_of(&mut self, items: &[Value]) -> Traced<Line> {
        let (mut line, mut before) = (Line::new(), Value::ZERO);
        for (place, &item) in items.iter().enumerate() {
            let length = self.sum([(Integer::ONE, before), (Integer::ONE, Value::ONE)]);
            let length = self.node(length).map(|id| self.int(id))?;
            let goes_on = items.get(place + 1).map_or(Ok(Truth::NEVER), |&next| self.same(item, next))?;
            line.push(Entry { present: !goes_on, item, value: length });
            before = self.select(goes_on, length, Value::ZERO)?;
        }
        self.lines.push(line.clone());
        Ok(line)
    }

    pub(super) fn stretches_rule(&mut self, line: Value) -> Ruled {
        let entries = or_decline!(self.items_of(line)?.filter(|it| it.iter().all(Entry::is_certain)));
        let items = entries.iter().map(|entry| self.as_integer(entry.item)).collect::<Traced<Vec<_>>>()?;
        let is_simple = |case: Value| self.is_integer(case) || case == Value::NONE;
        if items.iter().any(|&item| self.has_case(item, &|case| !is_simple(case))) {
            return Ok(None);
        }
        let mut lengths = Vec::new();
        for run in self.runs_of(&items)? {
            let is_true = self.truth(run.item)?;
            lengths.push(Entry::new(self.all([run.present, is_true])?, run.value));
        }
        self.container(Kind::List, lengths).map(Some)
    }

    /// Whether the entries are these numbers, if they are the lengths of the runs of one value in some row.
    pub(super) fn has_stretches(&mut self, entries: &[Entry], wanted: &[i64]) -> Traced<Option<Truth>> {
        let last = or_decline!(entries.last()).item;
        self.cost.owe(self.lines.len());
        let lines = self.lines.iter().rev().filter(|line| line.iter().any(|run| run.value == last));
        for line in Vec::from_iter(lines.take(FEW_VALUES).cloned()) {
            let unknown = or_decline!(line.iter().find(|run| !self.is_known(run.item))).item;
            for (_, value) in or_decline!(self.values_of(unknown, FEW_VALUES)?) {
                let row = line.iter().map(|run| self.same(run.item, value)).collect::<Traced<Vec<_>>>()?;
                if self.are_stretches_of(entries, &line, &row)? {
                    return self.read_by_automaton(&row, wanted).map(Some);
                }
            }
        }
        Ok(None)
    }

    fn are_stretches_of(&mut self, entries: &[Entry], line: &Line, row: &[Truth]) -> Traced<bool> {
        let mut entries = entries.iter().peekable();
        for (place, run) in line.iter().enumerate() {
            let ends = self.all([row[place], !row.get(place + 1).copied().unwrap_or(Truth::NEVER)])?;
            let is_this = |entry: &&Entry| entry.item == run.value && self.always_agree(entry.present, ends);
            if entries.next_if(is_this).is_none() && !self.always_agree(ends, Truth::NEVER) {
                return Ok(false);
            }
        }
        Ok(entries.next().is_none())
    }

    /// False if that is not plain to see.
    fn always_agree(&mut self, a: Truth, b: Truth) -> bool {
        let Some((picks, between)) = cone(&self.network, &[a.id, b.id], 64) else { return a == b };
        let size = |id: &Id| self.network.bounds(*id).size();
        let rows = picks.iter().map(size).fold(1, u64::saturating_mul);
        if a == b
            || rows > MOST_TRIED
            || between.iter().any(|&id| matches!(self.network.node(id), Node::Check(..)))
        {
            return a == b;
        }
        self.cost.owe(rows as usize);
        self.scratch.resize(self.network.ids().len(), 0);
        (0..rows).all(|mut row| {
            for &id in &picks {
                let bounds = self.network.bounds(id);
                self.scratch[id.0 as usize] = bounds.least + (row % bounds.size()) as i64;
                row /= bounds.size();
            }
            self.network.work_out(&between, &mut self.scratch, |_, _| false);
            let holds = |truth: Truth| (self.scratch[truth.id.0 as usize] == 1) != truth.is_opposite;
            holds(a) == holds(b) || picks.iter().any(|&id| !self.is_possible(id, self.scratch[id.0 as usize]))
        })
    }

    /// A state's node is its position among the live ones, counted from 1, or 0 once the row has failed.
    fn read_by_automaton(&mut self, row: &[Truth], lengths: &[i64]) -> Traced<Truth> {
        let needed = lengths.iter().fold(0, |sum: i64, length| sum.saturating_add(length.saturating_add(1)));
        if lengths.iter().any(|&length| length < 1) || needed > row.len() as i64 + 1 {
            return Ok(Truth::NEVER);
        }
        trial::reach("an automaton");
        let (automaton, mut state) = (Automaton::new(lengths), self.node(Value::ONE)?);
        for (read, &is_on) in row.iter().enumerate() {
            let [before, after] = [read, read + 1].map(|read| automaton.live(read, row.len()));
            let inputs = [state, self.plain_node(is_on)?];
            let [states, values] = inputs.map(|id| self.network.bounds(id)).map(|it| it.least..=it.greatest);
            let output = |position: i64, value: i64| {
                let next = automaton.next(*before.get(usize::try_from(position - 1).ok()?)?, value == 1)?;
                Some(after.binary_search(&next).ok()? as i64 + 1)
            };
            let outputs =
                states.flat_map(|at| values.clone().map(move |value| output(at, value).unwrap_or(0)));
            self.pay(2 * before.len() as u64)?;
            state = self.network.add(Node::Table(inputs.into(), outputs.collect()))?;
        }
        self.node_is(state, 0).map(|has_failed| !has_failed)
    }
}
