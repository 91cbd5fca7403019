//! How an operation gets what one of the puzzle's special methods says, though it cannot call one.
//!
//! `cards.index(card)` needs `Card.__eq__`. It stops with a [`Query`], the interpreter makes the call, and the operation
//! starts again with the answers so far. So that a long one does not start again for each item, it guesses what it does
//! not know yet and goes on, only to find its further queries. The interpreter answers them in turn, up to the first wrong
//! guess. An attempt that has guessed is undone.

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::ops::{BinaryOp, CompareOp, UnaryOp};
use crate::{Fault, Heap, Outcome, Value};

/// An attempt may guess this many more verdicts than it knows.
const FIRST_GUESSES: usize = 8;

#[derive(Clone, Copy, Debug)]
pub enum Callee {
    Method(Value),
    Prelude(&'static str),
}

/// An instruction whose value is just the answer. If it is the one that runs, the interpreter makes the call in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whole {
    Binary(BinaryOp),
    Unary(UnaryOp),
    Compare(CompareOp),
    Truth,
    Contains,
    Item,
    SetItem,
    DeleteItem,
    Attribute,
    SetAttribute,
    Loop,
    /// A call of this builtin.
    Call(&'static str),
}

/// What may be asked about one object. The answer serves for the whole instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Topic {
    Hash,
    Repr,
    Str,
    Integer,
    Float,
    Items,
}

#[derive(Clone, Debug)]
pub struct Query {
    pub callee: Callee,
    pub arguments: SmallVec<[Value; 6]>,
    pub whole: Option<Whole>,
    /// Without one, the answer is known only by its turn.
    topic: Option<Topic>,
    guess: Value,
}

#[derive(Debug, Default)]
pub struct Queries(pub Vec<Query>);

#[derive(Clone, Default)]
pub(crate) struct Consultation {
    answers: Vec<Value>,
    turn: usize,
    /// By the number of the topic, and the object.
    facts: HashMap<[Value; 2], Value>,
    is_guessing: bool,
    asked: Vec<Query>,
}

impl Query {
    pub(crate) fn new(callee: Callee, arguments: &[Value], whole: Option<Whole>) -> Query {
        Query { callee, arguments: arguments.into(), whole, topic: None, guess: Value::NONE }
    }

    /// For the prelude: the number of its topic or `None`, and what was guessed.
    pub fn details(&self) -> [Value; 2] {
        [self.topic.map_or(Value::NONE, |topic| Value::size(topic as usize)), self.guess]
    }
}

impl Consultation {
    fn ask(&mut self, query: Query, guess: Option<Value>) -> Outcome {
        if !self.is_guessing {
            return Err(Fault::Consult(Box::new(Queries(vec![query]))));
        }
        // After a guess at a fact, the turns mean nothing.
        let has_facts = self.asked.first().is_some_and(|first| first.topic.is_some());
        if query.topic.is_some() && !has_facts {
            self.asked.clear();
        }
        if query.topic.is_some() || !has_facts {
            self.asked.push(query);
        }
        guess.ok_or_else(|| Fault::Consult(Box::default()))
    }

    fn next_answer(&mut self) -> Option<Value> {
        let answer = self.answers.get(self.turn).filter(|_| self.asked.is_empty())?;
        self.turn += 1;
        Some(*answer)
    }
}

impl Heap {
    /// The value of a call.
    pub(crate) fn consult(&self, query: Query) -> Outcome {
        let mut consultation = self.consultation.borrow_mut();
        consultation.next_answer().map_or_else(|| consultation.ask(query, None), Ok)
    }

    /// The value of a call that gives `True` or `False`.
    pub(crate) fn consult_verdict(&self, query: Query) -> Outcome<bool> {
        let mut consultation = self.consultation.borrow_mut();
        if let Some(answer) = consultation.next_answer() {
            return Ok(answer == Value::TRUE);
        }
        let guess = Value::bool(consultation.answers.last() != Some(&Value::FALSE));
        let may_guess = consultation.asked.len() < consultation.answers.len() + FIRST_GUESSES;
        consultation.ask(Query { guess, ..query }, may_guess.then_some(guess))?;
        Ok(guess == Value::TRUE)
    }

    /// A fact about the first argument. The attempt may go on with the `stopgap`.
    pub(crate) fn consult_fact(&self, topic: Topic, query: Query, stopgap: Option<Value>) -> Outcome {
        // The next attempt would make another such object.
        if self.consultation.borrow().is_guessing
            && query.arguments[0].is_in_run_space()
            && !self.is_trailed(query.arguments[0])
        {
            return self.consult(query);
        }
        let (mut consultation, key) =
            (self.consultation.borrow_mut(), [Value::size(topic as usize), query.arguments[0]]);
        if let Some(&answer) = consultation.facts.get(&key) {
            return Ok(answer);
        }
        let stopgap = consultation.ask(Query { topic: Some(topic), ..query }, stopgap)?;
        consultation.facts.insert(key, stopgap);
        Ok(stopgap)
    }

    /// Whether this attempt will be undone, so that it must do nothing that cannot be.
    pub(crate) fn has_guessed(&self) -> bool {
        !self.consultation.borrow().asked.is_empty()
    }

    /// Runs an operation that may change something before it finds that it has to consult.
    #[inline(always)]
    pub fn undoably<T>(&mut self, operation: impl FnOnce(&mut Heap) -> Outcome<T>) -> Outcome<T> {
        if self.usage.has_hooks { self.attempt(operation) } else { operation(self) }
    }

    #[inline(never)]
    fn attempt<T>(&mut self, operation: impl FnOnce(&mut Heap) -> Outcome<T>) -> Outcome<T> {
        if std::mem::replace(&mut self.consultation.get_mut().is_guessing, true) {
            return operation(self);
        }
        let mut outcome = Err(Fault::TooLarge);
        self.keep_changes_if(|heap| {
            outcome = operation(heap);
            !heap.has_guessed() && !matches!(outcome, Err(Fault::Forgotten(..)))
        });
        let consultation = self.consultation.get_mut();
        consultation.is_guessing = false;
        if consultation.asked.is_empty() {
            return outcome;
        }
        consultation.facts.clear();
        Err(Fault::Consult(Box::new(Queries(std::mem::take(&mut consultation.asked)))))
    }

    /// Lays out the answers for the next attempt: a list of those in turn, and one of topics, objects and facts.
    pub fn give_answers(&mut self, answers: Value, facts: Value) {
        let mut consultation = self.consultation.borrow_mut();
        consultation.answers.extend_from_slice(self.items(answers));
        consultation.facts.extend(self.items(facts).chunks_exact(3).map(|it| ([it[0], it[1]], it[2])));
    }

    pub fn drop_answers(&mut self) {
        let consultation = self.consultation.get_mut();
        consultation.answers.clear();
        consultation.facts.clear();
        consultation.turn = 0;
    }
}
