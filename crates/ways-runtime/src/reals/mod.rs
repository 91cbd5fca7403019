//! The real numbers that `random.random()` gives in a run.
//!
//! A real is a polynomial in the variables of a [`Region`], which holds all that the run has learnt about them. A
//! comparison that the region leaves open gives a [`Doubt`]. The prelude picks one of its cases by `chance`, with their
//! volumes as weights, the region is narrowed to that case, and the instruction runs again.
//!
//! Only reals lead to a region. So once its reals are dead it is no part of the state, and has only been a coin.

mod doubts;
mod operators;
mod storage;

use ways_math::Rational;
use ways_math::volumes::{Polynomial, Region, TooIntricate};

use crate::{Fault, Heap, Kind, Outcome, Value, open};
use storage::Joint;

pub use doubts::Doubt;
pub(crate) use doubts::{NATIVES, extreme, floor, order};
pub(crate) use operators::{abs, binary, exact, is_same, rounded};

/// A unit of work on volumes takes about as long as a native takes for so many items.
const ITEMS_FOR_A_UNIT: usize = 64;

fn too_intricate(_: TooIntricate) -> Fault {
    let message = "these random real numbers are linked in too many ways for an exact volume";
    Fault::refuse(crate::ExceptionType::OverflowError, message).help("use fewer of them, or add `--estimate`")
}

/// The refusal of whatever else is done to a real.
#[cold]
pub fn misuse(what: &str) -> Fault {
    Fault::inexact(&format!("{what} a random real number"))
}

impl Heap {
    /// The same for a value of kind `Real`, which may also be a formula.
    #[cold]
    pub fn misuse_of(&self, value: Value, what: &str) -> Fault {
        if self.is_formula(value) { open::misuse(what) } else { misuse(what) }
    }

    fn draw_real(&mut self) -> Value {
        self.dice.has_drawn_real = true;
        let home = self.make_region(&Region::cube(1));
        self.make_real(home, &Polynomial::variable(0))
    }

    fn charge_for_volumes(&mut self, work: u64) {
        self.charge(work as usize * ITEMS_FOR_A_UNIT);
    }

    /// The mean of a real, given what the run has learnt.
    pub fn mean_of_real(&mut self, real: Value) -> Outcome<Rational> {
        if self.is_formula(real) {
            return Err(open::misuse("asking a question inside a run about"));
        }
        let (Joint { region, forms, .. }, mut work) = (Joint::of(self, &[real])?, 0);
        let mean = region.mean(&forms[0], &mut work);
        self.charge_for_volumes(work);
        mean.map_err(too_intricate)
    }

    /// Rewrites these reals so that runs which know the same of them look alike. No other real may be used after this,
    /// until it is undone.
    pub fn tidy_reals(&mut self, reals: &[Value]) {
        debug_assert!(reals.iter().all(|real| real.is(Kind::Real)));
        let mut families: Vec<(Value, Vec<Value>, Vec<Polynomial>)> = Vec::new();
        for &real in reals {
            let (home, form) = self.read_real(real);
            let place = families.iter().position(|family| family.0 == home).unwrap_or_else(|| {
                families.push((home, Vec::new(), Vec::new()));
                families.len() - 1
            });
            families[place].1.push(real);
            families[place].2.push(form);
        }
        let mut work = 0;
        for (home, members, mut forms) in families {
            // Its other reals may be known by their addresses alone.
            if self.is_fixed(home) || open::is_open_region(self, home) {
                continue;
            }
            let mut region = self.read_region(home);
            region.tidy(&mut forms, &mut work);
            self.write_region(home, &region);
            members.into_iter().zip(&forms).for_each(|(real, form)| self.write_real(real, home, form));
        }
        self.charge_for_volumes(work);
    }
}
