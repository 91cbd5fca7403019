//! Runs a puzzle once, on unknowns, and writes down what its clues say about them.
//!
//! ```python
//! x = choose(range(10))        # a pick
//! y = x * 2 if x > 4 else 0    # both arms run, and y is `If(x > 4, 2x, 0)`
//! require(is_prime(y + 1))     # no rule knows `is_prime`, so the interpreter fills in a table
//! ```
//!
//! An unknown is a symbol: a word that may sit in registers, cells, lists and the values of dicts, and that
//! stands for a [`Term`]. The tracer steps the ordinary interpreter, and takes over each instruction that would
//! look at a symbol. It tries, in turn: a rule ([`rules`]), each case of a small unknown ([`cases`]), and
//! leaving the operation to the interpreter for later ([`opaque`]). If it is stuck all the same, it starts again
//! and treats the code around that place as one opaque operation.
//!
//! The network has exactly one solution for each way, provided that no [`Hazard`] can happen.

mod arms;
mod cases;
mod choices;
mod concrete;
mod cost;
mod firsts;
mod forks;
mod guards;
mod integers;
mod logic;
mod loops;
mod members;
mod numerals;
mod objects;
mod odds;
mod opaque;
mod operation;
mod outcome;
mod picks;
mod places;
mod prefixes;
mod ragged;
mod rules;
mod selection;
mod sketch;
mod step;
mod symmetry;
mod terms;
mod writes;

use std::ops::Range;
use std::sync::{Arc, Mutex};

use hashbrown::{HashMap, HashSet};
use ways_compile::Span;
use ways_compile::bytecode::{CodeId, Does, Pc, Program};
use ways_machine::keys::Demand;
use ways_machine::{Halt, Machine, Run};
use ways_math::Natural;
use ways_network::{Id, Network, Node, Shuffle, TooLarge};
use ways_runtime::{Fault, Kind, Value};

use arms::Level;
use choices::Pick;
use cost::TraceCost;
use firsts::Firsts;
use forks::{Path, STRAYS};
use guards::{Guard, Guards};
use logic::Truth;
use loops::{Loop, Probe, Reach};
use numerals::Numerals;
use opaque::{Check, Stretches};
use picks::Combinations;
use prefixes::Prefixes;
use ragged::{Entry, Ragged};
use rules::{Chain, Line, MISUSED_STREAM, Stream};
use terms::Term;

pub use choices::{Choice, Chooser};
pub use forks::Cases;
pub use odds::Odds;
pub use opaque::TraceOracle;
pub use outcome::Reading;

pub use symmetry::{Structure, Symmetry};

/// Answers the nested question at which a machine has stopped.
pub type Ask = Arc<dyn Fn(&mut Machine<'_>) -> Result<(), Halt> + Send + Sync>;

/// A line of the puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CodeSite(CodeId, Pc);

#[derive(Clone, Copy)]
pub struct Clue {
    pub truth: Id,
    pub place: CodeSite,
}

/// A condition under which a run would raise an exception. The network pretends that it does not.
pub struct Hazard {
    pub truth: Id,
    /// How many of the clues come before it.
    pub clues: usize,
    /// If given, the hazard needs a look only once this check has met an exception.
    check: Option<usize>,
}

/// Why a puzzle cannot be traced, or why a part of it is opaque.
#[derive(Clone, Debug)]
pub struct Obstacle {
    pub reason: &'static str,
    pub span: Option<Span>,
}

pub struct Request<'r> {
    pub demand: Demand,
    /// Whether no way will be replayed, so that a pick which nothing reads can be a mere factor.
    pub only_counts: bool,
    /// In bytes.
    pub memory: usize,
    pub ask: Ask,
    /// Is told of the work done, in the solver's units, and of the blind runs so far, and says whether to go on.
    pub pace: &'r mut dyn FnMut(u64, f64) -> bool,
}

pub struct Trace<'p> {
    pub network: Network,
    pub clues: Vec<Clue>,
    pub hazards: Vec<Hazard>,
    /// How many ways each solution stands for.
    pub factor: Natural,
    /// If the puzzle uses `chance`.
    pub odds: Option<Odds>,
    /// A shuffle that all runs make, and which of the clues say that it is one.
    pub shuffle: Option<(Shuffle, Range<usize>)>,
    pub result: Reading,
    pub symmetry: Option<Symmetry>,
    /// How many runs, about, get as far as the first clue.
    pub runs_before_first_clue: f64,
    /// The places that are checked only once their unknowns are fixed.
    pub opaque: Vec<Obstacle>,
    picks: Vec<Pick>,
    program: &'p Program,
    /// Only ever copied, for the threads that make checks.
    machine: Mutex<Machine<'p>>,
    ask: Ask,
    terms: Vec<Term>,
    checks: Vec<Check>,
}

impl Trace<'_> {
    /// The network's picks.
    pub fn unknowns(&self) -> Vec<Id> {
        choices::picks_of(&self.network)
    }

    pub fn span(&self, CodeSite(code, pc): CodeSite) -> Option<Span> {
        self.program.span(code, pc)
    }
}

