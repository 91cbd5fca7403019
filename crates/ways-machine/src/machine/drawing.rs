//! Where `random` draws a number rather than picks: at the top level, and in the runs of an estimate.

use ways_compile::bytecode::Code;
use ways_runtime::library::Native;

use super::{Machine, Run, Seal, Step};

impl Machine<'_> {
    /// The native that is to be called in place of this code, if there is one.
    #[inline]
    pub(super) fn twin_of(&self, code: &Code, seal: Seal) -> Option<&'static Native> {
        let floor = self.heap.floor();
        // A look for an endless loop must stop at a draw, as it does at a pick.
        let draws =
            floor == 0 || floor == self.heap.dice.floor && seal == Seal::Open && !self.loop_watch.is_looking;
        code.twin.filter(|_| draws)
    }

    /// Calls a twin, whose arguments are on the stack from `base` on.
    pub(super) fn draw(&mut self, twin: &Native, base: usize) -> Step {
        let drawn = twin.call(&mut self.heap, &self.stack[base..]);
        self.stack.truncate(base);
        if twin.name != "_random.seed" {
            self.loop_watch.since = self.work;
            self.run.flags |= Run::CHANCED;
        }
        self.deliver(drawn?);
        Ok(None)
    }
}
