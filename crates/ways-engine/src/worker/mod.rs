//! One thread's share of a question, and all that the methods have in common: making, ending and replaying runs.

mod classes;
mod crew;
mod depth;
mod ending;
mod explorer;
mod growth;
mod guide;
mod objects;
mod packed;
mod refusals;
mod replay;
mod reporter;
mod rivals;
mod summary;
mod turns;
mod witnesses;

use std::sync::Arc;

use ways_machine::keys::Lesson;
use ways_machine::{Checkpoint, Halt, Machine, Question, Stop, TopLevel, Verb};
use ways_runtime::{ExceptionType, Fault, Kind, Outcome, Value, library};

use crate::answers::{Method, Progress};
use classes::{Classes, Strays};
use reporter::Reporter;
use ways_machine::folds::FoldLesson;

pub use crew::{Crew, STACK_SIZE};
pub use depth::reaches_depth;
pub use ending::{Change, Goal, is_a_total};
pub use explorer::{Explorer, Reading, Rules, Task, Visitor, weight_of_option};
pub use growth::Growth;
pub use guide::Guide;
pub use packed::{Packed, Repeats};
pub use replay::{NamesOption, finish, replay, try_replay};
pub use rivals::beside_rival;
pub use summary::{Summaries, Summary};
pub use turns::{Outrun, Pace, SHORTEST_TURN, Turns};
pub use witnesses::Witnesses;

/// How deeply questions may nest. Each level takes some of the Rust stack.
const MAX_NESTING: usize = 1000;
/// The most threads that a question uses.
pub const MAX_THREADS: usize = 1024;

/// Why an attempt at a question ended without an answer.
#[derive(Debug)]
pub enum AttemptError {
    Halt(Halt),
    /// It used up the picks that it was allowed.
    OutOfPicks,
    /// Its states do not merge, or take too much memory.
    Hopeless,
}

impl From<Halt> for AttemptError {
    fn from(halt: Halt) -> AttemptError {
        AttemptError::Halt(halt)
    }
}

pub type Ask = fn(&mut Worker<'_>, Verb, &Question) -> Result<Value, Halt>;

#[derive(Clone)]
pub struct Worker<'p> {
    pub machine: Machine<'p>,
    /// Answers the questions that a run asks.
    ask: Ask,
    pub method: Option<Method>,
    pub learn: ways_solver::Learn,
    pub threads: usize,
    /// Whether even a rival in a race can have one.
    pub has_threads: bool,
    pub memory: usize,
    nesting: usize,
    pub notes: Notes,
    pub progress: Arc<Progress>,
    pub reporter: Reporter,
    /// Whether the outermost question is a `min` or a `max` whose results have no bound.
    pub is_unbounded: bool,
    /// Present if results are to be shown with their variables.
    pub witnesses: Option<Witnesses>,
    /// The line to the search that this question races, and the work at which that gets its next turn.
    pub turns: Option<Arc<Turns>>,
    pub next_turn: u64,
    pub strays: Strays,
    /// The work at which the walk last looked for a very long run.
    pub last_dive: u64,
}

/// What a worker gathers during one attempt at one question.
#[derive(Clone)]
pub struct Notes {
    /// How many options it has tried. Unlike time, this is the same on every machine and in every thread.
    pub picks: u64,
    pub most_picks: u64,
    /// The work that may follow an option for nothing. Each unit beyond it counts as another option.
    pub free_work: u64,
    /// The machine's work beyond which the listing of an orbit is called off.
    pub most_orbit_work: u64,
    pub saw_chance: bool,
    /// Whether states had merged when the walk last stopped.
    pub was_merging: bool,
    /// Whether a walk by layers has passed many states, and none to speak of has merged.
    pub is_flat: bool,
    /// Whether it only helps another thread, which keeps those two up to date.
    pub is_helper: bool,
    /// The pilot's guess at the number of runs.
    pub runs: f64,
    /// For `solve`: how many different results will do, if not all are wanted.
    pub enough_results: Option<usize>,
    pub summaries: Summaries,
    pub classes: Classes,
}

impl Default for Notes {
    fn default() -> Notes {
        let (summaries, classes) = Default::default();
        Notes {
            picks: 0,
            most_picks: u64::MAX,
            free_work: 24,
            most_orbit_work: u64::MAX,
            saw_chance: false,
            was_merging: false,
            is_flat: false,
            is_helper: false,
            runs: 0.0,
            enough_results: None,
            summaries,
            classes,
        }
    }
}

