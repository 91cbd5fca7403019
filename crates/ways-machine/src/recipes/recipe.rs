//! For each option, a tree of integer steps that ends in a drop or in the next key.

use hashbrown::HashMap;
use ways_runtime::ops::BinaryOp;

use super::RecipeStep;
use super::marks::{Hole, ValueIndex};

/// The index of a step. The first step stands for all that has not been recorded.
type Link = u32;
const UNRECORDED: Link = 0;

/// What a marked run did with its marks.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Event {
    Computed {
        op: BinaryOp,
        dst: ValueIndex,
        a: ValueIndex,
        b: ValueIndex,
    },
    Less {
        a: ValueIndex,
        b: ValueIndex,
        outcome: bool,
    },
    Equal {
        a: ValueIndex,
        b: ValueIndex,
        outcome: bool,
    },
    /// What follows holds only for this value.
    Pinned {
        place: ValueIndex,
        value: i64,
    },
}

pub(super) enum End {
    Dropped,
    Arrived(Arrival),
    Unknown,
}

/// How to write the next key.
pub(super) struct Arrival {
    /// A key to start from, or else the bytes to change in a copy of the last one.
    pub fresh: Option<Box<[u8]>>,
    pub patches: Vec<(usize, u8)>,
    pub holes: Vec<Hole>,
    pub keeps: bool,
    pub by: ValueIndex,
}

/// A step goes on to the next unless it says otherwise.
#[derive(Clone, Copy, PartialEq)]
enum Step {
    Unrecorded,
    Add {
        dst: ValueIndex,
        a: ValueIndex,
        b: ValueIndex,
    },
    Compute {
        op: BinaryOp,
        dst: ValueIndex,
        a: ValueIndex,
        b: ValueIndex,
    },
    Less {
        expect: bool,
        a: ValueIndex,
        b: ValueIndex,
        otherwise: Link,
    },
    Equal {
        expect: bool,
        a: ValueIndex,
        b: ValueIndex,
        otherwise: Link,
    },
    Switch {
        place: ValueIndex,
    },
    Drop,
    /// `otherwise` is for numbers whose widths do not fit the holes.
    Arrive {
        arrival: u32,
        otherwise: Link,
    },
    Unknown,
}

pub(super) struct Recipe {
    /// First the integers of the key, then constants and what has been computed, each in a place of its own.
    pub values: Vec<i64>,
    constants: HashMap<i64, ValueIndex>,
    computations: HashMap<(u8, ValueIndex, ValueIndex), ValueIndex>,
    entries: Vec<Link>,
    steps: Vec<Step>,
    cases: HashMap<(Link, i64), Link>,
    arrivals: Vec<Arrival>,
}

/// As Python has it. `None` if that is an error, or no integer that fits.
#[inline(always)]
pub(super) fn compute(op: BinaryOp, a: i64, b: i64) -> Option<i64> {
    match op {
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Subtract => a.checked_sub(b),
        BinaryOp::Multiply => a.checked_mul(b),
        BinaryOp::FloorDivide if b > 0 => {
            Some(if b & (b - 1) == 0 { a >> b.trailing_zeros() } else { a.div_euclid(b) })
        }
        BinaryOp::Modulo if b > 0 => Some(if b & (b - 1) == 0 { a & (b - 1) } else { a.rem_euclid(b) }),
        BinaryOp::Power => a.checked_pow(b.try_into().ok()?),
        BinaryOp::ShiftLeft if (0..63).contains(&b) => a.checked_mul(1 << b),
        BinaryOp::ShiftRight if b >= 0 => Some(a >> b.min(63)),
        BinaryOp::And => Some(a & b),
        BinaryOp::Or => Some(a | b),
        BinaryOp::Xor => Some(a ^ b),
        _ => None,
    }
}

impl Event {
    /// The step that makes it, with the outcome that it had as the expected one.
    fn step(self) -> Step {
        match self {
            Event::Computed { op: BinaryOp::Add, dst, a, b } => Step::Add { dst, a, b },
            Event::Computed { op, dst, a, b } => Step::Compute { op, dst, a, b },
            Event::Less { a, b, outcome } => Step::Less { expect: outcome, a, b, otherwise: UNRECORDED },
            Event::Equal { a, b, outcome } => Step::Equal { expect: outcome, a, b, otherwise: UNRECORDED },
            Event::Pinned { place, .. } => Step::Switch { place },
        }
    }
}

