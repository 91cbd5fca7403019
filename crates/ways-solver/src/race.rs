//! Lets several methods take turns at one question, until one of them has the answer.
//!
//! Which suits a problem is hard to foresee, so each gets a share of the work that follows its own signs of
//! success. Work is counted in ticks and never timed, and turns do not depend on the caller's budgets or on the
//! number of threads. So the same question always takes the same course.

use std::sync::Arc;

use ways_math::trial::{self, Threshold};
use ways_network::{Oracle, Problem};

use crate::balance::is_contradictory;
use crate::order::Order;
use crate::questions::Learning;
use crate::state::State;
use crate::store::{Interrupt, Step};
use crate::tables::Tabulation;

/// Most puzzles are over before it would pay to set up more than a plain search.
const HEAD_START: Threshold<u64> = Threshold { usual: 400_000, on_trial: 200 };
const SHORTEST_TURN: Threshold<u64> = Threshold { usual: 50_000, on_trial: 100 };
pub const LONGEST_TURN: u64 = 16_000_000;

pub struct Turn<'t, 'o> {
    /// How much work is wanted.
    pub ticks: u64,
    pub spent: u64,
    pub threads: usize,
    pub oracle: &'t mut (dyn Oracle + 'o),
}

impl Turn<'_, '_> {
    /// Runs `work` with a deadline for the clock of its subject's state, and books what it spends.
    pub fn run<S: AsMut<State>, T>(
        &mut self,
        subject: &mut S,
        work: impl FnOnce(&mut S, u64, &mut dyn Oracle) -> T,
    ) -> T {
        subject.as_mut().store.ticks = 0;
        let outcome = work(subject, self.ticks.saturating_sub(self.spent), self.oracle);
        self.spent += subject.as_mut().store.ticks;
        outcome
    }
}

pub trait Method<Q>: Send {
    /// Succeeds once the question holds its answer. With `OutOfMemory` it leaves the race.
    fn advance(&mut self, question: &mut Q, turn: &mut Turn) -> Step;

    /// How much work it deserves, where 1 is for a method that may or may not suit.
    fn share(&self, question: &Q) -> f64;
}

/// What a method starts from.
pub struct Start<'s> {
    pub problem: &'s Problem<'s>,
    pub state: &'s State,
    /// For each method.
    pub memory: usize,
}

/// A question, with as much of its answer as is known.
pub trait Question: Sized {
    const READS_SHOWN: bool = true;

    fn search(&self, start: &Start) -> Box<dyn Method<Self>>;

    /// The methods that join the search if it is not soon over.
    fn rivals(&self, start: &Start, order: Arc<Order>) -> Vec<Box<dyn Method<Self>>>;

    /// Whether only the search that is under way can finish the answer.
    fn is_committed(&self) -> bool {
        false
    }
}

struct Runner<Q> {
    method: Box<dyn Method<Q>>,
    /// The ticks that it has spent, each divided by its share at the time.
    charged: f64,
    role: Role,
}

#[derive(PartialEq)]
enum Role {
    Search,
    Rival,
    /// It does not start from the root, so it goes on when that is made stronger.
    Learner,
}

/// What part clause learning has in a race.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Learn {
    #[default]
    Also,
    Never,
    Only,
}

pub struct Race<Q> {
    pub question: Q,
    /// `None` once the race is over.
    root: Option<State>,
    runners: Vec<Runner<Q>>,
    stage: Stage,
    tabulation: Option<(Tabulation, f64)>,
    may_tabulate: bool,
    may_learn: bool,
    learn: Learn,
    memory: usize,
    /// Since they started.
    spent_by_runners: u64,
}

#[derive(PartialEq)]
enum Stage {
    Propagating,
    Searching,
    Racing,
}

