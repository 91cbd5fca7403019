//! The values that each variable may still take, with a trail that takes changes back.
//!
//! A narrow range keeps one bit for each value. A wide one keeps only its ends, so removing a value from its
//! middle does nothing: a propagator that relies on a removal must ask [`Store::keeps_holes`].
//!
//! A domain is never empty. A change that would empty it is a [`Interrupt::Conflict`].

mod narrowing;
mod verdicts;

pub use verdicts::Query;

use self::verdicts::Verdicts;

use crate::sets::Dense;

pub type Var = usize;

/// Why work stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interrupt {
    /// No solution is left within the domains.
    Conflict,
    OutOfWork,
    OutOfMemory,
    OracleFailed,
}

pub type Step<T = ()> = Result<T, Interrupt>;

/// What happened to a domain. Each implies those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Event {
    Shrank,
    EndMoved,
    Fixed,
}

/// The widest range that usually keeps a bit for each value.
pub const WIDEST_WITH_HOLES: u64 = 4096;
/// Once there are this many cells, further ranges of several words keep only their ends.
const MOST_CELLS: usize = 1 << 21;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    Word,
    /// The bits are in the cells from this one on. Those beyond the domain's ends mean nothing.
    Cells(u32),
    Ends,
}

#[derive(Clone, Copy)]
struct Domain {
    least: i64,
    greatest: i64,
    size: u64,
    bits: u64,
    /// The value that the first bit stands for.
    base: i64,
    /// The era in which it was last put on the trail. Once in each is enough.
    saved_in: u64,
    layout: Layout,
    was_long: bool,
    /// Whether anything but its definition has narrowed it.
    constrained: bool,
    /// Whether it has changed since [`Store::forget_history`].
    touched: bool,
}

/// A moment to go back to, once.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    era: u64,
    domains: usize,
    cells: usize,
}

#[derive(Clone, Default)]
pub struct Store {
    domains: Vec<Domain>,
    /// Trailed words, for long domains and for what propagators remember.
    cells: Vec<u64>,
    old_domains: Vec<(Var, Domain)>,
    old_cells: Vec<(usize, u64)>,
    era: u64,
    eras_begun: u64,
    open: Dense,
    /// Changes that the propagators have yet to hear of.
    pub changes: Vec<(Var, Event)>,
    /// Work done, in ticks of about 3 ns.
    pub ticks: u64,
    pub verdicts: Verdicts,
}

/// The bits that stand for `least..=greatest`, when the first one stands for `from`.
#[inline]
fn range_mask(from: i64, least: i64, greatest: i64) -> u64 {
    let (first, last) = ((least - from).max(0), (greatest - from).min(63));
    if first > last { 0 } else { u64::MAX << first & u64::MAX >> (63 - last) }
}

/// Shifts to the right, or to the left if `by` is negative.
#[inline]
fn shifted(bits: u64, by: i64) -> u64 {
    match by {
        0..64 => bits >> by,
        -63..0 => bits << -by,
        _ => 0,
    }
}

impl Store {
    pub fn add(&mut self, least: i64, greatest: i64) -> Var {
        self.add_with_holes_up_to(WIDEST_WITH_HOLES, least, greatest)
    }

    pub fn add_with_holes_up_to(&mut self, widest: u64, least: i64, greatest: i64) -> Var {
        let size = greatest.abs_diff(least) + 1;
        let layout = if size <= 64 {
            Layout::Word
        } else if size <= widest && self.cells.len() < MOST_CELLS {
            // One spare word lets a window straddle the end.
            Layout::Cells(self.add_cells(size.div_ceil(64) as usize + 1, u64::MAX) as u32)
        } else {
            Layout::Ends
        };
        let var = self.domains.len();
        self.domains.push(Domain {
            least,
            greatest,
            size,
            bits: range_mask(least, least, greatest),
            base: least,
            saved_in: 0,
            layout,
            was_long: false,
            constrained: false,
            touched: false,
        });
        self.open.make_room(var + 1);
        self.open.set(var, size > 1);
        var
    }

    /// Whether that many values in a range of that size are best kept as a variable with holes.
    pub fn would_keep_holes(&self, size: u64, values: usize) -> bool {
        size <= 64 || size <= WIDEST_WITH_HOLES.min(64 * values as u64) && self.cells.len() < MOST_CELLS
    }

    /// Returns the index of the first.
    pub fn add_cells(&mut self, count: usize, content: u64) -> usize {
        self.cells.resize(self.cells.len() + count, content);
        self.cells.len() - count
    }

    #[inline]
    pub fn cell(&self, index: usize) -> u64 {
        self.cells[index]
    }

    pub fn cells(&self, first: usize, count: usize) -> &[u64] {
        &self.cells[first..first + count]
    }

    #[inline]
    pub fn set_cell(&mut self, index: usize, content: u64) {
        if self.cells[index] != content {
            self.old_cells.push((index, std::mem::replace(&mut self.cells[index], content)));
        }
    }

    pub fn var_count(&self) -> usize {
        self.domains.len()
    }

    /// The variables with several values left.
    pub fn open(&self) -> &Dense {
        &self.open
    }

    pub fn is_touched(&self, var: Var) -> bool {
        self.domains[var].touched
    }

