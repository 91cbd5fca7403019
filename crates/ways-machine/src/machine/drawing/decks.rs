//! A list from the top level that a run shuffles. That run alone sees the new order.
//!
//! A function that says `shuffle(DECK)` starts with `DECK = _own_deck(DECK)`. If nothing else in the run can see the
//! list, that gives a copy, which is a variable like any other. Otherwise the list itself is put in the new order,
//! until the next undo, and the walk adds that order to its keys.

use hashbrown::HashSet;
use ways_compile::bytecode::{Code, Op, Pc};
use ways_runtime::library::Native;
use ways_runtime::{Fault, Kind, Value};

use crate::folds::FoldLesson;
use crate::keys::Lesson;
use crate::machine::{Lead, Machine, Step};

/// If the instruction loads a global for `_own_deck`: whether its function shuffles it before any other use, and only
/// takes items from it. No call of such a function can tell that another has shuffled a copy.
pub(crate) fn owning_at(code: &Code, pc: Pc) -> Option<bool> {
    let Op::CallNative { native, arguments, .. } = *code.ops.get(pc as usize + 1)? else { return None };
    let is_owning = Native::of(native.constant()?).name == "_own_deck";
    is_owning.then(|| code.list(arguments)[1].constant() == Some(Value::TRUE))
}

impl Machine<'_> {
    /// Whether a frozen object that the instruction has met is such a list.
    pub(crate) fn is_at_deck(&self, object: Value) -> bool {
        let Op::CallNative { native, .. } = self.frame().op() else { return self.is_shuffling(object) };
        Native::of(native.read(self.registers())).name == "_own_deck"
    }

    fn is_shuffling(&self, object: Value) -> bool {
        let code = self.frame().code;
        let is_top_level = object.is_in_run_space() && self.caches.is_top_level(object);
        code.twin.is_some()
            && matches!(self.frame().op(), Op::SetItem { .. })
            && object.is(Kind::List)
            && is_top_level
    }

    pub(crate) fn step_on_deck(&mut self, deck: Value) -> Step {
        let Op::SetItem { value: order, .. } = self.frame().op() else {
            let is_private =
                deck.is_in_run_space() && self.caches.is_top_level(deck) && self.is_private(deck);
            let items = self.heap.items(deck).to_vec();
            let own = if is_private { self.heap.list(&items) } else { deck };
            self.deliver(own);
            return Ok(None);
        };
        if self.has_tokens() {
            // A key has the deck's words as they are, and those of a card mean nothing there.
            return Err(self.not_alike().into());
        } else if self.forgetting.is_summarising() {
            return Err(self.halt(Fault::Locked(deck)).into());
        } else if self.forgetting.decks.as_ref().is_some_and(|decks| !decks.contains(&deck)) {
            return Err(Lesson::Changes(deck).into());
        } else if self.forgetting.folds.is_some() {
            // A reader takes the top level for constant.
            return Err(Lesson::Fold(FoldLesson::Unfold).into());
        }
        let items = self.heap.items(order.read(self.registers())).to_vec();
        self.heap.reorder(deck, &items)?;
        self.deliver(Value::NONE);
        Ok(None)
    }

    /// Whether a copy of the deck will do for the function that is starting.
    fn is_private(&self, deck: Value) -> bool {
        let (frame, frames) = (self.frame(), &self.frames[self.root..]);
        let is_self_contained = owning_at(frame.code, frame.pc - 1) == Some(true);
        if !is_self_contained && frames.len() > 1 || self.forgetting.is_summarising() {
            return false;
        }
        // A function that is only starting holds nothing but its parameters and cells.
        let own = frame.code.signature.registers() + frame.code.captures;
        let held = &self.stack[frames[0].base as usize..frame.base as usize + own];
        let mut waiting: Vec<Lead> = held.iter().copied().map(Lead::Value).collect();
        waiting.extend(frames.iter().map(|frame| Lead::Code(frame.code.id)));
        let mut seen = HashSet::new();
        while let Some(lead) = waiting.pop() {
            match lead {
                Lead::Value(value) if value == deck => return false,
                // It might be called again, and must then find the order that this call leaves.
                Lead::Code(id) if id == frame.code.id && !is_self_contained && seen.contains(&lead) => {
                    return false;
                }
                _ if !seen.insert(lead) => {}
                Lead::Value(value) => {
                    waiting.extend(self.heap.children(value).iter().copied().map(Lead::Value));
                    self.leads_of_value(value, |lead| waiting.push(lead));
                }
                Lead::Code(id) => {
                    let code = self.program.code(id);
                    for (pc, &op) in (0..).zip(&code.ops) {
                        let is_here = id == frame.code.id && pc + 1 == frame.pc;
                        let is_as_private = is_self_contained && owning_at(code, pc) == Some(true);
                        self.leads_of_instruction(code, op, |lead| {
                            waiting.extend(
                                (lead != Lead::Value(deck) || !(is_here || is_as_private)).then_some(lead),
                            )
                        });
                    }
                }
            }
        }
        true
    }
}
