//! Leaves the repeats out of a bag of which only the members and the length are asked.
//!
//! ```python
//! while len(set(got)) < n:
//!     got.append(randint(1, n))
//! return len(got)
//! ```
//!
//! Such a list is **thin**. Its first item is a cell that counts what was left out. That is a variable like any other, so it
//! may be forgotten, or be the running total.

use hashbrown::HashSet;
use ways_compile::bytecode::Op;
use ways_math::trial::{self, Threshold};
use ways_runtime::library::Native;
use ways_runtime::ops::{self, BinaryOp};
use ways_runtime::{Heap, Kind, Outcome, Value};

use super::plan::AlikeLesson;
use super::tokens::{Name, Order, card, is_card, is_drawn, is_hidden, noted_order};
use super::{Checked, Gain, Verdict};
use crate::Machine;
use crate::keys::stand_ins::{total, total_offset};

/// A shorter list is not worth the lesson that its repeats matter.
const SHORTEST: Threshold<usize> = Threshold { usual: 8, on_trial: 2 };

fn is_thin(heap: &Heap, value: Value) -> bool {
    value.is(Kind::List) && heap.items(value).first().is_some_and(|first| first.is(Kind::Cell))
}

impl Machine<'_> {
    /// Guesses that the repeats in a list do not matter, as a key is about to be written.
    pub(crate) fn guess_thin(&mut self, list: Value) -> Outcome<()> {
        let heap = &self.heap;
        let is_bag =
            list.is(Kind::List) && !heap.is_fixed(list) && matches!(noted_order(heap, list), Order::Lost(_));
        if !is_bag
            || self.alike_plan().keeps_repeats
            || heap.items(list).len() < SHORTEST.get() && !is_thin(heap, list)
        {
            return Ok(());
        }
        let (mut met, mut kept) = (HashSet::new(), heap.items(list).to_vec());
        kept.retain_mut(|item| {
            if is_card(heap, *item) && is_drawn(heap, *item) {
                *item = heap.field(*item, card::FACE);
            }
            // The members of a block that are never compared have one name for all.
            let mut is_known = !is_hidden(heap, *item) && !item.is(Kind::Cell) && self.is_inert(*item);
            is_known &=
                !heap.children(*item).iter().any(|&field| field.is(Kind::Tuple) || is_hidden(heap, field));
            let mut words = Default::default();
            if is_known {
                self.spell_out(*item, &mut words, &mut |name: Name| {
                    is_known &= self.alike_plan().blocks[name.block].is_compared;
                    name.value().bits()
                });
            }
            !is_known || met.insert(words)
        });
        let repeats = Value::size(heap.items(list).len() - kept.len());
        if repeats == Value::ZERO {
            return Ok(());
        } else if !is_thin(heap, list) {
            let code = self.code_of(self.prelude_function("_repeats"));
            let variable = code
                .ops
                .iter()
                .find_map(|op| if let Op::NewCell { variable, .. } = *op { Some(variable) } else { None });
            kept.insert(0, self.heap.make(Kind::Cell, variable.expect("it has a cell"), &[Value::ZERO]));
        }
        let count = match self.heap.field(kept[0], 0) {
            sum if sum.is(Kind::Total) => {
                let (slot, offset) = (self.origin(sum), total_offset(&self.heap, sum));
                let offset = ops::binary(&mut self.heap, BinaryOp::Add, offset, repeats)?;
                total(&mut self.heap, slot, offset)
            }
            forgotten if forgotten.is_stand_in() => forgotten,
            count => ops::binary(&mut self.heap, BinaryOp::Add, count, repeats)?,
        };
        self.heap.set_field(kept[0], 0, count);
        trial::reach("a bag without its repeats");
        self.alike().findings.note_gain(Gain::Much);
        self.alike().findings.note_thin_list();
        self.heap.list_splice(list, 0..self.heap.items(list).len(), &kept)
    }

    /// The rule for an instruction that reads a thin list. `None` if it has none, or treats it as any other bag.
    pub(super) fn check_thin(&mut self, op: Op) -> Checked<Option<Verdict>> {
        let (frame, mut values) = (self.frame(), Vec::new());
        op.reads(frame.code, |operand| values.push(operand.read(self.registers())));
        let Some(&list) = values.iter().find(|&&value| is_thin(&self.heap, value)) else { return Ok(None) };
        let items = self.heap.items(list).to_vec();
        let members = self.heap.list(&items[1..]);
        self.set_order(members, noted_order(&self.heap, list));
        let verdict = match (op, &values[..]) {
            (Op::JumpIf { .. } | Op::Not { .. }, _) => return Ok(None),
            (Op::Append { .. }, [target, ..]) if *target == list => return Ok(None),
            (Op::CallMethod { attribute, .. }, [target, _])
                if *target == list && self.program.attributes[attribute as usize].name == "append" =>
            {
                return Ok(None);
            }
            (Op::Call { .. }, [.., callee]) if self.is_open_function(*callee) => return Ok(None),
            (Op::In { .. }, &[container, item]) if container == list && item != list => {
                self.hand_over("_is_among", &[item, members])
            }
            (Op::Call { arguments, .. } | Op::CallNative { arguments, .. }, &[_, callee])
                if callee.kind() == Kind::Native && frame.code.keywords[arguments as usize].is_empty() =>
            {
                match Native::of(callee).name {
                    "len" => self.hand_over(
                        "_with_repeats",
                        &[Value::size(items.len() - 1), self.heap.field(items[0], 0)],
                    ),
                    "set" | "frozenset" | "min" | "max" => self.hand_over("_of_members", &[callee, members]),
                    _ => Err(AlikeLesson::Repeats.into()),
                }
            }
            _ => Err(AlikeLesson::Repeats.into()),
        };
        verdict.map(Some)
    }
}
