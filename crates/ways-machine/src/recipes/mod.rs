//! Goes from key to key without the interpreter, for states that differ only in their integers.
//!
//! All the staircase's keys look alike: a list of twelve numbers and a turn. So one of them is run with
//! [`marks`] in place of its numbers, and what becomes of the marks is written down as a [`recipe`]:
//!
//! ```text
//! option 3:  if not rows[3] < 9, drop;  if not rows[3] < rows[2], drop;  the same key with rows[3] + 1, turn + 1
//! ```
//!
//! Any key of that shape can then follow the recipe, at the cost of a few integer operations. Where it comes to
//! a branch that no run has taken yet, it is run with marks too, and the recipe grows.
//!
//! A recipe must give just the key that the interpreter would. So the marked run *is* the interpreter's, but for
//! the few [`rules`] that know marks, and before any other instruction can see a mark, the recipe is made to
//! depend on its exact value. Each new branch is also checked against a plain run. Ways, errors and nested
//! questions are always left to the interpreter.
//!
//! The same marked runs show that endlessly many states have one future: see [`slopes`].

#[cfg(feature = "jit")]
mod compiled;
mod containers;
mod marks;
mod recipe;
mod recorder;
mod rules;
mod slopes;

use hashbrown::HashMap;
use ways_runtime::iterate::Odds;

use crate::keys::Codec;
use crate::machine::{Checkpoint, Machine};
use marks::KeyPattern;
use recipe::Recipe;
use recorder::Recorder;

pub use slopes::{MOST_DIRECTIONS, Point, Slope, SlopedStep, Sloper};

/// What a state, and an option that a recipe takes, each add to the credit, and what it costs to record.
/// Recording stops while there is none, so it never takes much of the time.
const EARNED_BY_STATE: i64 = 1;
const EARNED_BY_SHORTCUT: i64 = 2;
const COST_OF_RECORDING: i64 = 64;
const FIRST_CREDIT: i64 = 256 * COST_OF_RECORDING;
const MOST_CREDIT: i64 = 16 * FIRST_CREDIT;
/// How many ways of placing the integers are tried for keys of one length.
const MOST_MASKS: usize = 24;
const LONGEST_KEY: usize = 1024;

/// What one option of a state comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecipeStep {
    Dropped,
    /// The run stops at the key that was written, with this change to the running total.
    Arrived {
        keeps: bool,
        by: i64,
    },
    /// The interpreter has to find out.
    Unknown,
}

/// The bits of a key that are not its integers, and the recipes by what those bits are.
type Mask = (Box<[u8]>, HashMap<Box<[u8]>, usize>);

/// The recipes that one thread has recorded in one walk.
pub struct Recipes {
    recipes: Vec<(KeyPattern, Recipe)>,
    #[cfg(feature = "jit")]
    shortcuts: Vec<compiled::Shortcut>,
    /// By the length of key.
    masks: Vec<Vec<Mask>>,
    current: usize,
    masked: Vec<u8>,
    credit: i64,
    /// The memory that is left for recipes.
    room: usize,
}

impl Recipes {
    pub fn new(room: usize) -> Recipes {
        let (recipes, masks, current, masked) = Default::default();
        Recipes {
            recipes,
            #[cfg(feature = "jit")]
            shortcuts: Vec::new(),
            masks,
            current,
            masked,
            credit: FIRST_CREDIT,
            room,
        }
    }

    /// Gets ready for the options of a state. Gives the number of its recipe, and how many options it has.
    #[inline]
    pub fn enter(
        &mut self,
        machine: &mut Machine<'_>,
        codec: &Codec,
        base: &Checkpoint,
        key: &[u8],
    ) -> Option<(usize, usize)> {
        self.credit = MOST_CREDIT.min(self.credit + EARNED_BY_STATE);
        if !self.recipes.get(self.current).is_some_and(|(shape, _)| shape.fits(key)) {
            self.current =
                self.find(key).or_else(|| self.add(&mut Recorder { machine, codec, base, key }))?;
        }
        self.recipes[self.current].0.options.map(|options| (self.current, options))
    }

    /// For `chance`, the odds of the current state's options.
    pub fn odds(&self) -> Option<&Odds> {
        self.recipes[self.current].0.odds.as_ref()
    }

    /// Takes the next option of the current state, whose key is given again. May leave the machine in any state.
    #[inline]
    pub fn take(
        &mut self,
        (machine, codec, base): (&mut Machine<'_>, &Codec, &Checkpoint),
        key: &[u8],
        option: usize,
        out: &mut Vec<u8>,
    ) -> RecipeStep {
        let (shape, recipe) = &mut self.recipes[self.current];
        if option == 0 {
            shape.read(key, &mut recipe.values);
        }
        let shortcut = match recipe.follow(option, key, out) {
            Some(shortcut) => shortcut,
            None => self.record(&mut Recorder { machine, codec, base, key }, option, out),
        };
        self.credit += if shortcut == RecipeStep::Unknown { 0 } else { EARNED_BY_SHORTCUT };
        shortcut
    }

    fn find(&mut self, key: &[u8]) -> Option<usize> {
        let masks = self.masks.get_mut(key.len())?;
        let (place, recipe) = masks.iter().enumerate().find_map(|(place, (mask, recipes))| {
            self.masked.clear();
            self.masked.extend(key.iter().zip(mask).map(|(byte, mask)| byte & mask));
            let recipe = *recipes.get(&self.masked[..])?;
            self.recipes[recipe].0.fits(key).then_some((place, recipe))
        })?;
        masks.swap(place, place.saturating_sub(1));
        Some(recipe)
    }

    fn may_record(&mut self) -> bool {
        let may = self.credit > 0 && self.room > 0;
        self.credit -= if may { COST_OF_RECORDING } else { 0 };
        may
    }

    #[cold]
    fn add(&mut self, recorder: &mut Recorder<'_, '_>) -> Option<usize> {
        let length = recorder.key.len();
        if length > LONGEST_KEY || !self.may_record() {
            return None;
        }
        let shape = recorder.shape()?;
        self.masks.resize_with(self.masks.len().max(length + 1), Vec::new);
        let masks = &mut self.masks[length];
        let place = masks.iter().position(|(mask, _)| *mask == shape.mask).unwrap_or(masks.len());
        if place == masks.len() && place < MOST_MASKS {
            masks.push((shape.mask.clone(), HashMap::new()));
        }
        masks.get_mut(place)?.1.insert(shape.pattern.clone(), self.recipes.len());
        self.room = self.room.saturating_sub(1024 + 32 * (length + shape.options.unwrap_or(0)));
        let recipe = Recipe::new(shape.holes.len(), shape.options.unwrap_or(0));
        self.recipes.push((shape, recipe));
        Some(self.recipes.len() - 1)
    }

    #[cold]
    fn record(&mut self, recorder: &mut Recorder<'_, '_>, option: usize, out: &mut Vec<u8>) -> RecipeStep {
        if !self.may_record() {
            return RecipeStep::Unknown;
        }
        let (shape, recipe) = &mut self.recipes[self.current];
        let bytes = recorder.record(shape, recipe, option);
        self.room = self.room.saturating_sub(bytes);
        recipe.follow(option, recorder.key, out).unwrap_or(RecipeStep::Unknown)
    }
}
