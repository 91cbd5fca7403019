//! What the walk has learnt about one question: which variables it needs, and which calls it summarises.

use fixedbitset::FixedBitSet;
use hashbrown::{HashMap, HashSet};
use ways_compile::Span;
use ways_compile::bytecode::CodeId;
use ways_runtime::Value;

use super::Slot;
use crate::alike::{self, AlikeLesson};
use crate::folds::{FoldLesson, Plan};
use crate::{Halt, StepError};

/// How much of a variable a key holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    #[default]
    Nothing,
    /// Only what is added to it matters, and only to the result.
    Total,
    /// A count, of which all values from this one on are alike.
    Capped(i32),
    /// Both of those.
    CappedTotal(i32),
    /// A list, a tuple or a string, of which only what is asked is kept.
    Folded,
    /// A container of such rows.
    Rows,
    /// A container of counts, each with a need of its own.
    Counts,
    All,
}

impl Need {
    pub(crate) fn cap(self) -> Option<i32> {
        if let Need::Capped(cap) | Need::CappedTotal(cap) = self { Some(cap) } else { None }
    }

    pub fn carries_total(self) -> bool {
        matches!(self, Need::Total | Need::CappedTotal(_))
    }

    /// Whether a value in such a slot becomes a stand-in when the key is written.
    pub fn converts(self) -> bool {
        matches!(self, Need::Folded | Need::Rows | Need::Counts)
    }
}

/// How much of each way's result the question needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Demand {
    Nothing,
    /// One item, counted as Python does.
    Item(i64),
    #[default]
    Whole,
}

/// A guess that proved wrong.
#[derive(Debug)]
pub enum Lesson {
    /// The run used what this slot held.
    Needs {
        slot: Slot,
        need: Need,
        at: Option<Span>,
    },
    /// The same, but the slot is this cell of an outer run.
    OuterNeeds {
        cell: Value,
        lesson: Box<Lesson>,
    },
    /// The run changed this object, which was pinned or belongs to the caller of a summarised call.
    Changes(Value),
    /// This function picks and calls itself.
    Recursive(CodeId),
    /// Calls of this function cannot be summarised, or gain nothing by it.
    Inline(CodeId),
    /// Some run draws a real number, and the paths have to be lists of choices.
    Reals,
    Fold(FoldLesson),
    Alike(AlikeLesson),
}

impl From<Lesson> for StepError {
    #[cold]
    fn from(lesson: Lesson) -> StepError {
        StepError::Halt(lesson.into())
    }
}

impl From<Lesson> for Halt {
    #[cold]
    fn from(lesson: Lesson) -> Halt {
        Halt::Lesson(Box::new(lesson))
    }
}

/// What became of one of the puzzle's variables, for `explain`.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub need: Need,
    /// What showed that it is needed.
    pub used_at: Option<Span>,
}

/// Whether code that works on something forgotten may be passed over. A comparison of real numbers in it would be a pick of
/// a plain run, which the walk's path then lacks.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Passing {
    #[default]
    Always,
    WithoutReals,
    Never,
}

#[derive(Clone, Default)]
pub struct Policy {
    pub(super) demand: Demand,
    pub(super) passing: Passing,
    pub(crate) needs: HashMap<Slot, (Need, Option<Span>)>,
    pub(super) changing: HashSet<Value>,
    pub(super) summarised: FixedBitSet,
    /// The functions that are never to be summarised. `None` stands for all.
    inlined: Option<FixedBitSet>,
    keeps_for_result: bool,
    is_for_game: bool,
    pub(crate) plan: Plan,
    /// Present if picks are taken to be alike.
    pub(crate) alike: Option<alike::Plan>,
}

impl Policy {
    pub fn new(demand: Demand) -> Policy {
        Policy { demand, inlined: Some(FixedBitSet::new()), ..Policy::default() }
    }

    /// The same, with every pick made in its own run, so that a path through the states is a list of choices.
    pub fn without_summaries(self) -> Policy {
        self.for_one_graph().for_replay()
    }

    /// The same, with every pick made in its own run, for a question that follows no path.
    pub fn for_one_graph(self) -> Policy {
        Policy { summarised: FixedBitSet::new(), inlined: None, ..self }.without_guesses()
    }

    /// The same, for a question whose ways are made again by plain runs.
    pub fn for_replay(self) -> Policy {
        Policy {
            passing: if self.passing == Passing::Never { Passing::Never } else { Passing::WithoutReals },
            ..self
        }
    }

    /// The same, for a question that is answered from one graph.
    pub fn without_guesses(mut self) -> Policy {
        self.forbid_guesses();
        self
    }

    /// For a game, whose states each stop at one pick of their own run.
    pub fn for_game(may_fold: bool) -> Policy {
        let policy = if may_fold { Policy::new(Demand::Whole) } else { Policy::without_folds(Demand::Whole) };
        Policy { is_for_game: true, ..policy.without_summaries() }
    }

