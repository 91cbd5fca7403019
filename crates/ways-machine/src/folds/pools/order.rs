//! Shows that a reader of a scrambled row gives the same in any order.
//!
//! A reader is an automaton. If any two items lead from each of its states to the same one either way round, then so do
//! any two orders of a row. That is tried for each state that the pool's items can reach. It finds out `dice[0]`, and also
//! a sum of floats, a tie between `1` and `True`, or an error that an early exit would hide.
//!
//! An item on trial is a run with a negative count: one item of a face that has so many. A view whose order is known
//! fails on it, so no reader gets by that holds the scrambled row against the sorted one.

use hashbrown::{HashMap, HashSet};
use ways_math::trial::{self, Threshold};
use ways_runtime::{Value, iterate};

use super::runs::Part;
use super::{Source, pool};
use crate::folds::forms::root;
use crate::folds::plan::{Amendment, Sight};
use crate::folds::readers::status;
use crate::folds::reading::Event;
use crate::{Machine, StepError};

/// For one reader: how many steps may be made, and how many pairs of items tried.
const MOST_STEPS: Threshold<usize> = Threshold { usual: 1 << 16, on_trial: 1 << 10 };
const MOST_PAIRS: usize = 1 << 24;
/// So many items in a row show which of a reader's own lists grow, and so are to be folded.
const FIRST_LOOK: usize = 6;

/// Where some items lead: a state, whether the running total is kept, and what is added to it.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Effect(u32, bool, i128);

impl Effect {
    fn then(self, Effect(to, keeps, by): Effect) -> Effect {
        Effect(to, self.1 && keeps, if keeps { self.2 + by } else { by })
    }
}

struct Trial {
    site: usize,
    /// The items, each with how many of the pool's it stands for.
    items: Vec<(Value, usize)>,
    steps: HashMap<u32, Vec<Option<Effect>>>,
    steps_made: usize,
}

