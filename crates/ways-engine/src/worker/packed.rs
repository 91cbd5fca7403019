//! Results as bytes, which outlast the run that made them and can pass between threads.

use ways_machine::Halt;
use ways_runtime::Fault;
use ways_runtime::classes::Nature;
use ways_runtime::library::frozen;
use ways_runtime::library::frozen_result;
use ways_runtime::{Value, ops};

use super::Worker;

pub type Packed = Vec<u8>;

impl Worker<'_> {
    pub fn packed(&mut self, value: Value) -> Result<Packed, Halt> {
        let mut bytes = Vec::new();
        self.machine.pack(value, &mut bytes).map(|()| bytes)
    }

    /// Unpacks a result that is to be compared with others.
    pub fn comparable(&mut self, packed: &[u8]) -> Result<Value, Halt> {
        let result = self.machine.unpack(packed)?;
        self.check(self.machine.check_comparable(result)).map(|()| result)
    }

    /// Bytes that are the same for values that count as one result, after those given.
    pub fn canonical(&mut self, value: Value, mut bytes: Vec<u8>) -> Result<Vec<u8>, Halt> {
        let value = frozen_result(&mut self.machine.heap, value);
        let value = self.check(value)?;
        self.machine.pack_canonically(value, &mut bytes).map(|()| bytes)
    }

    /// The same for a value of `up_to`, whose objects must be equal just when their fields are.
    pub fn canonical_member(&mut self, value: Value, mut bytes: Vec<u8>) -> Result<Vec<u8>, Halt> {
        let value = match self.holds_nature(value, Nature::OWN_EQUALITY) {
            true => Err(Fault::unsupported("an object with its own `__eq__` in the value of up_to")
                .help("give up_to a tuple of its fields")),
            false => frozen(&mut self.machine.heap, value),
        };
        let value = self.check(value)?;
        self.machine.pack_canonically(value, &mut bytes).map(|()| bytes)
    }

    /// Sorts rows by their results. Where those are equal, `merge` says whether it took the later into the first.
    pub fn sorted_rows<T>(
        &mut self,
        rows: impl IntoIterator<Item = (Packed, T)>,
        mut merge: impl FnMut(&mut T, &T) -> bool,
    ) -> Result<Vec<(Packed, T)>, Halt> {
        let rows = rows.into_iter().map(|(packed, rest)| Ok((self.comparable(&packed)?, packed, rest)));
        let mut rows = rows.collect::<Result<Vec<_>, Halt>>()?;
        let rank = |a, b| ops::rank(&self.machine.heap, a, b);
        // Among equal results the bytes decide, so that the order of arrival does not.
        rows.sort_by(|a, b| rank(a.0, b.0).then_with(|| a.1.cmp(&b.1)));
        rows.dedup_by(|later, first| rank(later.0, first.0).is_eq() && merge(&mut first.2, &later.2));
        if self.machine.heap.usage.has_hooks {
            let mut different = Vec::from_iter(rows.iter().map(|row| (row.0, &row.1)));
            different.dedup_by(|later, first| rank(later.0, first.0).is_eq());
            self.check_equality(&different)?;
        }
        Ok(rows.into_iter().map(|(_, packed, rest)| (packed, rest)).collect())
    }

    pub fn sorted_results(
        &mut self,
        results: impl IntoIterator<Item = Packed>,
        repeats: Repeats,
    ) -> Result<Vec<Packed>, Halt> {
        let rows = results.into_iter().map(|result| (result, ()));
        let rows = self.sorted_rows(rows, |(), ()| repeats == Repeats::Drop)?;
        Ok(rows.into_iter().map(|(result, ())| result).collect())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repeats {
    Keep,
    Drop,
}
