//! Picks that are alike: runs a puzzle so that states which differ only in what it never looks at become one.
//!
//! ```python
//! drier, out = list(range(30)) * 2, []
//! while len(set(out)) == len(out):
//!     sock = chance(drier)
//!     drier.remove(sock)
//!     out.append(sock)
//! ```
//!
//! It does not matter which socks are out, nor in what order the others lie. So there are 30 states, and not billions.
//!
//! - A **card** is a pick that is made only when it is looked at (the principle of deferred decisions). A shuffled deck
//!   is a row of cards, and one bag of the faces that are left.
//! - A **name** stands for one member of a **block** of values which the puzzle cannot tell apart, other than by
//!   comparing them with each other (Ip and Dill's scalarsets). Keys number the names afresh.
//! - A **bag** is a list or a dict whose order is lost. Keys sort it.
//!
//! These **tokens** lie in real containers, and the real natives move them about. So each instruction is first put to the
//! [`rules`], which say whether it could tell. What has no rule can. It then has the card drawn, or gives a lesson: a block is
//! split, or an order is kept. The claim is that a state's future is the same for all the real states that it stands for.
//!
//! [`plan`] is what has been learnt, and [`tokens`] has the layouts. [`cards`], [`names`] and [`bags`] keep the claim for
//! each kind, [`loops`] for a loop over a bag, and [`repeats`] for a bag that is used as a set. [`offers`] has one option for all that are alike, and [`canon`] one key.

mod bags;
mod canon;
mod cards;
mod findings;
mod loops;
mod members;
mod names;
mod natives;
mod offers;
mod plan;
mod repeats;
mod rules;
mod tokens;
mod words;

use std::cell::RefCell;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use ways_compile::bytecode::{CodeId, Pc};
use ways_runtime::iterate::Odds;
use ways_runtime::{ExceptionType, Fault, Value};

use crate::keys::{Lesson, Policy};
use crate::machine::Step;
use crate::{Halt, Machine, StepError, Stop};
use canon::Marks;
use cards::Wanted;
use findings::Findings;
use loops::BlindLoop;
use tokens::{Order, Spelling};

pub use findings::Gain;
pub use plan::AlikeLesson;
pub(crate) use plan::Plan;
pub(crate) use tokens::FIRST_DRAW;

/// What one walk needs to run a puzzle with tokens. Each thread has a copy.
#[derive(Clone)]
pub(crate) struct Alike {
    plan: Arc<Plan>,
    findings: Arc<Findings>,
    /// For the options of a pick, packed: the same with names.
    sources: HashMap<Vec<u8>, Arc<[u8]>>,
    /// For a range whose numbers are never compared with each other: one of each block, and their odds.
    faces: HashMap<Spelling, (Vec<Value>, Odds)>,
    /// The instructions, with their operands, that are known to do the same for all members.
    uniform: HashSet<Spelling>,
    loops: HashMap<(CodeId, Pc), Option<Arc<BlindLoop>>>,
    /// What the run has stopped for, unless that is a pick of its own.
    wanted: Option<Wanted>,
    marks: RefCell<Marks>,
}

impl Alike {
    pub fn under(policy: &Policy) -> Option<Box<Alike>> {
        let plan = Arc::new(policy.alike.clone()?);
        let (findings, sources, faces, uniform, loops, wanted, marks) = Default::default();
        Some(Box::new(Alike { plan, findings, sources, faces, uniform, loops, wanted, marks }))
    }
}

/// Why an instruction cannot be carried out as things are.
enum Hitch {
    Draw(Wanted),
    Lesson(AlikeLesson),
    Failed(StepError),
}

impl From<AlikeLesson> for Hitch {
    fn from(lesson: AlikeLesson) -> Hitch {
        Hitch::Lesson(lesson)
    }
}

impl From<Fault> for Hitch {
    fn from(fault: Fault) -> Hitch {
        Hitch::Failed(fault.into())
    }
}

impl From<StepError> for Hitch {
    fn from(error: StepError) -> Hitch {
        Hitch::Failed(error)
    }
}

type Checked<T = ()> = Result<T, Hitch>;

/// What is to be done with an instruction that the rules have passed.
enum Verdict {
    /// It looks at no token.
    Untouched,
    /// It may meet tokens, but cannot tell them from what they stand for, unless it fails.
    Perform,
    /// The same, and its value has this order.
    Inherit(Order),
    /// It has been carried out, or has to be put to the rules again.
    Stepped(Option<Stop>),
}

impl<'p> Machine<'p> {
    #[inline]
    fn alike(&self) -> &Alike {
        self.forgetting.alike.as_ref().expect("picks are taken to be alike")
    }

    #[inline]
    fn alike_mut(&mut self) -> &mut Alike {
        self.forgetting.alike.as_mut().expect("picks are taken to be alike")
    }

    #[inline]
    fn alike_plan(&self) -> &Plan {
        &self.alike().plan
    }

    #[inline]
    pub(crate) fn has_tokens(&self) -> bool {
        self.forgetting.alike.is_some()
    }

    pub fn gain_by_alike_picks(&self) -> Gain {
        self.forgetting.alike.as_ref().map_or(Gain::Nothing, |alike| alike.findings.gain())
    }

    /// Ends the attempt. The other methods are left to answer.
    #[cold]
    pub(crate) fn not_alike(&self) -> Halt {
        Halt::Limit(self.diagnostic(ExceptionType::RuntimeError, "these picks cannot be taken to be alike"))
    }

    #[cold]
    fn give_up(&self) -> Hitch {
        Hitch::Failed(self.not_alike().into())
    }

    /// As [`Machine::run`].
    #[inline(never)]
    pub(crate) fn run_with_tokens(&mut self) -> Result<Stop, Halt> {
        loop {
            let step = self.count_work().and_then(|()| self.step_with_tokens());
            match step.or_else(|error| self.recover(error))? {
                _ if self.owes_cleanups() => return Err(self.not_alike()),
                Some(stop) => return Ok(stop),
                None => {}
            }
        }
    }

    /// Carries out one instruction, or stops for a card that it looks at.
    pub(crate) fn step_with_tokens(&mut self) -> Step {
        let frame = self.frame();
        let verdict = match self.verdict() {
            Ok(verdict) => verdict,
            Err(Hitch::Failed(error)) => return Err(error),
            Err(_) if let Some(stop) = self.skip_to_end() => return Ok(Some(stop)),
            Err(Hitch::Lesson(lesson)) => return Err(Lesson::Alike(lesson).into()),
            Err(Hitch::Draw(_)) if frame.seal != crate::Seal::Open => return Err(self.not_alike().into()),
            Err(Hitch::Draw(wanted)) => {
                self.alike_mut().wanted = Some(wanted);
                return Ok(Some(Stop::Pick));
            }
        };
        self.alike_mut().wanted = None;
        let order = match verdict {
            Verdict::Untouched => return self.next_step(),
            Verdict::Stepped(stop) => return Ok(stop),
            Verdict::Perform => Order::Known,
            Verdict::Inherit(order) => order,
        };
        let depth = self.frames.len();
        let stop = match self.next_step() {
            // Its message could give a token away.
            Err(StepError::Fault(Fault::Raise(_))) => return Err(self.not_alike().into()),
            step => step?,
        };
        if order != Order::Known {
            let is_done = self.frames.len() == depth && self.frame().pc == frame.pc + 1;
            let dst = frame.op().dst().filter(|_| is_done).ok_or_else(|| self.not_alike())?;
            self.set_order(self.registers()[usize::from(dst)], order);
        }
        Ok(stop)
    }
}
