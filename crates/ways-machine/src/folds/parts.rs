//! Makes a pick among very many options as a loop of small picks, which `parts.py` has for each kind.
//!
//! Its value is then a row like any other. The choices of such a run are not those of a plain one, so whatever makes
//! a run from the walk's choices has to do so in the same [`Manner`].

use ways_compile::bytecode::PickKind;
use ways_math::Integer;
use ways_math::selections::Scheme;
use ways_math::trial::{self, Threshold};
use ways_runtime::iterate::{Options, Outline, Untouched};
use ways_runtime::{Kind, Value};

use super::numbers::width_of;
use crate::machine::general::Values;
use crate::machine::{Run, Step};
use crate::{Machine, Stop};

/// A pick with fewer options is quicker made at once.
pub const FEWEST_FOR_PARTS: Threshold<u64> = Threshold { usual: 1 << 12, on_trial: 20 };

/// How a run makes its huge picks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Manner {
    /// The base of the digits of numbers, or 0 if no pick is made in parts.
    base: u8,
    is_from_end: bool,
    /// Whether a row whose equal items lie side by side is picked as runs of them.
    is_in_runs: bool,
    /// Whether some picks are put off. No list of choices has this manner.
    has_pools: bool,
}

impl Manner {
    pub const AT_ONCE: Manner = Manner { base: 0, is_from_end: false, is_in_runs: false, has_pools: false };
    pub const IN_PARTS: Manner = Manner { base: 10, ..Manner::AT_ONCE };
    /// No pick has an option with a number from this one on.
    const FIRST_CHOICE: u64 = u64::MAX - 1024;

    /// A digit is never itself picked in parts.
    pub(super) fn of_numbers(base: i64, is_from_end: bool) -> Option<Manner> {
        (2..=16).contains(&base).then_some(Manner { base: base as u8, is_from_end, ..Manner::AT_ONCE })
    }

    pub fn with_runs(self, is_in_runs: bool) -> Manner {
        Manner { is_in_runs, ..self }
    }

    #[inline]
    pub(super) fn with_pools(self, has_pools: bool) -> Manner {
        Manner { has_pools, ..self }
    }

    #[inline]
    pub fn is_in_parts(self) -> bool {
        self.base != 0 || self.has_pools
    }

    pub(super) fn is_from_end(self) -> bool {
        self.is_from_end
    }

    /// A list of choices starts with this, unless its picks are made at once.
    pub fn as_choice(self) -> Option<u64> {
        self.is_in_parts().then(|| {
            Manner::FIRST_CHOICE
                + 4 * u64::from(self.base)
                + 2 * u64::from(self.is_in_runs)
                + u64::from(self.is_from_end)
        })
    }

    pub fn of_choice(choice: u64) -> Option<Manner> {
        let number = choice.checked_sub(Manner::FIRST_CHOICE)?;
        Some(Manner::of_numbers(number as i64 / 4, number & 1 != 0)?.with_runs(number & 2 != 0))
    }
}

