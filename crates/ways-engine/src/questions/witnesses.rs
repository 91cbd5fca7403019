//! Finds the local variables behind a result, for `--show`.
//!
//! The walk knows that the shortest route takes 7 steps, but has forgotten the route. So the puzzle is asked
//! again with one more clue, "the result is 7", and the first way is replayed. That way is the result's witness.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use hashbrown::HashMap;
use ways_machine::{Checkpoint, Halt, Question};
use ways_runtime::{Value, show};

use super::race::{Rival, Turn, race};
use crate::ending::Goal;
use crate::runs::{Explorer, Harvest, replay};
use crate::walk::Extent;
use crate::worker::Worker;
use crate::{Local, Shown};

/// After this many ways in a row whose results have a witness already, those results are ruled out.
const MOST_REPEATS: usize = 1000;

#[derive(Clone)]
pub struct Witnesses {
    question: Question,
    /// For each result in its canonical form, the variables of the ways that have been replayed.
    found: HashMap<Vec<u8>, VecDeque<Vec<Local>>>,
}

impl Witnesses {
    pub fn new(question: &Question) -> Witnesses {
        Witnesses { question: question.clone(), found: HashMap::new() }
    }
}

impl Worker<'_> {
    /// Writes the result of the run that has just finished.
    pub fn show_way(&mut self, result: Value, wants_data: bool) -> Result<Shown, Halt> {
        let shown = Shown::of(&self.machine.heap, result, wants_data);
        Ok(Shown { locals: self.locals(wants_data)?, ..self.check(shown)? })
    }

    /// Writes a packed result, with the variables of a witness if one has been found.
    pub fn show_packed(
        &mut self,
        start: &Checkpoint,
        packed: &[u8],
        wants_data: bool,
    ) -> Result<Shown, Halt> {
        self.machine.restore(start);
        let result = self.machine.unpack(packed)?;
        let shown = Shown::of(&self.machine.heap, result, wants_data);
        let mut shown = self.check(shown)?;
        if self.witnesses.is_some() {
            let name = self.canonical(result, Vec::new())?;
            // Each draw of a sample has a witness of its own.
            shown.locals = self.witnesses_of(&name).and_then(|ways| match ways.len() {
                1 => ways.front().cloned(),
                _ => ways.pop_front(),
            });
        }
        Ok(shown)
    }

    /// Keeps the run that has just finished as a witness, if any are wanted.
    pub fn keep_witness(&mut self, result: Value) -> Result<(), Halt> {
        if let Some(locals) = self.locals(true)? {
            let name = self.canonical(result, Vec::new())?;
            if let Some(witnesses) = &mut self.witnesses {
                witnesses.found.entry(name).or_default().push_back(locals);
            }
        }
        Ok(())
    }

    /// Finds a witness for each of these packed results, if any are wanted.
    pub fn find_witnesses<'r>(
        &mut self,
        start: &Checkpoint,
        results: impl IntoIterator<Item = &'r Vec<u8>>,
    ) -> Result<(), Halt> {
        let Some(question) = self.witnesses.as_ref().map(|it| it.question.clone()) else { return Ok(()) };
        let results: Vec<_> = results.into_iter().collect();
        loop {
            self.machine.restore(start);
            let mut missing = HashMap::new();
            for packed in &results {
                let result = self.machine.unpack(packed)?;
                let name = self.canonical(result, Vec::new())?;
                if self.witnesses_of(&name).is_none() {
                    missing.insert(name, result);
                }
            }
            if missing.is_empty() {
                return Ok(());
            }
            let narrowed = self.machine.giving(&question, &missing.values().copied().collect::<Vec<_>>());
            let ways = match self.inquire(&narrowed, |worker, start| first_ways(worker, start, missing.len()))
            {
                Ok(ways) if !ways.is_empty() => ways,
                // No run equals `nan`, and a loop that comes back may have no first way. The answer stands.
                Ok(_) | Err(Halt::Limit(_)) => return Ok(()),
                Err(halt) => return Err(halt),
            };
            let known_before = self.witnesses.as_ref().map(|it| it.found.len());
            ways.iter().try_for_each(|choices| replay(self, start, choices).map(drop))?;
            if self.witnesses.as_ref().map(|it| it.found.len()) == known_before {
                return Ok(());
            }
        }
    }

    fn witnesses_of(&mut self, name: &[u8]) -> Option<&mut VecDeque<Vec<Local>>> {
        self.witnesses.as_mut()?.found.get_mut(name)
    }

    fn locals(&mut self, wants_data: bool) -> Result<Option<Vec<Local>>, Halt> {
        if self.witnesses.is_none() || self.is_nested() {
            return Ok(None);
        }
        let heap = &self.machine.heap;
        let locals = self.machine.locals().into_iter().map(|(name, value)| {
            let mut text = String::new();
            show::write_repr(heap, value, &mut text)?;
            Ok(Local { name: name.to_owned(), value: Shown { text, ..Shown::of(heap, value, wants_data)? } })
        });
        // A variable that cannot be written, such as a list that holds itself, is no reason to lose the answer.
        Ok(Some(locals.filter_map(ways_runtime::Outcome::ok).collect()))
    }
}

/// Each way as the canonical form of its result, and its choices.
struct Named;

impl Harvest for Named {
    type Item = (Vec<u8>, Vec<u64>);

    fn reap(
        &self,
        worker: &mut Worker<'_>,
        run: &Explorer,
        result: Value,
    ) -> Result<Option<Self::Item>, Halt> {
        Ok(Some((worker.canonical(result, Vec::new())?, run.choices())))
    }
}

/// The choices of the first way to each result, until there are `enough` or the results only repeat.
fn first_ways(worker: &mut Worker<'_>, start: &Checkpoint, enough: usize) -> Result<Vec<Vec<u64>>, Halt> {
    let (mut ways, mut repeats) = (HashMap::new(), 0);
    let mut receive = |_: &mut Worker<'_>, way: Option<(Vec<u8>, Vec<u64>)>| {
        if let Some((name, choices)) = way {
            repeats = if ways.contains_key(&name) { repeats + 1 } else { 0 };
            ways.entry(name).or_insert(choices);
        }
        let is_enough = ways.len() == enough || repeats == MOST_REPEATS;
        Ok(if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    };
    let mut rival = Rival::guiding(worker, Goal::Exist);
    rival.extent = Extent::ToSomeWays;
    let turn = |worker: &mut Worker<'_>, picks| {
        Ok(rival.try_guide(worker, start, picks)?.map_or(Turn::<()>::Nothing, Turn::Guide))
    };
    let _ = race(worker, start, &Named, &mut receive, turn)?;
    Ok(ways.into_values().collect())
}
