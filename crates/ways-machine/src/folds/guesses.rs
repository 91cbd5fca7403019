//! Serves a reader that needs a value which is known only when the row is complete.
//!
//! ```python
//! require(n % sum(digits(n)) == 0)
//! ```
//!
//! The remainder has a reader for each sum. Side by side they would be too many, so the puzzle is walked once for
//! each. Such a **strand** guesses the reader's input, and keeps only the runs that bear the guess out. A first walk
//! finds the inputs.
//!
//! A loop may only ask whether the value equals one number or another. All other values then share one reader, which is
//! given a **blank** that equals nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use ways_compile::bytecode::Op;
use ways_math::trial;
use ways_runtime::Value;
use ways_runtime::ops::CompareOp;

use super::Tried;
use super::plan::FoldLesson;
use super::readers::locked;
use crate::keys::{Codec, Need, Policy, Slot};
use crate::machine::Run;
use crate::{Halt, Machine, StepError};

/// More strands than this are likely to be one for each run.
const MOST_STRANDS: usize = 1 << 13;
const MOST_VALUES: usize = 1 << 20;
/// A count with a cap up to this is best kept in the states.
const LOW_CAP: i32 = 16;

/// A part of the runs. Each is in just one, apart from the survey.
#[derive(Clone, Default, PartialEq, Eq)]
pub enum Strand {
    /// It finds the other strands. Without a blank, it is also that of the runs which never ask the guessed site.
    #[default]
    Survey,
    /// The runs that never ask, or ask with a value for which the blank will do.
    Blank,
    /// Those that ask with this input.
    Asking(Arc<[u8]>),
}

#[derive(Default)]
pub(super) struct Guesses {
    /// The inputs that the survey has met, each with the value for which there is a blank.
    inputs: Mutex<BTreeMap<Arc<[u8]>, Option<i64>>>,
    /// The numbers with which the blank has been compared.
    compared: Mutex<BTreeSet<i64>>,
}

impl Policy {
    /// The same, for a question that is walked by layers and whose strands can be added up.
    pub fn with_guesses(mut self) -> Policy {
        self.plan.may_guess = true;
        self
    }

    pub(crate) fn forbid_guesses(&mut self) {
        self.give_up_pools();
        (self.plan.may_guess, self.plan.guessed) = (false, None);
        self.keep_late_total();
    }

    pub fn guesses(&self) -> bool {
        self.plan.is_active() && self.plan.guessed.is_some()
    }

    pub fn has_blank(&self) -> bool {
        self.plan.guessed.is_some_and(|site| self.plan.sites[site].blank.is_some())
    }

    /// Has a site that needs too many readers get one in each strand, if it can.
    pub(super) fn guess_at(&mut self, index: usize) -> bool {
        let (plan, site) = (&self.plan, &self.plan.sites[index]);
        let may_guess = plan.may_guess && plan.guessed.is_none() && site.may_be_guessed;
        if may_guess {
            self.plan.guessed = Some(index);
            let site = &mut self.plan.sites[index];
            site.blank = if let [only] = site.varying[..] { Some(only) } else { None };
            site.inputs.truncate(usize::from(site.blank.is_none()));
        }
        may_guess
    }

    /// The blank will not do, or else the strands will not.
    pub(super) fn guess_less(&mut self) {
        let Some(site) = self.plan.guessed.map(|site| &mut self.plan.sites[site]) else { return };
        if site.blank.take().is_some() {
            site.inputs.clear();
        } else {
            (site.may_be_guessed, self.plan.guessed) = (false, None);
        }
    }

    /// A reader's total that the run looks at only after its last pick. The states carry it as they would a result.
    pub fn late_total(&self) -> Option<Slot> {
        self.plan.late.filter(|_| self.plan.is_active() || self.has_alike_picks() || self.carries_ranges())
    }

    /// Says whether a slot that was to have this need becomes the late total instead.
    pub(crate) fn tries_late(&mut self, slot: Slot, need: Need) -> bool {
        let is_dear = need == Need::All || need.cap().is_some_and(|cap| cap > LOW_CAP);
        let has_rival = self.needs.iter().any(|(&other, (need, _))| other != slot && need.carries_total());
        let plan = &mut self.plan;
        let tries = is_dear
            && !has_rival
            && plan.may_guess
            && slot.context() != 0
            && !plan.families.contains(&slot)
            && !plan.were_late.contains(&slot);
        if tries {
            plan.late = Some(slot);
            plan.were_late.push(slot);
        }
        tries
    }

