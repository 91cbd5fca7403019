//! Goes through a pool of like picks face by face, where nothing depends on their order.
//!
//! ```python
//! dice = [chance(range(1, 7)) for _ in range(30)]
//! return sum(sorted(dice)[-3:])
//! ```
//!
//! Each pick is put off, and its list only counts it. At the first look, the pool is **dealt**: so many ones, so many
//! twos and so on, each with a binomial weight (Liu 2022, the method of Icepool). What is dealt is a row of **runs**,
//! each a face and how many show it, from which `sorted`, `set` and `Counter` can be read with next to no state. If no
//! face is ever looked at, as with birthdays, the faces get no names, and only the sizes of the groups are dealt.
//!
//! The list itself is then **scrambled**: its order is lost. A reader may go through it only if it is shown to give the
//! same in any order. Whatever else needs the order is a lesson, after which the picks are made one by one.
//!
//! One path through a pool stands for many ways. So only questions that add the ways up have pools.
//!
//! - [`sites`] finds the picks that are worth putting off, and [`stages`] is what has been learnt about each.
//! - [`draws`] puts them off, and [`dealing`] makes up for that. [`duels`] deals two pools side by side.
//! - [`runs`] gives the instructions a meaning on a row of runs, which may also be a partition.
//! - [`order`] shows that a reader does not mind the order.

mod dealing;
mod draws;
mod duels;
mod order;
mod runs;
mod sites;
mod stages;

pub(super) use runs::Part;
pub(super) use stages::Pools;
pub use stages::{Dealt, Stage};

/// The fields of a [`super::Form::Pool`]. It starts as a root does.
mod pool {
    pub const ORIGIN: usize = 0;
    /// The different options, rising, as a range or a tuple. For a grouping, how many there are to pick from.
    pub const FACES: usize = 2;
    /// A weight for each face, or `None` if they are even. For a grouping, the number of groups that is wanted.
    pub const SHARES: usize = 3;
    pub const COUNT: usize = 4;
    pub const SOURCE: usize = 5;
    /// Whether another row has been made from its items, which a later pick would not be among.
    pub const IS_COPIED: usize = 6;
}

/// Where the items of a pool come from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    /// Each is picked afresh.
    Dice,
    /// The same, but the row holds how often each face came up.
    Bins,
    /// They are not put back, and a face's share is how many there are of it.
    Urn,
    /// They are the groups of a grouping.
    Grouping,
}

impl Source {
    const ALL: [Source; 4] = [Source::Dice, Source::Bins, Source::Urn, Source::Grouping];
}
