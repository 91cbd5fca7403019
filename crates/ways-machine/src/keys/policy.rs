//! What the walk has learnt about one question: which variables it needs, and which calls it summarises.

use fixedbitset::FixedBitSet;
use hashbrown::{HashMap, HashSet};
use ways_compile::Span;
use ways_compile::bytecode::{Code, CodeId, Pc, Program, Reg};
use ways_runtime::Value;

use crate::Halt;

/// How much of a variable a key holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    #[default]
    Nothing,
    /// Only what is added to it matters, and only to the result.
    Total,
    All,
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

/// A place that holds a value while a run is paused: a variable, a cell, a temporary or a call's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot(pub(crate) u64);

impl Slot {
    const ANY_PC: Pc = (1 << 22) - 1;
    const CELLS: CodeId = (1 << 16) - 1;

    /// Two places may get one slot in a huge program. That only keeps more than is needed.
    fn new(code: CodeId, pc: Pc, reg: Reg) -> Slot {
        Slot(u64::from(code & Slot::CELLS) << 38 | u64::from(pc & Slot::ANY_PC) << 16 | u64::from(reg))
    }

    pub(super) fn register(code: &Code, pc: Pc, reg: Reg) -> Slot {
        Slot::new(code.id, if usize::from(reg) < code.variables { Slot::ANY_PC } else { pc }, reg)
    }

    pub(super) fn cell(variable: u32) -> Slot {
        Slot::new(Slot::CELLS, variable, 0)
    }

    pub(super) fn result(code: CodeId) -> Slot {
        Slot::new(code, Slot::ANY_PC, Reg::MAX)
    }

    /// The user's name for it, if it has one.
    pub(crate) fn name(self, program: &Program) -> Option<&str> {
        let (code, pc, reg) = ((self.0 >> 38) as CodeId, (self.0 >> 16) as Pc & Slot::ANY_PC, self.0 as Reg);
        if code == Slot::CELLS {
            return program.cells.get(pc as usize).map(String::as_str);
        }
        let code = program.codes.get(code as usize).filter(|code| code.module.is_some())?;
        code.name_of(reg, if pc == Slot::ANY_PC { 0 } else { pc })
    }
}

/// A guess that proved wrong.
#[derive(Debug)]
pub enum Lesson {
    /// The run used what this slot held.
    Needs { slot: Slot, need: Need, at: Option<Span> },
    /// The same, but the slot is this cell of an outer run.
    OuterNeeds { cell: Value, lesson: Box<Lesson> },
    /// The run changed this object, which was pinned or belongs to the caller of a summarised call.
    Changes(Value),
    /// This function picks and calls itself.
    Recursive(CodeId),
    /// Calls of this function cannot be summarised, or gain nothing by it.
    Inline(CodeId),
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

#[derive(Clone, Default)]
pub struct Policy {
    pub(super) demand: Demand,
    pub(super) needs: HashMap<Slot, (Need, Option<Span>)>,
    pub(super) changing: HashSet<Value>,
    pub(super) summarised: FixedBitSet,
    /// The functions that are never to be summarised. `None` stands for all.
    inlined: Option<FixedBitSet>,
    keeps_for_result: bool,
}

impl Policy {
    pub fn new(demand: Demand) -> Policy {
        Policy { demand, inlined: Some(FixedBitSet::new()), ..Policy::default() }
    }

    /// The same, with every pick made in its own run, so that a path through the states is a list of choices.
    pub fn without_summaries(self) -> Policy {
        Policy { summarised: FixedBitSet::new(), inlined: None, ..self }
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

    pub(super) fn need(&self, slot: Slot) -> Need {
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

    /// Takes a lesson in. One that is for an outer question is handed back.
    pub fn learn(&mut self, lesson: Lesson) -> Result<(), Halt> {
        let is_new = match lesson {
            Lesson::Needs { slot, need, at } => {
                let before = self.need(slot);
                self.keeps_for_result |= need == Need::Total;
                self.needs.insert(slot, (if before == Need::Nothing { need } else { Need::All }, at));
                before != Need::All
            }
            Lesson::Changes(object) => self.changing.insert(object),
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
        assert!(is_new, "the walk was taught the same lesson twice");
        Ok(())
    }
}
