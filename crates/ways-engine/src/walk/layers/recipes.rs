//! Takes a state's options by [`Recipes`] where that pays, and says which are left for the interpreter.

use std::ops::Range;
use std::sync::atomic::Ordering;

use ways_machine::Halt;
use ways_machine::recipes::{RecipeStep, Recipes};
use ways_math::trial::{self, Threshold};

use crate::answers::Method;
use crate::numbers::{Amount, Weight};
use crate::walk::Origin;
use crate::worker::{AttemptError, Change, Worker, weight_of_option};

/// Over how many states the recipes are judged. A walk with fewer has no need of them.
const TRIAL: Threshold<usize> = Threshold { usual: 512, on_trial: 8 };
const LONGEST_REST: usize = 32 * TRIAL.usual;

#[derive(Default)]
pub struct RecipeRunner {
    recipes: Option<Recipes>,
    /// For each recipe, the factor of each option of a `chance`.
    factors: Vec<Vec<Weight>>,
    key: Vec<u8>,
    /// The options of the last state that had no recipe.
    pub left: Vec<Range<u64>>,
    /// How many states it has seen, when its next trial begins, and how long its last rest was.
    states: usize,
    trial_from: usize,
    rest: usize,
    /// In this trial, how many states it has been of use for.
    helped: usize,
}

impl RecipeRunner {
    /// Calls `arrive` for each option that leads to a state. Says whether it took on the state at all.
    #[inline]
    pub fn expand(
        &mut self,
        worker: &mut Worker<'_>,
        origin: &Origin<'_>,
        key: &[u8],
        mut arrive: impl FnMut(&[u8], Option<&Weight>, &Change) -> Result<(), AttemptError>,
    ) -> Result<bool, AttemptError> {
        if origin.codec.policy().has_alike_picks() {
            return Ok(false);
        }
        // Where the walk is asked for by name, even the smallest one puts the recipes to the test.
        if self.states == self.trial_from + TRIAL.get()
            || self.states == 0 && worker.method == Some(Method::Walk)
        {
            self.judge(worker)?;
        }
        self.states += 1;
        let is_due = self.states > self.trial_from && worker.machine.work <= worker.machine.most_work;
        let Some(recipes) = self.recipes.as_mut().filter(|_| is_due) else { return Ok(false) };
        let Some((recipe, options)) = recipes.enter(&mut worker.machine, origin.codec, &origin.base, key)
        else {
            return Ok(false);
        };
        if let Some(odds) = recipes.odds().filter(|_| self.factors.get(recipe).is_none_or(Vec::is_empty)) {
            self.factors.resize_with(self.factors.len().max(recipe + 1), Vec::new);
            self.factors[recipe] = (0..options).map(|option| weight_of_option(odds, option)).collect();
        }
        let (factors, mut taken) = (self.factors.get(recipe).map_or(&[][..], Vec::as_slice), 0);
        self.left.clear();
        #[cfg(feature = "jit")]
        if let Some(arrivals) = recipes.take_all(key, worker.machine.compiling) {
            trial::reach("a compiled step");
            for it in arrivals {
                arrive(
                    it.key,
                    factors.get(it.option),
                    &Change { keeps: it.keeps, by: Amount::Small(it.by) },
                )?;
            }
            taken = options as u64;
        }
        for option in taken as usize..options {
            match recipes.take((&mut worker.machine, origin.codec, &origin.base), key, option, &mut self.key)
            {
                RecipeStep::Dropped => {}
                RecipeStep::Arrived { keeps, by } => {
                    trial::reach("recipes");
                    arrive(&self.key, factors.get(option), &Change { keeps, by: Amount::Small(by) })?
                }
                RecipeStep::Unknown => {
                    match self.left.last_mut() {
                        Some(last) if last.end == option as u64 => last.end += 1,
                        _ => self.left.push(option as u64..option as u64 + 1),
                    }
                    continue;
                }
            }
            taken += 1;
        }
        // The interpreter reads the state again for each stretch that is left.
        self.helped += usize::from(taken >= self.left.len() as u64);
        worker.machine.work += taken;
        worker.notes.picks += taken;
        if worker.machine.work >= worker.next_turn {
            worker.give_steady_turn()?;
        }
        if worker.notes.picks > worker.notes.most_picks { Err(AttemptError::OutOfPicks) } else { Ok(true) }
    }

    /// Goes on if the last trial went well, and otherwise rests for longer than the last time.
    #[cold]
    fn judge(&mut self, worker: &mut Worker<'_>) -> Result<(), Halt> {
        let is_useful = self.recipes.is_none() || 4 * std::mem::take(&mut self.helped) > TRIAL.get();
        self.recipes.get_or_insert_with(|| Recipes::new((worker.memory / 16 / worker.threads).min(64 << 20)));
        self.rest = if is_useful { 0 } else { (2 * self.rest).clamp(TRIAL.get() / 4, LONGEST_REST) };
        self.trial_from = self.states + self.rest;
        // The interpreter, which otherwise looks at these, may hardly run.
        if worker.machine.cancelled.load(Ordering::Relaxed) {
            Err(Halt::Cancelled)
        } else {
            worker.machine.check_wanted()
        }
    }
}
