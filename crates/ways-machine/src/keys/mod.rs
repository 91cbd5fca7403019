//! Writes a paused run as a key, so that runs with the same future are explored once.
//!
//! After building `AAB` or `ABA`, the staircase holds `rows == [2, 1, 0, 0]`. Only `order` differs, and
//! `count` never reads it, so both runs get one key.
//!
//! Equal keys must mean equal futures. Too much in a key costs time; too little would give a wrong count. So
//! whatever is left out is a guess that the interpreter checks as it runs:
//!
//! - A variable is **forgotten** until it proves to be needed. A run that is read from a key has a stand-in
//!   in its place, which may flow into other forgotten variables but never steer a pick or a `require`.
//! - A number that is only added to and returned is a **running total**. Its stand-in collects what is added.
//! - A list or string that keeps growing is **folded**: replaced by what is asked of it. See `folds/`.
//! - What was made before the first pick is **pinned**, and written as an address, until a run changes it.
//!
//! A wrong guess halts the run with a [`Lesson`]. The [`Policy`] learns it, and the walk starts again. Each
//! lesson only makes keys fuller, so that ends, and a walk that meets no lesson has used no wrong guess.

mod callers;
mod codec;
mod draws;
mod endless;
mod folded;
pub(crate) mod format;
mod harm;
mod objects;
mod pins;
mod policy;
mod ranges;
mod reader;
mod rising;
mod settled;
mod sizes;
mod skip;
mod slot;
pub(crate) mod stand_ins;
mod writer;

pub use codec::{Codec, Shift};
pub(crate) use endless::LoopWatch;
pub use policy::{Demand, Lesson, Need, Policy, Variable};
pub use rising::Rising;
pub use settled::Settled;
pub(crate) use slot::Context;
pub use slot::Slot;
pub(crate) use stand_ins::{Forgetting, is_forgotten_own};
pub(crate) use {
    harm::{Harm, Traits},
    reader::Reader,
    writer::{Purpose, Writer},
};