impl<Q: Question> Race<Q>
where
    Learning: Method<Q>,
{
    /// Without a root there is no solution, which is what a new question must say.
    pub fn new(question: Q, root: Option<State>, memory: usize, learn: Learn) -> Race<Q> {
        let (runners, stage) = (Vec::new(), Stage::Propagating);
        Race {
            question,
            root,
            runners,
            stage,
            tabulation: None,
            may_tabulate: true,
            may_learn: learn == Learn::Also,
            learn,
            memory,
            spent_by_runners: 0,
        }
    }

    /// Whether the question holds its answer.
    pub fn is_over(&self) -> bool {
        self.root.is_none()
    }

    /// Takes one turn, and returns the ticks that it took.
    pub fn step(&mut self, problem: &Problem, threads: usize, oracle: &mut dyn Oracle) -> Step<u64> {
        let ticks = (self.spent_by_runners / 4).clamp(SHORTEST_TURN.get(), LONGEST_TURN);
        let mut turn = Turn { ticks, spent: 0, threads, oracle };
        let outcome = self.take(problem, &mut turn);
        self.spent_by_runners += turn.spent + 10;
        match outcome {
            Err(Interrupt::OutOfWork) => {}
            Ok(()) | Err(Interrupt::Conflict) => {
                (self.root, self.tabulation) = (None, None);
                self.runners.clear();
            }
            Err(halt) => return Err(halt),
        }
        Ok(turn.spent + 10)
    }

    fn take(&mut self, problem: &Problem, turn: &mut Turn) -> Step {
        let Some(root) = &mut self.root else { return Ok(()) };
        let memory = self.memory / 3;
        let learner = |root: &State, question: &Q| {
            let method = Box::new(Learning::new(problem, memory, root.model.outline.has_graph)?);
            let charged = method.entry_fee() as f64 / method.share(question);
            Some(Runner { method, charged, role: Role::Learner })
        };
        if self.learn == Learn::Only {
            if std::mem::replace(&mut self.stage, Stage::Racing) != Stage::Racing {
                self.runners.extend(learner(root, &self.question));
            }
        } else if self.stage == Stage::Propagating {
            turn.run(root, |root, deadline, oracle| root.propagate(deadline, oracle))?;
            *root = root.rebuilt(Vec::new());
            let method = self.question.search(&Start { problem, state: root, memory });
            self.runners.retain(|runner| runner.role == Role::Learner);
            self.runners.push(Runner { method, charged: 0.0, role: Role::Search });
            if root.model.outline.has_graph && std::mem::take(&mut self.may_learn) {
                self.runners.extend(learner(root, &self.question));
            }
            self.runners.iter_mut().for_each(|runner| runner.charged = 0.0);
            (self.stage, self.spent_by_runners) = (Stage::Searching, 0);
        } else if self.question.is_committed() {
            self.runners.retain(|runner| runner.role == Role::Search);
            self.tabulation = None;
        } else if self.stage == Stage::Searching
            && self.spent_by_runners > HEAD_START.get().max(root.size_in_ticks())
        {
            if is_contradictory(root) {
                return Err(Interrupt::Conflict);
            }
            let rivals =
                self.question.rivals(&Start { problem, state: root, memory }, Arc::new(Order::new(root)));
            self.runners.iter_mut().for_each(|runner| runner.charged = 0.0);
            self.runners.extend(rivals.into_iter().map(|method| Runner {
                method,
                charged: 0.0,
                role: Role::Rival,
            }));
            self.runners
                .extend(std::mem::take(&mut self.may_learn).then(|| learner(root, &self.question)).flatten());
            if std::mem::take(&mut self.may_tabulate) {
                self.tabulation = Tabulation::new(root).map(|tabulation| (tabulation, 0.0));
            }
            self.stage = Stage::Racing;
        }
        self.run_neediest(turn)
    }

    fn run_neediest(&mut self, turn: &mut Turn) -> Step {
        let runners = self.runners.iter().map(|runner| runner.charged).enumerate();
        let (index, charged) = runners.min_by(|a, b| a.1.total_cmp(&b.1)).ok_or(Interrupt::OutOfMemory)?;
        let top_share =
            self.runners.iter().map(|runner| runner.method.share(&self.question)).fold(0.0, f64::max);
        if let Some((tabulation, own)) = self.tabulation.as_mut().filter(|(_, own)| *own <= charged) {
            let outcome = tabulation.advance(turn);
            *own += turn.spent as f64 / top_share.max(1.0);
            if let Some(stronger) = outcome? {
                trial::reach("clues as tables");
                (self.root, self.stage) = (Some(stronger), Stage::Propagating);
            }
            self.tabulation.take_if(|(tabulation, _)| tabulation.is_done());
            return Err(Interrupt::OutOfWork);
        }
        let runner = &mut self.runners[index];
        let share = runner.method.share(&self.question);
        turn.ticks = SHORTEST_TURN.get().max((turn.ticks as f64 * share / top_share) as u64);
        let outcome = runner.method.advance(&mut self.question, turn);
        runner.charged += (turn.spent + 10) as f64 / runner.method.share(&self.question);
        if outcome == Err(Interrupt::OutOfMemory) {
            self.runners.remove(index);
            return Err(if self.runners.is_empty() { Interrupt::OutOfMemory } else { Interrupt::OutOfWork });
        }
        outcome
    }
}
