//! What happens when an instruction needs to know more of a random real number than its run has settled.

use ways_runtime::library::Native;
use ways_runtime::reals::{Doubt, misuse};
use ways_runtime::{Kind, Value};

use crate::machine::{Machine, Step};

impl Machine<'_> {
    /// Has the prelude pick one of the cases. The instruction then runs again, so it must have changed nothing.
    pub(crate) fn settle_doubt(&mut self, doubt: &Doubt) -> Step {
        let frame = self.frame();
        let target = frame.op().in_place_target().map(|target| target.read(self.registers()));
        let mut may_have_changed = target.is_some_and(|target| target.kind().is_mutable());
        frame.op().reads(frame.code, |operand| {
            let value = operand.read(self.registers());
            // `insort` compares first.
            let is_changer =
                |native: &Native| native.facts.changes_first() && !native.name.starts_with("bisect.");
            may_have_changed |=
                value.is(Kind::Iterator) || value.kind() == Kind::Native && is_changer(Native::of(value));
        });
        if may_have_changed {
            return Err(misuse("this way of ordering").into());
        }
        let arguments = [Value::small(doubt.sign.into()), self.heap.tuple(&doubt.values)];
        self.call(self.prelude_function("_settle"), &arguments, &[])
    }
}