/// What interrupts the tracing of an instruction.
enum TraceError {
    /// The instruction cannot be traced, for this reason.
    Stuck(&'static str),
    /// A number could leave the solver's range.
    TooLarge,
    /// The runtime found fault, whatever the unknowns are.
    Fault(Fault),
    /// The run raises an exception here, whatever the unknowns are.
    Fails,
    /// The tracer has changed a habit, and starts again.
    Learnt,
    /// No other attempt would fare better.
    Hopeless(&'static str),
}

impl From<TooLarge> for TraceError {
    fn from(_: TooLarge) -> TraceError {
        TraceError::TooLarge
    }
}

impl From<Fault> for TraceError {
    fn from(fault: Fault) -> TraceError {
        TraceError::Fault(fault)
    }
}

type Traced<T = Value> = Result<T, TraceError>;

struct Tracer<'p, 't, 'r> {
    machine: Machine<'p>,
    request: &'t mut Request<'r>,
    stretches: &'t Stretches,
    path: &'t mut Path,
    /// The turn of each pick that could have a case for each of its values.
    small_picks: HashMap<Id, usize>,
    numerals: Numerals,
    network: Network,
    terms: Vec<Term>,
    clues: Vec<Clue>,
    hazards: Vec<Hazard>,
    picks: Vec<Pick>,
    factor: Natural,
    odds: Option<Odds>,
    shuffle: Option<(Shuffle, Range<usize>)>,
    has_chosen: bool,
    runs_before_first_clue: f64,
    has_required: bool,
    checks: Vec<Check>,
    /// The value and the moves that the run gave `up_to`.
    up_to: Option<(Value, Value)>,

    guards: Guards,
    /// The runs that the current instruction speaks for,
    guard: Guard,
    /// narrowed to those in which these nodes have these values.
    cases: Vec<(Id, i64)>,
    /// One for each frame of the run.
    levels: Vec<Level>,
    /// The containers whose shape is unknown. What the heap holds for them is out of date.
    ragged: HashMap<Value, Ragged>,
    /// A dict from the values that are no integers to the numbers that stand for them in the network.
    codes: Value,
    /// The integers that were selected by an index, with what they were selected from.
    selected: HashMap<Value, (Id, Arc<[Value]>)>,
    /// The letters of the unknown strings whose length is known.
    spellings: HashMap<Value, Arc<[Value]>>,
    /// The streams that nothing has used yet, and whether there have been any.
    streams: HashMap<Value, Stream>,
    has_streams: bool,
    /// Whether there is a pick among combinations that could be made with flags.
    has_combinations: bool,
    /// The groups of each loop over a `groupby`, by the copy that it goes through.
    groups: HashMap<Value, Vec<(Value, Vec<Entry>)>>,
    /// The rows that have been cut into runs of equal items.
    lines: Vec<Line>,
    chains: Vec<Chain>,
    firsts: Firsts,
    probe: Option<Probe>,
    /// That of the loop around the one that is being probed.
    outer_probe: Option<Probe>,
    /// The loop that has become a path.
    trail: Option<Loop>,
    reaches_by_size: HashMap<Value, Arc<Reach>>,
    /// How many of some truths hold, where a node says so already.
    counts: HashMap<Vec<Truth>, Value>,
    prefixes: Prefixes,
    memo: opaque::Memo,
    effects: HashMap<opaque::Actor, Does>,
    frozen_depths: HashMap<Value, u8>,
    /// Objects of the top level that have been searched for them.
    without_lookalikes: HashSet<Value>,
    /// What the run's own `@cache` functions and `elements()` can read, once a call has been put off.
    memo_inputs: HashSet<Value>,
    /// A value for each node, while an opaque operation is evaluated.
    scratch: Vec<i64>,
    cost: TraceCost,
}

impl Trace<'_> {
    pub fn has_late_checks(&self) -> bool {
        !self.checks.is_empty()
    }
}

/// How often the tracer starts again with more code marked as opaque.
const MOST_ATTEMPTS: usize = 32;

/// Traces the present case of the rest of a run that has stopped.
pub fn trace<'p>(
    machine: &Machine<'p>,
    request: &mut Request<'_>,
    Cases { stretches, path }: &mut Cases,
) -> Result<Trace<'p>, Obstacle> {
    if machine.symmetry().is_some() {
        return Err(Obstacle { reason: "it calls `up_to` before it picks", span: None });
    }
    for _ in 0..MOST_ATTEMPTS {
        path.restart();
        let mut tracer = Tracer::new(machine.clone(), request, stretches, path);
        let (reason, is_final) = match tracer.run_case() {
            Ok((result, symmetry)) => return Ok(tracer.into_trace(result, symmetry)),
            Err(error) if let Some(lesson) = tracer.lesson_about_loops(&error) => {
                stretches.loops.note(lesson);
                continue;
            }
            Err(TraceError::Learnt) => {
                *stretches = Stretches::default();
                continue;
            }
            Err(_) if tracer.path.habits.combinations == Combinations::Flags => {
                (path.habits.combinations, *stretches) = (Combinations::ItemsAfterAll, Stretches::default());
                continue;
            }
            Err(TraceError::Stuck(reason)) => (reason, false),
            Err(TraceError::Hopeless(reason)) => (reason, true),
            Err(TraceError::TooLarge) => ("a number here can have more than 18 digits", false),
            Err(TraceError::Fault(_) | TraceError::Fails) => ("this line raises an exception", true),
        };
        let (machine, has_streams) = (tracer.machine, tracer.has_streams);
        let obstacle = stretches.cause_at(&machine).unwrap_or(Obstacle { reason, span: machine.place() });
        if is_final || reason == MISUSED_STREAM || !stretches.learn(&machine, &obstacle) {
            if is_final || !has_streams {
                return Err(obstacle);
            }
            *stretches = Stretches::without_streams();
        }
    }
    Err(Obstacle { reason: "too many of its lines cannot be run on unknowns", span: None })
}