impl<'p> Worker<'p> {
    pub fn new(
        machine: Machine<'p>,
        ask: Ask,
        method: Option<Method>,
        threads: usize,
        memory: usize,
    ) -> Worker<'p> {
        Worker {
            machine,
            ask,
            method,
            learn: ways_solver::Learn::Also,
            threads: threads.clamp(1, MAX_THREADS),
            has_threads: !cfg!(target_family = "wasm"),
            memory,
            nesting: 0,
            notes: Notes::default(),
            progress: Arc::default(),
            reporter: Reporter::default(),
            is_unbounded: false,
            witnesses: None,
            turns: None,
            next_turn: u64::MAX,
            strays: Strays::default(),
            last_dive: 0,
        }
    }

    /// How a machine that is being traced gets the answers to its questions, within so much memory.
    pub fn for_nested_questions(
        &self,
        memory: usize,
    ) -> impl Fn(&mut Machine<'_>) -> Result<(), Halt> + Send + Sync + use<> {
        let (ask, progress) = (self.ask, self.progress.clone());
        move |machine| {
            let spare = Machine::new(machine.program(), TopLevel::default());
            let mut worker = Worker::new(std::mem::replace(machine, spare), ask, None, 1, memory);
            (worker.nesting, worker.progress) = (1, progress.clone());
            let answered = worker.answer_nested();
            *machine = worker.machine;
            answered
        }
    }

    /// A copy that the walk's threads cannot cancel.
    pub fn for_the_search(&self) -> Worker<'p> {
        let mut copy = Worker { turns: None, next_turn: u64::MAX, ..self.clone() };
        copy.machine.cancelled = Arc::default();
        copy
    }

    /// Whether no other thread could take work off this one.
    #[inline]
    pub fn is_alone(&self) -> bool {
        self.threads == 1
    }

    /// Does some work without the other threads.
    pub fn alone<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let threads = std::mem::replace(&mut self.threads, 1);
        let outcome = work(self);
        self.threads = threads;
        outcome
    }

    /// Whether the current question was asked by a run of another.
    pub fn is_nested(&self) -> bool {
        self.nesting > 1
    }

    /// Runs up to the next stop, and answers the questions that the run asks on the way.
    #[inline(always)]
    pub fn advance(&mut self) -> Result<Stop, Halt> {
        loop {
            match self.machine.run()? {
                Stop::Ask => self.answer_nested()?,
                stop => return Ok(stop),
            }
        }
    }

    #[inline(never)]
    pub fn answer_nested(&mut self) -> Result<(), Halt> {
        let (verb, question) = self.machine.question();
        let answer = (self.ask)(self, verb, &question)?;
        self.machine.deliver(answer);
        Ok(())
    }

    /// Runs `question` up to its first pick, calls `ask` with that moment, and undoes all that it did.
    pub fn inquire<T>(
        &mut self,
        question: &Question,
        ask: impl FnOnce(&mut Self, &Checkpoint) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        self.within(question, |worker| {
            worker.advance()?;
            let start = worker.machine.save();
            ask(worker, &start)
        })
    }

    /// The same, but `ask` gets the run before its first instruction.
    pub fn within<T>(
        &mut self,
        question: &Question,
        ask: impl FnOnce(&mut Self) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        if self.nesting == MAX_NESTING {
            return Err(self.error(ExceptionType::RecursionError, "questions are nested too deeply"));
        }
        // The threads are already shared out among the runs of the outer question.
        let threads = if self.nesting > 0 { std::mem::replace(&mut self.threads, 1) } else { self.threads };
        let is_outermost = self.machine.heap.floor() == 0;
        if is_outermost {
            self.machine.hide_unseeded();
        }
        let (notes, scope) = (std::mem::take(&mut self.notes), self.machine.enter());
        let is_split = std::mem::take(&mut self.machine.is_split);
        let is_playing = std::mem::take(&mut self.machine.is_playing);
        let takes_formulas = std::mem::take(&mut self.machine.takes_formulas);
        let rival = (self.turns.take(), std::mem::replace(&mut self.next_turn, u64::MAX));
        let method = self.method;
        // The search is forced only on the question that was asked.
        self.method = method.filter(|&method| method != Method::Search || self.nesting == 0);
        self.nesting += 1;
        let answer = self.machine.start(question).and_then(|()| ask(self));
        self.machine.leave(scope);
        if is_outermost {
            self.machine.reveal_unseeded();
        }
        ((self.turns, self.next_turn), self.method) = (rival, method);
        (self.machine.is_split, self.machine.is_playing) = (is_split, is_playing);
        self.machine.takes_formulas = takes_formulas;
        (self.notes, self.threads, self.nesting) = (notes, threads, self.nesting - 1);
        answer.map_err(|halt| self.lesson_for_this_run(halt))
    }

    /// Unwraps a lesson about a cell, once the run that owns the cell is the current one again.
    pub fn lesson_for_this_run(&self, halt: Halt) -> Halt {
        let Halt::Lesson(lesson) = halt else { return halt };
        match *lesson {
            Lesson::OuterNeeds { cell, lesson } if !self.machine.heap.is_outside(cell) => {
                Halt::Lesson(lesson)
            }
            lesson => lesson.into(),
        }
    }

    /// Calls a move of `up_to`, and gives its value with lists as tuples.
    pub fn apply(&mut self, function: Value, value: Value) -> Result<Value, Halt> {
        let native = (function.kind() == Kind::Native)
            .then(|| library::Native::of(function).call(&mut self.machine.heap, &[value]));
        let image = match native {
            Some(Ok(image)) => image,
            _ => {
                let (scope, started) = self.machine.enter_move(function, value);
                let stop = started.and_then(|()| self.advance());
                self.machine.leave(scope);
                let Stop::Finished(image) = stop? else {
                    unreachable!("a move can neither pick nor require")
                };
                self.known(image)?
            }
        };
        let frozen = library::frozen(&mut self.machine.heap, image);
        self.check(frozen)
    }

    /// The value, unless the walk has forgotten it.
    pub fn known(&self, value: Value) -> Result<Value, Halt> {
        if value.is_stand_in() {
            Err(self.machine.needs(value, ways_machine::keys::Need::All))
        } else {
            Ok(value)
        }
    }

    /// Gives up folding if the states of its readers take too much memory.
    #[inline]
    pub fn check_readers(&self) -> Result<(), Halt> {
        if self.machine.bytes_of_readers() > self.memory / 8 {
            Err(FoldLesson::Unfold.into())
        } else {
            Ok(())
        }
    }

    /// Ends the question if the runtime found fault.
    #[inline]
    pub fn check<T>(&mut self, outcome: Outcome<T>) -> Result<T, Halt> {
        outcome.map_err(|fault| self.machine.halt(fault))
    }

    pub fn error(&mut self, kind: ExceptionType, message: &str) -> Halt {
        self.machine.halt(Fault::refuse(kind, message))
    }
}