    /// The same, with picks that are taken to be alike.
    pub fn for_game_of_alike_picks() -> Policy {
        Policy { is_for_game: true, ..Policy::for_alike_picks(Demand::Whole) }
    }

    /// If so, no draw may be moved across a `decide`, since that changes what the player knows.
    pub fn is_for_game(&self) -> bool {
        self.is_for_game
    }

    /// Puts the running totals back into the states, and says whether there were any.
    pub fn keep_totals(&mut self) -> Result<bool, Halt> {
        let carriers = self.needs.iter().filter(|(_, (need, _))| need.carries_total());
        let mut carriers: Vec<_> = carriers.map(|(&slot, (_, at))| (slot, at.clone())).collect();
        carriers.sort_by_key(|&(slot, _)| slot);
        for (slot, at) in &carriers {
            self.learn(Lesson::Needs { slot: *slot, need: Need::All, at: at.clone() })?;
        }
        Ok(!carriers.is_empty())
    }

    pub fn demand(&self) -> Demand {
        self.demand
    }

    /// Whether something is kept that a count might do without.
    pub fn keeps_for_result(&self) -> bool {
        self.keeps_for_result
    }

    pub fn summarised(&self) -> impl Iterator<Item = CodeId> + '_ {
        self.summarised.ones().map(|code| code as CodeId)
    }

    pub(crate) fn need(&self, slot: Slot) -> Need {
        self.needs.get(&slot).map_or(Need::Nothing, |&(need, _)| need)
    }

    pub(crate) fn keeps(&self, slot: Slot) -> bool {
        self.need(slot) == Need::All
    }

    pub(super) fn could_summarise(&self, code: CodeId) -> bool {
        let code = code as usize;
        !self.summarised.contains(code)
            && self.inlined.as_ref().is_some_and(|inlined| !inlined.contains(code))
    }

    /// The least that gives both what a slot had and what is asked of it now.
    fn next_need(&mut self, slot: Slot, before: Need, asked: Need) -> Need {
        let is_count = |need: Need| matches!(need, Need::Nothing | Need::Total) || need.cap().is_some();
        let after = match (before.cap().max(asked.cap()), before.carries_total() || asked.carries_total()) {
            _ if before == Need::Nothing && asked == Need::Folded && self.plan.add_family(slot) => {
                Need::Folded
            }
            _ if !is_count(before) || !is_count(asked) => Need::All,
            (None, _) => Need::Total,
            (Some(cap), _) if !self.plan.allows_cap(slot, cap) => Need::All,
            (Some(cap), true) => Need::CappedTotal(cap),
            (Some(cap), false) => Need::Capped(cap),
        };
        if after == before { Need::All } else { after }
    }

    /// Takes a lesson in. One that is for an outer question is handed back. A walk on alike picks may give up.
    pub fn learn(&mut self, lesson: Lesson) -> Result<(), Halt> {
        let is_new = match lesson {
            Lesson::Needs { slot, need, at } => {
                // There is only one running total, and a result has more use for it.
                if self.plan.late == Some(slot) || need.carries_total() && self.alike.is_none() {
                    self.keep_late_total();
                }
                let before = self.need(slot);
                self.keeps_for_result |= need == Need::Total;
                let mut after = self.next_need(slot, before, need);
                if before != Need::All
                    && !before.carries_total()
                    && !need.carries_total()
                    && self.tries_late(slot, after)
                    || before == Need::Total && after == Need::All && self.tries_to_stay_total(slot)
                {
                    after = Need::Total;
                }
                // A container is taken apart only for the sake of its items.
                if let Some(family) = slot.container().filter(|_| after == Need::All) {
                    self.needs.insert(self.plan.families[family], (Need::All, at.clone()));
                }
                self.needs.insert(slot, (after, at));
                before != Need::All || self.unfold()
            }
            Lesson::Changes(object) => {
                // What a reader was given holds the addresses of pinned objects.
                self.plan.forget_inputs();
                self.changing.insert(object)
            }
            Lesson::Reals => std::mem::replace(&mut self.passing, Passing::Never) != Passing::Never,
            Lesson::Fold(lesson) => self.learn_fold(lesson),
            Lesson::Alike(lesson) => self.alike.as_mut().is_some_and(|plan| plan.learn(lesson)),
            Lesson::Recursive(code) => {
                let is_new = self.could_summarise(code);
                self.summarised.grow_and_insert(code as usize);
                is_new
            }
            Lesson::Inline(code) => {
                let is_new = self.summarised.contains(code as usize);
                self.summarised.remove(code as usize);
                self.inlined.iter_mut().for_each(|inlined| inlined.grow_and_insert(code as usize));
                is_new
            }
            Lesson::OuterNeeds { .. } => return Err(lesson.into()),
        };
        if !is_new && self.alike.is_some() {
            return Err(Halt::Cancelled);
        }
        assert!(is_new, "the walk was taught the same lesson twice");
        self.note_needs();
        self.try_next_sum();
        Ok(())
    }
}
