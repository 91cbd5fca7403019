//! Guards the `@cache` functions that a run makes for itself, and the Counters behind its `elements()`.
//!
//! A call that is put off, or that only some runs make, does not leave the memo as each run would have it. That is
//! harmless only while nothing changes that the function can read.

use ways_compile::bytecode::Role;
use ways_runtime::{Kind, Lock, Value};

use crate::operation::Operation;
use crate::terms::{contents, is_own};
use crate::{TraceError, Traced, Tracer};

pub(crate) const STALE_MEMO: TraceError =
    TraceError::Hopeless("this changes what a `@cache` function or `elements()` reads");

impl Tracer<'_, '_, '_> {
    fn is_own_cache(&self, value: Value) -> bool {
        value.is(Kind::Function)
            && is_own(&self.machine.heap, value)
            && self.machine.code_of(value).role == Role::Cached
    }

    /// `bag.elements()` reads the counts later. A copy of them serves as well, so long as `bag` does not change.
    pub(super) fn pin_counter_of_elements(&mut self, operation: &Operation, operands: &[Value]) -> bool {
        let Some((native, &[bag], _)) = operation.native_call(operands) else { return false };
        let is_pinned = native.name == "Counter.elements" && is_own(&self.machine.heap, bag);
        if is_pinned {
            self.machine.heap.lock(bag, Lock::Pinned);
            self.memo_inputs.insert(bag);
        }
        is_pinned
    }

    /// Does nothing for any other value.
    pub(super) fn pin_inputs_of_cache(&mut self, function: Value) -> Traced<()> {
        let mut waiting = Vec::from_iter(self.is_own_cache(function).then_some(function));
        while let Some(value) = waiting.pop() {
            let heap = &self.machine.heap;
            if let Some(among) = self.among(value).filter(|among| among.holds_mutable).cloned() {
                if self.memo_inputs.insert(value) {
                    waiting.extend(among.values.iter());
                }
            } else if is_own(heap, value) && self.memo_inputs.insert(value) {
                let is_cache = self.is_own_cache(value);
                // What it holds may be stale already, and the call may evict that.
                let may_evict = |memo: Value| heap.memo_bound(memo).is_some() && heap.table_length(memo) > 0;
                if self.machine.memo_of(value).is_some_and(may_evict) {
                    return Err(TraceError::Hopeless("an unknown decides what an `lru_cache` evicts"));
                }
                let is_memo =
                    |part: Value| is_cache && part.is(Kind::Cell) && heap.field(part, 0).is(Kind::Dict);
                waiting.extend(contents(heap, value).iter().filter(|&&part| !is_memo(part)));
                let entries = self.ragged.get(&value).into_iter().flat_map(|ragged| &ragged.entries);
                waiting.extend(entries.flat_map(|entry| [entry.item, entry.value]));
                if value.kind().is_mutable() {
                    self.machine.heap.lock(value, Lock::Pinned);
                }
            }
        }
        Ok(())
    }
}
