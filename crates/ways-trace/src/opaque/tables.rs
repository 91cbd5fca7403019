//! Turns a deferred operation into a node: a table of its values, or a check.

use std::sync::atomic::{AtomicBool, Ordering};

use ways_machine::Machine;
use ways_network::{Bounds, Id, Network, Node};
use ways_runtime::{Kind, Value, ops};

use super::Deferred;
use super::evaluation::{Evaluation, Failure};
use crate::logic::Truth;
use crate::operation::Operation;
use crate::{CodeSite, Hazard, Obstacle, Trace, TraceError, Traced, Tracer};

const MOST_ROWS: u64 = 1 << 17;

/// The solver's check `2n` asks whether check `n` holds, and `2n + 1` whether it raises an exception.
pub(crate) struct Check {
    pub(super) symbol: Value,
    pub(super) leaves: Vec<Id>,
    pub(super) has_raised: AtomicBool,
    /// Whether it holds for any value and any exception, and fails only where the run gets no further.
    pub(super) asks_for_end: bool,
    place: CodeSite,
}

impl Check {
    pub fn obstacles(checks: &[Check], machine: &Machine<'_>) -> Vec<Obstacle> {
        let mut places: Vec<_> = checks.iter().map(|check| check.place).collect();
        places.sort_unstable();
        places.dedup();
        let reason =
            "this depends on too many unknowns for a table, so it is checked once they are all fixed";
        places
            .into_iter()
            .map(|CodeSite(code, pc)| Obstacle { reason, span: machine.program.span(code, pc) })
            .collect()
    }
}

impl Trace<'_> {
    /// Whether the hazard is one that a check has run into during a search. The others come before any search.
    pub fn has_met(&self, hazard: &Hazard) -> Option<bool> {
        hazard.check.map(|check| self.checks[check].has_raised.load(Ordering::Relaxed))
    }
}

/// The picks that the nodes depend on, and the nodes between, each rising.
pub(crate) fn cone(network: &Network, ids: &[Id], most: usize) -> Option<(Vec<Id>, Vec<Id>)> {
    Some(network.cone(ids.iter().copied(), most)?.into_iter().partition(|&id| network.is_pick(id)))
}

/// The inputs of a table, and the output of each row that has one.
type Rows = (Vec<Id>, Vec<Option<i64>>);

/// The inputs of a table, and the nodes to work out from them.
struct Grid {
    inputs: Vec<Id>,
    between: Vec<Id>,
    rows: u64,
}

