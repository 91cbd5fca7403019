//! One option of a pick, drawn with the heap's dice: the step of an estimate's runs.

use smallvec::SmallVec;
use ways_math::Integer;
use ways_math::ops::UnsignedAbs;
use ways_math::selections::{Scheme, Selection};

use super::{Options, Outline, collect};
use crate::library::random::totals;
use crate::{Dice, Fault, Heap, Kind, Outcome, Value};

/// The most selections among which one is found by stepping.
const MOST_STEPS: u64 = 1 << 20;

/// The option that `chance(iterable, weights)` takes. Weights need not be exact here.
#[inline]
pub fn draw_by_chance(heap: &mut Heap, iterable: Value, weights: Value) -> Outcome {
    if weights.some().is_none() && !iterable.is(Kind::Dict) {
        if let Ok(options) = Options::of(heap, iterable)
            && let Some(option) = options.draw(heap)?
        {
            return Ok(option);
        }
    } else {
        let (items, weights) = match weights.some() {
            Some(weights) => (collect(heap, iterable)?, collect(heap, weights)?),
            None => heap.table_entries(iterable).unzip(),
        };
        if items.len() != weights.len() {
            return Err(Fault::value_error("chance needs a weight for each option"));
        } else if !items.is_empty() {
            let totals = totals(heap, &weights, false)?;
            return Ok(items[heap.dice.weighted(&totals)]);
        }
    }
    // It has the words for what is wrong.
    Options::with_odds(heap, iterable, weights)
        .and(Err(Fault::value_error("this `chance` has nothing to draw")))
}

impl Options {
    /// An even draw, unless there are no options.
    #[inline]
    pub fn draw(mut self, heap: &mut Heap) -> Outcome<Option<Value>> {
        let total = self.total();
        if total == Some(0) {
            return Ok(None);
        } else if (total.is_none() || self.skips_by_stepping())
            && let Some(option) = self.draw_in_parts(heap)
        {
            return Ok(Some(option));
        }
        let total =
            total.filter(|&total| total <= MOST_STEPS || !self.skips_by_stepping()).ok_or_else(|| {
                Fault::unsupported("`--estimate` of a pick among so many partitions or groupings")
                    .help("pick one part at a time")
            })?;
        self.skip(heap.dice.below(total));
        Ok(self.next(heap))
    }

    fn draw_in_parts(&self, heap: &mut Heap) -> Option<Value> {
        match self.outline() {
            Outline::Numbers { first, step, count } => {
                let place = Integer::from(heap.dice.below_any(&count.unsigned_abs()));
                Some(heap.integer(&(first + step * place)))
            }
            Outline::Selection { selection, state, .. } => {
                let positions = positions(&mut heap.dice, selection, &state)?;
                self.spell(heap, &positions)
            }
            Outline::Other => None,
        }
    }
}

type Positions = SmallVec<[usize; 16]>;

/// Where in the pool the items of an even draw are. `first` is the state of the first selection.
fn positions(
    dice: &mut Dice,
    Selection { scheme, size, length }: Selection,
    first: &[usize],
) -> Option<Positions> {
    let mut some_of = |size: usize, length: usize, is_sorted: bool| {
        let mut left: Vec<usize> = (0..size).collect();
        let mut taken: Positions = (0..length).map(|_| left.swap_remove(dice.index(left.len()))).collect();
        if is_sorted {
            taken.sort_unstable();
        }
        taken
    };
    Some(match (scheme, length) {
        (Scheme::Permutations, Some(length)) => some_of(size, length, false),
        (Scheme::Combinations | Scheme::Subsets, Some(length)) => some_of(size, length, true),
        // Stars and bars.
        (Scheme::CombinationsWithReplacement, Some(length)) => {
            let stars = some_of((size + length).saturating_sub(1), length, true);
            stars.into_iter().enumerate().map(|(before, place)| place - before).collect()
        }
        (Scheme::Arrangements, _) => {
            some_of(size, size, false).into_iter().map(|place| first[place]).collect()
        }
        (Scheme::Subsets, None) => (0..size).filter(|_| dice.index(2) == 1).collect(),
        (Scheme::Product, Some(length)) => {
            let factors = first[length..2 * length].iter().zip(&first[2 * length..]);
            factors.map(|(start, end)| start + dice.index(end - start)).collect()
        }
        _ => return None,
    })
}
