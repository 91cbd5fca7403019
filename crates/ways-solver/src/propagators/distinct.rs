//! No two of `x + a, y + b, ...` are equal.
//!
//! A fixed value is taken from the others. If there are then just as many values left as open items, each
//! value must be used, so one that only a single item can take goes to that item.

use std::sync::Arc;

use smallvec::SmallVec;
use ways_math::trial::Threshold;
use ways_network::Oracle;

use super::{Automaton, Key, Kind, Propagator, Remainder, Status, Term, hall};
use crate::store::{Event, Interrupt, Step, Store, Var};

/// A variable, and what is added to it.
pub type Shifted = (Var, i64);

/// Values are counted only when they lie within a range of this length.
const WIDEST_COUNTED: i64 = 256;
/// With more values than this for each item, the items seldom fill an interval.
const CROWDED: Threshold<i64> = Threshold { usual: 8, on_trial: 64 };

pub fn distinct(store: &mut Store, items: Vec<Shifted>) -> Arc<dyn Propagator> {
    let (least, greatest) = hull(store, &items);
    let keeps_holes = items.iter().all(|&(var, _)| store.keeps_holes(var));
    let span = greatest - least + 1;
    let wakes_on = if span <= items.len() as i64 + 1 { Event::Shrank } else { Event::Fixed };
    if keeps_holes && span <= 64 {
        let items = items.into_iter().map(|(var, offset)| (var, least - offset)).collect();
        return Arc::new(WithinWord { items, least, span, wakes_on });
    }

    let handled = store.add_cells(items.len().div_ceil(64), 0);
    let is_crowded = span <= CROWDED.get() * items.len() as i64;
    let wakes_on = if is_crowded && wakes_on == Event::Fixed { Event::EndMoved } else { wakes_on };
    Arc::new(Spread { items, handled, keeps_holes, is_crowded, span, wakes_on })
}

fn hull<'i>(store: &Store, items: impl IntoIterator<Item = &'i Shifted>) -> (i64, i64) {
    let ends =
        items.into_iter().map(|&(var, offset)| (store.least(var) + offset, store.greatest(var) + offset));
    ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0, 0))
}

/// Gives each of the `lone` values to the item that has it. An item is a variable and the start of its window.
fn place(store: &mut Store, items: impl Iterator<Item = (Var, i64)>, lone: u64) -> Step {
    for (var, from) in items {
        match store.window(var, from) & lone {
            0 => {}
            bit if bit.is_power_of_two() => store.fix(var, from + i64::from(bit.trailing_zeros()))?,
            _ => return Err(Interrupt::Conflict),
        }
    }
    Ok(())
}

/// The usual case, in which all values fit in one word.
struct WithinWord {
    /// Each variable, and its value that the first bit stands for.
    items: Vec<(Var, i64)>,
    /// The least value of any item.
    least: i64,
    span: i64,
    wakes_on: Event,
}

impl Propagator for WithinWord {
    fn scope(&self) -> Vec<Var> {
        self.items.iter().map(|&(var, _)| var).collect()
    }

    fn wakes_on(&self) -> Event {
        self.wakes_on
    }

    fn narrow(&self, store: &mut Store, _: &mut dyn Oracle) -> Step<Status> {
        let (mut taken, mut clashes, mut once, mut twice, mut open) = (0, 0, 0, 0, 0);
        for &(var, from) in &self.items {
            let bits = store.window(var, from);
            let is_fixed = store.is_fixed(var);
            let (fixed_bits, open_bits) = if is_fixed { (bits, 0) } else { (0, bits) };
            clashes |= taken & fixed_bits;
            taken |= fixed_bits;
            twice |= once & open_bits;
            once |= open_bits;
            open += u32::from(!is_fixed);
        }
        let available = (once & !taken).count_ones();
        if clashes != 0 || available < open {
            return Err(Interrupt::Conflict);
        }
        if once & taken != 0 {
            // Not `is_fixed` as it is now: a variable that comes twice may be fixed on the way.
            let is_open = |&&(var, _): &&(Var, i64)| !store.is_fixed(var);
            let open_items: SmallVec<[&(Var, i64); 32]> = self.items.iter().filter(is_open).collect();
            for &(var, from) in open_items {
                store.remove_window(var, from, taken)?;
            }
        }
        let lone = once & !twice & !taken;
        if twice & !taken == 0 {
            return Ok(Status::Satisfied);
        } else if available == open && lone != 0 {
            place(store, self.items.iter().copied(), lone)?;
        }
        let fixed_more = store.changes.iter().any(|&(_, event)| event == Event::Fixed);
        Ok(if fixed_more { Status::Unsettled } else { Status::Settled })
    }

    fn describe(&self, _: &Store) -> Option<(Kind, i64)> {
        Some((Kind::Distinct, 0))
    }

    fn roles(&self) -> Vec<Term> {
        self.items.iter().map(|&(var, from)| (self.least - from, var)).collect()
    }