impl Machine<'_> {
    /// A reader that starts on a scrambled row has to be tried first.
    pub(in crate::folds) fn note_scrambled(&self, part: Part) -> Result<(), StepError> {
        let (site, sight) = self.site_and_sight();
        match sight.scrambled {
            None => Err(Amendment::Sees(site, Sight { scrambled: Some(part), ..sight.clone() }).into()),
            // The order of the items and that of the faces are not the same unknown.
            Some(known) if known != part => Err(Amendment::Retreat(site).into()),
            Some(_) => Ok(()),
        }
    }

    /// The same, for one that asks how many items show the newest face.
    pub(super) fn note_lookup(&self) -> Result<(), StepError> {
        let (site, sight) = self.site_and_sight();
        if sight.scrambled.is_some() && !sight.looks_up {
            return Err(Amendment::Sees(site, Sight { looks_up: true, ..sight.clone() }).into());
        }
        Ok(())
    }

    /// Tries the readers of a root with no items, to which this pool is about to be dealt.
    pub(super) fn check_order_blind(&mut self, root: Value, pool: Value) -> Result<(), StepError> {
        let shared = self.folds().shared.clone();
        for (reader, &(site, _)) in
            shared.readers[self.heap.field(root, root::FAMILY).as_size()].iter().enumerate()
        {
            let sight = &shared.codec.policy.plan.sites[site].sight;
            let Some(part) = sight.scrambled else { continue };
            let (start, mut name) =
                (self.heap.field(root, root::STATES + reader).as_size() as u32, Vec::new());
            for field in [pool::FACES, pool::SHARES, pool::COUNT, pool::SOURCE] {
                self.pack(self.heap.field(pool, field), &mut name)?;
            }
            let known = (start, name);
            if shared.state(start)[0] == status::WAITS && !self.folds().memo.order_blind.contains(&known) {
                let items =
                    self.items_on_trial(pool, part, sight.looks_up)?.ok_or(Amendment::Retreat(site))?;
                let mut trial = Trial { site, items, steps: HashMap::new(), steps_made: 0 };
                self.try_all_pairs(&mut trial, start, self.heap.field(pool, pool::COUNT).as_size())?;
                self.folds_mut().memo.order_blind.insert(known);
                trial::reach("a reader that does not mind the order");
            }
        }
        Ok(())
    }

    /// All that the reader could tell apart. `None` if they are too many.
    fn items_on_trial(
        &mut self,
        pool: Value,
        part: Part,
        looks_up: bool,
    ) -> Result<Option<Vec<(Value, usize)>>, StepError> {
        if !matches!(self.source_of_pool(pool), Source::Dice | Source::Urn) {
            return Ok(None);
        }
        let faces = self.heap.field(pool, pool::FACES);
        let mut faces = match self.runs_of_pool(pool).falls {
            Some(_) => iterate::collect(&mut self.heap, faces)?,
            None => vec![Value::NONE],
        };
        faces.truncate(if part == Part::Counts && !looks_up { 1 } else { faces.len() });
        let sees_counts = looks_up || matches!(part, Part::Counts | Part::Pairs);
        let most = if sees_counts { self.heap.field(pool, pool::COUNT).as_size() } else { 1 };
        if faces.len() * most > MOST_PAIRS.isqrt() {
            return Ok(None);
        }
        let mut items = Vec::new();
        for (count, &face) in (1..=most).flat_map(|count| faces.iter().map(move |face| (count, face))) {
            let run = self.heap.tuple(&[face, Value::small(-(count as i64))]);
            items.push((run, if part == Part::Items { 1 } else { count }));
        }
        Ok(Some(items))
    }

    fn try_all_pairs(&mut self, trial: &mut Trial, start: u32, length: usize) -> Result<(), StepError> {
        let mut state = start;
        for _ in 0..length.min(FIRST_LOOK) {
            state = self.effect_on_trial(trial, state, 0)?.0;
        }
        // By the fewest items that lead to them.
        let (mut waiting, mut tried, mut pairs) = (vec![Vec::new(); length + 1], HashSet::new(), 0);
        waiting[0].push(start);
        for used in 0..length {
            for state in std::mem::take(&mut waiting[used]).into_iter().filter(|&state| tried.insert(state)) {
                let fitting = |room: usize| trial.items.partition_point(|&(_, size)| size <= room);
                let partners = Vec::from_iter(
                    (0..fitting(length - used)).map(|a| fitting(length - used - trial.items[a].1).min(a)),
                );
                for (a, partners) in partners.into_iter().enumerate() {
                    let first = self.effect_on_trial(trial, state, a)?;
                    waiting[used + trial.items[a].1].push(first.0);
                    for b in 0..partners {
                        let other = self.effect_on_trial(trial, state, b)?;
                        let one_way = first.then(self.effect_on_trial(trial, first.0, b)?);
                        pairs += 1;
                        if one_way != other.then(self.effect_on_trial(trial, other.0, a)?)
                            || pairs > MOST_PAIRS
                        {
                            return Err(Amendment::Retreat(trial.site).into());
                        }
                    }
                }
            }
        }
        self.work += pairs as u64 / 8;
        Ok(())
    }

    fn effect_on_trial(&mut self, trial: &mut Trial, from: u32, item: usize) -> Result<Effect, StepError> {
        let known = &mut trial.steps.entry(from).or_insert_with(|| vec![None; trial.items.len()])[item];
        if let Some(effect) = *known {
            return Ok(effect);
        }
        let state = self.folds().shared.state(from);
        if state[0] != status::WAITS {
            return Ok(*known.insert(Effect(from, from & 1 == 1, 0)));
        }
        let written = self.read(trial.site, &state[2..], Event::Item(trial.items[item].0))?;
        let has_failed = matches!(written.0[0], status::FAILED | status::STUCK);
        let step = self.transition(written);
        trial.steps_made += 1;
        self.folds_mut().memo.steps_made += 1;
        let by = step
            .by
            .ok()
            .and_then(Value::as_small)
            .filter(|_| !has_failed && trial.steps_made <= MOST_STEPS.get());
        Ok(*known.insert(Effect(step.to, step.keeps, by.ok_or(Amendment::Retreat(trial.site))?.into())))
    }
}