    /// The same for a result's total that only a few steps may read. Alike picks make states too dear to multiply.
    pub(crate) fn tries_to_stay_total(&mut self, slot: Slot) -> bool {
        let tries = self.has_alike_picks() && !self.is_for_game() && !self.plan.were_late.contains(&slot);
        if tries {
            self.plan.late = Some(slot);
            self.plan.were_late.push(slot);
        }
        tries
    }

    /// Puts the late total back into the states.
    pub(crate) fn keep_late_total(&mut self) {
        self.plan.late.take().into_iter().for_each(|slot| _ = self.needs.remove(&slot));
    }
}

impl Codec {
    /// The strands that the survey has shown to have runs.
    pub fn strands(&self, machine: &Machine<'_>) -> Vec<Strand> {
        let guesses = &machine.folds().shared.guesses;
        let (mut inputs, compared) = (locked(&guesses.inputs), locked(&guesses.compared));
        inputs.retain(|_, value| value.is_none_or(|value| compared.contains(&value)));
        let blank = self.policy.has_blank().then_some(Strand::Blank);
        blank.into_iter().chain(inputs.keys().cloned().map(Strand::Asking)).collect()
    }

    /// Keys that were written before are of no use after this.
    pub fn enter_strand(&self, machine: &mut Machine<'_>, strand: Strand) {
        let (plan, folds) = (&self.policy.plan, machine.folds_mut());
        let family = plan.guessed.map(|site| plan.families[plan.sites[site].place.family]);
        folds.memo.forget_strand(family.is_some_and(|family| family.context() != 0));
        folds.strand = strand;
    }
}

impl Machine<'_> {
    /// For the guessed site: the input of its one reader, if it has one in this strand.
    pub(super) fn guessed_input(&self, site: usize) -> Option<Option<Arc<[u8]>>> {
        let plan = &self.policy().plan;
        (plan.guessed == Some(site)).then(|| match &self.folds().strand {
            Strand::Asking(input) => Some(input.clone()),
            _ => plan.sites[site]
                .inputs
                .first()
                .filter(|_| self.policy().has_blank())
                .map(|input| input[..].into()),
        })
    }

    /// Whether the guessed site's reader was given a blank.
    pub(super) fn reads_with_blank(&self) -> bool {
        self.policy().has_blank() && !matches!(self.folds().strand, Strand::Asking(_))
    }

    /// Drops a run that belongs to another strand. `value` is the one for which there is a blank.
    pub(super) fn check_guess(&mut self, input: &[u8], value: Option<i64>) -> Result<(), StepError> {
        let (guesses, has_asked) = (&self.folds().shared.guesses, self.run.flags & Run::BORE_OUT != 0);
        let (belongs, has_home) = match &self.folds().strand {
            _ if self.is_reading() => (false, false),
            Strand::Asking(guess) => (**guess == *input, !has_asked),
            Strand::Blank => {
                let is_special = value.is_none_or(|value| locked(&guesses.compared).contains(&value));
                (!is_special, !has_asked && (!is_special || locked(&guesses.inputs).contains_key(input)))
            }
            Strand::Survey => {
                let mut inputs = locked(&guesses.inputs);
                if !self.folds().is_past_a_clue && !inputs.contains_key(input) {
                    inputs.insert(input.into(), value);
                }
                (false, inputs.len() <= if value.is_some() { MOST_VALUES } else { MOST_STRANDS })
            }
        };
        if !belongs {
            return Err(if has_home { StepError::Dropped } else { Halt::from(FoldLesson::NoGuess).into() });
        }
        trial::reach(if value.is_some() { "a guess with a blank" } else { "a guess" });
        self.run.flags |= Run::BORE_OUT;
        Ok(())
    }

    /// Whether a run that has finished is a way of the present strand.
    #[inline]
    pub fn is_in_strand(&self) -> bool {
        let is_asking =
            self.forgetting.folds.as_ref().is_some_and(|folds| matches!(folds.strand, Strand::Asking(_)));
        !is_asking || self.run.flags & Run::BORE_OUT != 0
    }

    pub(super) fn step_on_blank(&mut self, op: Op, blank: Value, operands: &[Value]) -> Tried {
        match (op, operands.iter().find(|&&operand| operand != blank)) {
            (
                Op::Compare { op: test @ (CompareOp::Equal | CompareOp::NotEqual), .. }
                | Op::JumpIfCompare { op: test @ (CompareOp::Equal | CompareOp::NotEqual), .. },
                Some(&other),
            ) if let Some(other) = self.needed(other)?.as_small_or_bool() => {
                locked(&self.folds().shared.guesses.compared).insert(other);
                Ok(self.conclude(op, test == CompareOp::NotEqual))
            }
            _ => Err(Halt::from(FoldLesson::NoGuess).into()),
        }
    }
}
