//! What holds on every path to a point in the code, so that nothing is loaded or checked twice.

use ways_compile::bytecode::Reg;

use crate::emitter::Word;
use crate::seen::Sort;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Slot {
    Register(Reg),
    Global(u32),
}

/// What a word stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Meaning {
    Content(Slot),
    Constant(i64),
    /// Where the header of this object is.
    Address(Word),
    Header(Word),
    Unboxed(Word),
    /// A field that only a call or a push can change, such as a list's buffer.
    Part(Word, usize),
    /// The number of words after the header at this address.
    Size(Word),
    /// Of this tuple or string.
    Length(Word),
    /// This index, counted from the start of so many items.
    Position(Word, Word),
    /// Of this sequence, at this index.
    Item(Word, Word),
    /// Of this object, with this name.
    Attribute(Word, u64),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fact {
    Means(Word, Meaning),
    /// `Other` is any sort but a stand-in.
    Is(Word, Sort),
    /// It outlasts the word, as where two paths have put different integers there.
    Holds(Slot, Sort),
    /// The object may be changed, and lies above the address that this field of the context has.
    Writable(Word, usize),
    IsTopLevel,
    /// No collection is due.
    Uncrowded,
}

/// Something that the code does, after which some facts may no longer hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Change {
    Slot(Slot),
    Item,
    Attribute,
    /// A push to a list.
    Length,
    /// Of the heap or its trail.
    Growth,
    /// It may move the heap, but leaves the registers alone.
    Call,
}

impl Fact {
    fn survives(self, change: Change) -> bool {
        match (change, self) {
            (Change::Call, fact) => matches!(fact, Fact::Holds(Slot::Register(_), _)),
            (Change::Slot(slot), Fact::Means(_, Meaning::Content(own))) => own != slot,
            (Change::Item | Change::Length, Fact::Means(_, Meaning::Item(..))) => false,
            (Change::Attribute, Fact::Means(_, Meaning::Attribute(..))) => false,
            (Change::Length, Fact::Means(_, Meaning::Part(..))) => false,
            (Change::Growth, Fact::Uncrowded) => false,
            _ => true,
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Facts(Vec<Fact>);

impl Facts {
    pub fn add(&mut self, fact: Fact) {
        self.0.extend((!self.has(fact)).then_some(fact));
    }

    pub fn has(&self, fact: Fact) -> bool {
        self.0.contains(&fact)
    }

    pub fn word_for(&self, meaning: Meaning) -> Option<Word> {
        self.0.iter().rev().find_map(|fact| match *fact {
            Fact::Means(word, own) if own == meaning => Some(word),
            _ => None,
        })
    }

    pub fn sort_of(&self, word: Word) -> Option<Sort> {
        self.0.iter().rev().find_map(|fact| match *fact {
            Fact::Is(own, sort) if own == word => Some(sort),
            _ => None,
        })
    }

    pub fn sort_in(&self, slot: Slot) -> Option<Sort> {
        self.0.iter().rev().find_map(|fact| match *fact {
            Fact::Holds(own, sort) if own == slot => Some(sort),
            _ => None,
        })
    }

    /// Also for each slot that has this word.
    pub fn note_sort(&mut self, word: Word, sort: Sort) {
        for index in 0..self.0.len() {
            if let Fact::Means(own, Meaning::Content(slot)) = self.0[index]
                && own == word
            {
                self.add(Fact::Holds(slot, sort));
            }
        }
        self.add(Fact::Is(word, sort));
    }

    /// After the slot's [`Change`], or a load from it.
    pub fn note_content(&mut self, slot: Slot, word: Word) {
        self.0.retain(|fact| !matches!(*fact, Fact::Holds(own, _) if own == slot));
        self.0.push(Fact::Means(word, Meaning::Content(slot)));
        self.0.extend(self.sort_of(word).map(|sort| Fact::Holds(slot, sort)));
    }

    pub fn undergo(&mut self, change: Change) {
        self.0.retain(|fact| fact.survives(change));
    }

    pub fn meet(&mut self, other: &Facts) {
        self.0.retain(|&fact| other.has(fact));
    }

    pub fn includes(&self, other: &Facts) -> bool {
        other.0.iter().all(|&fact| match fact {
            Fact::Holds(slot, Sort::Other) => self.sort_in(slot).is_some(),
            _ => self.has(fact),
        })
    }

    pub fn keep_newest(&mut self, count: usize) {
        self.0.drain(..self.0.len().saturating_sub(count));
    }
}
