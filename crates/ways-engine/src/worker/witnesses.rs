//! Writes results, with the variables of a way behind each if they are wanted. That way is the result's witness.

use std::collections::VecDeque;

use hashbrown::HashMap;
use ways_machine::{Checkpoint, Halt, Question};
use ways_runtime::Value;

use super::Worker;
use crate::answers::{Local, Shown};

#[derive(Clone)]
pub struct Witnesses {
    pub question: Question,
    /// For each result in its canonical form, the variables of the ways that have been replayed.
    pub found: HashMap<Vec<u8>, VecDeque<Vec<Local>>>,
}

impl Witnesses {
    pub fn new(question: &Question) -> Witnesses {
        Witnesses { question: question.clone(), found: HashMap::new() }
    }
}

impl Worker<'_> {
    /// Writes the result of the run that has just finished.
    pub fn show_way(&mut self, result: Value, wants_data: bool) -> Result<Shown, Halt> {
        Ok(Shown { locals: self.locals(wants_data)?, ..self.shown(result, wants_data)? })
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
        let mut shown = self.shown(result, wants_data)?;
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

    pub fn witnesses_of(&mut self, name: &[u8]) -> Option<&mut VecDeque<Vec<Local>>> {
        self.witnesses.as_mut()?.found.get_mut(name)
    }

    fn locals(&mut self, wants_data: bool) -> Result<Option<Vec<Local>>, Halt> {
        if self.witnesses.is_none() || self.is_nested() {
            return Ok(None);
        }
        let locals = self.machine.locals().into_iter().map(|(name, value)| {
            Ok::<_, Halt>(Local {
                name: name.to_owned(),
                value: Shown { text: self.repr(value)?, ..self.shown(value, wants_data)? },
            })
        });
        // A variable that cannot be written, such as a list that holds itself, is no reason to lose the answer.
        Ok(Some(locals.filter_map(Result::ok).collect()))
    }
}
