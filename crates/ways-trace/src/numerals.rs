//! A pick from a huge range as one pick for each digit.
//!
//! The number is then a sum of digits times powers of the base, of any size, and `rules/columns.rs` works on it as one
//! does on paper. A range is cut into **blocks** such as `37***` or `[1-9]****`, which are cases of their own. Their
//! digits are free of each other, so a scan can take them in any order.

use hashbrown::{HashMap, HashSet};
use ways_math::Integer;
use ways_math::exact::{bit_length, floor_divide};
use ways_math::trial::{self, Threshold};
use ways_network::{Bounds, Id};
use ways_runtime::Value;
use ways_runtime::ops::CompareOp;

use super::choices::Decoding;
use super::integers::Form;
use super::logic::Truth;
use super::opaque::cone;
use super::ragged::Entry;
use super::{Traced, Tracer};

/// A number with fewer values than this is best left as one unknown.
pub(super) const WIDE: Threshold<u64> = Threshold { usual: 1 << 20, on_trial: 64 };
pub(super) const MOST_BITS: usize = 3400;

#[derive(Default)]
pub(super) struct Numerals {
    /// The base in which some number has been taken apart.
    pub base: Option<i64>,
    /// The nodes of the wide picks, and what has been divided off them.
    pub wide: HashSet<Id>,
    /// The bases that divisions of those have hinted at.
    pub hints: Vec<i64>,
    /// Whether a wide pick has digits, and so could have a case for each length.
    pub is_any_spelled: bool,
    /// How often a number has been asked whether any of its digits are left.
    pub looks_at_length: usize,
    /// For whether a digit is there: that digit, which is 0 if it is not.
    pub leading: HashMap<Truth, Id>,
    /// The letters of the strings whose length is that of a number.
    pub texts: HashMap<Value, Vec<Entry>>,
}

/// The values that each digit may have, from the last.
type Block = Vec<(i64, i64)>;

pub(super) fn digits_of(number: &Integer, base: i64) -> Vec<i64> {
    let (mut rest, mut digits, base) = (number.clone(), Vec::new(), Integer::from(base));
    while rest > Integer::ZERO {
        let digit;
        (rest, digit) = floor_divide(&rest, &base);
        digits.push(i64::try_from(digit).unwrap_or(0));
    }
    digits
}

/// The blocks that make up the numbers from `least` to `greatest`, the largest first.
fn blocks(least: &Integer, greatest: &Integer, base: i64, have_one_length: bool) -> Vec<Block> {
    let (mut blocks, mut next, end) = (Vec::new(), least.clone(), greatest + Integer::ONE);
    while next < end {
        let digits = digits_of(&next, base);
        let (mut free, mut size) = (0, Integer::ONE);
        let is_zero = |place: usize| digits.get(place).map_or(!have_one_length, |&digit| digit == 0);
        while is_zero(free) && &next + &size * base <= end {
            (free, size) = (free + 1, size * base);
        }
        let first = digits.get(free).copied().unwrap_or(0);
        let steps = i64::try_from((&end - &next) / &size).unwrap_or(base).min(base - first);
        let fixed = digits.iter().skip(free + 1).map(|&digit| (digit, digit));
        blocks.push(
            vec![(0, base - 1); free].into_iter().chain([(first, first + steps - 1)]).chain(fixed).collect(),
        );
        next += size * steps;
    }
    blocks.sort_by_key(|block: &Block| std::cmp::Reverse(block.iter().rposition(|ends| ends.0 < ends.1)));
    blocks
}

impl Tracer<'_, '_, '_> {
    /// The base in which a pick among so many numbers is to be made, if any.
    pub(super) fn base_for(&self, count: &Integer) -> Option<i64> {
        let is_suited = self.is_everywhere() && *count >= WIDE.get().into() && bit_length(count) <= MOST_BITS;
        self.path.habits.base.or((*count > Bounds::LIMIT.into()).then_some(10)).filter(|_| is_suited)
    }

    pub(super) fn pick_digits(
        &mut self,
        [first, step, count]: [Integer; 3],
        base: i64,
    ) -> Traced<(Value, Decoding)> {
        trial::reach("a pick digit by digit");
        let least = if step.is_one() && first >= Integer::ZERO { first.clone() } else { Integer::ZERO };
        let (greatest, minds_lengths) = (&least + count - Integer::ONE, self.path.habits.minds_lengths);
        // To leave out a few small numbers takes one clue, and would take a block for each length.
        let start = if least < base.into() && !minds_lengths { Integer::ZERO } else { least.clone() };
        let mut blocks = blocks(&start, &greatest, base, minds_lengths);
        let block = match self.fork(blocks.len())? {
            Some(taken) => blocks.swap_remove(taken),
            None => vec![(0, base - 1); digits_of(&greatest, base).len()],
        };
        let (mut form, mut power) = (Form::default(), Integer::ONE);
        for (least, greatest) in block {
            if least == greatest {
                form.constant += &power * least;
            } else {
                form.terms.push((power.clone(), self.network.pick(least, greatest)?));
            }
            power *= base;
        }
        self.numerals.wide.extend(form.terms.iter().map(|term| term.1));
        (self.numerals.base, self.numerals.is_any_spelled) = (Some(base), true);
        let number = self.int_of_form(&form);
        for (op, end) in [(CompareOp::GreaterOrEqual, &least), (CompareOp::LessOrEqual, &greatest)] {
            let end = self.machine.heap.integer(end);
            self.compare(op, number, end).and_then(|is_inside| self.add_clue(is_inside))?;
        }
        form.constant -= &least;
        let offset = first - &step * least;
        Ok((self.sum([(step, number), (offset, Value::ONE)]), Decoding::Sum(form)))
    }

    pub(super) fn has_wide_pick(&self, form: &Form) -> bool {
        form.terms.iter().any(|(_, id)| self.numerals.wide.contains(id))
    }

    /// Call this where the digits of a number are read. The wide picks in it are then made in that base.
    pub(super) fn mind_base(&mut self, form: &Form, base: i64) -> Traced<()> {
        if self.path.habits.base.is_none() && self.path.is_first() && base <= 36 && self.has_wide_pick(form) {
            return self.learn(|habits| habits.base = Some(base));
        }
        Ok(())
    }

    /// Call this where it matters how many digits a number has. Each length is then a case.
    pub(super) fn mind_lengths(&mut self) -> Traced<()> {
        if !self.path.habits.minds_lengths && self.path.may_learn_to_fork() {
            return self.learn(|habits| habits.minds_lengths = true);
        }
        Ok(())
    }

    /// The same, if these nodes read whether some leading digit is there.
    pub(super) fn mind_lengths_in(&mut self, ids: &[Id]) -> Traced<()> {
        let leading = &self.numerals.leading;
        let between = cone(&self.network, ids, usize::MAX);
        let is_read = |&id: &Id| {
            self.network.node(id).inputs().len() > 1
                && [false, true].iter().any(|&is_opposite| leading.contains_key(&Truth { id, is_opposite }))
        };
        if between.is_some_and(|(_, between)| between.iter().any(is_read)) {
            self.mind_lengths()
        } else {
            Ok(())
        }
    }
}