impl<'p, 't, 'r> Tracer<'p, 't, 'r> {
    fn new(
        mut machine: Machine<'p>,
        request: &'t mut Request<'r>,
        stretches: &'t Stretches,
        path: &'t mut Path,
    ) -> Self {
        let mut network = Network::default();
        // `Truth::ALWAYS` is the first node.
        let _ = network.add(Node::Constant(1));
        Tracer {
            codes: machine.heap.table(Kind::Dict, 0),
            has_chosen: machine.run.flags & Run::CHOSE != 0,
            levels: (machine.root..machine.frames.len()).map(|_| Level::new(Guard::ALL)).collect(),
            machine,
            request,
            stretches,
            path,
            small_picks: HashMap::new(),
            numerals: Numerals::default(),
            network,
            terms: Vec::new(),
            clues: Vec::new(),
            hazards: Vec::new(),
            picks: Vec::new(),
            factor: Natural::ONE,
            odds: None,
            shuffle: None,
            runs_before_first_clue: 1.0,
            has_required: false,
            checks: Vec::new(),
            up_to: None,
            guards: Guards::new(),
            guard: Guard::ALL,
            cases: Vec::new(),
            ragged: HashMap::new(),
            selected: HashMap::new(),
            spellings: HashMap::new(),
            streams: HashMap::new(),
            has_streams: false,
            has_combinations: false,
            groups: HashMap::new(),
            lines: Vec::new(),
            chains: Vec::new(),
            firsts: Firsts::default(),
            probe: None,
            outer_probe: None,
            trail: None,
            reaches_by_size: HashMap::new(),
            counts: HashMap::new(),
            prefixes: Prefixes::default(),
            memo: HashMap::new(),
            effects: HashMap::new(),
            frozen_depths: HashMap::new(),
            without_lookalikes: HashSet::new(),
            memo_inputs: HashSet::new(),
            scratch: Vec::new(),
            cost: TraceCost::default(),
        }
    }

    fn run_case(&mut self) -> Traced<(Reading, Option<Symmetry>)> {
        let outcome = self.run().and_then(|result| self.conclude(result));
        match &outcome {
            // The classes of `up_to` would span the cases.
            Ok(_) if !self.path.has_met_all() || self.up_to.is_some() && self.path.is_split() => {
                return Err(STRAYS);
            }
            Ok(_) if self.up_to.is_some() && self.trail.is_some() => {
                return Err(TraceError::Stuck("a path has no order that a move could change"));
            }
            Ok((_, symmetry))
                if self.has_combinations
                    && let Err(learnt) = self.mind_combinations(symmetry.as_ref()) =>
            {
                return Err(learnt);
            }
            Ok((reading, _)) if !self.numerals.leading.is_empty() => {
                let read = self.clues.iter().map(|clue| clue.truth).chain(reading.shown.iter().copied());
                self.mind_lengths_in(&Vec::from_iter(read))?;
            }
            Err(TraceError::Stuck(_)) if !self.numerals.leading.is_empty() => self.mind_lengths()?,
            _ => {}
        }
        outcome
    }

    /// The current line of the user's own code.
    fn place(&self) -> CodeSite {
        let frame = self.machine.frames.iter().rfind(|frame| frame.code.module.is_some());
        frame.map_or(CodeSite(0, Pc::MAX), |frame| CodeSite(frame.code.id, frame.pc))
    }

    fn into_trace(self, result: Reading, symmetry: Option<Symmetry>) -> Trace<'p> {
        let Tracer {
            machine,
            network,
            clues,
            hazards,
            picks,
            factor,
            odds,
            shuffle,
            runs_before_first_clue,
            terms,
            checks,
            ..
        } = self;
        let opaque = Check::obstacles(&checks, &machine);
        let (ask, program, machine) = (self.request.ask.clone(), machine.program, Mutex::new(machine));
        Trace {
            network,
            clues,
            hazards,
            picks,
            factor,
            odds,
            shuffle,
            result,
            symmetry,
            runs_before_first_clue,
            opaque,
            program,
            machine,
            ask,
            terms,
            checks,
        }
    }
}