impl Recipe {
    pub fn new(integers: usize, options: usize) -> Recipe {
        let (constants, computations, cases, arrivals) = Default::default();
        let (values, entries, steps) = (vec![0; integers], vec![UNRECORDED; options], vec![Step::Unrecorded]);
        Recipe { values, constants, computations, entries, steps, cases, arrivals }
    }

    pub fn place_of_constant(&mut self, value: i64) -> ValueIndex {
        *self.constants.entry(value).or_insert_with(|| {
            self.values.push(value);
            self.values.len() as ValueIndex - 1
        })
    }

    /// The same computation has the same place on every branch.
    pub fn place_of_result(&mut self, op: BinaryOp, a: ValueIndex, b: ValueIndex) -> ValueIndex {
        *self.computations.entry((op as u8, a, b)).or_insert_with(|| {
            self.values.push(0);
            self.values.len() as ValueIndex - 1
        })
    }

    /// `None` if the values lead to a branch that has not been recorded.
    #[inline]
    pub fn follow(&mut self, option: usize, key: &[u8], out: &mut Vec<u8>) -> Option<RecipeStep> {
        let (values, steps, mut at) = (&mut self.values[..], &self.steps[..], self.entries[option]);
        loop {
            let next = at.wrapping_add(1);
            at = match steps[at as usize] {
                Step::Add { dst, a, b } => {
                    let Some(sum) = values[a as usize].checked_add(values[b as usize]) else { break };
                    values[dst as usize] = sum;
                    next
                }
                Step::Compute { op, dst, a, b } => {
                    let Some(value) = compute(op, values[a as usize], values[b as usize]) else { break };
                    values[dst as usize] = value;
                    next
                }
                Step::Less { expect, a, b, .. } if (values[a as usize] < values[b as usize]) == expect => {
                    next
                }
                Step::Equal { expect, a, b, .. } if (values[a as usize] == values[b as usize]) == expect => {
                    next
                }
                Step::Less { otherwise, .. } | Step::Equal { otherwise, .. } => otherwise,
                Step::Switch { place } => *self.cases.get(&(at, values[place as usize]))?,
                Step::Arrive { arrival, otherwise } => {
                    let Arrival { fresh, patches, holes, keeps, by } = &self.arrivals[arrival as usize];
                    out.clear();
                    out.extend_from_slice(fresh.as_deref().unwrap_or(key));
                    patches.iter().for_each(|&(offset, byte)| out[offset] = byte);
                    if holes.iter().all(|hole| hole.write(values[hole.place as usize], out)) {
                        return Some(RecipeStep::Arrived { keeps: *keeps, by: values[*by as usize] });
                    }
                    otherwise
                }
                Step::Drop => return Some(RecipeStep::Dropped),
                Step::Unknown => break,
                Step::Unrecorded => return None,
            };
        }
        Some(RecipeStep::Unknown)
    }

    /// Adds a run, from where it leaves the tree. One that does not go the tree's way up to there cannot be
    /// trusted, and its option is left to the interpreter for good.
    pub fn add(&mut self, option: usize, mut events: &[Event], end: End) {
        let (mut at, new) = (self.entries[option], self.steps.len() as Link);
        if at == UNRECORDED {
            self.entries[option] = new;
        }
        while at != UNRECORDED {
            let event = events.split_off_first().copied();
            let branch = match (&mut self.steps[at as usize], event) {
                (Step::Less { expect, a, b, otherwise }, Some(Event::Less { a: x, b: y, outcome }))
                | (Step::Equal { expect, a, b, otherwise }, Some(Event::Equal { a: x, b: y, outcome }))
                    if (*a, *b) == (x, y) =>
                {
                    (outcome != *expect).then_some(otherwise)
                }
                (&mut Step::Switch { place }, Some(Event::Pinned { place: same, value }))
                    if place == same =>
                {
                    Some(self.cases.entry((at, value)).or_insert(UNRECORDED))
                }
                (Step::Arrive { otherwise, .. }, None) => Some(otherwise),
                (step, Some(event)) if *step == event.step() => None,
                _ => {
                    self.entries[option] = new;
                    return self.steps.push(Step::Unknown);
                }
            };
            at = match branch {
                Some(link) if *link == UNRECORDED => std::mem::replace(link, new),
                Some(link) => *link,
                None => at + 1,
            };
        }
        for &event in events {
            let at = self.steps.len() as Link;
            self.steps.push(event.step());
            if let Event::Pinned { value, .. } = event {
                self.cases.insert((at, value), at + 1);
            }
        }
        self.steps.push(match end {
            End::Dropped => Step::Drop,
            End::Unknown => Step::Unknown,
            End::Arrived(arrival) => {
                self.arrivals.push(arrival);
                Step::Arrive { arrival: self.arrivals.len() as u32 - 1, otherwise: UNRECORDED }
            }
        });
    }
}