impl Machine<'_> {
    pub(crate) fn pick_in_parts(&mut self, kind: PickKind, [options, weights]: [Value; 2]) -> Step {
        if kind == PickKind::Part {
            return Ok(Some(if self.is_doomed() { Stop::Dropped } else { Stop::Pick }));
        } else if self.run.manner.has_pools
            && self.forgetting.folds.is_some()
            && let Some(step) = self.put_off_pick(kind, [options, weights])
        {
            return step;
        }
        let call = match options.kind() {
            _ if self.run.manner.base == 0 || weights != Value::NONE => None,
            Kind::Range => self.number_in_parts(options),
            Kind::Iterator if !self.heap.is_fixed(options) => self.selection_in_parts(options),
            _ => None,
        };
        let Some(mut call) = call else { return Ok(Some(Stop::Pick)) };
        trial::reach("a pick in parts");
        if kind == PickKind::Chance {
            self.note_word(Run::CHANCED)?;
            let whole = Options::with_odds(&mut self.heap, options, weights)?.1.whole;
            call.insert_many(0, [self.prelude_function("_by_chance"), self.heap.integer(&whole.into())]);
        } else {
            self.note_word(Run::CHOSE)?;
            // That uses an iterator up.
            Options::of(&mut self.heap, options)?;
        }
        self.call(call[0], &call[1..], &[])
    }

    /// A function of the prelude and its arguments.
    fn number_in_parts(&mut self, range: Value) -> Option<Values> {
        let options =
            Options::of(&mut self.heap, range).ok().filter(|it| it.are_unlisted(FEWEST_FOR_PARTS.get()))?;
        let Outline::Numbers { first, step, count } = options.outline() else { return None };
        let (Manner { base, is_from_end, .. }, is_plain) =
            (self.run.manner, step == Integer::ONE && first >= Integer::ZERO);
        let least = if is_plain { first.clone() } else { Integer::ZERO };
        let (most, base) = (&least + count - Integer::ONE, i64::from(base));
        let mut call = Values::new();
        if !is_plain {
            call.extend([
                self.prelude_function("_stepped_number"),
                self.heap.integer(&first),
                self.heap.integer(&step),
            ]);
        }
        if is_from_end {
            call.extend([
                self.prelude_function("_number_from_end"),
                self.heap.integer(&least),
                self.heap.integer(&most),
                Value::small(base),
            ]);
        } else {
            let width = width_of(&most, base);
            let above = Integer::from(base).pow(width) - Integer::ONE - most;
            call.extend([
                self.prelude_function("_number_in_parts"),
                self.heap.integer(&least),
                self.heap.integer(&above),
            ]);
            call.extend([Value::small(base), Value::size(width)]);
        }
        Some(call)
    }

    fn selection_in_parts(&mut self, iterator: Value) -> Option<Values> {
        let Untouched { selection, pool, state } = Untouched::of(&self.heap, iterator)?;
        selection
            .count_after(&state[..], 0)
            .is_none_or(|count| count >= FEWEST_FOR_PARTS.get())
            .then_some(())?;
        let (size, length) = (selection.size, selection.length.map_or(Value::NONE, Value::size));
        let is_in_runs = self.run.manner.is_in_runs;
        let has_runs = is_in_runs
            && selection.scheme == Scheme::CombinationsWithReplacement
            && self.are_rising_faces(self.heap.items(pool), true);
        let mut bounds = |starts: &[usize]| {
            let mut bounds: Vec<usize> = starts.iter().copied().chain([size]).collect();
            bounds.sort_unstable();
            bounds.dedup();
            self.heap.tuple(&Vec::from_iter(bounds.into_iter().map(Value::size)))
        };
        let (function, arguments): (_, &[Value]) = match (selection.scheme, selection.length) {
            (Scheme::Product, Some(places)) => {
                ("_product_in_parts", &[pool, length, bounds(&state[..places])])
            }
            (Scheme::Arrangements, _) => ("_arrangement_in_parts", &[pool, bounds(&state[..size])]),
            (Scheme::Permutations, Some(_)) => ("_permutation_in_parts", &[pool, length]),
            (Scheme::Subsets, None) => ("_subset_in_parts", &[pool]),
            (Scheme::Subsets | Scheme::Combinations, Some(_)) => ("_combination_in_parts", &[pool, length]),
            (Scheme::CombinationsWithReplacement, Some(_)) if has_runs => ("_bag_in_runs", &[pool, length]),
            (Scheme::Partitions, _) if is_in_runs => ("_partition_in_runs", &[Value::size(size), length]),
            (Scheme::CombinationsWithReplacement, Some(_)) => ("_bag_in_parts", &[pool, length]),
            (Scheme::Partitions, _) => ("_partition_in_parts", &[Value::size(size), length]),
            (Scheme::Groupings, Some(_)) => ("_groups_item_by_item", &[pool, length]),
            (Scheme::Groupings, None) => ("_groups_one_by_one", &[pool]),
            _ => return None,
        };
        Some([self.prelude_function(function)].iter().chain(arguments).copied().collect())
    }
}
