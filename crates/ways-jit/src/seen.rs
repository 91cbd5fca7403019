//! What each instruction was seen to meet.

use smallvec::SmallVec;
use ways_compile::bytecode::{Code, Op, Program};
use ways_runtime::{Heap, Kind, Value};

use crate::pairs::Pairs;

/// An instruction gets code for at most so many pairs of sorts.
const MOST_CASES: usize = 3;

/// The kinds of value that compiled code tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    Int,
    Bool,
    None,
    /// A string that fits in a word.
    Letters,
    /// Any other string.
    Text,
    Float,
    List,
    Tuple,
    Record,
    Range,
    /// An `Instance` or a `Struct`.
    Object,
    Iterator,
    /// A `bytearray` or an `array`.
    Array,
    StandIn,
    Other,
}

impl Sort {
    pub fn of(value: Value) -> Sort {
        match value.kind() {
            Kind::Int => Sort::Int,
            Kind::Bool => Sort::Bool,
            Kind::None => Sort::None,
            Kind::Str if value.is_short_str() => Sort::Letters,
            Kind::Str => Sort::Text,
            Kind::Float => Sort::Float,
            Kind::List => Sort::List,
            Kind::Tuple => Sort::Tuple,
            Kind::Record => Sort::Record,
            Kind::Range => Sort::Range,
            Kind::Instance | Kind::Struct => Sort::Object,
            Kind::Iterator => Sort::Iterator,
            Kind::Array => Sort::Array,
            Kind::Unknown | Kind::Total | Kind::Folded => Sort::StandIn,
            _ => Sort::Other,
        }
    }

    pub fn is_text(self) -> bool {
        matches!(self, Sort::Letters | Sort::Text)
    }

    /// A word is of this sort if these bits of it have these values.
    pub fn mask_and_bits(self) -> (u64, u64) {
        let object = |kind: Kind| (0xfd, (kind as u64) << 3);
        match self {
            Sort::Int => (1, 1),
            Sort::Bool => (0xff, Value::FALSE.bits()),
            Sort::None => (0xff, Value::NONE.bits()),
            Sort::Letters => (7, Value::EMPTY_STR.bits()),
            Sort::Text => object(Kind::Str),
            Sort::Float => object(Kind::Float),
            Sort::List => object(Kind::List),
            Sort::Tuple => object(Kind::Tuple),
            Sort::Record => object(Kind::Record),
            Sort::Range => object(Kind::Range),
            Sort::Object => (0xf5, (Kind::Instance as u64) << 3),
            Sort::Iterator => object(Kind::Iterator),
            Sort::Array => object(Kind::Array),
            Sort::StandIn | Sort::Other => unreachable!("no plan asks for it"),
        }
    }
}

#[derive(Clone, Default)]
pub struct Seen {
    /// The sorts of its first two operands. There are none if it has never run.
    pub(crate) cases: SmallVec<[[Sort; 2]; MOST_CASES]>,
    /// Whether those do not say it all, as when a sum has overflowed.
    pub(crate) is_irregular: bool,
    /// Whether a run has come to it from outside the function.
    pub(crate) is_entry: bool,
    /// Where in its object a field was.
    pub(crate) position: Option<usize>,
    /// What a loop went through.
    pub(crate) pairs: Option<Pairs>,
}

impl Seen {
    pub fn has_run(&self) -> bool {
        !self.cases.is_empty()
    }

    /// Says whether that is news.
    pub fn note_entry(&mut self) -> bool {
        !std::mem::replace(&mut self.is_entry, true)
    }

    /// Notes what the instruction is about to meet, and says whether that is news. `was_missed` is for one that code with
    /// all that was known has failed at.
    pub fn note(
        &mut self,
        (program, code, op): (&Program, &Code, Op),
        heap: &Heap,
        registers: &[Value],
        was_missed: bool,
    ) -> bool {
        let (mut operands, mut count) = ([Value::UNBOUND; 2], 0);
        op.reads(code, |operand| {
            operands.get_mut(count).into_iter().for_each(|it| *it = operand.read(registers));
            count += 1;
        });
        if let Op::GetAttribute { attribute, .. } | Op::SetAttribute { attribute, .. } = op {
            let name = program.attributes[attribute as usize].text;
            self.position = self.position.or_else(|| heap.quick_position(operands[0], name));
        }
        if let Op::ForNext { .. } = op {
            // A loop starts again at each of these after a pause.
            self.is_entry = true;
            self.pairs = self.pairs.or_else(|| Pairs::of(heap, operands[0]));
        }
        let case = operands.map(Sort::of);
        match self.cases.contains(&case) {
            true if !was_missed => false,
            false if self.cases.len() < MOST_CASES => {
                self.cases.push(case);
                true
            }
            _ => !std::mem::replace(&mut self.is_irregular, true),
        }
    }
}