    fn remainder(&self) -> Remainder {
        Remainder::Nothing
    }

    fn remainder_bits(&self, _: &Store) -> f32 {
        self.span as f32
    }

    fn automaton(&self, store: &Store, vars: &[Var]) -> Option<Box<dyn Automaton>> {
        let (mut steps, mut later) = (Vec::new(), 0);
        for &var in vars.iter().rev() {
            let mut items = self.items.iter().filter(|item| item.0 == var);
            let (&(_, from), None) = (items.next()?, items.next()) else { return None };
            steps.push((from, later));
            later |= store.window(var, from);
        }
        steps.reverse();
        Some(Box::new(Taken(steps)))
    }
}

/// Remembers the values that are taken and that a later item could want. For each item, it holds the value
/// that the first bit stands for, and the bits of the later items' values.
struct Taken(Vec<(i64, u64)>);

impl Automaton for Taken {
    fn start(&self) -> i64 {
        0
    }

    fn read(&self, taken: i64, position: usize, value: i64) -> Option<i64> {
        let (from, later) = self.0[position];
        let bit = 1 << (value - from);
        (taken & bit == 0).then_some((taken | bit) & later as i64)
    }
}

struct Spread {
    items: Vec<Shifted>,
    /// The first of the cells that say which items' values have been taken from the others.
    handled: usize,
    keeps_holes: bool,
    is_crowded: bool,
    span: i64,
    wakes_on: Event,
}

impl Spread {
    fn count_values(&self, store: &mut Store, open: &[Shifted]) -> Step {
        let (least, greatest) = hull(store, open);
        if greatest - least >= WIDEST_COUNTED {
            return Ok(());
        }
        let (mut available, mut lone) = (0, SmallVec::<[(i64, u64); 4]>::new());
        for from in (least..=greatest).step_by(64) {
            let windows = open.iter().map(|&(var, offset)| store.window(var, from - offset));
            let (once, twice) =
                windows.fold((0, 0), |(once, twice), bits| (once | bits, twice | once & bits));
            available += once.count_ones() as usize;
            lone.push((from, once & !twice));
            store.ticks += open.len() as u64;
            if available > open.len() {
                return Ok(());
            }
        }
        if available < open.len() {
            return Err(Interrupt::Conflict);
        }
        lone.into_iter().try_for_each(|(from, lone)| {
            place(store, open.iter().map(|&(var, offset)| (var, from - offset)), lone)
        })
    }
}

impl Propagator for Spread {
    fn scope(&self) -> Vec<Var> {
        self.items.iter().map(|&(var, _)| var).collect()
    }

    fn wakes_on(&self) -> Event {
        self.wakes_on
    }

    fn is_costly(&self) -> bool {
        true
    }

    fn narrow(&self, store: &mut Store, _: &mut dyn Oracle) -> Step<Status> {
        let mut open = SmallVec::<[Shifted; 64]>::new();
        for (index, &(var, offset)) in self.items.iter().enumerate() {
            let (cell, bit) = (self.handled + index / 64, 1 << (index % 64));
            if !store.is_fixed(var) {
                open.push((var, offset));
            } else if store.cell(cell) & bit == 0 {
                store.set_cell(cell, store.cell(cell) | bit);
                store.ticks += self.items.len() as u64;
                let value = store.least(var) + offset;
                for &(other, offset) in self.items[..index].iter().chain(&self.items[index + 1..]) {
                    store.remove(other, value - offset)?;
                }
            }
        }
        if open.len() <= usize::from(self.keeps_holes) {
            return Ok(Status::Satisfied);
        }
        let (least, greatest) = hull(store, &self.items);
        if self.is_crowded && greatest - least < hall::WIDEST && self.items.len() as i64 <= hall::WIDEST {
            let (mut rest, mut fixed) = (SmallVec::<[Shifted; 64]>::new(), 0);
            for (index, &(var, offset)) in self.items.iter().enumerate() {
                match self.keeps_holes && store.cell(self.handled + index / 64) >> (index % 64) & 1 == 1 {
                    true => fixed |= 1 << (store.least(var) + offset - least),
                    false => rest.push((var, offset)),
                }
            }
            hall::avoid_full_intervals(store, &rest, least, fixed)?;
        }
        self.count_values(store, &open).map(|()| Status::Unsettled)
    }

    fn remainder(&self) -> Remainder {
        if self.keeps_holes { Remainder::Nothing } else { Remainder::Summary }
    }

    fn write_remainder(&self, store: &Store, key: &mut Key) {
        let (least, greatest) = hull(store, self.items.iter().filter(|&&(var, _)| !store.is_fixed(var)));
        let taken = self.items.iter().filter_map(|&(var, offset)| Some(store.value(var)? + offset));
        let mut taken: Vec<i64> = taken.filter(|value| (least..=greatest).contains(value)).collect();
        taken.sort_unstable();
        key.list(&taken);
    }

    fn remainder_bits(&self, _: &Store) -> f32 {
        self.span as f32
    }
}
