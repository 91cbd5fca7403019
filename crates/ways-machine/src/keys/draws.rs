//! What `random` adds to a key: its real numbers in a tidy form, and the order of the top level's decks.

use hashbrown::HashSet;
use ways_runtime::reals::misuse;
use ways_runtime::{Kind, Outcome, Value};

use super::codec::{Codec, Shift};
use super::policy::{Lesson, Passing};
use super::writer::{Purpose, Writer, Written};
use crate::folds::FoldLesson;
use crate::machine::{Halt, Machine};

impl Writer<'_, '_> {
    /// A real means nothing apart from the others of its region, so it is written only with its whole run.
    #[cold]
    pub(super) fn note_real(&self, real: Value) -> Written {
        let machine = self.machine;
        match self.purpose {
            Purpose::Result | Purpose::Canonical if machine.heap.is_formula(real) => {
                Err(ways_runtime::open::misuse("a result that holds, or a question inside a run about,")
                    .into())
            }
            _ if !machine.heap.is_real(real) => Ok(()),
            Purpose::Result | Purpose::Canonical => Err(misuse("any question but the `mean` of").into()),
            Purpose::Call => Err(Lesson::Inline(machine.frame().code.id).into()),
            Purpose::State if !machine.is_reading() => {
                machine.forgetting.reals.borrow_mut().push(real);
                Ok(())
            }
            _ => Err(Lesson::Fold(FoldLesson::Unfold).into()),
        }
    }
}

impl Codec {
    /// As [`Codec::write_run`], for a program that uses `random`.
    #[inline(never)]
    pub(super) fn write_with_draws(
        &self,
        machine: &mut Machine<'_>,
        out: &mut Vec<u8>,
    ) -> Result<Shift, Halt> {
        machine.check_for_reals()?;
        machine.forgetting.reals.get_mut().clear();
        let (start, shift) = (out.len(), self.write_run(machine, out)?);
        let mut reals = Vec::new();
        for real in machine.forgetting.reals.take() {
            reals.extend((!reals.contains(&real)).then_some(real));
        }
        if !reals.is_empty() {
            machine.check_no_real_is_seen()?;
            // The run may go on, and use reals that the key leaves out.
            let (outer, before) = (machine.heap.newest_mark(), machine.heap.mark());
            machine.heap.tidy_reals(&reals);
            out.truncate(start);
            let written = self.write_run(machine, out);
            machine.heap.undo(before);
            machine.heap.resume(outer);
            written?;
        }
        for &deck in machine.forgetting.decks.iter().flatten() {
            out.extend_from_slice(bytemuck::cast_slice(machine.heap.items(deck)));
        }
        Ok(shift)
    }
}

impl Machine<'_> {
    #[inline]
    pub(super) fn may_pass_over(&self) -> bool {
        match self.forgetting.passing {
            Passing::Always => true,
            Passing::WithoutReals => !self.heap.dice.has_drawn_real,
            Passing::Never => false,
        }
    }

    /// States that were gone through before the first real may be reached with one too, so the walk starts again.
    #[inline]
    pub(super) fn check_for_reals(&self) -> Result<(), Halt> {
        let is_news = self.forgetting.passing == Passing::WithoutReals && self.heap.dice.has_drawn_real;
        if is_news { Err(Lesson::Reals.into()) } else { Ok(()) }
    }

    /// The top level's lists, among the objects that runs have been seen to change.
    pub(super) fn decks_among(&self, changing: &HashSet<Value>) -> Vec<Value> {
        let is_deck = |it: &Value| it.is(Kind::List) && it.is_in_run_space() && self.caches.is_top_level(*it);
        let mut decks: Vec<Value> = changing.iter().copied().filter(is_deck).collect();
        decks.sort_unstable_by_key(|deck| deck.address());
        decks
    }

    /// The key of a call holds no deck, though the call may read one.
    pub(super) fn check_no_deck_is_left_out(&self) -> Result<(), Halt> {
        let has_deck = self.forgetting.decks.as_ref().is_some_and(|decks| !decks.is_empty());
        if has_deck { Err(Lesson::Inline(self.frame().code.id).into()) } else { Ok(()) }
    }

    /// Puts the decks in the order that a key ends with, and gives the rest of the key.
    #[inline]
    pub(super) fn read_decks<'k>(&mut self, mut key: &'k [u8]) -> Outcome<&'k [u8]> {
        for &deck in self.forgetting.decks.iter().flatten().rev() {
            let (rest, words) = key.split_at(key.len() - size_of_val(self.heap.items(deck)));
            let items: Vec<Value> =
                words.chunks(size_of::<Value>()).map(bytemuck::pod_read_unaligned).collect();
            self.heap.reorder(deck, &items)?;
            key = rest;
        }
        Ok(key)
    }

    /// A real is settled only as far as it is compared, so a player who knows it would be taken to know less.
    fn check_no_real_is_seen(&mut self) -> Result<(), Halt> {
        if self.terms().is_none() {
            return Ok(());
        }
        let fault = ways_runtime::Fault::unsupported("a `decide` while a random real number is still in use");
        Err(self.halt(fault.help("draw a whole number in its place, as by `randint(0, 999)`")))
    }
}