impl Tracer<'_, '_, '_> {
    /// The leaves or the picks behind them, whichever have fewer combinations.
    fn grid(&self, leaves: &[Id]) -> Option<Grid> {
        let grid = |(inputs, between): (Vec<Id>, Vec<Id>)| {
            let rows =
                inputs.iter().fold(1_u64, |rows, &id| rows.saturating_mul(self.network.bounds(id).size()));
            Grid { inputs, between, rows }
        };
        let is_plain = |id: &Id| !matches!(self.network.node(*id), Node::Check(..));
        let by_picks = cone(&self.network, leaves, 256).filter(|(_, between)| between.iter().all(is_plain));
        let grids = [Some((leaves.to_vec(), Vec::new())), by_picks].into_iter().flatten().map(grid);
        grids.min_by_key(|grid| grid.rows).filter(|grid| grid.rows <= MOST_ROWS)
    }

    /// The symbol as a table, and a hazard for the rows that fail. `None` if there are too many rows, or if
    /// `read` does not take one of their values.
    fn tabulate(
        &mut self,
        symbol: Value,
        deferred: &Deferred,
        mut read: impl FnMut(&Machine<'_>, Value) -> Option<i64>,
    ) -> Traced<Option<Rows>> {
        let Some(grid) = deferred.leaves.as_deref().and_then(|leaves| self.grid(leaves)) else {
            return Ok(None);
        };
        self.scratch.resize(self.network.ids().len(), 0);
        let (mut outputs, mut fails, mut ends, mut clues) = (Vec::new(), Vec::new(), Vec::new(), None);
        for row in 0..grid.rows {
            let (mut rest, mut is_possible) = (row, true);
            for &id in grid.inputs.iter().rev() {
                let bounds = self.network.bounds(id);
                let value = bounds.least + (rest % bounds.size()) as i64;
                (rest, self.scratch[id.0 as usize]) = (rest / bounds.size(), value);
                is_possible &= self.is_possible(id, value);
            }
            let (mut outcome, before) = (Err(Failure::Dropped), self.machine.work);
            if is_possible {
                self.network.work_out(&grid.between, &mut self.scratch, |_, _| false);
                let tools = (&mut self.machine, &self.request.ask, &self.terms[..]);
                outcome = Evaluation::run(tools, (&self.scratch, Some(&mut self.memo)), symbol, &mut read);
                self.pay(4 + (self.machine.work - before) / 2)?;
            }
            ends.push(i64::from(!is_possible || outcome != Err(Failure::Dropped)));
            // After `require(word in VALUE)`, it is no matter that `VALUE[word]` fails for other words.
            if matches!(outcome, Ok(None) | Err(Failure::Raises | Failure::Unfit)) {
                let clues = clues.get_or_insert_with(|| self.clues_within(&grid.inputs));
                if !clues.iter().all(|clue| self.allows(clue)) {
                    outcome = Err(Failure::Dropped);
                }
            }
            if matches!(outcome, Ok(None) | Err(Failure::Unfit)) {
                return Ok(None);
            }
            fails.push(i64::from(outcome == Err(Failure::Raises)));
            outputs.push(outcome.ok().flatten());
        }
        if !deferred.cover() && fails.contains(&1) {
            let fails = self.table(&grid.inputs, fails, true)?;
            self.truth(fails).and_then(|fails| self.add_hazard_of(deferred, fails, None))?;
        }
        if deferred.may_not_end && ends.contains(&0) && deferred.ends.get().is_none() {
            let ends = self.table(&grid.inputs, ends, true).and_then(|ends| self.truth(ends))?;
            deferred.ends.get_or_init(|| ends);
        }
        deferred.ends.get_or_init(|| Truth::ALWAYS);
        Ok(Some((grid.inputs, outputs)))
    }

    /// What the clues so far say about just these nodes, each with whether it must hold or fail.
    fn clues_within(&self, ids: &[Id]) -> Vec<(Node, bool)> {
        self.cost.owe(self.clues.len());
        let within = |truth: Truth| match self.network.node(truth.id) {
            Node::AllDifferent(all) if !truth.is_opposite => {
                Some((Node::AllDifferent(all.iter().copied().filter(|id| ids.contains(id)).collect()), true))
            }
            node @ (Node::Table(..) | Node::Compare(..))
                if node.inputs().iter().all(|id| ids.contains(id)) =>
            {
                Some((node.clone(), !truth.is_opposite))
            }
            _ => None,
        };
        self.clues.iter().filter_map(|clue| within(self.truth_of_node(clue.truth))).collect()
    }

    /// Whether such a clue holds in the current row.
    fn allows(&self, (clue, must_hold): &(Node, bool)) -> bool {
        self.network.evaluate(clue, |id| self.scratch[id.0 as usize], |_, _| false) == i64::from(*must_hold)
    }

    fn add_hazard_of(&mut self, deferred: &Deferred, fails: Truth, check: Option<usize>) -> Traced<()> {
        let is_done = self.truth_at(deferred.context.0, &deferred.context.1)?;
        let fails = self.all([is_done, fails])?;
        self.add_hazard(fails, deferred.clues, check)
    }

    /// A deferred value as an integer or a bool, if it always is one and has few inputs. Else the value itself.
    pub(crate) fn as_integer(&mut self, value: Value) -> Traced {
        let Some(deferred) = self.deferred(value) else { return Ok(value) };
        if let Some(known) = deferred.as_integer.get() {
            return Ok(known.unwrap_or(value));
        }
        let mut kind = None;
        let read = |_: &Machine<'_>, value: Value| {
            let number = value.as_small_or_bool().filter(|number| number.abs() <= Bounds::LIMIT);
            number.filter(|_| *kind.get_or_insert(value.kind()) == value.kind())
        };
        let mut integer = None;
        if let Some((inputs, outputs)) = self.tabulate(value, &deferred, read)? {
            let filler = outputs.iter().copied().flatten().next().unwrap_or(0);
            let outputs = outputs.into_iter().map(|output| output.unwrap_or(filler)).collect();
            integer = Some(self.table(&inputs, outputs, kind == Some(Kind::Bool))?);
        }
        Ok(deferred.as_integer.get_or_init(|| integer).unwrap_or(value))
    }

    pub(crate) fn truth_of_deferred(&mut self, value: Value) -> Traced<Truth> {
        let Some(deferred) = self.deferred(value) else { return self.truth(value) };
        if let Some(&Some(integer)) = deferred.as_integer.get() {
            return self.truth(integer);
        }
        let read = |machine: &Machine<'_>, value| Some(ops::truthy(&machine.heap, value).into());
        if let Some((inputs, outputs)) = self.tabulate(value, &deferred, read)? {
            let outputs = outputs.into_iter().map(|output| output.unwrap_or(0)).collect();
            return self.table(&inputs, outputs, true).and_then(|verdict| self.truth(verdict));
        }
        let (holds, fails) = self.add_check(value, &deferred)?;
        if !deferred.cover() {
            self.add_hazard_of(&deferred, fails, Some(self.checks.len() - 1))?;
        }
        Ok(holds)
    }

    fn add_check(&mut self, symbol: Value, deferred: &Deferred) -> Traced<(Truth, Truth)> {
        let leaves = deferred
            .leaves
            .clone()
            .ok_or(TraceError::Hopeless("a clue reads a pick that has too many options"))?;
        let (number, inputs) = (2 * self.checks.len() as u32, Box::<[Id]>::from(&leaves[..]));
        self.checks.push(Check {
            symbol,
            leaves,
            has_raised: AtomicBool::new(false),
            asks_for_end: false,
            place: deferred.place,
        });
        Ok((
            self.add_truth(Node::Check(number, inputs.clone()))?,
            self.add_truth(Node::Check(number + 1, inputs))?,
        ))
    }

    /// That the operation comes to an end, if only by an exception.
    pub(super) fn ends(&mut self, symbol: Value, deferred: &Deferred) -> Traced<Truth> {
        if deferred.ends.get().is_none() {
            self.tabulate(symbol, deferred, |_, _| Some(0))?;
        }
        if let Some(&ends) = deferred.ends.get() {
            return Ok(ends);
        }
        let (ends, fails) = self.add_check(symbol, deferred)?;
        let check = self.checks.len() - 1;
        self.checks[check].asks_for_end = true;
        if !deferred.cover() {
            self.add_hazard_of(deferred, fails, Some(check))?;
        }
        Ok(ends)
    }

    /// Makes a hazard of the exceptions that a deferred operation may raise.
    pub(crate) fn mind_failures(&mut self, symbol: Value) -> Traced<()> {
        let Some(deferred) = self.deferred(symbol) else { return Ok(()) };
        // Only whether a divisor is 0 matters, whatever is divided.
        if let (Operation::Binary(ops::BinaryOp::Divide), &[a, b]) =
            (&deferred.operation, &deferred.operands[..])
            && self.bounds(a).is_ok()
            && let Ok(divisor) = self.node(b)
        {
            return self.node_is(divisor, 0).and_then(|is_zero| self.add_hazard_of(&deferred, is_zero, None));
        }
        if self.tabulate(symbol, &deferred, |_, _| Some(0))?.is_none() {
            let (_, fails) = self.add_check(symbol, &deferred)?;
            self.add_hazard_of(&deferred, fails, None)?;
        }
        Ok(())
    }
}