    #[inline]
    pub fn least(&self, var: Var) -> i64 {
        self.domains[var].least
    }

    #[inline]
    pub fn greatest(&self, var: Var) -> i64 {
        self.domains[var].greatest
    }

    #[inline]
    pub fn ends(&self, var: Var) -> (i64, i64) {
        (self.least(var), self.greatest(var))
    }

    #[inline]
    pub fn size(&self, var: Var) -> u64 {
        self.domains[var].size
    }

    #[inline]
    pub fn is_fixed(&self, var: Var) -> bool {
        self.size(var) == 1
    }

    #[inline]
    pub fn value(&self, var: Var) -> Option<i64> {
        self.is_fixed(var).then(|| self.least(var))
    }

    pub fn keeps_holes(&self, var: Var) -> bool {
        self.domains[var].layout != Layout::Ends
    }

    /// The whole domain, for a variable that has always fitted in one word.
    #[inline]
    pub fn only_word(&self, var: Var) -> Option<u64> {
        let domain = &self.domains[var];
        (domain.layout == Layout::Word && !domain.was_long).then_some(domain.bits)
    }

    pub fn is_constrained(&self, var: Var) -> bool {
        self.domains[var].constrained
    }

    /// Notes that the variable's definition alone now implies its domain.
    pub fn set_unconstrained(&mut self, var: Var) {
        self.domains[var].constrained = false;
    }

    /// The variable must have changed since the last mark, so that undoing takes this back too.
    #[inline]
    pub fn set_constrained(&mut self, var: Var) {
        self.domains[var].constrained = true;
    }

    #[inline]
    pub fn contains(&self, var: Var, value: i64) -> bool {
        let domain = &self.domains[var];
        (domain.least..=domain.greatest).contains(&value) && {
            let position = (value - domain.base) as usize;
            match domain.layout {
                Layout::Word => domain.bits >> position & 1 == 1,
                Layout::Cells(first) => {
                    self.cells[first as usize + position / 64] >> (position % 64) & 1 == 1
                }
                Layout::Ends => true,
            }
        }
    }

    /// One bit for each of the 64 values from `from` on, set if the variable may take it.
    #[inline(always)]
    pub fn window(&self, var: Var, from: i64) -> u64 {
        let domain = &self.domains[var];
        if domain.layout == Layout::Word {
            shifted(domain.bits, from - domain.base)
        } else {
            self.long_window(domain, from)
        }
    }

    fn long_window(&self, domain: &Domain, from: i64) -> u64 {
        let offset = from - domain.base;
        let inside = range_mask(from, domain.least, domain.greatest);
        match domain.layout {
            Layout::Cells(first) if inside != 0 => {
                let word = offset.max(0) / 64;
                let (index, by) = (first as usize + word as usize, offset - word * 64);
                inside & (shifted(self.cells[index], by) | shifted(self.cells[index + 1], by - 64))
            }
            _ => inside,
        }
    }

    /// The least value that is at least `from`.
    #[inline]
    pub fn next(&self, var: Var, from: i64) -> Option<i64> {
        let mut from = from.max(self.least(var));
        while from <= self.greatest(var) {
            match self.window(var, from) {
                0 => from += 64,
                bits => return Some(from + i64::from(bits.trailing_zeros())),
            }
        }
        None
    }

    /// The greatest value that is at most `to`.
    fn previous(&self, var: Var, to: i64) -> Option<i64> {
        let mut to = to.min(self.greatest(var));
        while to >= self.least(var) {
            match self.window(var, to - 63) {
                0 => to -= 64,
                bits => return Some(to - i64::from(bits.leading_zeros())),
            }
        }
        None
    }

    pub fn values(&self, var: Var) -> impl Iterator<Item = i64> {
        std::iter::successors(Some(self.least(var)), move |value| self.next(var, value + 1))
    }

    /// Whether the two may be equal.
    pub fn overlap(&self, a: Var, b: Var) -> bool {
        let (least, greatest) = (self.least(a).max(self.least(b)), self.greatest(a).min(self.greatest(b)));
        (least..=greatest).step_by(64).any(|from| self.window(a, from) & self.window(b, from) != 0)
    }

    pub fn mark(&mut self) -> Mark {
        self.eras_begun += 1;
        let era = std::mem::replace(&mut self.era, self.eras_begun);
        Mark { era, domains: self.old_domains.len(), cells: self.old_cells.len() }
    }

    pub fn undo(&mut self, mark: Mark) {
        self.era = mark.era;
        self.changes.clear();
        for (var, domain) in self.old_domains.drain(mark.domains..).rev() {
            self.domains[var] = domain;
            self.open.set(var, true);
        }
        for (index, content) in self.old_cells.drain(mark.cells..).rev() {
            self.cells[index] = content;
        }
    }

    /// Makes the present the start, which cannot be undone.
    pub fn forget_history(&mut self) {
        self.mark();
        self.old_domains.clear();
        self.old_cells.clear();
        self.domains.iter_mut().for_each(|domain| domain.touched = false);
    }

    pub fn bytes(&self) -> usize {
        let trail = size_of_val(&self.old_domains[..]) + size_of_val(&self.old_cells[..]);
        trail + size_of_val(&self.domains[..]) + size_of_val(&self.cells[..]) + self.verdicts.bytes()
    }
}