#[cfg(feature = "jit")]
impl Recipe {
    pub fn size(&self) -> usize {
        self.steps.len()
    }

    /// What [`Recipe::follow`] does, for the compiler. `None` if it is of no size that the compiler takes.
    pub fn as_forest(&self, shape: &super::marks::KeyPattern) -> Option<ways_jit::steps::Forest> {
        use crate::keys::format::{INT, LEAST_TINY, TINY};
        use ways_jit::steps;

        let holes = |holes: &[Hole]| {
            let hole = |it: &Hole| {
                (it.width <= 8).then_some(steps::Hole {
                    offset: it.offset as usize,
                    width: it.width as usize,
                    place: it.place,
                })
            };
            holes.iter().map(hole).collect::<Option<Vec<_>>>()
        };
        let mut cases = HashMap::<Link, Vec<(i64, usize)>>::new();
        self.cases
            .iter()
            .for_each(|(&(at, value), &link)| cases.entry(at).or_default().push((value, link as usize)));
        let mut translated = |(at, step): (usize, &Step)| {
            let test = |is_equality, expect, a, b, otherwise: Link| {
                let (yes, no) =
                    if expect { (at + 1, otherwise as usize) } else { (otherwise as usize, at + 1) };
                steps::Step::Test { is_equality, a, b, yes, no }
            };
            Some(match *step {
                Step::Add { dst, a, b } => {
                    steps::Step::Compute { op: BinaryOp::Add, dst, a, b, then: at + 1 }
                }
                Step::Compute { op, dst, a, b } => steps::Step::Compute { op, dst, a, b, then: at + 1 },
                Step::Less { expect, a, b, otherwise } => test(false, expect, a, b, otherwise),
                Step::Equal { expect, a, b, otherwise } => test(true, expect, a, b, otherwise),
                Step::Switch { place } => steps::Step::Switch { place, cases: cases.remove(&(at as Link))? },
                Step::Arrive { arrival, otherwise } => {
                    let Arrival { fresh, patches, holes: own, keeps, by } = &self.arrivals[arrival as usize];
                    let mut bytes = fresh
                        .as_ref()
                        .map_or(vec![None; shape.mask.len()], |key| key.iter().copied().map(Some).collect());
                    patches.iter().for_each(|&(offset, byte)| bytes[offset] = Some(byte));
                    (bytes.len() >= 8).then_some(())?;
                    steps::Step::Arrive {
                        bytes,
                        holes: holes(own)?,
                        keeps: *keeps,
                        by: *by,
                        otherwise: otherwise as usize,
                    }
                }
                Step::Drop => steps::Step::Drop,
                Step::Unknown | Step::Unrecorded => steps::Step::Unknown,
            })
        };
        Some(steps::Forest {
            steps: self.steps.iter().enumerate().map(&mut translated).collect::<Option<_>>()?,
            roots: self.entries.iter().map(|&link| link as usize).collect(),
            key_length: shape.mask.len(),
            holes: holes(&shape.holes)?,
            constants: self.constants.iter().map(|(&value, &place)| (place, value)).collect(),
            tiny: LEAST_TINY..LEAST_TINY + i64::from(TINY),
            tag: INT,
        })
    }
}
